"""The table that is being typed in."""

import math
from typing import Any

from PySide6.QtCore import QModelIndex, Qt, Signal

from algorithms.data.dataset import Dataset
from workbench.drawing.grid import Grid
from workbench.widgets.typed_grid import DataGridModel
from workbench.widgets.views.table import Index

_TEXT, _EDIT, _ALIGN = (
    int(getattr(Qt.ItemDataRole, f"{name}Role")) for name in ("Display", "Edit", "TextAlignment")
)
_ROOT = QModelIndex()
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable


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
