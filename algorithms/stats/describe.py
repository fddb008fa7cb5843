"""Descriptive statistics of a column, with rows counted by weight, and imputing by them."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from algorithms.core.arrays import Floats, ordered_sum
from algorithms.data.dataset import Dataset
from algorithms.data.sparse import SparseColumns

# Squares of numbers between these sizes neither overflow nor vanish.
_SAFE_SIZES = (1e-100, 1e100)


@dataclass(frozen=True, eq=False)
class KnownValues:
    """A column's values and their weights. `of` leaves out the missing and infinite cells."""

    values: Floats
    weights: Floats | None = None  # None where every row weighs 1

    @classmethod
    def of(cls, data: Dataset, column: int) -> "KnownValues":
        values = data.columns[column]
        known = np.isfinite(values)
        if data.is_weighted:
            return cls(values[known], data.weights[known])
        return cls(values if known.all() else values[known])

    @cached_property
    def weight(self) -> float:
        return float(len(self.values) if self.weights is None else self.weights.sum())

    @cached_property
    def extent(self) -> tuple[float, float]:
        if not len(self.values):
            return math.nan, math.nan
        return float(self.values.min()), float(self.values.max())

    @cached_property
    def mean(self) -> float:
        """Σ wx / Σ w, or 0 where nothing is known, as in Weka."""
        low, high = self.extent
        if self.weight <= 0:
            return 0.0
        # Rounding must not carry the mean of a constant off its value.
        return min(max(self._sum(self._in_units) / self.weight * self._unit, low), high)

    @cached_property
    def deviation(self) -> float:
        """The sample's standard deviation, √(Σ w(x − mean)² / (Σ w − 1))."""
        return self._spread(self.weight - 1)

    @cached_property
    def population_deviation(self) -> float:
        return self._spread(self.weight)

    @property
    def median(self) -> float:
        """Midway between the two middle values where the weight divides evenly."""
        if self.weight <= 0:
            return 0.0
        values, weights = self.ascending
        below = np.cumsum(weights)
        lower = np.searchsorted(below, below[-1] / 2, side="left")
        upper = min(np.searchsorted(below, below[-1] / 2, side="right"), len(values) - 1)
        return float(values[lower] / 2 + values[upper] / 2)

    @cached_property
    def ascending(self) -> tuple[Floats, Floats]:
        """The values in order, and their weights."""
        if self.weights is None:
            return np.sort(self.values), np.ones(len(self.values))
        order = np.argsort(self.values, kind="stable")
        return self.values[order], self.weights[order]

    def parted(self, cuts: Floats) -> list["KnownValues"]:
        """The values of each bin, in order. A value equal to a cut goes left."""
        values, weights = self.ascending
        ends = [0, *np.searchsorted(values, cuts, side="right").tolist(), len(values)]
        return [
            KnownValues(values[a:b], None if self.weights is None else weights[a:b])
            for a, b in pairwise(ends)
        ]

    @cached_property
    def _unit(self) -> float:
        return safe_unit(max(map(abs, self.extent)))

    @property
    def _in_units(self) -> Floats:
        return self.values if self._unit == 1 else self.values / self._unit

    def _sum(self, terms: Floats) -> float:
        return float((terms if self.weights is None else terms * self.weights).sum())

    def _spread(self, divisor: float) -> float:
        if divisor <= 0:
            return 0.0
        gaps = self._in_units - self.mean / self._unit
        return math.sqrt(self._sum(np.square(gaps, out=gaps)) / divisor) * self._unit


def safe_unit(size: float) -> float:
    """A power of two to divide numbers of this size by, exactly, before squaring them; mostly 1."""
    unsafe = size and not math.isnan(size) and not _SAFE_SIZES[0] < size < _SAFE_SIZES[1]
    return 2.0 ** (math.frexp(size)[1] - 1) if unsafe else 1.0


def quartiles(values: Floats) -> tuple[float, float, float]:
    """Q1, the median and Q3 of one or more finite values, as a spreadsheet's QUARTILE has them."""
    # Halved, so that the gap between two huge values does not overflow.
    low, median, high = (np.quantile(values / 2, (0.25, 0.5, 0.75)) * 2).tolist()
    return low, median, high


def label_weights(data: Dataset, column: int) -> Floats:
    """The weight of each label of a nominal or string column."""
    labels = len(data.attributes[column].labels)
    weights = data.weights if data.is_weighted else None
    return np.bincount(data.codes(column) + 1, weights, labels + 1)[1:].astype(np.float64)


def typical_value(data: Dataset, column: int) -> float:
    """The mean, or the commonest label: the first on a tie."""
    if data.attributes[column].is_numeric:
        return KnownValues.of(data, column).mean
    weights = label_weights(data, column)
    return float(weights.argmax()) if len(weights) else math.nan


def sparse_means(data: Dataset) -> dict[int, float]:
    """The means of the numeric columns that are held sparse and have no gaps, all at once."""
    held, total = data.columns, data.weights.sum()
    if not isinstance(held, SparseColumns) or total <= 0:
        return {}
    sums = np.bincount(held.cell_columns(), held.values * data.weights[held.rows], len(held))
    return {
        column: mean
        for column, mean in enumerate((sums / total).tolist())
        if data.attributes[column].is_numeric and column not in held.dense and math.isfinite(mean)
    }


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
