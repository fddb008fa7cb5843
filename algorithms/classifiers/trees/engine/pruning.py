"""A pruned tree, and what was decided at each node of the tree that it was cut from."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.classifiers.trees.engine.impurity import WEKA_EPSILON
from algorithms.classifiers.trees.engine.tree_arrays import TreeArrays
from algorithms.core.arrays import Floats, Indices, frozen
from algorithms.core.kernels import kernel
from algorithms.core.messages import Message, Translatable
from algorithms.core.stored import Stored
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import Fold, cut_folds, stratified
from algorithms.views.plot import Axis, Guide, Layer, Line, Plot
from algorithms.views.table import Table

# The columns of a verdict: the outcome, and the errors of each choice that was weighed.
OUTCOME, AS_LEAF, AS_SUBTREE, AS_BRANCH = range(4)
UNTRIED, KEPT, PRUNED, RAISED, COLLAPSED = range(5)


class PruningResult(NamedTuple):
    arrays: TreeArrays
    decisions: Floats


def no_decisions(nodes: int) -> Floats:
    return np.zeros((nodes, 4))


def unpruned(arrays: TreeArrays) -> PruningResult:
    return PruningResult(arrays.cut_at(arrays.leaves), no_decisions(len(arrays)))


def held_out_fold(data: Dataset, rows: Indices, folds: int, *, last: bool) -> Fold:
    """Stratify the rows and set one fold aside. Too few rows are all left to grow on."""
    if len(rows) < folds:
        return Fold(rows, rows[:0])
    order = stratified(data, rows, folds)
    if last:
        size = len(order) - len(order) // folds
        return Fold(order[:size], order[size:])
    return next(cut_folds(order, folds))


def post_pruned(arrays: TreeArrays, errors: Floats, epsilon: float = WEKA_EPSILON) -> PruningResult:
    """Children first, cut wherever the subtree errs no less than its root would alone."""
    below = np.zeros(len(arrays))
    _best_below(np.array(arrays.branches), frozen(errors), epsilon, below)
    return _cut_where_no_worse(arrays, errors, below, epsilon)


def pre_pruned(arrays: TreeArrays, errors: Floats) -> PruningResult:
    """Keep a test only if its children, as leaves, err less than the node.

    No test depends on what lies under it, so this is the tree that stopping early would grow.
    """
    below = np.bincount(arrays.parents[1:], errors[1:], len(arrays)).astype(np.float64)
    return _cut_where_no_worse(arrays, errors, below, WEKA_EPSILON)


def _cut_where_no_worse(
    arrays: TreeArrays, errors: Floats, below: Floats, epsilon: float
) -> PruningResult:
    cut, decisions = errors - below <= epsilon, no_decisions(len(arrays))
    decisions[:, OUTCOME] = np.where(cut, PRUNED, KEPT)
    decisions[:, AS_LEAF], decisions[:, AS_SUBTREE] = errors, below
    decisions[arrays.leaves] = 0
    return PruningResult(arrays.cut_at(cut), decisions)


@kernel(lean=True)
def _best_below(branches: Indices, errors: Floats, epsilon: float, below: Floats) -> None:
    stop = len(branches)
    for node in range(len(branches) - 1, -1, -1):
        for child in range(stop - branches[node], stop):
            kept = branches[child] > 0 and errors[child] - below[child] > epsilon
            below[node] += below[child] if kept else errors[child]
        stop -= int(branches[node])


_SAME_ALPHA = 1e-12  # of the root's errors


@dataclass(frozen=True)
class PruningPath:
    """A node is a leaf from its price upwards, until its parent's price removes it."""

    arrays: TreeArrays
    errors: Floats  # of each node as a leaf, per row of the training set
    alphas: Floats

    @classmethod
    def of(cls, arrays: TreeArrays, errors: Floats) -> "PruningPath":
        savings = errors - np.bincount(arrays.parents[1:], errors[1:], len(arrays))
        alphas, stack = np.zeros(len(arrays)), np.empty(len(arrays), dtype=np.int32)
        _find_alphas(arrays.first_child.copy(), arrays.branches.copy(), savings, stack, alphas)
        # Prices that differ only by rounding make one step.
        distinct = np.unique(np.append(alphas, 0.0))
        steps = distinct[np.diff(distinct, prepend=-np.inf) > _SAME_ALPHA * errors[0]]
        return cls(arrays, errors, steps[np.searchsorted(steps, alphas, side="right") - 1])

    @property
    def steps(self) -> Floats:
        """The prices at which the tree changes, from 0."""
        return np.unique(np.append(self.alphas, 0.0))

    def totals(self, values: Floats, alphas: Floats) -> Floats:
        """At each of the rising prices, the sum of `values` over the leaves."""
        starts = np.searchsorted(alphas, self.alphas)
        ends = np.append(len(alphas), starts[self.arrays.parents[1:]])
        shown, size = starts < ends, len(alphas) + 1
        changes = np.bincount(starts[shown], values[shown], size)
        changes = changes - np.bincount(ends[shown], values[shown], size)
        return np.asarray(np.cumsum(changes[:-1]), dtype=np.float64)

    def pruned_at(self, alpha: float) -> PruningResult:
        arrays, cut = self.arrays, self.alphas <= alpha
        decisions = no_decisions(len(arrays))
        decisions[:, OUTCOME] = np.where(arrays.leaves, 0, np.where(cut, PRUNED, KEPT))
        decisions[:, AS_LEAF], decisions[:, AS_BRANCH] = self.errors, self.alphas
        return PruningResult(arrays.cut_at(cut), decisions)


def midpoint_alphas(steps: Floats) -> Floats:
    """Where each tree is tested: the geometric mean of the ends of its range of prices."""
    return np.append(np.sqrt(steps[:-1]) * np.sqrt(steps[1:]), np.inf)


@kernel(lean=True)
def _find_alphas(
    first: Indices, branches: Indices, savings: Floats, stack: Indices, alphas: Floats
) -> None:
    """A node's price is the errors saved per extra leaf, by the tests that outlast it."""
    for node in range(len(first) - 1, -1, -1):
        while branches[node]:
            saved, leaves = 0.0, 0
            stack[0], height = node, 1
            while height:
                height -= 1
                below = stack[height]
                saved, leaves = saved + savings[below], leaves + branches[below] - 1
                for child in range(first[below], first[below] + branches[below]):
                    if alphas[child] > alphas[node]:
                        stack[height] = child
                        height += 1
            if not saved / leaves > alphas[node]:
                break
            alphas[node] = saved / leaves
    for node in range(len(first)):
        for child in range(first[node], first[node] + branches[node]):
            alphas[child] = min(alphas[child], alphas[node])


_MAX_TREES_DOTTED = 40


@dataclass(frozen=True, eq=False)
class PruningCurve(Stored, tag="simplecart.pruning-curve/1"):
    """The nested trees, from the largest to the root alone. Errors are per row."""

    measure: Message
    prices: Floats
    leaves: Floats
    training: Floats
    tested: Floats  # by cross-validation; empty if the price was given
    standard_errors: Floats  # standard errors of `tested`
    chosen: int

    def plot(self) -> Plot:
        few = len(self.leaves) <= _MAX_TREES_DOTTED
        layers: list[Layer] = [
            Line(self.leaves, self.training, dots=few, name=Message("Training"), colour=0)
        ]
        if len(self.tested):
            name, standard_errors = (
                Message("Cross-validation"),
                self.standard_errors if few else None,
            )
            layers.append(
                Line(self.leaves, self.tested, few, errors=standard_errors, name=name, colour=1)
            )
        layers.append(Guide(x=float(self.leaves[self.chosen]), name=Message("Chosen")))
        axes = Axis(Message("Leaves")), Axis(self.measure)
        return Plot(Message("Error against size"), *axes, tuple(layers))

    def table(self, rows: slice = slice(None)) -> Table:
        columns: dict[Translatable, Floats] = {
            "α": self.prices,
            Message("Leaves"): self.leaves,
            Message("Training"): self.training,
        }
        if len(self.tested):
            columns[Message("Cross-validation")] = self.tested
            columns[Message("Standard error")] = self.standard_errors
        shown = tuple(column[rows] for column in columns.values())
        return Table(self.measure, tuple(columns), shown, marked=(self.chosen - (rows.start or 0),))
