"""ARFF text to a Dataset."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import Any

import numpy as np

from algorithms.core.arrays import Indices
from algorithms.core.messages import Message
from algorithms.core.parallel import parallel_map
from algorithms.data import limits
from algorithms.data.arff import tokens
from algorithms.data.arff.arrow_rows import read_regular
from algorithms.data.arff.header import Header, read_header, weight_of
from algorithms.data.arff.tokens import TIDY, Cell, decoded_dense, decoded_rows, split, tidied
from algorithms.data.arff.values import (
    ColumnPart,
    Converter,
    ListedCells,
    RowBlock,
    Scattered,
    Strings,
    joined,
    joined_cells,
    listed_values,
)
from algorithms.data.arrow_csv import ARROW_PAYS, line_blocks
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.reading import LineFault
from algorithms.data.sparse import ColumnSource, HeldColumn, smaller_form

_START = re.compile(r"^[^\S\n]*+[@＠](?:relation|attribute)\s", re.IGNORECASE | re.MULTILINE)
_COMMENTS = re.compile(r"(?:\s++|[%％][^\n]*+)*+")
_ROW = re.compile(r"\n[^\S\n]*+[^%\s]")
_SPARSE_ROW = re.compile(r"\n[^\S\n]*+\{")
_THREADS_PAY = 20_000  # rows


def looks_like_arff(text: str) -> bool:
    """Also under a stray line or two, so that the fault is reported in ARFF's terms."""
    start = _COMMENTS.match(text)
    end = start.end() if start else 0
    return _START.search(text[end : end + 300].replace('"', "")) is not None


def read_arff(text: str, note: Callable[[Message], None] = lambda _: None) -> Dataset:
    """Full-width punctuation is taken as ASCII only where the file cannot be read as it stands."""
    try:
        return _read(text, note)
    except LineFault as fault:
        if not any(mark in text for mark in tokens.FULL_WIDTH):
            raise
        try:
            return _read("\n".join(map(tokens.with_ascii_punctuation, text.split("\n"))), note)
        except LineFault as second:
            raise max(second, fault, key=lambda either: either.line) from None


def _read(text: str, note: Callable[[Message], None]) -> Dataset:
    header = read_header(text)
    spans = line_blocks(text, header.end) or [slice(0, 0)]
    _check_size(text, header)
    reader = _BlockReader(text, header)
    parts = parallel_map(reader.read, spans, Message("Reading rows"))
    for converter in reader.converters:
        if converter.cut_short:
            note(
                Message(
                    "In {name}, dates such as “{text}” are read only as far as their pattern goes.",
                    name=converter.attribute.name,
                    text=converter.cut_short[:60],
                )
            )
    weights = np.concatenate([part.weights for part in parts])

    sparse = any(part.listed for part in parts)
    listed = joined_cells(parts, len(header.attributes)) if sparse else None

    def join(column: int) -> tuple[Attribute, HeldColumn]:
        attribute, values = joined(header.attributes[column], column, parts, listed)
        return attribute, smaller_form(values) if sparse else values

    pieced = {column for part in parts for column in part.pieces}
    places = [i for i, x in enumerate(header.attributes) if not sparse or i in pieced or _fills(x)]
    limits.check_shape(len(weights), len(places))
    pairs = parallel_map(join, places) if len(weights) > _THREADS_PAY else map(join, places)
    attributes, sources = list(header.attributes), list[ColumnSource](range(len(header.attributes)))
    for place, (attribute, values) in zip(places, pairs, strict=True):
        attributes[place], sources[place] = attribute, values
    columns: Any = listed.rearranged(sources).compact() if listed else sources
    return Dataset(
        tuple(attributes), columns, weights, None, header.relation, sparse, header.default_class
    )


def _check_size(text: str, header: Header) -> None:
    """Only sparse rows can hold more cells than characters."""
    sparse = text.find("{", header.end) >= 0 and _SPARSE_ROW.search(text, header.end)
    width = sum(map(_fills, header.attributes)) if sparse else len(header.attributes)
    counted = width and (sparse or len(text) > limits.MAX_CELLS)
    limits.check_shape(sum(1 for _ in _ROW.finditer(text, header.end)) if counted else 0, width)


def _fills(attribute: Attribute) -> bool:
    """Whether the cells that sparse rows omit are other than 0: empty strings, or missing."""
    return attribute.kind is Kind.STRING or (attribute.is_nominal and not attribute.labels)


class _BlockReader:
    def __init__(self, text: str, header: Header) -> None:
        self._text = text
        self.converters = [Converter(attribute) for attribute in header.attributes]
        self._strings = [i for i, each in enumerate(header.attributes) if each.kind is Kind.STRING]
        self._large = len(text) - header.end >= ARROW_PAYS

    def read(self, span: slice) -> RowBlock:
        block = self._text[span]
        if self._large and (part := read_regular(block, self.converters)):
            return part
        try:
            return self._read_any(block)
        except LineFault as fault:
            line = self._text.count("\n", 0, span.start) + fault.line
            raise LineFault(line, fault.fault) from None

    def _read_any(self, block: str) -> RowBlock:
        rows = read_rows(block, len(self.converters))
        cells = dict(enumerate(zip(*rows.dense.values(), strict=True)))
        dense_rows = np.fromiter(rows.dense, np.int32)
        pieces, listed, faults = dict[int, ColumnPart](), None, []
        for place in self._strings:
            # A sparse row's omitted string is the empty one.
            texts = np.full(len(rows.lines), "", dtype=object)
            texts[dense_rows] = cells.pop(place, ())
            texts[list(rows.sparse)] = [row.pop(place, "") for row in rows.sparse.values()]
            pieces[place] = Strings(texts.tolist(), np.arange(len(texts)))
        for place, column in cells.items():
            try:
                pieces[place] = self._piece(place, column, dense_rows, rows)
            except LineFault as fault:
                faults.append(fault)
        try:
            listed = self._listed(rows) if rows.sparse else None
        except LineFault as fault:
            faults.append(fault)
        if faults:
            raise min(faults, key=lambda fault: fault.line)
        weights = np.ones(len(rows.lines))
        weights[list(rows.weights)] = list(rows.weights.values())
        return RowBlock(pieces, weights, listed)

    def _piece(
        self, place: int, cells: Sequence[Cell], where: Indices, rows: "DecodedRows"
    ) -> ColumnPart:
        converter, (distinct, codes) = self.converters[place], _coded(cells)
        values, faulty = converter.values(distinct)
        if faulty.any():
            first = int(faulty.take(codes).argmax())
            raise LineFault(rows.lines[where[first]], converter.fault(str(cells[first])))
        return Scattered(where, values.take(codes))

    def _listed(self, rows: "DecodedRows") -> ListedCells:
        listing = rows.sparse.values()
        where = np.fromiter(rows.sparse, np.int32).repeat(list(map(len, listing)))
        columns = np.fromiter(chain.from_iterable(listing), np.int32)
        cells = [cell for row in listing for cell in row.values()]
        values, faulty = listed_values(*_coded(cells), columns, self.converters)
        if faulty.any():
            first = faulty.argmax()
            fault = self.converters[columns[first]].fault(str(cells[first]))
            raise LineFault(rows.lines[where[first]], fault)
        return ListedCells(where, columns, values)


def _coded(cells: Sequence[Cell]) -> tuple[list[Cell], Indices]:
    places = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
    return list(places), np.fromiter(map(places.__getitem__, cells), np.int32, len(cells))


@dataclass
class DecodedRows:
    """Dense rows whole; of sparse rows, only the listed cells, by row and then by column."""

    lines: list[int] = field(default_factory=list)
    weights: dict[int, float] = field(default_factory=dict)
    dense: dict[int, list[Cell]] = field(default_factory=dict)
    sparse: dict[int, dict[int, Cell]] = field(default_factory=dict)


def read_rows(block: str, width: int) -> DecodedRows:
    """Lines are counted from 1 within the block."""
    rows, dense, sparse = DecodedRows(), dict[int, str](), dict[int, str]()
    is_tidy = re.compile(rf"(?:{TIDY}, ?){{{width - 1}}}+{TIDY}").fullmatch
    for number, line in enumerate(block.split("\n"), 1):
        row = len(rows.lines)
        if is_tidy(line):
            dense[row] = line
        elif cells := [token for token in split(line) if token != ","]:
            if len(cells) > 3 and (cells[-3], cells[-1]) == ("{", "}"):
                rows.weights[row], cells, line = weight_of(cells[-2], number), cells[:-3], ""
            is_sparse = (cells[0], cells[-1]) == ("{", "}")
            cells = cells[1:-1] if is_sparse else cells
            if "{" in cells or "}" in cells:
                fault = Message("A brace is out of place. Put a value with braces in quotes.")
                raise LineFault(number, fault)
            if is_sparse:
                sparse[row] = "{" + ",".join(_sparse_pairs(cells, width, number)) + "}"
            else:
                cells = (
                    cells if len(cells) == width else _with_gaps(split(line), cells, width, number)
                )
                dense[row] = ",".join(map(tidied, cells))
        else:
            continue
        rows.lines.append(number)
    if dense:
        rows.dense = dict(zip(dense, decoded_dense(dense.values(), width), strict=True))
    if sparse:
        listed = decoded_rows(sparse.values(), width, sparse=True)
        rows.sparse = dict(zip(sparse, listed, strict=True))
    return rows


def _with_gaps(tokens: list[str], cells: list[str], width: int, line: int) -> list[str]:
    """Take an empty field as missing, if the commas alone give the right count."""
    pairs = pairwise([",", *tokens, ","])
    filled = ["?" if now == "," else now for before, now in pairs if now != "," or before == ","]
    if len(filled) == width == tokens.count(",") + 1:
        return filled
    if len(cells) < width:
        fault = Message(
            "The row has only {count} of its {width} values. Write ? for a missing one.",
            count=len(cells),
            width=width,
        )
    else:
        fault = Message(
            "The row has {count} values for {width} attributes. Put a value with a comma, a "
            "space or an apostrophe in quotes.",
            count=len(cells),
            width=width,
        )
    raise LineFault(line, fault)


def _sparse_pairs(cells: list[str], width: int, line: int) -> Iterator[str]:
    if len(cells) % 2:
        raise LineFault(line, Message("A sparse row needs pairs of a position and a value."))
    seen = set()
    for position, token in zip(cells[::2], cells[1::2], strict=True):
        column = int(position) if position.isdecimal() and len(position) < 10 else width
        if column >= width or column in seen:
            fault = Message(
                "“{text}” is repeated, or is not a position from 0 to {last}.",
                text=position,
                last=width - 1,
            )
            raise LineFault(line, fault)
        seen.add(column)
        yield f"{column} {tidied(token)}"
