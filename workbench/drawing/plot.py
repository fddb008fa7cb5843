"""A Plot's axes and legend, measured from its layers."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.views.plot import (
    Axis,
    Bars,
    Guide,
    Heat,
    Layer,
    Line,
    Links,
    Plot,
    Points,
    Regions,
    drawable,
    span_of,
)
from workbench.drawing.layers import Stage, paint, pen_of
from workbench.drawing.points import group_keys
from workbench.drawing.scales import Scale
from workbench.drawing.sheet import Key, Ramp, Sheet


def draw(sheet: Sheet, plot: Plot, legend: bool = True) -> None:
    bases = _stacked(plot.layers)
    if legend:
        keys = {str(key.name): key for layer in plot.layers for key in _keys(sheet, layer, plot)}
        sheet.legend(list(keys.values()))
    ramp = next(filter(None, (_ramp(sheet, layer) for layer in plot.layers)), None)
    x, y = (_scale(plot, side, bases) for side in (0, 1))
    sheet.frame(x, y, ramp)
    stage = Stage(sheet, plot, bases, ramp)
    for layer in plot.layers:
        paint(layer, stage)


def _stacked(layers: tuple[Layer, ...]) -> dict[Layer, Any]:
    """Where each bar starts: on top of the earlier bars at its position, and of its sign."""
    bars = [layer for layer in layers if isinstance(layer, Bars)]
    places = np.unique(np.concatenate([[], *(layer.positions for layer in bars)]))
    totals = np.zeros((2, len(places)))
    bases: dict[Layer, Any] = {}
    for layer in bars:
        lengths = np.nan_to_num(drawable(layer.lengths))
        slots = (lengths < 0).astype(int), np.searchsorted(places, layer.positions)
        bases[layer] = totals[slots]
        totals[slots] += lengths
    return bases


def _reach(layer: Layer, bases: dict[Layer, Any]) -> tuple[list[Any], list[Any]]:
    """The values of x and of y that a layer needs in view."""
    match layer:
        case Points():
            return [layer.x], [layer.y]
        case Line():
            spread = 0 if layer.errors is None else np.nan_to_num(layer.errors)
            return [layer.x], [layer.y - spread, layer.y + spread, [0] * layer.filled]
        case Bars():
            spread = 0 if layer.errors is None else np.nan_to_num(layer.errors)
            ends = bases[layer] + layer.lengths
            along = [layer.positions - layer.width / 2, layer.positions + layer.width / 2]
            up = [ends - spread, ends + spread, [0]]
            return (up, along) if layer.horizontal else (along, up)
        case Links():
            ends = np.concatenate([layer.starts, layer.ends]).reshape(-1, 2)
            return [ends[:, 0]], [ends[:, 1]]
        case Guide():
            return [[] if layer.x is None else layer.x], [[] if layer.y is None else layer.y]
        case Heat():
            return [[-0.5, layer.values.shape[1] - 0.5]], [[-0.5, layer.values.shape[0] - 0.5]]
        case Regions():
            return [layer.extent[:2]], [layer.extent[2:]]
    return [], []


def _scale(plot: Plot, side: int, bases: dict[Layer, Any]) -> Scale:
    axis: Axis = (plot.x, plot.y)[side]
    values = [array for layer in plot.layers for array in _reach(layer, bases)[side]]
    filled = any(isinstance(layer, Heat | Regions) for layer in plot.layers)
    written = any(isinstance(layer, Points) and layer.texts for layer in plot.layers)
    bars = [layer for layer in plot.layers if isinstance(layer, Bars)]
    along_bars = any(layer.horizontal == bool(side) for layer in bars)
    margin = 0 if filled or axis.ticks else 0.12 if written else 0.02 if along_bars else 0.06
    if axis.ticks:
        values.append([-0.5, len(axis.ticks) - 0.5])
    low, high = span_of(values, margin)
    grounded = bars or (side and any(getattr(layer, "filled", False) for layer in plot.layers))
    if grounded and not along_bars and not any(np.any(np.less(array, 0)) for array in values):
        low = 0.0
    # Matrices and lists of bars read from the top.
    downward = side and (any(isinstance(layer, Heat) for layer in plot.layers) or along_bars)
    if axis.limits:
        low, high = span_of([axis.limits], 0)
        downward = downward or axis.limits[0] > axis.limits[1]
    whole = all(np.all(np.mod(np.ravel(array)[:1000], 1) == 0) for array in values)
    return Scale(
        (high, low) if downward else (low, high),
        axis.label,
        axis.ticks,
        axis.hidden,
        whole=(whole and not axis.limits) or any(isinstance(layer, Heat) for layer in plot.layers),
        dates=axis.dates,
        times=axis.times,
        grid=not (filled or along_bars),
    )


def _keys(sheet: Sheet, layer: Layer, plot: Plot) -> Iterator[Key]:
    marker = "s" if isinstance(layer, Bars) else "o"
    if isinstance(layer, Points | Bars) and layer.groups:
        yield from group_keys(layer.groups, marker)
    elif str(layer.name) and not _ramp(sheet, layer) and not isinstance(layer, Regions):
        if isinstance(layer, Line | Links | Guide):
            marker = "--" if getattr(layer, "dashed", isinstance(layer, Guide)) else "-"
        yield Key(layer.name, pen_of(layer, plot, sheet.theme), marker)


def _ramp(sheet: Sheet, layer: Layer) -> Ramp | None:
    if isinstance(layer, Points) and layer.shades is not None:
        return sheet.ramp(layer.name, span_of([layer.shades], 0))
    if isinstance(layer, Heat) and layer.diverging:
        return sheet.ramp(layer.name, span_of([layer.values, -layer.values], 0), "signed")
    if isinstance(layer, Heat):
        return sheet.ramp(layer.name, span_of([layer.values], 0), "cells")
    return None
