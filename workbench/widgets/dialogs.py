"""Asking for a file or a decision."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QInputDialog,
    QMessageBox,
    QWidget,
)

from algorithms.core.messages import Translatable, _
from algorithms.data.loading import OPEN_SUFFIXES
from algorithms.data.saving import SAVE_SUFFIXES
from workbench.widgets.controls import column, menu_text, resize_within_screen
from workbench.widgets.notice import Action
from workbench.workspace.preferences import preference, set_preference

_UNFIT_IN_NAMES = str.maketrans(dict.fromkeys('<>:"/\\|?*\n\r\t', "_"))


class Dialog(QDialog):
    """Is deleted once it is closed."""

    def __init__(self, parent: QWidget | None, title: str = "") -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)

    def ok_and_cancel(self, on_ok: Callable[[], object]) -> QDialogButtonBox:
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        buttons.accepted.connect(on_ok)
        buttons.rejected.connect(self.reject)
        return buttons


def ask_text(
    parent: QWidget, title: str, prompt: str, then: Callable[[str], object], text: str = ""
) -> None:
    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    dialog.setLabelText(prompt)
    dialog.setTextValue(text)
    dialog.textValueSelected.connect(then)
    dialog.open()


def file_to_open(parent: QWidget, title: str, kind: str, suffixes: Iterable[str]) -> Path | None:
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    kinds = f"{kind} ({patterns});;{_('All files')} (*)"
    return _chosen(QFileDialog.getOpenFileName(parent, title, _folder(), kinds)[0])


def data_file_to_open(parent: QWidget, title: str) -> Path | None:
    return file_to_open(parent, title, _("Data files"), OPEN_SUFFIXES)


def folder(parent: QWidget, title: str) -> Path | None:
    return _chosen(QFileDialog.getExistingDirectory(parent, title, _folder()))


def file_to_save(parent: QWidget, title: str, name: str, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` names each suffix; the chosen kind's is added to a name that has none of them."""
    listed = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    first = next(iter(kinds))
    start = Path(_folder()) / (name.translate(_UNFIT_IN_NAMES)[:100] + first)
    text, kind = QFileDialog.getSaveFileName(parent, title, str(start), ";;".join(listed))
    path = _chosen(text)
    if path is None or path.name.lower().endswith(tuple(kinds)):
        return path
    path = path.with_name(path.name + listed.get(kind, first))
    # The dialog asked about the name as typed, which is another file.
    return path if not path.exists() or _may_replace(parent, path) else None


def data_file_to_save(parent: QWidget, title: str, name: str) -> Path | None:
    kinds = {suffix: suffix.removeprefix(".").upper() for suffix in SAVE_SUFFIXES}
    return file_to_save(parent, title, name, kinds)


def ask(parent: QWidget, question: Translatable, answers: Iterable[Action]) -> QMessageBox:
    """Offer each answer as a button, and Cancel."""
    box = _message_box(parent, question)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    actions: dict[object, Callable[[], object]] = {
        box.addButton(menu_text(str(text)), QMessageBox.ButtonRole.AcceptRole): action
        for text, action in answers
    }
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.finished.connect(lambda: actions.get(box.clickedButton(), bool)())
    box.open()
    return box


def show_in_window(
    parent: QWidget, title: Translatable, content: QWidget, size: tuple[int, int]
) -> QDialog:
    """Put a widget in a window of its own, beside the main one."""
    window = QDialog(parent.window(), Qt.WindowType.Window)
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.setWindowTitle(str(title))
    window.setLayout(column(content, margin=8))
    resize_within_screen(window, *size)
    window.show()
    return window


def _may_replace(parent: QWidget, path: Path) -> bool:
    box = _message_box(parent, _("{name} exists already. Replace it?", name=path.name))
    box.setStandardButtons(QMessageBox.StandardButton.Yes | QMessageBox.StandardButton.No)
    return box.exec() == QMessageBox.StandardButton.Yes


def _message_box(parent: QWidget, question: Translatable) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Question, "Pukeko", str(question), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def _folder() -> str:
    """Given none, the system's dialog would open where the previous student worked."""
    place = QStandardPaths.StandardLocation.DocumentsLocation
    return preference("folder", "") or QStandardPaths.writableLocation(place)


def _chosen(text: str) -> Path | None:
    if not text:
        return None
    set_preference("folder", str(Path(text).parent))
    return Path(text)
