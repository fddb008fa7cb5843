"""The dialog in which a lab report is put together, previewed and saved."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFormLayout, QGridLayout, QLineEdit, QProgressBar, QWidget

from algorithms.core.messages import N_, Message, PukekoError, _, counted
from workbench.drawing.documents.writing import FORMATS
from workbench.drawing.report.lab import Report
from workbench.jobs.pool import LatestJob
from workbench.widgets.controls import (
    ShortLabel,
    as_widget,
    button,
    check_box,
    column,
    label,
    named,
    resize_within_screen,
    row,
    small_button,
    splitter,
)
from workbench.widgets.dialogs import Dialog, file_to_open, file_to_save
from workbench.widgets.notice import Notice
from workbench.widgets.report_file import MAX_PREVIEW_PAGES, checked_template, write_report
from workbench.widgets.report_outline import Outline
from workbench.widgets.report_preview import Preview
from workbench.workspace.report import is_ticked, report_of
from workbench.workspace.session import Session

_OPTIONS = {
    "with_data": N_("Attributes and rows"),
    "with_every_view": N_("Every picture and table"),
    "with_output": N_("Weka’s text"),
    "with_working": N_("Working"),
}


class ReportDialog(Dialog):
    """`chosen` are the numbers of runs to tick, beside those that are ticked already."""

    def __init__(
        self, parent: QWidget | None, session: Session, chosen: Collection[int] = ()
    ) -> None:
        super().__init__(parent, _("Lab report"))
        self._session = session
        self._writing, self._reading = LatestJob(session.jobs, self), LatestJob(session.jobs, self)
        if ticks := {run.key: True for run in session.workspace.runs if run.number in chosen}:
            self._change(ticks={**session.workspace.report.ticks, **ticks})
        self.outline, self.preview = Outline(session), Preview(session.jobs, self.report)
        self.notice, self.pages = Notice(), ShortLabel("muted")
        self._busy = QProgressBar(maximum=0, textVisible=False)
        self.stop_button = button(_("Stop"), self._stop)
        self.word_button = button(_("Save as Word…"), partial(self._save, ".docx"), "primary")
        self.pdf_button = button(_("Save as PDF…"), partial(self._save, ".pdf"))
        self.html_button = button(_("Save as HTML…"), partial(self._save, ".html"))
        self._saving = (self.word_button, self.pdf_button, self.html_button)
        parts = column(self._make_facts(), self.outline, self._make_options(), grow=self.outline)
        parts.addLayout(self._make_template_row())
        halves = splitter("report", [420, 660], as_widget(parts), self.preview)
        close = button(_("Close"), self.reject)
        foot = row(self.pages, self._busy, self.stop_button, *self._saving, close, grow=self.pages)
        self.setLayout(column(halves, self.notice, foot, margin=12, grow=halves))
        resize_within_screen(self, 1100, 700)
        session.changed.connect(self.preview.refresh)
        self.preview.counted.connect(self._show_count)
        self.preview.failed.connect(self._show_error)
        self.finished.connect(self.preview.stop)
        self.pages.setText(_("Making the preview…"))
        self._show_state()

    def report(self) -> Report:
        return report_of(self._session.workspace)

    def _make_facts(self) -> QFormLayout:
        def field(key: str, name: str, prompt: str = "") -> QLineEdit:
            words = self._session.workspace.report.words.get(key, "")
            made = named(QLineEdit(words, placeholderText=prompt), name)
            made.textEdited.connect(partial(self._set_words, key))
            return made

        self.title = field("title", _("Title"), _("Lab report"))
        self.author = field("author", _("Student name"))
        self.number = field("number", _("Student number"))
        self.class_name = field("class_name", _("Class or group"))
        form = QFormLayout()
        for each in (self.title, self.author, self.number, self.class_name):
            form.addRow(each.accessibleName(), each)
        return form

    def _make_options(self) -> QGridLayout:
        grid, report = QGridLayout(), self.report()
        self.options = {}
        for place, (key, name) in enumerate(_OPTIONS.items()):
            self.options[key] = box = check_box(_(name), getattr(report, key))
            box.toggled.connect(partial(self._set_option, key))
            grid.addWidget(box, *divmod(place, 2))
        return grid

    def _make_template_row(self) -> Any:
        self.template = ShortLabel("muted")
        self.template_button = button(_("Choose…"), self._choose_template)
        self.no_template = small_button("✕", _("Use no template"), flat=True)
        self.no_template.clicked.connect(lambda: self._use_template("", None))
        items = (self.template, self.no_template, self.template_button)
        return row(label(_("Word template")), *items, grow=self.template)

    def _change(self, **changes: Any) -> None:
        self._session.set_draft(replace(self._session.workspace.report, **changes))

    def _set_words(self, key: str, text: str) -> None:
        self._change(words={**self._session.workspace.report.words, key: text})

    def _set_option(self, key: str, wanted: bool) -> None:
        self._change(options={**self._session.workspace.report.options, key: wanted})

    def _choose_template(self) -> None:
        if path := file_to_open(self, _("Word template"), _("Word document"), (".docx", ".dotx")):
            self.notice.hide()
            done = partial(self._use_template, path.name)
            self._reading.submit(checked_template, path, done=done, failed=self._show_error)

    def _use_template(self, name: str, content: bytes | None) -> None:
        self._change(template=content, template_name=name)
        if content:
            self.notice.show_message(
                Message("The Word file will follow the template. The preview does not show it.")
            )
        self._show_state()

    def _save(self, suffix: str) -> None:
        report = self.report()
        name = " ".join(filter(None, (report.number, report.author, str(report.title))))
        if path := file_to_save(self, _("Save the report"), name, {suffix: _(FORMATS[suffix])}):
            self.notice.hide()
            workspace = self._session.workspace
            for run in workspace.runs:
                if is_ticked(workspace, run):  # a trial that was handed in must not be replaced
                    self._session.keep_run(run.number)
            self._writing.submit(
                write_report,
                report,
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

    def _show_count(self, pages: int) -> None:
        words = counted(pages, "{count} page", "{count} pages")
        if pages > MAX_PREVIEW_PAGES:
            words = Message("{shown} of {count} pages", shown=MAX_PREVIEW_PAGES, count=pages)
        self.pages.setText(str(words))

    def _show_error(self, error: PukekoError) -> None:
        self._session.log_error(error)
        self.notice.show_error(error)
        self._show_state()

    def _stop(self) -> None:
        self._writing.cancel()
        self._show_state()

    def _show_state(self) -> None:
        draft = self._session.workspace.report
        self.template.setText(draft.template_name or _("None"))
        self.no_template.setVisible(draft.template is not None)
        for widget in (self._busy, self.stop_button):
            widget.setVisible(self._writing.busy)
        for saving in self._saving:
            saving.setEnabled(not self._writing.busy)

    def reject(self) -> None:
        """Closing would lose a file that is still being written, so it waits for Stop."""
        if self._writing.busy:
            self.notice.show_message(Message("The report is still being written."))
        else:
            super().reject()
