"""Each candidate rule, with its figures and its verdict."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from algorithms.associators.counting import support_counts
from algorithms.associators.itemsets import NO_ITEM, Itemsets
from algorithms.associators.lattice import Level, itemsets_of, join
from algorithms.associators.limits import Budget
from algorithms.associators.metrics import RuleCounts, RuleMetric
from algorithms.associators.model import RuleModel
from algorithms.associators.rules import AssociationRules, Demand, rule_names, strong_rules
from algorithms.associators.working.levels import (
    MOST_FIGURES,
    MOST_ROWS,
    Passes,
    braced,
    shortened,
    yes_or_no,
)
from algorithms.core.arrays import Flags
from algorithms.core.formats import readable
from algorithms.core.messages import Message, Translatable
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Cells, Table

_MOST_SETS = 20
_LARGEST_SET = 10  # its splits number two to this power


def rule_steps(passes: Passes, model: RuleModel, demand: Demand) -> Iterator[Step]:
    """The splits of each frequent set; where those are many, of the sets behind the best rules."""
    rows, levels = model.rules.counts.rows, passes.levels
    itemsets = itemsets_of(levels)
    for place in _chosen_sets(levels, itemsets, model, demand):
        only = np.arange(len(itemsets)) == place
        of_set = replace(demand, most=None, whole=lambda _, only=only: only)  # type: ignore[misc]
        every = Demand(threshold=-math.inf, whole=of_set.whole)
        candidates, strong = (
            strong_rules(levels, itemsets, rows, wanted, Budget())[0] for wanted in (every, of_set)
        )
        verdicts = np.isin(rule_names(candidates, passes.names), rule_names(strong, passes.names))
        yield verdict_step(
            braced(itemsets.members[place : place + 1], passes.names)[0],
            candidates,
            verdicts,
            passes.names,
            demand,
        )
    if levels and len(levels[0]) <= MOST_FIGURES:
        yield from _rare_pairs(passes, rows)


def verdict_step(
    source: Translatable,
    rules: AssociationRules,
    strong: Flags,
    names: Sequence[str],
    demand: Demand,
) -> Step:
    shown, metric = rules.take(slice(MOST_ROWS)), Message(demand.metric.label)
    scores = shown.counts.metric(demand.metric).tolist()
    asked = zip(rule_names(shown, names)[:MOST_FIGURES], scores, strict=False)
    test = {"source": source, "metric": metric, "threshold": demand.threshold}
    return Step(
        Message(
            "Rules from {source}. Strong, with {metric} at least {threshold}: {strong} of {total}.",
            strong=int(strong.sum()),
            total=len(rules),
            **test,
        ),
        formulas=_formulas(shown, names, demand.metric),
        tables=(rule_table("", rules, names, demand.metric, strong),),
        given=(_count_table(rules, names),),
        figures=(
            *(
                NamedValue(Message("{metric} of {rule}", metric=metric, rule=rule), score)
                for rule, score in asked
            ),
            NamedValue(Message("Strong rules"), int(strong.sum())),
        ),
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
        tables=(rule_table("", model.rules, model.names, model.metric),),
        figures=(NamedValue(Message("Strong rules"), model.found),),
        question=Message("How many strong rules are there in all?"),
    )


def rule_table(
    title: Translatable,
    rules: AssociationRules,
    names: Sequence[str],
    metric: RuleMetric,
    strong: Flags | None = None,
) -> Table:
    shown = rules.take(slice(MOST_ROWS))
    counts = shown.counts
    columns: dict[Translatable, Cells] = {
        Message("Rule"): tuple(rule_names(shown, names)),
        Message("Support"): tuple(_share(both, counts.rows) for both in counts.both),
        Message("Confidence"): tuple(map(_share, counts.both, counts.premise)),
        Message("Lift"): counts.lift,
    }
    columns.setdefault(Message(metric.label), counts.metric(metric))
    marked: list[int] = []
    if strong is not None:
        columns[Message("Strong")] = tuple(map(yes_or_no, strong[:MOST_ROWS]))
        marked = np.flatnonzero(strong[:MOST_ROWS]).tolist()
    headers, cells = tuple(columns), tuple(columns.values())
    return Table(shortened(title, len(rules)), headers, cells, marked=tuple(marked))


def _count_table(rules: AssociationRules, names: Sequence[str]) -> Table:
    shown = rules.take(slice(MOST_ROWS))
    counts = shown.counts
    return Table(
        shortened(Message("Counts among {rows} rows", rows=counts.rows), len(rules)),
        (Message("Rule"), Message("Left side"), Message("Right side"), Message("Both sides")),
        (tuple(rule_names(shown, names)), counts.premise, counts.consequence, counts.both),
    )


def _formulas(
    rules: AssociationRules, names: Sequence[str], metric: RuleMetric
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
    formulas = [
        Message("Support({rule}) = {both}/{rows} = {x}", x=float(counts.support[0]), **values),
        Message(
            "Confidence({rule}) = {both}/{premise} = {x}", x=float(counts.confidence[0]), **values
        ),
        Message(
            "Lift({rule}) = ({both}/{premise}) / ({then}/{rows}) = {x}",
            x=float(counts.lift[0]),
            **values,
        ),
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
    levels: Sequence[Level], itemsets: Itemsets, model: RuleModel, demand: Demand
) -> list[int]:
    splittable = (itemsets.sizes > 1) & (itemsets.sizes <= _LARGEST_SET)
    if demand.whole:
        splittable &= demand.whole(itemsets)
    if splittable.sum() <= _MOST_SETS:
        return list(np.flatnonzero(splittable).tolist())
    places: dict[int, None] = {}
    for sides in np.hstack(model.rules.take(slice(10 * _MOST_SETS)).sides):
        members = np.sort(sides[sides != NO_ITEM])
        if len(members) <= len(levels) and len(places) < _MOST_SETS // 2:
            level = levels[len(members) - 1]
            start = sum(map(len, levels[: len(members) - 1]))
            found = start + np.flatnonzero((level.members == members).all(axis=1))
            places.update(dict.fromkeys(found[splittable[found]].tolist()))
    return list(places) or list(np.flatnonzero(splittable)[: _MOST_SETS // 2].tolist())


def _rare_pairs(passes: Passes, rows: int) -> Iterator[Step]:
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
        tables=(rule_table("", rules, passes.names, RuleMetric.CONFIDENCE, weak),),
    )


def _share(part: int, whole: int) -> str:
    return f"{part}/{whole} = {readable(100 * float(part) / whole, 1)}%"
