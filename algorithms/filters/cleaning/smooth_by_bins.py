"""Smoothing by bins: each value moves to its bin's mean, median or nearer boundary."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.messages import N_, Message, Translatable
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter
from algorithms.filters.columns import ChangedColumns, ColumnChange, NewColumn
from algorithms.filters.discretize.bins import (
    BinCount,
    bins_of,
    cut_histogram,
    cut_report,
    equal_frequency_cuts,
    equal_width_cuts,
)
from algorithms.filters.options import AttributeRange, ClassToo, chosen_columns
from algorithms.filters.working import (
    MAX_COLUMNS_SHOWN,
    MAX_ROWS_SHOWN,
    listed_values,
    mean_expression,
)
from algorithms.schemes.accepts import NUMERIC
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.stats.describe import KnownValues
from algorithms.views.base import View
from algorithms.views.quantity import quantity
from algorithms.views.step import Step, in_play, with_rules
from algorithms.views.table import Cell, Table

_BINS_ASKED = 4


class BinValue(Choice):
    MEANS = "means", N_("Bin means")
    MEDIANS = "medians", N_("Bin medians")
    BOUNDARIES = "boundaries", N_("Bin boundaries")


@dataclass(frozen=True, eq=False)
class BinSmoothing(ColumnChange, tag="smoothbybins/1"):
    """A value goes to the nearer of its bin's two targets, or to the lower on a tie."""

    cuts: Floats
    lower: Floats  # NaN for an empty bin, whose values stay as they are
    upper: Floats

    def smoothed(self, values: Floats) -> Floats:
        bins = np.fmax(bins_of(values, self.cuts), -1).astype(np.intp)
        smooth = np.append(self.lower, np.nan).take(bins)
        if not np.array_equal(self.lower, self.upper, equal_nan=True):
            upper = self.upper.take(bins)
            with np.errstate(all="ignore"):
                smooth = np.where(values - smooth > upper - values, upper, smooth)
        return np.where(np.isnan(smooth), values, smooth)

    def outputs(self, data: Dataset) -> list[NewColumn]:
        return [(data.attributes[self.column], self.smoothed(data.columns[self.column]))]

    def report_line(self, data: Dataset) -> dict[Translatable, Cell]:
        return cut_report(data.attributes[self.column], self.cuts)

    def picture(self, data: Dataset) -> View | None:
        return cut_histogram(data, self.column, self.cuts)


@dataclass(frozen=True, kw_only=True)
class SmoothByBins(Filter):
    """Smoothing by bin means, medians or boundaries, as in Han and Kamber's textbook."""

    summary = N_("Smooth noise: replace each number by its bin's mean, median or nearer boundary.")
    help = N_(
        "The sorted values are cut into bins with about as many rows each. A bin's boundaries "
        "are its smallest and largest values. The attribute stays numeric."
    )

    attributes: AttributeRange = "first-last"
    bins: BinCount = 3
    method: Annotated[
        BinValue, Option("-M", "method", N_("What a value is replaced by"), common=True)
    ] = BinValue.MEANS
    equal_width: Annotated[
        bool, Option("-W", "useEqualWidth", N_("Give the bins the same width instead"))
    ] = False
    class_too: ClassToo = False

    def train(self, data: Dataset) -> ChangedColumns:
        return ChangedColumns.learnt(
            data,
            lambda column: self._smoothing(column, KnownValues.of(data, column)),
            chosen_columns(data, self.attributes, NUMERIC, class_too=self.class_too),
        )

    def _smoothing(self, column: int, known: KnownValues) -> BinSmoothing:
        cuts = (equal_width_cuts if self.equal_width else equal_frequency_cuts)(known, self.bins)
        lower, upper = np.array([self._targets(part) for part in known.parted(cuts)]).T.copy()
        return BinSmoothing(column, cuts, lower, upper)

    def _targets(self, part: KnownValues) -> tuple[float, float]:
        if self.method is BinValue.BOUNDARIES or not part.weight > 0:
            return part.extent
        middle = part.mean if self.method is BinValue.MEANS else part.median
        return middle, middle

    def working(self, data: Dataset, model: ChangedColumns, focus: Focus) -> Iterator[Step]:
        for change in model.changes[:MAX_COLUMNS_SHOWN]:
            assert isinstance(change, BinSmoothing)
            attribute = data.attributes[change.column]
            parts = KnownValues.of(data, change.column).parted(change.cuts)[:MAX_ROWS_SHOWN]
            numbers, name = tuple(range(1, len(parts) + 1)), data.names[change.column]
            before = tuple(listed_values(attribute, part.values) for part in parts)
            after = tuple(listed_values(attribute, change.smoothed(part.values)) for part in parts)
            headers = (Message("Bin"), Message("Values"), Message("Smoothed"))
            yield Step(
                Message(
                    "Sort {name} and cut it into {bins} bins.", name=name, bins=len(change.lower)
                ),
                tables=(Table("", headers[:2], (numbers, before)),),
                picture=change.picture(data),
                lit=in_play(data, columns=[change.column]),
                key="bins",
            )
            by_mean = self.method is BinValue.MEANS
            found = [
                quantity(
                    attribute,
                    Message("New value in bin {number}", number=number),
                    f"bin {number}",
                    value,
                    mean_expression(attribute, part) if by_mean else None,
                )
                for number, part, value in zip(numbers, parts, change.lower, strict=False)
                if part.weight > 0 and self.method is not BinValue.BOUNDARIES
            ]
            table = Table("", headers, (numbers, before, after))
            sentence = Message(
                "Smooth {name}. Method: {method}.", name=name, method=Message(self.method.label)
            )
            rule = Message(
                "Use {bins} bins of equal width."
                if self.equal_width
                else "Use {bins} bins of equal frequency.",
                bins=self.bins,
            )
            yield Step(
                sentence,
                formulas=tuple(each.equation() for each in found),
                tables=(table,),
                given=(table.blanked(2),),
                figures=tuple(each.figure for each in found[:_BINS_ASKED]),
                lit=in_play(data, columns=[change.column]),
                key="smooth",
                task=with_rules(sentence, rule),
                cells=tuple(each.figure for each in found),
                case=str([len(part.values) for part in parts]),
            )
