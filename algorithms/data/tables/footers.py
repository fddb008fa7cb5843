"""Rows in and under a table that are not data: totals, footnotes and the header again."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TypeAlias

import numpy as np

from algorithms.core.arrays import Flags, Floats
from algorithms.core.formats import exact
from algorithms.core.messages import Message
from algorithms.data.columns import Texts
from algorithms.data.reading import Remarks, excerpt
from algorithms.data.tables import cells
from algorithms.data.tables.cells import is_number, parse_number
from algorithms.data.tables.source import TableBody

# Total is also a company, and average a grade, so most such rows must prove to be what they say.
_SURE_TOTAL = re.compile(r"(?:grand total|[合总總共] *[计計])[:：]?", re.IGNORECASE)
_SUBTOTAL = re.compile(r"sub-?total[:：]?|小 *[计計][:：]?|.+ 汇总", re.IGNORECASE)
# "East Total", as Excel's Subtotal command writes it, or the same word under every group.
_GROUP_TOTAL = re.compile(r"(?!grand).*(?:\btotal|合 *[计計])[:：]?", re.IGNORECASE)
_WHOLE = re.compile(r"(?:grand )?total|[合总總] *[计計]|全[国國省市县校]", re.IGNORECASE)
_Statistic: TypeAlias = Callable[[Floats], object]
_STATISTICS: tuple[tuple[str, _Statistic], ...] = (
    (
        r"(?:grand )?totals?\b.{0,20}|sum|all|overall|.{0,4}[合总總共] *[计計]|总和|总分|求和",
        np.sum,
    ),
    ("(?:class )?(?:average|mean|avg)|overall|.{0,4}(?:平均|均值|均分)", np.mean),
    ("median|中位数", np.median),
    ("max|maximum|highest|最[高大]", np.max),
    ("min|minimum|lowest|最[低小]", np.min),
    ("sd|std|stdev|standard deviation|标准差", np.std),
    ("sd|std|stdev|standard deviation|标准差", partial(np.std, ddof=1)),
)
# Counts and rates, as under a grade sheet. Their figures cannot be checked.
_TALLY = re.compile(
    r"(?:.{0,8}(?:人数|个数|计数|率)|满分|count|(?:\w+ )?rate|(?:number|no\.) of .{1,20})[:：]?",
    re.IGNORECASE,
)
_QUALIFIER = r"(?:[值数分]|成绩| score| mark| value)? ?(?:[(（].*[)）])?[:：]?"
_ALSO_NAMES = ("max", "min")  # and someone has the highest mark
_SENTENCE = re.compile(r"(?:\S+ ){3}|[一-鿿]{7}")
_MOST_BELOW = 12


def data_rows(body: TableBody, names: Sequence[str], remarks: Remarks) -> TableBody:
    kept = ~_header_again(body, names)
    if not kept.all():
        line = int(body.lines[kept.argmin()])
        remarks.note(Message("The header is repeated on line {line}, and left out.", line=line))
    subtotals = np.zeros_like(kept)
    if len(names) > 1:
        subtotals = _subtotals(body, _SUBTOTAL, 1)
        if not subtotals.any():
            subtotals = _subtotals(body, _GROUP_TOTAL, 2)
    kept &= ~subtotals
    end = _Footer(body, kept).start()
    kept[end:] = False
    if _opens_with_total(body, kept):
        kept[0] = False
        note_left_out(int(body.lines[0]), body.row(0), remarks)
    for row in sorted({*np.flatnonzero(subtotals)[:_MOST_BELOW].tolist(), *range(end, len(kept))}):
        note_left_out(int(body.lines[row]), body.row(row), remarks)
    if (more := int(subtotals.sum()) - _MOST_BELOW) > 0:
        remarks.doubt(Message("Further subtotals left out: {count}.", count=more))
    if (
        len(names) > 1
        and 1 < end == len(kept)
        and kept[-1]
        and np.sum in _named_statistics(label := body.row(-1)[0])
    ):
        remarks.doubt(
            Message(
                "Line {line}, “{text}”, is kept as data, since its figures are not the sums.",
                line=int(body.lines[-1]),
                text=label,
            )
        )
    return body if kept.all() else body.take(kept)


def note_left_out(line: int, texts: Sequence[str], remarks: Remarks) -> None:
    remarks.doubt(
        Message(
            "Line {line}, “{text}”, is a total or a footnote, and is left out.",
            line=line,
            text=excerpt(", ".join(filter(None, texts))),
        )
    )


def _header_again(body: TableBody, names: Sequence[str]) -> Flags:
    """As where files were joined. Among labels alone, such a row may be data."""
    same = np.zeros(len(body.lines), dtype=bool)
    texts = [column for column in body.columns if isinstance(column, Texts)]
    if len(texts) < len(names) or not len(same) or not any(map(is_number, body.row(0))):
        return same
    same = ~same
    for name, column in zip(names, texts, strict=True):
        same &= np.array([text.strip("\ufeff ") == name for text in column.distinct])[column.codes]
        if not same.any():
            break
    return same & any(name and not is_number(name) for name in names)


def _opens_with_total(body: TableBody, kept: Flags) -> bool:
    """As in a yearbook: the first row says so, and half its figures are the sums of the rest."""
    if kept.sum() < 4 or not _WHOLE.fullmatch(body.row(0)[0]):
        return False
    columns = [_numbers(body, place)[kept] for place in range(1, len(body.columns))]
    proofs = [
        np.isclose(np.nansum(values[1:]), values[0], rtol=1e-3)
        for values in columns
        if abs(values[0]) > 0
    ]
    return 2 * sum(proofs) >= len(proofs) > 0


def _subtotals(body: TableBody, label: re.Pattern[str], fewest: int) -> Flags:
    """Rows that say so, and hold the sum of the group above."""
    found = np.zeros(len(body.lines), dtype=bool)
    for column in body.columns[:2]:
        if isinstance(column, Texts):
            said = [label.fullmatch(text.strip()) is not None for text in column.distinct]
            if any(said):
                found |= column.spread(said) > 0
    ends = np.flatnonzero(found)
    if len(ends) < fewest:
        return np.zeros_like(found)
    bounds = np.append(0, ends[:-1] + 1)
    for place in range(len(body.columns)):
        values = _numbers(body, place)[: ends[-1] + 1]
        sums = np.add.reduceat(np.nan_to_num(values), bounds)
        if sums.any() and np.allclose(sums, 2 * values[ends], rtol=1e-3):
            return found
    return np.zeros_like(found)


class _Footer:
    """The last rows of a table. `kept` flags the rows that may still be data."""

    def __init__(self, body: TableBody, kept: Flags) -> None:
        self._body, self._kept = body, kept
        self._numbers = cache(partial(_numbers, body))
        self._texts = cache(body.row)

    def start(self) -> int:
        """The first row of the longest run of summaries and notes at the end."""
        count = len(self._kept)
        top = count
        while top > max(1, count - _MOST_BELOW) and self._may_be_footer(top - 1):
            top -= 1
        runs = (start for start in range(top, count) if self._is_foot(start))
        return next(runs, count)

    def _label(self, row: int) -> tuple[int, str]:
        filled = (pair for pair in enumerate(self._texts(row)) if not cells.is_gap(pair[1]))
        return next(filled, (0, ""))

    def _figures(self, row: int) -> list[int]:
        return [place for place, text in enumerate(self._texts(row)) if is_number(text)]

    def _may_be_footer(self, row: int) -> bool:
        texts, label = self._texts(row), self._label(row)[1]
        words = [text for text in texts if not cells.is_gap(text) and not is_number(text)]
        if cells.is_footnote(label) or not self._kept[row]:
            return True
        if not words:
            return bool(label) and not texts[0]
        named = _named_statistics(label) or _TALLY.fullmatch(label)
        return words == [label] and (not self._figures(row) or bool(named))

    def _is_foot(self, start: int) -> bool:
        rows = (row for row in range(start, len(self._kept)) if self._kept[row])
        return all(self._is_note(row, start) or self._is_summary(row, start) for row in rows)

    def _is_note(self, row: int, start: int) -> bool:
        texts, (place, label) = self._texts(row), self._label(row)
        if len(texts) < 2 or self._figures(row):
            return False
        lone = sum(map(bool, texts)) == 1
        steps = np.diff(self._body.lines[: row + 1])
        set_off = steps[start - 1 :].max() > 1 and steps[: start - 1].max(initial=1) == 1
        if place > 0:
            return bool(set_off and lone and cells.is_footnote(label))
        # In a column of sentences, one more is data.
        if cells.is_footnote(label) and (set_off or not self._column_has(cells.is_footnote, start)):
            return bool(set_off or lone or self._figures(start - 1))
        wordy = _SENTENCE.search(label) and not self._column_has(_SENTENCE.search, start)
        return bool(set_off and lone and (wordy or is_number(self._texts(start - 1)[0])))

    def _column_has(self, test: Callable[[str], object], start: int) -> bool:
        return any(test(self._texts(row)[0]) for row in range(max(0, start - 20), start))

    def _is_summary(self, row: int, start: int) -> bool:
        place, label = self._label(row)
        figures, column = self._figures(row), self._body.columns[place]
        if not figures:
            return False
        if place in figures:
            # Without a label, every figure must be the sum of its column.
            sums = (self._is_statistic(row, start, at, [np.sum]) for at in figures)
            return start > 2 and len(figures) > 1 and all(sums)
        assert isinstance(column, Texts)
        if np.count_nonzero(column.codes == column.codes[row]) > 1:
            return False
        under_total = any(_SURE_TOTAL.fullmatch(self._label(at)[1]) for at in range(start, row + 1))
        # Under a column of numbers, Total names no firm, and Average is no grade.
        above = self._texts(start - 1)
        if under_total or (is_number(above[place]) and label.lower() not in _ALSO_NAMES):
            return True
        if _TALLY.fullmatch(label):
            return row > start or (place > 0 and is_number(above[0]))
        named = _named_statistics(label)
        proofs = [self._is_statistic(row, start, at, named) for at in figures]
        if label.lower() in _ALSO_NAMES:
            return all(proofs) and start < len(self._kept) - 1
        return 2 * sum(proofs) >= len(proofs) or (np.sum in named and any(proofs))

    def _is_statistic(
        self, row: int, start: int, place: int, statistics: Sequence[_Statistic]
    ) -> bool:
        values = self._numbers(place)
        above = values[:start][self._kept[:start] & np.isfinite(values[:start])]
        decimals = len(exact(float(values[row])).partition(".")[2])
        slack = 0.51 * 10.0 ** -min(9, decimals) + 1e-9 * abs(values[row])
        if np.count_nonzero(above) < 2:
            return False
        if np.sum in statistics:  # The figures were rounded after they were added.
            slack = max(slack, min(slack * len(above) ** 0.5, 1e-3 * abs(values[row])))
        with np.errstate(all="ignore"):
            figures = np.array([statistic(above) for statistic in statistics], dtype=np.float64)
            return bool((np.abs(figures - values[row]) <= slack).any())


def _named_statistics(label: str) -> list[_Statistic]:
    return [
        statistic
        for names, statistic in _STATISTICS
        if re.fullmatch(f"(?:{names}){_QUALIFIER}", label, re.IGNORECASE)
    ]


def _numbers(body: TableBody, place: int) -> Floats:
    column = body.columns[place]
    if not isinstance(column, Texts):
        return column
    texts = list(map(cells.tidy, column.distinct))
    readings = ([parse_number(text, mark)[0] for text in texts] for mark in ".,")
    return column.spread(min(readings, key=lambda values: np.isnan(values).sum()))
