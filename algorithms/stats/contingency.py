"""Contingency tables: the weight of the rows that have each pair of values, and chi-squared.

`cross_table` is the whole table, and `CrossCounts` only its occupied cells. A `Tally` counts any
column against the class, and `TableCounter` prepares those once for all folds.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Floats, Indices, Matrix, frozen, frozen_indices
from algorithms.core.kernels import kernel
from algorithms.core.parallel import parallel_map
from algorithms.data.dataset import Dataset

_MOST_DENSE_CELLS = 4_000_000


def cross_table(
    down: Indices | Floats,
    across: Indices | Floats,
    shape: tuple[int, int],
    weights: Floats | None = None,
) -> Floats:
    """The table of two columns of label numbers, none missing. Weights are added in row order."""
    cells = (down.astype(np.intp) * shape[1] + across).astype(np.intp, copy=False)
    return np.bincount(cells, weights, math.prod(shape)).astype(np.float64).reshape(shape)


def expected_counts(table: Floats) -> Floats:
    """What independence would put in each cell: row total × column total / grand total."""
    products: Floats = np.outer(table.sum(axis=1), table.sum(axis=0))
    return products / (float(table.sum()) or 1.0)


def observed_and_expected(table: Floats) -> tuple[Floats, Floats]:
    """The cells, row by row, without those of empty rows and columns."""
    expected = expected_counts(table)
    return table[expected > 0], expected[expected > 0]


def chi_squared(table: Floats) -> float:
    """Pearson's statistic Σ(o − e)²/e, without Yates's correction."""
    observed, expected = observed_and_expected(table)
    return float(((observed - expected) ** 2 / expected).sum())


@dataclass(frozen=True, eq=False)
class CrossCounts:
    """The cells of a contingency table that hold anything, on the rows that have both labels."""

    rows: Indices
    columns: Indices
    observed: Floats

    @classmethod
    def of(cls, data: Dataset, first: Indices, second: Indices) -> "CrossCounts":
        """From two columns' codes."""
        width = int(second.max(initial=0)) + 2
        cells = (first + 1).astype(np.intp) * width + (second + 1)
        weights = data.weights if data.is_weighted else None
        if cells.max(initial=0) < min(_MOST_DENSE_CELLS, 100 * len(cells)):
            counts = np.bincount(cells, weights)
            places = np.arange(len(counts))
        else:
            places, numbers = np.unique(cells, return_inverse=True)
            counts = np.bincount(numbers, weights)
        rows, columns = (np.array(np.divmod(places, width)) - 1).astype(np.int32)
        kept = (rows >= 0) & (columns >= 0) & (counts > 0)
        return cls(rows[kept], columns[kept], counts[kept].astype(np.float64))

    @property
    def margins(self) -> tuple[Floats, Floats]:
        down, across = (np.bincount(codes, self.observed) for codes in (self.rows, self.columns))
        return down.astype(np.float64), across.astype(np.float64)

    @property
    def shape(self) -> tuple[int, int]:
        """The labels that occur on each side."""
        down, across = self.margins
        return int(np.count_nonzero(down)), int(np.count_nonzero(across))

    @property
    def freedom(self) -> int:
        return math.prod(max(size - 1, 0) for size in self.shape)

    @property
    def chi_squared(self) -> float:
        """Σ(o − e)²/e, rearranged so that the empty cells need not be visited."""
        down, across = self.margins
        ratios = self.observed**2 / (down[self.rows] * across[self.columns])
        return max(float(self.observed.sum() * (ratios.sum() - 1)), 0.0)

    @property
    def cramers_v(self) -> float:
        if not self.freedom:
            return math.nan
        return math.sqrt(self.chi_squared / (float(self.observed.sum()) * (min(self.shape) - 1)))

    @property
    def p_value(self) -> float:
        from scipy.special import chdtrc

        return float(chdtrc(self.freedom, self.chi_squared)) if self.freedom else math.nan


@dataclass(frozen=True, eq=False)
class Tally:
    """The distinct pairs of value and class, by rising value with missing last.

    A pair that none of the counted rows has keeps its place, with weight 0.
    """

    values: Floats
    classes: Indices
    weights: Floats
    known: int  # the pairs whose value is not missing
    class_count: int

    def known_part(self) -> tuple[Floats, Indices, Floats]:
        return self.values[: self.known], self.classes[: self.known], self.weights[: self.known]

    def by_label(self, labels: int) -> Floats:
        """Labels by classes, for a nominal column."""
        values, classes, weights = self.known_part()
        return cross_table(values, classes, (labels, self.class_count), weights)

    def missing_by_class(self) -> Floats:
        rest = slice(self.known, None)
        counts = np.bincount(self.classes[rest], self.weights[rest], self.class_count)
        return counts.astype(np.float64)


class ColumnCounter:
    """Rows with an unknown class are never counted."""

    def __init__(self, data: Dataset, column: int, classes: Indices) -> None:
        values = data.columns[column]
        self._weights, self._is_weighted = data.weights, data.is_weighted
        self._class_count = data.class_count
        pair_of_row = np.empty(len(data), dtype=np.int32)
        attribute, most = data.attributes[column], len(data)
        if attribute.is_nominal and not np.isnan(values).any():  # NaN has many bit patterns
            most = min(most, (len(attribute.labels) + 1) * data.class_count)  # 0 has two
        slots = np.zeros(2 << most.bit_length(), dtype=np.int32)
        bits = frozen(values).view(np.int64)
        found = np.empty((len(data), 2), dtype=np.int64)
        pairs = _number_pairs(bits, classes, slots, found, pair_of_row)
        firsts = found[:pairs, 0].copy().view(np.float64)
        # NumPy's quick sort gives way to a slow one if it meets a NaN.
        missing = np.isnan(firsts)
        known = np.flatnonzero(~missing)
        order = np.append(known[np.argsort(firsts[known])], np.flatnonzero(missing))
        self._values = frozen(firsts[order])
        self._classes = frozen_indices(found[:pairs, 1][order])
        places = np.full(pairs + 1, -1, dtype=np.int32)  # the last is for an unknown class
        places[order] = np.arange(pairs, dtype=np.int32)
        self._pair_of_row = places.take(pair_of_row)
        self._known = len(known)

    def tally(self, rows: Indices | None = None, *, others: Indices | None = None) -> Tally:
        """Of `rows`, or of every row. Naming all the `others` lets a large fold subtract them."""
        if rows is None:
            weights = self._totals
        elif others is None or self._is_weighted:
            weights = self._count(rows)
        else:
            weights = self._totals.copy()
            _add_rows(self._pair_of_row, frozen_indices(others), self._weights, -1.0, weights)
        return Tally(self._values, self._classes, frozen(weights), self._known, self._class_count)

    @cached_property
    def _totals(self) -> Floats:
        return self._count(np.arange(len(self._weights), dtype=np.int32))

    def _count(self, rows: Indices) -> Floats:
        weights, each = np.zeros(len(self._values)), 0.0 if self._is_weighted else 1.0
        _add_rows(self._pair_of_row, frozen_indices(rows), self._weights, each, weights)
        return weights


class TableCounter:
    """A counter for each input."""

    def __init__(self, data: Dataset) -> None:
        self._rows = len(data)
        classes = data.codes(data.index_of(data.class_attribute.name))
        self._counters = parallel_map(lambda i: ColumnCounter(data, i, classes), data.inputs)

    @classmethod
    def of(cls, data: Dataset) -> "TableCounter":
        """Made once for a table, since a run counts it for its model and again for its folds."""
        if data not in _counters:
            _counters[data] = cls(data)
        return _counters[data]

    def tallies(self, train: Indices | None = None, test: Indices | None = None) -> list[Tally]:
        """Of a fold's training rows, or of every row."""
        others = None
        if train is not None and test is not None and len(train) + len(test) == self._rows:
            others = np.sort(test) if len(test) < len(train) else None
        return [counter.tally(train, others=others) for counter in self._counters]


_counters: WeakKeyDictionary[Dataset, TableCounter] = WeakKeyDictionary()


@kernel
def _number_pairs(
    bits: NDArray[np.int64],
    classes: Indices,
    slots: Indices,
    found: Matrix[NDArray[np.int64]],
    pair_of_row: Indices,
) -> int:
    """Number the distinct pairs through a hash table; a slot holds a pair's number plus one."""
    mask = len(slots) - 1
    pairs = 0
    for row in range(len(bits)):
        value, label = int(bits[row]), int(classes[row])
        if label < 0:
            pair_of_row[row] = -1
            continue
        mixed = ((value ^ (value >> 32) ^ (value >> 45)) & 0xFFFFFFFF) + label * 0x9E3779B1
        slot = ((mixed * 0x2545F4914F6CDD1D) >> 30) & mask
        pair = int(slots[slot]) - 1
        while pair >= 0 and (found[pair, 0] != value or found[pair, 1] != label):
            slot = (slot + 1) & mask
            pair = int(slots[slot]) - 1
        if pair < 0:
            pair = pairs
            pairs += 1
            slots[slot] = pairs
            found[pair, 0] = value
            found[pair, 1] = label
        pair_of_row[row] = pair
    return pairs


@kernel
def _add_rows(
    pair_of_row: Indices, rows: Indices, weights: Floats, each: float, totals: Floats
) -> None:
    """Add `each` for a row, or the row's own weight if that is 0."""
    for row in rows:
        pair = pair_of_row[row]
        if pair >= 0:
            totals[pair] += each if each else weights[row]
