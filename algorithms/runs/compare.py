"""Several results in one table, and their curves in one plot."""

import math
from collections.abc import Sequence
from dataclasses import replace

from algorithms.core.messages import Message, Translatable
from algorithms.runs.base import Result
from algorithms.views.base import Alternatives, View
from algorithms.views.plot import Curve, ThresholdCurves
from algorithms.views.table import Cell, Table


def comparison(results: Sequence[Result], names: Sequence[str]) -> list[View]:
    """The table of figures, then the threshold curves of each class that several share."""
    figures = [{figure.name: figure.value for figure in result.figures} for result in results]
    headings = list(dict.fromkeys(name for listed in figures for name in listed))
    rows: list[list[Cell]] = [
        [name, result.request.data_name, *(listed.get(each, math.nan) for each in headings)]
        if headings
        else [name, result.request.data_name, result.headline]
        for name, result, listed in zip(names, results, figures, strict=True)
    ]
    headers = [Message("Result"), Message("Data"), *(headings or [Message("Outcome")])]
    views: list[View] = [Table.of_rows(Message("Figures"), headers, rows)]
    by_class: dict[Translatable, list[Curve]] = {}
    for place, (result, name) in enumerate(zip(results, names, strict=True)):
        for curve in _curves(result):
            by_class.setdefault(curve.name, []).append(replace(curve, name=name, colour=place))
    if plots := [ThresholdCurves(c, tuple(each)) for c, each in by_class.items() if len(each) > 1]:
        views.append(Alternatives(Message("Threshold curves"), Message("Class"), tuple(plots)))
    return views


def _curves(result: Result) -> list[Curve]:
    choices = (view for view in result.views if isinstance(view, Alternatives))
    plots = (plot for view in choices for plot in view.views if isinstance(plot, ThresholdCurves))
    return [curve for plot in plots for curve in plot.curves]
