"""DecisionStump: a tree with one test, and a third branch for missing values."""

from dataclasses import dataclass

import numpy as np

from algorithms.classifiers.trees.engine.best_gain import GainSettings, grow_by_gain
from algorithms.classifiers.trees.engine.growth import Limits, grow_tree, start_growth
from algorithms.classifiers.trees.engine.sorted_table import SortedTable
from algorithms.classifiers.trees.engine.tree_arrays import AT_MOST, ONE_LABEL
from algorithms.classifiers.trees.learner import TreeLearner, node_predictions
from algorithms.classifiers.trees.model import TreeModel
from algorithms.core.arrays import Indices
from algorithms.core.formats import shortest
from algorithms.core.messages import N_
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts


@dataclass(frozen=True, eq=False)
class Stump(TreeModel, tag="decisionstump/1"):
    def text(self) -> str:
        target, nodes = self.header.class_attribute, self.arrays.children(0)
        tests = {node: self.branch_text.printed(node, shortest) for node in nodes} or {0: "any row"}
        lines = ["Decision Stump", "", "Classifications", ""]
        for node, test in tests.items():
            mean = shortest(self.predictions[node, 0])
            lines.append(f"{test} : {self.prediction(node) if target.is_nominal else mean}")
        if target.is_nominal:
            lines += ["", "Class distributions", ""]
            for node, test in tests.items():
                shares = map(shortest, self.predictions[node])
                lines += [test, "\t".join(target.labels) + "\t", "\t".join(shares) + "\t"]
        return "\n".join(lines) + "\n"


@dataclass(frozen=True, kw_only=True)
class DecisionStump(TreeLearner):
    """A one-level decision tree (Iba and Langley, 1992)."""

    summary = N_("Predict from a single test. It is mostly used inside boosting.")
    help = N_(
        "The test is one threshold, or one label against the rest, and missing values have a "
        "branch of their own. It leaves the least entropy, or the least squared error for a number."
    )
    accepts = Accepts(target=NOMINAL | NUMERIC)

    def learn(self, table: SortedTable, rows: Indices) -> Stump:
        settings = GainSettings(
            table.measure,
            Limits(),
            numeric_test=AT_MOST,
            nominal_test=ONE_LABEL,
            min_gain=-np.inf,
            missing_apart=True,
        )
        arrays = grow_tree(table, start_growth(table, table.labelled(rows)), grow_by_gain, settings)
        return Stump(table.header, arrays, node_predictions(table, arrays))
