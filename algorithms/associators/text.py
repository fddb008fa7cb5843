"""Itemsets and rules in Weka's layout."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from algorithms.associators.itemsets import itemset_names
from algorithms.associators.model import RuleModel
from algorithms.associators.rules import RuleCounts, RuleMetric
from algorithms.core.formats import rounded
from algorithms.core.messages import _

_SHORT_NAMES = dict(zip(RuleMetric, ("conf", "lift", "lev", "conv"), strict=True))


def itemset_lines(model: RuleModel, limit: int | None) -> Iterator[str]:
    """How many sets there are of each size, and those that the model lists."""
    sizes = model.itemsets.sizes
    for size in np.unique(sizes):
        level = model.itemsets.take(sizes == size)
        yield f"\nSize of set of large itemsets L({size}): {len(level)}"
        if model.listing and len(listed := level.listed(model.listing)):
            kind = "Large" if model.listing.value == "all" else model.listing.value.title()
            yield f"\n{kind} Itemsets L({size}):"
            names = itemset_names(listed.members[:limit], model.names, " ")
            yield from map("{} {}".format, names, listed.counts.tolist())
            yield from omitted_line(len(listed), limit)


def apriori_rule_lines(
    model: RuleModel, limit: int | None, widest: int, *, confidence_only: bool = False
) -> Iterator[str]:
    rules = model.rules.take(slice(limit))
    counts = rules.counts
    figures = _metric_texts(counts, model.metric, as_apriori=True)
    if confidence_only:
        figures = (f"conf:({_hundredths(value)})" for value in counts.confidence.tolist())
    lines = map(
        "{} {} ==> {} {}    {}".format,
        itemset_names(rules.premises, model.names, " "),
        counts.premise.tolist(),
        itemset_names(rules.consequences, model.names, " "),
        counts.both.tolist(),
        figures,
    )
    yield from _numbered(lines, widest)
    yield from omitted_line(len(model.rules), limit)


def delimited_rule_lines(
    model: RuleModel, limit: int | None, delimiters: str, *, confidence_only: bool = False
) -> Iterator[str]:
    """The first delimiter parts the fields, and the second the items within one."""
    rules = model.rules.take(slice(limit))
    counts, between_fields, between_items = rules.counts, delimiters[0], delimiters[1]
    fields: dict[str, Iterable[object]] = {
        "Number": range(1, len(rules) + 1),
        "Premise": itemset_names(rules.premises, model.names, between_items),
        "Premise Support": counts.premise.tolist(),
        "Consequence": itemset_names(rules.consequences, model.names, between_items),
        "Consequence Support": counts.both.tolist(),
    }
    for metric in [RuleMetric.CONFIDENCE] if confidence_only else RuleMetric:
        fields[metric.name.title()] = map(_hundredths, counts.metric(metric).tolist())
        if metric is RuleMetric.LEVERAGE:
            fields["LeverageT"] = _excess_rows(counts)
    yield between_fields.join(fields)
    for cells in zip(*fields.values(), strict=True):
        yield between_fields.join(map(str, cells))
    yield from omitted_line(len(model.rules), limit)


def bracketed_rule_lines(model: RuleModel, limit: int | None) -> Iterator[str]:
    """FPGrowth's layout, which stays clear when names have spaces or end in a number."""
    rules = model.rules.take(slice(limit))
    lines = map(
        "[{}]: {} ==> [{}]: {}   {} ".format,
        itemset_names(rules.premises, model.names),
        rules.counts.premise.tolist(),
        itemset_names(rules.consequences, model.names),
        rules.counts.both.tolist(),
        _metric_texts(rules.counts, model.metric, as_apriori=False),
    )
    yield from _numbered(lines, len(model.rules))
    yield from omitted_line(len(model.rules), limit)


def _metric_texts(counts: RuleCounts, ranking: RuleMetric, *, as_apriori: bool) -> Iterator[str]:
    """`<conf:(1)> lift:(1.56) lev:(0.1) [1] conv:(1.43)` for each rule."""
    pieces = []
    for metric, name in _SHORT_NAMES.items():
        piece = f"{name}:({{}})" + " [{rows}]" * (as_apriori and metric is RuleMetric.LEVERAGE)
        gap = " " * (as_apriori and metric is not RuleMetric.CONFIDENCE)
        pieces.append(f"<{gap}{piece}>" if metric is ranking else piece)
    template = " ".join(pieces)
    columns = [map(_hundredths, counts.metric(metric).tolist()) for metric in RuleMetric]
    for *figures, rows in zip(*columns, _excess_rows(counts), strict=True):
        yield template.format(*figures, rows=rows)


def _excess_rows(counts: RuleCounts) -> list[int]:
    return [int(excess) for excess in (counts.leverage * counts.rows).tolist()]


def _numbered(lines: Iterable[str], widest: int) -> Iterator[str]:
    width = len(str(widest))
    return (f"{number:>{width}}. {line}" for number, line in enumerate(lines, 1))


def omitted_line(count: int, limit: int | None) -> Iterator[str]:
    """The line that ends a list which was cut off, if it was."""
    if limit is not None and count > limit:
        yield _("… and {count} more, which are in the table.", count=count - limit)


@lru_cache(maxsize=100_000)
def _hundredths(value: float) -> str:
    return rounded(value, 2)
