"""Rules about intervals of numbers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.associators.base import quantitative_columns
from algorithms.associators.items import CompoundItem, IntervalItem, Item, basket_items
from algorithms.associators.itemsets import (
    NO_ITEM,
    Bitsets,
    LimitExceeded,
    MiningLimits,
    item_counts,
)
from algorithms.associators.rules import AssociationRules
from algorithms.associators.staged import MiningPlan, StagedAssociator
from algorithms.clusterers.kmeans.scheme import KMeansStart, SimpleKMeans
from algorithms.core import progress
from algorithms.core.arrays import Flags, Floats, Indices
from algorithms.core.formats import significant
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.stored import Choice
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.filters.discretize.bins import equal_frequency_cuts, equal_width_cuts
from algorithms.filters.options import listed_for_learner
from algorithms.schemes.accepts import Accepts
from algorithms.schemes.options import Option, Role
from algorithms.stats.describe import KnownValues
from algorithms.views.step import Step
from algorithms.views.table import Table

_FINE_BINS = 8
_DEFAULT_BINS = 3
_MAX_ATTRIBUTES_WORKED = 10
# The interest test compares rules in pairs, so it takes this many times fewer than a model holds.
_INTEREST_TEST_COST = 10


class IntervalMethod(Choice):
    WIDTH = "width", N_("Equal width")
    FREQUENCY = "frequency", N_("Equal frequency")
    K_MEANS = "kmeans", N_("k-means")
    MERGED = "merged", N_("Merged from fine intervals")


@dataclass(frozen=True, kw_only=True)
class QuantitativeRules(StagedAssociator):
    """Quantitative association rules; the merged method is Srikant and Agrawal's (1996)."""

    summary = N_("Find rules about intervals of numbers, such as age=30..39.")
    help = N_(
        "Each number is cut into intervals, which become items beside the labels and the goods. "
        "The merged method (Srikant and Agrawal) starts from fine intervals of equal frequency, "
        "and also tries every run of adjacent ones up to a maximum support."
    )
    accepts = Accepts(min_inputs=1)

    method: Annotated[
        IntervalMethod, Option("-method", "method", N_("How to find the intervals"), common=True)
    ] = IntervalMethod.FREQUENCY
    bins: Annotated[
        int | None,
        Option(
            "-B",
            "bins",
            N_("The intervals or clusters for each attribute. Left out: 3, or 8 to merge from"),
            at_least=2,
            at_most=100,
            common=True,
        ),
    ] = None
    together: Annotated[
        str,
        Option(
            "-together",
            "clusterTogether",
            N_("Attributes that k-means clusters at once, so that each cluster is one item"),
            role=Role.ATTRIBUTES,
        ),
    ] = ""
    max_support: Annotated[
        float,
        Option(
            "-U",
            "maxIntervalSupport",
            N_("Merging stops before an interval has more than this share of the rows"),
            above=0,
            at_most=1,
        ),
    ] = 0.5
    interest: Annotated[
        float,
        Option(
            "-interest",
            "interest",
            N_(
                "When merging, how many times a rule must beat what wider intervals predict; "
                "0 keeps every rule"
            ),
            at_least=0,
        ),
    ] = 1.1

    def plan(self, data: Dataset, min_count: int, limits: MiningLimits) -> MiningPlan:
        numbers, together = (
            set(quantitative_columns(data)),
            sorted(listed_for_learner(data, self.together)),
        )
        if unfit := [column for column in together if not data.attributes[column].is_numeric]:
            raise PukekoError(
                Message(
                    "{name} is not a number, so it cannot be clustered.", name=data.names[unfit[0]]
                )
            )
        items: list[Item] = []
        steps: list[Step] = []
        for column in range(len(data.attributes)):
            if column in together[:1]:
                found = _cluster_boxes(data, together, self._bin_count)
                counts = [int(item.holds(data).sum()) for item in found]
                names = ", ".join(data.names[i] for i in together)
                sentence = Message(
                    "k-means clusters {names}; each item is a cluster's box.", names=names
                )
                steps.append(Step(sentence, tables=(_table(found, counts, len(data)),)))
                items += found
            elif column in numbers and column not in together:
                found, step = self._intervals(data, column, min_count)
                items += found
                steps.append(step)
            elif column not in together:
                items += basket_items(data, self.absence, min_count, [column], bare=True)
        rows = [row for step in steps for row in zip(*step.tables[0].columns, strict=True)]
        return replace(
            MiningPlan.by_columns(items, min_count),
            notes=(Message("Intervals: {method}", method=Message(self.method.label)),),
            views=(Table.of_rows(Message("Intervals"), _headers(), rows),),
            steps=tuple(steps[:_MAX_ATTRIBUTES_WORKED]),
        )

    def without_redundant(
        self, rules: AssociationRules, plan: MiningPlan, bits: Bitsets, limits: MiningLimits
    ) -> AssociationRules:
        if self.method is not IntervalMethod.MERGED or not self.interest:
            return rules
        if len(rules) > (limit := limits.rules // _INTEREST_TEST_COST):
            raise LimitExceeded.rules(limit)
        return rules.take(_interesting_rules(rules, plan.items, item_counts(bits), self.interest))

    def check_options(self) -> None:
        if self.together and self.method is not IntervalMethod.K_MEANS:
            raise PukekoError(Message("clusterTogether (-together) needs -method kmeans."))

    @property
    def _bin_count(self) -> int:
        return self.bins or (_FINE_BINS if self.method is IntervalMethod.MERGED else _DEFAULT_BINS)

    def _cuts(self, data: Dataset, column: int) -> Floats:
        if self.method is IntervalMethod.K_MEANS:
            return _k_means_cuts(data, column, self._bin_count)
        values = data.columns[column]
        known = KnownValues(values[np.isfinite(values)])
        cut = equal_width_cuts if self.method is IntervalMethod.WIDTH else equal_frequency_cuts
        return cut(known, self._bin_count)

    def _intervals(self, data: Dataset, column: int, min_count: int) -> tuple[list[Item], Step]:
        partition, name = (
            _BaseIntervals.at(data, column, self._cuts(data, column)),
            data.names[column],
        )
        found = dict(partition.intervals())
        sentence = Message(
            "Cut {name} by this method: {method}. The cuts are at {cuts}.",
            name=name,
            method=Message(self.method.label),
            cuts=", ".join(map(data.attributes[column].figure_text, partition.cuts.tolist()))
            or "∅",
        )
        if self.method is IntervalMethod.MERGED:
            most = int(self.max_support * len(data) + 1e-9)
            runs = partition.intervals(most)
            found = {item: count for item, count in runs if item in found or count >= min_count}
            sentence = Message(
                "Cut {name} into {bins} fine intervals, then add each run of adjacent ones that "
                "has from {least} to {most} rows.",
                name=name,
                bins=len(partition.counts),
                least=min_count,
                most=most,
            )
        items: list[Item] = list(found)
        return items, Step(
            sentence, tables=(_table(items, list(found.values()), len(data)),), stated=()
        )


@dataclass(frozen=True, eq=False)
class _BaseIntervals:
    """The bins of one column that have a row, in ascending order."""

    data: Dataset
    column: int
    cuts: Floats
    lows: Floats
    highs: Floats
    counts: Indices

    @classmethod
    def at(cls, data: Dataset, column: int, cuts: Floats) -> "_BaseIntervals":
        """A value equal to a cut goes below it."""
        values = np.sort(data.columns[column])[: len(data) - data.missing_counts[column]]
        edges = np.unique([0, *np.searchsorted(values, cuts, side="right"), len(values)])
        counts = np.diff(edges).astype(np.int32)
        return cls(data, column, cuts, values[edges[:-1]], values[edges[1:] - 1], counts)

    def intervals(self, most_rows: int = 0) -> Iterator[tuple[IntervalItem, int]]:
        """Each bin with its count, and each run of adjacent bins that has at most `most_rows`."""
        names = _value_names(self.data, self.column, np.append(self.lows, self.highs))
        for first, low in enumerate(self.lows.tolist()):
            for last, count in enumerate(np.cumsum(self.counts[first:]).tolist(), first):
                if last > first and count > most_rows:
                    break
                yield _interval(self.data, self.column, low, float(self.highs[last]), names), count


def _headers() -> tuple[Message, ...]:
    return Message("Item"), Message("Count"), Message("Support")


def _table(items: list[Item], counts: list[int], rows: int) -> Table:
    lines = ((item.name, n, n / rows) for item, n in zip(items, counts, strict=True))
    return Table.of_rows("", _headers(), lines)


def _k_means_groups(data: Dataset, columns: Sequence[int], count: int) -> tuple[Dataset, Indices]:
    """The rows that have all these values, and the cluster of each."""
    part = data.select(columns)
    known = part.take(np.asarray(np.isfinite(part.stacked()).all(axis=0)))
    if not len(known):
        return known, np.empty(0, dtype=np.int32)
    known = known.with_weights(np.ones(len(known)))
    # Farthest-first starts leave little to chance, and find the gaps between groups.
    scheme = SimpleKMeans(clusters=min(count, len(known)), start=KMeansStart.FARTHEST_FIRST)
    with progress.listening(None):
        return known, scheme.train(known).training_clusters(known)


def _k_means_cuts(data: Dataset, column: int, count: int) -> Floats:
    known, groups = _k_means_groups(data, [column], count)
    return np.sort([known.columns[0][groups == group].max() for group in np.unique(groups)])[:-1]


def _cluster_boxes(data: Dataset, columns: Sequence[int], count: int) -> list[Item]:
    """An item for the box around each cluster. A row holds every box that it lies in."""
    known, groups = _k_means_groups(data, columns, count)
    values = known.matrix()
    members = [values[groups == group] for group in np.unique(groups)]
    corners = np.array(
        sorted([rows.min(axis=0).tolist(), rows.max(axis=0).tolist()] for rows in members)
    )
    if not members:
        return []
    names = [_value_names(data, c, corners[:, :, i].ravel()) for i, c in enumerate(columns)]
    boxes: list[Item] = []
    for lows, highs in corners.tolist():
        sides = tuple(map(_interval, [data] * len(columns), columns, lows, highs, names))
        name = "&".join(side.name for side in sides)
        boxes.append(CompoundItem(name, columns[0], sides, needs_all=True))
    return boxes


def _interval(
    data: Dataset, column: int, low: float, high: float, names: dict[float, str]
) -> IntervalItem:
    ends = names[low] if low == high else f"{names[low]}..{names[high]}"
    return IntervalItem(f"{data.names[column]}={ends}", column, low, high)


def _value_names(data: Dataset, column: int, values: Floats) -> dict[float, str]:
    """Six digits, unless that would give two ends one name."""
    attribute, distinct = data.attributes[column], np.unique(values).tolist()
    short = {value: significant(value) for value in distinct if not value.is_integer()}
    full = {value: attribute.text(value) for value in distinct}
    fits = attribute.kind is Kind.NUMERIC and len(set((full | short).values())) == len(distinct)
    return full | short if fits else full


def _interesting_rules(
    rules: AssociationRules, items: Sequence[Item], counts: Indices, factor: float
) -> Flags:
    """Keep a rule if its support or confidence is `factor` times what its ancestors predict.

    An ancestor is a kept rule on the same attributes whose intervals contain the rule's. Only
    the closest ancestors are asked. They predict a support in proportion to the intervals' rows.
    """
    # Each array has a last entry for the padding.
    ends = np.array([(i.low, i.high) if isinstance(i, IntervalItem) else (0, 0) for i in items])
    ends = np.vstack([ends.reshape(-1, 2), [0, 0]])
    kinds = [-2 - i.column if isinstance(i, IntervalItem) else n for n, i in enumerate(items)]
    shares = np.append(counts / rules.counts.rows, 1.0)
    members = np.hstack(rules.sides)
    groups: dict[bytes, list[int]] = defaultdict(list)
    independent_supports = shares[members].prod(axis=1)
    shapes = np.array([*kinds, NO_ITEM])[members]
    for rule in np.argsort(-independent_supports, kind="stable").tolist():
        groups[shapes[rule].tobytes()].append(rule)
    # With the upper ends negated, a wider interval is one that is nowhere greater.
    bounds = np.hstack([ends[members, 0], -ends[members, 1]])
    ratios = np.column_stack(
        [
            rules.counts.support / independent_supports,
            rules.counts.confidence / shares[rules.consequences].prod(axis=1),
        ]
    )
    kept = np.zeros(len(rules), dtype=bool)
    for done, group in enumerate(groups.values()):
        progress.report(Message("Dropping redundant rules"), done / len(groups))
        kept[group] = _interesting_in_group(bounds[group], ratios[group], factor)
    return kept


def _interesting_in_group(bounds: Floats, ratios: Floats, factor: float) -> Flags:
    """Rules on the same attributes, those with the widest intervals first."""
    kept = np.zeros(len(bounds), dtype=bool)
    for rule in range(len(bounds)):
        earlier = np.flatnonzero(kept[:rule])
        ancestors = earlier[(bounds[earlier] <= bounds[rule]).all(axis=1)]
        predicting = ancestors[(ratios[rule] < factor * ratios[ancestors]).all(axis=1)]
        kept[rule] = not any(
            (bounds[ancestor] <= bounds[ancestors]).all(axis=1).sum() == 1  # none lies between
            for ancestor in predicting[::-1]
        )
    return kept
