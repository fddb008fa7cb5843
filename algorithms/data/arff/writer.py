"""A Dataset as ARFF text, in Weka's layout and with no number rounded."""

import re
from collections.abc import Iterator

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import shortest
from algorithms.data.arff import dates
from algorithms.data.arff.header import DEFAULT_CLASS, FREE_TEXT, IDENTIFIER, MULTIPLE_RESPONSE
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.row_writer import (
    ColumnTexts,
    LineStyle,
    check_dates,
    line_chunks,
    spelled_dates,
)
from algorithms.data.timestamps import PATTERNS, iso_texts, iso_unit

# Weka leaves other spaces bare, but liac-arff splits at them.
_NEEDS_QUOTES = re.compile(r"""[\x00-\x20\s,{}'"\\%\ufeff]|\A\??\Z""")
_ESCAPES = {code: f"\\{code:03o}" for code in range(32)} | str.maketrans(
    {"\\": r"\\", "'": r"\'", '"': r"\"", "%": r"\%", "\t": r"\t", "\n": r"\n", "\r": r"\r"}
)
_ISO_PATTERNS = {"s": dates.DEFAULT_PATTERN, "ms": f"{dates.DEFAULT_PATTERN}.SSS"}


def quote(text: str) -> str:
    """A name or label as Weka writes it, in files and in its reports."""
    return f"'{text.translate(_ESCAPES)}'" if _NEEDS_QUOTES.search(text) else text


def arff_chunks(data: Dataset) -> Iterator[str]:
    """The file's text, in pieces of whole lines."""
    return map(bytes.decode, arff_bytes(data))


def arff_bytes(data: Dataset) -> Iterator[bytes]:
    lines, spelled = [f"@relation {quote(data.relation)}", ""], {}
    for column, attribute in enumerate(data.attributes):
        kind = "numeric"
        if attribute.kind is Kind.DATE:
            pattern, spelled[column] = _date_spelling(attribute, data.columns[column])
            kind = f"date {quote(pattern)}"
        elif attribute.kind is not Kind.NUMERIC:
            kind, spelled[column] = "string", ColumnTexts(list(map(quote, attribute.labels)))
        if attribute.is_nominal:
            kind = "{" + ",".join(spelled[column].texts) + "}"
        weight = f" {{{shortest(attribute.weight)}}}" if attribute.weight != 1 else ""
        lines += [IDENTIFIER] * attribute.identifier + [FREE_TEXT] * attribute.free_text
        lines += [MULTIPLE_RESPONSE] * attribute.multiple_response
        if data.default_class and attribute.name == data.default_class != data.names[-1]:
            lines.append(DEFAULT_CLASS)
        lines.append(f"@attribute {quote(attribute.name)} {kind}{weight}")
    yield "\n".join([*lines, "", "@data", ""]).encode(errors="replace")
    yield from line_chunks(data, spelled, LineStyle(sparse=data.sparse, weighted=data.is_weighted))


def _date_spelling(attribute: Attribute, values: Floats) -> tuple[str, ColumnTexts]:
    """The attribute's own pattern, if every date survives it. A time stays a time if it can."""
    check_dates(attribute, values)
    own = attribute.date_format
    distinct = np.unique(values[~np.isnan(values)]).round()
    for each in (own, *PATTERNS) if attribute.is_time else (own,):
        if each in ("", *_ISO_PATTERNS.values()):
            break
        if (texts := _lossless(each, distinct)) is not None:
            return each, ColumnTexts(texts, spelled_dates(attribute, values, lambda _: ()).places)
    unit = "ms" if own == _ISO_PATTERNS["ms"] or iso_unit(values) == "ms" else "s"
    spelled = spelled_dates(attribute, values, lambda days: iso_texts(days, unit))
    return _ISO_PATTERNS[unit], spelled


def _lossless(pattern: str, values: Floats) -> list[str] | None:
    if not (spelling := dates.date_pattern(pattern)):
        return None
    texts = list(map(spelling.spelled, values.tolist()))
    return list(map(quote, texts)) if np.array_equal(spelling.parse(texts), values) else None
