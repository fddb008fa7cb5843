"""The dialog that renames, merges and orders the labels of one attribute."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from algorithms.core.messages import _
from algorithms.data.attribute import Attribute
from algorithms.filters.questionnaire.scales import natural_order
from workbench.widgets.controls import button, column, named, resize_within_screen, row
from workbench.widgets.dialogs import Dialog, ask_text
from workbench.widgets.views.controls import paragraph

MAX_LABELS = 1_000
_Trigger = QAbstractItemView.EditTrigger


class LabelsDialog(Dialog):
    """`then` gets the new name of each label, in their new order, if anything was changed."""

    def __init__(
        self, parent: QWidget, attribute: Attribute, then: Callable[[dict[str, str]], object]
    ) -> None:
        super().__init__(parent, _("Labels"))
        self._labels, self._then = attribute.labels, then
        self.table = named(QTableWidget(len(self._labels), 2), _("Labels"))
        self.table.setHorizontalHeaderLabels([_("Label"), _("New name")])
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.table.setEditTriggers(self.table.editTriggers() | _Trigger.SelectedClicked)
        self._show([(label, label) for label in self._labels])
        order = natural_order(self._labels)
        natural = button(_("Natural order"), partial(self._put_in_order, order or []))
        natural.setEnabled(bool(order))
        commands = column(
            button(_("Move up"), partial(self._move, -1)),
            button(_("Move down"), partial(self._move, 1)),
            button(_("Reverse"), lambda: self._show(self._lines()[::-1])),
            natural,
            button(_("Merge…"), self._ask_merged_name),
            button(_("Make missing"), partial(self._rename_selected, "?")),
            None,
        )
        hint = _("Type over a new name. Labels with the same new name merge, and ? is missing.")
        middle = row(self.table, commands, grow=self.table)
        heading = paragraph(attribute.name, "heading")
        buttons = self.ok_and_cancel(self._finish)
        self.setLayout(
            column(heading, middle, paragraph(hint, "muted"), buttons, margin=12, grow=middle)
        )
        resize_within_screen(self, 620, 420)

    def _lines(self) -> list[tuple[str, str]]:
        def text(line: int, place: int) -> str:
            return str(self.table.model().index(line, place).data())

        return [(text(line, 0), text(line, 1)) for line in range(len(self._labels))]

    def _show(self, lines: list[tuple[str, str]]) -> None:
        for line, (old, new) in enumerate(lines):
            fixed = QTableWidgetItem(old)
            fixed.setFlags(fixed.flags() & ~Qt.ItemFlag.ItemIsEditable)
            self.table.setItem(line, 0, fixed)
            self.table.setItem(line, 1, QTableWidgetItem(new))

    def _selected(self) -> list[int]:
        return sorted(index.row() for index in self.table.selectionModel().selectedRows())

    def _move(self, step: int) -> None:
        lines, here = self._lines(), self.table.currentRow()
        if here >= 0 and 0 <= here + step < len(lines):
            lines.insert(here + step, lines.pop(here))
            self._show(lines)
            self.table.setCurrentCell(here + step, 1)

    def _put_in_order(self, order: list[str]) -> None:
        self._show(sorted(self._lines(), key=lambda line: order.index(line[0])))

    def _ask_merged_name(self) -> None:
        lines = self._lines()
        if names := dict.fromkeys(lines[line][1] for line in self._selected()):
            prompt = _("The name of the merged label:")
            ask_text(self, _("Merge"), prompt, self._rename_selected, "/".join(names))

    def _rename_selected(self, name: str) -> None:
        for line in self._selected():
            self.table.setItem(line, 1, QTableWidgetItem(name))

    def _finish(self) -> None:
        self.table.setCurrentCell(-1, -1)  # which takes in a name that is still being typed
        names = {old: new if new == old else new.strip() or old for old, new in self._lines()}
        self.accept()
        if list(names.items()) != [(label, label) for label in self._labels]:
            self._then(names)
