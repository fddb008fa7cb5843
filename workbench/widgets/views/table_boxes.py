"""A step's tables, and the data with the rows in play lit, as boxes."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from algorithms.core.messages import Message, _
from algorithms.data.dataset import Dataset
from algorithms.views.step import InPlay
from algorithms.views.table import Table
from workbench.drawing.grid import Grid
from workbench.drawing.labels import one_line
from workbench.drawing.palette import colour
from workbench.drawing.report.tables import rounded_data, rows_shown
from workbench.widgets.views.boxes import Box, BoxWidget, Lettering, flowed, placed, stacked

_MAX_COLUMNS, _MAX_ITEM_COLUMNS = 12, 60
_MAX_ROWS_IN_PANE = 60
_LONGEST_CELL = 120
_LIT = colour(1)


class DataPane(BoxWidget):
    def __init__(self, data: Dataset | None) -> None:
        super().__init__()
        self.data = data
        self.lit: InPlay | None = None
        self.setAccessibleName(_("Data"))

    def light(self, lit: InPlay | None) -> None:
        self.lit = lit
        self.refresh()

    def box(self, lettering: Lettering, width: float) -> Box:
        return data_box(
            self.data, self.lit, lettering.times(1.12), width, _MAX_ROWS_IN_PANE
        ).fitted(width)


def table_box(table: Table, lettering: Lettering, width: float, most_rows: int) -> Box:
    grid = Grid.of_table(table)
    rows = _rows_listed(grid.length, grid.marked, most_rows)
    columns = grid.columns[:_MAX_COLUMNS]
    cells = [[str(x) for x in grid.headers[:_MAX_COLUMNS]]]
    cells += [[column.text(row) for column in columns] for row in rows]
    lit = [place for place, row in enumerate(rows) if row in grid.marked]
    body = _ruled(cells, [column.is_numeric for column in columns], lit, (), lettering, width)
    small = _muted(lettering)
    note = _left_out(len(rows), grid.length, len(columns), len(grid.columns))
    parts = small.paragraph(table.title, width), body, small.paragraph(note, width)
    return stacked(parts, 0.2 * lettering.size)


def data_box(
    data: Dataset | None, lit: InPlay | None, lettering: Lettering, width: float, most_rows: int
) -> Box:
    """The step's own table stands in for `data` where the two differ, as after resampling."""
    if lit and (data is None or not _is_part(lit.data, data)):
        data = lit.data
    if data is None or not len(data):
        return Box(0, 0, 0)
    marked = set(lit.rows if lit else ())
    names = {lit.data.names[column] for column in lit.columns} if lit else set()
    rows = _rows_listed(len(data), marked, most_rows)
    # A basket reads better as a list than as a row of gaps.
    first = range(min(len(data.attributes), _MAX_ITEM_COLUMNS))
    items = [
        i for i in first if data.attributes[i].is_nominal and len(data.attributes[i].labels) == 1
    ]
    plain = [i for i in first if i not in items][:_MAX_COLUMNS]
    part = data.take(rows)
    columns = rounded_data(Grid.of_data(part.select(plain))).columns
    cells = [["", *(data.names[i] for i in plain), *[_("Items")] * bool(items)]]
    for place, row in enumerate(rows):
        held = (data.names[i] for i in items if part.columns[i][place] == 0)
        basket = ", ".join(name.rpartition(" > ")[2] for name in held)  # a taxonomy's leaves
        cells.append([str(row + 1), *(x.text(place) for x in columns), *[basket] * bool(items)])
    body = _ruled(
        cells,
        [True, *(column.is_numeric for column in columns), *[False] * bool(items)],
        [place for place, row in enumerate(rows) if row in marked],
        [place for place, i in enumerate(plain, 1) if data.names[i] in names],
        lettering,
        width,
    )
    note = _left_out(len(rows), len(data), len(plain) + len(items), len(data.attributes))
    return stacked([body, _muted(lettering).paragraph(note, width)], 0.2 * lettering.size)


def _is_part(own: Dataset, data: Dataset) -> bool:
    """Whether `own` is the same table, but for columns that the scheme left out."""
    return len(own) == len(data) and all(
        name in data.names
        and np.array_equal(cells, data.columns[data.index_of(name)], equal_nan=True)
        for name, cells in zip(own.names[:_MAX_ITEM_COLUMNS], own.columns, strict=False)
    )


def _rows_listed(length: int, marked: Collection[int], most: int) -> list[int]:
    return list(rows_shown(length, marked, most, most // 2 if len(marked) > 1 else most - 2))


def _muted(lettering: Lettering) -> Lettering:
    return replace(lettering.times(0.85), colour=lettering.theme.muted)


def _left_out(rows: int, all_rows: int, columns: int, all_columns: int) -> str:
    notes = [Message("{shown} of {count} rows", shown=rows, count=all_rows)] * (rows < all_rows)
    if columns < all_columns:
        notes.append(Message("{shown} of {count} columns", shown=columns, count=all_columns))
    return " · ".join(map(str, notes))


def _ruled(
    cells: Sequence[Sequence[str]],
    numeric: Sequence[bool],
    lit_rows: Collection[int],
    lit_columns: Collection[int],
    lettering: Lettering,
    width: float,
) -> Box:
    """The first line of `cells` is the heading. `lit_rows` are counted from the line below it."""
    theme, pad, lead = lettering.theme, 0.42 * lettering.size, 0.13 * lettering.size
    heading = replace(lettering.times(0.8), bold=True)
    words = [
        [(lettering if row else heading).words(one_line(text, _LONGEST_CELL)) for text in line]
        for row, line in enumerate(cells)
    ]
    widths = _column_widths(words, width - 2 * pad * len(numeric), 2 * lettering.size)
    edges = [0.0, *accumulate(each + 2 * pad for each in widths)]
    parts, levels = [], [0.0]
    for line in words:
        boxes = [flowed(cell, room, 0) for cell, room in zip(line, widths, strict=True)]
        for box, room, edge, is_number in zip(boxes, widths, edges, numeric, strict=False):
            parts.append((box, edge + pad + (room - box.width) * is_number, levels[-1] + lead))
        tallest = max((box.height for box in boxes), default=0)
        levels.append(levels[-1] + max(tallest, lettering.size) + 2 * lead)

    def draw(painter: QPainter) -> None:
        def shade(row: int, first: int, last: int, share: float) -> None:
            top, tall = levels[row], levels[row + 1] - levels[row]
            area = QRectF(edges[first], top, edges[last] - edges[first], tall)
            painter.fillRect(area, QColor(theme.tint(_LIT, share)))

        for row in lit_rows:
            shade(row + 1, 0, len(widths), 0.22)
        for column in lit_columns:
            for row in (-1, *(lit_rows or range(len(cells) - 1))):
                shade(row + 1, column, column + 1, 0.45 if lit_rows else 0.22)
        for place, level in enumerate(levels):
            is_strong = place < 2 or place == len(levels) - 1
            painter.setPen(QPen(QColor(theme.muted if is_strong else theme.grid), 1))
            painter.drawLine(QLineF(0, level, edges[-1], level))

    return placed([(Box(edges[-1], 0, levels[-1], draw), 0, 0), *parts])


def _column_widths(words: Sequence[Sequence[list[Box]]], room: float, least: float) -> list[float]:
    """Headings wrap first, and then long cells. A word is never broken, so they may not fit."""
    columns = list(zip(*words, strict=True))
    longest = [max((x.width for cell in column for x in cell), default=0) for column in columns]
    whole = [[sum(x.width for x in cell) for cell in column] for column in columns]
    narrow = [max(x, min(max(own), least)) for x, own in zip(longest, whole, strict=True)]
    body = [max([x, *own[1:]]) for x, own in zip(narrow, whole, strict=True)]
    low, high = (body, list(map(max, whole))) if sum(body) <= room else (narrow, body)
    share = min(max((room - sum(low)) / max(sum(high) - sum(low), 1e-9), 0), 1)
    return [a + (b - a) * share for a, b in zip(low, high, strict=True)]
