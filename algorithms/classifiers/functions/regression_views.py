"""Pictures and tables of a fitted regression."""

from typing import TYPE_CHECKING

import numpy as np

from algorithms.classifiers.functions.analysis import Analysis, residuals_of
from algorithms.core.arrays import Floats
from algorithms.core.formats import shortened, significant
from algorithms.core.messages import Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.views.base import Alternatives, Groups, Panels, View
from algorithms.views.plot import Axis, Bars, Guide, Line, Plot, Points

if TYPE_CHECKING:
    from algorithms.classifiers.functions.curves import CurveModel
    from algorithms.classifiers.functions.linear import LinearModel

_MOST_BARS = 30
MOST_POINTS = 20_000
_CURVE_POINTS = 200
_LONGEST_NAME = 40


def linear_views(model: "LinearModel", rows: Dataset) -> list[View]:
    if not len(model.fit.kept):
        return [analysis_view(model.analysis)]
    rows = rows.thinned(MOST_POINTS)
    columns, target = model.encoding.columns(rows), rows.class_attribute.name
    residuals = residuals_of(model.fit, columns, rows.target)
    names, slopes = model.analysis.names, model.fit.slopes
    inputs = [columns[column] for column in model.fit.kept]
    effects = slopes * [x.std() for x in inputs] / (rows.target.std() or 1)

    def line_plot(place: int) -> Plot:
        """The other inputs are moved to their means, so the points scatter about this line."""
        x = inputs[place]
        level = float((rows.target - residuals).mean() - slopes[place] * x.mean())
        ends = np.array([x.min(), x.max()])
        label = Message("{name}, with the other attributes at their means", name=target)
        slope = Message("slope {slope}", slope=significant(slopes[place], 4))
        return Plot(
            input_label(names[place]),
            Axis(input_label(names[place])),
            Axis(label if len(names) > 1 else target),
            (
                Points(x, level + slopes[place] * x + residuals, colour=0),
                Line(ends, level + slopes[place] * ends, name=slope, colour=1),
            ),
        )

    lines = tuple(map(line_plot, _strongest(effects)))
    views: list[View] = [
        Alternatives(Message("Fitted line"), Message("Attribute"), lines),
        analysis_view(model.analysis),
    ]
    if len(names) > 1:
        measure = Message("Standardised coefficient")
        signs = (Message("Raises {name}", name=target), Message("Lowers {name}", name=target))
        views.insert(1, effect_bars(Message("Effects"), measure, names, effects, signs))
    return views


def curve_views(model: "CurveModel", rows: Dataset) -> list[View]:
    return [curve_plot(model, rows), analysis_view(model.analysis)]


def curve_plot(model: "CurveModel", rows: Dataset) -> Plot:
    rows = rows.take(~np.isnan(rows.columns[model.column])).thinned(MOST_POINTS)
    x = rows.columns[model.column]
    along = np.linspace(x.min(), x.max(), _CURVE_POINTS) if len(x) else x
    return Plot(
        Message("Fitted curve"),
        Axis(rows.names[model.column]),
        Axis(rows.class_attribute.name),
        (
            Points(x, rows.target, colour=0),
            Line(along, model.at(along), name=f"y = {model.formula('x')}", colour=1),
        ),
    )


def analysis_view(analysis: Analysis) -> Panels:
    tables = (
        analysis.coefficient_table(Message("Coefficients")),
        analysis.fit_table(Message("Goodness of fit")),
    )
    return Panels(Message("Regression analysis"), tables)


def effect_bars(
    title: Translatable,
    measure: Translatable,
    names: tuple[str, ...],
    effects: Floats,
    labels: tuple[Translatable, ...],
    sides: tuple[int, int] = (0, 1),
) -> Plot:
    """The largest effects. `sides` picks the label and colour of a positive and a negative one."""
    order = _strongest(effects)
    signs = Groups("", np.where(effects[order] >= 0, *sides).astype(np.int32), labels)
    bars = Bars(np.arange(float(len(order))), effects[order], horizontal=True, groups=signs)
    ticks = tuple(input_label(names[place]) for place in order)
    return Plot(title, Axis(measure), Axis(ticks=ticks), (bars, Guide(x=0.0)))


def input_label(name: str) -> str:
    return shortened(name, _LONGEST_NAME)


def _strongest(effects: Floats) -> list[int]:
    return list(np.argsort(-np.abs(effects), kind="stable")[:_MOST_BARS].tolist())
