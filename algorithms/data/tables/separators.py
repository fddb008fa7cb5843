"""How a text is cut into cells: each separator is tried with each way of quoting.

The reading whose rows are the most regular wins.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from algorithms.core.messages import Message
from algorithms.data.reading import AUTOMATIC, LineFault, Quoting, ReadChoices, Remarks
from algorithms.data.tables.baskets import look_like_baskets
from algorithms.data.tables.cells import is_number
from algorithms.data.tables.delimited import (
    Delimited,
    first_loose_line,
    note_quoting,
    possible_quotings,
)
from algorithms.data.tables.source import tidy_row

# Where two fit equally, the one less likely to occur inside a cell comes first.
_SEPARATORS = ("\t", "::", ";", "|", ",", "，", "；", "、", " ")
_SAMPLE_SIZE = 100_000
_SAMPLE_ROWS = 200
_DECIMAL_COMMA = re.compile(r"[+-]?\d+(?:,\d+)?")
_NUMBERS_APART = re.compile(r"\d\.?  +-?\d|\.\d+ -?\d")
_DECLARED = re.compile(r'"?sep=([^\n"])"?[^\w\n]*(?=\n)', re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"^[ |]*:?-{2,}:? *\|[-:| ]*$", re.MULTILINE)


def cut(text: str, choices: ReadChoices, remarks: Remarks) -> tuple[Delimited, ReadChoices]:
    """The rows, and the choices with the separator and the quoting settled."""
    text, declared = _unwrapped(text)
    if declared and choices.separator is None:
        choices = replace(choices, separator=declared)
    best = _best_cut(text, choices)
    if choices.separator is None and best.separator == " ":
        remarks.doubt(Message("Spaces are taken to separate the cells."))
    if choices.quoting is None:
        note_quoting(best.quoting, best.swallows_rows(), remarks)
    settled = replace(choices, separator=best.separator, quoting=best.quoting)
    return Delimited.of(text, best.separator, best.quoting), settled


def find_separator(text: str) -> str:
    return _best_cut(text, replace(AUTOMATIC, quoting=Quoting.DOUBLE)).separator


def find_quoting(text: str, separator: str) -> Quoting:
    return _best_cut(text, replace(AUTOMATIC, separator=separator)).quoting


def _unwrapped(text: str) -> tuple[str, str | None]:
    """Without a Markdown rule or a `sep=` line; and the mark that it declares."""
    if rule := _MARKDOWN_RULE.search(text, 0, 5_000):
        text = text[: rule.start()] + text[rule.end() :]
    if declared := _DECLARED.match(text):
        return text[declared.end() :], declared[1]
    return text, None


@dataclass(frozen=True)
class _Cut:
    """The first rows, read in one way."""

    separator: str
    quoting: Quoting
    rows: list[list[str]]
    unclosed: bool = False  # a quote; the sample may also just end inside one

    @classmethod
    def of(cls, sample: str, separator: str, quoting: Quoting) -> "_Cut":
        rows, unclosed = [], False
        try:
            for _, row in islice(Delimited.of(sample, separator, quoting).rows(), _SAMPLE_ROWS):
                rows.append(list(row))
        except LineFault:
            unclosed = True
        rows = [row for row in rows if not row[0].startswith(("# ", "% "))] or rows
        return cls(separator, quoting, rows, unclosed)

    def score(self) -> float:
        split = (row for row in self.rows if len(row) > 1)
        if self.separator == "\t" and all(any(map(_NUMBERS_APART.search, row)) for row in split):
            return 0.0  # The numbers are aligned with spaces, and the tab is one more blank.
        kept = [[] if self._is_several(row) else row for row in self.rows] + [[]] * self.unclosed
        # Any text has spaces, so they count for half.
        return _regularity(kept) / (2 if self.separator == " " else 1)

    def is_plausible(self) -> bool:
        """Whether this is a better guess than a single column."""
        if self.separator == " ":
            return _blanks_separate(self.rows)
        if self.quoting is Quoting.LINES:
            return len(self.rows) > 1 and (
                _regularity(self.rows) == 2 or look_like_baskets(list(map(tidy_row, self.rows)))
            )
        return _mark_separates(self.rows, self.separator)

    def swallows_rows(self) -> bool:
        long = [row for row in self.rows if any("\n" in cell for cell in row)]
        return bool(long) and all(map(self._is_several, long))

    def _is_several(self, row: list[str]) -> bool:
        """Quotes join lines of which each would be a whole row."""
        lines = self.separator.join(row).split("\n")
        counts = {line.count(self.separator) for line in lines}
        return len(lines) > 1 and len(row) > 1 and counts == {len(row) - 1}


def _best_cut(text: str, choices: ReadChoices) -> _Cut:
    sample = _sample(text)

    def cuts(separator: str) -> Iterator[_Cut]:
        ways = [choices.quoting] if choices.quoting else possible_quotings(sample, separator)
        return (_Cut.of(sample, separator, way) for way in ways)

    if choices.separator is not None:
        # A lone column whose cells hold the separator would look like whole lines in quotes.
        ways = [c for c in cuts(choices.separator) if choices.quoting or c.quoting != Quoting.LINES]
        return max(ways, key=_Cut.score)
    tried = [each for separator in _SEPARATORS if separator in sample for each in cuts(separator)]
    ranked = sorted(tried, key=_Cut.score, reverse=True)
    return next(filter(_Cut.is_plausible, ranked), None) or next(cuts(""))


def _sample(text: str) -> str:
    """The first lines, and those from the first loose quote on, which may be far down."""
    end = _SAMPLE_SIZE
    for _ in range(5):  # so that a very wide table still shows a few rows
        end = text.find("\n", end) + 1 or len(text)
    first = "\n".join(text[:end].split("\n", _SAMPLE_ROWS)[: _SAMPLE_ROWS // 2])
    if "\t" in first and (loose := first_loose_line(text)) > len(first):
        return f"{first}\n{text[loose : loose + end]}"
    return text[:end]


def _regularity(rows: list[list[str]]) -> float:
    """The share of rows that are split at all, plus the share with the usual width."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return (widths.total() + max(widths.values(), default=0)) / max(1, len(rows))


def _mark_separates(rows: list[list[str]], mark: str) -> bool:
    if not rows or len(rows[0]) > 1:
        return True
    if mark == "," and all(_DECIMAL_COMMA.fullmatch(",".join(row).strip()) for row in rows[1:]):
        return False
    split = [row for row in rows if len(row) > 1]
    if look_like_baskets([tidy_row(row) for row in rows]):
        return True
    # Under a title, the rest is regular. In one column of sentences, it is not.
    below = rows[rows.index(split[0]) :] if split else []
    enough = 1.8 if mark in "，、" else 1.3
    return len(below) > 1 and _regularity(below) >= enough and 3 * len(below) >= len(rows)


def _blanks_separate(rows: list[list[str]]) -> bool:
    """Spaces are common inside a cell, so the columns must be plain to see."""
    rows = [list(filter(None, tidy_row(row))) for row in rows]
    if len(rows) < 2:
        return False
    width = Counter(map(len, rows)).most_common(1)[0][0]
    regular = [row for row in rows if len(row) == width]
    if width > 1 and len(regular) >= 0.9 * len(rows) - (width > 2 and len(rows) > 3):
        columns = list(zip(*regular[1:], strict=True))
        numeric = [all(map(is_number, column)) for column in columns]
        named = len(rows[0]) == width or (len(rows[0]) == width - 1 > 1 and any(numeric))
        if named and (width > 2 or any(numeric)):
            return True
        return width > 2 and sum(numeric) > 1
    words = (cell.rstrip(":：") for row in rows for cell in row)
    short = all(len(word) <= 12 and word[-1:].isalnum() for word in words)
    return short and look_like_baskets(rows)
