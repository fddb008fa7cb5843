"""Figures in rows and columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import readable
from algorithms.core.messages import Translatable
from algorithms.data.dataset import Dataset
from algorithms.views.base import Groups, View

Cell: TypeAlias = Translatable | float | int
Cells: TypeAlias = tuple[Cell, ...] | Floats | Indices | Groups

BLANK = "…"


@dataclass(frozen=True, eq=False)
class Table(View, tag="view.table/1"):
    """Cells held by column, so that a long table is arrays and not a million objects."""

    headers: tuple[Translatable, ...]
    columns: tuple[Cells, ...]
    decimals: int = 4
    marked: tuple[int, ...] = ()  # rows to highlight, such as the winning split
    opens_rows: bool = False  # whether `Model.rows_behind` knows the data behind each row

    @classmethod
    def of_rows(
        cls,
        title: Translatable,
        headers: Sequence[Translatable],
        rows: Iterable[Sequence[Cell]],
        **more: Any,
    ) -> "Table":
        columns = tuple(zip(*rows, strict=True)) or ((),) * len(headers)
        return cls(title, tuple(headers), columns, **more)

    def __len__(self) -> int:
        if not self.columns:
            return 0
        first = self.columns[0]
        return len(first.codes if isinstance(first, Groups) else first)

    def cell(self, row: int, column: int) -> Cell:
        cells = self.columns[column]
        if isinstance(cells, Groups):
            return cells.label_of(row)
        value: Any = cells[row]
        return value.item() if isinstance(value, np.generic) else value  # type: ignore[no-any-return]

    def cell_text(self, row: int, column: int) -> str:
        value = self.cell(row, column)
        return readable(value, self.decimals) if isinstance(value, float) else str(value)

    def blanked(self, *columns: int, rows: Sequence[int] | None = None) -> "Table":
        """For a question: no row marked, and these columns left to fill in, or `rows` of them."""
        cells = list(self.columns)
        for column in columns:
            cells[column] = tuple(
                BLANK if rows is None or row in rows else self.cell(row, column)
                for row in range(len(self))
            )
        return replace(self, columns=tuple(cells), marked=())


@dataclass(frozen=True, eq=False)
class Rows(View, tag="view.rows/1"):
    """Rows of a dataset, in the data grid."""

    data: Dataset


@dataclass(frozen=True, eq=False)
class Confusion(View, tag="view.confusion/1"):
    """Actual classes down, predicted across. A cell opens the rows of `data` that it counts."""

    counts: Floats
    data: Dataset
    predicted: Indices  # for each row of `data`; -1 where it was unclassified or not tested
