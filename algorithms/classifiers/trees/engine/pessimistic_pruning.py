"""C4.5's pruning: by an upper confidence limit on each leaf's errors, with subtree raising."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from algorithms.classifiers.trees.engine.impurity import ENTROPY, WEKA_EPSILON, majority, weight_in
from algorithms.classifiers.trees.engine.partition import (
    SIZE,
    START,
    TOP,
    RowBuffer,
    copy_span,
    new_row_buffer,
    partition_rows,
    plan_partition,
    push_children,
)
from algorithms.classifiers.trees.engine.pruning import (
    AS_BRANCH,
    AS_LEAF,
    AS_SUBTREE,
    COLLAPSED,
    KEPT,
    OUTCOME,
    PRUNED,
    RAISED,
    PruningResult,
    no_decisions,
)
from algorithms.classifiers.trees.engine.sorted_table import Columns, SortedTable, check_capacity
from algorithms.classifiers.trees.engine.tree_arrays import (
    LEAF,
    SHARED,
    Nodes,
    TreeArrays,
    branch_of,
)
from algorithms.core.arrays import Flags, Floats, Indices
from algorithms.core.kernels import kernel

PRUNING_TOLERANCE = 0.1  # errors by which the simpler tree may be worse
_COLLAPSE_TOLERANCE = 1e-3


class Confidence(NamedTuple):
    level: float
    z: float

    @classmethod
    def at(cls, level: float) -> "Confidence":
        single = max(float(np.float32(level)), 1e-15)  # Weka holds it in single precision
        return cls(single, NormalDist().inv_cdf(1 - min(single, 0.5)))


class _PruningBuffers(NamedTuple):
    stack: Indices
    opened: Flags
    sharing: Flags  # whether a row is shared among branches, in the node or under it
    touched: Flags  # leaves that a trial has added rows to
    estimates: Floats  # of each finished subtree
    origins: Indices
    decisions: Floats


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
    arrays, capacity, count = start.arrays, 8 * len(rows), len(start.arrays)
    while True:
        nodes = arrays.nodes()
        row_buffer = new_row_buffer(table.columns, rows, table.data.weights[rows], capacity, count)
        buffers = _PruningBuffers(
            np.zeros(2 * count, dtype=np.int32),
            np.zeros(count, dtype=np.bool_),
            np.zeros(count, dtype=np.bool_),
            np.zeros(count, dtype=np.bool_),
            np.zeros(count),
            arrays.origins.copy(),
            start.decisions.copy(),
        )
        scratch = nodes._replace(shares=nodes.shares.copy(), sums=nodes.sums.copy())
        if _prune(table.columns, nodes, scratch, row_buffer, buffers, confidence, raising):
            return PruningResult(TreeArrays.of(nodes, buffers.origins), buffers.decisions)
        capacity *= 4
        check_capacity(capacity // 4)


@kernel(lean=True)
def _upper_excess(weight: float, errors: float, z: float) -> float:
    if errors + 0.5 >= weight:
        return max(weight - errors, 0.0)
    rate = (errors + 0.5) / weight
    root = math.sqrt(rate / weight - rate * rate / weight + z * z / (4 * weight * weight))
    return (rate + z * z / (2 * weight) + z * root) / (1 + z * z / weight) * weight - errors


@kernel(lean=True)
def estimated_errors(sums: Floats, node: int, confidence: Confidence) -> float:
    """The errors that a leaf with these class weights is expected to make."""
    weight = weight_in(sums, node, ENTROPY)
    errors = weight - float(sums[node, majority(sums, node)])
    if weight < WEKA_EPSILON:
        return 0.0
    if confidence.level > 0.5:
        return errors
    if errors >= 1:
        return errors + _upper_excess(weight, errors, confidence.z)
    without_errors = weight * (1 - math.pow(confidence.level, 1 / weight))
    return (
        errors
        + without_errors
        + errors * (_upper_excess(weight, 1.0, confidence.z) - without_errors)
    )


@kernel(lean=True)
def _as_branch(
    columns: Columns,
    scratch: Nodes,
    row_buffer: RowBuffer,
    node: int,
    branch: int,
    stack: Indices,
    confidence: Confidence,
) -> float:
    """The estimate if one branch took all the node's rows; negative if the pile is too short."""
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
            estimate += estimated_errors(scratch.sums, below, confidence)
        elif spans[below, SIZE]:
            if plan_partition(columns, scratch, row_buffer, below, True, scratch.shares[:0]) > len(
                row_buffer.rows
            ):
                return -1.0
            partition_rows(columns, scratch, row_buffer, below)
            height = push_children(scratch, row_buffer, below, stack, height)
    return estimate


@kernel(lean=True)
def _as_branch_unshared(
    columns: Columns,
    nodes: Nodes,
    sums: Floats,
    row_buffer: RowBuffer,
    node: int,
    branch: int,
    buffers: _PruningBuffers,
    leaves: Indices,
    confidence: Confidence,
) -> float:
    """`_as_branch` for a subtree that shares no row; negative if one turns out to be shared.

    The branch's own rows stay where they are, which keeps a long chain from taking cubic time.
    """
    tests, attributes, cuts, first, branches, _, own_sums, members = nodes
    start, touched, count, taken = row_buffer.spans[node, START], buffers.touched, 0, 0
    for index in range(start, start + row_buffer.spans[node, SIZE]):
        row, below = row_buffer.rows[index], node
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
            sums[below, columns.classes[row]] += row_buffer.weights[index]
    estimate = float(buffers.estimates[branch])
    for leaf in leaves[:count]:
        touched[leaf] = False
        estimate += estimated_errors(sums, leaf, confidence) - buffers.estimates[leaf]
    return -1.0 if taken == SHARED else estimate


@kernel(lean=True)
def _open(columns: Columns, nodes: Nodes, row_buffer: RowBuffer, node: int, sharing: Flags) -> bool:
    """Give the children their rows while the node keeps its own."""
    spans, top = (
        row_buffer.spans,
        plan_partition(columns, nodes, row_buffer, node, False, nodes.shares[:0]),
    )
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


@kernel(lean=True)
def _prune(
    columns: Columns,
    nodes: Nodes,
    scratch: Nodes,
    row_buffer: RowBuffer,
    buffers: _PruningBuffers,
    confidence: Confidence,
    raising: bool,
) -> bool:
    """Children first. False means that the pile is too short."""
    stack, opened, sharing, _, estimates, origins, decisions = buffers
    height = 1
    while height:
        node = int(stack[height - 1])
        first, last = nodes.first_child[node], nodes.first_child[node] + nodes.branches[node]
        if nodes.tests[node] != LEAF and not opened[node]:
            if raising and not _open(columns, nodes, row_buffer, node, sharing):
                return False
            opened[node] = True
            for child in range(first, last):
                stack[height], opened[child] = child, False
                height += 1
            continue
        as_leaf = estimated_errors(nodes.sums, node, confidence)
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
                as_branch = _as_branch_unshared(
                    columns,
                    nodes,
                    scratch.sums,
                    row_buffer,
                    node,
                    heaviest,
                    buffers,
                    spare,
                    confidence,
                )
            if as_branch < 0:
                as_branch = _as_branch(
                    columns, scratch, row_buffer, node, heaviest, spare, confidence
                )
            if as_branch < 0:
                return False
        decision = decisions[origins[node]]
        decision[AS_LEAF], decision[AS_SUBTREE], decision[AS_BRANCH] = (
            as_leaf,
            as_subtree,
            as_branch,
        )
        if as_leaf - (min(as_subtree, as_branch) + PRUNING_TOLERANCE) < WEKA_EPSILON:
            decision[OUTCOME], nodes.tests[node] = PRUNED, LEAF
        elif as_branch - (as_subtree + PRUNING_TOLERANCE) < WEKA_EPSILON:
            decision[OUTCOME], opened[node], origins[node] = RAISED, False, origins[heaviest]
            nodes.tests[node], nodes.cuts[node] = nodes.tests[heaviest], nodes.cuts[heaviest]
            nodes.attributes[node] = nodes.attributes[heaviest]
            nodes.first_child[node], nodes.branches[node] = (
                nodes.first_child[heaviest],
                nodes.branches[heaviest],
            )
        else:
            decision[OUTCOME], estimates[node] = KEPT, as_subtree
            height -= 1
    return True
