"""A tree diagram as one scene item: the nodes in view, or plain blocks when zoomed far out."""

import threading
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen, QTransform
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from workbench.drawing.labels import one_line
from workbench.drawing.palette import LIGHT, Theme, colour
from workbench.drawing.tree import Block, Branch, Caption, Shape, TreeDiagram

_MAX_FULL_NODES = 400
SMALLEST_TEXT = 0.5  # the zoom below which letters are only smudges

_MAX_BLOCKS = 2500
_MAX_DETAILED_BLOCKS = 400  # nodes that get smooth branches and their class mix
_MAX_NAMED_BLOCKS = 60
_NAME_SIZE = 11


class TreeItem(QGraphicsItem):
    def __init__(self, diagram: TreeDiagram) -> None:
        super().__init__()
        self.diagram, self.theme, self.chosen = diagram, LIGHT, -1
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemUsesExtendedStyleOption)

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, *self.diagram.size)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        area = option.exposedRect
        places = self.diagram.within((area.x(), area.y(), area.width(), area.height())).tolist()
        if (
            len(places) > _MAX_FULL_NODES
            or magnification_of(painter.worldTransform()) < SMALLEST_TEXT
        ):
            _paint_overview(painter, self.diagram, places, self.theme)
        else:
            _paint_shapes(painter, self.diagram.shapes(places, self.theme, self.chosen))


def measure(text: str, size: float, bold: bool) -> float:
    return _font(size, bold, threading.get_ident())[1].horizontalAdvance(text)


def magnification_of(transform: QTransform) -> float:
    return min(transform.m11(), transform.m22())


def _paint_overview(
    painter: QPainter, diagram: TreeDiagram, places: list[int], theme: Theme
) -> None:
    """Drawn in the screen's pixels, so that names keep their size and shape at any zoom."""
    view = painter.worldTransform()
    boxes = diagram.boxes * ([view.m11(), view.m22()] * 2) + [view.dx(), view.dy(), 0, 0]
    # The upper levels whole, and some of the rest.
    whole = _MAX_BLOCKS // 2
    places = places[:whole] + places[whole :: len(places) // whole + 1]
    is_detailed = len(diagram.nodes) <= _MAX_DETAILED_BLOCKS
    painter.save()
    painter.resetTransform()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, is_detailed)
    _paint_branches(painter, diagram, boxes, places, theme)
    for place in places:
        _paint_block(
            painter, diagram, diagram.nodes[place], QRectF(*boxes[place]), theme, is_detailed
        )
    _paint_names(painter, diagram, boxes, view.dy(), theme)
    painter.restore()


@lru_cache(maxsize=32)
def _font(size: float, bold: bool, _thread: int) -> tuple[QFont, QFontMetricsF]:
    """A font belongs to the thread that made it."""
    font = QFont()
    font.setPixelSize(round(size))
    font.setBold(bold)
    # Unhinted letters keep their widths at every zoom.
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font, QFontMetricsF(font)


def _paint_shapes(painter: QPainter, shapes: Iterable[Shape]) -> None:
    for shape in shapes:
        match shape:
            case Caption((x, y), text, ink, size, bold):
                painter.setFont(_font(size, bold, threading.get_ident())[0])
                painter.setPen(QColor(ink))
                area = QRectF(x - 200, y - 20, 400, 40)
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
            case Block(box, fill, "", _, 0):
                painter.fillRect(QRectF(*box), QColor(fill))
            case Block(box, fill, outline, thickness, radius):
                painter.setPen(QPen(QColor(outline or fill), thickness))
                painter.setBrush(QColor(fill))
                painter.drawRoundedRect(QRectF(*box), radius, radius)
            case Branch((start, first, second, turn, end), ink, thickness):
                path = QPainterPath(QPointF(*start))
                path.cubicTo(*first, *second, *turn)
                path.lineTo(*end)
                painter.strokePath(path, QPen(QColor(ink), thickness))


def _paint_branches(
    painter: QPainter, diagram: TreeDiagram, boxes: Any, places: list[int], theme: Theme
) -> None:
    places = [place for place in places if diagram.parents[place] >= 0]
    entry, way_out = ([0, 0.5], [1, 0.5]) if diagram.sideways else ([0.5, 0], [0.5, 1])
    above, below = boxes[diagram.parents[places]], boxes[places]
    lines = np.hstack([above[:, :2] + above[:, 2:] * way_out, below[:, :2] + below[:, 2:] * entry])
    painter.setPen(QPen(QColor(theme.tint(theme.ink, 0.35)), 0))
    painter.drawLines([QLineF(*line) for line in lines.tolist()])


def _paint_block(
    painter: QPainter, diagram: TreeDiagram, node: int, box: QRectF, theme: Theme, is_detailed: bool
) -> None:
    """A leaf has its class's colour. An open inner node is grey, over a strip of its class mix."""
    measured = diagram.measured
    box.setSize(box.size().expandedTo(QSizeF(1, 1)))
    if not (diagram.opened[node] and measured.child_counts[node]):
        painter.fillRect(box, QColor(measured.shade(node)))
        return
    painter.fillRect(box, QColor(theme.rule))
    if is_detailed and measured.tree.classes and measured.totals[node] > 0:
        left, tall = box.left(), box.height() / 3
        for code, count in enumerate(measured.tree.counts[node].tolist()):
            wide = box.width() * count / measured.totals[node]
            painter.fillRect(QRectF(left, box.bottom() - tall, wide, tall), QColor(colour(code)))
            left += wide


def _paint_names(
    painter: QPainter, diagram: TreeDiagram, boxes: Any, top: float, theme: Theme
) -> None:
    """Each above its block, unless it would touch another block or a larger node's name."""
    measured, nodes = diagram.measured, np.array(diagram.nodes, dtype=np.intp)
    inner_nodes = np.flatnonzero(measured.child_counts[nodes])
    font = QFont()
    font.setPixelSize(_NAME_SIZE)
    painter.setFont(font)
    painter.setPen(QColor(theme.ink))
    taken, tall, backing = boxes, _NAME_SIZE + 2, QColor(theme.paper)
    backing.setAlphaF(0.8)
    for place in inner_nodes[np.argsort(-measured.totals[nodes[inner_nodes]], kind="stable")][
        :_MAX_NAMED_BLOCKS
    ]:
        name = one_line(measured.tree.labels[nodes[place]], 24)
        wide = painter.fontMetrics().horizontalAdvance(name) + 4
        left = max(boxes[place, 0] + (boxes[place, 2] - wide) / 2, boxes[:, 0].min())
        spot = np.array([left, max(boxes[place, 1] - tall - 1, top), wide, tall])
        touches = (taken[:, :2] < spot[:2] + spot[2:]) & (spot[:2] < taken[:, :2] + taken[:, 2:])
        touches[place] = False
        if not touches.all(axis=1).any():
            taken = np.vstack([taken, spot])
            painter.fillRect(QRectF(*spot), backing)
            painter.drawText(QRectF(*spot), Qt.AlignmentFlag.AlignCenter, name)
