"""How Stata and SPSS count dates and times. A variable's display format says which it holds."""

import re
from datetime import datetime

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.moments import milliseconds
from algorithms.data.times import DAY

_SPSS_START, _STATA_START = milliseconds(datetime(1582, 10, 14)), milliseconds(datetime(1960, 1, 1))
_SPSS_DATE = re.compile(r"[AEJS]?DATE|QYR|MOYR|WKYR|YMDHMS")
_SPSS_TIME = re.compile(r"[DM]?TIME")
_STATA = re.compile(r"%-?(?:t([cdwmqhy])|d)(.*)")
_STATA_CLOCK = re.compile(r"[Hh][Hh]?[:_. ](?:MM|mm)(?:[:_. ](?:SS|ss)(?:\.s*)?)?[_ ]?[aApPmM.]*")
_MONTHS_IN = {"m": 1, "q": 3, "h": 6}
_MOST_MONTHS = 200_000


def as_dates(name: str, display: str, values: Floats) -> tuple[Attribute, Floats] | None:
    """None where the format is not of dates or times."""
    if _SPSS_TIME.match(display):
        return Attribute.time(name), np.round(values * 1000)
    if _SPSS_DATE.match(display):
        return Attribute(name, Kind.DATE), np.round(values * 1000) + _SPSS_START
    if not (stata := _STATA.match(display)):
        return None
    unit = stata[1] or "d"
    if unit == "c" and _STATA_CLOCK.fullmatch(stata[2]) and not (abs(values) >= 2 * DAY).any():
        return Attribute.time(name), values.round()
    return Attribute(name, Kind.DATE), _stata_moments(unit, values)


def has_own_calendar(display: str) -> bool:
    """Stata's business days, and its times that count leap seconds."""
    return re.match(r"%-?t[bC]", display) is not None


def _stata_moments(unit: str, values: Floats) -> Floats:
    if unit in "cd":
        return np.round(values * (DAY if unit == "d" else 1)) + _STATA_START
    if unit == "w":  # 52 to a year, the last of them longer
        return _month_starts(values // 52 * 12) + values % 52 * 7 * DAY
    return _month_starts((values - 1960) * 12 if unit == "y" else values * _MONTHS_IN[unit])


def _month_starts(since_1960: Floats) -> Floats:
    known = abs(since_1960) < _MOST_MONTHS
    months = np.datetime64("1960-01") + np.where(known, since_1960, 0).astype(np.int64)
    return np.where(known, months.astype("datetime64[ms]").astype(np.int64), np.nan)
