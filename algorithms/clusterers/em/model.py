"""What EM learns: a mixture, with Weka's text of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from algorithms.clusterers.base import ClusterModel
from algorithms.clusterers.em.features import Features, label_widths
from algorithms.clusterers.em.fit import Mixture, memberships
from algorithms.clusterers.em.views import cross_validation_plot, likelihood_plot, mixture_views
from algorithms.clusterers.kmeans.model import on_plot
from algorithms.clusterers.text import name_width, number_width, table_lines
from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import rounded
from algorithms.data.dataset import Dataset
from algorithms.stats.describe import imputed
from algorithms.views.base import View
from algorithms.views.plot import Scatter


@dataclass(frozen=True, eq=False)
class MixtureModel(ClusterModel):
    """Each row belongs to its most probable cluster. MakeDensityBasedClusterer shares this."""

    plot_first = True

    fills: Floats
    mixture: Mixture

    def __post_init__(self) -> None:
        mixture, count = self.mixture, self.cluster_count
        numbers = (count, len(self.header.numeric_columns))
        shapes = (mixture.means.shape, mixture.deviations.shape, mixture.counts.shape)
        if shapes != (numbers, numbers, (count, label_widths(self.header).sum())):
            raise ValueError("each cluster needs parameters for each attribute")

    @property
    def cluster_count(self) -> int:
        return len(self.mixture.priors)

    def features(self, data: Dataset) -> Features:
        own = data.select(range(len(self.fills)))
        return Features(imputed(own, self.fills), self.fills[self.header.numeric_columns])

    def memberships(self, data: Dataset) -> Floats:
        """The probability of each cluster, across, for each row in the training layout."""
        found = np.empty((len(data), self.cluster_count))
        for rows, shares, _densities in self._e_step(data):
            found[rows] = shares.T
        return found

    def assign(self, data: Dataset) -> Indices:
        found = np.empty(len(data), dtype=np.int32)
        for rows, shares, _densities in self._e_step(data):
            found[rows] = shares.argmax(axis=0)
        return found

    def log_densities(self, data: Dataset) -> Floats:
        return np.concatenate([[], *(found for _rows, _shares, found in self._e_step(data))])

    def marked(self, plot: Scatter) -> Scatter:
        centres, spreads = np.full((2, self.cluster_count, len(self.fills)), np.nan)
        numeric = self.header.numeric_columns
        centres[:, numeric], spreads[:, numeric] = self.mixture.means, self.mixture.deviations
        highest = [shares.max(axis=0) for _rows, shares, _densities in self._e_step(plot.data)]
        return replace(
            plot,
            strengths=np.concatenate([[], *highest]),
            centres=on_plot(centres, plot),
            spreads=on_plot(spreads, plot),
        )

    def views(self, data: Dataset) -> list[View]:
        return mixture_views(self.mixture, data, lambda: self.memberships(data))

    def estimator_lines(self) -> Iterator[str]:
        """Weka's layout with one cluster after another."""
        parameters = list(self.mixture.parameters(self.header))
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

    def _e_step(self, data: Dataset) -> Iterator[tuple[slice, Floats, Floats]]:
        with np.errstate(all="ignore"):
            for block, shares, densities in memberships(self.mixture, self.features(data)):
                yield block.rows, shares, densities


@dataclass(frozen=True, eq=False)
class EMModel(MixtureModel, tag="em/1"):
    likelihoods: Floats  # at the start, and after each iteration
    cv_likelihoods: Floats | None  # the cross-validated likelihood of 1, 2, ... clusters
    requested_count: int  # the number of clusters that the last fit set out to find
    by_cluster: bool = False

    @property
    def iterations(self) -> int:
        return len(self.likelihoods) - 1

    def views(self, data: Dataset) -> list[View]:
        views = [*super().views(data), likelihood_plot(self.likelihoods)]
        if self.cv_likelihoods is not None and len(self.cv_likelihoods):
            views.append(cross_validation_plot(self.cv_likelihoods, self.requested_count))
        return views

    def text(self) -> str:
        chosen = "" if self.cv_likelihoods is None else " selected by cross validation"
        lines = ["EM", "==", "", f"Number of clusters{chosen}: {self.cluster_count}"]
        if self.by_cluster:
            return "\n".join([*lines, *self.estimator_lines(), ""])
        lines += [f"Number of iterations performed: {self.iterations}", "", ""]
        return "\n".join([*lines, *self._table_lines(), ""])

    def _table_lines(self) -> Iterator[str]:
        heading = [
            ["", "Cluster"],
            ["Attribute", *map(str, range(self.cluster_count))],
            ["", *(f"({rounded(prior, 2)})" for prior in self.mixture.priors)],
        ]
        body, widths = list[list[str]](), [1]
        for attribute, figures in self.mixture.parameters(self.header):
            widths.append(_count_width(figures) if attribute.is_nominal else number_width(figures))
            names = attribute.labels if attribute.is_nominal else ("mean", "std. dev.")
            body.append([attribute.name])
            body += (
                [f"  {name}", *(attribute.figure_text(x, rounded) for x in row)]
                for name, row in zip(names, figures.T, strict=False)
            )
            if not attribute.is_nominal and (np.abs(figures) < 1).all(axis=1).any():
                widths.append(len("0.00000"))  # Weka leaves one more place if both are below 1
            totals = ["  [total]", *map(rounded, figures.sum(axis=1))]
            body.append(totals if attribute.is_nominal else [""])
        first, width = name_width(self.header, 4), 1 + max(widths)
        return table_lines(heading, body, (first, width), first + 1 + width * self.cluster_count)


def _count_width(counts: Floats) -> int:
    """The longest of the counts and totals, as they are printed."""
    return max(len(rounded(each)) for each in (*counts.flat, *counts.sum(axis=1)))
