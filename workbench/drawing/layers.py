"""How each layer of a Plot is painted, and what it says under the pointer."""

from dataclasses import dataclass
from functools import singledispatch
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import FancyArrowPatch
from matplotlib.patheffects import withStroke

from algorithms.core.formats import readable
from algorithms.core.messages import Translatable
from algorithms.data.attribute import Attribute, Kind
from algorithms.views.plot import (
    Bars,
    Guide,
    Heat,
    Layer,
    Line,
    Links,
    Plot,
    Points,
    Regions,
    drawable,
)
from workbench.drawing.fonts import SMALL, text_width
from workbench.drawing.frame import Hit
from workbench.drawing.labels import elided, one_line
from workbench.drawing.palette import WRONG, Theme, colour
from workbench.drawing.points import Cloud, group_colours, marker_area
from workbench.drawing.sheet import Ramp, Sheet

_MOST_TEXTS = 150
_MOST_NUMBERED = 30
_NUMBERED_AREA = 250
_MOST_ARROWS = 200
_MOST_BARS = 3000
_DATES, _TIMES = Attribute("", Kind.DATE), Attribute.time("")


@dataclass(frozen=True)
class Stage:
    sheet: Sheet
    plot: Plot
    bases: dict[Layer, Any]
    ramp: Ramp | None

    def reading(self, heading: Translatable, x: float, y: float) -> str:
        """A tip that gives a place in the axes' own terms."""
        lines = [one_line(heading)]
        for axis, value in ((self.plot.x, float(x)), (self.plot.y, float(y))):
            named = -0.5 < value < len(axis.ticks) - 0.5
            spell = (_TIMES if axis.times else _DATES).text if axis.dates else readable
            text = one_line(axis.ticks[round(value)]) if named else spell(value)
            if not axis.hidden:
                lines.append(f"{one_line(axis.label)}: {text}".removeprefix(": "))
        return "\n".join(filter(None, lines))

    def colours(self, layer: Points | Bars, count: int) -> Any:
        if layer.groups:
            return group_colours(layer.groups.codes)
        return np.tile(to_rgba(pen_of(layer, self.plot, self.sheet.theme)), (count, 1))


def pen_of(layer: Layer, plot: Plot, theme: Theme) -> str:
    """Without a colour, lone marks take the first, and bars behind other layers are pale."""
    if layer.colour is None and isinstance(layer, Points | Bars):
        if all(other is layer or other.colour is None for other in plot.layers):
            return (
                colour(0) if isinstance(layer, Bars) or len(plot.layers) == 1 else theme.pen(None)
            )
        if isinstance(layer, Bars):
            return theme.tint(theme.ink, 0.2)
    return theme.pen(layer.colour)


@singledispatch
def paint(layer: Layer, stage: Stage) -> None:
    raise NotImplementedError(type(layer).__name__)


def _name_of(layer: Points | Bars, index: int) -> Translatable:
    if not layer.groups:
        return layer.name
    code = int(layer.groups.codes[index])
    return layer.groups.ungrouped if code < 0 else layer.groups.labels[code]


@paint.register
def _points(layer: Points, stage: Stage) -> None:
    cloud = Cloud(stage.sheet, layer.x, layer.y)
    if stage.ramp and layer.shades is not None:
        rgba = stage.ramp(drawable(layer.shades))
    else:
        rgba = stage.colours(layer, len(layer.x))
    rgba[:, 3] = 1 if layer.texts else 0.85
    areas: Any = np.full(len(layer.x), marker_area(len(cloud.rows)))
    if layer.sizes is not None:
        sizes = np.nan_to_num(drawable(layer.sizes)).clip(0)
        areas *= 0.35 + 2.9 * sizes / (sizes.max(initial=0) or 1)
    # Numbers are written on their points, where no doubt arises about whose they are.
    numbered = 0 < len(cloud.rows) <= _MOST_NUMBERED and _are_numbers(layer.texts)
    cloud.draw(rgba, np.maximum(areas, _NUMBERED_AREA) if numbered else areas)
    if numbered:
        for row in cloud.rows.tolist():
            place = stage.sheet.mapping.to_pixels(layer.x[row], layer.y[row])
            stage.sheet.write(
                *place, str(layer.texts[row]), color=_ink_on(rgba[row]), size=9, ha="center"
            )
    elif layer.texts:
        _write_beside(stage.sheet, layer, cloud.rows, areas)

    def describe(row: int) -> str:
        if layer.tips:
            return str(layer.tips[row])
        heading = layer.texts[row] if layer.texts else _name_of(layer, row)
        if layer.shades is not None:
            heading = f"{heading}: {readable(float(layer.shades[row]))}"
        return stage.reading(heading, layer.x[row], layer.y[row])

    stage.sheet.probes.append(cloud.probe(describe))


def _are_numbers(texts: tuple[Translatable, ...]) -> bool:
    return bool(texts) and all(str(text).isdecimal() and len(str(text)) <= 2 for text in texts)


def _ink_on(rgba: Any) -> str:
    return "k" if rgba[:3] @ [0.3, 0.59, 0.11] > 0.55 else "w"


def _write_beside(sheet: Sheet, layer: Points, rows: Any, areas: Any) -> None:
    """Each text takes the first free side of its point; one with no room waits for a zoom."""
    halo = [withStroke(linewidth=3, foreground=sheet.theme.paper)]
    rows = [row for row in rows[: _MOST_TEXTS * 20].tolist() if str(layer.texts[row])][:_MOST_TEXTS]
    spots = [(*sheet.mapping.to_pixels(layer.x[i], layer.y[i]), areas[i] ** 0.5 / 2) for i in rows]
    taken = [(x, y, radius, radius) for x, y, radius in spots]
    left, _top, wide, _tall = sheet.mapping.box
    for row, (x, y, radius) in zip(rows, spots, strict=True):
        text = elided(layer.texts[row], 170, text_width)
        half = text_width(text) / 2
        inside = min(max(x, left + half), left + wide - half)
        beside = radius + half + 4
        sides = [(x + beside, y), (x - beside, y)][:: 1 if x > left + wide / 2 else -1]
        for across, down in ((inside, y - radius - 9), (inside, y + radius + 9), *sides):
            clear = all(
                abs(across - a) >= half + w or abs(down - d) >= 7 + h for a, d, w, h in taken
            )
            if clear and half <= across <= sheet.width - half:
                taken.append((across, down, half + 2, 7))
                sheet.write(across, down, text, ha="center", path_effects=halo)
                break


@paint.register
def _line(layer: Line, stage: Stage) -> None:
    axes, theme = stage.sheet.axes, stage.sheet.theme
    x, y, pen = drawable(layer.x), drawable(layer.y), theme.pen(layer.colour)
    dots = "o" if (layer.dots and len(x) <= 200) or len(x) == 1 else ""
    dashes = (0, (3, 2)) if layer.dashed else "-"
    style: Any = {
        "markersize": 7,
        "markeredgecolor": theme.paper,
        "linewidth": 2 - layer.dashed / 2,
    }
    axes.plot(x, y, color=pen, linestyle=dashes, marker=dots, zorder=2.5, **style)
    few = slice(None, None, len(x) // _MOST_BARS + 1)
    if layer.filled:
        axes.fill_between(x[few], y[few], color=pen, alpha=0.16, linewidth=0)
    if layer.errors is not None:
        spread = np.abs(drawable(layer.errors))[few]
        axes.errorbar(x[few], y[few], spread, fmt="none", ecolor=pen, elinewidth=1, capsize=3)
    cloud = Cloud(stage.sheet, x, y)
    stage.sheet.probes.append(cloud.probe(lambda i: stage.reading(layer.name, x[i], y[i])))


@paint.register
def _bars(layer: Bars, stage: Stage) -> None:
    sheet, places, starts = stage.sheet, layer.positions, stage.bases[layer]
    ends = starts + np.nan_to_num(drawable(layer.lengths))
    order = slice(None, None, -1 if layer.horizontal else 1)
    low, high = sorted(sheet.mapping.window[layer.horizontal])
    shown = np.flatnonzero(
        (ends != starts) & (places > low - layer.width) & (places < high + layer.width)
    )
    # Past several bars to a pixel, one stands for its neighbours.
    stride = len(shown) // _MOST_BARS + 1
    shown, half = shown[::stride], layer.width * stride / 2
    along = places[shown, np.newaxis] + np.array([-half, -half, half, half])
    up = np.stack([starts, ends, ends, starts], axis=1)[shown]
    pixels = layer.width / (high - low) * sheet.mapping.box[2 + layer.horizontal]
    corners: Any = np.stack([along, up][order], axis=-1)
    faces = stage.colours(layer, len(places))[shown]
    style: Any = {"edgecolors": sheet.theme.paper, "linewidths": 0.8 * (pixels > 5), "zorder": 2}
    sheet.axes.add_collection(
        PolyCollection(corners, facecolors=faces, antialiaseds=pixels > 5, **style), False
    )
    if layer.errors is not None:
        spread: Any = {
            "xerr" if layer.horizontal else "yerr": np.abs(drawable(layer.errors))[shown]
        }
        across, down = [places[shown], ends[shown]][order]
        sheet.axes.errorbar(
            across, down, fmt="none", ecolor=sheet.theme.ink, elinewidth=1, capsize=3, **spread
        )

    def probe(x: float, y: float) -> Hit | None:
        place, height = [x, y][order]
        under = (np.abs(places[shown] - place) <= half) & (
            (up[:, 0] < height) != (up[:, 1] < height)
        )
        if not under.any():
            return None
        bar = int(shown[under.argmax()])
        return Hit(stage.reading(_name_of(layer, bar), *(places[bar], layer.lengths[bar])[order]))

    sheet.probes.append(probe)


@paint.register
def _links(layer: Links, stage: Stage) -> None:
    theme, count = stage.sheet.theme, len(layer.starts)
    strengths = (
        np.ones(count) if layer.strengths is None else np.nan_to_num(drawable(layer.strengths))
    )
    shares = np.abs(strengths) / (np.abs(strengths).max(initial=0) or 1)
    widths = np.full(count, 1.3) if layer.strengths is None else 0.6 + 2 * shares
    pen = theme.tint(theme.ink, 0.42) if layer.colour is None else colour(layer.colour)
    pens = np.where(strengths < 0, WRONG, colour(0) if (strengths < 0).any() else pen).tolist()
    segments: Any = drawable(np.stack([layer.starts, layer.ends], axis=1))
    if not layer.arrows or count > _MOST_ARROWS:
        lines = LineCollection(segments, colors=pens, linewidths=widths, alpha=0.75, zorder=1.5)
        stage.sheet.axes.add_collection(lines, False)
        return
    style: Any = {
        "arrowstyle": "-|>",
        "mutation_scale": 11,
        "shrinkA": 6,
        "shrinkB": 9,
        "alpha": 0.8,
    }
    for (start, end), shade, width in zip(segments, pens, widths, strict=True):
        if np.isfinite(start + end).all():
            stage.sheet.axes.add_artist(FancyArrowPatch(start, end, color=shade, lw=width, **style))


@paint.register
def _guide(layer: Guide, stage: Stage) -> None:
    axes, pen = stage.sheet.axes, stage.sheet.theme.pen(layer.colour)
    for value, rule in ((layer.x, axes.axvline), (layer.y, axes.axhline)):
        if value is not None and np.isfinite(drawable(value)):
            rule(value, color=pen, linewidth=1.3, linestyle=(0, (4, 3)), zorder=4)


@paint.register
def _heat(layer: Heat, stage: Stage) -> None:
    sheet, (rows, columns) = stage.sheet, layer.values.shape
    if not layer.values.size or stage.ramp is None:
        return
    (left, right), (bottom, top) = sheet.mapping.window
    across = range(
        max(round(left), 0), min(round(right) + 1, columns), int(right - left) // 1000 + 1
    )
    down = range(max(round(top), 0), min(round(bottom) + 1, rows), int(bottom - top) // 1000 + 1)
    rgba = stage.ramp(drawable(layer.values[np.ix_(down, across)]))
    extent = (across.start - 0.5, across.stop - 0.5, down.stop - 0.5, down.start - 0.5)
    sheet.axes.imshow(rgba, extent=extent, aspect="auto", interpolation="nearest")
    wide, tall = sheet.mapping.box[2] / (right - left), sheet.mapping.box[3] / (bottom - top)
    if min(wide, tall) > 12:
        sheet.axes.vlines(np.add(across, 0.5), top, bottom, sheet.theme.paper, linewidth=1)
        sheet.axes.hlines(np.add(down, 0.5), left, right, sheet.theme.paper, linewidth=1)
    if wide > 30 and tall > 15 and len(down) * len(across) <= _MOST_TEXTS * 2:
        for i, j in np.ndindex(rgba.shape[:2]):
            value = float(layer.values[down[i], across[j]])
            text = readable(round(value, 2) if max(map(abs, stage.ramp.span)) > 0.2 else value, 2)
            style: Any = {"ha": "center", "va": "center", "size": SMALL - 1, "clip_on": True}
            if text_width(text) < wide + 2:
                sheet.axes.text(across[j], down[i], text, color=_ink_on(rgba[i, j]), **style)

    def probe(x: float, y: float) -> Hit | None:
        row, column = round(y), round(x)
        if not (0 <= row < rows and 0 <= column < columns):
            return None
        return Hit(
            stage.reading(readable(float(layer.values[row, column])), column, row),
            row * columns + column,
        )

    sheet.probes.append(probe)


@paint.register
def _regions(layer: Regions, stage: Stage) -> None:
    rgba = group_colours(layer.codes)
    rgba[..., 3] = 0.22
    style: Any = {"origin": "lower", "aspect": "auto", "interpolation": "nearest"}
    stage.sheet.axes.imshow(rgba, extent=layer.extent, **style)
