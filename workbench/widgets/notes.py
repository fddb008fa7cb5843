"""An editor for the workspace's notes, or for one result's."""

from PySide6.QtWidgets import QPlainTextEdit

from algorithms.core.messages import Message
from algorithms.runs.base import Result
from workbench.widgets.controls import signals_blocked
from workbench.workspace.document import Run
from workbench.workspace.session import Session

TITLE = Message("Notes")


class NotesEditor(QPlainTextEdit):
    """The same notes can be open in several places, so each editor follows the others."""

    def __init__(self, session: Session, result: Result | None = None, prompt: str = "") -> None:
        super().__init__(tabChangesFocus=True, placeholderText=prompt)
        self.setAccessibleName(str(TITLE))
        self._session, self._result = session, result
        self._follow()
        self.textChanged.connect(self._save_state)
        session.changed.connect(self._follow)

    @property
    def _run(self) -> Run | None:
        """Found by its result, since a deleted run's number is given out again."""
        return next((r for r in self._session.workspace.runs if r.result is self._result), None)

    def _save_state(self) -> None:
        if self._result is None:
            self._session.set_notes(self.toPlainText())
        elif run := self._run:
            self._session.set_run_note(run.number, self.toPlainText())

    def _follow(self) -> None:
        run = self._run
        self.setReadOnly(self._result is not None and run is None)
        notes = run.note if run else self._session.workspace.notes
        if not self.isReadOnly() and notes != self.toPlainText():
            with signals_blocked(self):
                self.setPlainText(notes)
