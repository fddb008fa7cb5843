"""A hierarchy of merges: leaves down the side, height across."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.core.formats import readable
from algorithms.core.messages import _
from algorithms.data.dataset import Dataset
from workbench.drawing.labels import one_line
from workbench.drawing.merge_layout import MergeLayout
from workbench.drawing.palette import COLOURS, colour
from workbench.drawing.points import Cloud, group_colours, group_keys
from workbench.drawing.scales import Scale
from workbench.drawing.scatter_points import groups_of
from workbench.drawing.sheet import Sheet

_LEAF_PITCH = 12.5  # the pixels that a leaf's name needs
_STRIP = 0.035  # the share of the height axis given to the leaves' colours
_MOST_NAMED = 40


class _LeafNames(Sequence[str]):
    """Spelled only when they are in view."""

    def __init__(self, layout: MergeLayout, column: int) -> None:
        self._data, self._order, self._column = layout.view.data, layout.order, column

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, place: Any) -> Any:
        return _leaf_name(self._data, self._column, int(self._order[place]))


def draw(sheet: Sheet, layout: MergeLayout, clusters: int, column: int, cut: bool = True) -> None:
    """`column` names the leaves. The window draws its own cut line, which must follow a drag."""
    data, leaves, top = layout.view.data, layout.leaves, layout.top
    striped = column >= 0 and data.attributes[column].is_nominal and not _is_naming(data, column)
    if striped:
        sheet.legend(group_keys(groups_of(data, column), "s"))
    span = (max(leaves, 1) - 0.4, -0.6)
    bottom, upper = sheet.window[1] if sheet.window else span
    legible = (sheet.height - 80) / (bottom - upper) >= _LEAF_PITCH
    names = Scale(span, names=_LeafNames(layout, column), hidden=not legible, grid=False, pitch=1)
    low = min(-top * _STRIP * (striped + 0.1), layout.heights.min(initial=0))
    axes = sheet.frame(Scale((low, top * 1.06), layout.view.measure), names, right=24)
    if not leaves:
        return
    by_place = layout.clusters_by_place(clusters)
    _draw_joins(sheet, layout, by_place, layout.kept(clusters))
    _name_clusters(sheet, by_place)
    if striped:
        places = np.arange(max(round(upper), 0), min(round(bottom) + 1, leaves))
        strip = group_colours(data.codes(column)[layout.order[places]])[:, np.newaxis]
        extent = (low, low * 0.25, places[-1] + 0.5, places[0] - 0.5)
        axes.imshow(strip, extent=extent, aspect="auto", interpolation="nearest")
        if legible:
            axes.hlines(places + 0.5, *extent[:2], sheet.theme.paper, linewidth=2)
    if cut and layout.fewest == 1:
        axes.axvline(layout.cut_height(clusters), color=sheet.theme.accent, linestyle=(0, (4, 3)))

    def describe(node: int) -> str:
        if node < leaves:
            return _("Row {number}", number=node + 1) + f"\n{_leaf_name(data, column, node)}" * (
                column >= 0
            )
        size = _("Rows: {count}", count=int(layout.sizes[node]))
        return f"{size}\n{layout.view.measure}: {readable(float(layout.heights[node]))}"

    sheet.probes.append(Cloud(sheet, layout.heights, layout.places).probe(describe))


def _is_naming(data: Dataset, column: int) -> bool:
    attribute = data.attributes[column]
    return attribute.identifier or len(attribute.labels) >= len(data)


def _leaf_name(data: Dataset, column: int, row: int) -> str:
    if column < 0:
        return str(row + 1)
    text = one_line(data.attributes[column].text(data.columns[column][row]), 40)
    return text if _is_naming(data, column) else f"{text} ({row + 1})"


def _draw_joins(sheet: Sheet, layout: MergeLayout, by_place: Any, kept: int) -> None:
    """One line for each colour, broken between joins: far quicker than a line for each join."""
    bottom, top = sheet.mapping.window[1]
    pitch = sheet.mapping.box[3] / (bottom - top)
    nodes = np.arange(layout.leaves, len(layout.heights))
    starts, sizes, heights = layout.starts[nodes], layout.sizes[nodes], layout.heights
    codes = np.where(nodes < layout.leaves + kept, by_place[starts] % len(COLOURS), -1)
    shown = (starts + sizes >= top) & (starts <= bottom)
    for code in np.unique(codes[shown]).tolist():
        joins = nodes[shown & (codes == code)]
        left, right = layout.view.merges[joins - layout.leaves].T
        gap = np.full(len(joins), np.nan)
        x = np.stack([heights[left], heights[joins], heights[joins], heights[right], gap], axis=1)
        y = np.stack([*[layout.places[left]] * 2, *[layout.places[right]] * 2, gap], axis=1)
        pen = sheet.theme.pen(None if code < 0 else code)
        width = 1.8 if pitch > 6 else 1.3 if code < 0 or pitch > 2 else 0.8
        sheet.axes.plot(x.ravel(), y.ravel(), color=pen, linewidth=width)


def _name_clusters(sheet: Sheet, by_place: Any) -> None:
    """A band behind each cluster that is tall enough to see, with its number."""
    edges = np.flatnonzero(np.diff(by_place, prepend=-1, append=-1)) - 0.5
    (bottom, top), (left, _top, wide, tall) = sheet.mapping.window[1], sheet.mapping.box
    lows, highs = edges[:-1].clip(top, bottom), edges[1:].clip(top, bottom)
    for band in np.flatnonzero((highs - lows) * tall / (bottom - top) >= 10)[:_MOST_NAMED].tolist():
        code = int(by_place[round(edges[band] + 0.5)])
        sheet.axes.axhspan(lows[band], highs[band], color=colour(code), alpha=0.09, linewidth=0)
        down = sheet.mapping.to_pixels(0, (lows[band] + highs[band]) / 2)[1]
        sheet.write(left + wide + 5, down, f"C{code}", color=colour(code), weight="bold")
