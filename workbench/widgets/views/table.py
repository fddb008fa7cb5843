"""Tables and datasets on screen: to sort, filter, copy and save, or small inside a page."""

from collections.abc import Sequence
from functools import partial
from typing import Any, TypeAlias

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import (
    QColor,
    QFont,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShortcut,
)
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QLineEdit, QTableView

from algorithms.core.messages import Message, PukekoError, Translatable, _, counted
from algorithms.core.short_names import ShortNames, conditions
from algorithms.data.dataset import Dataset
from algorithms.views.table import Rows, Table
from workbench.drawing.grid import Grid, tab_separated, table_html, write_csv
from workbench.drawing.labels import one_line
from workbench.widgets.controls import named
from workbench.widgets.fonts import line_height, text_zoom
from workbench.widgets.long_names import NameDelegate
from workbench.widgets.views.background import BackgroundTask
from workbench.widgets.views.base import SavableWidget, Writer
from workbench.widgets.views.controls import short_tip, tool_button

MAX_CELLS_COPIED = 500_000
_MIN_ROWS_FOR_FILTER = 10

Index: TypeAlias = QModelIndex | QPersistentModelIndex

# Qt asks for seven roles of every cell, and looking an enum up is most of the cost.
_ROLE = Qt.ItemDataRole
_TEXT, _TIP, _ALIGN = map(int, (_ROLE.DisplayRole, _ROLE.ToolTipRole, _ROLE.TextAlignmentRole))
_SHADE, _FONT = int(_ROLE.BackgroundRole), int(_ROLE.FontRole)
_SIDES = [
    int(side | Qt.AlignmentFlag.AlignVCenter)
    for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
]
_HIGHLIGHT = QColor(43, 123, 192, 56)
_ROOT = QModelIndex()
_ROWS_MEASURED = 30
_COLUMNS_MEASURED = 60
_MAX_COLUMN_WIDTH, _WIDTH_STEP = 300, 20
_MAX_ROWS_INLINE = 16
_MAX_LINES, _ROWS_FITTED, _CELL_MARGINS = 4, 100, 22


class GridModel(QAbstractTableModel):
    """Formats only the cells in view. `rows` are those shown, in their order."""

    def __init__(self, grid: Grid, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.grid = grid
        self.rows: Sequence[int] = range(grid.length)
        self.short_headers: dict[int, str] = {}  # for the columns that are too narrow
        self._bold = QFont()
        self._bold.setBold(True)

    def show_rows(self, rows: Sequence[int]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.grid.columns)

    def data(self, index: Index, role: int = _TEXT) -> Any:
        if role in (_TEXT, _TIP):
            text = self.grid.columns[index.column()].text(self.rows[index.row()])
            return one_line(text, 500) if role == _TEXT else short_tip(text)
        if role == _ALIGN:
            return _SIDES[self.grid.columns[index.column()].is_numeric]
        if role in (_SHADE, _FONT) and self.rows[index.row()] in self.grid.marked:
            return _HIGHLIGHT if role == _SHADE else self._bold
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if role not in (_TEXT, _TIP, _ALIGN):
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self.rows[section] + 1) if role == _TEXT else None
        if role == _ALIGN:
            return _SIDES[self.grid.columns[section].is_numeric]
        header = str(self.grid.headers[section])
        return (
            self.short_headers.get(section, one_line(header))
            if role == _TEXT
            else short_tip(header)
        )


class DatasetModel(GridModel):
    def __init__(self, data: Dataset, parent: QObject | None = None) -> None:
        super().__init__(Grid.of_data(data), parent)


class GridView(QTableView):
    """Read-only. Columns fit their texts until the reader resizes one."""

    wanted: Sequence[int] = ()  # the width of each column's texts
    _most_rows: int | None = None

    def __init__(self, model: GridModel) -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        model.setParent(self)
        self.setModel(model)
        self.setAlternatingRowColors(True)
        self.setStyleSheet("QTableView::item, QHeaderView::section { padding: 0 4px }")
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        across, down = self.horizontalHeader(), self.verticalHeader()
        down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        down.hide()
        across.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._long_texts = NameDelegate(self, padding=8)
        across.setResizeContentsPrecision(_ROWS_MEASURED)
        # A header with a selection model asks about every selected row whenever it is painted.
        for header in (across, down):
            header.setHighlightSections(False)
            header.setSelectionModel(QItemSelectionModel(model, header))
        self._model, self._grid, self.wanted = model, model.grid, self._measured(model.grid)
        self._is_automatic = True
        self._share_width(0)
        across.sectionResized.connect(self._keep_widths)
        model.modelReset.connect(self._fit_long_texts)

    def _share_width(self, room: int) -> None:
        """Long texts are cut short, but no shorter than the room makes them."""
        widest = round(_MAX_COLUMN_WIDTH * text_zoom())
        while widest < max(self.wanted, default=0) and self._total(widest + _WIDTH_STEP) <= room:
            widest += _WIDTH_STEP
        self._is_sharing = True
        for place, wanted in enumerate(self.wanted):
            self.setColumnWidth(place, min(wanted, widest))
        self._is_sharing, self._is_automatic = False, True
        self._fit_long_texts()

    def _fit_long_texts(self) -> None:
        """A rule that is too long for its cell gets a line for each of its items."""
        grid, metrics, down = self._grid, self.fontMetrics(), self.verticalHeader()
        headers, short = ShortNames(map(one_line, grid.headers)), {}
        rows = self._model.rows[:_ROWS_FITTED]
        lines = [1] * len(rows)
        for place, wanted in enumerate(self.wanted):
            if (room := self.columnWidth(place) - _CELL_MARGINS) >= wanted - _CELL_MARGINS:
                continue
            header = one_line(grid.headers[place])
            short[place] = headers.fitted(header, room, metrics.horizontalAdvance)
            if not (column := grid.columns[place]).is_numeric:
                self.setItemDelegateForColumn(place, self._long_texts)
                for at, text in enumerate(map(column.text, rows)):
                    items = min(len(conditions(text)), _MAX_LINES)
                    if items > lines[at] and metrics.horizontalAdvance(one_line(text)) > room:
                        lines[at] = items
        self._model.short_headers = short
        # A long table's rows are all as tall as the tallest of its first ones.
        usual = max(lines) if len(rows) < len(self._model.rows) else 1
        heights = [metrics.height(), *(n * line_height(metrics) for n in range(2, _MAX_LINES + 1))]
        down.setDefaultSectionSize(heights[usual - 1] + 7)
        for at, count in enumerate(lines):
            down.resizeSection(at, heights[max(count, usual) - 1] + 7)
        if self._most_rows is not None:
            self._fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._is_automatic:
            self._share_width(self.viewport().width())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.wanted:
            self.wanted = self._measured(self._grid)
            self._share_width(self.viewport().width())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.model().rowCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(self.palette().placeholderText().color())
                area = self.viewport().rect()
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, _("Nothing to show"))

    def _keep_widths(self) -> None:
        if not self._is_sharing:
            self._is_automatic = False
            self._fit_long_texts()

    def _total(self, widest: int) -> int:
        return sum(min(wanted, widest) for wanted in self.wanted)

    def _measured(self, grid: Grid) -> list[int]:
        measure = self.fontMetrics().horizontalAdvance
        sample = range(0, grid.length, grid.length // _ROWS_MEASURED + 1)
        rows = {*sample, *range(grid.length)[-1:], *sorted(grid.marked)[:5]}
        widths, least = [], self.horizontalHeader().minimumSectionSize()
        for header, column in zip(grid.headers, grid.columns[:_COLUMNS_MEASURED], strict=False):
            widest = max(measure(one_line(text)) for text in [header, *map(column.text, rows)])
            widths.append(max(least, int(widest * (1.12 if grid.marked else 1)) + _CELL_MARGINS))
        return widths

    def fit_rows(self, most: int) -> None:
        """Be as tall as the rows, up to `most` of them."""
        self._most_rows = min(self.model().rowCount(), most)
        self.horizontalScrollBar().rangeChanged.connect(self._fit_height)
        self._fit_height()

    def _fit_height(self) -> None:
        rows = sum(map(self.rowHeight, range(self._most_rows or 0)))
        frame = self.horizontalHeader().sizeHint().height() + 2 * self.frameWidth()
        bar = self.horizontalScrollBar()
        self.setFixedHeight(rows + frame + bar.sizeHint().height() * (bar.maximum() > 0))


class GridWidget(SavableWidget):
    formats = ("csv",)

    def __init__(self, title: Translatable, model: GridModel) -> None:
        self.model, self.table = model, GridView(model)
        super().__init__(title, self.table)
        self.filter = named(QLineEdit(clearButtonEnabled=True), _("Filter the rows"))
        self.filter.setPlaceholderText(_filter_prompt(model.grid))
        self.filter.textChanged.connect(self._select_rows)
        self.controls.addWidget(self.filter)
        if model.grid.length < _MIN_ROWS_FOR_FILTER:
            self.filter.hide()
        header = self.table.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._select_rows)
        shortcut = QShortcut(QKeySequence.StandardKey.Copy, self.table, self.copy)
        shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        self._selecting = BackgroundTask(self)
        self._selecting.done.connect(self._show_rows)
        self._selecting.failed.connect(self.show_error)
        self._count()

    def copy(self) -> None:
        """The selected rows if there are several, or else all that are shown."""
        grid, shown = self.model.grid, self.model.rows
        selection = self.table.selectionModel().selection()
        parts = map(selection.at, range(selection.count()))
        spans = sorted((part.top(), part.bottom() + 1) for part in parts)
        if sum(end - start for start, end in spans) < 2:
            spans = [(0, len(shown))]
        if sum(end - start for start, end in spans) * len(grid.columns) > MAX_CELLS_COPIED:
            message = Message(
                "The clipboard takes up to {limit} cells. Select fewer rows, or use Save.",
                limit=MAX_CELLS_COPIED,
            )
            self.show_error(PukekoError(message))
            return
        rows = [row for start, end in spans for row in shown[start:end]]
        copy_grid(self, grid, rows)

    def writer(self, file_format: str) -> Writer:
        return partial(write_csv, grid=self.model.grid, rows=self.model.rows)

    def _select_rows(self) -> None:
        header = self.table.horizontalHeader()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        order = (header.sortIndicatorSection(), descending)
        self._selecting.start(partial(self.model.grid.select, self.filter.text(), *order))

    def _show_rows(self, rows: Sequence[int]) -> None:
        self.model.show_rows(rows)
        self._count()

    def _count(self) -> None:
        shown, length = len(self.model.rows), self.model.grid.length
        if length < _MIN_ROWS_FOR_FILTER:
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


class RowsWidget(GridWidget):
    def __init__(self, view: Rows) -> None:
        super().__init__(view.title, DatasetModel(view.data))
        self.table.verticalHeader().show()


def copy_grid(widget: SavableWidget, grid: Grid, rows: Sequence[int]) -> None:
    """As text and as HTML, so that Word and Excel both paste a table."""
    widget.copy_texts(
        lambda: (tab_separated(grid, rows), table_html(grid, rows, for_spreadsheet=True))
    )


def small_table(table: Table | Rows) -> GridView:
    """For a table inside a page that scrolls."""
    grid = Grid.of_data(table.data) if isinstance(table, Rows) else Grid.of_table(table)
    view = named(GridView(GridModel(grid)), table.title)
    view.fit_rows(_MAX_ROWS_INLINE)
    bar = view.verticalScrollBar().sizeHint().width() * (grid.length > _MAX_ROWS_INLINE)
    view.verticalHeader().setVisible(isinstance(table, Rows))
    bar += view.verticalHeader().sizeHint().width() * isinstance(table, Rows)
    view.setMaximumWidth(sum(view.wanted) + 2 * view.frameWidth() + bar + 2)
    return view


def _filter_prompt(grid: Grid) -> str:
    for header, column in zip(grid.headers[1:], grid.columns[1:], strict=True):
        if column.is_numeric and (words := str(header).split()):
            return _("Filter: words, or a test such as {name} > 0.5", name=words[0])
    return _("Filter the rows")
