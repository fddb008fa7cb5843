"""A document as a list of blocks. All text is plain and already translated: none is markup."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias

from algorithms.core.messages import _
from algorithms.core.stored import Choice

# No XML can hold these, and no font draws them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_BULLET = re.compile(r"\s*(?:[-*]\s+|[•·]\s*)(?=\S)")
_NUMBER = re.compile(r"\s*(\d{1,3})(?:[.)]\s+|[、）]\s*|[.．](?=[^\x00-\x7f]))(?=\S)")


class Style(Choice):
    BODY = "body"
    ASIDE = "aside"  # small and grey
    LABEL = "label"  # likewise, and kept with what follows
    STEP = "step"  # bold, and kept with what follows
    FORMULA = "formula"  # indented


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1  # to 3


@dataclass(frozen=True)
class Paragraph:
    text: str
    style: Style = Style.BODY


@dataclass(frozen=True)
class Items:
    """A list with bullets, or with numbers from 1."""

    items: Sequence[str]
    numbered: bool = False


@dataclass(frozen=True)
class Monospaced:
    text: str


@dataclass(frozen=True)
class Tabular:
    """A table. With a caption it gets a number."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""
    numeric: Collection[int] = ()  # the columns to align right
    marked: Collection[int] = ()  # the rows to shade
    indents: Sequence[int] = ()  # for an outline: the level of each row's first cell
    continued: bool = False  # more columns of the last table, under its number


@dataclass(frozen=True)
class Figure:
    """A picture. With a caption it gets a number."""

    png: bytes
    width: float  # in pixels of 1/96 inch; one that is larger than the page is shrunk
    height: float
    caption: str = ""


@dataclass(frozen=True)
class PageBreak:
    pass


Block: TypeAlias = Heading | Paragraph | Items | Monospaced | Tabular | Figure | PageBreak


class Field(NamedTuple):
    """One of the facts under the title. Without a value it is a line to write on."""

    label: str
    value: str = ""
    key: str = ""  # what a template calls it: "name", "number", "class" or "date"


class Label(NamedTuple):
    """The start of a caption: "Table", 3."""

    word: str
    number: int


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]
    fields: Sequence[Field] = ()

    def printable(self) -> "Document":
        """Without control characters."""
        blocks = [
            replace(block, **{f.name: _printable(getattr(block, f.name)) for f in fields(block)})
            for block in self.blocks
        ]
        facts = [Field(*map(_printable, field)) for field in self.fields]
        return Document(_printable(self.title), blocks, facts)

    def letters(self) -> set[str]:
        """Every character of its text."""
        parts = [[*vars(block).values(), label] for block, label in labelled(self.blocks)]
        return set("".join(_texts([self.title, self.fields, parts])))


def labelled(blocks: Iterable[Block]) -> Iterator[tuple[Block, Label | None]]:
    """Each block, with its number if it has a caption."""
    counts = Counter[str]()
    for block in blocks:
        if isinstance(block, Tabular | Figure) and block.caption:
            word = _("Table") if isinstance(block, Tabular) else _("Fig.")
            counts[word] += not (isinstance(block, Tabular) and block.continued)
            yield block, Label(word, counts[word])
        else:
            yield block, None


def full_caption(block: Tabular | Figure, label: Label | None) -> str:
    return f"{label.word} {label.number}\u2003{block.caption}" if label else ""


def prose(text: str) -> Iterator[Block]:
    """What someone typed: a paragraph for each line, and a list for lines with "-" or "1."."""
    lines = filter(str.strip, text.splitlines())
    for marker, group in groupby(lines, _marker):
        run = list(group)
        found = [marker.match(line) for line in run] if marker else []
        # Other numbers are the writer's own, and a list would change them.
        counts_up = marker is not _NUMBER or all(
            match and int(match[1]) == number for number, match in enumerate(found, 1)
        )
        if marker and counts_up:
            yield Items([marker.sub("", line, count=1) for line in run], marker is _NUMBER)
        else:
            yield from map(Paragraph, run)


def _marker(line: str) -> re.Pattern[str] | None:
    return next((marker for marker in (_BULLET, _NUMBER) if marker.match(line)), None)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple):
        for part in value:
            yield from _texts(part)


def _printable(value: Any) -> Any:
    if type(value) is str:
        return _UNPRINTABLE.sub(" ", value)
    return list(map(_printable, value)) if isinstance(value, list | tuple) else value
