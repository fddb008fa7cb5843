"""What every view's widget has: its signals, a row for controls, and its footer's buttons."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, TypeAlias

from PySide6.QtCore import QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QHBoxLayout, QMessageBox, QWidget

from algorithms.core.files import PathLike, replacing
from algorithms.core.messages import N_, PukekoError, Translatable, _
from workbench.drawing.rendering import PICTURE_FORMATS
from workbench.widgets.controls import ShortLabel, as_widget, column, named, row
from workbench.widgets.dialogs import file_to_save
from workbench.widgets.views.background import WORK_POOL, BackgroundTask
from workbench.widgets.views.controls import tool_button
from workbench.workspace.session import Session

Writer: TypeAlias = Callable[[IO[bytes]], object]

_FORMAT_NAMES = {
    "png": N_("PNG picture"),
    "svg": N_("SVG drawing"),
    "pdf": N_("PDF document"),
    "html": N_("Web page"),
    "csv": N_("CSV table"),
    "txt": N_("Text file"),
}


class ViewWidget(QWidget):
    item_chosen = Signal(int)  # open the rows behind a tree's node or a table's row
    working_wanted = Signal(int)  # for a tree's node
    rows_opened = Signal(object, str)  # a Dataset and its title
    cut_chosen = Signal(int)  # a number of clusters

    def __init__(self, title: Translatable) -> None:
        super().__init__()
        self.title = str(title)
        self.remark = ""  # what a report prints under it, such as a test of its figures
        self.setAccessibleName(self.title)
        self.controls = QHBoxLayout()
        self.stack = column(self.controls)
        self.stack.setSpacing(4)
        self.setLayout(self.stack)

    def restore_state(self, earlier: "ViewWidget") -> None:
        """Take the place of the last step's picture, keeping what the reader chose there."""

    def forward_signals(self, inner: "ViewWidget") -> None:
        """Pass on the signals of a view shown inside this one."""
        inner.item_chosen.connect(self.item_chosen)
        inner.working_wanted.connect(self.working_wanted)
        inner.rows_opened.connect(self.rows_opened)
        inner.cut_chosen.connect(self.cut_chosen)


class SavableWidget(ViewWidget):
    """Content above a footer with a hint, the view's buttons, Add to report, Copy and Save."""

    saved = Signal(str)

    formats: tuple[str, ...] = PICTURE_FORMATS
    pool = WORK_POOL

    def __init__(self, title: Translatable, content: QWidget) -> None:
        super().__init__(title)
        self.hint = ShortLabel("muted")
        self.copy_button = tool_button(_("Copy"), _("Copy to the clipboard"), self.copy)
        kinds = _("Save as {kinds}", kinds=", ".join(self.formats).upper())
        self.save_button = tool_button(_("Save…"), kinds, self.save)
        tip = _("Put this in the lab report, as it looks now")
        self.report_button = tool_button(_("Add to report"), tip, self._want_in_report)
        self.buttons = QHBoxLayout()
        line = row(self.hint, self.buttons, self.report_button, self.copy_button, self.save_button)
        line.setContentsMargins(2, 0, 0, 0)
        line.setSpacing(4)
        line.setStretch(0, 1)
        self.footer = as_widget(line)
        self.stack.addWidget(named(content, title), 1)
        self.stack.addWidget(self.footer)

    def copy(self) -> None:
        raise NotImplementedError

    def writer(self, file_format: str) -> Writer:
        """What writes the view as it is now. It runs on `pool`, so it touches no widget."""
        raise NotImplementedError

    def save(self) -> None:
        kinds = {f".{file_format}": _(_FORMAT_NAMES[file_format]) for file_format in self.formats}
        if path := file_to_save(self, _("Save"), self.title, kinds):
            self.save_to(path)

    def save_to(self, path: PathLike) -> None:
        """Write in the background, in the format that the suffix names; `saved` follows."""
        file_format = Path(path).suffix[1:].lower()
        writer = self.writer(file_format if file_format in self.formats else self.formats[0])
        self.hint.setText(_("Saving…"))
        self.in_background(partial(_write_file, Path(path), writer), self._report_saved)

    def in_background(self, work: Callable[[], object], done: Callable[..., None]) -> None:
        task = BackgroundTask(self, self.pool, outlives=True)
        task.done.connect(done)
        task.failed.connect(self.show_error)
        for ended in (task.done, task.failed):
            ended.connect(task.deleteLater)
        task.start(work)

    def copy_texts(self, make_texts: Callable[[], tuple[str, str]]) -> None:
        """`make_texts` gives the same thing as plain text and as HTML."""
        self.in_background(make_texts, self._put_texts)

    def _put_texts(self, texts: tuple[str, str]) -> None:
        content = QMimeData()
        content.setText(texts[0])
        content.setHtml('<meta charset="utf-8">' + texts[1])
        QGuiApplication.clipboard().setMimeData(content)
        self.hint.setText(_("Copied"))

    def show_error(self, error: BaseException) -> None:
        """Show a fault that the user can act on; any other goes to the window's own handler."""
        if not isinstance(error, PukekoError):
            raise error
        box = QMessageBox(QMessageBox.Icon.Warning, "Pukeko", str(error), parent=self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()
        self.hint.setText(str(error))

    def _want_in_report(self) -> None:
        """A view is given no session, but it is always inside a window that has one."""
        holder: QObject | None = self
        while holder is not None and not isinstance(getattr(holder, "session", None), Session):
            holder = holder.parent()
        if session := getattr(holder, "session", None):
            session.report_wanted.emit(self)

    def show_added(self, blocks: list[object]) -> None:
        self.hint.setText(_("Added to the report") if blocks else _("Nothing to show"))

    def _report_saved(self, path: Path) -> None:
        self.hint.setText(_("Saved {name}", name=path.name))
        self.saved.emit(str(path))


def _write_file(path: Path, writer: Writer) -> Path:
    with replacing(path) as file:
        writer(file)
    return path
