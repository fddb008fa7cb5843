"""Grouping and sorting rows, and the statistics of every group at once.

pandas is imported inside the functions, since that takes longer than a lab-sized run.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import N_
from algorithms.core.stored import Choice
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.filters.columns import map_labels

if TYPE_CHECKING:
    from pandas.api.typing import SeriesGroupBy


def sort_key(data: Dataset, column: int) -> Floats:
    """A column whose numbers sort and match as its cells do: strings by their text."""
    attribute = data.attributes[column]
    if attribute.kind is not Kind.STRING:
        return data.columns[column]
    places = {text: place for place, text in enumerate(sorted(set(attribute.labels)))}
    return map_labels(data, column, [places[text] for text in attribute.labels])


def sorted_groups(keys: Sequence[Floats], rows: int) -> Indices:
    """Each row's group, numbered in ascending order of the keys. Missing is a key too, the last."""
    import pandas as pd

    frame = pd.DataFrame(dict(enumerate(keys or [np.zeros(rows)])), copy=False)
    return frame.groupby(list(frame), dropna=False).ngroup().to_numpy().astype(np.int32)


def groups_as_met(keys: Iterable[Floats], rows: int) -> Indices:
    """Each row's group, numbered in order of first appearance. Missing is a key too."""
    import pandas as pd

    groups, bound, is_numbered = np.zeros(rows, dtype=np.int64), 1, True
    for key in keys:
        codes, distinct = pd.factorize(key, use_na_sentinel=False)
        is_numbered = bound == 1
        groups, bound = groups * len(distinct) + codes, bound * len(distinct)
        if bound > 2**32:  # the next key could overflow
            groups, combinations = pd.factorize(groups)
            bound, is_numbered = len(combinations), True
        if is_numbered and bound == rows:  # every row is alone, whatever the other keys hold
            break
    return (groups if is_numbered else pd.factorize(groups)[0]).astype(np.int32)


def first_rows(groups: Indices) -> Indices:
    """The first row of each group."""
    first = np.full(groups.max(initial=-1) + 1, len(groups), dtype=np.int32)
    np.minimum.at(first, groups, np.arange(len(groups), dtype=np.int32))
    return first


def sorted_rows(data: Dataset, columns: Sequence[int], *, descending: bool = False) -> Indices:
    """The row numbers in sorted order. Missing comes last, and equal rows keep their order."""
    keys = [-sort_key(data, i) if descending else sort_key(data, i) for i in columns]
    return (np.lexsort(keys[::-1]) if keys else np.arange(len(data))).astype(np.int32)


class Statistic(Choice):
    MEAN = "mean", N_("Mean")
    SUM = "sum", N_("Sum")
    MEDIAN = "median", N_("Median")
    MIN = "min", N_("Minimum")
    MAX = "max", N_("Maximum")
    DEVIATION = "deviation", N_("Standard deviation")


@dataclass(frozen=True)
class GroupedValues:
    """The known cells of one column, with the weight and the group (0 to `count` − 1) of each."""

    values: Floats
    weights: Floats
    groups: Indices
    count: int

    @classmethod
    def known(cls, data: Dataset, column: int, groups: Indices, count: int) -> "GroupedValues":
        rows = ~np.isnan(data.columns[column])
        return cls(data.columns[column][rows], data.weights[rows], groups[rows], count)

    def figure(self, figure: Statistic) -> Floats:
        """The weighted statistic of each group; NaN for a group with no cells."""
        if figure is Statistic.MEDIAN:
            return self._medians()
        if figure in (Statistic.MIN, Statistic.MAX):
            return np.asarray(self._grouped(self.values).agg(figure.value))
        sizes = self._sums(1.0)
        with np.errstate(all="ignore"):
            sums = self._sums(self.values)
            if figure is Statistic.SUM:
                return np.where(sizes > 0, sums, np.nan)
            if figure is Statistic.MEAN:
                return sums / sizes
            squares = self._sums((self.values - (sums / sizes)[self.groups]) ** 2)
            return np.where(sizes > 1, np.sqrt(squares / (sizes - 1)), np.nan)

    def modes(self) -> Floats:
        """The label of greatest weight in each group; the first on a tie."""
        import pandas as pd

        width = int(self.values.max(initial=0)) + 1
        pairs, distinct = pd.factorize(self.groups * np.int64(width) + self.values.astype(np.int64))
        groups, labels = np.divmod(distinct, width)
        totals = GroupedValues(
            labels, np.bincount(pairs, self.weights).astype(float), groups, self.count
        )
        best = totals.weights == totals._grouped(totals.weights).transform("max").to_numpy()
        return np.asarray(totals._grouped(np.where(best, labels, np.nan)).min())

    def _sums(self, values: Floats | float) -> Floats:
        """Weighted, which pandas does not offer."""
        return np.bincount(self.groups, values * self.weights, self.count).astype(np.float64)

    def _medians(self) -> Floats:
        """Midway between the first value that reaches half the weight and the first past it."""
        if (self.weights == 1).all():
            return np.asarray(self._grouped(self.values / 2).median() * 2)  # halves cannot overflow
        order = np.argsort(self.values)
        cells = GroupedValues(
            self.values[order], self.weights[order], self.groups[order], self.count
        )
        running = np.asarray(cells._grouped(cells.weights).cumsum())
        half = cells._grouped(running).transform("last").to_numpy() / 2
        lower, upper = (
            cells._grouped(np.where(reached, cells.values, np.nan)).first().to_numpy()
            for reached in (running >= half, running > half)
        )
        return np.asarray(lower / 2 + np.fmax(lower, upper) / 2)

    def _grouped(self, values: Floats) -> "SeriesGroupBy[float, int]":
        import pandas as pd

        groups = pd.Categorical.from_codes(self.groups, pd.RangeIndex(self.count), validate=False)
        return pd.Series(values, copy=False).groupby(pd.Series(groups), observed=False)
