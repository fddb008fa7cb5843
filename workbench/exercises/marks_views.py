"""A class's marks as the window shows them: the pages of the marks sheet, and the chart."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from algorithms.views.base import View
from algorithms.views.table import Table
from workbench.exercises.marks_folder import mark_lesson
from workbench.exercises.marks_sheet import Row, sheet_pages


@dataclass(frozen=True, eq=False)
class ShownMarks:
    """Without the students' versions, which would be slow to send to the window."""

    folder: Path
    views: tuple[View, ...]
    totals: tuple[float, ...]
    most: float
    listed: int
    missing: int


def mark_and_show(lesson: Path, source: Path, roster: Path | None, feedback: str) -> ShownMarks:
    folder, marks = mark_lesson(lesson, source, roster=roster, feedback=feedback)
    first, *others = (_table(*page) for page in sheet_pages(marks).items())
    return ShownMarks(
        folder,
        (first, marks.chart(), *others),
        tuple(each.marked.marks for each in marks.students),
        marks.versions.original.marks,
        len({each.what for each in marks.listed}),
        len(marks.missing),
    )


def _table(title: str, rows: Iterable[Row]) -> Table:
    headers, *body = rows
    return Table.of_rows(title, list(map(str, headers)), body)
