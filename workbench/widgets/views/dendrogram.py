"""A dendrogram with a cut to drag."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QSpinBox

from algorithms.core.formats import readable
from algorithms.core.messages import _
from algorithms.views.hierarchy import Dendrogram
from workbench.drawing.dendrogram import DendrogramLayout, draw_dendrogram, naming_column
from workbench.drawing.geometry import AxesTransform, Hit
from workbench.drawing.rendering import Drawing
from workbench.widgets.views.controls import add_choice, add_labelled, theme_of, tool_button
from workbench.widgets.views.figure import Canvas, FigureWidget

_GRIP = 9  # pixels within which the pointer takes hold of the cut
_MAX_SAVED_LEAF_NAMES = 300


class _CutCanvas(Canvas):
    cut_moved = Signal(float)

    def __init__(self) -> None:
        super().__init__(zooms=(False, True))
        self.cut: float | None = None
        self._is_cutting = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._is_cutting = self._is_on_cut(event.position()) or self.zoom is None
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        on_cut = self._is_on_cut(event.position())
        self.setCursor(Qt.CursorShape.SplitHCursor if on_cut else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)

    def drag(self, start: QPointF, last: QPointF, now: QPointF, event: QMouseEvent) -> None:
        if self._is_cutting and self.cut is not None and (mapping := self.mapping):
            self.cut_moved.emit(min(max(mapping.to_values(now.x(), 0)[0], 0), mapping.limits[0][1]))
        else:
            super().drag(start, last, now, event)

    def paint_over(self, painter: QPainter, mapping: AxesTransform) -> None:
        if self.cut is None:
            return
        theme, box = theme_of(self), QRectF(*mapping.box)
        across = mapping.to_pixels(self.cut, 0)[0]
        painter.setPen(QPen(QColor(theme.accent), 1.6, Qt.PenStyle.DashLine))
        painter.drawLine(QPointF(across, box.top()), QPointF(across, box.bottom()))
        text = readable(self.cut, 3)
        width = painter.fontMetrics().horizontalAdvance(text) + 14
        grip = QRectF(across - width / 2, box.top() - 8, width, 18)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.accent))
        painter.drawRoundedRect(grip, 9, 9)
        painter.setPen(QColor(theme.paper))
        painter.drawText(grip, Qt.AlignmentFlag.AlignCenter, text)

    def _is_on_cut(self, place: QPointF) -> bool:
        if self.cut is None or not (mapping := self.mapping):
            return False
        return abs(mapping.to_pixels(self.cut, 0)[0] - place.x()) <= _GRIP


class DendrogramWidget(FigureWidget):
    canvas: _CutCanvas

    def __init__(self, view: Dendrogram) -> None:
        super().__init__(view.title, _CutCanvas())
        self.view, self.merges = view, DendrogramLayout(view)
        names = [_("Row number"), *view.data.names]
        self.labels = add_choice(self.controls, _("Leaves"), names, naming_column(view.data) + 1)
        self.clusters = QSpinBox(minimum=self.merges.fewest, maximum=self.merges.leaves)
        self.clusters.setValue(view.clusters)
        tip = _("Run again with this number of clusters")
        self.use_button = tool_button(
            _("Use this cut"), tip, lambda: self.cut_chosen.emit(self.clusters.value())
        )
        self.controls.addStretch(1)
        add_labelled(self.controls, _("Clusters"), self.clusters)
        self.controls.addWidget(self.use_button)
        self.labels.currentIndexChanged.connect(self._redraw)
        self.clusters.valueChanged.connect(self._recut)
        self.canvas.cut_moved.connect(self._move_cut)
        self.canvas.clicked.connect(self._open_branch)
        self.hint.setText(_("Drag the cut, scroll to zoom, click a join for its rows"))
        self._recut()

    def saved_drawing(self) -> Drawing:
        return self._drawing(cut=True)

    def saved_size(self) -> tuple[int, int]:
        """Tall enough to name every leaf, within reason."""
        width, height = super().saved_size()
        named = self.canvas.zoom is None and self.merges.leaves <= _MAX_SAVED_LEAF_NAMES
        return width, max(height, (self.merges.leaves * 14 + 100) * named)

    def _drawing(self, cut: bool) -> Drawing:
        column = self.labels.currentIndex() - 1
        return partial(draw_dendrogram, self.merges, self.clusters.value(), column, cut=cut)

    def _redraw(self) -> None:
        self.canvas.show_drawing(self._drawing(cut=False), same_axes=True)

    def _recut(self) -> None:
        is_whole = self.merges.fewest == 1
        self.canvas.cut = self.merges.cut_height(self.clusters.value()) if is_whole else None
        self.use_button.setEnabled(self.clusters.value() != self.view.clusters)
        self._redraw()

    def _move_cut(self, height: float) -> None:
        self.clusters.setValue(self.merges.clusters_at(height))
        self.canvas.cut = height
        self.canvas.update()

    def _open_branch(self, hit: Hit | None) -> None:
        if hit:
            data, rows = self.view.data, self.merges.rows_under(hit.item)
            self.open_rows(lambda: data.take(rows), _("Rows of a branch"))
