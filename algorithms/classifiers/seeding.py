"""Several of Weka's learners seed their random numbers with the text of one training row."""

import math

from algorithms.core.arrays import Indices
from algorithms.core.formats import rounded
from algorithms.core.java_hash import java_hash
from algorithms.core.java_random import JavaRandom
from algorithms.data.arff.dates import date_pattern
from algorithms.data.arff.writer import quote
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.timestamps import FIRST, LAST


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
            cells[place] = _weka_cell(attribute, value)
    if data.sparse:
        return "{" + ",".join(f"{place} {cell}" for place, cell in cells.items()) + "}"
    return ",".join(cells.values())


def _weka_cell(attribute: Attribute, value: float) -> str:
    if attribute.kind is Kind.NUMERIC:
        return rounded(value, 6)
    pattern = date_pattern(attribute.date_format) if attribute.kind is Kind.DATE else None
    return quote(
        pattern.spelled(value) if pattern and FIRST <= value <= LAST else attribute.text(value)
    )
