"""A Hoeffding tree, whose leaves answer by their class counts or by naive Bayes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.classifiers.bayes.naive_bayes.model import BayesModel
from algorithms.classifiers.trees.engine.tree_arrays import AT_MOST
from algorithms.classifiers.trees.model import TreeModel
from algorithms.core.arrays import Flags, Floats, Indices
from algorithms.core.formats import fixed
from algorithms.data.dataset import Dataset


@dataclass(frozen=True, eq=False)
class StreamTree(TreeModel, tag="hoeffdingtree/1"):
    """A row that misses a tested value stops there, so every branch has a share of 0."""

    labels: Indices  # each node's majority class
    bayes: tuple[BayesModel, ...]
    bayes_nodes: Indices  # beside `bayes`
    answering: Flags  # beside `bayes`: whether it predicts, in place of the leaf's counts
    adaptive: bool
    prints_leaves: bool

    def distributions(self, data: Dataset) -> Floats:
        arrays, answers = self.arrays, np.empty((len(data), self.header.class_count))
        listed = zip(self.bayes_nodes.tolist(), self.bayes, self.answering, strict=True)
        models = {node: model for node, model, answering in listed if answering}
        pending = [(0, np.arange(len(data), dtype=np.int32))]
        while pending:
            node, rows = pending.pop()
            model = models.get(node)
            answers[rows] = model.posteriors(data, rows) if model else self.predictions[node]
            if not arrays.leaves[node] and len(rows):
                values, children = data.columns[arrays.attributes[node]], arrays.children(node)
                cut = arrays.cuts[node] if arrays.tests[node] == AT_MOST else None
                pending += zip(children, branch_rows(rows, values, cut, len(children)), strict=True)
        return answers

    def prediction(self, node: int) -> str:
        return self.header.class_attribute.labels[int(self.labels[node])]

    def text(self) -> str:
        arrays, lines, models = self.arrays, [], []
        bayes, number = dict(zip(self.bayes_nodes.tolist(), self.bayes, strict=True)), 0
        for node in arrays.top_down():
            if node and not self.weights[node]:  # a label that no training row had here
                continue
            if node:
                branch = self.branch_text.printed(node, fixed)
                lines.append(f"\n{'|   ' * (arrays.depths[node] - 1)}{branch}: ")
            if arrays.leaves[node]:
                number += 1
                lines.append(f"{self.prediction(node)} ({fixed(arrays.sums[node].max())})")
            if node in bayes:
                name = f"NB adaptive{number}" if self.adaptive else f"NB{number}"
                lines.append(f" NB{number}" * self.adaptive + f" {name}")
                models += [f"{name}\n{bayes[node].text()}"] if self.prints_leaves else []
        return "".join(lines) + "\n\n" * bool(models) + "".join(models)


def branch_rows(rows: Indices, values: Floats, cut: float | None, count: int) -> Iterator[Indices]:
    """The rows of each branch, in order: the two sides of a cut, or else `count` labels."""
    values = values[rows]
    if cut is not None:
        return iter((rows[values <= cut], rows[values > cut]))
    order = np.argsort(values, kind="stable")
    return iter(np.split(rows[order], np.searchsorted(values[order], range(1, count + 1)))[:count])
