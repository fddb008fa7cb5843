"""PART: each rule is the heaviest leaf of a C4.5 tree that is grown only as far as needed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel, FoldRunner
from algorithms.classifiers.trees.c45 import C45Options, leaf_text, threshold_text
from algorithms.classifiers.trees.engine.gain_ratio import VALUE_GAP, RatioSettings, grow_by_ratio
from algorithms.classifiers.trees.engine.growth import (
    GrowingTree,
    Limits,
    SplitBuffers,
    enlarged,
    new_growth,
    new_split_buffers,
    restart_growth,
    search_only,
)
from algorithms.classifiers.trees.engine.impurity import (
    ENTROPY,
    WEKA_EPSILON,
    mean_impurity,
    weight_in,
)
from algorithms.classifiers.trees.engine.partition import TOP
from algorithms.classifiers.trees.engine.pruning import (
    PRUNING_TOLERANCE,
    Confidence,
    estimated_errors,
    held_out_fold,
)
from algorithms.classifiers.trees.engine.sorted_table import (
    Columns,
    Entries,
    SortedTable,
    value_at_most,
)
from algorithms.classifiers.trees.engine.tree_arrays import (
    AT_MOST,
    EACH_LABEL,
    LEAF,
    ONE_LABEL,
    SHARED,
    Nodes,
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
# A node's links. HEAVIEST is the heaviest leaf under a finished node, _WAITING for one that may be
# grown, and _NONE for one too light for a rule.
PARENT, HEAVIEST = range(2)
_NONE, _WAITING = -1, -2
_NO_MEMBERS: Flags = np.zeros(0, dtype=np.bool_)


class PartRule(NamedTuple):
    conditions: Floats  # conditions by TEST ... SHARE
    counts: Floats  # of each class, among the rows that it covered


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
def _remove_covered(
    conditions: Matrix[Floats],
    members: Flags,
    cells: Matrix[Floats],
    rows: Indices,
    weights: Floats,
) -> int:
    """Lower each row's weight by what is covered. Move those left to the front, and count them."""
    count = 0
    for row in rows:
        left = 1 - _cover(conditions, 0, len(conditions), members, cells, row)
        weights[row] *= left
        rows[count] = row
        count += int(left > WEKA_EPSILON)
    return count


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


class _Search(NamedTuple):
    """What the kernels need beside the growing tree."""

    entries: Matrix[Entries]  # of the whole table
    trained: Flags  # rows of the table
    weights: Floats  # rows of the table: what no rule has covered yet
    confidence: Confidence
    unpruned: bool
    reduced_error: bool
    midpoints: bool
    keys: Floats  # branches: what one child is chosen by
    links: Matrix[Indices]  # nodes by PARENT and HEAVIEST
    conditions: Matrix[Floats]  # of the rule listed last, from the leaf up


class _RuleSearch:
    """Grows a partial tree on the rows that are left, and reads one rule from it."""

    def __init__(
        self, options: PART, table: SortedTable, rows: Indices, settings: RatioSettings
    ) -> None:
        self._table, self._settings, self._buffers = table, settings, new_split_buffers(table)
        self._growth = new_growth(table, len(rows))
        self._search = _Search(
            table.entries,
            table.chosen(rows),
            np.array(table.data.weights),
            Confidence.at(options.confidence),
            options.unpruned,
            options.reduced_error,
            options.midpoints,
            np.empty(table.max_branches),
            **self._node_arrays(),
        )

    def uncovered(self, rule: PartRule, rows: Indices) -> Indices:
        cells, weights, left = self._table.columns.cells, self._search.weights, rows.copy()
        return left[: _remove_covered(rule.conditions, _NO_MEMBERS, cells, left, weights)]

    def next_rule(self, rows: Indices, held_out: Indices) -> PartRule:
        while True:
            growth, search = self._growth, self._search
            restart_growth(self._table, growth, rows, search.weights[rows])
            leaf = _grow_partly(
                self._table.columns, growth, self._buffers, self._settings, search, held_out
            )
            if leaf != _NONE:
                count = _list_conditions(growth.nodes, search, leaf)
                conditions = search.conditions[:count][::-1].copy()
                return PartRule(conditions, growth.nodes.sums[leaf].copy())
            self._growth = enlarged(growth)
            self._search = search._replace(**self._node_arrays())

    def _node_arrays(self) -> dict[str, Any]:
        count = len(self._growth.stack)
        return {"links": np.empty((count, 2), dtype=np.int32), "conditions": np.empty((count, 5))}


@kernel
def _grow_partly(
    columns: Columns,
    growth: GrowingTree,
    buffers: SplitBuffers,
    settings: RatioSettings,
    search: _Search,
    held_out: Indices,
) -> int:
    """Return the heaviest leaf of the partial tree, or _NONE if the tree's arrays are too short."""
    nodes, links, keys = growth.nodes, search.links, search.keys
    node, links[0, HEAVIEST] = 0, _WAITING
    while True:
        if links[node, HEAVIEST] == _WAITING:
            links[node, HEAVIEST] = _NONE
            if not _expand(columns, growth, buffers, settings, search, node):
                return _NONE
        first = int(nodes.first_child[node])
        branches = 0 if nodes.tests[node] == LEAF else int(nodes.branches[node])
        all_leaves = True
        for branch in range(branches):
            all_leaves &= nodes.tests[first + branch] == LEAF
            keys[branch] = -np.inf
            if links[first + branch, HEAVIEST] == _WAITING:
                keys[branch] = -mean_impurity(nodes.sums, first + branch, ENTROPY, columns.logs)
        purest = _first_largest(keys[:branches])
        if all_leaves and purest != _NONE:
            node = first + purest
            continue
        for branch in range(branches):
            leaf = links[first + branch, HEAVIEST]
            keys[branch] = weight_in(nodes.sums, leaf, ENTROPY) if leaf >= 0 else -np.inf
        heaviest = _first_largest(keys[:branches])
        if heaviest == _NONE or (all_leaves and _prunes(columns, nodes, search, held_out, node)):
            nodes.tests[node], links[node, HEAVIEST] = LEAF, node
        else:
            links[node, HEAVIEST] = links[first + heaviest, HEAVIEST]
        if not node:
            return int(links[0, HEAVIEST])
        node = int(links[node, PARENT])


@kernel
def _expand(
    columns: Columns,
    growth: GrowingTree,
    buffers: SplitBuffers,
    settings: RatioSettings,
    search: _Search,
    node: int,
) -> bool:
    """Split a node if it should be, and mark the children that are heavy enough to grow."""
    nodes, spans = growth.nodes, growth.row_buffer.spans
    search_only(growth, node, False)
    if not grow_by_ratio(columns, growth, buffers, settings):
        return False
    if nodes.tests[node] == LEAF:
        return True
    if nodes.tests[node] == AT_MOST and not search.midpoints:
        attribute, cut = nodes.attributes[node], nodes.cuts[node]
        nodes.cuts[node] = value_at_most(columns, search.entries, search.trained, attribute, cut)
    first, top = nodes.first_child[node], spans[node, TOP]
    for child in range(first, first + nodes.branches[node]):
        top = max(top, spans[child, TOP])
    for child in range(first, first + nodes.branches[node]):
        # The children are not taken from the top of the row buffer, so none may write below it.
        spans[child, TOP] = top
        weight = weight_in(nodes.sums, child, ENTROPY)
        heavy = settings.min_weight - weight < WEKA_EPSILON and weight > 0
        search.links[child, PARENT] = node
        search.links[child, HEAVIEST] = _WAITING if heavy else _NONE
    return True


@kernel
def _first_largest(keys: Floats) -> int:
    """`first_largest` for kernels. A key of minus infinity is never chosen."""
    largest = -np.inf
    for key in keys:
        largest = max(largest, key)
    for place in range(len(keys)):
        if keys[place] >= largest - WEKA_EPSILON > -np.inf:
            return place
    return _NONE


@kernel
def _prunes(columns: Columns, nodes: Nodes, search: _Search, held_out: Indices, node: int) -> bool:
    if search.unpruned:
        return False
    below = 0.0
    for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.branches[node]):
        below += _errors_as_leaf(columns, nodes, search, held_out, child)
    below += 0.0 if search.reduced_error else PRUNING_TOLERANCE
    return _errors_as_leaf(columns, nodes, search, held_out, node) - below < WEKA_EPSILON


@kernel
def _errors_as_leaf(
    columns: Columns, nodes: Nodes, search: _Search, held_out: Indices, node: int
) -> float:
    if not search.reduced_error:
        return estimated_errors(nodes.sums, node, search.confidence)
    is_empty = node > 0 and weight_in(nodes.sums, node, ENTROPY) <= 0
    predicted = _first_largest(nodes.sums[search.links[node, PARENT] if is_empty else node])
    count, errors = _list_conditions(nodes, search, node), 0.0
    for row in held_out:
        if columns.classes[row] != predicted:
            covered = _cover(search.conditions, 0, count, nodes.members, columns.cells, row)
            errors += covered * search.weights[row]
    return errors


@kernel
def _list_conditions(nodes: Nodes, search: _Search, leaf: int) -> int:
    """Fill `search.conditions` with those on the way from a leaf to the root, and count them."""
    node, count = leaf, 0
    while node:
        parent, condition = int(search.links[node, PARENT]), search.conditions[count]
        condition[TEST], condition[ATTRIBUTE] = nodes.tests[parent], nodes.attributes[parent]
        condition[CUT], condition[SHARE] = nodes.cuts[parent], nodes.shares[node]
        condition[BRANCH] = node - nodes.first_child[parent]
        node, count = parent, count + 1
    return count
