"""PART: each rule is the heaviest leaf of a C4.5 tree that is grown only as far as needed."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel, FoldRunner
from algorithms.classifiers.trees.c45 import C45Options, leaf_text, threshold_text
from algorithms.classifiers.trees.engine.gain_ratio import VALUE_GAP, RatioSettings, grow_by_ratio
from algorithms.classifiers.trees.engine.growth import (
    Limits,
    enlarged,
    new_split_buffers,
    search_only,
    start_growth,
)
from algorithms.classifiers.trees.engine.impurity import ENTROPY, WEKA_EPSILON, node_impurity
from algorithms.classifiers.trees.engine.partition import TOP
from algorithms.classifiers.trees.engine.pruning import (
    PRUNING_TOLERANCE,
    Confidence,
    estimated_errors,
    held_out_fold,
)
from algorithms.classifiers.trees.engine.sorted_table import SortedTable
from algorithms.classifiers.trees.engine.tree_arrays import (
    AT_MOST,
    EACH_LABEL,
    LEAF,
    ONE_LABEL,
    SHARED,
    branch_of,
    cells_of,
)
from algorithms.classifiers.trees.model import branch_parts, first_largest, rule_text
from algorithms.core import progress
from algorithms.core.arrays import Flags, Floats, Indices, Matrix, divided, frozen, frozen_indices
from algorithms.core.java_random import JavaRandom
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.views.base import View
from algorithms.views.table import Table

# A condition is one branch of a test. SHARE is how far a row that misses the value meets it.
TEST, ATTRIBUTE, CUT, BRANCH, SHARE = range(5)
_NO_MEMBERS: Flags = np.zeros(0, dtype=np.bool_)


class PartRule(NamedTuple):
    conditions: Floats  # conditions by TEST ... SHARE
    counts: Floats  # of each class, among the rows that it covered

    def coverage(self, cells: Floats, rows: Indices) -> Floats:
        """How much of each row meets all the conditions."""
        covered = np.empty(len(rows))
        _cover_rows(frozen(self.conditions), _NO_MEMBERS, cells, frozen_indices(rows), covered)
        return covered


@dataclass(frozen=True, eq=False)
class PartList(ClassifierModel, tag="part/1"):
    """Rules tried in order, each covering what the earlier ones left."""

    conditions: Floats  # of all the rules, one after another
    ends: Indices  # of each rule's conditions
    counts: Floats  # rules by classes
    binary: bool

    @classmethod
    def of(cls, header: Dataset, rules: list[PartRule], binary: bool) -> "PartList":
        conditions = np.concatenate([np.empty((0, 5)), *(rule.conditions for rule in rules)])
        ends = np.cumsum([len(rule.conditions) for rule in rules], dtype=np.int32)
        counts = np.array([rule.counts for rule in rules]).reshape(len(rules), header.class_count)
        return cls(header, conditions, ends, counts, binary)

    def __post_init__(self) -> None:
        sound = (
            self.conditions.shape[1:] == (5,)
            and self.counts.shape == (len(self.ends), self.header.class_count)
            and np.isin(self.conditions[:, TEST], (AT_MOST, EACH_LABEL, ONE_LABEL)).all()
            and np.isin(self.conditions[:, ATTRIBUTE], self.header.inputs).all()
            and (np.diff(self.ends, prepend=0, append=len(self.conditions)) >= 0).all()
        )
        if not sound:
            raise ValueError("the rules do not fit the attributes")

    def distributions(self, data: Dataset) -> Floats:
        return self.predict_rows(cells_of(data), np.arange(len(data), dtype=np.int32))

    def predict_rows(self, cells: Floats, rows: Indices) -> Floats:
        return self._predict(divided(self.counts, self.counts.sum(axis=1)[:, None]), cells, rows)

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        is_rule = (np.arange(len(self.ends)) == item)[:, None]
        fractions = self._predict(is_rule, cells_of(data), np.arange(len(data), dtype=np.int32))
        return np.flatnonzero(fractions).astype(np.int32)

    def rules(self) -> list[str]:
        return [rule_text(self.header, tests, label) for tests, label, _, _ in self._described]

    def text(self) -> str:
        rules = "".join(
            " AND\n".join(tests) + leaf_text(label, weight, errors) + "\n\n"
            for tests, label, weight, errors in self._described
        )
        return f"PART decision list\n{'-' * 18}\n\n{rules}Number of Rules  : \t{len(self.ends)}\n"

    def views(self, data: Dataset) -> list[View]:
        then = Message("Then {name} is", name=self.header.class_attribute.name)
        rows = (
            (" AND ".join(tests) or Message("any other row"), label, weight, errors)
            for tests, label, weight, errors in self._described
        )
        headers = Message("If"), then, Message("Rows"), Message("Errors")
        return [Table.of_rows(Message("Rules"), headers, rows, decimals=2, opens_rows=True)]

    @cached_property
    def _described(self) -> list[tuple[list[str], str, float, float]]:
        def format_cut(cut: float) -> str:
            return threshold_text(cut, self.binary)

        attributes, labels = self.header.attributes, self.header.class_attribute.labels
        tests = [
            " ".join(branch_parts(attributes[int(column)], int(test), cut, int(branch), format_cut))
            for test, column, cut, branch, _ in self.conditions.tolist()
        ]
        starts, classes = [0, *self.ends], first_largest(self.counts)
        rules = zip(starts, self.ends, self.counts, classes, strict=False)
        return [
            (tests[start:end], labels[best], float(row.sum()), float(row.sum() - row[best]))
            for start, end, row, best in rules
        ]

    def _predict(self, predictions: Floats | Flags, cells: Floats, rows: Indices) -> Floats:
        totals, rows = np.zeros((len(rows), predictions.shape[1])), frozen_indices(rows)
        rules = frozen(self.conditions), frozen_indices(self.ends), frozen(predictions)
        _apply_rules(*rules, _NO_MEMBERS, cells, rows, totals)
        return totals


@kernel(inline=True)
def _cover(
    conditions: Matrix[Floats],
    start: int,
    end: int,
    members: Flags,
    cells: Matrix[Floats],
    row: int,
) -> float:
    fraction = 1.0
    for place in range(start, end):
        value = cells[int(conditions[place, ATTRIBUTE]), row]
        branch = branch_of(int(conditions[place, TEST]), conditions[place, CUT], 2, members, value)
        if branch == SHARED:
            fraction *= conditions[place, SHARE]
        elif branch != conditions[place, BRANCH]:
            return 0.0
    return fraction


@kernel
def _cover_rows(
    conditions: Matrix[Floats],
    members: Flags,
    cells: Matrix[Floats],
    rows: Indices,
    covered: Floats,
) -> None:
    for place in range(len(rows)):
        covered[place] = _cover(conditions, 0, len(conditions), members, cells, rows[place])


@kernel
def _apply_rules(
    conditions: Matrix[Floats],
    ends: Indices,
    predictions: Matrix[Floats],
    members: Flags,
    cells: Matrix[Floats],
    rows: Indices,
    totals: Matrix[Floats],
) -> None:
    for place in range(len(rows)):
        left, start = 1.0, 0
        for rule in range(len(ends)):
            fraction = _cover(conditions, start, ends[rule], members, cells, rows[place])
            start = ends[rule]
            if fraction > WEKA_EPSILON:
                for column in range(predictions.shape[1]):
                    totals[place, column] += left * fraction * predictions[rule, column]
                left *= 1 - fraction
                if left <= WEKA_EPSILON:
                    break


@dataclass(frozen=True, kw_only=True)
class PART(C45Options, Classifier):
    """A decision list from partial C4.5 trees (Frank and Witten, 1998)."""

    summary = N_("Learn a list of rules, each from a partly grown C4.5 tree.")
    help = N_(
        "The purest branches are grown first, until a subtree survives pruning. Its heaviest leaf "
        "becomes a rule, the rows that the rule covers are removed, and the rest start a new tree."
    )

    def train(self, data: Dataset) -> PartList:
        table = SortedTable(data, VALUE_GAP)
        return self._learn(table, table.all_rows)

    def fold_runner(self, data: Dataset) -> FoldRunner:
        table = SortedTable(data, VALUE_GAP)
        return lambda train, test: self._learn(table, train).predict_rows(table.columns.cells, test)

    def _learn(self, table: SortedTable, rows: Indices) -> PartList:
        rows = table.labelled(rows)
        growing, held_out = rows, rows[:0]
        if self.reduced_error:
            shuffled = JavaRandom(self.seed).shuffled(rows)
            growing, held_out = held_out_fold(table.data, shuffled, self.folds, last=True)
        search = _RuleSearch(self, table, rows, self.ratio_settings(table, len(rows), Limits()))
        rules: list[PartRule] = []
        growing = np.sort(growing)
        while len(growing):
            progress.report(Message("Finding rules"), 1 - len(growing) / len(rows))
            rules.append(search.next_rule(growing, held_out))
            growing, held_out = (search.uncovered(rules[-1], part) for part in (growing, held_out))
        return PartList.of(table.header, rules, self.binary)


class _RuleSearch:
    """Grows a partial tree on the rows that are left, and reads one rule from it."""

    def __init__(
        self, options: PART, table: SortedTable, rows: Indices, settings: RatioSettings
    ) -> None:
        self._options, self._table, self._settings = options, table, settings
        self._trained, self._buffers = table.chosen(rows), new_split_buffers(table)
        self._confidence = Confidence.at(options.confidence)
        self._weights = np.array(table.data.weights)  # what no rule has covered yet

    def uncovered(self, rule: PartRule, rows: Indices) -> Indices:
        covered = rule.coverage(self._table.columns.cells, rows)
        self._weights[rows] *= 1 - covered
        return np.asarray(rows[1 - covered > WEKA_EPSILON])

    def next_rule(self, rows: Indices, held_out: Indices) -> PartRule:
        self._growth = start_growth(self._table, rows, self._weights[rows])
        self._held_out = held_out
        self._parents: dict[int, int] = {}
        heaviest: dict[int, int] = {}  # under each finished node that is heavy enough for a rule
        stack = [(0, self._expand(0))]  # with the children that wait at each node
        while stack:
            node, waiting = stack[-1]
            children = self._children(node)
            all_leaves = not self._growth.nodes.tests[children].any()
            if waiting and all_leaves:
                child = waiting.pop(self._purest(waiting))
                stack.append((child, self._expand(child)))
                continue
            stack.pop()
            leaves = [heaviest[child] for child in children if child in heaviest]
            if not leaves or (all_leaves and self._prunes(node)):
                self._growth.nodes.tests[node], leaves = LEAF, [node]
            heaviest[node] = leaves[first_largest(self._weight(leaves)[None])[0]]
        return self._rule(heaviest[0])

    def _expand(self, node: int) -> list[int]:
        """Split a node if it should be, and return the children that are heavy enough to grow."""
        table, columns = self._table, self._table.columns
        search_only(self._growth, node)
        while not grow_by_ratio(columns, self._growth, self._buffers, self._settings):
            self._growth = enlarged(self._growth)
        nodes, spans = self._growth.nodes, self._growth.row_buffer.spans
        children = self._children(node)
        if nodes.tests[node] == AT_MOST and not self._options.midpoints:
            column, cut = nodes.attributes[node], nodes.cuts[node]
            nodes.cuts[node] = table.value_at_most(column, cut, self._trained)
        # The children are not taken from the top of the row buffer, so none may write below it.
        spans[children, TOP] = spans[[node, *children], TOP].max()
        self._parents |= dict.fromkeys(children, node)
        weights = self._weight(children)
        heavy = (self._settings.min_weight - weights < WEKA_EPSILON) & (weights > 0)
        return [child for child, enough in zip(children, heavy, strict=True) if enough]

    def _children(self, node: int) -> list[int]:
        nodes = self._growth.nodes
        first = int(nodes.first_child[node])
        return list(range(first, first + nodes.branches[node])) if nodes.tests[node] else []

    def _weight(self, nodes: list[int]) -> Floats:
        return np.asarray(self._growth.nodes.sums[nodes].sum(axis=1))

    def _purest(self, nodes: list[int]) -> int:
        entropies = node_impurity(self._growth.nodes.sums[nodes], ENTROPY)
        return int(first_largest(-entropies[None])[0])

    def _prunes(self, node: int) -> bool:
        if self._options.unpruned:
            return False
        sums, children = self._growth.nodes.sums, self._children(node)
        if self._options.reduced_error:
            below = sum(self._held_out_errors(child) for child in children)
            return self._held_out_errors(node) - below < WEKA_EPSILON
        below = sum(estimated_errors(sums, child, self._confidence) for child in children)
        as_leaf = estimated_errors(sums, node, self._confidence)
        return as_leaf - (below + PRUNING_TOLERANCE) < WEKA_EPSILON

    def _held_out_errors(self, node: int) -> float:
        rule, rows, sums = self._rule(node), self._held_out, self._growth.nodes.sums
        predicted = first_largest(sums[[node if rule.counts.any() else self._parents[node]]])
        wrong = rows[self._table.columns.classes[rows] != predicted]
        return float(rule.coverage(self._table.columns.cells, wrong) @ self._weights[wrong])

    def _rule(self, leaf: int) -> PartRule:
        nodes, node, conditions = self._growth.nodes, leaf, []
        while node:
            parent = self._parents[node]
            test = nodes.tests[parent], nodes.attributes[parent], nodes.cuts[parent]
            conditions.append((*test, node - nodes.first_child[parent], nodes.shares[node]))
            node = parent
        return PartRule(np.array(conditions[::-1]).reshape(-1, 5), nodes.sums[leaf].copy())
