"""Lloyd's iteration for large tables: the same clusters, from a fraction of the distances.

A row keeps its centre while the centres have drifted less than its lead over the runner-up
(Hamerly, 2010). Centres follow the rows that move, so they are a few bits off the ordered sums.
Only when a row is too close to call are the exact centres made, and that row settled by them.
"""

import math
from functools import cached_property

import numpy as np

from algorithms.clusterers.partitional.centres.cloud import Cloud
from algorithms.clusterers.partitional.centres.lloyd import Lloyd, centres_of
from algorithms.clusterers.partitional.centres.medians import RunningMedians
from algorithms.clusterers.partitional.centres.tallies import add_cell
from algorithms.core.arrays import Flags, Floats, Indices, frozen, frozen_indices
from algorithms.core.kernels import kernel
from algorithms.core.parallel import parallel_map, row_blocks
from algorithms.distances.minkowski import NUMBER, NUMBER_OR_MISSING, MetricParameters, compare_run

_PAYS_FROM = 150_000  # cells
_TILE = 128  # rows measured together
_THREADS_FROM = 2_000_000  # differences in the last pass
_DOUBT = 1e-10  # far above the rounding error of a centre, as a share of its size


def lloyd(cloud: Cloud, centres: Floats, order: Indices) -> Lloyd:
    """The quicker way to run k-means on this table."""
    return (BoundedLloyd if is_large(cloud) else Lloyd)(cloud, centres, order)


def is_large(cloud: Cloud) -> bool:
    return len(cloud.data) * len(cloud.counted) >= _PAYS_FROM


class BoundedLloyd(Lloyd):
    def __init__(self, cloud: Cloud, centres: Floats, order: Indices) -> None:
        super().__init__(cloud, centres, order)
        space, data, tallier = cloud.space, cloud.data, cloud.tallier
        self._ruler = ruler = _ruler_for(cloud, centres)
        self._slots = tuple(
            frozen_indices(a[cloud.counted]) for a in (tallier.starts, tallier.labels)
        )
        self._follows = not (data.is_weighted or NUMBER_OR_MISSING in ruler[1])
        ends = np.maximum(np.abs(space.lows), np.abs(space.highs))
        if space.normalise:
            ends = ends / np.where(space.widths > 0, space.widths, np.inf)
        self._spans = np.where(space.nominal, 1.0, ruler[3] - ruler[2])[:, None]
        self._nominal = ~tallier.numeric[cloud.counted]
        self._numbers = bool((ruler[1] == NUMBER).any())
        self._doubt = _DOUBT * (1 + float(ends[np.isfinite(ends)].sum()))
        self._encoded = cloud.encode(centres)
        self._exact = True  # whether `_encoded` has the ordered sums' bits
        self._stale = False  # whether `_centres` and `tally` lag behind `clusters`
        self._sums = self.tally  # the exact tally, of the clusters in `_summed`
        self._summed: Indices | None = None
        self._running = np.zeros_like(self.tally)  # in the units of points
        self._owners = np.full(len(order), -1, dtype=np.int32)
        self._leads = np.full(len(order), -np.inf)  # plus the drift until they were measured
        self._drifts = np.zeros(len(self.tally))
        self._measured = len(order)

    @property
    def centres(self) -> Floats:
        if self._stale:
            self._add_up_changed()
            self._stale = False
        return self._centres

    def _add_up_changed(self) -> None:
        """Remake the exact centres of only the clusters whose rows have changed."""
        count, clusters = len(self.tally), self.clusters
        changed = np.ones(count, dtype=np.bool_)
        if self._summed is not None:
            moved = np.flatnonzero(self._summed != clusters)
            changed[:] = False
            changed[clusters[moved]] = changed[self._summed[moved]] = True
        rows = self.order[changed.take(clusters).take(self.order)]
        tally, centres = centres_of(self.cloud, clusters, count, rows)
        self.tally = self._sums = np.where(changed[:, None], tally, self._sums)
        self._centres, self._summed = np.where(changed, centres, self._centres), clusters

    def _assign(self) -> Indices:
        if self._sweep():
            self._encoded, self._exact = self.cloud.encode(self.centres), True
            self._sweep()
        return self._owners.copy()

    def _sweep(self) -> int:
        """Move the rows whose nearest centre has changed. Returns how many are left in doubt."""
        rows, centres = self.cloud.rows, frozen(self._encoded)

        def sweep(part: slice) -> tuple[Floats, tuple[int, int]]:
            moves = np.zeros_like(self._running)
            state = self._owners[part], self._leads[part], self._drifts, moves
            scratch = _scratch(centres)
            return moves, _reassign(
                self._ruler,
                rows[part],
                centres,
                self._slots,
                state,
                scratch,
                self._doubt,
                self._exact,
            )

        busy = self._measured * centres.size >= _THREADS_FROM
        answers = parallel_map(sweep, row_blocks(len(rows)) if busy else [slice(0, len(rows))])
        self._running += sum(moves for moves, _counts in answers)
        self._measured, doubtful = np.sum([counts for _moves, counts in answers], axis=0).tolist()
        return int(doubtful)

    def _recentre(self) -> None:
        self._stale = True
        if self._follows:
            self.tally = self._running
            encoded = self.cloud.tallier.centres(self._running)[self.cloud.counted]
            self._exact = self.uses_medians or not self._numbers
            if self.uses_medians:
                encoded = np.where(self._nominal[:, None], encoded, self._medians())
        else:
            encoded = self.cloud.encode(self.centres)
        # A label, or a value that is missing on either side, has moved its whole span at most.
        gaps = np.fmin(np.abs(encoded - self._encoded), self._spans)
        drift = (
            np.linalg.norm(gaps, self._ruler[0], axis=0) if len(gaps) else np.zeros(len(self.tally))
        )
        drift[self.tally[:, -1] <= 0] = 0
        largest = drift.argmax()
        others = np.full(len(drift), drift[largest])
        others[largest] = np.delete(drift, largest).max(initial=0)
        self._drifts += drift + others
        self._encoded = encoded

    @cached_property
    def _running_medians(self) -> RunningMedians:
        columns = self.cloud.data.columns
        return RunningMedians([columns[i] for i in self.cloud.counted[~self._nominal]])

    def _medians(self) -> Floats:
        """As points, with 0 for the nominal attributes."""
        medians = np.zeros_like(self._encoded)
        medians[~self._nominal] = self._running_medians.of(self.clusters, len(self.tally))
        return self.cloud.space.encode(medians)

    def _keep(self, kept: Flags) -> None:
        self._leads[~kept[self.clusters]] = -np.inf
        super()._keep(kept)
        self._sums, self._summed = self._sums[kept], None
        self._owners, self._encoded = self.clusters.copy(), self._encoded[:, kept]
        self._running, self._drifts = self._running[kept], self._drifts[kept]

    def _closest(self, centres: Floats) -> tuple[Indices, Floats]:
        return _ranked(self.cloud, centres, rooted=self.cloud.space.order == 2)


def nearest_centres(cloud: Cloud, centres: Floats) -> Indices:
    """`Cloud.nearest`, by the quicker way for this table."""
    return _ranked(cloud, centres, rooted=False)[0] if is_large(cloud) else cloud.nearest(centres)


def _ranked(cloud: Cloud, centres: Floats, *, rooted: bool) -> tuple[Indices, Floats]:
    rows, encoded, ruler = cloud.rows, frozen(cloud.encode(centres)), _ruler_for(cloud, centres)
    nearest, lengths = np.empty(len(rows), dtype=np.int32), np.empty(len(rows))

    def measure(part: slice) -> None:
        _measure(
            ruler, rows[part], encoded, _scratch(encoded), rooted, nearest[part], lengths[part]
        )

    parallel_map(measure, row_blocks(len(rows)))
    return nearest, lengths


def _ruler_for(cloud: Cloud, centres: Floats) -> MetricParameters:
    gaps = np.array([np.nan if cloud.data.missing_counts[i] else 0.0 for i in cloud.counted])
    ruler = cloud.space.ruler(gaps[:, None], cloud.encode(centres))
    if ruler is None:
        raise ValueError("centres need Euclidean or Manhattan distance")
    return ruler


def _scratch(centres: Floats) -> tuple[Indices, Floats, Floats]:
    """A tile's row numbers; its points; and its sums, least, second least and nearest."""
    return np.zeros(_TILE, dtype=np.int32), np.zeros((len(centres), _TILE)), np.zeros((4, _TILE))


@kernel(lean=True)
def _rank_tile(
    ruler: MetricParameters,
    rows: Floats,
    centres: Floats,
    scratch: tuple[Indices, Floats, Floats],
    count: int,
    rooted: bool,
) -> None:
    picked, tile, ranks = scratch
    totals, least, second, nearest = ranks[0, :count], ranks[1], ranks[2], ranks[3]
    for place in range(count):
        row = rows[picked[place]]
        for column in range(len(row)):
            tile[column, place] = row[column]
        least[place], second[place], nearest[place] = math.inf, math.inf, 0.0
    for centre in range(centres.shape[1]):
        compare_run(ruler, centres, centre, tile, 0, totals)
        if rooted:
            for place in range(count):
                totals[place] = math.sqrt(totals[place])
        for place in range(count):
            total, best = totals[place], least[place]
            nearest[place] = max(nearest[place], float(centre) if total < best else 0.0)
            second[place] = min(second[place], max(total, best))
            least[place] = min(total, best)


@kernel(lean=True)
def _reassign(
    ruler: MetricParameters,
    rows: Floats,
    centres: Floats,
    slots: tuple[Indices, ...],
    state: tuple[Indices, Floats, Floats, Floats],
    scratch: tuple[Indices, Floats, Floats],
    doubt: float,
    exact: bool,
) -> tuple[int, int]:
    starts, labels = slots
    owners, leads, drifts, moves = state
    picked, _tile, ranks = scratch
    measured, doubtful, next_row = 0, 0, 0
    while next_row < len(rows):
        count = 0
        while next_row < len(rows) and count < len(picked):
            picked[count] = next_row
            count += int(leads[next_row] <= drifts[owners[next_row]])
            next_row += 1
        measured += count
        _rank_tile(ruler, rows, centres, scratch, count, False)
        for place in range(count):
            row, least, second = picked[place], ranks[1, place], ranks[2, place]
            lead = math.sqrt(second) - math.sqrt(least) if ruler[0] == 2 else second - least
            if lead <= doubt and not exact:
                doubtful += 1
                continue
            old, new = owners[row], int(ranks[3, place])
            owners[row], leads[row] = new, lead - doubt + drifts[new]
            if new != old:
                for column in range(len(starts)):
                    add_cell(moves, new, starts[column], labels[column], rows[row, column], 1.0)
                moves[new, -1] += 1.0
            if new != old and old >= 0:
                for column in range(len(starts)):
                    add_cell(moves, old, starts[column], labels[column], rows[row, column], -1.0)
                moves[old, -1] -= 1.0
    return measured, doubtful


@kernel(lean=True)
def _measure(
    ruler: MetricParameters,
    rows: Floats,
    centres: Floats,
    scratch: tuple[Indices, Floats, Floats],
    rooted: bool,
    nearest: Indices,
    lengths: Floats,
) -> None:
    picked, _tile, ranks = scratch
    for start in range(0, len(rows), len(picked)):
        count = min(len(picked), len(rows) - start)
        for place in range(count):
            picked[place] = start + place
        _rank_tile(ruler, rows, centres, scratch, count, rooted)
        for place in range(count):
            nearest[start + place], lengths[start + place] = int(ranks[3, place]), ranks[1, place]
