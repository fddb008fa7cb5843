"""Users' text made fit for a label."""

import re
from collections.abc import Callable

from algorithms.core.formats import readable, shortened
from algorithms.core.messages import Translatable
from algorithms.data.attribute import Attribute, Kind

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")
_SIGNS = {"<= ": "≤ ", ">= ": "≥ ", "!= ": "≠ "}


def one_line(words: Translatable, limit: int = 200) -> str:
    """Without line breaks or control characters, and no longer than `limit`."""
    return _CONTROLS.sub(" ", shortened(str(words), limit))


def elided(words: Translatable, room: float, measure: Callable[[str], float]) -> str:
    text = one_line(words)
    while len(text) > 2 and (width := measure(text)) > room:
        keep = min(int(len(text) * max(room, 0) / width), len(text) - 2)
        text = text[: max(keep, 1)] + "…"
    return text


def condition(branch: Translatable) -> str:
    """A branch's test with its sign typeset: "<= 0.6" as "≤ 0.6"."""
    text = str(branch)
    return _SIGNS.get(text[:3], text[:3]) + text[3:]


def value_formatter(attribute: Attribute) -> Callable[[float], str]:
    """Dates in the attribute's own format, and numbers rounded for reading."""
    return attribute.text if attribute.kind is Kind.DATE else readable


def count_text(weight: float) -> str:
    return readable(float(weight), 0 if weight >= 100 else 2)
