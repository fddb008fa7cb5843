"""Dates by Java's patterns, such as `yyyy-MM-dd`, read as Weka's strict SimpleDateFormat does.

Python's `strptime` differs in many details, and takes its names from the process's locale.
"""

import math
import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.data.columns import Texts
from algorithms.data.timestamps import DAY, EPOCH, MONTHS, WEEKDAYS, milliseconds

DEFAULT_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"

# Version 1 files count a pattern that has no year from 1900. This goes before such a pattern.
FROM_1900 = "yyyy' '"

_Fields: TypeAlias = dict[str, Floats]  # by letter, for each text

_PIECE = re.compile(r"'((?:[^']|'')*)'|(([A-Za-z])\3*)|(.)", re.DOTALL)
_SAME = str.maketrans("YLZXu", "yMzzE")
_RANGES = {"y": (1, 9999), "M": (1, 12), "d": (1, 31), "D": (1, 366), "E": (1, 7), "G": (2, 2)}
_RANGES |= {"w": (1, 53), "W": (1, 6), "F": (1, 5), "a": (1, 2), "z": (-1440, 1440)}
_RANGES |= {"H": (0, 23), "k": (1, 24), "K": (0, 11), "h": (1, 12)}
_RANGES |= {"m": (0, 59), "s": (0, 59), "S": (0, 999)}
_CHINESE = ("一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二")
# Counted from 1: the long name, the short one, and what Weka writes on a Chinese computer.
_NAMES: dict[str, list[tuple[str, ...]]] = {
    "M": [(name, name[:3], f"{_CHINESE[at]}月", f"{at + 1}月") for at, name in enumerate(MONTHS)],
    "E": [
        (name, name[:3], f"星期{day}", f"周{day}")
        for name, day in zip(WEEKDAYS, "一二三四五六日", strict=True)
    ],
    "a": [("AM", "AM", "上午"), ("PM", "PM", "下午")],
    "G": [("BC", "BC", "公元前"), ("AD", "AD", "公元")],
}
_NUMBERS = {
    letter: {name.lower(): number for number, each in enumerate(names, 1) for name in each}
    for letter, names in _NAMES.items()
}
_YEARS_BACK = 80  # a two-digit year is in the century that began this long ago


class DatePattern:
    def __init__(self, pieces: list[tuple[str, str]]) -> None:
        """Each piece is a run of one letter, or else a literal text."""
        self._pieces = pieces
        self._runs = [run for run, _ in pieces if run]
        following = [*(run for run, _ in pieces[1:]), ""]
        parts = [
            _spellings(run, after) if run else re.escape(literal)
            for (run, literal), after in zip(pieces, following, strict=True)
        ]
        self._match = re.compile("".join(parts)).match

    def parse(self, texts: Sequence[str]) -> Floats:
        """NaN where a text does not fit. As in Java, whatever follows the date is passed over."""
        matches = list(map(self._match, texts))
        found = [match.groups() for match in matches if match]
        values = np.full(len(texts), np.nan)
        if found:
            values[np.fromiter(map(bool, matches), bool, len(texts))] = self._values(found)
        return values

    @property
    def has_year(self) -> bool:
        return any(run[0] in "yY" for run in self._runs)

    def unread(self, text: str) -> str:
        match = self._match(text)
        return text[match.end() :].strip() if match else ""

    def spelled(self, value: float) -> str:
        """Weeks are left blank, so a pattern that counts them does not read back."""
        moment = EPOCH + timedelta(milliseconds=value)
        return "".join(_spelled(run, moment) if run else text for run, text in self._pieces)

    def _values(self, found: list[tuple[Any, ...]]) -> Floats:
        fields: _Fields = {}
        short = np.zeros(len(found), dtype=bool)
        for place, run in enumerate(self._runs):
            column = Texts.of([groups[place] for groups in found])
            letter = run[0].translate(_SAME)
            fields[letter] = column.spread([_number(run, text) for text in column.distinct])
            if letter == "y" and len(run) <= 2:
                short = column.spread([len(text) == 2 for text in column.distinct]) > 0
        if not short.any():
            return _moments(fields, len(found))
        now = datetime.now()
        first = now.year - _YEARS_BACK
        start = milliseconds(now.replace(year=first, day=min(now.day, 28)))
        years = np.where(short, first + (fields["y"] - first) % 100, fields["y"])
        # The century starts within its first year, and the date alone says on which side.
        dated = {letter: field for letter, field in fields.items() if letter != "E"}
        early = short & (_moments(dated | {"y": years}, len(found)) < start)
        return _moments(fields | {"y": years + 100 * early}, len(found))


@lru_cache(maxsize=256)
def date_pattern(pattern: str) -> DatePattern | None:
    """None where the pattern has a letter that Java does not know."""
    pieces = [
        (run, "" if run else other or quoted.replace("''", "'") or "'")
        for quoted, run, _, other in _PIECE.findall(pattern or DEFAULT_PATTERN)
    ]
    known = all(run[0].translate(_SAME) in _RANGES for run, _ in pieces if run)
    return DatePattern(pieces) if known else None


def is_yearless(pattern: str) -> bool:
    return (parsed := date_pattern(pattern)) is not None and not parsed.has_year


def _names(run: str) -> dict[str, int]:
    """Empty where the field is no word."""
    if run[0] == "u" or (run[0] in "ML" and len(run) < 3):
        return {}
    return _NUMBERS.get(run[0].translate(_SAME), {})


def _is_number(run: str) -> bool:
    return bool(run) and run[0] not in "zZX" and not _names(run)


def _spellings(run: str, following: str) -> str:
    """A number takes every digit, unless another number follows it directly."""
    if _is_number(run):
        return rf"[ \t]*+(\d{{{len(run)}}})" if _is_number(following) else r"[ \t]*+(\d++)"
    words = "|".join(sorted(_names(run), key=len, reverse=True)) or ZONE_SPELLINGS
    return rf"[ \t]*+((?>(?i:{words})))"


def _number(run: str, text: str) -> float:
    if _is_number(run):
        return float(text)
    return _names(run).get(text.lower(), math.nan) if _names(run) else minutes_ahead(text)


def _moments(fields: _Fields, count: int) -> Floats:
    """NaN where a field is out of range, or contradicts another."""
    fit = np.ones(count, dtype=bool)
    for letter, field in fields.items():
        fit &= (_RANGES[letter][0] <= field) & (field <= _RANGES[letter][1])
    fields = {letter: np.where(fit, field, 1) for letter, field in fields.items()}
    minutes = _hours(fields) * 60 + fields.get("m", 0) - fields.get("z", 0)
    clock = (minutes * 60 + fields.get("s", 0)) * 1000 + fields.get("S", 0)
    return np.where(fit, _days(fields, count) * DAY + clock, np.nan)


def _hours(fields: _Fields) -> Any:
    afternoon = fields.get("a", 1) == 2
    if (hours := fields.get("H", fields.get("k"))) is None:
        return fields.get("K", fields.get("h", 0)) % 12 + 12 * afternoon
    hours = hours % 24
    return np.where((hours >= 12) == afternoon, hours, np.nan) if "a" in fields else hours


def _days(fields: _Fields, count: int) -> Floats:
    """Since 1970. Weeks start on Sunday, and the first is the one that holds the 1st."""
    january = (fields.get("y", np.full(count, 1970)) - 1970) * 12
    month = january + fields.get("M", 1) - 1
    in_year = "d" not in fields and ("D" in fields or "w" in fields)
    first, end = map(_first_day, (january, january + 12) if in_year else (month, month + 1))
    wanted, opening = fields.get("E", 7) % 7, (first + 4) % 7  # 1970 began on a Thursday
    if (day := fields.get("d", fields.get("D"))) is not None:
        days = first + day - 1
    elif (week := fields.get("w", fields.get("W"))) is not None:
        days = first - opening + 7 * (week - 1) + wanted
    elif "E" in fields or "F" in fields:
        days = first + (wanted - opening) % 7 + 7 * (fields.get("F", 1) - 1)
    else:
        days = first
    real = (days < end) & ((days + 4) % 7 == wanted if "E" in fields else True)
    return np.where(real, days, np.nan)


def _first_day(months: Floats) -> Any:
    return months.astype(np.int64).astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)


def _spelled(run: str, moment: datetime) -> str:
    letter, hour = run[0].translate(_SAME), moment.hour
    number = {
        "y": moment.year,
        "M": moment.month,
        "d": moment.day,
        "E": moment.isoweekday(),
        "G": 2,
        "D": moment.timetuple().tm_yday,
        "a": hour // 12 + 1,
        "H": hour,
        "k": hour or 24,
        "K": hour % 12,
        "h": hour % 12 or 12,
        "m": moment.minute,
        "s": moment.second,
        "S": moment.microsecond // 1000,
    }.get(letter)
    if number is None:
        return {"z": "UTC", "Z": "+0000", "X": "Z"}.get(run[0], "")
    if _names(run):
        return _NAMES[letter][number - 1][len(run) < 4]
    return f"{number % 100:02}" if run in ("yy", "YY") else f"{number:0{len(run)}}"


# Hours ahead of UTC. A name that several zones share means what it does to Java in English.
_NAMED = {
    -10: "HST,Hawaii-Aleutian Standard Time",
    -9: "AKST,Alaska Standard Time",
    -8: "PST,AKDT,Pacific Standard Time,Alaska Daylight Time",
    -7: "MST,PDT,Mountain Standard Time,Pacific Daylight Time",
    -6: "CST,MDT,Central Standard Time,Mountain Daylight Time",
    -5: "EST,CDT,Eastern Standard Time,Central Daylight Time",
    -4: "AST,EDT,Atlantic Standard Time,Eastern Daylight Time",
    -3.5: "NST",
    -3: "ADT,ART,BRT,Atlantic Daylight Time",
    -2.5: "NDT",
    0: "UTC,GMT,WET,Coordinated Universal Time,Greenwich Mean Time",
    1: "CET,BST,WEST,WAT,Central European Standard Time,British Summer Time",
    2: "EET,CEST,IST,CAT,SAST,Eastern European Standard Time,Central European Summer Time",
    3: "EEST,MSK,EAT,Eastern European Summer Time,Moscow Standard Time",
    5: "PKT",
    5.5: "India Standard Time",
    7: "ICT,WIB",
    8: "HKT,SGT,MYT,AWST,China Standard Time,Hong Kong Standard Time,中国标准时间",
    9: "JST,KST,Japan Standard Time,Korean Standard Time",
    9.5: "ACST",
    10: "AEST,Australian Eastern Standard Time",
    10.5: "ACDT",
    11: "AEDT,Australian Eastern Daylight Time",
    12: "NZST,New Zealand Standard Time",
    13: "NZDT,New Zealand Daylight Time",
}
_HOURS = {name.lower(): hours for hours, names in _NAMED.items() for name in names.split(",")}
_HOURS["z"] = 0
_OFFSET = r"(?:gmt)?[+-](?:\d\d:?[0-5]\d|\d:[0-5]\d|\d\d)"

ZONE_SPELLINGS = "|".join([_OFFSET, *sorted(_HOURS, key=len, reverse=True)])


def minutes_ahead(text: str) -> float:
    """For a text that fits `ZONE_SPELLINGS`."""
    if not (offset := re.search(r"([+-])(\d\d?):?(\d\d)?$", text)):
        return 60 * _HOURS.get(text.lower(), math.nan)
    minutes = 60 * int(offset[2]) + int(offset[3] or 0)
    return math.nan if minutes >= 24 * 60 else -minutes if offset[1] == "-" else minutes
