"""Large blocks of rows as programs write them, read by Arrow.

Arrow cuts at every separator, which is right if each piece proves to be one token. On any doubt
the answer is None, and the careful reader takes the block and names the fault.
"""

import re
from collections.abc import Sequence

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.data.arff import tokens
from algorithms.data.arff.values import (
    Coded,
    ColumnPart,
    Converter,
    ListedCells,
    RowBlock,
    Strings,
    listed_values,
)
from algorithms.data.arrow_csv import read_block
from algorithms.data.attribute import Kind
from algorithms.data.columns import Column, Texts

_IDLE_LINE = re.compile(r"\n(?:%[^\n]*)?(?=\n|\Z)")
_UNWEIGHTED_END = re.compile(r"\n(?<!\}\n)")
_WEIGHT = re.compile(r" ?\{(\d+(?:\.\d+)?)\}")
_ROW_START = "^ ^"


def read_regular(block: str, converters: Sequence[Converter]) -> RowBlock | None:
    block = (_IDLE_LINE.sub("", f"\n{block}") if "%" in block else block).lstrip("\n")
    if block.startswith("{"):
        return _sparse(block.rstrip("\n"), converters)
    weighted = "}\n" in block if "}" in block else False
    if weighted:
        block = _UNWEIGHTED_END.sub(",{1}\n", block.rstrip("\n") + "\n")
    numeric = [converter.attribute.kind is Kind.NUMERIC for converter in converters]
    columns = read_block(block, numeric + [False] * weighted, ["?", " ?"], ",")
    if columns is None:
        return read_regular(_IDLE_LINE.sub("", block), converters) if "\n\n" in block else None
    weights = _weights(columns.pop()) if weighted else np.ones(len(columns[0]))
    pieces = {}
    for place, (column, converter) in enumerate(zip(columns, converters, strict=True)):
        if (piece := _piece(column, converter) if isinstance(column, Texts) else column) is None:
            return None
        pieces[place] = piece
    return None if weights is None else RowBlock(pieces, weights)


def _piece(column: Texts, converter: Converter) -> ColumnPart | None:
    distinct = [text.strip(" \t") for text in column.distinct]
    if not all(map(tokens.is_value, distinct)):
        return None
    if converter.attribute.kind is Kind.STRING:
        return Strings(tokens.decoded(distinct), column.codes)
    values, faulty = converter.values(tokens.decoded(distinct))
    return None if faulty.any() else Coded(values, column.codes)


def _weights(column: Column) -> Floats | None:
    assert isinstance(column, Texts)
    matches = list(filter(None, map(_WEIGHT.fullmatch, column.distinct)))
    if len(matches) < len(column.distinct):
        return None
    return column.spread([float(match[1]) for match in matches])


def _sparse(block: str, converters: Sequence[Converter]) -> RowBlock | None:
    """Each pair becomes a line of two cells, and each row starts with a marker."""
    count = block.count("\n") + 1
    if "^" in block or block.count("}\n{") != count - 1 or not block.endswith("}"):
        return None
    if any(converter.attribute.kind is Kind.STRING for converter in converters):
        return None
    pairs = f"{_ROW_START}," + block[1:-1].replace("}\n{", f",{_ROW_START},").replace(", ", ",")
    pairs = pairs.replace(",,", ",").removesuffix(",").replace(",", "\n")
    positions, cells = read_block(pairs, [False, False], [], " ") or (None, None)
    if not isinstance(positions, Texts) or not isinstance(cells, Texts):
        return None
    named = [text.isdecimal() and len(text) < 10 for text in positions.distinct[1:]]
    if not all(named) or not all(map(tokens.is_value, cells.distinct)):
        return None
    columns = np.array([-1, *map(int, positions.distinct[1:])]).take(positions.codes)
    listed = columns >= 0
    rising = (np.diff(columns) > 0) | ~listed[1:]
    if not rising.all() or columns.max() >= len(converters):
        return None
    rows, columns = (np.cumsum(~listed, dtype=np.int32) - 1)[listed], columns[listed]
    texts = tokens.decoded(cells.distinct)
    values, faulty = listed_values(texts, cells.codes[listed], columns, converters)
    return (
        None if faulty.any() else RowBlock({}, np.ones(count), ListedCells(rows, columns, values))
    )
