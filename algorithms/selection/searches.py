"""The searches, which choose attributes by the merits that an evaluator gives."""

from abc import ABC, abstractmethod
from bisect import insort
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias

import numpy as np

from algorithms.core import progress
from algorithms.core.arrays import Floats
from algorithms.core.formats import aligned
from algorithms.core.messages import N_, Message
from algorithms.core.stored import Choice
from algorithms.core.tie_order import weka_order
from algorithms.data.dataset import Dataset
from algorithms.filters.base import FittedFilter
from algorithms.filters.options import listed_for_learner
from algorithms.schemes.options import Option, Role
from algorithms.schemes.scheme import Focus, Scheme
from algorithms.selection.model import ChosenAttributes, Expansion
from algorithms.selection.working import expansion_steps, ranking_step
from algorithms.views.step import Step

MeritThreshold: TypeAlias = Annotated[
    float | None,
    Option("-T", "threshold", N_("Keep only the ranked attributes whose merit is above this")),
]
NumToSelect: TypeAlias = Annotated[
    int,
    Option(
        "-N",
        "numToSelect",
        N_("How many of the ranked attributes to keep; -1 for all"),
        at_least=-1,
        common=True,
    ),
]
# Weka spells "no threshold" as the lowest number that it has.
_NO_THRESHOLD = -1e308
StartSet: TypeAlias = Annotated[
    str, Option("-P", "startSet", N_("The attributes to start from"), role=Role.ATTRIBUTES)
]
_MAX_EXPANSIONS_KEPT = 200
_MIN_GAIN = 1e-5
_ORDER_ADDED = (
    "",
    "Ranking is the order that attributes were added, starting ",
    "with no attributes. The merit scores in the left column",
    "are the goodness of the subset after the adding the",
    "corresponding attribute in the right column to the subset.",
)
_ORDER_REMOVED = (
    "",
    "Ranking is the order that attributes were removed, starting ",
    "with all attributes. The merit scores in the left",
    "column are the goodness of the remaining attributes in the",
    "subset after removing the corresponding in the right column",
    "attribute from the subset.",
)
Subset = frozenset[int]


@dataclass(frozen=True, eq=False)
class Merits:
    """What an attribute evaluator found."""

    columns: Sequence[int]
    values: Floats
    details: tuple[str, ...] = ()  # more lines for the text
    transformer: FittedFilter | None = None  # whose outputs the columns are


class SubsetScorer(ABC):
    """Gives the merits of subsets of one table's attributes."""

    @abstractmethod
    def merit(self, subset: Subset) -> float: ...

    @abstractmethod
    def changed_merits(self, subset: Subset, columns: Sequence[int]) -> Floats:
        """The subset's merit with each column in turn added to it, or removed if it is there."""

    def completed(self, subset: Subset) -> Subset:
        """The final choice, given the search's best."""
        return subset

    def merits_alone(self) -> Floats:
        """Each input's merit on its own, if that costs nothing more."""
        return np.empty(0)


@dataclass(frozen=True, kw_only=True)
class SearchMethod(Scheme, ABC):
    """Ranker takes Merits; the others explore subsets with a SubsetScorer."""

    family = "search"

    @abstractmethod
    def search(self, scores: Merits | SubsetScorer, data: Dataset) -> ChosenAttributes: ...

    @abstractmethod
    def steps(self, model: ChosenAttributes, focus: Focus) -> Iterator[Step]: ...


@dataclass(frozen=True, kw_only=True)
class Ranker(SearchMethod):
    """Sorts the attributes by their own merits."""

    summary = N_("Order the attributes by their own merits, and keep the best.")

    ignored: Annotated[
        str, Option("-P", "startSet", N_("Attributes to leave out"), role=Role.ATTRIBUTES)
    ] = ""
    threshold: MeritThreshold = None
    count: NumToSelect = -1

    def search(self, scores: Merits | SubsetScorer, data: Dataset) -> ChosenAttributes:
        assert isinstance(scores, Merits)
        ignored = listed_for_learner(data, self.ignored)
        ranked = ~np.isin(scores.columns, ignored)
        columns, values = np.array(scores.columns, dtype=int)[ranked], scores.values[ranked]
        order = weka_order(values)[::-1]
        ranking, merits = tuple(columns[order].tolist()), tuple(values[order].tolist())
        lines = ["Attribute ranking."]
        if ignored:
            lines.append(f"Ignored attributes: {_positions_text(data, ignored)}")
        return ChosenAttributes(
            data.header,
            chosen=ranking[: _number_kept(merits, self.threshold, self.count)],
            ranking=ranking,
            merits=merits,
            search_lines=(*lines, *_threshold_lines(self.threshold)),
            evaluator_lines=scores.details,
            transformer=scores.transformer,
        )

    def steps(self, model: ChosenAttributes, focus: Focus) -> Iterator[Step]:

        yield ranking_step(model)


class SearchDirection(Choice):
    BACKWARD = "0", N_("Backward")
    FORWARD = "1", N_("Forward")
    BOTH = "2", N_("Bi-directional")


@dataclass(frozen=True, kw_only=True)
class BestFirst(SearchMethod):
    """Best-first search through subsets, as in Kohavi and John (1997)."""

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
            N_("The size of the cache of merits, in subsets for each attribute"),
            at_least=0,
        ),
    ] = 1

    def search(self, scores: Merits | SubsetScorer, data: Dataset) -> ChosenAttributes:
        adding = self.direction is not SearchDirection.BACKWARD
        removing = self.direction is not SearchDirection.FORWARD
        state = _SearchState(scores, data, self.start, backward=not adding)
        cache = _Cache(self.cache_size * len(data.attributes), state.best, state.merit)
        open_list, stale = [(state.merit, state.best)], 0
        while open_list and stale < self.patience:
            merit, subset = open_list.pop(0)
            columns, merits = state.neighbours(subset, adding, removing, cache)
            taken, best, size = None, state.merit, len(state.best)
            for place, (column, score) in enumerate(zip(columns, merits.tolist(), strict=True)):
                if len(open_list) < self.patience or score > open_list[-1][0]:
                    insort(open_list, (score, subset ^ {column}), key=lambda entry: -entry[0])
                    del open_list[self.patience :]
                if column in subset:
                    if score > best or (score == best and len(subset) - 1 < size):
                        taken, best, size = place, score, len(subset) - 1
                elif score - best > _MIN_GAIN:
                    taken, best, size = place, score, len(subset) + 1
            state.record(subset, merit, columns, merits, taken)
            stale = stale + 1 if taken is None else 0
        start = _positions_text(data, list(state.start)) + "," * (not self.start and not adding)
        return state.found(
            [
                "Best first.",
                f"Start set: {start or 'no attributes'}",
                f"Search direction: {self.direction.label.lower()}",
                f"Stale search after {self.patience} node expansions",
                f"Total number of subsets evaluated: {cache.misses}",
            ]
        )

    def steps(self, model: ChosenAttributes, focus: Focus) -> Iterator[Step]:

        return expansion_steps(model, focus, self.patience)


@dataclass(frozen=True, kw_only=True)
class GreedyStepwise(SearchMethod):
    """Forward selection or backward elimination."""

    summary = N_("Add the best attribute, or remove the worst, until the merit stops rising.")
    help = N_(
        "Forward selection starts from no attributes, and backward elimination from all of them. "
        "Neither ever undoes a step."
    )
    focuses = ("step",)
    ignored_flags = {"-D": 0}

    backward: Annotated[
        bool, Option("-B", "searchBackwards", N_("Remove attributes instead"), common=True)
    ] = False
    conservative: Annotated[
        bool,
        Option("-C", "conservativeForwardSelection", N_("Go on adding while the merit holds")),
    ] = False
    start: StartSet = ""
    ranks: Annotated[
        bool,
        Option("-R", "generateRanking", N_("Go on to the end, and rank by the order of the steps")),
    ] = False
    threshold: MeritThreshold = None
    count: NumToSelect = -1

    def search(self, scores: Merits | SubsetScorer, data: Dataset) -> ChosenAttributes:
        state = _SearchState(scores, data, self.start, self.backward)
        takes_equal = self.backward or self.conservative
        ranking: list[int] = []
        step_merits: list[float] = []
        while len(state.best) != (0 if self.backward else len(data.inputs)):
            columns, merits = state.neighbours(state.best, not self.backward, self.backward)
            place = int(len(merits) - 1 - merits[::-1].argmax() if takes_equal else merits.argmax())
            better = merits[place] >= state.merit if takes_equal else merits[place] > state.merit
            goes_on = self.ranks or better
            state.record(state.best, state.merit, columns, merits, place if goes_on else None)
            if not goes_on:
                break
            ranking.append(columns[place])
            step_merits.append(state.merit)
        whole = "all attributes" if self.backward else "no attributes"
        lines = [
            f"Greedy Stepwise ({'backwards' if self.backward else 'forwards'}).",
            f"Start set: {_positions_text(data, list(state.start)) if self.start else whole}",
        ]
        if not self.ranks:
            return state.found(lines)
        lines += [*(_ORDER_REMOVED if self.backward else _ORDER_ADDED)]
        # Going backward, the best attributes are those removed last.
        kept = _number_kept(step_merits, self.threshold, self.count)
        return state.model(
            chosen=tuple(ranking[len(ranking) - kept :] if self.backward else ranking[:kept]),
            ranking=tuple(ranking),
            merits=tuple(step_merits),
            search_lines=(*lines, *_threshold_lines(self.threshold)),
        )

    def steps(self, model: ChosenAttributes, focus: Focus) -> Iterator[Step]:

        yield from expansion_steps(model, focus, patience=None)
        if self.ranks and focus.step is None:
            yield ranking_step(model)


class _SearchState:
    """The best subset so far, and how the search came to it."""

    def __init__(
        self, scores: Merits | SubsetScorer, data: Dataset, start: str, backward: bool
    ) -> None:
        assert isinstance(scores, SubsetScorer)
        self._data = data
        self.scorer = scores
        named = listed_for_learner(data, start) if start or not backward else data.inputs
        self.best = self.start = Subset(named) & Subset(data.inputs)
        self.merit = self.scorer.merit(self.best)
        self._expansions: list[Expansion] = []
        self._best_merits = [self.merit]

    def neighbours(
        self, subset: Subset, adding: bool, removing: bool, cache: "_Cache | None" = None
    ) -> tuple[list[int], Floats]:
        """The attributes that could be added and then those that could go, with their merits."""
        progress.report(
            Message(
                "Step {step}: {count} attributes, merit {merit}",
                step=len(self._best_merits),
                count=len(self.best),
                merit=self.merit,
            )
        )
        columns = [i for i in self._data.inputs if i not in subset] * adding
        columns += sorted(subset) * removing
        with progress.listening(None):
            if cache:
                return columns, cache.merits(self.scorer, subset, columns)
            return columns, self.scorer.changed_merits(subset, columns)

    def record(
        self,
        subset: Subset,
        merit: float,
        columns: Sequence[int],
        merits: Floats,
        taken: int | None,
    ) -> None:
        if taken is not None:
            self.best, self.merit = subset ^ {columns[taken]}, float(merits[taken])
        self._best_merits.append(self.merit)
        if len(self._expansions) < _MAX_EXPANSIONS_KEPT:
            changed = np.array(columns, dtype=np.int32)
            self._expansions.append(Expansion(tuple(sorted(subset)), merit, changed, merits, taken))

    def found(self, lines: Sequence[str]) -> ChosenAttributes:
        # An error is searched with its sign turned, and Weka prints it without.
        merit_line = f"Merit of best subset found: {aligned(abs(self.merit), 8, 3)}"
        return self.model(
            chosen=tuple(sorted(self.scorer.completed(self.best))),
            searched=tuple(sorted(self.best)),
            merit=self.merit,
            search_lines=(*lines, merit_line),
        )

    def model(self, **outcome: Any) -> ChosenAttributes:
        return ChosenAttributes(
            self._data.header,
            alone=tuple(self.scorer.merits_alone().tolist()),
            expansions=tuple(self._expansions),
            best_merits=tuple(self._best_merits),
            **outcome,
        )


class _Cache:
    """Weka's small cache of merits. Its misses are the subsets that count as evaluated."""

    def __init__(self, capacity: int, start: Subset, merit: float) -> None:
        self.misses = int(bool(start))
        self._capacity, self._added, self._held = capacity, 0, {_bits(start): merit}

    def merits(self, scorer: SubsetScorer, subset: Subset, columns: list[int]) -> Floats:
        bits, merits, missed = _bits(subset), np.empty(len(columns)), []
        for place, column in enumerate(columns):
            if (changed := bits ^ (1 << column)) in self._held:
                merits[place] = self._held[changed]
                continue
            if self._added > self._capacity:
                self._added, self._held = 0, {}
            self._held[changed] = np.nan
            self._added, self.misses = self._added + 1, self.misses + 1
            missed.append(place)
        if missed:
            merits[missed] = scorer.changed_merits(subset, [columns[place] for place in missed])
        for place in missed:
            if (changed := bits ^ (1 << columns[place])) in self._held:
                self._held[changed] = merits[place]
        return merits


def _number_kept(merits: Sequence[float], threshold: float | None, count: int) -> int:
    """A count takes the place of the threshold."""
    if count > 0:
        return min(count, len(merits))
    return sum(threshold is None or merit > threshold for merit in merits)


def _threshold_lines(threshold: float | None) -> list[str]:
    if threshold is None or threshold < _NO_THRESHOLD:
        return []
    return [f"Threshold for discarding attributes: {aligned(threshold, 8, 4)}"]


def _positions_text(data: Dataset, columns: Sequence[int]) -> str:
    return ",".join(str(data.number_of(column)) for column in sorted(columns))


def _bits(subset: Subset) -> int:
    return sum(1 << column for column in subset)
