"""Filling every gap in an attribute with one value."""

import math
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.messages import N_, Message, Translatable
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter
from algorithms.filters.columns import ChangedColumns, ColumnChange, NewColumn
from algorithms.filters.options import (
    DATE_FORMAT,
    AddedRange,
    AttributeRange,
    ClassToo,
    chosen_columns,
    parsed_date,
)
from algorithms.schemes.accepts import NOMINAL, NUMERIC
from algorithms.schemes.options import Option, Role
from algorithms.stats.describe import KnownValues, sparse_means, typical_value
from algorithms.views.table import Cell


def filled(attribute: Attribute, values: Floats, estimates: Floats | float) -> Floats:
    """`values` with its gaps filled in order. Without gaps, the same array."""
    gaps = np.flatnonzero(np.isnan(values))
    if not len(gaps):
        return values
    whole = values.copy()
    whole[gaps] = np.rint(estimates) if attribute.kind is Kind.DATE else estimates
    return whole


@dataclass(frozen=True, eq=False)
class ValueFill(ColumnChange, tag="replacemissingvalues/1"):
    value: float

    def outputs(self, data: Dataset) -> list[NewColumn]:
        attribute = data.attributes[self.column]
        return [(attribute, filled(attribute, data.columns[self.column], self.value))]

    def leaves(self, data: Dataset) -> bool:
        return not data.missing_counts[self.column]

    def report_line(self, data: Dataset) -> dict[Translatable, Cell]:
        attribute = data.attributes[self.column]
        plain = attribute.kind is Kind.NUMERIC
        return _fill_report(data, self.column, self.value if plain else attribute.text(self.value))


@dataclass(frozen=True, eq=False)
class LabelFill(ColumnChange, tag="replacemissingwithuserconstant/1"):
    """By text, as the label may be new and each table numbers its strings in its own way."""

    label: str

    def outputs(self, data: Dataset) -> list[NewColumn]:
        attribute = data.attributes[self.column]
        if self.label not in attribute.labels:
            # Weka puts a new nominal label first.
            attribute = replace(attribute, labels=(self.label, *attribute.labels))
            return [(attribute, np.nan_to_num(data.columns[self.column] + 1))]
        code = attribute.labels.index(self.label)
        return [(attribute, filled(attribute, data.columns[self.column], code))]

    def report_line(self, data: Dataset) -> dict[Translatable, Cell]:
        return _fill_report(data, self.column, self.label)


def _fill_report(data: Dataset, column: int, value: Cell) -> dict[Translatable, Cell]:
    return {Message("Missing"): data.missing_counts[column], Message("Filled with"): value}


@dataclass(frozen=True, kw_only=True)
class ReplaceMissingValues(Filter):
    """Mean and mode imputation."""

    summary = N_("Fill each gap with the attribute's mean, or with its commonest label.")
    help = N_(
        "The means and labels come from the training rows, and fill the gaps of new rows too. "
        "Strings and the class are left alone."
    )

    attributes: AddedRange = "first-last"
    class_too: ClassToo = False

    def train(self, data: Dataset) -> ChangedColumns:
        means = sparse_means(data)
        return ChangedColumns.learnt(
            data,
            lambda i: ValueFill(i, means[i] if i in means else typical_value(data, i)),
            chosen_columns(data, self.attributes, NUMERIC | NOMINAL, class_too=self.class_too),
        )


@dataclass(frozen=True, kw_only=True)
class ReplaceMissingWithMedian(Filter):
    """Median imputation."""

    summary = N_("Fill each gap in a numeric attribute with its median.")
    help = N_("Unlike the mean, the median is not pulled about by a few extreme values.")

    attributes: AttributeRange = "first-last"
    class_too: ClassToo = False

    def train(self, data: Dataset) -> ChangedColumns:
        return ChangedColumns.learnt(
            data,
            lambda column: ValueFill(column, KnownValues.of(data, column).median),
            chosen_columns(data, self.attributes, NUMERIC, class_too=self.class_too),
        )


@dataclass(frozen=True, kw_only=True)
class ReplaceMissingWithUserConstant(Filter):
    """Imputation with a constant for each type of attribute."""

    summary = N_("Fill each gap with a value that you give.")
    help = N_(
        "Give one constant for numbers, one for labels and strings, and one for dates. "
        "Attributes of a type with no constant are left alone."
    )

    attributes: Annotated[
        str,
        Option("-A", "attributes", N_("The attributes to fill"), role=Role.ATTRIBUTES, common=True),
    ] = "first-last"
    label: Annotated[
        str,
        Option(
            "-N",
            "nominalStringReplacementValue",
            N_("The constant for labels and strings"),
            common=True,
        ),
    ] = ""
    number: Annotated[
        float, Option("-R", "numericReplacementValue", N_("The constant for numbers"), common=True)
    ] = 0.0
    date: Annotated[
        str, Option("-D", "dateReplacementValue", N_("The constant for dates, such as 2024-01-31"))
    ] = ""
    date_format: Annotated[str, DATE_FORMAT] = ""
    class_too: ClassToo = False

    def train(self, data: Dataset) -> ChangedColumns:
        changes: list[ColumnChange] = []
        for column in chosen_columns(data, self.attributes, class_too=self.class_too):
            attribute = data.attributes[column]
            if attribute.kind is Kind.NUMERIC:
                changes.append(ValueFill(column, self.number))
            elif attribute.kind is Kind.DATE:
                from algorithms.filters.cells import cell_values  # slow to import

                if self.date and self.date_format:
                    changes.append(ValueFill(column, parsed_date(self.date, self.date_format)))
                elif not math.isnan(moment := float(cell_values(attribute, [self.date])[1][0])):
                    changes.append(ValueFill(column, moment))
            elif self.label:
                changes.append(LabelFill(column, self.label))
        return ChangedColumns(data.header, tuple(changes))
