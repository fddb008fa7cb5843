"""The scatter plot: choose axes and colour, jitter, zoom, hover and select."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication, QSlider

from algorithms.core.arrays import Flags
from algorithms.core.messages import Translatable, _
from algorithms.views.plot import Scatter
from workbench.drawing.geometry import AxesTransform, AxisLimits, Hit
from workbench.drawing.scatter import BY_SHAPE, PLAIN, ScatterSettings, draw_scatter, rows_inside
from workbench.widgets.controls import label, named
from workbench.widgets.views.base import ViewWidget
from workbench.widgets.views.controls import add_choice, theme_of, tool_button
from workbench.widgets.views.figure import Canvas, FigureWidget

_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


class SelectingCanvas(Canvas):
    """The left button drags a box; the others pan."""

    boxed = Signal(object)  # the AxisLimits of the box

    def __init__(self) -> None:
        super().__init__()
        self._band: QRectF | None = None
        self.setCursor(Qt.CursorShape.CrossCursor)

    def drag(self, start: QPointF, last: QPointF, now: QPointF, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._band = QRectF(start, now).normalized()
            self.update()
        else:
            super().drag(start, last, now, event)

    def end_drag(self) -> None:
        band, self._band = self._band, None
        self.update()
        if band is not None and (mapping := self.mapping):
            # Rows outside the zoomed axes cannot be seen, so they are not selected.
            band &= QRectF(*mapping.box)
            left, top = mapping.to_values(band.left(), band.top())
            right, bottom = mapping.to_values(band.right(), band.bottom())
            self.boxed.emit(((left, right), (bottom, top)))

    def paint_over(self, painter: QPainter, mapping: AxesTransform) -> None:
        if self._band is not None:
            shade = QColor(theme_of(self).accent)
            painter.setPen(shade)
            shade.setAlpha(36)
            painter.setBrush(shade)
            painter.drawRect(self._band)


class ScatterWidget(FigureWidget):
    settings_changed = Signal()

    def __init__(self, view: Scatter) -> None:
        canvas = SelectingCanvas()
        super().__init__(view.title, canvas)
        self.view, self.settings = view, ScatterSettings(view.x, view.y)
        names = view.data.names
        self.x_choice = add_choice(self.controls, "X", names, view.x)
        self.y_choice = add_choice(self.controls, "Y", names, view.y)
        self._colours, titles = zip(*_colourings(view), strict=True)
        first = self._colours.index(None if view.colours else PLAIN)
        self.colour_choice = add_choice(self.controls, _("Colour"), titles, first)
        self.jitter = named(QSlider(Qt.Orientation.Horizontal), _("Jitter"))
        self.jitter.setRange(0, 10)
        self.jitter.setPageStep(2)
        self.jitter.setFixedWidth(60)
        tip = _("Open the selected rows")
        self.rows_button = tool_button(_("Show rows"), tip, self._open_selected)
        for place, widget in enumerate((self.rows_button, label(_("Jitter")), self.jitter)):
            self.buttons.insertWidget(place, widget)
        for choice in (self.x_choice, self.y_choice, self.colour_choice):
            choice.currentIndexChanged.connect(self._follow_controls)
        self.jitter.valueChanged.connect(self._follow_controls)
        canvas.boxed.connect(self._select_box)
        canvas.clicked.connect(self._select_point)
        self.select(None)

    def restore_state(self, earlier: ViewWidget) -> None:
        super().restore_state(earlier)
        if isinstance(earlier, ScatterWidget) and earlier.view.data.names == self.view.data.names:
            if (earlier.view.x, earlier.view.y) == (self.view.x, self.view.y):
                self.x_choice.setCurrentIndex(earlier.settings.x)
                self.y_choice.setCurrentIndex(earlier.settings.y)
            self.jitter.setValue(earlier.jitter.value())

    def select(self, rows: Flags | None) -> None:
        count = 0 if rows is None else int(np.count_nonzero(rows))
        self.rows_button.setVisible(count > 0)
        selected = _("Selected: {count} of {all}", count=count, all=len(self.view.data))
        self.hint.setText(selected if count else _("Drag to select, scroll to zoom"))
        self._show(replace(self.settings, selected=rows if count else None))

    def _follow_controls(self) -> None:
        x, y = self.x_choice.currentIndex(), self.y_choice.currentIndex()
        colour = self._colours[self.colour_choice.currentIndex()]
        self._show(ScatterSettings(x, y, colour, self.jitter.value() / 10, self.settings.selected))

    def _show(self, settings: ScatterSettings) -> None:
        same_axes = (settings.x, settings.y) == (self.settings.x, self.settings.y)
        self.settings = settings
        self.canvas.show_drawing(partial(draw_scatter, self.view, settings), same_axes=same_axes)
        self.settings_changed.emit()

    def _select_box(self, limits: AxisLimits) -> None:
        self._select_more(rows_inside(self.view.data, self.settings, limits))

    def _select_point(self, hit: Hit | None) -> None:
        self._select_more(np.arange(len(self.view.data)) == (hit.item if hit else -1))

    def _select_more(self, rows: Flags) -> None:
        if QApplication.keyboardModifiers() & _ADDING and self.settings.selected is not None:
            rows = rows | self.settings.selected
        self.select(rows)

    def _open_selected(self) -> None:
        if self.settings.selected is not None:
            self.open_rows(partial(self.view.data.take, self.settings.selected), _("Selected rows"))


def _colourings(view: Scatter) -> list[tuple[int | None, Translatable]]:
    """The view's own groups stand in for the attribute of their name, if there is one."""
    own, names = view.colours.name if view.colours else None, view.data.names
    choices: list[tuple[int | None, Translatable]] = []
    if own is not None and own not in names:
        choices.append((None, own))
    if view.shapes and view.shapes is not view.colours:
        choices.append((BY_SHAPE, view.shapes.name))
    attributes = ((None if name == own else column, name) for column, name in enumerate(names))
    return [*choices, (PLAIN, _("None")), *attributes]
