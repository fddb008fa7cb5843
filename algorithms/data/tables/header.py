"""Where a table starts among its first rows, and what its columns are called."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, zip_longest
from statistics import median_high

from algorithms.core.messages import Message
from algorithms.data.reading import ReadChoices, Remarks, excerpt
from algorithms.data.tables import baskets, cells
from algorithms.data.tables.cells import is_date, is_number

Cells = Sequence[str]

_MOST_ABOVE = 60
_MOST_HEADERS = 3
_JUDGED_COLUMNS = 1_000
_JUDGED_CELLS = 4_000
_USUAL, _SURE = 1.0, 2.0  # log odds: of a header in any file, and of one beyond doubt
_USUAL_NAME = re.compile(
    r"id|name|text|message|review|comment|content|label|class|target|category"
    r"|编号|姓名|名称|文本|内容|评论|标签|类别",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"\d+")
_CHINESE = re.compile("[一-鿿]")
_YEAR = re.compile(r"(?:19|20)\d\d")
_ABSENT = re.compile(r"abs(?:ent)?|sick|exempt|[缺缓免旷]考|请假|缺席", re.IGNORECASE)
_NO_UNIT = re.compile(r"[-–—/]*|[(\[（].*[)\]）]|(?:units?|单位)[:：]?", re.IGNORECASE)


@dataclass(frozen=True)
class TableStart:
    skip: int
    header: bool
    start: int  # the first row of data
    names: list[str]  # as written, and "" where there is none


def lead_rows(rows: Sequence[Cells], lines: Sequence[int]) -> int:
    """The comments, or the title set off by an empty line, above rows of any layout."""
    comments = next((at for at, row in enumerate(rows) if not _is_comment(row, rows[-1])), 0)
    lone = comments < len(rows) - 2 and _filled(rows[comments]) == 1
    steps = [after - before for before, after in pairwise(lines[comments:])]
    set_off = lone and steps[0] > 1 and max(steps[1:]) == 1 and _is_word("".join(rows[comments]))
    return comments + (set_off and not _is_value("".join(rows[comments + 1])))


def note_rows_above(rows: Sequence[Cells], remarks: Remarks) -> None:
    if rows:
        text = excerpt(" ".join(filter(None, rows[0])))
        say = remarks.note if all(_filled(row) == 1 for row in rows) else remarks.doubt
        say(Message("The rows above the table, from “{text}”, are left out.", text=text))


def find_table_start(
    rows: Sequence[Cells], lead: int, choices: ReadChoices, remarks: Remarks
) -> TableStart:
    """`rows` are the first that are not empty, in tidy text; `lead` of them are titles."""
    typed = _typed_columns(rows[lead:])
    skip = lead + _rows_above(rows[lead:], typed) if choices.skip is None else choices.skip
    note_rows_above(rows[:skip], remarks)
    first, below = rows[skip], rows[skip + 1 :]
    header = _is_header(first, below, typed, remarks) if choices.header is None else choices.header
    if not header:
        return TableStart(skip, False, skip, [""] * len(first))
    names = list(first)
    if skip > lead and _filled(rows[skip - 1]) > 1:
        # A name that spans two header rows stands in the upper one.
        names = [name or upper for name, upper in zip_longest(names, rows[skip - 1], fillvalue="")]
        names = names[: len(first)]
    start = skip + 1
    while start - skip < _MOST_HEADERS and _is_another_header(first, rows[start:], typed):
        text = excerpt(", ".join(filter(None, rows[start])))
        pairs = list(zip_longest(names, rows[start], fillvalue=""))
        if any(lower and not upper for upper, lower in pairs):
            names = [lower or upper for upper, lower in pairs]
            remarks.doubt(Message("The header runs over two rows, down to “{text}”.", text=text))
        else:
            remarks.doubt(Message("The row under the header, “{text}”, is left out.", text=text))
        start += 1
    return TableStart(skip, True, start, names)


def unique_names(names: Sequence[str]) -> list[str]:
    """Name the nameless by position, and number the repeats."""
    taken, counts, unique = set(names), dict[str, int](), []
    for position, given in enumerate(names, 1):
        name = stem = given or f"column_{position}"
        if stem in counts or (not given and stem in taken):
            while name in taken:
                counts[stem] = counts.get(stem, 1) + 1
                name = f"{stem}_{counts[stem]}"
        counts.setdefault(stem, 1)
        taken.add(name)
        unique.append(name)
    return unique


@lru_cache(maxsize=1024)
def _is_value(text: str) -> bool:
    return is_number(text) or is_date(text)


def _is_word(text: str) -> bool:
    return not cells.is_gap(text) and not _is_value(text)


def _filled(row: Cells) -> int:
    return sum(map(bool, row))


def _is_comment(row: Cells, last: Cells) -> bool:
    marked = row[0].startswith(("#", "%", "//")) and row[0] not in cells.MISSING
    thin = len(row) != len(last) or _filled(row) == 1
    return marked and thin and (row[0][1:2] in (" ", "#", "/", "") or _filled(row) < _filled(last))


def _at(row: Cells, places: Sequence[int]) -> list[str]:
    return [row[place] for place in places if place < len(row)]


def _typed_columns(rows: Sequence[Cells]) -> list[int]:
    """The columns that hold mostly numbers or dates, judged by the later rows."""
    count = max(5, min(40, _JUDGED_CELLS // max(map(len, rows))))
    later = rows[max(len(rows) // 2, len(rows) - count) :]
    typed = []
    for place, column in enumerate(zip_longest(*later, fillvalue="")):
        known = [text for text in column if not cells.is_gap(text)]
        if known and 2 * sum(map(_is_value, known)) >= len(known):
            typed.append(place)
    return typed


def _rows_above(rows: Sequence[Cells], typed: list[int]) -> int:
    """Titles, export details and group names are thinner than the header below them."""
    usual = median_high(map(_filled, rows[len(rows) // 2 :]))
    best = 0
    for place, row in enumerate(rows[:_MOST_ABOVE]):
        filled, tops = _filled(row), _at(row, typed)
        is_wide = 2 * filled > usual
        words, values = sum(map(_is_word, tops)), sum(map(_is_value, tops))
        if words > values or (values and _are_years(tops, rows[place + 1 :], typed)):
            best = place if filled > _filled(rows[best]) else best
        elif is_wide:
            # Data, or names over columns of labels. Only what is clearly thinner is not its header.
            above = _filled(rows[best])
            if values or typed:
                is_title = above == 1 and (filled > 2 or len(rows[best]) == 1 < filled)
                return place if is_title else best
            if 2 * above <= filled and (filled > 2 or rows[best][0]):
                best = place
            if filled >= usual:
                break
    return best


def _is_header(first: Cells, below: Sequence[Cells], typed: list[int], remarks: Remarks) -> bool:
    odds = _odds_of_header(first, below, typed)
    if odds <= 0:
        remarks.doubt(
            Message("The first row looks like data, so the columns are named by position.")
        )
    elif odds < _SURE:
        say = remarks.doubt if any(map(_is_value, first)) else remarks.note
        say(Message("The first row is taken as the names of the columns."))
    return odds > 0


def _odds_of_header(first: Cells, below: Sequence[Cells], typed: list[int]) -> float:
    """Log odds that the first row holds names. Each cell is weighed against its column."""
    # Joined files repeat their header.
    rows = [row for row in below if not typed or row != first]
    first, rows = first[:_JUDGED_COLUMNS], [row[:_JUDGED_COLUMNS] for row in rows]
    columns = [Counter(column) for column in zip_longest(*rows, fillvalue="")]
    columns += [Counter()] * (len(first) - len(columns))
    tops = {at: first[at] for at in typed if at < len(first) and not cells.is_gap(first[at])}
    values = sum(map(_is_value, tops.values()))
    names = sum(
        _is_word(text) and columns[at][text] < _MOST_HEADERS and not _ABSENT.fullmatch(text)
        for at, text in tops.items()
    )
    years = values > 0 and _are_years(list(tops.values()), below, typed)
    figures = set(typed)
    labels = [(text, columns[at]) for at, text in enumerate(first) if text and at not in figures]
    if len(labels) > 1 and all(column[text] > 1 for text, column in labels):
        return -_SURE
    if 2 * names > len(tops) or (years and len(tops) > 1):
        return _SURE
    if _count_up(first, below):
        return _USUAL
    if tops:
        named = (names or years) and not any(column[text] for text, column in labels)
        dated = names and any(map(_YEAR.fullmatch, tops.values()))
        return (_SURE if dated else _USUAL) if named else -_SURE
    anywhere = {text for row in rows for text in row}
    if baskets.items_move([list(filter(None, row)) for row in rows]):
        # Any column may hold any item, so a new one says nothing.
        return _USUAL - _SURE * sum(text in anywhere for text, _ in labels)
    return _USUAL + sum(_odds_of_name(text, column, anywhere) for text, column in labels)


def _odds_of_name(text: str, column: Counter[str], anywhere: set[str]) -> float:
    """For a cell over labels or text."""
    if column[text]:
        return -2 * _SURE
    if text in anywhere:
        return -_SURE / 2
    if _USUAL_NAME.fullmatch(text):
        return 2 * _SURE
    known = [other for other in column if other]
    if not known:
        return 0.0
    # A sentence among sentences, or a code such as S001 among its like.
    if _is_sentence(text) and 2 * sum(map(_is_sentence, known)) > len(known):
        return -min(2 * _SURE, _words(text) / 2)
    code, count = Counter(_DIGITS.sub("0", other) for other in known).most_common(1)[0]
    if "0" in code and 2 * count > len(known):
        return -2 * _SURE if _DIGITS.sub("0", text) == code else _USUAL
    # Good and Turing's chance of a new label: the share of rows whose label occurs once.
    chance = (sum(column[other] == 1 for other in known) + 1) / (column.total() + 1)
    return min(_SURE, -math.log(chance))


def _words(text: str) -> float:
    return max(len(text.split()), len(_CHINESE.findall(text)) / 2)


def _is_sentence(text: str) -> bool:
    """A question, or words with a remark in brackets, may well be a name."""
    return _words(text) > 3 and not text.endswith(("?", "？", ")", "）", ":", "："))


def _are_years(tops: Cells, below: Sequence[Cells], typed: list[int]) -> bool:
    """Years or dates head columns of other things."""
    under = [text for row in below[:20] for text in _at(row, typed) if not cells.is_gap(text)]
    tops = [text for text in tops if _is_value(text)]

    def dated(text: str) -> bool:
        return bool(_YEAR.fullmatch(text)) or is_date(text)

    if len(tops) == 1 and any(len(text) == 4 and text.isdigit() for text in under):
        return False
    return (
        len(set(tops)) == len(tops) > 0
        and all(map(dated, tops))
        and 2 * sum(map(dated, under)) < len(under)
    )


def _count_up(first: Cells, below: Sequence[Cells]) -> bool:
    """0, 1, 2, …, as pandas names columns; or id, 1, 2, 3, …, as a questionnaire does."""
    names, start = list(filter(None, first)), 0
    if _is_word(names[0]):
        names, start = names[1:], 1
    counted = list(map(str, range(start, start + len(names))))
    return len(names) > 2 + start and names == counted and first not in below


def _is_another_header(first: Cells, below: Sequence[Cells], typed: list[int]) -> bool:
    """Units, or the names again in another language; but not a student who missed every test."""
    if len(below) < 2 or below[0] == first:
        return False
    # Survey exports end their header with a row of codes in braces.
    braced = [all(text[:1] == "{" for text in row) for row in below[:3]]
    if any(braced[:-1]) and not braced[-1]:
        return True
    row = below[0]
    over_values = _at(row, typed)
    words = sum(map(_is_word, over_values))
    if any(map(_is_value, over_values)):
        return False
    if typed and all(map(_NO_UNIT.fullmatch, row)):
        return True
    if not words:
        return False
    if any(text and text in _at(first, typed) for text in over_values):
        return True
    others = set(range(len(row))).difference(typed)
    blank = all(_NO_UNIT.fullmatch(row[place]) for place in others)
    if blank and others:
        return True
    later = {text for other in below[1:] for text in _at(other, typed)}
    excuses = any(map(_ABSENT.fullmatch, over_values)) or not later.isdisjoint(over_values)
    return words == len(typed) > 1 and not excuses and (blank or len(set(over_values)) > 1)
