"""A tree of nested clusters, however it was built: its cut, and its Newick text."""

from abc import abstractmethod
from collections import deque
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from algorithms.clusterers.base import Clusterer, ClusterModel
from algorithms.clusterers.hierarchical.linkage import cut
from algorithms.clusterers.hierarchical.views import cut_views
from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import shortest
from algorithms.core.messages import N_, Message
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.distances.base import Distance, Space
from algorithms.distances.minkowski import EuclideanDistance
from algorithms.distances.neighbours import nearest
from algorithms.distances.pairwise import check_row_count
from algorithms.schemes.accepts import ANYTHING, Accepts, Offer
from algorithms.schemes.command_line import format_scheme, join_line
from algorithms.schemes.options import Option
from algorithms.views.base import View
from algorithms.views.hierarchy import Dendrogram

_MAX_ROWS_PRINTED = 1_000


@dataclass(frozen=True, eq=False)
class Hierarchy(ClusterModel, tag="hierarchicalclusterer/1"):
    scheme: "TreeClusterer"
    rows: Dataset
    space: Space
    pairs: Indices  # the two clusters of each merge, by their lowest rows, the lower first
    heights: Floats
    branches: Floats  # what Newick shows for each side of each merge

    def __post_init__(self) -> None:
        count, (lows, highs) = len(self.rows), self.pairs.T
        gone = np.full(count, count)
        if not ((lows >= 0) & (lows < highs) & (highs < count)).all():
            raise ValueError("a merge must join two rows of the data")
        gone[highs] = np.arange(len(highs))
        if len(highs) != count - 1 or (gone[1:] == count).any() or (gone[lows] < gone[highs]).any():
            raise ValueError("the merges must make one tree")

    @property
    def cluster_count(self) -> int:
        return min(self.scheme.clusters, len(self.rows))

    @property
    def merges(self) -> Indices:
        """As SciPy numbers them: merge i makes node `len(rows) + i`."""
        nodes, merges = list(range(len(self.rows))), []
        for made, (low, high) in enumerate(self.pairs.tolist(), len(nodes)):
            merges.append((nodes[low], nodes[high]))
            nodes[low] = made
        return np.array(merges, dtype=np.int32).reshape(-1, 2)

    def cut(self, clusters: int) -> Indices:
        """Each training row's cluster, when the tree is cut into this many."""
        return cut(self.pairs, clusters)

    def training_clusters(self, data: Dataset) -> Indices:
        return self.cut(self.cluster_count)

    def assign(self, data: Dataset) -> Indices:
        closest = nearest(self.space, self.rows, 1, data)[0][:, 0]
        return np.asarray(self.cut(self.cluster_count)[closest])

    def text(self) -> str:
        return self._newick() if self.scheme.print_newick else ""

    def result_text(self) -> str:
        """Weka's Explorer prints the trees unasked, and its command line does not."""
        return self._newick() if len(self.rows) <= _MAX_ROWS_PRINTED else self.text()

    def _newick(self) -> str:
        made = len(self.rows) - self.cluster_count
        return newick_text(self.rows, self.pairs[:made], self.branches[:made])

    def dendrogram(self, made: int | None = None) -> Dendrogram:
        """The whole tree, or its first merges."""
        return Dendrogram(
            Message("Dendrogram"),
            self.merges[:made],
            self.heights[:made],
            self.rows,
            self.cluster_count if made is None else 1,
            self.scheme.measure,
        )

    def views(self, data: Dataset) -> list[View]:
        figures = cut_views(self.space, self.rows, self.pairs, self.heights, self.cluster_count)
        return [self.dendrogram(), *figures]

    def offers(self, data: Dataset) -> list[Offer]:
        command = join_line(["SimpleKMeans", "-start-from", format_scheme(self.scheme, brief=True)])
        return [Offer(Message("Start k-means from this cut"), command)]


@dataclass(frozen=True, kw_only=True)
class TreeClusterer(Clusterer):
    """The options that both schemes share, which a `Hierarchy` keeps."""

    accepts = Accepts(inputs=ANYTHING, min_inputs=1, weights=False)
    focuses = ("step",)

    clusters: Annotated[
        int,
        Option(
            "-N", "numClusters", N_("The clusters to cut the tree into"), at_least=1, common=True
        ),
    ] = 2
    print_newick: Annotated[
        bool, Option("-P", "printNewick", N_("Print each cluster's tree in Newick format"))
    ] = False
    distance: Annotated[
        Distance, Option("-A", "distanceFunction", N_("The distance between rows"), common=True)
    ] = field(default_factory=EuclideanDistance)

    @property
    @abstractmethod
    def max_rows(self) -> int: ...

    @property
    @abstractmethod
    def measure(self) -> Message:
        """What the height of a merge is."""

    def check(self, data: Dataset) -> None:
        super().check(data)
        self.distance.check(data)
        check_row_count(self.name, len(data), self.max_rows)


def branch_lengths(pairs: Indices, tops: Floats) -> Floats:
    """Each side's value less the height of its subtree, which is that subtree's left value."""
    heights, below = [0.0] * (len(pairs) + 1), []
    for (low, high), top in zip(pairs.tolist(), tops[:, 0].tolist(), strict=True):
        below.append((heights[low], heights[high]))
        heights[low] = top
    return np.asarray(tops - np.reshape(below, (-1, 2)))


def newick_text(rows: Dataset, pairs: Indices, branches: Floats) -> str:
    trees = dict(enumerate(deque([label]) for label in _leaf_labels(rows)))
    for (low, high), (left, right) in zip(pairs.tolist(), branches.tolist(), strict=True):
        first, second = trees[low], trees.pop(high)
        first.appendleft("(")
        first.append(f":{_length(left)},")
        second.append(f":{_length(right)})")
        # The longer side takes in the shorter, or a deep tree would be copied over and over.
        if len(first) < len(second):
            second.extendleft(reversed(first))
            trees[low] = second
        else:
            first.extend(second)
    return "".join(
        f"Cluster {number}\n{''.join(pieces)}\n\n"
        for number, pieces in enumerate(trees.values())
        if len(pieces) > 1
    )


def _leaf_labels(rows: Dataset) -> list[str]:
    for attribute, values in zip(rows.attributes, rows.columns, strict=True):
        if attribute.kind is Kind.STRING:
            return [attribute.text(value) for value in values]
    return [shortest(value) for value in rows.columns[-1]]


def _length(value: float) -> str:
    return f"{value:.5f}".rstrip("0").rstrip(".")
