"""The steps that the data has been through. Choosing one goes back or forward to it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from algorithms.core.formats import shortened
from algorithms.core.messages import _
from algorithms.schemes.command_line import format_scheme
from workbench.widgets.controls import quiet, tip
from workbench.workspace.session import Session

_LONGEST_LINE = 200


class HistoryList(QListWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName(_("History"))
        self._session = session
        self._spelled: dict[object, str] = {}
        self.currentRowChanged.connect(session.go_to_step)
        session.data_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        table = self._session.table
        with quiet(self):
            if table is None:
                self.clear()
                return
            self._spelled = {
                step: self._spelled.get(step)
                or shortened(format_scheme(step.scheme, brief=True), _LONGEST_LINE)
                for step in table.steps
            }
            lines = [
                _("Open {name}", name=table.source.name),
                *(f"{number}. {line}" for number, line in enumerate(self._spelled.values(), 1)),
            ]
            while self.count() > len(lines):
                self.takeItem(self.count() - 1)
            for place, line in enumerate(lines):
                item = self.item(place) or QListWidgetItem(self)
                item.setText(" ".join(line.split()))
                item.setToolTip(tip(line))
                undone = self.palette().brush(QPalette.ColorRole.PlaceholderText)
                item.setData(Qt.ItemDataRole.ForegroundRole, undone if place > table.done else None)
            self.setCurrentRow(table.done)
