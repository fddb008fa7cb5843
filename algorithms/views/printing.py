"""Tables and steps as plain text, for a console."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from algorithms.views.step import Step
from algorithms.views.table import Table

_INDENT = "    "
_MAX_RIGHT_ALIGNED_WIDTH = 50


def display_width(text: str) -> int:
    """The columns that text takes in a fixed-width font: two for a Chinese character."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def pad_left(text: str, width: int) -> str:
    return " " * (width - display_width(text)) + text


def pad_right(text: str, width: int) -> str:
    return text + " " * (width - display_width(text))


def grid_lines(rows: Sequence[Sequence[str]], gap: int = 2) -> list[str]:
    """Cells in columns: the first and long texts aligned left, the others right."""
    widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]
    pads = [
        pad_left if i and width <= _MAX_RIGHT_ALIGNED_WIDTH else pad_right
        for i, width in enumerate(widths)
    ]
    return [
        (" " * gap).join(pad(text, n) for pad, text, n in zip(pads, row, widths, strict=True))
        for row in rows
    ]


def table_text(table: Table) -> str:
    if not table.columns:
        return str(table.title)
    columns = range(len(table.columns))
    rows = [[table.cell_text(row, column) for column in columns] for row in range(len(table))]
    heading, *lines = grid_lines([list(map(str, table.headers)), *rows])
    body = (line + " *" * (row in table.marked) for row, line in enumerate(lines))
    return "\n".join(filter(None, [str(table.title), heading, *body]))


def working_text(steps: Iterable[Step]) -> Iterator[str]:
    """The working as plain text: a heading, then one string a step.

    Args:
        steps: the steps, in order.
    """
    yield "\n=== Working ===\n"
    for number, step in enumerate(steps, 1):
        parts = ["\n".join(map(str, step.formulas)), *map(table_text, step.tables)]
        lines = "\n\n".join(filter(None, parts)).splitlines()
        yield "\n".join([f"{number}. {step.title}", *((_INDENT + x).rstrip() for x in lines), ""])
