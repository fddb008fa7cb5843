"""Normalize, Standardize, Center and DecimalScaling, and their working."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import readable
from algorithms.core.messages import N_, Message, Translatable
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter
from algorithms.filters.columns import ChangedColumns, ColumnChange, NewColumn, as_number
from algorithms.filters.options import AddedRange, ClassToo, chosen_columns
from algorithms.filters.working import (
    MAX_COLUMNS_SHOWN,
    MAX_ROWS_SHOWN,
    variance_rule,
    worked_deviation,
    worked_mean,
)
from algorithms.schemes.accepts import NUMERIC
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.stats.describe import KnownValues
from algorithms.views.expression import Expression, number, product
from algorithms.views.figure import Figure
from algorithms.views.quantity import amount, quantity
from algorithms.views.step import Step, in_play, with_rules
from algorithms.views.table import Cell, Table

_ROWS_ASKED = 2


@dataclass(frozen=True, eq=False)
class Rescaling(ColumnChange):
    @abstractmethod
    def scaled(self, values: Floats) -> Floats: ...

    def outputs(self, data: Dataset) -> list[NewColumn]:
        with np.errstate(all="ignore"):
            values = self.scaled(data.columns[self.column])
        return [(as_number(data.attributes[self.column]), values)]


@dataclass(frozen=True, eq=False)
class MinMaxScaling(Rescaling, tag="normalize/1"):
    low: float
    high: float
    scale: float
    translation: float

    def scaled(self, values: Floats) -> Floats:
        if not self.low < self.high:
            return np.where(np.isfinite(values), 0.0, values)
        if math.isinf(self.high - self.low):
            shares = (values / 2 - self.low / 2) / (self.high / 2 - self.low / 2)
        else:
            shares = values - self.low
            shares /= self.high - self.low
        shares *= self.scale
        shares += self.translation
        return shares

    def report_line(self, data: Dataset) -> dict[Translatable, Cell]:
        return {Message("Minimum"): self.low, Message("Maximum"): self.high}


@dataclass(frozen=True, eq=False)
class ZScoreScaling(Rescaling, tag="standardize/1"):
    mean: float
    deviation: float | None  # None where the values are only centred

    def scaled(self, values: Floats) -> Floats:
        gaps = values - self.mean
        if self.deviation:
            gaps /= self.deviation
        return gaps

    def report_line(self, data: Dataset) -> dict[Translatable, Cell]:
        line: dict[Translatable, Cell] = {Message("Mean"): self.mean}
        if self.deviation is not None:
            line[Message("Standard deviation")] = self.deviation
        return line


@dataclass(frozen=True, eq=False)
class DecimalShift(Rescaling, tag="decimalscaling/1"):
    largest: float  # in size
    places: int

    def scaled(self, values: Floats) -> Floats:
        # In two steps, as 10^309 is too large for a float.
        return values / 10.0 ** min(self.places, 308) / 10.0 ** max(self.places - 308, 0)

    def report_line(self, data: Dataset) -> dict[Translatable, Cell]:
        return {Message("Largest size"): self.largest, Message("Places moved"): self.places}


@dataclass(frozen=True, kw_only=True)
class Rescaler(Filter):
    focuses = ("row",)

    attributes: AddedRange = "first-last"
    class_too: ClassToo = False

    @abstractmethod
    def scaling(self, column: int, known: KnownValues) -> Rescaling: ...

    def train(self, data: Dataset) -> ChangedColumns:
        return ChangedColumns.learnt(
            data,
            lambda column: self.scaling(column, KnownValues.of(data, column)),
            chosen_columns(data, self.attributes, NUMERIC, class_too=self.class_too),
        )

    def working(self, data: Dataset, model: ChangedColumns, focus: Focus) -> Iterator[Step]:
        for change in model.changes[:MAX_COLUMNS_SHOWN]:
            assert isinstance(change, Rescaling)
            attribute, known = data.attributes[change.column], KnownValues.of(data, change.column)
            if not len(known.values):
                yield Step(Message("{name} has no known values.", name=attribute.name))
                continue
            step, statistics = _statistics_step(change, attribute, known)
            lit, rule = in_play(data, columns=[change.column]), self.stated_rule()
            yield replace(step, lit=lit, task=with_rules(step.title, rule))
            task = with_rules(_values_task(change, attribute.name), rule)
            yield replace(_values_step(change, statistics, data, focus), task=task)

    def stated_rule(self) -> Translatable:
        return ""


@dataclass(frozen=True, kw_only=True)
class Normalize(Rescaler):
    """Min-max normalization."""

    summary = N_("Rescale numbers to the range 0 to 1, or to any other range (min-max).")
    help = N_(
        "Each value becomes (x − min)/(max − min) × scale + translation. For the range −1 to 1, "
        "use scale 2 and translation −1. New rows use the training range, and so can fall "
        "outside it. A constant attribute becomes 0."
    )

    scale: Annotated[
        float, Option("-S", "scale", N_("The width of the new range"), common=True)
    ] = 1.0
    translation: Annotated[
        float, Option("-T", "translation", N_("The lower end of the new range"), common=True)
    ] = 0.0

    def scaling(self, column: int, known: KnownValues) -> Rescaling:
        return MinMaxScaling(column, *known.extent, self.scale, self.translation)


@dataclass(frozen=True, kw_only=True)
class Standardize(Rescaler):
    """Z-score normalization."""

    summary = N_("Rescale numbers to mean 0 and standard deviation 1 (z-scores).")
    help = N_(
        "Each value becomes (x − mean)/deviation. The variance is divided by n − 1, as in Weka; "
        "some textbooks divide by n. A constant attribute is only centred."
    )

    population: Annotated[
        bool, Option("-population", "populationDeviation", N_("Divide the variance by n"), own=True)
    ] = False

    @property
    def keeps_sparse(self) -> bool:
        return False

    def scaling(self, column: int, known: KnownValues) -> Rescaling:
        deviation = known.population_deviation if self.population else known.deviation
        return ZScoreScaling(column, known.mean, deviation)

    def stated_rule(self) -> Translatable:
        return variance_rule(population=self.population)


@dataclass(frozen=True, kw_only=True)
class Center(Rescaler):
    """Mean centring."""

    summary = N_("Subtract the mean from each numeric attribute.")
    help = N_("The new values have mean 0 and keep their spread and their units.")

    @property
    def keeps_sparse(self) -> bool:
        return False

    def scaling(self, column: int, known: KnownValues) -> Rescaling:
        return ZScoreScaling(column, known.mean, None)


@dataclass(frozen=True, kw_only=True)
class DecimalScaling(Rescaler):
    """Normalization by decimal scaling, as in Han and Kamber's textbook."""

    summary = N_("Move the decimal point until every value lies between −1 and 1.")
    help = N_("Each value is divided by the smallest power of ten above the largest size.")

    def scaling(self, column: int, known: KnownValues) -> Rescaling:
        largest = max(map(abs, known.extent)) if len(known.values) else 0.0
        digits = len(str(int(largest))) if largest >= 1 else 0
        return DecimalShift(column, largest, digits)


def _statistics_step(
    change: Rescaling, attribute: Attribute, known: KnownValues
) -> tuple[Step, list[Expression]]:
    """Also what stands for its figures in `_rescaled`."""
    name = attribute.name
    if isinstance(change, DecimalShift):
        step = Step(
            Message("Find the smallest power of ten above every size in {name}.", name=name),
            formulas=(f"max |x| = {readable(change.largest)} < 10^{change.places}",),
            figures=(Figure(Message("Places moved"), float(change.places), "places"),),
            key="statistics",
        )
        return step, []
    if isinstance(change, MinMaxScaling):
        title = Message("Find the smallest and the largest value of {name}.", name=name)
        found = [
            quantity(attribute, Message("Minimum"), "minimum", change.low),
            quantity(attribute, Message("Maximum"), "maximum", change.high),
        ]
    else:
        assert isinstance(change, ZScoreScaling)
        title = Message("Find the mean of {name}.", name=name)
        found = [worked_mean(attribute, known, change.mean)]
        if (spread := change.deviation) is not None:
            title = Message("Find the mean and the standard deviation of {name}.", name=name)
            by_n = spread != known.deviation
            found.append(worked_deviation(attribute, known, found[0], spread, population=by_n))
    step = Step(
        title,
        formulas=tuple(each.equation() for each in found),
        figures=tuple(each.figure for each in found),
        key="statistics",
    )
    return step, [each.term for each in found]


def _values_task(change: Rescaling, name: str) -> Message:
    if isinstance(change, MinMaxScaling):
        return Message(
            "Rescale {name} by min-max to run from {low} to {high}.",
            name=name,
            low=change.translation,
            high=change.translation + change.scale,
        )
    if not isinstance(change, ZScoreScaling):
        return Message("Rescale each value of {name} by decimal scaling.", name=name)
    if change.deviation is None:
        return Message("Subtract the mean from each value of {name}.", name=name)
    return Message("Turn each value of {name} into its z-score.", name=name)


def _values_step(
    change: Rescaling, statistics: list[Expression], data: Dataset, focus: Focus
) -> Step:
    source = data if focus.queries is None else focus.queries
    first = 0 if focus.row is None else max(focus.row, 0)
    shown = source.take(slice(first, first + (MAX_ROWS_SHOWN if focus.row is None else 1)))
    before, [(_, after)] = shown.columns[change.column], change.outputs(shown)
    attribute = data.attributes[change.column]
    name, cells = attribute.name, tuple(map(attribute.figure, before))
    figures, formulas = [], []
    rows = np.flatnonzero(np.isfinite(before)).tolist()
    for row in rows:
        worked = _rescaled(change, statistics, amount(attribute, before[row]))
        named = Message("New value of {value}", value=cells[row])
        figures.append(Figure(named, after[row], f"row {first + row + 1}", worked, (0, row, 2)))
        formulas.append(figures[-1].written(named, worked))
    table = Table(
        "",
        (Message("Row"), name, Message("New value")),
        (tuple(range(first + 1, first + len(shown) + 1)), cells, after),
    )
    return Step(
        Message("Rescale each value of {name}.", name=name),
        formulas=tuple(formulas[:_ROWS_ASKED]),
        tables=(table,),
        figures=tuple(figures[:_ROWS_ASKED]),
        lit=in_play(source, (first + row for row in rows[:_ROWS_ASKED]), [change.column]),
        key="rescale",
        cells=tuple(figures),
    )


def _rescaled(change: Rescaling, statistics: list[Expression], value: Expression) -> Expression:
    if isinstance(change, DecimalShift):
        return value / number(float(f"1e{change.places}"), f"10^{change.places}")
    gap = value - statistics[0]
    if isinstance(change, ZScoreScaling):
        return gap / statistics[1] if change.deviation else gap
    assert isinstance(change, MinMaxScaling)
    if change.low == change.high:
        return gap
    share = gap / (statistics[1] - statistics[0])
    stretched = share if change.scale == 1 else product([share, change.scale])
    return stretched + change.translation if change.translation else stretched
