"""The figures that Weka's Preprocess tab gives for one attribute."""

import math
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats, frozen
from algorithms.core.messages import Message
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.stats.describe import KnownValues
from algorithms.views.table import Cell, Table


@dataclass(frozen=True, eq=False)
class AttributeStatistics:
    missing: int
    distinct: int
    unique: int  # values that only one row has
    table: Table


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
        table = Table(
            attribute.name,
            (Message("Label"), Message("Count"), Message("Weight")),
            (attribute.labels, counts.astype(np.int32), frozen(np.bincount(codes, weights, size))),
        )
    distinct, unique = int(np.count_nonzero(counts)), int(np.count_nonzero(counts == 1))
    return AttributeStatistics(len(data) - len(values), distinct, unique, table)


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
