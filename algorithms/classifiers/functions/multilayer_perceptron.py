"""MultilayerPerceptron: layers of sigmoid units, trained by back-propagation."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.functions.encoding import (
    Encoding,
    Scaling,
    check_magnitudes,
    check_width,
    encoded,
)
from algorithms.classifiers.functions.weighted_sums import (
    input_label,
    likeliest_step,
    rescaling_step,
    weighted_sum,
)
from algorithms.core import convergence, progress
from algorithms.core.arrays import Cube, Floats, Indices, Matrix, frozen, frozen_indices
from algorithms.core.formats import readable, shortest
from algorithms.core.java_random import JavaRandom
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.filters.attributes.nominal_to_binary import NominalToBinary
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.plot import Axis, Layer, Line, Links, Plot, Points
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

MAX_INPUTS = 100_000
MAX_WEIGHTS = 50_000_000
_MIN_RATE = 1e-6
_BLOCK_ROWS = 8_192
_LAST_EPOCHS = 10
_TOLERANCE = 0.01  # what those may still gain, as a share of the first epoch's error
_SATURATED = 45.0
_MAX_UNITS_DRAWN = 20
_MAX_UNITS_WORKED = 8
_LABEL_ROOM = 0.25  # of the diagram's width, for the names of the classes


@dataclass(frozen=True, eq=False)
class NetworkModel(ClassifierModel, tag="multilayerperceptron/1"):
    """A layer has a row of thresholds, then a row for each input, and a column for each unit."""

    encoding: Encoding
    scaling: Scaling
    target_scaling: Scaling  # of a numeric class
    layers: tuple[Floats, ...]
    losses: Floats  # the mean squared error in each epoch
    validation_losses: Floats

    @property
    def is_linear(self) -> bool:
        """Whether the output unit has no sigmoid, as for a numeric class."""
        return not self.header.class_attribute.is_nominal

    def points(self, data: Dataset) -> Floats:
        """A missing value is 0, the middle of the range."""
        return self.scaling.points(self.encoding.columns(data), len(data))

    def targets(self, data: Dataset) -> Floats:
        if self.is_linear:
            return self.target_scaling.matrix([data.target], len(data))
        return np.asarray(data.target[:, None] == np.arange(data.class_count), dtype=np.float64)

    def distributions(self, data: Dataset) -> Floats:
        answers = np.empty((len(data), data.class_count))
        for start in range(0, len(data), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            points = self.points(data.take(rows))
            answers[rows] = forward(self.layers, points, self.is_linear)[-1][1]
        if self.is_linear:
            return np.asarray(answers * self.target_scaling.scales + self.target_scaling.offsets)
        answers /= np.maximum(answers.sum(axis=1, keepdims=True), 1e-300)
        return np.nan_to_num(answers)

    def text(self) -> str:

        return _text(self)

    def views(self, data: Dataset) -> list[View]:

        return [_network_plot(self), _loss_plot(self)]


@dataclass(frozen=True, kw_only=True)
class MultilayerPerceptron(Classifier):
    """Back-propagation with momentum, row by row (Rumelhart, Hinton and Williams, 1986)."""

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
        while (model := self._train_at_rate(data.labelled(), rate)) is None:
            rate /= 2
            if not self.reset or rate < _MIN_RATE:
                raise PukekoError(
                    Message("The network diverged. Lower the learning rate or the momentum.")
                )
        return model

    def working(self, data: Dataset, model: NetworkModel, focus: Focus) -> Iterator[Step]:

        return _steps(data, model, focus)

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
        encoding, columns = encoded(rows, *[NominalToBinary()] * self.indicators)
        scaling, target_scaling = (
            Scaling.to_range(values, centred=True) if wanted else Scaling.none(values)
            for values, wanted in ((columns, self.scale_inputs), ([rows.target], self.scale_class))
        )
        nothing = np.empty(0)
        return NetworkModel(rows.header, encoding, scaling, target_scaling, (), nothing, nothing)

    def _train_at_rate(self, rows: Dataset, rate: float) -> NetworkModel | None:
        """None if the weights overflow."""
        random = JavaRandom(self.seed)
        rows = rows.take(random.permutation(len(rows)))
        model = self._untrained(rows)
        sizes = self._sizes(len(model.encoding.names), rows.class_count)
        weights = _initial_weights(sizes, random)
        held = max(1, int(self.validation / 100 * len(rows))) if self.validation else 0
        points, targets = model.points(rows), model.targets(rows)
        training = frozen(points[held:]), frozen(targets[held:]), frozen(rows.weights[held:])
        outputs, errors = (np.ones((len(sizes), max(sizes) + 1)) for _ in range(2))
        arrays = *training, frozen_indices(sizes), weights, np.zeros_like(weights), outputs, errors
        one_epoch = partial(_train_epoch, *arrays)
        cells = float(rows.weights[held:].sum() * sizes[-1]) or 1.0
        losses: list[float] = []
        stopping = _EarlyStopping(points[:held], targets[:held], rows.weights[:held], weights)
        for epoch in range(1, self.epochs + 1):
            progress.report(Message("Training the network"), epoch / self.epochs)
            step = rate / epoch if self.decay else rate
            loss = one_epoch(step, self.momentum, model.is_linear)
            if not math.isfinite(loss):
                return None
            losses.append(loss / cells)
            if held and stopping.rises(weights, sizes, model.is_linear) > self.patience:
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
            layers=tuple(layer.copy() for layer in _layers_of(stopping.best, sizes)),
            losses=np.array(losses),
            validation_losses=np.array(stopping.losses),
        )


class _EarlyStopping:
    """Follows the error on the validation rows, and keeps the weights that did best on them."""

    def __init__(self, points: Floats, targets: Floats, row_weights: Floats, start: Floats) -> None:
        self._points, self._targets = points, targets
        self._shares = row_weights / (row_weights.sum() or 1)
        self._least, self._rises = math.inf, 0
        self.best = start
        self.losses: list[float] = []

    def rises(self, weights: Floats, sizes: list[int], linear: bool) -> int:
        """For how many epochs in a row the error has not fallen."""
        outputs = forward(_layers_of(weights, sizes), self._points, linear)[-1][1]
        with np.errstate(all="ignore"):
            loss = float(np.square(outputs - self._targets).mean(axis=1) @ self._shares)
        self._rises = self._rises + 1 if self.losses and not loss < self.losses[-1] else 0
        self.losses.append(loss)
        if loss < self._least:
            self._least, self.best = loss, weights.copy()
        return self._rises


def forward(layers: Sequence[Floats], points: Floats, linear: bool) -> list[tuple[Floats, Floats]]:
    """Each layer's net inputs and outputs, as rows by units."""
    passed = []
    with np.errstate(all="ignore"):
        for layer in layers:
            net = points @ layer[1:] + layer[0]
            squashed = np.where(net < -_SATURATED, 0.0, 1 / (1 + np.exp(-net)))
            points = net if linear and layer is layers[-1] else squashed
            passed.append((net, points))
    return passed


def _still_falling(losses: list[float]) -> bool:
    earlier = min(losses[:-_LAST_EPOCHS], default=math.inf)
    return min(losses) > 0 and earlier - min(losses) > _TOLERANCE * losses[0]


def _initial_weights(sizes: Sequence[int], random: JavaRandom) -> Floats:
    """Small weights, drawn in Weka's order so that a seed gives Weka's network."""
    weights = np.zeros((len(sizes) - 1, max(sizes[:-1]) + 1, max(sizes[1:])))
    layers = _layers_of(weights, sizes)

    def draw(part: Floats) -> None:
        part[...] = (random.doubles(part.size) * 0.1 - 0.05).reshape(part.shape)

    draw(layers[-1][0])
    for depth, hidden in enumerate(layers[:-1]):
        draw(hidden.T if depth else hidden[0])
    draw(layers[0][1:])
    if len(layers) > 1:
        draw(layers[-1][1:])
    return weights


def _layers_of(weights: Floats, sizes: Sequence[int]) -> list[Floats]:
    """Views of the layers without their padding."""
    return [weights[i, : sizes[i] + 1, : sizes[i + 1]] for i in range(len(weights))]


@kernel
def _train_epoch(
    points: Matrix[Floats],
    targets: Matrix[Floats],
    row_weights: Floats,
    sizes: Indices,
    weights: Cube[Floats],
    changes: Cube[Floats],
    outputs: Matrix[Floats],
    errors: Matrix[Floats],
    rate: float,
    momentum: float,
    linear: bool,
) -> float:
    """One pass over the rows; returns the weighted sum of squared errors.

    `weights` and their last `changes` are layers by sources by units, padded to one size.
    `outputs` and `errors` (δ) are layers by units. `outputs[layer]` feeds that layer, after a 1.
    """
    last, loss = len(weights) - 1, 0.0
    for row in range(len(points)):
        for source in range(sizes[0]):
            outputs[0, source + 1] = points[row, source]
        for layer in range(last + 1):
            _feed_forward(
                weights, outputs, layer, sizes[layer], sizes[layer + 1], linear and layer == last
            )
        for unit in range(sizes[last + 1]):
            output = outputs[last + 1, unit + 1]
            difference = targets[row, unit] - output
            loss += difference * difference * row_weights[row]
            errors[last, unit] = difference if linear else difference * (output * (1 - output))
        for layer in range(last, 0, -1):
            for source in range(sizes[layer]):
                propagated = 0.0
                for unit in range(sizes[layer + 1]):
                    propagated += errors[layer, unit] * weights[layer, source + 1, unit]
                output = outputs[layer, source + 1]
                errors[layer - 1, source] = propagated * (output * (1 - output))
        step = rate * row_weights[row]
        for layer in range(last + 1):
            for source in range(sizes[layer] + 1):
                value = outputs[layer, source]
                for unit in range(sizes[layer + 1]):
                    change = step * errors[layer, unit] * value
                    change += momentum * changes[layer, source, unit]
                    # A change that dies away would become subnormal, which is very slow.
                    changes[layer, source, unit] = change if abs(change) > 1e-200 else 0.0
                    weights[layer, source, unit] += change
    return loss


@kernel(inline=True)
def _feed_forward(
    weights: Cube[Floats],
    outputs: Matrix[Floats],
    layer: int,
    sources: int,
    units: int,
    linear: bool,
) -> None:
    for unit in range(units):
        outputs[layer + 1, unit + 1] = weights[layer, 0, unit]
    for source in range(sources):
        value = outputs[layer, source + 1]
        for unit in range(units):
            outputs[layer + 1, unit + 1] += value * weights[layer, source + 1, unit]
    for unit in range(0 if linear else units):
        net = outputs[layer + 1, unit + 1]
        outputs[layer + 1, unit + 1] = 0.0 if net < -_SATURATED else 1 / (1 + math.exp(-net))


def _text(model: NetworkModel) -> str:
    names, lines = _unit_names(model), []
    names[0] = [f"Attrib {name}" for name in names[0]]
    last = len(model.layers) - 1
    for depth in (last, *range(last)):
        kind = "Linear" if model.is_linear and depth == last else "Sigmoid"
        for unit, weights in zip(names[depth + 1], model.layers[depth].T.tolist(), strict=True):
            sources = zip(("Threshold", *names[depth]), weights, strict=True)
            lines += [f"{kind} {unit}", "    Inputs    Weights"]
            lines += [f"    {source}    {shortest(weight)}" for source, weight in sources]
    for label, unit in zip(model.header.class_attribute.labels or ("",), names[-1], strict=True):
        lines += [f"Class {label}", "    Input", f"    {unit}"]
    return "\n".join(lines) + "\n"


def _network_plot(model: NetworkModel) -> Plot:
    """A wide layer shows the units with the largest weights."""
    target = model.header.class_attribute
    names = _unit_names(model)
    names[-1] = list(target.labels or (target.name,))
    magnitudes = [np.abs(layer[1:]).sum(axis=1) for layer in model.layers]
    magnitudes.append(np.abs(model.layers[-1]).sum(axis=0))
    drawn = [np.sort(np.argsort(-total)[:_MAX_UNITS_DRAWN]) for total in magnitudes]
    # The inputs sit at whole heights, so that the axis can name them, the first at the top.
    height = max(len(drawn[0]), 1)
    places = []
    for x, units in zip(np.linspace(0, 1, len(drawn)), drawn, strict=True):
        y = height * (1 - (np.arange(len(units)) + 0.5) / len(units)) - 0.5
        places.append(np.column_stack([np.full(len(units), x), y]))
    gaps = list(zip(model.layers, pairwise(drawn), pairwise(places), strict=True))
    layers: list[Layer] = [
        Links(
            np.concatenate([left.repeat(len(right), axis=0) for *_, (left, right) in gaps]),
            np.concatenate([np.tile(right, (len(left), 1)) for *_, (left, right) in gaps]),
            np.concatenate([layer[1:][np.ix_(*units)].ravel() for layer, units, _ in gaps]),
        )
    ]
    for depth, (units, place) in enumerate(zip(drawn, places, strict=True)):
        tips = tuple(input_label(names[depth][unit]) for unit in units)
        texts = tips if depth == len(drawn) - 1 else ()
        layers.append(Points(place[:, 0].copy(), place[:, 1].copy(), texts=texts, tips=tips))
    return Plot(
        Message("Network"),
        Axis(limits=(-0.03, 1 + _LABEL_ROOM), hidden=True),
        Axis(ticks=tuple(input_label(names[0][unit]) for unit in drawn[0][::-1])),
        tuple(layers),
    )


def _loss_plot(model: NetworkModel) -> Plot:
    curves = {Message("Training rows"): model.losses}
    if len(model.validation_losses):
        curves[Message("Validation rows")] = model.validation_losses
    epochs = np.arange(1.0, len(model.losses) + 1)
    return Plot(
        Message("Loss curve"),
        Axis(Message("Epoch")),
        Axis(Message("Mean squared error")),
        tuple(Line(epochs, y, name=name, colour=i) for i, (name, y) in enumerate(curves.items())),
    )


def _steps(data: Dataset, model: NetworkModel, focus: Focus) -> Iterator[Step]:
    if focus.row is None:
        yield Step(
            Message("After each row, every weight moves against its share of the error."),
            formulas=(
                Message("Output unit: δ = t − o")
                if model.is_linear
                else Message("Output unit: δ = o (1 − o) (t − o)"),
                Message("Hidden unit: δ = o (1 − o) Σ δₖ wₖ"),
                Message("Δw = rate × δ × input + momentum × the last Δw"),
            ),
            picture=_loss_plot(model),
        )
    for number, row in focus.rows(data):
        yield from _forward_steps(model, number, row)


def _forward_steps(model: NetworkModel, number: int, row: Dataset) -> Iterator[Step]:
    names, points = _unit_names(model), model.points(row)
    yield replace(
        rescaling_step(model.encoding, number, row, points[0]), picture=_network_plot(model)
    )
    values = points[0]
    for depth, (net, outputs) in enumerate(forward(model.layers, points, model.is_linear)):
        units, layer = names[depth + 1], model.layers[depth]
        shown = range(min(len(units), _MAX_UNITS_WORKED))
        sums = (weighted_sum(layer[0, unit], layer[1:, unit], values) for unit in shown)
        columns = (Message("Unit"), Message("Net input"), Message("Output"))
        table = Table("", columns, (tuple(units), net[0], outputs[0]))
        yield Step(
            Message("Layer {number}: each unit adds up its weighted inputs.", number=depth + 1),
            formulas=(
                *(
                    f"{units[i]}: I = {total} = {readable(net[0, i])}"
                    for i, total in enumerate(sums)
                ),
                "o = I" if outputs is net else "o = 1 / (1 + e^−I)",
            ),
            tables=(table,),
            given=() if outputs is net else (table.blanked(2),),
            figures=tuple(NamedValue(units[unit], float(outputs[0, unit])) for unit in shown),
        )
        values = outputs[0]
    yield _output_step(model, row, float(values[0]))


def _output_step(model: NetworkModel, row: Dataset, first_output: float) -> Step:
    shares, labels = model.distributions(row)[0], row.class_attribute.labels
    if model.is_linear:
        scaling = model.target_scaling
        total = weighted_sum(scaling.offsets[0], scaling.scales, np.array([first_output]))
        return Step(
            Message("Scale the output back to the units of the class."),
            formulas=(f"ŷ = {total} = {readable(shares[0])}",),
            figures=(NamedValue(Message("Prediction"), float(shares[0])),),
        )
    template = N_("Scale the outputs to add up to 1. {name} is likeliest.")
    question = Message("Which class has the largest output?")
    return likeliest_step(template, question, Message("Probability"), labels, shares)


def _unit_names(model: NetworkModel) -> list[list[str]]:
    """By layer, from the inputs. Weka numbers the output units first."""
    outputs = first = model.layers[-1].shape[1]
    names = [list(model.encoding.names)]
    for layer in model.layers[:-1]:
        names.append([f"Node {first + unit}" for unit in range(layer.shape[1])])
        first += layer.shape[1]
    return [*names, [f"Node {unit}" for unit in range(outputs)]]
