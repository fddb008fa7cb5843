"""The figures behind box plots and the correlation map."""

from dataclasses import dataclass

from algorithms.core.arrays import Floats
from algorithms.core.messages import Message
from algorithms.data.dataset import Dataset
from algorithms.stats.correlation import correlations
from algorithms.stats.describe import quartiles
from algorithms.views.plot import Axis, Heat, Plot

MOST_CORRELATED = 200


@dataclass(frozen=True, eq=False)
class Box:
    """Whiskers end at the last values within 1.5 boxes' lengths of the box."""

    count: int
    mean: float
    quartiles: tuple[float, float, float]
    whiskers: tuple[float, float]
    outliers: Floats

    @classmethod
    def of(cls, values: Floats) -> "Box":
        """`values` are finite, and there is one at least."""
        low, median, high = quartiles(values)
        reach = 1.5 * (high - low)
        inside = (values >= low - reach) & (values <= high + reach)
        whiskers = float(values[inside].min(initial=low)), float(values[inside].max(initial=high))
        return cls(
            len(values), float(values.mean()), (low, median, high), whiskers, values[~inside]
        )


def numeric_columns(data: Dataset) -> list[int]:
    return [column for column, attribute in enumerate(data.attributes) if attribute.is_numeric]


def correlation_plot(data: Dataset) -> Plot:
    columns = numeric_columns(data)
    title = Message("Correlation")
    if len(columns) > MOST_CORRELATED:
        columns = columns[:MOST_CORRELATED]
        title = Message("Correlation of the first {count} numeric attributes", count=len(columns))
    axis = Axis(ticks=tuple(data.names[column] for column in columns))
    matrix = correlations(data, columns)[0]
    return Plot(title, axis, axis, (Heat(matrix, diverging=True, name=title),))
