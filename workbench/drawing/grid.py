"""A Table or a Dataset as columns to read, sort, search and export, at a million rows."""

import csv
import io
import math
import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from html import escape
from itertools import chain
from typing import IO, Any

import numpy as np

from algorithms.core.arrays import Flags, Floats
from algorithms.core.formats import readable
from algorithms.core.messages import Translatable
from algorithms.data import limits
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.row_writer import spell_numbers
from algorithms.data.tables.cells import guarded
from algorithms.views.base import Groups
from algorithms.views.table import Cell, Cells, Table
from workbench.drawing.palette import LIGHT

_SIGNS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_COMPARISON = re.compile(r"([^<>=]+)(>=|<=|>|<|=)([^<>=]+)")
_ANY_NUMBER = Attribute("")
_ROUNDING = 1e-9  # a computed 0.9 may lie just under 0.9

_BLOCK_CELLS, _MIN_BLOCK_ROWS = 20_000, 30
_COLUMNS_KEPT = 100
# Without this Excel reads the label 1-2 as a date, and 007 as 7.
_AS_TEXT = r"mso-number-format:'\@';"


class GridColumn(ABC):
    is_numeric = False

    @abstractmethod
    def text(self, row: int) -> str: ...

    def full_texts(self, rows: Any) -> list[str]:
        """For a file: with every digit."""
        return list(map(self.text, rows.tolist()))

    @abstractmethod
    def sort_keys(self) -> Floats:
        """Numbers that sort as the cells should, with NaN for a missing cell."""

    @abstractmethod
    def matches(self, word: str) -> Flags: ...


@dataclass(frozen=True, eq=False)
class NumberColumn(GridColumn):
    values: Any
    to_text: Callable[[float], str]
    is_numeric = True

    def text(self, row: int) -> str:
        return self.to_text(float(self.values[row]))

    def full_texts(self, rows: Any) -> list[str]:
        if not self.is_numeric:
            return super().full_texts(rows)
        texts = spell_numbers(self.values[rows].astype(np.float64))
        return ["?" if text == "NaN" else text for text in texts]

    def sort_keys(self) -> Floats:
        return np.asarray(self.values, dtype=np.float64)

    def matches(self, word: str) -> Flags:
        """A number matches the cells that round to it."""
        if word == "?":
            return np.isnan(self.sort_keys())
        _whole, point, decimals = word.partition(".")
        slack = 0.5 * 10.0 ** -len(decimals) if point else 0.0
        return np.abs(self.sort_keys() - _number(word)) <= slack


class DateColumn(NumberColumn):
    is_numeric = False

    def matches(self, word: str) -> Flags:
        if word.strip("0123456789-:?"):
            return np.zeros(len(self.values), dtype=bool)
        distinct, codes = np.unique(self.values, return_inverse=True)
        return _containing(list(map(self.to_text, distinct.tolist())), word)[codes]


@dataclass(frozen=True, eq=False)
class LabelColumn(GridColumn):
    codes: Any  # negative or NaN where there is no label
    labels: Sequence[Translatable]
    ungrouped: Translatable = "?"
    in_order: bool = True  # whether the labels' own order means something

    def text(self, row: int) -> str:
        code = self.codes[row]
        return str(self.labels[int(code)] if code >= 0 else self.ungrouped)

    def sort_keys(self) -> Any:
        ranks = np.arange(len(self.labels)) if self.in_order else _ranks(self.labels)
        return np.append(ranks, np.nan)[self._places()]

    def matches(self, word: str) -> Any:
        return _containing([*self.labels, self.ungrouped], word)[self._places()]

    def _places(self) -> Any:
        return np.fmax(self.codes, -1).astype(np.intp)


class MixedColumn(GridColumn):
    """A column of Python objects: texts, numbers, or both."""

    def __init__(self, cells: Sequence[Cell], decimals: int) -> None:
        self.cells, self.decimals = cells, decimals
        self.is_numeric = any(isinstance(cell, float | int | np.number) for cell in cells[:50])

    def text(self, row: int) -> str:
        cell = self.cells[row]
        return readable(cell, self.decimals) if isinstance(cell, float) else str(cell)

    def full_texts(self, rows: Any) -> list[str]:
        cells = (self.cells[row] for row in rows.tolist())
        return [_ANY_NUMBER.text(cell) if isinstance(cell, float) else str(cell) for cell in cells]

    def sort_keys(self) -> Floats:
        if self.is_numeric:
            return np.array([_number(str(cell)) for cell in self.cells])
        return _ranks(self._texts)

    def matches(self, word: str) -> Flags:
        return _containing(self._texts, word)

    @cached_property
    def _texts(self) -> list[str]:
        return list(map(self.text, range(len(self.cells))))


class _SparseDataColumns(Sequence[GridColumn]):
    """Each is made dense when it comes into view, and let go when many others have."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self._column = lru_cache(_COLUMNS_KEPT)(
            lambda place: _data_column(data.attributes[place], data.columns[place])
        )

    def __len__(self) -> int:
        return len(self.data.attributes)

    def __getitem__(self, place: Any) -> Any:
        places = range(len(self))[place]
        return (
            list(map(self._column, places)) if isinstance(places, range) else self._column(places)
        )

    def matches(self, word: str) -> Flags:
        """The rows that match in any column. The numbers are searched as they are held."""
        data, found = self.data, np.zeros(len(self.data), dtype=bool)
        cells = data.listed([i for i, kind in enumerate(data.kinds) if kind is Kind.NUMERIC])
        hits = NumberColumn(np.append(cells.values, 0), _ANY_NUMBER.text).matches(word)
        found[cells.rows[hits[:-1]]] = True
        if hits[-1]:
            found |= np.bincount(cells.rows, minlength=len(data)) < len(cells)
        for place, kind in enumerate(data.kinds):
            if kind is not Kind.NUMERIC:
                found |= self._column(place).matches(word)
        return found


@dataclass(frozen=True, eq=False)
class Grid:
    headers: Sequence[Translatable]
    columns: Sequence[GridColumn]
    length: int
    marked: frozenset[int] = frozenset()

    @classmethod
    def of_table(cls, table: Table) -> "Grid":
        columns = [_table_column(cells, table.decimals) for cells in table.columns]
        return cls(table.headers, columns, len(table), frozenset(table.marked))

    @classmethod
    def of_data(cls, data: Dataset) -> "Grid":
        if data.is_held_sparse:
            return cls(data.names, _SparseDataColumns(data), len(data))
        return cls(data.names, list(map(_data_column, data.attributes, data.columns)), len(data))

    def part(self, rows: Any) -> tuple[Sequence[GridColumn], Any]:
        """Columns from which to read these rows in full, and the rows' places in them."""
        if not isinstance(self.columns, _SparseDataColumns):
            return self.columns, rows
        data = self.columns.data.take(rows)
        return list(map(_data_column, data.attributes, data.columns)), np.arange(len(rows))

    def select(self, query: str, column: int = -1, descending: bool = False) -> Any:
        """The rows that match every word of `query`, sorted on `column` unless it is -1."""
        kept = np.ones(self.length, dtype=bool)
        for word in re.sub(r"\s*(>=|<=|>|<|=)\s*", r"\1", query).casefold().split():
            kept &= self._matching(word)
        rows = np.flatnonzero(kept)
        if column < 0:
            return rows
        sort_keys = self.columns[column].sort_keys()[rows]
        return rows[np.argsort(-sort_keys if descending else sort_keys, kind="stable")]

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
                return np.asarray(_SIGNS[sign](column.sort_keys(), number + slack))
        if isinstance(self.columns, _SparseDataColumns):
            return self.columns.matches(word)
        found = np.zeros(self.length, dtype=bool)
        for column in self.columns:
            found |= column.matches(word)
        return found


def write_csv(file: IO[bytes], grid: Grid, rows: Sequence[int]) -> None:
    """With every digit, and with the mark that tells Excel that it is UTF-8."""
    limits.check_dense(len(rows), len(grid.columns))
    text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace", newline="")
    writer = csv.writer(text)
    writer.writerow(guarded(str(header)) for header in grid.headers)
    height = max(_BLOCK_CELLS // max(len(grid.columns), 1), _MIN_BLOCK_ROWS)
    for start in range(0, len(rows), height):
        columns, block = grid.part(np.asarray(rows[start : start + height]))
        texts = [
            c.full_texts(block) if type(c) is NumberColumn else map(guarded, c.full_texts(block))
            for c in columns
        ]
        writer.writerows(zip(*texts, strict=True))
    text.detach()


def tab_separated(grid: Grid, rows: Iterable[int]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for line in chain([map(str, grid.headers)], (_texts(grid, row) for row in rows)):
        writer.writerow(map(guarded, line))
    return text.getvalue()


def table_html(grid: Grid, rows: Iterable[int], *, for_spreadsheet: bool = False) -> str:
    """Styled inline, as Word and Qt's printing need."""
    guard = guarded if for_spreadsheet else str
    text_style = f' style="{_AS_TEXT}"' if for_spreadsheet else ""
    sides = [
        ' align="right"' if c.is_numeric else f' align="left"{text_style}' for c in grid.columns
    ]

    def line(tag: str, texts: Sequence[str], shade: str = "") -> str:
        cells = zip(sides, map(escape, map(guard, texts)), strict=True)
        opening = f'<tr bgcolor="{shade}">' if shade else "<tr>"
        return opening + "".join(f"<{tag}{side}>{text}</{tag}>" for side, text in cells) + "</tr>"

    highlight = LIGHT.tint(LIGHT.accent, 0.16)
    head = line("th", list(map(str, grid.headers)), LIGHT.grid)
    body = "\n".join(
        line("td", _texts(grid, row), highlight * (row in grid.marked)) for row in rows
    )
    return (
        '<table border="1" cellspacing="0" cellpadding="3" '
        f'style="border-collapse:collapse;border-color:{LIGHT.rule};border-style:solid">'
        f"<thead>{head}</thead>\n{body}</table>"
    )


def _table_column(cells: Cells, decimals: int) -> GridColumn:
    if isinstance(cells, Groups):
        return LabelColumn(cells.codes, cells.labels, cells.ungrouped)
    if isinstance(cells, np.ndarray):
        return NumberColumn(cells, partial(readable, decimals=decimals))
    return MixedColumn(cells, decimals)


def _data_column(attribute: Attribute, values: Floats) -> GridColumn:
    if attribute.is_numeric:
        return (DateColumn if attribute.kind is Kind.DATE else NumberColumn)(values, attribute.text)
    return LabelColumn(values, attribute.labels, in_order=attribute.is_nominal)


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


def _texts(grid: Grid, row: int) -> list[str]:
    return [column.text(row) for column in grid.columns]
