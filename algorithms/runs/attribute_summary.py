"""The figures that Weka's Preprocess tab gives for one attribute."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats, Indices, frozen
from algorithms.core.messages import Message
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.stats.describe import KnownValues
from algorithms.views.histogram import histogram
from algorithms.views.plot import Bars
from algorithms.views.table import Cell, Table

_ROWS_SKETCHED, _BINS_SKETCHED = 20_000, 60


@dataclass(frozen=True, eq=False)
class AttributeStatistics:
    missing: int
    distinct: int
    unique: int  # values that only one row has
    table: Table


@dataclass(frozen=True, eq=False)
class ColumnSketch:
    """What a column's heading shows."""

    missing: float  # the share of the rows
    bars: Floats  # colours by bins, as shares of the tallest stack
    colours: tuple[int, ...]


def column_sketches(data: Dataset, columns: Sequence[int]) -> dict[int, ColumnSketch]:
    """Small histograms, of a sample of the rows if there are many."""
    target = [] if data.class_index is None else [data.class_index]
    shown = data.select(dict.fromkeys([*columns, *target]))
    sample = shown.thinned(_ROWS_SKETCHED)

    def sketch(place: int) -> ColumnSketch:
        plot = histogram(sample, place, sample.class_index)
        layers = [layer for layer in plot.layers if isinstance(layer, Bars)]
        lengths = [layer.lengths[:_BINS_SKETCHED] for layer in layers]
        bars = np.array(lengths) if lengths else np.empty((0, 0))
        colours = tuple(layer.colour or 0 for layer in layers)
        missing = shown.missing_counts[place] / max(len(data), 1)
        return ColumnSketch(missing, bars / (bars.sum(axis=0).max(initial=0) or 1), colours)

    return {column: sketch(place) for place, column in enumerate(columns)}


def attribute_statistics(data: Dataset, column: int) -> AttributeStatistics:
    attribute, values = data.attributes[column], data.columns[column]
    known = ~np.isnan(values)
    values, weights = values[known], data.weights[known]
    if attribute.is_numeric:
        counts = np.unique(values, return_counts=True)[1]
        table = _numbers(attribute, values, weights)
    else:
        codes, size = values.astype(np.intp), len(attribute.labels)
        counts = np.bincount(codes, minlength=size)
        table = _labels(
            attribute, counts.astype(np.int32), frozen(np.bincount(codes, weights, size))
        )
    distinct, unique = int(np.count_nonzero(counts)), int(np.count_nonzero(counts == 1))
    return AttributeStatistics(len(data) - len(values), distinct, unique, table)


def _labels(attribute: Attribute, counts: Indices, weights: Floats) -> Table:
    """The percentages are of the rows that have a value."""
    numbers = np.arange(1, len(counts) + 1, dtype=np.int32)
    percents = frozen((100 * weights / (weights.sum() or 1)).round(1))
    headers = Message("No."), Message("Label"), Message("Count"), Message("Weight"), "%"
    return Table(attribute.name, headers, (numbers, attribute.labels, counts, weights, percents))


def _numbers(attribute: Attribute, values: Floats, weights: Floats) -> Table:
    low = median = high = mean = deviation = math.nan
    known = KnownValues(values, weights)
    with np.errstate(all="ignore"):
        if known.weight > 0:
            low, median, high = values.min(), np.median(values), values.max()
            mean, deviation = known.mean, known.deviation if known.weight > 1 else math.nan
    figures = {
        Message("Minimum"): low,
        Message("Maximum"): high,
        Message("Mean"): mean,
        Message("StdDev"): deviation,
        Message("Median"): median,
    }
    rows: list[tuple[Cell, Cell]] = [(name, float(value)) for name, value in figures.items()]
    if attribute.kind is Kind.DATE:
        if not attribute.is_time:
            del figures[Message("StdDev")]
        rows = [(name, attribute.text(np.round(value, -3))) for name, value in figures.items()]
    return Table.of_rows(attribute.name, (Message("Statistic"), Message("Value")), rows, decimals=3)
