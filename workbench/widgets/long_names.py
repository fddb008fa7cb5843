"""Lists, tables and combo boxes whose long names stay different when they are shortened."""

from collections.abc import Iterator
from functools import lru_cache

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStyleOptionViewItem,
    QStylePainter,
)

from algorithms.core.short_names import ShortNames, conditions
from workbench.widgets.fonts import line_height

_ROWS_COMPARED = 300
_WIDEST_POPUP = 44  # in heights of a line


class NameDelegate(QStyledItemDelegate):
    """Shortens a cell among those of its column. A rule's items share the lines of a tall row."""

    def __init__(self, view: QAbstractItemView, padding: int = 0) -> None:
        """`padding` is the width that a style sheet takes from a cell."""
        super().__init__(view)
        self._view, self._padding = view, padding
        self._names = lru_cache(maxsize=64)(self._column_names)
        model = view.model()
        for changed in (model.modelReset, model.rowsInserted):
            changed.connect(self._forget)

    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        metrics, text = option.fontMetrics, option.text
        room = option.rect.width() - self._padding - 8
        if option.features & QStyleOptionViewItem.ViewItemFeature.HasCheckIndicator:
            room -= metrics.height() + 8
        if room <= 0 or metrics.horizontalAdvance(text) <= room:
            return
        items, names = conditions(text), self._names(index.column())
        lines = max(option.rect.height() // line_height(metrics), 1)
        each = -(-len(items) // lines)
        share = room / each - metrics.horizontalAdvance(", ") * (len(items) > 1)
        short = [names.fitted(item, share, metrics.horizontalAdvance) for item in items]
        # Qt breaks a cell's text at U+2028.
        option.text = ",\u2028".join(
            ", ".join(short[first : first + each]) for first in range(0, len(short), each)
        )

    def _forget(self) -> None:
        self._names.cache_clear()

    def _column_names(self, column: int) -> ShortNames:
        model = self._view.model()
        rows = range(min(model.rowCount(), _ROWS_COMPARED))
        cells = (str(model.index(row, column).data()) for row in rows)
        return ShortNames(item for cell in cells for item in conditions(cell))


class NameBox(QComboBox):
    """Its list opens as wide as the names need, within reason."""

    def short_text(self, place: int) -> str:
        """An entry as the closed box shows it."""
        field = self.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox,
            self._option(),
            QStyle.SubControl.SC_ComboBoxEditField,
            self,
        )
        measure = self.fontMetrics().horizontalAdvance
        return ShortNames(self._texts()).fitted(self.itemText(place), field.width() - 2, measure)

    def paintEvent(self, event: QPaintEvent) -> None:
        option = self._option()
        if self.currentIndex() >= 0:
            option.currentText = self.short_text(self.currentIndex())
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        metrics = self.fontMetrics()
        texts = map(self.itemText, range(min(self.count(), _ROWS_COMPARED)))
        wanted = max(map(metrics.horizontalAdvance, texts), default=0) + 3 * metrics.height()
        self.view().setMinimumWidth(min(wanted, _WIDEST_POPUP * metrics.height()))
        self.view().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        super().showPopup()

    def _texts(self) -> Iterator[str]:
        return map(self.itemText, range(self.count()))

    def _option(self) -> QStyleOptionComboBox:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        return option
