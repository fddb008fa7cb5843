"""What a reader may be told about a file, and the notes and faults that it reports back."""

from dataclasses import dataclass, field, replace
from typing import Any

from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.stored import Choice, Stored
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset


class Layout(Choice):
    """Whether a file's lines are rows of a table, or market baskets."""

    TABLE = "table", N_("A table")
    BASKETS = "baskets", N_("Baskets, one a line")
    TRANSACTIONS = "transactions", N_("Baskets, as transaction and item")


class DateOrder(Choice):
    """How to read a date such as 01/02/03."""

    DAY_FIRST = "dmy", N_("Day, month, year")
    MONTH_FIRST = "mdy", N_("Month, day, year")
    YEAR_FIRST = "ymd", N_("Year, month, day")


class Quoting(Choice):
    """What the quotation marks in a text file enclose."""

    DOUBLE = "double", N_("Double, around a cell")
    SINGLE = "single", N_("Single, around a cell")
    LINES = "lines", N_("Around whole lines")
    NONE = "none", N_("Part of the text")


@dataclass(frozen=True, kw_only=True)
class ReadChoices(Stored):
    """Whatever is None is worked out from the file."""

    sheet: str | None = None  # or a database's table
    encoding: str | None = None
    separator: str | None = None  # " " is any run of blanks; "" is a single column
    quoting: Quoting | None = None
    skip: int | None = None  # rows above the table, not counting empty ones
    header: bool | None = None
    decimal: str | None = None
    date_order: DateOrder | None = None
    layout: Layout | None = None
    merge_spellings: bool | None = None  # whether Sunny and sunny are one label
    na_missing: bool | None = None  # whether NA and null are missing among labels too
    types: tuple[tuple[str, Kind], ...] = ()  # by column name; a cell that does not fit is missing

    def __post_init__(self) -> None:
        mark = ":" if self.separator == "::" else self.separator or ""
        if len(mark) > 1 or mark in ('"', "\n", "\r", "\0"):
            raise PukekoError(Message("The separator must be one character, and not a quote."))
        if self.decimal not in (None, ".", ","):
            raise PukekoError(Message("The decimal mark must be a point or a comma."))
        if (self.skip or 0) < 0:
            raise PukekoError(Message("The number of rows to skip cannot be negative."))


AUTOMATIC = ReadChoices()


@dataclass(frozen=True, eq=False)
class Reading:
    """A choice that this file's format does not offer stays None in `choices`."""

    data: Dataset
    choices: ReadChoices = AUTOMATIC
    notes: tuple[Message, ...] = ()  # what was decided
    doubts: tuple[Message, ...] = ()  # the notes that the user should check before going on
    questions: tuple[Message, ...] = ()  # the doubts that `load` does not guess at
    sheets: tuple[str, ...] = ()
    guesses: ReadChoices = AUTOMATIC  # the answers that `data` assumes to those questions
    declared: bool = False  # true for ARFF, whose columns are given no role by guessing

    @property
    def doubtful(self) -> bool:
        return bool(self.doubts)

    def accepted(self, choices: ReadChoices) -> ReadChoices:
        """`choices` with the guesses agreed to, so that `load` gives this data without asking."""
        return replace(
            choices,
            decimal=choices.decimal or self.guesses.decimal,
            date_order=choices.date_order or self.guesses.date_order,
            types=choices.types + self.guesses.types,
        )


@dataclass
class Remarks:
    """Each question is also a doubt, and each doubt also a note."""

    notes: list[Message] = field(default_factory=list)
    doubts: list[Message] = field(default_factory=list)
    questions: list[Message] = field(default_factory=list)
    guesses: ReadChoices = AUTOMATIC
    declared: bool = False  # whether the file gives its columns their roles

    def note(self, message: Message) -> None:
        self.notes.append(message)

    def doubt(self, message: Message) -> None:
        self.doubts.append(message)
        self.note(message)

    def ask(self, message: Message, **guess: Any) -> None:
        """`guess` is the choice that was assumed meanwhile."""
        self.guesses = replace(self.guesses, **guess)
        self.questions.append(message)
        self.doubt(message)

    def reading(self, data: Dataset, choices: ReadChoices, sheets: tuple[str, ...] = ()) -> Reading:
        said = tuple(self.notes), tuple(self.doubts), tuple(self.questions)
        return Reading(data, choices, *said, sheets, self.guesses, declared=self.declared)


def excerpt(text: str, length: int = 40) -> str:
    line = " ".join(text[: length + 1].split())
    return line if len(text) <= length else f"{line[:length]}…"


class LineFault(PukekoError):
    def __init__(self, line: int, fault: Message) -> None:
        super().__init__(Message("Line {line}: {fault}", line=line, fault=fault))
        self.line, self.fault = line, fault

    def __reduce__(self) -> tuple[type[PukekoError], tuple[Message]]:
        return PukekoError, (self.message,)
