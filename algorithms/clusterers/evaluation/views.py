"""Any clustering as views: its plot, its rows and its match with a class."""

import numpy as np

from algorithms.clusterers.base import ClusterModel, cluster_groups
from algorithms.clusterers.evaluation.scores import ClassMatch
from algorithms.core.arrays import Floats, Indices, flagged
from algorithms.core.formats import readable
from algorithms.core.messages import Message, Translatable
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.stats.contingency import cross_table
from algorithms.stats.informative_axes import informative_axes
from algorithms.views.base import Groups, View
from algorithms.views.plot import Axis, Heat, Plot, Scatter
from algorithms.views.table import Cell, Cells, Rows, Table

_MAX_SHAPES = 6
_MAX_CLUSTERS_PROFILED = 30
_MAX_ATTRIBUTES_PROFILED = 200
_MAX_CONTRASTS_DRAWN = 24
_MAX_LABELS_PROFILED = 1_000


def cluster_plot(
    model: ClusterModel, shown: Dataset, clusters: Indices, class_name: str | None = None
) -> Scatter:
    """`shown` has the model's columns first, and then any that it ignored."""
    x, y = informative_axes(shown, clusters, range(len(model.header.attributes)))
    shapes = None
    if class_name is not None:
        column = shown.index_of(class_name)
        if len(labels := shown.attributes[column].labels) <= _MAX_SHAPES:
            shapes = Groups(class_name, shown.codes(column), labels)
    colours = cluster_groups(clusters, model.cluster_count)
    return model.marked(Scatter(Message("Cluster assignments"), shown, x, y, colours, shapes))


def with_clusters(data: Dataset, clusters: Indices, count: int) -> Dataset:
    """The rows with their cluster as a last column, which becomes the class. Noise is missing."""
    name = "cluster"
    while name in data.names:
        name += "_"
    attribute = Attribute.nominal(name, (f"cluster{number}" for number in range(count)))
    values = np.where(clusters < 0, np.nan, clusters)
    return data.with_column(len(data.columns), attribute, values).with_class(-1)


def assignments(data: Dataset, clusters: Indices, count: int) -> Rows:
    return Rows(Message("Data rows"), with_clusters(data, clusters, count))


def match_table(match: ClassMatch) -> Table:
    used, labels = flagged(match.counts.sum(axis=1) > 0), match.target.labels
    counts = match.counts[used].astype(np.int32)
    headers: tuple[Translatable, ...] = (Message("Cluster"), *labels, Message("Class given"))
    given = Groups("", match.classes[used], labels, Message("No class"))
    columns: tuple[Cells, ...] = (used, *map(np.ascontiguousarray, counts.T), given)
    return Table(Message("Classes to clusters"), headers, columns)


def profile_views(data: Dataset, clusters: Indices) -> list[View]:
    """A table of means and commonest labels, and a heat map of where the clusters stand out."""
    sizes = np.bincount(clusters + 1, minlength=1)
    largest = np.argsort(-sizes[1:], kind="stable")[:_MAX_CLUSTERS_PROFILED]
    shown = np.sort(largest[sizes[1:][largest] > 0])
    if not len(shown):
        return []
    places = np.full(len(sizes), len(shown))
    places[shown + 1] = np.arange(len(shown))
    groups = places[clusters + 1]
    rows: list[list[Cell]] = [[Message("Rows"), len(data), *sizes[shown + 1].tolist()]]
    contrasts: dict[str, Floats] = {}
    for column, attribute in enumerate(data.attributes[:_MAX_ATTRIBUTES_PROFILED]):
        if attribute.kind is not Kind.STRING and len(attribute.labels) <= _MAX_LABELS_PROFILED:
            profile = _label_profile if attribute.is_nominal else _number_profile
            with np.errstate(all="ignore"):
                cells, found = profile(data, column, groups, len(shown) + 1)
            rows.append([attribute.name, *cells])
            contrasts |= found
    names = [Message("Cluster {number}", number=int(cluster)) for cluster in shown]
    headers = [Message("Attribute"), Message("All rows"), *names]
    table = Table.of_rows(Message("Profiles"), headers, rows)
    return [table, _contrast_plot(contrasts, tuple(map(str, shown)))] if contrasts else [table]


def _known(data: Dataset, column: int) -> tuple[Floats, Floats]:
    values = data.columns[column]
    known = np.isfinite(values)
    if known.all():
        return values, data.weights
    return np.where(known, values, 0), data.weights * known


def _number_profile(
    data: Dataset, column: int, groups: Indices, count: int
) -> tuple[list[Cell], dict[str, Floats]]:
    attribute, (values, weights) = data.attributes[column], _known(data, column)
    totals, sums = np.bincount(groups, weights, count), np.bincount(groups, weights * values, count)
    mean, means = sums.sum() / totals.sum(), (sums / totals)[:-1]
    deviation = np.sqrt(((values - mean) ** 2 * weights).sum() / totals.sum())
    cells: list[Cell] = [float(mean), *means.tolist()]
    if attribute.kind is Kind.DATE:
        cells = [attribute.text(value) for value in np.round([mean, *means], -3)]
    return cells, {attribute.name: (means - mean) / deviation}


def _label_profile(
    data: Dataset, column: int, groups: Indices, count: int
) -> tuple[list[Cell], dict[str, Floats]]:
    attribute, (values, weights) = data.attributes[column], _known(data, column)
    labels = max(len(attribute.labels), 1)
    counts = cross_table(groups, values, (count, labels), weights)
    counts = np.vstack([counts.sum(axis=0), counts[:-1]])
    shares = counts / counts.sum(axis=1, keepdims=True)
    commonest: list[Cell] = [
        f"{attribute.labels[row.argmax()]} ({readable(100 * row.max(), 0)}%)"
        if row.max() > 0
        else "?"
        for row in shares
    ]
    gaps = (shares[1:] - shares[0]) / np.sqrt(shares[0] * (1 - shares[0]))
    # The second of two labels only mirrors the first.
    named = attribute.labels[: 1 if labels == 2 else None]
    return commonest, {f"{attribute.name} = {name}": gaps[:, i] for i, name in enumerate(named)}


def _contrast_plot(contrasts: dict[str, Floats], clusters: tuple[Translatable, ...]) -> Plot:
    names = tuple(contrasts)
    gaps = np.nan_to_num(np.array(list(contrasts.values())), posinf=0, neginf=0)
    kept = np.sort(np.argsort(-np.abs(gaps).max(axis=1), kind="stable")[:_MAX_CONTRASTS_DRAWN])
    return Plot(
        Message("Contrasts"),
        Axis(Message("Cluster"), clusters),
        Axis("", tuple(names[place] for place in kept)),
        (Heat(gaps[kept], diverging=True, name=Message("Deviations from the mean of all rows")),),
    )
