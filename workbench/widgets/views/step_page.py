"""One step on a page: as it is worked, or as a question to answer."""

from collections.abc import Callable, Iterable
from functools import partial
from html import escape

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from algorithms.core.messages import Message, Translatable, _
from algorithms.data.dataset import Dataset
from algorithms.views.practice import Mark, Practice
from algorithms.views.step import Step
from algorithms.views.table import Rows, Table
from workbench.drawing.labels import one_line
from workbench.drawing.palette import WRONG, colour
from workbench.widgets.controls import column, label, row
from workbench.widgets.views.controls import paragraph, tool_button
from workbench.widgets.views.grid import small_table

_RIGHT = colour(2)
_MOST_BOXES_ABOVE = 5


class _Page(QWidget):
    def __init__(self, sentence: Translatable) -> None:
        super().__init__()
        self.lines = QVBoxLayout(self)
        self.lines.setContentsMargins(10, 8, 10, 8)
        self.sentence = paragraph(sentence, "heading")
        self.formulas = paragraph()
        self.formulas.setIndent(14)
        self.formulas.hide()
        self.lines.addWidget(self.sentence)
        self.lines.addWidget(self.formulas)

    def show_formulas(self, formulas: Iterable[Translatable]) -> None:
        lines = (
            f'<p style="margin:3px 0;white-space:pre-wrap">{escape(str(f))}</p>' for f in formulas
        )
        self.formulas.setTextFormat(Qt.TextFormat.RichText)
        self.formulas.setText("".join(lines))
        self.formulas.setVisible(bool(self.formulas.text()))

    def end_with(self, tables: Iterable[Table | Rows]) -> None:
        for table in tables:
            if str(table.title):
                self.lines.addWidget(paragraph(table.title))
            self.lines.addWidget(small_table(table))
        self.lines.addStretch(1)


class WorkedPage(_Page):
    def __init__(self, step: Step, *, was_solved: bool = False) -> None:
        super().__init__(step.title)
        if was_solved:
            self.praise = label("✓ " + _("Right."), "heading")
            self.praise.setStyleSheet(f"color: {_RIGHT}")
            self.lines.insertWidget(0, self.praise)
        self.show_formulas(step.formulas)
        self.end_with(step.tables)


class LockedPage(_Page):
    """A step beyond the open question, whose answer it would tell."""

    def __init__(self, number: int, go_back: Callable[[], None], skip: Callable[[], None]) -> None:
        super().__init__(_("Answer step {number} first: this step builds on it.", number=number))
        self.back_button = tool_button(_("Go to step {number}", number=number), "", go_back)
        self.skip_button = tool_button(
            _("Skip to here"), _("Show the answers of the steps before this one"), skip
        )
        buttons = row(self.back_button, self.skip_button)
        buttons.addStretch()
        self.lines.addLayout(buttons)
        self.end_with(())


class QuestionPage(_Page):
    marked = Signal()
    typed = Signal()

    def __init__(self, practice: Practice, data: Dataset | None) -> None:
        place, asked = practice.open_step, practice.shown()[-1]
        super().__init__(asked.title)
        self._practice, self._place = practice, place
        step = practice.steps[place]
        self.answers = [
            QLineEdit(practice.typed.get((place, i), "")) for i in range(len(step.figures))
        ]
        self.advice = [paragraph() for _figure in step.figures]
        form = QGridLayout()
        form.setColumnStretch(2, 1)
        for line, (figure, box) in enumerate(zip(step.figures, self.answers, strict=True)):
            box.setAccessibleName(str(figure.name))
            box.setFixedWidth(130)
            box.setPlaceholderText("?")  # a dark theme gives an empty box no visible edge
            box.returnPressed.connect(self._go_on)
            box.textEdited.connect(partial(self._remember, line))
            for side, widget in enumerate(
                (label(one_line(figure.name, 36)), box, self.advice[line])
            ):
                form.addWidget(widget, line, side)
        self.check_button = tool_button(_("Check"), _("Mark these answers"), self._check)
        self.hint_button = tool_button(
            _("Hint"), _("Show the formulas without their results"), self._hint
        )
        self.reveal_button = tool_button(
            _("Show the answer"), _("Show this step as it is worked"), self._reveal
        )
        self.hint_button.setEnabled(bool(practice.hint(place)) and not asked.formulas)
        buttons = QHBoxLayout()
        for button in (self.check_button, self.hint_button, self.reveal_button):
            buttons.addWidget(button)
        buttons.addStretch()
        if len(self.answers) > _MOST_BOXES_ABOVE:
            # Or the tables would be out of sight while the boxes are filled in.
            boxes, tables = column(form, buttons), column()
            boxes.addStretch()
            sides = row(boxes)
            sides.addLayout(tables, 1)
            self.lines.addLayout(sides)
            form.setColumnMinimumWidth(2, 160)  # room for the advice
            self.lines = tables
        else:
            self.lines.addLayout(form)
            self.lines.addLayout(buttons)
        self.show_formulas(asked.formulas)
        rows = [] if data is None else [Rows(Message("Data"), data)]
        self.end_with([*asked.tables, *rows])
        if place in practice.wrong:
            self._check()

    def _remember(self, line: int, text: str) -> None:
        self._practice.typed[self._place, line] = text
        self.typed.emit()

    def _go_on(self) -> None:
        """Enter moves to the next empty box, and marks the step when there is none."""
        empty = [box for box in self.answers if not box.text() and not box.hasFocus()]
        if empty:
            empty[0].setFocus()
        else:
            self._check()

    def _check(self) -> None:
        verdicts = self._practice.check(self._place, [box.text() for box in self.answers])
        for advice, verdict in zip(self.advice, verdicts, strict=True):
            sign, shade = {Mark.RIGHT: ("✓ ", _RIGHT), Mark.WRONG: ("✗ ", WRONG)}.get(
                verdict.mark, ("", "")
            )
            advice.setText(f"{sign}{verdict.advice}")
            advice.setStyleSheet(shade and f"color: {shade}")
        if self.formulas.text():
            self._hint()  # a right answer may free the next formula
        self.marked.emit()

    def _hint(self) -> None:
        self.show_formulas(self._practice.hint(self._place))

    def _reveal(self) -> None:
        self._practice.reveal([self._place])
        self.marked.emit()
