"""How far apart two clusters are, and how a merge changes that (Lance and Williams, 1967).

A cluster is known by its lowest row. The links are held as `distances.pairwise` holds distances.
"""

from typing import TypeAlias

import numpy as np

from algorithms.core.arrays import Floats, Indices, Matrix, frozen, frozen_indices
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_
from algorithms.core.stored import Choice
from algorithms.distances.pairwise import row_offset

# Weka's MEAN grows with the fourth power of the rows. Past this, a merge keeps the updated links.
_MAX_MEAN_TERMS = 5_000_000
_SCAN_LENGTH = 64


class Link(Choice):
    SINGLE = "SINGLE", N_("Single: the nearest pair")
    COMPLETE = "COMPLETE", N_("Complete: the farthest pair")
    AVERAGE = "AVERAGE", N_("Average: the mean over pairs across the two")
    MEAN = "MEAN", N_("Mean: the mean over all pairs in their union")
    CENTROID = "CENTROID", N_("Centroid: between their centres")
    WARD = "WARD", N_("Ward: the rise in squared error")
    ADJCOMPLETE = "ADJCOMPLETE", N_("Adjusted complete: the farthest pair less the wider diameter")
    NEIGHBOR_JOINING = "NEIGHBOR_JOINING", N_("Neighbour joining")

    @property
    def code(self) -> int:
        return list(Link).index(self)


EXACT_LINKS = (Link.AVERAGE, Link.MEAN, Link.ADJCOMPLETE)
# `Link.code`, for the kernels.
SINGLE, COMPLETE, AVERAGE, MEAN, CENTROID, WARD, ADJCOMPLETE = range(7)
# The links; each cluster's size, or 0 once it is merged away; and the sum of the distances
# inside it (MEAN) or its diameter (ADJCOMPLETE).
LinkageArrays: TypeAlias = tuple[Floats, Floats, Floats]


def cut(pairs: Indices, clusters: int) -> Indices:
    """Each row's cluster before the last `clusters - 1` merges, numbered by lowest row."""
    made = pairs[: max(0, len(pairs) + 1 - clusters)]
    leaders = np.arange(len(pairs) + 1)
    leaders[made[:, 1]] = made[:, 0]
    while (leaders != (above := leaders[leaders])).any():
        leaders = above
    return np.unique(leaders, return_inverse=True)[1].astype(np.int32)


@kernel
def update_links(
    link: int, clusters: LinkageArrays, live: Indices, low: int, high: int, fresh: Matrix[Floats]
) -> None:
    """Merge the live cluster at place `high` into the one at place `low`.

    `fresh` has two rows. The first is left with the new link to each live cluster. A centroid's
    links do not follow from the old ones, so the caller sets those.
    """
    links, sizes, inner = clusters
    count, kept, gone = len(sizes), int(live[low]), int(live[high])
    ones, twos = fresh[0, : len(live)], fresh[1, : len(live)]
    # Short loops of their own let the processor wait for many cache misses at once.
    _gather(links, count, live, low, ones)
    _gather(links, count, live, high, twos)
    first, second, between = sizes[kept], sizes[gone], ones[high]
    size = first + second
    merged_inner = between * _pairs(size)
    if link == ADJCOMPLETE:
        merged_inner = max(inner[kept], inner[gone]) + max(between, 0.0)
    for place in range(len(live)):
        one, two = ones[place], twos[place]
        if link == AVERAGE:
            ones[place] = (first * one + second * two) / size
        elif link == SINGLE:
            ones[place] = min(one, two)
        elif link == COMPLETE:
            ones[place] = max(one, two)
        elif link == WARD:
            third = sizes[live[place]]
            total = (first + third) * one + (second + third) * two - third * between
            ones[place] = total / (size + third)
        elif link == MEAN:
            third = sizes[live[place]]
            total = merged_inner + one * _pairs(first + third) + two * _pairs(second + third)
            total -= inner[kept] + inner[gone] + inner[live[place]]
            ones[place] = max(total, 0.0) / _pairs(size + third)
        elif link == ADJCOMPLETE:
            own = inner[live[place]]
            farthest = max(one + max(inner[kept], own), two + max(inner[gone], own))
            ones[place] = farthest - max(merged_inner, own)
    for place in range(low):
        links[np.uintp(row_offset(count, live[place]) + kept)] = ones[place]
    offset = row_offset(count, kept)
    for place in range(low + 1, len(live)):
        links[np.uintp(offset + live[np.uintp(place)])] = ones[np.uintp(place)]
    sizes[kept], sizes[gone], inner[kept] = size, 0.0, merged_inner


@kernel
def _gather(links: Floats, count: int, live: Indices, own: int, found: Floats) -> None:
    cluster, later, rest = int(live[own]), live[own + 1 :], found[own + 1 :]
    for place in range(own):
        found[place] = links[np.uintp(row_offset(count, live[place]) + cluster)]
    found[own], offset = 0.0, row_offset(count, cluster)
    for place in range(len(later)):
        rest[place] = links[np.uintp(offset + later[place])]


@kernel(inline=True)
def _pairs(size: float) -> float:
    return size * (size - 1) / 2


class ExactLinkage:
    """Links summed afresh from the rows' distances in Weka's order, since rounding breaks ties."""

    def __init__(self, link: Link, distances: Floats) -> None:
        self._link, self._distances = link, frozen(distances)
        self._diameters = np.zeros(len(distances))

    def links(self, members: dict[int, Indices], merged: int, others: Indices) -> Floats | None:
        """The links of a cluster that has just been made."""
        own, lists = members[merged], [members[other] for other in others.tolist()]
        sizes = np.array([len(rows) for rows in lists])
        rows, ends = frozen_indices(np.concatenate(lists)), frozen_indices(np.cumsum(sizes))
        if self._link is Link.ADJCOMPLETE:
            farthest = self._distances[own].max(axis=0)
            self._diameters[merged] = self._diameter(own)
            widest = np.maximum(self._diameters[others], self._diameters[merged])
            return np.asarray(np.maximum.reduceat(farthest[rows], ends - sizes) - widest)
        totals = np.empty(len(lists))
        if self._link is Link.AVERAGE:
            _sum_across(self._distances, frozen_indices(own), rows, ends, totals)
            return np.asarray(totals / (sizes * len(own)))
        pairs = (sizes + len(own)) * (sizes + len(own) - 1) // 2
        if pairs.sum() > _MAX_MEAN_TERMS:
            return None
        for size in np.unique(sizes):
            alike = np.flatnonzero(sizes == size)
            theirs = rows[(ends[alike] - size)[:, None] + np.arange(size)]
            totals[alike] = self._sum_within(own, theirs)
        return np.asarray(totals / pairs)

    def _diameter(self, rows: Indices) -> float:
        return float(np.triu(self._distances[np.ix_(rows, rows)], 1).max())

    def _sum_within(self, own: Indices, theirs: Indices) -> Floats:
        """The sum over all pairs in each union, with the lower cluster's rows first."""
        ours = np.broadcast_to(own, (len(theirs), len(own)))
        unions = np.where(
            theirs[:, :1] < own[0], np.hstack([theirs, ours]), np.hstack([ours, theirs])
        )
        first, second = np.triu_indices(unions.shape[1], 1)
        cells = unions[:, first] * len(self._distances) + unions[:, second]
        return np.asarray(np.cumsum(self._distances.take(cells), axis=1)[:, -1])


@kernel
def _sum_across(
    distances: Matrix[Floats], own: Indices, rows: Indices, ends: Indices, totals: Floats
) -> None:
    for cluster in range(len(ends)):
        theirs = rows[ends[cluster - 1] if cluster else 0 : ends[cluster]]
        outer, inner = (own, theirs) if own[0] < theirs[0] else (theirs, own)
        total = 0.0
        for row in outer:
            for other in inner:
                total += distances[row, other]
        totals[cluster] = total


@kernel
def least_place(values: Floats) -> int:
    """The first least value. Counting lesser values vectorises, and seeking them does not."""
    best, least = 0, values[0]
    for start in range(0, len(values), _SCAN_LENGTH):
        stretch, lesser = values[start : start + _SCAN_LENGTH], 0
        for place in range(len(stretch)):
            lesser += stretch[place] < least
        for place in range(len(stretch) if lesser else 0):
            if stretch[place] < least:
                best, least = start + place, stretch[place]
    return best
