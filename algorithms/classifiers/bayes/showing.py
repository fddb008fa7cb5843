"""A naive Bayes model as Weka's table, and as a picture of each attribute's likelihoods."""

from collections.abc import Iterable, Iterator
from itertools import pairwise, zip_longest

import numpy as np

from algorithms.classifiers.bayes.estimators import (
    Estimator,
    KernelCurves,
    LabelCounts,
    NormalCurves,
)
from algorithms.classifiers.bayes.naive_bayes import BayesModel
from algorithms.core.arrays import Floats
from algorithms.core.formats import rounded, shortest
from algorithms.core.messages import Message
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.views.base import Alternatives, View
from algorithms.views.plot import Axis, Bars, Layer, Line, Plot
from algorithms.views.printing import display_width, pad_left, pad_right

_MOST_PLOTS = 100
_MOST_CLASSES_DRAWN = 30
_MOST_LABELS_DRAWN = 40
_MOST_KERNELS_LISTED = 1_000
_CURVE_POINTS = 120


def bayes_text(model: BayesModel) -> str:
    header = model.inputs_of(model.header)
    classes = list(header.class_attribute.labels)
    priors = [f"({rounded(prior, 2)})" for prior in model.priors]
    blocks = [
        (header.names[column], list(_rows(header.attributes[column], estimator)))
        for column, estimator in zip(header.inputs, model.estimators, strict=True)
    ]
    rows = [row for _, block in blocks for row in block]
    # Weka leaves the indent of a kernel's line out of the width.
    names = ["  weight sum", *(name for name, _ in blocks)]
    names += [name.strip() if name.endswith(": mean (weight)") else name for name, _ in rows]
    first = max(map(display_width, names)) + 3
    cells = [*classes, *priors, *(cell for _, row in rows for cell in row)]
    width = max(map(display_width, cells)) + 1

    def line(name: str, cells: list[str]) -> str:
        return pad_right(name, first) + "".join(pad_left(cell, width) for cell in cells)

    lines = ["Naive Bayes Classifier", "", line("", ["Class"]), line("Attribute", classes)]
    lines += [line("", priors), "=" * (first + width * len(classes))]
    for name, block in blocks:
        lines += [name, *(line(*row) for row in block), ""]
    return "\n".join(lines) + "\n"


def _rows(attribute: Attribute, estimator: Estimator) -> Iterator[tuple[str, list[str]]]:
    def spelled(figures: Iterable[float]) -> list[str]:
        return [attribute.figure_text(figure, rounded) for figure in figures]

    match estimator:
        case LabelCounts():
            totals = estimator.smoothed.sum(axis=0)
            labelled = zip(attribute.labels, estimator.smoothed, strict=True)
            for label, counts in (*labelled, ("[total]", totals)):
                yield f"  {label}", [shortest(round(float(count), 10)) for count in counts]
        case NormalCurves():
            yield "  mean", spelled(estimator.means)
            yield "  std. dev.", spelled(estimator.deviations)
            yield "  weight sum", list(map(rounded, estimator.weights))
            if estimator.precision:
                yield "  precision", spelled([estimator.precision]) * len(estimator.means)
        case KernelCurves():
            yield "  [# kernels]", [str(count) for count in np.diff(estimator.starts)]
            yield "  [std. dev]", spelled(estimator.deviations)
            yield "  [precision]", spelled([estimator.precision]) * len(estimator.deviations)
            kernels = [
                [
                    f"{attribute.figure_text(estimator.centres[i], rounded)} "
                    f"({rounded(estimator.weights[i])})"
                    for i in range(start, min(end, start + _MOST_KERNELS_LISTED))
                ]
                or ["0"]
                for start, end in pairwise(estimator.starts)
            ]
            for number, cells in enumerate(zip_longest(*kernels, fillvalue="--"), 1):
                yield f"  K{number}: mean (weight)", list(cells)


def likelihood_views(model: BayesModel, data: Dataset) -> list[View]:
    pairs = list(zip(data.inputs, model.estimators, strict=True))[:_MOST_PLOTS]
    plots = tuple(likelihood_plot(data, column, estimator) for column, estimator in pairs)
    return [Alternatives(Message("Likelihoods"), Message("Attribute"), plots)] if plots else []


def likelihood_plot(data: Dataset, column: int, estimator: Estimator) -> Plot:
    attribute, classes = data.attributes[column], data.class_attribute.labels[:_MOST_CLASSES_DRAWN]
    layers: list[Layer] = []
    if attribute.is_nominal:
        labels = attribute.labels[:_MOST_LABELS_DRAWN]
        places, width = np.arange(len(labels), dtype=np.float64), 0.8 / len(classes)
        shares = estimator.factors(places)
        for index, name in enumerate(classes):
            beside = places + (index + 0.5) * width - 0.4
            layers.append(Bars(beside, shares[index], width, name=name, colour=index))
        axes = Axis(attribute.name, labels), Axis(Message("P(value | class)"))
    else:
        x, densities = _densities(data.columns[column], estimator)
        for index, name in enumerate(classes):
            layers.append(Line(x, densities[index], filled=True, name=name, colour=index))
        axes = Axis.of(attribute), Axis(Message("Density in each class"))
    return Plot(attribute.name, *axes, tuple(layers))


def _densities(values: Floats, estimator: Estimator) -> tuple[Floats, Floats]:
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 1.0)
    margin = (high / 8 - low / 8) or 1.0
    with np.errstate(all="ignore"):
        x = np.linspace(low - margin, high + margin, _CURVE_POINTS)
    if isinstance(estimator, NormalCurves):  # the curve itself, without the steps of rounding
        estimator = NormalCurves(estimator.means, estimator.deviations, estimator.weights, 0.0)
    return x, estimator.factors(x)
