"""MakeDensityBasedClusterer."""

from dataclasses import dataclass, field

import numpy as np

from algorithms.clusterers.base import BaseClusterer, Clusterer, ClusterModel, extremes
from algorithms.clusterers.em.features import Features
from algorithms.clusterers.em.fit import (
    DEFAULT_MIN_DEVIATION,
    MinDeviation,
    Mixture,
    SufficientStatistics,
    floored_deviations,
)
from algorithms.clusterers.em.model import MixtureModel
from algorithms.clusterers.em.scheme import MAX_CLUSTERS
from algorithms.clusterers.kmeans.scheme import SimpleKMeans
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.stats.describe import imputed, typical_values


@dataclass(frozen=True, eq=False)
class DensityModel(MixtureModel, tag="makedensitybasedclusterer/1"):
    inner: ClusterModel

    def text(self) -> str:
        heading = f"MakeDensityBasedClusterer: \n\nWrapped clusterer: \n{self.inner.text()}\n"
        fitted = "Fitted estimators (with ML estimates of variance):"
        return "\n".join([heading, fitted, *self.estimator_lines(), ""])


@dataclass(frozen=True, kw_only=True)
class MakeDensityBasedClusterer(Clusterer):
    """One M step of EM, on the clusters that another scheme finds."""

    summary = N_("Fit a distribution to each cluster of another scheme, to give it a likelihood.")
    help = N_(
        "Each cluster gets a normal distribution for each number and counts for each nominal "
        "attribute. Rows then go to their most probable cluster, as in EM."
    )

    min_deviation: MinDeviation = DEFAULT_MIN_DEVIATION
    clusterer: BaseClusterer = field(default_factory=SimpleKMeans)

    def check(self, data: Dataset) -> None:
        super().check(data)
        self.clusterer.check(data)

    def train(self, data: Dataset) -> DensityModel:
        extremes(data)
        fills = typical_values(data)
        filled = imputed(data, fills)
        inner = self.clusterer.train(filled)
        if not (0 < inner.cluster_count <= MAX_CLUSTERS and data.weights.sum() > 0):
            raise PukekoError(
                Message(
                    "{scheme} found {count} clusters, and densities are fitted to 1 to {limit}.",
                    scheme=self.clusterer.name,
                    count=inner.cluster_count,
                    limit=MAX_CLUSTERS,
                )
            )
        features = Features(filled)
        sums = SufficientStatistics.of_clusters(
            features, inner.training_clusters(filled), inner.cluster_count
        )
        means, variances = sums.moments()
        deviations = floored_deviations(np.sqrt(variances), features, self.min_deviation)
        empty = sums.weights <= 0
        means[empty], deviations[empty] = 0, np.finfo(np.float64).max
        priors = (1 + sums.weights) / (1 + sums.weights).sum()
        mixture = Mixture(priors, means, deviations, sums.counts())
        return DensityModel(data.header, fills, mixture, inner)
