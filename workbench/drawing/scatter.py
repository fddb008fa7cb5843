"""Rows on two attributes, with their clusters, errors or outliers."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.patches import Ellipse

from algorithms.core.messages import _
from algorithms.views.base import Groups
from algorithms.views.plot import Scatter, drawable, span_of
from workbench.drawing.palette import colour
from workbench.drawing.points import MOST_MARKERS, Cloud, group_colours, group_keys, marker_area
from workbench.drawing.scales import attribute_scale
from workbench.drawing.scatter_points import BY_SHAPE, Look, groups_of, positions, row_text
from workbench.drawing.sheet import Key, Ramp, Sheet

# Of two shapes the second is the exception: wrong, or an outlier. Of more, core, border and noise.
_TWO_MARKERS = "oX"
_MARKERS = "o^XsDvP"
_MOST_CENTRES = 60


def draw(sheet: Sheet, view: Scatter, look: Look) -> None:
    data = view.data
    x, y = (
        positions(data, column, side, look.jitter) for side, column in enumerate((look.x, look.y))
    )
    rgba, keys, ramp = colouring(sheet, view, look.colour)
    markers = _markers(view.shapes)
    shape_of = {str(name): marker for _code, name, marker in markers}
    # A group that has both a colour and a shape, such as noise, gets one key.
    if look.colour in (None, BY_SHAPE):
        keys = [replace(key, marker=shape_of.pop(str(key.name), key.marker)) for key in keys]
    keys += [Key(name, sheet.theme.muted, marker) for name, marker in shape_of.items()]
    sheet.legend(keys)
    sheet.frame(
        attribute_scale(data.attributes[look.x], x),
        attribute_scale(data.attributes[look.y], y),
        ramp,
    )
    cloud = Cloud(sheet, x, y)
    area = marker_area(len(cloud.rows))
    rgba[:, 3] = 0.8
    if view.strengths is not None and look.colour is None:
        rgba[:, 3] = 0.12 + 0.78 * np.nan_to_num(view.strengths).clip(0, 1) ** 3
    if look.selected is not None:
        rgba[:, 3] = np.where(look.selected, 1, rgba[:, 3] * 0.22)
        if len(cloud.rows) > MOST_MARKERS:  # In a raster, crowding undoes the fading.
            rgba[~look.selected, :3] = to_rgb(sheet.theme.rule)
    if view.shapes and len(cloud.rows) <= MOST_MARKERS:
        for code, _name, marker in markers:
            stress = {"edgecolors": sheet.theme.ink, "zorder": 4} if marker == "X" else {}
            cloud.draw(
                rgba, area * (1.7 if stress else 1), marker, view.shapes.codes == code, **stress
            )
    else:
        cloud.draw(rgba, area)
        _mark_rare_shapes(cloud, view.shapes, rgba)
    if look.selected is not None and np.count_nonzero(look.selected) <= MOST_MARKERS // 4:
        cloud.draw(rgba, area * 1.2, among=look.selected, edgecolors=sheet.theme.ink, zorder=5)
    if look.colour is None:
        _draw_centres(sheet, view, look)
    if unplaced := np.count_nonzero(np.isnan(x + y)):
        sheet.note(_("Rows with no value to plot: {count}", count=unplaced))
    sheet.probes.append(cloud.probe(lambda row: row_text(view, look, row)))


def colouring(
    sheet: Sheet, view: Scatter, column: int | None
) -> tuple[Any, list[Key], Ramp | None]:
    """Each row's RGBA, and the legend or the colour bar that explains it."""
    data, groups = view.data, _own_groups(view, column)
    if column is not None and column >= 0:
        if data.attributes[column].is_numeric:
            values = drawable(data.columns[column])
            ramp = sheet.ramp(data.names[column], span_of([values], 0))
            return ramp(values), [], ramp
        groups = groups_of(data, column)
    if groups is None:
        return group_colours(np.zeros(len(data), dtype=np.int32)), [], None
    return group_colours(groups.codes), group_keys(groups), None


def _own_groups(view: Scatter, choice: int | None) -> Groups | None:
    return {None: view.colours, BY_SHAPE: view.shapes}.get(choice)


def _markers(shapes: Groups | None) -> list[tuple[int, Any, str]]:
    if shapes is None:
        return []
    markers = _TWO_MARKERS if len(shapes.labels) == 2 else _MARKERS
    named = [(code, name, markers[code % len(markers)]) for code, name in enumerate(shapes.labels)]
    return named + [(-1, shapes.ungrouped, ".")] * bool((shapes.codes < 0).any())


def _mark_rare_shapes(cloud: Cloud, shapes: Groups | None, rgba: Any) -> None:
    """Over a raster, the exceptions keep their markers while they are few."""
    for code, _name, marker in _markers(shapes):
        among = shapes.codes == code if shapes else None
        if marker == "X" and among is not None and among[cloud.rows].sum() <= MOST_MARKERS // 3:
            cloud.draw(rgba, 36, marker, among, edgecolors=cloud.sheet.theme.ink)


def _draw_centres(sheet: Sheet, view: Scatter, look: Look) -> None:
    """Ellipses at one and two deviations."""
    if view.centres is None or max(look.x, look.y) >= view.centres.shape[1]:
        return
    axes, plotted = sheet.axes, [look.x, look.y]
    centres = drawable(view.centres[:_MOST_CENTRES, plotted])
    shades = [colour(code) for code in range(len(centres))]
    if view.spreads is not None and look.x != look.y:
        spreads = drawable(view.spreads[:_MOST_CENTRES, plotted])
        for centre, spread, shade in zip(centres, spreads, shades, strict=True):
            for reach, line in ((2, "-"), (4, ":")) if np.isfinite(centre + spread).all() else ():
                style: Any = {"facecolor": (shade, 0.07), "edgecolor": shade, "linestyle": line}
                axes.add_artist(
                    Ellipse(centre, *(spread * reach), linewidth=1.3, zorder=2.5, **style)
                )
    marks: Any = {"marker": "P", "edgecolors": sheet.theme.ink, "linewidths": 1.3, "zorder": 6}
    axes.scatter(centres[:, 0], centres[:, 1], s=340, c=sheet.theme.paper, alpha=0.8, zorder=5)
    axes.scatter(centres[:, 0], centres[:, 1], s=170, c=shades, **marks)
