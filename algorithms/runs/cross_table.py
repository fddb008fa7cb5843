"""Two attributes against each other: counts, percentages, Pearson's test and stacked bars."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import fixed, readable
from algorithms.core.messages import Message, PukekoError, Translatable
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular, as_dataset
from algorithms.stats import contingency
from algorithms.views.plot import Axis, Bars, Plot
from algorithms.views.table import Table

MAX_LABELS = 50
_MAX_NUMBERS = 12  # with more, a number is cut at its quartiles
_LEVEL = 0.05
_LOWEST_P = 0.001
# Cochran's rule: the test needs 5 expected rows in four cells of five.
_FEWEST_EXPECTED, _SHARE_TOO_FEW = 5, 0.2


@dataclass(frozen=True, eq=False)
class CrossTable:
    """The rows that have both values. A label that none of them has is left out."""

    row_name: str
    column_name: str
    row_labels: tuple[str, ...]
    column_labels: tuple[str, ...]
    colours: tuple[int, ...]  # of the column labels, as everywhere else
    counts: Floats
    left_out: int  # the rows that miss either value
    chi_squared: float  # without Yates's correction
    freedom: int
    p_value: float
    cramers_v: float

    @property
    def title(self) -> str:
        return f"{self.row_name} × {self.column_name}"

    @property
    def shares(self) -> Floats:
        """In percent of each row."""
        shares: Floats = 100 * self.counts / self.counts.sum(axis=1, keepdims=True)
        return shares

    @property
    def _too_few(self) -> int:
        """The cells that expect too few rows, if there are enough of them to spoil the test."""
        few = int((contingency.expected_counts(self.counts) < _FEWEST_EXPECTED).sum())
        return few if few > _SHARE_TOO_FEW * self.counts.size else 0

    def table(self) -> Table:
        """Each count with its share of the row, and the totals, under a title that has the test."""
        counts = np.vstack([self.counts, self.counts.sum(axis=0)])
        labels: list[Translatable] = [*self.row_labels, Message("Total")]
        rows = [
            (
                label,
                *(f"{readable(x, 2)} ({fixed(100 * x / sum(line), 1)}%)" for x in line),
                float(sum(line)),
            )
            for label, line in zip(labels, counts.tolist(), strict=True)
        ]
        headers: list[Translatable] = [self.row_name, *self.column_labels, Message("Total")]
        title: Translatable = f"{self.title}: {self.figures()}"
        if self._too_few:
            title = Message("{test} (unreliable: many cells expect under 5 rows)", test=title)
        return Table.of_rows(title, headers, rows, decimals=2)

    def expected_table(self) -> Table:
        expected = np.ascontiguousarray(contingency.expected_counts(self.counts).T)
        title = Message("Expected counts: {title}", title=self.title)
        headers = self.row_name, *self.column_labels
        return Table(title, headers, (self.row_labels, *expected), decimals=2)

    def bars(self) -> Plot:
        places = np.arange(len(self.row_labels), dtype=np.float64)
        layers = tuple(
            Bars(places, shares.copy(), 0.7, horizontal=True, name=label, colour=colour)
            for label, colour, shares in zip(
                self.column_labels, self.colours, self.shares.T, strict=True
            )
        )
        across = Axis(Message("{name} (%)", name=self.column_name), limits=(0.0, 100.0))
        return Plot(self.title, across, Axis(self.row_name, self.row_labels), layers)

    def figures(self) -> str:
        """The test, as a paper reports it."""
        p = f"< {_LOWEST_P}" if self.p_value < _LOWEST_P else f"= {fixed(self.p_value)}"
        test = f"χ²({self.freedom}) = {fixed(self.chi_squared)}"
        return f"{test}, p {p}, V = {fixed(self.cramers_v)}"

    def sentences(self) -> list[Message]:
        """What the test says, and any reason to doubt it."""
        if self.p_value >= _LEVEL:
            said = [Message("At the 5% level, the differences between the rows could be chance.")]
        elif self.cramers_v < 0.3:
            said = [Message("The two are related at the 5% level, though weakly.")]
        elif self.cramers_v < 0.5:
            said = [Message("The two are related at the 5% level, with moderate strength.")]
        else:
            said = [Message("The two are related at the 5% level, and strongly.")]
        if few := self._too_few:
            said.append(
                Message(
                    "The test is unreliable: it expects fewer than 5 rows in {count} of the "
                    "{cells} cells. Merge some labels.",
                    count=few,
                    cells=self.counts.size,
                )
            )
        if self.left_out:
            said.append(Message("Rows left out for a missing value: {count}.", count=self.left_out))
        return said


def cross_table(table: Tabular, rows: int | str, columns: int | str) -> CrossTable:
    """Count the rows by two attributes, and test whether the two are independent.

    Args:
        table: a Dataset or a DataFrame.
        rows: the attribute down the side, by name or by position from 0.
        columns: the attribute across the top. A number with many values is cut at its quartiles.
    """
    data = as_dataset(table)
    first, second = data.index_of(rows), data.index_of(columns)
    if first == second:
        raise PukekoError(Message("Choose two different attributes."))
    (down, row_labels), (across, column_labels) = (
        _categories(data, first),
        _categories(data, second),
    )
    cells = contingency.CrossCounts.of(data, down, across)
    for column, count in zip((first, second), cells.shape, strict=True):
        if not 2 <= count <= MAX_LABELS:
            raise PukekoError(
                Message(
                    "A cross-table needs from 2 to {limit} values of each attribute, in rows that "
                    "have both. {name} has {count}.",
                    limit=MAX_LABELS,
                    name=data.names[column],
                    count=count,
                )
            )
    (used_down, i), (used_across, j) = (
        np.unique(codes, return_inverse=True) for codes in (cells.rows, cells.columns)
    )
    return CrossTable(
        data.names[first],
        data.names[second],
        tuple(row_labels[code] for code in used_down),
        tuple(column_labels[code] for code in used_across),
        tuple(used_across.tolist()),
        contingency.cross_table(
            i.astype(np.int32), j.astype(np.int32), cells.shape, cells.observed
        ),
        int(np.count_nonzero((down < 0) | (across < 0))),
        cells.chi_squared,
        cells.freedom,
        cells.p_value,
        cells.cramers_v,
    )


def first_pair(data: Dataset, selected: int | None = None) -> tuple[int, int]:
    """The attributes to open on: the selected one, if it has few values, against the class."""

    def suits(column: int) -> bool:
        attribute = data.attributes[column]
        return attribute.kind is Kind.NUMERIC or 2 <= len(attribute.labels) <= MAX_LABELS

    wanted = [
        i for i in (data.class_index, selected) if i is not None and i not in data.identifiers
    ]
    few = (i for i in data.inputs if 2 <= len(data.attributes[i].labels) <= _MAX_NUMBERS)
    found = [*dict.fromkeys(filter(suits, [*wanted, *few, *data.inputs])), 0, 0]
    return (found[0], found[1]) if data.class_index is None else (found[1], found[0])


def _categories(data: Dataset, column: int) -> tuple[Indices, tuple[str, ...]]:
    attribute, values = data.attributes[column], data.columns[column]
    if not attribute.is_numeric:
        return data.codes(column), attribute.labels
    known = values[~np.isnan(values)]
    tops = np.unique(known)
    if len(tops) <= _MAX_NUMBERS:
        labels = tuple(map(attribute.text, tops.tolist()))
    else:
        tops = np.unique(np.quantile(known, (0.25, 0.5, 0.75), method="lower"))
        spell = attribute.text if attribute.kind is Kind.DATE else readable
        cuts = list(map(spell, tops.tolist()))
        between = (f"({low}, {high}]" for low, high in pairwise(cuts))
        labels = f"≤ {cuts[0]}", *between, f"> {cuts[-1]}"
    codes = np.where(np.isnan(values), -1, np.searchsorted(tops, values))
    return codes.astype(np.int32), labels
