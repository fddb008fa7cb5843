"""A confusion matrix: right answers in one colour and mistakes in another, with the margins."""

from typing import Any

import numpy as np

from algorithms.core.messages import Message, _
from algorithms.data.dataset import Dataset
from algorithms.views.table import Confusion, Table
from workbench.drawing.chart import Chart
from workbench.drawing.fonts import families_for, text_width
from workbench.drawing.geometry import Hit, nearest_index
from workbench.drawing.labels import count_text, one_line
from workbench.drawing.palette import WRONG, colour, rgb
from workbench.drawing.scales import Scale

_MARGIN = 58  # pixels for the recalls
_CENTRED: Any = {"ha": "center", "va": "center", "clip_on": True}


def draw_confusion(view: Confusion, chart: Chart) -> None:
    """A hit's item is `actual * classes + predicted`."""
    labels, counts = view.data.class_attribute.labels, view.counts
    end = len(labels) - 0.5
    chart.reserve(22)
    across = Scale((-0.5, end), Message("Predicted"), labels, grid=False)
    down = Scale((end, -0.5), Message("Actual"), labels, grid=False)
    axes = chart.add_axes(across, down, right=_MARGIN)
    rows, columns = chart.visible_cells(counts.shape)
    cells = counts[np.ix_(rows, columns)]
    shares = np.nan_to_num(cells / counts.sum(axis=1)[rows, np.newaxis])
    strengths = np.where(cells > 0, 0.14 + 0.76 * shares, 0.035)
    is_right = np.equal.outer(rows, columns)[..., np.newaxis]
    shades = np.where(is_right, rgb(colour(0)), rgb(WRONG))
    shades[cells <= 0] = rgb(chart.theme.ink)
    wide, tall = chart.mapping.unit
    is_roomy = min(wide, tall) > 11
    chart.draw_cells(np.dstack([shades, strengths]), rows, columns, border=2 * is_roomy)
    if is_roomy:
        size = min(max(min(wide / 3.6, tall / 2.4), 9), 20)
        for (i, j), count in np.ndenumerate(cells):
            ink = "w" if strengths[i, j] > 0.62 else chart.theme.ink if count else chart.theme.muted
            text = count_text(count)
            fitting = min(size, size * (wide - 2) / text_width(text, size))
            if (count or cells.size <= 64) and fitting >= 6:
                font: Any = {"size": fitting, "family": families_for(text)}
                axes.text(columns[j], rows[i], text, color=ink, **font, **_CENTRED)
        _write_margins(chart, counts, rows, columns if wide > 32 else columns[:0])

    def hit_test(x: float, y: float) -> Hit:
        actual, predicted = (nearest_index(value, len(labels)) for value in (y, x))
        tip = f"{cell_title(view, actual, predicted)}\n{count_text(counts[actual, predicted])}"
        return Hit(tip, actual * len(labels) + predicted)

    chart.hit_tests.append(hit_test)


def confusion_table(view: Confusion) -> Table:
    labels = view.data.class_attribute.labels
    columns = map(np.ascontiguousarray, view.counts.T)
    return Table(view.title, (Message("Actual ↓ predicted →"), *labels), (labels, *columns), 2)


def cell_title(view: Confusion, actual: int, predicted: int) -> str:
    labels = view.data.class_attribute.labels
    names = {"actual": one_line(labels[actual]), "predicted": one_line(labels[predicted])}
    return _("{actual}, predicted as {predicted}", **names)


def cell_rows(view: Confusion, actual: int, predicted: int) -> Dataset:
    return view.data.take((view.data.target == actual) & (view.predicted == predicted))


def _write_margins(chart: Chart, counts: Any, rows: range, columns: range) -> None:
    """Recall beside each row, and precision above each column."""
    left, top, wide, tall = chart.mapping.box
    recall, precision = (np.diag(counts) / counts.sum(axis=axis) for axis in (1, 0))
    style: Any = {"color": chart.theme.muted, "ha": "center"}
    beside = left + wide + _MARGIN / 2 + 4
    chart.write(beside, top - 11, _("Recall"), **style)
    for row in rows:
        if top <= (down := chart.mapping.to_pixels(0, row)[1]) <= top + tall:
            chart.write(beside, down, _percent(recall[row]), **style)
    places = int(chart.mapping.unit[0] > text_width("88.8% "))
    for column in columns:
        if left <= (across := chart.mapping.to_pixels(column, 0)[0]) <= left + wide:
            chart.write(across, top - 11, _percent(precision[column], places), **style)
    if len(columns):
        # At the start of its row: at the end it would head the column of recalls.
        heading = _("Precision")
        across = max(left - 6, text_width(heading) + 2)
        chart.write(across, top - 11, heading, **style | {"ha": "right"})


def _percent(share: float, places: int = 1) -> str:
    return f"{share:.{places}%}".replace(".0%", "%") if np.isfinite(share) else "–"
