"""RandomTree: an unpruned tree that tries only a few attributes, drawn anew at each node."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.classifiers.trees.engine.best_gain import GainSettings, grow_by_gain
from algorithms.classifiers.trees.engine.growth import (
    Limits,
    SplitBuffers,
    grow_tree,
    new_split_buffers,
    root_variance,
    start_growth,
)
from algorithms.classifiers.trees.engine.impurity import WEKA_EPSILON
from algorithms.classifiers.trees.engine.sorted_table import SortedTable
from algorithms.classifiers.trees.engine.tree_arrays import TreeArrays
from algorithms.classifiers.trees.learner import MinVariance, TreeLearner, node_predictions
from algorithms.classifiers.trees.model import TreeModel, outline
from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import rounded
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Scheme


@dataclass(frozen=True, eq=False)
class RandomTreeModel(TreeModel, tag="randomtree/1"):
    max_depth: int

    def text(self) -> str:
        def leaf(node: int) -> str:
            rows = f"{rounded(self.weights[node], 2)}/{rounded(self.errors[node], 2)}"
            return f" : {self.short_prediction(node)} ({rows})"

        tree = outline(self.arrays, "|   ", self.short_branch, leaf)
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

    def grow(
        self,
        table: SortedTable,
        rows: Indices,
        weights: Floats,
        seed: int,
        buffers: SplitBuffers,
        *,
        share: bool = True,
    ) -> TreeArrays:
        """Unless it may `share`, a row that misses a tested value goes down one random branch."""
        # Never arrays left by another tree: a search that runs out of room draws again.
        growth = start_growth(table, rows, weights)
        random = JavaRandom(JavaRandom(seed).next_int()).state  # near seeds start with like draws
        if not share:
            growth = growth._replace(row_buffer=growth.row_buffer._replace(random_state=random))
        settings = GainSettings(
            table.measure,
            Limits(rows=2 * self.min_leaf, depth=self.max_depth or -1),
            random,
            subset_size=self.drawn or len(table.data.inputs).bit_length(),
            min_variance=self.min_variance * root_variance(table, growth),
            min_gain=WEKA_EPSILON * table.variance,
        )
        buffers.attribute_order[:] = table.columns.inputs
        return grow_tree(table, growth, grow_by_gain, settings, buffers=buffers)

    def model_of(self, table: SortedTable, arrays: TreeArrays) -> RandomTreeModel:
        predictions = node_predictions(table, arrays)
        return RandomTreeModel(table.header, arrays, predictions, self.max_depth, unit=table.unit)


@dataclass(frozen=True, kw_only=True)
class RandomTree(RandomTreeOptions, TreeLearner):
    """One tree of a random forest (Breiman, 2001), grown on all the rows."""

    summary = N_("Grow an unpruned tree that tries a few random attributes at each node.")
    help = N_("It is the member of a random forest. Alone, it is seldom accurate.")

    def learn(self, table: SortedTable, rows: Indices) -> RandomTreeModel:
        rows = np.sort(table.labelled(rows))
        weights, buffers = table.data.weights[rows], new_split_buffers(table)
        return self.model_of(table, self.grow(table, rows, weights, self.seed, buffers))
