"""Regular expressions that the user types, with Java's $1 for a group in a replacement."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from algorithms.core.messages import Message, PukekoError


def compiled(pattern: str) -> re.Pattern[str]:
    with _explaining():
        return re.compile(pattern)


def replaced(text: str, pattern: str, replacement: str, *, everywhere: bool) -> str:
    def expanded(match: re.Match[str]) -> str:
        return re.sub(r"\\(.)|\$(\d)", lambda m: m[1] or match[int(m[2])] or "", replacement)

    with _explaining():
        return re.sub(pattern, expanded, text, count=0 if everywhere else 1)


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except (re.error, IndexError, RecursionError, OverflowError) as error:
        fault = Message("The pattern cannot be used: {cause}.", cause=str(error))
        raise PukekoError(fault) from error
