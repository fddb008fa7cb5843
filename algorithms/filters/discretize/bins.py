"""What the discretizers share: cut points, the labels of their bins, and the final step shown."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Annotated, TypeAlias

import numpy as np

from algorithms.core.arrays import Floats, frozen, ordered_sum
from algorithms.core.formats import abbreviated, exact, readable, rounded
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_, Message, Translatable
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter
from algorithms.filters.columns import ChangedColumns, ColumnChange, NewColumn, as_nominal
from algorithms.filters.options import AttributeRange, Inverted, SpreadWeight
from algorithms.filters.working import MAX_COLUMNS_SHOWN, MAX_ROWS_SHOWN, listed_values
from algorithms.schemes.options import Option
from algorithms.stats.describe import KnownValues
from algorithms.views.base import View
from algorithms.views.histogram import histogram
from algorithms.views.plot import Guide, Plot
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Cell, Table

MAX_BINS = 10_000

BinCount: TypeAlias = Annotated[
    int, Option("-B", "bins", N_("The number of bins"), at_least=1, at_most=MAX_BINS, common=True)
]

_MAX_DECIMALS = 17
_MAX_CUTS_SPELLED = 30
_MAX_CUTS_COMPARED = 100
_MAX_GUIDES = 100
_CUTS_ASKED = 4


@dataclass(frozen=True, eq=False)
class Binning(ColumnChange, tag="discretize/1"):
    """Replaces a numeric attribute by the label of its bin."""

    cuts: Floats  # ascending; a value equal to one goes left
    labels: tuple[str, ...]

    def __post_init__(self) -> None:
        if len(self.labels) != len(self.cuts) + 1:
            raise ValueError("each bin needs one label")

    def outputs(self, data: Dataset) -> list[NewColumn]:
        attribute = as_nominal(data.attributes[self.column], self.labels)
        return [(attribute, bins_of(data.columns[self.column], self.cuts))]

    def report_line(self, data: Dataset) -> dict[Translatable, Cell]:
        return cut_report(data.attributes[self.column], self.cuts)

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
            at_most=_MAX_DECIMALS,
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
    for decimals in range(precision, _MAX_DECIMALS + 1):
        labels = _spelled_intervals([rounded(cut, decimals) for cut in cuts.tolist()])
        if len(set(labels)) == len(labels):
            return labels
    return _spelled_intervals([exact(cut) for cut in cuts.tolist()])


def bins_of(values: Floats, cuts: Floats) -> Floats:
    """The number of each value's bin, or NaN."""
    if len(cuts) > _MAX_CUTS_COMPARED:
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
    return abbreviated(map(spell, cuts.tolist()), _MAX_CUTS_SPELLED)


def _spelled_intervals(ends: list[str]) -> tuple[str, ...]:
    inner = (f"'({low}-{high}]'" for low, high in pairwise(["-inf", *ends]))
    return (*inner, f"'({ends[-1]}-inf)'")


def cut_report(attribute: Attribute, cuts: Floats) -> dict[Translatable, Cell]:
    return {Message("Bins"): len(cuts) + 1, Message("Cut points"): spelled_cuts(attribute, cuts)}


def bin_width(known: KnownValues, bins: int) -> float:
    low, high = known.extent
    return (high - low) / bins if math.isfinite(high - low) else high / bins - low / bins


def equal_width_cuts(known: KnownValues, bins: int) -> Floats:
    width = bin_width(known, bins)
    if not width > 0:
        return np.empty(0)
    low, steps = known.extent[0], np.arange(1, bins)
    if math.isinf(width * bins):
        return np.unique((low / 2 + width / 2 * steps) * 2)
    return np.unique(low + width * steps)


def width_entropies(known: KnownValues, most_bins: int) -> Floats:
    """The leave-one-out entropy with 1, 2, ... bins; infinite where a bin weighs less than 2."""
    entropies = np.full(most_bins, np.inf)
    if not bin_width(known, most_bins) > 0:
        return entropies
    values, weights = known.ascending
    below = np.append(0.0, np.cumsum(weights))
    for bins in range(1, min(most_bins, int(known.weight // 2)) + 1):
        ends = np.searchsorted(values, equal_width_cuts(known, bins), side="right")
        sizes = np.diff(below[ends], prepend=0.0, append=below[-1])
        if sizes.min() >= 2:
            entropies[bins - 1] = -sizes @ (np.log(sizes - 1) - math.log(bin_width(known, bins)))
    return entropies


def equal_frequency_cuts(known: KnownValues, bins: int, bin_weight: float = 0.0) -> Floats:
    """A positive `bin_weight` decides the number of bins instead."""
    values, weights = known.ascending
    total = ordered_sum(weights)
    most = int(min(total / bin_weight, MAX_BINS - 1)) if bin_weight > 0 else bins - 1
    cuts = np.empty(most)
    first_target = bin_weight if bin_weight > 0 else total / bins
    return cuts[: _cut_by_weight(frozen(values), frozen(weights), total, first_target, cuts)]


@kernel
def _cut_by_weight(
    values: Floats, weights: Floats, left: float, target: float, cuts: Floats
) -> int:
    """Cut whenever a bin has its share, then share what is left among the bins still to come.

    `values` ascend, `left` is their total weight and `target` the first bin's share of it.
    Fills `cuts`, and returns how many were made.
    """
    made, in_bin = 0, 0.0
    uncut, in_bin_at_uncut = -1, 0.0  # the last boundary passed without a cut
    for row in range(len(values) - 1):
        in_bin += weights[row]
        left -= weights[row]
        if values[row] == values[row + 1] or made == len(cuts):
            continue
        if in_bin < target:
            uncut, in_bin_at_uncut = row, in_bin
            continue
        if uncut >= 0 and target - in_bin_at_uncut < in_bin - target:
            cuts[made] = midpoint(values[uncut], values[uncut + 1])
            in_bin -= in_bin_at_uncut
            uncut, in_bin_at_uncut = row, in_bin
        else:
            cuts[made] = midpoint(values[row], values[row + 1])
            in_bin, uncut = 0.0, -1
        made += 1
        target = (left + in_bin) / (len(cuts) + 1 - made)
    if made < len(cuts) and uncut >= 0:
        cuts[made] = midpoint(values[uncut], values[uncut + 1])
        made += 1
    return made


def cut_histogram(data: Dataset, column: int, cuts: Floats) -> Plot:
    """An attribute's values, coloured by class, with a line at each cut."""
    plot = histogram(data, column, data.class_index)
    guides = (Guide(x=cut) for cut in cuts[np.isfinite(cuts)][:_MAX_GUIDES].tolist())
    return replace(plot, layers=(*plot.layers, *guides))


def binnings(fitted: ChangedColumns) -> list[Binning]:
    """The first few, for which the working is shown."""
    return [change for change in fitted.changes[:MAX_COLUMNS_SHOWN] if isinstance(change, Binning)]


def cut_figures(attribute: Attribute, cuts: Floats) -> tuple[NamedValue, ...]:
    asked = enumerate(map(attribute.figure, cuts[:_CUTS_ASKED]), 1)
    return tuple(NamedValue(Message("Cut {number}", number=number), cut) for number, cut in asked)


def bins_step(data: Dataset, binning: Binning) -> Step:
    attribute, values = data.attributes[binning.column], data.columns[binning.column]
    bins = bins_of(values, binning.cuts)
    counts = np.bincount(
        np.fmax(bins + 1, 0).astype(np.intp), data.weights, len(binning.labels) + 1
    )
    lines = [
        (
            label,
            float(counts[number + 1]),
            listed_values(attribute, np.sort(values[bins == number])),
        )
        for number, label in enumerate(binning.labels[:MAX_ROWS_SHOWN])
    ]
    name = attribute.name
    if len(binning.cuts):
        cuts = spelled_cuts(attribute, binning.cuts)
        title = Message("Put each value of {name} in its bin. Cuts: {cuts}.", name=name, cuts=cuts)
    else:
        title = Message("{name} is not cut: all its values share one bin.", name=name)
    table = Table.of_rows("", (Message("Bin"), Message("Rows"), Message("Values")), lines)
    return Step(
        title,
        tables=(table,),
        picture=binning.picture(data),
        given=(table.blanked(1, 2),),
        figures=tuple(
            NamedValue(Message("Rows in bin {number}", number=number), line[1])
            for number, line in enumerate(lines[:_CUTS_ASKED], 1)
        ),
        task=Message("Put each value of {name} in its bin.", name=name),
    )
