"""What the editor's buttons, menu and keys do to the selection, one edit after another."""

import csv
import io
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal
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
from workbench.widgets.editor.sheet import Sheet
from workbench.widgets.editor.steps import GONE, Seen
from workbench.widgets.notice import Action
from workbench.workspace.session import Session

Plan: TypeAlias = Callable[[Dataset], Sequence[Filter]]
MOST_COPIED = 500_000  # cells


class EditQueue(QObject):
    """Edits in the order that they were made, each planned on the data as the one before left it.

    One edit's failure does not cost the cells that were typed after it.
    """

    began = Signal()
    emptied = Signal()
    failed = Signal(object, object)  # the PukekoError, and Actions that would mend it

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        # Each with its remedies, and whether it is the first of its edit.
        self._plans: deque[tuple[Plan, Sequence[Action], bool]] = deque()
        self._is_working = False
        # After the session has taken in a step, and also after one that was stopped.
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._advance)
        session.jobs.changed.connect(self._timer.start)

    @property
    def is_busy(self) -> bool:
        return self._is_working

    def add(self, *plans: Plan, remedies: Sequence[Action] = ()) -> None:
        """The plans of one edit."""
        self._plans += ((plan, remedies, not place) for place, plan in enumerate(plans))
        self._is_working = True
        self._timer.start()
        self.began.emit()

    def undo(self) -> None:
        """Take back the last edit, whether it is waiting, under way or made."""
        was_waiting = False
        while self._plans and not was_waiting:
            _plan, _remedies, was_waiting = self._plans.pop()
        if not was_waiting:
            self._session.undo()
        if not self._plans:
            self._advance()

    def clear(self) -> None:
        self._plans.clear()
        self._timer.start()

    def _advance(self) -> None:
        while self._plans and not self._session.is_changing:
            self._start(*self._plans.popleft()[:2])
        if self._is_working and not self._session.is_changing:
            self._is_working = False
            self.emptied.emit()

    def _start(self, plan: Plan, remedies: Sequence[Action]) -> None:
        def failed(error: PukekoError) -> None:
            self._session.log_error(error)
            self.failed.emit(error, remedies)

        try:
            steps = [] if self._session.data is None else plan(self._session.data)
        except PukekoError as error:
            failed(error)
            return
        for step in steps:
            self._session.apply(step, failed=failed)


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
