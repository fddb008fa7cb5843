"""Sorting rows, and finding those that agree on some attributes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Floats, Indices, stable_argsort
from algorithms.core.messages import N_
from algorithms.core.stored import Choice
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.filters.columns import looked_up

_LARGEST_KEY = 2**62


def ranks(values: Floats) -> tuple[NDArray[np.intp], int]:
    """Each value's place among the distinct values, and their number. Missing is one, the last."""
    # NaN slows a sort, so it is set aside first.
    known = ~np.isnan(values)
    distinct, codes = np.unique(values[known], return_inverse=True)
    places = np.full(len(values), len(distinct))
    places[known] = codes
    return places, len(distinct) + 1


def comparable(data: Dataset, column: int) -> Floats:
    """A column whose numbers sort and match as its cells do: strings by their text."""
    attribute = data.attributes[column]
    if attribute.kind is not Kind.STRING:
        return data.columns[column]
    places = {text: place for place, text in enumerate(sorted(set(attribute.labels)))}
    return looked_up(data, column, [places[text] for text in attribute.labels])


def group_numbers(columns: Iterable[Floats], rows: int) -> tuple[Indices, int]:
    """A number for each row, equal where all the columns are, in their order; and the groups."""
    keys, size = np.zeros(rows, dtype=np.intp), 1
    for values in columns:
        places, count = ranks(values)
        if size * count > _LARGEST_KEY:
            keys, size = _compacted(keys, size)
            if size == rows:  # every row is apart already
                break
        keys, size = keys * count + places, size * count
    keys, size = _compacted(keys, size)
    return keys.astype(np.int32), size


def groups_of(data: Dataset, columns: Sequence[int]) -> tuple[Indices, int]:
    return group_numbers((comparable(data, column) for column in columns), len(data))


def first_rows(groups: Indices, count: int) -> Indices:
    """The first row of each group."""
    first = np.full(count, len(groups), dtype=np.int32)
    np.minimum.at(first, groups, np.arange(len(groups), dtype=np.int32))
    return first


def sorted_rows(data: Dataset, columns: Sequence[int], *, descending: bool = False) -> Indices:
    keys = (-comparable(data, i) if descending else comparable(data, i) for i in columns)
    return stable_argsort(group_numbers(keys, len(data))[0])


def _compacted(keys: NDArray[np.intp], size: int) -> tuple[NDArray[np.intp], int]:
    if size > 4 * len(keys):
        distinct, numbers = np.unique(keys, return_inverse=True)
        return numbers, len(distinct)
    present = np.bincount(keys, minlength=size) > 0
    return (np.cumsum(present) - 1)[keys], int(np.count_nonzero(present))


class GroupFigure(Choice):
    MEAN = "mean", N_("Mean")
    SUM = "sum", N_("Sum")
    MEDIAN = "median", N_("Median")
    MIN = "min", N_("Minimum")
    MAX = "max", N_("Maximum")
    DEVIATION = "deviation", N_("Standard deviation")


def group_sums(groups: Indices, values: Floats, count: int) -> Floats:
    return np.bincount(groups, values, count).astype(np.float64)


@dataclass(frozen=True)
class GroupCells:
    """The known cells of one column, and the group of each."""

    values: Floats
    weights: Floats
    groups: Indices
    count: int

    @classmethod
    def known(cls, data: Dataset, column: int, groups: Indices, count: int) -> "GroupCells":
        rows = ~np.isnan(data.columns[column])
        return cls(data.columns[column][rows], data.weights[rows], groups[rows], count)

    def figure(self, figure: GroupFigure) -> Floats:
        """NaN for a group with no cells."""
        if figure is GroupFigure.MEDIAN:
            return self._medians()
        if figure in (GroupFigure.MIN, GroupFigure.MAX):
            extremes = np.full(self.count, np.nan)
            (np.fmin if figure is GroupFigure.MIN else np.fmax).at(
                extremes, self.groups, self.values
            )
            return extremes
        sizes = group_sums(self.groups, self.weights, self.count)
        with np.errstate(all="ignore"):
            sums = group_sums(self.groups, self.values * self.weights, self.count)
            if figure is GroupFigure.SUM:
                return np.where(sizes > 0, sums, np.nan)
            if figure is GroupFigure.MEAN:
                return sums / sizes
            squares = (self.values - (sums / sizes)[self.groups]) ** 2 * self.weights
            variances = group_sums(self.groups, squares, self.count) / (sizes - 1)
            return np.where(sizes > 1, np.sqrt(variances), np.nan)

    def modes(self) -> Floats:
        """The first label on a tie."""
        pairs, count = group_numbers(
            [self.groups.astype(np.float64), self.values], len(self.values)
        )
        first, sizes = first_rows(pairs, count), group_sums(pairs, self.weights, count)
        groups, labels = self.groups[first], self.values[first]
        best = sizes == replace(self, values=sizes, groups=groups).figure(GroupFigure.MAX)[groups]
        return replace(self, values=labels[best], groups=groups[best]).figure(GroupFigure.MIN)

    def _medians(self) -> Floats:
        by_value = np.argsort(self.values)
        order = by_value[stable_argsort(self.groups[by_value])]
        ends = np.cumsum(np.bincount(self.groups, minlength=self.count))
        starts = ends - np.bincount(self.groups, minlength=self.count)
        below = np.append(0.0, np.cumsum(self.weights[order]))
        halves, values = (below[starts] + below[ends]) / 2, np.append(self.values[order], np.nan)
        lower, upper = (
            values[np.clip(np.searchsorted(below, halves, side) - 1, starts, ends - 1)]
            for side in ("left", "right")
        )
        return np.where(ends > starts, lower / 2 + upper / 2, np.nan)
