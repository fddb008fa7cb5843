"""The grid itself, with a spreadsheet's keys."""

from collections.abc import Iterable
from itertools import product

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QItemSelectionRange,
    QObject,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QStyledItemDelegate, QWidget

from algorithms.core.arrays import Indices
from workbench.widgets.editor.model import EditableModel
from workbench.widgets.typed_grid import DataGrid

_Trigger, _Hint = QAbstractItemView.EditTrigger, QAbstractItemDelegate.EndEditHint
_Choice = QItemSelectionModel.SelectionFlag
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)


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
