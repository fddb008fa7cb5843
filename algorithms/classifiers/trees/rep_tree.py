"""REPTree: a quick tree, cut back by its errors on a fold that is set aside."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.classifiers.trees.engine.best_gain import GainSettings, grow_by_gain
from algorithms.classifiers.trees.engine.growth import (
    Limits,
    grow_tree,
    root_variance,
    start_growth,
)
from algorithms.classifiers.trees.engine.pruning import held_out_fold, post_pruned, unpruned
from algorithms.classifiers.trees.engine.routing import Router
from algorithms.classifiers.trees.engine.sorted_table import SortedTable, leaves_weka_order
from algorithms.classifiers.trees.learner import (
    MinVariance,
    TreeLearner,
    node_errors,
    node_predictions,
    tree_model,
)
from algorithms.classifiers.trees.model import PrunedTreeModel, frequencies, outline
from algorithms.core.arrays import Floats, Indices, divided
from algorithms.core.formats import rounded
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts
from algorithms.schemes.options import Option


@dataclass(frozen=True, eq=False)
class ReducedErrorTree(PrunedTreeModel, tag="reptree/1"):
    held_out: Floats  # the weight and the errors of the rows set aside, at each node

    def text(self) -> str:
        def leaf(node: int) -> str:
            grown_on = f"{rounded(self.weights[node], 2)}/{rounded(self.errors[node], 2)}"
            pruned_on = "/".join(rounded(figure, 2) for figure in self.held_out[node])
            return f" : {self.short_prediction(node)} ({grown_on}) [{pruned_on}]"

        tree = outline(self.arrays, "|   ", self.short_branch, leaf)
        return f"\nREPTree\n{'=' * 12}\n{tree}\n\nSize of the tree : {self.size}"


@dataclass(frozen=True, kw_only=True)
class REPTree(TreeLearner):
    """A tree with reduced-error pruning (Quinlan, 1987) and backfitting."""

    summary = N_("Grow a decision or regression tree, and prune it on rows that are set aside.")
    help = N_(
        "Tests are chosen by information gain, or by the fall in squared error for a number. "
        "After pruning, the rows that were set aside are added to the leaves."
    )
    accepts = Accepts(target=NOMINAL | NUMERIC)

    min_leaf: Annotated[
        int,
        Option(
            "-M",
            "minNum",
            N_("The fewest rows that at least two branches of a test need"),
            at_least=0,
            common=True,
        ),
    ] = 2
    min_variance: MinVariance = 0.001
    folds: Annotated[
        int,
        Option("-N", "numFolds", N_("Reduced-error pruning sets one of these aside"), at_least=2),
    ] = 3
    seed: Annotated[int, Option("-S", "seed", N_("The seed for reduced-error pruning"))] = 1
    unpruned: Annotated[bool, Option("-P", "noPruning", N_("Do not prune"), common=True)] = False
    max_depth: Annotated[
        int,
        Option(
            "-L",
            "maxDepth",
            N_("The most tests on the way to a leaf; -1 sets no limit"),
            at_least=-1,
            common=True,
        ),
    ] = -1
    initial_count: Annotated[
        float, Option("-I", "initialCount", N_("Add this to each class count"), at_least=0)
    ] = 0.0
    spread_count: Annotated[
        bool, Option("-R", "spreadInitialCount", N_("Divide the initial count among the classes"))
    ] = False

    def may_differ_on(self, data: Dataset) -> bool:
        return leaves_weka_order(data)

    def learn(self, table: SortedTable, rows: Indices) -> ReducedErrorTree:
        random = JavaRandom(self.seed)
        growing, held_out = random.shuffled(table.labelled(rows)), rows[:0]
        if not self.unpruned:
            growing, held_out = held_out_fold(table.data, growing, self.folds, last=False)
            growing = random.shuffled(growing)
        growth = start_growth(table, growing)
        settings = GainSettings(
            table.measure,
            Limits(rows=2.0 * self.min_leaf, depth=self.max_depth),
            min_branch=float(self.min_leaf),
            min_variance=self.min_variance * root_variance(table, growth),
            min_gain=table.min_gain,
        )
        before = tree_model(table, grow_tree(table, growth, grow_by_gain, settings, weka_ties=True))
        errors = node_errors(table, before, held_out)
        full = before.arrays
        arrays, decisions = post_pruned(full, errors, 0.0) if len(held_out) else unpruned(full)
        # Backfitting: the held-out rows are added to the nodes that they reach.
        columns, router = table.columns, Router.of(arrays, table.columns.cells)
        sums = router.sums(held_out, table.data.weights, columns.classes, columns.targets)
        if table.is_nominal:
            added = self.initial_count / (table.width if self.spread_count else 1)
            predictions, weights = frequencies(arrays, arrays.sums + sums, added), sums.sum(axis=1)
            wrong = weights - sums[np.arange(len(arrays)), predictions.argmax(axis=1)]
        else:
            predictions, weights = node_predictions(table, arrays, arrays.sums + sums), sums[:, 0]
            wrong = table.in_class_units(divided(errors[arrays.origins], weights), 2)
        figures = np.column_stack([weights, wrong])
        return ReducedErrorTree(
            table.header, arrays, predictions, before, decisions, figures, unit=table.unit
        )
