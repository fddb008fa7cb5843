"""Tables that count two attributes against each other, and their entropies."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats, Indices, frozen_indices
from algorithms.core.kernels import kernel
from algorithms.core.messages import Message
from algorithms.core.parallel import parallel_map, row_blocks
from algorithms.data.dataset import Dataset
from algorithms.filters.columns import for_each
from algorithms.filters.discretize.bins import bin_labels, bins_of
from algorithms.filters.discretize.supervised import SupervisedDiscretize
from algorithms.schemes.accepts import Offer, Refusal
from algorithms.stats.entropy import LN2, x_log_x

MAX_CELLS = 25_000_000

# What becomes of the rows that lack a value: they stay apart, or are shared over the values in
# proportion to the totals of the complete rows, or of all rows where that value is known.
APART, BY_COMPLETE_ROWS, BY_KNOWN_VALUES = range(3)

_CELLS_FOR_A_THREAD = 500_000


@dataclass(frozen=True, eq=False)
class Coded:
    """Every column as label numbers. The number after the last label means missing."""

    codes: Indices  # attributes by rows
    labels: tuple[tuple[str, ...], ...]

    @classmethod
    def of(cls, data: Dataset, *, binarize: bool = False) -> "Coded":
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

        labels = tuple(for_each(data, encode, range(len(data.attributes))))
        return cls(frozen_indices(codes), labels)

    def table(self, first: int, second: int, sharing: int) -> Floats:
        """The labels of `first` down and of `second` across, each followed by missing."""
        table = np.zeros((len(self.labels[first]) + 1, len(self.labels[second]) + 1))
        _fill(self.codes[first], self.codes[second], sharing, table, np.empty(sum(table.shape)))
        return table

    def entropies(self, firsts: Sequence[int], second: int, sharing: int) -> Floats:
        """Three rows, in bits: each first's entropy, the second's, and the second's given each."""
        sizes = frozen_indices([len(labels) + 1 for labels in self.labels])
        columns, found = frozen_indices(firsts), np.zeros((len(firsts), 3))
        tallest, width = int(sizes[columns].max(initial=1)), int(sizes[second])

        def measure(block: slice) -> None:
            room = np.empty((tallest, width)), np.empty(tallest + width)
            _measure(self.codes, sizes, columns[block], second, sharing, *room, found[block])

        parallel_map(
            measure, row_blocks(len(firsts), 1 + _CELLS_FOR_A_THREAD // (self.codes.shape[1] + 1))
        )
        return found.T


def check_table_size(data: Dataset, partners: Sequence[int]) -> None:
    """Refuse a table of two attributes that would not fit: any input against one of `partners`."""

    def size(column: int) -> int:
        return len(data.attributes[column].labels) + 1

    widest = max(data.inputs, key=size)
    other = max((column for column in partners if column != widest), key=size)
    if size(widest) * size(other) > MAX_CELLS:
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


@kernel(plain_below=40_000)
def _measure(
    codes: Indices,
    sizes: Indices,
    firsts: Indices,
    second: int,
    sharing: int,
    room: Floats,
    margins: Floats,
    found: Floats,
) -> None:
    """The sums run in Weka's order, since rounding settles its ties."""
    for place in range(len(firsts)):
        table = room[: sizes[firsts[place]]]
        _fill(codes[firsts[place]], codes[second], sharing, table, margins)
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


@kernel(plain_below=40_000)
def _fill(first: Indices, second: Indices, sharing: int, table: Floats, margins: Floats) -> None:
    rows, columns = table.shape[0] - 1, table.shape[1] - 1
    for row in range(rows + 1):
        for column in range(columns + 1):
            table[row, column] = 0.0
    for instance in range(len(first)):
        table[first[instance], second[instance]] += 1.0
    if sharing == APART:
        return
    complete = 0.0
    for row in range(rows):
        margins[row] = table[row, columns] if sharing == BY_KNOWN_VALUES else 0.0
    for column in range(columns):
        margins[rows + column] = table[rows, column] if sharing == BY_KNOWN_VALUES else 0.0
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
