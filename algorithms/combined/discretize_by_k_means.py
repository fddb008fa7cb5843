"""Bins found by k-means on one attribute at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from algorithms.clusterers.kmeans.scheme import SimpleKMeans
from algorithms.core.arrays import Floats
from algorithms.core.formats import bracketed
from algorithms.core.messages import N_, Message
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.data.ranges import format_range
from algorithms.filters.columns import ChangedColumns
from algorithms.filters.discretize.bins import (
    BinCount,
    Discretizer,
    binnings,
    bins_step,
    cut_figures,
    midpoint,
)
from algorithms.filters.options import ClassToo, chosen_columns
from algorithms.filters.working import MAX_ROWS_SHOWN, listed_values
from algorithms.schemes.accepts import NUMERIC
from algorithms.schemes.scheme import Focus
from algorithms.stats.describe import KnownValues
from algorithms.views.step import Step

_MAX_POINTS_CLUSTERED = 4_000


@dataclass(frozen=True, kw_only=True)
class DiscretizeByKMeans(Discretizer):
    """Discretization by one-dimensional k-means."""

    summary = N_("Cut numbers at the gaps between their natural groups, found by k-means.")
    help = N_(
        "k-means runs on each attribute alone, from evenly spaced quantiles, so no seed is "
        "needed. The cuts lie midway between neighbouring centres."
    )

    bins: BinCount = 3
    class_too: ClassToo = False

    def train(self, data: Dataset) -> ChangedColumns:
        def cuts(column: int) -> Floats:
            centres = self.centres(KnownValues.of(data, column)).tolist()
            return np.array([midpoint(*pair) for pair in pairwise(centres)])

        return ChangedColumns.learnt(
            data,
            lambda column: self.binning(data, column, cuts(column)),
            chosen_columns(
                data, self.attributes, NUMERIC, invert=self.invert, class_too=self.class_too
            ),
        )

    def centres(self, known: KnownValues) -> Floats:
        values, weights = _weighted_points(known)
        if len(values) <= self.bins:
            return values
        below, order = np.cumsum(weights), np.arange(self.bins)
        quantiles = np.searchsorted(below, (order + 0.5) / self.bins * below[-1])
        # Where one value holds several quantiles, the later centres move up to the next values.
        starts = (
            np.minimum(np.maximum.accumulate(quantiles - order), len(values) - self.bins) + order
        )
        points = Dataset((Attribute("x"),), (values,), weights)
        model = SimpleKMeans(start_rows=format_range(starts.tolist()), skip_error=True).train(
            points
        )
        return np.unique(model.centres[0])

    def working(self, data: Dataset, model: ChangedColumns, focus: Focus) -> Iterator[Step]:
        for binning in binnings(model):
            centres = self.centres(KnownValues.of(data, binning.column))
            attribute = data.attributes[binning.column]
            spell = attribute.figure_text
            pairs = zip(pairwise(centres[: MAX_ROWS_SHOWN + 1]), binning.cuts, strict=False)
            yield Step(
                Message(
                    "The k-means centres of {name} are {centres}. Cut midway between them.",
                    name=data.names[binning.column],
                    centres=listed_values(attribute, centres),
                ),
                formulas=tuple(
                    f"({spell(low)} + {spell(high, bracketed)})/2 = {spell(cut)}"
                    for (low, high), cut in pairs
                ),
                figures=cut_figures(attribute, binning.cuts),
            )
            yield bins_step(data, binning)


def _weighted_points(known: KnownValues) -> tuple[Floats, Floats]:
    """The distinct values and their weights. Of very many, each close run stands as its mean."""
    values, weights = known.ascending
    values, weights = values[weights > 0], weights[weights > 0]
    starts = np.flatnonzero(np.append(len(values) > 0, values[1:] > values[:-1]))
    if len(starts) <= _MAX_POINTS_CLUSTERED:
        return values[starts], np.add.reduceat(weights, starts)
    # Runs are bounded in width as well as in length, so that none bridges a gap.
    marks = np.linspace(values[0] / 2, values[-1] / 2, _MAX_POINTS_CLUSTERED // 2) * 2
    by_width = np.searchsorted(values, marks[:-1])
    starts = np.union1d(starts[:: 2 * len(starts) // _MAX_POINTS_CLUSTERED], by_width)
    sizes = np.add.reduceat(weights, starts)
    shares = weights / sizes.repeat(np.diff(starts, append=len(values)))
    return np.add.reduceat(values * shares, starts), sizes
