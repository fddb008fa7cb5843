"""The Visualize tab: pictures of the open data, made when the tab is looked at."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListView, QWidget

from algorithms.core.arrays import Flags
from algorithms.core.messages import Message, Translatable, _, counted
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Applied
from algorithms.filters.edits import DeleteRows
from algorithms.stats.informative_axes import fullest, informative_axes
from algorithms.views.plot import Plot, Scatter
from workbench.drawing.geometry import Hit
from workbench.drawing.labels import one_line
from workbench.drawing.multivariate import draw_parallel_coordinates, draw_plot_matrix
from workbench.drawing.plot import draw_plot
from workbench.drawing.scatter import ScatterSettings, groups_of
from workbench.drawing.summaries import (
    MAX_CORRELATED_ATTRIBUTES,
    correlation_plot,
    draw_box_plots,
)
from workbench.widgets.controls import as_widget, column, label, row, splitter, tooltip
from workbench.widgets.long_names import NameDelegate
from workbench.widgets.notice import Notice
from workbench.widgets.pages import Container, Page, Pages, show_rows
from workbench.widgets.views.controls import add_choice, tool_button
from workbench.widgets.views.figure import Canvas, FigureWidget
from workbench.widgets.views.scatter import ScatterWidget
from workbench.widgets.views.table import Index
from workbench.workspace.session import Session

_TICKED_AT_FIRST = 6
_SERIAL_ROWS, _MAX_LABELS_PREFERRED = 50, 40
_MATRIX = Message("Plot matrix")
_MAX_BOX_GROUPS = 40
_MAX_TICKED = 24
_ROOT = QModelIndex()


class VisualizeTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.plots: DataPlots | None = None
        self._source: object = None
        self.notice, self._container = Notice(), Container()
        self.setLayout(column(self.notice, self._container, margin=8, grow=self._container))
        session.data_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        table, data = self._session.table, self._session.data
        if not self.isVisible() or (self.plots and self.plots.data is data):
            return
        self.notice.hide()
        earlier, self.plots = self.plots, None
        if not (table and data is not None and data.columns):
            invitation = label(_("Open a file to see its pictures."), "muted")
            invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self._container.set_content(invitation)
            return
        earlier, self._source = earlier if table.source is self._source else None, table.source
        self.plots = DataPlots(data, earlier)
        self.plots.rows_picked.connect(self._prepare_step)
        self.plots.plot.rows_opened.connect(partial(show_rows, self))
        if earlier:
            self.plots.pages.open_titled(earlier.pages.current_title)
        self._container.set_content(self.plots)

    def _prepare_step(self, selected: Flags, keep: bool) -> None:
        assert self.plots
        make = partial(DeleteRows.of, np.flatnonzero(selected), keep=keep)
        self.plots.plot.in_background(make, partial(self._apply, self.plots.data))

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
        message = counted(gone, "{count} row removed.", "{count} rows removed.")
        self.notice.show_message(message, [(Message("Undo"), self._session.undo)])


class DataPlots(QWidget):
    """All the pictures of one table. The others follow the scatter plot's colour and selection."""

    rows_picked = Signal(object, bool)  # flags, and whether to keep or to remove them

    ticks: "TickedAttributes"

    def __init__(self, data: Dataset, earlier: "DataPlots | None" = None) -> None:
        """It opens on the attributes that `earlier` showed, where they remain."""
        super().__init__()
        self.data = data
        likely = _likely_columns(data)
        ticked = self._same_columns(earlier, earlier.ticks.columns) if earlier else []
        with_class = {*likely[: _TICKED_AT_FIRST - 1], likely[-1]}
        self.ticks = TickedAttributes(data.names, ticked if len(ticked) > 1 else with_class, self)
        axes = (
            self._same_columns(earlier, [earlier.plot.settings.x, earlier.plot.settings.y])
            if earlier
            else []
        )
        x, y = axes if len(axes) == 2 else _first_axes(data, likely)
        self._make_plot(x, y, earlier)
        self.matrix = MultivariatePlot(_MATRIX, draw_plot_matrix, self.plot.view, (True, True))
        self.matrix.hint.setText(_("Click a cell to enlarge it"))
        self.parallel = MultivariatePlot(
            Message("Parallel coordinates"),
            draw_parallel_coordinates,
            self.plot.view,
            (True, False),
        )
        self.pages = Pages(self._pages())
        self.list = QListView(uniformItemSizes=True)
        self.list.setAccessibleName(_("Attributes to plot"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setModel(self.ticks)
        self.list.setItemDelegate(NameDelegate(self.list))
        self.limit = label(_("Up to {count} can be ticked.", count=_MAX_TICKED), "muted", wrap=True)
        self.limit.hide()
        self.pages.setMinimumWidth(240)
        ticks = as_widget(column(label(_("Attributes"), "heading"), self.list, self.limit))
        self.setLayout(row(splitter("", [1200, 4500, 4400], ticks, self.pages, self.plot)))
        self.matrix.pair_chosen.connect(self.show_pair)
        self.ticks.limit_reached.connect(self.limit.show)
        self.ticks.changed.connect(self._update_plots)
        self.plot.settings_changed.connect(self._update_plots)
        self._update_plots()

    def show_pair(self, x: int, y: int) -> None:
        self.plot.x_choice.setCurrentIndex(x)
        self.plot.y_choice.setCurrentIndex(y)

    def _same_columns(self, earlier: "DataPlots", columns: list[int]) -> list[int]:
        names = (earlier.data.names[column] for column in columns)
        return [self.data.names.index(name) for name in names if name in self.data.names]

    def _make_plot(self, x: int, y: int, earlier: "DataPlots | None") -> None:
        target = self.data.class_index
        is_nominal = target is not None and self.data.class_attribute.is_nominal
        classes = groups_of(self.data, target) if target is not None and is_nominal else None
        self.plot = ScatterWidget(Scatter(Message("Scatter plot"), self.data, x, y, classes))
        if target is not None and self.data.class_attribute.is_numeric:
            self.plot.colour_choice.setCurrentIndex(target + 1)
        if earlier:
            self.plot.restore_state(earlier.plot)
        tips = _("Keep only the selected rows"), _("Remove the selected rows")
        self.keep_button = tool_button(_("Keep"), tips[0], partial(self._pick, True))
        self.remove_button = tool_button(_("Remove"), tips[1], partial(self._pick, False))
        self.plot.buttons.insertWidget(1, self.keep_button)
        self.plot.buttons.insertWidget(2, self.remove_button)

    def _pages(self) -> list[Page]:
        # Owned from the start, though a page is put in its place only when it is opened.
        self.parallel.setParent(self)
        self.parallel.hide()
        matrix, parallel = self.matrix, self.parallel
        pages: list[Page] = [(_MATRIX, lambda: matrix), (parallel.title, lambda: parallel)]
        if numeric := len(self.data.numeric_columns):
            pages.append((Message("Box plots"), partial(BoxPlots, self.data, self.plot.settings.x)))
        return pages + [(Message("Correlation"), self._correlations)] * (numeric > 1)

    def _correlations(self) -> QWidget:
        page = CorrelationPlot(self.data)
        page.pair_chosen.connect(self.show_pair)
        return page

    def _update_plots(self) -> None:
        self.limit.hide()
        for overview in (self.matrix, self.parallel):
            overview.follow(self.plot.settings, self.ticks.columns)
        for button in (self.keep_button, self.remove_button):
            button.setVisible(self.plot.settings.selected is not None)

    def _pick(self, keep: bool) -> None:
        self.rows_picked.emit(self.plot.settings.selected, keep)


class MultivariatePlot(FigureWidget):
    """The plot matrix or the parallel coordinates, whichever `draw` draws."""

    pair_chosen = Signal(int, int)

    def __init__(
        self,
        title: Translatable,
        draw: Callable[..., None],
        view: Scatter,
        zooms: tuple[bool, bool],
    ) -> None:
        super().__init__(title, Canvas(zooms))
        self._draw, self._view = draw, view
        self._columns: Sequence[int] = ()
        self.canvas.clicked.connect(self._choose)

    def follow(self, settings: ScatterSettings, columns: Sequence[int]) -> None:
        same_axes, self._columns = columns == self._columns, columns
        self.canvas.show_drawing(
            partial(self._draw, self._view, settings, columns), same_axes=same_axes
        )

    def _choose(self, hit: Hit | None) -> None:
        if hit:
            y, x = divmod(hit.item, len(self._view.data.columns))
            self.pair_chosen.emit(x, y)


class BoxPlots(FigureWidget):
    def __init__(self, data: Dataset, column: int) -> None:
        """It opens on `column`, if that is numeric."""
        super().__init__(Message("Box plots"), Canvas((True, False)))
        self._data, self._columns = data, data.numeric_columns
        nominal = (i for i, each in enumerate(data.attributes) if each.is_nominal)
        self._groups = [
            None,
            *(i for i in nominal if len(data.attributes[i].labels) <= _MAX_BOX_GROUPS),
        ]
        first = self._columns.index(column) if column in self._columns else 0
        numbers = (data.names[i] for i in self._columns)
        self.attribute = add_choice(self.controls, _("Attribute"), numbers, first)
        names = (_("None") if i is None else data.names[i] for i in self._groups)
        first = self._groups.index(data.class_index) if data.class_index in self._groups else 0
        self.group = add_choice(self.controls, _("Group by"), names, first)
        self.controls.addStretch(1)
        for choice in (self.attribute, self.group):
            choice.currentIndexChanged.connect(self._redraw)
        self._redraw()

    def _redraw(self) -> None:
        column, by = (
            self._columns[self.attribute.currentIndex()],
            self._groups[self.group.currentIndex()],
        )
        self.canvas.show_drawing(partial(draw_box_plots, self._data, column, by))


class CorrelationPlot(FigureWidget):
    pair_chosen = Signal(int, int)

    def __init__(self, data: Dataset) -> None:
        super().__init__(Message("Correlation"))
        self._columns = data.numeric_columns[:MAX_CORRELATED_ATTRIBUTES]
        self.plot: Plot | None = None
        self.footer.setEnabled(False)
        self.hint.setText(_("Click a cell for its scatter plot"))
        self.canvas.clicked.connect(self._choose)
        self.in_background(partial(correlation_plot, data), self._show)

    def _show(self, plot: Plot) -> None:
        self.plot = plot
        self.footer.setEnabled(True)
        self.canvas.show_drawing(partial(draw_plot, plot))

    def _choose(self, hit: Hit | None) -> None:
        if hit:
            y, x = divmod(hit.item, len(self._columns))
            self.pair_chosen.emit(self._columns[x], self._columns[y])


class TickedAttributes(QAbstractListModel):
    """The attributes of the plot matrix and the parallel coordinates. One at least stays ticked."""

    changed = Signal()
    limit_reached = Signal()

    def __init__(self, names: Sequence[str], ticked: Collection[int], parent: QObject) -> None:
        super().__init__(parent)
        self._names, self._ticked = names, set(ticked)

    @property
    def columns(self) -> list[int]:
        return sorted(self._ticked)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._names)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.CheckStateRole:
            return Qt.CheckState.Checked if index.row() in self._ticked else Qt.CheckState.Unchecked
        if role == Qt.ItemDataRole.DisplayRole:
            return one_line(self._names[index.row()])
        return tooltip(self._names[index.row()]) if role == Qt.ItemDataRole.ToolTipRole else None

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        ticked = self._ticked ^ {index.row()}
        if len(ticked) > _MAX_TICKED:
            self.limit_reached.emit()
        if not 0 < len(ticked) <= _MAX_TICKED:
            return False
        self._ticked = ticked
        self.dataChanged.emit(index, index)
        self.changed.emit()
        return True


def _first_axes(data: Dataset, likely: list[int]) -> Sequence[int]:
    """The pair that best parts the classes, if there are classes."""
    inputs = [column for column in likely if column in data.inputs][:_MAX_TICKED]
    if data.class_index is None or not data.class_attribute.is_nominal or len(inputs) <= 2:
        return (likely * 2)[:2]
    return informative_axes(data, data.codes(data.class_index), inputs)


def _likely_columns(data: Dataset) -> list[int]:
    """Measurements plot best, and serial numbers and names worst; the class comes last."""

    def rank(column: int) -> int:
        attribute, steps = data.attributes[column], np.diff(data.columns[column][:_SERIAL_ROWS])
        is_serial = attribute.kind is Kind.NUMERIC and len(steps) > 2 and (steps == 1).all()
        if (
            is_serial
            or (len(steps) > 2 and not np.nan_to_num(steps).any())  # empty, or all the same
            or attribute.kind is Kind.STRING
            or len(attribute.labels) > _MAX_LABELS_PREFERRED
        ):
            return 3
        return (Kind.NUMERIC, Kind.DATE, Kind.NOMINAL).index(attribute.kind)

    columns: Sequence[int] = data.inputs or data.identifiers
    if data.is_held_sparse:
        columns = fullest(data, columns, _MAX_TICKED)
    inputs = sorted(columns, key=rank)
    return inputs if data.class_index is None else [*inputs, data.class_index]
