"""A Dataset's rows as lines of text, with no number rounded, for the writers.

Arrow's own conversions from Python and NumPy import pandas, so arrays cross as buffers.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core import progress
from algorithms.core.arrays import Floats
from algorithms.core.formats import exact
from algorithms.core.messages import Message, PukekoError
from algorithms.core.parallel import parallel_map, thread_count
from algorithms.data import limits
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.sparse import ColumnSource, SparseColumns
from algorithms.data.timestamps import FIRST, LAST

_BLOCK_CELLS = 500_000
_LEAST_ROWS = 200
_WHOLE_BELOW = 2.0**53


@dataclass(frozen=True)
class ColumnTexts:
    """A column that is not numeric: its texts as written, and each row's place among them."""

    texts: Sequence[str]
    places: Floats | None = None  # None where the cells are their places, as labels are


@dataclass(frozen=True, kw_only=True)
class LineStyle:
    separator: str = ","
    missing: str = "?"
    end: str = "\n"
    sparse: bool = False  # ARFF's {position value, …}
    weighted: bool = False  # ARFF's {weight} after the row


def spelled_dates(
    attribute: Attribute, values: Floats, spell: Callable[[Floats], Sequence[str]]
) -> ColumnTexts:
    check_dates(attribute, values)
    distinct = np.unique(values[~np.isnan(values)])
    return ColumnTexts(
        spell(distinct), np.where(np.isnan(values), np.nan, distinct.searchsorted(values))
    )


def check_dates(attribute: Attribute, values: Floats) -> None:
    if ((values < FIRST) | (values > LAST)).any():
        raise PukekoError(
            Message("Attribute {name} has a date outside the years 1 to 9999.", name=attribute.name)
        )


def line_chunks(
    data: Dataset, spelled: Mapping[int, ColumnTexts], style: LineStyle
) -> Iterator[bytes]:
    """UTF-8, in pieces of whole lines."""
    if not data.columns:
        return
    speller = _ColumnFormatter(data, spelled, style)
    height = speller.block_height
    blocks = [slice(start, start + height) for start in range(0, len(data), height)]
    batch = 2 * thread_count()
    for start in range(0, len(blocks), batch):
        progress.report(Message("Writing rows"), start / len(blocks))
        yield from parallel_map(speller.lines, blocks[start : start + batch])


class _ColumnFormatter:
    """Each cell of a block becomes a place in one pool of texts, which Arrow gathers and joins."""

    _MISSING, _UNKNOWN, _INFINITY, _LESS_INFINITY = range(4)

    def __init__(self, data: Dataset, spelled: Mapping[int, ColumnTexts], style: LineStyle) -> None:
        self._data, self._style = data, style
        texts = [style.missing, "?", "Infinity", "-Infinity"]
        sources = list[ColumnSource](range(len(data.columns)))
        self._starts = np.zeros(len(data.columns))
        for column, each in spelled.items():
            sources[column] = column if each.places is None else each.places
            self._starts[column] = len(texts)
            texts += each.texts
        self._pool = _strings(texts)
        self._numeric = self._starts == 0
        # Readers disagree on what an omitted string is.
        self._always = [each.kind in (Kind.STRING, Kind.DATE) for each in data.attributes]
        self._positions = _strings([f"{at} " for at in range(len(data.columns) * style.sparse)])
        self._columns, self._by_row = data.columns_from(sources), None
        self.block_height = max(_LEAST_ROWS, _BLOCK_CELLS // len(data.columns))
        if isinstance(self._columns, SparseColumns):
            self._by_row = self._rows_of(self._columns)
            listed = len(self._by_row.values) // max(len(data), 1)
            self.block_height = _BLOCK_CELLS // (listed + 1 if style.sparse else len(sources)) + 1

    def _rows_of(self, columns: SparseColumns) -> SparseColumns:
        """A column for each row, with the cells that are to be written."""
        if not self._style.sparse:
            limits.check_dense(columns.height, len(columns))
            return columns.transposed()
        own = columns.all_listed()
        return own.only(own.values != 0).with_zeros_listed(np.array(self._always)).transposed()

    def _table(self, rows: slice) -> Floats:
        if self._by_row is None:
            return np.array([column[rows] for column in self._columns]).T.copy()
        return self._by_row.select(range(len(self._data))[rows]).stacked()

    def _listed(self, rows: slice) -> tuple[Any, Any, Floats]:
        """Where each row starts among the cells to write, and their columns and values."""
        if self._by_row is not None:
            block = self._by_row.select(range(len(self._data))[rows])
            return block.starts.astype(np.int64), block.rows, block.values
        table = self._table(rows)
        owners, columns = np.nonzero((table != 0) | self._always)
        return owners.searchsorted(np.arange(len(table) + 1)), columns, table[owners, columns]

    def lines(self, rows: slice) -> bytes:
        import pyarrow as pa
        import pyarrow.compute as pc

        if self._style.sparse:
            starts, columns, values = self._listed(rows)
            cells = self._cells(values, columns, starts[:0])
            cells = _glued(self._positions.take(_array(columns)), cells)
        else:
            table = self._table(rows)
            starts = np.arange(len(table) + 1) * table.shape[1]
            # A row with no text at all would be taken for an empty line.
            unknown = starts[:-1][np.isnan(table).all(axis=1)]
            cells = self._cells(table, slice(None), unknown)
        listed = pa.LargeListArray.from_arrays(_array(starts), cells)
        lines = pc.binary_join(listed, _strings([self._style.separator])[0])
        if self._style.sparse:
            lines = _glued("{", lines, "}")
        if self._style.weighted:
            weights, places = np.unique(self._data.weights[rows], return_inverse=True)
            texts = ["" if weight == 1 else f",{{{exact(weight)}}}" for weight in weights.tolist()]
            lines = _glued(lines, _strings(texts).take(_array(places)))
        _, ends, content = _glued(lines, self._style.end).buffers()
        return bytes(content[: int(np.frombuffer(ends, np.int64)[len(starts) - 1])])

    def _cells(self, values: Floats, columns: Any, unknown: Any) -> Any:
        import pyarrow as pa

        numeric = np.broadcast_to(self._numeric[columns], values.shape).ravel()
        shifted, values = (values + self._starts[columns]).ravel(), values.ravel()
        places = np.where(numeric | np.isnan(values), self._MISSING, shifted).astype(np.int64)
        places[unknown] = self._UNKNOWN
        places[values == np.inf] = self._INFINITY
        places[values == -np.inf] = self._LESS_INFINITY
        finite = numeric & np.isfinite(values)
        # Arrow would give a long whole number an exponent.
        whole = (np.rint(values) == values) & (np.abs(values) < _WHOLE_BELOW)
        whole &= (values != 0) | ~np.signbit(values)  # -0 stays: a row's text seeds a forest
        pools = [self._pool]
        for flags, kind in ((finite & whole, np.int64), (finite & ~whole, np.float64)):
            at = np.flatnonzero(flags)
            places[at] = sum(map(len, pools)) + np.arange(len(at))
            pools.append(_array(values[at].astype(kind)).cast(pa.large_string()))
        return pa.concat_arrays(pools).take(_array(places))


def _array(values: np.ndarray) -> Any:
    import pyarrow as pa

    content = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, content])


def _strings(texts: Sequence[str]) -> Any:
    import pyarrow as pa

    encoded = [text.encode(errors="replace") for text in texts]
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    buffers = [None, pa.py_buffer(ends), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(texts), buffers)


def _glued(*pieces: Any) -> Any:
    """Row by row; a plain text goes in every row."""
    import pyarrow.compute as pc

    parts = [_strings([piece])[0] if isinstance(piece, str) else piece for piece in (*pieces, "")]
    return pc.binary_join_element_wise(*parts)


def spell_numbers(values: Floats) -> list[str]:
    return list(map(exact, values.tolist()))
