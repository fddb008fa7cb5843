"""Users' text made fit for a label."""

import re
from collections.abc import Callable, Iterable

from algorithms.core.formats import readable
from algorithms.core.messages import Translatable
from algorithms.core.short_names import Measure, ShortNames, short_name, short_names
from algorithms.data.attribute import Attribute, Kind

LONGEST_LABEL = 400

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")
_SIGNS = {"<= ": "≤ ", ">= ": "≥ ", "!= ": "≠ "}


def one_line(words: Translatable, limit: int = 200) -> str:
    """Without line breaks or control characters, and no longer than `limit`."""
    text = str(words)
    return _CONTROLS.sub(" ", text if len(text) <= limit else short_name(text, limit))


def elided(words: Translatable, room: float, measure: Measure, others: Iterable[str] = ()) -> str:
    """One text, such as a title, that should not be taken for one of the `others`."""
    return ShortNames(others).fitted(one_line(words, LONGEST_LABEL), room, measure)


def elided_together(texts: Iterable[Translatable], room: float, measure: Measure) -> list[str]:
    """Texts that must still be told apart, such as an axis's labels."""
    return short_names((one_line(text, LONGEST_LABEL) for text in texts), room, measure)


def condition(branch: Translatable) -> str:
    """A branch's test with its sign typeset: "<= 0.6" as "≤ 0.6"."""
    text = str(branch)
    return _SIGNS.get(text[:3], text[:3]) + text[3:]


def value_formatter(attribute: Attribute) -> Callable[[float], str]:
    """Dates in the attribute's own format, and numbers rounded for reading."""
    return attribute.text if attribute.kind is Kind.DATE else readable


def count_text(weight: float) -> str:
    return readable(float(weight), 0 if weight >= 100 else 2)
