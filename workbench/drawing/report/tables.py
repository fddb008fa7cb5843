"""A grid as tables that fit the page, with no word broken."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

from algorithms.core.formats import readable
from algorithms.core.messages import _
from workbench.drawing.documents import layout
from workbench.drawing.documents.blocks import Block, Paragraph, Style, Tabular
from workbench.drawing.grid import Grid, GridColumn, NumberColumn
from workbench.drawing.labels import one_line

MAX_COLUMNS = 45
_LONGEST_CELL = 1000
_MOST_ROWS_TURNED = 8


def grid_blocks(grid: Grid, rows: Sequence[int], caption: str) -> list[Block]:
    """`rows` are those to print. A note says what is left out."""
    if not grid.headers:
        return []
    columns = grid.columns[:MAX_COLUMNS]
    table = Tabular(
        tuple(one_line(header, _LONGEST_CELL) for header in grid.headers[:MAX_COLUMNS]),
        tuple(tuple(one_line(c.text(row), _LONGEST_CELL) for c in columns) for row in rows),
        caption,
        tuple(place for place, column in enumerate(columns) if column.is_numeric),
        tuple(place for place, row in enumerate(rows) if row in grid.marked),
    )
    parts = list(_column_parts(table))
    if len(parts) > 1 and 0 < len(rows) <= _MOST_ROWS_TURNED and not table.marked:
        parts = min(parts, list(_column_parts(_turned(table))), key=len)
    return [
        *parts,
        *left_out(len(rows), grid.length, _("{shown} of {count} rows")),
        *left_out(MAX_COLUMNS, len(grid.headers), _("{shown} of {count} columns")),
    ]


def rounded_data(grid: Grid) -> Grid:
    """A filter leaves 16 digits, which would make the table wider than the page."""

    def rounded(column: GridColumn) -> GridColumn:
        if type(column) is not NumberColumn:
            return column
        return NumberColumn(column.values, partial(readable, decimals=6))

    return replace(grid, columns=list(map(rounded, grid.columns[:MAX_COLUMNS])))


def rows_shown(length: int, marked: Collection[int], whole: int, some: int) -> Sequence[int]:
    """Past `whole` rows: `some` round a lone marked one, or the first and the marked ones."""
    if length <= whole:
        return range(length)
    start = min(max(min(marked) - some // 2, 0), length - some) if len(marked) == 1 else 0
    return sorted({*range(start, start + some), *sorted(marked)[:some]})


def left_out(shown: int, count: int, template: str) -> list[Block]:
    note = Paragraph(template.format(shown=shown, count=count), Style.ASIDE)
    return [note] if shown < count else []


def _column_parts(table: Tabular) -> Iterator[Tabular]:
    """Runs of columns that fit the page beside the first one."""
    widths = [layout.least_width(texts) for texts in zip(table.headers, *table.rows, strict=True)]
    runs: list[list[int]] = [[0]]
    for place, width in enumerate(widths[1:], 1):
        if len(runs[-1]) > 1 and sum(widths[i] for i in runs[-1]) + width > layout.TEXT_WIDTH:
            runs.append([0])
        runs[-1].append(place)
    for number, run in enumerate(runs):
        more = _("{title} (continued)", title=table.caption) if table.caption else ""
        yield replace(
            table,
            headers=tuple(table.headers[place] for place in run),
            rows=tuple(tuple(row[place] for place in run) for row in table.rows),
            caption=more if number else table.caption,
            numeric=tuple(at for at, place in enumerate(run) if place in table.numeric),
            continued=number > 0,
        )


def _turned(table: Tabular) -> Tabular:
    """A few long rows, such as the centres of clusters, read better as columns."""
    headers, *rows = zip(table.headers, *table.rows, strict=True)
    are_numbers = len(set(table.numeric) - {0}) == len(rows)
    return Tabular(headers, tuple(rows), table.caption, tuple(range(1, len(headers))) * are_numbers)
