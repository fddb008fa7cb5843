"""SimpleCart: Breiman's binary classification and regression trees."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np

from algorithms.classifiers.trees.engine.best_gain import SAME_GAIN, GainSettings, grow_by_gain
from algorithms.classifiers.trees.engine.growth import Limits, grow_tree, start_growth
from algorithms.classifiers.trees.engine.impurity import ABSOLUTE_ERROR, GINI, SQUARED_ERROR
from algorithms.classifiers.trees.engine.pruning import (
    PruningCurve,
    PruningPath,
    midpoint_alphas,
    unpruned,
)
from algorithms.classifiers.trees.engine.routing import Router
from algorithms.classifiers.trees.engine.sorted_table import SortedTable
from algorithms.classifiers.trees.engine.tree_arrays import LABEL_SET
from algorithms.classifiers.trees.learner import (
    PrunableLearner,
    Validation,
    node_errors,
    tree_model,
)
from algorithms.classifiers.trees.model import PrunedTreeModel, TreeModel, outline
from algorithms.classifiers.trees.working import tree_steps
from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import hundredths, readable, shortest
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.parallel import parallel_map
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import Fold, cut_folds, stratified
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.step import Step


class CartLoss(Choice):
    SQUARED = "squared", N_("Squared error: leaves predict the mean")
    ABSOLUTE = "absolute", N_("Absolute error: leaves predict the median")


@dataclass(frozen=True, eq=False)
class CartTree(PrunedTreeModel, tag="simplecart/1"):
    curve: PruningCurve | None

    def text(self) -> str:
        def branch(node: int) -> str:
            space = "" if self.arrays.tests[self.arrays.parents[node]] == LABEL_SET else " "
            return self.branch_text.printed(node, lambda cut: shortest(float(f"{cut:.15g}")), space)

        def leaf(node: int) -> str:
            weight, errors = self.weights[node], self.errors[node]
            if not self.header.class_attribute.is_nominal:
                return f": {self.prediction(node)} ({readable(weight, 2)})"
            return f": {self.prediction(node)}({hundredths(weight - errors)}/{hundredths(errors)})"

        return (
            f"CART Decision Tree\n{outline(self.arrays, '|  ', branch, leaf)}\n\n"
            f"Number of Leaf Nodes: {self.leaf_count}\n\nSize of the Tree: {self.size}"
        )

    def views(self, data: Dataset) -> list[View]:
        return [*super().views(data), *([self.curve.plot()] if self.curve else [])]


@dataclass(frozen=True, kw_only=True)
class SimpleCart(PrunableLearner):
    """CART, with cost-complexity pruning (Breiman, Friedman, Olshen and Stone, 1984)."""

    summary = N_("Grow a binary tree by Gini index or by error, and prune it (CART).")
    help = N_(
        "Every test has two branches: a threshold, or a set of labels against the rest. Pruning "
        "puts a price α on each leaf, and cross-validation chooses the price."
    )
    accepts = Accepts(target=NOMINAL | NUMERIC)
    ignored_flags = {"-H": 0}

    min_leaf: Annotated[
        float, Option("-M", "minNumObj", N_("The fewest rows in a leaf"), at_least=0, common=True)
    ] = 2.0
    folds: Annotated[
        int,
        Option("-N", "numFoldsPruning", N_("The folds that choose how far to prune"), at_least=2),
    ] = 5
    pruned: Annotated[
        bool, Option("-U", "usePrune", N_("Prune by cost complexity"), common=True)
    ] = True
    one_standard_error: Annotated[
        bool,
        Option(
            "-A", "useOneSE", N_("Take the smallest tree within one standard error of the best")
        ),
    ] = False
    training_share: Annotated[
        float,
        Option("-C", "sizePer", N_("The share of the rows to learn from"), above=0, at_most=1),
    ] = 1.0
    seed: Annotated[int, Option("-S", "seed", N_("The seed for the folds"))] = 1
    loss: Annotated[
        CartLoss,
        Option("-loss", "loss", N_("What a regression tree lowers"), own=True, common=True),
    ] = CartLoss.SQUARED
    alpha: Annotated[
        float | None,
        Option(
            "-alpha",
            "alpha",
            N_("Prune at this price of a leaf, and do not cross-validate"),
            at_least=0,
            own=True,
        ),
    ] = None

    def check_options(self) -> None:
        super().check_options()
        if self.alpha is not None and not (self.pruned and self.validation is Validation.NONE):
            raise PukekoError(Message("The price (-alpha) has no effect with -U or -validation."))

    @property
    def may_differ_from_weka(self) -> bool:
        return True  # its folds are not Weka's

    def measure(self, table: SortedTable) -> int:
        if table.is_nominal:
            return GINI
        return SQUARED_ERROR if self.loss is CartLoss.SQUARED else ABSOLUTE_ERROR

    def power(self, table: SortedTable) -> int:
        """Whether errors are counted (0), absolute (1) or squared (2)."""
        return {GINI: 0, ABSOLUTE_ERROR: 1, SQUARED_ERROR: 2}[self.measure(table)]

    def settings(self, table: SortedTable) -> GainSettings:
        limits = self.limits()
        gain = float(table.in_class_units(np.array(limits.gain), -self.power(table)))
        return GainSettings(
            self.measure(table),
            Limits(max(limits.rows, 2 * self.min_leaf), gain, limits.depth),
            nominal_test=LABEL_SET,
            min_side=self.min_leaf,
            min_gain=SAME_GAIN * table.variance ** (self.power(table) / 2),
            tolerance=SAME_GAIN,
        )

    def hold_out(self, table: SortedTable, rows: Indices) -> Fold:
        if self.training_share < 1:
            rows = JavaRandom(self.seed).shuffled(table.labelled(rows))
            rows = rows[: math.ceil(len(rows) * self.training_share)]
        return super().hold_out(table, rows)

    def learn(self, table: SortedTable, rows: Indices) -> CartTree:
        growing, held_out = self.hold_out(table, rows)
        before, curve = self._grow(table, growing), None
        if self.validation is not Validation.NONE:
            errors = node_errors(table, before, held_out, self.power(table))
            arrays, decisions = self.prune_by_validation(before.arrays, errors)
        elif self.pruned and len(growing):
            path = self._pruning_path(table, before, growing)
            curve = self._curve(table, path, growing)
            arrays, decisions = path.pruned_at(path.steps[curve.chosen])
        else:
            arrays, decisions = unpruned(before.arrays)
        predictions = before.predictions[arrays.origins]
        return CartTree(
            table.header, arrays, predictions, before, decisions, curve, unit=table.unit
        )

    def working(self, data: Dataset, model: CartTree, focus: Focus) -> Iterator[Step]:
        table, curve = self.sorted_table(data), model.curve
        power = self.power(table)
        fold, settings = self.hold_out(table, table.all_rows), self.settings(table)
        steps = tree_steps.TreeWorking(model, table, fold, settings).steps
        if curve is None:
            pruning_step = partial(tree_steps.validation_step, model, table, power)
            return steps(focus, pruning_step, from_root=self.validation is Validation.PRE)
        alpha = float(curve.prices[curve.chosen]) if self.alpha is None else self.alpha
        pruning_step = partial(tree_steps.cost_complexity_step, model, table, power, alpha)
        return steps(focus, pruning_step, from_root=True, opening=[tree_steps.curve_step(curve)])

    def _grow(self, table: SortedTable, rows: Indices) -> TreeModel:
        rows = np.sort(rows)
        arrays = grow_tree(table, start_growth(table, rows), grow_by_gain, self.settings(table))
        if self.measure(table) != ABSOLUTE_ERROR or not len(rows):
            return tree_model(table, arrays)
        router = Router.of(arrays, table.columns.cells)
        medians = router.medians(rows, table.data.weights, table.columns.targets)
        predictions = table.origin + table.unit * medians[:, None]
        return TreeModel(table.header, arrays, predictions, unit=table.unit)

    def _pruning_path(self, table: SortedTable, tree: TreeModel, rows: Indices) -> PruningPath:
        power = self.power(table)
        errors = tree.errors if table.is_nominal else node_errors(table, tree, rows, power)
        return PruningPath.of(tree.arrays, errors / tree.weights[0])

    def _curve(self, table: SortedTable, path: PruningPath, rows: Indices) -> PruningCurve:
        steps, power = path.steps, self.power(table)
        alphas = table.in_class_units(steps, power)
        tested, standard_errors, chosen = np.empty(0), np.empty(0), 0
        if self.alpha is not None:
            chosen = int(np.searchsorted(alphas, self.alpha, side="right")) - 1
        elif len(steps) > 1:
            tested, standard_errors = self._cross_validate(table, rows, midpoint_alphas(steps))
            margin = self.one_standard_error * standard_errors[tested.argmin()]
            chosen = int(np.flatnonzero(tested <= tested.min() * (1 + 1e-9) + margin)[-1])
        measures = (
            Message("Error rate"),
            Message("Mean absolute error"),
            Message("Mean squared error"),
        )
        return PruningCurve(
            measures[power],
            alphas,
            path.totals(np.ones(len(path.arrays)), steps),
            table.in_class_units(np.maximum(path.totals(path.errors, steps), 0), power),
            table.in_class_units(tested, power),
            table.in_class_units(standard_errors, power),
            chosen,
        )

    def _cross_validate(
        self, table: SortedTable, rows: Indices, alphas: Floats
    ) -> tuple[Floats, Floats]:
        """The error at each α, and its standard error."""

        def test(fold: Fold) -> Floats:
            tree = self._grow(table, fold.train)
            errors = node_errors(table, tree, fold.test, self.power(table))
            return np.maximum(self._pruning_path(table, tree, fold.train).totals(errors, alphas), 0)

        count = min(self.folds, len(rows))
        order = stratified(table.data, JavaRandom(self.seed).shuffled(rows), count)
        folds = list(cut_folds(order, count))
        errors = np.array(parallel_map(test, folds, Message("Choosing how far to prune")))
        weights = np.array([table.data.weights[fold.test].sum() for fold in folds])
        rate = errors.sum(axis=0) / weights.sum()
        if table.is_nominal:
            return rate, np.sqrt(np.maximum(rate * (1 - rate), 0) / len(rows))
        return rate, (errors / weights[:, None]).std(axis=0, ddof=1) / math.sqrt(count)
