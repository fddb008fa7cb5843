"""Fixed-width text of any length, with a search box."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from algorithms.core.messages import _
from algorithms.views.base import Text
from workbench.widgets.controls import check_box, named
from workbench.widgets.fonts import fixed_width_font
from workbench.widgets.views.base import SavableWidget, Writer

_CHUNK_LENGTH = 60_000


class TextWidget(SavableWidget):
    formats = ("txt",)

    def __init__(self, view: Text) -> None:
        self.editor = QPlainTextEdit(readOnly=True, undoRedoEnabled=False, tabChangesFocus=True)
        super().__init__(view.title, self.editor)
        self.editor.setFont(fixed_width_font())
        self.wrap = check_box(_("Wrap lines"), True)
        self.wrap.toggled.connect(self._set_wrapping)
        self.buttons.addWidget(self.wrap)
        self.search = named(
            QLineEdit(placeholderText=_("Find"), clearButtonEnabled=True), _("Find")
        )
        self.search.setMaximumWidth(150)
        self.search.returnPressed.connect(self._find)
        self.buttons.addWidget(self.search)
        shortcut = QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._append_chunk)
        self.show_text(view.body)

    def show_text(self, body: str) -> None:
        """A long text arrives in pieces, between which the window answers."""
        self.body, self._appended, self._follows_end = body, 0, False
        self.editor.clear()
        self._timer.start()
        self._append_chunk()
        self.editor.moveCursor(QTextCursor.MoveOperation.Start)

    def show_end(self) -> None:
        """Open on the last lines, where the scores are."""
        self._follows_end = True
        self._timer.start()

    def copy(self) -> None:
        QGuiApplication.clipboard().setText(self.body)
        self.hint.setText(_("Copied"))

    def writer(self, file_format: str) -> Writer:
        body = self.body
        return lambda file: file.write(body.encode(errors="replace"))

    def _set_wrapping(self, wraps: bool) -> None:
        modes = QPlainTextEdit.LineWrapMode
        self.editor.setLineWrapMode(modes.WidgetWidth if wraps else modes.NoWrap)

    def _append_chunk(self) -> None:
        cursor = QTextCursor(self.editor.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.insertText(self.body[self._appended : self._appended + _CHUNK_LENGTH])
        self._appended += _CHUNK_LENGTH
        if self._appended >= len(self.body):
            self._timer.stop()
            if self._follows_end:
                self.editor.moveCursor(QTextCursor.MoveOperation.End)
                self.editor.moveCursor(QTextCursor.MoveOperation.StartOfLine)

    def _find(self) -> None:
        found = self.editor.find(self.search.text())
        if not found:
            self.editor.moveCursor(QTextCursor.MoveOperation.Start)
            found = self.editor.find(self.search.text())
        self.hint.setText("" if found else _("Not found"))
