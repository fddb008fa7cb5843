"""A model that is a set of centres."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.clusterers.base import ClusterModel
from algorithms.clusterers.partitional.centres.bounded import nearest_centres
from algorithms.clusterers.partitional.centres.cloud import Cloud
from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import Message, Translatable
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.distances.minkowski import MinkowskiSpace
from algorithms.stats.impute import imputed
from algorithms.views.plot import Scatter
from algorithms.views.table import Cell, Cells, Table


@dataclass(frozen=True, eq=False)
class CentreModel(ClusterModel):
    plot_first = True

    space: MinkowskiSpace
    fills: Floats | None  # for missing values; None where they stay missing
    centres: Floats  # attributes by clusters

    def __post_init__(self) -> None:
        if self.centres.ndim != 2 or len(self.centres) != len(self.header.attributes):
            raise ValueError("a centre needs a value for each attribute")

    @property
    def cluster_count(self) -> int:
        return int(self.centres.shape[1])

    def cloud(self, data: Dataset) -> Cloud:
        return Cloud(imputed(data, self.fills), self.space)

    def assign(self, data: Dataset) -> Indices:
        with np.errstate(all="ignore"):
            return nearest_centres(self.cloud(data), self.centres)

    def marked(self, plot: Scatter) -> Scatter:
        return replace(plot, centres=on_plot(self.centres.T, plot))


def on_plot(figures: Floats, plot: Scatter) -> Floats:
    """Clusters by attributes, with NaN for the plot's further columns."""
    further = len(plot.data.attributes) - figures.shape[1]
    return np.pad(figures, ((0, 0), (0, further)), constant_values=np.nan)


def centre_table(
    title: Translatable, header: Dataset, centres: Floats, limit: int | None = None
) -> Table:
    """A row for each centre."""
    columns: list[Cells] = [np.arange(centres.shape[1], dtype=np.int32)[:limit]]
    for attribute, values in zip(header.attributes[:limit], centres[:, :limit], strict=False):
        columns.append(tuple(cell(attribute, value) for value in values))
    return Table(title, (Message("Cluster"), *header.names[:limit]), tuple(columns))


def cell(attribute: Attribute, value: float) -> Cell:
    return float(value) if attribute.kind is Kind.NUMERIC else attribute.text(value)
