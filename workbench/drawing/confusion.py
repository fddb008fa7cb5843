"""A confusion matrix: right answers in one colour and mistakes in another, with the margins."""

from typing import Any

import numpy as np
from matplotlib.colors import to_rgb

from algorithms.core.messages import Message, _
from algorithms.views.table import Confusion
from workbench.drawing.confusion_cells import cell_title
from workbench.drawing.fonts import text_width
from workbench.drawing.frame import Hit
from workbench.drawing.labels import count_text
from workbench.drawing.palette import WRONG, colour
from workbench.drawing.scales import Scale
from workbench.drawing.sheet import Sheet

_MOST_CELLS = 1000  # along one side
_MARGIN = 58
_CENTRED: Any = {"ha": "center", "va": "center", "clip_on": True}


def draw(sheet: Sheet, view: Confusion) -> None:
    labels, counts = view.data.class_attribute.labels, view.counts
    end = len(labels) - 0.5
    sheet.reserve(22)
    across = Scale((-0.5, end), Message("Predicted"), labels, grid=False)
    axes = sheet.frame(
        across, Scale((end, -0.5), Message("Actual"), labels, grid=False), right=_MARGIN
    )
    (left, right), (bottom, top) = sheet.mapping.window
    columns, rows = (
        np.arange(
            max(round(low), 0),
            min(round(high) + 1, len(labels)),
            int(high - low) // _MOST_CELLS + 1,
        )
        for low, high in ((left, right), (top, bottom))
    )
    cells = counts[np.ix_(rows, columns)]
    shares = np.nan_to_num(cells / counts.sum(axis=1)[rows, np.newaxis])
    strengths = np.where(cells > 0, 0.14 + 0.76 * shares, 0.035)
    is_right = (rows[:, np.newaxis] == columns)[..., np.newaxis]
    shades = np.where(is_right, to_rgb(colour(0)), to_rgb(WRONG))
    shades[cells <= 0] = to_rgb(sheet.theme.ink)
    extent = (columns[0] - 0.5, columns[-1] + 0.5, rows[-1] + 0.5, rows[0] - 0.5)
    axes.imshow(
        np.dstack([shades, strengths]), extent=extent, aspect="auto", interpolation="nearest"
    )
    wide, tall = sheet.mapping.box[2] / (right - left), sheet.mapping.box[3] / (bottom - top)
    if min(wide, tall) > 11:
        axes.vlines(columns + 0.5, top, bottom, sheet.theme.paper, linewidth=2)
        axes.hlines(rows + 0.5, left, right, sheet.theme.paper, linewidth=2)
        size = min(max(min(wide / 3.6, tall / 2.4), 9), 20)
        for (i, j), count in np.ndenumerate(cells):
            ink = "w" if strengths[i, j] > 0.62 else sheet.theme.ink if count else sheet.theme.muted
            text = count_text(count)
            fitting = min(size, size * (wide - 2) / text_width(text, size))
            if (count or cells.size <= 64) and fitting >= 6:
                axes.text(columns.item(j), rows.item(i), text, color=ink, size=fitting, **_CENTRED)
        _write_margins(sheet, counts, rows, columns if wide > 32 else columns[:0])

    def probe(x: float, y: float) -> Hit:
        actual, predicted = (min(max(round(value), 0), len(labels) - 1) for value in (y, x))
        tip = f"{cell_title(view, actual, predicted)}\n{count_text(counts[actual, predicted])}"
        return Hit(tip, actual * len(labels) + predicted)

    sheet.probes.append(probe)


def _write_margins(sheet: Sheet, counts: Any, rows: Any, columns: Any) -> None:
    """Recall beside each row, and precision above each column."""
    left, top, wide, tall = sheet.mapping.box
    recall, precision = (np.diag(counts) / counts.sum(axis=axis) for axis in (1, 0))
    style: Any = {"color": sheet.theme.muted, "ha": "center"}
    beside = left + wide + _MARGIN / 2 + 4
    sheet.write(beside, top - 11, _("Recall"), **style)
    for row in rows:
        if top <= (down := sheet.mapping.to_pixels(0, row)[1]) <= top + tall:
            sheet.write(beside, down, _percent(recall[row]), **style)
    for column in columns:
        if left <= (across := sheet.mapping.to_pixels(column, 0)[0]) <= left + wide:
            sheet.write(across, top - 11, _percent(precision[column]), **style)
    if len(columns):
        # At the start of its row: at the end it would head the column of recalls.
        heading = _("Precision")
        sheet.write(
            max(left - 6, text_width(heading) + 2), top - 11, heading, **style | {"ha": "right"}
        )


def _percent(share: float) -> str:
    return f"{share:.1%}".replace(".0%", "%") if np.isfinite(share) else "–"
