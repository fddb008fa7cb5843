"""A Table or a Dataset as columns that can be read, sorted and searched at a million rows."""

import math
import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Flags, Floats
from algorithms.core.formats import readable
from algorithms.core.messages import Translatable
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.spelling import spell_numbers
from algorithms.views.base import Groups
from algorithms.views.table import Cell, Cells, Table

_SIGNS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_COMPARISON = re.compile(r"([^<>=]+)(>=|<=|>|<|=)([^<>=]+)")
_ANY_NUMBER = Attribute("")
_ROUNDING = 1e-9  # a computed 0.9 may lie just under 0.9


class Column(ABC):
    is_numeric = False

    @abstractmethod
    def text(self, row: int) -> str: ...

    def in_full(self, rows: Any) -> list[str]:
        """For a file: with every digit."""
        return list(map(self.text, rows.tolist()))

    @abstractmethod
    def keys(self) -> Floats:
        """Numbers that sort as the cells should, with NaN for a missing cell."""

    @abstractmethod
    def matches(self, word: str) -> Flags: ...


@dataclass(frozen=True, eq=False)
class Numbers(Column):
    values: Any
    spell: Callable[[float], str]
    is_numeric = True

    def text(self, row: int) -> str:
        return self.spell(float(self.values[row]))

    def in_full(self, rows: Any) -> list[str]:
        if not self.is_numeric:
            return super().in_full(rows)
        texts = spell_numbers(self.values[rows].astype(np.float64))
        return ["?" if text == "NaN" else text for text in texts]

    def keys(self) -> Floats:
        return np.asarray(self.values, dtype=np.float64)

    def matches(self, word: str) -> Flags:
        """A number matches the cells that round to it."""
        if word == "?":
            return np.isnan(self.keys())
        _whole, point, decimals = word.partition(".")
        slack = 0.5 * 10.0 ** -len(decimals) if point else 0.0
        return np.abs(self.keys() - _number(word)) <= slack


class Dates(Numbers):
    is_numeric = False

    def matches(self, word: str) -> Flags:
        if word.strip("0123456789-:?"):
            return np.zeros(len(self.values), dtype=bool)
        distinct, codes = np.unique(self.values, return_inverse=True)
        return _containing(list(map(self.spell, distinct.tolist())), word)[codes]


@dataclass(frozen=True, eq=False)
class Labels(Column):
    codes: Any  # negative or NaN where there is no label
    labels: Sequence[Translatable]
    ungrouped: Translatable = "?"
    in_order: bool = True  # whether the labels' own order means something

    def text(self, row: int) -> str:
        code = self.codes[row]
        return str(self.labels[int(code)] if code >= 0 else self.ungrouped)

    def keys(self) -> Any:
        ranks = np.arange(len(self.labels)) if self.in_order else _ranks(self.labels)
        return np.append(ranks, np.nan)[self._places()]

    def matches(self, word: str) -> Any:
        return _containing([*self.labels, self.ungrouped], word)[self._places()]

    def _places(self) -> Any:
        return np.fmax(self.codes, -1).astype(np.intp)


class Mixed(Column):
    def __init__(self, cells: Sequence[Cell], decimals: int) -> None:
        self.cells, self.decimals = cells, decimals
        self.is_numeric = any(isinstance(cell, float | int | np.number) for cell in cells[:50])

    def text(self, row: int) -> str:
        cell = self.cells[row]
        return readable(cell, self.decimals) if isinstance(cell, float) else str(cell)

    def in_full(self, rows: Any) -> list[str]:
        cells = (self.cells[row] for row in rows.tolist())
        return [_ANY_NUMBER.text(cell) if isinstance(cell, float) else str(cell) for cell in cells]

    def keys(self) -> Floats:
        if self.is_numeric:
            return np.array([_number(str(cell)) for cell in self.cells])
        return _ranks(self._texts)

    def matches(self, word: str) -> Flags:
        return _containing(self._texts, word)

    @cached_property
    def _texts(self) -> list[str]:
        return list(map(self.text, range(len(self.cells))))


@dataclass(frozen=True, eq=False)
class Grid:
    headers: Sequence[Translatable]
    columns: Sequence[Column]
    length: int
    marked: frozenset[int] = frozenset()

    @classmethod
    def of_table(cls, table: Table) -> "Grid":
        columns = [_table_column(cells, table.decimals) for cells in table.columns]
        return cls(table.headers, columns, len(table), frozenset(table.marked))

    @classmethod
    def of_data(cls, data: Dataset) -> "Grid":
        return cls(data.names, list(map(_data_column, data.attributes, data.columns)), len(data))

    def arranged(self, query: str, column: int = -1, descending: bool = False) -> Any:
        """The rows that match every word of `query`, sorted on `column` unless it is -1."""
        kept = np.ones(self.length, dtype=bool)
        for word in re.sub(r"\s*(>=|<=|>|<|=)\s*", r"\1", query).casefold().split():
            kept &= self._matching(word)
        rows = np.flatnonzero(kept)
        if column < 0:
            return rows
        keys = self.columns[column].keys()[rows]
        return rows[np.argsort(-keys if descending else keys, kind="stable")]

    def _matching(self, word: str) -> Flags:
        """`lift>1.5` compares a column, named by a part of its header; other words are sought."""
        if parts := _COMPARISON.fullmatch(word):
            name, sign, value = parts.groups()
            named = [(len(str(h)), i) for i, h in enumerate(self.headers) if name in _folded(h)]
            column = self.columns[min(named)[1]] if named else None
            if column and sign == "=":
                return column.matches(value)
            if column and column.is_numeric:
                number = _number(value)
                slack = _ROUNDING * abs(number) * (1 if sign in (">", "<=") else -1)
                return np.asarray(_SIGNS[sign](column.keys(), number + slack))
        found = np.zeros(self.length, dtype=bool)
        for column in self.columns:
            found |= column.matches(word)
        return found


def _table_column(cells: Cells, decimals: int) -> Column:
    if isinstance(cells, Groups):
        return Labels(cells.codes, cells.labels, cells.ungrouped)
    if isinstance(cells, np.ndarray):
        return Numbers(cells, partial(readable, decimals=decimals))
    return Mixed(cells, decimals)


def _data_column(attribute: Attribute, values: Floats) -> Column:
    if attribute.is_numeric:
        return (Dates if attribute.kind is Kind.DATE else Numbers)(values, attribute.text)
    return Labels(values, attribute.labels, in_order=attribute.is_nominal)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _folded(words: Translatable) -> str:
    return str(words).casefold().replace(" = ", "=")


def _containing(texts: Sequence[Translatable], word: str) -> Flags:
    return np.array([word in _folded(text) for text in texts], dtype=bool)


def _ranks(texts: Sequence[Translatable]) -> Floats:
    folded = list(map(_folded, texts))
    places = {text: place for place, text in enumerate(sorted(set(folded)))}
    return np.array([places[text] for text in folded], dtype=np.float64)
