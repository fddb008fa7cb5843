"""The dialog in which a teacher makes an exercise, tries it, saves it and hands it out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from algorithms.core.messages import Message, PukekoError, Translatable, _
from algorithms.exercises.exercise import Exercise
from algorithms.exercises.hand_in import MAX_TYPED
from algorithms.exercises.versions import Version
from workbench.exercises.editing import ExerciseDraft, save_draft, version_of
from workbench.exercises.lesson_files import save_assignment
from workbench.jobs.pool import LatestJob
from workbench.widgets import dialogs
from workbench.widgets.controls import (
    as_widget,
    button,
    check_box,
    column,
    label,
    named,
    resize_within_screen,
    row,
    splitter,
)
from workbench.widgets.exercises.job_dialog import JobDialog
from workbench.widgets.exercises.sheet import AnswerForm, given_page, marks_text
from workbench.widgets.exercises.step_ticks import StepTicks
from workbench.widgets.pages import Container
from workbench.widgets.views.controls import paragraph
from workbench.workspace.lessons import SUFFIX
from workbench.workspace.preferences import add_recent_file
from workbench.workspace.session import Session

_PAUSE_MS = 300  # after a change, before the version is made again
_QUESTION_LINES = 5
_LARGEST = 2**31 - 1
_NOTHING_ASKED = Message("Tick a step or a figure to ask for.")


class ExerciseDialog(JobDialog):
    """`path` is the lesson's own file, if it has one that may be written to."""

    def __init__(
        self, parent: QWidget, session: Session, draft: ExerciseDraft, path: Path | None = None
    ) -> None:
        super().__init__(parent, session, _("Make an exercise"))
        self._draft, self.path = draft, path
        self.version: Version | None = None
        self.form: AnswerForm | None = None
        self._given_for: tuple[str, str, tuple[str, ...]] | None = None
        self._trying = LatestJob(session.jobs, self)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._try_version)
        self.ticks = StepTicks(draft.steps, draft.exercise.asks)
        self.ticks.changed.connect(self._pause.start)
        setting = column(self._make_words(), self.ticks, self._make_options(), grow=self.ticks)
        halves = splitter("", [5500, 4500], as_widget(setting), self._make_trial())
        foot = self.footer(
            button(_("Save as…"), self._save_as),
            button(_("Save"), self._save),
            button(_("Write the assignment…"), self._hand_out, "primary"),
        )
        self.setLayout(column(halves, self.notice, foot, margin=12, grow=halves))
        resize_within_screen(self, 1240, 700)
        self._saved = self._edited
        self._may_be_out = path is not None  # whether students may hold this exercise
        self.finished.connect(self._pause.stop)
        self._try_version()

    @property
    def exercise(self) -> Exercise:
        has_versions, rows = self.versions.isChecked(), self.rows.value()
        question = self.question.toPlainText().strip()
        return Exercise(
            question, self.ticks.asks, has_versions, self.seed.value(), rows * has_versions
        )

    @property
    def is_current(self) -> bool:
        return not (self._pause.isActive() or self._trying.busy)

    def reject(self) -> None:
        if self._job.busy or self._edited == self._saved:
            super().reject()
            return
        leave = super().reject
        dialogs.ask(
            self,
            Message("Save the changes to {name}?", name=self._edited[0]),
            [(_("Save"), partial(self._save, leave)), (_("Don’t save"), leave)],
        )

    @property
    def _edited(self) -> tuple[str, Exercise]:
        return self.title.text().strip() or self._draft.title, self.exercise

    def _make_words(self) -> QFormLayout:
        self.title = named(QLineEdit(self._draft.title), _("Title"))
        self.question = named(QPlainTextEdit(self._draft.exercise.question), _("The question"))
        self.question.setPlaceholderText(
            _("Each line is a paragraph. Lines that begin with - or 1. make a list.")
        )
        self.question.setTabChangesFocus(True)
        self.question.setFixedHeight(_QUESTION_LINES * self.fontMetrics().lineSpacing() + 14)
        self.question.textChanged.connect(self._pause.start)
        form = QFormLayout()
        for each in (self.title, self.question):
            form.addRow(each.accessibleName(), each)
        return form

    def _make_options(self) -> QWidget:
        exercise = self._draft.exercise
        self.versions = check_box(_("A version for each student"), exercise.versions)
        self.rows = named(QSpinBox(maximum=len(self._draft.problem.data)), _("Rows"))
        self.rows.setSpecialValueText(_("All"))
        self.rows.setToolTip(_("How many of the table’s rows a version has"))
        self.rows.setValue(exercise.rows)
        self.seed = named(QSpinBox(minimum=-_LARGEST, maximum=_LARGEST), _("Seed"))
        self.seed.setToolTip(_("Another seed gives everyone another version"))
        self.seed.setMaximumWidth(12 * self.fontMetrics().horizontalAdvance("0"))
        self.seed.setValue(max(-_LARGEST, min(exercise.seed, _LARGEST)))
        self.versions.toggled.connect(lambda: self._pause.start())
        self.cells = check_box(_("List table cells"), False)
        self.cells.toggled.connect(self.ticks.list_cells)
        options = row(self.cells, None, self.versions)
        for box in (self.rows, self.seed):
            box.setEnabled(exercise.versions)
            box.valueChanged.connect(lambda: self._pause.start())
            self.versions.toggled.connect(box.setEnabled)
            options.addWidget(label(box.accessibleName()))
            options.addWidget(box)
        return as_widget(options)

    def _make_trial(self) -> QWidget:
        self.number = named(QLineEdit("1", maxLength=MAX_TYPED), _("Student number"))
        self.number.textEdited.connect(lambda: self._pause.start())
        self.with_answers = check_box(_("Show the answers"), True)
        self.with_answers.toggled.connect(self._try_version)
        self.total, self._given, self._boxes = label(role="heading"), Container(), Container()
        halves = splitter("", [5000, 5000], self._given, self._boxes, upright=True)
        top = row(label(_("Try a student number")), self.number, self.with_answers, self.total)
        top.setContentsMargins(6, 0, 0, 0)
        return as_widget(column(top, halves, grow=halves))

    def _try_version(self) -> None:
        self._pause.stop()
        if not (exercise := self.exercise).asks:
            self._trying.cancel()
            self._show_obstacle(_NOTHING_ASKED)
            return
        self._trying.submit(
            version_of,
            self._draft.problem,
            exercise,
            self.number.text(),
            done=self._show_version,
            failed=lambda error: self._show_obstacle(error.message),
            title=Message("Making the versions"),
        )

    def _show_version(self, version: Version) -> None:
        answers = version.key() if self.with_answers.isChecked() else {}
        self.version, self.form = version, AnswerForm(version, answers)
        self._boxes.set_content(self.form)
        question = self.exercise.question
        # A long table is slow to lay out, and the teacher may have scrolled in it.
        stated = tuple(str(step.title) for step in version.stated)
        if (given := (question, version.problem.digest, stated)) != self._given_for:
            self._given_for = given
            self._given.set_content(given_page(question, version))
        self.total.setText(marks_text(version.marks))

    def _show_obstacle(self, words: Translatable) -> None:
        self.version = self.form = self._given_for = None
        self._boxes.set_content(None)
        self.total.clear()
        self.obstacle = paragraph(words, "caution")
        self._given.set_content(as_widget(column(None, self.obstacle, None, margin=30)))

    def _save(self, then: Callable[[], object] = bool) -> None:
        if self.path is None:
            self._save_as(then)
        elif self._may_be_out and _marked_part(self.exercise) != _marked_part(self._saved[1]):
            dialogs.ask(
                self,
                Message(
                    "You changed what is asked, or the versions. If you replace {name}, it can no "
                    "longer mark an assignment that you have handed out.",
                    name=self.path.name,
                ),
                [
                    (_("Save under another name…"), partial(self._save_as, then)),
                    (_("Replace it"), partial(self._write, self.path, then)),
                ],
            )
        else:
            self._write(self.path, then)

    def _save_as(self, then: Callable[[], object] = bool) -> None:
        name = _("{title} (teacher)", title=self._edited[0])
        if not self.ticks.asks:
            self.show_error(PukekoError(_NOTHING_ASKED))
        elif path := dialogs.file_to_save(self, _("Save your own lesson"), name, _kinds()):
            self._write(path, then)

    def _write(self, path: Path, then: Callable[[], object]) -> None:
        def done(_nothing: None) -> None:
            is_same = path == self.path and _marked_part(edited[1]) == _marked_part(self._saved[1])
            self._may_be_out &= is_same
            self.path, self._saved = path, edited
            add_recent_file(str(path))
            self.notice.show_message(Message("Saved {name}", name=path.name))
            then()

        edited = self._edited
        if edited[1].asks:
            self.start(Message("Saving"), partial(save_draft, self._draft, *edited, path), done)
        else:
            self.show_error(PukekoError(_NOTHING_ASKED))

    def _hand_out(self) -> None:
        """Only the teacher's own lesson can mark, so that is saved first."""
        if self.path is None or self._edited != self._saved:
            self._save(self._write_assignment)
        else:
            self._write_assignment()

    def _write_assignment(self) -> None:
        def done(_nothing: None) -> None:
            assert lesson and path
            self._may_be_out = True
            self.notice.show_message(
                Message(
                    "Give {name} to the students. Keep {lesson}, to mark with.",
                    name=path.name,
                    lesson=lesson.name,
                )
            )

        lesson = self.path
        assert lesson
        name = _("{title} (assignment)", title=self._saved[0])
        if path := dialogs.file_to_save(self, _("Save the students’ assignment"), name, _kinds()):
            self.start(Message("Saving"), partial(save_assignment, lesson, path), done)


def _kinds() -> dict[str, str]:
    return {SUFFIX: _("Lessons")}


def _marked_part(exercise: Exercise) -> Exercise:
    """What a handed-in file depends on: not the words, nor the marks."""
    asks = tuple(replace(ask, marks=(1,)) for ask in exercise.asks)
    return replace(exercise, question="", asks=asks)
