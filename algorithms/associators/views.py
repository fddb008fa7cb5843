"""Rules as a table, a plot and a graph."""

import numpy as np

from algorithms.associators.itemsets import NO_ITEM, Itemsets, Listing, itemset_names
from algorithms.associators.rules import AssociationRules, rule_names
from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import Message, Translatable
from algorithms.views.base import Alternatives, View
from algorithms.views.plot import Axis, Links, Plot, Points
from algorithms.views.table import Cells, Table

_MAX_TOOLTIPS = 20_000
_MAX_GRAPH_RULES = 20
_BARYCENTRE_PASSES = 4


def rule_views(
    rules: AssociationRules, itemsets: Itemsets, names: list[str], listing: Listing
) -> list[View]:
    """`names` are the items', and `listing` is the table of itemsets to show first."""
    tables = _itemset_tables(itemsets, names, rules.counts.rows)
    sets = Alternatives(Message("Itemsets"), Message("Show"), tables, list(Listing).index(listing))
    if not len(rules):
        return [sets]
    best = rules.take(slice(_MAX_GRAPH_RULES))
    return [_rule_table(rules, names), _support_plot(rules, names), _rule_graph(best, names), sets]


def _rule_table(rules: AssociationRules, names: list[str]) -> Table:
    counts = rules.counts
    # The main figures come first, so that long rules cannot push them out of sight.
    columns: dict[Translatable, Cells] = {
        Message("Support"): counts.support,
        Message("Confidence"): counts.confidence,
        Message("Lift"): counts.lift,
        Message("If"): tuple(itemset_names(rules.premises, names)),
        Message("Then"): tuple(itemset_names(rules.consequences, names)),
        Message("Count"): counts.both,
        Message("Leverage"): counts.leverage,
        Message("Conviction"): counts.textbook_conviction,
        Message("Conviction (Weka)"): counts.conviction,
    }
    return Table(Message("Rules"), tuple(columns), tuple(columns.values()), opens_rows=True)


def _support_plot(rules: AssociationRules, names: list[str]) -> Plot:
    # The best rules are drawn last, on top.
    rules = rules.take(slice(None, None, -1))
    tips = tuple(rule_names(rules, names)) if len(rules) <= _MAX_TOOLTIPS else ()
    counts = rules.counts
    points = Points(
        counts.support, counts.confidence, shades=counts.lift, tips=tips, name=Message("Lift")
    )
    axes = Axis(Message("Support")), Axis(Message("Confidence"))
    return Plot(Message("Support and confidence"), *axes, (points,))


def _itemset_tables(itemsets: Itemsets, names: list[str], rows: int) -> tuple[Table, ...]:
    texts = np.array(itemset_names(itemsets.members, names), dtype=object)
    headers = Message("Itemset"), Message("Size"), Message("Count"), Message("Support")
    tables = []
    for listing in Listing:
        shown = itemsets.flags(listing)
        counts = itemsets.counts[shown]
        columns = tuple(texts[shown]), itemsets.sizes[shown], counts, np.divide(counts, rows)
        tables.append(Table(Message(listing.label), headers, columns))
    return tuple(tables)


def _rule_graph(rules: AssociationRules, names: list[str]) -> Plot:
    """Items on the left lead through each rule to items on the right."""
    sides = _ItemLayer(rules.premises, 0.0), _ItemLayer(rules.consequences, 2.0)
    heights = _evenly_spaced(np.arange(len(rules), dtype=float)[::-1])
    for _ in range(_BARYCENTRE_PASSES):
        heights = _evenly_spaced(np.add(*(side.rule_barycentres(heights) for side in sides)))
    middles = np.column_stack([np.ones(len(rules)), heights])
    left, right = (side.positions(heights) for side in sides)
    layers = (
        Links(left[sides[0].linked], middles[sides[0].rules], arrows=True),
        Links(middles[sides[1].rules], right[sides[1].linked], arrows=True),
        *(
            Points(at[:, 0], at[:, 1], texts=tuple(names[i] for i in side.items))
            for side, at in zip(sides, (left, right), strict=True)
        ),
        Points(
            middles[:, 0],
            middles[:, 1],
            shades=rules.counts.lift,
            sizes=rules.counts.support,
            texts=tuple(str(rank + 1) for rank in range(len(rules))),
            tips=tuple(rule_names(rules, names)),
            name=Message("Lift"),
        ),
    )
    across, up = Axis(limits=(-0.65, 2.65), hidden=True), Axis(limits=(0.0, 1.02), hidden=True)
    return Plot(Message("Graph"), across, up, layers)


class _ItemLayer:
    """One column of items. Each sits at the mean height of its rules, so that few links cross."""

    def __init__(self, members: Indices, x: float) -> None:
        self.x = x
        self.rules = np.nonzero(members != NO_ITEM)[0]
        self.items, self.linked = np.unique(members[members != NO_ITEM], return_inverse=True)

    def positions(self, rule_heights: Floats) -> Floats:
        means = np.bincount(self.linked, rule_heights[self.rules]) / np.bincount(self.linked)
        return np.column_stack([np.full(len(means), self.x), _evenly_spaced(means)])

    def rule_barycentres(self, rule_heights: Floats) -> Floats:
        heights = self.positions(rule_heights)[self.linked, 1]
        return np.asarray(np.divide(np.bincount(self.rules, heights), np.bincount(self.rules)))


def _evenly_spaced(values: Floats) -> Floats:
    """Even heights between 0 and 1, in the order of the values."""
    return np.asarray((np.argsort(np.argsort(values, kind="stable")) + 0.5) / len(values))
