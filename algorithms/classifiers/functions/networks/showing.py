"""A network as text, as a diagram, and as the working of one row."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from algorithms.classifiers.functions.networks.perceptron import NetworkModel
from algorithms.classifiers.functions.networks.propagation import forward
from algorithms.classifiers.functions.regression_views import input_label
from algorithms.classifiers.functions.regression_working import weighted_sum
from algorithms.core.formats import readable, shortest
from algorithms.core.messages import Message
from algorithms.data.dataset import Dataset
from algorithms.schemes.scheme import Focus
from algorithms.views.plot import Axis, Layer, Line, Links, Plot, Points
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_MOST_UNITS_DRAWN = 20
_MOST_UNITS_WORKED = 8
_LABEL_ROOM = 0.25  # of the diagram's width, for the names of the classes


def network_text(model: NetworkModel) -> str:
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


def network_plot(model: NetworkModel) -> Plot:
    """A wide layer shows the units with the largest weights."""
    target = model.header.class_attribute
    names = _unit_names(model)
    names[-1] = list(target.labels or (target.name,))
    sway = [np.abs(layer[1:]).sum(axis=1) for layer in model.layers]
    sway.append(np.abs(model.layers[-1]).sum(axis=0))
    drawn = [np.sort(np.argsort(-total)[:_MOST_UNITS_DRAWN]) for total in sway]
    # The inputs sit at whole heights, so that the axis can name them, the first at the top.
    height = max(len(drawn[0]), 1)
    places = [
        np.column_stack(
            [
                np.full(len(units), x),
                height * (1 - (np.arange(len(units)) + 0.5) / len(units)) - 0.5,
            ]
        )
        for x, units in zip(np.linspace(0, 1, len(drawn)), drawn, strict=True)
    ]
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


def loss_plot(model: NetworkModel) -> Plot:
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


def network_steps(data: Dataset, model: NetworkModel, focus: Focus) -> Iterator[Step]:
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
            picture=loss_plot(model),
        )
    for number, row in focus.rows(data):
        yield from _forward_steps(model, number, row)


def _forward_steps(model: NetworkModel, number: int, row: Dataset) -> Iterator[Step]:
    names, points = _unit_names(model), model.points(row)
    raw = np.array([column[0] for column in model.encoding.columns(row)])
    headers = (Message("Attribute"), Message("Value"), Message("Rescaled"))
    yield Step(
        Message("Turn row {number} into numbers, and rescale them.", number=number + 1),
        tables=(Table("", headers, (model.encoding.names, raw, points[0])),),
        picture=network_plot(model),
    )
    values = points[0]
    for depth, (net, outputs) in enumerate(forward(model.layers, points, model.is_linear)):
        units, layer = names[depth + 1], model.layers[depth]
        shown = range(min(len(units), _MOST_UNITS_WORKED))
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
    yield _answer(model, row, float(values[0]))


def _answer(model: NetworkModel, row: Dataset, first_output: float) -> Step:
    shares, labels = model.distributions(row)[0], row.class_attribute.labels
    if model.is_linear:
        scaling = model.target_scaling
        total = weighted_sum(scaling.offsets[0], scaling.scales, np.array([first_output]))
        return Step(
            Message("Scale the output back to the units of the class."),
            formulas=(f"ŷ = {total} = {readable(shares[0])}",),
            figures=(NamedValue(Message("Prediction"), float(shares[0])),),
        )
    best = int(shares.argmax())
    headers = (Message("Class"), Message("Probability"))
    table = Table("", headers, (labels, shares), marked=(best,))
    return Step(
        Message("Scale the outputs to add up to 1. {name} is likeliest.", name=labels[best]),
        tables=(table,),
        given=(table.blanked(),),
        figures=(NamedValue(Message("Prediction"), labels[best]),),
        question=Message("Which class has the largest output?"),
    )


def _unit_names(model: NetworkModel) -> list[list[str]]:
    """By layer, from the inputs. Weka numbers the output units first."""
    outputs = first = model.layers[-1].shape[1]
    names = [list(model.encoding.names)]
    for layer in model.layers[:-1]:
        names.append([f"Node {first + unit}" for unit in range(layer.shape[1])])
        first += layer.shape[1]
    return [*names, [f"Node {unit}" for unit in range(outputs)]]
