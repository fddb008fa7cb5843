"""Carrying the new labels of later rows to a filter that can read them.

A filter takes a label that its training rows lacked as missing. But a new combination of options,
or a new amount, means something to SplitAnswers or ReadAmounts, however many filters come first.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.matching import conform, matched


class _Fitted(Protocol):
    @property
    def header(self) -> Dataset: ...

    @property
    def read_as_text(self) -> Collection[str]: ...


class TextReading(NamedTuple):
    raw: Attribute  # nominal, in the first filter's header
    step: int  # the filter that reads it
    name: str  # what it is called by then


def text_readings(filters: Sequence[_Fitted]) -> list[TextReading]:
    found = []
    for step, fitted in enumerate(filters):
        for name in fitted.read_as_text:
            raw = _raw_attribute([each.header for each in filters[: step + 1]], name)
            if raw and raw.is_nominal:
                found.append(TextReading(raw, step, name))
    return found


def _raw_attribute(headers: Sequence[Dataset], name: str) -> Attribute | None:
    """It is followed back through any renaming. None if a filter made it."""
    later = headers[-1]
    for header in reversed(headers[:-1]):
        if name not in header.names:
            if len(header.names) != len(later.names):
                return None
            if (name := header.names[later.index_of(name)]) in later.names:
                return None
        later = header
    return later.attributes[later.index_of(name)]


class NewLabels:
    """`rest` is the rows with such labels missing, and `put_back` restores them when it is time."""

    def __init__(self, filters: Sequence[_Fitted], rows: Dataset) -> None:
        self.rest = rows
        self._held = defaultdict[int, list[tuple[str, tuple[str, ...], Floats]]](list)
        for raw, step, name in text_readings(filters):
            if (place := matched([raw.name], rows.names)[0]) is None:
                continue
            given = conform(rows, Dataset((Attribute(raw.name, Kind.STRING),), (np.empty(0),)))
            texts = given.attributes[0].labels
            known = np.array([*matched(texts, raw.labels), None], np.float64)[given.codes(0)]
            self.rest = self.rest.with_column(place, raw, known)
            new = np.where(np.isnan(known), given.columns[0], np.nan)
            self._held[step].append((name, texts, new))

    def put_back(self, rows: Dataset, step: int) -> Dataset:
        """`rows` have been through the filters before `step`, and are still the same rows."""
        for name, texts, new in self._held[step] if len(rows) == len(self.rest) else ():
            attribute = rows.attributes[place := rows.index_of(name)]
            if not attribute.is_numeric:
                cells = np.where(np.isnan(new), rows.columns[place], new + len(attribute.labels))
                both = replace(attribute, kind=Kind.STRING, labels=(*attribute.labels, *texts))
                rows = rows.with_column(place, both, cells)
        return rows
