"""What every clusterer and its model can do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, TypeAlias

import numpy as np

from algorithms.core.arrays import Floats, Indices, flagged
from algorithms.core.messages import N_, Message, PukekoError, Translatable
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular, as_dataset
from algorithms.data.matching import conform
from algorithms.distances.base import measurable
from algorithms.schemes.accepts import Accepts
from algorithms.schemes.fixes import trained
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Model, Scheme
from algorithms.views.base import Groups
from algorithms.views.plot import Scatter
from algorithms.views.step import NamedValue

NOISE = -1


@dataclass(frozen=True, eq=False)
class ClusterModel(Model, ABC):
    """What a clusterer learns: it gives each row a cluster, numbered from 0, or NOISE."""

    # Whether the plot of the clusters is a better first picture than the model's own views.
    plot_first: ClassVar[bool] = False

    @property
    @abstractmethod
    def cluster_count(self) -> int: ...

    @abstractmethod
    def assign(self, data: Dataset) -> Indices:
        """The cluster of each row in the training layout, or NOISE."""

    def training_clusters(self, data: Dataset) -> Indices:
        """The cluster of each training row, which some models know without assigning afresh."""
        return self.assign(data)

    def log_densities(self, data: Dataset) -> Floats | None:
        """Each row's natural-log density, if the model is a distribution."""
        return None

    def result_text(self) -> str:
        """The model as a result in the window shows it."""
        return self.text()

    def figures(self) -> list[NamedValue]:
        """Its own measures of fit on the training rows, such as the sum of squared errors."""
        return []

    def marked(self, plot: Scatter) -> Scatter:
        """Add centres, spreads or shapes to a plot whose columns begin with the training ones."""
        return plot

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        return flagged(self.training_clusters(data) == item)

    def predict(self, rows: Tabular) -> Indices:
        """`assign` for any table that has the training columns, matched by name."""
        return self.assign(conform(as_dataset(rows), self.header))


@dataclass(frozen=True, kw_only=True)
class Clusterer(Scheme, ABC):
    """A scheme that groups rows without a class. A subclass implements `train`."""

    family = "clusterer"
    accepts = Accepts(min_inputs=1)

    @property
    def has_given_start(self) -> bool:
        """Whether an option gives the first clusters, so that numClusters is not used."""
        return False

    def prepared(self, table: Tabular) -> Dataset:
        return super().prepared(as_dataset(table).without_class())

    def fit(self, table: Tabular) -> ClusterModel:
        """Cluster on every attribute but the class, if one is set."""
        return trained(self, table, self.train)

    @abstractmethod
    def train(self, data: Dataset) -> ClusterModel:
        """Learn from checked data, which has no class."""


BaseClusterer: TypeAlias = Annotated[
    Clusterer,
    Option("-W", "clusterer", N_("The scheme that finds the clusters"), common=True, trailing=True),
]


@dataclass(frozen=True, eq=False)
class WrappingModel(ClusterModel):
    """A model whose clusters are those of a model inside it."""

    inner: ClusterModel

    @property
    def cluster_count(self) -> int:
        return self.inner.cluster_count

    def assign(self, data: Dataset) -> Indices:
        return self.inner.assign(data)

    def training_clusters(self, data: Dataset) -> Indices:
        return self.inner.training_clusters(data)

    def log_densities(self, data: Dataset) -> Floats | None:
        return self.inner.log_densities(data)

    def figures(self) -> list[NamedValue]:
        return self.inner.figures()

    def marked(self, plot: Scatter) -> Scatter:
        return self.inner.marked(plot)

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        return self.inner.rows_behind(data, item)


def cluster_names(count: int) -> tuple[Translatable, ...]:
    return tuple(Message("Cluster {number}", number=number) for number in range(count))


def cluster_groups(clusters: Indices, count: int, unclustered: Message | None = None) -> Groups:
    unclustered = unclustered or Message("Noise")
    return Groups(Message("Cluster"), clusters, cluster_names(count), unclustered)


def extremes(data: Dataset) -> Dataset:
    """Two rows with each column's ends. Raises a Refusal where their squares would overflow."""
    ends = tuple(np.array([np.fmin.reduce(each), np.fmax.reduce(each)]) for each in data.columns)
    table = replace(data, columns=ends, weights=np.ones(2))
    measurable(table, range(len(ends)))
    return table


def check_total_weight(data: Dataset) -> None:
    if not data.weights.sum() > 0:
        raise PukekoError(Message("Every row has a weight of 0."))


def check_label_counts(clusters: int, counts_each: int, limit: int) -> None:
    if clusters * counts_each > limit:
        raise PukekoError(
            Message(
                "There are too many labels to count for {count} clusters. "
                "Ignore any attribute that names each row.",
                count=clusters,
            )
        )
