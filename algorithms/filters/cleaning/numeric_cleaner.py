"""NumericCleaner: replacing numbers that are too small, too large or near a given one."""

import math
import sys
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core.formats import shortest
from algorithms.core.messages import N_
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter
from algorithms.filters.cells import cell_values
from algorithms.filters.columns import ChangedColumns, ColumnChange, NewColumn
from algorithms.filters.options import AttributeRange, Inverted, chosen_columns
from algorithms.schemes.accepts import NUMERIC
from algorithms.schemes.options import Option

_LARGEST = sys.float_info.max
_REPLACEMENT = N_("What they become; NaN for a missing value")


@dataclass(frozen=True, kw_only=True)
class NumericCleaner(Filter):
    """Replaces the values beyond two limits or near a given one, and rounds."""

    summary = N_("Replace numbers that are too small or too large, and round them.")
    help = N_(
        "Give each limit its replacement. To make impossible zeros missing, set minThreshold to "
        "0.0001 and minDefault to NaN."
    )

    low: Annotated[
        float, Option("-min", "minThreshold", N_("Replace the numbers below this"), common=True)
    ] = -_LARGEST
    for_low: Annotated[str, Option("-min-default", "minDefault", _REPLACEMENT, common=True)] = (
        shortest(-_LARGEST)
    )
    high: Annotated[
        float, Option("-max", "maxThreshold", N_("Replace the numbers above this"), common=True)
    ] = _LARGEST
    for_high: Annotated[str, Option("-max-default", "maxDefault", _REPLACEMENT, common=True)] = (
        shortest(_LARGEST)
    )
    near: Annotated[
        float,
        Option("-closeto", "closeTo", N_("Replace the numbers near this, but not equal to it")),
    ] = 0.0
    for_near: Annotated[str, Option("-closeto-default", "closeToDefault", _REPLACEMENT)] = "0.0"
    tolerance: Annotated[
        float, Option("-closeto-tolerance", "closeToTolerance", N_("How near they must be"))
    ] = 1e-6
    attributes: AttributeRange = "first-last"
    invert: Inverted = False
    decimals: Annotated[
        int,
        Option(
            "-decimals",
            "decimals",
            N_("The decimals to round to, or -1 not to round"),
            at_least=-1,
            at_most=300,
        ),
    ] = -1
    class_too: Annotated[
        bool, Option("-include-class", "includeClass", N_("Treat the class as any other attribute"))
    ] = False

    def check_options(self) -> None:
        self.replacements()

    def replacements(self) -> list[float]:
        names = "minDefault", "maxDefault", "closeToDefault"
        texts = self.for_low, self.for_high, self.for_near
        return [
            math.nan if text.lower() == "nan" else cell_values(Attribute(name), [text])[1][0]
            for name, text in zip(names, texts, strict=True)
        ]

    def train(self, data: Dataset) -> ChangedColumns:
        columns = chosen_columns(
            data, self.attributes, NUMERIC, invert=self.invert, class_too=self.class_too
        )
        return ChangedColumns(data.header, tuple(CleanedNumbers(i, self) for i in columns))


@dataclass(frozen=True, eq=False)
class CleanedNumbers(ColumnChange, tag="numericcleaner/1"):
    options: NumericCleaner

    def outputs(self, data: Dataset) -> list[NewColumn]:
        values, options = data.columns[self.column], self.options
        with np.errstate(all="ignore"):
            near = (np.abs(values - options.near) < options.tolerance) & (values != options.near)
            wrong = [values < options.low, values > options.high, near]
            values = np.select(wrong, options.replacements(), values)
            if options.decimals >= 0:
                scaled = values * (scale := 10.0**options.decimals)
                values = np.where(np.abs(scaled) < 2**52, np.floor(scaled + 0.5) / scale, values)
        return [(data.attributes[self.column], values)]
