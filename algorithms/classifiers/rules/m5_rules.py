"""M5Rules: rules that predict a number, each from the largest leaf of a model tree."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from algorithms.classifiers.rules.rule_list import (
    ABOVE,
    AT_MOST,
    SIGNS,
    Condition,
    Conjunction,
    RuleList,
    covered,
    packed,
)
from algorithms.classifiers.trees.engine.sorted_table import SortedTable
from algorithms.classifiers.trees.engine.tree_arrays import TreeArrays
from algorithms.classifiers.trees.m5p import (
    M5Options,
    coverage,
    equation,
    filtered,
    linear_model_text,
    linear_predictions,
)
from algorithms.classifiers.trees.model import cut_text
from algorithms.core import progress
from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import rounded
from algorithms.core.messages import N_, Message
from algorithms.core.tie_order import weka_order
from algorithms.data.dataset import Dataset
from algorithms.filters.base import FittedFilter
from algorithms.views.base import View
from algorithms.views.table import Table


@dataclass(frozen=True, eq=False)
class ModelRules(RuleList, tag="m5rules/1"):
    """The tests and the terms are on the filtered attributes."""

    filters: tuple[FittedFilter, ...]
    terms: Floats  # rules by attributes; the class's place holds the constant
    counts: Floats  # the training rows that each rule decides
    relative_errors: Floats  # on those rows, before smoothing
    heading: str

    def distributions(self, data: Dataset) -> Floats:
        data = filtered(data, self.filters)
        return linear_predictions(self.terms, self.deciding(data), data)

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        return super().rows_behind(filtered(data, self.filters), item)

    def text(self) -> str:
        header = filtered(self.header, self.filters)
        parts = [f"{self.heading.replace('rules', 'rules ').rstrip()} :"]
        parts[0] += f"\nNumber of Rules : {len(self.ends)}"
        for place, rule in enumerate(self.rules):
            tests = "".join(f"\t{test}\n" for test in _conditions(header, rule, as_weka=True))
            parts.append(f"Rule: {place + 1}" + f"\nIF\n{tests}THEN" * bool(rule))
            parts.append(linear_model_text(header, self.terms[place]))
            parts[-1] += f" [{coverage(self.counts[place], self.relative_errors[place])}]"
        return "\n\n".join(parts) + "\n\n"

    def views(self, data: Dataset) -> list[View]:
        header, target = filtered(self.header, self.filters), self.header.class_attribute.name
        columns = (
            np.arange(1, len(self.ends) + 1, dtype=np.int32),
            tuple(
                " AND ".join(_conditions(header, rule)) or Message("Otherwise")
                for rule in self.rules
            ),
            tuple(equation(header, terms) for terms in self.terms),
            self.counts,
        )
        then = Message("Then {name} is", name=target)
        headers = (Message("Rule"), Message("If"), then, Message("Rows"))
        return [Table(Message("Rules"), headers, columns, opens_rows=True)]


@dataclass(frozen=True, kw_only=True)
class M5Rules(M5Options):
    """Rules from model trees (Holmes, Hall and Frank, 1999)."""

    summary = N_("Predict a number from a list of rules, each with a linear model.")
    help = N_(
        "It builds an M5 model tree, keeps its largest leaf as a rule, and removes the rows that "
        "the rule covers. It repeats that until no rows are left."
    )

    def train(self, data: Dataset) -> ModelRules:
        filters, table, rows = self.numeric_table(data)
        rules, leaves = list[Conjunction](), []
        while not rules or rules[-1]:
            progress.report(Message("Learning rules"), 1 - len(rows) / max(len(table.data), 1))
            with progress.listening(None):
                tree, terms, errors = self.fit_tree(table, rows)
            in_order = (node for node in tree.arrays.top_down() if tree.arrays.leaves[node])
            leaf = max(in_order, key=lambda node: tree.weights[node])
            rules.append(_path_to(tree.arrays, leaf))
            leaves.append((terms[leaf], tree.weights[leaf], errors[leaf]))
            rows = _as_searched(table, rows)
            rows = rows[~np.isin(rows, covered(rules[-1], table.columns.cells, rows))]
        terms, counts, errors = map(np.array, zip(*leaves, strict=True))
        heading = self.heading("rules")
        return ModelRules(data.header, *packed(rules), filters, terms, counts, errors, heading)


def _path_to(arrays: TreeArrays, leaf: int) -> Conjunction:
    path = arrays.path_to(leaf)
    return tuple(
        Condition(
            int(arrays.attributes[node]),
            AT_MOST if child == arrays.first_child[node] else ABOVE,
            float(arrays.cuts[node]),
        )
        for node, child in pairwise(path)
    )


def _as_searched(table: SortedTable, rows: Indices) -> Indices:
    """In the order that Weka's search at the root leaves them, which the next tree inherits."""
    for column in table.data.inputs if table.needs_weka_order else ():
        rows = rows[weka_order(table.columns.cells[column, rows])]
    return rows


def _conditions(header: Dataset, rule: Conjunction, *, as_weka: bool = False) -> list[str]:
    texts = []
    for column, test, value in rule:
        attribute = header.attributes[column]
        plain = as_weka and not attribute.is_time
        cut = rounded(value, 3) if plain else cut_text(attribute, value)
        texts.append(f"{attribute.name} {SIGNS[test]} {cut}")
    return texts
