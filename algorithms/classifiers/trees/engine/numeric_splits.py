"""The best place to cut a numeric attribute: by entropy or Gini, by squared or by absolute error.

Each search tries cuts `low` to `high`, and returns the best cut, or 0 if none, with its gain.
"""

import math
import sys
from typing import NamedTuple, TypeAlias

import numpy as np

from algorithms.classifiers.trees.engine.growth import KNOWN, UNKNOWN, GrowingTree, SplitBuffers
from algorithms.classifiers.trees.engine.impurity import (
    ENTROPY,
    WEKA_EPSILON,
    approximate_term,
    conditional_entropy,
    impurity,
    min_increase,
    side_lower_bound,
    squared_error,
)
from algorithms.classifiers.trees.engine.partition import SIZE, START, node_rows
from algorithms.classifiers.trees.engine.sorted_table import (
    CLASS_MASK,
    CLASS_SHIFT,
    MISSING_RANK,
    RANK_SHIFT,
    ROW_MASK,
    Columns,
    Entries,
)
from algorithms.classifiers.trees.engine.tree_arrays import SQUARES, SUM, WEIGHT, add_row
from algorithms.core.arrays import Floats, Matrix
from algorithms.core.kernels import kernel
from algorithms.core.tie_order import quicksort

_ROUNDING = 1e-9
_LARGEST = sys.float_info.max
_MARGIN = 16  # tolerances below a gain known to exist, under which cuts are ignored

# The weight and the summed approximate terms of the left side of a cut, then of the right.
_Sides: TypeAlias = tuple[float, float, float, float]


class SortedColumn(NamedTuple):
    """The rows of one node that have a value, in its order. Cut i falls before entry i."""

    entries: Entries
    values: Floats  # by row of the table
    min_gap: float  # if above 0, entries of one rank may still be this far apart


@kernel
def sort_as_weka(
    columns: Columns, growth: GrowingTree, node: int, attribute: int, buffers: SplitBuffers
) -> None:
    """Sort a node's rows anew by Weka's quicksort, which decides the order of equal values.

    It needs `index_weights`, and buffers that are `in_order`.
    """
    rows, weights = node_rows(growth.row_buffer, node)
    start, values = growth.row_buffer.spans[node, START], columns.cells[attribute]
    entries = growth.entries[columns.numeric_index[attribute]][start : start + len(rows)]
    tied = False
    for index in range(1, len(entries)):
        tied |= entries[index - 1] >> RANK_SHIFT == entries[index] >> RANK_SHIFT
    if tied:  # otherwise there is only one order, and the entries have it
        for entry in entries:
            row = entry & ROW_MASK
            buffers.label_entries[row] = entry
            value = values[row]
            buffers.sort_keys[row] = np.inf if math.isnan(value) else min(value, _LARGEST)
        quicksort(buffers.sort_keys, rows, buffers.sort_stack)
        for index in range(len(rows)):
            entries[index] = buffers.label_entries[int(rows[index]) & ROW_MASK]
    for index in range(len(rows)):
        row = entries[index] & ROW_MASK
        rows[index], weights[index] = row, buffers.weight_of_row[row]


@kernel(inline=True)
def sorted_column(
    columns: Columns, growth: GrowingTree, node: int, attribute: int, buffers: SplitBuffers
) -> SortedColumn:
    """A node's rows by one attribute. Those that miss it go to `missing_rows` and `totals`."""
    start, size = growth.row_buffer.spans[node, START], growth.row_buffer.spans[node, SIZE]
    entries = growth.entries[columns.numeric_index[attribute]][start : start + size]
    totals, known = buffers.totals, len(entries)
    for column in range(totals.shape[1]):
        totals[KNOWN, column], totals[UNKNOWN, column] = 0.0, 0.0
    while known and entries[known - 1] >> RANK_SHIFT == MISSING_RANK:
        known -= 1
    buffers.missing_rows[0] = len(entries) - known
    for index in range(known, len(entries)):
        row = buffers.missing_rows[1 + index - known] = entries[index] & ROW_MASK
        add_row(totals, UNKNOWN, row, buffers.weight_of_row[row], columns.classes, columns.targets)
    return SortedColumn(entries[:known], columns.cells[attribute], columns.min_gaps[attribute])


@kernel(inline=True)
def can_cut(column: SortedColumn, index: int) -> bool:
    below, above = column.entries[index - 1], column.entries[index]
    if below >> RANK_SHIFT != above >> RANK_SHIFT:
        return True
    min_gap, values = column.min_gap, column.values
    return min_gap > 0 and values[below & ROW_MASK] + min_gap < values[above & ROW_MASK]


@kernel(inline=True)
def allowed_cuts(column: SortedColumn, weight_of_row: Floats, min_weight: float) -> tuple[int, int]:
    """The first and last cuts that leave `min_weight` weight on each side."""
    entries = column.entries
    low, high = 0, len(entries)
    weight = 0.0
    while low < len(entries) and (low == 0 or min_weight - weight >= WEKA_EPSILON):
        weight += weight_of_row[entries[low] & ROW_MASK]
        low += 1
    weight = 0.0
    while high >= max(low, 1) and (high == len(entries) or min_weight - weight >= WEKA_EPSILON):
        high -= 1
        weight += weight_of_row[entries[high] & ROW_MASK]
    return max(low, 1), high


@kernel(inline=True)
def count_cuts(column: SortedColumn, low: int, high: int) -> int:
    count = 0
    if column.min_gap > 0:
        for index in range(low, high + 1):
            count += can_cut(column, index)
        return count
    below, above = column.entries[low - 1 : high], column.entries[low : high + 1]
    for index in range(len(above)):
        count += int(below[index] >> RANK_SHIFT != above[index] >> RANK_SHIFT)
    return count


@kernel(inline=True)
def midpoint(column: SortedColumn, index: int, strict: bool) -> float:
    """A threshold for cut `index`, under the test < if `strict` and <= otherwise."""
    below = float(column.values[column.entries[index - 1] & ROW_MASK])
    above = float(column.values[column.entries[index] & ROW_MASK])
    middle = (below + above) / 2
    if math.isinf(middle):
        middle = below / 2 + above / 2
    if below < middle < above:
        return middle
    return above if strict else below


@kernel
def fill_prefix_sums(column: SortedColumn, buffers: SplitBuffers) -> None:
    """Sum the class weights before each block of rows, and of the whole column in `totals`."""
    entries, prefix_sums, size = column.entries, buffers.prefix_sums, buffers.block_size
    blocks, weight_of_row = (len(entries) + size - 1) // size, buffers.weight_of_row
    for label in range(prefix_sums.shape[1]):
        for block in range(blocks + 1):
            prefix_sums[block, label] = 0.0
    for block in range(blocks):  # each is summed on its own, so that none waits for the last
        sums = prefix_sums[block + 1]
        for entry in entries[block * size : block * size + size]:
            sums[entry >> CLASS_SHIFT & CLASS_MASK] += weight_of_row[entry & ROW_MASK]
    for label in range(prefix_sums.shape[1]):
        running = 0.0
        for block in range(blocks + 1):
            running = prefix_sums[block, label] = running + prefix_sums[block, label]
        buffers.totals[KNOWN, label] = running


@kernel(inline=True)
def _set_sides(buffers: SplitBuffers, start: int, stop: int, measure: int, logs: Floats) -> _Sides:
    """Put the rows before block `start`, and those from block `stop` on, in `side_sums`."""
    sums, terms, prefix_sums = buffers.side_sums, buffers.side_terms, buffers.prefix_sums
    left, left_terms, right, right_terms = 0.0, 0.0, 0.0, 0.0
    for label in range(sums.shape[1]):
        below = prefix_sums[start, label]
        above = buffers.totals[KNOWN, label] - prefix_sums[stop, label]
        low, high = approximate_term(below, measure, logs), approximate_term(above, measure, logs)
        sums[0, label], sums[1, label], terms[0, label], terms[1, label] = below, above, low, high
        left, left_terms = left + below, left_terms + low
        right, right_terms = right + above, right_terms + high
    return left, left_terms, right, right_terms


@kernel(inline=True)
def _cut_lower_bound(sides: _Sides, measure: int, logs: Floats) -> float:
    left = side_lower_bound(sides[0], sides[1], measure, logs)
    return left + side_lower_bound(sides[2], sides[3], measure, logs)


@kernel(inline=True)
def _block_lower_bound(
    buffers: SplitBuffers, start: int, stop: int, measure: int, logs: Floats
) -> float:
    """No cut within blocks `start` to `stop` leaves less impurity than this."""
    sides = _set_sides(buffers, start, stop, measure, logs)
    bound, sums = _cut_lower_bound(sides, measure, logs), buffers.side_sums
    for label in range(sums.shape[1]):
        inside = buffers.prefix_sums[stop, label] - buffers.prefix_sums[start, label]
        if inside > WEKA_EPSILON:
            left = (sums[0, label] + inside) / (sides[0] + inside)
            right = (sums[1, label] + inside) / (sides[2] + inside)
            bound += inside * min_increase(min(max(left, right), 1.0), measure, logs)
    return bound


@kernel(inline=True)
def _move_left(
    entry: int, sides: _Sides, buffers: SplitBuffers, measure: int, logs: Floats
) -> _Sides:
    sums, terms = buffers.side_sums, buffers.side_terms
    label, weight = entry >> CLASS_SHIFT & CLASS_MASK, buffers.weight_of_row[entry & ROW_MASK]
    below, above = sums[0, label] + weight, sums[1, label] - weight
    low, high = approximate_term(below, measure, logs), approximate_term(above, measure, logs)
    left_terms = sides[1] + (low - terms[0, label])
    right_terms = sides[3] + (high - terms[1, label])
    sums[0, label], sums[1, label], terms[0, label], terms[1, label] = below, above, low, high
    return sides[0] + weight, left_terms, sides[2] - weight, right_terms


@kernel
def best_class_cut(
    column: SortedColumn,
    buffers: SplitBuffers,
    logs: Floats,
    low: int,
    high: int,
    measure: int,
    divisor: float,
    tolerance: float,
    floor: float,
) -> tuple[int, float]:
    """The best cut for a nominal class, with its sides in `branch_sums`. It needs the prefix sums.

    Gain is the decrease in total impurity over `divisor`, and must be above `floor`. Going up the
    column, a cut takes the lead only by more than `tolerance`.

    It is a branch and bound. Total impurity only rises as rows join a side, so no cut within a run
    of blocks beats the rows before the run, plus the rows after it, plus the least that its own
    rows add to either side. Most blocks are skipped on that bound.
    """
    entries, size = column.entries, buffers.block_size
    side_sums, cut_gains = buffers.side_sums, buffers.cut_gains
    first, last = low // size, high // size + 1
    before = impurity(buffers.totals, KNOWN, KNOWN + 1, measure, logs) / divisor
    reached = floor  # a few cuts are sampled first, for a gain that the others must beat
    stride = int(math.sqrt(max(last - first, 0))) + 1
    for block in range(first + stride, last, stride):
        if can_cut(column, block * size):
            sides = _set_sides(buffers, block, block, measure, logs)
            if _cut_lower_bound(sides, measure, logs) < (before - reached) * divisor:
                reached = max(reached, before - impurity(side_sums, 0, 2, measure, logs) / divisor)
    ignored = -np.inf if len(cut_gains) else reached - _MARGIN * tolerance - _ROUNDING
    leeway = np.inf if len(cut_gains) else _ROUNDING
    while True:
        best, best_gain, highest, settled = 0, -np.inf, ignored, False
        max_impurity = (before - highest + leeway) * divisor  # impurity, for a cut to matter
        block, step = first, 1  # the step doubles while blocks can be skipped, then halves
        while block < last:
            ahead = min(block + step, last)
            if _block_lower_bound(buffers, block, ahead, measure, logs) > max_impurity:
                block, step = ahead, 2 * step
                continue
            if ahead > block + 1:
                step = (ahead - block) // 2
                continue
            sides = _set_sides(buffers, block, block, measure, logs)
            for index in range(block * size, min(ahead * size, high + 1)):
                matters = _cut_lower_bound(sides, measure, logs) <= max_impurity
                if matters and index >= low and can_cut(column, index):
                    if measure == ENTROPY and not tolerance:
                        gain = before - conditional_entropy(side_sums, 2, logs)
                    else:
                        gain = before - impurity(side_sums, 0, 2, measure, logs) / divisor
                    if len(cut_gains):
                        cut_gains[index] = gain
                    settled = settled or gain - highest > tolerance
                    highest = max(highest, gain)
                    max_impurity = (before - highest + leeway) * divisor
                    if gain - best_gain > tolerance and gain > ignored:
                        best, best_gain = index, gain
                        for label in range(side_sums.shape[1]):
                            buffers.branch_sums[0, label] = side_sums[0, label]
                            buffers.branch_sums[1, label] = side_sums[1, label]
                sides = _move_left(int(entries[index]), sides, buffers, measure, logs)
            block, step = ahead, 1
        if highest <= floor and not len(cut_gains):
            return 0, 0.0
        if settled or ignored == -np.inf:
            return best, best_gain
        # The gain crept up by less than the tolerance, so an ignored cut could decide the lead.
        ignored = -np.inf


@kernel(inline=True)
def _side_variance(rows: float, total: float, squares: float) -> float:
    return abs((rows * squares - total * total) / (rows * rows))


@kernel
def best_m5_cut(column: SortedColumn, targets: Floats, low: int, high: int) -> tuple[int, float]:
    """The first cut that most lowers the fifth root of the variance. Every row weighs 1.

    That root magnifies what rounding leaves of a variance of 0, so the sums are in Weka's order.
    """
    entries, rows = column.entries, float(len(column.entries))
    total, squares = 0.0, 0.0
    left_total, left_squares, right_total, right_squares = 0.0, 0.0, 0.0, 0.0
    for index in range(len(entries)):
        value = targets[entries[index] & ROW_MASK]
        total, squares = total + value, squares + value * value
        if index < low - 1:
            left_total, left_squares = total, squares
        else:
            right_total, right_squares = right_total + value, right_squares + value * value
    before = math.pow(abs((squares - total * total / rows) / rows), 0.2)
    best, best_gain = 0, -np.inf
    for index in range(low, high + 1):
        value = targets[entries[index - 1] & ROW_MASK]
        left_total, left_squares = left_total + value, left_squares + value * value
        right_total, right_squares = right_total - value, right_squares - value * value
        if can_cut(column, index):
            left = math.pow(_side_variance(float(index), left_total, left_squares), 0.2)
            right = math.pow(_side_variance(rows - index, right_total, right_squares), 0.2)
            gain = before - index / rows * left - (rows - index) / rows * right
            if gain > best_gain:
                best, best_gain = index, gain
    return best, best_gain


@kernel
def best_mean_cut(
    column: SortedColumn, buffers: SplitBuffers, targets: Floats, low: int, high: int
) -> tuple[int, float]:
    """The first cut that leaves the least squared error about each side's mean.

    Its sides are left in `branch_sums`, and the column's sums in `totals`.
    """
    entries, weight_of_row = column.entries, buffers.weight_of_row
    cut_gains, sums = buffers.cut_gains, buffers.branch_sums
    weight, total, squares = 0.0, 0.0, 0.0
    for entry in entries:
        value, part = targets[entry & ROW_MASK], weight_of_row[entry & ROW_MASK]
        weight, total, squares = weight + part, total + value * part, squares + value * value * part
    known = buffers.totals[KNOWN]
    known[WEIGHT], known[SUM], known[SQUARES] = weight, total, squares
    before = squared_error(weight, total, squares)
    left_weight, left_total, left_squares = 0.0, 0.0, 0.0
    best, lowest = 0, np.inf
    for index in range(high + 1):
        if index >= low and can_cut(column, index):
            after = squared_error(left_weight, left_total, left_squares)
            after += squared_error(weight, total, squares)
            if len(cut_gains):
                cut_gains[index] = before - after
            if after < lowest:
                best, lowest = index, after
                sums[0, WEIGHT], sums[0, SUM] = left_weight, left_total
                sums[1, WEIGHT], sums[1, SUM] = weight, total
                sums[0, SQUARES], sums[1, SQUARES] = left_squares, squares
        value, part = targets[entries[index] & ROW_MASK], weight_of_row[entries[index] & ROW_MASK]
        left_weight, weight = left_weight + part, weight - part
        left_total, total = left_total + value * part, total - value * part
        square = value * (value * part)
        left_squares, squares = left_squares + square, squares - square
    return best, before - lowest


@kernel
def _push(heap: Matrix[Floats], size: int, key: float, weight: float) -> None:
    """Add to a heap of keys and weights that has its least key first."""
    while size and heap[(size - 1) // 2, 0] > key:
        parent = (size - 1) // 2
        heap[size, 0], heap[size, 1] = heap[parent, 0], heap[parent, 1]
        size = parent
    heap[size, 0], heap[size, 1] = key, weight


@kernel
def _drop_first(heap: Matrix[Floats], size: int) -> None:
    last, index = size - 1, 0
    while 2 * index + 1 < last:
        child = 2 * index + 1
        child += int(child + 1 < last and heap[child + 1, 0] < heap[child, 0])
        if heap[child, 0] >= heap[last, 0]:
            break
        heap[index, 0], heap[index, 1] = heap[child, 0], heap[child, 1]
        index = child
    heap[index, 0], heap[index, 1] = heap[last, 0], heap[last, 1]


@kernel
def _add_deviations(
    column: SortedColumn, buffers: SplitBuffers, targets: Floats, backwards: bool
) -> float:
    """Add to `cut_errors` the absolute error of the rows on one side of each cut.

    The running median lies between two heaps: the values above it, and the rest, negated.
    """
    entries, errors = column.entries, buffers.cut_errors
    lower, upper = buffers.heaps[0], buffers.heaps[1]
    lows, highs = 0, 0
    surplus, spread, error = 0.0, 0.0, 0.0  # lower weight less upper; upper sum less lower
    for step in range(len(entries)):
        index = len(entries) - 1 - step if backwards else step
        row = entries[index] & ROW_MASK
        value, weight = targets[row], buffers.weight_of_row[row]
        if lows and value > -lower[0, 0]:
            _push(upper, highs, value, weight)
            highs, surplus, spread = highs + 1, surplus - weight, spread + value * weight
        else:
            _push(lower, lows, -value, weight)
            lows, surplus, spread = lows + 1, surplus + weight, spread - value * weight
        while surplus < 0 and highs:
            value, weight = upper[0, 0], upper[0, 1]
            _drop_first(upper, highs)
            _push(lower, lows, -value, weight)
            highs, lows = highs - 1, lows + 1
            surplus, spread = surplus + 2 * weight, spread - 2 * value * weight
        while lows > 1 and surplus >= 2 * lower[0, 1]:
            value, weight = -lower[0, 0], lower[0, 1]
            _drop_first(lower, lows)
            _push(upper, highs, value, weight)
            highs, lows = highs + 1, lows - 1
            surplus, spread = surplus - 2 * weight, spread + 2 * value * weight
        error = spread - lower[0, 0] * surplus
        if backwards:
            errors[index] += error
        else:
            errors[index + 1] = error
    return error


@kernel
def best_median_cut(
    column: SortedColumn, buffers: SplitBuffers, targets: Floats, low: int, high: int
) -> tuple[int, float]:
    """The first cut that leaves the least absolute error about each side's median."""
    before = 0.0
    for side in range(2):
        before = _add_deviations(column, buffers, targets, side == 1)
    best, lowest = 0, np.inf
    for index in range(low, high + 1):
        if can_cut(column, index):
            if len(buffers.cut_gains):
                buffers.cut_gains[index] = before - buffers.cut_errors[index]
            if buffers.cut_errors[index] < lowest - 1e-12 * before:
                best, lowest = index, buffers.cut_errors[index]
    return best, before - lowest
