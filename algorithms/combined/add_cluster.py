"""AddCluster: each row's cluster as a new attribute."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from algorithms.clusterers.base import Clusterer, ClusterModel
from algorithms.clusterers.kmeans.scheme import SimpleKMeans
from algorithms.core.arrays import Indices
from algorithms.core.messages import N_
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter, FittedFilter
from algorithms.filters.options import ClassToo, IgnoredRange, chosen_columns, unused_name
from algorithms.schemes.accepts import ANYTHING, Accepts
from algorithms.schemes.options import Option


@dataclass(frozen=True, eq=False)
class FittedAddCluster(FittedFilter, tag="addcluster/1"):
    model: ClusterModel
    first_number: int

    @property
    def reads(self) -> Iterable[int]:
        return map(self.header.index_of, self.model.header.names)

    def transform(self, data: Dataset) -> Dataset:
        return self._extended(data, self.model.assign(self._clustered(data)))

    def transform_training(self, data: Dataset) -> Dataset:
        return self._extended(data, self.model.training_clusters(self._clustered(data)))

    def text(self) -> str:
        return self.model.text()

    def _clustered(self, data: Dataset) -> Dataset:
        return data.with_class(None).select(self.model.header.names)

    def _extended(self, data: Dataset, clusters: Indices) -> Dataset:
        labels = (f"cluster{self.first_number + i}" for i in range(self.model.cluster_count))
        attribute = Attribute.nominal(unused_name("cluster", data.names), labels)
        values = np.where(clusters < 0, np.nan, clusters)
        return data.with_column(len(data.columns), attribute, values)


@dataclass(frozen=True, kw_only=True)
class AddCluster(Filter):
    """Appends a nominal attribute with the cluster that `clusterer` gives each row."""

    summary = N_("Cluster the rows, and add each one’s cluster as a nominal attribute.")
    help = N_("The class is not clustered. A row that is noise gets a missing value.")
    accepts = Accepts(inputs=ANYTHING)

    clusterer: Annotated[
        Clusterer, Option("-W", "clusterer", N_("The scheme that finds the clusters"), common=True)
    ] = field(default_factory=SimpleKMeans)
    ignored: IgnoredRange = ""
    from_zero: Annotated[
        bool,
        Option(
            "-from-zero",
            "numberFromZero",
            N_("Number the clusters from 0, as a clusterer’s output does, and not from 1"),
            own=True,
        ),
    ] = False
    class_too: ClassToo = False

    @property
    def keeps_sparse(self) -> bool:
        return False

    @property
    def leaks_target(self) -> bool:
        return self.class_too

    def check(self, data: Dataset) -> None:
        super().check(data)
        self.clusterer.check(self._clustered(data))

    def train(self, data: Dataset) -> FittedAddCluster:
        model = self.clusterer.train(self._clustered(data))
        return FittedAddCluster(data.header, model, 0 if self.from_zero else 1)

    def _clustered(self, data: Dataset) -> Dataset:
        used = chosen_columns(data, self.ignored, invert=True, class_too=self.class_too)
        kept = sorted({*used, *data.identifiers})  # the clusterer's own ranges count them
        return data.with_class(None).select(kept).without_identifiers()
