"""What one column of a table is."""

import math
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import compress
from operator import attrgetter

from algorithms.core.formats import exact, readable
from algorithms.core.messages import N_
from algorithms.core.stored import Choice, Stored
from algorithms.data.timestamps import EPOCH, LONGEST_TIME, TIME_PATTERN, is_time_pattern, time_text


class Kind(Choice):
    """The type of an attribute. A time of day is a date whose pattern names no day."""

    NUMERIC = "numeric", N_("Numeric")
    NOMINAL = "nominal", N_("Nominal")
    STRING = "string", N_("String")
    DATE = "date", N_("Date")


@dataclass(frozen=True)
class Attribute(Stored):
    """A nominal or string cell holds an index into `labels`; a date, milliseconds since 1970."""

    name: str
    kind: Kind = Kind.NUMERIC
    labels: tuple[str, ...] = ()
    date_format: str = ""  # Java's pattern, from an ARFF file or for a time of day
    weight: float = 1.0
    identifier: bool = False  # it only tells rows apart, so no scheme learns from it
    free_text: bool = False  # read as prose, which a scheme that takes no strings leaves out
    multiple_response: bool = False  # no or yes for one option of a question; only yes is an item

    @classmethod
    def nominal(cls, name: str, labels: Iterable[str]) -> "Attribute":
        return cls(name, Kind.NOMINAL, tuple(labels))

    @classmethod
    def time(cls, name: str) -> "Attribute":
        return cls(name, Kind.DATE, date_format=TIME_PATTERN)

    @property
    def is_time(self) -> bool:
        """Whether the cells are times of day, in milliseconds since midnight."""
        return self.kind is Kind.DATE and is_time_pattern(self.date_format)

    @property
    def kind_label(self) -> str:
        return N_("Time") if self.is_time else self.kind.label

    @property
    def is_free_text(self) -> bool:
        return self.free_text and self.kind is Kind.STRING

    @property
    def is_nominal(self) -> bool:
        return self.kind is Kind.NOMINAL

    @property
    def is_numeric(self) -> bool:
        """Dates count as numbers, as in Weka."""
        return self.kind in (Kind.NUMERIC, Kind.DATE)

    def figure(self, value: float) -> float | str:
        """A mean, a cut or a width in this attribute's unit, for a table or a sentence."""
        return self.text(value) if self.is_time else float(value)

    def figure_text(self, value: float, spell: Callable[[float], str] = readable) -> str:
        return self.text(value) if self.is_time else spell(value)

    def text(self, value: float) -> str:
        """A cell as the user reads it, with every digit."""
        if math.isnan(value):
            return "?"
        if self.kind is Kind.NUMERIC:
            return exact(value)
        if self.is_time and abs(value) < LONGEST_TIME:
            return time_text(value)
        if self.kind is Kind.DATE:
            try:
                moment = EPOCH + timedelta(milliseconds=float(value))
            except OverflowError:
                return exact(value)
            return moment.isoformat(" ").removesuffix(" 00:00:00")
        return self.labels[int(value)]


class Attributes(tuple[Attribute, ...]):
    """A table's attributes, with what is looked up in them.

    Tables with the same attributes share one, so that a fold does not go through every word again.
    """

    def __reduce__(self) -> tuple[type["Attributes"], tuple[tuple[Attribute, ...]]]:
        return Attributes, (tuple(self),)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(map(attrgetter("name"), self))

    @cached_property
    def are_distinct(self) -> bool:
        return len(set(self.names)) == len(self)

    @cached_property
    def kinds(self) -> tuple[Kind, ...]:
        return tuple(map(attrgetter("kind"), self))

    @cached_property
    def positions(self) -> dict[str, int]:
        """By name."""
        return dict(zip(self.names, range(len(self)), strict=True))

    @cached_property
    def identifiers(self) -> tuple[int, ...]:
        return tuple(compress(range(len(self)), map(attrgetter("identifier"), self)))


def plain_name(name: str) -> str:
    """The start of a heading in lower case and half width, to look for words in."""
    return unicodedata.normalize("NFKC", name[:300]).strip().lower()
