"""A class's marks as a workbook. Whatever a student typed stays text."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from algorithms.core.messages import Translatable, _
from algorithms.data.saving import write_text_cell
from algorithms.exercises.class_marks import ClassMarks
from algorithms.views.printing import display_width

Row: TypeAlias = Sequence[Translatable | float]
_WIDEST = 70


def marks_workbook(marks: ClassMarks) -> bytes:
    import xlsxwriter

    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        for name, rows in sheet_pages(marks).items():
            _add_sheet(book, name, rows)
    return packed.getvalue()


def sheet_pages(marks: ClassMarks) -> dict[str, Iterable[Row]]:
    """By name. Each begins with its headings."""
    return {
        _("Marks"): _mark_rows(marks),
        _("Questions"): _question_rows(marks),
        _("Answers"): _answer_rows(marks),
        _("To look at"): [(_("File"), _("Cause")), *marks.listed],
    }


def _mark_rows(marks: ClassMarks) -> Iterator[Row]:
    """A student with no file has empty cells, which a mean passes over."""
    original = marks.versions.original
    questions = [
        _("Question {number} ({marks})", number=i, marks=float(question.marks))
        for i, question in enumerate(original.questions, 1)
    ]
    total = _("Total ({marks})", marks=float(original.marks))
    yield _("Student number"), _("Student’s name"), total, *questions, _("File")
    for each in marks.students:
        earned = (sum(part.marks for part in parts) for parts in each.marked.questions)
        yield each.hand_in.number, each.hand_in.name, each.marked.marks, *earned, each.file
    for number, name in marks.missing.items():
        yield number, name, "", *[""] * len(questions), _("No file was marked.")


def _question_rows(marks: ClassMarks) -> Iterator[Row]:
    yield _("Question"), _("Task"), _("Went wrong"), _("Left blank"), _("Slips")
    for i, (question, faults) in enumerate(
        zip(marks.versions.original.questions, marks.faults(), strict=True)
    ):
        made = (dict.fromkeys(p.slip for p in each.marked.questions[i]) for each in marks.students)
        slips = Counter(slip for own in made for slip in own if slip)
        named = " ".join(f"{count} × {_(slip.value)}" for slip, count in slips.most_common())
        yield i + 1, question.task, *faults, named


def _answer_rows(marks: ClassMarks) -> Iterator[Row]:
    who = _("Student number"), _("Student’s name"), _("Question"), _("Asked for")
    yield *who, _("Typed"), _("Right answer"), _("Marks"), _("Comment")
    for each in marks.students:
        for number, parts in enumerate(each.marked.questions, 1):
            for x in parts:
                student, figure = (each.hand_in.number, each.hand_in.name), x.part.figure
                yield *student, number, figure.name, x.typed, figure.value, x.marks, x.comment


def _add_sheet(book: Any, name: str, rows: Iterable[Row]) -> None:
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True})
    as_text = book.add_format({"num_format": "@"})  # also once the teacher has edited the cell
    widths = Counter[int]()
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            if isinstance(cell, float | int):
                sheet.write_number(row, column, cell)
            elif text := str(cell):
                write_text_cell(sheet, row, column, text, as_text if row else bold)
                if 2 * len(text) > widths[column]:
                    widths[column] = max(widths[column], display_width(text))
    for column, width in widths.items():
        sheet.set_column(column, column, min(_WIDEST, max(10, width + 2)))
    sheet.freeze_panes(1, 0)
