"""Growing a random tree, whose nodes each try a few attributes that are drawn for them."""

from typing import NamedTuple

from algorithms.classifiers.trees.engine.best_gain import GainSettings, split_gain, try_attribute
from algorithms.classifiers.trees.engine.growth import (
    CHOICE,
    CUT,
    GAIN,
    NO_GAIN,
    ROWS_NEEDED,
    STACK_HEIGHT,
    GrowingTree,
    SplitBuffers,
    has_next_node,
    index_weights,
    next_node,
    split_node,
)
from algorithms.classifiers.trees.engine.impurity import (
    ENTROPY,
    SQUARED_ERROR,
    WEKA_EPSILON,
    squared_error,
    weight_in,
)
from algorithms.classifiers.trees.engine.partition import (
    DEPTH,
    SIZE,
    START,
    TOP,
    node_rows,
    partition_rows,
    plan_partition,
    push_children,
)
from algorithms.classifiers.trees.engine.sorted_table import Columns
from algorithms.classifiers.trees.engine.tree_arrays import (
    BELOW,
    EACH_LABEL,
    LEAF,
    SQUARES,
    SUM,
    WEIGHT,
    Nodes,
    add_row,
)
from algorithms.core.arrays import Floats, Indices, Matrix
from algorithms.core.java_random import State, next_below
from algorithms.core.kernels import kernel


class RandomSettings(NamedTuple):
    search: GainSettings
    random: State
    drawn: int  # attributes to try at a node, or more until one gains
    random_ties: bool  # whether a tie goes to the attribute drawn first, or the first in the file
    best_sums: Matrix[Floats]  # the `branch_sums` of the best attribute so far
    gains: Matrix[Floats]  # attributes by the sum of their tests' gains, and their number


@kernel
def _stays_leaf(columns: Columns, growth: GrowingTree, node: int, search: GainSettings) -> bool:
    sums, spans = growth.nodes.sums, growth.row_buffer.spans
    weight = weight_in(sums, node, search.measure)
    if not spans[node, SIZE] or weight <= 0:
        return True
    if search.measure == ENTROPY:
        most = 0.0
        for label in range(sums.shape[1]):
            most = max(most, sums[node, label])
        pure = weight - most < WEKA_EPSILON
    else:
        # The weight and the mean come from the parent's search, but the error from the rows.
        rows, weights = node_rows(growth.row_buffer, node)
        counted, total, squares = 0.0, 0.0, 0.0
        for index in range(len(rows)):
            value, part = columns.targets[rows[index]], weights[index]
            counted, total = counted + part, total + value * part
            squares += value * value * part
        error = squared_error(counted, total, squares)
        sums[node, SQUARES] = sums[node, SUM] * (sums[node, SUM] / weight) + error
        pure = error / weight < search.min_variance
    return bool(
        pure or weight < search.limits.rows or 0 <= search.limits.depth <= spans[node, DEPTH]
    )


@kernel
def _share_from_first_missing(
    columns: Columns,
    growth: GrowingTree,
    node: int,
    attribute: int,
    buffers: SplitBuffers,
    search: GainSettings,
) -> None:
    """Score a nominal attribute again, as Weka does for a numeric class.

    It shares every row from the first that misses the value, so the known among them count twice.
    """
    rows, weights = node_rows(growth.row_buffer, node)
    sums, values = buffers.branch_sums, columns.cells[attribute]
    labels, shared = int(columns.label_counts[attribute]), 0
    for label in range(labels):
        sums[label, WEIGHT], sums[label, SUM], sums[label, SQUARES] = 0.0, 0.0, 0.0
    for index in range(len(rows)):
        row = int(rows[index])
        if values[row] == values[row]:
            add_row(sums, int(values[row]), row, weights[index], columns.classes, columns.targets)
        if shared or values[row] != values[row]:
            shared += 1
            buffers.missing_rows[shared] = row
    buffers.missing_rows[0] = shared
    buffers.scores[attribute, GAIN] = split_gain(sums, labels, buffers, search, columns)


@kernel
def _choose(
    columns: Columns,
    growth: GrowingTree,
    node: int,
    buffers: SplitBuffers,
    settings: RandomSettings,
) -> int:
    """The attribute to test, with its branches in `best_sums` and `shares`; or NO_GAIN."""
    search, order = settings.search, buffers.attribute_order
    if _stays_leaf(columns, growth, node, search):
        return NO_GAIN
    index_weights(growth.row_buffer, node, buffers.weight_of_row)
    best, best_gain = NO_GAIN, search.min_gain
    for step in range(len(order)):
        if step >= settings.drawn and best >= 0:
            break
        last = len(order) - 1 - step
        other = next_below(settings.random, last + 1)
        order[last], order[other] = order[other], order[last]
        attribute = int(order[last])
        try_attribute(columns, growth, node, attribute, buffers, search)
        nominal, gain = columns.numeric_index[attribute] < 0, buffers.scores[attribute, GAIN]
        twice = nominal and search.resorts and search.measure == SQUARED_ERROR
        if twice and gain == gain and buffers.missing_rows[0]:
            _share_from_first_missing(columns, growth, node, attribute, buffers, search)
            gain = buffers.scores[attribute, GAIN]
        wins_tie = attribute < best and not settings.random_ties
        if gain > best_gain or (gain == best_gain and wins_tie):
            best, best_gain = attribute, gain
            for branch in range(columns.label_counts[attribute] if nominal else 2):
                buffers.shares[1, branch] = buffers.shares[0, branch]
                for column in range(settings.best_sums.shape[1]):
                    settings.best_sums[branch, column] = buffers.branch_sums[branch, column]
    return best


@kernel
def grow_at_random(
    columns: Columns, growth: GrowingTree, buffers: SplitBuffers, settings: RandomSettings
) -> bool:
    """Grow depth first, in the order of the branches. False means that the arrays are too short.

    The choice that did not fit waits in CHOICE, plus one, so that nothing is drawn twice.
    """
    counters, nodes = growth.counters, growth.nodes
    while has_next_node(growth):
        node, attribute = next_node(growth), int(counters[CHOICE]) - 1
        if attribute < 0:
            attribute = _choose(columns, growth, node, buffers, settings)
        if attribute < 0:
            continue
        test, cut, branches = BELOW, buffers.scores[attribute, CUT], 2
        if columns.numeric_index[attribute] < 0:
            test, cut, branches = EACH_LABEL, 0.0, int(columns.label_counts[attribute])
        shares = buffers.shares[1][:branches]
        if not split_node(columns, growth, node, test, attribute, cut, branches, shares):
            counters[CHOICE] = attribute + 1
            return False
        counters[CHOICE] = 0
        settings.gains[attribute, 0] += buffers.scores[attribute, GAIN]
        settings.gains[attribute, 1] += 1
        for branch in range(branches):
            child = nodes.first_child[node] + branch
            growth.stack[counters[STACK_HEIGHT] - 1 - branch] = child
            growth.row_buffer.spans[child, TOP] = counters[ROWS_NEEDED]  # above every sibling
            for column in range(0 if len(growth.row_buffer.random_state) else nodes.sums.shape[1]):
                nodes.sums[child, column] = settings.best_sums[branch, column]
    return True


@kernel
def backfit(columns: Columns, growth: GrowingTree, held_out: Indices, weights: Floats) -> bool:
    """Replace the sums and shares by those of other rows, and cut where none can be sent on."""
    nodes, row_buffer, _, stack, counters = growth
    for column in range(nodes.sums.shape[1]):
        nodes.sums[0, column] = 0.0
    for index in range(len(held_out)):
        row_buffer.rows[index], row_buffer.weights[index] = held_out[index], weights[index]
        add_row(nodes.sums, 0, held_out[index], weights[index], columns.classes, columns.targets)
    spans = row_buffer.spans
    spans[0, START], spans[0, SIZE], spans[0, TOP] = 0, len(held_out), len(held_out)
    stack[0], height = 0, 1
    while height:
        height -= 1
        node, known = int(stack[height]), False
        for row in node_rows(row_buffer, node)[0]:
            value = columns.cells[nodes.attributes[node], row]
            known = known or value == value
        if not known:
            nodes.tests[node] = LEAF
        if nodes.tests[node] != LEAF:
            needed = plan_partition(columns, nodes, row_buffer, node, True, weights[:0])
            if needed >= len(row_buffer.rows):
                counters[ROWS_NEEDED] = needed
                return False
            partition_rows(columns, nodes, row_buffer, node)
            height = push_children(nodes, row_buffer, node, stack, height)
    return True


@kernel
def fill_answers(nodes: Nodes, nominal: bool, inherits: bool, answers: Matrix[Floats]) -> None:
    """Each node's class shares or mean. If it `inherits`, an empty one takes its parent's."""
    for node in range(len(answers)):
        weight = weight_in(nodes.sums, node, ENTROPY if nominal else SQUARED_ERROR)
        for column in range(answers.shape[1] if weight > 0 else 0):
            answers[node, column] = nodes.sums[node, column if nominal else SUM] / weight
        for branch in range(nodes.branches[node] if inherits and nodes.tests[node] != LEAF else 0):
            for column in range(answers.shape[1]):
                answers[nodes.first_child[node] + branch, column] = answers[node, column]
