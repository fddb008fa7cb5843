"""Choosing the two attributes on which groups of rows are easiest to tell apart."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from algorithms.core.arrays import Floats, Indices
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.stats.contingency import cross_table

_ROWS_USED = 5_000
_CANDIDATES = 6
_BINS = 5
_SPARSE_COLUMNS_TRIED = 200
_MOST_LABELS = 12
_NOMINAL_WORTH = 0.6  # jittered labels make a poorer picture than numbers


def informative_axes(
    data: Dataset, groups: Indices, among: Sequence[int] | None = None
) -> tuple[int, int]:
    """The pair, among the inputs, whose coarse grid best predicts the group. -1 is no group."""
    usable = [
        column
        for column in (data.inputs if among is None else among)
        if data.attributes[column].kind is not Kind.STRING
    ]
    if data.is_held_sparse:
        usable = fullest(data, usable, _SPARSE_COLUMNS_TRIED)
    rows = np.flatnonzero(groups >= 0)
    rows = rows[:: len(rows) // _ROWS_USED + 1]
    if len(usable) <= 2 or not len(rows):
        spare = [*usable, *(i for i in reversed(range(len(data.attributes))) if i not in usable)]
        return spare[0], spare[min(1, len(spare) - 1)]
    codes = np.unique(groups[rows], return_inverse=True)[1].astype(np.int32)
    bins = {column: _binned(data, column, data.columns[column][rows]) for column in usable}

    def worth(*columns: int) -> float:
        cells = sum(bins[column] * (_MOST_LABELS + 1) ** i for i, column in enumerate(columns))
        drawn = np.logical_and.reduce([bins[column] > 0 for column in columns])
        nominal = sum(data.attributes[column].is_nominal for column in columns)
        return _purity_gain(np.asarray(cells)[drawn], codes[drawn]) * _NOMINAL_WORTH**nominal

    candidates = sorted(usable, key=worth, reverse=True)[:_CANDIDATES]
    x, y = max(combinations(candidates, 2), key=lambda pair: worth(*pair))
    return x, y


def fullest(data: Dataset, columns: Sequence[int], most: int) -> list[int]:
    """Those with the most cells other than 0, in their own order. A rare word draws one dot."""
    kept = np.argsort(-data.listed(columns).sizes, kind="stable")[:most]
    return [columns[place] for place in np.sort(kept)]


def _binned(data: Dataset, column: int, values: Floats) -> Indices:
    """Bin 0 is for missing values, which cannot be drawn."""
    known = np.sort(values[~np.isnan(values)])
    if data.attributes[column].is_nominal:
        bins = np.minimum(values + 1, _MOST_LABELS)
    else:
        cuts = known[np.arange(1, _BINS) * len(known) // _BINS] if len(known) else known
        bins = np.searchsorted(cuts, values) + 1.0
    return np.where(np.isnan(values), 0, bins).astype(np.int32)


def _purity_gain(cells: Indices, groups: Indices) -> float:
    """The fall in Gini impurity, times the rows."""
    shape = int(cells.max(initial=0)) + 1, int(groups.max(initial=0)) + 1
    table = cross_table(cells, groups, shape)
    within = ((table**2).sum(axis=1) / np.maximum(table.sum(axis=1), 1)).sum()
    return float(within - (table.sum(axis=0) ** 2).sum() / max(table.sum(), 1))
