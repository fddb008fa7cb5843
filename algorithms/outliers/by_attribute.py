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
from algorithms.outliers.base import NumericDetector, OutlierScores, numeric_columns
from algorithms.schemes.options import Option
from algorithms.stats.describe import KnownValues, quartiles
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Cell, Table

_MOST_ATTRIBUTES_LISTED = 50


@dataclass(frozen=True)
class Band:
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


def quartile_band(values: Floats) -> Band:
    """The quartiles of the finite values, as a spreadsheet's QUARTILE gives them."""
    known = values[np.isfinite(values)]
    low, _, high = quartiles(known) if len(known) else (0.0, 0.0, 0.0)
    return Band(low, high, high - low)


@dataclass(frozen=True, kw_only=True)
class AttributeDetector(NumericDetector):
    """A row scores as its most unusual value does."""

    @property
    @abstractmethod
    def limit(self) -> float: ...

    @abstractmethod
    def band(self, data: Dataset, column: int) -> Band: ...

    @abstractmethod
    def band_figures(self, band: Band) -> dict[Translatable, float]: ...

    @abstractmethod
    def formula(self, band: Band, value: float, spell: Callable[[float], str]) -> str: ...

    def train(self, data: Dataset) -> OutlierScores:
        scores, causes = np.zeros(len(data)), np.full(len(data), -1, dtype=np.int32)
        for column in numeric_columns(data):
            own = self.band(data, column).scores(data.columns[column])
            causes[own > scores] = column
            np.maximum(scores, own, out=scores)
        return OutlierScores(data.header, self, scores, self.limit, causes)

    def row_steps(self, data: Dataset, model: OutlierScores, row: int) -> Iterator[Step]:
        cause, score = int(model.causes[row]), float(model.scores[row])
        columns = sorted({*numeric_columns(data)[:_MOST_ATTRIBUTES_LISTED], cause} - {-1})
        bands = {column: self.band(data, column) for column in columns}
        figures = {
            data.names[i]: {
                figure: data.attributes[i].figure(value)
                for figure, value in self.band_figures(band).items()
            }
            for i, band in bands.items()
        }
        name, first = next(iter(figures.items()))
        lines: list[tuple[Cell, ...]] = [(name, *found.values()) for name, found in figures.items()]
        usual = Table.of_rows("", (Message("Attribute"), *first), lines)
        yield Step(
            Message("Find the usual values of each attribute."),
            tables=(usual,),
            figures=tuple(
                NamedValue(Message("{figure} of {name}", figure=figure, name=name), value)
                for figure, value in first.items()
            ),
        )
        values = {column: data.columns[column][row : row + 1] for column in columns}
        scored = [
            (data.names[i], data.attributes[i].figure(values[i][0]), bands[i].scores(values[i])[0])
            for i in columns
        ]
        measure = Message(self.measure)
        spell = data.attributes[cause].figure_text
        formula = f"{self.formula(bands[cause], values[cause][0], spell)} = " if cause >= 0 else ""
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
            given=(usual, table.blanked(2)),
            figures=(NamedValue(measure, score),),
        )


@dataclass(frozen=True, kw_only=True)
class ZScore(AttributeDetector):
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

    def band(self, data: Dataset, column: int) -> Band:
        known = KnownValues.of(data, column)
        return Band(known.mean, known.mean, known.deviation)

    def band_figures(self, band: Band) -> dict[Translatable, float]:
        return {Message("Mean"): band.low, Message("Standard deviation"): band.unit}

    def formula(self, band: Band, value: float, spell: Callable[[float], str]) -> str:
        return f"|{spell(value)} − {spell(band.low)}| / {spell(band.unit)}"


@dataclass(frozen=True, kw_only=True)
class QuartileFences(AttributeDetector):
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

    def band(self, data: Dataset, column: int) -> Band:
        return quartile_band(data.columns[column])

    def band_figures(self, band: Band) -> dict[Translatable, float]:
        return {
            "Q1": band.low,
            "Q3": band.high,
            "IQR": band.unit,
            Message("Lower fence"): band.low - self.factor * band.unit,
            Message("Upper fence"): band.high + self.factor * band.unit,
        }

    def formula(self, band: Band, value: float, spell: Callable[[float], str]) -> str:
        larger, smaller = (value, band.high) if value > band.high else (band.low, value)
        return f"({spell(larger)} − {spell(smaller)}) / {spell(band.unit)}"
