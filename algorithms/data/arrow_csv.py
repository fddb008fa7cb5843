"""Large text, cut into blocks of whole lines that Arrow reads side by side.

Arrow's own conversions to and from NumPy import pandas, so arrays cross as buffers.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.data.columns import Column, Texts

# Below this many characters, plain Python is done before Arrow is imported.
ARROW_PAYS = 300_000
BLOCK_SIZE = 4_000_000


def line_blocks(text: str, start: int, quote: str = "") -> list[slice]:
    """No block ends between a pair of `quote`."""
    blocks = []
    quoted = bool(quote) and quote in text
    # Equal blocks, so that no thread is left with most of a middling file.
    length = len(text) - start
    size = length // (length // BLOCK_SIZE + 1)
    while start < len(text):
        end, counted_to, quotes = start + size, start, 0
        while (end := text.find("\n", end) + 1 or len(text)) < len(text) and quoted:
            quotes, counted_to = quotes + text.count(quote, counted_to, end), end
            if quotes % 2 == 0:
                break
        blocks.append(slice(start, end))
        start = end
    return blocks


def read_block(
    block: str,
    numeric: Sequence[bool],
    missing: Sequence[str],
    separator: str,
    quote: str = "",
    decimal: str = ".",
) -> list[Column] | None:
    """The columns of a regular block, a row for each line. None where it needs more care."""
    import pyarrow as pa
    from pyarrow import csv

    names = [str(place) for place in range(len(numeric))]
    texts = pa.dictionary(pa.int32(), pa.string())
    kinds = [pa.float64() if number else texts for number in numeric]
    content = block.encode()
    try:
        table = csv.read_csv(
            pa.py_buffer(content),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1),
            csv.ParseOptions(
                delimiter=separator, quote_char=quote or False, ignore_empty_lines=False
            ),
            csv.ConvertOptions(
                column_types=dict(zip(names, kinds, strict=True)),
                null_values=list(missing),
                check_utf8=False,
                decimal_point=decimal,
            ),
        )
    except (pa.ArrowInvalid, OverflowError):
        return None
    arrays = [column.chunk(0) for column in table.combine_chunks().columns]
    return [
        _numbers(array) if number else _texts(array)
        for number, array in zip(numeric, arrays, strict=True)
    ]


def _numbers(array: Any) -> Floats:
    known, cells = array.buffers()
    values = np.frombuffer(cells, np.float64, len(array)).copy()
    if array.null_count:
        absent = np.unpackbits(~np.frombuffer(known, np.uint8), count=len(array), bitorder="little")
        values[absent.view(bool)] = np.nan
    return values


def _texts(array: Any) -> Texts:
    codes = np.frombuffer(array.indices.buffers()[1], np.int32, len(array))
    distinct = array.dictionary.to_pylist()
    return Texts(distinct, codes.astype(np.min_scalar_type(len(distinct))))
