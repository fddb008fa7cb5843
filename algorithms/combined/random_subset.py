"""RandomSubset: attributes chosen at random, by the generator that Weka's learners use."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from algorithms.classifiers.seeding import RowSeeds
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter
from algorithms.filters.columns import KeptColumns
from algorithms.schemes.options import Option


@dataclass(frozen=True, kw_only=True)
class RandomSubset(Filter):
    """Keeps a random sample of the inputs, in their order."""

    summary = N_("Keep some attributes, chosen at random.")
    help = N_("The class is kept. The choice depends on the rows as well as on the seed.")

    size: Annotated[
        float,
        Option(
            "-N",
            "numAttributes",
            N_("How many to keep; below 1, their share"),
            at_least=0,
            common=True,
        ),
    ] = 0.5
    invert: Annotated[bool, Option("-V", "invertSelection", N_("Remove them instead"))] = False
    seed: Annotated[int, Option("-S", "seed", N_("The seed for the random numbers"))] = 1

    def train(self, data: Dataset) -> KeptColumns:
        total, random = len(data.inputs), RowSeeds(data.without_identifiers()).random(self.seed)
        count = min(int(self.size * total + 0.5 if self.size < 1 else self.size), total)
        draw = _by_shuffling if count <= int(0.2 * total) else _by_skipping
        chosen = set(draw(count, total, random))
        gone = {column for i, column in enumerate(data.inputs) if (i in chosen) == self.invert}
        if len(gone) == len(data.names) > 0:
            raise PukekoError(Message("That would leave no attributes."))
        return KeptColumns(data.header, tuple(i for i in range(len(data.names)) if i not in gone))


def _by_shuffling(count: int, total: int, random: JavaRandom) -> Iterator[int]:
    left = list(range(total))
    for _ in range(count):
        place = random.next_int(len(left))
        yield left[place]
        left[place] = left[-1]
        left.pop()


def _by_skipping(count: int, total: int, random: JavaRandom) -> Iterator[int]:
    """Method A of Vitter (1984)."""
    place = 0
    for wanted in range(count, 1, -1):
        drawn, chance = 1 - random.next_double(), 1.0
        while (chance := chance * (total - place - wanted) / (total - place)) > drawn:
            place += 1
        yield place
        place += 1
    yield place + math.floor((total - place) * random.next_double())
