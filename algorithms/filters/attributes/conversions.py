"""Turning numbers and strings into labels, and labels into strings or numbers."""

import math
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Floats
from algorithms.core.formats import rounded
from algorithms.core.messages import N_, Message, Translatable
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.limits import check_labels
from algorithms.data.row_writer import spell_numbers
from algorithms.data.timestamps import TIME_PATTERN
from algorithms.filters.base import Filter, blanked
from algorithms.filters.cells import cell_values, typed_number
from algorithms.filters.columns import (
    ChangedColumns,
    ColumnChange,
    NewColumn,
    as_nominal,
    as_number,
    map_labels,
)
from algorithms.filters.options import (
    RANGE_HELP,
    AttributeRange,
    ClassToo,
    Inverted,
    OneAttribute,
    chosen_columns,
    listed_among,
    position_of_kind,
)
from algorithms.schemes.accepts import NOMINAL, NUMERIC, STRING
from algorithms.schemes.options import Option, Role
from algorithms.views.table import Cell

_LABEL_DECIMALS = 6
_SHORT_BELOW = 1e9  # below this, six decimals are at most the 15 digits that a float keeps


@dataclass(frozen=True, eq=False)
class NumbersAsLabels(ColumnChange, tag="numerictonominal/1"):
    """A value that the training rows did not have becomes missing."""

    values: Floats  # ascending
    codes: Floats  # the label of each
    attribute: Attribute

    @classmethod
    def spelled(cls, data: Dataset, column: int, *, every_digit: bool) -> "NumbersAsLabels":
        attribute, cells = data.attributes[column], data.columns[column]
        values = np.unique(cells[~np.isnan(cells)]) + 0.0
        check_labels(attribute.name, len(values))
        texts = number_texts(attribute, values)
        if not every_digit and attribute.kind is Kind.NUMERIC:
            with np.errstate(all="ignore"):
                size = np.abs(values)
                short = (values.round(_LABEL_DECIMALS) == values) & (size < _SHORT_BELOW)
            for place in np.flatnonzero(~short | (size < 1e-4)).tolist():
                texts[place] = rounded(values[place], _LABEL_DECIMALS)
        made, codes = cell_values(as_nominal(attribute, ()), texts)
        return cls(column, values, codes, made)

    def outputs(self, data: Dataset) -> list[NewColumn]:
        places = _places_in(self.values, data.columns[self.column])
        return [(self.attribute, np.append(self.codes, np.nan)[places])]

    def report_line(self, data: Dataset) -> dict[Translatable, Cell]:
        return {Message("Labels"): len(self.attribute.labels)}


@dataclass(frozen=True, eq=False)
class TextsAsLabels(ColumnChange, tag="stringtonominal/1"):
    """Matched by text, since each table numbers its strings in its own way."""

    attribute: Attribute

    @classmethod
    def as_met(cls, data: Dataset, column: int) -> "TextsAsLabels":
        attribute, codes = data.attributes[column], data.codes(column)
        first_rows = np.full(len(attribute.labels) + 1, len(data))
        np.minimum.at(first_rows, codes, np.arange(len(data)))
        order = np.argsort(first_rows[:-1])[: np.count_nonzero(first_rows[:-1] < len(data))]
        check_labels(attribute.name, len(order))
        labels = dict.fromkeys(attribute.labels[code] for code in order.tolist())
        return cls(column, as_nominal(attribute, labels))

    def outputs(self, data: Dataset) -> list[NewColumn]:
        codes = {label: code for code, label in enumerate(self.attribute.labels)}
        table = [codes.get(text, math.nan) for text in data.attributes[self.column].labels]
        return [(self.attribute, map_labels(data, self.column, table))]

    def report_line(self, data: Dataset) -> dict[Translatable, Cell]:
        return {Message("Labels"): len(self.attribute.labels)}


@dataclass(frozen=True, eq=False)
class TextsAsNumbers(ColumnChange, tag="changetype.parse/1"):
    kind: Kind
    lenient: bool  # whether a text that is no number becomes missing, or is a fault
    are_times: bool = False

    def outputs(self, data: Dataset) -> list[NewColumn]:
        source = data.attributes[self.column]
        attribute = replace(as_number(source), kind=self.kind)
        clock = replace(attribute, kind=Kind.DATE, date_format=TIME_PATTERN)
        reader = clock if self.are_times else attribute
        numbers = [typed_number(text, reader) for text in source.labels]
        if not self.lenient:
            invalid = map_labels(data, self.column, [number is None for number in numbers]) == 1
            cell_values(reader, [source.text(v) for v in data.columns[self.column][invalid][:1]])
        table = [math.nan if number is None else number for number in numbers]
        return [
            (reader if self.kind is Kind.DATE else attribute, map_labels(data, self.column, table))
        ]


@dataclass(frozen=True, eq=False)
class CellsAsStrings(ColumnChange, tag="nominaltostring/1"):
    def outputs(self, data: Dataset) -> list[NewColumn]:
        attribute, values = data.attributes[self.column], data.columns[self.column]
        if attribute.is_numeric:
            labelled = NumbersAsLabels.spelled(data, self.column, every_digit=True)
            [(attribute, values)] = labelled.outputs(data)
        return [(replace(attribute, kind=Kind.STRING), values)]


@dataclass(frozen=True, eq=False)
class NonZeroFlags(ColumnChange, tag="numerictobinary/1"):
    def outputs(self, data: Dataset) -> list[NewColumn]:
        attribute = data.attributes[self.column]
        flags = replace(as_nominal(attribute, "01"), name=f"{attribute.name}_binarized")
        return [(flags, np.abs(np.sign(data.columns[self.column])))]


@dataclass(frozen=True, kw_only=True)
class NumericToNominal(Filter):
    """Makes a label of each distinct number, rounded to six decimals."""

    summary = N_("Make each distinct number a label.")
    help = N_(
        "Use it on codes such as 0 and 1, or 1 to 5, and on a class that was read as a number. "
        "To cut measurements into ranges, use Discretize instead."
    )

    attributes: AttributeRange = "first-last"
    invert: Inverted = False

    def train(self, data: Dataset) -> ChangedColumns:
        return ChangedColumns.learnt(
            data,
            lambda column: NumbersAsLabels.spelled(data, column, every_digit=False),
            chosen_columns(data, self.attributes, NUMERIC, invert=self.invert, class_too=True),
        )


@dataclass(frozen=True, kw_only=True)
class StringToNominal(Filter):
    """Makes a label of each distinct string, in order of appearance."""

    summary = N_("Make each distinct string a label.")
    help = N_(
        "The labels come in the order that they first appear. In new rows, a string that the "
        "training rows did not have becomes missing."
    )

    attributes: AttributeRange = "last"
    invert: Inverted = False

    def train(self, data: Dataset) -> ChangedColumns:
        columns = chosen_columns(data, self.attributes, STRING, invert=self.invert, class_too=True)
        return ChangedColumns.learnt(data, lambda i: TextsAsLabels.as_met(data, i), columns)


@dataclass(frozen=True, kw_only=True)
class NominalToString(Filter):
    """Changes nominal attributes to string attributes with the same texts."""

    summary = N_("Make labels into strings.")
    help = N_("Use it on text that was read as labels, before StringToWordVector.")

    attributes: Annotated[
        str, Option("-C", "attributeIndexes", RANGE_HELP, role=Role.ATTRIBUTES, common=True)
    ] = "last"

    def train(self, data: Dataset) -> ChangedColumns:
        columns = chosen_columns(data, self.attributes, NOMINAL, class_too=True)
        # New rows bring texts of their own, and a saved model has no use for these.
        header = blanked(data.header, frozenset(data.names[column] for column in columns))
        return ChangedColumns(header, tuple(map(CellsAsStrings, columns)))


@dataclass(frozen=True, kw_only=True)
class NumericToBinary(Filter):
    """Codes each number as 0 if it is zero, and otherwise as 1."""

    summary = N_("Make numbers into the labels 0 and 1: zero, or anything else.")
    help = N_("Use it to turn quantities bought into items bought, before mining rules.")

    attributes: AttributeRange = "first-last"
    invert: Inverted = False
    class_too: ClassToo = False

    def train(self, data: Dataset) -> ChangedColumns:
        return ChangedColumns.learnt(
            data,
            NonZeroFlags,
            chosen_columns(
                data, self.attributes, NUMERIC, invert=self.invert, class_too=self.class_too
            ),
        )


@dataclass(frozen=True, eq=False)
class CellsAsNumbers(ColumnChange, tag="ordinaltonumeric/1"):
    def outputs(self, data: Dataset) -> list[NewColumn]:
        return [(as_number(data.attributes[self.column]), data.columns[self.column])]


@dataclass(frozen=True, kw_only=True)
class OrdinalToNumeric(Filter):
    """Codes each label by its position."""

    summary = N_("Make labels into the numbers 0, 1, 2, …, in their declared order.")
    help = N_("Use it on ordered labels, such as low, medium and high. SortLabels sets the order.")

    attributes: Annotated[
        str, Option("-R", "attributesToOperateOn", RANGE_HELP, role=Role.ATTRIBUTES, common=True)
    ] = "first-last"
    class_too: ClassToo = False

    def train(self, data: Dataset) -> ChangedColumns:
        columns = chosen_columns(data, self.attributes, NOMINAL, class_too=self.class_too)
        return ChangedColumns(data.header, tuple(map(CellsAsNumbers, columns)))


@dataclass(frozen=True, eq=False)
class Indicator(ColumnChange, tag="makeindicator/1"):
    attribute: Attribute
    flags: Floats  # for each label

    def outputs(self, data: Dataset) -> list[NewColumn]:
        return [(self.attribute, map_labels(data, self.column, self.flags))]


@dataclass(frozen=True, kw_only=True)
class MakeIndicator(Filter):
    """Codes some labels of one attribute as 1, and the others as 0."""

    summary = N_("Make one attribute 1 for some of its labels, and 0 for the others.")
    help = N_("Use it on the class, to set one class against the rest.")

    attribute: OneAttribute = "last"
    labels: Annotated[
        str,
        Option(
            "-V", "valueIndices", N_("The labels that give 1, by position or by name"), common=True
        ),
    ] = "last"
    numeric: Annotated[
        bool, Option("-N", "numeric", N_("Give 0 and 1 as numbers, not labels"), common=True)
    ] = True

    def train(self, data: Dataset) -> ChangedColumns:
        column = position_of_kind(data, self.attribute, NOMINAL)
        old = data.attributes[column]
        codes, new = listed_among(old.labels, self.labels), as_number(old)
        if not self.numeric:
            name = old.labels[codes[0]] if len(codes) == 1 else self.labels.replace(",", "_")
            new = as_nominal(old, (f"neg_{name}", f"pos_{name}"))
        flags = np.isin(np.arange(len(old.labels)), codes).astype(np.float64)
        return ChangedColumns(data.header, (Indicator(column, new, flags),))


def number_texts(attribute: Attribute, values: Floats) -> list[str]:
    if attribute.kind is Kind.NUMERIC:
        return spell_numbers(values)
    return [attribute.text(value) for value in values.tolist()]


def _places_in(ascending: Floats, values: Floats) -> NDArray[np.intp]:
    """Where each value is among distinct `ascending` ones, or -1."""
    if len(values) > 50_000:
        import pandas as pd

        return pd.Index(ascending).get_indexer(pd.Index(values))
    places = np.searchsorted(ascending, values)
    return np.where(np.append(ascending, np.nan)[places] == values, places, -1)
