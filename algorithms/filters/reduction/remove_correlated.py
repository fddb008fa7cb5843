"""RemoveCorrelated: of two attributes that say the same, keep one."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Annotated, NamedTuple

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import readable
from algorithms.core.messages import N_, Message
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter
from algorithms.filters.columns import KeptColumns, map_columns
from algorithms.filters.options import AttributeRange, chosen_columns
from algorithms.filters.working import (
    MAX_COLUMNS_SHOWN,
    MAX_ROWS_SHOWN,
    spaced_rows,
    summed,
    worked_mean,
)
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Refusal
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.stats.contingency import CrossCounts
from algorithms.stats.correlation import correlations
from algorithms.stats.describe import KnownValues
from algorithms.views.base import View
from algorithms.views.plot import Axis, Heat, Plot, Points
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

MAX_NUMERIC = 3_000
MAX_NOMINAL = 400

_MIN_ROWS = 3  # any two points lie on a line
_MAX_PAIRS_LISTED = 200
_MAX_HEAT_MAP_SIZE = 60
_MAX_POINTS = 2_000
_MAX_PAIRS_WORKED = 6
_ROUNDING = 1e-12


class NumericPair(NamedTuple):
    first: int
    second: int
    r: float
    rows: float


class NominalPair(NamedTuple):
    first: int
    second: int
    strength: float  # Cramér's V
    counts: CrossCounts


@dataclass(frozen=True, kw_only=True)
class RemoveCorrelated(Filter):
    """Redundancy analysis by Pearson's r, and by chi-squared with Cramér's V."""

    summary = N_("Of two attributes that nearly repeat each other, remove one.")
    help = N_(
        "Numbers are compared by Pearson's r, and the later one goes. Labels are compared by "
        "the chi-squared test and Cramér's V, which also runs from 0 to 1, and the one with fewer "
        "labels goes. The class is left alone. The report lists the closest pairs."
    )

    threshold: Annotated[
        float,
        Option(
            "-T",
            "threshold",
            N_("The size of r, or of V, from which a pair is redundant"),
            above=0,
            at_most=1,
            common=True,
        ),
    ] = 0.9
    significance: Annotated[
        float,
        Option(
            "-A",
            "significance",
            N_("The largest p-value at which two nominal attributes count as related"),
            above=0,
            at_most=1,
        ),
    ] = 0.05
    attributes: AttributeRange = "first-last"
    report_only: Annotated[
        bool, Option("-report-only", "reportOnly", N_("Remove nothing"), common=True)
    ] = False

    @property
    def keeps_sparse(self) -> bool:
        return False

    def check(self, data: Dataset) -> None:
        super().check(data)
        numeric, nominal = (
            len(chosen_columns(data, self.attributes, kind)) for kind in (NUMERIC, NOMINAL)
        )
        if numeric > MAX_NUMERIC or nominal > MAX_NOMINAL:
            raise Refusal(
                Message(
                    "The limit here is {numeric} numeric and {nominal} nominal attributes.",
                    numeric=MAX_NUMERIC,
                    nominal=MAX_NOMINAL,
                )
            )

    def train(self, data: Dataset) -> KeptColumns:
        columns = chosen_columns(data, self.attributes, NUMERIC)
        matrix, rows = _correlations(data, columns)
        nominal = self.nominal_pairs(data)
        replaced_by = self._redundant_numbers(columns, matrix) | self._redundant_labels(nominal)
        lines = [
            (data.names[removed], data.names[kept]) for removed, kept in sorted(replaced_by.items())
        ]
        report: list[View] = [
            Table.of_rows(
                Message("Redundant"), (Message("Attribute"), Message("Says the same as")), lines
            )
        ]
        if numeric := _closest(columns, matrix, rows):
            report += [self._numeric_table(data, numeric), _heat_map(data, columns, matrix)]
        if nominal:
            report.append(self._nominal_table(data, nominal[:_MAX_PAIRS_LISTED]))
        kept = (i for i in range(len(data.names)) if self.report_only or i not in replaced_by)
        return KeptColumns(data.header, tuple(kept), tuple(report))

    def numeric_pairs(self, data: Dataset) -> list[NumericPair]:
        """The closest first."""
        columns = chosen_columns(data, self.attributes, NUMERIC)
        return _closest(columns, *_correlations(data, columns))

    def nominal_pairs(self, data: Dataset) -> list[NominalPair]:
        """The closest first."""
        codes = {
            column: data.codes(column) for column in chosen_columns(data, self.attributes, NOMINAL)
        }

        def counted(pair: tuple[int, int]) -> NominalPair:
            counts = CrossCounts.of(data, codes[pair[0]], codes[pair[1]])
            return NominalPair(*pair, counts.cramers_v, counts)

        pairs = map_columns(data, counted, list(combinations(codes, 2)))
        return sorted((pair for pair in pairs if pair.strength >= 0), key=lambda p: -p.strength)

    def is_close(self, strength: float) -> bool:
        return abs(strength) >= self.threshold - _ROUNDING

    def is_redundant(self, pair: NominalPair) -> bool:
        """An ID has V = 1 with every attribute, but never passes the test."""
        return self.is_close(pair.strength) and pair.counts.p_value <= self.significance

    def _redundant_numbers(self, columns: list[int], matrix: Floats) -> dict[int, int]:
        replaced_by: dict[int, int] = {}
        kept = np.zeros(len(columns), dtype=bool)
        for place, column in enumerate(columns):
            sizes = np.where(kept, np.nan_to_num(np.abs(matrix[place])), 0)
            if self.is_close(float(sizes.max())):
                replaced_by[column] = columns[int(sizes.argmax())]
            else:
                kept[place] = True
        return replaced_by

    def _redundant_labels(self, pairs: list[NominalPair]) -> dict[int, int]:
        replaced_by: dict[int, int] = {}
        for pair in filter(self.is_redundant, pairs):
            down, across = pair.counts.shape
            removed, kept = (
                (pair.first, pair.second) if down < across else (pair.second, pair.first)
            )
            if removed not in replaced_by and kept not in replaced_by:
                replaced_by[removed] = kept
        return replaced_by

    def _numeric_table(self, data: Dataset, pairs: list[NumericPair]) -> Table:
        return Table.of_rows(
            Message("Correlation"),
            (Message("Attribute"), Message("Compared with"), "r", Message("Rows")),
            ((data.names[p.first], data.names[p.second], p.r, p.rows) for p in pairs),
            marked=tuple(place for place, pair in enumerate(pairs) if self.is_close(pair.r)),
        )

    def _nominal_table(self, data: Dataset, pairs: list[NominalPair]) -> Table:
        return Table.of_rows(
            Message("Chi-squared"),
            (
                Message("Attribute"),
                Message("Compared with"),
                "χ²",
                Message("Degrees of freedom"),
                "p",
                "V",
            ),
            (
                (data.names[first], data.names[second], c.chi_squared, c.freedom, c.p_value, v)
                for first, second, v, c in pairs
            ),
            marked=tuple(place for place, pair in enumerate(pairs) if self.is_redundant(pair)),
        )

    def working(self, data: Dataset, model: KeptColumns, focus: Focus) -> Iterator[Step]:
        for numeric in self.numeric_pairs(data)[:_MAX_PAIRS_WORKED]:
            yield _correlation_step(data, numeric)
        for nominal in self.nominal_pairs(data)[:_MAX_PAIRS_WORKED]:
            yield _chi_squared_step(data, nominal)


def _correlations(data: Dataset, columns: list[int]) -> tuple[Floats, Floats]:
    matrix, rows = correlations(data, columns)
    # Rounded, so that correlations which are equal on paper tie on every processor.
    return np.where(rows >= _MIN_ROWS, matrix.round(12) + 0.0, np.nan), rows


def _closest(columns: list[int], matrix: Floats, rows: Floats) -> list[NumericPair]:
    down, across = np.nonzero(np.triu(~np.isnan(matrix), 1))
    order = np.argsort(-np.abs(matrix[down, across]), kind="stable")[:_MAX_PAIRS_LISTED]
    return [
        NumericPair(columns[i], columns[j], float(matrix[i, j]), float(rows[i, j]))
        for i, j in zip(down[order], across[order], strict=True)
    ]


def _heat_map(data: Dataset, columns: list[int], matrix: Floats) -> Plot:
    axis = Axis(ticks=tuple(data.names[column] for column in columns[:_MAX_HEAT_MAP_SIZE]))
    heat = Heat(matrix[:_MAX_HEAT_MAP_SIZE, :_MAX_HEAT_MAP_SIZE].copy(), diverging=True, name="r")
    return Plot(Message("Heat map"), axis, axis, (heat,))


def _correlation_step(data: Dataset, pair: NumericPair) -> Step:
    both = data.select([pair.first, pair.second])
    both = both.take(np.isfinite(both.columns[0]) & np.isfinite(both.columns[1]))
    x, y = KnownValues.of(both, 0), KnownValues.of(both, 1)
    with np.errstate(all="ignore"):
        dx, dy = x.values - x.mean, y.values - y.mean
        terms = (dx * dy, dx * dx, dy * dy)
        product, *squares = (readable(float(term @ both.weights)) for term in terms)
    drawn = spaced_rows(len(both), _MAX_POINTS)
    first, second = both.names
    table = Table(
        "",
        ("x", "y", Message("dx = x − mean"), Message("dy = y − mean"), "dx·dy", "dx²", "dy²"),
        tuple(column[:MAX_ROWS_SHOWN].copy() for column in (*both.columns, dx, dy, *terms)),
    )
    return Step(
        Message("Correlate {first} (x) with {second} (y).", first=first, second=second),
        formulas=(
            # As plain numbers, since times too are multiplied below.
            worked_mean(Attribute(first), x, x.mean).equation(),
            worked_mean(Attribute(second), y, y.mean).equation(),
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
    rows, columns = (
        np.flatnonzero(down)[:MAX_ROWS_SHOWN],
        np.flatnonzero(across)[:MAX_COLUMNS_SHOWN],
    )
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
        tables=(table, Table(Message("Expected counts"), headers, (labels, *expected.T.copy()))),
        given=(table,),
        figures=(
            NamedValue("χ²", counts.chi_squared),
            NamedValue(Message("Degrees of freedom"), float(counts.freedom)),
        ),
    )
