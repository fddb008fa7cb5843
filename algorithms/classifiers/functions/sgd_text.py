"""SGDText: a linear model of two classes, straight from string attributes."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import ClassifierModel
from algorithms.classifiers.functions.encoding import check_two_classes
from algorithms.classifiers.functions.logistic import Logistic
from algorithms.classifiers.functions.sgd import (
    LOSS_NAMES,
    LOSS_OPTION,
    SCALE,
    Descent,
    GradientLearner,
    Loss,
    answers_of,
    equation_text,
    update,
)
from algorithms.classifiers.functions.weighted_sums import weight_bars
from algorithms.classifiers.words import WordLearner, WordModel
from algorithms.core.arrays import Floats
from algorithms.core.formats import shortest
from algorithms.core.java_random import JavaRandom
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_
from algorithms.core.stored import Choice
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.schemes.options import Option
from algorithms.views.base import View


class TextLoss(Choice):
    HINGE = "0", Loss.HINGE.label
    LOG = "1", Loss.LOG.label


@dataclass(frozen=True, eq=False)
class SGDTextModel(WordModel, tag="sgdtext/1"):
    loss: TextLoss
    counts: Floats  # of each word
    weights: Floats  # 0 for a word that is too rare or too weak
    bias: float
    calibrator: ClassifierModel | None = None

    def outputs(self, data: Dataset) -> Floats:
        sums = self.weighted_sums(data, self.weights[None, :], whole_texts=True)
        return np.asarray(sums[0] + self.bias)

    def output_table(self, data: Dataset) -> Dataset:
        target = replace(data.class_attribute, name="class")
        columns = self.outputs(data), data.target
        return Dataset((Attribute("output"), target), columns, data.weights, class_index=1)

    def distributions(self, data: Dataset) -> Floats:
        if self.calibrator:
            return self.calibrator.distributions(self.output_table(data))
        return answers_of(self.outputs(data), int(self.loss.value), data.class_count)

    def text(self) -> str:
        used = np.flatnonzero(self.weights)
        names = (f"{self.words[word]} {shortest(self.counts[word])}" for word in used)
        return (
            f"SGDText:\n\nLoss function: {LOSS_NAMES[int(self.loss.value)]}\n\n"
            f"Dictionary size: {len(used)}\n\n"
        ) + equation_text(self.header, names, self.weights[used], self.bias)

    def views(self, data: Dataset) -> list[View]:
        return [weight_bars(self.header, self.words, self.weights)] if self.words else []


@dataclass(frozen=True, kw_only=True)
class SGDText(WordLearner, GradientLearner):
    """Stochastic gradient descent on a bag of words (Bottou, 2010)."""

    summary = N_("A linear model for texts of two classes, with no filter needed first.")
    help = N_("It reads only the string attributes, and cuts Chinese into words.")

    loss: Annotated[TextLoss, LOSS_OPTION] = TextLoss.HINGE
    calibrate: Annotated[
        bool, Option("-outputProbs", "outputProbsForSVM", N_("Turn the outputs into probabilities"))
    ] = False
    least_weight: Annotated[
        float,
        Option(
            "-min-coeff",
            "minAbsoluteCoefficientValue",
            N_("A word with a smaller weight is passed over"),
            at_least=0,
        ),
    ] = 0.001

    @property
    def may_differ_from_weka(self) -> bool:
        return self.calibrate or self.period > 0

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_two_classes(self, data)

    def train(self, data: Dataset) -> SGDTextModel:
        rows, reader = data.take(JavaRandom(self.seed).permutation(len(data))), self.reader()
        words, cells = reader.dictionary(rows := rows.labelled())
        # As in Weka, a text is rescaled for its output, but not for the step.
        listed = cells.rows, cells.words, replace(reader, norm=0.0).values(cells, rows.weights)
        values = reader.values(cells, rows.weights)
        descent = self.descent(rows, listed, len(words), self.loss)
        counts, added = np.zeros(len(words)), cells.counts * rows.weights[cells.rows]
        limits = self.least_count, self.least_weight, self.period
        for epochs in self.epoch_batches(descent):
            _descend(descent, epochs.start, epochs.stop, values, counts, added, *limits)
        weights, bias = descent.finished()
        weights *= (counts >= self.least_count) & (np.abs(weights) >= self.least_weight)
        model = SGDTextModel(data.header, reader, words, self.loss, counts, weights, bias)
        if not (self.calibrate and self.loss is TextLoss.HINGE and len(rows)):
            return model
        return replace(model, calibrator=Logistic().train(model.output_table(rows)))


@kernel
def _descend(
    descent: Descent,
    first_epoch: int,
    end_epoch: int,
    values: Floats,
    counts: Floats,
    added: Floats,
    least_count: float,
    least_weight: float,
    period: int,
) -> None:
    """Words are counted, and pruned, in the first epoch. One that is rare or weak adds nothing."""
    starts, weights = descent.starts, descent.weights
    for epoch in range(first_epoch, end_epoch):
        for row in range(len(descent.targets)):
            product, least = 0.0, least_weight / abs(descent.totals[SCALE])
            for cell in range(np.uint32(starts[row]), np.uint32(starts[row + 1])):
                word = np.uint32(descent.columns[cell])
                if epoch == 0:
                    counts[word] += added[cell]
                used = (counts[word] >= least_count) & (abs(weights[word]) >= least)
                product += used * weights[word] * values[cell]
            update(descent, row, product)
            if epoch == 0 and period and (row + 1) % period == 0:
                for place in range(len(weights)):
                    if counts[place] < least_count or abs(weights[place]) < least:
                        counts[place] = weights[place] = 0.0
