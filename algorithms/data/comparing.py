"""Whether two tables hold the same data."""

from dataclasses import replace

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset


def same_table(one: Dataset, other: Dataset) -> bool:
    """By attributes, cells and weights; not by name, class, or the way that dates are written."""
    return (
        _declared(one) == _declared(other)
        and _same_values(one.weights, other.weights)
        and all(map(_same_cells, one.attributes, one.columns, other.attributes, other.columns))
    )


def _declared(data: Dataset) -> list[Attribute]:
    return [replace(each, date_format="") for each in data.header.attributes]


def _same_cells(attribute: Attribute, cells: Floats, other: Attribute, others: Floats) -> bool:
    if attribute.kind is not Kind.STRING or attribute.labels == other.labels:
        return _same_values(cells, others)
    # Texts are numbered in the order of reading, which a sort or a deletion leaves behind.
    return list(map(attribute.text, cells)) == list(map(other.text, others))


def _same_values(one: Floats, other: Floats) -> bool:
    return one is other or np.array_equal(one, other, equal_nan=True)
