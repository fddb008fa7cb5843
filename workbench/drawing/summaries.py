"""Summaries of numeric attributes: box plots, and the correlation map."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.messages import Message, Translatable, _
from algorithms.core.short_names import short_names
from algorithms.data.dataset import Dataset
from algorithms.stats.correlation import correlations
from algorithms.stats.describe import quartiles
from algorithms.views.plot import Axis, Heat, Plot, drawable
from workbench.drawing.chart import Chart, LegendKey
from workbench.drawing.fonts import text_width
from workbench.drawing.geometry import Hit, nearest_index
from workbench.drawing.labels import value_formatter
from workbench.drawing.palette import colour
from workbench.drawing.scales import Scale, attribute_scale

MAX_CORRELATED_ATTRIBUTES = 200


@dataclass(frozen=True, eq=False)
class BoxSummary:
    """Tukey's box plot: the whiskers end at the last values within 1.5 IQR of the box."""

    count: int
    mean: float
    quartiles: tuple[float, float, float]
    whiskers: tuple[float, float]
    outliers: Floats

    @classmethod
    def of(cls, values: Floats) -> "BoxSummary":
        """`values` are finite, and there is one at least."""
        low, median, high = quartiles(values)
        reach = 1.5 * (high - low)
        inside = (values >= low - reach) & (values <= high + reach)
        whiskers = float(values[inside].min(initial=low)), float(values[inside].max(initial=high))
        return cls(
            len(values), float(values.mean()), (low, median, high), whiskers, values[~inside]
        )


def correlation_plot(data: Dataset) -> Plot:
    columns = data.numeric_columns
    title = Message("Correlation")
    if len(columns) > MAX_CORRELATED_ATTRIBUTES:
        columns = columns[:MAX_CORRELATED_ATTRIBUTES]
        title = Message("Correlation of the first {count} numeric attributes", count=len(columns))
    axis = Axis(ticks=tuple(data.names[column] for column in columns))
    matrix = correlations(data, columns)[0]
    return Plot(title, axis, axis, (Heat(matrix, diverging=True, name=title),))


def draw_box_plots(data: Dataset, column: int, by: int | None, chart: Chart) -> None:
    """One box for all rows, and one for each label of the attribute `by`."""
    attribute, values = data.attributes[column], drawable(data.columns[column])
    known = ~np.isnan(values)
    parts: list[tuple[Translatable, str, Any]] = [(_("All rows"), chart.theme.muted, values[known])]
    if by is not None:
        labels = enumerate(data.attributes[by].labels)
        parts += [(name, colour(i), values[known & (data.columns[by] == i)]) for i, name in labels]
    boxes = [BoxSummary.of(part) if len(part) else None for _name, _shade, part in parts]
    short = short_names((str(name) for name, _shade, _part in parts), 30)
    names = [f"{name} ({len(part[2])})" for name, part in zip(short, parts, strict=True)]
    ink = chart.theme.ink
    chart.legend([LegendKey(_("Mean"), ink, "D"), LegendKey(_("Outlier"), ink, hollow=True)])
    down = Scale((len(parts) - 0.5, -0.5), names=names, grid=False)
    chart.add_axes(attribute_scale(attribute, values), down)
    to_text = value_formatter(attribute)
    spacing = chart.mapping.box[3] / len(parts)
    for place, (box, (_name, shade, _part)) in enumerate(zip(boxes, parts, strict=True)):
        if box:
            half = min(0.26, 24 / spacing)
            _draw_box(chart, box, place, half, shade)
            if spacing > 62:
                _write_values(chart, box, place, half * spacing + 10, to_text)

    def hit_test(_x: float, y: float) -> Hit | None:
        place = nearest_index(y, len(boxes))
        if not (box := boxes[place]):
            return None
        low, median, high = map(to_text, box.quartiles)
        text = _(
            "Quartiles: {low}, {median}, {high}\nMean: {mean}\nOutliers: {count}",
            low=low,
            median=median,
            high=high,
            mean=to_text(box.mean),
            count=len(box.outliers),
        )
        return Hit(f"{names[place]}\n{text}")

    chart.hit_tests.append(hit_test)


def _draw_box(chart: Chart, box: BoxSummary, place: int, half: float, shade: str) -> None:
    from matplotlib.patches import Rectangle

    axes, (low, median, high) = chart.axes, box.quartiles
    axes.hlines(place, *box.whiskers, shade, linewidth=1.5, zorder=2)
    axes.vlines(box.whiskers, place - half / 2, place + half / 2, shade, linewidth=1.5)
    style: Any = {"facecolor": chart.theme.tint(shade, 0.3), "edgecolor": shade, "linewidth": 1.5}
    axes.add_artist(Rectangle((low, place - half), high - low, 2 * half, zorder=3, **style))
    axes.vlines(median, place - half, place + half, shade, linewidth=3, zorder=4)
    axes.plot(box.mean, place, "D", color=chart.theme.ink, markersize=5, zorder=5)
    # Many outliers fall on one pixel, and one marker there does for them all.
    pixels = np.round(chart.mapping.to_pixels(box.outliers, 0)[0])  # type: ignore[arg-type]
    far = box.outliers[np.unique(pixels, return_index=True)[1]]
    axes.plot(far, np.full(len(far), place), "o", color=shade, markerfacecolor="none", markersize=6)


def _write_values(chart: Chart, box: BoxSummary, place: int, gap: float, to_text: Any) -> None:
    """The median above the box; the quartiles, then the whiskers, below it where they fit."""
    taken: list[tuple[float, float, float]] = []
    low, median, high = box.quartiles
    left, _top, wide, _tall = chart.mapping.box
    for value, side in ((median, -1), (low, 1), (high, 1), *((end, 1) for end in box.whiskers)):
        (across, down), text = chart.mapping.to_pixels(value, place), to_text(value)
        half = text_width(text) / 2 + 2
        clear = all(side != s or abs(across - a) > half + h for a, h, s in taken)
        if clear and left <= across <= left + wide:
            taken.append((across, half, side))
            ink = chart.theme.ink if side < 0 else chart.theme.muted
            chart.write(across, down + side * gap, text, ha="center", color=ink)
