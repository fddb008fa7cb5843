"""Trees and dendrograms, as flat arrays, so that no depth is too deep."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import Translatable
from algorithms.data.dataset import Dataset
from algorithms.views.base import View
from algorithms.views.table import Table


@dataclass(frozen=True, eq=False)
class Tree(View, tag="view.tree/1"):
    """A decision tree, a concept hierarchy or an FP-tree. A parent comes before its children.

    A node's number is the one that `Model.rows_behind` and the working take.
    """

    parents: Indices  # -1 at the root
    branches: tuple[Translatable, ...]  # on the edge into each node: "<= 0.6"
    labels: tuple[Translatable, ...]  # in each node: the attribute tested, or the prediction
    counts: Floats  # nodes by classes; one column of row counts where there are no classes
    classes: tuple[str, ...] = ()
    notes: tuple[Translatable, ...] = ()  # a further line in each node: "CU 0.373"
    details: tuple[Table | None, ...] = ()  # shown when a node is clicked
    lit: tuple[int, ...] = ()  # nodes to highlight: a row's path, the node being worked on
    opens_rows: bool = True

    def __post_init__(self) -> None:
        # A damaged file's loop would never finish drawing.
        if ((self.parents >= np.arange(len(self.parents))) | (self.parents < -1)).any():
            raise ValueError("a parent must come before its children")


@dataclass(frozen=True, eq=False)
class Dendrogram(View, tag="view.dendrogram/1"):
    """Merge i joins two nodes into node `len(data) + i`; nodes below that are rows of `data`."""

    merges: Indices  # merges by 2; fewer than rows - 1 while the working is part-way
    heights: Floats
    data: Dataset  # any of its attributes can name the leaves
    clusters: int  # the cut: the last `clusters - 1` merges are undone
    measure: Translatable  # what the height axis shows
