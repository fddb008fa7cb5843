"""Sizes on an A4 page, in points, which the writers share."""

import re
from collections.abc import Iterable

from algorithms.views.printing import display_width
from workbench.drawing.documents.blocks import Figure, Tabular
from workbench.drawing.palette import LIGHT

PAGE_WIDTH, PAGE_HEIGHT, MARGIN = 595.3, 841.9, 57.0
TEXT_WIDTH = PAGE_WIDTH - 2 * MARGIN
BODY_SIZE, SMALL_SIZE = 10.5, 9.0
CELL_PADDING = 4.0
LONGEST_WORD = 24  # a longer one may be broken
SHORT_TABLE = 8  # rows, which stay on one page
MARKED_SHADE = LIGHT.tint(LIGHT.accent, 0.16)

_POINTS_PER_PIXEL = 0.75
_FIGURE_HEIGHT = PAGE_HEIGHT - 2 * MARGIN - 80  # leaves room for a heading and the caption
LETTER = 0.53 * SMALL_SIZE  # a digit and a little; a Chinese character counts as two
_BROAD_LETTERS = re.compile("[A-Zmw%@&]")
_WORD = re.compile(r"[^\s\u2e80-\uffff]+")  # Chinese may break anywhere
FEW_LETTERS = 10  # a cell this short is not wrapped
_MONOSPACED_LETTER, _SMALLEST_MONOSPACED = 0.61, 5.5
_INDENT, _DEEPEST_INDENT = 11.0, 200.0


def figure_size(figure: Figure, room: float = TEXT_WIDTH) -> tuple[float, float]:
    scale = min(_POINTS_PER_PIXEL, room / figure.width, _FIGURE_HEIGHT / figure.height)
    return figure.width * scale, figure.height * scale


def monospaced_size(text: str, room: float = TEXT_WIDTH) -> float:
    """Small enough that lines of figures stay whole. Lines that no size would fit are wrapped."""
    most = room / _MONOSPACED_LETTER
    widths = (w for w in map(display_width, text.splitlines()) if w <= most / _SMALLEST_MONOSPACED)
    return min(int(2 * most / max(1, *widths, 1)) / 2, 8.5)


def indents(table: Tabular) -> list[float]:
    """Of each row's first cell."""
    step = min(_INDENT, _DEEPEST_INDENT / max(1, *table.indents, 1))
    return [level * step for level in table.indents] or [0.0] * len(table.rows)


def least_width(texts: Iterable[str]) -> float:
    """Of a column in which no word is broken, and no long text is wrapped to a thread."""
    least = 2 * LETTER
    for text in texts:
        words = (word[:LONGEST_WORD] for word in _WORD.findall(text))
        some = min(_width(text), max(FEW_LETTERS * LETTER, _width(text) / 4), TEXT_WIDTH / 4)
        least = max(least, some, *map(_width, words))
    return least + 2 * CELL_PADDING


def column_widths(table: Tabular, room: float = TEXT_WIDTH) -> list[float]:
    """Each column gets what it needs unwrapped, if there is room. Headers are wrapped first."""
    least, body, whole = [], [], []
    for place, (header, *cells) in enumerate(zip(table.headers, *table.rows, strict=True)):
        moves = indents(table) if place == 0 else [0.0] * len(cells)
        widest = max(map(sum, zip(map(_width, cells), moves, strict=True)), default=0.0)
        least.append(least_width([header, *cells]) + max(moves, default=0))
        body.append(max(least[-1], min(widest + 2 * CELL_PADDING, room)))
        whole.append(max(body[-1], 1.05 * _width(header) + 2 * CELL_PADDING))
    if sum(whole) <= room:
        return whole
    if sum(least) >= room:
        return [width * room / sum(least) for width in least]
    lows, highs = (body, whole) if sum(body) <= room else (least, body)
    share = (room - sum(lows)) / (sum(highs) - sum(lows))
    return [low + (high - low) * share for low, high in zip(lows, highs, strict=True)]


def _width(text: str) -> float:
    return LETTER * (display_width(text) + 0.55 * len(_BROAD_LETTERS.findall(text)))
