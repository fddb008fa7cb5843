"""Pruning a grown tree: by errors on held-out rows, by cost complexity, or by C4.5's estimates."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from algorithms.classifiers.trees.engine.impurity import (
    ENTROPY,
    WEKA_EPSILON,
    training_errors,
    weight_in,
)
from algorithms.classifiers.trees.engine.partition import (
    SIZE,
    START,
    TOP,
    RowBuffer,
    copy_span,
    fill_root,
    new_row_buffer,
    node_rows,
    partition_rows,
    plan_partition,
    push_children,
)
from algorithms.classifiers.trees.engine.sorted_table import Columns, SortedTable, check_capacity
from algorithms.classifiers.trees.engine.tree_arrays import (
    LEAF,
    SHARED,
    Nodes,
    TreeArrays,
    branch_of,
)
from algorithms.core.arrays import Flags, Floats, Indices, Matrix, frozen
from algorithms.core.kernels import kernel
from algorithms.core.messages import Message, Translatable
from algorithms.core.stored import Stored
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import Fold, cut_folds, stratified
from algorithms.views.plot import Axis, Guide, Layer, Line, Plot
from algorithms.views.table import Table

# The columns of a decision: the outcome, and the node's errors as a leaf, as a subtree and with
# its largest branch raised. Cost-complexity pruning keeps the node's α in AS_BRANCH.
OUTCOME, AS_LEAF, AS_SUBTREE, AS_BRANCH = range(4)
UNTRIED, KEPT, PRUNED, RAISED, COLLAPSED = range(5)

PRUNING_TOLERANCE = 0.1  # errors by which C4.5's simpler tree may be worse
_COLLAPSE_TOLERANCE = 1e-3
_SAME_ALPHA = 1e-12  # of the root's errors
_MAX_TREES_DOTTED = 40


class PruningResult(NamedTuple):
    arrays: TreeArrays
    decisions: Floats  # nodes of the unpruned tree by OUTCOME ... AS_BRANCH


def no_decisions(nodes: int) -> Floats:
    return np.zeros((nodes, 4))


def unpruned(arrays: TreeArrays) -> PruningResult:
    return PruningResult(arrays.cut_at(arrays.leaves), no_decisions(len(arrays)))


def held_out_fold(data: Dataset, rows: Indices, folds: int, *, last: bool) -> Fold:
    """Stratify the rows and set one fold aside. Too few rows are all left to grow on."""
    if len(rows) < folds:
        return Fold(rows, rows[:0])
    order = stratified(data, rows, folds)
    if last:
        size = len(order) - len(order) // folds
        return Fold(order[:size], order[size:])
    return next(cut_folds(order, folds))


def post_pruned(arrays: TreeArrays, errors: Floats, epsilon: float = WEKA_EPSILON) -> PruningResult:
    """Reduced-error pruning: children first, cut wherever a subtree errs no less than a leaf."""
    below = np.zeros(len(arrays))
    _best_below(np.array(arrays.branches), frozen(errors), epsilon, below)
    return _cut_where_no_worse(arrays, errors, below, epsilon)


def pre_pruned(arrays: TreeArrays, errors: Floats) -> PruningResult:
    """Keep a test only if its children, as leaves, err less than the node.

    No test depends on what lies under it, so this is the tree that stopping early would grow.
    """
    return _cut_where_no_worse(arrays, errors, arrays.child_totals(errors), WEKA_EPSILON)


def _cut_where_no_worse(
    arrays: TreeArrays, errors: Floats, below: Floats, epsilon: float
) -> PruningResult:
    cut, decisions = errors - below <= epsilon, no_decisions(len(arrays))
    decisions[:, OUTCOME] = np.where(cut, PRUNED, KEPT)
    decisions[:, AS_LEAF], decisions[:, AS_SUBTREE] = errors, below
    decisions[arrays.leaves] = 0
    return PruningResult(arrays.cut_at(cut), decisions)


@kernel
def _best_below(branches: Indices, errors: Floats, epsilon: float, below: Floats) -> None:
    stop = len(branches)
    for node in range(len(branches) - 1, -1, -1):
        for child in range(stop - branches[node], stop):
            kept = branches[child] > 0 and errors[child] - below[child] > epsilon
            below[node] += below[child] if kept else errors[child]
        stop -= int(branches[node])


@dataclass(frozen=True)
class PruningPath:
    """CART's nested trees, each the best for a range of α, the cost of a leaf.

    A node is a leaf from its own α upwards, until its parent's α removes it.
    """

    arrays: TreeArrays
    errors: Floats  # of each node as a leaf, per row of the training set
    alphas: Floats

    @classmethod
    def of(cls, arrays: TreeArrays, errors: Floats) -> "PruningPath":
        savings = errors - arrays.child_totals(errors)
        alphas, stack = np.zeros(len(arrays)), np.empty(len(arrays), dtype=np.int32)
        _find_alphas(arrays.first_child.copy(), arrays.branches.copy(), savings, stack, alphas)
        # Values of α that differ only by rounding make one step.
        distinct = np.unique(np.append(alphas, 0.0))
        steps = distinct[np.diff(distinct, prepend=-np.inf) > _SAME_ALPHA * errors[0]]
        return cls(arrays, errors, steps[np.searchsorted(steps, alphas, side="right") - 1])

    @property
    def steps(self) -> Floats:
        """The values of α at which the tree changes, from 0."""
        return np.unique(np.append(self.alphas, 0.0))

    def totals(self, values: Floats, alphas: Floats) -> Floats:
        """At each of the rising `alphas`, the sum of `values` over the leaves."""
        starts = np.searchsorted(alphas, self.alphas)
        ends = np.append(len(alphas), starts[self.arrays.parents[1:]])
        shown, size = starts < ends, len(alphas) + 1
        changes = np.bincount(starts[shown], values[shown], size)
        changes = changes - np.bincount(ends[shown], values[shown], size)
        return np.asarray(np.cumsum(changes[:-1]), dtype=np.float64)

    def pruned_at(self, alpha: float) -> PruningResult:
        arrays, cut = self.arrays, self.alphas <= alpha
        decisions = no_decisions(len(arrays))
        decisions[:, OUTCOME] = np.where(arrays.leaves, 0, np.where(cut, PRUNED, KEPT))
        decisions[:, AS_LEAF], decisions[:, AS_BRANCH] = self.errors, self.alphas
        return PruningResult(arrays.cut_at(cut), decisions)


def midpoint_alphas(steps: Floats) -> Floats:
    """Where each tree is tested: the geometric mean of the ends of its range of α."""
    return np.append(np.sqrt(steps[:-1]) * np.sqrt(steps[1:]), np.inf)


@kernel
def _find_alphas(
    first: Indices, branches: Indices, savings: Floats, stack: Indices, alphas: Floats
) -> None:
    """A node's α is the errors saved per extra leaf, by the tests that outlast it."""
    for node in range(len(first) - 1, -1, -1):
        while branches[node]:
            saved, leaves = 0.0, 0
            stack[0], height = node, 1
            while height:
                height -= 1
                below = stack[height]
                saved, leaves = saved + savings[below], leaves + branches[below] - 1
                for child in range(first[below], first[below] + branches[below]):
                    if alphas[child] > alphas[node]:
                        stack[height] = child
                        height += 1
            if not saved / leaves > alphas[node]:
                break
            alphas[node] = saved / leaves
    for node in range(len(first)):
        for child in range(first[node], first[node] + branches[node]):
            alphas[child] = min(alphas[child], alphas[node])


@dataclass(frozen=True, eq=False)
class PruningCurve(Stored, tag="simplecart.pruning-curve/1"):
    """The nested trees, from the largest to the root alone. Errors are per row."""

    measure: Message
    prices: Floats  # the α from which each tree is the best
    leaves: Floats
    training: Floats
    tested: Floats  # by cross-validation; empty if α was given
    standard_errors: Floats  # of `tested`
    chosen: int

    def plot(self) -> Plot:
        few = len(self.leaves) <= _MAX_TREES_DOTTED
        layers: list[Layer] = [
            Line(self.leaves, self.training, dots=few, name=Message("Training"), colour=0)
        ]
        if len(self.tested):
            name, errors = Message("Cross-validation"), self.standard_errors if few else None
            layers.append(Line(self.leaves, self.tested, few, errors=errors, name=name, colour=1))
        layers.append(Guide(x=float(self.leaves[self.chosen]), name=Message("Chosen")))
        axes = Axis(Message("Leaves")), Axis(self.measure)
        return Plot(Message("Error against size"), *axes, tuple(layers))

    def table(self, rows: slice = slice(None)) -> Table:
        columns: dict[Translatable, Floats] = {
            "α": self.prices,
            Message("Leaves"): self.leaves,
            Message("Training"): self.training,
        }
        if len(self.tested):
            columns[Message("Cross-validation")] = self.tested
            columns[Message("Standard error")] = self.standard_errors
        shown = tuple(column[rows] for column in columns.values())
        return Table(self.measure, tuple(columns), shown, marked=(self.chosen - (rows.start or 0),))


class Confidence(NamedTuple):
    level: float
    z: float  # the normal deviate that this much of the distribution lies above

    @classmethod
    def at(cls, level: float) -> "Confidence":
        single = max(float(np.float32(level)), 1e-15)  # Weka holds it in single precision
        return cls(single, NormalDist().inv_cdf(1 - min(single, 0.5)))


class _Pruner(NamedTuple):
    """The state of pessimistic pruning. The last six arrays have an item for each node."""

    columns: Columns
    confidence: Confidence
    row_buffer: RowBuffer
    nodes: Nodes
    scratch: Nodes  # the same tests, with shares and sums of its own for trying subtree raising
    stack: Indices
    opened: Flags  # whether its children have been stacked
    sharing: Flags  # whether a row is shared among branches, in the node or under it
    touched: Flags  # whether trying to raise a branch has added rows to this leaf
    estimates: Floats  # the errors of each finished subtree
    origins: Indices
    decisions: Matrix[Floats]  # by node of the unpruned tree


def collapsed(arrays: TreeArrays) -> PruningResult:
    """Make a leaf of each subtree that does no better than a leaf on the training rows."""
    errors = arrays.sums.sum(axis=1) - arrays.sums.max(axis=1)
    below = arrays.leaf_totals(errors)
    useless = ~arrays.leaves & (below >= errors - _COLLAPSE_TOLERANCE)
    decisions = no_decisions(len(arrays))
    decisions[useless, OUTCOME] = COLLAPSED
    decisions[useless, AS_LEAF], decisions[useless, AS_SUBTREE] = errors[useless], below[useless]
    return PruningResult(arrays.cut_at(useless), decisions)


def pruned_by_estimate(
    start: PruningResult, table: SortedTable, rows: Indices, confidence: Confidence, raising: bool
) -> PruningResult:
    """C4.5's pessimistic pruning of a tree grown on `rows`, with or without subtree raising."""
    arrays, capacity, count = start.arrays, 8 * len(rows), len(start.arrays)
    while True:
        nodes = arrays.nodes()
        pruner = _Pruner(
            columns=table.columns,
            confidence=confidence,
            row_buffer=new_row_buffer(table, capacity, count),
            nodes=nodes,
            scratch=nodes._replace(shares=nodes.shares.copy(), sums=nodes.sums.copy()),
            stack=np.zeros(2 * count, dtype=np.int32),
            opened=np.zeros(count, dtype=np.bool_),
            sharing=np.zeros(count, dtype=np.bool_),
            touched=np.zeros(count, dtype=np.bool_),
            estimates=np.zeros(count),
            origins=arrays.origins.copy(),
            decisions=start.decisions.copy(),
        )
        fill_root(pruner.row_buffer, rows, table.data.weights[rows])
        if _prune(pruner, raising):
            return PruningResult(TreeArrays.of(nodes, pruner.origins), pruner.decisions)
        check_capacity(capacity)
        capacity *= 4


@kernel
def _upper_excess(weight: float, errors: float, z: float) -> float:
    """How far the upper confidence limit is above the errors, by the normal approximation."""
    if errors + 0.5 >= weight:
        return max(weight - errors, 0.0)
    rate = (errors + 0.5) / weight
    root = math.sqrt(rate / weight - rate * rate / weight + z * z / (4 * weight * weight))
    return (rate + z * z / (2 * weight) + z * root) / (1 + z * z / weight) * weight - errors


@kernel
def estimated_errors(sums: Matrix[Floats], node: int, confidence: Confidence) -> float:
    """The errors that a leaf with these class weights is expected to make."""
    weight, errors = weight_in(sums, node, ENTROPY), training_errors(sums, node)
    if weight < WEKA_EPSILON:
        return 0.0
    if confidence.level > 0.5:
        return errors
    if errors >= 1:
        return errors + _upper_excess(weight, errors, confidence.z)
    # Below one error, interpolate between the exact limit for none and the estimate for one.
    for_none = weight * (1 - math.pow(confidence.level, 1 / weight))
    return errors + for_none + errors * (_upper_excess(weight, 1.0, confidence.z) - for_none)


@kernel
def _as_branch(pruner: _Pruner, node: int, branch: int, stack: Indices) -> float:
    """The estimate if one branch took all the node's rows; negative if the buffer is too short."""
    columns, scratch, row_buffer = pruner.columns, pruner.scratch, pruner.row_buffer
    spans, size, top = row_buffer.spans, row_buffer.spans[node, SIZE], row_buffer.spans[node, TOP]
    if top + size > len(row_buffer.rows):
        return -1.0
    copy_span(row_buffer, spans[node, START], size, top)
    spans[branch, START], spans[branch, SIZE], spans[branch, TOP] = top, size, top + size
    stack[0], height, estimate = branch, 1, 0.0
    while height:
        height -= 1
        below = int(stack[height])
        if scratch.tests[below] == LEAF:
            estimate += estimated_errors(scratch.sums, below, pruner.confidence)
        elif spans[below, SIZE]:
            needed = plan_partition(columns, scratch, row_buffer, below, True, scratch.shares[:0])
            if needed > len(row_buffer.rows):
                return -1.0
            partition_rows(columns, scratch, row_buffer, below)
            height = push_children(scratch, row_buffer, below, stack, height)
    return estimate


@kernel
def _as_branch_unshared(pruner: _Pruner, node: int, branch: int, leaves: Indices) -> float:
    """`_as_branch` for a subtree that shares no row; negative if one turns out to be shared.

    The branch's own rows stay where they are, which keeps a long chain from taking cubic time.
    """
    tests, attributes, cuts, first, branches, _, own_sums, members = pruner.nodes
    columns, sums, touched, count, taken = pruner.columns, pruner.scratch.sums, pruner.touched, 0, 0
    rows, weights = node_rows(pruner.row_buffer, node)
    for index in range(len(rows)):
        row, below = rows[index], node
        while tests[below] != LEAF:
            value = columns.cells[attributes[below], row]
            taken = branch_of(tests[below], cuts[below], branches[below], members, value)
            if taken == SHARED or (below == node and first[node] + taken == branch):
                break
            below = branch if below == node else first[below] + taken
        if taken == SHARED:
            break
        if below != node:
            if not touched[below]:
                touched[below], leaves[count], count = True, below, count + 1
                for label in range(sums.shape[1]):
                    sums[below, label] = own_sums[below, label]
            sums[below, columns.classes[row]] += weights[index]
    estimate = float(pruner.estimates[branch])
    for leaf in leaves[:count]:
        touched[leaf] = False
        estimate += estimated_errors(sums, leaf, pruner.confidence) - pruner.estimates[leaf]
    return -1.0 if taken == SHARED else estimate


@kernel
def _open(columns: Columns, nodes: Nodes, row_buffer: RowBuffer, node: int, sharing: Flags) -> bool:
    """Give the children their rows while the node keeps its own."""
    spans = row_buffer.spans
    top = plan_partition(columns, nodes, row_buffer, node, False, nodes.shares[:0])
    if top > len(row_buffer.rows):
        return False
    partition_rows(columns, nodes, row_buffer, node)
    shift = 0
    sharing[node] = top - spans[node, TOP] != spans[node, SIZE]
    if not sharing[node]:
        # No row was shared, so the children's rows are the node's own in another order.
        copy_span(row_buffer, spans[node, TOP], spans[node, SIZE], spans[node, START])
        shift, top = spans[node, TOP] - spans[node, START], spans[node, TOP]
    for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.branches[node]):
        spans[child, START] -= shift
        spans[child, TOP] = top
    return True


@kernel
def _prune(pruner: _Pruner, raising: bool) -> bool:
    """Children first; a raised branch is pruned again. False means that the buffer is too short."""
    nodes, stack, opened, sharing = pruner.nodes, pruner.stack, pruner.opened, pruner.sharing
    estimates, origins = pruner.estimates, pruner.origins
    height = 1
    while height:
        node = int(stack[height - 1])
        first, last = nodes.first_child[node], nodes.first_child[node] + nodes.branches[node]
        if nodes.tests[node] != LEAF and not opened[node]:
            if raising and not _open(pruner.columns, nodes, pruner.row_buffer, node, sharing):
                return False
            opened[node] = True
            for child in range(first, last):
                stack[height], opened[child] = child, False
                height += 1
            continue
        as_leaf = estimated_errors(nodes.sums, node, pruner.confidence)
        if nodes.tests[node] == LEAF:
            estimates[node], sharing[node] = as_leaf, False
            height -= 1
            continue
        as_subtree, as_branch, heaviest, most = 0.0, np.inf, int(first), 0.0
        for child in range(first, last):
            as_subtree += estimates[child]
            sharing[node] |= sharing[child]
            if most - weight_in(nodes.sums, child, ENTROPY) < WEKA_EPSILON:
                heaviest, most = child, weight_in(nodes.sums, child, ENTROPY)
        if raising and nodes.tests[heaviest] == LEAF:
            as_branch = as_leaf
        elif raising:
            as_branch, spare = -1.0, stack[height:]
            if not sharing[node]:
                as_branch = _as_branch_unshared(pruner, node, heaviest, spare)
            if as_branch < 0:
                as_branch = _as_branch(pruner, node, heaviest, spare)
            if as_branch < 0:
                return False
        decision = pruner.decisions[origins[node]]
        decision[AS_LEAF], decision[AS_SUBTREE] = as_leaf, as_subtree
        decision[AS_BRANCH] = as_branch
        if as_leaf - (min(as_subtree, as_branch) + PRUNING_TOLERANCE) < WEKA_EPSILON:
            decision[OUTCOME], nodes.tests[node] = PRUNED, LEAF
        elif as_branch - (as_subtree + PRUNING_TOLERANCE) < WEKA_EPSILON:
            decision[OUTCOME], opened[node], origins[node] = RAISED, False, origins[heaviest]
            nodes.tests[node], nodes.cuts[node] = nodes.tests[heaviest], nodes.cuts[heaviest]
            nodes.attributes[node] = nodes.attributes[heaviest]
            nodes.first_child[node] = nodes.first_child[heaviest]
            nodes.branches[node] = nodes.branches[heaviest]
        else:
            decision[OUTCOME], estimates[node] = KEPT, as_subtree
            height -= 1
    return True
