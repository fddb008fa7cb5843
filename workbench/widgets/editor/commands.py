"""What the editor's buttons, menu and keys do to the selection."""

import csv
import io
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from algorithms.core.arrays import Indices
from algorithms.core.messages import Message, PukekoError, _
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.data.ranges import format_range
from algorithms.data.tables.cells import guarded
from algorithms.filters.attributes.selecting import Remove
from algorithms.filters.base import Filter
from algorithms.filters.edits import (
    AddRows,
    ChangeType,
    DeleteRows,
    NewKind,
    RenameAttribute,
    SortRows,
)
from workbench.widgets.editor import steps
from workbench.widgets.editor.queue import EditQueue
from workbench.widgets.editor.sheet import Sheet
from workbench.widgets.notice import Action
from workbench.workspace.session import Session

MOST_COPIED = 500_000  # cells


class EditCommands(QObject):
    table_pasted = Signal()  # into a table that has no columns yet

    def __init__(self, session: Session, sheet: Sheet) -> None:
        super().__init__(sheet)
        self._session, self._sheet = session, sheet
        self.queue = EditQueue(session, self)
        sheet.cells.typed.connect(self._type)

    @property
    def _data(self) -> Dataset:
        return self._sheet.cells.dataset

    @property
    def column(self) -> int:
        return max(0, self._sheet.currentIndex().column())

    def undo(self) -> None:
        self.queue.clear()
        self._session.undo()

    def add_row(self) -> None:
        """Above the current row."""
        row = self._sheet.currentIndex().row()
        self.queue.apply(AddRows.of(1, row if 0 <= row < len(self._data) else None))

    def delete_rows(self) -> None:
        if len(rows := self._sheet.chosen_rows):
            self._sheet.clearSelection()
            self.queue.apply(DeleteRows.of(rows))

    def add_columns(self, names: str) -> None:
        self.queue.add(partial(steps.column_steps, names=names))
        self.queue.add(self._keep_class_last)

    def delete_columns(self) -> None:
        if columns := self._sheet.chosen_columns:
            self._sheet.clearSelection()
            self.queue.apply(Remove(attributes=format_range(columns)))

    def rename(self, column: int, name: str) -> None:
        if name.strip() != self._data.names[column]:
            self.queue.add(lambda _data: [RenameAttribute.of(column, name.strip())])

    def change_type(self, kind: NewKind) -> None:
        lenient = ChangeType.of(self.column, kind, lenient=True)
        remedy = _("Make such cells missing"), partial(self.queue.apply, lenient)
        self.queue.apply(ChangeType.of(self.column, kind), [remedy])

    def sort(self, *, descending: bool) -> None:
        self.queue.apply(SortRows.of(self.column, descending=descending))

    def fill(self, text: str) -> None:
        for rows, columns in self._sheet.chosen_blocks:
            self.queue.add(partial(steps.filling_steps, rows=rows, columns=columns, text=text))

    def copy(self) -> None:
        rows, columns = self._sheet.chosen_rows, self._sheet.chosen_columns
        if len(rows) * len(columns) > MOST_COPIED:
            fault = Message(
                "At most {limit} cells can be copied. Save the data as CSV instead.",
                limit=f"{MOST_COPIED:,}",
            )
            self.queue.failed.emit(PukekoError(fault), ())
        elif len(rows):
            text = io.StringIO()
            lines = zip(*(self._texts(rows, column) for column in columns), strict=True)
            csv.writer(text, delimiter="\t", lineterminator="\n").writerows(lines)
            QGuiApplication.clipboard().setText(text.getvalue())

    def paste(self) -> None:
        """From the selection's corner. One value fills the whole selection."""
        if not self._data.attributes:
            self.table_pasted.emit()
            return
        if not (text := QGuiApplication.clipboard().text()):
            return
        block, rows = steps.pasted_block(text), self._sheet.chosen_rows
        if [len(line) for line in block] == [1] and len(rows):
            self.fill(block[0][0])
            return
        row = int(rows[0]) if len(rows) else len(self._data)
        column = min(self._sheet.chosen_columns, default=0)
        self.queue.add(partial(steps.pasting_steps, row=row, column=column, block=block))

    def _keep_class_last(self, data: Dataset) -> list[Filter]:
        """In a table typed from nothing, the first column would otherwise stay the class."""
        if data.attributes and self._session.table and not self._session.table.source.data.names:
            self._session.set_class(len(data.attributes) - 1)
        return []

    def _texts(self, rows: Indices, column: int) -> list[str]:
        attribute = self._data.attributes[column]
        values, places = np.unique(self._data.columns[column][rows], return_inverse=True)
        texts = [
            "" if value != value else guarded(attribute.text(value)) for value in values.tolist()
        ]
        return [texts[place] for place in places.tolist()]

    def _type(self, row: int, column: int, text: str) -> None:
        assert self._session.table
        opened = self._session.table.source.data
        plan = partial(steps.typing_steps, opened=opened, row=row, column=column, text=text)

        def as_label() -> None:
            self.queue.apply(ChangeType.of(column, Kind.NOMINAL))
            self.queue.add(plan)

        remedy: Action = _("Make {name} nominal", name=self._data.names[column]), as_label
        self.queue.add(plan, [remedy])
