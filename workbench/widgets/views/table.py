"""A table to sort, filter, copy and save."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit

from algorithms.core.messages import Message, PukekoError, Translatable, _, counted
from algorithms.views.table import Table
from workbench.drawing.grid import Grid
from workbench.drawing.grid_text import tabbed, table_html, write_csv
from workbench.widgets.views.base import SavableWidget, Writer
from workbench.widgets.views.controls import tool_button
from workbench.widgets.views.errands import Errand
from workbench.widgets.views.grid import GridModel, GridView

MOST_CELLS_COPIED = 500_000
_FILTERED_FROM = 10


class GridWidget(SavableWidget):
    forms = ("csv",)

    def __init__(self, title: Translatable, model: GridModel) -> None:
        self.model, self.table = model, GridView(model)
        super().__init__(title, self.table)
        self.filter = QLineEdit(clearButtonEnabled=True)
        self.filter.setPlaceholderText(_filter_prompt(model.grid))
        self.filter.setAccessibleName(_("Filter the rows"))
        self.filter.textChanged.connect(self._arrange)
        self.controls.addWidget(self.filter)
        if model.grid.length < _FILTERED_FROM:
            self.filter.hide()
        header = self.table.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._arrange)
        shortcut = QShortcut(QKeySequence.StandardKey.Copy, self.table, self.copy)
        shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        self._arranging = Errand(self)
        self._arranging.done.connect(self._show_rows)
        self._arranging.failed.connect(self.complain)
        self._count()

    def copy(self) -> None:
        """The selected rows if there are several, or else all that are shown."""
        grid, shown = self.model.grid, self.model.rows
        selection = self.table.selectionModel().selection()
        parts = map(selection.at, range(selection.count()))
        spans = sorted((part.top(), part.bottom() + 1) for part in parts)
        if sum(end - start for start, end in spans) < 2:
            spans = [(0, len(shown))]
        if sum(end - start for start, end in spans) * len(grid.columns) > MOST_CELLS_COPIED:
            message = Message(
                "The clipboard takes up to {limit} cells. Select fewer rows, or use Save.",
                limit=MOST_CELLS_COPIED,
            )
            self.complain(PukekoError(message))
            return
        rows = [row for start, end in spans for row in shown[start:end]]
        copy_grid(self, grid, rows)

    def writer(self, form: str) -> Writer:
        return partial(write_csv, grid=self.model.grid, rows=self.model.rows)

    def _arrange(self) -> None:
        header = self.table.horizontalHeader()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        order = (header.sortIndicatorSection(), descending)
        self._arranging.start(partial(self.model.grid.arranged, self.filter.text(), *order))

    def _show_rows(self, rows: Sequence[int]) -> None:
        self.model.show_rows(rows)
        self._count()

    def _count(self) -> None:
        shown, length = len(self.model.rows), self.model.grid.length
        if length < _FILTERED_FROM:
            return
        some = Message("{shown} of {count} rows", shown=shown, count=length)
        every = counted(length, "{count} row", "{count} rows")
        self.hint.setText(str(some if shown < length else every))


class TableWidget(GridWidget):
    def __init__(self, view: Table) -> None:
        super().__init__(view.title, GridModel(Grid.of_table(view)))
        if view.opens_rows:
            tip = _("Open the data behind the selected row")
            self.rows_button = tool_button(_("Show rows"), tip, self._open)
            self.rows_button.setEnabled(False)
            self.buttons.addWidget(self.rows_button)
            self.table.activated.connect(self._open)
            self.table.selectionModel().currentChanged.connect(self._offer_rows)
            self.model.modelReset.connect(self._offer_rows)

    def _offer_rows(self) -> None:
        self.rows_button.setEnabled(self.table.currentIndex().isValid())

    def _open(self) -> None:
        self.item_chosen.emit(int(self.model.rows[self.table.currentIndex().row()]))


def _filter_prompt(grid: Grid) -> str:
    for header, column in zip(grid.headers[1:], grid.columns[1:], strict=True):
        if column.is_numeric and (words := str(header).split()):
            return _("Filter: words, or a test such as {name} > 0.5", name=words[0])
    return _("Filter the rows")


def copy_grid(widget: SavableWidget, grid: Grid, rows: Sequence[int]) -> None:
    """As text and as HTML, so that Word and Excel both paste a table."""

    widget.copy_texts(lambda: (tabbed(grid, rows), table_html(grid, rows, for_spreadsheet=True)))
