"""Pearson's correlation: r = Σ w(x − x̄)(y − ȳ) / √(Σ w(x − x̄)² Σ w(y − ȳ)²), from −1 to 1."""

import math

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.parallel import parallel_map
from algorithms.data.dataset import Dataset
from algorithms.stats.describe import KnownValues

_BLOCK_CELLS = 250_000


def correlation(x: Floats, y: Floats, weights: Floats) -> float:
    """r of two columns without missing values. As in Weka, it is 0 where either does not vary."""
    if not weights.any():
        return math.nan
    if x.min() == x.max() or y.min() == y.max():
        return 0.0
    with np.errstate(all="ignore"):
        x, y = (side - np.average(side, weights=weights) for side in (x, y))
        x, y = x / abs(x).max(), y / abs(y).max()  # so that no square overflows
        spread = (weights @ x**2) * (weights @ y**2)
        return float(weights @ (x * y) / math.sqrt(spread)) if spread else 0.0


def correlations(data: Dataset, columns: list[int]) -> tuple[Floats, Floats]:
    """r for each pair, on the rows that have both, and the weight of those rows.

    Both are square, with a row for each of `columns`. r is NaN where either does not vary.
    """

    def scale(column: int) -> tuple[float, float]:
        known = KnownValues.of(data, column)
        return known.mean, known.deviation or 1.0

    means, deviations = np.array(parallel_map(scale, columns)).reshape(-1, 2).T[:, :, None]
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
