"""The list of attributes to tick for the plot matrix and the parallel coordinates."""

from collections.abc import Collection, Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, Qt, Signal

from workbench.drawing.labels import one_line
from workbench.widgets.controls import tooltip
from workbench.widgets.views.table import Index

MOST_TICKED = 24
_ROOT = QModelIndex()


class TickedAttributes(QAbstractListModel):
    """One at least stays ticked."""

    changed = Signal()
    overfull = Signal()

    def __init__(self, names: Sequence[str], ticked: Collection[int], parent: QObject) -> None:
        super().__init__(parent)
        self._names, self._ticked = names, set(ticked)

    @property
    def columns(self) -> list[int]:
        return sorted(self._ticked)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._names)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.CheckStateRole:
            return Qt.CheckState.Checked if index.row() in self._ticked else Qt.CheckState.Unchecked
        if role == Qt.ItemDataRole.DisplayRole:
            return one_line(self._names[index.row()])
        return tooltip(self._names[index.row()]) if role == Qt.ItemDataRole.ToolTipRole else None

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        ticked = self._ticked ^ {index.row()}
        if len(ticked) > MOST_TICKED:
            self.overfull.emit()
        if not 0 < len(ticked) <= MOST_TICKED:
            return False
        self._ticked = ticked
        self.dataChanged.emit(index, index)
        self.changed.emit()
        return True
