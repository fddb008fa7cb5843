"""Spoiling the training rows on purpose, with wrong labels or with gaps."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Indices
from algorithms.core.java_random import JavaRandom, State, next_double
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.filters.columns import own_columns, with_columns
from algorithms.filters.direct import DirectFilter
from algorithms.filters.options import (
    AttributeRange,
    ClassToo,
    Inverted,
    OneAttribute,
    Seed,
    chosen_columns,
    position_of_kind,
)
from algorithms.schemes.accepts import NOMINAL
from algorithms.schemes.options import Option

_DRAWS_AT_ONCE = 1 << 18


@dataclass(frozen=True, kw_only=True)
class AddNoise(DirectFilter):
    """Gives a share of each label's rows another label, drawn at random."""

    summary = N_("Change some labels of one attribute at random.")
    help = N_(
        "Use it on the class to see how a learner stands up to wrong answers. A test set is left "
        "as it is, and so are the test rows inside FilteredClassifier."
    )
    training_only = True

    attribute: OneAttribute = "last"
    percent: Annotated[
        float,
        Option(
            "-P",
            "percent",
            N_("The whole percentage of each label's rows to change"),
            at_least=0,
            at_most=100,
            common=True,
        ),
    ] = 10
    seed: Seed = 1
    use_missing: Annotated[
        bool, Option("-M", "useMissing", N_("Treat a missing value as one more label"))
    ] = False

    def changed(self, data: Dataset) -> Dataset:
        column = position_of_kind(data, self.attribute, NOMINAL)
        attribute = data.attributes[column]
        missing = len(attribute.labels)
        if (choices := missing + self.use_missing) < 2:
            raise PukekoError(Message("{name} has no other label to give.", name=attribute.name))
        codes = np.fmin(data.columns[column], missing).astype(np.int32)
        counts = np.bincount(codes, minlength=missing + 1)
        quotas = (counts / 100 * int(self.percent) + 0.5).astype(np.int32)
        quotas[missing] *= self.use_missing
        order = np.arange(len(data), dtype=np.int32)
        _visiting_order(JavaRandom(self.seed).state, order)
        _change_labels(JavaRandom(self.seed).state, order, quotas, choices, codes)
        return data.with_column(column, attribute, np.where(codes == missing, np.nan, codes))


@kernel
def _visiting_order(state: State, order: Indices) -> None:
    """Not Weka's usual shuffle: no row can stay where it is."""
    for last in range(len(order) - 1, -1, -1):
        other = int(last * next_double(state))
        order[last], order[other] = order[other], order[last]


@kernel
def _change_labels(
    state: State, order: Indices, quotas: Indices, choices: int, codes: Indices
) -> None:
    labels = len(quotas) - 1
    for row in order:
        old = int(codes[row])
        if quotas[old] > 0:
            quotas[old] -= 1
            new = 1 - old if labels == 2 and old < 2 else old
            while new == old:
                new = int(choices * next_double(state))
            codes[row] = new


@dataclass(frozen=True, kw_only=True)
class ReplaceWithMissingValue(DirectFilter):
    """Blanks each cell with the same probability: missing completely at random."""

    summary = N_("Make some values missing, at random.")
    help = N_("Use it to try out ways of filling gaps. A test set is left as it is.")
    training_only = True

    attributes: AttributeRange = "first-last"
    invert: Inverted = False
    seed: Seed = 1
    probability: Annotated[
        float,
        Option(
            "-P",
            "probability",
            N_("The chance that a value becomes missing"),
            at_least=0,
            at_most=1,
            common=True,
        ),
    ] = 0.1
    class_too: ClassToo = False

    @property
    def keeps_sparse(self) -> bool:
        return False

    def changed(self, data: Dataset) -> Dataset:
        chosen = chosen_columns(data, self.attributes, invert=self.invert, class_too=self.class_too)
        random, gaps = JavaRandom(self.seed), np.empty((len(data), len(chosen)), dtype=bool)
        for block in np.array_split(gaps, gaps.size // _DRAWS_AT_ONCE + 1):
            block[:] = random.doubles(block.size).reshape(block.shape) < self.probability
        columns = own_columns(data)
        for column, blank in zip(chosen, gaps.T, strict=True):
            columns[column] = data.attributes[column], np.where(blank, np.nan, data.columns[column])
        return with_columns(data, columns, data.class_index)
