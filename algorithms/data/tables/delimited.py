"""Rows of text, split at a separator, in each of the ways that programs quote cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, islice
from typing import Literal

import numpy as np

from algorithms.core.messages import Message
from algorithms.core.parallel import parallel_map
from algorithms.data import limits
from algorithms.data.arff.tokens import unquoted
from algorithms.data.arrow_csv import ARROW_PAYS, line_blocks, read_block
from algorithms.data.columns import Column, Texts
from algorithms.data.reading import LineFault, Quoting, Remarks
from algorithms.data.tables.cells import USUAL_GAPS, has_leading_zero
from algorithms.data.tables.source import Row, TableBody, is_blank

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
        text = with_standard_quotes(text, separator, quoting)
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

    def body(self, line: int, numeric: Sequence[bool], decimal: str) -> TableBody:
        start = 0
        for _ in range(line - 1):
            start = self.text.find("\n", start) + 1 or len(self.text)
        spans = line_blocks(self.text, start, self.quote) or [slice(0, 0)]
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
        return TableBody(
            [column for column in columns if column is not None], np.concatenate(lines), short
        )

    def _part(self, span: slice, numeric: Sequence[bool], decimal: str) -> tuple[TableBody, int]:
        """A block's rows, numbered from 1, and its count of lines."""
        block = self.text[span]
        if len(self.text) >= ARROW_PAYS and self.mark.isascii() and block:
            columns = read_block(block, numeric, USUAL_GAPS, self.mark, self.quote, decimal)
            if columns and _is_regular(columns):
                columns = self._with_codes(block, columns, decimal)
                return TableBody(columns, np.arange(1, len(columns[0]) + 1)), len(columns[0])
        try:
            last = span.stop == len(self.text)
            return TableBody.of(self._rows(block), numeric, decimal, last=last), block.count("\n")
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
        again = read_block(block, numeric, USUAL_GAPS, self.mark, self.quote, decimal) or columns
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


# Programs that write these seldom quote. With commas, an unclosed quote is a fault.
_SELDOM_QUOTED = ("\t", "|", "::")
_WHOLE_LINE = re.compile(r'^"((?:[^"\n]++|"")*+)"$', re.MULTILINE)
_REST_OF_LINE = re.compile(r'"[^\n]*')
_JUDGED_LINES = 5_000


def possible_quotings(sample: str, separator: str) -> list[Quoting]:
    """The ways that the sample gives a sign of. Where two fit equally, the first is right."""
    ways = [Quoting.DOUBLE]
    if "'" in sample and not re.search("['\"]", _single_quoted(separator).sub("", sample)):
        ways.insert(0, Quoting.SINGLE)
    if separator in _SELDOM_QUOTED and _loose_quote(separator).search(sample):
        # Quotes that all pair up may be around cells of several lines.
        ways.insert(len(ways) if _pair_up(sample, separator) else 0, Quoting.NONE)
    # A title or a footnote alone may be a quoted cell.
    lines = _WHOLE_LINE.findall(sample) if separator.strip(" ") else []
    if 2 * len(lines) > sample.count("\n") or any(f'{separator}""' in line for line in lines):
        ways.append(Quoting.LINES)
    return ways


def with_standard_quotes(text: str, separator: str, quoting: Quoting) -> str:
    """The same cells, in the double quotes of CSV."""
    if quoting is Quoting.LINES:
        return _WHOLE_LINE.sub(lambda line: line[1].replace('""', '"'), text)
    if quoting is Quoting.SINGLE:
        respelled = cache(lambda cell: '"' + unquoted([cell])[0].replace('"', '""') + '"')
        return _single_quoted(separator).sub(lambda cell: respelled(cell[1]), text)
    return text


def first_loose_line(text: str) -> int:
    """Where the first line starts that has a loose quote between tabs; 0 if there is none."""
    loose = _loose_quote("\t")
    for rest in islice(_REST_OF_LINE.finditer(text), _JUDGED_LINES):
        if loose.search(text, rest.start(), rest.end()):
            return text.rfind("\n", 0, rest.start()) + 1
    return 0


def note_quoting(quoting: Quoting, swallows_rows: bool, remarks: Remarks) -> None:
    if quoting is Quoting.NONE:
        remarks.note(Message("Quotes are read as part of the text, and each line as a row."))
    elif quoting is Quoting.SINGLE:
        remarks.note(Message("The single quotes around cells are removed."))
    elif quoting is Quoting.LINES:
        remarks.doubt(Message("The quotes around whole lines are removed."))
    elif swallows_rows:
        remarks.doubt(
            Message(
                "Lines that look like rows stand inside a quoted cell. If they are rows, choose "
                "to read quotes as text."
            )
        )


def _edges(separator: str) -> str:
    return re.escape(separator[:1]) + r"\n"


def _loose_quote(separator: str) -> re.Pattern[str]:
    """A quote that opens a cell, and is not closed at the cell's end on the same line."""
    edges = _edges(separator)
    return re.compile(rf'"(?<![^{edges}]")(?!(?:[^"\n]++|"")*+" *+(?![^{edges}]))')


def _pair_up(sample: str, separator: str) -> bool:
    edges = _edges(separator)
    cells = re.findall(rf'"(?<![^{edges}]")((?:[^"]++|"")*+" *+(?![^{edges}]))?', sample)
    return all(cells)


def _single_quoted(separator: str) -> re.Pattern[str]:
    """As Weka writes a cell. The quotes of a bin such as '(1-2]' belong to its label."""
    edges = _edges(separator)
    cell = r"'(?![(\[][^ ,'\n]*[)\]]')(?:[^'\\\n]|\\.)*+'"
    return re.compile(rf"(?<![^{edges}]) ?({cell})(?![^{edges}])")
