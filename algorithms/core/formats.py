"""Numbers spelled as Weka prints them, and long texts and lists cut short."""

import math
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import islice

# Enough digits for the largest double with decimals after it.
_EXACT = Context(prec=800, rounding=ROUND_HALF_UP)
_USUAL_DECIMALS = 4
_SMALL = 0.01  # below this, the usual decimals leave fewer than three digits


def rounded(value: float, decimals: int = 4) -> str:
    """The exact binary value to at most `decimals` places, without trailing zeros."""
    if not math.isfinite(value):
        return shortest(value)
    # Python rounds the exact value too, but a tie to even. Only such a binary fraction can tie.
    may_tie = (float(value) * 2 ** (decimals + 1)).is_integer()
    text = _to_places(Decimal(float(value)), decimals) if may_tie else f"{value:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def aligned(value: float, width: int, decimals: int) -> str:
    """`rounded` in `width` columns, with the point always in the same one."""
    text = rounded(value, decimals)
    whole, point, fraction = text.partition(".")
    after = decimals + 1 if decimals else 0
    if len(whole) > width - after:
        return text
    return whole.rjust(width - after) + (point + fraction).ljust(after)


def fixed(value: float, decimals: int = 3) -> str:
    """The shortest spelling, rounded half up to exactly `decimals` places."""
    if not math.isfinite(value):
        return shortest(value)
    return _to_places(Decimal(repr(float(value))), decimals)


def shortest(value: float) -> str:
    """The fewest digits that read back as the same number, as Java writes them: 2.0, 1.0E-4."""
    value = float(value)
    if math.isnan(value):
        return "NaN"
    if math.isinf(value):
        return "Infinity" if value > 0 else "-Infinity"
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(value)
    number = Decimal(repr(value)).normalize()
    first, *rest = number.as_tuple().digits
    sign = "-" if value < 0 else ""
    return f"{sign}{first}.{''.join(map(str, rest)) or 0}E{number.adjusted()}"


def hundredths(value: float) -> str:
    """A weight at a leaf: 3.0, 47.25."""
    scaled = value * 100 + 0.5
    return shortest(math.floor(scaled) / 100 if math.isfinite(scaled) else value)


def exact(value: float) -> str:
    """Every digit, as a person would type it: 3, 0.25, 1e-09."""
    return repr(float(value)).removesuffix(".0") if math.isfinite(value) else shortest(value)


def readable(value: float, decimals: int = _USUAL_DECIMALS) -> str:
    """For tables and sentences. With the usual decimals, at least three digits are significant."""
    if decimals == _USUAL_DECIMALS and 0 < abs(value) < _SMALL:
        return significant(value, 4)
    return to_decimals(value, decimals)


def to_decimals(value: float, decimals: int = _USUAL_DECIMALS) -> str:
    """`rounded`, unless that would hide a tiny or spell a huge number."""
    if math.isnan(value):
        return "?"
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if value and not 0.5 * 10**-decimals <= abs(value) < 1e15:
        return f"{value:.4g}"
    return rounded(value + 0.0, decimals)


def significant(value: float, digits: int = 6) -> str:
    """For a coefficient, whose decimals alone would not reproduce a prediction."""
    return f"{value + 0.0:.{digits}g}"


def bracketed(value: float) -> str:
    """A number inside a formula: `readable`, and in brackets if negative."""
    return f"({readable(value)})" if value < 0 else readable(value)


def shortened(text: str, length: int) -> str:
    """At most `length` characters, of which the last is "…" if any were cut."""
    return text if len(text) <= length else text[: length - 1] + "…"


def abbreviated(items: Iterable[str], limit: int, separator: str = ", ", *, total: int = 0) -> str:
    """The first `limit` items, and "…" if there are more: "a, b, …".

    Only one item past the limit is read. Give the `total` where `items` is already cut short.
    """
    shown = list(islice(items, limit + 1))
    if max(len(shown), total) > limit:
        shown[limit:] = ["…"]
    return separator.join(shown)


def _to_places(number: Decimal, decimals: int) -> str:
    return f"{number.quantize(Decimal(1).scaleb(-decimals), context=_EXACT):f}"


def terms_text(terms: Iterable[float], suffix: str = "", joint: str = " + ") -> str:
    """Numbers written out as a sum, cut short after ten."""
    return abbreviated((readable(float(term)) + suffix for term in terms), 10, joint) or "0"
