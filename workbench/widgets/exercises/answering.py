"""The page on which a student answers an assignment and hands it in."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget
from shiboken6 import isValid

from algorithms.core.messages import Message, PukekoError, _
from algorithms.data.saving import save
from algorithms.exercises.hand_in import MAX_TYPED, SUFFIX, HandIn, load_hand_in
from algorithms.exercises.versions import Version, Versions, student_number
from workbench.drawing.report.views import STEP
from workbench.exercises.kept_answers import keep_answers, keep_only_in, kept_answers
from workbench.exercises.marks_folder import file_stem
from workbench.jobs.pool import LatestJob
from workbench.widgets import dialogs
from workbench.widgets.controls import (
    ShortLabel,
    as_widget,
    button,
    column,
    label,
    named,
    panel,
    row,
    splitter,
)
from workbench.widgets.exercises.sheet import AnswerForm, given_page, marks_text
from workbench.widgets.notice import Notice
from workbench.widgets.pages import Container
from workbench.workspace.session import Session

_KEEP_AFTER_MS = 300
_SIGN_IN_LETTERS = 64


class Typed(NamedTuple):
    name: str
    number: str
    answers: Mapping[str, str] | None  # None before the student has begun


class AssignmentPage(QWidget):
    """It asks who the student is, and then shows their version. Nothing is run or marked here."""

    left = Signal()

    def __init__(self, session: Session, title: str, versions: Versions) -> None:
        super().__init__()
        self.title, self.versions = title, versions
        self.version: Version | None = None
        self.form: AnswerForm | None = None
        self._session, self._job = session, LatestJob(session.jobs, self)
        self._student = ""  # the name that the form was begun under
        self._handed_in: dict[str, str] | None = None
        self._keeping = QTimer(self, singleShot=True, interval=_KEEP_AFTER_MS)
        self._keeping.timeout.connect(self._keep)
        heading = ShortLabel("title")
        heading.setText(title)
        self._change = button(_("Change name or number"), self._ask_who)
        top = row(heading, self._change, button(_("Close"), self.left.emit), grow=heading)
        self.notice, self._body = Notice(), Container()
        self._sign_in, self._footer = self._make_sign_in(), self._make_footer()
        layout = column(top, self.notice, self._sign_in, self._body, self._footer, margin=12)
        layout.setStretchFactor(self._sign_in, 1)
        layout.setStretchFactor(self._body, 1)
        self.setLayout(layout)
        self._ask_who()

    @property
    def typed(self) -> Typed:
        return Typed(self.name.text(), self.number.text(), self.form.answers if self.form else None)

    def restore(self, typed: Typed) -> None:
        self._ask_who()
        self.name.setText(typed.name)
        self.number.setText(typed.number)
        if typed.answers is not None:
            self._begin(typed.answers)

    def resume(self, path: Path) -> None:
        """Go on from a file that was handed in, as on another computer."""
        try:
            hand_in = load_hand_in(path)
            if hand_in.exercise != self.versions.name:
                raise PukekoError(Message("It answers another exercise."))
        except PukekoError as error:
            words = Message("{name}: {title}", name=path.name, title=error.message)
            self.notice.show_message(words, fault=True)
            return
        self._keep_if_typed()
        kept = kept_answers(hand_in.exercise, hand_in.number)
        from_here, from_file = (
            partial(self.restore, Typed(hand_in.name, hand_in.number, answers))
            for answers in (kept, hand_in.answers)
        )
        if kept.items() <= hand_in.answers.items():
            from_file()
        else:
            dialogs.ask(
                self,
                Message("This computer has other answers for this number. Go on with which?"),
                [
                    (_("Those on this computer"), from_here),
                    (_("Those in the file"), from_file),
                ],
            )

    def hideEvent(self, event: QHideEvent) -> None:
        self._keep_if_typed()

    def _make_sign_in(self) -> QWidget:
        self.name = named(QLineEdit(maxLength=MAX_TYPED), _("Student name"))
        self.number = named(QLineEdit(maxLength=MAX_TYPED), _("Student number"))
        fields = QFormLayout()
        for each in (self.name, self.number):
            fields.addRow(each.accessibleName(), each)
        self.name.returnPressed.connect(self.number.setFocus)
        self.number.returnPressed.connect(self._begin)
        advice = [
            _("Your number picks your own table, so check it before you begin.")
            * self.versions.exercise.versions,
            _("Answers that you typed here before come back with the same number."),
        ]
        begin = button(_("Begin"), self._begin, "primary")
        buttons = row(button(_("Go on from a handed-in file…"), self._choose_file), None, begin)
        lines = column(fields, label("\n".join(filter(None, advice)), "muted", wrap=True), buttons)
        lines.setContentsMargins(20, 20, 20, 20)
        lines.setSpacing(12)
        card = panel(lines, "card")
        card.setFixedWidth(_SIGN_IN_LETTERS * card.fontMetrics().horizontalAdvance("0"))
        return as_widget(column(None, row(None, card, None), None, None))

    def _make_footer(self) -> QWidget:
        self.state = ShortLabel("muted")
        self._save_data = button(_("Save data…"), self._save_table)
        clear = button(_("Delete my answers…"), self._ask_to_delete)
        hand_in = button(_("Hand in…"), self._hand_in, "primary")
        return as_widget(row(self.state, self._save_data, clear, hand_in, grow=self.state))

    def _ask_who(self) -> None:
        self._keep_if_typed()
        self.version = self.form = None
        self._body.set_content(None)
        self._show_form(False)
        self.setFocusProxy(self.name)
        self.name.setFocus()

    def _show_form(self, wanted: bool) -> None:
        self._sign_in.setVisible(not wanted)
        for widget in (self._change, self._body, self._footer):
            widget.setVisible(wanted)

    def _choose_file(self) -> None:
        if path := dialogs.file_to_open(self, _("Open file"), _("Answers"), [SUFFIX]):
            self.resume(path)

    def _begin(self, answers: Mapping[str, str] | None = None) -> None:
        """With the kept answers, unless others are given."""
        number = student_number(self.number.text())[:MAX_TYPED]
        if not (number and self.name.text().strip()):
            self.notice.show_message(Message("Give your name and your student number."), fault=True)
            return
        self.notice.hide()
        self._handed_in, self._student = None, self.name.text().strip()
        self._job.submit(
            Versions.of,
            self.versions,
            number,
            done=partial(
                self._show, kept_answers(self.versions.name, number) if answers is None else answers
            ),
            failed=self.notice.show_error,
            title=Message("Opening {name}", name=self.title),
        )

    def _show(self, answers: Mapping[str, str], version: Version) -> None:
        self.version, self.form = version, AnswerForm(version, answers)
        self.form.typed.connect(self._keep_soon)
        self.given = given_page(self.versions.exercise.question, version)
        self._body.set_content(splitter("", [4500, 5500], self.given, self.form))
        self._save_data.setVisible(len(version.problem.data) > STEP.whole_rows)
        self._show_form(True)
        self.setFocusProxy(next(iter(self.form.boxes.values())))
        self.form.focus_on_empty()
        if answers != kept_answers(self.versions.name, version.number):
            self._keep()
        self._show_state()

    def _show_state(self) -> None:
        assert self.form and self.version
        answers = self.form.answers
        facts = [
            f"{self._student} {self.version.number}",
            marks_text(self.version.marks),
            _("{done} of {count} answered", done=len(answers), count=len(self.form.boxes)),
        ]
        if self._handed_in not in (None, answers):
            facts.append(_("Changed since you handed in"))
        self.state.setText(" · ".join(facts))

    def _current(self) -> HandIn:
        assert self.form and self.version
        return HandIn.of(self.versions, self.version, self._student, self.form.answers)

    def _keep_soon(self) -> None:
        self._show_state()
        if not self._keeping.isActive():
            self._keeping.start()

    def _keep_if_typed(self) -> None:
        if self._keeping.isActive():
            self._keep()

    def _keep(self) -> None:
        self._keeping.stop()
        try:
            keep_answers(self._current())
        except PukekoError as error:
            words = Message(
                "Your answers are not being kept. Hand in before you leave. {cause}",
                cause=error.message,
            )
            self.notice.show_message(words, fault=True)

    def _ask_to_delete(self) -> None:
        def delete() -> None:
            assert self.version
            self._show({}, self.version)
            self._keep()

        question = Message("Delete your answers from this computer? A handed-in file stays.")
        dialogs.ask(self, question, [(_("Delete"), delete)])

    def _save_table(self) -> None:
        assert self.version
        if path := dialogs.data_file_to_save(self, _("Save data"), self.title):
            self._session.save_file(save, self.version.problem.data, path)

    def _hand_in(self) -> None:
        def done(_nothing: None) -> None:
            assert path
            if not isValid(self):  # the page was closed meanwhile
                return
            self._handed_in = hand_in.answers
            words = [_("Saved {name}. Give this file to your teacher.", name=str(path))]
            if empty:
                words.append(_("Boxes left empty: {count}.", count=empty))
            self.notice.show_message(" ".join(words))
            if self.form:
                self._show_state()
            self._keep_if_typed()
            if kept_answers(hand_in.exercise, hand_in.number) == hand_in.answers:
                with suppress(PukekoError):  # then the copy stays
                    keep_only_in(hand_in, path)

        assert self.form
        hand_in = self._current()
        empty = len(self.form.boxes) - len(hand_in.answers)
        name, kinds = f"{file_stem(hand_in, set())}-{self.title}", {SUFFIX: _("Answers")}
        if path := dialogs.file_to_save(self, _("Hand in"), name, kinds):
            self.notice.hide()
            self._session.jobs.save(HandIn.save, hand_in, path, done=done)
