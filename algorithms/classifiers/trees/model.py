"""The model of every tree learner: it predicts, draws itself and reads as rules."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np

from algorithms.classifiers.base import ClassifierModel
from algorithms.classifiers.trees.growing.impurity import SLACK
from algorithms.classifiers.trees.structure.routing import (
    cells_of,
    mixed_answers,
    parts_at,
    trail_of,
)
from algorithms.classifiers.trees.structure.shape import SQUARES, SUM, WEIGHT, Shape
from algorithms.classifiers.trees.structure.wording import Wording
from algorithms.core.arrays import Floats, Indices, divided
from algorithms.core.formats import readable, rounded
from algorithms.core.messages import Message, PukekoError, Translatable
from algorithms.data.dataset import Dataset
from algorithms.views.base import View
from algorithms.views.hierarchy import Tree
from algorithms.views.table import Table

MOST_RULES_SHOWN = 2_000
MOST_NODES_BEFORE = 5_000  # of a tree that is drawn as it was before pruning


@dataclass(frozen=True, eq=False)
class Grown(ClassifierModel, tag="j48.tree/1"):
    """A tree with an answer at every node: class probabilities, or a number."""

    shape: Shape
    answers: Floats
    unit: float = field(default=1.0, kw_only=True)  # of a numeric class in `shape.sums`

    def __post_init__(self) -> None:
        self.shape.check(self.header)
        if self.answers.shape != (len(self.shape), self.header.class_count):
            raise ValueError("each node needs an answer")

    @property
    def size(self) -> int:
        return len(self.shape)

    @property
    def leaf_count(self) -> int:
        return int(self.shape.leaves.sum())

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.shape, self.header)

    @cached_property
    def weights(self) -> Floats:
        """Of the rows that each node was grown on."""
        sums = self.shape.sums
        return sums.sum(axis=1) if self.header.class_attribute.is_nominal else sums[:, WEIGHT]

    @cached_property
    def majorities(self) -> Indices:
        """Each node's class, or -1 if it leaves rows unclassified."""
        return np.where(self.answers.any(axis=1), leading_classes(self.answers, 1e-12), -1)

    @cached_property
    def errors(self) -> Floats:
        """The weight of each node's rows that are not of its class; their variance for a number."""
        sums = self.shape.sums
        if self.header.class_attribute.is_nominal:
            return np.asarray(self.weights - sums[np.arange(self.size), self.majorities])
        weights = np.where(self.weights > 0, self.weights, 1)
        variances = (sums[:, SQUARES] - sums[:, SUM] * (sums[:, SUM] / weights)) / weights
        with np.errstate(over="ignore"):
            return np.asarray(np.maximum(variances, 0) * self.unit * self.unit)

    def distributions(self, data: Dataset) -> Floats:
        return self.answers_for(cells_of(data), np.arange(len(data), dtype=np.int32))

    def answers_for(self, cells: Floats, rows: Indices) -> Floats:
        return mixed_answers(self.shape, self.answers, cells, rows)

    def path(self, row: Dataset) -> tuple[int, ...]:
        return trail_of(self.shape, cells_of(row), 0)

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        self.check_node(item)
        return np.flatnonzero(parts_at(self.shape, item, data)).astype(np.int32)

    def check_node(self, node: int) -> None:
        if not 0 <= node < self.size:
            raise PukekoError(Message("The tree has no node {node}.", node=node))

    def prediction(self, node: int) -> str:
        target = self.header.class_attribute
        if not target.is_nominal:
            return readable(float(self.answers[node, 0]))
        return target.labels[self.majorities[node]] if self.majorities[node] >= 0 else "?"

    def short_prediction(self, node: int) -> str:
        """With the two decimals that most of Weka's trees print."""
        nominal = self.header.class_attribute.is_nominal
        return self.prediction(node) if nominal else rounded(self.answers[node, 0], 2)

    def short_branch(self, node: int) -> str:
        return " ".join(self.wording.parts(node, lambda cut: rounded(cut, 2)))

    def rules(self) -> list[str]:
        """The tree as if-then rules, one for each leaf."""
        name = self.header.class_attribute.name
        return [
            f"IF {' AND '.join(conditions) or 'true'} THEN {name} = {self.prediction(leaf)}"
            for leaf, conditions in self.wording.rules()
        ]

    def views(self, data: Dataset) -> list[View]:
        return [self.diagram(), self.rule_table()]

    def diagram(self) -> Tree:
        return self.picture(Message("Tree"))

    def picture(self, title: Translatable, *, opens_rows: bool = True) -> Tree:
        shape, target, wording = self.shape, self.header.class_attribute, self.wording
        return Tree(
            title,
            shape.parents,
            tuple(map(wording.branch, range(self.size))),
            tuple(
                self.prediction(node) if leaf else wording.tested(node).name
                for node, leaf in enumerate(shape.leaves.tolist())
            ),
            shape.sums if target.is_nominal else self.weights[:, None].copy(),
            target.labels if target.is_nominal else (),
            opens_rows=opens_rows,
        )

    def rule_table(self, answer: Callable[[int], str] | None = None) -> Table:
        target, rules = self.header.class_attribute, self.wording.rules()
        shown = list(islice(rules, MOST_RULES_SHOWN))
        leaves = [leaf for leaf, _ in shown]
        title = Message("Rules")
        if len(shown) < self.leaf_count:
            title = Message("First {count} rules", count=len(shown))
        return Table(
            title,
            (
                Message("If"),
                Message("Then {name} is", name=target.name),
                Message("Rows"),
                Message("Errors") if target.is_nominal else Message("Variance"),
            ),
            (
                tuple(" AND ".join(conditions) or Message("any row") for _, conditions in shown),
                tuple(map(answer or self.prediction, leaves)),
                self.weights[leaves],
                self.errors[leaves],
            ),
            decimals=2,
        )


@dataclass(frozen=True, eq=False)
class DecisionTree(Grown):
    """A tree together with the larger one that it was cut from."""

    before: Grown
    verdicts: Floats  # for each node of `before`

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.before.header.attributes != self.header.attributes:
            raise ValueError("the unpruned tree needs the same attributes")

    def views(self, data: Dataset) -> list[View]:
        views = super().views(data)
        if self.size < self.before.size <= MOST_NODES_BEFORE:
            views.append(self.before.picture(Message("Before pruning"), opens_rows=False))
        return views


def leading_classes(counts: Floats, slack: float = SLACK) -> Indices:
    """The first class in each row that is within `slack` of the largest."""
    leading = counts >= counts.max(axis=1, keepdims=True) - slack
    return np.asarray(leading.argmax(axis=1), dtype=np.int32)


def frequencies(shape: Shape, sums: Floats, added: float = 0.0) -> Floats:
    """Class shares after adding to every count. A node without rows answers as its parent."""
    counts = sums + added
    shares = divided(counts, counts.sum(axis=1, keepdims=True))
    return shape.inherited(shares, sums.sum(axis=1) <= 0)


def means(shape: Shape, sums: Floats) -> Floats:
    """The mean class value at each node, as one column."""
    weights = sums[:, [WEIGHT]]
    mean = divided(sums[:, [SUM]], weights, otherwise=np.nan)
    return shape.inherited(mean, weights[:, 0] <= 0)
