"""ARFF text to a Dataset."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import Message
from algorithms.core.parallel import parallel_map
from algorithms.data import limits
from algorithms.data.arff import tokens
from algorithms.data.arff.arrow_rows import read_regular
from algorithms.data.arff.header import Header, read_header, weight_of
from algorithms.data.arff.tokens import TIDY, Cell, decoded_rows, split, tidied
from algorithms.data.arff.values import ColumnPart, Converter, RowBlock, Scattered, Strings, joined
from algorithms.data.arrow_csv import ARROW_PAYS, line_blocks
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.reading import LineFault

_START = re.compile(r"^[^\S\n]*+[@＠](?:relation|attribute)\s", re.IGNORECASE | re.MULTILINE)
_COMMENTS = re.compile(r"(?:\s++|[%％][^\n]*+)*+")
_ROW = re.compile(r"\n[^\S\n]*+[^%\s]")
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
    # Only short sparse rows can hold more cells than characters.
    if text.find("{", header.end) >= 0 or len(text) > limits.MAX_CELLS:
        rows = sum(1 for _ in _ROW.finditer(text, header.end))
        limits.check_shape(rows, len(header.attributes))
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

    def join(column: int) -> tuple[Attribute, Floats]:
        return joined(header.attributes[column], column, parts)

    places = range(len(header.attributes))
    pairs = parallel_map(join, places) if len(weights) > _THREADS_PAY else map(join, places)
    attributes, columns = zip(*pairs, strict=True)
    sparse = any(part.sparse for part in parts)
    return Dataset(
        attributes, columns, weights, None, header.relation, sparse, header.default_class
    )


class _BlockReader:
    def __init__(self, text: str, header: Header) -> None:
        self._text = text
        self.converters = [Converter(attribute) for attribute in header.attributes]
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
        dense = list(zip(*rows.dense.values(), strict=True)) or [()] * len(self.converters)
        dense_rows = np.fromiter(rows.dense, np.int32)
        pieces, faults = {}, []
        for place, cells in enumerate(dense):
            listed = rows.listed.get(place, {})
            where = np.append(dense_rows, np.fromiter(listed, np.int32)) if listed else dense_rows
            try:
                pieces[place] = self._piece(place, [*cells, *listed.values()], where, rows)
            except LineFault as fault:
                faults.append(fault)
        if faults:
            raise min(faults, key=lambda fault: fault.line)
        weights = np.ones(len(rows.lines))
        weights[list(rows.weights)] = list(rows.weights.values())
        return RowBlock(pieces, weights, len(rows.dense) < len(rows.lines))

    def _piece(
        self, place: int, cells: list[tokens.Cell], where: Indices, rows: "DecodedRows"
    ) -> ColumnPart:
        converter = self.converters[place]
        if converter.attribute.kind is Kind.STRING:
            # A sparse row's omitted string is the empty one.
            texts = np.full(len(rows.lines), "", dtype=object)
            texts[where] = cells
            return Strings(texts.tolist(), np.arange(len(texts)))
        places = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
        codes = np.fromiter(map(places.__getitem__, cells), np.int32, len(cells))
        values, faulty = converter.values(list(places))
        if faulty.any():
            first = faulty.take(codes).argmax()
            raise LineFault(rows.lines[where[first]], converter.fault(str(cells[first])))
        return Scattered(where, values.take(codes))


@dataclass
class DecodedRows:
    """Dense rows whole; of sparse rows, only the listed cells, by column and then by row."""

    lines: list[int] = field(default_factory=list)
    weights: dict[int, float] = field(default_factory=dict)
    dense: dict[int, list[Cell]] = field(default_factory=dict)
    listed: dict[int, dict[int, Cell]] = field(default_factory=dict)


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
        rows.dense = dict(zip(dense, decoded_rows(dense.values(), width), strict=True))
    if sparse:
        for row, listed in zip(
            sparse, decoded_rows(sparse.values(), width, sparse=True), strict=True
        ):
            for column, cell in listed.items():
                rows.listed.setdefault(column, {})[row] = cell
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
