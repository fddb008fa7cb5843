"""What k-means learns: the centres, with Weka's text and the views of them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from algorithms.clusterers.base import ClusterModel
from algorithms.clusterers.kmeans.hamerly import nearest_centres
from algorithms.clusterers.kmeans.points import EncodedPoints
from algorithms.clusterers.text import name_width, number_width, table_lines
from algorithms.core.arrays import Floats, Indices, ordered_sum
from algorithms.core.formats import rounded, shortest
from algorithms.core.messages import Message, Translatable
from algorithms.core.stored import Stored
from algorithms.data.arff.writer import quote
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.distances.minkowski import MinkowskiSpace
from algorithms.stats.describe import imputed
from algorithms.views.base import View
from algorithms.views.plot import Axis, Line, Plot, Scatter
from algorithms.views.printing import display_width
from algorithms.views.step import NamedValue
from algorithms.views.table import Cells, Table


@dataclass(frozen=True, eq=False)
class CentreModel(ClusterModel):
    """Each row belongs to its nearest centre. FarthestFirst shares this."""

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

    def points(self, data: Dataset) -> EncodedPoints:
        return EncodedPoints(imputed(data, self.fills), self.space)

    def assign(self, data: Dataset) -> Indices:
        with np.errstate(all="ignore"):
            return nearest_centres(self.points(data), self.centres)

    def marked(self, plot: Scatter) -> Scatter:
        """Add the centres to the plot that `evaluation.views.cluster_plot` makes of the rows."""
        return replace(plot, centres=on_plot(self.centres.T, plot))


@dataclass(frozen=True, eq=False)
class ColumnSpread(Stored, tag="simplekmeans.spread/1"):
    """For the whole data and then each cluster: a deviation, or the weight of each label."""

    deviations: Floats | None
    counts: Floats | None  # missing comes last


@dataclass(frozen=True, eq=False)
class KMeansModel(CentreModel, tag="simplekmeans/1"):
    start: str  # how the first centres were chosen, in Weka's words
    first_centres: Floats
    overall_centre: Floats  # of all the rows
    sizes: Floats
    moves: Indices  # the rows that each iteration moved
    errors: Floats | None  # of each cluster
    spreads: tuple[ColumnSpread, ...] = ()
    canopy_lines: tuple[str, ...] = ()

    @property
    def iterations(self) -> int:
        return len(self.moves)

    @property
    def error(self) -> float:
        """The sum of squared distances to the centres, or of plain ones under Manhattan."""
        return math.nan if self.errors is None else ordered_sum(self.errors)

    def figures(self) -> list[NamedValue]:
        return [] if self.errors is None else [NamedValue(error_name(self.space), self.error)]

    def views(self, data: Dataset) -> list[View]:
        table = centre_table(Message("Centres"), self.header, self.centres)
        headers = (table.headers[0], Message("Rows"), *table.headers[1:])
        columns = (table.columns[0], self.sizes, *table.columns[1:])
        views: list[View] = [replace(table, headers=headers, columns=columns, opens_rows=True)]
        if self.iterations > 2:
            later = np.arange(2.0, self.iterations + 1)
            line = Line(later, self.moves[1:].astype(np.float64), dots=True, colour=0)
            title, axis = Message("Rows moved"), Axis(Message("Iteration"))
            views.append(Plot(title, axis, Axis(Message("Rows moved")), (line,)))
        return views

    def text(self) -> str:
        lines = ["kMeans", "======", "", f"Number of iterations: {self.iterations}"]
        if self.errors is not None:
            summed = "Within cluster sum of squared errors"
            if self.space.order == 1:
                summed = "Sum of within cluster distances"
            lines.append(f"{summed}: {shortest(self.error)}")
        lines += ["", f"Initial starting points ({self.start}):", ""]
        for number, centre in enumerate(() if self.start == "canopy" else self.first_centres.T):
            lines.append(f"Cluster {number}: {centre_text(self.header, centre)}")
        lines += self.canopy_lines
        if self.fills is not None:
            lines += ["", "Missing values globally replaced with mean/mode"]
        return "\n".join([*lines, "", "Final cluster centroids:", *self._table_lines(), ""])

    def _table_lines(self) -> Iterator[str]:
        totals = [ordered_sum(self.sizes), *self.sizes]
        heading = [
            ["", "", "Cluster#"],
            ["Attribute", "Full Data", *map(str, range(self.cluster_count))],
            ["", *(f"({shortest(total)})" for total in totals)],
        ]
        body = [
            row for column in range(len(self.overall_centre)) for row in self._rows(column, totals)
        ]
        first, width = name_width(self.header, 3), self._column_width(heading[2][2:]) + 1
        return table_lines(heading, body, (first, width), first + width * len(totals))

    def _column_width(self, sizes: list[str]) -> int:
        centres = np.column_stack([self.overall_centre, self.centres])
        widths = list(map(len, sizes))
        for attribute, values in zip(self.header.attributes, centres, strict=True):
            if attribute.kind is Kind.NUMERIC:
                widths.append(number_width(values))
            else:
                widths += (display_width(_centre_text(attribute, value)) for value in values)
        width = max(widths)
        if self.spreads:
            counts = [each.counts[1:].max() for each in self.spreads if each.counts is not None]
            counted = len(f"{int(max(counts))} (100%)") if counts else 0
            width = width + len("+/-") if width > counted else counted
        return width if width >= len("Full Data") else len("Cluster#") + 2

    def _rows(self, column: int, totals: list[float]) -> Iterator[list[str]]:
        attribute = self.header.attributes[column]
        centres = (self.overall_centre[column], *self.centres[column])
        yield [attribute.name, *(_centre_text(attribute, value) for value in centres)]
        if not self.spreads:
            return
        spread = self.spreads[column]
        if spread.deviations is not None:
            texts = (attribute.figure_text(each, rounded) for each in spread.deviations)
            pairs = zip(centres, texts, strict=True)
            yield ["", *("--" if math.isnan(mean) else f"+/-{x}" for mean, x in pairs)]
        if spread.counts is not None:
            labels = [*attribute.labels, *["missing"] * bool(spread.counts[0, -1])]
            for label, counts in zip(labels, spread.counts.T, strict=False):
                yield [f"  {label}", *map(_count_text, counts, totals)]
        yield [""]


def error_name(space: MinkowskiSpace) -> Message:
    return Message("Sum of distances") if space.order == 1 else Message("Sum of squared errors")


def _count_text(count: float, total: float) -> str:
    return f"{shortest(count)} ({int(count / total * 100):>3}%)"


def _centre_text(attribute: Attribute, value: float) -> str:
    if math.isnan(value):
        return "missing"
    return rounded(value) if attribute.kind is Kind.NUMERIC else attribute.text(value)


def centre_text(header: Dataset, centre: Floats) -> str:
    return ",".join(map(_arff_text, header.attributes, centre))


def _arff_text(attribute: Attribute, value: float) -> str:
    if math.isnan(value):
        return "?"
    return rounded(value, 6) if attribute.kind is Kind.NUMERIC else quote(attribute.text(value))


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
        cell = float if attribute.kind is Kind.NUMERIC else attribute.text
        columns.append(tuple(map(cell, values)))
    return Table(title, (Message("Cluster"), *header.names[:limit]), tuple(columns))
