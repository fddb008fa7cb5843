"""The list behind Choose."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QListWidgetItem, QTabBar, QWidget

from algorithms.core.messages import _
from algorithms.schemes import catalogue, choosing
from workbench.widgets.controls import (
    VALUE,
    TwoLineList,
    check_box,
    column,
    label,
    named,
    resize_within_screen,
    row,
)

_SIZE = (38, 30)  # in lines of text, so that it follows the zoom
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
        self.order = named(QTabBar(documentMode=True, expanding=False), _("Order of the list"))
        self.order.addTab(_("By task"))
        self.order.addTab(_("As in Weka"))
        rare = sum(each.is_rare for each in catalogue.named(families))
        self.with_rare = check_box(_("Show {count} rarer ones", count=rare), False)
        self._has_rare = rare > 0
        self.note = label(wrap=True)
        self.schemes = TwoLineList(_("Schemes"))
        switches = row(self.order, None, self.with_rare)
        self.setLayout(column(self.query, switches, self.note, self.schemes, margin=6))
        for switch in (self.order, self.with_rare):
            switch.setFocusPolicy(
                Qt.FocusPolicy.TabFocus
            )  # a click leaves the cursor in the search
        self.order.currentChanged.connect(self._list)
        self.with_rare.toggled.connect(self._list)
        self.query.installEventFilter(self)
        self.query.textChanged.connect(self._list)
        self.query.returnPressed.connect(lambda: self._choose(self.schemes.currentItem()))
        self.schemes.itemClicked.connect(self._choose)
        self.schemes.setFocusProxy(self.query)
        self._list()
        resize_within_screen(self, *(lines * self.fontMetrics().height() for lines in _SIZE))
        corner = anchor.mapToGlobal(anchor.rect().bottomLeft())
        last = anchor.screen().availableGeometry().bottomRight() - self.rect().bottomRight()
        self.move(min(corner.x(), last.x()), min(corner.y(), last.y()))
        self.show()
        self.activateWindow()  # Windows sends an input method's text only to the active window
        self.query.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in _LIST_KEYS:
            QApplication.sendEvent(self.schemes, event)
            return True
        return False

    def _list(self) -> None:
        query, as_in_weka = self.query.text().strip(), self.order.currentIndex() == 1
        note = None
        if query:
            found, note = choosing.search(self._families, query)
            sections = {"": found}
        elif as_in_weka:
            sections = choosing.by_path(self._families)
        else:
            sections = choosing.by_task(self._families, self.with_rare.isChecked())
        self.order.setVisible(not query)
        self.with_rare.setVisible(self._has_rare and not query and not as_in_weka)
        self.note.setText(str(note or _("Nothing matches.")))
        self.note.setVisible(bool(note) or not any(sections.values()))
        self.schemes.clear()
        for heading, schemes in sections.items():
            if heading:
                self.schemes.add_heading(heading.replace(".", " › ") if as_in_weka else _(heading))
            for scheme in schemes:
                title = choosing.title(scheme) + f"  ·  {scheme.package}" * bool(query)
                item = self.schemes.add(title, _(choosing.summary(scheme)), scheme.name)
                if self.schemes.currentRow() < 0:
                    self.schemes.setCurrentItem(item)

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item and item.data(VALUE):
            self.close()
            self.chosen.emit(item.data(VALUE))
