"""The exact nearest neighbours of many queries.

Equal rows are searched once. On large tables a k-d tree or the float32 prefilter shortlists
candidates, which are then measured exactly; otherwise every pair is compared.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Flags, Floats, Indices, frozen, stable_argsort
from algorithms.core.messages import Message, PukekoError
from algorithms.core.parallel import parallel_map
from algorithms.data.dataset import Dataset
from algorithms.distances import float32_prefilter
from algorithms.distances.base import Space
from algorithms.distances.minkowski import MinkowskiSpace
from algorithms.distances.sparse_points import SparsePoints

MAX_NEIGHBOURS = 100_000_000  # of all the rows together
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_Answer = TypeVar("_Answer")
# Queries times points times attributes, where no spatial tree helps.
MAX_DIFFERENCES = 10**13
_TABLE_CELLS = 500_000
_PAIRS_IN_A_BLOCK = 20_000
_SHORTLIST_FROM = 50_000_000  # differences to take
_KD_TREE_FROM = 30_000
_FEWEST_GROUPS, _GROUPS_FOR_A_RANK = 512, 16


def nearest(
    space: Space, data: Dataset, k: int, queries: Dataset | None = None
) -> tuple[Indices, Floats]:
    """The k rows of `data` nearest to each query, and their distances: both queries by k.

    The nearest comes first, and the earlier row wins a tie. Without queries, each row of `data` is
    one, and is not its own neighbour. There are fewer columns if `data` has too few rows.
    """
    values = space.searched(data, data)
    if queries is not None:
        return nearest_values(space, values, k, space.searched(queries, data))
    rows, distances = nearest_values(space, values, k + 1, values)
    others = rows != np.arange(len(rows))[:, None]
    others[others.all(axis=1), -1:] = False
    shape = (len(rows), max(0, rows.shape[1] - 1))
    return rows[others].reshape(shape), distances[others].reshape(shape)


def nearest_values(
    space: Space, values: Floats, k: int, queries: Floats, radius: float = np.inf
) -> tuple[Indices, Floats]:
    """`nearest` for `Space.values`. Rows beyond `radius` need not be the nearest."""
    k = min(k, values.shape[1])
    if not k or not queries.shape[1]:
        return np.empty((queries.shape[1], k), dtype=np.int32), np.empty((queries.shape[1], k))
    check_neighbour_count(k * queries.shape[1])
    known = DistinctRows.of(values)
    asked = known if queries is values else DistinctRows.of(queries)

    def first_rows(pairs: NeighbourPairs, block: slice) -> tuple[Indices, Floats]:
        counts = np.minimum(known.sizes[pairs.points], k)
        rows = known.first_rows(pairs.points, counts)
        spread = NeighbourPairs(
            np.repeat(pairs.queries, counts), rows, np.repeat(pairs.compared, counts)
        )
        if len(rows) > len(counts):
            spread = NeighbourPairs.joined([spread])
        kept = spread.take(spread.earlier(np.ones_like(rows)) < k)
        return kept.points, kept.compared

    search = NeighbourSearch(
        space, known.pick(values), known.sizes, asked.pick(queries), radius=radius
    )
    rows, compared = (
        np.concatenate(parts).reshape(-1, k)[asked.of_row]
        for parts in zip(*search.map(k, first_rows), strict=True)
    )
    return rows, space.distances(compared)


def check_neighbour_count(count: int) -> None:
    if count > MAX_NEIGHBOURS:
        raise PukekoError(
            Message(
                "The rows would have more than {limit} neighbours in all. "
                "Use fewer neighbours, or a sample of the rows.",
                limit=MAX_NEIGHBOURS,
            )
        )


@dataclass(frozen=True, eq=False)
class DistinctRows:
    """Equal rows gathered into one point. Points are in the order of their first rows."""

    firsts: Indices  # each point's first row
    of_row: Indices  # each row's point

    @classmethod
    def of(cls, values: Floats | SparsePoints) -> "DistinctRows":
        """`values` is attributes by rows. Missing values count as equal; sparse rows never do."""
        count = values.shape[1]
        rows = np.arange(count, dtype=np.int32)
        if isinstance(values, SparsePoints):
            return cls(rows, rows)
        bits, hashes = np.ascontiguousarray(values).view(np.uint64), np.zeros(count, np.uint64)
        for column in bits:
            hashes ^= column
            hashes ^= hashes >> np.uint64(32)
            hashes *= _HASH_MULTIPLIER
        if np.diff(np.sort(hashes)).all():
            return cls(rows, rows)
        _, firsts, alike = np.unique(hashes, return_index=True, return_inverse=True)
        first_equal = firsts[alike]
        # A row whose hash only happens to match stays a point of its own.
        first_equal = np.where((bits == bits[:, first_equal]).all(axis=0), first_equal, rows)
        is_first = first_equal == rows
        return cls(rows[is_first], (np.cumsum(is_first, dtype=np.int32) - 1)[first_equal])

    @cached_property
    def sizes(self) -> Indices:
        return np.bincount(self.of_row, minlength=len(self.firsts)).astype(np.int32)

    def pick(self, values: Floats) -> Floats:
        """The values of each point's first row."""
        return values if len(self.firsts) == len(self.of_row) else values.take(self.firsts, axis=1)

    def first_rows(self, points: Indices, counts: Indices) -> Indices:
        """The first `counts[i]` rows of each `points[i]`, end to end."""
        members, starts = self._members
        offsets = np.repeat(starts[points] - (np.cumsum(counts) - counts), counts)
        return np.asarray(members[offsets + np.arange(len(offsets))])

    @cached_property
    def _members(self) -> tuple[Indices, Indices]:
        members = np.argsort(self.of_row, kind="stable").astype(np.int32)
        return members, np.cumsum(self.sizes, dtype=np.int32) - self.sizes


@dataclass(frozen=True, eq=False)
class NeighbourPairs:
    """An entry for each query and point near it, with their `Space.compared`."""

    queries: Indices
    points: Indices
    compared: Floats

    @classmethod
    def joined(cls, parts: list["NeighbourPairs"]) -> "NeighbourPairs":
        """In order of query, then of distance, then of point."""
        queries = np.concatenate([part.queries for part in parts])
        points = np.concatenate([part.points for part in parts])
        compared = np.concatenate([part.compared for part in parts])
        order = np.argsort(compared)
        ascending = compared[order]
        if not (steps := ascending != np.roll(ascending, 1)).all():
            order = order[np.argsort(np.cumsum(steps) << 32 | points[order])]
        # Sorting whole numbers is several times as quick as `lexsort`.
        places = stable_argsort(queries[order])
        return cls(queries, points, compared).take(order[places])

    def take(self, pairs: Flags | NDArray[np.integer]) -> "NeighbourPairs":
        return NeighbourPairs(self.queries[pairs], self.points[pairs], self.compared[pairs])

    def earlier(self, sizes: Indices) -> Indices:
        """For each ordered pair, the rows in its query's pairs before it."""
        before = np.cumsum(sizes) - sizes
        starts = np.diff(self.queries, prepend=-1) != 0
        return np.asarray(before - np.maximum.accumulate(before * starts))

    def closer(self, sizes: Indices) -> Indices:
        """For each ordered pair, the rows strictly nearer to its query."""
        starts = np.diff(self.queries, prepend=-1) != 0
        starts[1:] |= self.compared[1:] != self.compared[:-1]
        return self.earlier(sizes)[np.maximum.accumulate(np.arange(len(starts)) * starts)]


class NeighbourSearch:
    """Finds each query's nearest points, ties included.

    `values` and `queries` are attributes by points, and point i stands for `sizes[i]` rows.
    `widened` is `space.widened_by(queries)`, if wanted. Where the neighbours lie beyond `radius`,
    any other points beyond it may stand in for them.
    """

    def __init__(
        self,
        space: Space,
        values: Floats,
        sizes: Indices,
        queries: Floats,
        widened: Space | None = None,
        radius: float = np.inf,
    ) -> None:
        self._space, self._widened, self._radius = space, widened or space, radius
        self._values, self._sizes, self._queries = values, sizes, queries
        self._changes = self._widened.range_changes()

    def map(self, k: int, use: Callable[[NeighbourPairs, slice], _Answer]) -> list[_Answer]:
        """Call `use` on blocks of queries, with each one's k nearest rows and all tied with them.

        The pairs are ordered, and number their queries from the start of the block.
        """
        count, ranks = self._queries.shape[1], min(k, len(self._sizes))
        shortlist = self._shortlister(ranks)
        step = _PAIRS_IN_A_BLOCK // ranks if shortlist else 8 * _TABLE_CELLS // len(self._sizes)
        step = max(1, step)

        def search(start: int) -> _Answer:
            block = slice(start, min(start + step, count))
            queries = np.arange(block.start, block.stop, dtype=np.int32)
            parts = [shortlist(queries, ranks)] if shortlist else []
            left_out = np.delete(queries, parts[0].queries - start) if parts else queries
            pairs = NeighbourPairs.joined([*parts, *self._compare_all(left_out, ranks)])
            pairs = pairs.take(pairs.closer(self._sizes[pairs.points]) < k)
            return use(NeighbourPairs(pairs.queries - start, pairs.points, pairs.compared), block)

        return parallel_map(search, range(0, count, step), Message("Finding neighbours"))

    def _shortlister(self, k: int) -> Callable[[Indices, int], NeighbourPairs] | None:
        """A way that settles most queries without comparing them with every point."""
        space, widened, (attributes, points) = self._space, self._widened, self._values.shape
        work = self._queries.size * points
        if work < _SHORTLIST_FROM:
            return None
        if isinstance(space, MinkowskiSpace) and isinstance(widened, MinkowskiSpace):
            prefilters = float32_prefilter.suits(space, points, k)
            if (
                space.order >= 1
                and 2 ** (attributes + 7) <= points
                and (points >= _KD_TREE_FROM or not prefilters)
                and not space.nominal.any()
                and not np.isnan(self._values).any()
            ):
                return self._by_kd_tree(space, widened)
            if prefilters and work <= MAX_DIFFERENCES and self._queries.shape[1] >= 50:
                prefilter = float32_prefilter.Prefilter(space, self._values, widened, self._queries)
                return lambda queries, k: self._measure(*prefilter.candidates(queries, k))
        if work > MAX_DIFFERENCES:
            raise PukekoError(
                Message(
                    "Comparing {queries} rows with {points} rows on {attributes} attributes would "
                    "take too long. Use a sample of the rows, or fewer attributes.",
                    queries=self._queries.shape[1],
                    points=points,
                    attributes=attributes,
                )
            )
        return None

    def _by_kd_tree(
        self, space: MinkowskiSpace, widened: MinkowskiSpace
    ) -> Callable[[Indices, int], NeighbourPairs]:
        from scipy.spatial import KDTree

        tree = KDTree(self._points.T, balanced_tree=False, compact_nodes=False)
        places = space.encode(self._queries)
        shrinks = np.broadcast_to(space.shrinks(widened).min(axis=0), places.shape[1:])

        def shortlist(queries: Indices, k: int) -> NeighbourPairs:
            pending, parts = queries[(np.abs(places[:, queries]) < 1e100).all(axis=0)], []
            for fetched in (min(wanted, tree.n) for wanted in (k + 2, 4 * k + 30)):
                ranks, bound = [*range(1, fetched + 1)], self._radius * (1 + 1e-9)
                apart, points = tree.query(places[:, pending].T, ranks, 0, space.order, bound)
                points = np.minimum(points, tree.n - 1).astype(np.int32)  # n means none
                pairs = self._measure(np.repeat(pending, fetched), points.ravel())
                kth = np.partition(pairs.compared.reshape(-1, fetched), k - 1)[:, k - 1]
                # No point beyond those fetched can be this near.
                beyond = apart[:, -1] * shrinks[pending] * (1 - 1e-9) - 1e-12 * space.normalise
                settled = (space.distances(kth) < beyond) & np.isfinite(beyond)
                settled |= np.isinf(apart[:, 0]) & (self._radius < np.inf)
                parts.append(pairs.take(np.repeat(settled, fetched)))
                pending = pending[~settled]
            return NeighbourPairs.joined(parts)

        return shortlist

    def _encoded(self, space: Space) -> Floats:
        return self._points if space is self._space else space.encode(self._values)

    @cached_property
    def _points(self) -> Floats:
        points = self._space.encode(self._values)
        return frozen(points) if isinstance(points, np.ndarray) else points

    def _batches(self, queries: Indices, batch_size: int) -> Iterator[tuple[Space, list[slice]]]:
        """Cut ascending queries into runs that share their ranges, and those into batches."""
        cuts = sorted({0, *np.searchsorted(queries, self._changes).tolist(), len(queries)})
        for first, stop in pairwise(cuts):
            starts = range(first, stop, batch_size)
            space = self._widened.at(queries[first : first + 1])
            yield space, [slice(start, min(start + batch_size, stop)) for start in starts]

    def _measure(self, queries: Indices, points: Indices) -> NeighbourPairs:
        compared = np.empty(len(queries))
        batch_size = _TABLE_CELLS // 8 // len(self._values) + 256
        for start in range(0, len(queries), batch_size):
            batch = slice(start, start + batch_size)
            asking = queries[batch]
            first, last = np.searchsorted(self._changes, asking[[0, -1]], "right")
            space = self._widened.at(asking[:1] if first == last else asking)
            left = space.encode(self._queries.take(asking, axis=1))
            right = space.encode(self._values.take(points[batch], axis=1))
            compared[batch] = space.compared(left, right)
        return NeighbourPairs(queries, points, compared)

    def _compare_all(self, queries: Indices, k: int) -> Iterator[NeighbourPairs]:
        for space, batches in self._batches(queries, _TABLE_CELLS // len(self._sizes) + 1):
            points = self._encoded(space)
            for batch in batches:
                left = space.encode(self._queries.take(queries[batch], axis=1))
                table = space.compared_table(left, points)
                rows, others = _near_kth_least(table, k)
                yield NeighbourPairs(queries[batch][rows], others, table[rows, others])


def _near_kth_least(table: Floats, k: int) -> tuple[Indices, Indices]:
    """The cells up to their row's k-th least, and a few more.

    The k-th least of the minima of many small groups is a close bound, and far quicker to find.
    """
    least, groups = table, _GROUPS_FOR_A_RANK * k + _FEWEST_GROUPS
    if members := table.shape[1] // groups:
        least = table[:, : members * groups].reshape(-1, members, groups).min(axis=1)
    near = np.flatnonzero(table <= np.partition(least, k - 1)[:, k - 1 : k])
    rows, others = np.divmod(near, table.shape[1])
    return rows.astype(np.int32), others.astype(np.int32)
