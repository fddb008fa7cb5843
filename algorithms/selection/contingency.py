"""Merits from an attribute's contingency table: information gain, two ratios, chi-squared."""

from abc import abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Annotated, ClassVar, TypeAlias

import numpy as np

from algorithms.core.arrays import Floats, Indices, Matrix, frozen_indices
from algorithms.core.formats import abbreviated, readable
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_, Message, Translatable
from algorithms.core.parallel import parallel_map, row_blocks
from algorithms.data.dataset import Dataset
from algorithms.filters.columns import map_columns
from algorithms.filters.discretize.bins import bin_labels, bins_of
from algorithms.filters.discretize.supervised import SupervisedDiscretize
from algorithms.filters.working import listed_intervals
from algorithms.schemes.accepts import Offer, Refusal
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.selection.base import AttributeEvaluator, class_column, column_blocks
from algorithms.selection.model import ChosenAttributes
from algorithms.selection.searches import Merits
from algorithms.selection.working import count_table, merit_step, merits_to_work
from algorithms.stats.contingency import chi_squared, observed_and_expected
from algorithms.stats.entropy import LN2, x_log_x
from algorithms.views.step import Step, with_rules

Binarized: TypeAlias = Annotated[
    bool,
    Option("-B", "binarizeNumericAttributes", N_("Split numbers into zero and not zero instead")),
]
_TERMS_SHOWN = 8
_ROUNDING_ERROR = 1e-12
MAX_TABLE_CELLS = 25_000_000
# What becomes of the rows that lack a value: they stay apart, or are shared over the values in
# proportion to the totals of the complete rows, or of all rows where that value is known.
MISSING_SEPARATE, BY_COMPLETE_ROWS, BY_KNOWN_VALUES = range(3)
_CELLS_FOR_A_THREAD = 500_000


@dataclass(frozen=True, eq=False)
class DiscreteColumns:
    """Every column as label numbers. The number after the last label means missing."""

    codes: Indices  # attributes by rows
    labels: tuple[tuple[str, ...], ...]

    @classmethod
    def of(cls, data: Dataset, *, binarize: bool = False) -> "DiscreteColumns":
        """Numbers are cut where the class changes, or else into zero and the rest."""
        codes = np.empty((len(data.attributes), len(data)), dtype=np.int32)

        def encode(column: int) -> tuple[str, ...]:
            values, labels = data.columns[column], data.attributes[column].labels
            if data.attributes[column].is_numeric and binarize:
                values, labels = np.abs(np.sign(values)), ("0", "1")
            elif data.attributes[column].is_numeric:
                cuts = SupervisedDiscretize(better_encoding=True).cuts(data, column)
                values, labels = bins_of(values, cuts), bin_labels(data.attributes[column], cuts)
            codes[column] = np.fmin(values, len(labels))
            return labels

        labels = tuple(map_columns(data, encode, range(len(data.attributes))))
        return cls(frozen_indices(codes), labels)

    def table(self, first: int, second: int, missing_rule: int) -> Floats:
        """The labels of `first` down and of `second` across, each followed by missing."""
        table = np.zeros((len(self.labels[first]) + 1, len(self.labels[second]) + 1))
        _fill_table(
            self.codes[first], self.codes[second], missing_rule, table, np.empty(sum(table.shape))
        )
        return table

    def entropies(self, firsts: Sequence[int], second: int, missing_rule: int) -> Floats:
        """Three rows, in bits: each first's entropy, the second's, and the second's given each."""
        sizes = frozen_indices([len(labels) + 1 for labels in self.labels])
        columns, found = frozen_indices(firsts), np.zeros((len(firsts), 3))
        tallest, width = int(sizes[columns].max(initial=1)), int(sizes[second])

        def measure(block: slice) -> None:
            buffer = np.empty((tallest, width)), np.empty(tallest + width)
            _table_entropies(
                self.codes, sizes, columns[block], second, missing_rule, *buffer, found[block]
            )

        parallel_map(
            measure, row_blocks(len(firsts), 1 + _CELLS_FOR_A_THREAD // (self.codes.shape[1] + 1))
        )
        return found.T


@dataclass(frozen=True, kw_only=True)
class ContingencyEvaluator(AttributeEvaluator):
    help = N_(
        "Numbers are first cut where the class changes, as by the supervised Discretize. "
        "A row with a missing value is shared out over the known values."
    )
    missing_rule: ClassVar[int] = BY_KNOWN_VALUES
    task: ClassVar[str]  # names the measure in an exercise, marked with N_

    shares_missing: Annotated[
        bool,
        Option(
            "-M", "missingMerge", N_("Share out missing values; off, missing is a value itself")
        ),
    ] = True

    @property
    def keeps_sparse(self) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_table_size(data, [class_column(data)])

    def scoring(self, data: Dataset) -> Merits:
        judged, places = _distinct_tallies(data)
        found = (
            self.scores(self.discretized(block), block.inputs, class_column(block))
            for block in column_blocks(data, judged)
        )
        values = np.concatenate(list(found))[places]
        # What is zero on paper must tie, whatever the rounding.
        return Merits(data.inputs, np.where(np.abs(values) < _ROUNDING_ERROR, 0.0, values))

    def discretized(self, data: Dataset) -> DiscreteColumns:
        return DiscreteColumns.of(data)

    @abstractmethod
    def scores(self, discrete: DiscreteColumns, columns: Sequence[int], target: int) -> Floats: ...

    def formulas(
        self, discrete: DiscreteColumns, column: int, target: int, name: str
    ) -> list[Translatable]:
        """The lines that lead to an attribute's merit."""
        table = discrete.table(column, target, self._rule)
        _, whole, given = discrete.entropies([column], target, self._rule)[:, 0].tolist()
        sizes, total = table.sum(axis=1), readable(float(table.sum()))
        terms = (
            f"{readable(size)}/{total} × H({', '.join(map(readable, row[row > 0].tolist()))})"
            for size, row in zip(sizes.tolist(), table, strict=True)
            if size > 0
        )
        return [
            Message("H(class) = {value}", value=whole),
            Message(
                "H(class | {name}) = {terms} = {value}",
                name=name,
                terms=abbreviated(terms, _TERMS_SHOWN, " + "),
                value=given,
            ),
            Message(
                "Gain = {whole} − {given} = {value}",
                whole=whole,
                given=given,
                value=round(whole - given, 12),
            ),
        ]

    @property
    def _rule(self) -> int:
        return self.missing_rule if self.shares_missing else MISSING_SEPARATE

    def lines(self, data: Dataset) -> list[str]:
        return ["Missing values treated as separate"] * (not self.shares_missing)

    def working(self, data: Dataset, model: ChosenAttributes, focus: Focus) -> Iterator[Step]:

        for column, merit in merits_to_work(model):
            discrete = self.discretized(data.select([column, class_column(data)]))
            name, table = data.names[column], discrete.table(0, 1, self._rule)
            rules = list(self._stated_rules(data, column, discrete.labels[0]))
            step = merit_step(
                Message("Count {name} against the class.", name=name),
                merit,
                self.formulas(discrete, 0, 1, name),
                [count_table(name, table, *discrete.labels)],
                with_rules(Message(self.task, name=name), *rules),
            )
            yield replace(step, stated=()) if rules else step

    def _stated_rules(self, data: Dataset, column: int, labels: Sequence[str]) -> Iterator[Message]:
        if data.attributes[column].is_numeric:
            yield self.number_rule(labels)
        if data.missing_counts[column] or data.missing_counts[class_column(data)]:
            yield (
                Message("Share a row with a missing value among the known values, in proportion.")
                if self.shares_missing
                else Message("Count missing as a value of its own.")
            )

    def number_rule(self, labels: Sequence[str]) -> Message:
        return Message("Use these intervals: {intervals}.", intervals=listed_intervals(labels))


@dataclass(frozen=True, kw_only=True)
class BinarizingEvaluator(ContingencyEvaluator):
    missing_rule = BY_COMPLETE_ROWS

    binarize: Binarized = False

    def discretized(self, data: Dataset) -> DiscreteColumns:
        return DiscreteColumns.of(data, binarize=self.binarize)

    def number_rule(self, labels: Sequence[str]) -> Message:
        if self.binarize:
            return Message("Split the numbers into zero and not zero.")
        return super().number_rule(labels)

    def lines(self, data: Dataset) -> list[str]:
        return super().lines(data) + ["Numeric attributes are just binarized"] * self.binarize


@dataclass(frozen=True, kw_only=True)
class InfoGainAttributeEval(BinarizingEvaluator):
    """Information gain: H(class) − H(class | attribute)."""

    summary = N_("Judge each attribute by how many bits it tells about the class.")
    heading = "Information Gain Ranking Filter"
    task = N_("Find the information gain of {name}, in bits.")

    def scores(self, discrete: DiscreteColumns, columns: Sequence[int], target: int) -> Floats:
        _, whole, given = discrete.entropies(columns, target, self._rule)
        return np.asarray(whole - given)


@dataclass(frozen=True, kw_only=True)
class GainRatioAttributeEval(ContingencyEvaluator):
    """Quinlan's (1986) gain ratio: the information gain over H(attribute)."""

    summary = N_("Judge each attribute by its information gain divided by its own entropy.")
    heading = "Gain Ratio feature evaluator"
    task = N_("Find the gain ratio of {name}.")

    def scores(self, discrete: DiscreteColumns, columns: Sequence[int], target: int) -> Floats:
        own, whole, given = discrete.entropies(columns, target, self._rule)
        return np.asarray(np.divide(whole - given, own, out=np.zeros(len(own)), where=own >= 1e-6))

    def formulas(
        self, discrete: DiscreteColumns, column: int, target: int, name: str
    ) -> list[Translatable]:
        own, whole, given = discrete.entropies([column], target, self._rule)[:, 0].tolist()
        ratio = Message(
            "Gain ratio = Gain / H({name}) = {gain} / {own} = {value}",
            name=name,
            gain=round(whole - given, 12),
            own=round(own, 12),
            value=float(self.scores(discrete, [column], target)[0]),
        )
        return [*super().formulas(discrete, column, target, name), ratio]


@dataclass(frozen=True, kw_only=True)
class SymmetricalUncertAttributeEval(ContingencyEvaluator):
    """Symmetric uncertainty: twice the information gain over H(class) + H(attribute)."""

    summary = N_("Judge each attribute by its information gain, scaled to run from 0 to 1.")
    heading = "Symmetrical Uncertainty Ranking Filter"
    task = N_("Find the symmetric uncertainty of {name}: 2 × Gain / (H(class) + H({name})).")

    def scores(self, discrete: DiscreteColumns, columns: Sequence[int], target: int) -> Floats:
        return symmetric_uncertainty(discrete.entropies(columns, target, self._rule))

    def formulas(
        self, discrete: DiscreteColumns, column: int, target: int, name: str
    ) -> list[Translatable]:
        own, whole, given = discrete.entropies([column], target, self._rule)[:, 0].tolist()
        ratio = Message(
            "2 × Gain / (H(class) + H({name})) = 2 × {gain} / ({whole} + {own}) = {value}",
            name=name,
            gain=round(whole - given, 12),
            whole=whole,
            own=round(own, 12),
            value=float(self.scores(discrete, [column], target)[0]),
        )
        return [*super().formulas(discrete, column, target, name), ratio]


@dataclass(frozen=True, kw_only=True)
class ChiSquaredAttributeEval(BinarizingEvaluator):
    """Pearson's chi-squared statistic of the attribute against the class."""

    summary = N_("Judge each attribute by the chi-squared statistic of its table with the class.")
    heading = "Chi-squared Ranking Filter"
    task = N_("Find χ² for {name} against the class.")

    def scores(self, discrete: DiscreteColumns, columns: Sequence[int], target: int) -> Floats:
        return np.array([chi_squared(discrete.table(i, target, self._rule)) for i in columns])

    def formulas(
        self, discrete: DiscreteColumns, column: int, target: int, name: str
    ) -> list[Translatable]:
        seen, expected = observed_and_expected(discrete.table(column, target, self._rule))
        terms = (
            f"({readable(count)} − {readable(due)})²/{readable(due)}"
            for count, due in zip(seen.tolist(), expected.tolist(), strict=True)
        )
        value = round(float(self.scores(discrete, [column], target)[0]), 12)
        return [
            Message("Expected count = row total × column total / all rows"),
            f"χ² = {abbreviated(terms, _TERMS_SHOWN, ' + ')} = {readable(value)}",
        ]


def _distinct_tallies(data: Dataset) -> tuple[Sequence[int], Indices | slice]:
    """The inputs to judge, and the place among them of each input's merit.

    A merit depends only on how often each value meets each class, and rare words share that.
    """
    if not data.is_held_sparse:
        return data.inputs, slice(None)
    cells = data.listed()
    pairs = np.column_stack([cells.values, data.target[cells.rows]])
    pairs = pairs[np.lexsort((*pairs.T, cells.cell_columns()))]
    firsts: dict[Hashable, int] = {}
    twins = []
    for column, (start, end) in zip(data.inputs, pairwise(cells.starts.tolist()), strict=True):
        tally = len(data.attributes[column].labels), pairs[start:end].tobytes()
        twins.append(firsts.setdefault((data.attributes[column].kind, tally), column))
    judged, places = np.unique(twins, return_inverse=True)
    return judged.tolist(), frozen_indices(places)


def check_table_size(data: Dataset, partners: Sequence[int]) -> None:
    """Refuse a table of two attributes that would not fit: any input against one of `partners`."""

    def size(column: int) -> int:
        return len(data.attributes[column].labels) + 1

    widest = max(data.inputs, key=size)
    other = max((column for column in partners if column != widest), key=size)
    if size(widest) * size(other) > MAX_TABLE_CELLS:
        raise Refusal(
            Message(
                "{first} and {second} have too many labels to count against each other. "
                "Is one an identifier?",
                first=data.names[widest],
                second=data.names[other],
            ),
            [Offer.remove(data, widest)],
        )


def symmetric_uncertainty(entropies: Floats) -> Floats:
    first, second, given = entropies
    varies = np.minimum(first, second) >= 1e-6
    return np.where(varies, 2 * (second - given) / np.where(varies, first + second, 1), 0.0)


@kernel
def _table_entropies(
    codes: Matrix[Indices],
    sizes: Indices,
    firsts: Indices,
    second: int,
    missing_rule: int,
    buffer: Matrix[Floats],
    margins: Floats,
    found: Matrix[Floats],
) -> None:
    """Fill `found` (firsts by 3) as `entropies` describes. `buffer` fits the largest table.

    The sums run in Weka's order, since rounding settles its ties.
    """
    for place in range(len(firsts)):
        table = buffer[: sizes[firsts[place]]]
        _fill_table(codes[firsts[place]], codes[second], missing_rule, table, margins)
        total, of_first, of_second, given = 0.0, 0.0, 0.0, 0.0
        for row in range(table.shape[0]):
            in_row = 0.0
            for column in range(table.shape[1]):
                given += x_log_x(table[row, column])
                in_row += table[row, column]
            given -= x_log_x(in_row)
            of_first -= x_log_x(in_row)
            total += in_row
        across = 0.0
        for column in range(table.shape[1]):
            in_column = 0.0
            for row in range(table.shape[0]):
                in_column += table[row, column]
            of_second -= x_log_x(in_column)
            across += in_column
        if total > 0:
            found[place, 0] = (of_first + x_log_x(total)) / (total * LN2)
            found[place, 1] = (of_second + x_log_x(across)) / (across * LN2)
            found[place, 2] = -given / (total * LN2)


@kernel
def _fill_table(
    first: Indices, second: Indices, missing_rule: int, table: Matrix[Floats], margins: Floats
) -> None:
    """Count two columns into `table`. `margins` has room for its row and column totals."""
    rows, columns = table.shape[0] - 1, table.shape[1] - 1
    for row in range(rows + 1):
        for column in range(columns + 1):
            table[row, column] = 0.0
    for instance in range(len(first)):
        table[first[instance], second[instance]] += 1.0
    if missing_rule == MISSING_SEPARATE:
        return
    complete = 0.0
    for row in range(rows):
        margins[row] = table[row, columns] if missing_rule == BY_KNOWN_VALUES else 0.0
    for column in range(columns):
        margins[rows + column] = table[rows, column] if missing_rule == BY_KNOWN_VALUES else 0.0
    for row in range(rows):
        for column in range(columns):
            margins[row] += table[row, column]
            margins[rows + column] += table[row, column]
            complete += table[row, column]
    if complete == 0:
        return
    down, across = 0.0, 0.0
    for row in range(rows):
        down += margins[row]
    for column in range(columns):
        across += margins[rows + column]
    for row in range(rows):
        for column in range(columns):
            table[row, column] += (
                margins[row] / down * table[rows, column]
                + margins[rows + column] / across * table[row, columns]
                + table[row, column] / complete * table[rows, columns]
            )
    for row in range(rows + 1):
        table[row, columns] = 0.0
    for column in range(columns):
        table[rows, column] = 0.0
