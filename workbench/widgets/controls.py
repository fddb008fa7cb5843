"""Small controls and layouts, made the same way everywhere. Users' text is never read as markup."""

import html
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QFont, QKeySequence, QPainter, QPaintEvent, QPalette, QShortcut
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QGroupBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLayoutItem,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from algorithms.core.messages import Translatable
from algorithms.core.short_names import ShortNames
from workbench.widgets.long_names import NameBox

_Widget = TypeVar("_Widget", bound=QWidget)
_Layout = TypeVar("_Layout", bound=QBoxLayout)
_FRAME = (16, 40)  # what the system draws round a window, title bar included
STRETCH = None
_Index = QModelIndex | QPersistentModelIndex
Item = QWidget | QLayout | None
_FLOW_GAP = 4
VALUE = Qt.ItemDataRole.UserRole
_DETAIL = Qt.ItemDataRole.AccessibleDescriptionRole
_ITEM_PADDING, _LEADING = 4, 2


def named(widget: _Widget, name: Translatable) -> _Widget:
    """Give it the name that a screen reader speaks."""
    widget.setAccessibleName(str(name))
    return widget


def resize_within_screen(window: QWidget, width: int, height: int) -> None:
    room = window.screen().availableSize() - QSize(*_FRAME)
    window.resize(QSize(width, height).boundedTo(room))


def splitter(name: str, sizes: list[int], *widgets: QWidget, upright: bool = False) -> QSplitter:
    """The window remembers its sizes under `name`."""
    made = QSplitter(Qt.Orientation.Vertical if upright else Qt.Orientation.Horizontal)
    made.setObjectName(name)
    made.setChildrenCollapsible(False)
    for widget in widgets:
        made.addWidget(widget)
    made.setSizes(sizes)
    return made


def label(text: Translatable = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """`role` picks a look from the style sheet, such as "muted", "heading" or "small"."""
    made = QLabel(str(text), wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    return made


def button(text: str, action: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton(menu_text(text), autoDefault=False)
    made.setProperty("role", role)
    made.clicked.connect(lambda: action())
    return made


def small_button(text: str, name: str = "", *, flat: bool = False) -> QToolButton:
    """`name` is for a screen reader, where the text is only a sign."""
    made = named(QToolButton(autoRaise=flat), name)
    made.setText(text)
    return made


def check_box(text: str, checked: bool) -> QCheckBox:
    made = QCheckBox(text)
    made.setChecked(checked)
    return made


def scroll_area() -> QScrollArea:
    made = QScrollArea(widgetResizable=True)
    made.setFrameShape(QScrollArea.Shape.NoFrame)
    return made


def combo(name: str, items: Iterable[str] = ()) -> QComboBox:
    """A box that long names cannot stretch."""
    made = named(NameBox(minimumContentsLength=8, maxVisibleItems=20), name)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.addItems(list(items))
    return made


def menu_text(text: str) -> str:
    """For a button or a menu, where one ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def tooltip(text: Translatable) -> str:
    """For a tooltip, which Qt would otherwise read as HTML if it looked like it."""
    return f"<p style='white-space:pre-wrap'>{html.escape(str(text))}</p>"


def row(*items: Item, margin: int = 0, grow: Item = None) -> QHBoxLayout:
    """None among the items is a gap that stretches. `grow` is the item that takes spare room."""
    return _filled(QHBoxLayout(), items, margin, grow)


def column(*items: Item, margin: int = 0, grow: Item = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margin, grow)


def group_box(title: str, *items: Item) -> QGroupBox:
    box = QGroupBox(title)
    box.setLayout(column(*items, margin=6))
    return box


def on_key(widget: QWidget, keys: QKeySequence.StandardKey, action: Callable[[], object]) -> None:
    """Only while the widget has the focus."""
    QShortcut(keys, widget, action).setContext(Qt.ShortcutContext.WidgetShortcut)


def as_widget(layout: QLayout) -> QWidget:
    holder = QWidget()
    holder.setLayout(layout)
    return holder


def panel(layout: QLayout, name: str) -> QFrame:
    """`name` picks a look from the style sheet: "card" or "tab-row"."""
    made = QFrame()
    made.setObjectName(name)
    made.setLayout(layout)
    return made


def clear_layout(layout: QLayout) -> None:
    while layout.count() and (item := layout.takeAt(0)):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear_layout(inner)


@contextmanager
def signals_blocked(*objects: QObject) -> Iterator[None]:
    """Change controls without their signals taking it for the user's doing."""
    before = [each.blockSignals(True) for each in objects]
    try:
        yield
    finally:
        for each, blocked in zip(objects, before, strict=True):
            each.blockSignals(blocked)


class ShortLabel(QLabel):
    """One line that loses its middle rather than widen the window."""

    def __init__(self, role: str = "", among: ShortNames | None = None) -> None:
        """`among` has the names that stand beside it, from which it must differ."""
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._among = among or ShortNames()
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.splitlines()))
        self.setToolTip(tooltip(text) if text else "")

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def short_text(self) -> str:
        return self._among.fitted(self.text(), self.width(), self.fontMetrics().horizontalAdvance)

    def paintEvent(self, event: QPaintEvent) -> None:
        QPainter(self).drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, self.short_text())


class FlowLayout(QLayout):
    """A row of widgets that wraps like text."""

    def __init__(self) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self.setContentsMargins(0, 0, 0, 0)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(0, max((item.sizeHint().height() for item in self._items), default=0))

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, place in zip(self._items, self._places(area.width()), strict=True):
            item.setGeometry(place.translated(area.topLeft()))

    def _places(self, width: int) -> list[QRect]:
        places: list[QRect] = []
        x = y = tallest = 0
        for item in self._items:
            size = item.sizeHint()
            wide, tall = size.width(), size.height()
            if x and x + wide > width:
                x, y, tallest = 0, y + tallest + _FLOW_GAP, 0
            places.append(QRect(x, y, min(wide, width), tall))
            x, tallest = x + wide + _FLOW_GAP, max(tallest, tall)
        return places


class TwoLineList(QListWidget):
    """A list whose items have a name and a quieter second line."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setItemDelegate(_TwoLineDelegate(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)

    def add(self, title: Translatable, detail: Translatable, value: int | str) -> QListWidgetItem:
        item = QListWidgetItem(str(title), self)
        item.setData(VALUE, value)
        self.describe(item, detail)
        return item

    def describe(self, item: QListWidgetItem, detail: Translatable) -> None:
        item.setData(_DETAIL, str(detail))
        item.setToolTip(tooltip(f"{item.text()}\n{detail}"))

    def on_chosen(self, action: Callable[[QListWidgetItem], object]) -> None:
        """Act on one click, or on Enter."""
        self.itemClicked.connect(action)
        for key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            enter = QShortcut(QKeySequence(key), self, context=Qt.ShortcutContext.WidgetShortcut)
            enter.activated.connect(lambda: self.currentItem() and action(self.currentItem()))

    def add_heading(self, title: Translatable) -> None:
        QListWidgetItem(str(title), self).setFlags(Qt.ItemFlag.NoItemFlags)


class _TwoLineDelegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        lines = len(self._lines(index))
        return QSize(0, lines * (option.fontMetrics.height() + _LEADING) + 2 * _ITEM_PADDING)

    def paint(self, painter: QPainter, option: Any, index: _Index) -> None:
        widget = option.widget
        widget.style().drawPrimitive(
            QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, widget
        )
        chosen = option.state & QStyle.StateFlag.State_Selected
        heading = not index.flags() & Qt.ItemFlag.ItemIsEnabled
        area = option.rect.adjusted(2 * _ITEM_PADDING, _ITEM_PADDING, -_ITEM_PADDING, 0)
        painter.save()
        for place, text in enumerate(self._lines(index)):
            font = QFont(option.font)
            font.setWeight(QFont.Weight.Normal if place else QFont.Weight.DemiBold)
            role = (
                QPalette.ColorRole.PlaceholderText if place or heading else QPalette.ColorRole.Text
            )
            painter.setFont(font)
            painter.setPen(
                widget.palette().color(QPalette.ColorRole.HighlightedText if chosen else role)
            )
            line = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
            # On the baseline, or a line with Chinese in it would sit lower than one without.
            painter.drawText(area.left(), area.top() + option.fontMetrics.ascent(), line)
            area.translate(0, option.fontMetrics.height() + _LEADING)
        painter.restore()

    @staticmethod
    def _lines(index: _Index) -> list[str]:
        return [index.data(), *(index.data(_DETAIL) or "").splitlines()[:2]]


def _filled(layout: _Layout, items: tuple[Item, ...], margin: int, grow: Item) -> _Layout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(6)
    for item in items:
        if item is None:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item, int(item is grow))
        else:
            layout.addWidget(item, int(item is grow))
    return layout
