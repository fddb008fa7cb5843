"""RandomTree: an unpruned tree that tries only a few attributes, drawn anew at each node."""

from dataclasses import dataclass
from itertools import islice
from typing import Annotated

import numpy as np

from algorithms.classifiers.seeding import RowSeeds
from algorithms.classifiers.trees.engine.best_gain import GainSettings
from algorithms.classifiers.trees.engine.growth import (
    NODE_COUNT,
    Limits,
    enlarged,
    new_growth,
    new_split_buffers,
    restart_growth,
    root_variance,
)
from algorithms.classifiers.trees.engine.random_subsets import (
    RandomSettings,
    backfit,
    fill_answers,
    grow_at_random,
)
from algorithms.classifiers.trees.engine.sorted_table import SortedTable, leaves_weka_order
from algorithms.classifiers.trees.engine.tree_arrays import Nodes, TreeArrays
from algorithms.classifiers.trees.learner import MinVariance, TreeLearner
from algorithms.classifiers.trees.model import TreeModel, outline
from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import rounded
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import cut_folds, stratified
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Scheme


@dataclass(frozen=True, eq=False)
class RandomTreeModel(TreeModel, tag="randomtree/1"):
    max_depth: int

    def text(self) -> str:
        labels = self.header.class_attribute.labels

        def leaf(node: int) -> str:
            weight, sums = self.weights[node], self.arrays.sums[node]
            if labels:  # Weka names the first class at an empty leaf, whatever that predicts.
                answer, error = labels[sums.argmax()], weight - sums.max()
            else:
                answer, error = self.short_prediction(node) if weight else "0", self.errors[node]
            return f" : {answer} ({rounded(weight, 2)}/{rounded(error, 2)})"

        tree = outline(self.arrays, "|   ", self.short_branch, leaf)
        limit = f"\nMax depth of tree: {self.max_depth}" * bool(self.max_depth)
        return f"\nRandomTree\n{'=' * 10}\n{tree}\n\nSize of the tree : {self.size}{limit}"


@dataclass(frozen=True, kw_only=True)
class RandomTreeOptions(Scheme):
    accepts = Accepts(target=NOMINAL | NUMERIC)

    drawn: Annotated[
        int,
        Option(
            "-K",
            "KValue",
            N_("The attributes to try at each node; 0 takes log₂ of their number, plus one"),
            at_least=0,
            common=True,
        ),
    ] = 0
    min_leaf: Annotated[
        float,
        Option(
            "-M", "minNum", N_("A node with under twice this many rows is not split"), at_least=0
        ),
    ] = 1.0
    min_variance: MinVariance = 0.001
    seed: Annotated[int, Option("-S", "seed", N_("The seed of the random draws"))] = 1
    max_depth: Annotated[
        int,
        Option(
            "-depth",
            "maxDepth",
            N_("The most tests on the way to a leaf; 0 sets no limit"),
            at_least=0,
            common=True,
            own=True,
        ),
    ] = 0

    backfit_folds: Annotated[
        int,
        Option(
            "-N",
            "numFolds",
            N_("Set one fold in this many aside, to fill the leaves; 0 sets none aside"),
            at_least=0,
            own=True,
        ),
    ] = 0
    allow_unclassified: Annotated[
        bool,
        Option(
            "-U",
            "allowUnclassifiedInstances",
            N_("Give no answer at a leaf that no training row reached"),
        ),
    ] = False
    random_ties: Annotated[
        bool,
        Option(
            "-B", "breakTiesRandomly", N_("Of equally good attributes, take the one drawn first")
        ),
    ] = False

    def may_differ_on(self, data: Dataset) -> bool:
        return leaves_weka_order(data)

    def check_options(self) -> None:
        if self.backfit_folds == 1:
            raise PukekoError(Message("Backfitting (-N) needs at least 2 folds, or 0 for none."))


class RandomGrower:
    """Grows one tree after another in the same arrays. Each thread needs its own."""

    def __init__(
        self, scheme: RandomTreeOptions, table: SortedTable, seeds: RowSeeds, *, shares: bool = True
    ) -> None:
        """Unless it `shares`, a row that misses a tested value goes down one random branch."""
        self._scheme, self._table, self._seeds, self._shares = scheme, table, seeds, shares
        self._resorts = table.needs_weka_order
        self._buffers = new_split_buffers(table, in_order=self._resorts)
        growth, state = new_growth(table, len(table.data)), np.zeros(int(not shares), np.int64)
        row_buffer = growth.row_buffer._replace(min_share=0.0, random_state=state)
        self._growth = growth._replace(row_buffer=row_buffer)
        self._best_sums = np.zeros_like(self._buffers.branch_sums)
        self._weight_of_row = np.zeros(len(table.data))
        self.gains = np.zeros((len(table.data.attributes), 2))  # see `RandomSettings`

    def grow(self, rows: Indices, weights: Floats, seed: int) -> Nodes:
        """The nodes last only until the next tree. Every row needs a class."""
        scheme, table = self._scheme, self._table
        random, held_out = self._seeds.random(seed, rows), rows[:0]
        if 0 < scheme.backfit_folds <= len(rows):
            self._weight_of_row[rows] = weights
            order = stratified(table.data, random.shuffled(rows), scheme.backfit_folds)
            _, (rows, held_out) = islice(cut_folds(order, scheme.backfit_folds), 2)
            rows, held_out = random.shuffled(rows), held_out[self._weight_of_row[held_out] > 0]
            weights = self._weight_of_row[rows]
        if not weights.all():
            rows, weights = rows[weights > 0], weights[weights > 0]
        growth = self._growth
        if not self._shares:
            growth.row_buffer.random_state[:] = JavaRandom(seed).state
        restart_growth(table, growth, rows, weights)
        self._buffers.attribute_order[:] = table.columns.inputs
        self.gains = np.zeros(self.gains.shape)
        search = GainSettings(
            table.measure,
            Limits(rows=2 * scheme.min_leaf, depth=scheme.max_depth or -1),
            min_variance=scheme.min_variance * root_variance(table, growth),
            min_gain=table.min_gain,
            resorts=self._resorts,
        )
        drawn = scheme.drawn if scheme.drawn > 0 else len(table.data.inputs).bit_length()
        settings = RandomSettings(
            search, random.state, drawn, scheme.random_ties, self._best_sums, self.gains
        )
        while not grow_at_random(table.columns, growth, self._buffers, settings):
            growth = enlarged(growth)
        if len(held_out):
            while not backfit(table.columns, growth, held_out, self._weight_of_row[held_out]):
                growth = enlarged(growth)
        self._growth, count = growth, int(growth.counters[NODE_COUNT])
        return Nodes._make([array[:count] for array in growth.nodes])

    def predictions(self, nodes: Nodes) -> Floats:
        table, nominal = self._table, self._table.is_nominal
        answers = np.full((len(nodes.tests), table.data.class_count), 0.0 if nominal else np.nan)
        fill_answers(nodes, nominal, not self._scheme.allow_unclassified, answers)
        return answers if nominal else table.origin + table.unit * answers

    def model(self, nodes: Nodes) -> RandomTreeModel:
        table, arrays = self._table, TreeArrays.of(nodes)
        answers = self.predictions(nodes)[arrays.origins]
        return RandomTreeModel(
            table.header, arrays, answers, self._scheme.max_depth, unit=table.unit
        )


@dataclass(frozen=True, kw_only=True)
class RandomTree(RandomTreeOptions, TreeLearner):
    """One tree of a random forest (Breiman, 2001), grown on all the rows."""

    summary = N_("Grow an unpruned tree that tries a few random attributes at each node.")
    help = N_("It is the member of a random forest. Alone, it is seldom accurate.")

    def learn(self, table: SortedTable, rows: Indices) -> RandomTreeModel:
        rows = rows[~np.isnan(table.data.target[rows])]
        grower = RandomGrower(self, table, RowSeeds(table.data))
        return grower.model(grower.grow(rows, table.data.weights[rows], self.seed))
