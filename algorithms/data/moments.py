"""Dates as milliseconds since 1970, with no time zone."""

from datetime import datetime, timedelta

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.data.attribute import EPOCH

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
