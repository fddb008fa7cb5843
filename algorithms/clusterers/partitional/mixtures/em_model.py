"""What EM learns, and Weka's table of it."""

from collections.abc import Iterator
from dataclasses import dataclass

from algorithms.clusterers.partitional.layout import name_width, number_width, table_lines
from algorithms.clusterers.partitional.mixtures.model import MixtureModel
from algorithms.core.arrays import Floats
from algorithms.core.formats import rounded
from algorithms.data.dataset import Dataset
from algorithms.views.base import View


@dataclass(frozen=True, eq=False)
class EMModel(MixtureModel, tag="em/1"):
    likelihoods: Floats  # at the start, and after each iteration
    trials: Floats | None  # the cross-validated likelihood of 1, 2, ... clusters
    asked: int  # the number of clusters that the last fit set out to find
    by_cluster: bool = False

    @property
    def iterations(self) -> int:
        return len(self.likelihoods) - 1

    def views(self, data: Dataset) -> list[View]:
        from algorithms.clusterers.partitional.mixtures.showing import likelihood_plot, trials_plot

        views = [*super().views(data), likelihood_plot(self.likelihoods)]
        if self.trials is not None and len(self.trials):
            views.append(trials_plot(self.trials, self.asked))
        return views

    def text(self) -> str:
        chosen = "" if self.trials is None else " selected by cross validation"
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
        body: list[list[str]] = []
        for attribute, figures in self.parameters():
            names = attribute.labels if attribute.is_nominal else ("mean", "std. dev.")
            body.append([attribute.name])
            body += (
                [f"  {name}", *(attribute.figure_text(x, rounded) for x in row)]
                for name, row in zip(names, figures.T, strict=False)
            )
            totals = ["  [total]", *map(rounded, figures.sum(axis=1))]
            body.append(totals if attribute.is_nominal else [""])
        shown = (self.mixture.means, self.mixture.deviations, self.mixture.counts)
        first, width = name_width(self.header, 4), 1 + max(map(number_width, shown))
        if not self.mixture.means.size and not (self.mixture.counts % 1).any():
            width -= len(".0000")
        width = width if self.mixture.counts.size else max(width, len(" Cluster"))
        return table_lines(heading, body, (first, width), first + 1 + width * self.cluster_count)
