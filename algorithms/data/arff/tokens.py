"""ARFF's words and quotes. liac-arff decodes them, once they are respelled in its own dialect.

Given a whole file, liac-arff refuses some that Weka reads, and truncates `integer` values. So it
is given tidied rows under a header of strings, and the types are converted afterwards.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeAlias

import arff

FULL_WIDTH = "，｛｝\u3000？％‘“、；"

_SINGLE, _DOUBLE = r"'(?:[^'\\]++|\\.)*+'", r'"(?:[^"\\]++|\\.)*+"'
_QUOTED = f"{_SINGLE}?|{_DOUBLE}?"  # An unclosed quote ends with the line.
_WORD = r"""[^\x00-\x20,{}%'"]+"""
_TOKEN = re.compile(rf"%.*|[,{{}}]|{_QUOTED}|{_WORD}")
_VALUE = re.compile(rf"{_SINGLE}|{_DOUBLE}|{_WORD}")
_QUOTED_OR_NOT = re.compile(rf"""({_QUOTED})|[‘“]([^’”‘“]*+)[’”]|[^'"‘“]+""")
_TO_ASCII = str.maketrans("，｛｝\u3000？％、；", ",{} ?%,,")
_CLOSED = re.compile(r"""'((?:[^'\\]++|\\.)*+)|"((?:[^"\\]++|\\.)*+)""")
_ESCAPE = re.compile(r"\\([0-3][0-7]{0,2}|[4-7][0-7]?|.)|(['\"])")
# A value that liac-arff reads as Weka does. Its bare words go through csv, which limits their size.
TIDY = r"""(?:[^\s\x00-\x20,{}%'"]{1,9999}+|'[^'\\]*+'|"[^"\\]*+")"""
_TIDY = re.compile(TIDY)

Cell: TypeAlias = str | None  # None is missing


def split(line: str) -> list[str]:
    """The words, quoted texts, braces and commas before any comment."""
    tokens: list[str] = _TOKEN.findall(line)
    return tokens[:-1] if tokens and tokens[-1][0] == "%" else tokens


def is_value(text: str) -> bool:
    return _VALUE.fullmatch(text) is not None


def words(line: str) -> list[str]:
    return [token for token in split(line) if token != ","]


def with_ascii_punctuation(line: str) -> str:
    """Undo a Chinese input method, outside quotes."""

    def respell(match: re.Match[str]) -> str:
        if match[2] is not None:
            return "'" + match[2].replace("'", "\\'") + "'"
        return match[1] or match[0].translate(_TO_ASCII)

    return _QUOTED_OR_NOT.sub(respell, line)


def decoded_rows(lines: Iterable[str], width: int, *, sparse: bool = False) -> Iterator[Any]:
    """For each line of tidy values, a list of cells; or if sparse, the cells by their position."""
    header = ("@relation rows", *(f"@attribute {place} string" for place in range(width)), "@data")
    layout = arff.LOD_GEN if sparse else arff.DENSE_GEN
    rows: Iterator[Any] = arff.ArffDecoder().decode(chain(header, lines), return_type=layout)[
        "data"
    ]
    return rows


def decoded_dense(lines: Collection[str], width: int) -> Iterable[list[Cell]]:
    """`decoded_rows`. Quotes are slow to decode, so a quoted value is decoded only once."""
    if not any("'" in line or '"' in line for line in lines):
        return decoded_rows(lines, width)
    rows: list[list[str]] = list(map(_VALUE.findall, lines))
    special = [token for token in set(chain.from_iterable(rows)) if token[0] in "'\"?"]
    cells = dict(zip(special, chain.from_iterable(decoded_rows(special, 1)), strict=True))
    return (list(map(cells.get, row, row)) for row in rows)


def decoded(tokens: Sequence[str]) -> list[Cell]:
    """Tokens from a header or from a large plain block, where few have anything to decode."""
    escaped = [token for token in tokens if "\\" in token]
    cells: dict[str, Cell] = {"?": None}
    if escaped:
        rows = decoded_rows(map(tidied, escaped), 1)
        cells.update(zip(escaped, chain.from_iterable(rows), strict=True))
    return [cells.get(t, t[1:].removesuffix(t[0]) if t[0] in "'\"" else t) for t in tokens]


def unquoted(tokens: Sequence[str]) -> list[str]:
    """The text of each token, where none can be missing."""
    return ["?" if cell is None else cell for cell in decoded(tokens)]


def tidied(token: str) -> str:
    """Close the quote, and respell the escapes and blanks that Weka takes but liac-arff refuses."""

    def respell(match: re.Match[str]) -> str:
        escaped = match[1] or match[2]
        if escaped[0] in "01234567":
            return f"\\{int(escaped, 8):03o}"
        return f"\\{escaped}" if escaped in "\\'\"ntrbf" else escaped

    if _TIDY.fullmatch(token):
        return token
    if inside := _CLOSED.match(token):
        return "'" + _ESCAPE.sub(respell, inside[inside.lastindex or 0]) + "'"
    return "'" + token.replace("\\", "\\\\") + "'"
