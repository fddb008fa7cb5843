"""The silhouette (Rousseeuw, 1987): how much nearer a row is to its cluster than to the next."""

import math

import numpy as np

from algorithms.clusterers.base import Clusterer, cluster_groups
from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import Message
from algorithms.data.dataset import Dataset
from algorithms.distances.base import Distance
from algorithms.distances.minkowski import EuclideanDistance
from algorithms.schemes.options import settings_of
from algorithms.stats.describe import imputed, typical_values
from algorithms.views.plot import Axis, Bars, Guide, Plot

MAX_ROWS = 1_000
_MAX_DIFFERENCES = 19_000_000  # a wide table gets a smaller sample
_MIN_ROWS = 200


def distance_of(scheme: Clusterer) -> Distance:
    """The scheme's own distance, or that of a scheme inside it, or else Euclidean."""
    values = [getattr(scheme, setting.field) for setting in settings_of(type(scheme))]
    for value in values:
        if isinstance(value, Distance):
            return value
    inner = (value for value in values if isinstance(value, Clusterer))
    return next(map(distance_of, inner), EuclideanDistance())


class Silhouettes:
    """Scores clusterings of one table, all on the same rows: a fixed sample if it is large."""

    def __init__(self, data: Dataset, distance: Distance, scaled_by: Dataset | None = None) -> None:
        most = max(_MIN_ROWS, min(MAX_ROWS, math.isqrt(_MAX_DIFFERENCES // len(data.columns))))
        self.rows, self.sampled = np.arange(len(data), dtype=np.int32), len(data) > most
        if self.sampled:
            self.rows = np.sort(np.random.default_rng(1).choice(self.rows, most, replace=False))
        sample = data.take(self.rows)
        space = distance.train(data if scaled_by is None else scaled_by)
        points = space.points(imputed(sample, typical_values(sample)))
        self._distances, self._weights = space.table(points, points), sample.weights
        np.fill_diagonal(self._distances, 0)

    def widths(self, clusters: Indices) -> Floats:
        """(b − a) / max(a, b) for each row used; NaN for noise, or if there is only one cluster."""
        codes = clusters[self.rows]
        used = np.unique(codes[(codes >= 0) & (self._weights > 0)])
        if len(used) < 2:
            return np.full(len(codes), np.nan)
        own = codes[:, None] == used
        members = own * self._weights[:, None]
        totals = members.sum(axis=0) - members
        means = self._distances @ members / np.where(totals > 0, totals, np.nan)
        inside = np.where(own, means, 0).sum(axis=1)
        outside = np.where(own, np.inf, means).min(axis=1)
        with np.errstate(all="ignore"):
            # A row alone in its cluster scores 0.
            widths = np.nan_to_num((outside - inside) / np.maximum(inside, outside))
        return np.where(own.any(axis=1), widths, np.nan)

    def mean(self, widths: Floats) -> float:
        known = ~np.isnan(widths)
        weights = self._weights[known]
        return float(np.average(widths[known], weights=weights)) if known.any() else math.nan

    def score(self, clusters: Indices) -> float:
        return self.mean(self.widths(clusters))

    def plot(self, widths: Floats, clusters: Indices, count: int) -> Plot:
        codes, mean = clusters[self.rows], self.mean(widths)
        order = np.lexsort((-widths, codes))
        order = order[~np.isnan(widths[order])]
        gaps = np.cumsum(np.diff(codes[order], prepend=codes[order[:1]]) > 0)
        positions = np.arange(len(order)) + gaps * (1.0 + len(order) // 100)
        rows = Message("Rows, by cluster")
        if self.sampled:
            rows = Message("A sample of {count} rows, by cluster", count=len(self.rows))
        bars = Bars(positions, widths[order], 1.0, groups=cluster_groups(codes[order], count))
        guide = Guide(y=mean, name=Message("Mean {value}", value=mean))
        return Plot(Message("Silhouette"), Axis(rows), Axis(Message("Silhouette")), (bars, guide))
