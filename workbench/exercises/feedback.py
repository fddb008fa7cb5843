"""One student's page of feedback: their table, each answer with its marks, and the working."""

from collections.abc import Iterator, Sequence

from algorithms.core.formats import readable
from algorithms.core.messages import _
from algorithms.exercises.class_marks import Student
from algorithms.exercises.marking import MarkedPart, Verdict
from algorithms.exercises.questions import Question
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
from workbench.exercises.given import given_blocks, table_blocks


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
        yield from table_blocks(step.tables[:2])
        yield from (Paragraph(str(formula), Style.FORMULA) for formula in step.formulas)


def _out_of(earned: float, most: float) -> str:
    return f"{readable(earned, 2)} / {readable(most, 2)}"
