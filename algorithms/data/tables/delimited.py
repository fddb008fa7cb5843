"""Rows of text, split at a separator."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

import numpy as np

from algorithms.core.messages import Message
from algorithms.core.parallel import parallel_map
from algorithms.data import blocks, limits
from algorithms.data.columns import Column, Texts
from algorithms.data.faults import LineFault
from algorithms.data.reading import Quoting
from algorithms.data.tables import quotes
from algorithms.data.tables.cells import USUAL_GAPS
from algorithms.data.tables.numerals import has_leading_zero
from algorithms.data.tables.source import Body, Row, is_blank

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_BLANKS_BEFORE_END = re.compile(r'" +(?=[^ \w"]|$)')
_STAND_INS = {"，": ",", "；": ";", "::": "\x1f", "": "\x1f"}
_LONGEST_CODE = 8  # any longer run of digits is taken for one

csv.field_size_limit(limits.MAX_BYTES)


@dataclass(frozen=True)
class Delimited:
    text: str
    mark: str  # one character
    quote: str  # empty where quotes are part of the text

    @classmethod
    def of(cls, text: str, separator: str, quoting: Quoting = Quoting.DOUBLE) -> "Delimited":
        """Whoever types a full-width comma or semicolon may also type the ASCII one."""
        text = quotes.standard(text, separator, quoting)
        quote = "" if quoting is Quoting.NONE else '"'
        mark = _STAND_INS.get(separator, separator)
        if separator == " ":
            if "  " in text or "\t" in text or "\u3000" in text:
                text = _replaced(text, "[ \t\u3000]+", mark, quote)
            text = text.replace("\n ", "\n").removeprefix(" ")
        elif separator and mark != separator:
            quoted = quote and quote in text
            text = (
                _replaced(text, separator, mark, quote) if quoted else text.replace(separator, mark)
            )
        return cls(text, mark, quote)

    def rows(self) -> Iterator[Row]:
        return self._rows(self.text)

    def body(self, line: int, numeric: Sequence[bool], decimal: str) -> Body:
        start = 0
        for _ in range(line - 1):
            start = self.text.find("\n", start) + 1 or len(self.text)
        spans = blocks.line_blocks(self.text, start, self.quote) or [slice(0, 0)]
        if len(self.text) * len(numeric) > limits.MAX_CELLS * 100:
            limits.check_shape(self.text.count("\n", start), len(numeric))
        parts = parallel_map(
            lambda span: self._part(span, numeric, decimal), spans, Message("Reading rows")
        )
        offsets = list(accumulate((count for _, count in parts), initial=line - 1))
        short = [
            at + by for (part, _), by in zip(parts, offsets, strict=False) for at in part.short
        ]
        lines = [part.lines + offset for (part, _), offset in zip(parts, offsets, strict=False)]
        limits.check_shape(sum(map(len, lines)), len(numeric))
        pieces = dict(enumerate(zip(*(part.columns for part, _ in parts), strict=True)))
        del parts
        # Popping frees each piece as soon as it is copied.
        columns = [_joined(pieces.pop(place)) for place in range(len(numeric))]
        plain = [isinstance(column, np.ndarray) for column in columns]
        if any(column is None for column in columns):
            # Some block had text among the numbers, so those columns are needed as written.
            del columns
            return self.body(line, plain, decimal)
        return Body(
            [column for column in columns if column is not None], np.concatenate(lines), short
        )

    def _part(self, span: slice, numeric: Sequence[bool], decimal: str) -> tuple[Body, int]:
        """A block's rows, numbered from 1, and its count of lines."""
        block = self.text[span]
        if len(self.text) >= blocks.ARROW_PAYS and self.mark.isascii() and block:
            columns = blocks.read_block(block, numeric, USUAL_GAPS, self.mark, self.quote, decimal)
            if columns and _is_regular(columns):
                columns = self._with_codes(block, columns, decimal)
                return Body(columns, np.arange(1, len(columns[0]) + 1)), len(columns[0])
        try:
            last = span.stop == len(self.text)
            return Body.of(self._rows(block), numeric, decimal, last=last), block.count("\n")
        except LineFault as fault:
            line = self.text.count("\n", 0, span.start) + fault.line
            raise LineFault(line, fault.fault) from None

    def _with_codes(self, block: str, columns: list[Column], decimal: str) -> list[Column]:
        """Read again as text any column of whole numbers in which one has a leading zero."""
        whole = [
            not isinstance(column, Texts) and not (np.modf(column[:100])[0] > 0).any()
            for column in columns
        ]
        if not any(whole) or not _may_have_leading_zero(block, self.mark):
            return columns
        numeric = [not (isinstance(c, Texts) or w) for c, w in zip(columns, whole, strict=True)]
        again = (
            blocks.read_block(block, numeric, USUAL_GAPS, self.mark, self.quote, decimal) or columns
        )
        return [
            texts if isinstance(texts, Texts) and has_leading_zero(texts.distinct) else column
            for column, texts in zip(columns, again, strict=True)
        ]

    def _rows(self, text: str) -> Iterator[Row]:
        taken: list[str] = []

        def lines() -> Iterator[str]:
            for match in _LINE.finditer(text):
                taken.append(match[0])
                yield match[0]
            # Only a row with an open quote takes this line too.
            taken.append("")
            yield ""

        line = 1
        quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE
        for row in csv.reader(lines(), delimiter=self.mark, skipinitialspace=True, quoting=quoting):
            if len(taken) > 1:
                self._check_quotes(taken, line)
            if not is_blank(row):
                yield line, row
            line += len(taken)
            taken.clear()

    def _check_quotes(self, lines: list[str], line: int) -> None:
        """A stray quote would swallow the rows below it."""
        tight = [_BLANKS_BEFORE_END.sub('"', text) for text in lines]
        try:
            next(csv.reader(tight, delimiter=self.mark, skipinitialspace=True, strict=True))
        except csv.Error:
            raise LineFault(line, Message("A double quote is opened and not closed.")) from None


def _replaced(text: str, pattern: str, mark: str, quote: str) -> str:
    """Outside quoted cells."""
    if not quote or quote not in text:
        return re.sub(pattern, mark, text)
    return re.sub(f'("[^"]*")|{pattern}', lambda match: match[1] or mark, text)


def _may_have_leading_zero(block: str, mark: str) -> bool:
    """Whether any cell is digits that start with 0. A regular expression would hold the GIL."""
    letters = np.frombuffer(f"\n{block}\n".encode(), np.uint8)
    digits, edges = letters - np.uint8(ord("0")) < 10, list(f'\n" \t{mark}'.encode())
    places = np.flatnonzero((letters[1:-1] == ord("0")) & digits[2:] & ~digits[:-2])
    places = places[np.isin(letters[places], edges)] + 1
    for _ in range(_LONGEST_CODE):
        places += digits[places]
    return bool((digits[places] | np.isin(letters[places], edges)).any())


def _is_regular(columns: list[Column]) -> bool:
    """False where a row is empty, or where quotes may mean more than Arrow saw."""
    for column in columns:
        if isinstance(column, Texts):
            joined = "\0" + "\0".join(column.distinct)
            if "\n" in joined or ('"' in joined and re.search('\0 +"', joined)):
                return False
    empty = np.arange(len(columns[0]))
    for column in columns:
        if isinstance(column, Texts):
            blank = np.array([not text.strip() for text in column.distinct])
            empty = empty[blank[column.codes[empty]]]
        else:
            empty = empty[np.isnan(column[empty])]
        if not len(empty):
            return True
    return False


def _joined(pieces: Sequence[Column]) -> Column | None:
    texts = [piece for piece in pieces if isinstance(piece, Texts)]
    if not texts:
        return np.concatenate([piece for piece in pieces if not isinstance(piece, Texts)])
    return Texts.joined(texts) if len(texts) == len(pieces) else None
