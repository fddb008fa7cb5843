"""Mending single answers: marks for no answer, typed-in additions, comments and spellings."""

import re
from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np

from algorithms.core.arrays import Floats, frozen
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.filters.attributes.conversions import CellsAsStrings
from algorithms.filters.attributes.labels import Relabelling
from algorithms.filters.base import Filter, blanked
from algorithms.filters.cells import block_cells, block_text, typed_number
from algorithms.filters.columns import ChangedColumns, ColumnChange, NewColumn
from algorithms.filters.options import (
    AttributeRange,
    OneAttribute,
    chosen_columns,
    position_of_kind,
)
from algorithms.schemes.accepts import NOMINAL, NUMERIC
from algorithms.schemes.options import Option

# 问卷星 writes 其他〖text〗, 腾讯问卷 writes 其他____text, and others write Other: text.
_FILL_IN = re.compile(
    r"〖[^〗]*〗|_{3,}.*|(?:(?<=其[他它])|(?<=\b[Oo]ther))\s*(?:[:：].*|[(（\[].*[)）\]])",
    re.DOTALL,
)


def without_fill_in(answer: str) -> str:
    """The option that was chosen, without what the respondent typed after it."""
    return _FILL_IN.sub("", answer).strip() or answer


@dataclass(frozen=True, eq=False)
class MissingNumbers(ColumnChange, tag="markmissing/1"):
    numbers: Floats

    def outputs(self, data: Dataset) -> list[NewColumn]:
        values = data.columns[self.column]
        marked = np.where(np.isin(values, self.numbers), np.nan, values)
        return [(data.attributes[self.column], marked)]


@dataclass(frozen=True, kw_only=True)
class MarkMissing(Filter):
    """Turns chosen labels and numbers into missing values."""

    summary = N_("Make the values that stand for no answer missing, such as -3 or 999.")
    help = N_("A label that is listed is also taken off its attribute.")

    attributes: AttributeRange = "first-last"
    values: Annotated[
        str, Option("-L", "values", N_("The labels or numbers, between commas"), common=True)
    ] = "(空),(跳过)"

    def train(self, data: Dataset) -> ChangedColumns:
        marks = {
            text.strip() for line in block_cells(self.values.replace("，", ",")) for text in line
        }
        changes: list[ColumnChange] = []
        for column in chosen_columns(data, self.attributes, NOMINAL | NUMERIC, class_too=True):
            attribute = data.attributes[column]
            if attribute.is_numeric:
                typed = (typed_number(mark, attribute) for mark in sorted(marks))
                if numbers := [
                    number for number in typed if number is not None and number == number
                ]:
                    changes.append(MissingNumbers(column, frozen(numbers)))
            elif marks.intersection(attribute.labels):
                changes.append(Relabelling.of(data, column, lambda x: None if x in marks else x))
        return ChangedColumns(data.header, tuple(changes))


@dataclass(frozen=True, kw_only=True)
class MergeFillIns(Filter):
    """Merges the labels that differ only in what was typed after an option."""

    summary = N_("Merge answers such as “Other: bus” and “Other: bike” into “Other”.")
    help = N_("It drops what follows an option in 〖 〗 or after a line of underscores, too.")

    attributes: AttributeRange = "first-last"

    def train(self, data: Dataset) -> ChangedColumns:
        columns = chosen_columns(data, self.attributes, NOMINAL, class_too=True)
        filled = [i for i in columns if any(map(_FILL_IN.search, data.attributes[i].labels))]
        return ChangedColumns.learnt(
            data, lambda i: Relabelling.of(data, i, without_fill_in), filled
        )


@dataclass(frozen=True, eq=False)
class CellsAsFreeText(ColumnChange, tag="makefreetext/1"):
    def outputs(self, data: Dataset) -> list[NewColumn]:
        [(attribute, values)] = CellsAsStrings(self.column).outputs(data)
        return [(replace(attribute, free_text=True), values)]


@dataclass(frozen=True, kw_only=True)
class MakeFreeText(Filter):
    """Gives attributes the free-text role."""

    summary = N_("Keep comments in the table as text, which schemes leave out.")
    help = N_("To learn from their words, apply StringToWordVector.")

    attributes: AttributeRange = "last"

    def train(self, data: Dataset) -> ChangedColumns:
        columns = chosen_columns(data, self.attributes, class_too=True)
        # New rows bring comments of their own, and a saved model has no use for these.
        texts = frozenset(data.names[i] for i in columns if not data.attributes[i].is_numeric)
        return ChangedColumns(blanked(data.header, texts), tuple(map(CellsAsFreeText, columns)))


@dataclass(frozen=True, kw_only=True)
class RecodeLabels(Filter):
    """Renames, merges and orders the labels of one attribute in one step."""

    summary = N_("Rename, merge and order the labels of one attribute.")
    help = N_(
        "List the labels in their new order, as in low;mid,medium;high. Labels with the same new "
        "name merge, and one renamed to ? becomes missing. Those not listed come last. Write a "
        "comma in a label as %2C, and a semicolon as %3B."
    )

    attribute: OneAttribute = "last"
    labels: Annotated[
        str,
        Option(
            "-L",
            "labels",
            N_("Each label, with a comma and its new name if it has one; semicolons between them"),
            common=True,
        ),
    ] = ""

    @classmethod
    def of(cls, column: int, names: dict[str, str]) -> Self:
        """From the new name of each label, in their new order."""
        lines = ([old] if old == new else [old, new] for old, new in names.items())
        return cls(attribute=str(column + 1), labels=block_text(lines))

    def train(self, data: Dataset) -> ChangedColumns:
        column = position_of_kind(data, self.attribute, {Kind.NOMINAL})
        attribute = data.attributes[column]
        names = {line[0]: line[-1] for line in block_cells(self.labels) if line[0]}
        if unknown := sorted(names.keys() - {"?", *attribute.labels}):
            raise PukekoError(
                Message("{name} has no label “{text}”.", name=attribute.name, text=unknown[0])
            )
        places = {name: place for place, name in enumerate(dict.fromkeys(names.values()))}
        change = Relabelling.of(
            data,
            column,
            lambda old: names.get(old, old),
            lambda new: sorted(new, key=lambda name: places.get(name, len(places))),
        )
        return ChangedColumns(data.header, (change,))
