"""Text laid out as boxes on a baseline, which Qt paints at any size and never reads as markup."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from PySide6.QtCore import QEvent, QPointF, QSize
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from algorithms.core.formats import shortened
from algorithms.core.messages import Translatable
from workbench.drawing.palette import Theme
from workbench.widgets.views.controls import theme_of

_LONGEST_TEXT = 2_000
# Chinese breaks after any character, but not before a closing mark. A long name breaks anywhere.
_WORD = re.compile(r"(?:[（“]?[一-鿿]|[^\s一-鿿（“]{1,24}|\S)[，。：；、？！）”]* *| +")


@dataclass(frozen=True)
class Box:
    width: float
    above: float  # the baseline
    below: float
    draw: Callable[[QPainter], object] = lambda _painter: None  # from the baseline's left end

    @property
    def height(self) -> float:
        return self.above + self.below

    def paint(self, painter: QPainter, x: float, baseline: float) -> None:
        painter.save()
        painter.translate(x, baseline)
        self.draw(painter)
        painter.restore()

    def fitted(self, width: float, height: float = math.inf) -> "Box":
        """Made smaller, if it must be."""
        factor = min(width / max(self.width, 1), height / max(self.height, 1))
        if factor >= 1:
            return self

        def draw(painter: QPainter) -> None:
            painter.scale(factor, factor)
            self.draw(painter)

        return Box(self.width * factor, self.above * factor, self.below * factor, draw)


@dataclass(frozen=True)
class Lettering:
    family: QFont
    size: float  # in pixels
    theme: Theme
    bold: bool = False
    colour: str = ""  # if not that of the theme's text

    @cached_property
    def font(self) -> QFont:
        font = QFont(self.family)
        font.setPixelSize(max(1, round(self.size)))
        font.setBold(self.bold)
        font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
        return font

    @cached_property
    def metrics(self) -> QFontMetricsF:
        return QFontMetricsF(self.font)

    @cached_property
    def ink(self) -> QColor:
        return QColor(self.colour or self.theme.ink)

    def times(self, factor: float) -> "Lettering":
        return replace(self, size=self.size * factor)

    def text(self, text: str) -> Box:
        def draw(painter: QPainter) -> None:
            painter.setFont(self.font)
            painter.setPen(self.ink)
            painter.drawText(QPointF(), text)

        return Box(self.metrics.horizontalAdvance(text), 0.92 * self.size, 0.24 * self.size, draw)

    def words(self, text: Translatable) -> list[Box]:
        line = re.sub(r"\s", " ", shortened(str(text), _LONGEST_TEXT))
        return list(map(self.text, _WORD.findall(line)))

    def paragraph(self, text: Translatable, width: float) -> Box:
        return flowed(self.words(text), width, 0.15 * self.size)


def placed(parts: Sequence[tuple[Box, float, float]]) -> Box:
    """Each box with its distance across, and that of its baseline down."""

    def draw(painter: QPainter) -> None:
        for box, x, y in parts:
            box.paint(painter, x, y)

    return Box(
        max((x + box.width for box, x, _y in parts), default=0),
        max((box.above - y for box, _x, y in parts), default=0),
        max((box.below + y for box, _x, y in parts), default=0),
        draw,
    )


def beside(boxes: Iterable[Box], gap: float = 0) -> Box:
    parts, x = [], 0.0
    for box in boxes:
        parts.append((box, x, 0.0))
        x += box.width + gap
    return placed(parts)


def stacked(boxes: Iterable[Box], gap: float = 0) -> Box:
    """Its baseline is its top."""
    parts, y = [], 0.0
    for box in (each for each in boxes if each.height):
        parts.append((box, 0.0, y + box.above))
        y += box.height + gap
    return placed(parts)


def flowed(
    boxes: Iterable[Box], width: float, leading: float, *, gap: float = 0, indent: float = 0
) -> Box:
    """In as many lines as they need, of which all but the first are indented."""
    lines: list[list[Box]] = [[]]
    used = 0.0
    for box in boxes:
        if lines[-1] and used + box.width > width + 0.01:
            lines.append([Box(indent, 0, 0)] if indent else [])
            used = indent
        lines[-1].append(box.fitted(max(width - used, 1)))
        used += box.width + gap
    return stacked((beside(line, gap) for line in lines), leading)


class BoxWidget(QWidget):
    """As tall as its `box` is at its width."""

    def __init__(self) -> None:
        super().__init__()
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self._boxes: dict[int, Box] = {}

    def box(self, lettering: Lettering, width: float) -> Box:
        raise NotImplementedError

    def refresh(self) -> None:
        self._boxes = {}
        self.updateGeometry()
        self.update()

    def laid_out(self, width: int) -> Box:
        if width not in self._boxes:
            lettering = Lettering(self.font(), QFontInfo(self.font()).pixelSize(), theme_of(self))
            self._boxes = dict(list(self._boxes.items())[-3:])
            self._boxes[width] = self.box(lettering, max(width - 2, 1))
        return self._boxes[width]

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self.laid_out(width).height) + 4

    def sizeHint(self) -> QSize:
        return QSize(120, 0)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.PaletteChange):
            self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.laid_out(self.width())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            box.paint(painter, 1, box.above + 2)
