"""ROC, precision-recall, gains, lift and cost curves, with a threshold to drag."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QDoubleSpinBox

from algorithms.core.formats import readable
from algorithms.core.messages import _
from algorithms.views.plot import Curve, ThresholdCurves
from workbench.drawing.curves import CurveKind, OperatingPoint, curve_points, curves_plot, place_at
from workbench.drawing.geometry import AxesTransform
from workbench.drawing.labels import count_text, one_line
from workbench.drawing.palette import colour
from workbench.drawing.plot import draw_plot
from workbench.drawing.rendering import Drawing
from workbench.widgets.views.controls import add_choice, add_labelled, paragraph, theme_of
from workbench.widgets.views.figure import Canvas, FigureWidget

_MAX_CURVES_DESCRIBED = 4


class MarkedCanvas(Canvas):
    pointed = Signal(float, float)

    def __init__(self) -> None:
        super().__init__()
        self.marks: list[tuple[tuple[float, float], str]] = []

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self.drag(event.position(), event.position(), event.position(), event)

    def drag(self, start: QPointF, last: QPointF, now: QPointF, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and (mapping := self.mapping):
            self.pointed.emit(*mapping.to_values(now.x(), now.y()))
        else:
            super().drag(start, last, now, event)

    def paint_over(self, painter: QPainter, mapping: AxesTransform) -> None:
        painter.setPen(QPen(QColor(theme_of(self).ink), 2))
        for place, shade in self.marks:
            if mapping.holds(*(point := mapping.to_pixels(*place))):
                painter.setBrush(QColor(shade))
                painter.drawEllipse(QPointF(*point), 7, 7)


class CurvesWidget(FigureWidget):
    canvas: MarkedCanvas

    def __init__(self, view: ThresholdCurves) -> None:
        super().__init__(view.title, MarkedCanvas())
        self.view, self.threshold = view, 0.5
        self.kind = add_choice(self.controls, _("Curve"), [_(each.label) for each in CurveKind])
        self.box = QDoubleSpinBox(decimals=4, maximum=1.0, singleStep=0.05, value=self.threshold)
        self.controls.addStretch(1)
        add_labelled(self.controls, _("Threshold"), self.box)
        self.reading = paragraph()
        self.stack.insertWidget(2, self.reading)
        self.hint.setText(_("Drag along the curve to move the threshold"))
        self.kind.currentIndexChanged.connect(self._redraw)
        self.box.valueChanged.connect(self._mark)
        self.canvas.pointed.connect(self._follow_pointer)
        self._redraw()

    @property
    def _kind(self) -> CurveKind:
        return list(CurveKind)[self.kind.currentIndex()]

    def saved_drawing(self) -> Drawing:
        return partial(draw_plot, curves_plot(self.view, self._kind, self.threshold))

    def _redraw(self) -> None:
        self.canvas.show_drawing(partial(draw_plot, curves_plot(self.view, self._kind)))
        self._mark(self.threshold)

    def _follow_pointer(self, across: float, up: float) -> None:
        points = [curve_points(curve, self._kind) for curve in self.view.curves]
        x, y, thresholds = np.concatenate([np.empty((3, 0)), *points], axis=1)
        wide, tall = self.canvas.mapping.unit if self.canvas.mapping else (1.0, 1.0)
        gaps = np.hypot((x - across) * wide, (y - up) * tall)
        if np.isfinite(gaps).any():
            threshold = float(thresholds[np.nanargmin(gaps)])
            # The box rounds, and many thresholds differ only past its last digit.
            self.box.setValue(threshold)
            self._mark(threshold)

    def _mark(self, threshold: float) -> None:
        self.threshold = threshold
        points = [(curve, OperatingPoint.at(curve, threshold)) for curve in self.view.curves]
        self.canvas.marks = [
            (place_at(curve, self._kind, threshold), colour(curve.colour))
            for curve in self.view.curves
        ]
        self.canvas.update()
        lines = (_counts_text(*pair, len(points) > 1) for pair in points[:_MAX_CURVES_DESCRIBED])
        self.reading.setText("\n".join(lines))


def _counts_text(curve: Curve, point: OperatingPoint, is_named: bool) -> str:
    text = _(
        "TP {tp}   FP {fp}   FN {fn}   TN {tn}   precision {precision}   recall {recall}",
        tp=count_text(point.true_positives),
        fp=count_text(point.false_positives),
        fn=count_text(point.false_negatives),
        tn=count_text(point.true_negatives),
        precision=readable(point.precision, 3),
        recall=readable(point.recall, 3),
    )
    return f"{one_line(curve.name, 24)}:  {text}" if is_named else text
