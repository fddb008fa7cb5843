"""HierarchicalClusterer, which merges clusters, and DivisiveClusterer, which splits them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.clusterers.hierarchical.agglomerate import agglomerate
from algorithms.clusterers.hierarchical.diana import Diana
from algorithms.clusterers.hierarchical.linkage import Link
from algorithms.clusterers.hierarchical.model import Hierarchy, TreeClusterer, branch_lengths
from algorithms.clusterers.hierarchical.neighbour_joining import MAX_JOINING_ROWS, neighbour_joins
from algorithms.clusterers.hierarchical.working import join_steps, merge_steps, split_steps
from algorithms.core import progress
from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.distances.base import Space
from algorithms.distances.pairwise import distance_matrix
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.step import Step

MAX_ROWS = 25_000  # 2.5 GB of distances
MAX_DIVISIVE_ROWS = 10_000


@dataclass(frozen=True, kw_only=True)
class HierarchicalClusterer(TreeClusterer):
    """Agglomerative clustering under any of Weka's eight links."""

    summary = N_("Start from single rows, and merge the closest two clusters again and again.")
    help = N_(
        "The link says how far apart two clusters are. The whole tree is built, and then cut. "
        "A new row joins the cluster of its nearest training row."
    )

    link: Annotated[
        Link, Option("-L", "linkType", N_("The distance between two clusters"), common=True)
    ] = Link.SINGLE
    branch_length: Annotated[
        bool,
        Option(
            "-B", "distanceIsBranchLength", N_("In Newick, give each branch its merge's whole link")
        ),
    ] = False

    @property
    def max_rows(self) -> int:
        return MAX_JOINING_ROWS if self.link is Link.NEIGHBOR_JOINING else MAX_ROWS

    @property
    def measure(self) -> Message:
        if self.link is Link.WARD:
            return Message("Rise in squared error")
        return Message("Path length") if self.link is Link.NEIGHBOR_JOINING else Message("Distance")

    def train(self, data: Dataset) -> Hierarchy:
        space = self.distance.train(data)
        if self.link is Link.NEIGHBOR_JOINING:
            pairs, heights, tops = _join_neighbours(space, data)
        else:
            pairs, heights = agglomerate(space, data, self.link)
            tops = np.column_stack([heights, heights])
        branches = tops if self.branch_length else branch_lengths(pairs, tops)
        return Hierarchy(data.header, self, data, space, pairs, heights, branches)

    def working(self, data: Dataset, model: Hierarchy, focus: Focus) -> Iterator[Step]:
        if self.link is Link.NEIGHBOR_JOINING:
            return join_steps(model, focus)
        return merge_steps(model, self.link, focus)


@dataclass(frozen=True, kw_only=True)
class DivisiveClusterer(TreeClusterer):
    """Divisive analysis, DIANA (Kaufman and Rousseeuw, 1990)."""

    summary = N_("Start from one cluster, and split the widest again and again (DIANA).")
    help = N_(
        "The row that is farthest from the others starts a splinter group. Rows that are nearer to "
        "it, on average, than to the rest follow one by one."
    )

    @property
    def max_rows(self) -> int:
        return MAX_DIVISIVE_ROWS

    @property
    def measure(self) -> Message:
        return Message("Diameter")

    def train(self, data: Dataset) -> Hierarchy:
        space = self.distance.train(data)
        pairs, heights = np.empty((len(data) - 1, 2), dtype=np.int32), np.empty(len(data) - 1)
        for done, split in enumerate(Diana(distance_matrix(space, data)).splits(), 1):
            if not done % 20:
                progress.report(Message("Splitting clusters"), done / len(pairs))
            sides = split.rows[split.splinter][0], split.rows[~split.splinter][0]
            pairs[-done], heights[-done] = sorted(sides), split.diameter
        branches = branch_lengths(pairs, np.column_stack([heights, heights]))
        return Hierarchy(data.header, self, data, space, pairs, heights, branches)

    def working(self, data: Dataset, model: Hierarchy, focus: Focus) -> Iterator[Step]:
        return split_steps(model, focus)


def _join_neighbours(space: Space, data: Dataset) -> tuple[Indices, Floats, Floats]:
    """The pairs, the longest path down from each join, and the lengths of its two sides."""
    pairs, lengths = np.empty((len(data) - 1, 2), dtype=np.int32), np.empty((len(data) - 1, 2))
    heights, reached = np.empty(len(pairs)), np.zeros(len(data))
    for made, join in enumerate(neighbour_joins(distance_matrix(space, data))):
        progress.report(Message("Merging clusters"), made / len(pairs))
        pairs[made], lengths[made] = join.live[list(join.places)], join.lengths
        heights[made] = (reached[pairs[made]] + np.maximum(lengths[made], 0)).max()
        reached[pairs[made, 0]] = heights[made]
    return pairs, heights, lengths
