"""Changes made by hand in the grid. Each is a filter, and so a step in the history.

Their options count from 1, as on a command line. Each `of` takes the grid's numbers, from 0.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Floats, Indices, flagged
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.stored import Choice
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.limits import check_shape
from algorithms.data.ranges import format_range, parse_position
from algorithms.data.sparse import SparseColumns
from algorithms.data.timestamps import DAY, TIME_PATTERN, is_time
from algorithms.filters.attributes import conversions
from algorithms.filters.base import Filter, FittedFilter, Names, blanked
from algorithms.filters.cells import block_cells, block_text, cell_values, row_numbers, rows_text
from algorithms.filters.columns import (
    ChangedColumns,
    ColumnChange,
    NewColumn,
    NewName,
    inserted,
    own_columns,
    with_columns,
)
from algorithms.filters.grouping import sorted_rows
from algorithms.filters.options import (
    DATE_FORMAT,
    AttributeRange,
    Inverted,
    KeepRows,
    OneAttribute,
    checked_pattern,
    listed,
    position,
)
from algorithms.filters.patterns import replaced
from algorithms.filters.rows.base import RowFilter
from algorithms.schemes.options import Option

Block: TypeAlias = Sequence[Sequence[str]]

_Cells: TypeAlias = Annotated[
    str,
    Option(
        "-cells",
        "cells",
        N_("The values, with commas between cells and semicolons between rows; ? is missing"),
        common=True,
    ),
]


@dataclass(frozen=True, kw_only=True)
class CellEdit(Filter):
    names_rows = True
    by_hand = True
    adds_cells = True

    @abstractmethod
    def edited(self, data: Dataset) -> Dataset: ...

    def train(self, data: Dataset) -> FittedFilter:
        gains = (
            MoreLabels(column, new)
            for column, new in enumerate(self.edited(data).attributes)
            if new.is_nominal and new != data.attributes[column]
        )
        return EditedCells(data.header, tuple(gains), self)


@dataclass(frozen=True, eq=False)
class MoreLabels(ColumnChange, tag="setcells.labels/1"):
    attribute: Attribute

    def outputs(self, data: Dataset) -> list[NewColumn]:
        return [(self.attribute, data.columns[self.column])]


@dataclass(frozen=True, eq=False)
class EditedCells(ChangedColumns, tag="setcells/1"):
    """Later rows keep their cells, and only gain the labels that the edit brought."""

    edit: CellEdit

    def transform_training(self, data: Dataset) -> Dataset:
        return self.edit.edited(data)


@dataclass(frozen=True, kw_only=True)
class SetCells(CellEdit):
    """Overwrites cells of the training table. Later rows only gain any new labels."""

    summary = N_("Type values into cells.")
    help = N_(
        "One value fills every chosen cell. A label that the attribute lacks is added to it. "
        "Rows past the end of the table are added."
    )

    rows: Annotated[str, Option("-rows", "rows", N_("The rows, such as 2,5-7"), common=True)] = ""
    attributes: AttributeRange = "first"
    cells: _Cells = "?"

    @classmethod
    def of(cls, rows: ArrayLike, columns: Sequence[int], cells: Block | str) -> Self:
        """A line of `cells` for each row, or one text for them all."""
        block = [[cells]] if isinstance(cells, str) else [cells[i] for i in np.argsort(rows)]
        return cls(rows=rows_text(rows), attributes=format_range(columns), cells=block_text(block))

    def edited(self, data: Dataset) -> Dataset:
        block, columns = block_cells(self.cells), listed(data, self.attributes)
        one_value = [len(line) for line in block] == [1]
        rows = row_numbers(self.rows, len(data) + len(block) * ("last" not in self.rows.lower()))
        if not one_value and (len(block) != len(rows) or max(map(len, block)) > len(columns)):
            raise _misfit(len(rows), len(columns))
        data = _with_empty_rows(data, len(data), int(rows.max(initial=-1)) + 1 - len(data))
        if one_value:
            block = [block[0] * len(columns)]
        return _written(data, rows, columns, block)


@dataclass(frozen=True, kw_only=True)
class AddRows(CellEdit):
    """Inserts rows into the training table. Later rows only gain any new labels."""

    summary = N_("Add rows, empty or with the values given.")
    help = N_("Without values, count empty rows are added.")

    count: Annotated[int, Option("-N", "count", N_("The number of empty rows"), at_least=1)] = 1
    before: Annotated[
        int,
        Option("-before", "before", N_("The row to put them above, or 0 for the end"), at_least=0),
    ] = 0
    cells: _Cells = ""

    @classmethod
    def of(cls, cells: Block | int = 1, before: int | None = None) -> Self:
        """The new rows' texts, or a number of empty rows."""
        place = 0 if before is None else before + 1
        if isinstance(cells, int):
            return cls(count=cells, before=place)
        return cls(cells=block_text(cells), before=place)

    def edited(self, data: Dataset) -> Dataset:
        place = parse_position(str(self.before), len(data) + 1) if self.before else len(data)
        if not self.cells:
            return _with_empty_rows(data, place, self.count)
        block = block_cells(self.cells)
        if max(map(len, block)) > len(data.columns):
            raise _misfit(len(block), len(data.columns))
        rows = np.arange(place, place + len(block), dtype=np.int32)
        longer = _with_empty_rows(data, place, len(block))
        return _written(longer, rows, range(len(data.columns)), block)


def _misfit(rows: int, columns: int) -> PukekoError:
    return PukekoError(
        Message("The values do not fit {rows} rows of {columns} cells.", rows=rows, columns=columns)
    )


def _with_empty_rows(data: Dataset, place: int, count: int) -> Dataset:
    if count <= 0:
        return data
    check_shape(count + len(data) * (not data.is_held_sparse), max(len(data.columns), 1))

    def longer(values: Floats, value: float) -> Floats:
        return np.concatenate([values[:place], np.full(count, value), values[place:]])

    columns: Sequence[Floats]
    if isinstance(held := data.columns, SparseColumns):
        empty = [np.full(len(held), np.nan)] * count
        rows = held.transposed().rearranged([*range(place), *empty, *range(place, len(data))])
        columns = rows.transposed()
    else:
        columns = tuple(longer(values, np.nan) for values in held)
    return replace(data, columns=columns, weights=longer(data.weights, 1.0))


def _written(data: Dataset, rows: Indices, columns: Sequence[int], block: Block) -> Dataset:
    pairs = own_columns(data)
    for place, column in enumerate(columns):
        texts = [line[place] if place < len(line) else "?" for line in block]
        values = data.columns[column].copy()
        attribute, values[rows] = cell_values(data.attributes[column], texts)
        pairs[column] = attribute, values
    return with_columns(data, pairs, data.class_index)


@dataclass(frozen=True, kw_only=True)
class DeleteRows(RowFilter):
    """Drops training rows by number."""

    summary = N_("Remove rows by their numbers.")
    help = N_("With invertSelection, only these rows are kept.")
    names_rows = True
    by_hand = True

    numbers: Annotated[
        str, Option("-R", "instancesIndices", N_("The rows, such as 2,5-7"), common=True)
    ] = ""
    invert: KeepRows = False

    @classmethod
    def of(cls, rows: ArrayLike, *, keep: bool = False) -> Self:
        return cls(numbers=rows_text(rows), invert=keep)

    def rows(self, data: Dataset) -> Indices:
        kept = np.full(len(data), not self.invert)
        kept[row_numbers(self.numbers, len(data))] = self.invert
        return flagged(kept)


@dataclass(frozen=True, kw_only=True)
class SortRows(RowFilter):
    """A stable sort of the training rows."""

    summary = N_("Sort the rows by one attribute or by several.")
    help = N_(
        "Labels sort in their declared order and strings by their text. Missing values come "
        "last, and equal rows keep their order."
    )
    by_hand = True

    attributes: AttributeRange = "first"
    descending: Annotated[
        bool, Option("-descending", "descending", N_("Put the largest first"), common=True)
    ] = False

    @classmethod
    def of(cls, column: int, *, descending: bool = False) -> Self:
        return cls(attributes=str(column + 1), descending=descending)

    def rows(self, data: Dataset) -> Indices:
        return sorted_rows(data, listed(data, self.attributes), descending=self.descending)


class NewKind(Choice):
    NUMERIC = "NUM", N_("Numeric")
    NOMINAL = "NOM", N_("Nominal")
    STRING = "STR", N_("String")
    DATE = "DAT", N_("Date")
    TIME = "TIM", N_("Time")

    @classmethod
    def of(cls, attribute: Attribute) -> "NewKind":
        return cls.TIME if attribute.is_time else cls[attribute.kind.name]

    def attribute(self, name: str) -> Attribute:
        return Attribute.time(name) if self is NewKind.TIME else Attribute(name, Kind[self.name])


_Type: TypeAlias = Annotated[NewKind, Option("-T", "attributeType", N_("The type"), common=True)]


@dataclass(frozen=True, eq=False)
class EmptyColumn(FittedFilter, tag="add/1"):
    reads = ()

    place: int
    attribute: Attribute

    def transform(self, data: Dataset) -> Dataset:
        return inserted(data, self.place, [(self.attribute, np.full(len(data), np.nan))])

    def for_later_rows(self, unused: Names = frozenset()) -> FittedFilter:
        column = blanked(Dataset((self.attribute,), (np.empty(0),)), unused)
        return FittedFilter.for_later_rows(replace(self, attribute=column.attributes[0]), unused)


@dataclass(frozen=True, kw_only=True)
class AddAttribute(Filter):
    """Inserts an empty column, as Weka's Add does."""

    summary = N_("Add an attribute with every value missing.")
    help = N_("Giving labels makes it nominal.")
    by_hand = True
    adds_cells = True

    kind: _Type = NewKind.NUMERIC
    new_name: Annotated[str, Option("-N", "attributeName", N_("Its name"), common=True)] = "unnamed"
    labels: Annotated[str, Option("-L", "nominalLabels", N_("Its labels, between commas"))] = ""
    place: Annotated[str, Option("-C", "attributeIndex", N_("Its position"))] = "last"
    date_format: Annotated[str, DATE_FORMAT] = ""
    weight: Annotated[float | None, Option("-W", "weight", N_("Its weight"), at_least=0)] = None

    @classmethod
    def of(
        cls, name: str, kind: Kind | NewKind, labels: Sequence[str] = (), before: int | None = None
    ) -> Self:
        place = "last" if before is None else str(before + 1)
        return cls(new_name=name, kind=NewKind[kind.name], labels=block_text([labels]), place=place)

    def train(self, data: Dataset) -> FittedFilter:
        attribute = self.kind.attribute(_checked_name(self.new_name))
        if self.labels:
            labels = [label.strip() for line in block_cells(self.labels) for label in line]
            attribute = cell_values(Attribute.nominal(attribute.name, ()), labels)[0]
        if self.date_format and attribute.kind is Kind.DATE:
            checked_pattern(self.date_format)
            attribute = replace(attribute, date_format=self.date_format)
        if self.weight is not None:
            attribute = replace(attribute, weight=self.weight)
        return EmptyColumn(data.header, parse_position(self.place, len(data.names) + 1), attribute)


@dataclass(frozen=True, kw_only=True)
class RenameAttribute(Filter):
    """Renames attributes, directly or by a regular expression."""

    summary = N_("Rename an attribute, or replace a pattern in several names.")
    help = N_(
        "Give one attribute a new name, or give a regular expression and its replacement, "
        "in which $0 is the whole match and $1 its first group."
    )
    by_hand = True

    attributes: AttributeRange = "first-last"
    new_name: Annotated[
        str, Option("-N", "newName", N_("The new name of one attribute"), common=True, own=True)
    ] = ""
    find: Annotated[str, Option("-find", "find", N_("A pattern in the names"))] = r"([\s\S]+)"
    replacement: Annotated[str, Option("-replace", "replace", N_("What replaces it"))] = "$0"
    remove: Annotated[bool, Option("-remove", "remove", N_("Remove what matches"))] = False
    everywhere: Annotated[
        bool, Option("-all", "replaceAll", N_("Replace every match, not only the first"))
    ] = False
    invert: Inverted = False

    @classmethod
    def of(cls, column: int, name: str) -> Self:
        return cls(attributes=str(column + 1), new_name=_checked_name(name))

    def train(self, data: Dataset) -> ChangedColumns:
        return ChangedColumns.learnt(
            data,
            lambda i: NewName(i, _checked_name(self.new_name or self._replaced(data.names[i]))),
            listed(data, self.attributes, invert=self.invert),
        )

    def _replaced(self, name: str) -> str:
        replacement = "" if self.remove else self.replacement
        return replaced(name, self.find, replacement, everywhere=self.everywhere)


def _checked_name(name: str) -> str:
    if not name.strip():
        raise PukekoError(Message("An attribute needs a name."))
    return name


@dataclass(frozen=True, eq=False)
class NumberKind(ColumnChange, tag="changetype.number/1"):
    kind: Kind
    to_time: bool = False

    def outputs(self, data: Dataset) -> list[NewColumn]:
        source, values = data.attributes[self.column], data.columns[self.column]
        attribute = replace(source, kind=self.kind, date_format=TIME_PATTERN * self.to_time)
        of_day = self.to_time and source.kind is Kind.DATE
        return [(attribute, values % DAY if of_day else values)]


@dataclass(frozen=True, kw_only=True)
class ChangeType(Filter):
    """Converts one attribute between numeric, nominal, string, date and time."""

    summary = N_("Change an attribute's type, keeping what its cells say.")
    help = N_(
        "Labels such as 3 and 4.5 become those numbers, and numbers become labels with every "
        "digit. A date as a number is milliseconds since 1970, and a time, since midnight. "
        "A date as a time is its time of day."
    )
    by_hand = True

    attribute: OneAttribute = "last"
    kind: _Type = NewKind.NOMINAL
    lenient: Annotated[
        bool, Option("-M", "makeMissing", N_("Make a cell missing if it cannot be converted"))
    ] = False

    @classmethod
    def of(cls, column: int, kind: Kind | NewKind, *, lenient: bool = False) -> Self:
        return cls(attribute=str(column + 1), kind=NewKind[kind.name], lenient=lenient)

    def train(self, data: Dataset) -> ChangedColumns:
        column = position(data, self.attribute)
        unchanged = NewKind.of(data.attributes[column]) is self.kind
        return ChangedColumns(data.header, () if unchanged else (self._change(data, column),))

    def _change(self, data: Dataset, column: int) -> ColumnChange:
        kind, from_number = self.kind.attribute("").kind, data.attributes[column].is_numeric
        if kind is Kind.STRING:
            return conversions.CellsAsStrings(column)
        if kind is Kind.NOMINAL and from_number:
            return conversions.NumbersAsLabels.spelled(data, column, every_digit=True)
        if kind is Kind.NOMINAL:
            return conversions.TextsAsLabels.as_met(data, column)
        to_time = self.kind is NewKind.TIME
        if from_number:
            return NumberKind(column, kind, to_time)
        labels = data.attributes[column].labels
        are_times = to_time or 2 * sum(map(is_time, labels)) > len(labels)
        return conversions.TextsAsNumbers(column, kind, self.lenient, are_times)
