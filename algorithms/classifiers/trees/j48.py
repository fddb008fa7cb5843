"""J48: Quinlan's C4.5, as Weka grows and prunes it.

`TreeLearner.train` sorts the table and calls `learn`. The options that PART shares are in c45.py,
the search for a test is engine/gain_ratio.py, and `TreeModel.views` gives the picture.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np

from algorithms.classifiers.trees.c45 import C45Options, leaf_text, threshold_text
from algorithms.classifiers.trees.engine.gain_ratio import VALUE_GAP, RatioSettings, grow_by_ratio
from algorithms.classifiers.trees.engine.growth import grow_tree, start_growth
from algorithms.classifiers.trees.engine.pruning import (
    Confidence,
    PruningResult,
    collapsed,
    held_out_fold,
    pruned_by_estimate,
    unpruned,
)
from algorithms.classifiers.trees.engine.sorted_table import SortedTable
from algorithms.classifiers.trees.learner import (
    PrunableLearner,
    Validation,
    node_errors,
    tree_model,
)
from algorithms.classifiers.trees.model import PrunedTreeModel, TreeModel, frequencies, outline
from algorithms.classifiers.trees.working import tree_steps
from algorithms.core.arrays import Indices
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import Fold
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.step import Step


@dataclass(frozen=True, eq=False)
class J48Tree(PrunedTreeModel, tag="j48/1"):
    """The tree in Weka's text. `pruned` and `binary` are the options that change that text."""

    pruned: bool
    binary: bool

    def text(self) -> str:
        def branch(node: int) -> str:
            return self.branch_text.printed(node, lambda cut: threshold_text(cut, self.binary))

        def leaf(node: int) -> str:
            return leaf_text(self.prediction(node), self.weights[node], self.errors[node])

        return (
            f"J48 {'pruned' if self.pruned else 'unpruned'} tree\n{'-' * 18}\n"
            f"{outline(self.arrays, '|   ', branch, leaf)}\n\n"
            f"Number of Leaves  : \t{self.leaf_count}\n\nSize of the tree : \t{self.size}\n"
        )


@dataclass(frozen=True, kw_only=True)
class J48(PrunableLearner, C45Options):
    """The C4.5 decision tree (Quinlan, 1993), with the changes of its release 8."""

    summary = N_("Grow a decision tree by gain ratio and prune it (C4.5).")
    help = N_(
        "Each node tests the attribute with the best gain ratio among those of at least average "
        "gain. A row that misses the value is shared among the branches. A subtree is pruned "
        "where a leaf, or its own largest branch, is expected to make no more errors."
    )
    value_gap = VALUE_GAP
    ignored_flags = {"-L": 0}

    collapse: Annotated[
        bool,
        Option("-O", "collapseTree", N_("Remove subtrees that do not lower the training errors")),
    ] = True
    raising: Annotated[
        bool,
        Option("-S", "subtreeRaising", N_("Let a node's largest branch take its place in pruning")),
    ] = True
    laplace: Annotated[
        bool, Option("-A", "useLaplace", N_("Add one to each class count when predicting"))
    ] = False
    any_cut: Annotated[
        bool,
        Option(
            "-all-candidates",
            "allCandidates",
            N_("Try thresholds near the ends too, and average the gains of all attributes"),
            own=True,
        ),
    ] = False

    def check_options(self) -> None:
        super().check_options()
        if self.unpruned and not self.raising:
            raise PukekoError(Message("An unpruned tree (-U) has no subtree raising to turn off."))
        if self.reduced_error and self.validation is not Validation.NONE:
            raise PukekoError(
                Message("Choose reduced-error pruning (-R) or -validation, not both.")
            )

    @property
    def holds_out(self) -> bool:
        return self.reduced_error or self.validation is not Validation.NONE

    def hold_out(self, table: SortedTable, rows: Indices) -> Fold:
        if self.reduced_error:
            return held_out_fold(table.data, table.labelled(rows), self.folds, last=True)
        return super().hold_out(table, rows)

    def settings(self, table: SortedTable, rows: Indices) -> RatioSettings:
        return self.ratio_settings(table, len(rows), self.limits(), self.any_cut)

    def learn(self, table: SortedTable, rows: Indices) -> J48Tree:
        growing, held_out = self.hold_out(table, rows)
        growing = np.sort(growing)  # rows in order are read faster
        growth = start_growth(table, growing)
        full = grow_tree(table, growth, grow_by_ratio, self.settings(table, rows))
        if not self.midpoints:  # C4.5 lowers each threshold to a value that a training row has.
            full = table.with_cuts_at_values(full, table.chosen(rows))
        before = tree_model(table, full)
        arrays, decisions = self._pruned(table, before, growing, held_out)
        predictions = frequencies(arrays, arrays.sums, float(self.laplace))
        pruned = self.holds_out or not self.unpruned
        return J48Tree(table.header, arrays, predictions, before, decisions, pruned, self.binary)

    def working(self, data: Dataset, model: J48Tree, focus: Focus) -> Iterator[Step]:
        table = self.sorted_table(data)
        pruning_step = partial(tree_steps.estimate_step, model, self.confidence)
        if self.holds_out:
            power = 0  # errors are counted, not measured
            pruning_step = partial(tree_steps.validation_step, model, table, power)
        rows = table.all_rows
        fold, settings = self.hold_out(table, rows), self.settings(table, rows)
        steps = tree_steps.TreeWorking(model, table, fold, settings).steps
        return steps(focus, pruning_step, from_root=self.validation is Validation.PRE)

    def _pruned(
        self, table: SortedTable, before: TreeModel, growing: Indices, held_out: Indices
    ) -> PruningResult:
        """By the rows held out if there are any, and otherwise by C4.5's pessimistic estimate."""
        full = before.arrays
        if self.holds_out:
            return self.prune_by_validation(full, node_errors(table, before, held_out))
        start = collapsed(full) if self.collapse else unpruned(full)
        if self.unpruned:
            return start
        confidence = Confidence.at(self.confidence)
        return pruned_by_estimate(start, table, growing, confidence, self.raising)
