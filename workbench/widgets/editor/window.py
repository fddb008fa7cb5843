"""The editor's window. Each change is a step in the history, so there is nothing to confirm."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QHideEvent, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QMenu, QSplitter, QWidget

from algorithms.core.arrays import Indices
from algorithms.core.messages import PukekoError, _
from algorithms.data.dataset import Dataset
from algorithms.filters.edits import NewKind
from workbench.drawing.labels import one_line
from workbench.widgets.controls import (
    ShortLabel,
    as_widget,
    button,
    column,
    combo,
    label,
    menu_text,
    named,
    resize_within_screen,
    row,
)
from workbench.widgets.data_controls import HistoryList
from workbench.widgets.data_grid import EditableGrid, EditableModel
from workbench.widgets.dialogs import ask_text
from workbench.widgets.editor.commands import EditCommands
from workbench.widgets.editor.steps import REMOVED, IndexMap
from workbench.widgets.notice import Action, Notice
from workbench.workspace.session import Session

_Key = QKeySequence.StandardKey
_EMPTY_TABLE = Dataset((), ())
_MAX_LABELS_OFFERED = 30
_MAX_SELECTION_RANGES = 1_000  # Qt is slow with a selection in more pieces


class DataEditor(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self._session = session
        self._source = session.table.source if session.table else None
        self.sheet = EditableGrid(EditableModel(session.data or _EMPTY_TABLE))
        self.commands = EditCommands(session, self.sheet)
        self.notice, self.hint = Notice(), ShortLabel("muted")
        self.names = named(QLineEdit(), _("Names of new columns"))
        self.names.setPlaceholderText(_("Names of new columns, such as: outlook, humidity, play"))
        self.kind = combo(_("Type"), [_(kind.label) for kind in NewKind])
        self.history = HistoryList(session)
        self._selected_during_step = False
        self._make_actions()
        self._lay_out()
        self._connect()
        resize_within_screen(self, 1040, 620)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh_if_idle()

    def hideEvent(self, event: QHideEvent) -> None:
        self.sheet.finish_typing()
        super().hideEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Escape, once too often after leaving a cell, does not close the window."""
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)

    def _make_actions(self) -> None:
        commands, action = self.commands, self._action
        self.undo = action(_("Undo"), commands.queue.undo, _Key.Undo)
        self.redo = action(_("Redo"), self._session.redo, _Key.Redo)
        self.copy = action(_("Copy"), commands.copy, _Key.Copy)
        self.paste = action(_("Paste"), commands.paste, _Key.Paste)
        self.clear = action(_("Make missing"), partial(commands.fill, ""), _Key.Delete)
        self.clear.setShortcuts([*self.clear.shortcuts(), QKeySequence(Qt.Key.Key_Backspace)])
        self.add_row = action(_("Insert row"), commands.add_row)
        self.delete_rows = action(_("Delete rows"), commands.delete_rows)
        self.rename = action(_("Rename…"), lambda: self._ask_name(commands.column))
        self.ascending = action(_("Sort up"), partial(commands.sort, descending=False))
        self.descending = action(_("Sort down"), partial(commands.sort, descending=True))
        self.delete_columns = action(_("Delete columns"), commands.delete_columns)
        self._column_actions = self.rename, self.ascending, self.descending, self.delete_columns

    def _action(self, text: str, act: Callable[[], object], keys: _Key | None = None) -> QAction:
        made = QAction(text, self)
        made.triggered.connect(self.sheet.finish_typing)
        made.triggered.connect(self.notice.hide)
        made.triggered.connect(lambda: act())
        if keys:
            made.setShortcuts(keys)
            if keys not in (_Key.Undo, _Key.Redo):
                made.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.sheet.addAction(made)
        return made

    def _lay_out(self) -> None:
        def buttons(*actions: QAction) -> list[QWidget]:
            made = [button(action.text(), action.trigger) for action in actions]
            for each, action in zip(made, actions, strict=True):
                each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
                action.enabledChanged.connect(each.setEnabled)
            return list(made)

        rows = row(
            self.names,
            button(_("Add columns"), self._add_columns),
            *buttons(self.add_row, self.delete_rows, self.paste),
        )
        self.current = ShortLabel("heading")
        columns = row(self.current, self.kind, *buttons(*self._column_actions), grow=self.current)
        steps = column(
            label(_("History"), "heading"), self.history, row(*buttons(self.undo, self.redo))
        )
        split = QSplitter(childrenCollapsible=False)
        split.addWidget(as_widget(column(rows, columns, self.notice, self.sheet)))
        split.addWidget(as_widget(steps))
        split.setStretchFactor(0, 1)
        split.setSizes([800, 220])
        bottom = row(self.hint, button(_("Close"), self.close), grow=self.hint)
        self.setLayout(column(split, bottom, margin=8))

    def _connect(self) -> None:
        sheet, queue = self.sheet, self.commands.queue
        self._session.data_changed.connect(self._follow_session)
        self.names.returnPressed.connect(self._add_columns)
        self.kind.activated.connect(lambda place: self.commands.change_type(list(NewKind)[place]))
        queue.began.connect(self._enable_undo)
        queue.emptied.connect(self._refresh_if_idle)
        sheet.cell_closed.connect(self._refresh_if_idle)
        sheet.selectionModel().selectionChanged.connect(self._note_selection)
        queue.failed.connect(self._show_error)
        sheet.selectionModel().currentColumnChanged.connect(self._show_column)
        sheet.horizontalHeader().sectionDoubleClicked.connect(self._ask_name)
        for part in (sheet, sheet.horizontalHeader(), sheet.verticalHeader()):
            part.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            part.customContextMenuRequested.connect(partial(self._show_menu, part))

    def _follow_session(self) -> None:
        source = self._session.table.source if self._session.table else None
        if source is not self._source:
            # What was typed belongs to the other table.
            self._source = source
            self.sheet.reset()
            self.commands.queue.clear()
            self.notice.hide()
            self._refresh()
        else:
            self._refresh_if_idle()

    def _note_selection(self) -> None:
        self._selected_during_step = self.commands.queue.is_busy or self._session.is_changing

    def _refresh_if_idle(self) -> None:
        """Nothing moves under an open cell, or between edits that were made on the same display."""
        self._enable_undo()
        if self.commands.queue.is_busy or self.sheet.is_typing:
            return
        choice = self._moved_selection() if self._selected_during_step else None
        self._refresh()
        if choice:
            self.sheet.choose(*choice)
        self._note_selection()

    def _moved_selection(self) -> tuple[list[tuple[Indices, list[int]]], int, int] | None:
        """Cells that were picked while a step was under way stay picked, wherever it put them."""
        shown, blocks = self.commands.shown, self.sheet.selected_blocks
        here = self.sheet.currentIndex()
        if not blocks:
            return None
        try:
            moved = []
            for rows, columns in blocks:
                rows, columns = shown.rows(rows), shown.columns(columns)
                rows = np.sort(rows[rows != REMOVED])
                if np.count_nonzero(np.diff(rows) > 1) < _MAX_SELECTION_RANGES:
                    moved.append((rows, [column for column in columns if column != REMOVED]))
            return moved, int(shown.rows([here.row()])[0]), shown.columns([here.column()])[0]
        except PukekoError:
            return [], REMOVED, REMOVED

    def _enable_undo(self) -> None:
        table, is_busy = self._session.table, self.commands.queue.is_busy
        self.undo.setEnabled(is_busy or bool(table and table.done))
        self.redo.setEnabled(bool(table and table.done < len(table.steps) and not is_busy))

    def _refresh(self) -> None:
        table, sheet = self._session.table, self.sheet
        data = table.data if table else _EMPTY_TABLE
        before = sheet.cells.dataset.names
        self.commands.shown = IndexMap(self._session)
        sheet.cells.show_data(data)
        sheet.cells.forget_pending()
        if data.names != before:
            sheet.fit_columns()
        sheet.viewport().update()
        sheet.verticalHeader().viewport().update()
        self.setWindowTitle(_("Edit {name}", name=table.source.name if table else ""))
        self._enable_undo()
        for action in (*self._column_actions, self.add_row, self.delete_rows):
            action.setEnabled(bool(data.attributes))
        if not data.attributes:
            self.names.setFocus()
            self.hint.setText(_("Type the names of the columns and press Enter, or paste a table."))
        else:
            self.hint.setText(
                _(
                    "Rows: {rows}; attributes: {columns}. Type in the + row to add one. Tab "
                    "moves right, and Enter down.",
                    rows=len(data),
                    columns=len(data.attributes),
                )
            )
            if not before or not sheet.currentIndex().isValid():
                sheet.go_to(0, 0)
                sheet.setFocus()
        self._show_column()

    def _show_column(self) -> None:
        attributes = self.sheet.cells.dataset.attributes[self.commands.column :]
        self.kind.setEnabled(bool(attributes))
        self.current.setText(_("Column: {name}", name=attributes[0].name) if attributes else "")
        place = list(NewKind).index(NewKind.of(attributes[0])) if attributes else -1
        self.kind.setCurrentIndex(place)

    def _add_columns(self) -> None:
        self.notice.hide()
        self.commands.add_columns(self.names.text())
        self.names.clear()

    def _ask_name(self, place: int) -> None:
        title, name = _("Rename…").removesuffix("…"), self.sheet.cells.dataset.names[place]
        rename = partial(self.commands.rename, self.commands.shown, place)
        ask_text(self, title, _("The column's new name:"), rename, name)

    def _show_menu(self, part: QWidget, where: QPoint) -> None:
        sheet, data = self.sheet, self.sheet.cells.dataset
        if not data.attributes:
            return
        if part is sheet.horizontalHeader():
            if (place := sheet.columnAt(where.x())) not in (-1, *sheet.selected_columns):
                sheet.selectColumn(place)
        elif part is sheet.verticalHeader() and sheet.rowAt(where.y()) not in sheet.selected_rows:
            sheet.selectRow(sheet.rowAt(where.y()))
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self.copy, self.paste, self.clear])
        attribute = data.attributes[self.commands.column]
        if attribute.is_nominal and sheet.selected_columns == [self.commands.column]:
            labels = menu.addMenu(_("Set to"))
            for text in attribute.labels[:_MAX_LABELS_OFFERED]:
                labels.addAction(menu_text(one_line(text)), partial(self.commands.fill, text))
        for group in ((self.add_row, self.delete_rows), self._column_actions):
            menu.addSeparator()
            menu.addActions(list(group))
        menu.popup((sheet.viewport() if part is sheet else part).mapToGlobal(where))

    def _show_error(self, error: PukekoError, fixes: Sequence[Action]) -> None:
        if self.isVisible():
            self.notice.show_message(error.message, fixes, fault=True)
        else:
            self._session.failed.emit(error)
