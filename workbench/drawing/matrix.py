"""Every pair of some attributes, with each one's histogram on the diagonal."""

from collections.abc import Sequence
from itertools import permutations
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.patches import Rectangle

from algorithms.core.messages import _
from algorithms.data.dataset import Dataset
from algorithms.views.histogram import histogram
from algorithms.views.plot import Bars, Scatter
from workbench.drawing.fonts import text_width
from workbench.drawing.frame import Hit
from workbench.drawing.labels import elided, one_line
from workbench.drawing.palette import colour
from workbench.drawing.points import Cloud
from workbench.drawing.sampling import Sample
from workbench.drawing.scales import Scale
from workbench.drawing.scatter_points import Look
from workbench.drawing.sheet import Sheet

_MOST_POINTS = 500_000
_WIDEST_NAME = 90
_INSIDE = 0.84  # the share of a cell that its points use


def draw(sheet: Sheet, view: Scatter, look: Look, columns: Sequence[int]) -> None:
    """A hit's item is `y * attributes + x`."""
    count, names = len(columns), [view.data.names[column] for column in columns]
    sample = Sample(sheet, view, look, _MOST_POINTS // max(count * (count - 1), 1))
    brief = [elided(name, _WIDEST_NAME, text_width) for name in names]
    axes = sheet.frame(
        Scale((-0.5, count - 0.5), names=brief, grid=False),
        Scale((count - 0.5, -0.5), names=brief, grid=False),
        sample.ramp,
    )
    edges = np.arange(count + 1) - 0.5
    axes.hlines(edges, -0.5, count - 0.5, sheet.theme.rule, linewidth=0.7)
    axes.vlines(edges, -0.5, count - 0.5, sheet.theme.rule, linewidth=0.7)
    if pairs := list(permutations(range(count), 2)):
        across, up = (
            [(sample.shares(c, side) - 0.5) * _INSIDE for c in columns] for side in (0, 1)
        )
        x = np.concatenate([i + across[i] for i, _j in pairs])
        y = np.concatenate([j - up[j] for _i, j in pairs])
        (left, right), _down = sheet.mapping.window
        area = float(np.clip(sheet.mapping.box[2] / (right - left) / 11, 3, 24))
        cloud, rgba = Cloud(sheet, x, y), np.tile(sample.rgba, (len(pairs), 1))
        cloud.draw(rgba, area, linewidths=0, zorder=1)
        if sample.selected is not None:
            cloud.draw(rgba, area, among=np.tile(sample.selected, len(pairs)), linewidths=0)
    for place, column in enumerate(columns):
        _draw_histogram(sheet, sample.data, column, sample.class_index, place)
    if look.x in columns and look.y in columns:
        corner = (columns.index(look.x) - 0.5, columns.index(look.y) - 0.5)
        style: Any = {"fill": False, "edgecolor": sheet.theme.accent, "linewidth": 2, "zorder": 5}
        axes.add_artist(Rectangle(corner, 1, 1, **style))

    def probe(x: float, y: float) -> Hit:
        i, j = (min(max(round(value), 0), count - 1) for value in (x, y))
        tip = _("{y} against {x}", x=one_line(names[i]), y=one_line(names[j]))
        return Hit(tip, columns[j] * len(view.data.columns) + columns[i])

    sheet.probes.append(probe)


def _draw_histogram(
    sheet: Sheet, data: Dataset, column: int, target: int | None, place: int
) -> None:
    layers = [bars for bars in histogram(data, column, target).layers if isinstance(bars, Bars)]
    if not layers or not (count := len(layers[0].positions)):
        return
    tops = np.cumsum([np.zeros(count), *(bars.lengths for bars in layers)], axis=0)
    y = place + (0.5 - tops / (tops.max() or 1)) * _INSIDE
    x = (
        place
        + ((np.arange(count)[:, np.newaxis] + [0.06, 0.06, 0.94, 0.94]) / count - 0.5) * _INSIDE
    )
    corners: Any = np.concatenate(
        [np.stack([x, y[[i, i + 1, i + 1, i]].T], axis=-1) for i in range(len(layers))]
    )
    shades = np.repeat([colour(bars.colour or 0) for bars in layers], count)
    filled = np.diff(tops, axis=0).ravel() > 0
    bars = PolyCollection(corners[filled], facecolors=shades[filled].tolist(), linewidths=0)
    sheet.axes.add_collection(bars, False)
