"""The rows, under headings that give each column's type, role, missing share and histogram."""

from typing import Any

from PySide6.QtCore import (
    QItemSelectionModel,
    QPoint,
    QRect,
    QRectF,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QColor, QContextMenuEvent, QFont, QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from algorithms.core.messages import _
from algorithms.core.short_names import ShortNames
from algorithms.data.dataset import Dataset
from algorithms.runs.attribute_summary import ColumnSketch, column_sketches
from workbench.drawing.grid import Grid
from workbench.drawing.labels import one_line
from workbench.drawing.palette import WRONG, colour
from workbench.jobs.pool import JobPool, LatestJob
from workbench.widgets.controls import tooltip
from workbench.widgets.data_controls import kind_and_role
from workbench.widgets.long_names import NameDelegate
from workbench.widgets.views.controls import theme_of
from workbench.widgets.views.table import DatasetModel, Index

_NO_DATA = Dataset((), ())
_PADDING, _SKETCH_HEIGHT, _WIDEST_BAR = 6, 24, 22
_NARROWEST, _WIDEST = 7, 12  # in heights of a line
_COLUMNS_MEASURED, _ROWS_MEASURED, _COLUMNS_AHEAD = 100, 12, 12
_TIP, _INK = int(Qt.ItemDataRole.ToolTipRole), int(Qt.ItemDataRole.ForegroundRole)
_QUIET = QColor(140, 145, 155)
_LEFT, _RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
_Elide = Qt.TextElideMode


class _RowsModel(DatasetModel):
    def __init__(self) -> None:
        super().__init__(_NO_DATA)
        self.dataset, self.names = _NO_DATA, ShortNames()

    def show_data(self, data: Dataset) -> None:
        self.beginResetModel()
        self.names = ShortNames(" ".join(name.split()) for name in data.names)
        self.dataset, self.grid, self.rows = data, Grid.of_data(data), range(len(data))
        self.endResetModel()

    def data(self, index: Index, role: int = 0) -> Any:
        if role == _INK:
            return _QUIET if super().data(index) == "?" else None
        return super().data(index, role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role == _TIP and orientation == Qt.Orientation.Horizontal:
            name, kind = self.dataset.names[section], kind_and_role(self.dataset, section)
            return tooltip(f"{section + 1}. {name}\n{kind}\n{_('Right-click to change it')}")
        return super().headerData(section, orientation, role)


class ColumnHeadings(QHeaderView):
    def __init__(self, model: _RowsModel) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._model = model
        self.sketches: dict[int, ColumnSketch] = {}
        self.current: int | None = None
        self.name_lines = 1
        self.setSectionsClickable(True)

    @property
    def name_font(self) -> QFont:
        font = QFont(self.font())
        font.setWeight(QFont.Weight.DemiBold)
        return font

    def sizeHint(self) -> QSize:
        text = (self.name_lines + 1) * self.fontMetrics().height()
        return QSize(0, text + _SKETCH_HEIGHT + 2 * _PADDING)

    def name_shown(self, column: int) -> list[str]:
        """On one line or two, with what tells it from the other columns."""
        metrics, room = QFontMetrics(self.name_font), self.sectionSize(column) - 2 * _PADDING
        name, measure = (
            " ".join(self._model.dataset.names[column].split()),
            metrics.horizontalAdvance,
        )
        if self.name_lines == 1 or measure(name) <= room:
            return [self._model.names.fitted(name, room, measure)]
        name = self._model.names.fitted(name, 2 * room - 2 * metrics.height(), measure)
        if measure(name) <= room:
            return [name]
        cut = len(metrics.elidedText(name, _Elide.ElideRight, room)) - 1
        if (space := name.rfind(" ", cut // 2, cut + 1)) > 0 and measure(name[space + 1 :]) <= room:
            cut = space + 1
        cut -= name[cut] in "？，。、：；）】"  # No line begins with one of these.
        return [name[:cut], metrics.elidedText(name[cut:], _Elide.ElideLeft, room)]

    def paintSection(self, painter: QPainter, rect: QRect, logicalIndex: int) -> None:
        data, theme, column = self._model.dataset, theme_of(self), logicalIndex
        paper = (
            theme.tint(theme.accent, 0.16)
            if column == self.current
            else theme.tint(theme.ink, 0.04)
        )
        painter.fillRect(rect, QColor(theme.rule))
        painter.fillRect(rect.adjusted(0, 0, -1, -1), QColor(paper))
        line = self.fontMetrics().height()
        area = rect.adjusted(_PADDING, _PADDING // 2, -_PADDING, -_PADDING // 2 - 1)
        painter.setFont(self.name_font)
        painter.setPen(QColor(theme.ink))
        for place, text in enumerate(self.name_shown(column)):
            painter.drawText(
                area.left(), area.top() + place * line + self.fontMetrics().ascent(), text
            )
        area.setTop(area.top() + self.name_lines * line)
        painter.setFont(self.font())
        room = area.width()
        if (sketch := self.sketches.get(column)) and sketch.missing:
            share = _missing_text(sketch.missing)
            painter.setPen(QColor(WRONG))
            painter.drawText(area, _RIGHT, share)
            room -= self.fontMetrics().horizontalAdvance(share) + _PADDING
        painter.setPen(QColor(theme.accent if column == data.class_index else theme.muted))
        kind = self.fontMetrics().elidedText(kind_and_role(data, column), _Elide.ElideRight, room)
        painter.drawText(area, _LEFT, kind)
        if sketch:
            area.setTop(area.bottom() - _SKETCH_HEIGHT + 1)
            _paint_sketch(painter, QRectF(area), sketch)


def _missing_text(share: float) -> str:
    """Never 0% with a gap, nor 100% with a value."""
    percent = "<1%" if share < 0.01 else f"{min(share, 0.99) if share < 1 else 1:.0%}"
    return _("{share} missing", share=percent)


def _paint_sketch(painter: QPainter, area: QRectF, sketch: ColumnSketch) -> None:
    step = min(area.width() / max(sketch.bars.shape[1], 1), _WIDEST_BAR)
    width = step - (step > 4)
    heights = sketch.bars * area.height()
    tops = area.bottom() - heights.cumsum(axis=0)
    for code, top, height in zip(sketch.colours, tops.tolist(), heights.tolist(), strict=True):
        shade = QColor(colour(code))
        for place in range(len(top)):
            if height[place]:
                painter.fillRect(
                    QRectF(area.left() + place * step, top[place], width, height[place]), shade
                )


class RowsView(QTableView):
    """Read-only. Only the columns in view have their histograms made."""

    picked = Signal(int)
    menu_wanted = Signal(int, QPoint)  # a column, and a place on the screen

    def __init__(self, jobs: JobPool) -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        self._model, self._job = _RowsModel(), LatestJob(jobs, self)
        self._model.setParent(self)
        self._asked: range = range(0)
        self.headings = ColumnHeadings(self._model)
        self.setHorizontalHeader(self.headings)
        self.setModel(self._model)
        self.setItemDelegate(NameDelegate(self))
        self.setAccessibleName(_("Data"))
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultAlignment(_RIGHT | Qt.AlignmentFlag.AlignVCenter)
        # A header with the table's selection asks about every selected row when it is painted.
        for header in (self.headings, self.verticalHeader()):
            header.setHighlightSections(False)
            header.setSelectionModel(QItemSelectionModel(self._model, header))
        self._sketching = QTimer(self, singleShot=True, interval=0)
        self._sketching.timeout.connect(self._sketch_columns)
        self.horizontalScrollBar().valueChanged.connect(lambda: self._sketching.start())
        self.headings.sectionPressed.connect(self.picked)
        self.headings.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.headings.customContextMenuRequested.connect(self._ask_heading_menu)

    def show_data(self, data: Dataset | None) -> None:
        data, before = _NO_DATA if data is None else data, self._model.dataset
        scrolled = [
            (bar, bar.value()) for bar in (self.horizontalScrollBar(), self.verticalScrollBar())
        ]
        self._job.cancel()
        self.headings.sketches, self._asked = {}, range(0)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        self._model.show_data(data)
        self._fit_columns(data)
        self.updateGeometries()
        for bar, value in scrolled:
            bar.setValue(value if data.relation == before.relation else 0)
        self._sketching.start()

    def show_column(self, column: int | None) -> None:
        self.headings.current = column
        self.headings.viewport().update()
        if column is not None and column < self._model.columnCount():
            left, bar = self.columnViewportPosition(column), self.horizontalScrollBar()
            beyond = left + self.columnWidth(column) - self.viewport().width()
            bar.setValue(bar.value() + (left if left < 0 else max(beyond, 0)))

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and self.hasFocus():
            self.picked.emit(current.column())

    def selectionCommand(
        self, index: Index, event: Any = None
    ) -> QItemSelectionModel.SelectionFlag:
        """A click on a heading would otherwise select, and so visit, a million cells."""
        flags = QItemSelectionModel.SelectionFlag
        return flags.ClearAndSelect if event else flags.NoUpdate

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._sketching.start()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        under = self.columnAt(self.viewport().mapFromGlobal(event.globalPos()).x())
        if (column := self.headings.current if by_key else under) not in (None, -1):
            self.menu_wanted.emit(column, event.globalPos())

    def _ask_heading_menu(self, place: QPoint) -> None:
        if (column := self.headings.logicalIndexAt(place)) >= 0:
            self.menu_wanted.emit(column, self.headings.mapToGlobal(place))

    def _fit_columns(self, data: Dataset) -> None:
        measure, line = self.fontMetrics().horizontalAdvance, self.fontMetrics().height()
        bold = QFontMetrics(self.headings.name_font).horizontalAdvance
        self.headings.setDefaultSectionSize(_NARROWEST * line)
        self.headings.name_lines = 1
        rows = range(min(len(data), _ROWS_MEASURED))
        for column, cells in enumerate(self._model.grid.columns[:_COLUMNS_MEASURED]):
            name = bold(one_line(data.names[column])) + 2 * _PADDING + 1
            kind = measure(kind_and_role(data, column))
            widest = max([kind, *(measure(one_line(cells.text(row))) for row in rows)])
            width = min(max(widest + 2 * _PADDING + 4, name, _NARROWEST * line), _WIDEST * line)
            self.setColumnWidth(column, max(width, kind + 2 * _PADDING + 1))
            self.headings.name_lines = 2 if name > width else self.headings.name_lines

    def _sketch_columns(self) -> None:
        data = self._model.dataset
        first, last = max(self.columnAt(0), 0), self.columnAt(self.viewport().width())
        last = len(data.names) - 1 if last < 0 else last
        in_view = range(first, last + 1)
        if not all(i in self.headings.sketches or i in self._asked for i in in_view):
            self._asked = range(first, min(last + _COLUMNS_AHEAD, len(data.names)))
            self._job.submit(column_sketches, data, self._asked, done=self._show_sketches)

    def _show_sketches(self, sketches: dict[int, ColumnSketch]) -> None:
        self.headings.sketches |= sketches
        for column, sketch in sketches.items():
            if sketch.missing:
                texts = kind_and_role(self._model.dataset, column), _missing_text(sketch.missing)
                wanted = sum(map(self.fontMetrics().horizontalAdvance, texts)) + 3 * _PADDING + 2
                self.setColumnWidth(column, max(self.columnWidth(column), wanted))
        self.headings.viewport().update()
