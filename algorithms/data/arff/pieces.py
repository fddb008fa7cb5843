"""What one block of rows gives, kept small until the blocks are joined."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Floats
from algorithms.data.arff.tokens import Cell
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.columns import numbered


@dataclass(frozen=True)
class Coded:
    values: Floats
    codes: NDArray[np.integer[Any]]


@dataclass(frozen=True)
class Scattered:
    """The cells that are listed. The others are 0, which is also the first label."""

    rows: NDArray[np.integer[Any]]
    values: Floats


@dataclass(frozen=True)
class Strings:
    distinct: Sequence[Cell]
    codes: NDArray[np.integer[Any]]


Piece: TypeAlias = Strings | Floats | Coded | Scattered


@dataclass(frozen=True)
class Part:
    pieces: dict[int, Piece]  # by column; none where sparse rows list no cell
    weights: Floats
    sparse: bool = False


def joined(attribute: Attribute, column: int, parts: list[Part]) -> tuple[Attribute, Floats]:
    """Takes the column's pieces out of `parts`, so that each is freed once it is copied."""
    if attribute.kind is Kind.STRING:
        pieces = [part.pieces.pop(column) for part in parts]
        strings = [piece for piece in pieces if isinstance(piece, Strings)]
        labels, places = numbered([cell for each in strings for cell in each.distinct])
        by_part = np.split(np.array(places, float), np.cumsum([len(x.distinct) for x in strings]))
        columns = [own.take(each.codes) for own, each in zip(by_part, strings, strict=False)]
        return replace(attribute, labels=labels), np.concatenate(columns)
    values, start = np.zeros(sum(len(part.weights) for part in parts)), 0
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
