"""What the tree learners share: one sorting for all folds, and the pruning a student can try."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated, ClassVar, TypeAlias

import numpy as np

from algorithms.classifiers.base import Classifier, FoldRunner
from algorithms.classifiers.trees.engine.growth import Limits
from algorithms.classifiers.trees.engine.pruning import (
    PruningResult,
    held_out_fold,
    post_pruned,
    pre_pruned,
)
from algorithms.classifiers.trees.engine.routing import Router
from algorithms.classifiers.trees.engine.sorted_table import SortedTable
from algorithms.classifiers.trees.engine.tree_arrays import TreeArrays
from algorithms.classifiers.trees.model import TreeModel, frequencies, means
from algorithms.core.arrays import Floats, Indices
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import Fold
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.options import Option

MinVariance: TypeAlias = Annotated[
    float,
    Option(
        "-V",
        "minVarianceProp",
        N_("A node with less than this share of the class's variance is not split"),
        at_least=0,
    ),
]


@dataclass(frozen=True, kw_only=True)
class TreeLearner(Classifier, ABC):
    """A learner that grows from a `SortedTable`, so that its folds share one sorting."""

    value_gap: ClassVar[float] = 0.0  # values this close are never cut apart

    @abstractmethod
    def learn(self, table: SortedTable, rows: Indices) -> TreeModel:
        """Learn from these rows of the table, some of which may have an unknown class."""

    def sorted_table(self, data: Dataset) -> SortedTable:
        return SortedTable(data, self.value_gap)

    def train(self, data: Dataset) -> TreeModel:
        table = self.sorted_table(data)
        return self.learn(table, table.all_rows)

    def fold_runner(self, data: Dataset) -> FoldRunner:
        table = self.sorted_table(data)
        return lambda train, test: self.learn(table, train).predict_rows(table.columns.cells, test)


def node_predictions(table: SortedTable, arrays: TreeArrays, sums: Floats | None = None) -> Floats:
    """The class shares or the mean of each node's rows."""
    sums = arrays.sums if sums is None else sums
    if table.is_nominal:
        return frequencies(arrays, sums)
    return table.origin + table.unit * means(arrays, sums)


def tree_model(table: SortedTable, arrays: TreeArrays) -> TreeModel:
    return TreeModel(table.header, arrays, node_predictions(table, arrays), unit=table.unit)


def node_errors(table: SortedTable, tree: TreeModel, rows: Indices, power: int = 2) -> Floats:
    """What each node, as a leaf, gets wrong on the rows.

    For a nominal class, the weight misclassified. For a number, Σ w |error| ^ `power`, on the
    class as the table holds it: (value − `table.origin`) / `table.unit`.
    """
    router, weights = Router.of(tree.arrays, table.columns.cells), table.data.weights
    if table.is_nominal:
        return router.errors(rows, weights, table.data.target, tree.majorities.astype(float), 0)
    predicted = np.nan_to_num(tree.predictions[:, 0] / table.unit - table.origin / table.unit)
    return router.errors(rows, weights, table.columns.targets, predicted, power)


class Validation(Choice):
    NONE = "none", N_("No validation set")
    PRE = "pre", N_("Pre-pruning: split only if the validation set gains")
    POST = "post", N_("Post-pruning: grow in full, then cut back")


@dataclass(frozen=True, kw_only=True)
class PrunableLearner(TreeLearner, ABC):
    """The textbook's ways to keep a tree small. Weka has none of these options."""

    focuses = ("node", "row")

    max_depth: Annotated[
        int | None,
        Option(
            "-max-depth",
            "maxDepth",
            N_("The most tests on the way to a leaf"),
            at_least=0,
            own=True,
        ),
    ] = None
    min_rows: Annotated[
        float,
        Option(
            "-min-rows",
            "minRowsToSplit",
            N_("A node with fewer rows is not split"),
            at_least=0,
            own=True,
        ),
    ] = 0.0
    min_gain: Annotated[
        float,
        Option(
            "-min-gain", "minGain", N_("A test that gains less is not made"), at_least=0, own=True
        ),
    ] = 0.0
    validation: Annotated[
        Validation,
        Option(
            "-validation",
            "validation",
            N_("Prune on rows that are set aside, in place of the scheme's own pruning"),
            own=True,
        ),
    ] = Validation.NONE
    validation_last: Annotated[
        int,
        Option(
            "-validation-last",
            "validationLastRows",
            N_("Set aside this many rows from the end of the table; 0 draws a third at random"),
            at_least=0,
            own=True,
        ),
    ] = 0

    def check_options(self) -> None:
        super().check_options()
        if self.validation_last and self.validation is Validation.NONE:
            raise PukekoError(
                Message("The last rows (-validation-last) need -validation pre or post.")
            )

    def check(self, data: Dataset) -> None:
        super().check(data)
        if self.validation_last and self.validation_last >= len(data.labelled()):
            raise Refusal(
                Message(
                    "Setting {count} rows aside leaves none to grow the tree on.",
                    count=self.validation_last,
                )
            )

    def limits(self) -> Limits:
        depth = -1 if self.max_depth is None else self.max_depth
        return Limits(self.min_rows, self.min_gain, depth)

    def hold_out(self, table: SortedTable, rows: Indices) -> Fold:
        """The rows to grow on, and those set aside to prune on."""
        rows = table.labelled(rows)
        if self.validation is Validation.NONE:
            return Fold(rows, rows[:0])
        if not self.validation_last:
            return held_out_fold(table.data, JavaRandom(1).shuffled(rows), 3, last=True)
        rows, kept = np.sort(rows), max(1, len(rows) - self.validation_last)
        return Fold(rows[:kept], rows[kept:])

    def prune_by_validation(self, arrays: TreeArrays, errors: Floats) -> PruningResult:
        """Prune by each node's errors on the rows set aside."""
        return (pre_pruned if self.validation is Validation.PRE else post_pruned)(arrays, errors)
