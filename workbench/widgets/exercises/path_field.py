"""A file or a folder to type, paste, drop or choose."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from algorithms.core.messages import _
from workbench.widgets.controls import button, named, row
from workbench.widgets.dialogs import data_file_to_open


class PathField(QWidget):
    def __init__(self, name: str, prompt: str = "") -> None:
        super().__init__()
        self.name = name
        self.line = named(QLineEdit(placeholderText=prompt, clearButtonEnabled=True), name)
        self.line.setAcceptDrops(False)  # it would take a dropped file as the text of a URL
        self.setAcceptDrops(True)
        self._row = row(self.line, grow=self.line)
        self.setLayout(self._row)

    @property
    def path(self) -> Path | None:
        text = self.line.text().strip().strip('"')  # Windows' "Copy as path" adds the quotes
        return Path(text) if text else None

    def set_path(self, path: Path | None) -> None:
        if path:
            self.line.setText(str(path))

    def add_button(self, text: str, choose: Callable[[], Path | None]) -> None:
        self._row.addWidget(button(text, lambda: self.set_path(choose())))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()[:1]):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.set_path(Path(event.mimeData().urls()[0].toLocalFile()))


def roster_field(prompt: str) -> PathField:
    field = PathField(_("Class list"), prompt)
    field.add_button(_("Choose…"), lambda: data_file_to_open(field, field.name))
    return field
