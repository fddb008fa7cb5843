"""What the editor's buttons, menu and keys do to the selection."""

import csv
import io
from collections.abc import Callable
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
from workbench.widgets.editor.queue import EditQueue, Plan
from workbench.widgets.editor.seen import GONE, Seen
from workbench.widgets.editor.sheet import Sheet
from workbench.widgets.notice import Action
from workbench.workspace.session import Session

MOST_COPIED = 500_000  # cells


class EditCommands(QObject):
    table_pasted = Signal()  # into a table that has no columns yet

    def __init__(self, session: Session, sheet: Sheet) -> None:
        super().__init__(sheet)
        self._session, self._sheet = session, sheet
        self.seen = Seen(session)  # what the sheet shows, which may be behind the session
        self.queue = EditQueue(session, self)
        sheet.cells.typed.connect(self._type)

    @property
    def _data(self) -> Dataset:
        return self._sheet.cells.dataset

    @property
    def column(self) -> int:
        return max(0, self._sheet.currentIndex().column())

    def add_row(self) -> None:
        """Above the current row; if that is deleted first, above the one that takes its place."""
        seen, row = self.seen, self._sheet.currentIndex().row()
        is_spare = not 0 <= row < self._sheet.cells.rowCount() - 1

        def plan(data: Dataset) -> list[Filter]:
            place = len(data) if is_spare else int(seen.rows([row])[0])
            place = row if place == GONE else place
            return [AddRows.of(1, place if place < len(data) else None)]

        self.queue.add(plan)

    def delete_rows(self) -> None:
        seen, rows = self.seen, self._sheet.chosen_rows

        def plan(_data: Dataset) -> list[Filter]:
            left = np.setdiff1d(seen.rows(rows), [GONE])
            return [DeleteRows.of(left)] if len(left) else []

        if len(rows):
            self._sheet.clearSelection()
            self.queue.add(plan)

    def add_columns(self, names: str) -> None:
        self.queue.add(partial(steps.column_steps, names=names), self._keep_class_last)

    def delete_columns(self) -> None:
        seen, columns = self.seen, self._sheet.chosen_columns

        def plan(_data: Dataset) -> list[Filter]:
            left = sorted(set(seen.columns(columns)) - {GONE})
            return [Remove(attributes=format_range(left))] if left else []

        if columns:
            self._sheet.clearSelection()
            self.queue.add(plan)

    def rename(self, seen: Seen, column: int, name: str) -> None:
        if name.strip() != seen.data.names[column]:
            self.queue.add(_on_column(seen, column, RenameAttribute.of, name=name.strip()))

    def change_type(self, kind: NewKind) -> None:
        change = partial(_on_column, self.seen, self.column, ChangeType.of, kind=kind)
        remedy = _("Make such cells missing"), partial(self.queue.add, change(lenient=True))
        self.queue.add(change(), remedies=[remedy])

    def sort(self, *, descending: bool) -> None:
        self.queue.add(_on_column(self.seen, self.column, SortRows.of, descending=descending))

    def fill(self, text: str) -> None:
        fill = partial(steps.filling_steps, seen=self.seen, text=text)
        if blocks := self._sheet.chosen_blocks:
            self.queue.add(*(partial(fill, rows=rows, columns=columns) for rows, columns in blocks))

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
        row = int(rows[0]) if len(rows) else None
        column = min(self._sheet.chosen_columns, default=0)
        self.queue.add(
            partial(steps.pasting_steps, seen=self.seen, row=row, column=column, block=block)
        )

    def _keep_class_last(self, data: Dataset) -> list[Filter]:
        """In a table typed from nothing, the first column would otherwise stay the class."""
        if data.attributes and self._session.table and not self._session.table.source.data.names:
            self._session.set_class(len(data.attributes) - 1)
        return []

    def _texts(self, rows: Indices, column: int) -> list[str]:
        attribute = self._data.attributes[column]
        stored = rows[rows < len(self._data)]
        values, places = np.unique(self._data.columns[column][stored], return_inverse=True)
        texts = [
            "" if value != value else guarded(attribute.text(value)) for value in values.tolist()
        ]
        lines = [texts[place] for place in places.tolist()] + [""] * (len(rows) - len(stored))
        for row, text in self._sheet.cells.pending_in(column).items():
            if row in rows:
                lines[rows.searchsorted(row)] = guarded(text)
        return lines

    def _type(self, row: int, column: int, text: str) -> None:
        assert self._session.table
        opened = self._session.table.source.data
        plan = partial(
            steps.typing_steps, seen=self.seen, opened=opened, row=row, column=column, text=text
        )
        retype = _on_column(self.seen, column, ChangeType.of, kind=Kind.NOMINAL)
        as_label = partial(self.queue.add, retype, plan)
        remedy: Action = _("Make {name} nominal", name=self._data.names[column]), as_label
        self.queue.add(plan, remedies=[remedy])


def _on_column(seen: Seen, column: int, make: Callable[..., Filter], **options: object) -> Plan:
    return lambda _data: [make(seen.column(column), **options)]
