"""Making every row count once."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter, FittedFilter


@dataclass(frozen=True, eq=False)
class EqualWeights(FittedFilter, tag="equal-weights/1"):
    def transform(self, data: Dataset) -> Dataset:
        return data.with_weights(np.ones(len(data)))

    @property
    def reads(self) -> tuple[int, ...]:
        return ()


@dataclass(frozen=True, kw_only=True)
class RemoveWeights(Filter):
    summary = N_("Give every row a weight of 1.")
    help = N_("Use it before a scheme that cannot take weighted rows.")

    def train(self, data: Dataset) -> FittedFilter:
        return EqualWeights(data.header)
