"""What a classifier said of each test row."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from algorithms.core.arrays import Flags, Floats, Indices
from algorithms.core.stored import Stored
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import with_row_names
from algorithms.stats.probability import likeliest


@dataclass(frozen=True, eq=False)
class Predictions(Stored, tag="evaluation.predictions/1"):
    """The tested `rows` of `data`, in the order tested, fold after fold."""

    data: Dataset
    rows: Indices
    distributions: Floats
    fold_sizes: tuple[int, ...]
    priors: Floats  # for each fold, what its training rows would predict with no attributes

    @cached_property
    def actual(self) -> Floats:
        return self.data.target[self.rows]

    @cached_property
    def weights(self) -> Floats:
        return self.data.weights[self.rows] if self.data.is_weighted else np.ones(len(self.rows))

    @cached_property
    def predicted(self) -> Floats:
        """A class index or a number; NaN where the row is unclassified."""
        if not self.is_nominal:
            return self.distributions[:, 0]
        best = likeliest(self.distributions)
        return np.where(best < 0, np.nan, best)

    @cached_property
    def labelled(self) -> Flags:
        return ~np.isnan(self.actual)

    @property
    def is_nominal(self) -> bool:
        return self.data.class_attribute.is_nominal

    def named_by(self, source: Dataset, header: Dataset) -> "Predictions":
        """With the identifiers of `source`, which has the rows of `data`, for a model's header."""
        return replace(self, data=with_row_names(source, self.data, header))

    def in_data_order(self, values: Floats) -> Floats:
        """Spread one value for each tested row over all rows of `data`; NaN for the untested."""
        spread = np.full(len(self.data), np.nan)
        spread[self.rows] = values
        return spread


def fold_priors(data: Dataset) -> Callable[[Indices, Indices], Floats]:
    """`prior_of` a fold's training rows, given them and all the other rows."""
    if data.is_weighted or not data.class_attribute.is_nominal:
        return lambda train, _test: prior_of(data, train)
    codes = data.codes(data.index_of(data.class_attribute.name)) + 1  # 0 is unknown
    totals = np.bincount(codes, minlength=data.class_count + 1)

    def prior(_train: Indices, test: Indices) -> Floats:
        counts = (totals - np.bincount(codes[test], minlength=len(totals)))[1:] + 1.0
        return np.asarray(counts / counts.sum())

    return prior


def prior_of(data: Dataset, rows: Indices | slice = slice(None)) -> Floats:
    """The smoothed class shares, or the mean, that relative errors are measured against."""
    target = data.target[rows]
    weights = data.weights[rows] if data.is_weighted else None
    if data.missing_counts[data.index_of(data.class_attribute.name)]:
        known = ~np.isnan(target)
        target, weights = target[known], None if weights is None else weights[known]
    if data.class_attribute.is_nominal:
        counts = np.bincount(target.astype(np.intp), weights, data.class_count) + 1.0
        return np.asarray(counts / counts.sum())
    if not len(target) or (weights is not None and not weights.any()):
        return np.zeros(1)
    return np.array([np.average(target, weights=weights)])
