"""The figure that every matplotlib picture is drawn on: legend, axes, colour bar and margins.

One point is one logical pixel. Margins are measured here because matplotlib's layout
engines draw everything twice more. Ticks are plain texts and lines, since matplotlib's own are
slow to make.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from algorithms.core.messages import Translatable, _
from workbench.drawing.fonts import (
    FONT_SIZE,
    SMALL_FONT_SIZE,
    configure_matplotlib,
    families_for,
    text_width,
)
from workbench.drawing.geometry import AxesTransform, AxisLimits, HitTest, Rect, Span
from workbench.drawing.labels import elided, elided_together
from workbench.drawing.palette import WRONG, Theme, colour
from workbench.drawing.scales import Scale

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.colors import Colormap

_EDGE = 10.0
_LINE = 18.0
_TICK_GAP = 5.0
_LEGEND_LINES = 3
_BAR_ROOM = 78.0
_MAX_CELLS = 1000  # cells drawn along one side of a matrix

_LEVEL: dict[str, Any] = {"ha": "center"}
_SLANT: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
_UPRIGHT: dict[str, Any] = {"rotation": 90, "ha": "center", "va": "center"}


@dataclass(frozen=True)
class LegendKey:
    name: Translatable
    colour: str
    marker: str = "o"  # or "-" and "--" for lines
    hollow: bool = False


@dataclass(frozen=True)
class ColourScale:
    """Colours that stand for numbers."""

    label: Translatable
    span: Span
    colours: "Colormap"

    def __call__(self, values: Any) -> Any:
        low, high = self.span
        return self.colours((values - low) / (high - low))


class Chart:
    """Call `legend`, then `add_axes`, which sets the attributes below; then draw on the axes."""

    axes: "Axes"
    mapping: AxesTransform
    home: AxisLimits  # before any zoom
    min_span: tuple[float, float]  # the shortest span worth zooming to, along x and along y

    def __init__(
        self, width: float, height: float, theme: Theme, limits: AxisLimits | None = None
    ) -> None:
        from matplotlib.figure import Figure

        configure_matplotlib()
        self.width, self.height, self.theme = max(width, 60), max(height, 40), theme
        self.figure = Figure((self.width / 72, self.height / 72), dpi=72, facecolor=theme.paper)
        self.hit_tests: list[HitTest] = []
        self.limits = limits
        self._top = _EDGE

    def write(self, across: float, down: float, text: str, **style: Any) -> None:
        style = {"color": self.theme.ink, "size": SMALL_FONT_SIZE, "va": "center_baseline", **style}
        place = across / self.width, 1 - down / self.height
        self.figure.text(*place, text, family=families_for(text), **style)

    def colour_scale(self, label: Translatable, span: Span, kind: str = "points") -> ColourScale:
        """Points need colours that all show on the paper; cells may fade into it."""
        from matplotlib import colormaps
        from matplotlib.colors import LinearSegmentedColormap

        quiet = self.theme.tint(self.theme.ink, 0.03)
        stops: Any = {
            "points": colormaps["viridis"](np.linspace(0.25 * self.theme.is_dark, 0.93, 16)),
            "cells": [quiet, colour(0), "#bfe2ff" if self.theme.is_dark else "#0c3560"],
            "signed": [WRONG, quiet, colour(0)],
        }[kind]
        colours = LinearSegmentedColormap.from_list(kind, stops)
        return ColourScale(label, span, colours.with_extremes(bad=self.theme.rule))

    def legend(self, keys: Sequence[LegendKey]) -> None:
        """Flow the keys along the top, where they hide no data."""
        if not keys or self.height < 120:
            return
        across, lines = _EDGE + 4, _LEGEND_LINES if self.height > 260 else 1
        names = elided_together((key.name for key in keys), min(260, self.width * 0.6), text_width)
        for shown, (key, name) in enumerate(zip(keys, names, strict=True)):
            width = 20 + text_width(name)
            spare = 60 if lines == 1 and shown < len(keys) - 1 else 0
            if shown and across + width + spare > self.width - _EDGE:
                if lines == 1:
                    more = _("+{count} more", count=len(keys) - shown)
                    self.write(across, self._top + 7, more, color=self.theme.muted)
                    break
                across, lines = _EDGE + 4, lines - 1
                self._top += _LINE
            self._swatch(across + 6, self._top + 7, key)
            self.write(across + 17, self._top + 7, name)
            across += width + 12
        self._top += _LINE + 6

    def reserve(self, pixels: float) -> None:
        """Leave room above the axes."""
        self._top += pixels

    def note(self, text: str) -> None:
        """A remark in the axes' lower right corner."""
        left, top, wide, tall = self.mapping.box
        backing = {"facecolor": self.theme.paper, "alpha": 0.8, "linewidth": 0, "pad": 2}
        self.write(
            left + wide - 3, top + tall - 9, text, color=self.theme.muted, ha="right", bbox=backing
        )

    def add_diagram(self, width: float, height: float, keys: Sequence[LegendKey]) -> "Axes":
        """Take the size of a diagram and its legend, and give bare axes to draw it on."""
        self.width, self.height = width, height + _EDGE + _LINE * _LEGEND_LINES + 6
        self.legend(keys)
        self.figure.clear()
        self.height, self._top = height + self._top, _EDGE
        self.legend(keys)
        self.figure.set_size_inches(self.width / 72, self.height / 72)
        return self._bare_axes((0, self._top, width, height))

    def add_axes(
        self, x: Scale, y: Scale, colour_scale: ColourScale | None = None, right: float = 0.0
    ) -> "Axes":
        """Make the axes, as large as their labels and `right` pixels beside them allow."""
        self.home = (x.span, y.span)
        self.min_span = (float(bool(x.names) or x.whole), float(bool(y.names) or y.whole))
        x_span, y_span = self.limits or self.home
        tall = self.height - self._top - 44
        y_places, y_texts = y.ticks(y_span, tall, y.spacing if y.names else 34)
        y_texts = elided_together(y_texts, min(self.width * 0.3, 260), text_width)
        left = _EDGE + max(map(text_width, y_texts), default=2) + 6 + _LINE * _titled(y)
        wide = max(self.width - left - _EDGE - 6 - right - _BAR_ROOM * bool(colour_scale), 10)
        x_places, x_texts, slanted = self._x_ticks(x, x_span, wide)
        below = max(map(text_width, x_texts), default=0) * 0.72 + 14 if slanted else _LINE
        if slanted:
            overhang = text_width(x_texts[0]) * 0.72 - wide / len(x_texts) / 2 - left + 2
            left, wide = left + max(overhang, 0), max(wide - max(overhang, 0), 10)
        elif x_texts and not x.names:
            # The last number is centred on its place, and may need room past the axes.
            share = (x_places[-1] - x_span[0]) / (x_span[1] - x_span[0])
            room = self.width - left - text_width(x_texts[-1]) / 2 - 1
            wide = max(min(wide, room / max(share, 0.5)), 10)
        bottom = _EDGE - 3 + below * bool(x_texts) + (_LINE + 2) * _titled(x)
        tall = max(self.height - self._top - bottom, 10)
        box = (left, self._top, wide, tall)
        self.axes = axes = self._bare_axes(box)
        axes.set(xlim=x_span, ylim=y_span, autoscale_on=False)
        x_ticks, y_ticks = _shares(x_places, x_texts, x_span), _shares(y_places, y_texts, y_span)
        style = {"color": self.theme.muted, "va": "top", **(_SLANT if slanted else _LEVEL)}
        for share, text in x_ticks.items():
            self.write(left + share * wide, self._top + tall + _TICK_GAP, text, **style)
        self._write_beside(box, y_ticks, left - _TICK_GAP, "right")
        grid: list[Any] = [((share, 0), (share, 1)) for share in x_ticks if x.grid]
        grid += [((0, share), (1, share)) for share in y_ticks if y.grid]
        self._rule(grid, color=self.theme.grid, linewidth=1, zorder=0.5)
        if not x.hidden:
            self._rule([((0, 0), (1, 0))], color=self.theme.rule, linewidth=0.8, zorder=2.5)
        self._titles(x, y, box)
        if colour_scale:
            self._colour_bar(colour_scale, (left + wide + right + 14, self._top, 10, tall))
        self.mapping = AxesTransform(box, (x_span, y_span))
        return axes

    def image(self, rgba: Any, extent: Any, **style: Any) -> None:
        """An array of colours stretched over (left, right, bottom, top)."""
        self.axes.imshow(rgba, extent=extent, aspect="auto", interpolation="nearest", **style)

    def visible_cells(self, shape: tuple[int, ...]) -> tuple[range, range]:
        """The rows and the columns of a matrix that are in view, thinned if they are many."""
        rows, columns = (
            range(
                max(round(low), 0), min(round(high) + 1, count), int(high - low) // _MAX_CELLS + 1
            )
            for count, (low, high) in zip(
                shape, map(sorted, self.mapping.limits[::-1]), strict=True
            )
        )
        return rows, columns

    def draw_cells(self, rgba: Any, rows: range, columns: range, border: float) -> None:
        """The cells that `visible_cells` chose, with `border` pixels between them."""
        self.image(rgba, np.subtract((columns.start, columns.stop, rows.stop, rows.start), 0.5))
        if border:
            (left, right), (bottom, top) = self.mapping.limits
            self.axes.vlines(np.add(columns, 0.5), top, bottom, self.theme.paper, linewidth=border)
            self.axes.hlines(np.add(rows, 0.5), left, right, self.theme.paper, linewidth=border)

    def halo(self) -> list[Any]:
        """Path effects that keep a text readable over lines and points."""
        from matplotlib.patheffects import withStroke

        return [withStroke(linewidth=3, foreground=self.theme.paper)]

    def _x_ticks(self, x: Scale, span: Span, wide: float) -> tuple[list[float], list[str], bool]:
        places, texts = x.ticks(span, wide, 13 if x.names else 52)
        if not x.names:
            longest = max(map(text_width, texts), default=0)
            return *(x.ticks(span, wide, longest + 24) if longest > 36 else (places, texts)), False
        room = wide / max(len(places), 1) - 6
        slanted = room < 64 and any(text_width(text[:40]) > room for text in texts)
        room = min(self.height * 0.33, 150) if slanted else room
        return places, elided_together(texts, room, text_width), slanted

    def _bare_axes(self, box: Rect) -> "Axes":
        left, top, wide, tall = box
        place = (left, self.height - top - tall, wide, tall)
        axes = self.figure.add_axes(tuple(np.divide(place, (self.width, self.height) * 2)))
        axes.set_axis_off()
        axes.set_title("", y=1)  # a fixed place spares matplotlib finding one
        return axes

    def _rule(self, lines: Sequence[Any], **style: Any) -> None:
        """Straight lines, whose ends are given as shares of the axes."""
        from matplotlib.collections import LineCollection

        rules = LineCollection(lines, transform=self.axes.transAxes, clip_on=False, **style)
        self.axes.add_collection(rules, autolim=False)

    def _write_beside(self, box: Rect, ticks: dict[float, str], across: float, side: str) -> None:
        _left, top, _wide, tall = box
        for share, text in ticks.items():
            self.write(across, top + (1 - share) * tall, text, color=self.theme.muted, ha=side)

    def _titles(self, x: Scale, y: Scale, box: Rect) -> None:
        left, top, wide, tall = box
        measure = partial(text_width, size=FONT_SIZE)
        if _titled(x):
            title = elided(x.label, wide, measure, x.other_labels)
            self.write(left + wide / 2, self.height - _EDGE - 4, title, size=FONT_SIZE, ha="center")
        if _titled(y):
            title = elided(y.label, tall + 20, measure, y.other_labels)
            self.write(_EDGE + 5, top + tall / 2, title, size=FONT_SIZE, **_UPRIGHT)

    def _colour_bar(self, colour_scale: ColourScale, box: Rect) -> None:
        axes = self._bare_axes(box)
        strip = np.linspace(0, 1, 128)[:, np.newaxis]
        axes.imshow(
            strip,
            colour_scale.colours,
            origin="lower",
            aspect="auto",
            extent=(0, 1, *colour_scale.span),
        )
        span = colour_scale.span
        ticks = _shares(*Scale(span).ticks(span, box[3], 60), span)
        self._write_beside(box, ticks, box[0] + box[2] + _TICK_GAP, "left")
        title = elided(colour_scale.label, box[3], text_width)
        self.write(self.width - _EDGE - 2, box[1] + box[3] / 2, title, **_UPRIGHT)

    def _swatch(self, across: float, down: float, key: LegendKey) -> None:
        from matplotlib.lines import Line2D

        is_line = key.marker in ("-", "--")
        xs = np.array([across - 7, across + 7] if is_line else [across]) / self.width
        swatch = Line2D(xs, [1 - down / self.height] * len(xs), color=key.colour)
        if is_line:
            swatch.set(linewidth=2, linestyle="-" if key.marker == "-" else (0, (2, 1)))
        else:
            face = "none" if key.hollow else key.colour
            swatch.set(marker=key.marker, markersize=8, markerfacecolor=face)
        self.figure.add_artist(swatch)


def _shares(places: Sequence[float], texts: Sequence[str], span: Span) -> dict[float, str]:
    """The text of each tick in view, by its share of the way along the axis."""
    shares = np.subtract(places, span[0]) / (span[1] - span[0])
    ticks = zip(shares.tolist(), texts, strict=True)
    return {share: text for share, text in ticks if 0 <= round(share, 9) <= 1}


def _titled(scale: Scale) -> bool:
    return bool(str(scale.label)) and not scale.hidden
