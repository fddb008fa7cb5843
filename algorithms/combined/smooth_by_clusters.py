"""Smoothing by clusters: rows move to the centre of their k-means cluster."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.clusterers.base import cluster_groups
from algorithms.clusterers.kmeans.model import KMeansModel
from algorithms.clusterers.kmeans.scheme import KMeansStart, SimpleKMeans
from algorithms.core.arrays import Flags, Floats, Indices
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter, FittedFilter
from algorithms.filters.grouping import GroupedValues, Statistic
from algorithms.filters.options import AttributeRange, Seed, chosen_columns
from algorithms.filters.working import spaced_rows
from algorithms.schemes.accepts import ANYTHING, NUMERIC, Accepts, Refusal
from algorithms.schemes.options import Option
from algorithms.views.base import View
from algorithms.views.plot import Scatter
from algorithms.views.table import Table

_MAX_ROWS_CLUSTERED = 100_000
_MAX_POINTS_DRAWN = 20_000


@dataclass(frozen=True, eq=False)
class ClusterSmoothing(FittedFilter, tag="smoothbyclusters/1"):
    columns: tuple[int, ...]
    model: KMeansModel
    reach: Floats  # attributes by clusters: a value this near its centre stays

    @property
    def reads(self) -> Iterable[int]:
        return self.columns

    def transform(self, data: Dataset) -> Dataset:
        clusters = self._clusters(data)
        for place, column in enumerate(self.columns):
            centres, moves = self._moves(data, place, clusters)
            smooth = np.where(moves, centres, data.columns[column])
            data = data.with_column(column, data.attributes[column], smooth)
        return data

    def views(self, data: Dataset) -> list[View]:
        clusters, count = self._clusters(data), self.reach.shape[1]
        moved = (int(self._moves(data, i, clusters)[1].sum()) for i in range(len(self.columns)))
        names = tuple(data.names[column] for column in self.columns)
        headers = (Message("Centre {number}", number=number) for number in range(count))
        table = Table(
            Message("Report"),
            (Message("Attribute"), Message("Values moved"), *headers),
            (names, tuple(moved), *self.model.centres.T.copy()),
        )
        rows = spaced_rows(len(data), _MAX_POINTS_DRAWN)
        plot = Scatter(
            Message("Clusters"),
            data.select(self.columns).take(rows),
            0,
            min(1, len(self.columns) - 1),
            cluster_groups(clusters[rows], count),
            centres=self.model.centres.T.copy(),
        )
        return [table, plot]

    def _clusters(self, data: Dataset) -> Indices:
        return self.model.assign(data.with_inputs(*self.columns).select(self.columns))

    def _moves(self, data: Dataset, place: int, clusters: Indices) -> tuple[Floats, Flags]:
        centres = self.model.centres[place].take(clusters)
        gaps = np.abs(data.columns[self.columns[place]] - centres)
        return centres, gaps > self.reach[place].take(clusters)


@dataclass(frozen=True, kw_only=True)
class SmoothByClusters(Filter):
    """Replaces numbers by the centroid of their row's k-means cluster."""

    summary = N_("Smooth noise: move numbers to the centre of their row's cluster.")
    help = N_(
        "k-means clusters the rows on the chosen numeric attributes. With a tolerance, only the "
        "values that lie far from their centre are moved. Missing values stay missing."
    )
    accepts = Accepts(inputs=ANYTHING)

    attributes: AttributeRange = "first-last"
    clusters: Annotated[
        int,
        Option(
            "-N", "numClusters", N_("The number of clusters"), at_least=1, at_most=1000, common=True
        ),
    ] = 3
    tolerance: Annotated[
        float,
        Option(
            "-T",
            "tolerance",
            N_("Keep a value within this many of its cluster's standard deviations"),
            at_least=0,
            common=True,
        ),
    ] = 0.0
    seed: Seed = 10

    @property
    def keeps_sparse(self) -> bool:
        return False

    def train(self, data: Dataset) -> FittedFilter:
        if not (columns := tuple(chosen_columns(data, self.attributes, NUMERIC))):
            raise Refusal(Message("None of the chosen attributes is numeric, besides the class."))
        rows = (
            data.with_inputs(*columns)
            .select(columns)
            .take(spaced_rows(len(data), _MAX_ROWS_CLUSTERED))
        )
        k_means = SimpleKMeans(clusters=self.clusters, seed=self.seed, start=KMeansStart.PLUS_PLUS)
        model = k_means.train(k_means.prepared(rows))
        clusters, count = model.assign(rows), model.centres.shape[1]
        deviations = [
            GroupedValues.known(rows, place, clusters, count).figure(Statistic.DEVIATION)
            for place in range(len(columns))
        ]
        reach = np.nan_to_num(deviations) * self.tolerance
        return ClusterSmoothing(data.header, columns, model, reach)
