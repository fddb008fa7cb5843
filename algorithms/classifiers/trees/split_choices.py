"""The choices at a node of a tree built by hand: the best splits, and those that are drawn."""

import math
from dataclasses import dataclass

import numpy as np

from algorithms.classifiers.trees.engine.growth import CUT
from algorithms.classifiers.trees.engine.routing import row_fractions
from algorithms.classifiers.trees.engine.tree_arrays import AT_MOST
from algorithms.classifiers.trees.id3 import Id3
from algorithms.classifiers.trees.user_classifier import (
    Path,
    Split,
    UserTree,
    branch_counts,
    information_gain,
)
from algorithms.classifiers.trees.working.node_search import NodeSearch
from algorithms.data.dataset import Dataset

_MAX_LABELS = 200

# A split, and the branch of it, from 0, that leads on to the inside of a box.
Side = tuple[Split, int]


@dataclass(frozen=True, eq=False)
class SplitChoices:
    """`ranked` has each attribute's best split with its information gain, the highest first."""

    tree: UserTree
    node: int
    rows: Dataset
    ranked: tuple[tuple[Split, float], ...]

    @classmethod
    def at(cls, tree: UserTree, data: Dataset, node: int | None = None) -> "SplitChoices":
        """At a node of a tree of these rows, or else at the leaf with most errors."""
        if node is None:
            node = int(np.where(tree.arrays.leaves, tree.errors, -1).argmax())
        data = data.labelled()
        weights = data.weights * row_fractions(tree.arrays, node, data)
        rows = data.with_weights(weights).take(weights > 0)
        scored = [(split, _gain(split, rows)) for split in _best_splits(rows)]
        return cls(tree, node, rows, tuple(sorted(scored, key=lambda pair: -pair[1])))

    def gain(self, sides: list[Side]) -> float:
        """Of one split, or of the inside of several against all the rest."""
        if len(sides) == 1:
            return _gain(sides[0][0], self.rows)
        outside = np.sign(sum(np.abs(split.branches(self.rows) - way) for split, way in sides))
        counts = branch_counts(self.rows, outside, 2)
        return information_gain(counts, float(self.rows.weights.sum()))

    def box(self, bounds: dict[int, tuple[float, float]]) -> list[Side]:
        """The sides that leave out some row, given the lowest and highest value of attributes."""
        sides = [
            (Split(column, AT_MOST, cut), way)
            for column, limits in bounds.items()
            for cut, way in zip(limits, (1, 0), strict=True)
        ]
        return [
            (split, way) for split, way in sides if (split.branches(self.rows) == 1 - way).any()
        ]

    def placed(self, sides: list[Side]) -> list[tuple[Path, Split]]:
        """Each split under the one before it."""
        path, splits = self.tree.path_of(self.node), []
        for split, way in sides:
            splits.append((path, split))
            path = (*path, way + 1)
        return splits


def _gain(split: Split, rows: Dataset) -> float:
    return information_gain(split.counts(rows), float(rows.weights.sum()))


def _best_splits(rows: Dataset) -> list[Split]:
    cuts = np.full(len(rows.attributes), np.nan)
    if len(rows) and rows.numeric_inputs:
        learner = Id3()
        table = learner.sorted_table(rows)
        search = NodeSearch(table, table.all_rows, np.array(rows.weights), 0, learner.settings())
        cuts = search.scores[:, CUT]
    splits = []
    for column in rows.inputs:
        attribute, values = rows.attributes[column], rows.columns[column]
        if not attribute.is_numeric:
            splits += [Split(column)] * (0 < len(attribute.labels) <= _MAX_LABELS)
        elif math.isfinite(cut := cuts[column]) or np.isfinite(values).any():
            cut = cut if math.isfinite(cut) else np.median(values[np.isfinite(values)])
            splits.append(Split(column, AT_MOST, float(f"{cut:.14g}")))
    return splits
