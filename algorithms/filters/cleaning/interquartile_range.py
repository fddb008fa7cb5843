"""InterquartileRange: attributes that flag the values far outside the quartiles."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Flags, Floats
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter, FittedFilter
from algorithms.filters.columns import NewColumn, inserted, map_columns
from algorithms.filters.options import AttributeRange, chosen_columns, listed, unused_name
from algorithms.schemes.accepts import NUMERIC
from algorithms.schemes.options import Option
from algorithms.stats.describe import KnownValues
from algorithms.views.base import View
from algorithms.views.table import Table


@dataclass(frozen=True, kw_only=True)
class InterquartileRange(Filter):
    """Tukey's fences, with the medians of the two halves as the quartiles."""

    summary = N_("Add attributes that flag outliers and extreme values, by the quartiles.")
    help = N_(
        "A box plot's whiskers are an outlierFactor of 1.5. An extreme value is not also flagged "
        "as an outlier. To drop the flagged rows, use RemoveWithValues, or RemoveOutliers instead."
    )

    attributes: AttributeRange = "first-last"
    outlier_factor: Annotated[
        float,
        Option(
            "-O",
            "outlierFactor",
            N_("An outlier is more than so many interquartile ranges beyond a quartile"),
            at_least=0,
            common=True,
        ),
    ] = 3.0
    extreme_factor: Annotated[
        float | None,
        Option(
            "-E",
            "extremeValuesFactor",
            N_("The same for an extreme value; twice outlierFactor if it is not given"),
            at_least=0,
            common=True,
        ),
    ] = None
    extremes_too: Annotated[
        bool,
        Option("-E-as-O", "extremeValuesAsOutliers", N_("Flag extreme values as outliers too")),
    ] = False
    for_each: Annotated[
        bool, Option("-P", "detectionPerAttribute", N_("Flag each attribute on its own"))
    ] = False
    offsets: Annotated[
        bool,
        Option(
            "-M",
            "outputOffsetMultiplier",
            N_("Also give each value's distance from the median, in interquartile ranges"),
        ),
    ] = False

    @property
    def factors(self) -> tuple[float, float]:
        given = self.extreme_factor
        return self.outlier_factor, 2 * self.outlier_factor if given is None else given

    def check_options(self) -> None:
        if self.factors[1] < self.factors[0]:
            raise PukekoError(Message("extremeValuesFactor must be at least outlierFactor."))

    def train(self, data: Dataset) -> "Fences":
        numbers = set(chosen_columns(data, self.attributes, NUMERIC))
        columns = [column for column in listed(data, self.attributes) if column in numbers]
        found = map_columns(data, lambda i: _quartiles(KnownValues.of(data, i).values), columns)
        return Fences(data.header, self, tuple(columns), np.reshape(found, (-1, 3)))


def _quartiles(values: Floats) -> list[float]:
    values, half = np.sort(values), max(len(values) // 2, 1)
    parts = values[:half], values, values[-half:]
    return [x[(len(x) - 1) // 2] / 2 + x[len(x) // 2] / 2 if len(x) else np.nan for x in parts]


@dataclass(frozen=True, eq=False)
class Fences(FittedFilter, tag="interquartilerange/1"):
    options: InterquartileRange
    columns: tuple[int, ...]
    quartiles: Floats  # Q1, the median and Q3 of each column

    @property
    def reads(self) -> Iterable[int]:
        return self.columns

    def transform(self, data: Dataset) -> Dataset:
        with np.errstate(all="ignore"):
            return inserted(data, len(data.names), list(self._new(data)))

    def differs_from_weka(self, data: Dataset) -> bool:
        """Weka counts gaps among the values, and errs where there is no single middle one."""
        if any(data.missing_counts[column] for column in self.columns):
            return True
        return len(data) // 2 % 2 == 0 or (self.options.offsets and len(data) % 2 == 0)

    def views(self, data: Dataset) -> list[View]:
        headers = (Message("Attribute"), "Q1", Message("Median"), "Q3", Message("Outliers"))
        with np.errstate(all="ignore"):
            lines = [
                (data.names[i], *row, *(int(each.sum()) for each in self._flags(data, i, row)))
                for i, row in zip(self.columns, self.quartiles.tolist(), strict=True)
            ]
        return [Table.of_rows(Message("Report"), (*headers, Message("Extreme values")), lines)]

    def _flags(self, data: Dataset, column: int, quartiles: list[float]) -> tuple[Flags, Flags]:
        """The outliers and the extreme values."""
        values, (low, _, high) = data.columns[column], quartiles
        outside, extreme = (
            (values < low - factor * (high - low)) | (values > high + factor * (high - low))
            for factor in self.options.factors
        )
        return outside if self.options.extremes_too else outside & ~extreme, extreme

    def _new(self, data: Dataset) -> Iterator[NewColumn]:
        def pair(prefix: str, flags: Iterable[Flags]) -> Iterator[NewColumn]:
            for word, values in zip(("Outlier", "ExtremeValue"), flags, strict=True):
                name = unused_name(prefix + word, data.names)
                yield Attribute.nominal(name, ("no", "yes")), values.astype(np.float64)

        anywhere = np.zeros((2, len(data)), dtype=bool)
        for_each = self.options.for_each or self.options.offsets
        for column, quartiles in zip(self.columns, self.quartiles.tolist(), strict=True):
            flags, prefix = self._flags(data, column, quartiles), f"{data.names[column]}_"
            anywhere |= flags
            if for_each:
                yield from pair(prefix, flags)
            if self.options.offsets:
                offsets = (data.columns[column] - quartiles[1]) / (quartiles[2] - quartiles[0])
                name = unused_name(f"{prefix}Offset", data.names)
                yield Attribute(name), np.where(np.isfinite(offsets), offsets, np.nan)
        if not for_each:
            yield from pair("", anywhere)
