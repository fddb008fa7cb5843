"""Copying a result as a command or a script, and saving first any table that no file holds."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from algorithms.core.messages import Message, PukekoError, _
from algorithms.data.saving import save
from workbench.jobs.pool import Latest
from workbench.widgets import dialogs
from workbench.widgets.notice import Notice
from workbench.workspace.document import Run
from workbench.workspace.reproduce.inputs import NotInFile
from workbench.workspace.session import Session

Spelling = Callable[[Run, Sequence[str]], str]


class Copier(QObject):
    def __init__(self, session: Session, notice: Notice) -> None:
        super().__init__(notice)
        self._session, self._notice = session, notice
        self._job = Latest(session.jobs, self)

    def copy(self, spelling: Spelling, run: Run) -> None:
        session = self._session
        opened = [table.source.path for table in session.workspace.tables[:1]]
        self._notice.hide()
        self._job.submit(
            spelling,
            run,
            (*session.saved_files, *opened),
            done=self._hand_over,
            failed=partial(self._refuse, spelling, run),
            title=Message("Checking the data files"),
        )

    def _hand_over(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self._notice.tell(Message("Copied to the clipboard."))

    def _refuse(self, spelling: Spelling, run: Run, error: PukekoError) -> None:
        self._session.log_error(error)
        if isinstance(error, NotInFile):
            saving = partial(self._save, error, partial(self.copy, spelling, run))
            self._notice.tell(error.message, [(_("Save the data and copy…"), saving)], fault=True)
        else:
            self._notice.complain(error)

    def _save(self, missing: NotInFile, then: Callable[[], object]) -> None:
        # Only ARFF keeps the types, the weights and the order of the labels.
        name, kinds = f"{missing.name}-as-used", {".arff": "ARFF"}
        if path := dialogs.file_to_save(self._notice, _("Save data"), name, kinds):

            def done(_losses: object) -> None:
                self._session.note_saved(path)
                then()

            self._session.jobs.save(save, missing.table, path, done=done)
