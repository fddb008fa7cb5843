"""Id3: Quinlan's first tree, by information gain on nominal attributes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from algorithms.classifiers.trees.engine.best_gain import SAME_GAIN, GainSettings, grow_by_gain
from algorithms.classifiers.trees.engine.growth import grow_tree, start_growth
from algorithms.classifiers.trees.engine.impurity import ENTROPY
from algorithms.classifiers.trees.engine.pruning import unpruned
from algorithms.classifiers.trees.engine.sorted_table import SortedTable
from algorithms.classifiers.trees.learner import (
    PrunableLearner,
    Validation,
    node_errors,
    tree_model,
)
from algorithms.classifiers.trees.model import PrunedTreeModel, frequencies, outline
from algorithms.classifiers.trees.working import tree_steps
from algorithms.core.arrays import Indices
from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import NOMINAL, Accepts
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.step import Step


@dataclass(frozen=True, eq=False)
class Id3Tree(PrunedTreeModel, tag="id3/1"):
    def text(self) -> str:
        def leaf(node: int) -> str:
            return f": {self.prediction(node) if self.majorities[node] >= 0 else 'null'}"

        return f"Id3\n\n{outline(self.arrays, '|  ', self.short_branch, leaf)}"


@dataclass(frozen=True, kw_only=True)
class Id3(PrunableLearner):
    """The ID3 decision tree (Quinlan, 1986)."""

    summary = N_("Grow a decision tree by information gain, on nominal attributes (ID3).")
    help = N_(
        "Each node tests the attribute with the highest information gain, with a branch for each "
        "label. It stops where the rows share one class or no attribute gains anything."
    )
    accepts = Accepts(inputs=NOMINAL, target=NOMINAL, missing=False)

    fill_empty: Annotated[
        bool,
        Option(
            "-fill-empty",
            "fillEmptyBranches",
            N_("A branch without rows takes its parent's class, and is not left unclassified"),
            own=True,
        ),
    ] = False

    def settings(self) -> GainSettings:
        return GainSettings(ENTROPY, self.limits(), tolerance=SAME_GAIN)

    def learn(self, table: SortedTable, rows: Indices) -> Id3Tree:
        growing, held_out = self.hold_out(table, rows)
        full = grow_tree(table, start_growth(table, growing), grow_by_gain, self.settings())
        before, (arrays, decisions) = tree_model(table, full), unpruned(full)
        if validating := self.validation is not Validation.NONE:
            arrays, decisions = self.prune_by_validation(full, node_errors(table, before, held_out))
        predictions = frequencies(arrays, arrays.sums)
        if not (self.fill_empty or validating):
            predictions[~arrays.sums.any(axis=1)] = 0
        return Id3Tree(table.header, arrays, predictions, before, decisions)

    def working(self, data: Dataset, model: Id3Tree, focus: Focus) -> Iterator[Step]:
        table = self.sorted_table(data)
        fold, settings = self.hold_out(table, table.all_rows), self.settings()
        steps = tree_steps.TreeWorking(model, table, fold, settings).steps
        pruning_step = partial(tree_steps.validation_step, model, table, 0)
        return steps(focus, pruning_step, from_root=self.validation is Validation.PRE)
