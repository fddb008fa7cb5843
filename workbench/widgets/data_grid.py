"""A dataset in a grid headed by names and types: read-only for a preview, or to type in."""

import math
from collections.abc import Iterable
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QItemSelectionRange,
    QModelIndex,
    QObject,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QStyledItemDelegate, QWidget

from algorithms.core.arrays import Indices
from algorithms.core.messages import _
from algorithms.core.short_names import ShortNames
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from workbench.drawing.grid import Grid
from workbench.drawing.labels import one_line
from workbench.widgets.views.table import DatasetModel, GridView, Index

_TEXT = int(Qt.ItemDataRole.DisplayRole)
_LONGEST_NAME = 32
_EDIT, _ALIGN = int(Qt.ItemDataRole.EditRole), int(Qt.ItemDataRole.TextAlignmentRole)
_ROOT = QModelIndex()
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
_Trigger, _Hint = QAbstractItemView.EditTrigger, QAbstractItemDelegate.EndEditHint
_Choice = QItemSelectionModel.SelectionFlag
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)


class DataGridModel(DatasetModel):
    def __init__(self, data: Dataset) -> None:
        super().__init__(data)
        self.dataset, self._names = data, ShortNames(data.names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if role == _TEXT and orientation == Qt.Orientation.Horizontal:
            attribute = self.dataset.attributes[section]
            name = one_line(self._names.fitted(attribute.name, _LONGEST_NAME))
            return f"{name}\n{_(attribute.kind_label)}"
        return super().headerData(section, orientation, role)


class DataGrid(GridView):
    def __init__(self, model: DataGridModel) -> None:
        super().__init__(model)
        self._model = model
        self.setAccessibleName(_("Data"))
        self.setShowGrid(True)
        self.setAlternatingRowColors(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.verticalHeader().show()
        # Qt would shorten the two lines as if they were one.
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        widest = max(self.fontMetrics().horizontalAdvance(_(kind.label)) for kind in Kind)
        self.horizontalHeader().setMinimumSectionSize(widest + 36)

    def _fit_long_texts(self) -> None:
        """Cells keep one line, and the delegate that edits them."""
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)

    def fit_columns(self) -> None:
        self.wanted = self._measured(self._model.grid)
        self._share_width(self.viewport().width())


class EditableModel(DataGridModel):
    """Has one spare row at the end. A typed cell shows at once, while its step is under way."""

    typed = Signal(int, int, str)

    def __init__(self, data: Dataset) -> None:
        super().__init__(data)
        self._pending: dict[tuple[int, int], str] = {}
        self._height, self._width = self._wanted_height(), len(data.attributes)

    def show_data(self, data: Dataset) -> None:
        """Without a reset, which would close the cell that is being typed in."""
        self._resize_columns(min(self._width, len(data.attributes)))
        self.dataset, self.grid, self.rows = data, Grid.of_data(data), range(len(data))
        self._names = ShortNames(data.names)
        self._resize_columns(len(data.attributes))
        self._resize_rows()
        if self._width:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self._width - 1)

    def forget_pending(self) -> None:
        self._pending.clear()
        self._resize_rows()

    def pending_in(self, column: int) -> dict[int, str]:
        return {row: text for (row, place), text in self._pending.items() if place == column}

    def text(self, row: int, column: int) -> str:
        """Empty where the cell is missing."""
        if (row, column) in self._pending:
            return self._pending[row, column]
        value = self.dataset.columns[column][row] if row < len(self.dataset) else math.nan
        return "" if math.isnan(value) else self.dataset.attributes[column].text(value)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._height

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._width

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def data(self, index: Index, role: int = _TEXT) -> Any:
        cell = index.row(), index.column()
        if role == _EDIT or (role == _TEXT and cell in self._pending):
            return self.text(*cell)
        return super().data(index, role) if cell[0] < len(self.rows) or role == _ALIGN else None

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        cell, text = (index.row(), index.column()), str(value)
        if text != self.text(*cell):
            self._pending[cell] = text
            self._resize_rows()
            self.typed.emit(*cell, text.strip())
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            return super().headerData(section, orientation, role) if section < self._width else None
        if role != _TEXT:
            return None
        return "+" if section == self._height - 1 else str(section + 1)

    def _wanted_height(self) -> int:
        if not self.dataset.attributes:
            return 0
        return max([len(self.dataset), *(row + 1 for row, _column in self._pending)]) + 1

    def _resize_rows(self) -> None:
        if (height := self._wanted_height()) > self._height:
            self.beginInsertRows(_ROOT, self._height, height - 1)
            self._height = height
            self.endInsertRows()
        elif height < self._height:
            self.beginRemoveRows(_ROOT, height, self._height - 1)
            self._height = height
            self.endRemoveRows()

    def _resize_columns(self, width: int) -> None:
        if width > self._width:
            self.beginInsertColumns(_ROOT, self._width, width - 1)
            self._width = width
            self.endInsertColumns()
        elif width < self._width:
            self.beginRemoveColumns(_ROOT, width, self._width - 1)
            self._width = width
            self.endRemoveColumns()


class _CellDelegate(QStyledItemDelegate):
    entered = Signal()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Qt would close the cell a moment later, when the next key may have gone into it.
        pressed = event.type() == QEvent.Type.KeyPress
        if pressed and isinstance(event, QKeyEvent) and event.key() in _ENTER:
            self.entered.emit()
            return True
        return super().eventFilter(watched, event)


class EditableGrid(DataGrid):
    """Has a spreadsheet's keys."""

    cell_closed = Signal()

    def __init__(self, model: EditableModel) -> None:
        super().__init__(model)
        self.cells = model
        self._row_start: int | None = None  # the column where a run of Tabs began
        self.setTabKeyNavigation(True)
        self.setCornerButtonEnabled(True)
        self.setEditTriggers(
            _Trigger.DoubleClicked | _Trigger.EditKeyPressed | _Trigger.AnyKeyPressed
        )
        delegate = _CellDelegate(self)
        delegate.entered.connect(self.enter)
        self.setItemDelegate(delegate)
        self.pressed.connect(self._forget_row_start)

    @property
    def selected_rows(self) -> Indices:
        """Without the spare row. From ranges: a list of a million selected cells is too slow."""
        return self._rows_of(self._ranges())

    @property
    def selected_columns(self) -> list[int]:
        spans = {(part.left(), part.right()) for part in self._ranges()}
        return sorted({column for left, right in spans for column in range(left, right + 1)})

    @property
    def selected_blocks(self) -> list[tuple[Indices, list[int]]]:
        """The selected cells as rows by columns: one block for each span of columns."""
        spans: dict[range, list[QItemSelectionRange]] = {}
        for part in self._ranges():
            spans.setdefault(range(part.left(), part.right() + 1), []).append(part)
        blocks = [(self._rows_of(parts), list(span)) for span, parts in spans.items()]
        return [block for block in blocks if len(block[0])]

    @property
    def is_typing(self) -> bool:
        return self.state() == QAbstractItemView.State.EditingState

    def choose(self, blocks: Iterable[tuple[Indices, list[int]]], row: int, column: int) -> None:
        """Select these blocks, and make a cell the current one without scrolling to it."""
        selection, index = QItemSelection(), self.cells.index
        for rows, columns in blocks:
            for (top, bottom), (left, right) in product(_runs(rows), _runs(columns)):
                selection.select(index(top, left), index(bottom, right))
        self.setAutoScroll(False)
        self.selectionModel().setCurrentIndex(index(row, column), _Choice.NoUpdate)
        self.selectionModel().select(selection, _Choice.ClearAndSelect)
        self.setAutoScroll(True)

    def go_to(self, row: int, column: int) -> None:
        self.setCurrentIndex(self.cells.index(min(row, self.cells.rowCount() - 1), column))

    def finish_typing(self) -> None:
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            self.closeEditor(editor, _Hint.NoHint)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        if hint == _Hint.EditNextItem and self._row_start is None:
            self._row_start = self.currentIndex().column()
        super().closeEditor(editor, hint)
        self.cell_closed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ENTER:
            self.enter()
        else:
            if event.key() in _ARROWS:
                self._forget_row_start()
            super().keyPressEvent(event)

    def enter(self) -> None:
        self.finish_typing()
        here = self.currentIndex()
        self.go_to(here.row() + 1, here.column() if self._row_start is None else self._row_start)
        self._forget_row_start()

    def _ranges(self) -> list[QItemSelectionRange]:
        selection = self.selectionModel().selection()
        return [selection.at(place) for place in range(selection.count())]

    def _rows_of(self, parts: list[QItemSelectionRange]) -> Indices:
        flags = np.zeros(max(self.cells.rowCount() - 1, 0), dtype=bool)
        for part in parts:
            flags[part.top() : part.bottom() + 1] = True
        return np.flatnonzero(flags).astype(np.int32)

    def _forget_row_start(self) -> None:
        self._row_start = None


def _runs(places: ArrayLike) -> list[tuple[int, int]]:
    """The first and the last of each unbroken run."""
    ordered = np.unique(places)
    parts = np.split(ordered, np.flatnonzero(np.diff(ordered) > 1) + 1)
    return [(int(part[0]), int(part[-1])) for part in parts if len(part)]
