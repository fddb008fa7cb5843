"""Columns that are mostly 0, held as their other cells alone.

The layout is SciPy's compressed sparse column. NumPy does the work on it, because importing SciPy
takes as long as several folds of a text job, and the window holds these columns too.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.core.arrays import Flags, Floats, Indices, frozen, frozen_indices, stable_argsort
from algorithms.data import limits

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SPARSE_FROM_CELLS = 200_000  # a smaller table is quicker dense, and takes no room to speak of
MOST_LISTED = 1 / 3  # of the cells: each takes 12 bytes, against 8 for every cell when dense

_Places: TypeAlias = NDArray[np.integer[Any]]


class SparseColumn(NamedTuple):
    """The cells that are listed, by rising row. The others are 0."""

    rows: Indices
    values: Floats

    @classmethod
    def of(cls, values: Floats) -> "SparseColumn":
        # By its bits, so that -0 keeps its sign.
        rows = np.flatnonzero(frozen(values).view(np.int64) != 0)
        return cls(rows.astype(np.int32), values[rows])


HeldColumn: TypeAlias = Floats | SparseColumn
# The position of one of a table's own columns, or the cells of a new one.
ColumnSource: TypeAlias = int | HeldColumn
NEW_CELLS = np.ndarray, SparseColumn  # the sources that are not positions
ALL_ZERO = SparseColumn(frozen_indices([]), frozen([]))


@dataclass(frozen=True, eq=False, repr=False)
class SparseColumns(Sequence[Floats]):
    """Column i lists the cells from `starts[i]` to `starts[i + 1]`, unless it is among `dense`.

    Indexing makes one dense column, so code that knows nothing of this class still works.
    A missing cell is listed, as NaN.
    """

    height: int
    starts: Indices
    rows: Indices  # rising within each column
    values: Floats
    dense: Mapping[int, Floats] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "starts", frozen_indices(self.starts))
        object.__setattr__(self, "rows", frozen_indices(self.rows))
        object.__setattr__(self, "values", frozen(self.values))
        object.__setattr__(self, "dense", {i: frozen(x) for i, x in sorted(self.dense.items())})
        if any(column.shape != (self.height,) for column in self.dense.values()):
            raise ValueError("the columns need the same length")

    @classmethod
    def of(cls, height: int, columns: Iterable[HeldColumn]) -> "SparseColumns":
        """Each column is held as it is given."""
        sizes, rows, values, dense = [0], [np.empty(0, np.int32)], [np.empty(0)], {}
        for place, column in enumerate(columns):
            if isinstance(column, SparseColumn):
                rows.append(column.rows)
                values.append(column.values)
                sizes.append(len(column.rows))
            else:
                dense[place] = column
                sizes.append(0)
        return cls(height, np.cumsum(sizes), np.concatenate(rows), np.concatenate(values), dense)

    @classmethod
    def of_cells(
        cls, height: int, width: int, rows: _Places, columns: _Places, values: Floats
    ) -> "SparseColumns":
        """From cells that are given by rising row, each place once."""
        order = stable_argsort(frozen_indices(columns))
        starts = _starts(np.bincount(columns, minlength=width))
        return cls(height, starts, frozen_indices(rows).take(order), values.take(order))

    @classmethod
    def around(cls, height: int, columns: Sequence[Floats]) -> "SparseColumns":
        """A table's columns, however it holds them, so that others can go beside them."""
        return columns if isinstance(columns, SparseColumns) else cls.of(height, columns)

    @classmethod
    def zeros(cls, height: int, width: int) -> "SparseColumns":
        return cls(height, np.zeros(width + 1, np.int32), np.empty(0, np.int32), np.empty(0))

    def __len__(self) -> int:
        return len(self.starts) - 1

    @overload
    def __getitem__(self, place: int) -> Floats: ...

    @overload
    def __getitem__(self, place: slice) -> tuple[Floats, ...]: ...

    def __getitem__(self, place: int | slice) -> Floats | tuple[Floats, ...]:
        if isinstance(place, slice):
            return tuple(self.select(range(len(self))[place]))
        column = self.held(place)
        if not isinstance(column, SparseColumn):
            return column
        cells = np.zeros(self.height)
        cells[column.rows] = column.values
        cells.flags.writeable = False
        return cells

    def __iter__(self) -> Iterator[Floats]:
        """The caller may keep them all, so this refuses what would be too large a table."""
        limits.check_dense(self.height, len(self))
        return map(self.__getitem__, range(len(self)))

    def held(self, place: int) -> HeldColumn:
        """One column, without making it dense."""
        place = range(len(self))[place]
        if place in self.dense:
            return self.dense[place]
        cells = slice(self.starts[place], self.starts[place + 1])
        return SparseColumn(self.rows[cells], self.values[cells])

    def is_mostly_zero(self, place: int) -> bool:
        listed = self.starts[place + 1] - self.starts[place]
        return place not in self.dense and bool(listed <= MOST_LISTED * self.height)

    @property
    def sizes(self) -> Indices:
        """How many cells each column lists."""
        return np.diff(self.starts)

    def cell_columns(self) -> Indices:
        """The column of each listed cell."""
        return np.arange(len(self), dtype=np.int32).repeat(self.sizes)

    def counts(self, flags: Flags) -> _Places:
        """For each column, how many of its listed cells are flagged."""
        return np.diff(np.flatnonzero(flags).searchsorted(self.starts))

    def missing_counts(self) -> _Places:
        counts = self.counts(np.isnan(self.values))
        for place, column in self.dense.items():
            counts[place] = np.count_nonzero(np.isnan(column))
        return counts

    def only(self, flags: Flags) -> "SparseColumns":
        """With 0 for each listed cell that is not flagged."""
        if flags.all():
            return self
        starts = _starts(self.counts(flags))
        return replace(self, starts=starts, rows=self.rows[flags], values=self.values[flags])

    def select(self, places: ArrayLike) -> "SparseColumns":
        """These columns, in this order. The listed cells are shared if they all stay in place."""
        kept, sizes = np.asarray(places, dtype=np.intp), self.sizes
        new_sizes, rows, values = sizes[kept], self.rows, self.values
        if not np.array_equal(kept[new_sizes > 0], np.flatnonzero(sizes)):
            cells = _ranges(self.starts[kept], new_sizes)
            rows, values = rows.take(cells), values.take(cells)
        moved = np.flatnonzero(np.isin(kept, list(self.dense))).tolist()
        dense = {place: self.dense[kept[place]] for place in moved}
        return SparseColumns(self.height, _starts(new_sizes), rows, values, dense)

    def beside(self, other: "SparseColumns") -> "SparseColumns":
        """These columns and then the others, which have the same rows."""
        rows, values = (other.rows, other.values) if len(other.rows) else (self.rows, self.values)
        if len(self.rows) and len(other.rows):
            rows, values = np.append(self.rows, rows), np.append(self.values, values)
        dense = {**self.dense, **{len(self) + i: column for i, column in other.dense.items()}}
        starts = _starts(np.append(self.sizes, other.sizes))
        return SparseColumns(self.height, starts, rows, values, dense)

    def rearranged(self, sources: Sequence[ColumnSource]) -> "SparseColumns":
        new = [source for source in sources if isinstance(source, NEW_CELLS)]
        numbers = count(len(self))
        order = [next(numbers) if isinstance(source, NEW_CELLS) else source for source in sources]
        return self.beside(SparseColumns.of(self.height, new)).select(order)

    def take(self, rows: _Places) -> "SparseColumns":
        """These rows, in this order, which may repeat."""
        places = np.full(self.height, -1, dtype=np.int32)
        places[rows] = np.arange(len(rows))
        kept = self.only((places >= 0).take(self.rows))
        taken = SparseColumns(len(rows), kept.starts, places.take(kept.rows), kept.values)
        if (np.diff(rows % max(self.height, 1)) <= 0).any():
            taken = taken.transposed().select(places[rows]).transposed()
        return replace(taken, dense={i: column.take(rows) for i, column in self.dense.items()})

    def all_listed(self) -> "SparseColumns":
        """With no dense column, so that `rows` and `values` have every cell that is not 0."""
        if not self.dense:
            return self
        order = np.arange(len(self))
        order[list(self.dense)] = len(self) + np.arange(len(self.dense))
        listed = SparseColumns.of(self.height, map(SparseColumn.of, self.dense.values()))
        return self.beside(listed).select(order)

    def with_zeros_listed(self, flags: Flags) -> "SparseColumns":
        """With a cell for every row in each flagged column."""
        limits.check_dense(self.height, int(flags.sum()))
        every = np.arange(self.height, dtype=np.int32)
        return self.rearranged(
            [SparseColumn(every, self[i]) if flag else i for i, flag in enumerate(flags.tolist())]
        )

    def transposed(self) -> "SparseColumns":
        """A column for each row, which is the compressed sparse row layout."""
        own = self.all_listed()
        return self.of_cells(len(own), own.height, own.cell_columns(), own.rows, own.values)

    def stacked(self) -> Floats:
        """A dense array with a row for each column."""
        limits.check_dense(self.height, len(self))
        table = np.zeros((len(self), self.height))
        table[self.cell_columns(), self.rows] = self.values
        for place, column in self.dense.items():
            table[place] = column
        return table

    def csr(self) -> "csr_array":
        from scipy.sparse import csc_array

        own = self.all_listed()
        return csc_array((own.values, own.rows, own.starts), (own.height, len(own))).tocsr()

    def compact(self) -> Sequence[Floats]:
        """Itself, or plain columns where the table is small or has few zeros."""
        cells = self.height * len(self)
        filled = len(self.values) + self.height * len(self.dense)
        if cells >= SPARSE_FROM_CELLS and filled <= MOST_LISTED * cells:
            return self
        return self if cells > limits.MAX_CELLS else tuple(self)

    def check(self) -> None:
        """Raise a ValueError unless the arrays, which a file gave, are as the class describes."""
        starts, rows = self.starts, self.rows
        if not (
            starts.ndim == rows.ndim == 1
            and self.values.shape == rows.shape
            and (starts[0], starts[-1]) == (0, len(rows))
            and (starts[1:] >= starts[:-1]).all()
            and ((rows >= 0) & (rows < self.height)).all()
            and ((np.diff(rows) > 0) | (np.diff(self.cell_columns()) > 0)).all()
            and all(0 <= i < len(self) and starts[i] == starts[i + 1] for i in self.dense)
        ):
            raise ValueError("the sparse columns do not hold together")


def smaller_form(values: Floats) -> HeldColumn:
    """The column as its listed cells, if it has few."""
    few = np.count_nonzero(values != 0) <= MOST_LISTED * len(values)
    return SparseColumn.of(values) if few else values


def changed_columns(one: SparseColumns, other: SparseColumns) -> Flags:
    """Which columns differ in some cell, between two of one shape. Missing equals missing."""
    one, other = (each.only(each.values != 0) for each in (one.all_listed(), other.all_listed()))
    changed = one.sizes != other.sizes
    one, other = (each.select(np.flatnonzero(~changed)) for each in (one, other))
    same = (one.values == other.values) | (np.isnan(one.values) & np.isnan(other.values))
    changed[~changed] = one.counts(~same | (one.rows != other.rows)) > 0
    return np.asarray(changed)


def _starts(sizes: _Places) -> Indices:
    starts = np.append(0, np.cumsum(sizes, dtype=np.int64))
    limits.check_listed(int(starts[-1]))
    return starts.astype(np.int32)


def _ranges(starts: _Places, sizes: _Places) -> _Places:
    """`range(start, start + size)` for each pair, end to end."""
    own = _starts(sizes)
    return np.asarray(np.arange(own[-1]) + (starts - own[:-1]).repeat(sizes))
