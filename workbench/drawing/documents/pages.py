"""A document set by Qt as strips of text, which are then dealt onto A4 pages.

Qt's own text documents strand headings, and ignore the widths given to a table's columns.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontInfo,
    QFontMetricsF,
    QGuiApplication,
    QImage,
    QPainter,
    QPen,
    QRawFont,
    QTextLayout,
    QTextOption,
)

from workbench.drawing.documents import layout
from workbench.drawing.documents.blocks import (
    Block,
    Document,
    Figure,
    Heading,
    Items,
    Label,
    Monospaced,
    PageBreak,
    Paragraph,
    Style,
    Tabular,
    full_caption,
    labelled,
)
from workbench.drawing.fonts import CHINESE_FAMILIES, FIXED_WIDTH_FAMILIES, LATIN_FAMILIES
from workbench.drawing.palette import LIGHT

DOTS = 10  # to a point: Qt's fonts come in whole pixels
_ROOM = layout.PAGE_HEIGHT - 2 * layout.MARGIN
_LEFT, _RIGHT, _CENTRE = 0.0, 1.0, 0.5
_LIST_INDENT, _CELL_MARGIN = 22.0, 1.0
_MOST_LINES_IN_A_ROW = 20  # a taller row of a table goes on in another


@dataclass(frozen=True)
class _Look:
    """In points."""

    size: float = layout.BODY_SIZE
    above: float = 4
    bold: bool = False
    side: float = _LEFT
    indent: float = 0
    colour: str = LIGHT.ink
    with_next: bool = False
    fixed_width: bool = False
    spacing: float = 1.45

    @property
    def line_height(self) -> float:
        return self.size * self.spacing


_HEADINGS = {
    level: _Look(size, above, bold=True, with_next=True)
    for level, size, above in ((1, 14, 14), (2, 12, 11), (3, layout.BODY_SIZE, 8))
}
_PARAGRAPHS = {
    Style.BODY: _Look(above=6),
    Style.ASIDE: _Look(layout.SMALL_SIZE, colour=LIGHT.muted),
    Style.LABEL: _Look(layout.SMALL_SIZE, 6, colour=LIGHT.muted, with_next=True),
    Style.STEP: _Look(above=9, bold=True, with_next=True),
    Style.FORMULA: _Look(above=2, indent=14),
}
_CAPTION = _Look(layout.SMALL_SIZE, 2, side=_CENTRE)
_CELL = _Look(layout.SMALL_SIZE, spacing=1.3)


@dataclass(frozen=True)
class Strip:
    """What is never cut by the end of a page. It paints itself below the painter's origin."""

    height: float
    paint: Callable[[QPainter], None]
    above: float = 0  # dropped at the top of a page
    with_next: bool = False
    header: "Strip | None" = None  # repeated when this strip starts a page


class _Line(NamedTuple):
    text: QTextLayout
    number: int
    look: _Look

    def paint(self, left: float, top: float, width: float, painter: QPainter) -> None:
        line, look = self.text.lineAt(self.number), self.look
        x = left * DOTS + (width * DOTS - line.naturalTextWidth()) * look.side
        baseline = top + look.line_height / 2 + 0.36 * look.size
        painter.setPen(QColor(look.colour))
        line.draw(painter, QPointF(x, baseline * DOTS - line.ascent()))


def pages_of(document: Document) -> list[list[Strip]]:
    # Fonts need an application. Off the screen it needs no display and gets no icon in the Dock,
    # but on Windows it would find no fonts there.
    if QGuiApplication.instance() is None:
        QGuiApplication(["pukeko", *["-platform", "offscreen"] * (sys.platform != "win32")])
    document = document.printable()
    facts = (f"{label} {value or '_' * 12}" for label, value, _key in document.fields)
    strips = list(_text(document.title, _Look(18, bold=True, side=_CENTRE)))
    strips += _text("\u2003 ".join(f.replace(" ", "\xa0") for f in facts), _Look(side=_CENTRE))
    pages: list[list[Strip]] = []
    for block, label in labelled(document.blocks):
        if isinstance(block, PageBreak):
            pages += _dealt(strips)
            strips = []
        strips += _strips(block, label)
    return [*pages, *_dealt(strips)] or [[]]


def paint_page(painter: QPainter, pages: Sequence[Sequence[Strip]], number: int) -> None:
    """The painter's unit is a point divided by DOTS."""
    painter.save()
    painter.translate(layout.MARGIN * DOTS, layout.MARGIN * DOTS)
    [foot] = _lines(f"{number + 1} / {len(pages)}", _CAPTION, layout.TEXT_WIDTH)
    foot.paint(0, _ROOM + layout.MARGIN / 3, layout.TEXT_WIDTH, painter)
    for strip in pages[number]:
        painter.translate(0, strip.above * DOTS)
        strip.paint(painter)
        painter.translate(0, strip.height * DOTS)
    painter.restore()


def shaped_fonts(letters: str) -> list[QRawFont]:
    """The fonts that Qt finds for these letters."""
    lines = _lines(letters, _Look(), 1e6)
    return [run.rawFont() for line in lines for run in line.text.lineAt(line.number).glyphRuns()]


def _dealt(strips: Sequence[Strip]) -> list[list[Strip]]:
    needs = [strip.above + strip.height for strip in strips]
    for place in reversed(range(len(strips) - 1)):
        if strips[place].with_next and needs[place] + needs[place + 1] <= _ROOM:
            needs[place] += needs[place + 1]
    pages: list[list[Strip]] = []
    used = _ROOM
    for strip, need in zip(strips, needs, strict=True):
        if not pages or used + need > _ROOM:
            first = [strip.header, strip] if strip.header else [strip]
            pages.append([replace(each, above=0) for each in first])
            used = sum(each.height for each in first)
        else:
            pages[-1].append(strip)
            used += strip.above + strip.height
    return pages


def _strips(block: Block, label: Label | None) -> Iterator[Strip]:
    match block:
        case Heading(text, level):
            yield from _text(text, _HEADINGS[level])
        case Paragraph(text, style):
            yield from _text(text, _PARAGRAPHS[style])
        case Items(items, numbered):
            for number, item in enumerate(items, 1):
                yield from _item(f"{number}." if numbered else "•", item)
        case Monospaced(text):
            look = _Look(layout.monospaced_size(text), fixed_width=True, spacing=1.25)
            yield from _text(text.expandtabs(), look)
        case Tabular():
            if label:
                above = replace(_CAPTION, above=8, with_next=True)
                yield from _text(full_caption(block, label), above)
            yield from _table(block, 2 if label else 8)
        case Figure(png):
            width, height = layout.figure_size(block)
            box = _box((layout.TEXT_WIDTH - width) / 2, width, height)
            yield Strip(height, partial(_paint_picture, png, box), 8, label is not None)
            yield from _text(full_caption(block, label), _CAPTION)


def _text(text: str, look: _Look) -> Iterator[Strip]:
    width = layout.TEXT_WIDTH - look.indent
    lines = _lines(text, look, width)
    for place, line in enumerate(lines):
        # No page ends with a paragraph's first line, or starts with its last.
        stays = look.with_next or (len(lines) > 1 and place in (0, len(lines) - 2))
        paint = partial(line.paint, look.indent, 0, width)
        yield Strip(look.line_height, paint, 0 if place else look.above, stays)


def _item(marker: str, text: str) -> Iterator[Strip]:
    first, *rest = _text(text or " ", _Look(above=2, indent=_LIST_INDENT))
    [mark] = _lines(marker, _Look(side=_RIGHT), layout.TEXT_WIDTH)

    def paint(painter: QPainter) -> None:
        mark.paint(0, 0, _LIST_INDENT - 5, painter)
        first.paint(painter)

    yield from (replace(first, paint=paint), *rest)


def _table(table: Tabular, above: float) -> Iterator[Strip]:
    widths = layout.column_widths(table)
    # The widths allow so much for a digit, so a broad font is set smaller.
    digit = QFontMetricsF(_font(_CELL.size, False, False)).horizontalAdvance("0") / DOTS
    size = _CELL.size * min(1, layout.LETTER / digit) if digit else _CELL.size
    lefts = list(accumulate(widths[:-1], initial=(layout.TEXT_WIDTH - sum(widths)) / 2))

    def row(texts: Iterable[str], shade: str, indent: float, bold: bool) -> Iterator[Strip]:
        cells = []
        for place, (text, left, width) in enumerate(zip(texts, lefts, widths, strict=True)):
            side = _RIGHT if place in table.numeric else _LEFT
            look = replace(_CELL, size=size, bold=bold, side=side)
            move = layout.CELL_PADDING + (0 if place else indent)
            room = width - move - layout.CELL_PADDING
            cells.append((left + move, room, _lines(text, look, room + layout.CELL_PADDING / 2)))
        count = max(1, *(len(lines) for _left, _room, lines in cells))
        for start in range(0, count, _MOST_LINES_IN_A_ROW):
            end = min(start + _MOST_LINES_IN_A_ROW, count)
            height = (end - start) * _CELL.line_height + 2 * _CELL_MARGIN
            part = [(left, room, lines[start:end]) for left, room, lines in cells]
            boxes = [_box(left, width, height) for left, width in zip(lefts, widths, strict=True)]
            yield Strip(height, partial(_paint_row, boxes, shade, part, height))

    header, *more = row(table.headers, LIGHT.grid, 0, True)
    yield replace(header, above=above, with_next=bool(table.rows))
    yield from more
    last = len(table.rows) - 1
    for place, (texts, indent) in enumerate(zip(table.rows, layout.indents(table), strict=True)):
        stays = place < last and (last < layout.SHORT_TABLE or place in (0, last - 1))
        for strip in row(texts, layout.MARKED_SHADE * (place in table.marked), indent, False):
            yield replace(strip, with_next=stays, header=header)


def _paint_row(
    boxes: list[QRectF],
    shade: str,
    cells: list[tuple[float, float, list[_Line]]],
    height: float,
    painter: QPainter,
) -> None:
    painter.setPen(QPen(QColor(LIGHT.rule), 0.5 * DOTS))
    painter.setBrush(QColor(shade) if shade else Qt.BrushStyle.NoBrush)
    painter.drawRects(boxes)
    for left, room, lines in cells:
        top = (height - len(lines) * _CELL.line_height) / 2
        for place, line in enumerate(lines):
            middle = top + (place + 0.5) * _CELL.line_height
            line.paint(left, middle - line.look.line_height / 2, room, painter)


def _paint_picture(png: bytes, box: QRectF, painter: QPainter) -> None:
    picture = QImage.fromData(png)
    if isinstance(painter.device(), QImage):
        # A painter's own shrinking skips pixels, which breaks thin letters.
        size = painter.transform().mapRect(box).size().toSize()
        picture = picture.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
    painter.drawImage(box, picture)


def _box(left: float, width: float, height: float) -> QRectF:
    return QRectF(left * DOTS, 0, width * DOTS, height * DOTS)


def _lines(text: str, look: _Look, width: float) -> list[_Line]:
    font, lines = _font(look.size, look.bold, look.fixed_width), []
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    for paragraph in text.splitlines():
        shaped = QTextLayout(paragraph, font)
        shaped.setTextOption(option)
        shaped.setCacheEnabled(True)
        shaped.beginLayout()
        while (line := shaped.createLine()).isValid():
            line.setLineWidth(width * DOTS)
            lines.append(_Line(shaped, line.lineNumber(), look))
        shaped.endLayout()
    return lines


@cache
def _font(size: float, bold: bool, fixed_width: bool) -> QFont:
    kind = QFontDatabase.SystemFont
    font = QFontDatabase.systemFont(kind.FixedFont if fixed_width else kind.GeneralFont)
    latin = FIXED_WIDTH_FAMILIES if fixed_width else LATIN_FAMILIES
    own, chinese = (
        [name for name in names if QFontDatabase.hasFamily(name)][:1]
        for names in (latin, CHINESE_FAMILIES)
    )
    font.setFamilies([*(own or [QFontInfo(font).family()]), *chinese])
    font.setPixelSize(round(size * DOTS))
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # A substituted glyph, such as "fi" or Noto CJK's Latin digits, would have no letter to search.
    for substitution in ("liga", "clig", "calt", "locl"):
        font.setFeature(QFont.Tag(substitution), 0)
    return font
