"""Standing each column's mean or commonest label in for its missing values."""

from dataclasses import replace

import numpy as np

from algorithms.core.arrays import Floats, ordered_sum
from algorithms.data.dataset import Dataset
from algorithms.stats.describe import typical_value


def typical_values(data: Dataset) -> Floats:
    """The weighted mean or commonest label of each column, summed in Weka's order."""
    total = float(data.weights.sum())

    def typical(column: int) -> float:
        values = data.columns[column]
        if data.attributes[column].is_nominal or not total:
            return typical_value(data, column)
        if not data.missing_counts[column]:
            # Only new rows can need this one, so the order of the sum decides no tie in training.
            return float(np.einsum("i,i", values, data.weights)) / total
        known = ~np.isnan(values)
        weights = data.weights[known]
        return ordered_sum(values[known] * weights) / (ordered_sum(weights) or 1.0)

    with np.errstate(all="ignore"):
        return np.array([typical(column) for column in range(len(data.columns))])


def imputed(data: Dataset, fills: Floats | None) -> Dataset:
    """The table with `fills[i]` in the gaps of column i. Later columns stay as they are."""
    if fills is None or not any(data.missing_counts):
        return data
    columns = (
        np.where(np.isnan(values), fill, values) if missing else values
        for values, fill, missing in zip(data.columns, fills, data.missing_counts, strict=False)
    )
    return replace(data, columns=(*columns, *data.columns[len(fills) :]))
