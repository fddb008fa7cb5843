"""Pictures of the session's data, made when the tab is looked at."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from algorithms.core.arrays import Flags
from algorithms.core.messages import Message, _, counted
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Applied
from algorithms.filters.edits import DeleteRows
from algorithms.views.table import Rows
from workbench.tabs.visualize.board import Board
from workbench.widgets.controls import column, label
from workbench.widgets.dialogs import show_in_window
from workbench.widgets.notice import Notice
from workbench.widgets.pages import Container
from workbench.widgets.views.factory import view_widget
from workbench.workspace.session import Session


class VisualizeTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.board: Board | None = None
        self._source: object = None
        self.notice, self._slot = Notice(), Container()
        layout = column(self.notice, margin=8)
        layout.addWidget(self._slot, 1)
        self.setLayout(layout)
        session.data_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        table, data = self._session.table, self._session.data
        if not self.isVisible() or (self.board and self.board.data is data):
            return
        self.notice.hide()
        earlier, self.board = self.board, None
        if not (table and data is not None and data.columns):
            invitation = label(_("Open a file to see its pictures."), "muted")
            invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self._slot.set_content(invitation)
            return
        earlier, self._source = earlier if table.source is self._source else None, table.source
        self.board = Board(data, earlier)
        self.board.rows_picked.connect(self._prepare_step)
        self.board.plot.rows_opened.connect(self._show_rows)
        if earlier:
            self.board.pages.open_titled(earlier.pages.current_title)
        self._slot.set_content(self.board)

    def _show_rows(self, rows: Dataset, title: str) -> None:
        show_in_window(self, title, view_widget(Rows(title, rows)), (820, 480))

    def _prepare_step(self, selected: Flags, keep: bool) -> None:
        assert self.board
        make = partial(DeleteRows.of, np.flatnonzero(selected), keep=keep)
        self.board.plot.in_background(make, partial(self._apply, self.board.data))

    def _apply(self, data: Dataset, step: DeleteRows) -> None:
        # The step names rows by number, so it is right only for the table they were picked from.
        if self._session.is_changing or self._session.data is not data:
            self.notice.show_message(
                Message("The data is changing. Select the rows again afterwards.")
            )
            return
        self._session.apply(step, done=self._offer_undo)

    def _offer_undo(self, step: Applied) -> None:
        gone = len(step.before) - len(step.after)
        told = counted(gone, "{count} row removed.", "{count} rows removed.")
        self.notice.show_message(told, [(Message("Undo"), self._session.undo)])
