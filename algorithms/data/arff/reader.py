"""ARFF text to a Dataset."""

import re
from collections.abc import Callable

import numpy as np

from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import Message
from algorithms.core.parallel import parallel_map
from algorithms.data import blocks, limits
from algorithms.data.arff import tokens
from algorithms.data.arff.header import Header, read_header
from algorithms.data.arff.pieces import Part, Piece, Scattered, Strings, joined
from algorithms.data.arff.regular import read_regular
from algorithms.data.arff.rows import Rows, read_rows
from algorithms.data.arff.values import Converter
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.faults import LineFault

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
    spans = blocks.line_blocks(text, header.end) or [slice(0, 0)]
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
        self._large = len(text) - header.end >= blocks.ARROW_PAYS

    def read(self, span: slice) -> Part:
        block = self._text[span]
        if self._large and (part := read_regular(block, self.converters)):
            return part
        try:
            return self._read_any(block)
        except LineFault as fault:
            line = self._text.count("\n", 0, span.start) + fault.line
            raise LineFault(line, fault.fault) from None

    def _read_any(self, block: str) -> Part:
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
        return Part(pieces, weights, len(rows.dense) < len(rows.lines))

    def _piece(self, place: int, cells: list[tokens.Cell], where: Indices, rows: Rows) -> Piece:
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
