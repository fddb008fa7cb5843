"""Sorting rows, and finding those that agree on some attributes."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Floats, Indices, stable_argsort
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
