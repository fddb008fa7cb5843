"""Partitioning the rows of a node among its children, for growing and for pruning.

A node's rows are a span of one long buffer. Its largest child stays where the node was and the
others go on top, so the buffer stays short however deep the tree.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.classifiers.trees.engine.impurity import WEKA_EPSILON
from algorithms.classifiers.trees.engine.sorted_table import ROW_MASK, Columns, Entries, SortedTable
from algorithms.classifiers.trees.engine.tree_arrays import SHARED, Nodes, add_row, branch_of
from algorithms.core.arrays import Floats, Indices, Matrix
from algorithms.core.java_random import State, next_double
from algorithms.core.kernels import kernel

START, SIZE, TOP, DEPTH = range(4)  # of a node's span; from TOP upwards it may overwrite the buffer
# An index masked by this or by ROW_MASK cannot be negative, so Numba skips its wraparound test.
_INDEX_MASK = (1 << 40) - 1


class RowBuffer(NamedTuple):
    """The rows of every node that is still to be worked on."""

    rows: Indices  # a row that misses a tested value appears in several spans
    weights: Floats  # beside `rows`: the part of the row's weight that reaches that node
    spans: Matrix[NDArray[np.int64]]  # nodes by START, SIZE, TOP and DEPTH
    branch_of_row: Indices  # rows of the table: the branch taken at the node planned last
    cursors: NDArray[np.int64]  # branches: where its next row is written
    random_state: State  # if not empty, it draws one branch for each row that would be shared
    min_share: float = WEKA_EPSILON  # a branch with no more gets no part of a shared row


def new_row_buffer(table: SortedTable, capacity: int, nodes: int) -> RowBuffer:
    return RowBuffer(
        rows=np.empty(capacity, dtype=np.int32),
        weights=np.empty(capacity),
        spans=np.zeros((nodes, 4), dtype=np.int64),
        branch_of_row=np.empty(len(table.data), dtype=np.int32),
        cursors=np.empty(table.max_branches, dtype=np.int64),
        random_state=np.empty(0, dtype=np.int64),
    )


def fill_root(row_buffer: RowBuffer, rows: Indices, weights: Floats) -> None:
    row_buffer.rows[: len(rows)], row_buffer.weights[: len(rows)] = rows, weights
    row_buffer.spans[0] = 0, len(rows), len(rows), 0


@kernel(inline=True)
def node_rows(row_buffer: RowBuffer, node: int) -> tuple[Indices, Floats]:
    start, size = row_buffer.spans[node, START], row_buffer.spans[node, SIZE]
    return row_buffer.rows[start : start + size], row_buffer.weights[start : start + size]


@kernel
def _draw_branches(
    row_buffer: RowBuffer, rows: Indices, shares: Floats, first: int, branches: int
) -> None:
    """Send each row that misses the value down one branch, with the shares as chances."""
    for row in rows:
        if row_buffer.branch_of_row[row] == SHARED:
            branch, chance = 0, next_double(row_buffer.random_state) - shares[first]
            while chance >= 0 and branch + 1 < branches:
                branch += 1
                chance -= shares[first + branch]
            row_buffer.branch_of_row[row] = branch
            row_buffer.spans[first + branch, SIZE] += 1


@kernel
def plan_partition(
    columns: Columns, nodes: Nodes, row_buffer: RowBuffer, node: int, in_place: bool, given: Floats
) -> int:
    """Find each row's branch, and each child's share and span. Return the capacity needed.

    Unless `in_place`, every child goes on top. The shares are those `given`, if it is not empty.
    """
    spans, shares, branch_of_row = row_buffer.spans, nodes.shares, row_buffer.branch_of_row
    test, cut, members = nodes.tests[node], nodes.cuts[node], nodes.members
    first, branches = int(nodes.first_child[node]), int(nodes.branches[node])
    values = columns.cells[nodes.attributes[node]]
    rows, weights = node_rows(row_buffer, node)
    for child in range(first, first + branches):
        shares[child], spans[child, SIZE] = 0.0, 0
    for row in rows:  # a loop of its own, so that the slow reads overlap
        value = values[int(row) & ROW_MASK]
        branch_of_row[int(row) & ROW_MASK] = branch_of(test, cut, branches, members, value)
    shared = 0
    for index in range(len(rows)):
        branch = int(branch_of_row[int(rows[index]) & ROW_MASK])
        if branch == SHARED:
            shared += 1
        else:
            shares[(first + branch) & _INDEX_MASK] += weights[index]
            spans[(first + branch) & _INDEX_MASK, SIZE] += 1
    known, largest = 0.0, first
    for child in range(first, first + branches):
        known += shares[child]
    for child in range(first, first + branches):
        shares[child] = shares[child] / known if known > 0 else 1 / branches
        if len(given):
            shares[child] = given[child - first]
    if shared and len(row_buffer.random_state):
        shared = 0
        _draw_branches(row_buffer, rows, shares, first, branches)
    for child in range(first, first + branches):
        if shares[child] > row_buffer.min_share:
            spans[child, SIZE] += shared
        if spans[child, SIZE] > spans[largest, SIZE]:
            largest = child
    start, top = spans[node, START], int(spans[node, TOP])
    for child in range(first, first + branches):
        spans[child, DEPTH] = spans[node, DEPTH] + 1
        if in_place and child == largest:
            spans[child, START], spans[child, TOP] = start, start + spans[child, SIZE]
        else:
            spans[child, START] = top
            top += int(spans[child, SIZE])
            spans[child, TOP] = top
    return top


@kernel
def partition_rows(columns: Columns, nodes: Nodes, row_buffer: RowBuffer, node: int) -> None:
    """Move the rows as `plan_partition` planned, and add up each child's sums."""
    rows, weights, spans, branch_of_row, cursors, _, min_share = row_buffer
    classes, targets, sums, shares = columns.classes, columns.targets, nodes.sums, nodes.shares
    first, branches = int(nodes.first_child[node]), int(nodes.branches[node])
    for branch in range(branches):
        cursors[branch] = spans[first + branch, START]
        for column in range(sums.shape[1]):
            sums[first + branch, column] = 0.0
    for index in range(spans[node, START], spans[node, START] + spans[node, SIZE]):
        row, weight = int(rows[index]) & ROW_MASK, weights[index]
        branch = int(branch_of_row[row])
        if branch != SHARED:
            cursor = cursors[branch & _INDEX_MASK] & _INDEX_MASK
            rows[cursor], weights[cursor], cursors[branch & _INDEX_MASK] = row, weight, cursor + 1
            add_row(sums, (first + branch) & _INDEX_MASK, row, weight, classes, targets)
            continue
        for branch in range(branches):
            if shares[first + branch] > min_share:
                cursor, part = cursors[branch], weight * shares[first + branch]
                rows[cursor], weights[cursor], cursors[branch] = row, part, cursor + 1
                add_row(sums, first + branch, row, part, classes, targets)


@kernel
def partition_sorted(
    entries: Matrix[Entries], nodes: Nodes, row_buffer: RowBuffer, node: int
) -> None:
    """Move the entries of every sorted column likewise, in order. It needs one item to spare."""
    _, _, spans, branch_of_row, cursors, _, min_share = row_buffer
    shares = nodes.shares
    first, branches = int(nodes.first_child[node]), int(nodes.branches[node])
    start, stop = spans[node, START], spans[node, START] + spans[node, SIZE]
    two_way = branches == 2 and min(shares[first], shares[first + 1]) > min_share
    two_way = two_way and min(spans[first, START], spans[first + 1, START]) == start
    for number in range(len(entries)):
        column = entries[number]
        if two_way:
            # Writing to both sides, and stepping on where the row belongs, needs no jump.
            left, right = column[spans[first, START] :], column[spans[first + 1, START] :]
            lefts, rights = 0, 0
            for entry in column[start:stop]:
                branch = int(branch_of_row[entry & ROW_MASK])
                left[lefts & ROW_MASK], right[rights & ROW_MASK] = entry, entry
                lefts += branch != 1
                rights += branch != 0
            continue
        for branch in range(branches):
            cursors[branch] = spans[first + branch, START]
        for entry in column[start:stop]:
            branch = int(branch_of_row[entry & ROW_MASK])
            if branch != SHARED:
                cursor = cursors[branch & _INDEX_MASK] & _INDEX_MASK
                column[cursor], cursors[branch & _INDEX_MASK] = entry, cursor + 1
                continue
            for branch in range(branches):
                if shares[first + branch] > min_share:
                    column[cursors[branch]] = entry
                    cursors[branch] += 1


@kernel
def push_children(
    nodes: Nodes, row_buffer: RowBuffer, node: int, stack: Indices, height: int
) -> int:
    """Stack the children so that whichever lies highest in the buffer comes off first."""
    bottom = height
    for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.branches[node]):
        index = height
        if row_buffer.spans[child, START] < row_buffer.spans[node, TOP]:
            for index in range(height, bottom, -1):
                stack[index] = stack[index - 1]
            index = bottom
        stack[index] = child
        height += 1
    return height


@kernel
def copy_span(row_buffer: RowBuffer, start: int, size: int, to: int) -> None:
    rows, weights = row_buffer.rows, row_buffer.weights
    for index in range(size):
        rows[to + index], weights[to + index] = rows[start + index], weights[start + index]
