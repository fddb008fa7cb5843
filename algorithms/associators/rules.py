"""Strong rules from frequent itemsets."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from algorithms.associators.itemsets import Itemsets, padded, spelled
from algorithms.associators.lattice import Level
from algorithms.associators.limits import Budget, TooMany
from algorithms.associators.metrics import RuleCounts, RuleMetric
from algorithms.core import progress
from algorithms.core.arrays import Flags, Indices
from algorithms.core.messages import Message
from algorithms.core.stored import Stored

Allowed: TypeAlias = Callable[[Itemsets], Flags]

# The rows of an array of splits. The first three are places among all the itemsets.
_WHOLE, _PREMISE, _CONSEQUENCE, _PREMISE_MASK = range(4)
_SPLITS_AT_ONCE = 1 << 21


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
            padded([part.premises for part in parts]),
            padded([part.consequences for part in parts]),
            RuleCounts(
                np.concatenate([part.counts.premise for part in parts]),
                np.concatenate([part.counts.consequence for part in parts]),
                np.concatenate([part.counts.both for part in parts]),
                parts[0].counts.rows,
            ),
        )


@dataclass(frozen=True, kw_only=True)
class Demand:
    """Which rules are strong, and how they are ranked."""

    threshold: float
    metric: RuleMetric = RuleMetric.CONFIDENCE
    most: int | None = None  # how many of the best to keep
    significance: float | None = None
    ties_by_support: bool = True  # Apriori's order; FPGrowth's ignores support
    whole: Allowed | None = None  # the itemsets that may be split
    premise: Allowed | None = None
    consequence: Allowed | None = None

    def met(self, counts: RuleCounts) -> Flags:
        strong = counts.metric(self.metric) >= self.threshold
        if self.significance is not None:
            strong &= counts.significant(self.significance)
        return strong


def rule_names(rules: AssociationRules, names: Sequence[str]) -> list[str]:
    return list(map("{} ⇒ {}".format, *(spelled(side, names) for side in rules.sides)))


def strong_rules(
    levels: Sequence[Level], itemsets: Itemsets, rows: int, demand: Demand, budget: Budget
) -> tuple[AssociationRules, int]:
    """The best rules in rank order, and how many are strong. `itemsets` is `levels` laid flat."""
    wholes, premises, consequences = (
        allowed(itemsets) if allowed else np.ones(len(itemsets), dtype=bool)
        for allowed in (demand.whole, demand.premise, demand.consequence)
    )

    def counts_of(splits: Indices) -> RuleCounts:
        premise, consequence, both = itemsets.counts[splits[[_PREMISE, _CONSEQUENCE, _WHOLE]]]
        return RuleCounts(premise, consequence, both, rows)

    def best(parts: list[Indices]) -> Indices:
        splits = np.concatenate(parts, axis=1)
        return splits[:, _ranking(splits, counts_of(splits), demand)[: demand.most]]

    floor = demand.threshold if demand.metric is RuleMetric.CONFIDENCE else 0.0
    kept = [np.empty((4, 0), dtype=np.int32)]
    found = held = examined = 0
    for splits in _splits(levels, wholes, floor):
        if (examined := examined + splits.shape[1]) > budget.candidates:
            raise TooMany.candidates(budget.candidates)
        strong = demand.met(counts_of(splits))
        strong &= premises[splits[_PREMISE]] & consequences[splits[_CONSEQUENCE]]
        kept.append(splits[:, strong])
        found, held = found + kept[-1].shape[1], held + kept[-1].shape[1]
        if min(found, demand.most or found) > budget.rules:
            raise TooMany.rules(budget.rules)
        if demand.most and held > 2 * demand.most + 10_000:
            kept, held = [best(kept)], demand.most
    splits = best(kept)
    sides = itemsets.members[splits[_PREMISE]], itemsets.members[splits[_CONSEQUENCE]]
    return AssociationRules(*sides, counts_of(splits)), found


def _ranking(splits: Indices, counts: RuleCounts, demand: Demand) -> Indices:
    """Ties stay in the order in which Weka makes the rules, which depends on the scheme."""
    grows_consequences = (
        demand.ties_by_support
        and demand.metric is RuleMetric.CONFIDENCE
        and demand.significance is None
    )
    keys = [splits[_CONSEQUENCE if grows_consequences else _PREMISE_MASK], splits[_WHOLE]]
    if demand.ties_by_support:
        keys.append(-counts.both)
    return np.lexsort([*keys, -counts.metric(demand.metric)]).astype(np.int32)


def _splits(levels: Sequence[Level], wholes: Flags, min_confidence: float) -> Iterator[Indices]:
    starts = np.cumsum([0, *map(len, levels)])
    for level in levels[1:]:
        start = starts[level.size - 1]
        chosen = np.flatnonzero(wholes[start : start + len(level)]).astype(np.int32)
        step = max(1, _SPLITS_AT_ONCE >> level.size)
        for first in range(0, len(chosen), step):
            progress.report(Message("Making rules"), float((start + chosen[first]) / starts[-1]))
            block = chosen[first : first + step]
            for moved, splits in enumerate(_grown(levels, level, block, min_confidence), 1):
                offsets = [start, starts[level.size - moved - 1], starts[moved - 1], 0]
                yield splits + np.array(offsets, dtype=np.int32)[:, None]


def _grown(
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
