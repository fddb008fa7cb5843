"""Small controls, made the same way everywhere. Users' text is never read as markup."""

import html
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from algorithms.core.messages import Translatable

_Widget = TypeVar("_Widget", bound=QWidget)

_FRAME = (16, 40)  # what the system draws round a window, title bar included

STRETCH = None
Item = QWidget | QLayout | None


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
    """`role` picks a look from the style sheet: "muted", "heading" or "title"."""
    made = QLabel(str(text), wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    return made


def button(text: str, action: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton(literal(text), autoDefault=False)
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


def scrolling() -> QScrollArea:
    made = QScrollArea(widgetResizable=True)
    made.setFrameShape(QScrollArea.Shape.NoFrame)
    return made


def combo(name: str) -> QComboBox:
    """A box that long names cannot stretch."""
    made = named(QComboBox(minimumContentsLength=8, maxVisibleItems=20), name)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return made


def literal(text: str) -> str:
    """For a button or a menu, where one ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def tip(text: Translatable) -> str:
    """For a tooltip, which Qt would otherwise read as HTML if it looked like it."""
    return f"<p style='white-space:pre-wrap'>{html.escape(str(text))}</p>"


def row(*items: Item, margin: int = 0) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, items, margin)
    return layout


def column(*items: Item, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, items, margin)
    return layout


def boxed(layout: QLayout) -> QWidget:
    holder = QWidget()
    holder.setLayout(layout)
    return holder


def empty(layout: QLayout) -> None:
    while layout.count() and (item := layout.takeAt(0)):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            empty(inner)


@contextmanager
def quiet(*objects: QObject) -> Iterator[None]:
    """Change controls without their signals taking it for the user's doing."""
    before = [each.blockSignals(True) for each in objects]
    try:
        yield
    finally:
        for each, blocked in zip(objects, before, strict=True):
            each.blockSignals(blocked)


class ShortLabel(QLabel):
    """One line that ends in an ellipsis rather than widen the window."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.splitlines()))
        self.setToolTip(tip(text) if text else "")

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        QPainter(self).drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


def _fill(layout: QBoxLayout, items: tuple[Item, ...], margin: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(6)
    for item in items:
        if item is None:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
