"""Columns calculated from other columns."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, TypeAlias

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import exact
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.data.ranges import format_range, parse_position
from algorithms.filters.base import Filter, FittedFilter, Names
from algorithms.filters.columns import ChangedColumns, ColumnChange, NewColumn, as_number, inserted
from algorithms.filters.options import (
    AttributeRange,
    ClassToo,
    Inverted,
    chosen_columns,
    past_identifiers,
)
from algorithms.filters.transformation.expressions import FUNCTIONS, Calculator, Numbers, postfix
from algorithms.schemes.accepts import NUMERIC, Refusal
from algorithms.schemes.options import Option, Role
from algorithms.stats.describe import KnownValues

_Formula: TypeAlias = Annotated[str, Option("-E", "expression", N_("The formula"), common=True)]

_STATISTICS = ("MEAN", "MIN", "MAX", "SD", "COUNT", "SUM", "SUMSQUARED")


@dataclass(frozen=True, eq=False)
class CalculatedColumn(FittedFilter, tag="addexpression/1"):
    name: str
    expression: str

    @property
    def reads(self) -> Iterable[int]:
        return map(self.header.index_of, Calculator(self.header).names_in(self.expression))

    def transform(self, data: Dataset) -> Dataset:
        values = Calculator(data).values(self.expression)
        return inserted(data, len(data.columns), [(Attribute(self.name), values)])


@dataclass(frozen=True, kw_only=True)
class AddExpression(Filter):
    """Appends a numeric column computed by an expression."""

    summary = N_("Add a column calculated from the others, such as weight / height^2.")
    help = N_(
        "Write an attribute by name, in square brackets if it has spaces or signs, or as a1, a2 "
        "and so on. Use + - * / ^ %, comparisons, and, or, not, ifelse(test, yes, no), "
        "ismissing, min, max, abs, sqrt, exp, log, log2, log10, floor, ceil, round, sin, cos and "
        "tan. Where there is no answer, as on dividing by 0, the value is missing."
    )

    expression: _Formula = "a1^2"
    new_name: Annotated[
        str,
        Option("-N", "name", N_("The new attribute's name; if empty, the formula"), common=True),
    ] = ""

    def check_options(self) -> None:
        postfix(self.expression)

    def train(self, data: Dataset) -> FittedFilter:
        expression = self.expression
        if expression == AddExpression.expression:  # A default must not copy an identifier.
            expression = f"a{past_identifiers(data, 'first')}^2"
        # Weka's form fills in "expression" for no name.
        name = expression if self.new_name in ("", "expression") else self.new_name
        fitted = CalculatedColumn(data.header, name, expression)
        fitted.transform(data.header)
        return fitted


@dataclass(frozen=True, eq=False)
class Recalculation(ColumnChange, tag="mathexpression/1"):
    """`A` is the attribute's own value. A missing one stays missing."""

    expression: str
    figures: dict[str, float]

    def others_read(self, header: Dataset) -> Names:
        return Calculator(header, {**self.figures, "A": 0.0}).names_in(self.expression)

    def outputs(self, data: Dataset) -> list[NewColumn]:
        before = data.columns[self.column]
        variables: dict[str, Numbers] = {**self.figures, "A": before}
        after = Calculator(data, variables).values(self.expression)
        after[np.isnan(before)] = np.nan
        return [(as_number(data.attributes[self.column]), after)]


def _recalculated(data: Dataset, columns: list[int], expression: str) -> ChangedColumns:
    needs_statistics = any(token.text in _STATISTICS for token in postfix(expression))

    def learn(column: int) -> Recalculation:
        figures = _statistics(KnownValues.of(data, column)) if needs_statistics else {}
        return Recalculation(column, expression, figures)

    return ChangedColumns.learnt(data, learn, columns)


def _statistics(known: KnownValues) -> dict[str, float]:
    spread, total = known.population_deviation, known.mean * known.weight
    squares = spread * spread * known.weight + total * known.mean
    values = (known.mean, *known.extent, known.deviation, known.weight, total, squares)
    return dict(zip(_STATISTICS, values, strict=True))


@dataclass(frozen=True, kw_only=True)
class MathExpression(Filter):
    """Replaces numeric attributes by an expression of their values and training statistics."""

    summary = N_("Recalculate numeric attributes in place, each by the same formula.")
    help = N_(
        "In the formula A is the value, and MEAN, MIN, MAX, SD, COUNT, SUM and SUMSQUARED are its "
        "attribute's figures on the training rows. The rest is as in AddExpression."
    )

    expression: _Formula = "(A-MIN)/(MAX-MIN)"
    ignored: Annotated[
        str, Option("-R", "ignoreRange", N_("The attributes to leave alone"), role=Role.ATTRIBUTES)
    ] = ""
    invert: Inverted = False
    class_too: ClassToo = False

    def check_options(self) -> None:
        postfix(self.expression)

    def train(self, data: Dataset) -> ChangedColumns:
        columns = chosen_columns(
            data, self.ignored, NUMERIC, invert=not self.invert, class_too=self.class_too
        )
        return _recalculated(data, columns, self.expression)


@dataclass(frozen=True, kw_only=True)
class NumericTransform(Filter):
    """Replaces numeric attributes by one function of their values."""

    summary = N_("Apply one function, such as sqrt, to numeric attributes.")
    help = N_("The functions are those of AddExpression that take one value.")
    ignored_flags = {"-C": 1}

    attributes: AttributeRange = ""
    invert: Inverted = False
    method: Annotated[str, Option("-M", "methodName", N_("The function"), common=True)] = "abs"

    def check_options(self) -> None:
        if self.method not in FUNCTIONS:
            raise PukekoError(Message("There is no function {name}.", name=self.method))

    def train(self, data: Dataset) -> ChangedColumns:
        columns = chosen_columns(data, self.attributes, NUMERIC, invert=self.invert, class_too=True)
        return _recalculated(data, columns, f"{self.method}(A)")


@dataclass(frozen=True, kw_only=True)
class Logarithm(Filter):
    """The log transform, with a base and an offset."""

    summary = N_("Take logarithms, which draws in a long tail of large values.")
    help = N_(
        "Each value becomes log(x + offset). For counts that include 0, use an offset of 1. "
        "In new rows, a value with no logarithm becomes missing."
    )

    attributes: AttributeRange = "first-last"
    base: Annotated[
        float | None, Option("-B", "base", N_("The base; if empty, e"), above=1, common=True)
    ] = None
    offset: Annotated[
        float, Option("-offset", "offset", N_("Added to each value first"), common=True)
    ] = 0.0
    class_too: ClassToo = False

    def train(self, data: Dataset) -> ChangedColumns:
        columns = chosen_columns(data, self.attributes, NUMERIC, class_too=self.class_too)
        lows = {column: _lowest(data.columns[column]) for column in columns}
        if unfit := [column for column in columns if lows[column] + self.offset <= 0]:
            raise self._refusal(data, lows, unfit)
        inner = f"(A + {exact(self.offset)})"
        named = {None: "log", 2: "log2", 10: "log10"}.get(self.base)  # type: ignore[arg-type]
        formula = named + inner if named else f"log{inner}/log({self.base})"
        return _recalculated(data, columns, formula)

    def _refusal(self, data: Dataset, lows: dict[int, float], unfit: list[int]) -> Refusal:
        fixes = []
        if math.isfinite(offset := 1 - min(lows.values())):
            fixes.append(self.offering(Message("Add {offset} first", offset=offset), offset=offset))
        if others := format_range(column for column in lows if column not in unfit):
            fixes.append(self.offering(Message("Leave such attributes out"), attributes=others))
        name, low = data.names[unfit[0]], lows[unfit[0]]
        fault = Message("{name} goes down to {low}, which has no logarithm.", name=name, low=low)
        return Refusal(fault, fixes)


def _lowest(values: Floats) -> float:
    return float(np.fmin.reduce(values, initial=np.inf))


@dataclass(frozen=True, eq=False)
class RowNumbers(FittedFilter, tag="addid/1"):
    reads = ()

    name: str
    place: int
    training_rows: int

    def transform(self, data: Dataset) -> Dataset:
        """Later rows carry on the count."""
        return self._numbered(data, self.training_rows)

    def transform_training(self, data: Dataset) -> Dataset:
        return self._numbered(data, 0)

    def _numbered(self, data: Dataset, last: int) -> Dataset:
        numbers = np.arange(1.0, len(data) + 1) + last
        return inserted(data, self.place, [(Attribute(self.name), numbers)])


@dataclass(frozen=True, kw_only=True)
class AddID(Filter):
    """Inserts a column of row numbers, from 1."""

    summary = N_("Add a column that numbers the rows.")
    help = N_(
        "The numbers let you trace rows through shuffles and predictions. Keep them away from a "
        "learner: in a file sorted by class, they give the class away."
    )

    place: Annotated[str, Option("-C", "IDIndex", N_("Its position"))] = "first"
    new_name: Annotated[str, Option("-N", "attributeName", N_("Its name"), common=True)] = "ID"

    def train(self, data: Dataset) -> FittedFilter:
        place = parse_position(self.place, len(data.columns) + 1)
        return RowNumbers(data.header, self.new_name, place, len(data))
