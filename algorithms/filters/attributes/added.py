"""Appending attributes that need no arithmetic: copies, combined labels and constants."""

import math
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import product
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.limits import check_labels
from algorithms.data.timestamps import milliseconds
from algorithms.filters.base import Filter, FittedFilter, Names, blanked
from algorithms.filters.cells import cell_values
from algorithms.filters.columns import AppendedColumns, ColumnChange, NewColumn, NewName, inserted
from algorithms.filters.options import (
    AttributeRange,
    Inverted,
    chosen_columns,
    listed,
    parsed_date,
    unused_name,
)
from algorithms.schemes.accepts import NOMINAL
from algorithms.schemes.options import Option


@dataclass(frozen=True, kw_only=True)
class Copy(Filter):
    """Appends a copy of each of some attributes."""

    summary = N_("Add copies of some attributes.")
    help = N_("Copy an attribute before another filter changes it, to keep both.")

    attributes: AttributeRange = ""
    invert: Inverted = False

    def train(self, data: Dataset) -> AppendedColumns:
        taken = set(data.names)
        copies = (
            NewName(column, unused_name(f"Copy of {data.names[column]}", taken))
            for column in listed(data, self.attributes, invert=self.invert)
        )
        return AppendedColumns(data.header, tuple(copies))


@dataclass(frozen=True, eq=False)
class LabelProduct(ColumnChange, tag="cartesianproduct/1"):
    others: tuple[int, ...]
    attribute: Attribute

    @classmethod
    def of(cls, data: Dataset, columns: list[int]) -> "LabelProduct":
        factors = data.header.select(columns)
        name = unused_name("_x_".join(factors.names), data.names)
        labels = [each.labels for each in factors.attributes]
        check_labels(name, math.prod(map(len, labels)))
        made = Attribute.nominal(name, map("_x_".join, product(*labels)))
        if len(set(made.labels)) < len(made.labels):
            raise PukekoError(Message("Two labels of {name} would be spelled alike.", name=name))
        weight = sum(each.weight for each in factors.attributes)
        return cls(columns[0], tuple(columns[1:]), replace(made, weight=weight))

    def others_read(self, header: Dataset) -> Names:
        return frozenset(header.names[column] for column in self.others)

    def outputs(self, data: Dataset) -> list[NewColumn]:
        codes = data.columns[self.column]
        for column in self.others:
            codes = codes * len(data.attributes[column].labels) + data.columns[column]
        return [(self.attribute, codes)]


@dataclass(frozen=True, kw_only=True)
class CartesianProduct(Filter):
    """Appends an attribute with a label for each combination of some others' labels."""

    summary = N_("Add an attribute that combines the labels of several nominal ones.")
    help = N_("It lets naive Bayes or a linear model see two attributes acting together.")

    attributes: AttributeRange = ""

    def train(self, data: Dataset) -> AppendedColumns:
        columns = chosen_columns(data, self.attributes, NOMINAL)
        made = (LabelProduct.of(data, columns),) if columns else ()
        return AppendedColumns(data.header, made)


@dataclass(frozen=True, eq=False)
class Constants(FittedFilter, tag="adduserfields/1"):
    reads = ()

    row: Dataset

    def transform(self, data: Dataset) -> Dataset:
        columns = (np.full(len(data), values[0]) for values in self.row.columns)
        return inserted(data, len(data.names), list(zip(self.row.attributes, columns, strict=True)))

    def for_later_rows(self, unused: Names = frozenset()) -> FittedFilter:
        return FittedFilter.for_later_rows(replace(self, row=blanked(self.row, unused)), unused)


@dataclass(frozen=True, kw_only=True)
class AddUserFields(Filter):
    """Appends attributes that have the same value in every row."""

    summary = N_("Add attributes with a constant value.")
    help = N_(
        "Write each as name@type@value, as in year@numeric@2024 or source@nominal@survey. The type "
        "is numeric, nominal, string or date. A date can have a format, as in "
        "day@date:dd/MM/yyyy@31/01/2024, or be now."
    )

    fields: Annotated[
        tuple[str, ...],
        Option("-A", "attributeSpecs", N_("An attribute, as name@type@value"), common=True),
    ] = ()

    def train(self, data: Dataset) -> Constants:
        made = list(map(_constant, self.fields))
        return Constants(data.header, Dataset(tuple(x for x, _ in made), [x for _, x in made]))


def _constant(field: str) -> tuple[Attribute, Floats]:
    name, kind, value = (part.strip() for part in (*field.split("@", 2), "", "")[:3])
    kind, _, date_format = kind.partition(":")
    if not name or kind.lower() not in (each.value for each in Kind):
        raise PukekoError(
            Message(
                "“{text}” is not a name, a type and a value, as in year@numeric@2024.", text=field
            )
        )
    attribute = Attribute(name, Kind(kind), date_format=date_format)
    if attribute.kind is Kind.DATE and value.lower() == "now":
        return attribute, np.array([milliseconds(datetime.now().replace(microsecond=0))])
    if attribute.kind is Kind.DATE and value and date_format:
        return attribute, np.array([parsed_date(value, date_format)])
    return cell_values(attribute, [value])
