"""One step on screen: worked, asked in practice mode, or locked behind an open question."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QGridLayout,
    QLineEdit,
    QWidget,
)

from algorithms.core.messages import Message, Translatable, _
from algorithms.data.dataset import Dataset
from algorithms.views.practice import Mark, Practice
from algorithms.views.step import Step
from algorithms.views.table import Rows, Table
from workbench.drawing.labels import one_line
from workbench.drawing.palette import WRONG, colour
from workbench.widgets.controls import (
    STRETCH,
    column,
    label,
    row,
)
from workbench.widgets.views.controls import paragraph, tool_button
from workbench.widgets.views.formulas import FormulasWidget
from workbench.widgets.views.table import small_table

_RIGHT = colour(2)
_SIGNS = {Mark.RIGHT: ("✓ ", _RIGHT), Mark.WRONG: ("✗ ", WRONG)}
_MAX_BOXES_ABOVE_TABLES = 5


class _StepPage(QWidget):
    def __init__(self, sentence: Translatable) -> None:
        super().__init__()
        self.sentence = paragraph(sentence, "heading")
        self.formulas = FormulasWidget()
        self.lines = column(self.sentence, self.formulas)
        self.lines.setContentsMargins(10, 8, 10, 8)
        self.setLayout(self.lines)

    def end_with(self, tables: Iterable[Table | Rows]) -> None:
        for table in tables:
            if str(table.title):
                self.lines.addWidget(paragraph(table.title))
            self.lines.addWidget(small_table(table))
        self.lines.addStretch(1)


class WorkedPage(_StepPage):
    def __init__(self, step: Step, *, was_solved: bool = False) -> None:
        super().__init__(step.title)
        if was_solved:
            self.praise = label("✓ " + _("Right."), "heading")
            self.praise.setStyleSheet(f"color: {_RIGHT}")
            self.lines.insertWidget(0, self.praise)
        self.formulas.show_formulas(step.formulas)
        self.end_with(step.tables)


class LockedPage(_StepPage):
    """A step beyond the open question, whose answer it would tell."""

    def __init__(self, number: int, go_back: Callable[[], None], skip: Callable[[], None]) -> None:
        super().__init__(_("Answer step {number} first: this step builds on it.", number=number))
        self.back_button = tool_button(_("Go to step {number}", number=number), "", go_back)
        self.skip_button = tool_button(
            _("Skip to here"), _("Show the answers of the steps before this one"), skip
        )
        self.lines.addLayout(row(self.back_button, self.skip_button, STRETCH))
        self.end_with(())


class QuestionPage(_StepPage):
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
            box.returnPressed.connect(self._next_box_or_check)
            box.textEdited.connect(partial(self._remember, line))
            form.addWidget(label(one_line(figure.name, 36)), line, 0)
            form.addWidget(box, line, 1)
            form.addWidget(self.advice[line], line, 2)
        self.check_button = tool_button(_("Check"), _("Mark these answers"), self._check)
        self.hint_button = tool_button(
            _("Hint"), _("Show the formulas without their results"), self._hint
        )
        self.reveal_button = tool_button(
            _("Show the answer"), _("Show this step as it is worked"), self._reveal
        )
        self.hint_button.setEnabled(bool(practice.hint(place)) and not asked.formulas)
        buttons = row(self.check_button, self.hint_button, self.reveal_button, STRETCH)
        if len(self.answers) > _MAX_BOXES_ABOVE_TABLES:
            # Or the tables would be out of sight while the boxes are filled in.
            tables, sides = column(), row(column(form, buttons, STRETCH))
            sides.addLayout(tables, 1)
            self.lines.addLayout(sides)
            form.setColumnMinimumWidth(2, 160)  # room for the advice
            self.lines = tables
        else:
            self.lines.addLayout(form)
            self.lines.addLayout(buttons)
        self.formulas.show_formulas(asked.formulas)
        rows = [] if data is None else [Rows(Message("Data"), data)]
        self.end_with([*asked.tables, *rows])
        if place in practice.wrong:
            self._check()

    def _remember(self, line: int, text: str) -> None:
        self._practice.typed[self._place, line] = text
        self.typed.emit()

    def _next_box_or_check(self) -> None:
        """Enter moves to the next empty box, and marks the step when there is none."""
        empty = [box for box in self.answers if not box.text() and not box.hasFocus()]
        if empty:
            empty[0].setFocus()
        else:
            self._check()

    def _check(self) -> None:
        feedbacks = self._practice.check(self._place, [box.text() for box in self.answers])
        for advice, feedback in zip(self.advice, feedbacks, strict=True):
            sign, shade = _SIGNS.get(feedback.mark, ("", ""))
            advice.setText(f"{sign}{feedback.advice}")
            advice.setStyleSheet(shade and f"color: {shade}")
        if self.formulas.text():
            self._hint()  # a right answer may free the next formula
        self.marked.emit()

    def _hint(self) -> None:
        self.formulas.show_formulas(self._practice.hint(self._place))

    def _reveal(self) -> None:
        self._practice.reveal([self._place])
        self.marked.emit()
