"""A scatter plot: where the rows lie for the chosen axes and jitter, and how they are marked."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from algorithms.core.arrays import Flags, Floats
from algorithms.core.messages import _
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import naming_columns
from algorithms.views.base import Groups
from algorithms.views.plot import Scatter, drawable, span_of
from workbench.drawing.chart import Chart, ColourScale, LegendKey
from workbench.drawing.geometry import AxisLimits
from workbench.drawing.labels import one_line
from workbench.drawing.palette import colour, rgb
from workbench.drawing.points import (
    MAX_MARKERS,
    VisiblePoints,
    group_colours,
    group_keys,
    marker_area,
)
from workbench.drawing.scales import attribute_scale

PLAIN, BY_SHAPE = -1, -2

_LABEL_SPREAD = 0.5  # labels are always spread, or all their rows would be one point
_FEWEST_ROWS_SPREAD, _WIDEST_SPREAD, _ROWS_JUDGED = 50, 12, 2000
_MAX_TOOLTIP_VALUES = 12

# Of two shapes the second is the exception: wrong, or an outlier. Of more, core, border and noise.
_TWO_MARKERS = "oX"
_MARKERS = "o^XsDvP"
_MAX_CENTRES = 60


@dataclass(frozen=True, eq=False)
class ScatterSettings:
    """What the reader chose. `x` and `y` are attributes."""

    x: int
    y: int
    colour: int | None = None  # an attribute, PLAIN or BY_SHAPE; None for the view's own colours
    jitter: float = 0.0  # from 0 to 1
    selected: Flags | None = None


def draw_scatter(view: Scatter, settings: ScatterSettings, chart: Chart) -> None:
    data = view.data
    x = positions(data, settings.x, 0, settings.jitter)
    y = positions(data, settings.y, 1, settings.jitter)
    rgba, keys, colour_scale = colouring(chart, view, settings.colour)
    markers = _markers(view.shapes)
    shape_of = {str(name): marker for _code, name, marker in markers}
    # A group that has both a colour and a shape, such as noise, gets one key.
    if settings.colour in (None, BY_SHAPE):
        keys = [replace(key, marker=shape_of.pop(str(key.name), key.marker)) for key in keys]
    keys += [LegendKey(name, chart.theme.muted, marker) for name, marker in shape_of.items()]
    chart.legend(keys)
    x_scale, y_scale = (
        replace(
            attribute_scale(data.attributes[column], values),
            whole=is_spread(data, column),
            other_labels=data.names,
        )
        for column, values in ((settings.x, x), (settings.y, y))
    )
    chart.add_axes(x_scale, y_scale, colour_scale)
    points = VisiblePoints(chart, x, y)
    area = marker_area(len(points.rows))
    rgba[:, 3] = 0.8
    if view.strengths is not None and settings.colour is None:
        rgba[:, 3] = 0.12 + 0.78 * np.nan_to_num(view.strengths).clip(0, 1) ** 3
    if settings.selected is not None:
        rgba[:, 3] = np.where(settings.selected, 1, rgba[:, 3] * 0.22)
        if len(points.rows) > MAX_MARKERS:  # In a raster, crowding undoes the fading.
            rgba[~settings.selected, :3] = rgb(chart.theme.rule)
    if view.shapes and len(points.rows) <= MAX_MARKERS:
        for code, _name, marker in markers:
            outline = {"edgecolors": chart.theme.ink, "zorder": 4} if marker == "X" else {}
            points.draw(
                rgba, area * (1.7 if outline else 1), marker, view.shapes.codes == code, **outline
            )
    else:
        points.draw(rgba, area)
        if view.shapes:
            _mark_rare_shapes(points, view.shapes, rgba)
    if settings.selected is not None and np.count_nonzero(settings.selected) <= MAX_MARKERS // 4:
        points.draw(rgba, area * 1.2, among=settings.selected, edgecolors=chart.theme.ink, zorder=5)
    if settings.colour is None:
        _draw_centres(chart, view, settings)
    if unplaced := np.count_nonzero(np.isnan(x + y)):
        chart.note(_("Rows with no value to plot: {count}", count=unplaced))
    chart.hit_tests.append(points.hit_test(lambda row: _row_tooltip(view, settings, row)))


def positions(data: Dataset, column: int, side: int, jitter: float = 0.0) -> Floats:
    """`side` is 0 across and 1 up. A row moves the same way every time."""
    values = drawable(data.columns[column])
    if is_spread(data, column):
        values += _noise(len(data), side) * (_LABEL_SPREAD + 0.4 * jitter)
    elif jitter:
        low, high = span_of([values], 0)
        values += _noise(len(data), side) * np.float64((high - low) * 0.08 * jitter)
    return values


def is_spread(data: Dataset, column: int) -> bool:
    """Labels are, and so are a few whole numbers on many rows, such as marks from 1 to 5."""
    attribute = data.attributes[column]
    if attribute.kind is not Kind.NUMERIC or len(data) < _FEWEST_ROWS_SPREAD:
        return not attribute.is_numeric
    values = data.columns[column][:: len(data) // _ROWS_JUDGED + 1]
    values = values[np.isfinite(values)]
    if not len(values) or (values != np.round(values)).any():
        return False
    return bool(values.min() < values.max() <= values.min() + _WIDEST_SPREAD)


def rows_inside(data: Dataset, settings: ScatterSettings, limits: AxisLimits) -> Flags:
    inside = np.ones(len(data), dtype=bool)
    for side, column in enumerate((settings.x, settings.y)):
        values, (low, high) = positions(data, column, side, settings.jitter), sorted(limits[side])
        inside &= (values >= low) & (values <= high)
    return inside


def groups_of(data: Dataset, column: int) -> Groups:
    attribute = data.attributes[column]
    return Groups(attribute.name, data.codes(column), attribute.labels)


def colour_column(view: Scatter, settings: ScatterSettings) -> int | None:
    """The attribute that colours the points, if one does."""
    if settings.colour is not None:
        return settings.colour if settings.colour >= 0 else None
    name = view.colours and view.colours.name
    return view.data.names.index(name) if name in view.data.names else None


def colouring(
    chart: Chart, view: Scatter, column: int | None
) -> tuple[Any, list[LegendKey], ColourScale | None]:
    """Each row's RGBA, and the legend or the colour bar that explains it."""
    data, groups = view.data, {None: view.colours, BY_SHAPE: view.shapes}.get(column)
    if column is not None and column >= 0:
        if data.attributes[column].is_numeric:
            values = drawable(data.columns[column])
            colour_scale = chart.colour_scale(data.names[column], span_of([values], 0))
            return colour_scale(values), [], colour_scale
        groups = groups_of(data, column)
    if groups is None:
        return group_colours(np.zeros(len(data), dtype=np.int32)), [], None
    return group_colours(groups.codes), group_keys(groups), None


@lru_cache(maxsize=4)
def _noise(count: int, side: int) -> Any:
    return np.random.default_rng(side).random(count, dtype=np.float32) - 0.5


def _row_tooltip(view: Scatter, settings: ScatterSettings, row: int) -> str:
    """A row's identifiers, groups and values, with the plotted ones first."""
    data = view.data
    shown = {
        data.names[column]: data.attributes[column].text(data.columns[column][row])
        for column in naming_columns(data)[:_MAX_TOOLTIP_VALUES]
    }
    for groups in filter(None, (view.colours, view.shapes)):
        shown[str(groups.name)] = str(groups.label_of(row))
    if view.strengths is not None:
        shown[_("Membership")] = f"{view.strengths[row]:.0%}"
    for column in (settings.x, settings.y, *range(len(data.columns))[:_MAX_TOOLTIP_VALUES]):
        shown.setdefault(
            data.names[column], data.attributes[column].text(data.columns[column][row])
        )
    lines = [f"{one_line(name, 40)}: {one_line(text, 60)}" for name, text in shown.items()]
    more = ["…"] * (len(data.columns) > _MAX_TOOLTIP_VALUES)
    return "\n".join([_("Row {number}", number=row + 1), *lines, *more])


def _markers(shapes: Groups | None) -> list[tuple[int, Any, str]]:
    if shapes is None:
        return []
    markers = _TWO_MARKERS if len(shapes.labels) == 2 else _MARKERS
    named = [(code, name, markers[code % len(markers)]) for code, name in enumerate(shapes.labels)]
    return named + [(-1, shapes.ungrouped, ".")] * bool((shapes.codes < 0).any())


def _mark_rare_shapes(points: VisiblePoints, shapes: Groups, rgba: Any) -> None:
    """Over a raster, the exceptions keep their markers while they are few."""
    for code, _name, marker in _markers(shapes):
        among = shapes.codes == code
        if marker == "X" and among[points.rows].sum() <= MAX_MARKERS // 3:
            points.draw(rgba, 36, marker, among, edgecolors=points.chart.theme.ink)


def _draw_centres(chart: Chart, view: Scatter, settings: ScatterSettings) -> None:
    """Ellipses at one and two deviations."""
    from matplotlib.patches import Ellipse

    if view.centres is None or max(settings.x, settings.y) >= view.centres.shape[1]:
        return
    axes, plotted = chart.axes, [settings.x, settings.y]
    centres = drawable(view.centres[:_MAX_CENTRES, plotted])
    shades = [colour(code) for code in range(len(centres))]
    if view.spreads is not None and settings.x != settings.y:
        spreads = drawable(view.spreads[:_MAX_CENTRES, plotted])
        for centre, spread, shade in zip(centres, spreads, shades, strict=True):
            for reach, line in ((2, "-"), (4, ":")) if np.isfinite(centre + spread).all() else ():
                style: Any = {"facecolor": (shade, 0.07), "edgecolor": shade, "linestyle": line}
                ellipse = Ellipse(centre, *(spread * reach), linewidth=1.3, zorder=2.5, **style)
                axes.add_artist(ellipse)
    marks: Any = {"marker": "P", "edgecolors": chart.theme.ink, "linewidths": 1.3, "zorder": 6}
    axes.scatter(centres[:, 0], centres[:, 1], s=340, c=chart.theme.paper, alpha=0.8, zorder=5)
    axes.scatter(centres[:, 0], centres[:, 1], s=170, c=shades, **marks)
