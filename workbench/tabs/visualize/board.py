"""All the pictures of one table."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListView, QWidget

from algorithms.core.messages import Message, _
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.views.plot import Scatter
from workbench.drawing.multivariate import draw_parallel_coordinates, draw_plot_matrix
from workbench.drawing.scatter import groups_of
from workbench.drawing.summaries import numeric_columns
from workbench.tabs.visualize.pages import BoxPlots, Correlations, Overview
from workbench.tabs.visualize.ticks import MOST_TICKED, TickedAttributes
from workbench.widgets.controls import as_widget, column, label, row, splitter
from workbench.widgets.pages import Page, Pages
from workbench.widgets.views.controls import tool_button
from workbench.widgets.views.scatter import ScatterWidget

_TICKED_AT_FIRST = 6
_SERIAL_ROWS, _MOST_LABELS = 50, 40
_MATRIX = Message("Plot matrix")


class Board(QWidget):
    rows_picked = Signal(object, bool)  # flags, and whether to keep or to remove them

    ticks: TickedAttributes

    def __init__(self, data: Dataset, earlier: "Board | None" = None) -> None:
        """It opens on the attributes that `earlier` showed, where they remain."""
        super().__init__()
        self.data = data
        likely = _likely_columns(data)
        ticked = self._kept(earlier, earlier.ticks.columns) if earlier else []
        with_class = {*likely[: _TICKED_AT_FIRST - 1], likely[-1]}
        self.ticks = TickedAttributes(data.names, ticked if len(ticked) > 1 else with_class, self)
        axes = (
            self._kept(earlier, [earlier.plot.settings.x, earlier.plot.settings.y])
            if earlier
            else []
        )
        x, y = axes if len(axes) == 2 else (likely * 2)[:2]
        self._make_plot(x, y, earlier)
        self.matrix = Overview(_MATRIX, draw_plot_matrix, self.plot.view, (True, True))
        self.matrix.hint.setText(_("Click a cell to enlarge it"))
        self.parallel = Overview(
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
        self.limit = label(_("Up to {count} can be ticked.", count=MOST_TICKED), "muted", wrap=True)
        self.limit.hide()
        self.pages.setMinimumWidth(240)
        ticks = as_widget(column(label(_("Attributes"), "heading"), self.list, self.limit))
        self.setLayout(row(splitter("", [1200, 4500, 4400], ticks, self.pages, self.plot)))
        self.matrix.pair_chosen.connect(self.show_pair)
        self.ticks.overfull.connect(self.limit.show)
        self.ticks.changed.connect(self._follow)
        self.plot.settings_changed.connect(self._follow)
        self._follow()

    def show_pair(self, x: int, y: int) -> None:
        self.plot.x_choice.setCurrentIndex(x)
        self.plot.y_choice.setCurrentIndex(y)

    def _kept(self, earlier: "Board", columns: list[int]) -> list[int]:
        names = (earlier.data.names[column] for column in columns)
        return [self.data.names.index(name) for name in names if name in self.data.names]

    def _make_plot(self, x: int, y: int, earlier: "Board | None") -> None:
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
        if numeric := len(numeric_columns(self.data)):
            pages.append((Message("Box plots"), partial(BoxPlots, self.data, self.plot.settings.x)))
        return pages + [(Message("Correlation"), self._correlations)] * (numeric > 1)

    def _correlations(self) -> QWidget:
        page = Correlations(self.data)
        page.pair_chosen.connect(self.show_pair)
        return page

    def _follow(self) -> None:
        self.limit.hide()
        for overview in (self.matrix, self.parallel):
            overview.follow(self.plot.settings, self.ticks.columns)
        for button in (self.keep_button, self.remove_button):
            button.setVisible(self.plot.settings.selected is not None)

    def _pick(self, keep: bool) -> None:
        self.rows_picked.emit(self.plot.settings.selected, keep)


def _likely_columns(data: Dataset) -> list[int]:
    """Measurements plot best, and serial numbers and names worst; the class comes last."""

    def rank(column: int) -> int:
        attribute, steps = data.attributes[column], np.diff(data.columns[column][:_SERIAL_ROWS])
        is_serial = attribute.kind is Kind.NUMERIC and len(steps) > 2 and (steps == 1).all()
        if is_serial or attribute.kind is Kind.STRING or len(attribute.labels) > _MOST_LABELS:
            return 3
        return (Kind.NUMERIC, Kind.DATE, Kind.NOMINAL).index(attribute.kind)

    inputs = sorted(data.inputs or data.identifiers, key=rank)
    return inputs if data.class_index is None else [*inputs, data.class_index]
