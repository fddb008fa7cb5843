"""Plots as data. A colour is an index into the palette; None is the colour of text."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import Translatable
from algorithms.core.stored import Stored
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.views.base import Groups, View

# Beyond these, the arithmetic from values to pixels overflows.
_LARGEST = 1e300
_SMALLEST = 1e-280


@dataclass(frozen=True, eq=False)
class Axis(Stored, tag="view.axis/1"):
    """An axis's title, and how its values are written."""

    label: Translatable = ""
    ticks: tuple[Translatable, ...] = ()  # names for the positions 0, 1, 2, ...
    limits: tuple[float, float] | None = None
    hidden: bool = False
    dates: bool = False  # whether the values are milliseconds since 1970
    times: bool = False  # whether they are milliseconds since midnight

    @classmethod
    def of(cls, attribute: Attribute) -> "Axis":
        dates = attribute.kind is Kind.DATE
        return cls(attribute.name, attribute.labels, dates=dates, times=attribute.is_time)


@dataclass(frozen=True, eq=False, kw_only=True)
class Layer(Stored):
    """One set of marks in a Plot."""

    name: Translatable = ""  # in the legend
    colour: int | None = None


@dataclass(frozen=True, eq=False)
class Points(Layer, tag="view.points/1"):
    """A marker at each (x, y). The other arrays and tuples have one item a point."""

    x: Floats
    y: Floats
    groups: Groups | None = None
    shades: Floats | None = None  # colour by a number; `name` then labels the colour bar
    sizes: Floats | None = None  # relative areas
    texts: tuple[Translatable, ...] = ()  # written beside the points
    tips: tuple[Translatable, ...] = ()  # shown on hover


@dataclass(frozen=True, eq=False)
class Line(Layer, tag="view.line/1"):
    """A line through (x, y), in order. `errors` are the half-lengths of error bars."""

    x: Floats
    y: Floats
    dots: bool = False
    dashed: bool = False
    filled: bool = False
    errors: Floats | None = None


@dataclass(frozen=True, eq=False)
class Bars(Layer, tag="view.bars/1"):
    """Bars at the same positions in later layers stack on earlier ones."""

    positions: Floats
    lengths: Floats
    width: float = 0.8
    horizontal: bool = False  # position 0 is then at the top
    groups: Groups | None = None
    errors: Floats | None = None


@dataclass(frozen=True, eq=False)
class Links(Layer, tag="view.links/1"):
    """The edges of a graph or a network."""

    starts: Floats  # links by 2
    ends: Floats
    strengths: Floats | None = None  # the size sets the width, and the sign the colour
    arrows: bool = False


@dataclass(frozen=True, eq=False)
class Guide(Layer, tag="view.guide/1"):
    """A line across the whole plot, at a value of x or of y."""

    x: float | None = None
    y: float | None = None


@dataclass(frozen=True, eq=False)
class Heat(Layer, tag="view.heat/1"):
    """A matrix of numbers, row 0 at the top; `name` labels the colour bar."""

    values: Floats
    diverging: bool = False


@dataclass(frozen=True, eq=False)
class Regions(Layer, tag="view.regions/1"):
    """A grid of palette colours behind the points, row 0 at the bottom."""

    codes: Indices
    extent: tuple[float, float, float, float]  # left, right, bottom, top
    strengths: Floats | None = None  # from 0 to 1 for each cell: how surely it has its colour


@dataclass(frozen=True, eq=False)
class Plot(View, tag="view.plot/1"):
    """Layers drawn in order on one pair of axes."""

    x: Axis
    y: Axis
    layers: tuple[Layer, ...]


@dataclass(frozen=True, eq=False)
class Scatter(View, tag="view.scatter/1"):
    """Clusters, classifier errors, outliers and plain data all use this one plot."""

    data: Dataset
    x: int  # the attributes that it opens on
    y: int
    colours: Groups | None = None
    shapes: Groups | None = None  # right and wrong; core, border and noise; outliers
    strengths: Floats | None = None  # from 0 to 1 for each row: how surely it has its colour
    centres: Floats | None = None  # colours by attributes of `data`; NaN where there is none
    spreads: Floats | None = None  # deviations, in the same shape, drawn as ellipses


@dataclass(frozen=True, eq=False)
class Curve(Stored, tag="view.curve/1"):
    """The weight called positive at each threshold, descending. The last point has every row."""

    name: Translatable
    thresholds: Floats
    true_positives: Floats
    false_positives: Floats
    roc_area: float
    prc_area: float
    colour: int = 0


@dataclass(frozen=True, eq=False)
class ThresholdCurves(View, tag="view.threshold-curves/1"):
    """ROC and precision-recall curves with a threshold to drag; several when comparing models."""

    curves: tuple[Curve, ...]


def drawable(values: ArrayLike) -> Floats:
    """The values, with NaN for those that no axis can hold."""
    numbers = np.asarray(values, dtype=np.float64)
    return np.where(np.abs(numbers) <= _LARGEST, numbers, np.nan)


def span_of(arrays: Iterable[ArrayLike], margin: float = 0.05) -> tuple[float, float]:
    """A range that holds every drawable value and is never empty."""
    low, high = math.inf, -math.inf
    for values in map(drawable, arrays):
        low = float(np.fmin.reduce(values, axis=None, initial=low))
        high = float(np.fmax.reduce(values, axis=None, initial=high))
    if low > high:
        return 0.0, 1.0
    size = max(abs(low), abs(high))
    if high - low <= max(size * 1e-12, _SMALLEST):
        room = size / 10 if size > _SMALLEST else 1.0
    else:
        room = (high - low) * margin
    return low - room, high + room
