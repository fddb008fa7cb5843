"""Lloyd's iteration for large tables: the same clusters, from a fraction of the distances.

A row's margin is how much farther its second nearest centre is than its nearest. It keeps its
centre until the centres have drifted by that much (Hamerly, 2010). Centres are updated from the
rows that move, so they are a few bits off the ordered sums. Only when a margin is within rounding
are the exact centres made, and that row decided by them.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np

from algorithms.clusterers.kmeans.fit import Lloyd, centres_of
from algorithms.clusterers.kmeans.points import EncodedPoints, add_cell
from algorithms.core.arrays import Flags, Floats, Indices, Matrix, flagged, frozen, frozen_indices
from algorithms.core.kernels import kernel
from algorithms.core.parallel import parallel_map, row_blocks
from algorithms.distances.minkowski import NUMBER, NUMBER_OR_MISSING, MetricParameters, compare_run

_BOUNDS_FROM_CELLS = 150_000
_TILE = 128  # rows measured together
_THREADS_FROM = 2_000_000  # differences in the last pass
_TOLERANCE = 1e-10  # far above the rounding error of a centre, as a share of its size

# A tile's row numbers; its points, attributes by rows; and for each row its distance to the centre
# in hand, the least, the second least, and the nearest centre.
_Scratch: TypeAlias = tuple[Indices, Matrix[Floats], Matrix[Floats]]


def k_means_run(points: EncodedPoints, centres: Floats, order: Indices) -> Lloyd:
    """The quicker way to run k-means on this table."""
    return (HamerlyLloyd if is_large(points) else Lloyd)(points, centres, order)


def is_large(points: EncodedPoints) -> bool:
    return len(points.data) * len(points.columns) >= _BOUNDS_FROM_CELLS


def nearest_centres(points: EncodedPoints, centres: Floats) -> Indices:
    """`EncodedPoints.nearest`, by the quicker way for this table."""
    if is_large(points):
        return _nearest_compiled(points, centres, rooted=False)[0]
    return points.nearest(centres)


class HamerlyLloyd(Lloyd):
    """Gives the same bits as `Lloyd`, but measures only the rows that may have moved."""

    def __init__(self, points: EncodedPoints, centres: Floats, order: Indices) -> None:
        super().__init__(points, centres, order)
        space, data, centroid_sums = points.space, points.data, points.centroid_sums
        self._metric = metric = _metric_for(points, centres)
        self._slots = centroid_sums.starts[points.columns], centroid_sums.labels[points.columns]
        _power, kinds, lows, highs = metric
        # Whether the centres can be updated from the rows that move, without adding up all rows.
        self._incremental = not (data.is_weighted or NUMBER_OR_MISSING in kinds)
        ends = np.maximum(np.abs(space.lows), np.abs(space.highs))
        if space.normalise:
            ends = ends / np.where(space.widths > 0, space.widths, np.inf)
        self._spans = np.where(space.nominal, 1.0, highs - lows)[:, None]
        self._nominal = ~centroid_sums.numeric[points.columns]
        self._has_numbers = bool((kinds == NUMBER).any())
        self._tolerance = _TOLERANCE * (1 + float(ends[np.isfinite(ends)].sum()))
        self._encoded = points.encode(centres)
        self._exact = True  # whether `_encoded` has the ordered sums' bits
        self._centres_stale = False  # whether `_centres` and `sums` lag behind `clusters`
        self._exact_sums = self.sums  # in Weka's order, as at `_summed_clusters`
        self._summed_clusters: Indices | None = None
        self._running_sums = np.zeros_like(self.sums)  # in the units of points
        self._assigned = np.full(len(order), -1, dtype=np.int32)
        self._margins = np.full(len(order), -np.inf)  # plus the drift when last measured
        # For each cluster, over all iterations: its centre's moves plus the largest other's.
        self._drifts = np.zeros(len(self.sums))
        self._measured = len(order)

    @property
    def centres(self) -> Floats:
        if self._centres_stale:
            self._add_up_changed()
            self._centres_stale = False
        return self._centres

    def _add_up_changed(self) -> None:
        """Remake the exact centres of only the clusters whose rows have changed."""
        count, clusters = len(self.sums), self.clusters
        changed = np.ones(count, dtype=np.bool_)
        if self._summed_clusters is not None:
            moved = np.flatnonzero(self._summed_clusters != clusters)
            changed[:] = False
            changed[clusters[moved]] = changed[self._summed_clusters[moved]] = True
        rows = self.order[changed.take(clusters).take(self.order)]
        sums, centres = centres_of(self.points, clusters, count, rows)
        self.sums = self._exact_sums = np.where(changed[:, None], sums, self._exact_sums)
        self._centres, self._summed_clusters = np.where(changed, centres, self._centres), clusters

    def _assign(self) -> Indices:
        if self._reassign_rows():
            self._encoded, self._exact = self.points.encode(self.centres), True
            self._reassign_rows()
        return self._assigned.copy()

    def _reassign_rows(self) -> int:
        """Move the rows whose nearest centre has changed. Returns how many are undecided."""
        rows, centres = self.points.by_row, frozen(self._encoded)

        def reassign(part: slice) -> tuple[Floats, tuple[int, int]]:
            changes = np.zeros_like(self._running_sums)
            state = self._assigned[part], self._margins[part], self._drifts, changes
            given = self._metric, rows[part], centres, self._slots
            scratch = _scratch(centres)
            return changes, _reassign(*given, state, scratch, self._tolerance, self._exact)

        threaded = self._measured * centres.size >= _THREADS_FROM
        parts = row_blocks(len(rows)) if threaded else [slice(0, len(rows))]
        answers = parallel_map(reassign, parts)
        self._running_sums += sum(changes for changes, _counts in answers)
        self._measured, undecided = np.sum([counts for _, counts in answers], axis=0).tolist()
        return int(undecided)

    def _recentre(self) -> None:
        self._centres_stale = True
        if self._incremental:
            self.sums = self._running_sums
            encoded = self.points.centroid_sums.centres(self._running_sums)[self.points.columns]
            self._exact = self.uses_medians or not self._has_numbers
            if self.uses_medians:
                encoded = np.where(self._nominal[:, None], encoded, self._medians())
        else:
            encoded = self.points.encode(self.centres)
        # A label, or a value that is missing on either side, has moved its whole span at most.
        gaps = np.fmin(np.abs(encoded - self._encoded), self._spans)
        power = self.points.space.order
        drift = np.linalg.norm(gaps, power, axis=0) if len(gaps) else np.zeros(len(self.sums))
        drift[self.sums[:, -1] <= 0] = 0
        largest = drift.argmax()
        others = np.full(len(drift), drift[largest])
        others[largest] = np.delete(drift, largest).max(initial=0)
        self._drifts += drift + others
        self._encoded = encoded

    @cached_property
    def _running_medians(self) -> "RunningMedians":
        columns = self.points.data.columns
        return RunningMedians([columns[i] for i in self.points.columns[~self._nominal]])

    def _medians(self) -> Floats:
        """As points, with 0 for the nominal attributes."""
        medians = np.zeros_like(self._encoded)
        medians[~self._nominal] = self._running_medians.of(self.clusters, len(self.sums))
        return self.points.space.encode(medians)

    def _keep(self, kept: Flags) -> None:
        self._margins[~kept[self.clusters]] = -np.inf
        super()._keep(kept)
        self._exact_sums, self._summed_clusters = self._exact_sums[kept], None
        self._assigned, self._encoded = self.clusters.copy(), self._encoded[:, kept]
        self._running_sums, self._drifts = self._running_sums[kept], self._drifts[kept]

    def _nearest_with_distances(self, centres: Floats) -> tuple[Indices, Floats]:
        return _nearest_compiled(self.points, centres, rooted=self.points.space.order == 2)


def _nearest_compiled(
    points: EncodedPoints, centres: Floats, *, rooted: bool
) -> tuple[Indices, Floats]:
    rows, encoded = points.by_row, frozen(points.encode(centres))
    metric = _metric_for(points, centres)
    nearest, lengths = np.empty(len(rows), dtype=np.int32), np.empty(len(rows))

    def measure(part: slice) -> None:
        scratch = _scratch(encoded)
        _fill_nearest(metric, rows[part], encoded, scratch, rooted, nearest[part], lengths[part])

    parallel_map(measure, row_blocks(len(rows)))
    return nearest, lengths


def _metric_for(points: EncodedPoints, centres: Floats) -> MetricParameters:
    gaps = np.array([np.nan if points.data.missing_counts[i] else 0.0 for i in points.columns])
    metric = points.space.metric_parameters(gaps[:, None], points.encode(centres))
    if metric is None:
        raise ValueError("centres need Euclidean or Manhattan distance")
    return metric


def _scratch(centres: Floats) -> _Scratch:
    return np.zeros(_TILE, dtype=np.int32), np.zeros((len(centres), _TILE)), np.zeros((4, _TILE))


@kernel
def _rank_tile(
    metric: MetricParameters,
    rows: Matrix[Floats],
    centres: Matrix[Floats],
    scratch: _Scratch,
    count: int,
    rooted: bool,
) -> None:
    """Find the nearest two centres of the first `count` rows picked in `scratch`."""
    picked, tile, ranks = scratch
    totals, least, second, nearest = ranks[0, :count], ranks[1], ranks[2], ranks[3]
    for place in range(count):
        row = rows[picked[place]]
        for column in range(len(row)):
            tile[column, place] = row[column]
        least[place], second[place], nearest[place] = math.inf, math.inf, 0.0
    for centre in range(centres.shape[1]):
        compare_run(metric, centres, centre, tile, 0, totals)
        if rooted:
            for place in range(count):
                totals[place] = math.sqrt(totals[place])
        for place in range(count):
            total, best = totals[place], least[place]
            nearest[place] = max(nearest[place], float(centre) if total < best else 0.0)
            second[place] = min(second[place], max(total, best))
            least[place] = min(total, best)


@kernel
def _reassign(
    metric: MetricParameters,
    rows: Matrix[Floats],
    centres: Matrix[Floats],
    slots: tuple[Indices, Indices],
    state: tuple[Indices, Floats, Floats, Matrix[Floats]],
    scratch: _Scratch,
    tolerance: float,
    exact: bool,
) -> tuple[int, int]:
    """Measure the rows whose margin is used up. Returns how many, and how many stay undecided.

    `rows` is rows by attributes and `centres` attributes by clusters, both encoded. `state` has
    each row's cluster and margin, each cluster's drift, and the changes to the centroid sums.
    """
    starts, labels = slots
    assigned, margins, drifts, changes = state
    picked, _tile, ranks = scratch
    measured, undecided, next_row = 0, 0, 0
    while next_row < len(rows):
        count = 0
        while next_row < len(rows) and count < len(picked):
            picked[count] = next_row
            count += int(margins[next_row] <= drifts[assigned[next_row]])
            next_row += 1
        measured += count
        _rank_tile(metric, rows, centres, scratch, count, False)
        for place in range(count):
            row, least, second = picked[place], ranks[1, place], ranks[2, place]
            margin = math.sqrt(second) - math.sqrt(least) if metric[0] == 2 else second - least
            if margin <= tolerance and not exact:
                undecided += 1
                continue
            old, new = assigned[row], int(ranks[3, place])
            assigned[row], margins[row] = new, margin - tolerance + drifts[new]
            if new != old:
                for column in range(len(starts)):
                    add_cell(changes, new, starts[column], labels[column], rows[row, column], 1.0)
                changes[new, -1] += 1.0
            if new != old and old >= 0:
                for column in range(len(starts)):
                    add_cell(changes, old, starts[column], labels[column], rows[row, column], -1.0)
                changes[old, -1] -= 1.0
    return measured, undecided


@kernel
def _fill_nearest(
    metric: MetricParameters,
    rows: Matrix[Floats],
    centres: Matrix[Floats],
    scratch: _Scratch,
    rooted: bool,
    nearest: Indices,
    lengths: Floats,
) -> None:
    picked, _tile, ranks = scratch
    for start in range(0, len(rows), len(picked)):
        count = min(len(picked), len(rows) - start)
        for place in range(count):
            picked[place] = start + place
        _rank_tile(metric, rows, centres, scratch, count, rooted)
        for place in range(count):
            nearest[start + place], lengths[start + place] = int(ranks[3, place]), ranks[1, place]


class RunningMedians:
    """Each cluster's medians of columns without missing values, kept up as rows move.

    Every column is sorted once. A cluster keeps a marker in that order, and counts its rows below
    it. After a move the marker steps to the middle row again, which is seldom far.
    """

    def __init__(self, columns: Sequence[Floats]) -> None:
        self._columns = columns
        self._sorted = parallel_map(_order_and_ranks, columns)
        self._clusters: Indices = np.empty(0, dtype=np.int32)
        self._markers = np.zeros((len(columns), 2, 0), dtype=np.int32)

    def of(self, clusters: Indices, count: int) -> Floats:
        """Attributes by clusters; NaN for an empty cluster."""
        if count != self._markers.shape[2]:  # The clusters are new, or have been renumbered.
            self._markers = np.zeros((len(self._columns), 2, count), dtype=np.int32)
            self._clusters = clusters
        before, after = frozen_indices(self._clusters), frozen_indices(clusters)
        moved = frozen_indices(flagged(before != after))
        sizes = frozen_indices(np.bincount(after, minlength=count))
        medians = np.full((len(self._columns), count), np.nan)
        for place, (order, ranks) in enumerate(self._sorted):
            markers, below = self._markers[place]
            _recount(ranks, moved, before, after, markers, below)
            values = self._columns[place]
            _move_to_medians(values, order, after, sizes, markers, below, medians[place])
        self._clusters = clusters
        return medians


def _order_and_ranks(values: Floats) -> tuple[Indices, Indices]:
    order, ranks = np.argsort(values), np.empty(len(values), dtype=np.int32)
    ranks[order] = np.arange(len(values))
    return frozen_indices(order), frozen_indices(ranks)


@kernel
def _recount(
    ranks: Indices,
    moved: Indices,
    before: Indices,
    after: Indices,
    markers: Indices,
    below: Indices,
) -> None:
    for row in moved:
        below[before[row]] -= int(ranks[row] < markers[before[row]])
        below[after[row]] += int(ranks[row] < markers[after[row]])


@kernel
def _move_to_medians(
    values: Floats,
    order: Indices,
    clusters: Indices,
    sizes: Indices,
    markers: Indices,
    below: Indices,
    medians: Floats,
) -> None:
    for cluster in range(len(sizes)):
        if not sizes[cluster]:
            continue
        place, passed, half = int(markers[cluster]), int(below[cluster]), (sizes[cluster] - 1) // 2
        while passed > half:
            place -= 1
            passed -= int(clusters[order[place]] == cluster)
        while passed < half or clusters[order[place]] != cluster:
            passed += int(clusters[order[place]] == cluster)
            place += 1
        markers[cluster], below[cluster] = place, passed
        upper = place + 1 - sizes[cluster] % 2
        while clusters[order[upper]] != cluster:
            upper += 1
        medians[cluster] = (values[order[place]] + values[order[upper]]) / 2
