"""A model whose clusters are those of a model inside it."""

from dataclasses import dataclass

from algorithms.clusterers.base import ClusterModel
from algorithms.core.arrays import Floats, Indices
from algorithms.data.dataset import Dataset
from algorithms.views.plot import Scatter
from algorithms.views.step import NamedValue


@dataclass(frozen=True, eq=False)
class WrappingModel(ClusterModel):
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
