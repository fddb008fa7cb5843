"""Several of Weka's learners seed their random numbers with the text of one training row."""

import math

import numpy as np

from algorithms.core.arrays import Indices
from algorithms.core.formats import rounded
from algorithms.core.java_random import JavaRandom
from algorithms.data.arff.writer import quote
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset


class RowSeeds:
    """Makes such generators for one table, and spells each row at most once."""

    def __init__(self, data: Dataset) -> None:
        self._data, self._hashes = data, dict[int, int]()

    def random(self, seed: int, rows: Indices | None = None) -> JavaRandom:
        """The generator of a learner that was given these rows, in this order; or all of them."""
        count = len(self._data if rows is None else rows)
        if not count:
            return JavaRandom(seed)
        place = JavaRandom(seed).next_int(count)
        row = place if rows is None else int(rows[place])
        if row not in self._hashes:
            self._hashes[row] = java_hash(_weka_line(self._data, row))
        return JavaRandom(seed + self._hashes[row])


def _weka_line(data: Dataset, row: int) -> str:
    """The row as Weka spells it, to six decimals."""
    if data.is_held_sparse:
        data, row = data.take([row]), 0
    cells = {}
    for place, (attribute, column) in enumerate(zip(data.attributes, data.columns, strict=True)):
        value = float(column[row])
        if math.isnan(value):
            cells[place] = "?"
        elif value or not data.sparse or attribute.kind is Kind.STRING:
            numeric = attribute.kind is Kind.NUMERIC
            cells[place] = rounded(value, 6) if numeric else quote(attribute.text(value))
    if data.sparse:
        return "{" + ",".join(f"{place} {cell}" for place, cell in cells.items()) + "}"
    return ",".join(cells.values())


def java_hash(text: str) -> int:
    units = np.frombuffer(text.encode("utf-16-le", "surrogatepass"), "<u2")[::-1]
    powers = np.full(len(units), 31, dtype=np.int32)
    powers[:1] = 1
    return int((powers.cumprod(dtype=np.int32) * units).sum(dtype=np.int32))
