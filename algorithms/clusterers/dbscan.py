"""DBSCAN: the scheme, its model, the search for dense regions, and the working."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Annotated, TypeAlias

import numpy as np

from algorithms.clusterers.base import NOISE, Clusterer, ClusterModel, cluster_groups
from algorithms.core.arrays import Flags, Floats, Indices, flagged, frozen_indices
from algorithms.core.formats import rounded, shortest
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.distances.base import Distance, Space
from algorithms.distances.minkowski import EuclideanDistance
from algorithms.distances.neighbours import nearest_values
from algorithms.distances.views import row_table
from algorithms.schemes.accepts import ANYTHING, Accepts, Advice, Offer
from algorithms.schemes.command_line import format_scheme
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.stats.describe import imputed, typical_value
from algorithms.stats.informative_axes import informative_axes
from algorithms.views.base import Groups, View
from algorithms.views.expression import at_least, is_tie, total
from algorithms.views.figure import Figure
from algorithms.views.plot import Axis, Guide, Line, Plot, Scatter
from algorithms.views.step import Step, in_play
from algorithms.views.table import Table

MinPoints: TypeAlias = Annotated[
    int,
    Option(
        "-M",
        "minPoints",
        N_("The rows that a core row's neighbourhood holds"),
        at_least=1,
        common=True,
    ),
]
RowDistance: TypeAlias = Annotated[
    Distance, Option("-A", "distanceFunction", N_("The distance between rows"))
]
_MAX_ROWS_PRINTED = 1_000
_MAX_ROWS_REFITTED = 5_000
_MAX_POINTS_DRAWN = 2_000
# With fewer, the links between neighbours leave many more groups to be compared.
_MIN_NEIGHBOURS_FETCHED = 10
_MAX_ROWS_EXPANDED = 2_000
_MAX_ROWS_LISTED = 30
_MAX_ROWS_NAMED = 12
_MAX_CLUSTERS_EXPANDED = 5
_MAX_EXPANSIONS_SHOWN = 20


@dataclass(frozen=True, eq=False)
class DBSCANModel(ClusterModel, tag="dbscan/1"):
    plot_first = True

    scheme: "DBSCAN"
    space: Space
    fills: Floats  # what stands in for a missing value of each attribute that counts
    values: Floats  # the training rows, filled in: attributes by rows
    clusters: Indices
    k_distances: Floats

    def __post_init__(self) -> None:
        if self.values.shape != (len(self.space.columns), len(self.clusters)):
            raise ValueError("each training row needs its values and its cluster")

    @property
    def cluster_count(self) -> int:
        return int(self.clusters.max(initial=NOISE)) + 1

    @property
    def core(self) -> Flags:
        return self.k_distances < self.scheme.epsilon

    @property
    def kinds(self) -> Groups:
        codes = np.select([self.core, self.clusters != NOISE], [0, 1], 2).astype(np.int32)
        return Groups(
            Message("Point"), codes, (Message("Core"), Message("Border"), Message("Noise"))
        )

    def training_clusters(self, data: Dataset) -> Indices:
        return self.clusters

    def assign(self, data: Dataset) -> Indices:
        """The cluster of the nearest core row, if that is within epsilon."""
        if not (core := self.core).any():
            return np.full(len(data), NOISE, dtype=np.int32)
        queries, epsilon = _imputed_values(self.space, data, self.fills), self.scheme.epsilon
        near, apart = nearest_values(self.space, self.values[:, core], 1, queries, epsilon)
        nearest = self.clusters[core][near[:, 0]]
        return np.where(apart[:, 0] < epsilon, nearest, NOISE).astype(np.int32)

    def marked(self, plot: Scatter) -> Scatter:
        shown = _imputed_values(self.space, plot.data, self.fills)
        return replace(plot, shapes=self.kinds) if np.array_equal(shown, self.values) else plot

    def text(self) -> str:
        counts = np.bincount(self.kinds.codes, minlength=3)
        lines = [
            "DBSCAN clustering results",
            "=" * 88,
            "",
            f"Clustered DataObjects: {len(self.clusters)}",
            f"Number of attributes: {len(self.header.attributes)}",
            f"Epsilon: {shortest(self.scheme.epsilon)}; minPoints: {self.scheme.min_points}",
            f"Distance-type: {format_scheme(self.scheme.distance, brief=True)}",
            f"Number of generated clusters: {self.cluster_count}",
            f"Core points: {counts[0]}; border points: {counts[1]}; noise: {counts[2]}",
            "",
        ]
        if len(self.clusters) <= _MAX_ROWS_PRINTED:
            lines += self._row_lines()
        return "\n".join(lines) + "\n"

    def views(self, data: Dataset) -> list[View]:
        count, held = self.cluster_count, self.clusters != NOISE
        sizes, cores = (
            np.bincount(self.clusters[x], minlength=count).astype(np.int32)
            for x in (held, self.core)
        )
        table = Table(
            Message("Core and border points"),
            (Message("Cluster"), Message("Rows"), Message("Core"), Message("Border")),
            (np.arange(count, dtype=np.int32), sizes, cores, sizes - cores),
            opens_rows=True,
        )
        return [self.k_distance_plot(), table] if self.bend else [table]

    def offers(self, data: Dataset) -> list[Offer]:
        if not self.bend or self.bend == self.scheme.epsilon:
            return []
        label = Message("Try epsilon {value}, from the bend", value=self.bend)
        return [Offer(label, format_scheme(replace(self.scheme, epsilon=self.bend), brief=True))]

    def advice(self, data: Dataset) -> Advice | None:
        """Where all is noise, or all one cluster."""
        if not self._is_trivial:
            return None
        if self.cluster_count:
            obstacle = Message("Every row is in one cluster: epsilon is too large.")
        elif len(data) < self.scheme.min_points:
            obstacle = Message("Every row is noise: minPoints is more than the number of rows.")
        else:
            obstacle = Message("Every row is noise: epsilon is too small for minPoints.")
        return Advice(obstacle, tuple(islice(self._better_settings(data), 1)))

    @property
    def _is_trivial(self) -> bool:
        return self.cluster_count == 0 or bool((self.clusters == 0).all())

    def _better_settings(self, data: Dataset) -> Iterator[Offer]:
        """Settings that part the rows, from the bend of the k-distances down."""
        if len(data) < self.scheme.min_points:
            fewer = replace(self.scheme, min_points=min(2, len(data)))
            model = fewer.train(data)
            if not model._is_trivial:
                label = Message("Use minPoints {count}", count=fewer.min_points)
                yield Offer(label, format_scheme(fewer, brief=True))
            yield from model._better_settings(data)
            return
        distances = self.k_distances[np.isfinite(self.k_distances) & (self.k_distances > 0)]
        if not len(distances):
            return
        lower = np.quantile(distances, (0.75, 0.5, 0.25))
        for epsilon in dict.fromkeys(filter(None, [self.bend, *map(_round_epsilon, lower)])):
            scheme = replace(self.scheme, epsilon=epsilon)
            # A radius above some k-distance makes a core row, and below another leaves one out.
            parts = self.k_distances.min() < epsilon < self.k_distances.max()
            if len(data) <= _MAX_ROWS_REFITTED:
                parts = not scheme.train(data)._is_trivial
            if parts:
                label = Message(
                    "Use epsilon {value} and minPoints {count}",
                    value=shortest(epsilon),
                    count=scheme.min_points,
                )
                yield Offer(label, format_scheme(scheme, brief=True))

    @property
    def bend(self) -> float:
        """Where the sorted k-distances lie farthest below the line between their ends; or 0."""
        ascending = np.sort(self.k_distances[np.isfinite(self.k_distances)])
        if not len(ascending):
            return 0.0
        below_line = np.linspace(ascending[0], ascending[-1], len(ascending)) - ascending
        return _round_epsilon(ascending[len(below_line) - 1 - below_line[::-1].argmax()])

    def k_distance_plot(self) -> Plot:
        places = np.unique(np.linspace(0, len(self.clusters) - 1, _MAX_POINTS_DRAWN).round())
        curve = np.sort(self.k_distances)[places.astype(np.intp)]
        epsilon = self.scheme.epsilon
        return Plot(
            Message("k-distance"),
            Axis(Message("Rows, from the densest")),
            Axis(Message("Radius that holds {count} rows", count=self.scheme.min_points)),
            (
                Line(places + 1, curve, colour=0),
                Guide(y=epsilon, name=Message("epsilon = {value}", value=epsilon), colour=1),
                Guide(y=self.bend, name=Message("The bend, {value}", value=self.bend)),
            ),
        )

    def _row_lines(self) -> Iterator[str]:
        attributes = [self.header.attributes[column] for column in self.space.columns]
        width = len(str(len(self.clusters)))
        for row, cluster in enumerate(self.clusters.tolist()):
            cells = ",".join(
                attribute.text(value) if attribute.is_nominal else rounded(value, 6)
                for attribute, value in zip(attributes, self.values[:, row], strict=True)
            )
            verdict = "NOISE" if cluster == NOISE else cluster
            yield f"({row:>{width}}.) {cells[:69]:<69}  -->  {verdict}"


@dataclass(frozen=True, kw_only=True)
class DBSCAN(Clusterer):
    """Density-based clustering with noise (Ester, Kriegel, Sander and Xu, 1996)."""

    summary = N_("Grow clusters of any shape through dense regions, and leave the rest as noise.")
    help = N_(
        "A core row has at least minPoints rows nearer than epsilon, counting itself. Core rows "
        "that are neighbours share a cluster, and their other neighbours are its border. "
        "The bend of the k-distance plot is a good epsilon."
    )
    accepts = Accepts(inputs=ANYTHING, min_inputs=1, weights=False)
    focuses = ("row",)
    ignored_flags = {"-I": 1, "-D": 1}

    epsilon: Annotated[
        float,
        Option(
            "-E",
            "epsilon",
            N_("The radius of a neighbourhood; by default numbers are scaled to run from 0 to 1"),
            above=0,
            common=True,
        ),
    ] = 0.9
    min_points: MinPoints = 6
    distance: RowDistance = field(default_factory=EuclideanDistance)

    def check(self, data: Dataset) -> None:
        super().check(data)
        self.distance.check(data)

    def train(self, data: Dataset) -> DBSCANModel:
        space = self.distance.train(data)
        fills = np.array([typical_value(data, column) for column in space.columns])
        values = _imputed_values(space, data, fills)
        found = dense_clusters(space, values, self.epsilon, self.min_points)
        return DBSCANModel(data.header, self, space, fills, values, *found)

    def working(self, data: Dataset, model: DBSCANModel, focus: Focus) -> Iterator[Step]:

        working = _DBSCANSteps(data, model)
        if (row := focus.row or 0) in range(len(data)):
            yield working.row_step(row)
        if focus.row is not None:
            return
        yield working.neighbourhood_step()
        if len(data) <= _MAX_ROWS_EXPANDED:
            for cluster in range(min(model.cluster_count, _MAX_CLUSTERS_EXPANDED)):
                yield from working.expansion_steps(cluster)
        yield working.last_step()


def _imputed_values(space: Space, data: Dataset, fills: Floats) -> Floats:
    by_column = np.full(len(data.columns), np.nan)
    by_column[list(space.columns)] = fills
    return space.values(imputed(data, by_column))


def _round_epsilon(distance: float) -> float:
    """A round epsilon for it, since a neighbour must be strictly nearer than epsilon."""
    return float(f"{distance * 1.06:.2g}")


def dense_clusters(
    space: Space, values: Floats, radius: float, min_points: int
) -> tuple[Indices, Floats]:
    """Each row's cluster, and the distance to its `min_points`-th nearest row, counting itself.

    `values` is attributes by rows. Only each row's few nearest rows are fetched, never a whole
    neighbourhood, so memory does not grow with the radius.
    """
    count = values.shape[1]
    if min_points > count:
        return np.full(count, NOISE, dtype=np.int32), np.full(count, np.inf)
    near, apart = nearest_values(space, values, max(min_points, _MIN_NEIGHBOURS_FETCHED), values)
    k_distances = apart[:, min_points - 1].copy()
    core = k_distances < radius
    to_core = (apart < radius) & core[near]
    rows, ranks = np.nonzero(to_core & core[:, None])
    groups = _union(np.arange(count, dtype=np.int32), rows.astype(np.int32), near[rows, ranks])
    # Only rows with more neighbours than were fetched can have a link that was missed.
    groups = _union_within_radius(space, values, groups, flagged(apart[:, -1] < radius), radius)
    seeds = _seed_rows(groups, core)
    numbers = np.full(count, NOISE, dtype=np.int32)
    numbers[groups[seeds]] = np.arange(len(seeds))
    clusters = numbers[groups]
    # The first cluster to reach a border row keeps it, unless a later one's seed row is beside it.
    border = ~core & to_core.any(axis=1)
    reaching, reaches = clusters[near[border]], to_core[border]
    first = reaching.min(axis=1, where=reaches, initial=count)
    taking = reaches & np.isin(near[border], seeds)
    clusters[border] = np.maximum(first, reaching.max(axis=1, where=taking, initial=NOISE))
    return clusters, k_distances


def visiting_order(rows: Indices) -> Indices:
    """Weka visits rows in the text order of their numbers: 0, 1, 10, 100, 101, …"""
    return rows[np.argsort(rows.astype(np.bytes_), kind="stable")]


def _seed_rows(groups: Indices, core: Flags) -> Indices:
    """The core row from which Weka starts each cluster, in the order of the clusters."""
    visited = visiting_order(flagged(core))
    return visited[np.sort(np.unique(groups[visited], return_index=True)[1])]


def _union(groups: Indices, ones: Indices, others: Indices) -> Indices:
    """Join the groups at the two ends of each link. A group is known by its lowest row."""
    groups = groups.copy()
    while True:
        ones, others = groups[ones], groups[others]
        if not (apart := ones != others).any():
            return groups
        ones, others = ones[apart], others[apart]
        np.minimum.at(groups, np.maximum(ones, others), np.minimum(ones, others))
        while (groups != (above := groups[groups])).any():
            groups = above


def _union_within_radius(
    space: Space, values: Floats, groups: Indices, rows: Indices, radius: float
) -> Indices:
    """Join groups that come within the radius at these rows.

    Any two groups differ in some bit of their numbers. So if, for each bit, no row with it is
    near a row without it, no two groups are near.
    """
    while True:
        leaders, numbers = np.unique(groups[rows], return_inverse=True)
        for bit in range(max(0, len(leaders) - 1).bit_length()):
            side = (numbers >> bit & 1).astype(np.bool_)
            asked, known = sorted((rows[side], rows[~side]), key=len)
            near, apart = nearest_values(space, values[:, known], 1, values[:, asked], radius)
            close = apart[:, 0] < radius
            groups = _union(groups, asked[close], known[near[close, 0]])
            if (groups[rows] == groups[rows[0]]).all():
                return groups
        if len(np.unique(groups[rows])) == len(leaders):
            return groups


class _DBSCANSteps:
    def __init__(self, data: Dataset, model: DBSCANModel) -> None:
        self._data, self._model, self._scheme = data, model, model.scheme
        self._points, self._kinds = model.space.encode(model.values), model.kinds
        self._axes = informative_axes(data, model.clusters)

    def row_step(self, row: int) -> Step:
        distances = self._distances(frozen_indices([row]))[0]
        count = int(np.count_nonzero(distances < self._scheme.epsilon))
        nearest = frozen_indices(np.argsort(distances, kind="stable"))
        listed = nearest[: min(count + 3, _MAX_ROWS_LISTED)]
        kind = self._kinds.labels[self._kinds.codes[row]]
        sign = "≥" if count >= self._scheme.min_points else "<"
        inside = np.where(distances < self._scheme.epsilon, 0, -1).astype(np.int32)
        inside[row] = 1
        names = (Message("Neighbours"), Message("Row {row}", row=row + 1))
        table = row_table(
            Message("The nearest rows"),
            self._data.take(listed),
            listed + 1,
            {Message("Distance"): distances[listed]},
            marked=tuple(range(min(count, len(listed)))),
        )
        return Step(
            Message(
                "Count the rows nearer than {epsilon} to row {row}, itself included.",
                epsilon=self._scheme.epsilon,
                row=row + 1,
            ),
            formulas=(f"{count} {sign} minPoints = {self._scheme.min_points}", kind),
            tables=(table,),
            picture=self._scatter(Groups("", inside, names, Message("Other rows"))),
            given=(table.blanked(),),
            figures=(Figure(Message("Rows in the neighbourhood"), float(count), "rows"),),
            lit=in_play(self._data, nearest[:count], is_answer=True),
            key="neighbourhood",
        )

    def neighbourhood_step(self) -> Step:
        rows = np.arange(min(len(self._data), _MAX_ROWS_LISTED), dtype=np.int32)
        distances, epsilon = self._distances(rows), self._scheme.epsilon
        near = [flagged(each < epsilon) for each in distances]
        counts = [
            Figure(
                Message("Rows near row {row}", row=i + 1),
                len(each),
                f"rows {i + 1}",
                cell=(0, i, 2),
            )
            for i, each in enumerate(near)
        ]
        dense = total(at_least(each.term, self._scheme.min_points) for each in counts)
        kinds = Groups("", self._kinds.codes[rows], self._kinds.labels)
        cores = int(self._model.core.sum())
        table = Table(
            "" if len(rows) == len(self._data) else Message("The first rows"),
            (Message("Row"), Message("Neighbourhood"), Message("Rows"), Message("Point")),
            (rows + 1, tuple(map(_row_numbers, near)), tuple(map(len, near)), kinds),
        )
        return Step(
            Message(
                "Do so for every row. Those with at least {count} are core rows.",
                count=self._scheme.min_points,
            ),
            formulas=(Message("Core rows = {count}", count=cores),),
            tables=(table,),
            picture=self._scatter(self._kinds),
            given=(table.blanked(3),),
            figures=(Figure(Message("Core rows"), float(cores), "cores", dense),),
            lit=in_play(self._data, flagged(self._model.core), is_answer=True),
            key="cores",
            cells=tuple(counts),
            task=Message(
                "Count the rows nearer than {epsilon} to each row, itself included. "
                "Those with at least {count} are core rows.",
                epsilon=epsilon,
                count=self._scheme.min_points,
            ),
            tied=is_tie(distances.flat[np.abs(distances - epsilon).argmin()], epsilon),
        )

    def expansion_steps(self, cluster: int) -> Iterator[Step]:
        clusters, core = self._model.clusters, self._model.core
        waiting = clusters == cluster
        frontier = visiting_order(flagged(waiting & core))[:1]
        waiting[frontier] = False
        for expansion in range(_MAX_EXPANSIONS_SHOWN):
            reached = (self._distances(frontier) < self._scheme.epsilon).any(axis=0) & waiting
            if expansion and not reached.any():
                break
            waiting &= ~reached
            added = flagged(reached)
            yield Step(
                Message(
                    "Cluster {number} takes in the neighbours of its new core rows.", number=cluster
                )
                if expansion
                else Message(
                    "Core row {row} founds cluster {number}, with its neighbours.",
                    row=int(frontier[0]) + 1,
                    number=cluster,
                ),
                formulas=(
                    Message("New core rows: {rows}", rows=_row_numbers(added[core[added]])),
                    Message("New border rows: {rows}", rows=_row_numbers(added[~core[added]])),
                ),
                picture=self._partial_plot(
                    np.where((clusters > cluster) | waiting, NOISE, clusters)
                ),
                figures=(Figure(Message("Rows added"), float(len(added)), "added"),),
                lit=in_play(self._data, added, is_answer=True),
                key="expand",
            )
            frontier = added[core[added]]
        size = int(np.count_nonzero(clusters == cluster))
        yield Step(
            Message(
                "Cluster {number} grows until no core row has a new neighbour.", number=cluster
            ),
            formulas=(Message("Rows = {count}", count=size),),
            picture=self._partial_plot(np.where(clusters > cluster, NOISE, clusters)),
            figures=(Figure(Message("Rows"), float(size), "rows"),),
            lit=in_play(self._data, flagged(clusters == cluster), is_answer=True),
            key="cluster",
        )

    def last_step(self) -> Step:
        model = self._model
        noise = flagged(model.clusters == NOISE)
        return Step(
            Message("The rows that no cluster reached are noise."),
            formulas=(
                Message("Clusters = {count}", count=model.cluster_count),
                Message("Noise: {rows}", rows=_row_numbers(noise)),
            ),
            picture=self._scatter(cluster_groups(model.clusters, model.cluster_count), self._kinds),
            lit=in_play(self._data, noise, is_answer=True),
            key="noise",
            task=Message("How many clusters are there, and how many rows are noise?"),
            figures=(
                Figure(Message("Clusters"), float(model.cluster_count), "clusters"),
                Figure(Message("Noise"), float(len(noise)), "noise"),
            ),
        )

    def _distances(self, rows: Indices) -> Floats:
        return self._model.space.table(self._points[:, rows], self._points)

    def _partial_plot(self, clusters: Indices) -> Scatter:
        groups = cluster_groups(clusters, self._model.cluster_count, Message("Not reached"))
        return self._scatter(groups, self._kinds)

    def _scatter(self, colours: Groups, shapes: Groups | None = None) -> Scatter:
        return Scatter(Message("Cluster assignments"), self._data, *self._axes, colours, shapes)


def _row_numbers(rows: Indices) -> str:
    listed = ", ".join(str(row + 1) for row in rows[:_MAX_ROWS_NAMED].tolist())
    more = len(rows) - _MAX_ROWS_NAMED
    return f"{listed}, … +{more}" if more > 0 else listed or "–"
