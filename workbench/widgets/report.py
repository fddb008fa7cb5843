"""The dialog that makes a lab report from chosen results."""

from collections.abc import Collection
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QProgressBar,
    QWidget,
)

from algorithms.core.messages import Message, PukekoError, _
from workbench.drawing.labels import one_line
from workbench.drawing.report.lab import Report, Section
from workbench.jobs.pool import LatestJob
from workbench.widgets.controls import STRETCH, button, column, row
from workbench.widgets.dialogs import Dialog, file_to_save
from workbench.widgets.notes import NotesEditor
from workbench.widgets.notice import Notice
from workbench.widgets.report_file import write_report
from workbench.workspace.document import run_name
from workbench.workspace.session import Session


class ReportDialog(Dialog):
    """`chosen` are the numbers of the runs to tick at first; without any, all are ticked."""

    def __init__(
        self, parent: QWidget | None, session: Session, chosen: Collection[int] = ()
    ) -> None:
        super().__init__(parent, _("Lab report"))
        self._session, self._runs = session, session.workspace.runs
        self._job = LatestJob(session.jobs, self)
        self.title, self.author = QLineEdit(_("Lab report")), QLineEdit()
        self.results = QListWidget()
        for run in self._runs:
            item = QListWidgetItem(
                one_line(f"{run_name(run)}  —  {run.result.headline}"), self.results
            )
            is_ticked = run.number in chosen or not chosen
            item.setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
        self.notes = NotesEditor(session)
        self.notes.setMaximumHeight(110)
        parts = (_("Attributes and rows"), _("Pictures and tables"), _("Output"), _("Working"))
        self.parts = list(map(QCheckBox, parts))
        for part in self.parts:
            part.setChecked(True)
        self.notice = Notice()
        self._busy = QProgressBar(maximum=0, textVisible=False)
        self.stop_button = button(_("Stop"), self._stop)
        self.pdf_button = button(_("Save as PDF…"), lambda: self._save(".pdf"), "primary")
        self.html_button = button(_("Save as HTML…"), lambda: self._save(".html"))
        form = QFormLayout()
        form.addRow(_("Title"), self.title)
        form.addRow(_("Author"), self.author)
        form.addRow(_("Results"), self.results)
        form.addRow(_("Include"), row(*self.parts, STRETCH))
        form.addRow(_("Notes"), self.notes)
        saving = (self.pdf_button, self.html_button, button(_("Close"), self.reject))
        self.setLayout(
            column(
                form, self.notice, row(self._busy, self.stop_button, STRETCH, *saving), margin=12
            )
        )
        self.resize(640, 480)
        self.results.itemChanged.connect(self._show_state)
        self.finished.connect(self._stop)
        self._show_state()
        if not self._runs:
            self.notice.show_message(Message("Run a scheme first: a report is made from results."))

    def report(self) -> Report:
        with_data, with_pictures, with_output, with_working = (p.isChecked() for p in self.parts)
        return Report(
            sections=self._sections(),
            title=self.title.text(),
            author=self.author.text(),
            notes=self.notes.toPlainText(),
            with_data=with_data,
            with_pictures=with_pictures,
            with_output=with_output,
            with_working=with_working,
        )

    def _sections(self) -> list[Section]:
        return [
            Section(run.result, run.note, run.source.name if run.source else "")
            for place, run in enumerate(self._runs)
            if self.results.item(place).checkState() == Qt.CheckState.Checked
        ]

    def _save(self, suffix: str) -> None:
        kind = _("PDF document") if suffix == ".pdf" else _("Web page")
        if path := file_to_save(self, _("Save the report"), self.title.text(), {suffix: kind}):
            self.notice.hide()
            self._job.submit(
                write_report,
                self.report(),
                path,
                done=lambda _nothing: self._offer(path),
                failed=self._show_error,
                title=Message("Writing the report"),
            )
            self._show_state()

    def _offer(self, path: Path) -> None:
        url = QUrl.fromLocalFile(str(path))
        opening = (Message("Open"), lambda: QDesktopServices.openUrl(url))
        self.notice.show_message(Message("Saved {name}", name=path.name), [opening])
        self._show_state()

    def _show_error(self, error: PukekoError) -> None:
        self._session.log_error(error)
        self.notice.show_error(error)
        self._show_state()

    def _stop(self) -> None:
        self._job.cancel()
        self._show_state()

    def _show_state(self) -> None:
        is_writing = self._job.busy
        for widget in (self._busy, self.stop_button):
            widget.setVisible(is_writing)
        for saving in (self.pdf_button, self.html_button):
            saving.setEnabled(bool(self._sections()) and not is_writing)
