"""The mean, the median and other figures of every group at once."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.core.arrays import Floats, Indices, stable_argsort
from algorithms.core.messages import N_
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.filters.grouping import first_rows, group_numbers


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
