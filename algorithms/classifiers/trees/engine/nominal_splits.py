"""Splits on a nominal attribute: the sums under each label, and CART's best subset of labels."""

import numpy as np

from algorithms.classifiers.trees.engine.growth import KNOWN, UNKNOWN, SplitBuffers
from algorithms.classifiers.trees.engine.impurity import (
    ABSOLUTE_ERROR,
    GINI,
    WEKA_EPSILON,
    impurity,
    weight_in,
)
from algorithms.classifiers.trees.engine.numeric_splits import (
    SortedColumn,
    allowed_cuts,
    best_median_cut,
)
from algorithms.classifiers.trees.engine.partition import RowBuffer, node_rows
from algorithms.classifiers.trees.engine.sorted_table import (
    RANK_SHIFT,
    ROW_MASK,
    Columns,
    LabelOffsets,
)
from algorithms.classifiers.trees.engine.tree_arrays import SUM, add_row
from algorithms.core.arrays import Floats
from algorithms.core.kernels import kernel

_MAX_LABELS_EXHAUSTIVE = 10  # with more, and several classes, only ordered sets are tried


@kernel
def count_labels(
    columns: Columns, row_buffer: RowBuffer, node: int, attribute: int, buffers: SplitBuffers
) -> None:
    """Sum a node's rows under each label, filling `branch_sums`, `totals` and `missing_rows`."""
    sums, totals, values = buffers.branch_sums, buffers.totals, columns.cells[attribute]
    classes, targets, labels = columns.classes, columns.targets, columns.label_counts[attribute]
    rows, weights = node_rows(row_buffer, node)
    for column in range(sums.shape[1]):
        totals[UNKNOWN, column] = 0.0
        for label in range(labels):
            sums[label, column] = 0.0
    missing = 0
    for index in range(len(rows)):
        row = int(rows[index]) & ROW_MASK
        value = values[row]
        if value == value:
            add_row(sums, int(value), row, weights[index], classes, targets)
        else:
            add_row(totals, UNKNOWN, row, weights[index], classes, targets)
            missing += 1
            buffers.missing_rows[missing] = row
    buffers.missing_rows[0] = missing
    _sum_known(buffers, labels)


@kernel
def count_all_labels(
    columns: Columns, row_buffer: RowBuffer, node: int, offsets: LabelOffsets, contingency: Floats
) -> None:
    """Fill every nominal input's contingency table in one pass, which is thrice as quick."""
    rows, weights = node_rows(row_buffer, node)
    for index in range(len(contingency)):
        contingency[index] = 0.0
    for index in range(len(rows) if len(contingency) else 0):
        row, weight = int(rows[index]) & ROW_MASK, weights[index]
        of_class = contingency[columns.classes[row] :]
        for offset in offsets.of_rows[row]:
            of_class[offset] += weight


@kernel(inline=True)
def load_label_counts(buffers: SplitBuffers, start: int, labels: int) -> None:
    """Fill `branch_sums` and `totals` from the contingency table that begins at `start`."""
    contingency, width = buffers.contingency[start:], buffers.branch_sums.shape[1]
    for column in range(width):
        buffers.totals[UNKNOWN, column] = contingency[labels * width + column]
        for label in range(labels):
            buffers.branch_sums[label, column] = contingency[label * width + column]
    _sum_known(buffers, labels)


@kernel(inline=True)
def _sum_known(buffers: SplitBuffers, labels: int) -> None:
    for column in range(buffers.branch_sums.shape[1]):
        total = 0.0
        for label in range(labels):
            total += buffers.branch_sums[label, column]
        buffers.totals[KNOWN, column] = total


@kernel
def one_against_rest(buffers: SplitBuffers, label: int) -> None:
    """Put one counted label, and all the others, in `side_sums`."""
    sides, sums = buffers.side_sums, buffers.branch_sums
    for column in range(sides.shape[1]):
        sides[0, column] = sums[label, column]
        sides[1, column] = buffers.totals[KNOWN, column] - sums[label, column]


@kernel
def _list_present_labels(buffers: SplitBuffers, labels: int, measure: int) -> int:
    count = 0
    for label in range(labels):
        buffers.members[label] = False
        if weight_in(buffers.branch_sums, label, measure) > 0:
            buffers.label_order[count] = label
            count += 1
    return count


@kernel
def _sort_labels(buffers: SplitBuffers, count: int, column: int, measure: int) -> None:
    """Shell-sort the listed labels by a column of their sums over their weight."""
    order, keys, sums = buffers.label_order, buffers.label_keys, buffers.branch_sums
    for label in order[:count]:
        keys[label] = sums[label, column] / weight_in(sums, int(label), measure)
    gap = count
    while gap > 1:
        gap = gap // 3 + (gap < 3)
        for start in range(gap, count):
            index, label = start, order[start]
            while index >= gap and keys[order[index - gap]] > keys[label]:
                order[index] = order[index - gap]
                index -= gap
            order[index] = label


@kernel
def _set_members(buffers: SplitBuffers, count: int, size: int, mask: int) -> None:
    """Flag the first `size` listed labels, or those in `mask`; or the others, if fewer."""
    members, order, flagged, first = buffers.members, buffers.label_order, 0, len(buffers.members)
    for index in range(count):
        members[order[index]] = bool(mask >> index & 1) if mask else index < size
        flagged, first = flagged + int(members[order[index]]), min(first, order[index])
    if 2 * flagged > count or (2 * flagged == count and not members[first]):
        for label in order[:count]:
            members[label] = not members[label]


@kernel
def sum_sides(buffers: SplitBuffers, labels: int) -> None:
    """Put the labels in `members`, and the others, in `side_sums`."""
    side_sums, branch_sums = buffers.side_sums, buffers.branch_sums
    for column in range(side_sums.shape[1]):
        side_sums[0, column], side_sums[1, column] = 0.0, 0.0
        for label in range(labels):
            side_sums[int(not buffers.members[label]), column] += branch_sums[label, column]


@kernel
def best_subset(
    buffers: SplitBuffers, labels: int, measure: int, min_weight: float, logs: Floats
) -> bool:
    """Flag the best set of counted labels, if any leaves `min_weight` weight on each side.

    With two classes, or a number, the best set is a run of the labels in order of class share
    or mean (Breiman and others, 1984).
    """
    count = _list_present_labels(buffers, labels, measure)
    side_sums, branch_sums = buffers.side_sums, buffers.branch_sums
    several = measure == GINI and side_sums.shape[1] > 2
    exhaustive = several and count <= _MAX_LABELS_EXHAUSTIVE
    lowest = np.inf
    for ordering in range(side_sums.shape[1] if several and not exhaustive else 1):
        if not exhaustive:
            _sort_labels(buffers, count, ordering if measure == GINI else SUM, measure)
        for column in range(side_sums.shape[1]):
            side_sums[0, column], side_sums[1, column] = 0.0, buffers.totals[KNOWN, column]
        best_step = 0
        for step in range(1, 1 << max(count - 1, 0) if exhaustive else count):
            index, sign = step - 1, 1.0
            if exhaustive:
                # In a Gray code, one label changes sides at each step.
                index = 0
                while not step >> index & 1:
                    index += 1
                sign = 1.0 if (step ^ step >> 1) >> index & 1 else -1.0
            for column in range(side_sums.shape[1]):
                side_sums[0, column] += sign * branch_sums[buffers.label_order[index], column]
                side_sums[1, column] -= sign * branch_sums[buffers.label_order[index], column]
            lighter = min(weight_in(side_sums, 0, measure), weight_in(side_sums, 1, measure))
            if min_weight - lighter < WEKA_EPSILON:
                after = impurity(side_sums, 0, 2, measure, logs)
                if after < lowest:
                    best_step, lowest = step, after
        if best_step:
            _set_members(buffers, count, best_step, (best_step ^ best_step >> 1) * exhaustive)
    return lowest < np.inf


@kernel
def best_median_subset(
    columns: Columns,
    row_buffer: RowBuffer,
    node: int,
    attribute: int,
    buffers: SplitBuffers,
    min_weight: float,
) -> float:
    """Flag the run of counted labels, in order of mean, that lowers absolute error most.

    Return the decrease, or NaN if no run leaves `min_weight` on each side.
    """
    count = _list_present_labels(buffers, int(columns.label_counts[attribute]), ABSOLUTE_ERROR)
    _sort_labels(buffers, count, SUM, ABSOLUTE_ERROR)
    values, rows = columns.cells[attribute], node_rows(row_buffer, node)[0]
    entries, order, ends = buffers.label_entries, buffers.label_order, row_buffer.cursors
    # A counting sort by label makes a column that `best_median_cut` can search.
    for label in order[:count]:
        ends[label] = 0
    for row in rows:
        if values[row] == values[row]:
            ends[int(values[row])] += 1
    known = 0
    for label in order[:count]:
        known, ends[label] = known + ends[label], known
    for row in rows:
        if values[row] == values[row]:
            label = int(values[row])
            entries[ends[label]] = label << RANK_SHIFT | int(row)
            ends[label] += 1
    by_label = SortedColumn(entries[:known], values, 0.0)
    low, high = allowed_cuts(by_label, buffers.weight_of_row, min_weight)
    index, decrease = best_median_cut(by_label, buffers, columns.targets, low, high)
    if not index:
        return np.nan
    size = 1
    while order[size] != values[entries[index] & ROW_MASK]:
        size += 1
    _set_members(buffers, count, size, 0)
    return decrease
