"""What text, a sheet and a database table have in common: numbered rows of cells."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, repeat, zip_longest
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from algorithms.core.messages import Message
from algorithms.data import limits
from algorithms.data.columns import Column, Texts, plain_numbers
from algorithms.data.reading import LineFault
from algorithms.data.tables import cells
from algorithms.data.tables.cells import has_leading_zero

# The line that a row starts on, from 1, and its cells.
Row: TypeAlias = tuple[int, Sequence[Any]]

_AS_NAN: dict[object, str] = dict.fromkeys(cells.USUAL_GAPS, "nan")


@dataclass
class TableBody:
    columns: list[Column]
    lines: NDArray[np.int64]
    short: Sequence[int] = ()  # the lines that were padded

    @classmethod
    def of(
        cls, rows: Iterable[Row], numeric: Sequence[bool], decimal: str, *, last: bool = True
    ) -> "TableBody":
        """A short row is padded. A column marked `numeric` is read at once if it can be.

        `last` says that the table ends with these rows.
        """
        width, lines, kept = len(numeric), [], []
        overlong = None
        for line, row in rows:
            if len(row) > width and not is_blank(row[width:]):
                overlong = overlong or too_many_cells(line, len(row), width)
                # A footnote may hold the separator, if no data follows it.
                if not (last and cells.is_footnote(cells.cell_text(row[0]))):
                    raise overlong
                row = [", ".join(filter(None, tidy_row(row)))]
            elif overlong and not is_blank(row[1:]):
                raise overlong
            lines.append(line)
            kept.append(row)
        limits.check_shape(len(kept), width)
        given = list(islice(zip_longest(*kept, fillvalue=""), width))
        given += [("",) * len(kept)] * (width - len(given))
        short = [line for line, row in zip(lines, kept, strict=True) if len(row) < width]
        columns = list(map(_column, given, numeric, repeat(decimal)))
        return cls(columns, np.array(lines, dtype=np.int64), short)

    def take(self, rows: NDArray[np.bool_]) -> "TableBody":
        columns = [
            column.take(rows) if isinstance(column, Texts) else column[rows]
            for column in self.columns
        ]
        return TableBody(columns, self.lines[rows])

    def row(self, place: int) -> list[str]:
        return [_text(column, place) for column in self.columns]


class RowSource(Protocol):
    def rows(self) -> Iterator[Row]:
        """The rows that are not empty."""

    def body(self, line: int, numeric: Sequence[bool], decimal: str) -> TableBody:
        """The rows from `line` on."""


@dataclass(frozen=True)
class ListedRows:
    """Rows that are already in memory, with cells of any type."""

    cells: Sequence[Sequence[Any]]

    def rows(self) -> Iterator[Row]:
        return (row for row in enumerate(self.cells, 1) if not is_blank(row[1]))

    def body(self, line: int, numeric: Sequence[bool], decimal: str) -> TableBody:
        return TableBody.of((row for row in self.rows() if row[0] >= line), numeric, decimal)


def is_blank(row: Iterable[object]) -> bool:
    for cell in row:
        if cell is not None and (not isinstance(cell, str) or cell.strip()):
            return False
    return True


def tidy_row(row: Iterable[object]) -> list[str]:
    return [cells.tidy(cells.cell_text(cell)) for cell in row]


def too_many_cells(line: int, count: int, width: int) -> LineFault:
    fault = Message(
        "The row has {count} cells, but the table has {width} columns. Put double quotes around "
        "a cell that holds the separator.",
        count=count,
        width=width,
    )
    return LineFault(line, fault)


def _column(given: Sequence[Any], numeric: bool, decimal: str) -> Column:
    types = set(map(type, given))
    if types <= {str}:
        numbers = plain_numbers(list(map(_AS_NAN.get, given, given)), decimal) if numeric else None
        return Texts.of(given) if numbers is None or has_leading_zero(given) else numbers
    stored = types <= {float, int, str, type(None)} and numeric
    if stored and all(cell == "" for cell in given if type(cell) is str):
        return np.array([None if cell == "" else cell for cell in given], dtype=np.float64)
    return Texts.of(list(map(cells.cell_text, given)))


def _text(column: Column, row: int) -> str:
    if isinstance(column, Texts):
        return cells.tidy(column.distinct[column.codes[row]])
    return "" if np.isnan(column[row]) else cells.cell_text(float(column[row]))
