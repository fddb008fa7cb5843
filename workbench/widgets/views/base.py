"""What every view's widget has: its signals, a row for controls, and Copy and Save."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, TypeAlias

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QHBoxLayout, QMessageBox, QVBoxLayout, QWidget

from algorithms.core.files import PathLike, replacing
from algorithms.core.messages import N_, PukekoError, Translatable, _
from workbench.drawing.rendering import PICTURE_FORMATS
from workbench.widgets.controls import ShortLabel
from workbench.widgets.dialogs import file_to_save
from workbench.widgets.views.background import WORK_POOL, BackgroundTask
from workbench.widgets.views.controls import tool_button

Writer: TypeAlias = Callable[[IO[bytes]], object]

_FORM_NAMES = {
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
        self.setAccessibleName(self.title)
        self.controls = QHBoxLayout()
        self.stack = QVBoxLayout(self)
        self.stack.setContentsMargins(0, 0, 0, 0)
        self.stack.setSpacing(4)
        self.stack.addLayout(self.controls)

    def carry_on_from(self, earlier: "ViewWidget") -> None:
        """Take the place of the last step's picture, keeping what the reader chose there."""

    def adopt(self, inner: "ViewWidget") -> None:
        """Pass on the signals of a view shown inside this one."""
        inner.item_chosen.connect(self.item_chosen)
        inner.working_wanted.connect(self.working_wanted)
        inner.rows_opened.connect(self.rows_opened)
        inner.cut_chosen.connect(self.cut_chosen)


class SavableWidget(ViewWidget):
    """Content above a footer that has a hint, the view's own buttons, Copy and Save."""

    saved = Signal(str)

    forms: tuple[str, ...] = PICTURE_FORMATS
    pool = WORK_POOL

    def __init__(self, title: Translatable, content: QWidget) -> None:
        super().__init__(title)
        content.setAccessibleName(self.title)
        self.hint = ShortLabel("muted")
        self.copy_button = tool_button(_("Copy"), _("Copy to the clipboard"), self.copy)
        kinds = _("Save as {kinds}", kinds=", ".join(self.forms).upper())
        self.save_button = tool_button(_("Save…"), kinds, self.save)
        self.buttons = QHBoxLayout()
        self.footer = QWidget()
        row = QHBoxLayout(self.footer)
        row.setContentsMargins(2, 0, 0, 0)
        row.setSpacing(4)
        row.addWidget(self.hint, 1)
        row.addLayout(self.buttons)
        row.addWidget(self.copy_button)
        row.addWidget(self.save_button)
        self.stack.addWidget(content, 1)
        self.stack.addWidget(self.footer)

    def copy(self) -> None:
        raise NotImplementedError

    def writer(self, form: str) -> Writer:
        """What writes the view as it is now. It runs on `pool`, so it touches no widget."""
        raise NotImplementedError

    def save(self) -> None:
        kinds = {f".{form}": _(_FORM_NAMES[form]) for form in self.forms}
        if path := file_to_save(self, _("Save"), self.title, kinds):
            self.save_to(path)

    def save_to(self, path: PathLike) -> None:
        """Write in the background, in the form that the suffix names; `saved` follows."""
        form = Path(path).suffix[1:].lower()
        writer = self.writer(form if form in self.forms else self.forms[0])
        self.hint.setText(_("Saving…"))
        self.in_background(partial(write_file, Path(path), writer), self._report_saved)

    def in_background(self, work: Callable[[], object], done: Callable[..., None]) -> None:
        errand = BackgroundTask(self, self.pool, outlives=True)
        errand.done.connect(done)
        errand.failed.connect(self.complain)
        for ended in (errand.done, errand.failed):
            ended.connect(errand.deleteLater)
        errand.start(work)

    def copy_texts(self, spell: Callable[[], tuple[str, str]]) -> None:
        """`spell` gives the same thing as plain text and as HTML."""
        self.in_background(spell, self._put_texts)

    def _put_texts(self, texts: tuple[str, str]) -> None:
        content = QMimeData()
        content.setText(texts[0])
        content.setHtml('<meta charset="utf-8">' + texts[1])
        QGuiApplication.clipboard().setMimeData(content)
        self.hint.setText(_("Copied"))

    def complain(self, error: BaseException) -> None:
        warn(self, error)
        self.hint.setText(str(error))

    def _report_saved(self, path: Path) -> None:
        self.hint.setText(_("Saved {name}", name=path.name))
        self.saved.emit(str(path))


def warn(parent: QWidget, error: BaseException) -> None:
    """Show a fault that the user can act on; any other goes to the window's own handler."""
    if not isinstance(error, PukekoError):
        raise error
    box = QMessageBox(QMessageBox.Icon.Warning, "Pukeko", str(error), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def write_file(path: Path, writer: Writer) -> Path:
    with replacing(path) as file:
        writer(file)
    return path
