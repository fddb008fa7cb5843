"""A dendrogram: where its leaves and joins go, its clusters at a cut, and its picture."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import readable
from algorithms.core.messages import _
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import naming_columns
from algorithms.views.hierarchy import Dendrogram
from algorithms.views.plot import drawable
from workbench.drawing.chart import Chart
from workbench.drawing.labels import one_line
from workbench.drawing.palette import COLOURS, colour
from workbench.drawing.points import VisiblePoints, group_colours, group_keys
from workbench.drawing.scales import Scale
from workbench.drawing.scatter import groups_of

_LEAF_SPACING = 12.5  # the pixels that a leaf's name needs
_STRIP = 0.035  # the share of the height axis given to the leaves' colours
_MAX_NAMED_CLUSTERS = 40


class DendrogramLayout:
    """A place is a position along the leaves, from 0 at the top.

    A node lies at `places[node]`, and covers `sizes[node]` leaves from `starts[node]`.
    """

    def __init__(self, view: Dendrogram) -> None:
        self.view = view
        self.leaves = len(view.data)
        self.fewest = self.leaves - len(view.merges)  # clusters, when every merge is kept
        self.heights = np.append(np.zeros(self.leaves), np.nan_to_num(drawable(view.heights)))
        # With centroid links a later merge can be lower; a cut still undoes the last ones first.
        self._running_max: Floats = np.maximum.accumulate(self.heights[self.leaves :])
        self.top = float(self._running_max.max(initial=0)) or 1.0

    @cached_property
    def _spans(self) -> tuple[Any, Any, Any]:
        merges = self.view.merges.tolist()
        sizes = [1] * self.leaves
        for left, right in merges:
            sizes.append(sizes[left] + sizes[right])
        starts, taken = [0] * len(sizes), 0
        for root in self._roots(len(merges)).tolist():
            starts[root], taken = taken, taken + sizes[root]
        for node, (left, right) in reversed(list(enumerate(merges, self.leaves))):
            starts[left], starts[right] = starts[node], starts[node] + sizes[left]
        places = list(map(float, starts[: self.leaves]))
        for left, right in merges:
            places.append((places[left] + places[right]) / 2)
        return np.array(starts, dtype=np.intp), np.array(sizes, dtype=np.intp), np.array(places)

    @property
    def starts(self) -> Any:
        return self._spans[0]

    @property
    def sizes(self) -> Any:
        return self._spans[1]

    @property
    def places(self) -> Any:
        return self._spans[2]

    @cached_property
    def order(self) -> Any:
        """The row at each place."""
        return np.argsort(self.starts[: self.leaves])

    def rows_under(self, node: int) -> Any:
        return np.sort(self.order[self.starts[node] : self.starts[node] + self.sizes[node]])

    def kept(self, clusters: int) -> int:
        """How many merges a cut keeps."""
        return self.leaves - min(max(clusters, self.fewest), self.leaves)

    def clusters_by_place(self, clusters: int) -> Any:
        """Clusters are numbered in the order of their first rows."""
        roots = self._roots(self.kept(clusters))
        roots = roots[np.argsort(self.starts[roots])]
        firsts = np.minimum.reduceat(self.order, self.starts[roots])
        return np.repeat(np.argsort(np.argsort(firsts)), self.sizes[roots])

    def clusters_at(self, height: float) -> int:
        return self.leaves - int(np.searchsorted(self._running_max, height, side="right"))

    def cut_height(self, clusters: int) -> float:
        """Midway between the last merge kept and the first undone."""
        bounds = np.concatenate([[0], self._running_max, [self.top * 1.06]])
        return float(bounds[self.kept(clusters) :][:2].mean())

    def _roots(self, kept: int) -> Any:
        free = np.ones(self.leaves + kept, dtype=bool)
        free[self.view.merges[:kept].ravel()] = False
        return np.flatnonzero(free)


def naming_column(data: Dataset) -> int:
    """What names the leaves at first: an identifier, names, the class, or (-1) row numbers."""
    if identifiers := naming_columns(data):
        return identifiers[0]
    for column, attribute in enumerate(data.attributes):
        if len(attribute.labels) >= len(data):
            return column
    last = len(data.attributes) - 1 if data.class_index is None else data.class_index
    return last if data.attributes[last].is_nominal else -1


def draw_dendrogram(
    layout: DendrogramLayout, clusters: int, column: int, chart: Chart, cut: bool = True
) -> None:
    """`column` names the leaves. The window draws its own cut line, which must follow a drag."""
    data, leaves, top = layout.view.data, layout.leaves, layout.top
    striped = column >= 0 and data.attributes[column].is_nominal and not _names_rows(data, column)
    if striped:
        chart.legend(group_keys(groups_of(data, column), "s"))
    span = (max(leaves, 1) - 0.4, -0.6)
    bottom, upper = chart.limits[1] if chart.limits else span
    legible = (chart.height - 80) / (bottom - upper) >= _LEAF_SPACING
    names = Scale(span, names=_LeafNames(layout, column), hidden=not legible, grid=False, spacing=1)
    low = min(-top * _STRIP * (striped + 0.1), layout.heights.min(initial=0))
    axes = chart.add_axes(Scale((low, top * 1.06), layout.view.measure), names, right=24)
    if not leaves:
        return
    by_place = layout.clusters_by_place(clusters)
    # Clusters take the colours that the classes in the strip leave.
    taken = min(len(data.attributes[column].labels), len(COLOURS) - 2) if striped else 0
    shades = taken + by_place % (len(COLOURS) - taken)
    _draw_joins(chart, layout, shades, layout.kept(clusters))
    _name_clusters(chart, by_place, shades)
    if striped:
        places = np.arange(max(round(upper), 0), min(round(bottom) + 1, leaves))
        strip = group_colours(data.codes(column)[layout.order[places]])[:, np.newaxis]
        extent = (low, low * 0.25, places[-1] + 0.5, places[0] - 0.5)
        chart.image(strip, extent)
        if legible:
            axes.hlines(places + 0.5, *extent[:2], chart.theme.paper, linewidth=2)
    if cut and layout.fewest == 1:
        axes.axvline(layout.cut_height(clusters), color=chart.theme.accent, linestyle=(0, (4, 3)))

    def describe(node: int) -> str:
        if node < leaves:
            row = _("Row {number}", number=node + 1)
            return row if column < 0 else f"{row}\n{_leaf_name(data, column, node)}"
        size = _("Rows: {count}", count=int(layout.sizes[node]))
        return f"{size}\n{layout.view.measure}: {readable(float(layout.heights[node]))}"

    chart.hit_tests.append(VisiblePoints(chart, layout.heights, layout.places).hit_test(describe))


class _LeafNames(Sequence[str]):
    """Formatted only when they are in view."""

    def __init__(self, layout: DendrogramLayout, column: int) -> None:
        self._data, self._order, self._column = layout.view.data, layout.order, column

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, place: Any) -> Any:
        return _leaf_name(self._data, self._column, int(self._order[place]))


def _names_rows(data: Dataset, column: int) -> bool:
    """Whether the attribute tells every row apart."""
    attribute = data.attributes[column]
    return attribute.identifier or len(attribute.labels) >= len(data)


def _leaf_name(data: Dataset, column: int, row: int) -> str:
    if column < 0:
        return str(row + 1)
    text = one_line(data.attributes[column].text(data.columns[column][row]), 40)
    return text if _names_rows(data, column) else f"{text} ({row + 1})"


def _draw_joins(chart: Chart, layout: DendrogramLayout, shades: Any, kept: int) -> None:
    """One line for each colour, broken between joins: far quicker than a line for each join."""
    (bottom, top), spacing = chart.mapping.limits[1], chart.mapping.unit[1]
    nodes = np.arange(layout.leaves, len(layout.heights))
    starts, sizes, heights = layout.starts[nodes], layout.sizes[nodes], layout.heights
    codes = np.where(nodes < layout.leaves + kept, shades[starts], -1)
    shown = (starts + sizes >= top) & (starts <= bottom)
    for code in np.unique(codes[shown]).tolist():
        joins = nodes[shown & (codes == code)]
        left, right = layout.view.merges[joins - layout.leaves].T
        gap = np.full(len(joins), np.nan)
        x = np.stack([heights[left], heights[joins], heights[joins], heights[right], gap], axis=1)
        y = np.stack([*[layout.places[left]] * 2, *[layout.places[right]] * 2, gap], axis=1)
        pen = chart.theme.pen(None if code < 0 else code)
        width = 1.8 if spacing > 6 else 1.3 if code < 0 or spacing > 2 else 0.8
        chart.axes.plot(x.ravel(), y.ravel(), color=pen, linewidth=width)


def _name_clusters(chart: Chart, by_place: Any, shades: Any) -> None:
    """A band behind each cluster that is tall enough to see, with its number."""
    edges = np.flatnonzero(np.diff(by_place, prepend=-1, append=-1)) - 0.5
    (bottom, top), (left, _top, wide, tall) = chart.mapping.limits[1], chart.mapping.box
    lows, highs = edges[:-1].clip(top, bottom), edges[1:].clip(top, bottom)
    for band in np.flatnonzero((highs - lows) * tall / (bottom - top) >= 10)[
        :_MAX_NAMED_CLUSTERS
    ].tolist():
        first = round(edges[band] + 0.5)
        code, shade = int(by_place[first]), colour(int(shades[first]))
        chart.axes.axhspan(lows[band], highs[band], color=shade, alpha=0.09, linewidth=0)
        down = chart.mapping.to_pixels(0, (lows[band] + highs[band]) / 2)[1]
        chart.write(left + wide + 5, down, f"C{code}", color=shade, weight="bold")
