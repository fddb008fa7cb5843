"""The working of a correlation coefficient and of a chi-squared test."""

from collections.abc import Iterator

import numpy as np

from algorithms.core.formats import readable
from algorithms.core.messages import Message
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.filters.pictures import spread_rows
from algorithms.filters.reduction.redundancy import NominalPair, NumericPair, RemoveCorrelated
from algorithms.filters.showing import MOST_COLUMNS, MOST_ROWS, mean_formula, summed
from algorithms.stats.describe import KnownValues
from algorithms.views.plot import Axis, Plot, Points
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_PAIRS_WORKED = 6
_MOST_POINTS = 2_000


def redundancy_steps(scheme: RemoveCorrelated, data: Dataset) -> Iterator[Step]:
    for numeric in scheme.numeric_pairs(data)[:_PAIRS_WORKED]:
        yield _correlation_step(data, numeric)
    for nominal in scheme.nominal_pairs(data)[:_PAIRS_WORKED]:
        yield _chi_squared_step(data, nominal)


def _correlation_step(data: Dataset, pair: NumericPair) -> Step:
    both = data.select([pair.first, pair.second])
    both = both.take(np.isfinite(both.columns[0]) & np.isfinite(both.columns[1]))
    x, y = KnownValues.of(both, 0), KnownValues.of(both, 1)
    with np.errstate(all="ignore"):
        dx, dy = x.values - x.mean, y.values - y.mean
        terms = (dx * dy, dx * dx, dy * dy)
        product, *squares = (readable(float(term @ both.weights)) for term in terms)
    drawn = spread_rows(len(both), _MOST_POINTS)
    first, second = both.names
    table = Table(
        "",
        (
            "x",
            "y",
            Message("dx = x − mean"),
            Message("dy = y − mean"),
            "dx·dy",
            "dx²",
            "dy²",
        ),
        tuple(column[:MOST_ROWS].copy() for column in (*both.columns, dx, dy, *terms)),
    )
    return Step(
        Message("Correlate {first} (x) with {second} (y).", first=first, second=second),
        formulas=(
            # As plain numbers, since times too are multiplied below.
            mean_formula(Attribute(first), x),
            mean_formula(Attribute(second), y),
            "r = Σ(dx·dy)/√(Σdx²·Σdy²)",
            f"r = {product}/√({squares[0]} × {squares[1]}) = {readable(pair.r)}",
        ),
        tables=(table,),
        picture=Plot(
            "", Axis(first), Axis(second), (Points(x.values[drawn], y.values[drawn], colour=0),)
        ),
        given=(table.blanked(4, 5, 6),),
        figures=(NamedValue("r", pair.r),),
    )


def _chi_squared_step(data: Dataset, pair: NominalPair) -> Step:
    counts, first, second = pair.counts, data.attributes[pair.first], data.attributes[pair.second]
    down, across = counts.margins
    rows, columns = np.flatnonzero(down)[:MOST_ROWS], np.flatnonzero(across)[:MOST_COLUMNS]
    observed = np.zeros((len(rows), len(columns)))
    shown = np.isin(counts.rows, rows) & np.isin(counts.columns, columns)
    places = rows.searchsorted(counts.rows[shown]), columns.searchsorted(counts.columns[shown])
    observed[places] = counts.observed[shown]
    total, (height, width) = float(down.sum()), counts.shape
    expected = np.outer(down[rows], across[columns]) / total
    headers = (first.name, *(second.labels[code] for code in columns))
    labels = tuple(first.labels[code] for code in rows)
    cells = zip(map(readable, observed.flat), map(readable, expected.flat), strict=True)
    terms = summed((f"({seen} − {due})²/{due}" for seen, due in cells), height * width)
    chi_squared = readable(counts.chi_squared)
    table = Table(Message("Observed counts"), headers, (labels, *observed.T.copy()))
    return Step(
        Message(
            "Test whether {first} and {second} are independent.",
            first=first.name,
            second=second.name,
        ),
        formulas=(
            Message("expected = row total × column total/{total}", total=total),
            f"χ² = {terms} = {chi_squared}",
            Message(
                "degrees of freedom = ({height} − 1) × ({width} − 1) = {freedom}; p = {p}",
                height=height,
                width=width,
                freedom=counts.freedom,
                p=counts.p_value,
            ),
            f"V = √({chi_squared}/({readable(total)} × {min(height, width) - 1})) = "
            + readable(pair.strength),
        ),
        tables=(
            table,
            Table(Message("Expected counts"), headers, (labels, *expected.T.copy())),
        ),
        given=(table,),
        figures=(
            NamedValue("χ²", counts.chi_squared),
            NamedValue(Message("Degrees of freedom"), float(counts.freedom)),
        ),
    )
