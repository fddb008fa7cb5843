"""Setting, answering, marking and printing an exercise. Each part loads when it is first used."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QStackedWidget

from algorithms.core.messages import Message, PukekoError
from workbench.widgets.notice import Notice
from workbench.workspace.lessons import Lesson, read_lesson
from workbench.workspace.preferences import add_recent_file
from workbench.workspace.session import Session

if TYPE_CHECKING:
    from algorithms.exercises.versions import Versions
    from workbench.widgets.exercises.answering import AssignmentPage


class ExerciseCommands(QObject):
    """An assignment takes the place of the tabs, so that no result is in view beside it."""

    assignment_shown = Signal()
    assignment_closed = Signal()

    def __init__(self, session: Session, pages: QStackedWidget, notice: Notice) -> None:
        super().__init__(pages)
        self._session, self._pages, self._notice = session, pages, notice
        self.assignment: AssignmentPage | None = None
        self._assignment_path = Path()

    def follow_lesson(self, path: Path, lesson: Lesson) -> None:
        from workbench.exercises.lesson_files import open_exercise

        if lesson.assignment:
            title, begin = Message("Opening {name}", name=path.name), partial(self._begin, path)
            self._session.opening.submit(open_exercise, path, done=begin, title=title)

    def open_answers(self, path: Path) -> None:
        if self.assignment:
            self.show_assignment()
            self.assignment.resume(path)
        else:
            self._notice.show_message(
                Message("{name} holds answers. Open their assignment first.", name=path.name)
            )

    def show_assignment(self) -> None:
        if self.assignment:
            self._pages.setCurrentWidget(self.assignment)
            self.assignment.setFocus()
            self.assignment_shown.emit()

    def restore_state(self, earlier: "ExerciseCommands") -> None:
        if not (old := earlier.assignment):
            return
        title, question = old.title, old.question
        with suppress(PukekoError):  # the file may have gone since
            lesson = read_lesson(earlier._assignment_path)
            asked = lesson.exercise and lesson.exercise.question
            title, question = lesson.title, asked or " ".join(lesson.text.split())
        self._add(earlier._assignment_path, title, question, old.versions).restore_state(old)
        if earlier._pages.currentWidget() is old:
            self.show_assignment()

    def _begin(self, path: Path, opened: "tuple[Lesson, Versions]") -> None:
        lesson, versions = opened
        self._add(path.absolute(), lesson.title, versions.exercise.question, versions)
        add_recent_file(str(path.absolute()))
        # This also takes the last result's score off the status line.
        self._session.log(Message("Your answers are kept as you type."))
        self.show_assignment()

    def _add(self, path: Path, title: str, question: str, versions: "Versions") -> "AssignmentPage":
        from workbench.widgets.exercises.answering import AssignmentPage

        self._remove()
        self._assignment_path = path
        self.assignment = AssignmentPage(self._session, title, question, versions)
        self.assignment.left.connect(self._remove)
        self.assignment.left.connect(self.assignment_closed)
        self._pages.addWidget(self.assignment)
        return self.assignment

    def _remove(self) -> None:
        if self.assignment:
            self._pages.removeWidget(self.assignment)
            self.assignment.deleteLater()
            self.assignment = None
