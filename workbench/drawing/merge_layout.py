"""Where a dendrogram's leaves and joins go, and which cluster each is in at a cut."""

from functools import cached_property
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import naming_columns
from algorithms.views.hierarchy import Dendrogram
from algorithms.views.plot import drawable


class MergeLayout:
    """A node covers the leaves from `starts[node]`, `sizes[node]` of them."""

    def __init__(self, view: Dendrogram) -> None:
        self.view = view
        self.leaves = len(view.data)
        self.fewest = self.leaves - len(view.merges)  # clusters, when every merge is kept
        self.heights = np.concatenate(
            [np.zeros(self.leaves), np.nan_to_num(drawable(view.heights))]
        )
        # With centroid links a later merge can be lower; a cut still undoes the last ones first.
        self._reached: Floats = np.maximum.accumulate(self.heights[self.leaves :])
        self.top = float(self._reached.max(initial=0)) or 1.0

    @cached_property
    def _spans(self) -> tuple[Any, Any, Any]:
        merges = self.view.merges.tolist()
        sizes = [1] * self.leaves
        for left, right in merges:
            sizes.append(sizes[left] + sizes[right])
        starts, taken = [0] * len(sizes), 0
        for root in self._roots(len(merges)).tolist():
            starts[root], taken = taken, taken + sizes[root]
        for node, (left, right) in reversed(list(enumerate(merges, self.leaves))):
            starts[left], starts[right] = starts[node], starts[node] + sizes[left]
        places = list(map(float, starts[: self.leaves]))
        for left, right in merges:
            places.append((places[left] + places[right]) / 2)
        return np.array(starts, dtype=np.intp), np.array(sizes, dtype=np.intp), np.array(places)

    @property
    def starts(self) -> Any:
        return self._spans[0]

    @property
    def sizes(self) -> Any:
        return self._spans[1]

    @property
    def places(self) -> Any:
        return self._spans[2]

    @cached_property
    def order(self) -> Any:
        """The row at each place."""
        return np.argsort(self.starts[: self.leaves])

    def rows_under(self, node: int) -> Any:
        return np.sort(self.order[self.starts[node] : self.starts[node] + self.sizes[node]])

    def kept(self, clusters: int) -> int:
        """How many merges a cut keeps."""
        return self.leaves - min(max(clusters, self.fewest), self.leaves)

    def clusters_by_place(self, clusters: int) -> Any:
        """Clusters are numbered in the order of their first rows."""
        roots = self._roots(self.kept(clusters))
        roots = roots[np.argsort(self.starts[roots])]
        firsts = np.minimum.reduceat(self.order, self.starts[roots])
        return np.repeat(np.argsort(np.argsort(firsts)), self.sizes[roots])

    def clusters_at(self, height: float) -> int:
        return self.leaves - int(np.searchsorted(self._reached, height, side="right"))

    def cut_height(self, clusters: int) -> float:
        """Midway between the last merge kept and the first undone."""
        bounds = np.concatenate([[0], self._reached, [self.top * 1.06]])
        return float(bounds[self.kept(clusters) :][:2].mean())

    def _roots(self, kept: int) -> Any:
        free = np.ones(self.leaves + kept, dtype=bool)
        free[self.view.merges[:kept].ravel()] = False
        return np.flatnonzero(free)


def naming_column(data: Dataset) -> int:
    """What names the leaves at first: an identifier, names, the class, or (-1) row numbers."""
    if identifiers := naming_columns(data):
        return identifiers[0]
    for column, attribute in enumerate(data.attributes):
        if len(attribute.labels) >= len(data):
            return column
    last = len(data.attributes) - 1 if data.class_index is None else data.class_index
    return last if data.attributes[last].is_nominal else -1
