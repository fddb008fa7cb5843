"""Association rules: their metrics, and the strong ones that frequent itemsets give."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import TypeAlias

import numpy as np

from algorithms.associators.itemsets import (
    Itemsets,
    Level,
    LimitExceeded,
    MiningLimits,
    itemset_names,
    stack_padded,
)
from algorithms.core import progress
from algorithms.core.arrays import Flags, Floats, Indices
from algorithms.core.messages import N_, Message
from algorithms.core.stored import Choice, Stored

ItemsetFilter: TypeAlias = Callable[[Itemsets], Flags]
# A split divides an itemset into a premise and a consequence. An array of splits is 4 by rules:
# three indices into the itemsets, and a bit for each item of the whole that is in the premise.
_WHOLE, _PREMISE, _CONSEQUENCE, _PREMISE_MASK = range(4)
_SPLITS_AT_ONCE = 1 << 21


class RuleMetric(Choice):
    CONFIDENCE = "0", N_("Confidence")
    LIFT = "1", N_("Lift")
    LEVERAGE = "2", N_("Leverage")
    CONVICTION = "3", N_("Conviction")


@dataclass(frozen=True, eq=False)
class RuleCounts(Stored, tag="apriori.rule-counts/1"):
    """For each rule, how many rows hold its premise, its consequence, and both.

    Each formula keeps Weka's order of operations, since its last bit orders tied rules.
    """

    premise: Indices
    consequence: Indices
    both: Indices
    rows: int

    def take(self, rules: Indices | Flags | slice) -> "RuleCounts":
        return RuleCounts(self.premise[rules], self.consequence[rules], self.both[rules], self.rows)

    def metric(self, metric: RuleMetric) -> Floats:
        if metric is RuleMetric.CONFIDENCE:
            return self.confidence
        if metric is RuleMetric.LIFT:
            return self.lift
        return self.leverage if metric is RuleMetric.LEVERAGE else self.conviction

    @property
    def support(self) -> Floats:
        return np.divide(self.both, self.rows)

    @property
    def confidence(self) -> Floats:
        return np.divide(self.both, self.premise)

    @property
    def lift(self) -> Floats:
        return np.divide(self.confidence, self.consequence / self.rows)

    @property
    def leverage(self) -> Floats:
        return self.support - (self.premise / self.rows) * (self.consequence / self.rows)

    @property
    def conviction(self) -> Floats:
        """Weka's, which adds one to the misses and so is always finite."""
        return np.divide(self._expected_misses, self.premise - self.both + 1)

    @property
    def textbook_conviction(self) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.asarray(np.divide(self._expected_misses, self.premise - self.both))

    def significant(self, level: float) -> Flags:
        """Whether the chi-squared test of premise against consequence has p at most `level`."""
        rows, premise, consequence = self.rows, self.premise * 1.0, self.consequence * 1.0
        margins = premise * (rows - premise) * consequence * (rows - consequence)
        excess = self.both * float(rows) - premise * consequence
        chi_squared = rows * excess**2 / np.maximum(margins, 1)
        critical = NormalDist().inv_cdf(min(level, 1) / 2) ** 2 if level / 2 > 0 else np.inf
        return np.asarray(np.greater_equal(chi_squared, critical))

    @property
    def _expected_misses(self) -> Floats:
        return np.divide(self.premise * (float(self.rows) - self.consequence), self.rows)


@dataclass(frozen=True, eq=False)
class AssociationRules(Stored, tag="apriori.rules/1"):
    premises: Indices  # a padded row of item numbers for each rule
    consequences: Indices
    counts: RuleCounts

    def __len__(self) -> int:
        return len(self.premises)

    @property
    def sides(self) -> tuple[Indices, Indices]:
        return self.premises, self.consequences

    def take(self, rules: Indices | Flags | slice) -> "AssociationRules":
        return AssociationRules(
            self.premises[rules], self.consequences[rules], self.counts.take(rules)
        )

    def by_confidence(self) -> "AssociationRules":
        """The most confident first, then the best supported."""
        keys = np.array([self.counts.both, self.counts.confidence])
        return self.take(np.lexsort(-keys).astype(np.int32))

    @classmethod
    def joined(cls, parts: Sequence["AssociationRules"]) -> "AssociationRules":
        return cls(
            stack_padded([part.premises for part in parts]),
            stack_padded([part.consequences for part in parts]),
            RuleCounts(
                np.concatenate([part.counts.premise for part in parts]),
                np.concatenate([part.counts.consequence for part in parts]),
                np.concatenate([part.counts.both for part in parts]),
                parts[0].counts.rows,
            ),
        )


@dataclass(frozen=True, kw_only=True)
class RuleCriteria:
    """Which rules are strong, and how they are ranked."""

    threshold: float
    metric: RuleMetric = RuleMetric.CONFIDENCE
    max_rules: int | None = None
    significance: float | None = None
    ties_by_support: bool = True  # Apriori's order; FPGrowth's ignores support
    itemset_filter: ItemsetFilter | None = None  # the itemsets that may be split
    premise_filter: ItemsetFilter | None = None
    consequence_filter: ItemsetFilter | None = None

    def met(self, counts: RuleCounts) -> Flags:
        strong = counts.metric(self.metric) >= self.threshold
        if self.significance is not None:
            strong &= counts.significant(self.significance)
        return strong


def rule_names(rules: AssociationRules, names: Sequence[str]) -> list[str]:
    return list(map("{} ⇒ {}".format, *(itemset_names(side, names) for side in rules.sides)))


def strong_rules(
    levels: Sequence[Level],
    itemsets: Itemsets,
    rows: int,
    criteria: RuleCriteria,
    limits: MiningLimits,
) -> tuple[AssociationRules, int]:
    """The best rules in rank order, and how many are strong. `itemsets` is `levels` laid flat."""
    wholes, premises, consequences = (
        allowed(itemsets) if allowed else np.ones(len(itemsets), dtype=bool)
        for allowed in (
            criteria.itemset_filter,
            criteria.premise_filter,
            criteria.consequence_filter,
        )
    )

    def counts_of(splits: Indices) -> RuleCounts:
        premise, consequence, both = itemsets.counts[splits[[_PREMISE, _CONSEQUENCE, _WHOLE]]]
        return RuleCounts(premise, consequence, both, rows)

    def best(parts: list[Indices]) -> Indices:
        splits = np.concatenate(parts, axis=1)
        return splits[:, _ranking(splits, counts_of(splits), criteria)[: criteria.max_rules]]

    floor = criteria.threshold if criteria.metric is RuleMetric.CONFIDENCE else 0.0
    kept = [np.empty((4, 0), dtype=np.int32)]
    found = held = examined = 0
    for splits in _splits(levels, wholes, floor):
        if (examined := examined + splits.shape[1]) > limits.candidates:
            raise LimitExceeded.candidates(limits.candidates)
        strong = criteria.met(counts_of(splits))
        strong &= premises[splits[_PREMISE]] & consequences[splits[_CONSEQUENCE]]
        kept.append(splits[:, strong])
        found, held = found + kept[-1].shape[1], held + kept[-1].shape[1]
        if min(found, criteria.max_rules or found) > limits.rules:
            raise LimitExceeded.rules(limits.rules)
        if criteria.max_rules and held > 2 * criteria.max_rules + 10_000:
            kept, held = [best(kept)], criteria.max_rules
    splits = best(kept)
    sides = itemsets.members[splits[_PREMISE]], itemsets.members[splits[_CONSEQUENCE]]
    return AssociationRules(*sides, counts_of(splits)), found


def _ranking(splits: Indices, counts: RuleCounts, criteria: RuleCriteria) -> Indices:
    """Ties stay in the order in which Weka makes the rules, which depends on the scheme."""
    grows_consequences = (
        criteria.ties_by_support
        and criteria.metric is RuleMetric.CONFIDENCE
        and criteria.significance is None
    )
    keys = [splits[_CONSEQUENCE if grows_consequences else _PREMISE_MASK], splits[_WHOLE]]
    if criteria.ties_by_support:
        keys.append(-counts.both)
    return np.lexsort([*keys, -counts.metric(criteria.metric)]).astype(np.int32)


def _splits(levels: Sequence[Level], wholes: Flags, min_confidence: float) -> Iterator[Indices]:
    """Blocks of candidate rules from the itemsets marked in `wholes`, as arrays of splits."""
    starts = np.cumsum([0, *map(len, levels)])
    for level in levels[1:]:
        start = starts[level.size - 1]
        chosen = np.flatnonzero(wholes[start : start + len(level)]).astype(np.int32)
        step = max(1, _SPLITS_AT_ONCE >> level.size)
        for first in range(0, len(chosen), step):
            progress.report(Message("Making rules"), float((start + chosen[first]) / starts[-1]))
            block = chosen[first : first + step]
            for moved, splits in enumerate(
                _grow_consequences(levels, level, block, min_confidence), 1
            ):
                offsets = [start, starts[level.size - moved - 1], starts[moved - 1], 0]
                yield splits + np.array(offsets, dtype=np.int32)[:, None]


def _grow_consequences(
    levels: Sequence[Level], level: Level, sets: Indices, min_confidence: float
) -> Iterator[Indices]:
    """Splits with one item in the consequence, then two, and so on, as places on their levels.

    Moving an item to the consequence never raises the confidence, so a weak split ends there.
    """
    size = level.size
    splits = np.array([sets, sets, sets * 0, sets * 0 + (1 << size) - 1])
    last_moved = np.full(len(sets), -1)
    for moved in range(size - 1):
        sources, places = np.nonzero(last_moved[:, None] < np.arange(size))
        whole, premise, consequence, mask = splits[:, sources]
        premise = levels[size - moved - 1].subsets[premise, places - moved]
        confident = level.counts[whole] / levels[size - moved - 2].counts[premise] >= min_confidence
        whole, premise, consequence, mask, last_moved = (
            values[confident] for values in (whole, premise, consequence, mask, places)
        )
        if not len(whole):
            return
        consequence = levels[moved].find(consequence, level.members[whole, last_moved])
        splits = np.array([whole, premise, consequence, mask - (1 << last_moved)], dtype=np.int32)
        yield splits
