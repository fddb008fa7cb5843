"""A version of an exercise on screen: what is given, and a box for each answer."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QLineEdit, QTextBrowser, QWidget

from algorithms.core.formats import readable
from algorithms.core.messages import _
from algorithms.exercises.hand_in import MAX_TYPED
from algorithms.exercises.marking import typing_advice
from algorithms.exercises.questions import Part, Question
from algorithms.exercises.versions import Version
from workbench.drawing.documents.blocks import prose
from workbench.drawing.documents.html import blocks_html
from workbench.drawing.palette import LIGHT
from workbench.exercises.given import DIGITS, given_blocks
from workbench.widgets.controls import as_widget, column, label, named, panel, row, scroll_area
from workbench.widgets.views.controls import paragraph
from workbench.widgets.views.table import small_table

_BOX_LETTERS = 10
_GIVEN_STYLE = (
    f"th {{ color: {LIGHT.ink} }} table {{ margin: 6px 0 }}"
    "th, td { padding: 2px 8px; white-space: pre }"
)


def marks_text(marks: float) -> str:
    return _("1 mark") if marks == 1 else _("{marks} marks", marks=readable(marks, 2))


def given_page(question: str, version: Version) -> QTextBrowser:
    """The question and the tables, which can be selected and copied to a spreadsheet."""
    page = named(QTextBrowser(openLinks=False), _("The question"))
    page.document().setDefaultStyleSheet(_GIVEN_STYLE)
    page.document().setDocumentMargin(10)
    page.setHtml(blocks_html([*prose(question), *given_blocks(version)]))
    return page


class AnswerForm(QWidget):
    """It shows only the tasks, and the names and marks of the figures: none of their values."""

    typed = Signal()

    def __init__(self, version: Version, answers: Mapping[str, str]) -> None:
        super().__init__()
        self._problem = version.problem
        self.boxes: dict[str, QLineEdit] = {}
        self.remarks: dict[str, QLabel] = {}
        cards = [self._card(i, each, answers) for i, each in enumerate(version.questions, 1)]
        self._area = scroll_area()
        lines = column(paragraph(DIGITS, "muted"), *cards)
        lines.addStretch(1)  # or a card with a table takes a share of the spare height
        self._area.setWidget(as_widget(lines))
        self.setLayout(column(self._area))

    @property
    def answers(self) -> dict[str, str]:
        return {key: box.text() for key, box in self.boxes.items() if box.text().strip()}

    def focus_on_empty(self, after: int = -1) -> None:
        """The next empty box, going round."""
        boxes = list(self.boxes.values())
        in_turn = boxes[after + 1 :] + boxes[: after + 1]
        if box := next((box for box in in_turn if not box.text().strip()), None):
            box.setFocus()
            self._area.ensureWidgetVisible(box)

    def _card(self, number: int, question: Question, answers: Mapping[str, str]) -> QFrame:
        task = paragraph(f"{number}. {question.task}", "heading")
        heading = row(task, grow=task)
        marks = label(marks_text(question.marks), "muted")
        heading.addWidget(marks, alignment=Qt.AlignmentFlag.AlignTop)
        lines = column(heading, margin=10)
        for table in question.asked.step.stated or ():
            if str(table.title):
                lines.addWidget(paragraph(table.title))
            lines.addWidget(small_table(table))
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        grid.setColumnStretch(0, 3)
        grid.setColumnStretch(1, 2)
        grid.setColumnStretch(2, 2)
        are_alike = len({part.marks for part in question.parts}) == 1
        for place, part in enumerate(question.parts):
            name = (
                part.figure.name if are_alike else f"{part.figure.name} · {marks_text(part.marks)}"
            )
            grid.addWidget(paragraph(name), place, 0)
            grid.addWidget(self._box(part, answers.get(part.key, "")), place, 1)
            grid.addWidget(self.remarks[part.key], place, 2)
        lines.addLayout(grid)
        return panel(lines, "card")

    def _box(self, part: Part, text: str) -> QLineEdit:
        box = named(QLineEdit(text, maxLength=MAX_TYPED), part.figure.name)
        box.setMinimumWidth(_BOX_LETTERS * box.fontMetrics().horizontalAdvance("0"))
        box.textEdited.connect(self.typed)
        box.editingFinished.connect(partial(self._remark_on, part))
        box.returnPressed.connect(partial(self.focus_on_empty, len(self.boxes)))
        self.boxes[part.key] = box
        self.remarks[part.key] = paragraph(role="caution")
        self._remark_on(part)
        return box

    def _remark_on(self, part: Part) -> None:
        """Whether it can be read, and never whether it is right."""
        advice = typing_advice(self._problem, part.figure, self.boxes[part.key].text())
        self.remarks[part.key].setText(str(advice or ""))
