"""Plots with fixed axes, described as layers. A colour is a place in the palette; None is ink."""

from dataclasses import dataclass

from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import Translatable
from algorithms.core.stored import Stored
from algorithms.data.attribute import Attribute, Kind
from algorithms.views.base import Groups, View


@dataclass(frozen=True, eq=False)
class Axis(Stored, tag="view.axis/1"):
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
    name: Translatable = ""  # in the legend
    colour: int | None = None


@dataclass(frozen=True, eq=False)
class Points(Layer, tag="view.points/1"):
    x: Floats
    y: Floats
    groups: Groups | None = None
    shades: Floats | None = None  # colour by a number; `name` then labels the colour bar
    sizes: Floats | None = None  # relative areas
    texts: tuple[Translatable, ...] = ()  # written beside the points
    tips: tuple[Translatable, ...] = ()  # shown on hover


@dataclass(frozen=True, eq=False)
class Line(Layer, tag="view.line/1"):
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


@dataclass(frozen=True, eq=False)
class Plot(View, tag="view.plot/1"):
    x: Axis
    y: Axis
    layers: tuple[Layer, ...]
