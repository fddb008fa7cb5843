"""Turning dates into numbers and back, and changing how they are written."""

import re
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.messages import N_
from algorithms.data.arff.dates import DEFAULT_PATTERN
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.data.row_writer import check_dates
from algorithms.data.timestamps import DAY, is_time_pattern
from algorithms.filters.attributes.conversions import CellsAsNumbers
from algorithms.filters.base import Filter
from algorithms.filters.columns import ChangedColumns, ColumnChange, NewColumn
from algorithms.filters.options import (
    DATE_FORMAT,
    AttributeRange,
    Inverted,
    OneAttribute,
    checked_pattern,
    chosen_columns,
    position_of_kind,
)
from algorithms.schemes.accepts import NUMERIC

# NumPy's units from the finest, with the letters of a format that show each.
_UNITS = {"ms": "S", "s": "s", "m": "m", "h": "HhKka", "D": "dDEuFwW", "M": "ML"}


@dataclass(frozen=True, eq=False)
class CellsAsDates(ColumnChange, tag="numerictodate/1"):
    date_format: str
    shortened: bool  # whether a date loses what the format does not show

    def outputs(self, data: Dataset) -> list[NewColumn]:
        old, values = data.attributes[self.column], data.columns[self.column]
        attribute = replace(old, kind=Kind.DATE, date_format=self.date_format)
        check_dates(attribute, values)
        if self.shortened:
            known, values = ~np.isnan(values), values.copy()
            values[known] = self._as_written(values[known])
        return [(attribute, values)]

    def _as_written(self, values: Floats) -> Floats:
        letters = set(re.sub("'[^']*'|[^A-Za-z]", "", self.date_format))
        unit = next((unit for unit, shown_by in _UNITS.items() if letters & set(shown_by)), "Y")
        moments = values.astype("datetime64[ms]").astype(f"datetime64[{unit}]")
        values = moments.astype("datetime64[ms]").astype(np.float64)
        if is_time_pattern(self.date_format):
            values %= DAY
        if "yyyy" in self.date_format and letters == set("yMdHmsS"[: len(letters)]):
            return values
        # Few are still distinct, so spelling each is quick.
        pattern = checked_pattern(self.date_format)
        distinct, places = np.unique(values, return_inverse=True)
        return pattern.parse(list(map(pattern.spelled, distinct.tolist())))[places]


@dataclass(frozen=True, kw_only=True)
class DateToNumeric(Filter):
    """Changes date attributes to numeric ones with the same values."""

    summary = N_("Make dates into numbers: milliseconds since 1970.")
    help = N_("A date is taken as written, in no time zone. Divide by 86400000 for days.")

    attributes: AttributeRange = "first-last"
    invert: Inverted = False

    def train(self, data: Dataset) -> ChangedColumns:
        columns = chosen_columns(
            data, self.attributes, {Kind.DATE}, invert=self.invert, class_too=True
        )
        return ChangedColumns(data.header, tuple(map(CellsAsNumbers, columns)))


@dataclass(frozen=True, kw_only=True)
class NumericToDate(Filter):
    """Changes numeric attributes to date ones with the same values."""

    summary = N_("Make numbers into dates, counting milliseconds since 1970.")
    help = N_("For a Unix time in seconds, first multiply by 1000 with MathExpression.")

    attributes: AttributeRange = "first-last"
    invert: Inverted = False
    date_format: Annotated[str, DATE_FORMAT] = DEFAULT_PATTERN

    def check_options(self) -> None:
        checked_pattern(self.date_format)

    def train(self, data: Dataset) -> ChangedColumns:
        return ChangedColumns.learnt(
            data,
            lambda column: CellsAsDates(column, self.date_format, shortened=False),
            chosen_columns(data, self.attributes, NUMERIC, invert=self.invert, class_too=True),
        )


@dataclass(frozen=True, kw_only=True)
class ChangeDateFormat(Filter):
    """Writes one attribute's dates in another format, and reads them back."""

    summary = N_("Change how the dates of one attribute are written.")
    help = N_("What the format leaves out is lost: yyyy-MM makes each date the first of its month.")

    attribute: OneAttribute = "last"
    date_format: Annotated[str, replace(DATE_FORMAT, common=True)] = DEFAULT_PATTERN

    def check_options(self) -> None:
        checked_pattern(self.date_format)

    def train(self, data: Dataset) -> ChangedColumns:
        column = position_of_kind(data, self.attribute, {Kind.DATE})
        return ChangedColumns(
            data.header, (CellsAsDates(column, self.date_format, shortened=True),)
        )
