"""Bins found without the class: of equal width, of equal frequency, or as the user types them."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import bracketed
from algorithms.core.messages import N_, Message, PukekoError, Translatable
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter
from algorithms.filters.cells import cell_values, typed_number
from algorithms.filters.columns import ChangedColumns
from algorithms.filters.discretize.bins import (
    MAX_BINS,
    BinCount,
    Binning,
    Discretizer,
    bin_width,
    binnings,
    bins_step,
    cut_figures,
    date_labels,
    equal_frequency_cuts,
    equal_width_cuts,
    interval_labels,
    width_entropies,
)
from algorithms.filters.options import AttributeRange, ClassToo, chosen_columns
from algorithms.filters.working import MAX_ROWS_SHOWN, listed_values
from algorithms.schemes.accepts import NUMERIC
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.stats.describe import KnownValues
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_SEPARATOR = re.compile("[,;，；、]")
_BinWeight = Annotated[
    float,
    Option(
        "-M",
        "desiredWeightOfInstancesPerInterval",
        N_("With equal frequency, the rows in each bin; if positive, it replaces bins"),
    ),
]


@dataclass(frozen=True, kw_only=True)
class Discretize(Discretizer):
    """Equal-width or equal-frequency binning."""

    summary = N_("Cut numbers into bins of equal width or equal frequency.")
    help = N_(
        "Each bin becomes a label. A value equal to a cut point goes into the lower bin, and "
        "equal values are never parted. A numeric class is left alone unless ignoreClass is set."
    )

    bins: BinCount = 10
    equal_frequency: Annotated[
        bool,
        Option(
            "-F",
            "useEqualFrequency",
            N_("Give the bins about as many rows each, not the same width"),
            common=True,
        ),
    ] = False
    bin_weight: _BinWeight = -1.0
    find_count: Annotated[
        bool,
        Option(
            "-O",
            "findNumBins",
            N_("With equal width, use the number of bins up to bins that fits best"),
        ),
    ] = False
    class_too: ClassToo = False

    def train(self, data: Dataset) -> ChangedColumns:
        return ChangedColumns.learnt(
            data,
            lambda column: self.binning(data, column, self.cuts(KnownValues.of(data, column))),
            chosen_columns(
                data, self.attributes, NUMERIC, invert=self.invert, class_too=self.class_too
            ),
        )

    def cuts(self, known: KnownValues) -> Floats:
        if self.equal_frequency:
            return equal_frequency_cuts(known, self.bins, self.bin_weight)
        bins = int(width_entropies(known, self.bins).argmin()) + 1 if self.find_count else self.bins
        return equal_width_cuts(known, bins)

    def working(self, data: Dataset, model: ChangedColumns, focus: Focus) -> Iterator[Step]:
        for binning in binnings(model):
            attribute, known = data.attributes[binning.column], KnownValues.of(data, binning.column)
            if len(binning.cuts) and self.equal_frequency:
                yield _frequency_step(self, attribute, known, binning.cuts)
            elif len(binning.cuts):
                if self.find_count:
                    yield _count_step(attribute.name, width_entropies(known, self.bins))
                yield _width_step(attribute, known, binning.cuts)
            yield bins_step(data, binning)


@dataclass(frozen=True, kw_only=True)
class PKIDiscretize(Discretizer):
    """Proportional k-interval discretization (Yang and Webb, 2001)."""

    summary = N_("Cut numbers into bins of equal frequency: √n of them, for n known values.")
    help = N_("It suits naive Bayes: more rows give both more bins and more rows in each.")
    ignored_flags = {"-B": 1, "-F": 0, "-O": 0}

    bin_weight: _BinWeight = -1.0
    class_too: ClassToo = False

    def train(self, data: Dataset) -> ChangedColumns:
        def binning(column: int) -> Binning:
            known = KnownValues.of(data, column)
            bins = min(max(int(math.sqrt(known.weight)), 1), MAX_BINS)
            return self.binning(data, column, equal_frequency_cuts(known, bins, self.bin_weight))

        columns = chosen_columns(
            data, self.attributes, NUMERIC, invert=self.invert, class_too=self.class_too
        )
        return ChangedColumns.learnt(data, binning, columns)


@dataclass(frozen=True, kw_only=True)
class DiscretizeByCuts(Filter):
    """Binning at cut points that the user gives."""

    summary = N_("Cut numbers at points that you give, and name the bins.")
    help = N_(
        "Cut points 30,50 with names young,middle,old make young up to 30, middle up to 50 and "
        "old above that. For marks, where 60 is already a pass, set cutGoesUp."
    )

    attributes: AttributeRange = "first-last"
    cuts: Annotated[
        str, Option("-P", "cutPoints", N_("The cut points, ascending, between commas"), common=True)
    ] = "0"
    names: Annotated[
        str,
        Option("-N", "names", N_("A name for each bin: one more than the cut points"), common=True),
    ] = ""
    cut_goes_up: Annotated[
        bool, Option("-U", "cutGoesUp", N_("Put a value equal to a cut point in the upper bin"))
    ] = False
    class_too: ClassToo = False

    def check_options(self) -> None:
        names, bins = _items(self.names), len(_items(self.cuts)) + 1
        if names and (len(names) != bins or len(set(names)) < bins):
            raise PukekoError(
                Message("These cut points make {bins} bins: give each its own name.", bins=bins)
            )

    def train(self, data: Dataset) -> ChangedColumns:
        columns = chosen_columns(data, self.attributes, NUMERIC, class_too=self.class_too)
        # Among numbers, dates and times, the cut points are for those that they can be read as.
        suited = [
            column
            for column in columns
            if all(typed_number(x, data.attributes[column]) is not None for x in _items(self.cuts))
        ]
        return ChangedColumns.learnt(
            data, lambda column: self._binning(column, data.attributes[column]), suited or columns
        )

    def _cuts(self, attribute: Attribute) -> Floats:
        cuts = cell_values(attribute, _items(self.cuts))[1]
        if not (np.isfinite(cuts).all() and (cuts[1:] > cuts[:-1]).all()):
            raise PukekoError(Message("Each cut point must be larger than the one before."))
        return cuts

    def _binning(self, column: int, attribute: Attribute) -> Binning:
        cuts = self._cuts(attribute)
        labels = interval_labels(cuts)
        if attribute.kind is Kind.DATE and len(cuts):
            labels = date_labels(attribute, cuts)
        if self.cut_goes_up and len(cuts):
            closed_below = (label.replace("(", "[").replace("]", ")") for label in labels)
            labels = tuple(label.replace("[-inf", "(-inf") for label in closed_below)
            cuts = np.nextafter(cuts, -math.inf)
        return Binning(column, cuts, tuple(_items(self.names)) or labels)


def _width_step(attribute: Attribute, known: KnownValues, cuts: Floats) -> Step:
    bins, (low, high) = len(cuts) + 1, known.extent
    name, width = attribute.name, attribute.figure(bin_width(known, bins))
    return Step(
        Message("Divide the range of {name} into {bins} equal widths.", name=name, bins=bins),
        formulas=(
            Message(
                "width = ({high} − {low})/{bins} = {width}",
                high=attribute.figure(high),
                low=attribute.figure_text(low, bracketed),
                bins=bins,
                width=width,
            ),
            *(
                Message(
                    "cut {number} = {low} + {number} × {width} = {cut}",
                    number=number,
                    low=attribute.figure(low),
                    width=width,
                    cut=attribute.figure(cut),
                )
                for number, cut in enumerate(cuts[:MAX_ROWS_SHOWN].tolist(), 1)
            ),
        ),
        figures=(NamedValue(Message("Width"), width), *cut_figures(attribute, cuts)),
    )


def _count_step(name: str, entropies: Floats) -> Step:
    best, shown = int(entropies.argmin()), entropies[:MAX_ROWS_SHOWN]
    return Step(
        Message("For {name}, {bins} bins give the lowest entropy.", name=name, bins=best + 1),
        formulas=(Message("entropy = −Σ rows × ln((rows − 1)/width)"),),
        tables=(
            Table(
                "",
                (Message("Bins"), Message("Entropy")),
                (tuple(range(1, len(shown) + 1)), shown),
                marked=(best,) if best < len(shown) else (),
            ),
        ),
    )


def _frequency_step(
    scheme: Discretize, attribute: Attribute, known: KnownValues, cuts: Floats
) -> Step:
    values, _ = known.ascending
    share = scheme.bin_weight if scheme.bin_weight > 0 else known.weight / scheme.bins
    formulas: list[Translatable] = [listed_values(attribute, values)]
    if scheme.bin_weight <= 0:
        formulas.append(
            Message(
                "rows in a bin = {rows}/{bins} = {share}",
                rows=known.weight,
                bins=scheme.bins,
                share=share,
            )
        )
    for number, cut in enumerate(cuts[:MAX_ROWS_SHOWN].tolist(), 1):
        above = int(np.searchsorted(values, cut, side="right"))
        formulas.append(
            Message(
                "cut {number} = ({below} + {above})/2 = {cut}",
                number=number,
                below=attribute.figure(values[above - 1]),
                above=attribute.figure_text(values[above], bracketed),
                cut=attribute.figure(cut),
            )
        )
    return Step(
        Message(
            "Sort {name}, and cut between two different values as near as possible to each "
            "bin's share of the rows that are left.",
            name=attribute.name,
        ),
        formulas=tuple(formulas),
        figures=(NamedValue(Message("Rows in a bin"), share), *cut_figures(attribute, cuts)),
    )


def _items(text: str) -> list[str]:
    return [item.strip() for item in _SEPARATOR.split(text) if item.strip()]
