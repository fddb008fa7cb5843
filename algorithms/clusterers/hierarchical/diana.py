"""Splitting the widest cluster by a splinter group (Kaufman and Rousseeuw's DIANA)."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Flags, Floats, Indices


@dataclass(frozen=True, eq=False)
class SplinterMove:
    """Mean distances from each row of the cluster, before one of them leaves, or none does."""

    splinter: Flags
    to_rest: Floats
    to_splinter: Floats
    mover: int | None


@dataclass(frozen=True, eq=False)
class ClusterSplit:
    rows: Indices  # ascending
    diameter: float
    splinter: Flags


class Diana:
    """Splits one table top down. `distances` is square, with zeros on its diagonal."""

    def __init__(self, distances: Floats) -> None:
        self._distances = distances
        # Each row's sum of distances within its cluster, and its farthest row there.
        self._sums, self._farthest = distances.sum(axis=1), np.full(len(distances), -1)

    def splits(self) -> Iterator[ClusterSplit]:
        """Each split in turn. `moves` of the one just given shows how it came about."""
        everything = np.arange(len(self._distances), dtype=np.int32)
        pending = [(-self._diameter(everything), 0, everything)] if len(everything) > 1 else []
        while pending:
            width, _, rows = heapq.heappop(pending)
            for move in self.moves(rows):  # noqa: B007
                pass
            yield ClusterSplit(rows, -width, move.splinter)
            for side, means in ((move.splinter, move.to_splinter), (~move.splinter, move.to_rest)):
                if len(part := rows[side]) > 1:
                    self._sums[part] = means[side] * (len(part) - 1)
                    heapq.heappush(pending, (-self._diameter(part), int(part[0]), part))

    def moves(self, rows: Indices) -> Iterator[SplinterMove]:
        """The row that is farthest on average leaves; then, one by one, those nearer to it."""
        splinter = np.zeros(len(rows), np.bool_)
        sums = self._sums[rows]
        across = np.zeros(len(rows))
        tolerance = 1e-10 * sums.max() / len(rows)
        for moved in range(len(rows)):
            to_rest = (sums - across) / np.maximum(len(rows) - moved - ~splinter, 1)
            to_splinter = across / np.maximum(moved - splinter, 1)
            gains = np.where(splinter, -np.inf, to_rest - to_splinter)
            if moved == len(rows) - 1 or (moved and gains.max() <= tolerance):
                yield SplinterMove(splinter, to_rest, to_splinter, None)
                return
            mover = int((gains >= gains.max() - tolerance).argmax())
            yield SplinterMove(splinter, to_rest, to_splinter, mover)
            splinter = splinter | (np.arange(len(rows)) == mover)
            across = across + self._distances[rows[mover], rows]

    def _diameter(self, rows: Indices) -> float:
        stale = rows[~np.isin(self._farthest[rows], rows)]
        # The last of equally far rows, since the first is the likeliest to be split off next.
        backwards = rows[::-1]
        self._farthest[stale] = backwards[self._distances[np.ix_(stale, backwards)].argmax(axis=1)]
        return float(self._distances[rows, self._farthest[rows]].max())
