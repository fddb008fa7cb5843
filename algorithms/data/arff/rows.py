"""The lines below `@data`, tidied for liac-arff and decoded by it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from algorithms.core.messages import Message
from algorithms.data.arff.header import weight_of
from algorithms.data.arff.tokens import TIDY, Cell, decoded_rows, split, tidied
from algorithms.data.faults import LineFault


@dataclass
class Rows:
    """Dense rows whole; of sparse rows, only the listed cells, by column and then by row."""

    lines: list[int] = field(default_factory=list)
    weights: dict[int, float] = field(default_factory=dict)
    dense: dict[int, list[Cell]] = field(default_factory=dict)
    listed: dict[int, dict[int, Cell]] = field(default_factory=dict)


def read_rows(block: str, width: int) -> Rows:
    """Lines are counted from 1 within the block."""
    rows, dense, sparse = Rows(), dict[int, str](), dict[int, str]()
    is_tidy = re.compile(rf"(?:{TIDY}, ?){{{width - 1}}}+{TIDY}").fullmatch
    for number, line in enumerate(block.split("\n"), 1):
        row = len(rows.lines)
        if is_tidy(line):
            dense[row] = line
        elif cells := [token for token in split(line) if token != ","]:
            if len(cells) > 3 and (cells[-3], cells[-1]) == ("{", "}"):
                rows.weights[row], cells, line = weight_of(cells[-2], number), cells[:-3], ""
            is_sparse = (cells[0], cells[-1]) == ("{", "}")
            cells = cells[1:-1] if is_sparse else cells
            if "{" in cells or "}" in cells:
                fault = Message("A brace is out of place. Put a value with braces in quotes.")
                raise LineFault(number, fault)
            if is_sparse:
                sparse[row] = "{" + ",".join(_sparse_pairs(cells, width, number)) + "}"
            else:
                cells = (
                    cells if len(cells) == width else _with_gaps(split(line), cells, width, number)
                )
                dense[row] = ",".join(map(tidied, cells))
        else:
            continue
        rows.lines.append(number)
    if dense:
        rows.dense = dict(zip(dense, decoded_rows(dense.values(), width), strict=True))
    if sparse:
        for row, listed in zip(
            sparse, decoded_rows(sparse.values(), width, sparse=True), strict=True
        ):
            for column, cell in listed.items():
                rows.listed.setdefault(column, {})[row] = cell
    return rows


def _with_gaps(tokens: list[str], cells: list[str], width: int, line: int) -> list[str]:
    """Take an empty field as missing, if the commas alone give the right count."""
    pairs = pairwise([",", *tokens, ","])
    filled = ["?" if now == "," else now for before, now in pairs if now != "," or before == ","]
    if len(filled) == width == tokens.count(",") + 1:
        return filled
    if len(cells) < width:
        fault = Message(
            "The row has only {count} of its {width} values. Write ? for a missing one.",
            count=len(cells),
            width=width,
        )
    else:
        fault = Message(
            "The row has {count} values for {width} attributes. Put a value with a comma, a "
            "space or an apostrophe in quotes.",
            count=len(cells),
            width=width,
        )
    raise LineFault(line, fault)


def _sparse_pairs(cells: list[str], width: int, line: int) -> Iterator[str]:
    if len(cells) % 2:
        raise LineFault(line, Message("A sparse row needs pairs of a position and a value."))
    seen = set()
    for position, token in zip(cells[::2], cells[1::2], strict=True):
        column = int(position) if position.isdecimal() and len(position) < 10 else width
        if column >= width or column in seen:
            fault = Message(
                "“{text}” is repeated, or is not a position from 0 to {last}.",
                text=position,
                last=width - 1,
            )
            raise LineFault(line, fault)
        seen.add(column)
        yield f"{column} {tidied(token)}"
