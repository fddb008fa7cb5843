"""What every clusterer and its model can do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated, ClassVar, TypeAlias

import numpy as np

from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular, as_dataset
from algorithms.data.matching import conform
from algorithms.schemes.accepts import Accepts
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Model, Scheme
from algorithms.views.base import Groups
from algorithms.views.plot import Scatter
from algorithms.views.step import NamedValue

NOISE = -1


def cluster_groups(clusters: Indices, count: int, unclustered: Message | None = None) -> Groups:
    labels = tuple(Message("Cluster {number}", number=number) for number in range(count))
    return Groups(Message("Cluster"), clusters, labels, unclustered or Message("Noise"))


@dataclass(frozen=True, eq=False)
class ClusterModel(Model, ABC):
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
        return np.flatnonzero(self.training_clusters(data) == item).astype(np.int32)

    def predict(self, rows: Tabular) -> Indices:
        """`assign` for any table that has the training columns, matched by name."""
        return self.assign(conform(as_dataset(rows), self.header))


@dataclass(frozen=True, kw_only=True)
class Clusterer(Scheme, ABC):
    family = "clusterer"
    accepts = Accepts(min_inputs=1)

    def prepared(self, table: Tabular) -> Dataset:
        return super().prepared(as_dataset(table).without_class())

    def fit(self, table: Tabular) -> ClusterModel:
        """Cluster on every attribute but the class, if one is set."""
        return self.trained(table, self.train)

    @abstractmethod
    def train(self, data: Dataset) -> ClusterModel:
        """Learn from checked data, which has no class."""


BaseClusterer: TypeAlias = Annotated[
    Clusterer,
    Option("-W", "clusterer", N_("The scheme that finds the clusters"), common=True, trailing=True),
]
