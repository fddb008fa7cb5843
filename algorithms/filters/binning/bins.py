"""An attribute's cut points, and the labels of the intervals between them."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Annotated, TypeAlias

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import abbreviated, exact, readable, rounded
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_, Message, Translatable
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter
from algorithms.filters.choosing import AttributeRange, Inverted, SpreadWeight
from algorithms.filters.columns import ColumnChange, NewColumn, as_nominal
from algorithms.filters.pictures import cut_histogram
from algorithms.schemes.options import Option
from algorithms.views.base import View
from algorithms.views.table import Cell

MAX_BINS = 10_000

BinCount: TypeAlias = Annotated[
    int, Option("-B", "bins", N_("The number of bins"), at_least=1, at_most=MAX_BINS, common=True)
]

_MOST_DECIMALS = 17
_MOST_CUTS_SPELLED = 30
_MOST_CUTS_COMPARED = 100


@dataclass(frozen=True, eq=False)
class Binning(ColumnChange, tag="discretize/1"):
    cuts: Floats  # ascending; a value equal to one goes left
    labels: tuple[str, ...]

    def __post_init__(self) -> None:
        if len(self.labels) != len(self.cuts) + 1:
            raise ValueError("each bin needs one label")

    def outputs(self, data: Dataset) -> list[NewColumn]:
        attribute = as_nominal(data.attributes[self.column], self.labels)
        return [(attribute, bins_of(data.columns[self.column], self.cuts))]

    def facts(self, data: Dataset) -> dict[Translatable, Cell]:
        return cut_facts(data.attributes[self.column], self.cuts)

    def picture(self, data: Dataset) -> View | None:
        return cut_histogram(data, self.column, self.cuts)


@dataclass(frozen=True, eq=False)
class BinaryBinning(Binning, tag="discretize.binary/1"):
    """A two-label attribute for each cut."""

    parts: tuple[Attribute, ...]

    def __post_init__(self) -> None:
        if any(len(part.labels) != 2 for part in self.parts):
            raise ValueError("each cut needs two labels")

    @property
    def width(self) -> int:
        return len(self.parts)

    def outputs(self, data: Dataset) -> list[NewColumn]:
        values = data.columns[self.column]
        return [(part, bins_of(values, self.cuts[i : i + 1])) for i, part in enumerate(self.parts)]


@dataclass(frozen=True, kw_only=True)
class Discretizer(Filter):
    """The options that every way of finding cuts shares."""

    attributes: AttributeRange = "first-last"
    invert: Inverted = False
    precision: Annotated[
        int,
        Option(
            "-precision",
            "binRangePrecision",
            N_("The decimal places in the labels"),
            at_least=0,
            at_most=_MOST_DECIMALS,
        ),
    ] = 6
    numbered: Annotated[
        bool, Option("-Y", "useBinNumbers", N_("Label the bins B1of3, B2of3 and so on"))
    ] = False
    binary: Annotated[
        bool, Option("-D", "makeBinary", N_("Make a two-label attribute for each cut"))
    ] = False
    spread_weight: SpreadWeight = False

    def binning(self, data: Dataset, column: int, cuts: Floats) -> Binning:
        attribute = data.attributes[column]
        labels = self._labels(attribute, cuts)
        if not (self.binary and len(cuts)):
            return Binning(column, cuts, labels)
        weight = attribute.weight / (len(cuts) if self.spread_weight else 1)
        parts = tuple(
            replace(
                as_nominal(attribute, self._labels(attribute, cuts[i : i + 1])),
                name=f"{attribute.name}_{i + 1}",
                weight=weight,
            )
            for i in range(len(cuts))
        )
        return BinaryBinning(column, cuts, labels, parts)

    def _labels(self, attribute: Attribute, cuts: Floats) -> tuple[str, ...]:
        if self.numbered and len(cuts):
            return tuple(f"'B{i + 1}of{len(cuts) + 1}'" for i in range(len(cuts) + 1))
        return bin_labels(attribute, cuts, self.precision)


def bin_labels(attribute: Attribute, cuts: Floats, precision: int = 6) -> tuple[str, ...]:
    if attribute.is_time and len(cuts) and (np.diff(cuts) > 1).all():
        return date_labels(attribute, cuts)
    return interval_labels(cuts, precision)


def date_labels(attribute: Attribute, cuts: Floats) -> tuple[str, ...]:
    ends = ["-inf", *map(attribute.text, cuts.tolist())]
    return (*(f"({a}, {b}]" for a, b in pairwise(ends)), f"({ends[-1]}, inf)")


def interval_labels(cuts: Floats, precision: int = 6) -> tuple[str, ...]:
    """Weka's labels, whose quotes are part of them. More decimals are used if two would clash."""
    if not len(cuts):
        return ("'All'",)
    for decimals in range(precision, _MOST_DECIMALS + 1):
        labels = _spelled_intervals([rounded(cut, decimals) for cut in cuts.tolist()])
        if len(set(labels)) == len(labels):
            return labels
    return _spelled_intervals([exact(cut) for cut in cuts.tolist()])


def bins_of(values: Floats, cuts: Floats) -> Floats:
    """The number of each value's bin, or NaN."""
    if len(cuts) > _MOST_CUTS_COMPARED:
        bins = np.searchsorted(cuts, values).astype(np.float64)
    else:
        # A pass for each cut has no branches to mispredict, and beats a search several times.
        above = np.zeros(len(values), dtype=np.uint8)
        for cut in cuts.tolist():
            above += (values > cut).view(np.uint8)
        bins = above.astype(np.float64)
    bins[np.isnan(values)] = np.nan
    return bins


@kernel(inline=True)
def midpoint(lower: float, upper: float) -> float:
    """A cut that keeps the two values apart, however close or large they are."""
    middle = (lower + upper) / 2
    if math.isinf(middle):
        middle = lower / 2 + upper / 2
    return middle if lower <= middle < upper else lower


def spelled_cuts(attribute: Attribute, cuts: Floats) -> str:
    spell = attribute.text if attribute.kind is Kind.DATE else readable
    return abbreviated(map(spell, cuts.tolist()), _MOST_CUTS_SPELLED)


def _spelled_intervals(ends: list[str]) -> tuple[str, ...]:
    inner = (f"'({low}-{high}]'" for low, high in pairwise(["-inf", *ends]))
    return (*inner, f"'({ends[-1]}-inf)'")


def cut_facts(attribute: Attribute, cuts: Floats) -> dict[Translatable, Cell]:
    return {Message("Bins"): len(cuts) + 1, Message("Cut points"): spelled_cuts(attribute, cuts)}
