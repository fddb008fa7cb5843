"""The scatter plot on which a split is drawn: a line across one axis, or a box."""

import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from algorithms.classifiers.trees.engine.tree_arrays import AT_MOST, ONE_LABEL
from algorithms.classifiers.trees.split_choices import Side, SplitChoices
from algorithms.classifiers.trees.user_classifier import Split
from algorithms.core.messages import _
from algorithms.views.plot import Scatter
from workbench.drawing.chart import Chart
from workbench.drawing.geometry import AxesTransform
from workbench.drawing.scatter import ScatterSettings, draw_scatter, groups_of
from workbench.widgets.controls import signals_blocked
from workbench.widgets.views.controls import add_choice
from workbench.widgets.views.figure import FigureWidget
from workbench.widgets.views.scatter import SelectingCanvas

_THIN = 12  # pixels, below which a box is a line


class _DrawingCanvas(SelectingCanvas):
    stroked = Signal(QRectF)  # in pixels; a click has no size

    _start = QPointF()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._start = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self.stroked.emit(QRectF(self._start, event.position()).normalized())


class SplitPlot(FigureWidget):
    split_drawn = Signal(object)  # its sides

    def __init__(self, choices: SplitChoices) -> None:
        canvas = _DrawingCanvas()
        super().__init__(_("Rows at the node"), canvas)
        self._choices, self._sides = choices, list[Side]()
        self._columns = sorted(split.column for split, _gain in choices.ranked)
        names = [choices.rows.names[column] for column in self._columns]
        best = [self._columns.index(split.column) for split, _gain in choices.ranked[:2]]
        self.axes = (
            add_choice(self.controls, "X", names, best[0]),
            add_choice(self.controls, "Y", names, best[-1]),
        )
        self.hint.setText(_("Draw a line or a box"))
        for box in self.axes:
            box.currentIndexChanged.connect(lambda: self._redraw(same_axes=False))
        canvas.stroked.connect(self._read_stroke)
        self._redraw(same_axes=False)

    @property
    def plotted(self) -> list[int]:
        return [self._columns[box.currentIndex()] for box in self.axes]

    def show_sides(self, sides: list[Side]) -> None:
        """An attribute that is on neither axis takes the horizontal one."""
        self._sides = sides
        if is_absent := bool(sides) and sides[0][0].column not in self.plotted:
            with signals_blocked(self.axes[0]):
                self.axes[0].setCurrentIndex(self._columns.index(sides[0][0].column))
        self._redraw(same_axes=not is_absent)

    def _redraw(self, *, same_axes: bool) -> None:
        rows, (x, y) = self._choices.rows, self.plotted
        classes = groups_of(rows, rows.index_of(rows.class_attribute.name))
        draw = partial(_draw, Scatter(self.title, rows, x, y, classes), self._sides)
        self.canvas.show_drawing(draw, same_axes=same_axes)

    def _read_stroke(self, stroke: QRectF) -> None:
        if not (mapping := self.canvas.mapping):
            return
        if min(stroke.width(), stroke.height()) < _THIN:
            side = int(stroke.width() >= _THIN)
            sides = [(self._line(side, _values(mapping, stroke.center())[side]), 0)]
        else:
            corners = (_values(mapping, at) for at in (stroke.bottomLeft(), stroke.topRight()))
            bounds = zip(self.plotted, zip(*corners, strict=True), strict=True)
            numeric = self._choices.rows.numeric_inputs
            sides = self._choices.box(
                {column: ends for column, ends in bounds if column in numeric}
            )
        if sides:
            self.split_drawn.emit(sides)

    def _line(self, side: int, value: float) -> Split:
        column = self.plotted[side]
        attribute = self._choices.rows.attributes[column]
        if attribute.is_numeric:
            return Split(column, AT_MOST, value)
        return Split(column, ONE_LABEL, min(max(round(value), 0), len(attribute.labels) - 1))


def _values(mapping: AxesTransform, place: QPointF) -> list[float]:
    """With no more digits than a pixel can tell."""
    pairs = zip(mapping.to_values(place.x(), place.y()), mapping.unit, strict=True)
    return [round(value, math.floor(math.log10(pixels) + 0.5)) for value, pixels in pairs]


def _draw(view: Scatter, sides: Sequence[Side], chart: Chart) -> None:
    draw_scatter(view, ScatterSettings(view.x, view.y), chart)
    for split, _way in sides:
        cuts = {AT_MOST: [split.cut], ONE_LABEL: [split.cut - 0.5, split.cut + 0.5]}.get(
            split.kind, [label + 0.5 for label in range(split.branch_count(view.data) - 1)]
        )
        rule = chart.axes.axvline if split.column == view.x else chart.axes.axhline
        for cut in cuts * (split.column in (view.x, view.y)):
            rule(cut, color=chart.theme.ink, linewidth=1.5, linestyle=(0, (4, 3)), zorder=6)
