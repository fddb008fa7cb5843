"""How alike the rows are within and between the clusters of each cut of a tree."""

from dataclasses import dataclass

import numpy as np

from algorithms.clusterers.hierarchical.linkage import cut
from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.distances.base import Space
from algorithms.distances.pairwise import condensed, square
from algorithms.views.base import View
from algorithms.views.plot import Axis, Guide, Line, Plot
from algorithms.views.table import Table

_MAX_CUTS_LISTED = 200
_MAX_CUTS_DRAWN = 20
_MAX_ROWS_COMPARED = 2_000


def cut_views(
    space: Space, data: Dataset, pairs: Indices, heights: Floats, chosen: int
) -> list[View]:
    if len(data) < 2:
        return []
    found = similarities(space, data, pairs, chosen)
    counts = np.arange(1, len(found.within) + 1, dtype=np.int32)
    names = (Message("Within"), Message("Between"), Message("Whole data"))
    title: Translatable = Message("Similarity at each cut")
    if len(data) > _MAX_ROWS_COMPARED:
        title = Message("Similarity at each cut, on {count} random rows", count=_MAX_ROWS_COMPARED)
    last_merges = np.append(heights[::-1], np.nan)[: len(counts)]
    by_cut = Table(
        title,
        (Message("Clusters"), Message("Height of the last merge"), *names),
        (counts, last_merges, found.within, found.between, np.full(len(counts), found.whole)),
        marked=(chosen - 1,) if chosen <= len(counts) else (),
    )
    sizes = np.bincount(cut(pairs, chosen)).astype(np.int32)
    numbers = np.arange(chosen, dtype=np.int32)
    by_cluster = Table(
        Message("Similarity by cluster"),
        (Message("Cluster"), Message("Rows"), *names),
        (numbers, sizes, found.inside, found.outside, np.full(chosen, found.whole)),
        opens_rows=True,
    )
    drawn = slice(_MAX_CUTS_DRAWN)
    curves = (
        Line(counts[drawn].astype(np.float64), means[drawn], dots=True, name=names[i], colour=i)
        for i, means in enumerate((found.within, found.between))
    )
    plot = Plot(
        Message("Similarity against clusters"),
        Axis(Message("Clusters")),
        Axis(Message("Mean similarity")),
        (*curves, Guide(y=found.whole, name=names[2])),
    )
    return [by_cut, by_cluster, plot]


@dataclass(frozen=True, eq=False)
class Similarities:
    """Means over pairs of rows; NaN where there is no pair. Place k - 1 is for k clusters."""

    whole: float
    within: Floats
    between: Floats
    # For each cluster of the chosen cut.
    inside: Floats
    outside: Floats


def similarities(space: Space, data: Dataset, pairs: Indices, chosen: int) -> Similarities:
    """Similarity is 1 less the distance's share of its ceiling. Many rows are sampled."""
    finest = min(len(data), max(_MAX_CUTS_LISTED, chosen))
    rows = np.arange(len(data), dtype=np.int32)
    if len(data) > _MAX_ROWS_COMPARED:
        rows = np.sort(np.random.default_rng(1).choice(rows, _MAX_ROWS_COMPARED, replace=False))
    points = space.points(data.take(rows))
    alike = square(1 - condensed(space, points) / space.ceiling, len(rows))
    _, firsts, groups = np.unique(cut(pairs, finest)[rows], return_index=True, return_inverse=True)
    order, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)
    starts = np.cumsum(sizes) - sizes
    sums = np.add.reduceat(np.add.reduceat(alike[order], starts)[:, order], starts, axis=1)
    counts = np.outer(sizes, sizes) - np.diag(sizes)

    def totals(clusters: int) -> Floats:
        """Sums and counts, inside and outside, for each cluster."""
        labels = cut(pairs, clusters)[rows[firsts]]
        same = labels[:, None] == labels
        parts = (
            table.sum(axis=1, where=side) for table in (sums, counts) for side in (same, ~same)
        )
        return np.array([np.bincount(labels, part, clusters) for part in parts])

    by_cut = np.array(
        [totals(k).sum(axis=1) for k in range(1, min(finest, _MAX_CUTS_LISTED) + 1)]
    ).T
    with np.errstate(invalid="ignore"):
        (within, between), (inside, outside) = (x[:2] / x[2:] for x in (by_cut, totals(chosen)))
    return Similarities(float(within[0]), within, between, inside, outside)
