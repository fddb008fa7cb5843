"""Dates as people and spreadsheets spell them: 2024/3/5  5 Mar 2024  2024年3月5日 14:30."""

import math
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.data.moments import MONTHS, milliseconds
from algorithms.data.reading import DateOrder
from algorithms.data.times import is_time

_MONTHS = {
    spelling: number
    for number, name in enumerate(map(str.lower, MONTHS), 1)
    for spelling in (name, name[:3], name[:4])
}
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<y>\d{4}|\d\d)"
_DAYS = (
    r"(?P<y>\d{4})(?P<mark>[-/.])(?P<m>\d\d?)(?P=mark)(?P<d>\d\d?)",
    rf"{_YEAR} ?年 ?(?P<m>\d\d?) ?月(?: ?(?P<d>\d\d?) ?[日号號])?",
    r"(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)(?P=mark)(?P<c>\d{4})",
    r"(?P<a>\d\d?)/(?P<b>\d\d?)/(?P<c>\d\d)",
    r"(?P<a>\d\d)(?P<mark>[-.])(?P<b>\d\d)(?P=mark)(?P<c>\d\d)",
    rf"{_DAY}[-/. ]*(?P<m>[a-z]{{3,9}})[-/., ]+{_YEAR}",
    rf"(?P<m>[a-z]{{3,9}})[-/. ]+{_DAY}[-/., ]+{_YEAR}",
)
_TIME = (
    r"(?:(?:[t, ]+|(?<=日))(?P<early>上午|下午)? ?(?P<H>\d\d?)[:时](?P<M>\d\d?)分?"
    r"(?::?(?P<S>\d\d?(?:[.,]\d{1,9})?)秒?)? ?(?P<late>[ap]m)?"
    r" ?(?:z|utc|gmt|(?P<zone>[+-]\d\d):?(?P<zone_minutes>\d\d)?)?)?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_CHINESE_WEEKDAY = r"(?: ?(?:星期|周)[一二三四五六日天])?"
_SPELLINGS = [re.compile(_WEEKDAY + day + _CHINESE_WEEKDAY + _TIME, re.ASCII) for day in _DAYS]
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?", re.ASCII)
_MONTH = re.compile(r"(?:19|20)\d\d-\d\d", re.ASCII)
_OPEN_ORDER = re.compile(r"(?<!\d)\d\d?\D\d\d?[-/.／－．]\d\d")
_COMPACT = re.compile(r"(\d{4})(?:[-/.](\d\d?)|(\d\d)(\d\d))?", re.ASCII)
_DAY_OF_1970 = 25_569  # in a spreadsheet's count of days
_LAST_DAY = 2_958_465
_PIVOT = 69  # as in POSIX: 68 is 2068, and 69 is 1969


def parse_date(text: str, order: DateOrder = DateOrder.DAY_FIRST) -> float:
    """Milliseconds since 1970, or NaN. `order` matters only where the spelling leaves it open."""
    if not 5 <= len(text) <= 60:
        return math.nan
    text = (text if text.isascii() else unicodedata.normalize("NFKC", text)).lower()
    for spelling in _SPELLINGS:
        if match := spelling.fullmatch(text):
            with suppress(ValueError):
                return _moment(match.groupdict(""), order)
    return math.nan


def parse_dates(texts: Sequence[str], order: DateOrder) -> Floats:
    """`parse_date` for many. Days and times of day recur, so each is read once."""
    day_of = cache(lambda text: math.nan if ":" in text else parse_date(text, order))
    time_of = cache(lambda text: parse_date(f"1970-01-01 {text}"))

    def parse(text: str) -> float:
        day, _blank, time = text.partition(" ")
        value: float = day_of(day) + time_of(time) if ":" in time[1:3] else math.nan
        return parse_date(text, order) if math.isnan(value) else value

    return np.fromiter(map(parse, texts), np.float64, len(texts))


def is_date(text: str) -> bool:
    """A time of day counts too."""
    return is_time(text) or not all(math.isnan(parse_date(text, order)) for order in DateOrder)


def is_month(text: str) -> bool:
    return _MONTH.fullmatch(text) is not None


def leaves_order_open(text: str) -> bool:
    return _OPEN_ORDER.search(text) is not None


def iso_dates(texts: Sequence[str]) -> Floats | None:
    """The values, if every text is a date or every text a month, as a program writes them."""
    if all(map(_ISO.fullmatch, texts)) or (all(map(is_month, texts)) and not _are_seasons(texts)):
        with suppress(ValueError):
            return np.array(texts, dtype="datetime64[ms]").astype(np.float64)
    return None


def date_of_number(text: str) -> float:
    """For a column known to hold dates: 2024, 2024-03, 20240305, or a spreadsheet's 45356."""
    with suppress(ValueError):
        if match := _COMPACT.fullmatch(text):
            year, month, day = match[1], match[2] or match[3] or 1, match[4] or 1
            return milliseconds(datetime(int(year), int(month), int(day)))
        if 60 < float(text) <= _LAST_DAY:
            return float(round((float(text) - _DAY_OF_1970) * 86_400) * 1000)
    return math.nan


def _are_seasons(texts: Sequence[str]) -> bool:
    """School years, such as 2009-10 and 2010-11."""
    return len(texts) > 1 and all((int(text[:4]) + 1) % 100 == int(text[5:]) for text in texts)


def _moment(parts: dict[str, str], order: DateOrder) -> float:
    if "a" in parts:
        parts.update(zip(order.value, (parts["a"], parts["b"], parts["c"]), strict=True))
    year, month = int(parts["y"]), _MONTHS.get(parts["m"]) or int(parts["m"])
    if len(parts["y"]) == 2:
        year += 2000 if year < _PIVOT else 1900
    elif len(parts["y"]) != 4:
        raise ValueError
    hour, seconds = int(parts["H"] or 0), float(parts["S"].replace(",", ".") or 0)
    if half := parts["early"] or parts["late"]:
        hour = hour % 12 + 12 * (half in ("pm", "下午"))
    moment = datetime(year, month, int(parts["d"] or 1), hour, int(parts["M"] or 0), int(seconds))
    zone = parts["zone"] or "+0"
    offset = 60 * int(zone) + int(zone[0] + (parts["zone_minutes"] or "0"))
    return milliseconds(moment) + round(seconds % 1 * 1_000_000) // 1000 - 60_000 * offset
