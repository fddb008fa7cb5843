"""When two numbers, or two names, are one student's."""

import re
import unicodedata

from algorithms.exercises.hand_in import MAX_TYPED
from algorithms.exercises.versions import student_number

_BETWEEN_WORDS = re.compile(r"[\s,.\-·•・'’]+")


def bare_number(number: str) -> str:
    """Without leading zeros, which a spreadsheet drops."""
    return student_number(number).lstrip("0")


def spellings(name: str) -> set[str]:
    """Two names share one if they differ only in case, spacing or the order of their words."""
    plain = unicodedata.normalize("NFKC", name[:MAX_TYPED]).casefold()
    words = _BETWEEN_WORDS.split(plain)
    # Turned, as Xiao Ming Wang is Wang Xiaoming. Sorted letters would take Amy for May.
    turned = (words[first:] + words[:first] for first in range(len(words)))
    return set(map("".join, (sorted(words), *turned)))


def names_agree(one: str, other: str) -> bool:
    """A blank name agrees with any."""
    return not (one.strip() and other.strip() and spellings(one).isdisjoint(spellings(other)))
