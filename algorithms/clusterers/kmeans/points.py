"""A table made ready for k-means: its rows as points, and the sums that give the centres."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from algorithms.clusterers.base import check_label_counts, extremes
from algorithms.core.arrays import (
    Flags,
    Floats,
    Indices,
    Matrix,
    divided,
    frozen_indices,
    read_only,
)
from algorithms.core.kernels import kernel
from algorithms.core.parallel import parallel_map, row_blocks
from algorithms.data.dataset import Dataset
from algorithms.distances.minkowski import MinkowskiSpace, NormalizableDistance

_BLOCK_CELLS = 65_536
_TABLE_CELLS = 2_000_000
MAX_SLOTS = 50_000_000  # over all clusters
NUMBER = -1  # in place of a count of labels
_KERNEL_FROM_CELLS = 150_000


class EncodedPoints:
    """The rows as a distance sees them: only its `columns`, scaled if it normalises.

    Centres stay in the data's own units, all attributes by clusters; `encode` makes points of them.
    """

    def __init__(self, data: Dataset, space: MinkowskiSpace) -> None:
        self.data, self.space = data, space
        self.columns = np.array(space.columns, dtype=np.intp)

    @classmethod
    def of(cls, data: Dataset, distance: NormalizableDistance) -> "EncodedPoints":
        return cls(data, distance.train(extremes(data)))

    @cached_property
    def centroid_sums(self) -> "CentroidSums":
        return CentroidSums(self.data)

    @cached_property
    def by_attribute(self) -> Floats:
        """Attributes by rows."""
        return self._encoded(slice(None))

    @cached_property
    def by_row(self) -> Floats:
        """Rows by attributes, for passes that touch only some rows."""
        table = np.empty((len(self.data), len(self.columns)))

        def fill(part: slice) -> None:
            for block in _blocks(part, max(256, _BLOCK_CELLS // max(len(self.columns), 1))):
                table[block] = self._encoded(block).T

        parallel_map(fill, row_blocks(len(table)))
        return read_only(table)

    def values(self, rows: Indices | list[int]) -> Floats:
        """Some rows as centres."""
        return np.array([column[rows] for column in self.data.columns])

    def encode(self, centres: Floats) -> Floats:
        return self.space.encode(centres[self.columns])

    def distance_blocks(self, centres: Floats) -> Iterator[Floats]:
        """Centres by rows, a block of rows at a time: distances before their root is taken."""
        encoded = self.encode(centres)
        for block in _blocks(slice(0, len(self.data)), 1 + _TABLE_CELLS // centres.shape[1]):
            yield self.space.compared_table(encoded, self.by_attribute[:, block])

    def nearest(self, centres: Floats) -> Indices:
        """Each row's nearest centre; the first on a tie, as in Weka."""
        found = [table.argmin(axis=0) for table in self.distance_blocks(centres)]
        return np.concatenate(found, dtype=np.int32)

    def nearest_with_distances(self, centres: Floats) -> tuple[Indices, Floats]:
        """Like `nearest`, but judged after the root is taken, and with the distances."""
        tables = map(self.space.distances, self.distance_blocks(centres))
        nearest, lengths = zip(*((t.argmin(axis=0), t.min(axis=0)) for t in tables), strict=True)
        return np.concatenate(nearest, dtype=np.int32), np.concatenate(lengths)

    def _encoded(self, rows: slice) -> Floats:
        values = np.array([self.data.columns[column][rows] for column in self.columns])
        return self.space.encode(values.reshape(len(self.columns), len(self.data.weights[rows])))


def _blocks(part: slice, size: int) -> Iterator[slice]:
    return (slice(at, min(at + size, part.stop)) for at in range(part.start, part.stop, size))


class CentroidSums:
    """Makes and reads `sums` arrays, clusters by slots, from which the centres come.

    A number has two slots, its weighted sum and its missing weight. A nominal attribute has a slot
    for each label and one for missing. The last slot is the cluster's weight.
    """

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.labels = frozen_indices(
            [len(each.labels) if each.is_nominal else NUMBER for each in data.attributes]
        )
        widths = np.where(self.labels == NUMBER, 2, self.labels + 1)
        self.starts = frozen_indices(np.cumsum(widths) - widths)
        self.slots = int(widths.sum()) + 1
        self.numeric: Flags = self.labels == NUMBER
        self._sum_slots = self.starts[self.numeric].astype(np.intp)
        self._slot_attributes = np.repeat(np.arange(len(widths)), widths)
        self._slot_offsets = np.arange(self.slots - 1) - self.starts[self._slot_attributes]

    def empty(self, count: int) -> Floats:
        check_label_counts(count, self.slots, MAX_SLOTS)
        return np.zeros((count, self.slots))

    def add_up(self, clusters: Indices, count: int, order: Indices) -> Floats:
        """Add the rows in the given order, since the last bit of a centre can decide a tie."""
        data, sums = self.data, self.empty(count)
        if len(data) * len(data.columns) < _KERNEL_FROM_CELLS:
            slots, amounts = self._cells
            places = slots.take(order, axis=0) + (clusters.take(order) * self.slots)[:, None]
            flat = np.bincount(places.ravel(), amounts.take(order, axis=0).ravel(), sums.size)
            return np.asarray(flat, dtype=np.float64).reshape(sums.shape)
        groups, rows = frozen_indices(clusters.take(order)), frozen_indices(order)
        for values, start, labels in zip(data.columns, self.starts, self.labels, strict=True):
            _add_column(values, data.weights, rows, groups, int(start), int(labels), sums)
        sums[:, -1] = np.bincount(groups, data.weights.take(order), count)
        return sums

    def centres(self, sums: Floats) -> Floats:
        """Means and commonest labels, attributes by clusters; NaN where missing prevails."""
        centres = np.empty((len(self.labels), len(sums)))
        if len(self._sum_slots) < len(centres):
            counts = sums[:, :-1]
            most = np.maximum.reduceat(counts, self.starts, axis=1)
            commonest = counts == most[:, self._slot_attributes]
            places = np.where(commonest, self._slot_offsets, self.slots)
            first = np.minimum.reduceat(places, self.starts, axis=1)
            centres[:] = np.where(first == self.labels, np.nan, first).T
        known = sums[:, -1:] - sums[:, self._sum_slots + 1]
        centres[self.numeric] = divided(sums[:, self._sum_slots], known, np.nan).T
        return centres

    def label_counts(self, sums: Floats, column: int) -> Floats:
        """Clusters by labels, with missing last."""
        return sums[:, self.starts[column] : self.starts[column] + self.labels[column] + 1]

    @cached_property
    def _cells(self) -> tuple[NDArray[np.intp], Floats]:
        """`add_cell` for a whole small table at once: each cell's slot, and what it adds."""
        values, weights = self.data.stacked().T, self.data.weights[:, None]
        missing = np.isnan(values)
        places = np.where(self.numeric, missing, np.where(missing, self.labels, values))
        amounts = np.where(self.numeric & ~missing, values, 1.0) * weights
        last = np.full((len(values), 1), self.slots - 1)
        slots = np.hstack([(self.starts + places).astype(np.intp), last])
        return np.ascontiguousarray(slots), np.ascontiguousarray(np.hstack([amounts, weights]))


@kernel(inline=True)
def add_cell(
    sums: Matrix[Floats], cluster: int, start: int, labels: int, value: float, weight: float
) -> None:
    if labels == NUMBER and not math.isnan(value):
        sums[cluster, start] += value * weight
    else:
        sums[cluster, start + (abs(labels) if math.isnan(value) else int(value))] += weight


@kernel
def _add_column(
    values: Floats,
    weights: Floats,
    rows: Indices,
    clusters: Indices,
    start: int,
    labels: int,
    sums: Matrix[Floats],
) -> None:
    for place in range(len(rows)):
        row = np.uint32(rows[place])
        add_cell(sums, np.uint32(clusters[place]), start, labels, values[row], weights[row])  # type: ignore[arg-type]
