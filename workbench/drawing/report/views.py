"""Any view as HTML, with its pictures inside it."""

import base64
import struct
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from html import escape

from algorithms.core import progress
from algorithms.core.formats import readable
from algorithms.core.messages import Message, Translatable, _
from algorithms.views.base import Alternatives, Panels, Text, View
from algorithms.views.plot import Plot, ThresholdCurves
from algorithms.views.step import Step
from algorithms.views.table import Rows, Table
from workbench.drawing.grid import Grid, NumberColumn, table_html
from workbench.drawing.palette import LIGHT
from workbench.drawing.rendering import EXPORT_RATIO, Size, figure_bytes
from workbench.drawing.report.pictures import PAGE, SIZE, initial_drawing

MAX_COLUMNS = 12  # in one table; more continue below it
MAX_COLUMNS_IN_ALL = 45
MAX_ALTERNATIVES = 4
MAX_TEXT_LINES = 1500
MAX_STEP_PICTURES = 12
_PNG_SIZE_AT = 16
_PAIR_GAP = 12
_LETTERS_ACROSS, _CELL_MARGIN = 88, 2  # of a printed page, in letters


@dataclass(frozen=True)
class ViewLimits:
    """How large one view may be."""

    size: Size
    whole_rows: int  # a table no longer than this is shown whole
    some_rows: int  # and this many rows stand for a longer one


RESULT = ViewLimits(SIZE, 60, 20)
STEP = ViewLimits((440, 300), 200, 200)
BRIEF_STEP = ViewLimits((440, 300), 30, 7)


def tagged(tag: str, words: Translatable, kind: str = "") -> str:
    """Every text passes through here, so users' text stays text."""
    opening = f'<{tag} class="{kind}">' if kind else f"<{tag}>"
    text = escape(str(words))
    return opening + (text if tag == "pre" else text.replace("\n", "<br>")) + f"</{tag}>"


def view_html(view: View, limits: ViewLimits = RESULT) -> str:
    return "\n".join(_parts(view, limits))


def steps_html(steps: Sequence[Step], first_number: int = 1, limits: ViewLimits = STEP) -> str:
    """A picture is shown when it changes; of many changes, some evenly spaced and the last."""
    pictures = [None, *(step.picture for step in steps)]
    changes = [i for i, step in enumerate(steps) if step.picture not in (None, pictures[i])]
    pictured = set(changes[:: -(len(changes) // (MAX_STEP_PICTURES + 1) + 1)])
    parts = []
    for place, step in enumerate(steps):
        progress.report(Message("Writing the working"), place / len(steps))
        parts.append(tagged("p", f"{place + first_number}. {step.title}", "step"))
        parts += [tagged("p", formula, "formula") for formula in step.formulas]
        parts += [view_html(table, limits) for table in step.tables]
        if place in pictured and step.picture is not None:
            parts.append(view_html(step.picture, limits))
    return "\n".join(parts)


def page_html(title: Translatable, parts: Iterable[str]) -> str:
    """A whole page, which may load nothing and run nothing."""
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    head = [
        '<!DOCTYPE html>\n<html><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"{tagged('title', title)}<style>{_STYLE}</style></head><body>",
    ]
    return "\n".join([*head, tagged("h1", title), *parts, "</body></html>\n"])


def _parts(view: View, limits: ViewLimits) -> Iterator[str]:
    match view:
        case Step():
            yield steps_html([view])
        case Text():
            lines = view.body.splitlines()
            yield _caption(view)
            # The end of Weka's text has the scores, so a long one loses its middle.
            if (extra := len(lines) - MAX_TEXT_LINES) > 0:
                note = _("[{count} lines left out]", count=extra)
                lines[MAX_TEXT_LINES // 2 : -MAX_TEXT_LINES // 2] = [note]
            yield tagged("pre", "\n".join(lines))
        case Table() | Rows():
            yield _caption(view)
            grid = Grid.of_table(view) if isinstance(view, Table) else _rounded_data(view)
            yield from _tables(grid, limits)
        case Panels():
            yield from _several(view.views, limits)
        case Alternatives():
            others = [other for place, other in enumerate(view.views) if place != view.first]
            shown = [*view.views[view.first : view.first + 1], *others][:MAX_ALTERNATIVES]
            titled = [replace(each, title=f"{view.title}: {each.title}") for each in shown]
            yield from _several(titled, limits)
            yield from _left_out(MAX_ALTERNATIVES, len(view.views), _("{shown} of {count} shown"))
        case _:
            if image := _image(view, limits.size):
                yield from (_caption(view), f"<p>{image}</p>")


def _several(views: Sequence[View], limits: ViewLimits) -> Iterator[str]:
    """Plain plots go two to a line."""
    if len(views) < 2 or not all(isinstance(view, Plot | ThresholdCurves) for view in views):
        for view in views:
            yield from _parts(view, limits)
        return
    size = (PAGE[0] // 2 - _PAIR_GAP, limits.size[1] * 3 // 4)
    for start in range(0, len(views), 2):
        pair = views[start : start + 2]
        yield tagged("p", "  |  ".join(str(view.title) for view in pair), "caption")
        yield f"<p>{' '.join(_image(view, size) for view in pair)}</p>"


def _rounded_data(view: Rows) -> Grid:
    """A filter leaves 16 digits, which would make the table wider than the page."""
    grid, to_text = Grid.of_data(view.data), partial(readable, decimals=6)
    shown = [
        NumberColumn(c.values, to_text) if type(c) is NumberColumn else c
        for c in grid.columns[:MAX_COLUMNS_IN_ALL]
    ]
    return replace(grid, columns=shown)


def _caption(view: View) -> str:
    return tagged("p", view.title, "caption") if str(view.title) else ""


def _left_out(shown: int, count: int, template: str) -> Iterator[str]:
    if shown < count:
        yield tagged("p", template.format(shown=shown, count=count), "aside")


def rows_shown(length: int, marked: Collection[int], limits: ViewLimits) -> Sequence[int]:
    """Of a long table: the rows round a lone marked one, or the first and the marked ones."""
    if length <= limits.whole_rows:
        return range(length)
    count = limits.some_rows
    start = min(max(min(marked) - count // 2, 0), length - count) if len(marked) == 1 else 0
    return sorted({*range(start, start + count), *sorted(marked)[:count]})


def _tables(grid: Grid, limits: ViewLimits) -> Iterator[str]:
    rows = rows_shown(grid.length, grid.marked, limits)
    for kept in _column_parts(grid, rows):
        headers, columns = ([*whole[:1], *whole[kept]] for whole in (grid.headers, grid.columns))
        yield table_html(replace(grid, headers=headers, columns=columns), rows)
    yield from _left_out(len(rows), grid.length, _("{shown} of {count} rows"))
    yield from _left_out(MAX_COLUMNS_IN_ALL, len(grid.headers), _("{shown} of {count} columns"))


def _column_parts(grid: Grid, rows: Sequence[int]) -> Iterator[slice]:
    """Runs of columns that fit the page, beside the first one, with no word broken."""

    def width(place: int) -> int:
        texts = [str(grid.headers[place]), *map(grid.columns[place].text, rows)]
        words = " ".join(texts).encode("ascii", "replace").replace(b"?", b" ").split()
        return max([4, *map(len, words)]) + _CELL_MARGIN  # Chinese may break anywhere

    start, used, end = 1, 0, min(len(grid.columns), MAX_COLUMNS_IN_ALL)
    room = _LETTERS_ACROSS - (width(0) if grid.columns else 0)
    for place in range(1, end):
        needed = width(place)
        if used and (used + needed > room or place - start == MAX_COLUMNS - 1):
            yield slice(start, place)
            start, used = place, 0
        used += needed
    yield slice(start, end)


def _image(view: View, size: Size) -> str:
    if not (picture := initial_drawing(view, size)):
        return ""
    png = figure_bytes(*picture, "png")
    wide, tall = (side / EXPORT_RATIO for side in struct.unpack_from(">II", png, _PNG_SIZE_AT))
    content = base64.b64encode(png).decode()
    scale = min(1, PAGE[0] / wide, PAGE[1] / tall)
    return (
        f'<img alt="{escape(str(view.title))}" width="{wide * scale:.0f}" '
        f'height="{tall * scale:.0f}" src="data:image/png;base64,{content}">'
    )


_CHINESE = '"Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC"'
_STYLE = f"""
body {{ font-family: "Segoe UI", "Helvetica Neue", "Noto Sans", "DejaVu Sans", {_CHINESE},
  sans-serif;
  font-size: 12px; color: {LIGHT.ink}; background: {LIGHT.paper}; }}
html {{ max-width: 860px; margin: auto; padding: 0 16px; }}
@media screen {{ html {{ zoom: 1.15; }} }}
th, td {{ padding-left: 6px; padding-right: 6px; }}
h2 {{ color: {LIGHT.accent}; margin-top: 26px; }}
h3 {{ margin-top: 18px; }}
p {{ margin-top: 6px; margin-bottom: 6px; }}
table {{ font-size: 11px; margin-top: 4px; margin-bottom: 8px; }}
pre, .command {{ font-family: Consolas, Menlo, "DejaVu Sans Mono", {_CHINESE}, monospace;
  font-size: 10px; white-space: pre-wrap; }}
img {{ max-width: 100%; object-fit: contain; }}
.caption {{ font-size: 12px; color: {LIGHT.muted}; margin-top: 12px; margin-bottom: 2px; }}
.aside {{ font-size: 11px; color: {LIGHT.muted}; }}
.step {{ font-weight: bold; margin-top: 14px; }}
.formula {{ margin: 2px 0 2px 18px; }}
"""
