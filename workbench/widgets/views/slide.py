"""One step laid out for a projector, or as a picture to paste. Both are dark on white."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from algorithms.data.dataset import Dataset
from algorithms.views.base import View
from algorithms.views.step import InPlay, Step
from workbench.drawing.documents.blocks import Figure
from workbench.drawing.palette import LIGHT
from workbench.drawing.report.views import STEP, view_blocks
from workbench.widgets.views.boxes import Box, Lettering, flowed, placed, stacked
from workbench.widgets.views.formulas import formulas_box
from workbench.widgets.views.table_boxes import data_box, table_box

# Sizes of type, in pixels on a screen 768 high.
_HEIGHT = 768
_TITLE_SIZES = (32, 28, 24, 20)
_BODY_SIZES = (32, 29, 26, 24, 22, 20, 18, 16)
_DATA_SIZES = (26, 24, 22, 20, 18, 16, 14)
_LEAST_WITH_PICTURE = 22
_FOOTER_SIZE, _MARGIN = 14, 22
_DATA_SHARE, _PICTURE_SHARE = 0.43, 0.36
_MAX_ROWS, _MAX_DATA_ROWS = 16, 24
_PICTURE_ZOOM = 1.45  # a plot is drawn small and enlarged, for the sake of its letters
_COPIED_WIDTH, _COPIED_SIZE, _COPIED_RATIO, _COPIED_ROWS = 720, 17, 2, 60


@dataclass(frozen=True)
class Slide:
    """The places and sizes that all the stages of a step share, so that nothing jumps."""

    data: Dataset | None
    title: Lettering
    title_area: QRectF
    rows: Lettering
    data_area: QRectF
    body: Lettering
    body_area: QRectF
    picture_area: QRectF  # empty if there is no room
    footer: Lettering
    footer_area: QRectF

    @classmethod
    def of(cls, stages: Sequence[Step], data: Dataset | None, font: QFont, size: QSizeF) -> "Slide":
        unit, step = min(size.height(), 0.75 * size.width()) / _HEIGHT, stages[-1]
        margin, plain = _MARGIN * unit, Lettering(font, unit, LIGHT)
        footer = replace(plain.times(_FOOTER_SIZE), colour=LIGHT.muted)
        width, bottom = size.width() - 2 * margin, size.height() - 2 * footer.size
        title, titled = _largest(
            replace(plain, bold=True),
            _TITLE_SIZES,
            lambda own: _tallest(own.paragraph(each.title, width) for each in (stages[0], step)),
            QSizeF(width, 0.13 * size.height()),
        )
        top = 1.7 * margin + min(titled.height, 0.2 * size.height())
        room = QSizeF(_DATA_SHARE * width, bottom - top)
        rows, listed = _largest(
            plain, _DATA_SIZES, lambda own: _data(data, step.lit, own, room.width()), room
        )
        listed = listed.fitted(room.width(), room.height())
        data_area = QRectF(margin, top, listed.width + 1, listed.height + 1)
        left = margin + (listed.width + 1.5 * margin if listed.width else 0)
        area = QRectF(left, top, margin + width - left, bottom - top)

        def fitting(sizes: Sequence[int], height: float) -> tuple[Lettering, Box]:
            return _largest(
                plain,
                sizes,
                lambda own: _tallest(step_body(each, own, area.width()) for each in stages[-2:]),
                QSizeF(area.width(), height),
            )

        least = _PICTURE_SHARE * area.height()
        large = [each for each in _BODY_SIZES if each >= _LEAST_WITH_PICTURE]
        body, worked = fitting(large, area.height() - least)
        picture = area.adjusted(0, worked.height + margin / 2, 0, 0)
        if step.picture is None or worked.height > area.height() - least:
            body, worked = fitting(_BODY_SIZES, area.height())
            picture = QRectF(margin, data_area.bottom() + margin / 2, listed.width, 0)
            picture.setBottom(bottom)
            if step.picture is None or min(picture.height(), picture.width()) < least:
                picture = QRectF()
        title_area = QRectF(margin, margin, width, top - 1.7 * margin + 1)
        below = QRectF(margin, bottom + 0.4 * footer.size, width, 1.4 * footer.size)
        return cls(data, title, title_area, rows, data_area, body, area, picture, footer, below)

    @property
    def unit(self) -> float:
        """The screen's size, where 1024 by 768 is 1."""
        return self.footer.size / _FOOTER_SIZE

    @property
    def whole_area(self) -> QRectF:
        return self.body_area.united(self.data_area)

    def heading(self, stage: Step, footer: str) -> Box:
        title = self.title.paragraph(stage.title, self.title_area.width())
        return _in_areas((title, self.title_area), (self.footer.text(footer), self.footer_area))

    def content(self, stage: Step) -> Box:
        room = _DATA_SHARE * self.title_area.width()
        return _in_areas(
            (_data(self.data, stage.lit, self.rows, room), self.data_area),
            (step_body(stage, self.body, self.body_area.width()), self.body_area),
        )


def step_body(step: Step, lettering: Lettering, width: float, most_rows: int = _MAX_ROWS) -> Box:
    """The tables come first, since the formulas grow downwards as they are revealed."""
    small, gap = lettering.times(0.88), 0.8 * lettering.size
    tables = (table_box(each, small, width, most_rows).fitted(width) for each in step.tables)
    parts = flowed(tables, width, gap, gap=gap), formulas_box(step.formulas, lettering, width)
    return stacked(parts, gap)


def picture_image(view: View | None, room: QSizeF, unit: float = 1.0) -> QImage:
    """Null for a view that is no picture. It uses matplotlib, so it runs on the render thread."""
    zoom = _PICTURE_ZOOM * unit
    size = max(round(room.width() / zoom), 200), max(round(room.height() / zoom), 160)
    blocks = [] if view is None else view_blocks(view, replace(STEP, size=size), numbered=False)
    return next((QImage.fromData(x.png) for x in blocks if isinstance(x, Figure)), QImage())


def image_box(image: QImage, width: float, height: float) -> Box:
    """No larger than its own pixels."""

    def draw(painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(0, 0, image)

    return Box(image.width(), 0, image.height(), draw).fitted(width, height)


def copied_picture(step: Step) -> QImage:
    """The step's own picture for `step_image`, on the render thread."""
    return picture_image(step.picture, QSizeF(_COPIED_WIDTH, 420))


def step_image(step: Step, picture: QImage, font: QFont) -> QImage:
    plain, margin = Lettering(font, _COPIED_SIZE, LIGHT), _COPIED_SIZE
    parts = (
        replace(plain, bold=True).paragraph(step.title, _COPIED_WIDTH),
        step_body(step, plain, _COPIED_WIDTH, _COPIED_ROWS),
        image_box(picture, _COPIED_WIDTH * 0.7, 360),
    )
    box = stacked(parts, margin)
    wide, tall = (math.ceil((x + 2 * margin) * _COPIED_RATIO) for x in (box.width, box.height))
    image = QImage(wide, tall, QImage.Format.Format_RGB32)
    image.fill(QColor(LIGHT.paper))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(_COPIED_RATIO, _COPIED_RATIO)
        box.paint(painter, margin, margin)
    return image


def _data(data: Dataset | None, lit: InPlay | None, lettering: Lettering, width: float) -> Box:
    return data_box(data, lit, lettering, width, _MAX_DATA_ROWS)


def _largest(
    unit: Lettering, sizes: Sequence[int], make: Callable[[Lettering], Box], room: QSizeF
) -> tuple[Lettering, Box]:
    """The first size at which it fits, or else the last."""
    made = cache(lambda size: make(unit.times(size)))

    def fits(size: int) -> bool:
        return made(size).width <= room.width() + 1 and made(size).height <= room.height()

    size = sizes[bisect_left(sizes[:-1], True, key=fits)]
    return unit.times(size), made(size)


def _tallest(boxes: Iterable[Box]) -> Box:
    return max(boxes, key=lambda box: box.height)


def _in_areas(*parts: tuple[Box, QRectF]) -> Box:
    fitted = ((box.fitted(area.width(), area.height()), area) for box, area in parts)
    return placed([(box, area.left(), area.top() + box.above) for box, area in fitted])
