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
from algorithms.filters.attributes.remove import Remove
from algorithms.filters.base import Filter
from algorithms.filters.edits import (
    AddRows,
    ChangeType,
    DeleteRows,
    NewKind,
    RenameAttribute,
    SortRows,
)
from workbench.widgets.data_grid import EditableGrid
from workbench.widgets.editor import steps
from workbench.widgets.editor.steps import REMOVED, IndexMap
from workbench.widgets.notice import Action
from workbench.workspace.session import Session

EditPlan: TypeAlias = Callable[[Dataset], Sequence[Filter]]
MAX_CELLS_COPIED = 500_000  # cells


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
        self._plans: deque[tuple[EditPlan, Sequence[Action], bool]] = deque()
        self.is_busy = False
        # After the session has taken in a step, and also after one that was stopped.
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._advance)
        session.jobs.changed.connect(self._timer.start)

    def add(self, *plans: EditPlan, fixes: Sequence[Action] = ()) -> None:
        """The plans of one edit."""
        self._plans += ((plan, fixes, not place) for place, plan in enumerate(plans))
        self.is_busy = True
        self._timer.start()
        self.began.emit()

    def undo(self) -> None:
        """Take back the last edit, whether it is waiting, under way or made."""
        was_waiting = False
        while self._plans and not was_waiting:
            _plan, _fixes, was_waiting = self._plans.pop()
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
        if self.is_busy and not self._session.is_changing:
            self.is_busy = False
            self.emptied.emit()

    def _start(self, plan: EditPlan, fixes: Sequence[Action]) -> None:
        def failed(error: PukekoError) -> None:
            self._session.log_error(error)
            self.failed.emit(error, fixes)

        try:
            steps = [] if self._session.data is None else plan(self._session.data)
        except PukekoError as error:
            failed(error)
            return
        for step in steps:
            self._session.apply(step, failed=failed)


class EditCommands(QObject):
    table_pasted = Signal()  # into a table that has no columns yet

    def __init__(self, session: Session, sheet: EditableGrid) -> None:
        super().__init__(sheet)
        self._session, self._sheet = session, sheet
        self.shown = IndexMap(session)  # what the sheet shows, which may be behind the session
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
        shown, row = self.shown, self._sheet.currentIndex().row()
        is_spare = not 0 <= row < self._sheet.cells.rowCount() - 1

        def plan(data: Dataset) -> list[Filter]:
            place = len(data) if is_spare else int(shown.rows([row])[0])
            place = row if place == REMOVED else place
            return [AddRows.of(1, place if place < len(data) else None)]

        self.queue.add(plan)

    def delete_rows(self) -> None:
        shown, rows = self.shown, self._sheet.selected_rows

        def plan(_data: Dataset) -> list[Filter]:
            left = np.setdiff1d(shown.rows(rows), [REMOVED])
            return [DeleteRows.of(left)] if len(left) else []

        if len(rows):
            self._sheet.clearSelection()
            self.queue.add(plan)

    def add_columns(self, names: str) -> None:
        self.queue.add(partial(steps.column_steps, names=names), self._keep_class_last)

    def delete_columns(self) -> None:
        shown, columns = self.shown, self._sheet.selected_columns

        def plan(_data: Dataset) -> list[Filter]:
            left = sorted(set(shown.columns(columns)) - {REMOVED})
            return [Remove(attributes=format_range(left))] if left else []

        if columns:
            self._sheet.clearSelection()
            self.queue.add(plan)

    def rename(self, shown: IndexMap, column: int, name: str) -> None:
        if name.strip() != shown.data.names[column]:
            self.queue.add(_on_column(shown, column, RenameAttribute.of, name=name.strip()))

    def change_type(self, kind: NewKind) -> None:
        change = partial(_on_column, self.shown, self.column, ChangeType.of, kind=kind)
        fix = _("Make such cells missing"), partial(self.queue.add, change(lenient=True))
        self.queue.add(change(), fixes=[fix])

    def sort(self, *, descending: bool) -> None:
        self.queue.add(_on_column(self.shown, self.column, SortRows.of, descending=descending))

    def fill(self, text: str) -> None:
        fill = partial(steps.filling_steps, shown=self.shown, text=text)
        if blocks := self._sheet.selected_blocks:
            self.queue.add(*(partial(fill, rows=rows, columns=columns) for rows, columns in blocks))

    def copy(self) -> None:
        rows, columns = self._sheet.selected_rows, self._sheet.selected_columns
        if len(rows) * len(columns) > MAX_CELLS_COPIED:
            fault = Message(
                "At most {limit} cells can be copied. Save the data as CSV instead.",
                limit=f"{MAX_CELLS_COPIED:,}",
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
        block, rows = steps.pasted_block(text), self._sheet.selected_rows
        if [len(line) for line in block] == [1] and len(rows):
            self.fill(block[0][0])
            return
        row = int(rows[0]) if len(rows) else None
        column = min(self._sheet.selected_columns, default=0)
        self.queue.add(
            partial(steps.pasting_steps, shown=self.shown, row=row, column=column, block=block)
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
            steps.typing_steps, shown=self.shown, opened=opened, row=row, column=column, text=text
        )
        retype = _on_column(self.shown, column, ChangeType.of, kind=Kind.NOMINAL)
        as_label = partial(self.queue.add, retype, plan)
        fix: Action = _("Make {name} nominal", name=self._data.names[column]), as_label
        self.queue.add(plan, fixes=[fix])


def _on_column(
    shown: IndexMap, column: int, make: Callable[..., Filter], **options: object
) -> EditPlan:
    return lambda _data: [make(shown.column(column), **options)]
