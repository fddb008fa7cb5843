"""Series: differences between neighbouring attributes, and values from earlier or later rows."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Annotated, ClassVar

import numpy as np

from algorithms.core.arrays import Indices
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter, FilterChain, FittedFilter, Names
from algorithms.filters.columns import ChangedColumns, ColumnChange, NewColumn, as_number
from algorithms.filters.options import AttributeRange, Inverted, chosen_columns, of_kind
from algorithms.filters.rows.base import ChosenRows, RowFilter
from algorithms.schemes.accepts import ANYTHING, NUMERIC
from algorithms.schemes.options import Option


@dataclass(frozen=True, eq=False)
class Difference(ColumnChange, tag="firstorder/1"):
    earlier: int | None  # the first of the series has none, and goes

    def others_read(self, header: Dataset) -> Names:
        return frozenset(() if self.earlier is None else [header.names[self.earlier]])

    def outputs(self, data: Dataset) -> list[NewColumn]:
        if self.earlier is None:
            return []
        values = data.columns[self.column] - data.columns[self.earlier]
        return [(Attribute(f"'FO {data.names[self.earlier]}'"), values)]


@dataclass(frozen=True, kw_only=True)
class FirstOrder(Filter):
    """First differences along a row."""

    summary = N_("Replace a series of attributes by the differences between neighbours.")
    help = N_("The values 1, 3, 7 in a row become 2, 4. The class is left alone.")

    attributes: AttributeRange = ""

    def train(self, data: Dataset) -> ChangedColumns:
        columns = [of_kind(data, i, NUMERIC) for i in chosen_columns(data, self.attributes)]
        if len(columns) == 1:
            raise PukekoError(Message("Differences need at least two attributes."))
        first = [Difference(column, None) for column in columns[:1]]
        return ChangedColumns(
            data.header, (*first, *(Difference(b, a) for a, b in pairwise(columns)))
        )


@dataclass(frozen=True, eq=False)
class Shift(ColumnChange, tag="timeseriestranslate/1"):
    rows: int
    subtracted: bool

    def outputs(self, data: Dataset) -> list[NewColumn]:
        attribute, values = data.attributes[self.column], data.columns[self.column]
        known, shifted = _rows_with_partner(len(data), self.rows), np.full(len(data), np.nan)
        shifted[known] = values[known + self.rows]
        if self.subtracted:
            return [
                (
                    replace(as_number(attribute), name=f"{attribute.name} d{self.rows:+}"),
                    values - shifted,
                )
            ]
        return [(replace(attribute, name=f"{attribute.name}{self.rows:+}"), shifted)]


def _rows_with_partner(count: int, shift: int) -> Indices:
    return np.arange(min(max(-shift, 0), count), count - max(shift, 0), dtype=np.int32)


@dataclass(frozen=True, kw_only=True)
class TimeSeriesTranslate(RowFilter):
    """Lags or leads, in a table whose rows are in order of time."""

    summary = N_("Replace values by those of an earlier or a later row.")
    help = N_(
        "The rows must be in order of time, so apply it before any shuffle or cross-validation. "
        "A test set is a series of its own. Copy an attribute first to keep it too."
    )
    subtracts: ClassVar[bool] = False

    attributes: AttributeRange = ""
    invert: Inverted = False
    shift: Annotated[
        int,
        Option(
            "-I", "instanceRange", N_("How many rows later; negative for earlier rows"), common=True
        ),
    ] = -1
    keep_ends: Annotated[
        bool, Option("-M", "fillWithMissing", N_("Keep the rows at the end that have no such row"))
    ] = True

    @property
    def filters_second_batch(self) -> bool:
        return True

    def rows(self, data: Dataset) -> Indices:
        return _rows_with_partner(len(data), self.shift)

    def train(self, data: Dataset) -> FittedFilter:
        kinds = NUMERIC if self.subtracts else ANYTHING
        shifted = ChangedColumns.learnt(
            data,
            lambda column: Shift(of_kind(data, column, kinds), self.shift, self.subtracts),
            chosen_columns(data, self.attributes, invert=self.invert),
        )
        if self.keep_ends:
            return shifted
        return FilterChain(data.header, (shifted, ChosenRows(shifted.transform(data.header), self)))


@dataclass(frozen=True, kw_only=True)
class TimeSeriesDelta(TimeSeriesTranslate):
    """Each value less that of an earlier or a later row."""

    summary = N_("Replace values by their change from an earlier or a later row.")
    subtracts = True
