"""DecisionStump: a tree with one test, and a third branch for missing values."""

from dataclasses import dataclass

import numpy as np

from algorithms.classifiers.trees.growing.best_gain import GainSettings, grow_by_gain
from algorithms.classifiers.trees.growing.growth import grown, start_growth
from algorithms.classifiers.trees.growing.impurity import ENTROPY, SQUARED_ERROR
from algorithms.classifiers.trees.growing.sorted_table import SortedTable
from algorithms.classifiers.trees.growing.stopping import Limits
from algorithms.classifiers.trees.learner import TreeLearner, plain_answers
from algorithms.classifiers.trees.model import Grown
from algorithms.classifiers.trees.structure.shape import AT_MOST, ONE_LABEL
from algorithms.core.arrays import Indices
from algorithms.core.formats import shortest
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts


@dataclass(frozen=True, eq=False)
class Stump(Grown, tag="decisionstump/1"):
    def text(self) -> str:
        target = self.header.class_attribute
        tests = {
            node: " ".join(self.wording.parts(node, shortest)) for node in self.shape.children(0)
        } or {0: "any row"}
        lines = ["Decision Stump", "", "Classifications", ""]
        for node, test in tests.items():
            said = self.prediction(node) if target.is_nominal else shortest(self.answers[node, 0])
            lines.append(f"{test} : {said}")
        if target.is_nominal:
            lines += ["", "Class distributions", ""]
            for node, test in tests.items():
                shares = map(shortest, self.answers[node])
                lines += [test, "\t".join(target.labels) + "\t", "\t".join(shares) + "\t"]
        return "\n".join(lines) + "\n"


@dataclass(frozen=True, kw_only=True)
class DecisionStump(TreeLearner):
    summary = N_("Predict from a single test. It is mostly used inside boosting.")
    help = N_(
        "The test is one threshold, or one label against the rest, and missing values have a "
        "branch of their own. It leaves the least entropy, or the least squared error for a number."
    )
    accepts = Accepts(target=NOMINAL | NUMERIC)

    def learn(self, table: SortedTable, rows: Indices) -> Stump:
        settings = GainSettings(
            ENTROPY if table.is_nominal else SQUARED_ERROR,
            Limits(),
            JavaRandom(0).state,
            number_test=AT_MOST,
            label_test=ONE_LABEL,
            least_gain=-np.inf,
            missing_apart=True,
        )
        shape = grown(table, start_growth(table, table.labelled(rows)), grow_by_gain, settings)
        return Stump(table.header, shape, plain_answers(table, shape))
