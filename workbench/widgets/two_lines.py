"""A list whose items have a name and a quieter second line."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QFont, QKeySequence, QPainter, QPalette, QShortcut
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from algorithms.core.messages import Translatable
from workbench.widgets.controls import tip

VALUE = Qt.ItemDataRole.UserRole
_DETAIL = Qt.ItemDataRole.AccessibleDescriptionRole
_PADDING = 4


class TwoLineList(QListWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setItemDelegate(_TwoLines(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)

    def add(self, title: Translatable, detail: Translatable, value: int | str) -> QListWidgetItem:
        item = QListWidgetItem(str(title), self)
        item.setData(VALUE, value)
        self.describe(item, detail)
        return item

    def describe(self, item: QListWidgetItem, detail: Translatable) -> None:
        item.setData(_DETAIL, str(detail))
        item.setToolTip(tip(f"{item.text()}\n{detail}"))

    def chosen_once(self, action: Callable[[QListWidgetItem], object]) -> None:
        """Act on one click, or on Enter."""
        self.itemClicked.connect(action)
        for key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            enter = QShortcut(QKeySequence(key), self, context=Qt.ShortcutContext.WidgetShortcut)
            enter.activated.connect(lambda: self.currentItem() and action(self.currentItem()))

    def add_heading(self, title: Translatable) -> None:
        QListWidgetItem(str(title), self).setFlags(Qt.ItemFlag.NoItemFlags)


class _TwoLines(QStyledItemDelegate):
    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        lines = len(self._lines(index))
        return QSize(0, lines * option.fontMetrics.height() + 2 * _PADDING)

    def paint(
        self, painter: QPainter, option: Any, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        widget = option.widget
        widget.style().drawPrimitive(
            QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, widget
        )
        chosen = option.state & QStyle.StateFlag.State_Selected
        heading = not index.flags() & Qt.ItemFlag.ItemIsEnabled
        area = option.rect.adjusted(2 * _PADDING, _PADDING, -_PADDING, 0)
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
            area.translate(0, option.fontMetrics.height())
        painter.restore()

    @staticmethod
    def _lines(index: QModelIndex | QPersistentModelIndex) -> list[str]:
        return [index.data(), *(index.data(_DETAIL) or "").splitlines()[:2]]
