"""The status bar: what is under way, a Stop for it, and the log."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import (
    QProgressBar,
    QStatusBar,
)

from algorithms.core.messages import Message, _
from algorithms.views.base import Text
from workbench.widgets.controls import (
    ShortLabel,
    named,
    small_button,
)
from workbench.widgets.dialogs import show_in_window
from workbench.widgets.views.factory import view_widget
from workbench.workspace.session import Session

_SHOWN_AFTER_MS = 120  # a job that ends sooner would only flicker


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.text = ShortLabel("muted")
        self.progress = named(QProgressBar(textVisible=False), _("Progress"))
        self.progress.setFixedSize(180, 10)
        self.stop = small_button(_("Stop"), flat=True)
        self.log = small_button(_("Log"), flat=True)
        self.setContentsMargins(8, 0, 0, 0)
        self.addWidget(self.text, 1)
        for widget in (self.progress, self.stop, self.log):
            self.addPermanentWidget(widget)
        self.stop.clicked.connect(self.stop_all)
        self.log.clicked.connect(self.show_log)
        self._soon = QTimer(self, singleShot=True, interval=_SHOWN_AFTER_MS)
        self._soon.timeout.connect(self._refresh)
        session.jobs.changed.connect(self._refresh_soon)
        session.logged.connect(self._refresh_soon)
        self._refresh()

    def stop_all(self) -> None:
        for job in self._session.jobs.active:
            if job.title:
                job.stop()
                self._session.log(Message("Stopped."))

    def show_log(self) -> None:
        text = Text(Message("Log"), "\n".join(self._session.log_lines))
        show_in_window(self, text.title, view_widget(text), (820, 440))

    def _refresh_soon(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _refresh(self) -> None:
        jobs = [job for job in self._session.jobs.active if job.title]
        lines = self._session.log_lines
        self.progress.setVisible(bool(jobs))
        self.stop.setVisible(bool(jobs))
        if not jobs:
            self.text.setText(lines[-1].partition("\n")[0] if lines else "")
            return
        self.text.setText(
            "; ".join(" · ".join(map(str, filter(None, (j.title, j.doing)))) for j in jobs)
        )
        share = jobs[0].share
        self.progress.setMaximum(0 if share is None else 1000)
        self.progress.setValue(round(1000 * (share or 0)))
