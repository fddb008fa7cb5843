"""A dataset in a grid whose headings show each column's name and type."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView

from algorithms.core.messages import _
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from workbench.drawing.labels import one_line
from workbench.widgets.views.table import DatasetModel, GridView

_TEXT = int(Qt.ItemDataRole.DisplayRole)
_LONGEST_NAME = 32


class DataGridModel(DatasetModel):
    def __init__(self, data: Dataset) -> None:
        super().__init__(data)
        self.dataset = data

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if role == _TEXT and orientation == Qt.Orientation.Horizontal:
            attribute = self.dataset.attributes[section]
            return f"{one_line(attribute.name, _LONGEST_NAME)}\n{_(attribute.kind_label)}"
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

    def fit_columns(self) -> None:
        self.wanted = self._measured(self._model.grid)
        self._share_width(self.viewport().width())
