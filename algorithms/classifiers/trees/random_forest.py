"""RandomForest: random trees, each on its own bootstrap sample, averaged."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel, FoldRunner
from algorithms.classifiers.ensembles import (
    BagPercent,
    Rounds,
    RunningMean,
    error_of,
    error_plot,
    members_view,
    numbered,
)
from algorithms.classifiers.trees.engine.growth import new_split_buffers
from algorithms.classifiers.trees.engine.impurity import ENTROPY, SQUARED_ERROR, node_impurity
from algorithms.classifiers.trees.engine.routing import Router
from algorithms.classifiers.trees.engine.sorted_table import SortedTable, check_capacity
from algorithms.classifiers.trees.engine.tree_arrays import TreeArrays, cells_of
from algorithms.classifiers.trees.learner import node_predictions
from algorithms.classifiers.trees.random_tree import (
    RandomTree,
    RandomTreeModel,
    RandomTreeOptions,
)
from algorithms.core import progress
from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import aligned
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message
from algorithms.core.parallel import parallel_map, row_blocks
from algorithms.data.dataset import Dataset
from algorithms.evaluation.scores import out_of_bag_summary
from algorithms.schemes.command_line import format_scheme
from algorithms.schemes.options import Option, settings_of
from algorithms.views.base import View
from algorithms.views.plot import Axis, Bars, Plot

_MAX_ATTRIBUTES_PLOTTED = 40
# Sharing a row that misses a value among branches is a little more accurate, but far slower.
_MAX_ROWS_FOR_FRACTIONS = 2_000
_BATCH = 16  # trees whose out-of-bag predictions are held at once


@dataclass(frozen=True, eq=False)
class Forest(ClassifierModel, tag="randomforest/1"):
    trees: tuple[RandomTreeModel, ...]
    learner: str
    out_of_bag_errors: Floats  # after each tree
    out_of_bag_summary: str  # empty unless it was asked for
    prints_trees: bool
    prints_importances: bool

    def __post_init__(self) -> None:
        if any(tree.header.attributes != self.header.attributes for tree in self.trees):
            raise ValueError("the trees need the forest's attributes")

    @property
    def out_of_bag_error(self) -> float:
        """The share of rows wrong, or the root mean squared error, by trees that never saw them."""
        return float(self.out_of_bag_errors[-1])

    def distributions(self, data: Dataset) -> Floats:
        def average(block: slice) -> Floats:
            part = data.take(block)
            mean, cells = RunningMean(part), cells_of(part)
            rows = np.arange(len(part), dtype=np.int32)
            for tree in self.trees:
                mean.add(tree.predict_rows(cells, rows))
            return mean.value()

        return np.concatenate(parallel_map(average, row_blocks(len(data), 2_000)))

    def importances(self) -> dict[str, float]:
        """Each attribute's share of the impurity that the forest's tests remove, largest first."""
        decreases, _, _ = self._tests_by_attribute()
        shares = decreases / (decreases.sum() or 1)
        ranked = sorted(self.header.inputs, key=lambda column: -shares[column])
        return {self.header.names[column]: float(shares[column]) for column in ranked}

    def text(self) -> str:
        parts = [f"RandomForest\n\nBagging with {len(self.trees)} iterations and base learner"]
        parts.append(self.learner + "All the base classifiers: " * self.prints_trees)
        parts += [tree.text() for tree in self.trees if self.prints_trees]
        if self.out_of_bag_summary:
            parts += ["*** Out-of-bag estimates ***", self.out_of_bag_summary]
        if self.prints_importances:
            parts += [
                "Attribute importance based on average impurity decrease "
                "(and number of nodes using that attribute)",
                self._importance_lines(),
            ]
        return "\n\n".join(parts)

    def views(self, data: Dataset) -> list[View]:
        shown = list(self.importances().items())[:_MAX_ATTRIBUTES_PLOTTED]
        bars = Bars(
            np.arange(len(shown), dtype=np.float64),
            np.array([share for _, share in shown]),
            horizontal=True,
            colour=0,
        )
        names = Axis(ticks=tuple(name for name, _ in shown))
        return [
            Plot(Message("Importance"), Axis(Message("Share of impurity removed")), names, (bars,)),
            error_plot(data, {Message("Out of bag"): self.out_of_bag_errors}),
            members_view(self.trees, numbered(len(self.trees))),
        ]

    def _tests_by_attribute(self) -> tuple[Floats, Floats, Floats]:
        """The impurity removed, the sum of the tests' gains, and the number of tests."""
        figures = np.zeros((3, len(self.header.attributes)))
        nominal = self.header.class_attribute.is_nominal
        measure = ENTROPY if nominal else SQUARED_ERROR
        for tree in self.trees:
            arrays, inner = tree.arrays, ~tree.arrays.leaves
            impurities = tree.weights * node_impurity(arrays.sums, measure)
            decreases = (impurities - arrays.child_totals(impurities))[inner]
            gains = decreases / tree.weights[inner] if nominal else decreases
            for figure, values in zip(figures, (decreases, gains, None), strict=True):
                figure += np.bincount(arrays.attributes[inner], values, len(figure))
        return figures[0], figures[1], figures[2]

    def _importance_lines(self) -> str:
        _, gains, tests = self._tests_by_attribute()
        means = gains / np.maximum(tests, 1)
        return "".join(
            f"{aligned(means[i], 10, 2)} ({aligned(tests[i], 6, 0)})  {self.header.names[i]}\n"
            for i in sorted(self.header.inputs, key=lambda column: -means[column])
        )


@dataclass(frozen=True, kw_only=True)
class RandomForest(RandomTreeOptions, Classifier):
    """A random forest (Breiman, 2001)."""

    summary = N_("Average many random trees, each grown on its own bootstrap sample.")
    help = N_(
        "Each tree tries only a few attributes at a node. About a third of the rows stay out of "
        "each sample, and testing them there gives the out-of-bag error."
    )
    ignored_flags = {
        **RandomTreeOptions.ignored_flags,
        "-num-slots": 1,
        "-store-out-of-bag-predictions": 0,
        "-output-out-of-bag-complexity-statistics": 0,
    }

    rounds: Rounds = 100
    percent: BagPercent = 100
    out_of_bag: Annotated[
        bool, Option("-O", "calcOutOfBag", N_("Print the out-of-bag estimates"))
    ] = False
    print_importances: Annotated[
        bool,
        Option(
            "-attribute-importance",
            "computeAttributeImportance",
            N_("Print the mean gain of each attribute's tests"),
        ),
    ] = False
    print_trees: Annotated[bool, Option("-print", "printClassifiers", N_("Print every model"))] = (
        False
    )

    def train(self, data: Dataset) -> Forest:
        table = SortedTable(data)
        rows = table.labelled(table.all_rows)
        grow, trees, errors, mean = self._grower(table, rows), [], [], RunningMean(data)

        def grow_and_test(number: int) -> tuple[RandomTreeModel, Indices, Floats]:
            arrays, left_out = grow(number)
            tree = self.model_of(table, arrays)
            return tree, left_out, tree.predict_rows(table.columns.cells, left_out)

        cells = 0
        for start in range(0, self.rounds, _BATCH):
            progress.report(Message("Growing the trees"), start / self.rounds)
            numbers = range(start, min(start + _BATCH, self.rounds))
            for tree, left_out, predictions in parallel_map(grow_and_test, numbers):
                trees.append(tree)
                mean.add(predictions, left_out)
                errors.append(error_of(mean.value(), data))
                check_capacity(cells := cells + tree.arrays.sums.size // 2)
        summary = out_of_bag_summary(data, mean.value()) if self.out_of_bag else ""
        member = RandomTree(**{s.field: getattr(self, s.field) for s in settings_of(RandomTree)})
        return Forest(
            table.header,
            tuple(trees),
            format_scheme(member),
            np.array(errors),
            summary,
            self.print_trees,
            self.print_importances,
        )

    def fold_runner(self, data: Dataset) -> FoldRunner:
        table = SortedTable(data)

        def run(train: Indices, test: Indices) -> Floats:
            grow, mean = self._grower(table, table.labelled(train)), RunningMean(data.take(test))
            for number in range(self.rounds):
                arrays = grow(number)[0]  # a model's checks would be wasted here
                router = Router.of(arrays, table.columns.cells)
                mean.add(router.predict(node_predictions(table, arrays), test))
            return mean.value()

        return run

    def _grower(
        self, table: SortedTable, rows: Indices
    ) -> Callable[[int], tuple[TreeArrays, Indices]]:
        """A function from a tree's number to the tree and the rows that its bag left out."""
        size, weights = max(1, len(rows) * self.percent // 100), table.data.weights[rows]
        chances = weights / weights.sum() if table.data.is_weighted else None
        seeds = JavaRandom(self.seed).integers(2**31 - 1, self.rounds).tolist()
        share = len(rows) <= _MAX_ROWS_FOR_FRACTIONS

        own = threading.local()  # what a thread reuses from tree to tree

        def grow(number: int) -> tuple[TreeArrays, Indices]:
            if not vars(own):
                own.buffers = new_split_buffers(table)
                # RandomState's stream is the one that NumPy promises never to change.
                own.random = np.random.RandomState(0)
            copies = np.zeros(len(table.data))
            if len(rows):
                own.random.seed(seeds[number])
                bag = own.random.choice(rows, size, p=chances)
                copies += np.bincount(bag, minlength=len(copies))
            drawn = np.flatnonzero(copies).astype(np.int32)
            arrays = self.grow(table, drawn, copies[drawn], seeds[number], own.buffers, share=share)
            return arrays, rows[copies[rows] == 0]

        return grow
