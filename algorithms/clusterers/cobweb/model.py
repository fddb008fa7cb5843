"""A concept hierarchy: its listing, and how rows descend through it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.clusterers.base import ClusterModel
from algorithms.clusterers.cobweb.category_utility import (
    ConceptLayout,
    add_row,
    best_place,
    clear,
    concept_layout,
    fill_probabilities,
    score_hosts,
    utility,
    utility_term,
)
from algorithms.clusterers.cobweb.fit import Concepts
from algorithms.clusterers.cobweb.views import category_utilities, concept_tree
from algorithms.core import progress
from algorithms.core.arrays import Floats, Indices, Matrix, frozen
from algorithms.core.kernels import kernel
from algorithms.core.messages import Message
from algorithms.data.dataset import Dataset
from algorithms.views.base import View
from algorithms.views.step import NamedValue

_ROWS_A_REPORT = 20_000


@dataclass(frozen=True, eq=False)
class CobwebModel(ClusterModel, tag="cobweb/1"):
    """Every node is a cluster, as in Weka."""

    concepts: Concepts
    acuity: float
    merges: int
    splits: int

    def __post_init__(self) -> None:
        if self.concepts.counts.shape[1:] != (concept_layout(self.header).starts[-1],):
            raise ValueError("a concept needs counts for each attribute")

    @property
    def cluster_count(self) -> int:
        return len(self.concepts.parents)

    def assign(self, data: Dataset) -> Indices:
        # Trying a host leaves rounding in its counts, which must not outlast this call.
        counts = np.array(self.concepts.counts, dtype=np.float64)
        tree, layout = self.concepts.children(), concept_layout(self.header)
        scratch = np.zeros((2, counts.shape[1])), np.zeros((2, np.diff(tree[1]).max() + 1))
        found, weights = np.empty(len(data), dtype=np.int32), frozen(data.weights)
        rows = data.matrix(range(len(self.header.attributes)))
        for start in range(0, len(data), _ROWS_A_REPORT):
            part = slice(start, start + _ROWS_A_REPORT)
            progress.report(Message("Testing"), start / len(data))
            _descend(
                layout, counts, tree, rows[part], weights[part], self.acuity, scratch, found[part]
            )
        return found

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        return self.concepts.rows_under(item)

    def figures(self) -> list[NamedValue]:
        if self.cluster_count == 1:
            return []
        utilities = category_utilities(self.concepts, self.header, self.acuity)
        return [NamedValue(Message("Category utility"), float(utilities[0]))]

    def views(self, data: Dataset) -> list[View]:
        return [concept_tree(self.concepts, data, self.acuity)]

    def text(self) -> str:
        counts = [f"Number of merges: {self.merges}", f"Number of splits: {self.splits}"]
        counts.append(f"Number of clusters: {self.cluster_count}")
        return "\n".join([*counts, "", *self._listing(), ""])

    def _listing(self) -> Iterator[str]:
        parents, sizes = self.concepts.parents.tolist(), self.concepts.sizes.tolist()
        inner, depths = set(parents), [0] * len(parents)
        for node, parent in enumerate(parents):
            if node:
                depths[node] = depths[parent] + 1
                yield f"{'|   ' * depths[parent]}node {parent} [{sizes[parent]}]"
            if node not in inner:
                yield f"{'|   ' * depths[node]}leaf {node} [{sizes[node]}]"


@kernel
def _descend(
    layout: ConceptLayout,
    counts: Matrix[Floats],
    tree: tuple[Indices, Indices],
    rows: Matrix[Floats],
    weights: Floats,
    acuity: float,
    scratch: tuple[Matrix[Floats], Matrix[Floats]],
    found: Indices,
) -> None:
    """A row stops where a leaf of its own would be as good as any host."""
    all_children, starts = tree
    alone, parent, terms, scores = scratch[0][0], scratch[0][1], scratch[1][0], scratch[1][1]
    for row in range(len(rows)):
        node, weight = 0, weights[row] if weights[row] > 0 else 1.0
        clear(alone)
        add_row(layout, alone, rows[row], weight)
        while starts[node] < starts[node + 1]:
            children = all_children[starts[node] : starts[node + 1]]
            fill_probabilities(layout, counts[node], acuity, parent)
            parent[0] = counts[node, 0]
            score_hosts(layout, counts, children, rows[row], weight, acuity, parent, terms, scores)
            terms[len(children)] = utility_term(layout, alone, acuity, parent)
            best = best_place(scores, len(children), -1)
            if not scores[best] > utility(terms, len(children) + 1):
                break
            node = int(children[best])
        found[row] = node
