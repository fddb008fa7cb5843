"""A question sheet, and its worked key, as documents."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from algorithms.core.formats import readable
from algorithms.core.messages import _
from algorithms.exercises.questions import Question
from algorithms.exercises.versions import Version
from algorithms.views.table import BLANK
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
from workbench.exercises.given import DIGITS, given_blocks, table_blocks

_ROOM_TO_WRITE = "\u00a0" * 36  # a column is as wide as its text


class SetExercise(NamedTuple):
    """One version of one exercise. A paper has one or several."""

    title: str
    question: str
    version: Version


def sheet(title: str, paper: Sequence[SetExercise], name: str = "") -> Document:
    """With a `name`, it is that student's own, and the version is their number."""
    number = paper[0].version.number
    fields = [
        Field(_("Student’s name"), name, "name"),
        Field(_("Student number"), number if name else "", "number"),
        *([] if name else [Field(_("Version"), number)]),
        _total(paper),
    ]
    return Document(title, list(_blocks(paper, worked=False)), fields)


def key(title: str, paper: Sequence[SetExercise], name: str = "") -> Document:
    fields = [Field(_("Version"), f"{paper[0].version.number} {name}".strip()), _total(paper)]
    return Document(_("{title}: key", title=title), list(_blocks(paper, worked=True)), fields)


def stem_blocks(number: int, question: Question, level: int) -> Iterator[Block]:
    marks = _("Marks: {marks}", marks=readable(question.marks, 2))
    yield Heading(_("Question {number} ({marks})", number=number, marks=marks), level)
    yield Paragraph(str(question.task))


def worked_blocks(question: Question) -> Iterator[Block]:
    step = question.asked.step
    yield from table_blocks(step.tables)
    yield from (Paragraph(str(formula), Style.FORMULA) for formula in step.formulas)


def _total(paper: Sequence[SetExercise]) -> Field:
    return Field(_("Full marks"), readable(sum(each.version.marks for each in paper), 2))


def _blocks(paper: Sequence[SetExercise], worked: bool) -> Iterator[Block]:
    number = 0
    if not worked:
        yield Paragraph(str(DIGITS), Style.ASIDE)
    for title, text, version in paper:
        if len(paper) > 1:
            yield Heading(title)
        yield from (*prose(text), *given_blocks(version))
        for question in version.questions:
            yield from stem_blocks(number := number + 1, question, 2)
            yield from worked_blocks(question) if worked else _blank_tables(question)
            yield from _answer_table(question, worked)


def _blank_tables(question: Question) -> Iterator[Block]:
    room = _ROOM_TO_WRITE[:12]
    for block in table_blocks(question.tables):
        if isinstance(block, Tabular):
            rows = [[room if cell == BLANK else cell for cell in row] for row in block.rows]
            block = replace(block, rows=rows)
        yield block


def _answer_table(question: Question, worked: bool) -> Iterator[Block]:
    """On a sheet, a figure that has a cell in a table above is written there."""
    rows = [
        (str(part.figure.name), readable(part.marks, 2), part.answer if worked else _ROOM_TO_WRITE)
        for part in question.parts
        if worked or part.figure.cell is None
    ]
    if rows:
        answer = _("Right answer") if worked else _("Your answer")
        yield Tabular((_("Asked for"), _("Worth"), answer), rows)
