"""SimpleCart: Breiman's binary classification and regression trees."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np

from algorithms.classifiers.trees.growing.best_gain import GainSettings, grow_by_gain
from algorithms.classifiers.trees.growing.growth import grown, start_growth
from algorithms.classifiers.trees.growing.impurity import ABSOLUTE_ERROR, GINI, SQUARED_ERROR
from algorithms.classifiers.trees.growing.sorted_table import SortedTable
from algorithms.classifiers.trees.growing.stopping import Limits
from algorithms.classifiers.trees.learner import PrunableLearner, Validation, errors_on, plain_tree
from algorithms.classifiers.trees.model import DecisionTree, Grown
from algorithms.classifiers.trees.pruning.cost_complexity import Ladder, typical_prices
from algorithms.classifiers.trees.pruning.curve import PruningCurve
from algorithms.classifiers.trees.pruning.verdicts import unpruned
from algorithms.classifiers.trees.structure.routing import node_medians
from algorithms.classifiers.trees.structure.shape import LABEL_SET
from algorithms.classifiers.trees.structure.wording import outline
from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import hundredths, readable, shortest
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.parallel import parallel_map
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.evaluation.folds import Fold, cut_folds, stratified
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.step import Step

_SAME_GAIN = 1e-12  # so that the first attribute wins a tie, whatever the rounding


class CartLoss(Choice):
    SQUARED = "squared", N_("Squared error: leaves predict the mean")
    ABSOLUTE = "absolute", N_("Absolute error: leaves predict the median")


@dataclass(frozen=True, eq=False)
class CartTree(DecisionTree, tag="simplecart/1"):
    curve: PruningCurve | None

    def text(self) -> str:
        def branch(node: int) -> str:
            gap = "" if self.shape.tests[self.shape.parents[node]] == LABEL_SET else " "
            return gap.join(self.wording.parts(node, lambda cut: shortest(float(f"{cut:.15g}"))))

        def leaf(node: int) -> str:
            weight, errors = self.weights[node], self.errors[node]
            if not self.header.class_attribute.is_nominal:
                return f": {self.prediction(node)} ({readable(weight, 2)})"
            return f": {self.prediction(node)}({hundredths(weight - errors)}/{hundredths(errors)})"

        return (
            f"CART Decision Tree\n{outline(self.shape, '|  ', branch, leaf)}\n\n"
            f"Number of Leaf Nodes: {self.leaf_count}\n\nSize of the Tree: {self.size}"
        )

    def views(self, data: Dataset) -> list[View]:
        return [*super().views(data), *([self.curve.plot()] if self.curve else [])]


@dataclass(frozen=True, kw_only=True)
class SimpleCart(PrunableLearner):
    summary = N_("Grow a binary tree by Gini index or by error, and prune it (CART).")
    help = N_(
        "Every test has two branches: a threshold, or a set of labels against the rest. Pruning "
        "puts a price α on each leaf, and cross-validation chooses the price."
    )
    accepts = Accepts(target=NOMINAL | NUMERIC)
    ignored_flags = {"-H": 0}

    min_leaf: Annotated[
        float,
        Option("-M", "minNumObj", N_("The fewest rows in a leaf"), at_least=0, common=True),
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

    def measure(self, table: SortedTable) -> int:
        if table.is_nominal:
            return GINI
        return SQUARED_ERROR if self.loss is CartLoss.SQUARED else ABSOLUTE_ERROR

    def power(self, table: SortedTable) -> int:
        """Of the class's unit, in this tree's errors."""
        return {GINI: 0, ABSOLUTE_ERROR: 1, SQUARED_ERROR: 2}[self.measure(table)]

    def settings(self, table: SortedTable) -> GainSettings:
        limits = self.limits()
        gain = float(table.in_class_units(np.array(limits.gain), -self.power(table)))
        return GainSettings(
            self.measure(table),
            Limits(max(limits.rows, 2 * self.min_leaf), gain, limits.depth),
            JavaRandom(0).state,
            label_test=LABEL_SET,
            least_side=self.min_leaf,
            least_gain=_SAME_GAIN * table.variance ** (self.power(table) / 2),
            tolerance=_SAME_GAIN,
        )

    def parted(self, table: SortedTable, rows: Indices) -> Fold:
        if self.training_share < 1:
            rows = JavaRandom(self.seed).shuffled(table.labelled(rows))
            rows = rows[: math.ceil(len(rows) * self.training_share)]
        return super().parted(table, rows)

    def learn(self, table: SortedTable, rows: Indices) -> CartTree:
        growing, held_out = self.parted(table, rows)
        before, curve = self._grow(table, growing), None
        if self.validation is not Validation.NONE:
            errors = errors_on(table, before, held_out, self.power(table))
            shape, verdicts = self.validated(before.shape, errors)
        elif self.pruned and len(growing):
            ladder = self._ladder(table, before, growing)
            curve = self._curve(table, ladder, growing)
            shape, verdicts = ladder.pruned_at(ladder.steps[curve.chosen])
        else:
            shape, verdicts = unpruned(before.shape)
        answers = before.answers[shape.origins]
        return CartTree(table.header, shape, answers, before, verdicts, curve, unit=table.unit)

    def working(self, data: Dataset, model: CartTree, focus: Focus) -> Iterator[Step]:
        from algorithms.classifiers.trees.working import pruning, replay

        table, curve = self.sorted_table(data), model.curve
        power = self.power(table)
        steps = replay.Replay(
            model, table, self.parted(table, table.all_rows), self.settings(table)
        ).steps
        if curve is None:
            judge = partial(pruning.validation_step, model, table, power)
            return steps(focus, judge, from_root=self.validation is Validation.PRE)
        alpha = float(curve.prices[curve.chosen]) if self.alpha is None else self.alpha
        judge = partial(pruning.price_step, model, table, power, alpha)
        return steps(focus, judge, from_root=True, opening=[pruning.curve_step(curve)])

    def _grow(self, table: SortedTable, rows: Indices) -> Grown:
        rows = np.sort(rows)
        shape = grown(table, start_growth(table, rows), grow_by_gain, self.settings(table))
        if self.measure(table) != ABSOLUTE_ERROR or not len(rows):
            return plain_tree(table, shape)
        columns = table.columns
        medians = node_medians(shape, columns.cells, rows, table.data.weights, columns.targets)
        answers = table.origin + table.unit * medians[:, None]
        return Grown(table.header, shape, answers, unit=table.unit)

    def _ladder(self, table: SortedTable, tree: Grown, rows: Indices) -> Ladder:
        errors = (
            tree.errors if table.is_nominal else errors_on(table, tree, rows, self.power(table))
        )
        return Ladder.of(tree.shape, errors / tree.weights[0])

    def _curve(self, table: SortedTable, ladder: Ladder, rows: Indices) -> PruningCurve:
        steps, power = ladder.steps, self.power(table)
        prices = table.in_class_units(steps, power)
        tested, spreads, chosen = np.empty(0), np.empty(0), 0
        if self.alpha is not None:
            chosen = int(np.searchsorted(prices, self.alpha, side="right")) - 1
        elif len(steps) > 1:
            tested, spreads = self._cross_validate(table, rows, typical_prices(steps))
            allowed = tested.min() * (1 + 1e-9) + self.one_standard_error * spreads[tested.argmin()]
            chosen = int(np.flatnonzero(tested <= allowed)[-1])
        measures = (
            Message("Error rate"),
            Message("Mean absolute error"),
            Message("Mean squared error"),
        )
        return PruningCurve(
            measures[power],
            prices,
            ladder.totals(np.ones(len(ladder.shape)), steps),
            table.in_class_units(np.maximum(ladder.totals(ladder.errors, steps), 0), power),
            table.in_class_units(tested, power),
            table.in_class_units(spreads, power),
            chosen,
        )

    def _cross_validate(
        self, table: SortedTable, rows: Indices, prices: Floats
    ) -> tuple[Floats, Floats]:
        """The error at each price, and its standard error."""

        def test(fold: Fold) -> Floats:
            tree = self._grow(table, fold.train)
            errors = errors_on(table, tree, fold.test, self.power(table))
            return np.maximum(self._ladder(table, tree, fold.train).totals(errors, prices), 0)

        count = min(self.folds, len(rows))
        order = stratified(table.data, JavaRandom(self.seed).shuffled(rows), count)
        folds = list(cut_folds(order, count))
        errors = np.array(parallel_map(test, folds, Message("Choosing how far to prune")))
        weights = np.array([table.data.weights[fold.test].sum() for fold in folds])
        rate = errors.sum(axis=0) / weights.sum()
        if table.is_nominal:
            return rate, np.sqrt(np.maximum(rate * (1 - rate), 0) / len(rows))
        return rate, (errors / weights[:, None]).std(axis=0, ddof=1) / math.sqrt(count)
