"""Filters that learn nothing: their options alone say what becomes of a table."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter, FilterChain, FittedFilter, Names, blanked


@dataclass(frozen=True, kw_only=True)
class DirectFilter(Filter):
    # True if later rows pass through untouched, as they do where noise is added.
    training_only: ClassVar[bool] = False

    @abstractmethod
    def changed(self, data: Dataset) -> Dataset:
        """In later rows, no cell may be computed from another column."""

    def train(self, data: Dataset) -> FittedFilter:
        return DirectChange(data.header, self)


@dataclass(frozen=True, eq=False)
class DirectChange(FittedFilter, tag="addnoise.direct-change/1"):
    reads = ()

    scheme: DirectFilter

    def transform(self, data: Dataset) -> Dataset:
        return data if self.scheme.training_only else self.scheme.changed(data)

    def transform_training(self, data: Dataset) -> Dataset:
        return self.scheme.changed(data)

    def for_later_rows(self, unused: Names = frozenset()) -> FittedFilter:
        if self.scheme.training_only:
            return FilterChain(blanked(self.header, unused), ())
        return super().for_later_rows(unused)
