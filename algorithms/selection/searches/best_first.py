"""BestFirst: a greedy search that can go back to an earlier subset."""

from bisect import insort
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from algorithms.core.messages import N_
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.selection.base import Evaluator, SearchMethod, Subset
from algorithms.selection.model import ChosenAttributes
from algorithms.selection.searches.ranker import positions
from algorithms.selection.searches.trail import StartSet, Trail
from algorithms.views.step import Step

_LEAST_GAIN = 1e-5


class SearchDirection(Choice):
    BACKWARD = "0", N_("Backward")
    FORWARD = "1", N_("Forward")
    BOTH = "2", N_("Bi-directional")


@dataclass(frozen=True, kw_only=True)
class BestFirst(SearchMethod):
    summary = N_("Add or remove one attribute at a time, going on from the best subset waiting.")
    help = N_(
        "A short list holds the most promising subsets, so the search can back out of a dead end. "
        "It stops after several steps in a row that find nothing better."
    )
    focuses = ("step",)

    start: StartSet = ""
    direction: Annotated[
        SearchDirection,
        Option(
            "-D", "direction", N_("Whether to add attributes, remove them, or both"), common=True
        ),
    ] = SearchDirection.FORWARD
    patience: Annotated[
        int,
        Option(
            "-N",
            "searchTermination",
            N_("The steps without a better subset that end the search"),
            at_least=1,
            at_most=10_000,
            common=True,
        ),
    ] = 5
    cache_size: Annotated[
        int,
        Option(
            "-S",
            "lookupCacheSize",
            N_("The size of Weka's cache; it changes only the printed count of subsets"),
            at_least=0,
        ),
    ] = 1

    def search(self, evaluator: Evaluator, data: Dataset) -> ChosenAttributes:
        adding = self.direction is not SearchDirection.BACKWARD
        removing = self.direction is not SearchDirection.FORWARD
        trail = Trail(evaluator, data, self.start, backward=not adding)
        counter = _SubsetCounter(self.cache_size * len(data.attributes), trail.best)
        waiting, stale = [(trail.merit, trail.best)], 0
        while waiting and stale < self.patience:
            merit, subset = waiting.pop(0)
            columns, merits = trail.neighbours(subset, adding, removing)
            counter.meet(subset, columns)
            taken, best, size = None, trail.merit, len(trail.best)
            for place, (column, score) in enumerate(zip(columns, merits.tolist(), strict=True)):
                if len(waiting) < self.patience or score > waiting[-1][0]:
                    insort(waiting, (score, subset ^ {column}), key=lambda entry: -entry[0])
                    del waiting[self.patience :]
                if column in subset:
                    if score > best or (score == best and len(subset) - 1 < size):
                        taken, best, size = place, score, len(subset) - 1
                elif score - best > _LEAST_GAIN:
                    taken, best, size = place, score, len(subset) + 1
            trail.record(subset, merit, columns, merits, taken)
            stale = stale + 1 if taken is None else 0
        start = positions(data, list(trail.start)) + "," * (not self.start and not adding)
        return trail.found(
            [
                "Best first.",
                f"Start set: {start or 'no attributes'}",
                f"Search direction: {self.direction.label.lower()}",
                f"Stale search after {self.patience} node expansions",
                f"Total number of subsets evaluated: {counter.misses}",
            ]
        )

    def steps(self, model: ChosenAttributes, focus: Focus) -> Iterator[Step]:
        from algorithms.selection.working import expansion_steps

        return expansion_steps(model, focus, self.patience)


class _SubsetCounter:
    """Counts subsets as Weka does: those that its small cache does not hold."""

    def __init__(self, room: int, start: Subset) -> None:
        self.misses = int(bool(start))
        self._room, self._added, self._held = room, 0, {_bits(start)}

    def meet(self, subset: Subset, columns: list[int]) -> None:
        bits = _bits(subset)
        for column in columns:
            if (changed := bits ^ (1 << column)) not in self._held:
                if self._added > self._room:
                    self._added, self._held = 0, set()
                self._held.add(changed)
                self._added, self.misses = self._added + 1, self.misses + 1


def _bits(subset: Subset) -> int:
    return sum(1 << column for column in subset)
