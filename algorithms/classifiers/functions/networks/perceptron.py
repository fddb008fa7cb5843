"""MultilayerPerceptron: layers of sigmoid units, trained by back-propagation."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.functions.encoding import (
    INDICATORS,
    Encoding,
    Scaling,
    check_magnitudes,
    check_width,
    encoded,
)
from algorithms.classifiers.functions.networks.propagation import (
    first_weights,
    forward,
    layers_of,
    train_epoch,
)
from algorithms.core import convergence, progress
from algorithms.core.arrays import Floats, frozen, frozen_indices
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.step import Step

MAX_INPUTS = 100_000
MAX_WEIGHTS = 50_000_000
_SLOWEST_RATE = 1e-6
_BLOCK_ROWS = 8_192
_LAST_EPOCHS = 10
_SETTLED = 0.01  # what those may still gain, as a share of the first epoch's error


@dataclass(frozen=True, eq=False)
class NetworkModel(ClassifierModel, tag="multilayerperceptron/1"):
    encoding: Encoding
    scaling: Scaling
    target_scaling: Scaling  # of a numeric class
    layers: tuple[Floats, ...]
    losses: Floats  # the mean squared error in each epoch
    validation_losses: Floats

    @property
    def is_linear(self) -> bool:
        """Whether its output unit is."""
        return not self.header.class_attribute.is_nominal

    def points(self, data: Dataset) -> Floats:
        """A missing value is 0, the middle of the range."""
        points = self.scaling.matrix(self.encoding.columns(data), len(data))
        points[np.isnan(points)] = 0
        return points

    def targets(self, data: Dataset) -> Floats:
        if self.is_linear:
            return self.target_scaling.matrix([data.target], len(data))
        return np.asarray(data.target[:, None] == np.arange(data.class_count), dtype=np.float64)

    def distributions(self, data: Dataset) -> Floats:
        answers = np.empty((len(data), data.class_count))
        for start in range(0, len(data), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            answers[rows] = forward(self.layers, self.points(data.take(rows)), self.is_linear)[-1][
                1
            ]
        if self.is_linear:
            return np.asarray(answers * self.target_scaling.scales + self.target_scaling.offsets)
        answers /= np.maximum(answers.sum(axis=1, keepdims=True), 1e-300)
        return np.nan_to_num(answers)

    def text(self) -> str:
        from algorithms.classifiers.functions.networks.showing import network_text

        return network_text(self)

    def views(self, data: Dataset) -> list[View]:
        from algorithms.classifiers.functions.networks.showing import loss_plot, network_plot

        return [network_plot(self), loss_plot(self)]


@dataclass(frozen=True, kw_only=True)
class MultilayerPerceptron(Classifier):
    summary = N_("A neural network of sigmoid units, trained by back-propagation.")
    help = N_(
        "Each row is passed forward, and its error is passed back to adjust every weight. "
        "One pass over all the rows is an epoch."
    )
    accepts = Accepts(target=NOMINAL | NUMERIC)
    focuses = ("row",)
    ignored_flags = {"-G": 0, "-A": 0, "-resume": 0}

    rate: Annotated[
        float,
        Option("-L", "learningRate", N_("The size of each step"), above=0, at_most=1, common=True),
    ] = 0.3
    momentum: Annotated[
        float,
        Option("-M", "momentum", N_("The share of the last step to repeat"), at_least=0, at_most=1),
    ] = 0.2
    epochs: Annotated[
        int, Option("-N", "trainingTime", N_("The number of epochs"), at_least=1, common=True)
    ] = 500
    validation: Annotated[
        int,
        Option(
            "-V",
            "validationSetSize",
            N_("The percentage of rows held out to decide when to stop"),
            at_least=0,
            below=100,
        ),
    ] = 0
    seed: Annotated[
        int, Option("-S", "seed", N_("The seed for the random numbers"), at_least=0)
    ] = 0
    patience: Annotated[
        int,
        Option(
            "-E",
            "validationThreshold",
            N_("How many epochs in a row the validation error may rise"),
            at_least=1,
        ),
    ] = 20
    hidden: Annotated[
        str,
        Option(
            "-H",
            "hiddenLayers",
            N_(
                "The units in each hidden layer, such as 4,2; or i for the inputs, o for the "
                "classes, t for their sum, a for half of that, 0 for no layer"
            ),
            common=True,
        ),
    ] = "a"
    indicators: Annotated[
        bool, Option("-B", "nominalToBinaryFilter", N_("Give each label an input of its own"))
    ] = True
    scale_class: Annotated[
        bool, Option("-C", "normalizeNumericClass", N_("Rescale a numeric class for training"))
    ] = True
    scale_inputs: Annotated[
        bool, Option("-I", "normalizeAttributes", N_("Rescale the inputs to run from −1 to 1"))
    ] = True
    reset: Annotated[
        bool, Option("-R", "reset", N_("Start again at half the rate if training diverges"))
    ] = True
    decay: Annotated[
        bool, Option("-D", "decay", N_("Divide the learning rate by the epoch’s number"))
    ] = False

    def check_options(self) -> None:
        self._sizes(1, 1)

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_magnitudes(self.name, data, data.inputs)
        check_width(self.name, data, MAX_INPUTS)

    def train(self, data: Dataset) -> NetworkModel:
        rate = self.rate
        while (model := self._attempt(data.labelled(), rate)) is None:
            rate /= 2
            if not self.reset or rate < _SLOWEST_RATE:
                raise PukekoError(
                    Message("The network diverged. Lower the learning rate or the momentum.")
                )
        return model

    def working(self, data: Dataset, model: NetworkModel, focus: Focus) -> Iterator[Step]:
        from algorithms.classifiers.functions.networks.showing import network_steps

        return network_steps(data, model, focus)

    def _sizes(self, inputs: int, outputs: int) -> list[int]:
        words = [word.strip() for word in self.hidden.replace("，", ",").split(",")]
        named = {"a": (inputs + outputs) // 2, "i": inputs, "o": outputs, "t": inputs + outputs}
        if words in (["0"], [""]):
            return [inputs, outputs]
        if not all(w in named or (w.isdecimal() and len(w) < 10 and int(w)) for w in words):
            raise PukekoError(
                Message("hiddenLayers (-H) is a list such as 4,2, of numbers or a, i, o and t.")
            )
        sizes = [inputs, *(max(named[w], 1) if w in named else int(w) for w in words), outputs]
        if (len(sizes) - 1) * max(sizes[:-1]) * max(sizes[1:]) > MAX_WEIGHTS:
            raise PukekoError(
                Message(
                    "The network is too large: the limit is {limit} weights.", limit=MAX_WEIGHTS
                )
            )
        return sizes

    def _untrained(self, rows: Dataset) -> NetworkModel:
        encoding, columns = encoded(rows, *[INDICATORS] * self.indicators)
        scaling, target_scaling = (
            Scaling.to_range(values, centred=True) if wanted else Scaling.none(values)
            for values, wanted in ((columns, self.scale_inputs), ([rows.target], self.scale_class))
        )
        nothing = np.empty(0)
        return NetworkModel(rows.header, encoding, scaling, target_scaling, (), nothing, nothing)

    def _attempt(self, rows: Dataset, rate: float) -> NetworkModel | None:
        """None if the weights overflow."""
        random = JavaRandom(self.seed)
        rows = rows.take(random.permutation(len(rows)))
        model = self._untrained(rows)
        sizes = self._sizes(len(model.encoding.names), rows.class_count)
        weights = first_weights(sizes, random)
        held = max(1, int(self.validation / 100 * len(rows))) if self.validation else 0
        points, targets = model.points(rows), model.targets(rows)
        outputs, errors = (np.ones((len(sizes), max(sizes) + 1)) for _ in range(2))
        one_epoch = partial(
            train_epoch,
            frozen(points[held:]),
            frozen(targets[held:]),
            frozen(rows.weights[held:]),
            frozen_indices(sizes),
            weights,
            np.zeros_like(weights),
            outputs,
            errors,
        )
        cells = float(rows.weights[held:].sum() * sizes[-1]) or 1.0
        losses: list[float] = []
        watch = _Watch(points[:held], targets[:held], rows.weights[:held], weights)
        for epoch in range(1, self.epochs + 1):
            progress.report(Message("Training the network"), epoch / self.epochs)
            step = rate / epoch if self.decay else rate
            loss = one_epoch(step, self.momentum, model.is_linear)
            if not math.isfinite(loss):
                return None
            losses.append(loss / cells)
            if held and watch.rises(weights, sizes, model.is_linear) > self.patience:
                break
        else:
            if _still_falling(losses):
                convergence.report(
                    Message(
                        "MultilayerPerceptron did not converge: its error was still falling "
                        "at the last epoch. Raise trainingTime (-N)."
                    )
                )
        return replace(
            model,
            layers=tuple(layer.copy() for layer in layers_of(watch.best, sizes)),
            losses=np.array(losses),
            validation_losses=np.array(watch.losses),
        )


def _still_falling(losses: list[float]) -> bool:
    earlier = min(losses[:-_LAST_EPOCHS], default=math.inf)
    return min(losses) > 0 and earlier - min(losses) > _SETTLED * losses[0]


class _Watch:
    """Follows the error on the validation rows, and keeps the weights that did best on them."""

    def __init__(self, points: Floats, targets: Floats, row_weights: Floats, start: Floats) -> None:
        self._points, self._targets = points, targets
        self._shares = row_weights / (row_weights.sum() or 1)
        self._least, self._rises = math.inf, 0
        self.best = start
        self.losses: list[float] = []

    def rises(self, weights: Floats, sizes: list[int], linear: bool) -> int:
        """For how many epochs in a row the error has not fallen."""
        outputs = forward(layers_of(weights, sizes), self._points, linear)[-1][1]
        with np.errstate(all="ignore"):
            loss = float(np.square(outputs - self._targets).mean(axis=1) @ self._shares)
        self._rises = self._rises + 1 if self.losses and not loss < self.losses[-1] else 0
        self.losses.append(loss)
        if loss < self._least:
            self._least, self.best = loss, weights.copy()
        return self._rises
