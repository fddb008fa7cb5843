"""Setting, answering, marking and printing an exercise. Each part loads when it is first used."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QStackedWidget

import resources
from algorithms.core.messages import Message, _
from workbench.widgets.dialogs import file_to_open
from workbench.widgets.notice import Notice
from workbench.workspace.lessons import SUFFIX, Lesson
from workbench.workspace.preferences import add_recent_file
from workbench.workspace.session import Session

if TYPE_CHECKING:
    from algorithms.exercises.versions import Versions
    from workbench.exercises.editing import ExerciseDraft
    from workbench.widgets.exercises.answering import AssignmentPage, Typed


class ExerciseCommands(QObject):
    """An assignment takes the place of the tabs, so that no result is in view beside it."""

    assignment_shown = Signal()
    assignment_closed = Signal()

    def __init__(self, session: Session, pages: QStackedWidget, notice: Notice) -> None:
        super().__init__(pages)
        self._session, self._pages, self._notice = session, pages, notice
        self.assignment: AssignmentPage | None = None
        self._assignment_path = Path()
        self._lesson: Path | None = None  # the last one opened or made, to print or to mark with
        session.exercise_wanted.connect(self.make)

    def follow_lesson(self, path: Path, lesson: Lesson) -> None:
        if lesson.assignment:
            from workbench.exercises.lesson_files import open_exercise

            title, begin = Message("Opening {name}", name=path.name), partial(self._begin, path)
            self._session.opening.submit(open_exercise, path, done=begin, title=title)
            return
        self._lesson = path.absolute()
        if lesson.exercise and not _is_shipped(path):
            self._notice.show_message(
                Message("This is the teacher’s file of an exercise. It shows the answers."),
                [
                    (_("Edit the exercise…"), partial(self.edit, self._lesson)),
                    (_("Print worksheets…"), self.print_worksheets),
                    (_("Mark a class…"), self.mark),
                ],
            )

    def make(self, subject: object, queries: object) -> None:
        from workbench.exercises.editing import draft_of_working

        title, show = Message("Making the working"), partial(self._show_draft, None)
        self._session.opening.submit(draft_of_working, subject, queries, done=show, title=title)

    def choose_and_edit(self) -> None:
        if path := file_to_open(self._pages, _("Open a lesson"), _("Lessons"), [SUFFIX]):
            self.edit(path)

    def edit(self, path: Path) -> None:
        from workbench.exercises.editing import draft_of_lesson

        title = Message("Opening {name}", name=path.name)
        show = partial(self._show_draft, None if _is_shipped(path) else path)
        self._session.opening.submit(draft_of_lesson, path, done=show, title=title)

    def print_worksheets(self) -> None:
        from workbench.widgets.exercises.printing import WorksheetDialog

        WorksheetDialog(self._pages.window(), self._session, self._lesson).open()

    def mark(self) -> None:
        from workbench.widgets.exercises.marking import MarkingDialog

        MarkingDialog(self._pages.window(), self._session, self._lesson).open()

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
        """An assignment is read again in the new language, if its file is still as it was."""
        self._lesson = earlier._lesson
        if not (old := earlier.assignment):
            return
        from workbench.exercises.lesson_files import open_exercise

        path, typed = earlier._assignment_path, old.typed
        was_shown = earlier._pages.currentWidget() is old

        def show(title: str, versions: "Versions", typed: "Typed") -> None:
            self._add(path, title, versions).restore(typed)
            if was_shown:
                self.show_assignment()

        def translate(opened: "tuple[Lesson, Versions]") -> None:
            if self.assignment is page and page and page.versions.name == opened[1].name:
                now = page.typed
                show(opened[0].title, opened[1], typed if now.answers is None else now)

        show(old.title, old.versions, typed)
        page = self.assignment
        self._session.jobs.submit(open_exercise, path, done=translate, failed=bool)

    def _show_draft(self, path: Path | None, draft: "ExerciseDraft") -> None:
        from workbench.widgets.exercises.setting import ExerciseDialog

        def remember() -> None:
            self._lesson = dialog.path or self._lesson

        dialog = ExerciseDialog(self._pages.window(), self._session, draft, path)
        dialog.finished.connect(remember)
        dialog.open()

    def _begin(self, path: Path, opened: "tuple[Lesson, Versions]") -> None:
        lesson, versions = opened
        self._add(path.absolute(), lesson.title, versions)
        add_recent_file(str(path.absolute()))
        # This also takes the last result's score off the status line.
        self._session.log(Message("Your answers are kept as you type."))
        self.show_assignment()

    def _add(self, path: Path, title: str, versions: "Versions") -> "AssignmentPage":
        from workbench.widgets.exercises.answering import AssignmentPage

        self._remove()
        self._assignment_path = path
        self.assignment = AssignmentPage(self._session, title, versions)
        self.assignment.left.connect(self._remove)
        self.assignment.left.connect(self.assignment_closed)
        self._pages.addWidget(self.assignment)
        return self.assignment

    def _remove(self) -> None:
        if self.assignment:
            self._pages.removeWidget(self.assignment)
            self.assignment.deleteLater()
            self.assignment = None


def _is_shipped(path: Path) -> bool:
    return path.absolute().is_relative_to(resources.FOLDER)
