"""Merging, in one round, every two clusters that are each other's nearest.

Under these links no merge brings a cluster nearer to a third, so such pairs would have merged
anyway. A round reads the links in order, where merging one pair at a time leaps about in them.
"""

from typing import TypeAlias

import numpy as np

from algorithms.clusterers.hierarchical.linkage import AVERAGE, SINGLE, Link, least_place
from algorithms.core.arrays import Floats, Indices, flagged
from algorithms.core.kernels import kernel
from algorithms.core.parallel import parallel_map, row_blocks
from algorithms.distances.pairwise import row_offset

MUTUAL_LINKS = (Link.SINGLE, Link.COMPLETE, Link.AVERAGE)
_LEAST_SHARE_MERGED = 0.025
_FEWEST_MERGED = 3
_LINKS_FOR_A_THREAD = 500_000

# For each cluster: the one that it becomes, and its weight in that. Then the clusters that stay,
# and the lower and the higher of each merging pair.
_Plan: TypeAlias = tuple[Indices, Floats, Indices, Indices, Indices]


def merge_mutual_pairs(
    link: Link, links: Floats, sizes: Floats
) -> tuple[Indices, Floats, Floats] | None:
    """Return the pairs, their links and the new sizes; None if too few pairs would repay a round.

    The higher of each pair leaves the numbering, and `links` closes up in place.
    """
    count = len(sizes)
    nearest, apart = _nearest_clusters(links, count)
    own = np.arange(count, dtype=np.int32)
    mutual = nearest[nearest] == own
    lows = flagged(mutual & (nearest > own))
    if len(lows) <= _LEAST_SHARE_MERGED * count + _FEWEST_MERGED:
        return None
    highs, stays = nearest[lows], ~(mutual & (nearest < own))
    becomes = np.cumsum(stays, dtype=np.int32) - 1
    becomes[highs] = becomes[lows]
    merged_sizes = np.bincount(becomes, sizes).astype(np.float64)
    shares = sizes / merged_sizes[becomes] if link is Link.AVERAGE else np.ones(count)
    plan = becomes, shares, flagged(stays), lows, highs
    _compact(link.code, links, plan, np.empty(count), np.empty_like(lows))
    return np.column_stack([lows, highs]), apart[lows], merged_sizes


def _nearest_clusters(links: Floats, count: int) -> tuple[Indices, Floats]:
    """Each thread takes rows with an equal share of the links. The first of equals is nearest."""
    parts = len(row_blocks(count * count // 2, _LINKS_FOR_A_THREAD))
    cuts = [round((count - 1) * (1 - (1 - part / parts) ** 0.5)) for part in range(parts + 1)]
    nearest, apart = np.zeros((parts, count), dtype=np.int32), np.full((parts, count), np.inf)
    parallel_map(
        lambda part: _find_nearest(links, cuts[part], cuts[part + 1], nearest[part], apart[part]),
        range(parts),
    )
    return nearest[apart.argmin(axis=0), np.arange(count)], apart.min(axis=0)


@kernel
def _find_nearest(links: Floats, first: int, stop: int, nearest: Indices, apart: Floats) -> None:
    count = len(nearest)
    for cluster in range(first, stop):
        offset = row_offset(count, cluster)
        row = links[offset + cluster + 1 : offset + count]
        later_nearest, later_apart = nearest[cluster + 1 :], apart[cluster + 1 :]
        for place in range(len(row)):
            if row[place] < later_apart[place]:
                later_nearest[place], later_apart[place] = cluster, row[place]
        best = least_place(row)
        if row[best] < apart[cluster]:
            nearest[cluster], apart[cluster] = cluster + 1 + best, row[best]


@kernel(inline=True)
def _combined(link: int, one: float, other: float) -> float:
    if link == AVERAGE:
        return one + other
    return min(one, other) if link == SINGLE else max(one, other)


@kernel
def _compact(link: int, links: Floats, plan: _Plan, buffer: Floats, open_pairs: Indices) -> None:
    # A copy of the loops for the commonest link, which then need not test it.
    if link == AVERAGE:
        _compact_rows(AVERAGE, links, plan, buffer, open_pairs)
    else:
        _compact_rows(link, links, plan, buffer, open_pairs)


@kernel(inline=True)
def _compact_rows(
    link: int, links: Floats, plan: _Plan, buffer: Floats, open_pairs: Indices
) -> None:
    """Combine each old row of links into the new rows, which never pass the row being read.

    A pair is open from its lower cluster's row to its higher one's. Unsigned indices spare Numba
    its test for negative ones.
    """
    becomes, shares, staying, lows, highs = plan
    count, left, opened, passed, open_count = len(becomes), len(staying), 0, 0, 0
    for cluster in range(count):
        own, share, offset = becomes[cluster], shares[cluster], row_offset(count, cluster)
        stays = passed < left and staying[passed] == cluster
        passed += stays
        later, values = staying[passed:], buffer[passed:left]
        for place in range(len(later)):
            values[place] = links[np.uintp(offset + later[place])]
        if not stays:
            open_count -= 1
            for place in range(open_count):
                if open_pairs[place] == cluster:
                    open_pairs[place] = open_pairs[open_count]
        for place in range(open_count):
            high = np.uintp(open_pairs[place])
            other, second = becomes[high], links[np.uintp(offset + open_pairs[place])]
            at = np.uintp(row_offset(left, min(own, other)) + max(own, other))
            links[at] = _combined(link, links[at], share * shares[high] * second)
        if opened < len(lows) and lows[opened] == cluster:
            open_pairs[open_count] = highs[opened]
            open_count, opened = open_count + 1, opened + 1
        later_lows, later_highs = lows[opened:], highs[opened:]
        for pair in range(len(later_lows)):
            low, high = np.uintp(later_lows[pair]), np.uintp(later_highs[pair])
            at, second = np.uintp(becomes[low]), links[np.uintp(offset + later_highs[pair])]
            buffer[at] = _combined(link, shares[low] * buffer[at], shares[high] * second)
        target = links[row_offset(left, own) + passed :]
        for place in range(len(values)):
            weighted = share * values[place]
            target[place] = weighted if stays else _combined(link, target[place], weighted)
