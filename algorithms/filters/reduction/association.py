"""How closely two attributes go together: Pearson's r for numbers, chi-squared for labels."""

import math
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats, Indices
from algorithms.data.dataset import Dataset
from algorithms.filters.columns import for_each
from algorithms.stats.describe import KnownValues

_BLOCK_CELLS = 250_000
_MOST_DENSE_CELLS = 4_000_000


def correlations(data: Dataset, columns: list[int]) -> tuple[Floats, Floats]:
    """r for each pair, on the rows that have both, and the weight of those rows.

    r is NaN where either does not vary.
    """

    def scale(column: int) -> tuple[float, float]:
        known = KnownValues.of(data, column)
        return known.mean, known.deviation or 1.0

    means, deviations = np.array(for_each(data, scale, columns)).reshape(-1, 2).T[:, :, None]
    weights, sums, squares, products = np.zeros((4, len(columns), len(columns)))
    height = max(_BLOCK_CELLS // max(len(columns), 1), 1_024)
    with np.errstate(all="ignore"):
        for start in range(0, len(data), height):
            block = data.take(slice(start, start + height))
            scores = (block.stacked(columns) - means) / deviations
            known = np.isfinite(scores)
            scores[~known] = 0
            present = known * block.weights
            weights += known.astype(np.float64) @ present.T
            sums += scores @ present.T
            squares += (scores * scores) @ present.T
            products += scores @ (scores * block.weights).T
        spreads = squares - sums * sums / weights
        spreads[spreads <= 1e-12 * squares] = np.nan
        r = (products - sums * sums.T / weights) / np.sqrt(spreads * spreads.T)
    return np.clip(r, -1, 1), weights


@dataclass(frozen=True, eq=False)
class CrossCounts:
    """The cells of a contingency table that hold anything, on the rows that have both labels."""

    rows: Indices
    columns: Indices
    observed: Floats

    @classmethod
    def of(cls, data: Dataset, first: Indices, second: Indices) -> "CrossCounts":
        """From two columns' codes."""
        width = int(second.max(initial=0)) + 2
        cells = (first + 1).astype(np.intp) * width + (second + 1)
        weights = data.weights if data.is_weighted else None
        if cells.max(initial=0) < min(_MOST_DENSE_CELLS, 100 * len(cells)):
            counts = np.bincount(cells, weights)
            places = np.arange(len(counts))
        else:
            places, numbers = np.unique(cells, return_inverse=True)
            counts = np.bincount(numbers, weights)
        rows, columns = (np.array(np.divmod(places, width)) - 1).astype(np.int32)
        kept = (rows >= 0) & (columns >= 0) & (counts > 0)
        return cls(rows[kept], columns[kept], counts[kept].astype(np.float64))

    @property
    def margins(self) -> tuple[Floats, Floats]:
        down, across = (np.bincount(codes, self.observed) for codes in (self.rows, self.columns))
        return down.astype(np.float64), across.astype(np.float64)

    @property
    def shape(self) -> tuple[int, int]:
        """The labels that occur on each side."""
        down, across = self.margins
        return int(np.count_nonzero(down)), int(np.count_nonzero(across))

    @property
    def freedom(self) -> int:
        return math.prod(max(size - 1, 0) for size in self.shape)

    @property
    def chi_squared(self) -> float:
        """Σ(o − e)²/e, rearranged so that the empty cells need not be visited."""
        down, across = self.margins
        ratios = self.observed**2 / (down[self.rows] * across[self.columns])
        return max(float(self.observed.sum() * (ratios.sum() - 1)), 0.0)

    @property
    def cramers_v(self) -> float:
        if not self.freedom:
            return math.nan
        return math.sqrt(self.chi_squared / (float(self.observed.sum()) * (min(self.shape) - 1)))

    @property
    def p_value(self) -> float:
        from scipy.special import chdtrc

        return float(chdtrc(self.freedom, self.chi_squared)) if self.freedom else math.nan
