"""A dataset prepared once for any number of trees: every fold and every bag reuses its sorting."""

import math
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from algorithms.classifiers.trees.engine.impurity import (
    ENTROPY,
    SQUARED_ERROR,
    WEKA_EPSILON,
    x_log_x_table,
)
from algorithms.classifiers.trees.engine.tree_arrays import AT_MOST, Nodes, TreeArrays, cells_of
from algorithms.core.arrays import Flags, Floats, Indices, Matrix, frozen, frozen_indices, read_only
from algorithms.core.kernels import kernel
from algorithms.core.messages import Message, PukekoError
from algorithms.core.parallel import parallel_map
from algorithms.core.tie_order import weka_order
from algorithms.data.dataset import Dataset
from algorithms.stats.describe import safe_unit

# A sorted column lists rows by rising value of one numeric attribute, with missing values last.
# Each entry is `rank << RANK_SHIFT | class << CLASS_SHIFT | row`, so a scan reads memory in order.
# Values that may not be cut apart share a rank.
Entries: TypeAlias = NDArray[np.int64]
CLASS_SHIFT, RANK_SHIFT = 25, 37
ROW_MASK = (1 << CLASS_SHIFT) - 1
CLASS_MASK = (1 << (RANK_SHIFT - CLASS_SHIFT)) - 1
MISSING_RANK = ROW_MASK + 1
MAX_ROWS, MAX_CLASSES = ROW_MASK, CLASS_MASK
MAX_TREE_CELLS = 200_000_000  # in the nodes of one tree, or in its row buffer
MAX_ROWS_IN_WEKA_ORDER = 10_000

_MIN_ROWS_FOR_THREADS = 10_000
_MAX_ROWS_SORTED_STABLY = 400  # a slower sort, but one call
_SMALL_VARIANCE = 1e-7
_SAFE_OFFSET = 1e4  # times the range; past it, sums of squares lose the differences between rows


class Columns(NamedTuple):
    """The table as kernels read it."""

    cells: Matrix[Floats]  # attributes by rows
    inputs: Indices  # the attributes that may be tested
    label_counts: Indices  # attributes: how many labels each declares
    numeric_index: Indices  # attributes: which sorted column is its own; -1 unless it is numeric
    min_gaps: Floats  # attributes: `min_gap` if different values share a rank, and otherwise 0
    classes: Indices  # rows: the class label, or 0 if the class is a number
    targets: Floats  # rows: a numeric class in table units; empty for a nominal one
    logs: Floats  # see `x_log_x_table`


class LabelOffsets(NamedTuple):
    """The layout of one array that holds every nominal input's table of labels by classes.

    Each table has one more label, for missing values.
    """

    starts: NDArray[np.int64]  # attributes: where its table begins
    of_rows: Matrix[NDArray[np.uint32]]  # rows by nominal inputs: where its label's weights begin


class SortedTable:
    """A dataset with each numeric input sorted. Only values over `min_gap` apart are cut apart.

    A numeric class is held in table units, (value - origin) / unit, which is the value itself
    unless sums of its squares would overflow or cancel.
    """

    def __init__(self, data: Dataset, min_gap: float = 0.0) -> None:
        _check_size(data)
        self.data, self.header = data, data.header
        self.is_nominal = data.class_attribute.is_nominal
        self.width = data.class_count if self.is_nominal else 3  # of a row of sums
        self.measure = ENTROPY if self.is_nominal else SQUARED_ERROR  # the usual one
        self.origin, self.unit = (0.0, 1.0) if self.is_nominal else _origin_and_unit(data)
        self.usable = ~np.isnan(data.target) & (data.weights > 0)
        if self.is_nominal:
            classes, targets = np.fmax(data.target, 0).astype(np.int32), np.empty(0)
        else:
            classes = np.zeros(len(data), dtype=np.int32)
            targets = data.target / self.unit - self.origin / self.unit
        numeric = [i for i in data.inputs if data.attributes[i].is_numeric]
        numeric_index, min_gaps = np.full(len(data.attributes), -1), np.zeros(len(data.attributes))
        numeric_index[numeric] = range(len(numeric))
        entries = np.empty((len(numeric), len(data)), dtype=np.int64)

        def sort(column: int) -> None:
            values, index = data.columns[column], numeric_index[column]
            min_gaps[column] = min_gap * _sort_column(values, classes, min_gap, entries[index])

        if len(data) >= _MIN_ROWS_FOR_THREADS:
            parallel_map(sort, numeric)
        else:
            for column in numeric:
                sort(column)
        label_counts = [len(attribute.labels) for attribute in data.attributes]
        self.max_branches = max(3, *label_counts)
        self.entries: Entries = read_only(entries)  # numeric inputs by rows
        self.columns = Columns(
            cells=cells_of(data),
            inputs=frozen_indices(data.inputs),
            label_counts=frozen_indices(label_counts),
            numeric_index=frozen_indices(numeric_index),
            min_gaps=frozen(min_gaps),
            classes=frozen_indices(classes),
            targets=frozen(targets),
            logs=x_log_x_table(len(data) + 2 if self.is_nominal else 0),
        )

    def weighted(self, weights: Floats) -> "SortedTable":
        """The same sorting with other row weights, as a bag or a round of boosting needs."""
        table = copy(self)
        table.data = self.data.with_weights(weights)
        vars(table).pop("adds_exactly", None)
        table.usable = ~np.isnan(self.data.target) & (table.data.weights > 0)
        return table

    @property
    def all_rows(self) -> Indices:
        return np.arange(len(self.data), dtype=np.int32)

    @cached_property
    def nominal_inputs(self) -> Indices:
        return np.asarray(self.columns.inputs[self.columns.numeric_index[self.columns.inputs] < 0])

    @cached_property
    def offsets(self) -> LabelOffsets:
        cells, labels, nominal = self.columns.cells, self.columns.label_counts, self.nominal_inputs
        sizes = np.zeros(len(labels) + 1, dtype=np.int64)
        sizes[1:][nominal] = labels[nominal] + 1
        starts = np.cumsum(sizes * self.width)
        check_capacity(int(starts[-1]))
        of_rows = np.empty((len(self.data), len(nominal)), dtype=np.uint32)
        for index, i in enumerate(nominal):
            of_rows[:, index] = starts[i] + self.width * np.fmin(cells[i], labels[i])
        return LabelOffsets(starts, of_rows)

    @cached_property
    def variance(self) -> float:
        """Of a numeric class, in table units; 1 for a nominal one."""
        known = self.columns.targets[~np.isnan(self.columns.targets)]
        return float(known.var()) if len(known) else 1.0

    @property
    def min_gain(self) -> float:
        """Weka's threshold for a gain, lowered for a class of numbers too small to reach it."""
        return WEKA_EPSILON * (self.variance if self.variance < _SMALL_VARIANCE else 1.0)

    @cached_property
    def adds_exactly(self) -> bool:
        """Whether every sum is of whole numbers, so that its order cannot matter."""
        return _adds_exactly(self.data)

    @property
    def needs_weka_order(self) -> bool:
        """Whether the order of a sum can settle a tie, on a table that a lab might use."""
        return len(self.data) <= MAX_ROWS_IN_WEKA_ORDER and not self.adds_exactly

    def order_ties_as_weka(self, rows: Indices, root_entries: Entries) -> None:
        """In the sorted columns of a root, put equal values as Weka's quicksort leaves them."""
        entry_of_row = np.empty(len(self.data), dtype=np.int64)
        for index, column in enumerate(np.flatnonzero(self.columns.numeric_index >= 0)):
            entries = root_entries[index, : len(rows)]
            entry_of_row[entries & ROW_MASK] = entries
            values = self.columns.cells[column, rows]
            ranks = np.where(np.isnan(values), np.nan, np.searchsorted(np.sort(values), values))
            entries[:] = entry_of_row[rows[weka_order(ranks)]]

    def in_class_units(self, values: Floats, power: int) -> Floats:
        """Errors in table units to this `power`, in the units of the class itself."""
        with np.errstate(over="ignore"):
            return np.ldexp(values, power * (math.frexp(self.unit)[1] - 1))

    def labelled(self, rows: Indices) -> Indices:
        """Those of the rows that a tree can learn from, in the same order."""
        return np.asarray(rows[self.usable[rows]], dtype=np.int32)

    def chosen(self, rows: Indices) -> Flags:
        flags = np.zeros(len(self.data), dtype=np.bool_)
        flags[rows] = True
        return flags

    def value_at_most(self, column: int, cut: float, trained: Flags) -> float:
        """J48's threshold: the largest value of a training row that is not above the cut."""
        return value_at_most(self.columns, self.entries, trained, column, cut)

    def with_cuts_at_values(self, arrays: TreeArrays, trained: Flags) -> TreeArrays:
        nodes = arrays.nodes()
        _move_cuts(self.columns, self.entries, trained, nodes)
        return replace(arrays, cuts=nodes.cuts)


def leaves_weka_order(data: Dataset) -> bool:
    """Whether the order of a sum can settle a tie, on a table too large to follow Weka's."""
    return len(data) > MAX_ROWS_IN_WEKA_ORDER and not _adds_exactly(data)


def _adds_exactly(data: Dataset) -> bool:
    whole = not any((np.floor(array) < array).any() for array in (data.weights, data.target))
    return whole and not any(data.missing_counts[column] for column in data.inputs)


def check_capacity(cells: int) -> None:
    if cells > MAX_TREE_CELLS:
        raise PukekoError(
            Message(
                "The tree would be too large to hold. Remove attributes with very many labels, "
                "replace missing values, or ask for more rows in each leaf."
            )
        )


def _check_size(data: Dataset) -> None:
    if len(data) > MAX_ROWS or data.class_count > MAX_CLASSES:
        raise PukekoError(
            Message(
                "A tree can learn from at most {rows} rows and {classes} classes.",
                rows=MAX_ROWS,
                classes=MAX_CLASSES,
            )
        )


def _origin_and_unit(data: Dataset) -> tuple[float, float]:
    known = data.target[~np.isnan(data.target)]
    if np.isinf(known).any():
        name = data.class_attribute.name
        raise PukekoError(Message("A tree cannot predict {name}: it holds infinity.", name=name))
    if not len(known):
        return 0.0, 1.0
    low, high = float(known.min()), float(known.max())
    size = max(abs(low), abs(high))
    return (low if size > _SAFE_OFFSET * (high - low) else 0.0), safe_unit(size)


def _sort_column(values: Floats, classes: Indices, min_gap: float, entries: Entries) -> bool:
    """Fill `entries`, and say whether different values came to share a rank."""
    if len(values) <= _MAX_ROWS_SORTED_STABLY:
        entries[:] = values.argsort(kind="stable")
        return _finish_entries(frozen(values), classes, min_gap, entries)
    missing = np.isnan(values)
    rows = np.flatnonzero(~missing)  # NumPy's quickest sort is only for arrays without NaN
    rows = rows[np.argsort(values[rows])]
    _rank_rows(frozen(values), rows, entries)
    # Equal values go in row order, so that sums round alike on every processor.
    entries[: len(rows)].sort()
    entries[len(rows) :] = np.flatnonzero(missing)
    return _finish_entries(frozen(values), classes, min_gap, entries)


@kernel
def _rank_rows(values: Floats, rising: NDArray[np.int64], entries: Entries) -> None:
    rank = 0
    for index in range(len(rising)):
        rank += int(values[rising[max(index - 1, 0)]] < values[rising[index]])
        entries[index] = rank << RANK_SHIFT | rising[index]


@kernel
def _finish_entries(values: Floats, classes: Indices, min_gap: float, entries: Entries) -> bool:
    """Give each row its class, and a rank that rises only over a gap."""
    rank, below, shared = 0, np.inf, False
    for index in range(len(entries)):
        row = entries[index] & ROW_MASK
        value = values[row]
        apart = below + min_gap < value
        shared |= below < value and not apart
        rank = rank + int(apart) if value == value else MISSING_RANK
        entries[index], below = rank << RANK_SHIFT | int(classes[row]) << CLASS_SHIFT | row, value
    return bool(shared)


@kernel
def copy_chosen(entries: Matrix[Entries], chosen: Flags, copies: Matrix[Entries]) -> None:
    """Copy the chosen rows of each sorted column, in order. `copies` needs one item to spare."""
    for column in range(len(entries)):
        kept, count = copies[column], 0
        for entry in entries[column]:
            kept[count] = entry
            count += int(chosen[entry & ROW_MASK])


@kernel
def value_at_most(
    columns: Columns, every_column: Matrix[Entries], trained: Flags, attribute: int, cut: float
) -> float:
    entries, values = every_column[columns.numeric_index[attribute]], columns.cells[attribute]
    low, high = 0, len(entries)
    while low < high:
        middle = (low + high) // 2
        if values[entries[middle] & ROW_MASK] <= cut:
            low = middle + 1
        else:
            high = middle
    while not trained[entries[low - 1] & ROW_MASK]:
        low -= 1
    return float(values[entries[low - 1] & ROW_MASK])


@kernel
def _move_cuts(columns: Columns, entries: Matrix[Entries], trained: Flags, nodes: Nodes) -> None:
    for node in range(len(nodes.tests)):
        if nodes.tests[node] == AT_MOST:
            attribute, cut = nodes.attributes[node], nodes.cuts[node]
            nodes.cuts[node] = value_at_most(columns, entries, trained, attribute, cut)
