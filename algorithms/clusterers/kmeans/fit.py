"""k-means itself: Lloyd's iteration, and the ways to choose its first centres."""

from collections.abc import Iterator
from typing import Annotated, TypeAlias

import numpy as np

from algorithms.clusterers.kmeans.points import EncodedPoints
from algorithms.core.arrays import Flags, Floats, Indices, ordered_sum
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.schemes.options import Option

MAX_CLUSTERS = 10_000
CentreCount: TypeAlias = Annotated[
    int,
    Option(
        "-N",
        "numClusters",
        N_("The number of clusters"),
        at_least=1,
        at_most=MAX_CLUSTERS,
        common=True,
    ),
]
CentreSeed: TypeAlias = Annotated[
    int, Option("-S", "seed", N_("The seed for choosing the first centres"), common=True)
]
_MORE_DRAWS = 8  # times as many, when too few of the drawn rows differ


class Lloyd:
    """One run of k-means: rows go to their nearest centre, and centres move to their rows.

    Rows are added up in `order`, Weka's, because the last bit of a centre can decide a tie.

    Attributes:
        clusters: The cluster of each row.
        sums: Clusters by slots, as `CentroidSums` lays them out.
    """

    def __init__(self, points: EncodedPoints, centres: Floats, order: Indices) -> None:
        self.points, self.order = points, order
        self.clusters: Indices = np.zeros(len(order), dtype=np.int32)
        self.sums = points.centroid_sums.empty(centres.shape[1])
        self.iterations = 0
        self._centres = centres

    @property
    def centres(self) -> Floats:
        """Attributes by clusters, in the data's own units."""
        return self._centres

    @property
    def sizes(self) -> Floats:
        """The weight of each cluster's rows."""
        return self.sums[:, -1]

    @property
    def uses_medians(self) -> bool:
        return self.points.space.order == 1

    def steps(self, limit: int) -> Iterator[int]:
        """Iterate, yielding after each iteration how many rows it moved."""
        before = self.clusters
        while self.iterations < limit:
            self.iterations += 1
            renumbered = before is not self.clusters  # by `_keep`, in the last iteration
            after = self.clusters = self._assign()
            moved = int(np.count_nonzero(after != before))
            if moved or renumbered or self.iterations == 1:
                self._recentre()
            # Weka goes on to compare with the numbers from before an empty cluster was dropped.
            before = after
            if not (kept := self.sizes > 0).all():
                self._keep(kept)
            yield moved
            if not moved:
                return

    def run(self, limit: int) -> "Lloyd":
        for _moved in self.steps(limit):
            pass
        return self

    def errors(self) -> Floats:
        """Each cluster's weighted squared distances, or its plain ones round a median."""
        centres = self.centres
        nearest, lengths = self._nearest_with_distances(centres)
        terms = lengths if self.uses_medians else lengths * (lengths * self.points.data.weights)
        sums = np.bincount(nearest.take(self.order), terms.take(self.order), centres.shape[1])
        return np.asarray(sums, dtype=np.float64)

    def error(self) -> float:
        return ordered_sum(self.errors())

    def _assign(self) -> Indices:
        return self.points.nearest(self._centres)

    def _nearest_with_distances(self, centres: Floats) -> tuple[Indices, Floats]:
        return self.points.nearest_with_distances(centres)

    def _recentre(self) -> None:
        self.sums, self._centres = centres_of(
            self.points, self.clusters, len(self.sums), self.order
        )

    def _keep(self, kept: Flags) -> None:
        """Drop the empty clusters, and renumber the others."""
        numbers = np.maximum(np.cumsum(kept, dtype=np.int32) - 1, 0)
        self.clusters = numbers[self.clusters]
        self.sums, self._centres = self.sums[kept], self._centres[:, kept]


def centres_of(
    points: EncodedPoints, clusters: Indices, count: int, order: Indices
) -> tuple[Floats, Floats]:
    """The clusters' sums and centres, from the rows in `order`. Manhattan centres are medians."""
    centroid_sums = points.centroid_sums
    sums = centroid_sums.add_up(clusters, count, order)
    centres = centroid_sums.centres(sums)
    if points.space.order == 1:
        numbers = clusters[order].astype(np.min_scalar_type(count))
        grouped = order[np.argsort(numbers, kind="stable")]
        ends = np.cumsum(np.bincount(numbers, minlength=count))[:-1]
        for column in np.flatnonzero(centroid_sums.numeric).tolist():
            groups = np.split(points.data.columns[column].take(grouped), ends)
            centres[column] = [_median(values) for values in groups]
    return sums, centres


def _median(values: Floats) -> float:
    values.sort()
    known = int(np.searchsorted(values, np.nan))
    return float(values[(known - 1) // 2] + values[known // 2]) / 2 if known else np.nan


def random_rows(data: Dataset, count: int, seed: int) -> tuple[list[int], Indices]:
    """Up to `count` different rows, and the order in which Weka's draws leave all the rows."""
    # Weka draws until it has enough. Here a batch is drawn, then redrawn to end where Weka would.
    draws = min(count, len(data))
    while True:
        order = _after_draws(len(data), draws, seed)
        drawn = order[::-1][:draws]
        places = _first_distinct(data, drawn)[:count]
        if len(places) == count or draws == len(data):
            break
        draws = min(draws * _MORE_DRAWS, len(data))
    if len(places) == count and places[-1] + 1 < draws:
        order = _after_draws(len(data), places[-1] + 1, seed)
    return drawn[places].tolist(), order


def _after_draws(rows: int, draws: int, seed: int) -> Indices:
    """The start of a shuffle: each drawn row goes to the end of those that are left."""
    random = JavaRandom(seed)
    if draws == rows:
        return random.permutation(rows)
    order = np.arange(rows, dtype=np.int32)
    for last in range(rows - 1, rows - 1 - draws, -1):
        place = random.next_int(last + 1)
        order[place], order[last] = order[last], order[place]
    return order


def _first_distinct(data: Dataset, rows: Indices) -> list[int]:
    """The places in `rows` of those that differ from all before them."""
    values = np.fmin([column[rows] for column in data.columns], np.inf) + 0.0  # no NaN, no -0
    # Each row's bytes are its key. Filled backwards, the dict keeps each key's first place.
    keys = np.ascontiguousarray(values.T).view(f"V{8 * len(values)}").ravel().tolist()
    return sorted(dict(zip(reversed(keys), reversed(range(len(rows))), strict=True)).values())


def plus_plus_rows(points: EncodedPoints, count: int, seed: int) -> list[int]:
    """k-means++ (Arthur and Vassilvitskii, 2007): draw by squared distance from the centres."""
    random = JavaRandom(seed)
    chosen, shortest = [random.next_int(len(points.data))], np.full(len(points.data), np.inf)
    while len(chosen) < count:
        _update_distances(points, chosen[-1], shortest)
        chances = np.cumsum(shortest**2 * points.data.weights)
        if not chances[-1] > 0:
            break
        drawn = np.searchsorted(chances, random.next_double() * chances[-1], side="right")
        chosen.append(int(min(drawn, len(chances) - 1)))
    return chosen


def farthest_rows(points: EncodedPoints, count: int, seed: int) -> tuple[list[int], list[float]]:
    """A random row, then always the farthest from those chosen; and how far each one was."""
    chosen, gaps = [JavaRandom(seed).next_int(len(points.data))], [np.nan]
    shortest = np.full(len(points.data), np.inf)
    while len(chosen) < count:
        _update_distances(points, chosen[-1], shortest)
        if not shortest[farthest := int(shortest.argmax())] > 0:
            break
        chosen.append(farthest)
        gaps.append(float(shortest[farthest]))
    return chosen, gaps


def _update_distances(points: EncodedPoints, row: int, shortest: Floats) -> None:
    """Lower each row's distance from the centres, now that `row` is one."""
    compared = np.hstack(list(points.distance_blocks(points.values([row]))))[0]
    np.minimum(shortest, points.space.distances(compared), out=shortest)
    shortest[row] = 0
