"""The working that associators share: Apriori's passes, then each candidate rule's verdict."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from algorithms.associators.itemsets import (
    INFREQUENT,
    NO_ITEM,
    Bitsets,
    Candidates,
    Compatible,
    Itemsets,
    Level,
    MiningLimits,
    frequent_levels,
    item_counts,
    itemset_names,
    itemsets_of,
    join,
    rows_in,
    support_counts,
)
from algorithms.associators.model import RuleModel
from algorithms.associators.rules import (
    AssociationRules,
    RuleCounts,
    RuleCriteria,
    RuleMetric,
    rule_names,
    strong_rules,
)
from algorithms.core.arrays import Flags, Indices
from algorithms.core.formats import readable
from algorithms.core.messages import Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.views import expression
from algorithms.views.expression import (
    Expression,
    Slip,
    at_least,
    fraction,
    number,
)
from algorithms.views.figure import Figure
from algorithms.views.step import Step, in_play
from algorithms.views.table import Cells, Table

MAX_TABLE_ROWS = 60
MAX_FIGURES_ASKED = 12
_MAX_SETS_SPLIT = 20
_MAX_SIZE_SPLIT = 10  # its splits number two to this power

# The counts that earlier steps arrived at, by itemset.
Counted: TypeAlias = Mapping[frozenset[int], Expression]


@dataclass(frozen=True, eq=False)
class AprioriPasses:
    """One mining at one support: C1 and L1, then join, prune and count for each larger size."""

    names: Sequence[str]
    bits: Bitsets
    min_count: int
    compatible: Compatible
    max_size: int = -1
    included: Flags | None = None
    counted: dict[frozenset[int], Expression] = field(default_factory=dict, init=False)

    @cached_property
    def levels(self) -> list[Level]:
        return frequent_levels(
            self.bits, self.min_count, self.compatible, MiningLimits(), self.max_size, self.included
        )

    def steps(self, only_size: int | None = None) -> Iterator[Step]:
        if only_size in (None, 1):
            items = np.arange(len(self.names), dtype=np.int32)
            items = items if self.included is None else items[self.included]
            found = len(self.levels[0]) if self.levels else 0
            yield self._count_step(items[:, None], item_counts(self.bits)[items], len(items), found)
        for level in self.levels:
            if level.size != self.max_size and only_size in (None, level.size + 1):
                yield from self._next_size(level)

    def _next_size(self, level: Level) -> Iterator[Step]:
        size, joined, surviving = level.size + 1, 0, 0
        first: list[Candidates] = []
        kept = np.empty((0, size), dtype=np.int32)
        for block in join(level, self.compatible):
            first = first or [block]
            survives = block.survives
            joined, surviving = joined + len(survives), surviving + int(survives.sum())
            kept = np.concatenate([kept, block.members[survives][:MAX_TABLE_ROWS]])[:MAX_TABLE_ROWS]
        if not joined:
            yield Step(
                Message(
                    "No two sets of L{below} can be joined: C{size} is empty, which ends it.",
                    below=level.size,
                    size=size,
                )
            )
            return
        members, subsets = first[0].members[:MAX_TABLE_ROWS], first[0].subsets[:MAX_TABLE_ROWS]
        yield self._join_step(level, members, subsets, joined)
        if size > 2:
            yield self._prune_step(members, subsets, joined, surviving)
        if surviving:
            found = len(self.levels[size - 1]) if size <= len(self.levels) else 0
            yield self._count_step(kept, support_counts(self.bits, kept), surviving, found)

    def _join_step(self, level: Level, members: Indices, subsets: Indices, joined: int) -> Step:
        sizes = {"below": level.size, "size": level.size + 1}
        parents = (self._sets(level.members[subsets[:, place]]) for place in (-1, -2))
        return Step(
            Message(
                "Join L{below} with itself: two sets that differ only in their last item make a "
                "set of {size}. Sets made: {count}.",
                count=joined,
                **sizes,
            ),
            tables=(
                Table(
                    truncated_title("", joined),
                    (Message("First set"), Message("Second set"), Message("Candidate")),
                    (*parents, self._sets(members)),
                ),
            ),
            given=(self._level_table(level),),
            figures=(Figure(Message("Sets made"), joined, "made"),),
            key="join",
            question=Message("Join L{below} with itself. How many sets of {size} result?", **sizes),
        )

    def _prune_step(self, members: Indices, subsets: Indices, joined: int, surviving: int) -> Step:
        size = members.shape[1]
        infrequent_subsets = [
            "; ".join(braced([np.delete(row, gone) for gone in np.flatnonzero(lost)], self.names))
            for row, lost in zip(members, subsets == INFREQUENT, strict=True)
        ]
        verdicts = tuple(
            Message("pruned") if missing else Message("kept") for missing in infrequent_subsets
        )
        table = Table(
            truncated_title("", joined),
            (Message("Candidate"), Message("Infrequent subsets"), Message("Verdict")),
            (self._sets(members), tuple(infrequent_subsets), verdicts),
            marked=tuple(row for row, missing in enumerate(infrequent_subsets) if not missing),
        )
        return Step(
            Message(
                "Prune: a set with an infrequent subset cannot be frequent. Pruned: {pruned}. "
                "Left in C{size}: {left}.",
                pruned=joined - surviving,
                size=size,
                left=surviving,
            )
            if surviving
            else Message(
                "Prune: every set has an infrequent subset, so C{size} is empty, which ends it.",
                size=size,
            ),
            tables=(table,),
            given=(self._level_table(self.levels[size - 2]), table.blanked(1, 2)),
            figures=(Figure(Message("Sets pruned"), joined - surviving, "pruned"),),
            key="prune",
            question=Message("How many of the sets of {size} are pruned?", size=size),
        )

    def _count_step(self, members: Indices, counts: Indices, total: int, found: int) -> Step:
        members, counts, size = members[:MAX_TABLE_ROWS], counts[:MAX_TABLE_ROWS], members.shape[1]
        sets, frequent = self._sets(members), counts >= self.min_count
        tables = [
            Table(
                truncated_title(f"C{size}", total),
                (Message("Itemset"), Message("Count"), Message("Frequent")),
                (sets, counts, tuple(map(yes_or_no, frequent))),
                marked=tuple(np.flatnonzero(frequent).tolist()),
            )
        ]
        if found:
            tables.append(self._level_table(self.levels[size - 1]))
        each_count = [
            Figure(Message("Count of {items}", items=name), count, f"count {i + 1}", cell=(0, i, 1))
            for i, (name, count) in enumerate(zip(sets, counts.tolist(), strict=True))
        ]
        terms = [count.term for count in each_count]
        self.counted.update(zip(map(frozenset, members.tolist()), terms, strict=True))
        passing = expression.total(at_least(term, self.min_count) for term in terms)
        return Step(
            Message(
                "Count each set of C{size} in the rows. Those with at least {least} form L{size}: "
                "{found} of {total}.",
                size=size,
                least=self.min_count,
                found=found,
                total=total,
            ),
            tables=tuple(tables),
            given=(transaction_table(self.bits, self.names), tables[0].blanked(1, 2)),
            figures=(
                *each_count[:MAX_FIGURES_ASKED],
                Figure(Message("Sets in L{size}", size=size), found, "frequent", passing),
            ),
            key="count",
            cells=tuple(each_count[MAX_FIGURES_ASKED:]),
            tells=("support/count", *("count/frequent", "join/made", "prune/pruned") * (size > 1)),
            question=Message(
                "Count each set of C{size}. How many have at least {least}?",
                size=size,
                least=self.min_count,
            ),
        )

    def _level_table(self, level: Level) -> Table:
        columns = self._sets(level.members[:MAX_TABLE_ROWS]), level.counts[:MAX_TABLE_ROWS]
        headers = Message("Itemset"), Message("Count")
        return Table(truncated_title(f"L{level.size}", len(level)), headers, columns)

    def _sets(self, members: Indices) -> tuple[str, ...]:
        return braced(members, self.names)


def support_step(support: float, min_count: int, rows: int) -> Step:
    return Step(
        Message(
            "An itemset is frequent if it is in at least {count} of the {rows} rows.",
            count=min_count,
            rows=rows,
        ),
        formulas=(
            Message(
                "Minimum support × rows = {support} × {rows} = {product}",
                support=support,
                rows=rows,
                product=support * rows,
            ),
        ),
        figures=(Figure(Message("Minimum count"), min_count, "count"),),
        key="support",
        question=Message(
            "At a minimum support of {support}, how many of the {rows} rows does an itemset need?",
            support=support,
            rows=rows,
        ),
    )


def rule_steps(
    passes: AprioriPasses, model: RuleModel, criteria: RuleCriteria, data: Dataset
) -> Iterator[Step]:
    """The splits of each frequent set; where those are many, of the sets behind the best rules."""
    rows, levels = model.rules.counts.rows, passes.levels
    itemsets = itemsets_of(levels)
    for place in _chosen_sets(levels, itemsets, model, criteria):
        only = np.arange(len(itemsets)) == place
        of_set = replace(criteria, max_rules=None, itemset_filter=lambda _, only=only: only)  # type: ignore[misc]
        every = RuleCriteria(threshold=-math.inf, itemset_filter=of_set.itemset_filter)
        candidates, strong = (
            strong_rules(levels, itemsets, rows, wanted, MiningLimits())[0]
            for wanted in (every, of_set)
        )
        verdicts = np.isin(rule_names(candidates, passes.names), rule_names(strong, passes.names))
        members = itemsets.members[place]
        held = np.bitwise_and.reduce(passes.bits[members[members != NO_ITEM]])
        step = verdict_step(
            braced(itemsets.members[place : place + 1], passes.names)[0],
            candidates,
            verdicts,
            passes.names,
            criteria,
            passes.counted,
        )
        yield replace(step, lit=in_play(data, rows_in(held)))
    if levels and len(levels[0]) <= MAX_FIGURES_ASKED:
        yield from _rare_pairs(passes, rows)


def verdict_step(
    source: Translatable,
    rules: AssociationRules,
    strong: Flags,
    names: Sequence[str],
    criteria: RuleCriteria,
    counted: Counted | None = None,
) -> Step:
    shown, metric = rules.take(slice(MAX_TABLE_ROWS)), Message(criteria.metric.label)
    measures = _measures(
        shown.take(slice(MAX_FIGURES_ASKED)), names, criteria.metric, counted or {}
    )
    scores = [each[metric] for each in measures]
    passing = expression.total(at_least(score.term, criteria.threshold) for score in scores)
    test = {"source": source, "metric": metric, "threshold": criteria.threshold}
    return Step(
        Message(
            "Rules from {source}. Strong, with {metric} at least {threshold}: {strong} of {total}.",
            strong=int(strong.sum()),
            total=len(rules),
            **test,
        ),
        formulas=_formulas(shown, names, criteria.metric, measures[0]),
        tables=(_rule_table(rules, names, criteria.metric, strong),),
        given=(_count_table(rules, names),),
        figures=(*scores, Figure(Message("Strong rules"), int(strong.sum()), "strong", passing)),
        key="rules",
        cells=tuple(each[name] for each in measures for name in each if name != metric),
        question=Message("Which rules from {source} have {metric} at least {threshold}?", **test),
    )


def result_step(model: RuleModel) -> Step:
    kept = len(model.rules)
    return Step(
        Message("The strong rules, best first: {count} in all.", count=model.found)
        if kept == model.found
        else Message(
            "Of {count} strong rules, the best {kept} are kept.", count=model.found, kept=kept
        ),
        tables=(_rule_table(model.rules, model.names, model.metric),),
        figures=(Figure(Message("Strong rules"), model.found, "strong"),),
        key="result",
        question=Message("How many strong rules are there in all?"),
    )


def transaction_table(bits: Bitsets, names: Sequence[str]) -> Table:
    """The items of the rows in the first word of the bitsets."""
    held = np.unpackbits(np.ascontiguousarray(bits[:, :1]).view(np.uint8), axis=1).T
    lines = (
        (row + 1, ", ".join(names[item] for item in np.flatnonzero(held[row]).tolist()))
        for row in np.flatnonzero(held.any(axis=1)).tolist()
    )
    title = Message("The first rows") if bits.shape[1] > 1 else ""
    return Table.of_rows(title, (Message("Row"), Message("Items")), lines)


def braced(members: Indices | Sequence[Indices], names: Sequence[str]) -> tuple[str, ...]:
    return tuple(f"{{{items}}}" for items in itemset_names(np.asarray(members), names))


def truncated_title(title: Translatable, total: int) -> Translatable:
    """A table's title, with how many rows are shown if some are left out."""
    if total <= (shown := MAX_TABLE_ROWS):
        return title
    return Message("{title} (the first {shown} of {total})", title=title, shown=shown, total=total)


def yes_or_no(holds: bool) -> Message:
    return Message("yes") if holds else Message("no")


def _rule_table(
    rules: AssociationRules,
    names: Sequence[str],
    metric: RuleMetric,
    strong: Flags | None = None,
) -> Table:
    shown = rules.take(slice(MAX_TABLE_ROWS))
    counts = shown.counts
    columns: dict[Translatable, Cells] = {
        Message("Rule"): tuple(rule_names(shown, names)),
        Message("Support"): tuple(_fraction_text(both, counts.rows) for both in counts.both),
        Message("Confidence"): tuple(map(_fraction_text, counts.both, counts.premise)),
        Message("Lift"): counts.lift,
    }
    columns.setdefault(Message(metric.label), counts.metric(metric))
    marked: list[int] = []
    if strong is not None:
        columns[Message("Strong")] = tuple(map(yes_or_no, strong[:MAX_TABLE_ROWS]))
        marked = np.flatnonzero(strong[:MAX_TABLE_ROWS]).tolist()
    headers, cells = tuple(columns), tuple(columns.values())
    return Table(truncated_title("", len(rules)), headers, cells, marked=tuple(marked))


def _count_table(rules: AssociationRules, names: Sequence[str]) -> Table:
    shown = rules.take(slice(MAX_TABLE_ROWS))
    counts = shown.counts
    return Table(
        truncated_title(Message("Counts among {rows} rows", rows=counts.rows), len(rules)),
        (Message("Rule"), Message("Left side"), Message("Right side"), Message("Both sides")),
        (tuple(rule_names(shown, names)), counts.premise, counts.consequence, counts.both),
    )


def _measures(
    rules: AssociationRules, names: Sequence[str], metric: RuleMetric, counted: Counted
) -> list[dict[Message, Figure]]:
    """For each rule, the figures of its row in `_rule_table`, by heading."""
    counts, found = rules.counts, []
    values = {
        Message("Support"): counts.support,
        Message("Confidence"): counts.confidence,
        Message("Lift"): counts.lift,
        Message(metric.label): counts.metric(metric),
    }
    for i, rule in enumerate(rule_names(rules, names)):
        left, right = (frozenset(side[i].tolist()) - {NO_ITEM} for side in rules.sides)
        both, premise, then = (
            counted.get(items) or number(count[i])
            for items, count in (
                (left | right, counts.both),
                (left, counts.premise),
                (right, counts.consequence),
            )
        )
        support, confidence = fraction(both, counts.rows), fraction(both, premise)
        worked = (
            support,
            confidence.unless(Slip.REVERSED, fraction(both, then)).unless(Slip.SUPPORT, support),
            confidence / fraction(then, counts.rows),
            None,
        )
        found.append(
            {
                name: Figure(
                    Message("{metric} of {rule}", metric=name, rule=rule),
                    values[name][i],
                    f"{name.template.lower()} {i + 1}",
                    worked[column],
                    (0, i, column + 1),
                )
                for column, name in enumerate(values)
            }
        )
    return found


def _formulas(
    rules: AssociationRules, names: Sequence[str], metric: RuleMetric, first: dict[Message, Figure]
) -> tuple[Translatable, ...]:
    """The first rule in full."""
    counts = rules.counts.take(slice(1))
    values = {
        "rule": rule_names(rules, names)[0],
        "both": int(counts.both[0]),
        "premise": int(counts.premise[0]),
        "then": int(counts.consequence[0]),
        "rows": counts.rows,
    }
    formulas: list[Translatable] = [
        figure.equation(Message("{metric}({rule})", metric=name, rule=values["rule"]))
        for name, figure in first.items()
        if figure.expression
    ]
    if metric is RuleMetric.LEVERAGE:
        formulas.append(
            Message(
                "Leverage({rule}) = {both}/{rows} − ({premise}/{rows}) × ({then}/{rows}) = {x}",
                x=float(counts.leverage[0]),
                **values,
            )
        )
    if metric is RuleMetric.CONVICTION:
        formulas.append(
            Message(
                "Conviction({rule}) = {premise} × (1 − {then}/{rows}) / ({premise} − {both} + 1) = "
                "{x}. Weka adds the 1; without it the textbook has {textbook}.",
                x=float(counts.conviction[0]),
                textbook=float(counts.textbook_conviction[0]),
                **values,
            )
        )
    return tuple(formulas)


def _chosen_sets(
    levels: Sequence[Level], itemsets: Itemsets, model: RuleModel, criteria: RuleCriteria
) -> list[int]:
    splittable = (itemsets.sizes > 1) & (itemsets.sizes <= _MAX_SIZE_SPLIT)
    if criteria.itemset_filter:
        splittable &= criteria.itemset_filter(itemsets)
    if splittable.sum() <= _MAX_SETS_SPLIT:
        return list(np.flatnonzero(splittable).tolist())
    places: dict[int, None] = {}
    for sides in np.hstack(model.rules.take(slice(10 * _MAX_SETS_SPLIT)).sides):
        members = np.sort(sides[sides != NO_ITEM])
        if len(members) <= len(levels) and len(places) < _MAX_SETS_SPLIT // 2:
            level = levels[len(members) - 1]
            start = sum(map(len, levels[: len(members) - 1]))
            found = start + np.flatnonzero((level.members == members).all(axis=1))
            places.update(dict.fromkeys(found[splittable[found]].tolist()))
    return list(places) or list(np.flatnonzero(splittable)[: _MAX_SETS_SPLIT // 2].tolist())


def _rare_pairs(passes: AprioriPasses, rows: int) -> Iterator[Step]:
    """Rules that a student may be asked about, although no miner makes them."""
    singles = passes.levels[0]
    pairs = next(join(singles, passes.compatible))
    both = support_counts(passes.bits, pairs.members)
    rare = (both < passes.min_count) & (both > 0)
    if not rare.any():
        return
    # Each pair gives a rule in both directions.
    first, second = pairs.subsets[rare, ::-1].ravel(), pairs.subsets[rare].ravel()
    counts = RuleCounts(singles.counts[first], singles.counts[second], both[rare].repeat(2), rows)
    rules = AssociationRules(singles.members[first], singles.members[second], counts)
    weak = np.zeros(len(rules), dtype=bool)
    yield Step(
        Message("A pair that is not frequent gives no strong rule, whatever its confidence."),
        tables=(_rule_table(rules, passes.names, RuleMetric.CONFIDENCE, weak),),
    )


def _fraction_text(part: int, whole: int) -> str:
    return f"{part}/{whole} = {readable(100 * float(part) / whole, 1)}%"
