"""Outliers in one attribute at a time: z-scores and quartile fences."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.filters.working import variance_rule, worked_deviation, worked_mean
from algorithms.outliers.base import NumericDetector, OutlierScores
from algorithms.schemes.options import Option
from algorithms.stats.describe import KnownValues, quartiles
from algorithms.views.expression import Expression, absolute, highest_is_tied, product
from algorithms.views.figure import Figure
from algorithms.views.quantity import Quantity, amount, quantity
from algorithms.views.step import Step, in_play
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
    def worked_range(self, data: Dataset, column: int, usual: UsualRange) -> list[Quantity]: ...

    @abstractmethod
    def worked_score(self, found: list[Quantity], value: Expression) -> Expression:
        """`found` is from `worked_range`."""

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
        found = {column: self.worked_range(data, column, usual) for column, usual in ranges.items()}
        name, first = data.names[columns[0]], found[columns[0]]
        lines: list[tuple[Cell, ...]] = [
            (data.names[i], *(each.figure.value for each in own)) for i, own in found.items()
        ]
        headers = (Message("Attribute"), *(each.figure.name for each in first))
        usual_table = Table.of_rows("", headers, lines)
        yield Step(
            Message("Find the usual values of each attribute."),
            formulas=(*[f"{name}:"] * (len(columns) > 1), *(each.equation() for each in first)),
            tables=(usual_table,),
            figures=tuple(each.figure for each in first),
            question=Message("Find the usual values of {name}.", name=name),
            lit=in_play(data, columns=columns[:1]),
            key="usual",
        )
        values = {column: data.columns[column][row : row + 1] for column in columns}
        scored = [
            (data.names[i], data.attributes[i].figure(values[i][0]), ranges[i].scores(values[i])[0])
            for i in columns
        ]
        measure = Message(self.measure)
        worked = None
        if cause >= 0:
            worked = self.worked_score(
                found[cause], amount(data.attributes[cause], values[cause][0])
            )
        figure = Figure(measure, score, "score", worked)
        table = Table.of_rows(
            "",
            (Message("Attribute"), Message("Value"), measure),
            scored,
            marked=(columns.index(cause),) if cause >= 0 else (),
        )
        yield Step(
            Message("Row {row} scores as its most unusual value does.", row=row + 1),
            formulas=(figure.equation(),),
            tables=(table,),
            given=(usual_table, table.blanked(2)),
            figures=(figure,),
            lit=in_play(data, [row], [cause] * (cause >= 0)),
            key="score",
            task=Message("Find the score of row {row}.", row=row + 1),
            tied=highest_is_tied(model.scores[model.ranking[:2]]),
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

    def stated_rule(self) -> Message:
        return variance_rule()

    def usual_range(self, data: Dataset, column: int) -> UsualRange:
        known = KnownValues.of(data, column)
        return UsualRange(known.mean, known.mean, known.deviation)

    def worked_range(self, data: Dataset, column: int, usual: UsualRange) -> list[Quantity]:
        attribute, known = data.attributes[column], KnownValues.of(data, column)
        mean = worked_mean(attribute, known, usual.low)
        return [mean, worked_deviation(attribute, known, mean, usual.unit)]

    def worked_score(self, found: list[Quantity], value: Expression) -> Expression:
        return absolute(value - found[0].term) / found[1].term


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

    def stated_rule(self) -> Message:
        return Message(
            "Quartiles are a spreadsheet’s QUARTILE, and the fences {factor} IQR beyond them.",
            factor=self.factor,
        )

    def usual_range(self, data: Dataset, column: int) -> UsualRange:
        return quartile_range(data.columns[column])

    def worked_range(self, data: Dataset, column: int, usual: UsualRange) -> list[Quantity]:
        own = partial(quantity, data.attributes[column])
        low, high = own("Q1", "q1", usual.low), own("Q3", "q3", usual.high)
        spread = own("IQR", "iqr", usual.unit, high.term - low.term)
        reach = product([self.factor, spread.term])
        lower, upper = low.term - reach, high.term + reach
        return [
            low,
            high,
            spread,
            own(Message("Lower fence"), "lower", lower.value, lower),
            own(Message("Upper fence"), "upper", upper.value, upper),
        ]

    def worked_score(self, found: list[Quantity], value: Expression) -> Expression:
        low, high, spread = (each.term for each in found[:3])
        return (value - high if value.value > high.value else low - value) / spread
