"""A dialog whose work is done in a worker, with its progress, a Stop and its errors in view."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton, QWidget

from algorithms.core.messages import Message, PukekoError, _
from workbench.jobs.pool import LatestJob
from workbench.widgets.controls import ShortLabel, button, named, row
from workbench.widgets.dialogs import Dialog
from workbench.widgets.notice import Notice
from workbench.workspace.session import Session


class JobDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, title: str) -> None:
        super().__init__(parent, title)
        self._session, self._job = session, LatestJob(session.jobs, self)
        self.notice, self.state = Notice(), ShortLabel("muted")
        self._progress = named(QProgressBar(textVisible=False), _("Progress"))
        self._progress.setFixedSize(160, 10)
        self.stop_button = button(_("Stop"), self._job.cancel)
        self._starting: tuple[QPushButton, ...] = ()
        session.jobs.changed.connect(self._show_progress)

    def footer(self, *starting: QPushButton) -> QHBoxLayout:
        """These buttons start the work, and wait while it goes on."""
        self._starting = starting
        close = button(_("Close"), self.reject)
        self._show_progress()
        return row(self.state, self._progress, self.stop_button, *starting, close, grow=self.state)

    def start(self, title: Message, job: Callable[[], Any], done: Callable[[Any], object]) -> None:
        self.notice.hide()
        self._job.submit(job, done=done, failed=self.show_error, title=title)
        self._show_progress()

    def show_error(self, error: PukekoError) -> None:
        self._session.log_error(error)
        self.notice.show_error(error)

    def reject(self) -> None:
        """Closing would lose files that are still being written, so it waits for Stop."""
        if self._job.busy:
            self.notice.show_message(Message("The files are still being written."))
        else:
            super().reject()

    def _show_progress(self) -> None:
        job = self._job.job if self._job.busy else None
        self._progress.setVisible(bool(job))
        self.stop_button.setVisible(bool(job))
        if job:
            self._progress.setMaximum(0 if job.share is None else 1000)
            self._progress.setValue(round(1000 * (job.share or 0)))
        self.state.setText(str(job.doing or job.title) if job else "")
        for each in self._starting:
            each.setEnabled(not job)


def show_folder(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(str(folder)))
