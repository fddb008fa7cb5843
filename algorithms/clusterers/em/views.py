"""A mixture as tables and curves."""

import math
from collections.abc import Callable

import numpy as np

from algorithms.clusterers.base import cluster_names
from algorithms.clusterers.em.fit import Mixture
from algorithms.core.arrays import Floats
from algorithms.core.messages import Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.views.base import Alternatives, View
from algorithms.views.plot import Axis, Bars, Guide, Layer, Line, Plot
from algorithms.views.table import Cell, Table

_MAX_CURVES = 30  # attributes, and clusters on each
_MAX_LABELS_LISTED = 50
_MAX_MEMBERSHIP_CELLS = 2_000_000
_CURVE_POINTS = 240


def mixture_views(mixture: Mixture, data: Dataset, memberships: Callable[[], Floats]) -> list[View]:
    views: list[View] = []
    if numeric := data.numeric_columns[:_MAX_CURVES]:
        curves = (density_plot(mixture, data, place) for place in range(len(numeric)))
        first = most_separating(mixture, len(numeric))
        views.append(
            Alternatives(Message("Density curves"), Message("Attribute"), (*curves,), first)
        )
    views.append(parameter_table(mixture, data))
    if len(data) * len(mixture.priors) <= _MAX_MEMBERSHIP_CELLS:
        views.append(membership_table(memberships()))
    return views


def most_separating(mixture: Mixture, among: int | None = None) -> int:
    """The numeric attribute on which the clusters overlap least."""
    with np.errstate(all="ignore"):
        between = mixture.priors @ (mixture.means - mixture.priors @ mixture.means) ** 2
        ratios = between / (mixture.priors @ mixture.deviations**2)
    return int(np.nan_to_num(ratios[:among]).argmax())


def membership_table(shares: Floats) -> Table:
    """From rows by clusters."""
    numbers = np.arange(1, len(shares) + 1, dtype=np.int32)
    headers = (Message("Row"), *cluster_names(shares.shape[1]))
    return Table(Message("Memberships"), headers, (numbers, *map(np.ascontiguousarray, shares.T)))


def parameter_table(mixture: Mixture, header: Dataset, limit: int | None = None) -> Table:
    rows: list[list[Cell]] = [[Message("Prior"), *mixture.priors.tolist()]]
    for attribute, figures in mixture.parameters(header):
        name = attribute.name
        names: list[Translatable] = [
            Message("Mean of {name}", name=name),
            Message("Deviation of {name}", name=name),
        ]
        if attribute.is_nominal:
            names = [f"P({name} = {label})" for label in attribute.labels[:_MAX_LABELS_LISTED]]
            figures = figures / figures.sum(axis=1, keepdims=True)
        rows += (
            [each, *map(attribute.figure, row)] for each, row in zip(names, figures.T, strict=False)
        )
    headers = [Message("Parameter"), *cluster_names(len(mixture.priors))]
    return Table.of_rows(Message("Parameters"), headers, rows[:limit])


def normal_density(values: Floats, means: Floats, deviations: Floats) -> Floats:
    with np.errstate(all="ignore"):
        heights = np.exp(-0.5 * ((values - means) / deviations) ** 2)
        return np.asarray(heights / deviations / math.sqrt(2 * math.pi))


def density_plot(mixture: Mixture, data: Dataset, place: int) -> Plot:
    """Each cluster's share of the density of one number, over the rows' histogram."""
    column = data.numeric_columns[place]
    known = ~np.isnan(data.columns[column])
    values, weights = data.columns[column][known], data.weights[known]
    low, high = (values.min(), values.max()) if len(values) else (0.0, 0.0)
    span = max(high - low, 1e-9 * abs(high), 1e-100) if high > low else max(1.0, 1e-9 * abs(high))
    edges = np.linspace(low, low + span, int(np.clip(2 * math.sqrt(len(values)), 5, 60)) + 1)
    width = float(edges[1] - edges[0])
    totals = np.histogram(values, len(edges) - 1, (low, low + span), weights=weights)[0]
    heights = totals / (width * (totals.sum() or 1))
    x = np.linspace(low - 0.15 * span, low + 1.15 * span, _CURVE_POINTS)
    normals = normal_density(x, mixture.means[:, place, None], mixture.deviations[:, place, None])
    # A collapsed cluster is a spike, which would flatten everything else.
    curves = np.minimum(mixture.priors[:, None] * normals, 4 * heights.max() or np.inf)
    layers: list[Layer] = [Bars(edges[:-1] + width / 2, heights, width, name=Message("Rows"))]
    for number, name in enumerate(cluster_names(min(len(curves), _MAX_CURVES))):
        layers.append(Line(x, curves[number], filled=True, name=name, colour=number))
    layers.append(Line(x, curves.sum(axis=0), dashed=True, name=Message("Mixture")))
    attribute = data.attributes[column]
    return Plot(attribute.name, Axis.of(attribute), Axis(Message("Density")), tuple(layers))


def likelihood_plot(likelihoods: Floats) -> Plot:
    line = Line(np.arange(float(len(likelihoods))), likelihoods, dots=True, colour=0)
    axes = Axis(Message("Iteration")), Axis(Message("Log likelihood"))
    return Plot(Message("Likelihood"), *axes, (line,))


def cross_validation_plot(cv_likelihoods: Floats, chosen: int) -> Plot:
    line = Line(np.arange(1.0, len(cv_likelihoods) + 1), cv_likelihoods, dots=True, colour=0)
    axes = Axis(Message("Clusters")), Axis(Message("Cross-validated log likelihood"))
    guide = Guide(x=float(chosen), name=Message("Chosen"))
    return Plot(Message("Choosing k"), *axes, (guide, line))
