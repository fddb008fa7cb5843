"""Several filters as one."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter, FittedFilter, Names, applied, blanked
from algorithms.schemes.options import Option


@dataclass(frozen=True, eq=False)
class FilterChain(FittedFilter, tag="multifilter/1"):
    filters: tuple[FittedFilter, ...]

    def transform(self, data: Dataset) -> Dataset:
        for fitted in self.filters:
            data = fitted.transform(data.with_class(fitted.header.class_index))
        return data

    def transform_training(self, data: Dataset) -> Dataset:
        for fitted in self.filters:
            data = fitted.transform_training(data.with_class(fitted.header.class_index))
        return data

    def second_batch(self, rows: Dataset) -> Dataset:
        for fitted in self.filters:
            rows = fitted.second_batch(rows)
        return rows

    def unread(self, later: Names) -> Names:
        for fitted in reversed(self.filters):
            later = fitted.unread(later)
        return later

    def for_later_rows(self, later: Names = frozenset()) -> FittedFilter:
        filters = []
        for fitted in reversed(self.filters):
            filters.append(fitted.for_later_rows(later))
            later = fitted.unread(later)
        return FilterChain(blanked(self.header, later), tuple(reversed(filters)))


def chained(schemes: Iterable[Filter], data: Dataset) -> tuple[FilterChain, Dataset]:
    """Fit each filter on what the one before gives. Returns the last one's rows too."""
    header, filters = data.header, []
    for scheme in schemes:
        step = applied(scheme, data)
        filters.append(step.fitted)
        data = step.after
    return FilterChain(header, tuple(filters)), data


@dataclass(frozen=True, kw_only=True)
class MultiFilter(Filter):
    summary = N_("Apply several filters, one after another.")
    help = N_("Use it where one filter is asked for, as in FilteredClassifier.")

    filters: Annotated[
        tuple[Filter, ...], Option("-F", "filters", N_("A filter and its options"), common=True)
    ] = ()

    @property
    def flatters(self) -> bool:
        return any(scheme.flatters for scheme in self.filters)

    def train(self, data: Dataset) -> FittedFilter:
        return chained(self.filters, data)[0]


@dataclass(frozen=True, kw_only=True)
class AllFilter(Filter):
    summary = N_("Let everything through unchanged.")
    help = N_("Use it where a filter is asked for and none is wanted.")

    def train(self, data: Dataset) -> FittedFilter:
        return FilterChain(data.header, ())
