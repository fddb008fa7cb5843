"""Renaming, merging and sorting the labels of nominal attributes."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated

from algorithms.core.arrays import Floats, frozen
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter
from algorithms.filters.choosing import (
    AttributeRange,
    Inverted,
    OneAttribute,
    chosen,
    listed_among,
    position_of_kind,
)
from algorithms.filters.columns import (
    ChangedColumns,
    ColumnChange,
    NewColumn,
    as_nominal,
    looked_up,
)
from algorithms.schemes.accepts import NOMINAL
from algorithms.schemes.options import Option
from algorithms.stats.describe import label_weights
from algorithms.views.base import View
from algorithms.views.table import Table


@dataclass(frozen=True, eq=False)
class Relabelling(ColumnChange, tag="renamenominalvalues/1"):
    picture_title = Message("Labels")

    labels: tuple[str, ...]
    codes: Floats  # the new number of each old label; NaN where it goes

    def __post_init__(self) -> None:
        if (self.codes < 0).any() or (self.codes >= len(self.labels)).any():
            raise ValueError("a new label is out of range")

    @classmethod
    def of(
        cls,
        data: Dataset,
        column: int,
        renamed: Callable[[str], str | None],
        order: Callable[[list[str]], Iterable[str]] = list,
    ) -> "Relabelling":
        """Labels that get the same name merge, and one renamed to ? becomes missing."""
        pairs = ((old, renamed(old)) for old in data.attributes[column].labels)
        names = [None if new == "?" != old else new for old, new in pairs]
        labels = tuple(order([name for name in dict.fromkeys(names) if name is not None]))
        places = {label: float(place) for place, label in enumerate(labels)}
        return cls(column, labels, frozen([math.nan if n is None else places[n] for n in names]))

    def outputs(self, data: Dataset) -> list[NewColumn]:
        attribute = as_nominal(data.attributes[self.column], self.labels)
        return [(attribute, looked_up(data, self.column, self.codes))]

    def picture(self, data: Dataset) -> View | None:
        new = tuple("?" if math.isnan(code) else self.labels[int(code)] for code in self.codes)
        return Table(
            data.names[self.column],
            (Message("Before"), Message("After"), Message("Rows")),
            (data.attributes[self.column].labels, new, label_weights(data, self.column)),
        )


@dataclass(frozen=True, kw_only=True)
class RenameNominalValues(Filter):
    summary = N_("Rename labels, as in M:Male, F:Female.")
    help = N_(
        "Labels that are given the same name merge, which mends inconsistent spellings. "
        "A label renamed to ? becomes a missing value."
    )

    attributes: AttributeRange = "first-last"
    invert: Inverted = False
    replacements: Annotated[
        str,
        Option(
            "-N",
            "valueReplacements",
            N_("Each old label, a colon and its new name, with commas between them"),
            common=True,
        ),
    ] = ""
    ignore_case: Annotated[
        bool, Option("-I", "ignoreCase", N_("Match labels in any letter case"))
    ] = False

    def train(self, data: Dataset) -> ChangedColumns:
        key = str.casefold if self.ignore_case else str
        columns = chosen(data, self.attributes, NOMINAL, invert=self.invert, class_too=True)
        present = {key(label) for column in columns for label in data.attributes[column].labels}
        names = {}
        for item in filter(str.strip, re.split("[,，]", self.replacements)):
            # A label may hold a colon itself, as in 9:30.
            colons = (match.start() for match in re.finditer("[:：]", item))
            pairs = ((key(item[:at].strip()), item[at + 1 :].strip()) for at in colons)
            old, new = next((pair for pair in pairs if pair[0] in present), ("", ""))
            if not new:
                raise PukekoError(
                    Message(
                        "“{text}” is not a label of these attributes, a colon and a new name.",
                        text=item.strip(),
                    )
                )
            names[old] = new
        touched = [i for i in columns if names.keys() & map(key, data.attributes[i].labels)]
        return ChangedColumns.learnt(
            data, lambda i: Relabelling.of(data, i, lambda old: names.get(key(old), old)), touched
        )


@dataclass(frozen=True, kw_only=True)
class MergeManyValues(Filter):
    summary = N_("Merge several labels of one attribute into one.")
    help = N_("The merged label comes last.")
    ignored_flags = {"-unset-class-temporarily": 0}

    attribute: OneAttribute = "last"
    label: Annotated[str, Option("-L", "label", N_("The new label"), common=True)] = "merged"
    merged: Annotated[
        str,
        Option(
            "-R", "mergeValueRange", N_("The labels to merge, by position or by name"), common=True
        ),
    ] = "1,2"

    def train(self, data: Dataset) -> ChangedColumns:
        column = position_of_kind(data, self.attribute, NOMINAL)
        labels = data.attributes[column].labels
        merged = {labels[code] for code in listed_among(labels, self.merged)}
        change = Relabelling.of(
            data,
            column,
            lambda old: self.label if old in merged else old,
            lambda new: sorted(new, key=self.label.__eq__),
        )
        return ChangedColumns(data.header, (change,))


@dataclass(frozen=True, kw_only=True)
class SortLabels(Filter):
    summary = N_("Sort the labels of nominal attributes, or put them in an order that you give.")
    help = N_("The order of labels decides ties, colours, and the ranks of an ordinal attribute.")

    attributes: AttributeRange = "first-last"
    invert: Inverted = False
    first: Annotated[
        str,
        Option(
            "-order",
            "order",
            N_("The labels to put first, such as low,medium,high"),
            common=True,
            own=True,
        ),
    ] = ""

    def train(self, data: Dataset) -> ChangedColumns:
        places = {text.strip(): place for place, text in enumerate(re.split("[,，]", self.first))}

        def order(labels: list[str]) -> list[str]:
            return sorted(labels, key=lambda label: (places.get(label, math.inf), label))

        columns = chosen(data, self.attributes, NOMINAL, invert=self.invert, class_too=True)
        return ChangedColumns.learnt(data, lambda i: Relabelling.of(data, i, str, order), columns)
