"""RandomTree: an unpruned tree that tries only a few attributes, drawn anew at each node."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.classifiers.trees.growing.best_gain import GainSettings, grow_by_gain
from algorithms.classifiers.trees.growing.growth import grown, root_variance, start_growth
from algorithms.classifiers.trees.growing.impurity import ENTROPY, SLACK, SQUARED_ERROR
from algorithms.classifiers.trees.growing.sorted_table import SortedTable
from algorithms.classifiers.trees.growing.stopping import Limits
from algorithms.classifiers.trees.learner import MinVariance, TreeLearner, plain_answers
from algorithms.classifiers.trees.model import Grown
from algorithms.classifiers.trees.structure.wording import outline
from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import rounded
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Scheme


@dataclass(frozen=True, eq=False)
class DrawnTree(Grown, tag="randomtree/1"):
    max_depth: int

    def text(self) -> str:
        def leaf(node: int) -> str:
            rows = f"{rounded(self.weights[node], 2)}/{rounded(self.errors[node], 2)}"
            return f" : {self.short_prediction(node)} ({rows})"

        tree = outline(self.shape, "|   ", self.short_branch, leaf)
        limit = f"\nMax depth of tree: {self.max_depth}" * bool(self.max_depth)
        return f"\nRandomTree\n{'=' * 10}\n{tree}\n\nSize of the tree : {self.size}{limit}"


@dataclass(frozen=True, kw_only=True)
class RandomTreeOptions(Scheme):
    accepts = Accepts(target=NOMINAL | NUMERIC)
    ignored_flags = {"-B": 0}  # the attributes come in random order, so ties are always random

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

    def sorted_table(self, data: Dataset) -> SortedTable:
        return SortedTable(data, tried=self._tried(data))

    def _tried(self, data: Dataset) -> int:
        return self.drawn or len(data.inputs).bit_length()

    def grow(
        self, table: SortedTable, rows: Indices, weights: Floats, seed: int, *, share: bool = True
    ) -> DrawnTree:
        """Unless it may `share`, a row that misses a tested value goes down one random branch."""
        growth = start_growth(table, rows, weights)
        random = JavaRandom(JavaRandom(seed).next_int()).state  # near seeds start with like draws
        if not share:
            growth = growth._replace(pile=growth.pile._replace(lots=random))
        settings = GainSettings(
            ENTROPY if table.is_nominal else SQUARED_ERROR,
            Limits(rows=2 * self.min_leaf, depth=self.max_depth or -1),
            random,
            drawn=self._tried(table.data),
            least_variance=self.min_variance * root_variance(table, growth),
            least_gain=SLACK * table.variance,
        )
        shape = grown(table, growth, grow_by_gain, settings)
        answers = plain_answers(table, shape)
        return DrawnTree(table.header, shape, answers, self.max_depth, unit=table.unit)


@dataclass(frozen=True, kw_only=True)
class RandomTree(RandomTreeOptions, TreeLearner):
    summary = N_("Grow an unpruned tree that tries a few random attributes at each node.")
    help = N_("It is the member of a random forest. Alone, it is seldom accurate.")

    def learn(self, table: SortedTable, rows: Indices) -> DrawnTree:
        rows = np.sort(table.labelled(rows))
        return self.grow(table, rows, table.data.weights[rows], self.seed)
