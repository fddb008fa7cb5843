"""SGD: a linear model trained one row at a time, under a choice of loss."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.ensembles import Seed
from algorithms.classifiers.functions.encoding import (
    Encoding,
    InputScaling,
    Scaling,
    check_numbers,
    check_two_classes,
    encoded,
)
from algorithms.classifiers.functions.weighted_sums import weight_bars
from algorithms.core import progress
from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import aligned
from algorithms.core.java_random import JavaRandom
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.filters.attributes.nominal_to_binary import SupervisedNominalToBinary
from algorithms.filters.cleaning.replace_missing import ReplaceMissingValues
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts, Offer, Refusal
from algorithms.schemes.command_line import format_scheme
from algorithms.schemes.options import Option
from algorithms.stats.probability import two_class_shares
from algorithms.views.base import View

HINGE, LOG, SQUARED, INSENSITIVE, HUBER = range(5)
LOSS_NAMES = (
    "Hinge loss (SVM)",
    "Log loss (logistic regression)",
    "Squared loss (linear regression)",
    "Epsilon insensitive loss (SVM regression)",
    "Huber loss (robust regression)",
)
LOSS_OPTION = Option("-F", "lossFunction", N_("What a wrong output costs"), common=True)
# The places in `Descent.totals`. A weight is its entry in `weights` times the scale, so that
# shrinking all of them is one multiplication.
SCALE, BIAS = range(2)
_SMALLEST_SCALE = 1e-9
_CELLS_PER_CALL = 20_000_000


class Loss(Choice):
    HINGE = "0", N_("Hinge loss (SVM)")
    LOG = "1", N_("Log loss (logistic regression)")
    SQUARED = "2", N_("Squared loss (regression)")
    INSENSITIVE = "3", N_("Epsilon-insensitive loss (regression)")
    HUBER = "4", N_("Huber loss (regression)")


class Descent(NamedTuple):
    """The rows in training order, as their cells that are not 0, and the model so far."""

    starts: Indices
    columns: Indices
    values: Floats
    targets: Floats  # −1 and 1 for two classes
    weights: Floats
    totals: Floats
    loss: int
    rate: float
    decay: float
    epsilon: float

    def finished(self) -> tuple[Floats, float]:
        """The weights and the bias."""
        with np.errstate(all="ignore"):
            weights = self.weights * self.totals[SCALE]
        if not (np.isfinite(weights).all() and math.isfinite(self.totals[BIAS])):
            raise PukekoError(
                Message("The weights grew too large. Lower the learning rate (-L), or normalise.")
            )
        return weights, float(self.totals[BIAS])


@dataclass(frozen=True, kw_only=True)
class GradientLearner(Classifier):
    """The options of SGD and SGDText."""

    rate: Annotated[
        float, Option("-L", "learningRate", N_("The size of each step"), above=0, common=True)
    ] = 0.01
    penalty: Annotated[
        float, Option("-R", "lambda", N_("How strongly the weights are shrunk"), at_least=0)
    ] = 1e-4
    epochs: Annotated[
        int, Option("-E", "epochs", N_("The passes over the rows"), at_least=1, common=True)
    ] = 500
    seed: Seed = 1

    def descent(
        self,
        rows: Dataset,
        cells: tuple[Indices, Indices, Floats],
        width: int,
        loss: Choice,
        epsilon: float = 0.0,
    ) -> Descent:
        """`cells` has the row, the column and the value of each, by rising row."""
        starts = np.searchsorted(cells[0], np.arange(len(rows) + 1)).astype(np.int32)
        listed = starts, np.array(cells[1], dtype=np.int32), np.array(cells[2], dtype=np.float64)
        targets = 2 * rows.target - 1 if rows.class_attribute.is_nominal else rows.target
        decay = 1 - self.rate * self.penalty / max(len(rows), 1)
        model = np.zeros(width), np.array([1.0, 0.0])
        return Descent(*listed, targets, *model, int(loss.value), self.rate, decay, epsilon)

    def epoch_batches(self, descent: Descent) -> Iterator[range]:
        """The epochs, a few at a time, with the progress reported."""
        size = max(1, _CELLS_PER_CALL // (len(descent.values) + len(descent.starts)))
        for start in range(0, self.epochs, size):
            progress.report(Message("Building the model"), start / self.epochs)
            yield range(start, min(start + size, self.epochs))


@dataclass(frozen=True, eq=False)
class SGDModel(ClassifierModel, tag="sgd/1"):
    encoding: Encoding
    rescaling: InputScaling
    scaling: Scaling
    loss: Loss
    weights: Floats
    bias: float

    def distributions(self, data: Dataset) -> Floats:
        with np.errstate(all="ignore"):
            outputs = self.scaling.points(self.encoding.columns(data), len(data)) @ self.weights
        return answers_of(outputs + self.bias, int(self.loss.value), data.class_count)

    def text(self) -> str:
        names = (self.rescaling.prefix + name for name in self.encoding.names)
        heading = f"Loss function: {LOSS_NAMES[int(self.loss.value)]}\n\n"
        return heading + equation_text(self.header, names, self.weights, self.bias)

    def views(self, data: Dataset) -> list[View]:
        return [weight_bars(self.header, self.encoding.names, self.weights)]


@dataclass(frozen=True, kw_only=True)
class SGD(GradientLearner):
    """Stochastic gradient descent for linear models, with an L2 penalty (Bottou, 2010)."""

    summary = N_("A linear model, trained a row at a time by stochastic gradient descent.")
    help = N_(
        "The loss decides what it is: a support vector machine or logistic regression for two "
        "classes, or one of three regressions for a number."
    )
    accepts = Accepts(target=NOMINAL | NUMERIC, weights=False, min_inputs=1)

    loss: Annotated[Loss, LOSS_OPTION] = Loss.HINGE
    epsilon: Annotated[
        float,
        Option("-C", "epsilon", N_("The threshold of the last two losses"), at_least=0),
    ] = 0.001
    keep_units: Annotated[
        bool, Option("-N", "dontNormalize", N_("Do not rescale the attributes"))
    ] = False
    keep_missing: Annotated[
        bool, Option("-M", "dontReplaceMissing", N_("Count a missing value as 0, not as the mean"))
    ] = False

    def check(self, data: Dataset) -> None:
        super().check(data)
        nominal = data.class_attribute.is_nominal
        if nominal != (self.loss in (Loss.HINGE, Loss.LOG)):
            other = Loss.HINGE if nominal else Loss.SQUARED
            raise Refusal(
                Message(
                    "SGD needs another loss (-F) for {name}: 0 or 1 for two classes, and 2, 3 or "
                    "4 for a number.",
                    name=data.class_attribute.name,
                ),
                [Offer(Message(other.label), format_scheme(replace(self, loss=other), brief=True))],
            )
        check_two_classes(self, data)
        check_numbers(self.name, data)

    def train(self, data: Dataset) -> SGDModel:
        rows, imputing = data.labelled(), [] if self.keep_missing else [ReplaceMissingValues()]
        encoding, columns = encoded(rows, *imputing, SupervisedNominalToBinary())
        rescaling = InputScaling.NONE if self.keep_units else InputScaling.NORMALIZE
        scaling = rescaling.fitted(columns, rows.weights)
        order = JavaRandom(self.seed).permutation(len(rows))
        points = scaling.points(columns, len(rows))[order]
        places, inputs = np.nonzero(points)
        cells = places.astype(np.int32), inputs.astype(np.int32), points[places, inputs]
        shuffled = rows.only_class().take(order)
        descent = self.descent(shuffled, cells, len(columns), self.loss, self.epsilon)
        for epochs in self.epoch_batches(descent):
            _descend(descent, len(epochs))
        return SGDModel(data.header, encoding, rescaling, scaling, self.loss, *descent.finished())


def answers_of(outputs: Floats, loss: int, classes: int) -> Floats:
    if loss > LOG:
        return outputs[:, None]
    sure = np.where(outputs > 0, np.inf, -np.inf)
    return two_class_shares(outputs if loss == LOG else sure, classes)


def equation_text(header: Dataset, names: Iterable[str], weights: Floats, bias: float) -> str:
    pairs = zip(weights.tolist(), names, strict=True)
    terms = "\n + ".join(f"{aligned(weight, 12, 4)} {name}" for weight, name in pairs)
    last = f" {'+' if bias > 0 else '-'} {aligned(abs(bias), 12, 4)}"
    return f"{header.class_attribute.name} = \n\n   {terms}\n{last}"


@kernel(inline=True)
def _gradient(loss: int, target: float, output: float, epsilon: float) -> float:
    """Minus the slope of the loss at this output."""
    if loss == HINGE:
        return target if target * output < 1 else 0.0
    if loss == LOG:
        return target / (1 + math.exp(min(target * output, 700.0)))
    residual = target - output
    if loss == INSENSITIVE:
        return math.copysign(1.0, residual) if abs(residual) > epsilon else 0.0
    return min(max(residual, -epsilon), epsilon) if loss == HUBER else residual


@kernel(inline=True)
def update(descent: Descent, row: int, product: float) -> None:
    """One step. `product` is the row's dot product with the unscaled weights."""
    weights, totals = descent.weights, descent.totals
    output = totals[SCALE] * product + totals[BIAS]
    step = descent.rate * _gradient(descent.loss, descent.targets[row], output, descent.epsilon)
    totals[SCALE] *= descent.decay
    if abs(totals[SCALE]) < _SMALLEST_SCALE:
        for column in range(len(weights)):
            weights[column] *= totals[SCALE]
        totals[SCALE] = 1.0
    if step:
        totals[BIAS] += step
        step /= totals[SCALE]
        for cell in range(np.uint32(descent.starts[row]), np.uint32(descent.starts[row + 1])):
            weights[np.uint32(descent.columns[cell])] += step * descent.values[cell]


@kernel
def _descend(descent: Descent, epochs: int) -> None:
    starts, columns, values = descent.starts, descent.columns, descent.values
    for _ in range(epochs):
        for row in range(len(descent.targets)):
            product = 0.0
            # Unsigned, so that the compiled loop need not test for a negative index.
            for cell in range(np.uint32(starts[row]), np.uint32(starts[row + 1])):
                product += descent.weights[np.uint32(columns[cell])] * values[cell]
            update(descent, row, product)
