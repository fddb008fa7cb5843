"""Parallel coordinates: a line for each row, across an axis for each attribute."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.patheffects import withStroke

from algorithms.core.formats import readable
from algorithms.data.attribute import Kind
from algorithms.views.plot import Scatter
from workbench.drawing.fonts import SMALL, text_width
from workbench.drawing.labels import elided
from workbench.drawing.sampling import Sample
from workbench.drawing.scales import Scale
from workbench.drawing.scatter_points import Look
from workbench.drawing.sheet import Sheet

_MOST_LINES = 1000
_MOST_LABELS = 14


def draw(sheet: Sheet, view: Scatter, look: Look, columns: Sequence[int]) -> None:
    sample, count = Sample(sheet, view, look, _MOST_LINES), len(columns)
    names = [view.data.names[column] for column in columns]
    across = Scale((-0.5, count - 0.5), names=names, grid=False)
    axes = sheet.frame(across, Scale((-0.06, 1.06), hidden=True), sample.ramp)
    heights = np.stack([sample.shares(column) for column in columns], axis=1)
    lines: Any = np.stack([np.broadcast_to(np.arange(count), heights.shape), heights], axis=-1)
    rgba = sample.rgba * [1, 1, 1, np.clip(8 / np.sqrt(len(lines) + 1), 0.3, 1)]
    order = np.argsort(rgba[:, 3], kind="stable")
    axes.add_collection(LineCollection(lines[order], colors=rgba[order], linewidths=1.1), False)
    axes.vlines(range(count), 0, 1, sheet.theme.muted, linewidth=1.2, zorder=3)
    left, right = sheet.mapping.window[0]
    room = sheet.mapping.box[2] / (right - left) - 8
    halo = [withStroke(linewidth=3, foreground=sheet.theme.paper)]
    style: Any = {"ha": "center", "va": "center", "size": SMALL, "clip_on": True, "zorder": 4}
    for place, column in enumerate(columns):
        for height, text in _marks(sample, column):
            text = elided(text, room, text_width)
            axes.text(place, height, text, color=sheet.theme.ink, path_effects=halo, **style)


def _marks(sample: Sample, column: int) -> list[tuple[float, str]]:
    attribute = sample.data.attributes[column]
    if attribute.is_numeric:
        spell = attribute.text if attribute.kind is Kind.DATE else readable
        return list(zip((-0.03, 1.03), map(spell, sample.span(column)), strict=True))
    count = len(attribute.labels)
    codes = range(0, count, count // (_MOST_LABELS + 1) + 1)
    return [((code + 0.5) / count, attribute.labels[code]) for code in codes]
