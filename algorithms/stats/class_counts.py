"""How much weight each value of a column has in each class, counted once for all folds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Floats, Indices, frozen, frozen_indices
from algorithms.core.kernels import kernel
from algorithms.core.parallel import parallel_map
from algorithms.data.dataset import Dataset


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
        cells = values.astype(np.intp) * self.class_count + classes
        counts = np.bincount(cells, weights, labels * self.class_count)
        return counts.astype(np.float64).reshape(labels, self.class_count)

    def missing_by_class(self) -> Floats:
        rest = slice(self.known, None)
        counts = np.bincount(self.classes[rest], self.weights[rest], self.class_count)
        return counts.astype(np.float64)


class ColumnCounter:
    """Rows with an unknown class are never counted."""

    def __init__(self, data: Dataset, column: int, classes: Indices) -> None:
        values = data.columns[column]
        self._data = data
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
        elif others is None or self._data.is_weighted:
            weights = self._count(rows)
        else:
            weights = self._totals.copy()
            _add_rows(self._pair_of_row, frozen_indices(others), self._data.weights, -1.0, weights)
        classes = self._data.class_count
        return Tally(self._values, self._classes, frozen(weights), self._known, classes)

    @cached_property
    def _totals(self) -> Floats:
        return self._count(np.arange(len(self._data), dtype=np.int32))

    def _count(self, rows: Indices) -> Floats:
        weights, each = np.zeros(len(self._values)), 0.0 if self._data.is_weighted else 1.0
        _add_rows(self._pair_of_row, frozen_indices(rows), self._data.weights, each, weights)
        return weights


class TableCounter:
    """A counter for each input."""

    def __init__(self, data: Dataset) -> None:
        self._rows = len(data)
        classes = data.codes(data.index_of(data.class_attribute.name))
        self._counters = parallel_map(lambda i: ColumnCounter(data, i, classes), data.inputs)

    def tallies(self, train: Indices | None = None, test: Indices | None = None) -> list[Tally]:
        """Of a fold's training rows, or of every row."""
        others = None
        if train is not None and test is not None and len(train) + len(test) == self._rows:
            others = np.sort(test) if len(test) < len(train) else None
        return [counter.tally(train, others=others) for counter in self._counters]


@kernel(plain_below=20_000)
def _number_pairs(
    bits: NDArray[np.int64],
    classes: Indices,
    slots: Indices,
    found: NDArray[np.int64],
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


@kernel(plain_below=20_000)
def _add_rows(
    pair_of_row: Indices, rows: Indices, weights: Floats, each: float, totals: Floats
) -> None:
    """Add `each` for a row, or the row's own weight if that is 0."""
    for row in rows:
        pair = pair_of_row[row]
        if pair >= 0:
            totals[pair] += each if each else weights[row]
