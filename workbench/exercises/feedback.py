"""One student's page of feedback: their table, each answer with its marks, and the working."""

from collections.abc import Iterator, Sequence

from algorithms.core.formats import readable
from algorithms.core.messages import _
from algorithms.data.dataset import Dataset
from algorithms.exercises.class_marks import Student
from algorithms.exercises.marking import MarkedPart, Verdict
from algorithms.exercises.questions import Question
from algorithms.exercises.versions import Version
from algorithms.views.table import Table
from workbench.drawing.documents.blocks import (
    Block,
    Document,
    Field,
    Heading,
    Paragraph,
    Style,
    Tabular,
    prose,
)

_MAX_ROWS = 200


def feedback_page(title: str, question: str, student: Student) -> Document:
    marked, version = student.marked, student.marked.version
    fields = (
        Field(_("Student’s name"), student.hand_in.name, "name"),
        Field(_("Student number"), student.hand_in.number, "number"),
        Field(_("Marks"), _out_of(marked.marks, version.marks)),
    )
    blocks = [*prose(question), *given_blocks(version)]
    for number, pair in enumerate(zip(version.questions, marked.questions, strict=True), 1):
        blocks += _question_blocks(number, *pair)
    return Document(title, blocks, fields)


def given_blocks(version: Version) -> Iterator[Block]:
    """All that a student works from."""
    problem = version.problem
    yield from _data_blocks(problem.data.without(problem.ignored))
    if problem.test is not None:
        yield Paragraph(_("Rows to predict"), Style.STEP)
        yield from _data_blocks(problem.test)
    for step in version.stated:
        yield Paragraph(str(step.title))
        yield from map(_table_block, step.tables)


def _question_blocks(
    number: int, question: Question, parts: Sequence[MarkedPart]
) -> Iterator[Block]:
    earned = _out_of(sum(each.marks for each in parts), question.marks)
    yield Heading(_("Question {number} ({marks})", number=number, marks=earned), 2)
    yield Paragraph(str(question.task))
    headers = _("Asked for"), _("Your answer"), _("Right answer"), _("Marks"), _("Comment")
    rows = [
        (
            str(each.part.figure.name),
            each.typed,
            each.part.answer,
            _out_of(each.marks, each.part.marks),
            str(each.comment),
        )
        for each in parts
    ]
    lost = [row for row, each in enumerate(parts) if each.marks < each.part.marks]
    yield Tabular(headers, rows, marked=lost)
    if any(each.verdict is not Verdict.RIGHT for each in parts):
        step = question.asked.step
        yield from map(_table_block, step.tables[:2])
        yield from (Paragraph(str(formula), Style.FORMULA) for formula in step.formulas)


def _out_of(earned: float, most: float) -> str:
    return f"{readable(earned, 2)} / {readable(most, 2)}"


def _data_blocks(data: Dataset) -> Iterator[Block]:
    columns = [
        [attribute.text(cell) for cell in column[:_MAX_ROWS].tolist()]
        for attribute, column in zip(data.attributes, data.columns, strict=True)
    ]
    # In a table of baskets, a missing cell is an item that was not bought.
    for attribute, cells in zip(data.attributes, columns, strict=True):
        if len(attribute.labels) == 1:
            cells[:] = ("" if cell == "?" else cell for cell in cells)
    rows = [(str(i), *cells) for i, cells in enumerate(zip(*columns, strict=True), 1)]
    yield Tabular(
        (_("Row"), *data.names), rows, numeric=[0, *(i + 1 for i in data.numeric_columns)]
    )
    if len(data) > _MAX_ROWS:
        yield Paragraph(_("The first rows"), Style.ASIDE)


def _table_block(table: Table) -> Tabular:
    columns = range(len(table.columns))
    rows = [[table.cell_text(row, i) for i in columns] for row in range(len(table))]
    numeric = [i for i in columns if rows and isinstance(table.cell(0, i), float | int)]
    return Tabular(list(map(str, table.headers)), rows, numeric=numeric, marked=table.marked)
