"""The attributes with a tick box each, and Weka's All, None, Invert and Pattern."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QRegularExpression,
    Qt,
    Signal,
)
from PySide6.QtWidgets import QHeaderView, QInputDialog, QTableView

from algorithms.core.messages import N_, _
from algorithms.data.dataset import Dataset
from workbench.widgets.controls import tip

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_HEADERS = (N_("No."), N_("Name"), N_("Type"))
_Role = Qt.ItemDataRole


class _Attributes(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.header = Dataset((), ())
        self.ticked: set[str] = set()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.header.attributes)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(_HEADERS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        across = orientation is Qt.Orientation.Horizontal
        return _(_HEADERS[section]) if across and role == _Role.DisplayRole else None

    def flags(self, index: _Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: _Index, role: int = 0) -> Any:
        place = index.row()
        attribute = self.header.attributes[place]
        if role == _Role.DisplayRole:
            kind = _(attribute.kind_label)
            if place == self.header.class_index:
                kind = _("{kind}, class", kind=kind)
            elif attribute.identifier:
                kind = _("{kind}, identifier", kind=kind)
            return (str(place + 1), attribute.name, kind)[index.column()]
        if role == _Role.CheckStateRole and index.column() == 0:
            ticked = attribute.name in self.ticked
            return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        return tip(attribute.name) if role == _Role.ToolTipRole else None

    def setData(self, index: _Index, value: Any, role: int = 0) -> bool:
        self.tick(self.ticked ^ {self.header.names[index.row()]})
        return True

    def tick(self, names: Iterable[str]) -> None:
        self.ticked = set(names)
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, 0))


class AttributeList(QTableView):
    ticks_changed = Signal()
    picked = Signal()

    def __init__(self, name: str, *, ticked_at_first: bool = False) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self._ticked_at_first = ticked_at_first
        self._model = _Attributes()
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(0, self.fontMetrics().horizontalAdvance("0000") + 30)
        self.setColumnWidth(2, self.fontMetrics().horizontalAdvance("Numeric, identifier") + 20)
        self._model.dataChanged.connect(self.ticks_changed)
        self.selectionModel().currentRowChanged.connect(self.picked)

    @property
    def current(self) -> int | None:
        place = self.currentIndex().row()
        return place if place >= 0 else None

    @property
    def ticked(self) -> list[int]:
        names = self._model.header.names
        return [place for place, name in enumerate(names) if name in self._model.ticked]

    def show_data(self, data: Dataset | None, *, afresh: bool = False) -> None:
        """Ticks and the chosen row stay with their names, unless this is other data."""
        model, place = self._model, self.current or 0
        before = () if afresh else model.header.names
        chosen = before[place] if before else None
        model.beginResetModel()
        model.header = Dataset((), ()) if data is None else data
        names = model.header.names
        model.ticked &= set(before) & set(names)
        if self._ticked_at_first:
            model.ticked |= set(names) - set(before)
        model.endResetModel()
        if names:
            fallback = min(place, len(names) - 1) if before else 0
            self.selectRow(names.index(chosen) if chosen in names else fallback)
        self.ticks_changed.emit()

    def tick(self, places: Iterable[int]) -> None:
        self._model.tick(self._model.header.names[place] for place in places)

    def tick_all(self) -> None:
        self._model.tick(self._model.header.names)

    def tick_none(self) -> None:
        self._model.tick(())

    def invert(self) -> None:
        self._model.tick(self._model.ticked.symmetric_difference(self._model.header.names))

    def ask_pattern(self) -> None:
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(_("Pattern"))
        dialog.setLabelText(_("Tick the names that match this regular expression, such as petal.*"))
        dialog.textValueSelected.connect(self._tick_matches)
        dialog.open()

    def _tick_matches(self, pattern: str) -> None:
        # Qt's engine gives up on a pattern that would run for ever; Python's does not.
        expression = QRegularExpression(QRegularExpression.anchoredPattern(pattern))
        names = self._model.header.names
        matches = [
            name for name in names if expression.isValid() and expression.match(name).hasMatch()
        ]
        self._model.tick(matches or [name for name in names if pattern.lower() in name.lower()])
