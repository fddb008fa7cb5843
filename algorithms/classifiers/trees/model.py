"""The model of every tree learner: it predicts, draws itself and reads as text and as rules."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import TypeAlias

import numpy as np

from algorithms.classifiers.base import ClassifierModel
from algorithms.classifiers.trees.engine.impurity import WEKA_EPSILON
from algorithms.classifiers.trees.engine.routing import Router, row_fractions
from algorithms.classifiers.trees.engine.tree_arrays import (
    AT_MOST,
    BELOW,
    EACH_LABEL,
    LABEL_SET,
    ONE_LABEL,
    SQUARES,
    SUM,
    WEIGHT,
    TreeArrays,
    cells_of,
)
from algorithms.core.arrays import Floats, Indices, divided
from algorithms.core.formats import readable, rounded
from algorithms.core.messages import Message, PukekoError, Translatable
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.views.base import View
from algorithms.views.hierarchy import Tree
from algorithms.views.table import Table

MAX_RULES_SHOWN = 2_000
MAX_UNPRUNED_NODES_DRAWN = 5_000
_SIGNS = {AT_MOST: ("<=", ">"), BELOW: ("<", ">="), ONE_LABEL: ("=", "!=")}

CutFormat: TypeAlias = Callable[[float], str] | None  # None for `cut_text`


@dataclass(frozen=True)
class BranchText:
    """Names the branch that leads into each node."""

    arrays: TreeArrays
    header: Dataset

    def tested(self, node: int) -> Attribute:
        return self.header.attributes[int(self.arrays.attributes[node])]

    def parts(self, node: int, format_cut: CutFormat = None) -> tuple[str, str, str]:
        """The attribute, the sign and the value. A set of labels reads `(a)|(b)`."""
        arrays, parent = self.arrays, int(self.arrays.parents[node])
        attribute, branch = self.tested(parent), int(node - arrays.first_child[parent])
        test, cut = int(arrays.tests[parent]), float(arrays.cuts[parent])
        if test != LABEL_SET:
            return branch_parts(attribute, test, cut, branch, format_cut)
        labels = "|".join(f"({label})" for label in self._members(parent))
        return attribute.name, _SIGNS[ONE_LABEL][branch], labels

    def printed(self, node: int, format_cut: CutFormat, space: str = " ") -> str:
        """A branch as Weka prints it."""
        return space.join(self.parts(node, format_cut))

    def branch(self, node: int) -> Translatable:
        """The text on an edge."""
        if not node:
            return ""
        _, sign, value = self.parts(node)
        if sign == "is":
            return Message("missing")
        if self.arrays.tests[self.arrays.parents[node]] == LABEL_SET:
            value = ", ".join(self._members(self.arrays.parents[node]))
        return f"{sign} {value}"

    def condition(self, node: int) -> str:
        branch = self.branch(node)
        name = self.tested(self.arrays.parents[node]).name
        return f"{name} {branch if isinstance(branch, str) else '= ?'}"

    def rules(self, start: int = 0) -> Iterator[tuple[int, list[str]]]:
        """Each leaf with its conditions, less any bound that a later one tightens."""
        pending: list[tuple[int, dict[object, str]]] = [(start, {})]
        while pending:
            node, conditions = pending.pop()
            if self.arrays.leaves[node]:
                yield node, list(conditions.values())
            for child in reversed(self.arrays.children(node)):
                pending.append((child, conditions | {self._bound(child): self.condition(child)}))

    def conditions(self, node: int) -> list[str]:
        """What a row must satisfy to reach a node."""
        path = self.arrays.path_to(node)[1:]
        return list({self._bound(step): self.condition(step) for step in path}.values())

    def _bound(self, node: int) -> object:
        """A key that is equal for conditions on the same side of the same numeric attribute."""
        parent = self.arrays.parents[node]
        if self.arrays.tests[parent] in (AT_MOST, BELOW):
            return self.arrays.attributes[parent], node - self.arrays.first_child[parent]
        return node

    def _members(self, node: int) -> list[str]:
        labels, start = self.tested(node).labels, math.floor(self.arrays.cuts[node])
        flags = self.arrays.members[start : start + len(labels)]
        return [label for label, member in zip(labels, flags, strict=True) if member]


@dataclass(frozen=True, eq=False)
class TreeModel(ClassifierModel, tag="j48.tree/1"):
    """A tree with a prediction at every node."""

    arrays: TreeArrays
    predictions: Floats  # nodes by class probabilities, or one column for a number
    unit: float = field(default=1.0, kw_only=True)  # of a numeric class in `arrays.sums`

    def __post_init__(self) -> None:
        self.arrays.check(self.header)
        if self.predictions.shape != (len(self.arrays), self.header.class_count):
            raise ValueError("each node needs a prediction")

    @property
    def size(self) -> int:
        return len(self.arrays)

    @property
    def leaf_count(self) -> int:
        return int(self.arrays.leaves.sum())

    @cached_property
    def branch_text(self) -> BranchText:
        return BranchText(self.arrays, self.header)

    @cached_property
    def weights(self) -> Floats:
        """Of the rows that each node was grown on."""
        sums = self.arrays.sums
        return sums.sum(axis=1) if self.header.class_attribute.is_nominal else sums[:, WEIGHT]

    @cached_property
    def majorities(self) -> Indices:
        """Each node's class, or -1 if it leaves rows unclassified."""
        return np.where(self.predictions.any(axis=1), first_largest(self.predictions, 1e-12), -1)

    @cached_property
    def errors(self) -> Floats:
        """The weight of each node's rows that are not of its class; their variance for a number."""
        sums = self.arrays.sums
        if self.header.class_attribute.is_nominal:
            return np.asarray(self.weights - sums[np.arange(self.size), self.majorities])
        weights = np.where(self.weights > 0, self.weights, 1)
        variances = (sums[:, SQUARES] - sums[:, SUM] * (sums[:, SUM] / weights)) / weights
        with np.errstate(over="ignore"):
            return np.asarray(np.maximum(variances, 0) * self.unit * self.unit)

    def distributions(self, data: Dataset) -> Floats:
        return self.predict_rows(cells_of(data), np.arange(len(data), dtype=np.int32))

    def predict_rows(self, cells: Floats, rows: Indices) -> Floats:
        return Router.of(self.arrays, cells).predict(self.predictions, rows)

    def path(self, row: Dataset) -> tuple[int, ...]:
        return Router.of(self.arrays, cells_of(row)).path(0)

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        self.check_node(item)
        return np.flatnonzero(row_fractions(self.arrays, item, data)).astype(np.int32)

    def check_node(self, node: int) -> None:
        if not 0 <= node < self.size:
            raise PukekoError(Message("The tree has no node {node}.", node=node))

    def prediction(self, node: int) -> str:
        target = self.header.class_attribute
        if not target.is_nominal:
            return readable(float(self.predictions[node, 0]))
        return target.labels[self.majorities[node]] if self.majorities[node] >= 0 else "?"

    def short_prediction(self, node: int) -> str:
        """With the two decimals that most of Weka's trees print."""
        nominal = self.header.class_attribute.is_nominal
        return self.prediction(node) if nominal else rounded(self.predictions[node, 0], 2)

    def short_branch(self, node: int) -> str:
        return self.branch_text.printed(node, lambda cut: rounded(cut, 2))

    def rules(self) -> list[str]:
        """The tree as if-then rules, one for each leaf."""
        rules = self.branch_text.rules()
        return [rule_text(self.header, tests, self.prediction(leaf)) for leaf, tests in rules]

    def views(self, data: Dataset) -> list[View]:
        return [self.diagram(), self.rule_table()]

    def diagram(self) -> Tree:
        return self.picture(Message("Tree"))

    def picture(self, title: Translatable, *, opens_rows: bool = True) -> Tree:
        arrays, target, branch_text = self.arrays, self.header.class_attribute, self.branch_text
        return Tree(
            title,
            arrays.parents,
            tuple(map(branch_text.branch, range(self.size))),
            tuple(
                self.prediction(node) if leaf else branch_text.tested(node).name
                for node, leaf in enumerate(arrays.leaves.tolist())
            ),
            arrays.sums if target.is_nominal else self.weights[:, None].copy(),
            target.labels if target.is_nominal else (),
            opens_rows=opens_rows,
        )

    def rule_table(self, prediction: Callable[[int], str] | None = None) -> Table:
        target, rules = self.header.class_attribute, self.branch_text.rules()
        shown = list(islice(rules, MAX_RULES_SHOWN))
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
                tuple(map(prediction or self.prediction, leaves)),
                self.weights[leaves],
                self.errors[leaves],
            ),
            decimals=2,
        )


@dataclass(frozen=True, eq=False)
class PrunedTreeModel(TreeModel):
    """A tree together with the larger one that it was cut from."""

    before: TreeModel
    decisions: Floats  # see `PruningResult`

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.before.header.attributes != self.header.attributes:
            raise ValueError("the unpruned tree needs the same attributes")

    def views(self, data: Dataset) -> list[View]:
        views = super().views(data)
        if self.size < self.before.size <= MAX_UNPRUNED_NODES_DRAWN:
            views.append(self.before.picture(Message("Before pruning"), opens_rows=False))
        return views


def first_largest(counts: Floats, epsilon: float = WEKA_EPSILON) -> Indices:
    """The first column in each row that is within `epsilon` of the largest."""
    leading = counts >= counts.max(axis=1, keepdims=True) - epsilon
    return np.asarray(leading.argmax(axis=1), dtype=np.int32)


def frequencies(arrays: TreeArrays, sums: Floats, added: float = 0.0) -> Floats:
    """Class shares after adding to every count. A node without rows takes its parent's."""
    counts = sums + added
    totals = counts.sum(axis=1, keepdims=True)
    shares = divided(counts, totals)
    arrays.inherit(shares, sums.sum(axis=1) if added else totals[:, 0])
    return shares


def means(arrays: TreeArrays, sums: Floats) -> Floats:
    """The mean class value at each node, as one column."""
    weights = sums[:, [WEIGHT]]
    mean = divided(sums[:, [SUM]], weights, otherwise=np.nan)
    arrays.inherit(mean, weights[:, 0])
    return mean


def rule_text(header: Dataset, conditions: list[str], prediction: str) -> str:
    name = header.class_attribute.name
    return f"IF {' AND '.join(conditions) or 'true'} THEN {name} = {prediction}"


def cut_text(attribute: Attribute, cut: float) -> str:
    """A threshold for a picture or a sentence."""
    return attribute.text(cut) if attribute.kind is Kind.DATE else readable(cut, 6)


def branch_parts(
    attribute: Attribute, test: int, cut: float, branch: int, format_cut: CutFormat
) -> tuple[str, str, str]:
    """The attribute, the sign and the value of one branch of a test."""
    if test == EACH_LABEL:
        return attribute.name, "=", attribute.labels[branch]
    if branch == 2:
        return attribute.name, "is", "missing"
    if test == ONE_LABEL:
        return attribute.name, _SIGNS[test][branch], attribute.labels[int(cut)]
    text = format_cut(cut) if format_cut and not attribute.is_time else cut_text(attribute, cut)
    return attribute.name, _SIGNS[test][branch], text


def outline(
    arrays: TreeArrays, indent: str, branch: Callable[[int], str], leaf: Callable[[int], str]
) -> str:
    """The tree as Weka indents it. Each line follows a line break, except a lone leaf's."""
    depths, leaves = arrays.depths.tolist(), arrays.leaves.tolist()
    return "".join(
        (f"\n{indent * (depths[node] - 1)}{branch(node)}" if node else "")
        + (leaf(node) if leaves[node] else "")
        for node in arrays.top_down()
    )
