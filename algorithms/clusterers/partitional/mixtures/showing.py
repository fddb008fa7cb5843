"""A mixture as tables and curves."""

import math

import numpy as np

from algorithms.clusterers.partitional.mixtures.features import numeric_columns
from algorithms.clusterers.partitional.mixtures.mixture import Mixture
from algorithms.clusterers.partitional.mixtures.model import MixtureModel
from algorithms.core.arrays import Floats
from algorithms.core.messages import Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.views.base import Alternatives, View
from algorithms.views.plot import Axis, Bars, Guide, Layer, Line, Plot
from algorithms.views.table import Cell, Table

_MOST_CURVES = 30  # attributes, and clusters on each
_MOST_LABELS = 50
_MOST_MEMBERSHIPS = 2_000_000
_CURVE_POINTS = 240


def cluster_names(count: int) -> list[Translatable]:
    return [Message("Cluster {number}", number=number) for number in range(count)]


def mixture_views(model: MixtureModel, data: Dataset) -> list[View]:
    views: list[View] = []
    if numeric := numeric_columns(data)[:_MOST_CURVES]:
        curves = (density_plot(model.mixture, data, place) for place in range(len(numeric)))
        first = most_telling(model.mixture, len(numeric))
        views.append(
            Alternatives(Message("Density curves"), Message("Attribute"), (*curves,), first)
        )
    views.append(parameter_table(model))
    if len(data) * model.cluster_count <= _MOST_MEMBERSHIPS:
        shares = map(np.ascontiguousarray, model.memberships(data).T)
        headers = (Message("Row"), *cluster_names(model.cluster_count))
        numbers = np.arange(1, len(data) + 1, dtype=np.int32)
        views.append(Table(Message("Memberships"), headers, (numbers, *shares)))
    return views


def most_telling(mixture: Mixture, among: int | None = None) -> int:
    """The numeric attribute on which the clusters overlap least."""
    with np.errstate(all="ignore"):
        between = mixture.priors @ (mixture.means - mixture.priors @ mixture.means) ** 2
        ratios = between / (mixture.priors @ mixture.deviations**2)
    return int(np.nan_to_num(ratios[:among]).argmax())


def parameter_table(model: MixtureModel, limit: int | None = None) -> Table:
    rows: list[list[Cell]] = [[Message("Prior"), *model.mixture.priors.tolist()]]
    for attribute, figures in model.parameters():
        name = attribute.name
        names: list[Translatable] = [
            Message("Mean of {name}", name=name),
            Message("Deviation of {name}", name=name),
        ]
        if attribute.is_nominal:
            names = [f"P({name} = {label})" for label in attribute.labels[:_MOST_LABELS]]
            figures = figures / figures.sum(axis=1, keepdims=True)
        rows += (
            [each, *map(attribute.figure, row)] for each, row in zip(names, figures.T, strict=False)
        )
    headers = [Message("Parameter"), *cluster_names(model.cluster_count)]
    return Table.of_rows(Message("Parameters"), headers, rows[:limit])


def normal_density(values: Floats, means: Floats, deviations: Floats) -> Floats:
    with np.errstate(all="ignore"):
        heights = np.exp(-0.5 * ((values - means) / deviations) ** 2)
        return np.asarray(heights / deviations / math.sqrt(2 * math.pi))


def density_plot(mixture: Mixture, data: Dataset, place: int) -> Plot:
    """Each cluster's share of the density of one number, over the rows' histogram."""
    column = numeric_columns(data)[place]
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
    for number, name in enumerate(cluster_names(min(len(curves), _MOST_CURVES))):
        layers.append(Line(x, curves[number], filled=True, name=name, colour=number))
    layers.append(Line(x, curves.sum(axis=0), dashed=True, name=Message("Mixture")))
    attribute = data.attributes[column]
    return Plot(attribute.name, Axis.of(attribute), Axis(Message("Density")), tuple(layers))


def likelihood_plot(likelihoods: Floats) -> Plot:
    line = Line(np.arange(float(len(likelihoods))), likelihoods, dots=True, colour=0)
    axes = Axis(Message("Iteration")), Axis(Message("Log likelihood"))
    return Plot(Message("Likelihood"), *axes, (line,))


def trials_plot(trials: Floats, chosen: int) -> Plot:
    line = Line(np.arange(1.0, len(trials) + 1), trials, dots=True, colour=0)
    axes = Axis(Message("Clusters")), Axis(Message("Cross-validated log likelihood"))
    guide = Guide(x=float(chosen), name=Message("Chosen"))
    return Plot(Message("Choosing k"), *axes, (guide, line))
