"""Items, and how the columns of a table become items."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Flags
from algorithms.core.messages import N_
from algorithms.core.stored import Choice, Stored
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset

_PRESENT = frozenset({"t", "true", "y", "yes", "1", "1.0", "x", "是", "有", "√", "✓"})
_ABSENT = frozenset({"f", "false", "n", "no", "0", "0.0", "", "否", "无", "×"})
# Past this many labels, the rare ones are dropped before each costs a pass over the rows.
_FEW_LABELS = 64


@dataclass(frozen=True)
class Item(Stored, ABC):
    """Something that a basket can hold: a test that each row passes or fails."""

    name: str
    column: int  # items of one column never share an itemset; -1 for an item of no column

    @abstractmethod
    def holds(self, data: Dataset) -> Flags: ...


@dataclass(frozen=True)
class ValueItem(Item, tag="apriori.value-item/1"):
    """An attribute with one of its values."""

    value: float
    absence: bool = False  # the value says that something was not bought

    def holds(self, data: Dataset) -> Flags:
        return np.equal(data.columns[self.column], self.value)


@dataclass(frozen=True)
class MissingItem(Item, tag="apriori.missing-item/1"):
    """The empty cell of a column that only ever marks presence."""

    def holds(self, data: Dataset) -> Flags:
        return np.isnan(data.columns[self.column])


@dataclass(frozen=True)
class IntervalItem(Item, tag="apriori.interval-item/1"):
    """Both ends are inside."""

    low: float
    high: float

    def holds(self, data: Dataset) -> Flags:
        values = data.columns[self.column]
        return (values >= self.low) & (values <= self.high)


@dataclass(frozen=True)
class CompoundItem(Item, tag="apriori.compound-item/1"):
    """Any of its parts, as a category of goods; or all of them, as a box of intervals."""

    parts: tuple[Item, ...]
    needs_all: bool

    def holds(self, data: Dataset) -> Flags:
        combine = np.logical_and if self.needs_all else np.logical_or
        held = np.full(len(data), self.needs_all)
        for part in self.parts:
            combine(held, part.holds(data), out=held)
        return held


class Absence(Choice):
    AS_WEKA = "weka", N_("As Weka reads the labels")
    IGNORED = "ignore", N_("Only what is present is an item")
    AN_ITEM = "item", N_("Absence is an item too")


def basket_items(
    data: Dataset,
    absence: Absence,
    min_count: int,
    columns: Iterable[int] | None = None,
    *,
    bare: bool = False,
) -> list[Item]:
    """The items of nominal and 0/1 columns, in Weka's order. `bare` names goods without `=t`."""
    return [
        item
        for column in (range(len(data.attributes)) if columns is None else columns)
        for item in _column_items(data, column, absence, min_count, bare)
    ]


def label_item(data: Dataset, column: int, value: float) -> ValueItem:
    attribute = data.attributes[column]
    marks = presence_marks(data, column) if len(attribute.labels) <= 2 else None
    absent = marks is not None and value not in marks
    return ValueItem(f"{attribute.name}={attribute.text(value)}", column, value, absent)


def presence_marks(data: Dataset, column: int) -> list[float] | None:
    """The cell values that mean "bought", or None for a column that is not one of goods."""
    attribute = data.attributes[column]
    if not attribute.is_nominal:
        return [1.0] if is_zero_one(data, column) else None
    words = [label.strip().lower() for label in attribute.labels]
    if not all(word in _PRESENT or word in _ABSENT for word in words):
        return None
    marks = [float(code) for code, word in enumerate(words) if word in _PRESENT]
    # Two words for presence, such as x and y, are the labels of something else.
    return marks if len(marks) <= 1 and len(words) <= 2 else None


def is_zero_one(data: Dataset, column: int) -> bool:
    """Whether a column of numbers only marks presence."""
    values = data.occurring(column)
    # The first rows settle most columns.
    return data.attributes[column].kind is Kind.NUMERIC and all(
        ((part == 0) | (part == 1) | np.isnan(part)).all() for part in (values[:100], values)
    )


def _column_items(
    data: Dataset, column: int, absence: Absence, min_count: int, bare: bool
) -> Iterator[Item]:
    attribute, marks = data.attributes[column], presence_marks(data, column)
    values = _values(data, column, min_count)
    if marks is None:
        yield from (label_item(data, column, value) for value in values)
        return
    keeps_absence = absence is Absence.AN_ITEM or (
        absence is Absence.AS_WEKA and attribute.is_nominal and not attribute.multiple_response
    )
    spells_absence = len(values) > len(marks) and (
        attribute.is_nominal or not keeps_absence or bool((data.columns[column] == 0).any())
    )
    for value in values:
        if value in marks:
            plain = bare and not (keeps_absence and spells_absence)
            yield (
                ValueItem(attribute.name, column, value)
                if plain
                else label_item(data, column, value)
            )
        elif keeps_absence and spells_absence:
            yield label_item(data, column, value)
    # Beside a written "no", an empty cell is unknown, and so no item.
    if absence is Absence.AN_ITEM and not spells_absence:
        yield MissingItem(f"¬{attribute.name}", column)


def _values(data: Dataset, column: int, min_count: int) -> list[float]:
    attribute = data.attributes[column]
    if not attribute.is_nominal:
        return [0.0, 1.0]
    if len(attribute.labels) <= _FEW_LABELS:
        return [float(code) for code in range(len(attribute.labels))]
    counts = np.bincount(data.codes(column) + 1)[1:]
    return [float(code) for code in np.flatnonzero(counts >= min_count)]
