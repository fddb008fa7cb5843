"""Filters that only choose among the training rows. Later rows pass through untouched."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Indices, flagged
from algorithms.core.messages import Message
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter, FilterChain, FittedFilter, Names, blanked
from algorithms.stats.describe import label_weights
from algorithms.views.base import View
from algorithms.views.table import Cell, Rows, Table

_MAX_REMOVED_SHOWN = 1_000


@dataclass(frozen=True, kw_only=True)
class RowFilter(Filter):
    @abstractmethod
    def rows(self, data: Dataset) -> Indices:
        """The rows to keep, in their new order."""

    @property
    def filters_second_batch(self) -> bool:
        """Whether the second file in batch mode loses rows too."""
        return False

    def train(self, data: Dataset) -> FittedFilter:
        return ChosenRows(data.header, self)


@dataclass(frozen=True, eq=False)
class ChosenRows(FittedFilter, tag="removewithvalues/1"):
    reads = ()

    chooser: RowFilter

    def transform(self, data: Dataset) -> Dataset:
        return data

    def kept_rows(self, data: Dataset) -> Indices:
        return self.chooser.rows(data)

    def transform_training(self, data: Dataset) -> Dataset:
        return data.take(self.kept_rows(data))

    def second_batch(self, rows: Dataset) -> Dataset:
        if self.chooser.filters_second_batch:
            return self.transform_training(self.matched(rows))
        return self.apply(rows)

    def for_later_rows(self, unused: Names = frozenset()) -> FittedFilter:
        """Without the chooser, whose options may name the rows that went."""
        return FilterChain(blanked(self.header, unused), ())

    def views(self, data: Dataset) -> list[View]:
        kept = self.kept_rows(data)
        views: list[View] = [row_counts(data, kept)]
        removed = np.ones(len(data), dtype=bool)
        removed[kept] = False
        if removed.any():
            title = Message("Removed rows")
            if np.count_nonzero(removed) > _MAX_REMOVED_SHOWN:
                title = Message("The first {count} removed rows", count=_MAX_REMOVED_SHOWN)
            views.append(Rows(title, data.take(flagged(removed)[:_MAX_REMOVED_SHOWN])))
        return views


def row_counts(data: Dataset, rows: Indices) -> Table:
    """The rows of each class, in all the data and among `rows`."""
    lines: list[tuple[Cell, ...]] = []
    if data.class_index is not None and data.class_count > 1:
        classes = data.select([data.class_index])
        old, new = (label_weights(each, 0).tolist() for each in (classes, classes.take(rows)))
        lines += zip(data.class_attribute.labels, old, new, strict=False)
    lines.append((Message("All rows"), len(data), len(rows)))
    headers = (Message("Class"), Message("Before"), Message("After"))
    return Table.of_rows(Message("Report"), headers, lines)
