"""One typed text as a value of a known attribute."""

import math

from algorithms.data.attribute import Attribute, Kind
from algorithms.data.reading import DateOrder
from algorithms.data.tables import cells, dates, numerals
from algorithms.data.times import parse_time


def sure_value(text: str, attribute: Attribute) -> float:
    """A number, a date or a time; NaN where the text is not one, or could be two dates."""
    text = cells.tidy(text)
    if attribute.is_time:
        return parse_time(text)
    if attribute.kind is Kind.DATE:
        readings = {dates.parse_date(text, order) for order in DateOrder}
        possible = [value for value in readings if not math.isnan(value)]
        return possible[0] if len(possible) == 1 else math.nan
    value = numerals.parse_number(text)[0]
    return numerals.parse_number(text, ",")[0] if math.isnan(value) else value
