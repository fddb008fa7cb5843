"""Many attributes at once: the plot matrix and parallel coordinates, on a sample of the rows."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.messages import _
from algorithms.data.dataset import Dataset
from algorithms.views.histogram import histogram
from algorithms.views.plot import Bars, Scatter, span_of
from workbench.drawing.chart import Chart, LegendKey
from workbench.drawing.fonts import SMALL_FONT_SIZE, text_width
from workbench.drawing.geometry import Hit, Span, nearest_index
from workbench.drawing.labels import elided_together, one_line, value_formatter
from workbench.drawing.palette import colour, rgb
from workbench.drawing.points import VisiblePoints
from workbench.drawing.scales import Scale
from workbench.drawing.scatter import (
    PLAIN,
    ScatterSettings,
    colour_column,
    colouring,
    is_spread,
    positions,
)

_MAX_MATRIX_POINTS = 500_000
_WIDEST_NAME = 90
_INSIDE = 0.84  # the share of a cell that its points use

_MAX_LINES = 1000
_MAX_AXIS_LABELS = 14


def draw_plot_matrix(
    view: Scatter, settings: ScatterSettings, columns: Sequence[int], chart: Chart
) -> None:
    """Every pair, with histograms on the diagonal. A hit's item is `y * attributes + x`."""
    from matplotlib.patches import Rectangle

    count, names = len(columns), [view.data.names[column] for column in columns]
    sample = _RowSample(chart, view, settings, _MAX_MATRIX_POINTS // max(count * (count - 1), 1))
    brief = elided_together(names, _WIDEST_NAME, text_width)
    axes = chart.add_axes(
        Scale((-0.5, count - 0.5), names=brief, grid=False),
        Scale((count - 0.5, -0.5), names=brief, grid=False),
        sample.colour_scale,
    )
    edges = np.arange(count + 1) - 0.5
    axes.hlines(edges, -0.5, count - 0.5, chart.theme.rule, linewidth=0.7)
    axes.vlines(edges, -0.5, count - 0.5, chart.theme.rule, linewidth=0.7)
    if pairs := list(permutations(range(count), 2)):
        across, up = (
            [(sample.shares(c, side) - 0.5) * _INSIDE for c in columns] for side in (0, 1)
        )
        x = np.concatenate([i + across[i] for i, _j in pairs])
        y = np.concatenate([j - up[j] for _i, j in pairs])
        area = float(np.clip(chart.mapping.unit[0] / 11, 3, 24))
        points, rgba = VisiblePoints(chart, x, y), np.tile(sample.rgba, (len(pairs), 1))
        points.draw(rgba, area, linewidths=0, zorder=1)
        if sample.selected is not None:
            points.draw(rgba, area, among=np.tile(sample.selected, len(pairs)), linewidths=0)
    for place, column in enumerate(columns):
        _draw_histogram(chart, sample.data, column, sample.class_index, place)
    if settings.x in columns and settings.y in columns:
        corner = (columns.index(settings.x) - 0.5, columns.index(settings.y) - 0.5)
        style: Any = {"fill": False, "edgecolor": chart.theme.accent, "linewidth": 2, "zorder": 5}
        axes.add_artist(Rectangle(corner, 1, 1, **style))

    def hit_test(x: float, y: float) -> Hit:
        i, j = (nearest_index(value, count) for value in (x, y))
        tip = _("{y} against {x}", x=one_line(names[i]), y=one_line(names[j]))
        return Hit(tip, columns[j] * len(view.data.columns) + columns[i])

    chart.hit_tests.append(hit_test)


def draw_parallel_coordinates(
    view: Scatter, settings: ScatterSettings, columns: Sequence[int], chart: Chart
) -> None:
    """A line for each row, across an axis for each attribute."""
    from matplotlib.collections import LineCollection

    sample, count = _RowSample(chart, view, settings, _MAX_LINES), len(columns)
    names = [view.data.names[column] for column in columns]
    across = Scale((-0.5, count - 0.5), names=names, grid=False)
    axes = chart.add_axes(across, Scale((-0.06, 1.06), hidden=True), sample.colour_scale)
    heights = np.stack([sample.shares(column) for column in columns], axis=1)
    lines: Any = np.stack([np.broadcast_to(np.arange(count), heights.shape), heights], axis=-1)
    rgba = sample.rgba * [1, 1, 1, np.clip(8 / np.sqrt(len(lines) + 1), 0.3, 1)]
    order = np.argsort(rgba[:, 3], kind="stable")
    axes.add_collection(LineCollection(lines[order], colors=rgba[order], linewidths=1.1), False)
    axes.vlines(range(count), 0, 1, chart.theme.muted, linewidth=1.2, zorder=3)
    room = chart.mapping.unit[0] - 8
    halo = chart.halo()
    style: Any = {
        "ha": "center",
        "va": "center",
        "size": SMALL_FONT_SIZE,
        "clip_on": True,
        "zorder": 4,
    }
    for place, column in enumerate(columns):
        labels = list(_axis_labels(sample, column))
        texts = elided_together((text for _height, text in labels), room, text_width)
        for (height, _whole), text in zip(labels, texts, strict=True):
            axes.text(place, height, text, color=chart.theme.ink, path_effects=halo, **style)


class _RowSample:
    """The same random rows every time, coloured. Making one writes the chart's legend."""

    def __init__(
        self, chart: Chart, view: Scatter, settings: ScatterSettings, max_rows: int
    ) -> None:
        self._settings, count = settings, len(view.data)
        rows = np.sort(np.random.default_rng(0).choice(count, min(count, max_rows), replace=False))
        self.class_index = colour_column(view, settings)
        self.data = view.data.take(rows.astype(np.int32))
        self.selected = None if settings.selected is None else settings.selected[rows]
        column = PLAIN if self.class_index is None else self.class_index
        self.rgba, keys, self.colour_scale = colouring(chart, replace(view, data=self.data), column)
        self.rgba[:, 3] = 0.75 if self.selected is None else np.where(self.selected, 1, 0.3)
        if self.selected is not None:
            self.rgba[~self.selected, :3] = rgb(chart.theme.rule)
        if count > max_rows:
            text = _("a sample of {shown} of {count} rows", shown=max_rows, count=count)
            keys.insert(0, LegendKey(text, chart.theme.paper))
        chart.legend(keys)

    def span(self, column: int) -> Span:
        attribute = self.data.attributes[column]
        if attribute.is_numeric:
            low, high = span_of([self.data.columns[column]], 0)
            return (low - 0.5, high + 0.5) if is_spread(self.data, column) else (low, high)
        return -0.5, max(len(attribute.labels), 1) - 0.5

    def shares(self, column: int, side: int = 0) -> Floats:
        """How far along the attribute's range each row lies, from 0 to 1."""
        low, high = self.span(column)
        return (positions(self.data, column, side, self._settings.jitter) - low) / (high - low)


def _draw_histogram(
    chart: Chart, data: Dataset, column: int, target: int | None, place: int
) -> None:
    from matplotlib.collections import PolyCollection

    layers = [bars for bars in histogram(data, column, target).layers if isinstance(bars, Bars)]
    if not layers or not (count := len(layers[0].positions)):
        return
    tops = np.cumsum([np.zeros(count), *(bars.lengths for bars in layers)], axis=0)
    y = place + (0.5 - tops / (tops.max() or 1)) * _INSIDE
    sides = np.arange(count)[:, np.newaxis] + [0.06, 0.06, 0.94, 0.94]
    x = place + (sides / count - 0.5) * _INSIDE
    corners: Any = np.concatenate(
        [np.stack([x, y[[i, i + 1, i + 1, i]].T], axis=-1) for i in range(len(layers))]
    )
    shades = np.repeat([colour(bars.colour or 0) for bars in layers], count)
    filled = np.diff(tops, axis=0).ravel() > 0
    bars = PolyCollection(corners[filled], facecolors=shades[filled].tolist(), linewidths=0)
    chart.axes.add_collection(bars, False)


def _axis_labels(sample: _RowSample, column: int) -> list[tuple[float, str]]:
    attribute = sample.data.attributes[column]
    if attribute.is_numeric:
        ends = map(value_formatter(attribute), sample.span(column))
        return list(zip((-0.03, 1.03), ends, strict=True))
    count = len(attribute.labels)
    codes = range(0, count, count // (_MAX_AXIS_LABELS + 1) + 1)
    return [((code + 0.5) / count, attribute.labels[code]) for code in codes]
