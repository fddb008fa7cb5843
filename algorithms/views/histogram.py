"""One attribute's values as bars, stacked by class."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.messages import Message, Translatable
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.timestamps import round_time_step
from algorithms.views.plot import Axis, Bars, Plot, drawable, span_of

_MAX_LABELS = 200
_MAX_CLASSES = 48
_MAX_BINS = 40
_MIN_SHARE = 0.2  # of a shared axis; with less, a histogram would shrink to a bar or two
_DAY = 86_400_000


def histogram(
    data: Dataset, column: int, class_index: int | None, binned_for: Floats | None = None
) -> Plot:
    """One attribute as bars of its rows' weight. Missing and infinite values are left out.

    Args:
        data: the table.
        column: the attribute's index.
        class_index: the nominal attribute that the bars are stacked by, or None.
        binned_for: values to choose the bins for, which include the attribute's own.
    """
    attribute, values = data.attributes[column], data.columns[column]
    if attribute.is_numeric:
        bins, positions, width, axis = _number_bins(attribute, values, binned_for)
    else:
        bins, positions, width, axis = _label_bins(attribute, values)
    codes, names = _classes(data, class_index)
    # Bin 0 and class 0 gather what is missing.
    cells = (codes + 1) * (len(positions) + 1) + bins
    shape = (len(names) + 1, len(positions) + 1)
    counts = np.bincount(cells, data.weights, math.prod(shape)).reshape(shape)[:, 1:]
    layers = [Bars(positions, counts[i + 1], width, name=n, colour=i) for i, n in enumerate(names)]
    if counts[0].any():
        layers.append(Bars(positions, counts[0], width, name="?", colour=-1))
    return Plot(attribute.name, axis, Axis(Message("Rows")), tuple(layers))


def comparable_histograms(sides: Sequence[tuple[Dataset, int]]) -> list[Plot]:
    """A column of each table, on one scale of rows, and in the same bins unless rescaled."""
    columns = [data.columns[column] for data, column in sides]
    kinds = {(data.attributes[i].kind, data.attributes[i].is_time) for data, i in sides}
    spans = [np.ptp(span_of([values], 0)) for values in columns]
    together = np.concatenate(columns)
    whole = np.ptp(span_of([together], 0))
    alike = len(kinds) == 1 and min(spans) >= _MIN_SHARE * whole
    plots = [histogram(data, i, data.class_index, together if alike else None) for data, i in sides]
    tallest = max(
        np.sum([bars.lengths for bars in plot.layers if isinstance(bars, Bars)], 0).max(initial=0)
        for plot in plots
    )
    rows = Axis(Message("Rows"), limits=(0.0, 1.06 * float(tallest or 1)))
    return [replace(plot, y=rows) for plot in plots]


def _classes(data: Dataset, class_index: int | None) -> tuple[Any, tuple[Translatable, ...]]:
    if class_index is not None:
        target = data.attributes[class_index]
        if target.is_nominal and len(target.labels) <= _MAX_CLASSES:
            return data.codes(class_index), target.labels
    return 0, ("",)


def _label_bins(attribute: Attribute, values: Floats) -> tuple[Any, Floats, float, Axis]:
    bins = np.fmax(values + 1, 0).astype(np.intp)
    labels: tuple[Translatable, ...] = attribute.labels
    title: Translatable = attribute.name
    if len(labels) > _MAX_LABELS:
        counts = np.bincount(bins, minlength=len(labels) + 1)[1:]
        common = np.argsort(-counts, kind="stable")[:_MAX_BINS]
        places = np.zeros(len(labels) + 1, dtype=np.intp)
        places[common + 1] = np.arange(1, len(common) + 1)
        title = Message(
            "{name}: the commonest {shown} of {count} values",
            name=attribute.name,
            shown=len(common),
            count=len(labels),
        )
        bins, labels = places[bins], tuple(labels[code] for code in common.tolist())
    return bins, np.arange(len(labels), dtype=np.float64), 0.8, Axis(title, labels)


def _number_bins(
    attribute: Attribute, own: Floats, binned_for: Floats | None
) -> tuple[Any, Floats, float, Axis]:
    own = drawable(own)
    values = own if binned_for is None else drawable(binned_for)
    low, high = span_of([values], 0)
    is_date = attribute.kind is Kind.DATE
    least = (high - low) / min(math.sqrt(len(values)) * 1.5 + 2, _MAX_BINS)
    in_days = is_date and high - low > 2 * _DAY
    width = max(_round_width(least / _DAY), 1) * _DAY if in_days else _round_width(least)
    if attribute.is_time:
        width = round_time_step(least * 0.75)
    start = math.floor(low / width) * width
    if not (values - np.floor(values) > 0).any() and 0 < high - low <= _MAX_BINS:
        start, width = math.ceil(low) - 0.5, 1.0
    # The nudge keeps 0.3 in the bin that starts at 0.3, which binary fractions would not.
    bins, last = (
        np.fmax((each - start) / width + (1 + 1e-9), 0).astype(np.intp)
        for each in (own, np.fmax.reduce(values, initial=np.nan))
    )
    steps = np.arange(int(last), dtype=np.float64)
    return bins, start + (steps + 0.5) * width, width, Axis.of(attribute)


def _round_width(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= least * 0.75)
