"""Discretize: bins of equal width or of equal frequency."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from algorithms.core.arrays import Floats
from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.filters.binning.bins import BinCount, Discretizer
from algorithms.filters.binning.cuts import equal_frequency_cuts, equal_width_cuts, width_entropies
from algorithms.filters.choosing import ClassToo, chosen
from algorithms.filters.columns import ChangedColumns
from algorithms.schemes.accepts import NUMERIC
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.stats.describe import KnownValues
from algorithms.views.step import Step


@dataclass(frozen=True, kw_only=True)
class Discretize(Discretizer):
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
    bin_weight: Annotated[
        float,
        Option(
            "-M",
            "desiredWeightOfInstancesPerInterval",
            N_("With equal frequency, the rows in each bin; if positive, it replaces bins"),
        ),
    ] = -1.0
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
            chosen(data, self.attributes, NUMERIC, invert=self.invert, class_too=self.class_too),
        )

    def cuts(self, known: KnownValues) -> Floats:
        if self.equal_frequency:
            return equal_frequency_cuts(known, self.bins, self.bin_weight)
        bins = int(width_entropies(known, self.bins).argmin()) + 1 if self.find_count else self.bins
        return equal_width_cuts(known, bins)

    def working(self, data: Dataset, model: ChangedColumns, focus: Focus) -> Iterator[Step]:
        from algorithms.filters.binning.working import unsupervised_steps

        return unsupervised_steps(self, data, model)
