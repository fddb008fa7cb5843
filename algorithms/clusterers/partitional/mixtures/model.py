"""A model that is a mixture."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from algorithms.clusterers.base import ClusterModel
from algorithms.clusterers.partitional.centres.model import on_plot
from algorithms.clusterers.partitional.mixtures.features import (
    Features,
    label_widths,
    numeric_columns,
)
from algorithms.clusterers.partitional.mixtures.mixture import Mixture, memberships
from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import rounded
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.stats.impute import imputed
from algorithms.views.base import View
from algorithms.views.plot import Scatter


@dataclass(frozen=True, eq=False)
class MixtureModel(ClusterModel):
    plot_first = True

    fills: Floats
    mixture: Mixture

    def __post_init__(self) -> None:
        mixture, count = self.mixture, self.cluster_count
        numbers = (count, len(numeric_columns(self.header)))
        shapes = (mixture.means.shape, mixture.deviations.shape, mixture.counts.shape)
        if shapes != (numbers, numbers, (count, label_widths(self.header).sum())):
            raise ValueError("each cluster needs parameters for each attribute")

    @property
    def cluster_count(self) -> int:
        return len(self.mixture.priors)

    def features(self, data: Dataset) -> Features:
        own = data.select(range(len(self.fills)))
        return Features(imputed(own, self.fills), self.fills[numeric_columns(self.header)])

    def memberships(self, data: Dataset) -> Floats:
        """The probability of each cluster, across, for each row in the training layout."""
        found = np.empty((len(data), self.cluster_count))
        for rows, shares, _densities in self._expected(data):
            found[rows] = shares.T
        return found

    def assign(self, data: Dataset) -> Indices:
        found = np.empty(len(data), dtype=np.int32)
        for rows, shares, _densities in self._expected(data):
            found[rows] = shares.argmax(axis=0)
        return found

    def log_densities(self, data: Dataset) -> Floats:
        return np.concatenate([[], *(found for _rows, _shares, found in self._expected(data))])

    def marked(self, plot: Scatter) -> Scatter:
        centres, spreads = np.full((2, self.cluster_count, len(self.fills)), np.nan)
        numeric = numeric_columns(self.header)
        centres[:, numeric], spreads[:, numeric] = self.mixture.means, self.mixture.deviations
        surest = [shares.max(axis=0) for _rows, shares, _densities in self._expected(plot.data)]
        return replace(
            plot,
            strengths=np.concatenate([[], *surest]),
            centres=on_plot(centres, plot),
            spreads=on_plot(spreads, plot),
        )

    def views(self, data: Dataset) -> list[View]:
        from algorithms.clusterers.partitional.mixtures.showing import mixture_views

        return mixture_views(self, data)

    def parameters(self) -> Iterator[tuple[Attribute, Floats]]:
        """For each attribute, clusters by its mean and deviation, or by its labels' counts."""
        mixture = self.mixture
        normals = zip(mixture.means.T, mixture.deviations.T, strict=True)
        counts = iter(np.split(mixture.counts, np.cumsum(label_widths(self.header)), axis=1))
        for attribute in self.header.attributes:
            yield attribute, next(counts) if attribute.is_nominal else np.array(next(normals)).T

    def estimator_lines(self) -> Iterator[str]:
        """Weka's layout with one cluster after another."""
        parameters = list(self.parameters())
        for cluster, prior in enumerate(self.mixture.priors):
            yield f"\nCluster: {cluster} Prior probability: {rounded(prior)}\n"
            for attribute, figures in parameters:
                yield f"Attribute: {attribute.name}"
                if attribute.is_nominal:
                    counts = " ".join(rounded(count, 2) for count in figures[cluster])
                    total = rounded(figures[cluster].sum(), 2)
                    yield f"Discrete Estimator. Counts =  {counts}  (Total = {total})"
                else:
                    mean, deviation = (attribute.figure_text(x, rounded) for x in figures[cluster])
                    yield f"Normal Distribution. Mean = {mean} StdDev = {deviation}"

    def _expected(self, data: Dataset) -> Iterator[tuple[slice, Floats, Floats]]:
        with np.errstate(all="ignore"):
            for block, shares, densities in memberships(self.mixture, self.features(data)):
                yield block.rows, shares, densities
