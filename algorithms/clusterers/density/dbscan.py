"""DBSCAN (Ester, Kriegel, Sander and Xu, 1996)."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Annotated

import numpy as np

from algorithms.clusterers.base import NOISE, Clusterer, ClusterModel
from algorithms.clusterers.density.connecting import dense_clusters
from algorithms.core.arrays import Flags, Floats, Indices
from algorithms.core.formats import rounded, shortest
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.distances.base import Distance, Space
from algorithms.distances.minkowski import EuclideanDistance
from algorithms.distances.neighbours import nearest_values
from algorithms.schemes.accepts import ANYTHING, Accepts, Advice, Offer
from algorithms.schemes.command_line import format_scheme
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.stats.describe import typical_value
from algorithms.views.base import Groups, View
from algorithms.views.plot import Axis, Guide, Line, Plot, Scatter
from algorithms.views.step import Step
from algorithms.views.table import Table

_MOST_ROWS_LISTED = 1_000
_MOST_ROWS_TRIED = 5_000
_MOST_POINTS_DRAWN = 2_000


@dataclass(frozen=True, eq=False)
class DenseClusters(ClusterModel, tag="dbscan/1"):
    plot_first = True

    scheme: "DBSCAN"
    space: Space
    typical: Floats  # what stands in for a missing value of each attribute that counts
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
        queries, epsilon = _filled(self.space.values(data), self.typical), self.scheme.epsilon
        near, apart = nearest_values(self.space, self.values[:, core], 1, queries, epsilon)
        return np.where(apart[:, 0] < epsilon, self.clusters[core][near[:, 0]], NOISE).astype(
            np.int32
        )

    def marked(self, plot: Scatter) -> Scatter:
        shown = _filled(self.space.values(plot.data), self.typical)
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
        if len(self.clusters) <= _MOST_ROWS_LISTED:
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
        if not self._is_useless:
            return None
        if self.cluster_count:
            obstacle = Message("Every row is in one cluster: epsilon is too large.")
        elif len(data) < self.scheme.min_points:
            obstacle = Message("Every row is noise: minPoints is more than the number of rows.")
        else:
            obstacle = Message("Every row is noise: epsilon is too small for minPoints.")
        return Advice(obstacle, tuple(islice(self._tried(data), 1)))

    @property
    def _is_useless(self) -> bool:
        return self.cluster_count == 0 or bool((self.clusters == 0).all())

    def _tried(self, data: Dataset) -> Iterator[Offer]:
        """Settings that part the rows, from the bend of the k-distances down."""
        if len(data) < self.scheme.min_points:
            fewer = replace(self.scheme, min_points=min(2, len(data)))
            model = fewer.train(data)
            if not model._is_useless:
                label = Message("Use minPoints {count}", count=fewer.min_points)
                yield Offer(label, format_scheme(fewer, brief=True))
            yield from model._tried(data)
            return
        distances = self.k_distances[np.isfinite(self.k_distances) & (self.k_distances > 0)]
        if not len(distances):
            return
        lower = np.quantile(distances, (0.75, 0.5, 0.25))
        for epsilon in dict.fromkeys(filter(None, [self.bend, *map(_a_little_above, lower)])):
            scheme = replace(self.scheme, epsilon=epsilon)
            # A radius above some k-distance makes a core row, and below another leaves one out.
            parts = self.k_distances.min() < epsilon < self.k_distances.max()
            if len(data) <= _MOST_ROWS_TRIED:
                parts = not scheme.train(data)._is_useless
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
        sag = np.linspace(ascending[0], ascending[-1], len(ascending)) - ascending
        return _a_little_above(ascending[len(sag) - 1 - sag[::-1].argmax()])

    def k_distance_plot(self) -> Plot:
        places = np.unique(np.linspace(0, len(self.clusters) - 1, _MOST_POINTS_DRAWN).round())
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
    min_points: Annotated[
        int,
        Option(
            "-M",
            "minPoints",
            N_("The rows that a core row's neighbourhood holds"),
            at_least=1,
            common=True,
        ),
    ] = 6
    distance: Annotated[
        Distance, Option("-A", "distanceFunction", N_("The distance between rows"))
    ] = field(default_factory=EuclideanDistance)

    def check(self, data: Dataset) -> None:
        super().check(data)
        self.distance.check(data)

    def train(self, data: Dataset) -> DenseClusters:
        space = self.distance.train(data)
        typical = np.array([typical_value(data, column) for column in space.columns])
        values = _filled(space.values(data), typical)
        found = dense_clusters(space, values, self.epsilon, self.min_points)
        return DenseClusters(data.header, self, space, typical, values, *found)

    def working(self, data: Dataset, model: DenseClusters, focus: Focus) -> Iterator[Step]:
        from algorithms.clusterers.density.working import density_steps

        return density_steps(data, model, focus)


def _a_little_above(distance: float) -> float:
    """A round epsilon for it, since a neighbour must be strictly nearer than epsilon."""
    return float(f"{distance * 1.06:.2g}")


def _filled(values: Floats, typical: Floats) -> Floats:
    return np.where(np.isnan(values), typical[:, None], values)
