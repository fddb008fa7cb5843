"""Cells as the numbers that a Dataset holds, kept small until the blocks of rows are joined."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Flags, Floats
from algorithms.core.formats import abbreviated
from algorithms.core.messages import Message
from algorithms.data.arff.dates import DEFAULT_PATTERN, date_pattern
from algorithms.data.arff.tokens import Cell
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.columns import numbered, plain_numbers
from algorithms.data.sparse import SparseColumns


class Converter:
    """For one attribute of any kind but string."""

    def __init__(self, attribute: Attribute) -> None:
        self.attribute = attribute
        self._places = {label: place for place, label in enumerate(attribute.labels)}
        self._pattern = attribute.date_format or DEFAULT_PATTERN
        self.cut_short = ""  # a date that went on after its pattern

    @property
    def key(self) -> object:
        """Equal for converters that give the same values."""
        return self.attribute.kind, self.attribute.labels, self._pattern

    def values(self, cells: Sequence[Cell]) -> tuple[Floats, Flags]:
        """The value of each cell, and which of them the attribute cannot take."""
        texts = ["?" if cell is None else cell for cell in cells]
        missing: set[Cell] = {None}
        if self.attribute.kind is Kind.NUMERIC:
            values, missing = _numbers(texts), {None, "NaN", "nan"}
        elif self.attribute.kind is Kind.DATE and (pattern := date_pattern(self._pattern)):
            values = pattern.parse(texts)
            # Text after a date makes it long, so the longest is the one to look at.
            if pattern.unread(longest := max(texts, key=len, default="")):
                self.cut_short = longest
        else:
            values = np.array([self._places.get(text, math.nan) for text in texts])
        absent = np.fromiter(map(missing.__contains__, cells), bool, len(cells))
        return np.where(absent, math.nan, values), np.isnan(values) & ~absent

    def fault(self, cell: str) -> Message:
        name, text = self.attribute.name, cell[:200]
        if self.attribute.kind is Kind.NUMERIC:
            return Message("“{text}” is not a number, but {name} is numeric.", text=text, name=name)
        if self.attribute.kind is Kind.DATE:
            return Message(
                "“{text}” is not a real date in the pattern {pattern} of {name}.",
                text=text,
                pattern=self._pattern,
                name=name,
            )
        labels = self.attribute.labels
        return Message(
            "“{text}” is not among the labels declared for {name}: {labels}.",
            text=text,
            name=name,
            labels=abbreviated(labels, 12),
        )


def _numbers(texts: Sequence[str]) -> Floats:
    values = plain_numbers(["nan" if text == "?" else text for text in texts])
    return np.array(list(map(_number, texts))) if values is None else values


def _number(text: str) -> float:
    try:
        # Java allows a type letter after a number; Python alone allows underscores in it.
        typed = text[-1:] in ("d", "D", "f", "F") and text[-2:-1] not in ("n", "N")
        return math.nan if "_" in text else float(text[:-1] if typed else text)
    except ValueError:
        return math.nan


@dataclass(frozen=True)
class Coded:
    values: Floats
    codes: NDArray[np.integer[Any]]


@dataclass(frozen=True)
class Scattered:
    """The cells of some of a block's rows."""

    rows: NDArray[np.integer[Any]]
    values: Floats


@dataclass(frozen=True)
class Strings:
    distinct: Sequence[Cell]
    codes: NDArray[np.integer[Any]]


ColumnPart: TypeAlias = Strings | Floats | Coded | Scattered


@dataclass(frozen=True)
class ListedCells:
    """What sparse rows list, by rising row, but for strings."""

    rows: NDArray[np.integer[Any]]
    columns: NDArray[np.integer[Any]]
    values: Floats


@dataclass(frozen=True)
class RowBlock:
    pieces: dict[int, ColumnPart]  # by column: the cells of dense rows, and all strings
    weights: Floats
    listed: ListedCells | None = None  # where it has sparse rows


def listed_values(
    texts: Sequence[Cell],
    codes: NDArray[np.integer[Any]],
    columns: NDArray[np.integer[Any]],
    converters: Sequence[Converter],
) -> tuple[Floats, Flags]:
    """`Converter.values` for cells of many columns, each given by its place among `texts`.

    Attributes of one type and one list of labels are converted together.
    """
    kinds: dict[object, int] = {}
    twins = np.array([kinds.setdefault(each.key, place) for place, each in enumerate(converters)])
    pairs, places = np.unique(twins[columns] * len(texts) + codes, return_inverse=True)
    groups, used = np.divmod(pairs, max(len(texts), 1))
    values, faulty = np.empty(len(pairs)), np.empty(len(pairs), dtype=bool)
    for group in np.split(np.arange(len(pairs)), np.flatnonzero(np.diff(groups)) + 1):
        if len(group):
            converter = converters[groups[group[0]]]
            values[group], faulty[group] = converter.values([texts[at] for at in used[group]])
    return values.take(places), faulty.take(places)


def joined_cells(parts: list[RowBlock], width: int) -> SparseColumns:
    """All that the sparse rows list."""
    starts = np.cumsum([0, *(len(part.weights) for part in parts)]).tolist()
    found = [(at, part.listed) for at, part in zip(starts, parts, strict=False) if part.listed]
    rows = np.concatenate([cells.rows + start for start, cells in found])
    columns = np.concatenate([cells.columns for _start, cells in found])
    values = np.concatenate([cells.values for _start, cells in found])
    return SparseColumns.of_cells(starts[-1], width, rows, columns, values)


def joined(
    attribute: Attribute, column: int, parts: list[RowBlock], listed: SparseColumns | None
) -> tuple[Attribute, Floats]:
    """Takes the column's pieces out of `parts`, so that each is freed once it is copied."""
    if attribute.kind is Kind.STRING:
        pieces = [part.pieces.pop(column) for part in parts]
        strings = [piece for piece in pieces if isinstance(piece, Strings)]
        labels, places = numbered([cell for each in strings for cell in each.distinct])
        by_part = np.split(np.array(places, float), np.cumsum([len(x.distinct) for x in strings]))
        columns = [own.take(each.codes) for own, each in zip(by_part, strings, strict=False)]
        return replace(attribute, labels=labels), np.concatenate(columns)
    values = listed[column].copy() if listed else np.zeros(sum(len(x.weights) for x in parts))
    start = 0
    for part in parts:
        piece, cells = part.pieces.pop(column, None), values[start : start + len(part.weights)]
        start += len(cells)
        if isinstance(piece, Coded):
            piece.values.take(piece.codes, out=cells, mode="clip")
        elif isinstance(piece, Scattered):
            cells[piece.rows] = piece.values
        elif isinstance(piece, np.ndarray):
            cells[:] = piece
    if attribute.is_nominal and not attribute.labels:
        values[:] = np.nan
    return attribute, values
