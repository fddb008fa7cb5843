"""VotedPerceptron: every perceptron that training passes through keeps a vote."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.ensembles import Seed
from algorithms.classifiers.functions.encoding import (
    Encoding,
    as_points,
    check_numbers,
    check_two_classes,
    encoded,
)
from algorithms.classifiers.functions.svm_kernels import Exponent, PolyKernel, row_batches
from algorithms.core import progress
from algorithms.core.arrays import Flags, Floats, Matrix
from algorithms.core.java_random import JavaRandom
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_, Message
from algorithms.core.parallel import parallel_map
from algorithms.data.dataset import Dataset
from algorithms.filters.attributes.nominal_to_binary import NominalToBinary
from algorithms.filters.cleaning.replace_missing import ReplaceMissingValues
from algorithms.schemes.accepts import NOMINAL, Accepts
from algorithms.schemes.options import Option
from algorithms.stats.probability import two_class_shares
from algorithms.views.base import View
from algorithms.views.plot import Axis, Line, Plot

_BLOCK_ROWS = 128


@dataclass(frozen=True, eq=False)
class VotedPerceptronModel(ClassifierModel, tag="votedperceptron/1"):
    encoding: Encoding
    kernel: PolyKernel
    vectors: Floats  # the row of each mistake
    signs: Floats  # 1 where it is of the second class, else −1
    votes: Floats  # of the perceptron before any mistake, and then of that after each

    def __post_init__(self) -> None:
        if not len(self.vectors) == len(self.signs) == len(self.votes) - 1:
            raise ValueError("each mistake needs a sign and a vote")

    def distributions(self, data: Dataset) -> Floats:
        points, totals = self.encoding.points(data), np.full(len(data), self.votes[0])

        def fill(rows: slice) -> None:
            block, outputs = points[rows], np.zeros(len(totals[rows]))
            for part in row_batches(len(self.vectors), len(block)):
                with np.errstate(all="ignore"):
                    table = self.kernel.table(self.vectors[part], block)
                _add_votes(table, self.signs[part], self.votes[1:][part], outputs, totals[rows])

        parallel_map(fill, row_batches(len(data), _BLOCK_ROWS))
        return two_class_shares(totals, data.class_count)

    def text(self) -> str:
        return f"VotedPerceptron: Number of perceptrons={len(self.vectors)}"

    def views(self, data: Dataset) -> list[View]:
        line = Line(np.cumsum(self.votes), np.arange(float(len(self.votes))), colour=0)
        mistakes = Message("Mistakes")
        return [Plot(mistakes, Axis(Message("Rows seen")), Axis(mistakes), (line,))]


@dataclass(frozen=True, kw_only=True)
class VotedPerceptron(Classifier):
    """The voted perceptron (Freund and Schapire, 1999)."""

    summary = N_("Perceptrons that vote, each by how long it went without a mistake.")
    help = N_(
        "Each mistake makes a new perceptron. It parts two classes, and does not rescale the "
        "attributes, so normalise them first if their units differ."
    )
    accepts = Accepts(target=NOMINAL, weights=False, min_inputs=1)
    seed_flag = ""  # Weka's ensembles leave its seed alone.

    passes: Annotated[
        int,
        Option(
            "-I",
            "numIterations",
            N_("The passes over the rows"),
            at_least=1,
            at_most=100_000,
            common=True,
        ),
    ] = 1
    exponent: Exponent = 1.0
    seed: Seed = 1
    max_mistakes: Annotated[
        int, Option("-M", "maxK", N_("Stop after this many mistakes"), at_least=1)
    ] = 10_000

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_two_classes(self, data)
        check_numbers(self.name, data)

    def train(self, data: Dataset) -> VotedPerceptronModel:
        rows = data.labelled()
        encoding, columns = encoded(rows, ReplaceMissingValues(), NominalToBinary())
        order = JavaRandom(self.seed).permutation(len(rows))
        points, signs = as_points(columns, len(rows))[order], 2 * rows.target[order] - 1
        function = PolyKernel(exponent=self.exponent, lower_order=True)
        with np.errstate(all="ignore"):
            times = self._mistakes(function, points, signs)
        end = times[-1] + 1 if len(times) == self.max_mistakes else self.passes * len(rows)
        votes, wrong = np.diff([0.0, *times, end]), np.array(times, dtype=np.intp) % len(rows)
        return VotedPerceptronModel(
            data.header, encoding, function, points[wrong], signs[wrong], votes
        )

    def _mistakes(self, function: PolyKernel, points: Floats, signs: Floats) -> list[int]:
        """How many rows were seen before each. Rows go a block at a time, as matrix products."""
        times, vectors, weights = list[int](), points[:0], signs[:0]
        for done in range(self.passes):
            progress.report(Message("Training the models"), done / self.passes)
            before = len(times)
            for start in range(0, len(points), _BLOCK_ROWS):
                block, own = (part[start : start + _BLOCK_ROWS] for part in (points, signs))
                wrong, outputs = (
                    np.zeros(len(own), dtype=bool),
                    function.sums(block, vectors, weights),
                )
                _find_mistakes(function.table(block, block), own, outputs, wrong)
                times += (done * len(points) + start + np.flatnonzero(wrong)).tolist()
                if len(times) >= self.max_mistakes:
                    return times[: self.max_mistakes]
                vectors = np.concatenate([vectors, block[wrong]])
                weights = np.concatenate([weights, own[wrong]])
                if self.exponent == 1:  # x·v + 1 is linear, so the mistakes add up to two vectors.
                    vectors = np.array([weights @ vectors, np.zeros(points.shape[1])])
                    weights = np.array([1.0, weights.sum() - 1])
            if len(times) == before:
                break
        return times


@kernel
def _find_mistakes(table: Matrix[Floats], signs: Floats, outputs: Floats, wrong: Flags) -> None:
    for row in range(len(signs)):
        if (outputs[row] < 0) != (signs[row] < 0):
            wrong[row] = True
            for later in range(row + 1, len(signs)):
                outputs[later] += signs[row] * table[row, later]


@kernel
def _add_votes(
    table: Matrix[Floats], signs: Floats, votes: Floats, outputs: Floats, totals: Floats
) -> None:
    for mistake in range(len(signs)):
        sign, vote, kernels = signs[mistake], votes[mistake], table[mistake]
        for row in range(len(totals)):
            outputs[row] += sign * kernels[row]
            totals[row] += -vote if outputs[row] < 0 else vote
