"""Dates as milliseconds since 1970, with no time zone, and times of day since midnight.

A time may be spelled 09:58, 9:58:03, 2:30 PM or 下午2点30分.
"""

import math
import re
import unicodedata
from datetime import datetime, timedelta
from functools import lru_cache

import numpy as np

from algorithms.core.arrays import Floats

EPOCH = datetime(1970, 1, 1)

_MILLISECOND = timedelta(milliseconds=1)
FIRST, LAST = ((end - EPOCH) // _MILLISECOND for end in (datetime.min, datetime.max))
# Python's own names follow the process's locale.
MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def milliseconds(moment: datetime) -> float:
    offset = moment.utcoffset() or timedelta()
    return float((moment.replace(tzinfo=None) - EPOCH - offset) // _MILLISECOND)


def iso_unit(values: Floats) -> str:
    """The coarsest of days, seconds and milliseconds that loses nothing."""
    known = values[np.isfinite(values)]
    return "ms" if (known % 1000).any() else "s" if (known % 86_400_000).any() else "D"


def iso_texts(values: Floats, unit: str) -> list[str]:
    moments = values.round().astype("datetime64[ms]").astype(f"datetime64[{unit}]")
    return list(np.datetime_as_string(moments).tolist())


TIME_PATTERN = "HH:mm:ss"
# Java's HH stops at 23, so a longer time is written with its day, counted from 1.
PATTERNS = (TIME_PATTERN, f"{TIME_PATTERN}.SSS", f"D {TIME_PATTERN}.SSS")
LONGEST_TIME = 1000 * 3_600_000

DAY = 86_400_000
_SIXTIETHS = (1, 2, 5, 10, 15, 30)
_ROUND_SECONDS = (*_SIXTIETHS, *(60 * n for n in _SIXTIETHS), *(3600 * n for n in (1, 2, 3, 6, 12)))
_CLOCK_FIELDS = re.compile(r"(?=.*[HhKkms])(?:[HhKkmsSa]|'[^']*'|[^A-Za-z'])+")
_TIME = re.compile(
    r"(?P<before>凌晨|早上|上午|下午|晚上)? ?(?P<hour>\d{1,3})"
    r"(?::(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:[.,]\d{1,9})?))?"
    r"|[时時点點](?P<minute_>[0-5]?\d)分(?:(?P<second_>[0-5]?\d)秒)?|(?= ?[ap]))"
    r" ?(?P<after>[ap]\.?m\.?|上午|下午)?",
    re.ASCII,
)


@lru_cache(maxsize=256)
def is_time_pattern(pattern: str) -> bool:
    return pattern in PATTERNS or _CLOCK_FIELDS.fullmatch(pattern) is not None


def parse_time(text: str) -> float:
    """NaN where the text is no time."""
    plain = text if text.isascii() else unicodedata.normalize("NFKC", text)
    if not (match := _TIME.fullmatch(plain.lower())):
        return math.nan
    hour, minute = int(match["hour"]), int(match["minute"] or match["minute_"] or 0)
    second = float((match["second"] or match["second_"] or "0").replace(",", "."))
    if half := match["before"] or match["after"]:
        late = half[0] in "p下晚"
        if hour > (23 if late else 12):
            return math.nan
        midnight = (half, hour) == ("晚上", 12)
        hour = hour % 12 + 12 * (late and not midnight)
    return float((hour * 60 + minute) * 60_000 + round(second * 1000))


def is_time(text: str) -> bool:
    return not math.isnan(parse_time(text))


def time_text(value: float, unit: str = "m") -> str:
    """Down to minutes, seconds (`s`) or milliseconds (`ms`), and further if the value needs it."""
    seconds, rest = divmod(round(abs(value)), 1000)
    text = f"{'-' * (round(value) < 0)}{seconds // 3600:02}:{seconds // 60 % 60:02}"
    if rest or unit == "ms":
        return f"{text}:{seconds % 60:02}.{rest:03}"
    return f"{text}:{seconds % 60:02}" if seconds % 60 or unit == "s" else text


def round_time_step(least: float) -> float:
    """The first step that a clock would call round, from `least` milliseconds up."""
    seconds = next((step for step in _ROUND_SECONDS if step * 1000 >= least), None)
    return float(seconds * 1000 if seconds else math.ceil(least / DAY) * DAY)
