"""Rules as a table, a plot and a graph."""

import numpy as np

from algorithms.associators.graph import rule_graph
from algorithms.associators.itemsets import Listing, spelled
from algorithms.associators.model import RuleModel
from algorithms.associators.rules import rule_names
from algorithms.core.messages import Message, Translatable
from algorithms.views.base import Alternatives, View
from algorithms.views.plot import Axis, Plot, Points
from algorithms.views.table import Cells, Table

_MOST_TIPS = 20_000


def rule_views(model: RuleModel) -> list[View]:
    itemsets = Alternatives(
        Message("Itemsets"), Message("Show"), _itemset_tables(model), _first_listing(model)
    )
    if not len(model.rules):
        return [itemsets]
    return [_rule_table(model), _support_plot(model), rule_graph(model), itemsets]


def _rule_table(model: RuleModel) -> Table:
    rules, counts = model.rules, model.rules.counts
    # The main figures come first, so that long rules cannot push them out of sight.
    columns: dict[Translatable, Cells] = {
        Message("Support"): counts.support,
        Message("Confidence"): counts.confidence,
        Message("Lift"): counts.lift,
        Message("If"): tuple(spelled(rules.premises, model.names)),
        Message("Then"): tuple(spelled(rules.consequences, model.names)),
        Message("Count"): counts.both,
        Message("Leverage"): counts.leverage,
        Message("Conviction"): counts.textbook_conviction,
        Message("Conviction (Weka)"): counts.conviction,
    }
    return Table(Message("Rules"), tuple(columns), tuple(columns.values()), opens_rows=True)


def _support_plot(model: RuleModel) -> Plot:
    # The best rules are drawn last, on top.
    rules = model.rules.take(slice(None, None, -1))
    tips = tuple(rule_names(rules, model.names)) if len(rules) <= _MOST_TIPS else ()
    counts = rules.counts
    points = Points(
        counts.support, counts.confidence, shades=counts.lift, tips=tips, name=Message("Lift")
    )
    axes = Axis(Message("Support")), Axis(Message("Confidence"))
    return Plot(Message("Support and confidence"), *axes, (points,))


def _itemset_tables(model: RuleModel) -> tuple[Table, ...]:
    itemsets, rows = model.itemsets, model.rules.counts.rows
    names = np.array(spelled(itemsets.members, model.names), dtype=object)
    headers = Message("Itemset"), Message("Size"), Message("Count"), Message("Support")
    tables = []
    for listing in Listing:
        shown = itemsets.flags(listing)
        counts = itemsets.counts[shown]
        columns = tuple(names[shown]), itemsets.sizes[shown], counts, np.divide(counts, rows)
        tables.append(Table(Message(listing.label), headers, columns))
    return tuple(tables)


def _first_listing(model: RuleModel) -> int:
    return list(Listing).index(model.listing or Listing.ALL)
