"""A tree while it grows: its nodes, their rows, the nodes still to search, and when to stop."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from algorithms.classifiers.trees.engine.impurity import WEKA_EPSILON, squared_error
from algorithms.classifiers.trees.engine.partition import (
    DEPTH,
    SIZE,
    RowBuffer,
    fill_root,
    new_row_buffer,
    node_rows,
    partition_rows,
    partition_sorted,
    plan_partition,
    push_children,
)
from algorithms.classifiers.trees.engine.sorted_table import (
    MAX_TREE_CELLS,
    ROW_MASK,
    Columns,
    Entries,
    SortedTable,
    check_capacity,
    copy_chosen,
)
from algorithms.classifiers.trees.engine.tree_arrays import (
    LEAF,
    WEIGHT,
    Nodes,
    TreeArrays,
    add_row,
    empty_nodes,
)
from algorithms.core.arrays import Cube, Flags, Floats, Indices, Matrix
from algorithms.core.kernels import kernel

_Settings = TypeVar("_Settings")

_MIN_BLOCK_SIZE = 16

# The `counters` of a growing tree. A growing kernel stops when SEARCHES_LEFT reaches 0, splits no
# node if DRY_RUN is set, and leaves its last choice in CHOICE. So one compiled kernel serves the
# fit, PART and the working.
NODE_COUNT, STACK_HEIGHT, MEMBER_COUNT, ROWS_NEEDED, SEARCHES_LEFT, DRY_RUN, CHOICE = range(7)
# An attribute's `scores`. GAIN is NaN where it cannot split the node. Only C4.5 fills the last
# three: the split information, the gain before the MDL correction, and how many cuts it tried.
GAIN, CUT, SPLIT_INFO, PLAIN_GAIN, CANDIDATES = range(5)
KNOWN, UNKNOWN = range(2)
# Why a node stays a leaf. Negative, so that a search can return an attribute or one of these.
GO_ON, PURE, TOO_FEW, TOO_DEEP, NO_GAIN, SMALL_GAIN = range(-1, -7, -1)


class Limits(NamedTuple):
    rows: float = 0.0  # the weight that a node needs, to be split
    gain: float = 0.0  # that its best test needs
    depth: int = -1  # no limit if negative


class SplitBuffers(NamedTuple):
    """What a split search writes to at one node. Kernels cannot allocate, so nodes reuse these.

    A row of sums is laid out as in `TreeArrays.sums`. "The attribute" is the one tried last.
    """

    weight_of_row: Floats  # rows of the table: each one's weight at this node
    attribute_order: Indices  # the inputs, in the order that they are tried
    scores: Matrix[Floats]  # attributes by GAIN ... CANDIDATES: the result of the search
    totals: Matrix[Floats]  # 2 by sums: the rows whose value of the attribute is KNOWN, and UNKNOWN
    missing_rows: Indices  # how many rows miss the attribute, then those rows
    branch_sums: Matrix[Floats]  # branches by sums, for the attribute's test
    side_sums: Matrix[Floats]  # 2 by sums: the two sides of one candidate test
    shares: Matrix[Floats]  # 2 by branches: their shares of the weight, for the attribute and best
    # Numeric attributes
    block_size: int  # rows from one prefix sum to the next
    prefix_sums: Matrix[Floats]  # blocks + 1 by classes: the class weights before each block
    side_terms: Matrix[Floats]  # 2 by classes: the `approximate_term` of each of `side_sums`
    cut_gains: Floats  # rows: the gain of every cut, for the working; empty in a fit
    heaps: Cube[Floats]  # 2 by rows by (key, weight): the values on each side of a running median
    cut_errors: Floats  # rows + 1: the absolute error that each cut leaves
    sort_keys: Floats  # rows of the table, for `sort_as_weka`
    sort_stack: Indices  # likewise
    # Nominal attributes
    contingency: Floats  # C4.5's class weights under every label; see `LabelOffsets`
    members: Flags  # labels: those in the best subset
    label_order: Indices  # the labels present at the node, sorted by `label_keys`
    label_keys: Floats  # labels: the share of one class, or the mean
    label_entries: Entries  # the node's rows, in `label_order`


class GrowingTree(NamedTuple):
    nodes: Nodes
    row_buffer: RowBuffer
    entries: Matrix[Entries]  # numeric inputs by capacity: each span, sorted by that input
    stack: Indices  # the nodes still to be searched
    counters: NDArray[np.int64]  # NODE_COUNT ... CHOICE


def start_growth(table: SortedTable, rows: Indices, weights: Floats | None = None) -> GrowingTree:
    """A root that holds these rows, each once. They have their own weights unless given others."""
    growth = new_growth(table, len(rows))
    restart_growth(table, growth, rows, table.data.weights[rows] if weights is None else weights)
    return growth


def new_growth(table: SortedTable, max_rows: int) -> GrowingTree:
    """Arrays in which `restart_growth` can start one tree after another."""
    capacity, count = 2 * max_rows + 2, max_rows // 4 + int(table.columns.label_counts.max()) + 4
    return GrowingTree(
        nodes=empty_nodes(count, table.width),
        row_buffer=new_row_buffer(table, capacity, count),
        entries=np.empty((len(table.entries), capacity), dtype=np.int64),
        stack=np.zeros(count, dtype=np.int32),
        counters=np.zeros(7, dtype=np.int64),
    )


def restart_growth(table: SortedTable, growth: GrowingTree, rows: Indices, weights: Floats) -> None:
    """Drop the tree, and leave a root that holds these rows with these weights."""
    fill_root(growth.row_buffer, rows, weights)
    copy_chosen(table.entries, table.chosen(rows), growth.entries)
    _reset_to_root(table.columns, growth)


def root_variance(table: SortedTable, growth: GrowingTree) -> float:
    """Of a numeric class, among the rows of the root."""
    if table.is_nominal or not growth.nodes.sums[0, WEIGHT]:
        return 0.0
    weight, total, squares = growth.nodes.sums[0].tolist()
    return float(squared_error(weight, total, squares) / weight)


def new_split_buffers(
    table: SortedTable, *, recording: bool = False, in_order: bool = False
) -> SplitBuffers:
    """`recording` keeps the gain of every cut. `in_order` adds rows one by one, as Weka does."""
    rows, width, label_counts = len(table.data), table.width, table.columns.label_counts
    labels, block_size = table.max_branches, max(width, _MIN_BLOCK_SIZE)
    median_rows = 0 if table.is_nominal else rows + 1
    return SplitBuffers(
        weight_of_row=np.empty(rows),
        attribute_order=np.array(table.columns.inputs),
        scores=np.full((len(table.data.attributes), 5), np.nan),
        totals=np.zeros((2, width)),
        missing_rows=np.empty(rows + 1, dtype=np.int32),
        branch_sums=np.zeros((labels, width)),
        side_sums=np.zeros((2, width)),
        shares=np.zeros((2, labels)),
        block_size=rows + 1 if in_order else block_size,
        prefix_sums=np.empty((rows // block_size + 3, width)),
        side_terms=np.zeros((2, width)),
        cut_gains=np.empty(rows * recording),
        heaps=np.empty((2, median_rows, 2)),
        cut_errors=np.zeros(median_rows),
        sort_keys=np.empty(rows * in_order),
        sort_stack=np.empty(2 * rows * in_order + 4, dtype=np.int32),
        contingency=np.empty(width * int((label_counts + 1)[table.nominal_inputs].sum())),
        members=np.zeros(labels, dtype=np.bool_),
        label_order=np.empty(labels, dtype=np.int32),
        label_keys=np.empty(labels),
        label_entries=np.empty(rows, dtype=np.int64),
    )


def grow_tree(
    table: SortedTable,
    growth: GrowingTree,
    grow: Callable[[Columns, GrowingTree, SplitBuffers, _Settings], bool],
    settings: _Settings,
    *,
    weka_ties: bool = False,
    buffers: SplitBuffers | None = None,
) -> TreeArrays:
    """Run a growing kernel, which returns False whenever it needs longer arrays.

    Where a learner compares gains exactly, rounding settles ties. `weka_ties` adds the rows of
    a lab-sized table in Weka's order, so that the same test wins.
    """
    rows = growth.row_buffer.rows[: growth.row_buffer.spans[0, SIZE]]
    in_order = weka_ties and table.needs_weka_order
    if in_order:
        table.order_ties_as_weka(rows, growth.entries)
    buffers = buffers or new_split_buffers(table, in_order=in_order)
    while not grow(table.columns, growth, buffers, settings):
        growth = enlarged(growth)
    members = growth.nodes.members[: growth.counters[MEMBER_COUNT]]
    return TreeArrays.of(growth.nodes._replace(members=members))


@kernel
def search_only(growth: GrowingTree, node: int, dry_run: bool) -> None:
    """Have a growing kernel search one node and stop."""
    growth.stack[0] = node
    counters = growth.counters
    counters[STACK_HEIGHT], counters[SEARCHES_LEFT], counters[DRY_RUN] = 1, 1, dry_run


def enlarged(growth: GrowingTree) -> GrowingTree:
    """The same tree with more capacity for whichever ran out: rows, nodes or label flags."""
    nodes, row_buffer, entries, stack, counters = growth
    widest = len(row_buffer.cursors)
    if counters[ROWS_NEEDED] >= len(row_buffer.rows):
        capacity = int(counters[ROWS_NEEDED]) * 3 // 2
        check_capacity(capacity)
        rows, weights = _longer(row_buffer.rows, capacity), _longer(row_buffer.weights, capacity)
        row_buffer = row_buffer._replace(rows=rows, weights=weights)
        entries = np.empty((len(entries), capacity), dtype=np.int64)
        entries[:, : growth.entries.shape[1]] = growth.entries
    elif counters[NODE_COUNT] + widest > len(stack):
        count = 2 * len(stack)
        check_capacity(count * (nodes.sums.shape[1] + 8))
        nodes = Nodes._make([*(_longer(array, count) for array in nodes[:-1]), nodes.members])
        row_buffer = row_buffer._replace(spans=_longer(row_buffer.spans, count))
        stack = _longer(stack, count)
    else:
        nodes = nodes._replace(members=_longer(nodes.members, 2 * len(nodes.members) + 8 * widest))
    return GrowingTree(nodes, row_buffer, entries, stack, counters)


def _longer(array: NDArray[Any], length: int) -> NDArray[Any]:
    longer = np.zeros((length, *array.shape[1:]), dtype=array.dtype)
    longer[: len(array)] = array
    return longer


@kernel
def _reset_to_root(columns: Columns, growth: GrowingTree) -> None:
    nodes, counters = growth.nodes, growth.counters
    for node in range(counters[NODE_COUNT]):
        nodes.tests[node], nodes.attributes[node], nodes.cuts[node] = LEAF, 0, 0.0
    for counter in range(len(counters)):
        counters[counter] = 0
    counters[NODE_COUNT], counters[STACK_HEIGHT], counters[SEARCHES_LEFT] = 1, 1, MAX_TREE_CELLS
    growth.stack[0] = 0
    for column in range(nodes.sums.shape[1]):
        nodes.sums[0, column] = 0.0
    rows, weights = node_rows(growth.row_buffer, 0)
    for index in range(len(rows)):
        add_row(nodes.sums, 0, rows[index], weights[index], columns.classes, columns.targets)


@kernel
def index_weights(row_buffer: RowBuffer, node: int, weight_of_row: Floats) -> None:
    """Sorted entries hold no weights, so a search first lists the node's weights by row."""
    rows, weights = node_rows(row_buffer, node)
    for index in range(len(rows)):
        weight_of_row[int(rows[index]) & ROW_MASK] = weights[index]


@kernel(inline=True)
def has_next_node(growth: GrowingTree) -> bool:
    return bool(growth.counters[STACK_HEIGHT] > 0 and growth.counters[SEARCHES_LEFT] > 0)


@kernel(inline=True)
def next_node(growth: GrowingTree) -> int:
    growth.counters[STACK_HEIGHT] -= 1
    growth.counters[SEARCHES_LEFT] -= 1
    return int(growth.stack[growth.counters[STACK_HEIGHT]])


@kernel
def split_node(
    columns: Columns,
    growth: GrowingTree,
    node: int,
    test: int,
    attribute: int,
    cut: float,
    branches: int,
    shares: Floats,
) -> bool:
    """Give a node its test and stack its children; or, out of capacity, stack it again."""
    nodes, row_buffer, entries, stack, counters = growth
    first, height = counters[NODE_COUNT], counters[STACK_HEIGHT]
    if first + branches <= len(stack):
        nodes.tests[node], nodes.attributes[node], nodes.cuts[node] = test, attribute, cut
        nodes.first_child[node], nodes.branches[node] = first, branches
        counters[ROWS_NEEDED] = plan_partition(columns, nodes, row_buffer, node, True, shares)
        if counters[ROWS_NEEDED] < len(row_buffer.rows):
            partition_rows(columns, nodes, row_buffer, node)
            partition_sorted(entries, nodes, row_buffer, node)
            counters[NODE_COUNT] += branches
            counters[STACK_HEIGHT] = push_children(nodes, row_buffer, node, stack, height)
            return True
    nodes.tests[node] = LEAF
    counters[STACK_HEIGHT] += 1
    counters[SEARCHES_LEFT] += 1
    return False


@kernel(inline=True)
def limit_reached(limits: Limits, growth: GrowingTree, node: int, weight: float) -> int:
    if limits.rows - weight > WEKA_EPSILON:
        return TOO_FEW
    return TOO_DEEP if 0 <= limits.depth <= growth.row_buffer.spans[node, DEPTH] else GO_ON
