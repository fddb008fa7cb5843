"""RandomForest: random trees, each on its own bootstrap sample, averaged."""

import threading
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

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
from algorithms.classifiers.seeding import RowSeeds
from algorithms.classifiers.trees.engine.impurity import ENTROPY, SQUARED_ERROR, node_impurity
from algorithms.classifiers.trees.engine.routing import Router
from algorithms.classifiers.trees.engine.sorted_table import (
    MAX_ROWS_IN_WEKA_ORDER,
    SortedTable,
    check_capacity,
)
from algorithms.classifiers.trees.engine.tree_arrays import Nodes, cells_of
from algorithms.classifiers.trees.random_tree import (
    RandomGrower,
    RandomTree,
    RandomTreeModel,
    RandomTreeOptions,
)
from algorithms.core import progress
from algorithms.core.arrays import Floats, Indices, flagged
from algorithms.core.formats import aligned
from algorithms.core.java_random import JavaRandom, WeightedDraws
from algorithms.core.messages import N_, Message
from algorithms.core.parallel import parallel_map, row_blocks
from algorithms.core.tie_order import weka_order
from algorithms.data.dataset import Dataset
from algorithms.evaluation.scores import out_of_bag_summary
from algorithms.schemes.command_line import format_scheme
from algorithms.schemes.options import Option, settings_of
from algorithms.views.base import View
from algorithms.views.plot import Axis, Bars, Plot

_MAX_ATTRIBUTES_PLOTTED = 40
_BATCH = 16  # trees whose out-of-bag predictions are held at once


@dataclass(frozen=True, eq=False)
class Forest(ClassifierModel, tag="randomforest/1"):
    trees: tuple[RandomTreeModel, ...]
    learner: str
    out_of_bag_errors: Floats  # after each tree
    out_of_bag_summary: str  # empty unless it was asked for
    prints_trees: bool
    prints_importances: bool
    # Attributes by the sum of their tests' gains, and their number. Earlier files lack it.
    gains: Floats = field(default_factory=lambda: np.empty(0))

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
        gains, tests = self.gains.T if len(self.gains) else self._tests_by_attribute()[1:]
        means = gains / np.maximum(tests, 1)
        return "".join(
            f"{aligned(means[i], 10, 2)} ({aligned(tests[i], 6, 0)})  {self.header.names[i]}\n"
            for i in weka_order(means)[::-1]
            if i != self.header.class_index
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
        bags = _Bags(self, table, RowSeeds(data), table.all_rows)
        trees, errors, mean = [], [], RunningMean(data)

        def grow_and_test(number: int) -> tuple[RandomTreeModel, Floats, Indices, Floats]:
            grower, nodes, copies = bags.grow(number)
            tree, left_out = grower.model(nodes), flagged(copies == 0)
            answers = Router.over(nodes, table.columns.cells).predict(
                grower.predictions(nodes), left_out
            )
            return tree, grower.gains, left_out, answers

        cells, gains = 0, np.zeros((len(data.attributes), 2))
        for start in range(0, self.rounds, _BATCH):
            progress.report(Message("Growing the trees"), start / self.rounds)
            numbers = range(start, min(start + _BATCH, self.rounds))
            for tree, its_gains, left_out, predictions in parallel_map(grow_and_test, numbers):
                trees.append(tree)
                gains += its_gains
                mean.add(predictions, left_out)
                errors.append(error_of(mean.value(), data))
                check_capacity(cells := cells + tree.arrays.sums.size // 2)
        gains[:, 0] = table.in_class_units(gains[:, 0], 2)
        summary = out_of_bag_summary(data, mean.value()) if self.out_of_bag else ""
        member = RandomTree(**{s.field: getattr(self, s.field) for s in settings_of(RandomTree)})
        return Forest(
            table.header,
            tuple(trees),
            f"{format_scheme(member)} -do-not-check-capabilities",
            np.array(errors),
            summary,
            self.print_trees,
            self.print_importances,
            gains,
        )

    def fold_runner(self, data: Dataset) -> FoldRunner:
        table, seeds = SortedTable(data), RowSeeds(data)

        def run(train: Indices, test: Indices) -> Floats:
            bags, mean = _Bags(self, table, seeds, train), RunningMean(data.take(test))
            for number in range(self.rounds):
                grower, nodes, _ = bags.grow(number)  # a model's checks would be wasted here
                router = Router.over(nodes, table.columns.cells)
                mean.add(router.predict(grower.predictions(nodes), test))
            return mean.value()

        return run


class _Bags:
    """Draws each tree's bag from these rows, as Bagging does, and grows the tree."""

    def __init__(
        self, scheme: RandomForest, table: SortedTable, seeds: RowSeeds, rows: Indices
    ) -> None:
        self._scheme, self._table, self._row_seeds, self._rows = scheme, table, seeds, rows
        self._draws = WeightedDraws(table.data.weights[rows])
        self._labelled = ~np.isnan(table.data.target[rows])
        random = JavaRandom(scheme.seed)
        self._tree_seeds = [random.next_int() for _ in range(scheme.rounds)]
        self._own = threading.local()

    def grow(self, number: int) -> tuple[RandomGrower, Nodes, NDArray[np.intp]]:
        """This thread's grower, its tree, and how often each of the rows was drawn."""
        scheme, rows, own = self._scheme, self._rows, self._own
        if not vars(own):
            # Sharing a row that misses a value is a little more accurate, but far slower.
            shares = len(self._table.data) <= MAX_ROWS_IN_WEKA_ORDER
            own.grower = RandomGrower(scheme, self._table, self._row_seeds, shares=shares)
        size = max(1, int(len(rows) * (scheme.percent / 100)))
        bag = self._draws.draw(size, JavaRandom(scheme.seed + number))
        copies = np.bincount(bag, minlength=len(rows))
        drawn = np.flatnonzero(copies * self._labelled)
        nodes = own.grower.grow(rows[drawn], copies[drawn], self._tree_seeds[number])
        return own.grower, nodes, copies
