"""DBSCAN's clusters from each row's few nearest rows, so that no neighbourhood is ever listed."""

import numpy as np

from algorithms.clusterers.base import NOISE
from algorithms.core.arrays import Flags, Floats, Indices, flagged
from algorithms.distances.base import Space
from algorithms.distances.neighbours import nearest_values

# With fewer, the links between neighbours leave many more groups to be compared.
_FEWEST_NEIGHBOURS = 10


def dense_clusters(
    space: Space, values: Floats, radius: float, min_points: int
) -> tuple[Indices, Floats]:
    """Each row's cluster, and the distance to its `min_points`-th nearest row, counting itself."""
    count = values.shape[1]
    if min_points > count:
        return np.full(count, NOISE, dtype=np.int32), np.full(count, np.inf)
    near, apart = nearest_values(space, values, max(min_points, _FEWEST_NEIGHBOURS), values)
    k_distances = apart[:, min_points - 1].copy()
    core = k_distances < radius
    to_core = (apart < radius) & core[near]
    rows, ranks = np.nonzero(to_core & core[:, None])
    groups = _linked(np.arange(count, dtype=np.int32), rows.astype(np.int32), near[rows, ranks])
    # Only rows with more neighbours than were fetched can have a link that was missed.
    groups = _bridged(space, values, groups, flagged(apart[:, -1] < radius), radius)
    founders = _founders(groups, core)
    numbers = np.full(count, NOISE, dtype=np.int32)
    numbers[groups[founders]] = np.arange(len(founders))
    clusters = numbers[groups]
    # The first cluster to reach a border row keeps it, unless a later one's founder is beside it.
    border = ~core & to_core.any(axis=1)
    reaching, reaches = clusters[near[border]], to_core[border]
    first = reaching.min(axis=1, where=reaches, initial=count)
    taking = reaches & np.isin(near[border], founders)
    clusters[border] = np.maximum(first, reaching.max(axis=1, where=taking, initial=NOISE))
    return clusters, k_distances


def visiting_order(rows: Indices) -> Indices:
    """Weka visits rows in the text order of their numbers: 0, 1, 10, 100, 101, …"""
    return rows[np.argsort(rows.astype(np.bytes_), kind="stable")]


def _founders(groups: Indices, core: Flags) -> Indices:
    visited = visiting_order(flagged(core))
    return visited[np.sort(np.unique(groups[visited], return_index=True)[1])]


def _linked(groups: Indices, ones: Indices, others: Indices) -> Indices:
    """Join the groups at the two ends of each link. A group is known by its lowest row."""
    groups = groups.copy()
    while True:
        ones, others = groups[ones], groups[others]
        if not (apart := ones != others).any():
            return groups
        ones, others = ones[apart], others[apart]
        np.minimum.at(groups, np.maximum(ones, others), np.minimum(ones, others))
        while (groups != (above := groups[groups])).any():
            groups = above


def _bridged(
    space: Space, values: Floats, groups: Indices, rows: Indices, radius: float
) -> Indices:
    """Join groups that come within the radius at these rows.

    Any two groups differ in some bit of their numbers. So if, for each bit, no row with it is
    near a row without it, no two groups are near.
    """
    while True:
        leaders, numbers = np.unique(groups[rows], return_inverse=True)
        for bit in range(max(0, len(leaders) - 1).bit_length()):
            side = (numbers >> bit & 1).astype(np.bool_)
            asked, known = sorted((rows[side], rows[~side]), key=len)
            near, apart = nearest_values(space, values[:, known], 1, values[:, asked], radius)
            close = apart[:, 0] < radius
            groups = _linked(groups, asked[close], known[near[close, 0]])
            if (groups[rows] == groups[rows[0]]).all():
                return groups
        if len(np.unique(groups[rows])) == len(leaders):
            return groups
