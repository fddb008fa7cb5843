"""The list behind Choose."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QListWidgetItem, QWidget

from algorithms.core.messages import _
from algorithms.schemes.help import search
from workbench.widgets.controls import VALUE, TwoLineList, column, named

_SIZE = (560, 480)
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Chooser(QFrame):
    """The list behind Choose, which searches as the user types."""

    chosen = Signal(str)

    def __init__(self, families: tuple[str, ...], anchor: QWidget) -> None:
        super().__init__(anchor, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self._families = families
        self.query = named(QLineEdit(placeholderText=_("Type to search")), _("Search"))
        self.schemes = TwoLineList(_("Schemes"))
        self.setLayout(column(self.query, self.schemes, margin=6))
        self.query.installEventFilter(self)
        self.query.textChanged.connect(self._list)
        self.query.returnPressed.connect(lambda: self._choose(self.schemes.currentItem()))
        self.schemes.itemClicked.connect(self._choose)
        self.schemes.setFocusProxy(self.query)
        self._list("")
        self.resize(*_SIZE)
        corner, screen = anchor.mapToGlobal(anchor.rect().bottomLeft()), anchor.screen()
        self.move(corner.x(), min(corner.y(), screen.availableGeometry().bottom() - self.height()))
        self.show()
        self.activateWindow()  # Windows sends an input method's text only to the active window
        self.query.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in _LIST_KEYS:
            QApplication.sendEvent(self.schemes, event)
            return True
        return False

    def _list(self, query: str) -> None:
        self.schemes.clear()
        group = ""
        for found in search(self._families, query):
            if not query.strip() and found.group != group:
                group = found.group
                self.schemes.add_heading(group)
            item = self.schemes.add(found.name, _(found.summary), found.name)
            if self.schemes.currentRow() < 0:
                self.schemes.setCurrentItem(item)
        if not self.schemes.count():
            self.schemes.add_heading(_("Nothing matches."))

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item and item.data(VALUE):
            self.close()
            self.chosen.emit(item.data(VALUE))
