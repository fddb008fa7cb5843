"""Merging the closest two clusters, again and again.

A small table finds each pair with `PairHeap`, to break ties as Weka does. A large one uses
`NearestBounds`, which needs less time and memory.
"""

from typing import TypeAlias

import numpy as np

from algorithms.clusterers.hierarchical.linkage import (
    EXACT_LINKS,
    ExactLinkage,
    Link,
    LinkageArrays,
    least_place,
    update_links,
)
from algorithms.clusterers.hierarchical.mutual_pairs import MUTUAL_LINKS, merge_mutual_pairs
from algorithms.core import progress
from algorithms.core.arrays import Floats, Indices, Matrix, frozen
from algorithms.core.kernels import kernel
from algorithms.core.messages import Message
from algorithms.data.dataset import Dataset
from algorithms.distances.base import Space, nominal_flags
from algorithms.distances.pairwise import condensed, row_offset, square

WEKA_TIES_UP_TO = 1_000  # rows
_LINKS_BETWEEN_REPORTS = 10_000_000
# For each live cluster, in order: its lowest row, its bound, and the cluster found at that bound.
LiveClusters: TypeAlias = tuple[Indices, Floats, Indices]


def agglomerate(space: Space, data: Dataset, link: Link) -> tuple[Indices, Floats]:
    """Each merge's two clusters, by their lowest rows, and its link."""
    state, merges = Agglomeration(space, data, link), len(data) - 1
    small = len(data) <= WEKA_TIES_UP_TO
    if not small and link is not Link.CENTROID:
        return _merge_compiled(link, state.links, len(data))
    pairs, heights = np.empty((merges, 2), dtype=np.int32), np.empty(merges)
    finder = PairHeap(state.links, len(data)) if small else NearestBounds(state.clusters)
    for merge in range(merges):
        if not merge % 100:
            progress.report(Message("Merging clusters"), merge / merges)
        pairs[merge] = low, high = finder.closest()
        heights[merge] = state.between(low, high)
        others = state.merge(low, high)
        finder.merged(low, high, others, state.between(low, others))
    return pairs, heights


class Agglomeration:
    """The clusters part-way, with the link between every two."""

    def __init__(self, space: Space, data: Dataset, link: Link) -> None:
        self.link, self.count = link, len(data)
        self.links = condensed(space, space.points(data))
        self._exact = None
        if self.count <= WEKA_TIES_UP_TO and link in EXACT_LINKS:
            self._exact = ExactLinkage(link, square(self.links, self.count))
        if link is Link.WARD:
            self.links *= self.links
            self.links /= 2
        self.clusters = self.links, np.ones(self.count), np.zeros(self.count)
        self.live = np.arange(self.count, dtype=np.int32)
        self.members = dict(enumerate(self.live[:, None].copy()))
        self._centres = _Centres(space, data) if link is Link.CENTROID else None

    def between(self, ones: Indices | int, others: Indices | int) -> Floats:
        return np.asarray(self.links[self._places(ones, others)])

    def merge(self, low: int, high: int) -> Indices:
        """Return the other live clusters."""
        first, second = np.searchsorted(self.live, (low, high)).tolist()
        update_links(
            self.link.code, self.clusters, self.live, first, second, np.empty((2, self.count))
        )
        self.members[low] = np.concatenate([self.members[low], self.members.pop(high)])
        self.live = self.live[self.live != high]
        others, links = self.live[self.live != low], None
        if self._centres:
            links = self._centres.links(self.members[low], others)
        elif self._exact and len(others):
            links = self._exact.links(self.members, low, others)
        if links is not None:
            self.links[self._places(low, others)] = links
        return np.asarray(others)

    def _places(self, ones: Indices | int, others: Indices | int) -> Indices:
        lows = np.minimum(ones, others).astype(np.intp)
        return np.asarray(lows * (2 * self.count - lows - 3) // 2 - 1 + np.maximum(ones, others))


class _Centres:
    """The mean of each number and the commonest label, over the known values."""

    def __init__(self, space: Space, data: Dataset) -> None:
        self._space, self._values = space, space.values(data)
        self._points = np.array(space.encode(self._values))
        self._labelled = nominal_flags(data, space.columns)

    def links(self, rows: Indices, others: Indices) -> Floats:
        values = self._values[:, rows]
        known = ~np.isnan(values)
        totals = np.cumsum(np.where(known, values, 0.0), axis=1)[:, -1]
        centre = totals / np.where(known.any(axis=1), known.sum(axis=1), np.nan)
        for place in np.flatnonzero(self._labelled & known.any(axis=1)):
            centre[place] = np.bincount(values[place, known[place]].astype(np.intp)).argmax()
        self._points[:, rows[:1]] = point = self._space.encode(centre[:, None])
        return self._space.table(point, self._points.take(others, axis=1)).ravel()


def _merge_compiled(link: Link, links: Floats, count: int) -> tuple[Indices, Floats]:
    """Whole rounds of merges while they pay, and then one pair at a time."""
    pairs, heights = np.empty((count - 1, 2), dtype=np.int32), np.empty(count - 1)
    rows, sizes, done = np.arange(count, dtype=np.int32), np.ones(count), 0
    while link in MUTUAL_LINKS and (merged := merge_mutual_pairs(link, links, sizes)):
        places, apart, sizes = merged
        made = slice(done, done + len(apart))
        pairs[made], heights[made] = rows[places], apart
        rows, done = np.delete(rows, places[:, 1]), made.stop
        progress.report(Message("Merging clusters"), done / count)
    finder = NearestBounds((links, sizes, np.zeros(len(rows))))
    step = _LINKS_BETWEEN_REPORTS // count
    for first in range(done, count - 1, step):
        progress.report(Message("Merging clusters"), first / count)
        finder.merge_many(link.code, pairs[first : first + step], heights[first : first + step])
    pairs[done:] = rows[pairs[done:]]
    return _by_height(pairs, heights) if done else (pairs, heights)


def _by_height(pairs: Indices, heights: Floats) -> tuple[Indices, Floats]:
    """Rounding must not put a merge before the merges that made its two clusters."""
    reached, lifted = [0.0] * (len(pairs) + 1), heights.tolist()
    for merge, (low, high) in enumerate(pairs.tolist()):
        reached[low] = lifted[merge] = max(lifted[merge], reached[low], reached[high])
    order = np.argsort(lifted, kind="stable")
    return pairs[order], np.array(lifted)[order]


class NearestBounds:
    """Finds the closest pair from a lower bound on each cluster's nearest later cluster.

    This is Müllner's generic algorithm (2011). It holds for links that can fall after a merge.
    """

    def __init__(self, clusters: LinkageArrays) -> None:
        count = len(clusters[1])
        rows = np.arange(count, dtype=np.int32)
        self._clusters, self._length = clusters, count
        self._live = rows, np.full(count, -np.inf), rows.copy()
        self._fresh = np.empty((2, count))

    def closest(self) -> tuple[int, int]:
        low, high = _closest(self._clusters, self._live, self._length)
        return int(self._live[0][low]), int(self._live[0][high])

    def merged(self, low: int, high: int, others: Indices, links: Floats) -> None:
        first, second = np.searchsorted(self._live[0][: self._length], (low, high)).tolist()
        _note_merge(self._live, self._length, first, second, links)
        self._length -= 1

    def merge_many(self, link: int, pairs: Indices, heights: Floats) -> None:
        """Make a merge for each of `heights`, without coming back to Python."""
        _merge_many(link, self._clusters, self._live, self._length, self._fresh, pairs, heights)
        self._length -= len(heights)


@kernel
def _merge_many(
    link: int,
    clusters: LinkageArrays,
    live: LiveClusters,
    length: int,
    fresh: Matrix[Floats],
    pairs: Matrix[Indices],
    heights: Floats,
) -> None:
    rows, bounds, _ = live
    for merge in range(len(heights)):
        low, high = _closest(clusters, live, length - merge)
        pairs[merge, 0], pairs[merge, 1], heights[merge] = rows[low], rows[high], bounds[low]
        update_links(link, clusters, rows[: length - merge], low, high, fresh)
        _note_merge(live, length - merge, low, high, fresh[0])


@kernel
def _closest(clusters: LinkageArrays, live: LiveClusters, length: int) -> tuple[int, int]:
    """The places of the closest pair in the live list."""
    (links, sizes, _), (rows, bounds, partners) = clusters, live
    while True:
        low = least_place(bounds[: length - 1])
        high, offset = int(partners[low]), row_offset(len(sizes), rows[low])
        if high != rows[low] and sizes[high] and not links[offset + high] > bounds[low]:
            return low, int(np.searchsorted(rows[:length], high))
        later, least = rows[low + 1 : length], np.inf
        for place in range(len(later)):
            if links[np.uintp(offset + later[place])] < least:
                high, least = int(later[place]), links[np.uintp(offset + later[place])]
        bounds[low], partners[low] = least, high


@kernel
def _note_merge(live: LiveClusters, length: int, low: int, high: int, links: Floats) -> None:
    """Lower the bounds that the new cluster undercuts, and take `high` off the live list."""
    rows, bounds, partners = live
    for place in range(low):
        if links[place] <= bounds[place]:
            bounds[place], partners[place] = links[place], rows[low]
    bounds[low], partners[low] = -np.inf, rows[low]
    for place in range(high, length - 1):
        rows[place], bounds[place] = rows[place + 1], bounds[place + 1]
        partners[place] = partners[place + 1]


class PairHeap:
    """A binary heap of pairs. Outdated ones stay in it, or ties would not fall as in Weka."""

    def __init__(self, links: Floats, count: int) -> None:
        room = count * count
        self._keys, self._entries = np.empty(room), np.empty(room, dtype=np.int32)
        # For each entry: its two clusters, and the number of merges made before it.
        self._pairs = np.empty((3, room), dtype=np.int32)
        self._changed = np.zeros(count, dtype=np.int32)  # when each cluster last took part in one
        self._length = self._made = self._merges = 0
        self._add(links, *np.array(np.triu_indices(count, 1), dtype=np.int32))

    def closest(self) -> tuple[int, int]:
        entry, self._length = _pop(
            self._keys, self._entries, self._length, self._pairs, self._changed
        )
        return int(self._pairs[0, entry]), int(self._pairs[1, entry])

    def merged(self, low: int, high: int, others: Indices, links: Floats) -> None:
        self._merges += 1
        self._changed[[low, high]] = self._merges
        self._add(links, np.minimum(others, low), np.maximum(others, low))

    def _add(self, links: Floats, lows: Indices, highs: Indices) -> None:
        new = slice(self._made, self._made + len(links))
        self._pairs[0, new], self._pairs[1, new], self._pairs[2, new] = lows, highs, self._merges
        _push(self._keys, self._entries, self._length, frozen(links), self._made)
        self._length, self._made = self._length + len(links), new.stop


@kernel
def _push(keys: Floats, entries: Indices, length: int, links: Floats, first: int) -> None:
    for added in range(len(links)):
        key, place = links[added], length + added
        while place and keys[(place - 1) >> 1] > key:
            parent = (place - 1) >> 1
            keys[place], entries[place] = keys[parent], entries[parent]
            place = parent
        keys[place], entries[place] = key, first + added


@kernel
def _pop(
    keys: Floats, entries: Indices, length: int, pairs: Matrix[Indices], changed: Indices
) -> tuple[int, int]:
    """Remove entries up to the first that is still current; return it and the new length."""
    while True:
        top, length = entries[0], length - 1
        key, entry, place, child = keys[length], entries[length], 0, 1
        while child < length:
            least = keys[child]
            if child + 1 < length and keys[child + 1] < least:
                child, least = child + 1, keys[child + 1]
            if not least < key:
                break
            keys[place], entries[place] = least, entries[child]
            place, child = child, 2 * child + 1
        keys[place], entries[place] = key, entry
        if not length or max(changed[pairs[0, top]], changed[pairs[1, top]]) <= pairs[2, top]:
            return top, length
