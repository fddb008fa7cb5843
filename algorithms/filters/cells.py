"""Cells and row numbers as a person types them, and as one token of a command line."""

import base64
import math
import re
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from urllib.parse import unquote

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import Message, PukekoError
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.ranges import parse_range
from algorithms.data.tables.cells import is_gap, sure_value, tidy

_SPECIAL = re.compile(r"[%,;\x00-\x1f]")
# Signs stay, since A+ is not A-, <30 not >30, and 1.5 not 15.
_IGNORED_MARKS = re.compile(r"""[\s_,;'"()·。、]|\.(?!\d)|(?<=\w)-(?=\w)""")
_PACKED = "packed:"
_MAX_RUNS_SPELLED = 1_000


def cell_values(attribute: Attribute, texts: Sequence[str]) -> tuple[Attribute, Floats]:
    """The cells that texts stand for, and the attribute with any new labels at its end."""
    values: dict[str, float] = dict.fromkeys(("", "?"), math.nan)
    if not attribute.is_numeric:
        values |= {label: float(code) for code, label in enumerate(attribute.labels)}
    new = [text for text in dict.fromkeys(texts) if text not in values]
    if attribute.is_numeric:
        values |= {text: _number_or_fault(attribute, text) for text in new}
    else:
        values |= {text: float(code) for code, text in enumerate(new, len(attribute.labels))}
        attribute = replace(attribute, labels=(*attribute.labels, *new))
    return attribute, np.fromiter(map(values.__getitem__, texts), np.float64, len(texts))


def typed_number(text: str, attribute: Attribute) -> float | None:
    """A number, a date or a time, read as in a file; None if the text is not one, nor a gap."""
    if is_gap(tidy(text)):
        return math.nan
    value = sure_value(text, attribute)
    return None if math.isnan(value) else value


def _number_or_fault(attribute: Attribute, text: str) -> float:
    if (number := typed_number(text, attribute)) is not None:
        return number
    if attribute.is_time:
        fault = Message(
            "{name} holds times, such as 14:30, and “{text}” is not one.",
            name=attribute.name,
            text=text,
        )
    elif attribute.kind is Kind.DATE:
        fault = Message(
            "{name} holds dates, such as 2024-01-31, and “{text}” is not one.",
            name=attribute.name,
            text=text,
        )
    else:
        fault = Message(
            "{name} holds numbers, and “{text}” is not one.", name=attribute.name, text=text
        )
    raise PukekoError(fault)


def normalized(text: str) -> str:
    """Without case, spaces, full-width forms, or punctuation that carries no meaning."""
    return _IGNORED_MARKS.sub("", unicodedata.normalize("NFKC", text).casefold()) or text


def block_text(rows: Iterable[Iterable[str]]) -> str:
    """`1,a;2,b`. A comma, semicolon or line break in a cell is written as in a URL: %2C."""

    def escaped(cell: str) -> str:
        return _SPECIAL.sub(lambda match: f"%{ord(match[0]):02X}", cell) or "?"

    return ";".join(",".join(map(escaped, row)) for row in rows)


def block_cells(text: str) -> list[list[str]]:
    return [[unquote(cell) for cell in row.split(",")] for row in text.split(";")]


def rows_text(rows: ArrayLike) -> str:
    """0-based row numbers as a range, ascending. A large scattered set is packed instead."""
    numbers = np.asarray(rows, dtype=np.intp)
    flags = np.zeros(int(numbers.max(initial=-1)) + 1, dtype=bool)
    flags[numbers] = True
    ends = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
    if len(ends) > _MAX_RUNS_SPELLED:
        return _PACKED + base64.urlsafe_b64encode(zlib.compress(np.packbits(flags).data)).decode()
    return ",".join(f"{a + 1}-{b}" if b > a + 1 else str(b) for a, b in ends.tolist())


def row_numbers(text: str, count: int) -> Indices:
    """What `rows_text` wrote, or any range that a person typed."""
    if not text.startswith(_PACKED):
        return np.array(parse_range(text, count), dtype=np.int32)
    unpacker = zlib.decompressobj()
    try:
        bits = unpacker.decompress(base64.urlsafe_b64decode(text[len(_PACKED) :]), count // 8 + 2)
    except (ValueError, zlib.error):
        bits = b""
    rows = np.flatnonzero(np.unpackbits(np.frombuffer(bits, dtype=np.uint8))).astype(np.int32)
    if not unpacker.eof or (rows >= count).any():
        raise PukekoError(Message("The packed list of rows is damaged, or is for a longer table."))
    return rows
