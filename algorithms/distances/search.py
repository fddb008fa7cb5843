"""The exact nearest points of many queries, ties included, by whichever way is quickest."""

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
from algorithms.distances import coarse, screen, sweep
from algorithms.distances.base import Space
from algorithms.distances.minkowski import MinkowskiSpace

_Answer = TypeVar("_Answer")

# Queries times points times attributes, where no spatial tree helps.
MAX_DIFFERENCES = 10**13
_TABLE_CELLS = 500_000
_PAIRS_IN_A_BLOCK = 20_000
_TREE_FROM = 30_000
_FEWEST_GROUPS, _GROUPS_FOR_A_RANK = 512, 16


@dataclass(frozen=True, eq=False)
class Pairs:
    """Queries with points near them."""

    queries: Indices
    points: Indices
    compared: Floats

    @classmethod
    def joined(cls, parts: list["Pairs"]) -> "Pairs":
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

    def take(self, pairs: Flags | NDArray[np.integer]) -> "Pairs":
        return Pairs(self.queries[pairs], self.points[pairs], self.compared[pairs])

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


class Search:
    """Point i stands for `sizes[i]` rows. `reach` is the space as widened by the queries.

    Where the neighbours lie beyond `radius`, any other points beyond it may stand in for them.
    """

    def __init__(
        self,
        space: Space,
        values: Floats,
        sizes: Indices,
        queries: Floats,
        reach: Space | None = None,
        radius: float = np.inf,
    ) -> None:
        self._space, self._reach, self._radius = space, reach or space, radius
        self._values, self._sizes, self._queries = values, sizes, queries
        self._changes = self._reach.range_changes()

    def map(self, k: int, use: Callable[[Pairs, slice], _Answer]) -> list[_Answer]:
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
            pairs = Pairs.joined([*parts, *self._compare_all(left_out, ranks)])
            pairs = pairs.take(pairs.closer(self._sizes[pairs.points]) < k)
            return use(Pairs(pairs.queries - start, pairs.points, pairs.compared), block)

        return parallel_map(search, range(0, count, step), Message("Finding neighbours"))

    def _shortlister(self, k: int) -> Callable[[Indices, int], Pairs] | None:
        """A way that settles most queries without comparing them with every point."""
        space, reach, (attributes, points) = self._space, self._reach, self._values.shape
        work = self._queries.size * points
        if not sweep.pays(work):
            return None
        if isinstance(space, MinkowskiSpace) and isinstance(reach, MinkowskiSpace):
            screens = screen.suits(space, points, k)
            if (
                space.order >= 1
                and 2 ** (attributes + 7) <= points
                and (points >= _TREE_FROM or not screens)
                and not space.nominal.any()
                and not np.isnan(self._values).any()
            ):
                return self._by_tree(space, reach)
            if screens and work <= MAX_DIFFERENCES and self._queries.shape[1] >= 50:
                rough = screen.Screen(space, self._values, reach, self._queries)
                return lambda queries, k: self._measure(*rough.candidates(queries, k))
            # Each widening of the ranges rounds all the points afresh.
            steady = 20 * (len(self._changes) + 1) <= self._queries.shape[1]
            if coarse.suits(space) and steady and work <= MAX_DIFFERENCES and points >= 50 * k:
                return self._by_coarse_distances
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

    def _by_tree(
        self, space: MinkowskiSpace, reach: MinkowskiSpace
    ) -> Callable[[Indices, int], Pairs]:
        from scipy.spatial import KDTree

        tree = KDTree(self._points.T, balanced_tree=False, compact_nodes=False)
        places = space.encode(self._queries)
        shrinks = np.broadcast_to(space.shrinks(reach).min(axis=0), places.shape[1:])

        def shortlist(queries: Indices, k: int) -> Pairs:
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
            return Pairs.joined(parts)

        return shortlist

    def _by_coarse_distances(self, queries: Indices, k: int) -> Pairs:
        """A query with very many candidates is left out."""
        asking, found = [], []
        for space, batches in self._batches(queries, 2 * _TABLE_CELLS // len(self._sizes) + 1):
            assert isinstance(space, MinkowskiSpace)
            rough = coarse.Coarse(space, self._encoded(space))
            for batch in batches:
                left = space.encode(self._queries.take(queries[batch], axis=1))
                covered = rough.covers(left)
                table = rough.table(left[:, covered])
                rows, others = _within(table, k, rough.margin)
                few = (np.bincount(rows) <= 4 * k + len(self._sizes) // 50)[rows]
                asking.append(queries[batch][covered][rows[few]])
                found.append(others[few])
        return self._measure(np.concatenate(asking), np.concatenate(found))

    def _encoded(self, space: Space) -> Floats:
        return self._points if space is self._space else space.encode(self._values)

    @cached_property
    def _points(self) -> Floats:
        return frozen(self._space.encode(self._values))

    def _batches(self, queries: Indices, most: int) -> Iterator[tuple[Space, list[slice]]]:
        """Cut ascending queries into runs that share their ranges, and those into batches."""
        cuts = np.unique([0, *np.searchsorted(queries, self._changes), len(queries)])
        for first, stop in pairwise(cuts):
            starts = range(first, stop, most)
            space = self._reach.at(queries[first : first + 1])
            yield space, [slice(start, min(start + most, stop)) for start in starts]

    def _measure(self, queries: Indices, points: Indices) -> Pairs:
        compared = np.empty(len(queries))
        most = _TABLE_CELLS // 8 // len(self._values) + 256
        for start in range(0, len(queries), most):
            batch = slice(start, start + most)
            asking = queries[batch]
            first, last = np.searchsorted(self._changes, asking[[0, -1]], "right")
            space = self._reach.at(asking[:1] if first == last else asking)
            left = space.encode(self._queries.take(asking, axis=1))
            right = space.encode(self._values.take(points[batch], axis=1))
            compared[batch] = space.compared(left, right)
        return Pairs(queries, points, compared)

    def _compare_all(self, queries: Indices, k: int) -> Iterator[Pairs]:
        large = sweep.pays(self._queries.size * len(self._sizes))
        for space, batches in self._batches(queries, _TABLE_CELLS // len(self._sizes) + 1):
            points = self._encoded(space)
            for batch in batches:
                left = space.encode(self._queries.take(queries[batch], axis=1))
                table = space.compared_table(left, points, large=large)
                rows, others = _within(table, k)
                yield Pairs(queries[batch][rows], others, table[rows, others])


def _within(table: np.ndarray, k: int, margin: int = 0) -> tuple[Indices, Indices]:
    """The cells no more than `margin` above their row's k-th least, and a few more.

    The k-th least of the minima of many small groups is a close bound, and far quicker to find.
    """
    least, groups = table, _GROUPS_FOR_A_RANK * k + _FEWEST_GROUPS
    if members := table.shape[1] // groups:
        least = table[:, : members * groups].reshape(-1, members, groups).min(axis=1)
    near = np.flatnonzero(table <= np.partition(least, k - 1)[:, k - 1 : k] + margin)
    rows, others = np.divmod(near, table.shape[1])
    return rows.astype(np.int32), others.astype(np.int32)
