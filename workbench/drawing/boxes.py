"""Box plots of one attribute: for all rows, and for each label of another."""

from typing import Any

import numpy as np
from matplotlib.patches import Rectangle

from algorithms.core.formats import readable
from algorithms.core.messages import Translatable, _
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.views.plot import drawable
from workbench.drawing.fonts import text_width
from workbench.drawing.frame import Hit
from workbench.drawing.labels import one_line
from workbench.drawing.palette import colour
from workbench.drawing.scales import Scale, attribute_scale
from workbench.drawing.sheet import Key, Sheet
from workbench.drawing.summaries import Box


def draw(sheet: Sheet, data: Dataset, column: int, by: int | None) -> None:
    attribute, values = data.attributes[column], drawable(data.columns[column])
    known = ~np.isnan(values)
    parts: list[tuple[Translatable, str, Any]] = [(_("All rows"), sheet.theme.muted, values[known])]
    if by is not None:
        labels = enumerate(data.attributes[by].labels)
        parts += [(name, colour(i), values[known & (data.columns[by] == i)]) for i, name in labels]
    boxes = [Box.of(part) if len(part) else None for _name, _shade, part in parts]
    names = [f"{one_line(name, 30)} ({len(part)})" for name, _shade, part in parts]
    sheet.legend(
        [Key(_("Mean"), sheet.theme.ink, "D"), Key(_("Outlier"), sheet.theme.ink, "o", True)]
    )
    sheet.frame(
        attribute_scale(attribute, values), Scale((len(parts) - 0.5, -0.5), names=names, grid=False)
    )
    spell = attribute.text if attribute.kind is Kind.DATE else readable
    pitch = sheet.mapping.box[3] / len(parts)
    for place, (box, (_name, shade, _part)) in enumerate(zip(boxes, parts, strict=True)):
        if box:
            half = min(0.26, 24 / pitch)
            _draw_box(sheet, box, place, half, shade)
            if pitch > 62:
                _write_figures(sheet, box, place, half * pitch + 10, spell)

    def probe(_x: float, y: float) -> Hit | None:
        place = min(max(round(y), 0), len(boxes) - 1)
        if not (box := boxes[place]):
            return None
        low, median, high = map(spell, box.quartiles)
        told = _(
            "Quartiles: {low}, {median}, {high}\nMean: {mean}\nOutliers: {count}",
            low=low,
            median=median,
            high=high,
            mean=spell(box.mean),
            count=len(box.outliers),
        )
        return Hit(f"{names[place]}\n{told}")

    sheet.probes.append(probe)


def _draw_box(sheet: Sheet, box: Box, place: int, half: float, shade: str) -> None:
    axes, (low, median, high) = sheet.axes, box.quartiles
    axes.hlines(place, *box.whiskers, shade, linewidth=1.5, zorder=2)
    axes.vlines(box.whiskers, place - half / 2, place + half / 2, shade, linewidth=1.5)
    style: Any = {"facecolor": sheet.theme.tint(shade, 0.3), "edgecolor": shade, "linewidth": 1.5}
    axes.add_artist(Rectangle((low, place - half), high - low, 2 * half, zorder=3, **style))
    axes.vlines(median, place - half, place + half, shade, linewidth=3, zorder=4)
    axes.plot(box.mean, place, "D", color=sheet.theme.ink, markersize=5, zorder=5)
    # Many outliers fall on one pixel, and one marker there does for them all.
    pixels = np.round(sheet.mapping.to_pixels(box.outliers, 0)[0])  # type: ignore[arg-type]
    far = box.outliers[np.unique(pixels, return_index=True)[1]]
    axes.plot(far, np.full(len(far), place), "o", color=shade, markerfacecolor="none", markersize=6)


def _write_figures(sheet: Sheet, box: Box, place: int, gap: float, spell: Any) -> None:
    """The median above the box; the quartiles, then the whiskers, below it where they fit."""
    taken: list[tuple[float, float, float]] = []
    low, median, high = box.quartiles
    left, _top, wide, _tall = sheet.mapping.box
    for value, side in ((median, -1), (low, 1), (high, 1), *((end, 1) for end in box.whiskers)):
        (across, down), text = sheet.mapping.to_pixels(value, place), spell(value)
        half = text_width(text) / 2 + 2
        clear = all(side != s or abs(across - a) > half + h for a, h, s in taken)
        if clear and left <= across <= left + wide:
            taken.append((across, half, side))
            ink = sheet.theme.ink if side < 0 else sheet.theme.muted
            sheet.write(across, down + side * gap, text, ha="center", color=ink)
