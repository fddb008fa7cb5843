"""The tab's pictures. Each follows the large plot's colour and selection."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal

from algorithms.core.messages import Message, Translatable, _
from algorithms.data.dataset import Dataset
from algorithms.views.plot import Plot, Scatter
from workbench.drawing.geometry import Hit
from workbench.drawing.plot import draw_plot
from workbench.drawing.scatter import ScatterSettings
from workbench.drawing.summaries import (
    MAX_CORRELATED_ATTRIBUTES,
    correlation_plot,
    draw_box_plots,
    numeric_columns,
)
from workbench.widgets.views.controls import add_choice
from workbench.widgets.views.figure import Canvas, FigureWidget

_MOST_GROUPS = 40


class Overview(FigureWidget):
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
        self._data, self._columns = data, numeric_columns(data)
        nominal = (i for i, each in enumerate(data.attributes) if each.is_nominal)
        self._groups = [
            None,
            *(i for i in nominal if len(data.attributes[i].labels) <= _MOST_GROUPS),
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


class Correlations(FigureWidget):
    pair_chosen = Signal(int, int)

    def __init__(self, data: Dataset) -> None:
        super().__init__(Message("Correlation"))
        self._columns = numeric_columns(data)[:MAX_CORRELATED_ATTRIBUTES]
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
