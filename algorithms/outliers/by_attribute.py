"""Outliers in one attribute at a time: z-scores and quartile fences."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import readable
from algorithms.core.messages import N_, Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.outliers.base import NumericDetector, OutlierScores
from algorithms.schemes.options import Option
from algorithms.stats.describe import KnownValues, quartiles
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Cell, Table

_MAX_ATTRIBUTES_WORKED = 50


@dataclass(frozen=True)
class UsualRange:
    """An attribute's usual values, and the unit in which a distance from them is measured."""

    low: float
    high: float
    unit: float

    def scores(self, values: Floats) -> Floats:
        """0 for a missing value. With no unit, the attribute marks only infinite values."""
        with np.errstate(all="ignore"):
            beyond = np.fmax(np.fmax(self.low / 2 - values / 2, values / 2 - self.high / 2), 0.0)
            scaled = beyond / (self.unit / 2) if self.unit > 0 else np.zeros(len(values))
            # Rounded, so that a value exactly on a fence is not past it by a last bit.
            return np.where(
                np.isinf(values), np.inf, np.where(scaled < 1e3, scaled.round(12), scaled)
            )


def quartile_range(values: Floats) -> UsualRange:
    """The quartiles of the finite values, as a spreadsheet's QUARTILE gives them."""
    known = values[np.isfinite(values)]
    low, _, high = quartiles(known) if len(known) else (0.0, 0.0, 0.0)
    return UsualRange(low, high, high - low)


@dataclass(frozen=True, kw_only=True)
class AttributeDetector(NumericDetector):
    """A row scores as its most unusual value does."""

    @property
    @abstractmethod
    def limit(self) -> float: ...

    @abstractmethod
    def usual_range(self, data: Dataset, column: int) -> UsualRange: ...

    @abstractmethod
    def range_figures(self, usual: UsualRange) -> dict[Translatable, float]: ...

    @abstractmethod
    def formula(self, usual: UsualRange, value: float, spell: Callable[[float], str]) -> str: ...

    def train(self, data: Dataset) -> OutlierScores:
        scores, causes = np.zeros(len(data)), np.full(len(data), -1, dtype=np.int32)
        for column in data.numeric_inputs:
            own = self.usual_range(data, column).scores(data.columns[column])
            causes[own > scores] = column
            np.maximum(scores, own, out=scores)
        return OutlierScores(data.header, self, scores, self.limit, causes)

    def row_steps(self, data: Dataset, model: OutlierScores, row: int) -> Iterator[Step]:
        cause, score = int(model.causes[row]), float(model.scores[row])
        columns = sorted({*data.numeric_inputs[:_MAX_ATTRIBUTES_WORKED], cause} - {-1})
        ranges = {column: self.usual_range(data, column) for column in columns}
        figures = {
            data.names[i]: {
                figure: data.attributes[i].figure(value)
                for figure, value in self.range_figures(usual).items()
            }
            for i, usual in ranges.items()
        }
        name, first = next(iter(figures.items()))
        lines: list[tuple[Cell, ...]] = [(name, *found.values()) for name, found in figures.items()]
        usual_table = Table.of_rows("", (Message("Attribute"), *first), lines)
        yield Step(
            Message("Find the usual values of each attribute."),
            tables=(usual_table,),
            figures=tuple(
                NamedValue(Message("{figure} of {name}", figure=figure, name=name), value)
                for figure, value in first.items()
            ),
        )
        values = {column: data.columns[column][row : row + 1] for column in columns}
        scored = [
            (data.names[i], data.attributes[i].figure(values[i][0]), ranges[i].scores(values[i])[0])
            for i in columns
        ]
        measure = Message(self.measure)
        spell = data.attributes[cause].figure_text
        formula = f"{self.formula(ranges[cause], values[cause][0], spell)} = " if cause >= 0 else ""
        table = Table.of_rows(
            "",
            (Message("Attribute"), Message("Value"), measure),
            scored,
            marked=(columns.index(cause),) if cause >= 0 else (),
        )
        yield Step(
            Message("Row {row} scores as its most unusual value does.", row=row + 1),
            formulas=(
                Message("{measure} = {value}", measure=measure, value=formula + readable(score)),
            ),
            tables=(table,),
            given=(usual_table, table.blanked(2)),
            figures=(NamedValue(measure, score),),
        )


@dataclass(frozen=True, kw_only=True)
class ZScore(AttributeDetector):
    """Scores a row by the largest absolute z-score among its numbers."""

    summary = N_("Mark rows with a number that lies many standard deviations from its mean.")
    help = N_("The deviation is the sample's. A row scores as its most unusual number does.")
    measure = N_("Deviations from the mean")

    threshold: Annotated[
        float,
        Option("-Z", "threshold", N_("The deviations that make an outlier"), above=0, common=True),
    ] = 3.0

    @property
    def limit(self) -> float:
        return self.threshold

    def usual_range(self, data: Dataset, column: int) -> UsualRange:
        known = KnownValues.of(data, column)
        return UsualRange(known.mean, known.mean, known.deviation)

    def range_figures(self, usual: UsualRange) -> dict[Translatable, float]:
        return {Message("Mean"): usual.low, Message("Standard deviation"): usual.unit}

    def formula(self, usual: UsualRange, value: float, spell: Callable[[float], str]) -> str:
        return f"|{spell(value)} − {spell(usual.low)}| / {spell(usual.unit)}"


@dataclass(frozen=True, kw_only=True)
class QuartileFences(AttributeDetector):
    """Tukey's (1977) fences, on each numeric attribute."""

    summary = N_("Mark rows with a number beyond the whiskers of its box plot.")
    help = N_(
        "The fences stand a multiple of the interquartile range (IQR) below the first quartile and "
        "above the third. An attribute whose quartiles are equal is passed over."
    )
    measure = N_("IQRs beyond the quartiles")

    factor: Annotated[
        float,
        Option(
            "-O", "outlierFactor", N_("The IQRs from a quartile to its fence"), above=0, common=True
        ),
    ] = 1.5

    @property
    def limit(self) -> float:
        return self.factor

    def usual_range(self, data: Dataset, column: int) -> UsualRange:
        return quartile_range(data.columns[column])

    def range_figures(self, usual: UsualRange) -> dict[Translatable, float]:
        return {
            "Q1": usual.low,
            "Q3": usual.high,
            "IQR": usual.unit,
            Message("Lower fence"): usual.low - self.factor * usual.unit,
            Message("Upper fence"): usual.high + self.factor * usual.unit,
        }

    def formula(self, usual: UsualRange, value: float, spell: Callable[[float], str]) -> str:
        larger, smaller = (value, usual.high) if value > usual.high else (usual.low, value)
        return f"({spell(larger)} − {spell(smaller)}) / {spell(usual.unit)}"
