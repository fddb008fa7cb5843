"""CompareClusterers: several clusterings of one table, side by side."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from algorithms.clusterers.base import Clusterer, ClusterModel, WrappingModel
from algorithms.clusterers.dbscan import DBSCAN
from algorithms.clusterers.evaluation.silhouette import Silhouettes
from algorithms.clusterers.evaluation.views import cluster_plot
from algorithms.clusterers.hierarchical.scheme import HierarchicalClusterer
from algorithms.clusterers.kmeans.fit import MAX_CLUSTERS
from algorithms.clusterers.kmeans.scheme import SimpleKMeans
from algorithms.core import progress
from algorithms.core.arrays import Indices
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.distances.minkowski import EuclideanDistance
from algorithms.schemes.accepts import ANYTHING, Accepts
from algorithms.schemes.command_line import describe_scheme
from algorithms.schemes.options import Option
from algorithms.views.base import Panels, View
from algorithms.views.printing import table_text
from algorithms.views.table import Table

MAX_SCHEMES = 6


@dataclass(frozen=True, eq=False)
class ComparedClusterings(WrappingModel, tag="compareclusterers/1"):
    names: tuple[str, ...]
    models: tuple[ClusterModel, ...]
    summary: Table

    def views(self, data: Dataset) -> list[View]:
        plots = [cluster_plot(model, data, model.training_clusters(data)) for model in self.models]
        alike = (
            replace(plot, title=name, x=plots[0].x, y=plots[0].y)
            for name, plot in zip(self.names, plots, strict=True)
        )
        return [Panels(Message("Side by side"), tuple(alike)), self.summary]

    def text(self) -> str:
        rest = Message("The figures below are for the first scheme.")
        return f"{table_text(self.summary)}\n\n{rest}\n"


@dataclass(frozen=True, kw_only=True)
class CompareClusterers(Clusterer):
    """Compares clusterings by the adjusted Rand index (Hubert and Arabie, 1985)."""

    summary = N_("Run several clusterers, and show their clusters side by side.")
    help = N_(
        "k-means finds round clusters, a single-link hierarchy follows chains, and DBSCAN follows "
        "dense regions and leaves noise out. Agreement is the adjusted Rand index with the first "
        "scheme: 1 for the same clusters, and about 0 by chance."
    )
    accepts = Accepts(inputs=ANYTHING, min_inputs=1)

    clusters: Annotated[
        int | None,
        Option(
            "-N",
            "numClusters",
            N_("The clusters for k-means and the hierarchy; if empty, as many as DBSCAN finds"),
            at_least=1,
            at_most=MAX_CLUSTERS,
            common=True,
        ),
    ] = None
    clusterers: Annotated[
        tuple[Clusterer, ...],
        Option(
            "-B",
            "clusterers",
            N_("The schemes to compare, in place of k-means, single link and DBSCAN"),
            common=True,
        ),
    ] = ()

    def check_options(self) -> None:
        if len(self.clusterers) > MAX_SCHEMES:
            raise PukekoError(Message("Compare {limit} schemes at most.", limit=MAX_SCHEMES))

    def check(self, data: Dataset) -> None:
        super().check(data)
        for scheme in self.clusterers or (SimpleKMeans(), HierarchicalClusterer(), DBSCAN()):
            scheme.check(data)

    def train(self, data: Dataset) -> ComparedClusterings:
        schemes = self.clusterers or self._default_schemes(data)
        names = tuple(describe_scheme(scheme, brief=True) for scheme in schemes)
        models: list[ClusterModel] = []
        for scheme in schemes:
            progress.report(
                Message("Running {scheme}", scheme=scheme.name), len(models) / len(names)
            )
            with progress.listening(None):
                models.append(scheme.train(data))
        found = [model.training_clusters(data) for model in models]
        silhouettes = Silhouettes(data, EuclideanDistance())
        rows = [
            (
                name,
                len(np.unique(clusters[clusters >= 0])),
                int((clusters < 0).sum()),
                silhouettes.score(clusters),
                adjusted_rand(found[0], clusters),
            )
            for name, clusters in zip(names, found, strict=True)
        ]
        headers = (N_("Scheme"), N_("Clusters"), N_("Noise"), N_("Silhouette"), N_("Agreement"))
        summary = Table.of_rows(Message("Comparison"), [*map(Message, headers)], rows)
        return ComparedClusterings(data.header, models[0], names, tuple(models), summary)

    def _default_schemes(self, data: Dataset) -> tuple[Clusterer, ...]:
        """DBSCAN's radius comes from the bend of its k-distance plot."""
        dense = DBSCAN(epsilon=DBSCAN().train(data).bend or DBSCAN().epsilon)
        count = self.clusters or min(max(dense.train(data).cluster_count, 2), MAX_CLUSTERS)
        return SimpleKMeans(clusters=count), HierarchicalClusterer(clusters=count), dense


def adjusted_rand(first: Indices, second: Indices) -> float:
    """1 where two clusterings agree on every pair of rows, and about 0 by chance."""

    def pairs(codes: NDArray[np.integer]) -> float:
        counts = np.unique(codes, return_counts=True)[1].astype(np.float64)
        return float(counts @ (counts - 1))

    both = pairs(first.astype(np.int64) * (int(second.max()) + 2) + second)
    one, other = pairs(first), pairs(second)
    chance = one * other / max(len(first) * (len(first) - 1), 1)
    room = (one + other) / 2 - chance
    return (both - chance) / room if room else 1.0
