"""A Plot on a chart: axes and legend measured from its layers, then each layer and its tooltips."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

import numpy as np

from algorithms.core.formats import readable
from algorithms.core.messages import Translatable
from algorithms.data.attribute import Attribute, Kind
from algorithms.views.plot import (
    Axis,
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
    span_of,
)
from workbench.drawing.chart import Chart, ColourScale, LegendKey
from workbench.drawing.fonts import SMALL_FONT_SIZE, text_width
from workbench.drawing.geometry import Hit
from workbench.drawing.labels import elided_together, one_line
from workbench.drawing.palette import WRONG, Theme, colour, rgb
from workbench.drawing.points import VisiblePoints, group_colours, group_keys, marker_area
from workbench.drawing.scales import Scale


def draw_plot(plot: Plot, chart: Chart) -> None:
    bases = _bar_bases(plot.layers)
    keys = {str(key.name): key for layer in plot.layers for key in _keys(chart, layer, plot)}
    chart.legend(list(keys.values()))
    colour_scale = next(filter(None, (_colour_scale(chart, layer) for layer in plot.layers)), None)
    x, y = (_scale(plot, side, bases) for side in (0, 1))
    chart.add_axes(x, y, colour_scale)
    context = _Context(chart, plot, bases, colour_scale)
    for layer in plot.layers:
        _paint(layer, context)


def _bar_bases(layers: tuple[Layer, ...]) -> dict[Layer, Any]:
    """Where each bar starts: on top of the earlier bars at its position, and of its sign."""
    bars = [layer for layer in layers if isinstance(layer, Bars)]
    places = np.unique(np.concatenate([[], *(layer.positions for layer in bars)]))
    totals = np.zeros((2, len(places)))
    bases: dict[Layer, Any] = {}
    for layer in bars:
        lengths = np.nan_to_num(drawable(layer.lengths))
        slots = (lengths < 0).astype(int), np.searchsorted(places, layer.positions)
        bases[layer] = totals[slots]
        totals[slots] += lengths
    return bases


def _extent(layer: Layer, bases: dict[Layer, Any]) -> tuple[list[Any], list[Any]]:
    """The values of x and of y that a layer needs in view."""
    match layer:
        case Points():
            return [layer.x], [layer.y]
        case Line():
            spread = 0 if layer.errors is None else np.nan_to_num(layer.errors)
            return [layer.x], [layer.y - spread, layer.y + spread, [0] * layer.filled]
        case Bars():
            spread = 0 if layer.errors is None else np.nan_to_num(layer.errors)
            ends = bases[layer] + layer.lengths
            along = [layer.positions - layer.width / 2, layer.positions + layer.width / 2]
            up = [ends - spread, ends + spread, [0]]
            return (up, along) if layer.horizontal else (along, up)
        case Links():
            ends = np.concatenate([layer.starts, layer.ends]).reshape(-1, 2)
            return [ends[:, 0]], [ends[:, 1]]
        case Guide():
            return [[] if layer.x is None else layer.x], [[] if layer.y is None else layer.y]
        case Heat():
            return [[-0.5, layer.values.shape[1] - 0.5]], [[-0.5, layer.values.shape[0] - 0.5]]
        case Regions():
            return [layer.extent[:2]], [layer.extent[2:]]
    return [], []


def _scale(plot: Plot, side: int, bases: dict[Layer, Any]) -> Scale:
    """`side` is 0 for the x axis and 1 for the y axis."""
    axis: Axis = (plot.x, plot.y)[side]
    values = [array for layer in plot.layers for array in _extent(layer, bases)[side]]
    filled = any(isinstance(layer, Heat | Regions) for layer in plot.layers)
    written = any(isinstance(layer, Points) and layer.texts for layer in plot.layers)
    bars = [layer for layer in plot.layers if isinstance(layer, Bars)]
    along_bars = any(layer.horizontal == bool(side) for layer in bars)
    margin = 0 if filled or axis.ticks else 0.12 if written else 0.02 if along_bars else 0.06
    if axis.ticks:
        values.append([-0.5, len(axis.ticks) - 0.5])
    low, high = span_of(values, margin)
    from_zero = bars or (
        side and any(isinstance(layer, Line) and layer.filled for layer in plot.layers)
    )
    if from_zero and not along_bars and not any(np.any(np.less(array, 0)) for array in values):
        low = 0.0
    # Matrices and lists of bars read from the top.
    downward = side and (any(isinstance(layer, Heat) for layer in plot.layers) or along_bars)
    if axis.limits:
        low, high = span_of([axis.limits], 0)
        downward = downward or axis.limits[0] > axis.limits[1]
    whole = all(np.all(np.mod(np.ravel(array)[:1000], 1) == 0) for array in values)
    return Scale(
        (high, low) if downward else (low, high),
        axis.label,
        axis.ticks,
        axis.hidden,
        whole=(whole and not axis.limits) or any(isinstance(layer, Heat) for layer in plot.layers),
        dates=axis.dates,
        times=axis.times,
        grid=not (filled or along_bars),
    )


def _keys(chart: Chart, layer: Layer, plot: Plot) -> Iterator[LegendKey]:
    marker = "s" if isinstance(layer, Bars) else "o"
    if isinstance(layer, Points | Bars) and layer.groups:
        yield from group_keys(layer.groups, marker)
    elif str(layer.name) and not _colour_scale(chart, layer) and not isinstance(layer, Regions):
        if isinstance(layer, Line | Links | Guide):
            dashed = layer.dashed if isinstance(layer, Line) else isinstance(layer, Guide)
            marker = "--" if dashed else "-"
        yield LegendKey(layer.name, _colour_of(layer, plot, chart.theme), marker)


def _colour_scale(chart: Chart, layer: Layer) -> ColourScale | None:
    if isinstance(layer, Points) and layer.shades is not None:
        return chart.colour_scale(layer.name, span_of([layer.shades], 0))
    if isinstance(layer, Heat) and layer.diverging:
        return chart.colour_scale(layer.name, span_of([layer.values, -layer.values], 0), "signed")
    if isinstance(layer, Heat):
        return chart.colour_scale(layer.name, span_of([layer.values], 0), "cells")
    return None


_MAX_TEXTS = 150
_MAX_NUMBERED_POINTS = 30
_NUMBERED_AREA = 250
_MAX_ARROWS = 200
_MAX_BARS = 3000
_DATES, _TIMES = Attribute("", Kind.DATE), Attribute.time("")


@dataclass(frozen=True)
class _Context:
    """What the layers of one plot are painted with."""

    chart: Chart
    plot: Plot
    bases: dict[Layer, Any]  # where each bar starts
    colour_scale: ColourScale | None

    def tooltip(self, heading: Translatable, x: float, y: float) -> str:
        """The heading, then a point's values as the axes name them."""
        lines = [one_line(heading)]
        for axis, value in ((self.plot.x, float(x)), (self.plot.y, float(y))):
            named = -0.5 < value < len(axis.ticks) - 0.5
            to_text = (_TIMES if axis.times else _DATES).text if axis.dates else readable
            text = one_line(axis.ticks[round(value)]) if named else to_text(value)
            if not axis.hidden:
                lines.append(f"{one_line(axis.label)}: {text}".removeprefix(": "))
        return "\n".join(filter(None, lines))

    def colours(self, layer: Points | Bars, count: int) -> Any:
        if layer.groups:
            return group_colours(layer.groups.codes)
        return np.tile([*rgb(_colour_of(layer, self.plot, self.chart.theme)), 1], (count, 1))


def _colour_of(layer: Layer, plot: Plot, theme: Theme) -> str:
    """Without a colour, lone marks take the first, and bars behind other layers are pale."""
    if layer.colour is None and isinstance(layer, Points | Bars):
        if all(other is layer or other.colour is None for other in plot.layers):
            is_alone = isinstance(layer, Bars) or len(plot.layers) == 1
            return colour(0) if is_alone else theme.pen(None)
        if isinstance(layer, Bars):
            return theme.tint(theme.ink, 0.2)
    return theme.pen(layer.colour)


@singledispatch
def _paint(layer: Layer, context: _Context) -> None:
    raise NotImplementedError(type(layer).__name__)


def _name_of(layer: Points | Bars, index: int) -> Translatable:
    return layer.groups.label_of(index) if layer.groups else layer.name


@_paint.register
def _points(layer: Points, context: _Context) -> None:
    points = VisiblePoints(context.chart, layer.x, layer.y)
    if context.colour_scale and layer.shades is not None:
        rgba = context.colour_scale(drawable(layer.shades))
    else:
        rgba = context.colours(layer, len(layer.x))
    rgba[:, 3] = 1 if layer.texts else 0.85
    areas: Any = np.full(len(layer.x), marker_area(len(points.rows)))
    if layer.sizes is not None:
        sizes = np.nan_to_num(drawable(layer.sizes)).clip(0)
        areas *= 0.35 + 2.9 * sizes / (sizes.max(initial=0) or 1)
    # Numbers are written on their points, where no doubt arises about whose they are.
    numbered = 0 < len(points.rows) <= _MAX_NUMBERED_POINTS and _are_numbers(layer.texts)
    points.draw(rgba, np.maximum(areas, _NUMBERED_AREA) if numbered else areas)
    if numbered:
        for row in points.rows.tolist():
            place = context.chart.mapping.to_pixels(layer.x[row], layer.y[row])
            ink = _text_colour_on(rgba[row])
            context.chart.write(*place, str(layer.texts[row]), color=ink, size=9, ha="center")
    elif layer.texts:
        _write_beside(context.chart, layer, points.rows, areas)

    def describe(row: int) -> str:
        if layer.tips:
            return str(layer.tips[row])
        heading = layer.texts[row] if layer.texts else _name_of(layer, row)
        if layer.shades is not None:
            heading = f"{heading}: {readable(float(layer.shades[row]))}"
        return context.tooltip(heading, layer.x[row], layer.y[row])

    context.chart.hit_tests.append(points.hit_test(describe))


def _are_numbers(texts: tuple[Translatable, ...]) -> bool:
    return bool(texts) and all(str(text).isdecimal() and len(str(text)) <= 2 for text in texts)


def _text_colour_on(rgba: Any) -> str:
    return "k" if rgba[:3] @ [0.3, 0.59, 0.11] > 0.55 else "w"


def _write_beside(chart: Chart, layer: Points, rows: Any, areas: Any) -> None:
    """Each text takes the first free side of its point; one with no room waits for a zoom."""
    rows = [row for row in rows[: _MAX_TEXTS * 20].tolist() if str(layer.texts[row])][:_MAX_TEXTS]
    spots = [(*chart.mapping.to_pixels(layer.x[i], layer.y[i]), areas[i] ** 0.5 / 2) for i in rows]
    taken = [(x, y, radius, radius) for x, y, radius in spots]
    left, _top, wide, _tall = chart.mapping.box
    texts = elided_together((layer.texts[row] for row in rows), 170, text_width)
    for text, (x, y, radius) in zip(texts, spots, strict=True):
        half = text_width(text) / 2
        inside = min(max(x, left + half), left + wide - half)
        beside = radius + half + 4
        sides = [(x + beside, y), (x - beside, y)][:: 1 if x > left + wide / 2 else -1]
        for across, down in ((inside, y - radius - 9), (inside, y + radius + 9), *sides):
            clear = all(
                abs(across - a) >= half + w or abs(down - d) >= 7 + h for a, d, w, h in taken
            )
            if clear and half <= across <= chart.width - half:
                taken.append((across, down, half + 2, 7))
                chart.write(across, down, text, ha="center", path_effects=chart.halo())
                break


@_paint.register
def _line(layer: Line, context: _Context) -> None:
    axes, theme = context.chart.axes, context.chart.theme
    x, y, pen = drawable(layer.x), drawable(layer.y), theme.pen(layer.colour)
    dots = "o" if (layer.dots and len(x) <= 200) or len(x) == 1 else ""
    dashes = (0, (3, 2)) if layer.dashed else "-"
    style: Any = {"markersize": 7, "markeredgecolor": theme.paper, "zorder": 2.5}
    width = 1.5 if layer.dashed else 2
    axes.plot(x, y, color=pen, linestyle=dashes, linewidth=width, marker=dots, **style)
    few = slice(None, None, len(x) // _MAX_BARS + 1)
    if layer.filled:
        axes.fill_between(x[few], y[few], color=pen, alpha=0.16, linewidth=0)
    if layer.errors is not None:
        spread = np.abs(drawable(layer.errors))[few]
        axes.errorbar(x[few], y[few], spread, fmt="none", ecolor=pen, elinewidth=1, capsize=3)
    points = VisiblePoints(context.chart, x, y)
    context.chart.hit_tests.append(
        points.hit_test(lambda i: context.tooltip(layer.name, x[i], y[i]))
    )


@_paint.register
def _bars(layer: Bars, context: _Context) -> None:
    from matplotlib.collections import PolyCollection

    chart, places, starts = context.chart, layer.positions, context.bases[layer]
    ends = starts + np.nan_to_num(drawable(layer.lengths))
    order = slice(None, None, -1 if layer.horizontal else 1)
    low, high = sorted(chart.mapping.limits[layer.horizontal])
    shown = np.flatnonzero(
        (ends != starts) & (places > low - layer.width) & (places < high + layer.width)
    )
    # Past several bars to a pixel, one stands for its neighbours.
    stride = len(shown) // _MAX_BARS + 1
    shown, half = shown[::stride], layer.width * stride / 2
    along = places[shown, np.newaxis] + np.array([-half, -half, half, half])
    up = np.stack([starts, ends, ends, starts], axis=1)[shown]
    pixels = layer.width * chart.mapping.unit[layer.horizontal]
    corners: Any = np.stack([along, up][order], axis=-1)
    faces = context.colours(layer, len(places))[shown]
    style: Any = {"edgecolors": chart.theme.paper, "linewidths": 0.8 * (pixels > 5), "zorder": 2}
    bars = PolyCollection(corners, facecolors=faces, antialiaseds=pixels > 5, **style)
    chart.axes.add_collection(bars, False)
    if layer.errors is not None:
        style = {"fmt": "none", "ecolor": chart.theme.ink, "elinewidth": 1, "capsize": 3}
        style["xerr" if layer.horizontal else "yerr"] = np.abs(drawable(layer.errors))[shown]
        across, up_to = [places[shown], ends[shown]][order]
        chart.axes.errorbar(across, up_to, **style)

    def hit_test(x: float, y: float) -> Hit | None:
        place, height = [x, y][order]
        within_length = (up[:, 0] < height) != (up[:, 1] < height)
        under = within_length & (np.abs(places[shown] - place) <= half)
        if not under.any():
            return None
        bar = int(shown[under.argmax()])
        return Hit(context.tooltip(_name_of(layer, bar), *(places[bar], layer.lengths[bar])[order]))

    chart.hit_tests.append(hit_test)


@_paint.register
def _links(layer: Links, context: _Context) -> None:
    from matplotlib.collections import LineCollection
    from matplotlib.patches import FancyArrowPatch

    theme, count = context.chart.theme, len(layer.starts)
    strengths = (
        np.ones(count) if layer.strengths is None else np.nan_to_num(drawable(layer.strengths))
    )
    shares = np.abs(strengths) / (np.abs(strengths).max(initial=0) or 1)
    widths = np.full(count, 1.3) if layer.strengths is None else 0.6 + 2 * shares
    pen = theme.tint(theme.ink, 0.42) if layer.colour is None else colour(layer.colour)
    pens = np.where(strengths < 0, WRONG, colour(0) if (strengths < 0).any() else pen).tolist()
    segments: Any = drawable(np.stack([layer.starts, layer.ends], axis=1))
    if not layer.arrows or count > _MAX_ARROWS:
        lines = LineCollection(segments, colors=pens, linewidths=widths, alpha=0.75, zorder=1.5)
        context.chart.axes.add_collection(lines, False)
        return
    style: Any = {"arrowstyle": "-|>", "mutation_scale": 11, "shrinkA": 6, "shrinkB": 9}
    for (start, end), shade, width in zip(segments, pens, widths, strict=True):
        if np.isfinite(start + end).all():
            arrow = FancyArrowPatch(start, end, color=shade, lw=width, alpha=0.8, **style)
            context.chart.axes.add_artist(arrow)


@_paint.register
def _guide(layer: Guide, context: _Context) -> None:
    axes, pen = context.chart.axes, context.chart.theme.pen(layer.colour)
    for value, rule in ((layer.x, axes.axvline), (layer.y, axes.axhline)):
        if value is not None and np.isfinite(drawable(value)):
            rule(value, color=pen, linewidth=1.3, linestyle=(0, (4, 3)), zorder=4)


@_paint.register
def _heat(layer: Heat, context: _Context) -> None:
    chart, (rows, columns) = context.chart, layer.values.shape
    if not layer.values.size or context.colour_scale is None:
        return
    down, across = chart.visible_cells(layer.values.shape)
    rgba = context.colour_scale(drawable(layer.values[np.ix_(down, across)]))
    wide, tall = chart.mapping.unit
    chart.draw_cells(rgba, down, across, border=float(min(wide, tall) > 12))
    if wide > 30 and tall > 15 and len(down) * len(across) <= _MAX_TEXTS * 2:
        for i, j in np.ndindex(rgba.shape[:2]):
            value = float(layer.values[down[i], across[j]])
            text = readable(
                round(value, 2) if max(map(abs, context.colour_scale.span)) > 0.2 else value, 2
            )
            style: Any = {
                "ha": "center",
                "va": "center",
                "size": SMALL_FONT_SIZE - 1,
                "clip_on": True,
            }
            if text_width(text) < wide + 2:
                chart.axes.text(
                    across[j], down[i], text, color=_text_colour_on(rgba[i, j]), **style
                )

    def hit_test(x: float, y: float) -> Hit | None:
        row, column = round(y), round(x)
        if not (0 <= row < rows and 0 <= column < columns):
            return None
        tip = context.tooltip(readable(float(layer.values[row, column])), column, row)
        return Hit(tip, row * columns + column)

    chart.hit_tests.append(hit_test)


@_paint.register
def _regions(layer: Regions, context: _Context) -> None:
    rgba = group_colours(layer.codes)
    rgba[..., 3] = 0.22 if layer.strengths is None else 0.42 * np.nan_to_num(layer.strengths)
    context.chart.image(rgba, layer.extent, origin="lower")
