"""Rows from any source to a Dataset."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import zip_longest

import numpy as np

from algorithms.core.messages import N_, Message, PukekoError, counted
from algorithms.data import limits
from algorithms.data.attribute import Kind
from algorithms.data.columns import Column, Texts, plain_numbers
from algorithms.data.dataset import Dataset
from algorithms.data.reading import Layout, ReadChoices, Remarks
from algorithms.data.tables import baskets, cells
from algorithms.data.tables.cells import are_codes, is_code, is_number
from algorithms.data.tables.delimited import Delimited
from algorithms.data.tables.footers import data_rows
from algorithms.data.tables.header import (
    TableStart,
    find_table_start,
    lead_rows,
    note_rows_above,
    unique_names,
)
from algorithms.data.tables.source import RowSource, TableBody, tidy_row
from algorithms.data.tables.type_inference import converted

_HEAD_ROWS = (12, 300)
_HEAD_CELLS = 30_000
_DECIMALS = re.compile(r"-?\d+([.,])(?:\d\d?|\d{4,})")  # three digits may be thousands
_EXACT_BELOW = 2.0**53


def read_table(
    source: RowSource, choices: ReadChoices, remarks: Remarks
) -> tuple[Dataset, ReadChoices]:
    """The table, and the choices as they were settled."""
    lines, head = _head(source, choices.skip or 0)
    if len(head) <= (choices.skip or 0):
        raise PukekoError(Message("It holds no table."))
    lead = lead_rows(head, lines) if choices.skip is None else choices.skip
    titles = lead + (baskets.titles_above(head[lead:]) if choices.skip is None else 0)
    layout = choices.layout or _find_layout(head[titles:], remarks)
    if layout is Layout.BASKETS:
        note_rows_above(head[:titles], remarks)
        tidy = cache(lambda cell: cells.tidy(cells.cell_text(cell)))
        rows = [(line, [*map(tidy, row)]) for line, row in source.rows() if line >= lines[titles]]
        lists = not baskets.look_like_baskets(head[titles:])
        choices = replace(choices, layout=layout, skip=titles, types=())
        return baskets.from_baskets(rows, choices, lists, remarks)
    heading = find_table_start(head, lead, choices, remarks)
    choices = replace(choices, layout=layout, skip=heading.skip, header=heading.header)
    decimal = choices.decimal or _likely_decimal(head[heading.start :])
    names, body = _columns(source, lines, head, heading, replace(choices, decimal=decimal), remarks)
    if layout is Layout.TRANSACTIONS:
        texts = [column for column in body.columns if isinstance(column, Texts)]
        return baskets.from_transactions(names, texts, choices, remarks)
    return converted(names, body, choices, decimal, remarks)


def _head(source: RowSource, skip: int) -> tuple[list[int], list[list[str]]]:
    lines, rows, size = [], [], 0
    for line, row in source.rows():
        limits.check_shape(0, len(row))
        if any(tidy := tidy_row(row)):
            lines.append(line)
            rows.append(tidy)
            size += len(row)
        if len(rows) - skip >= _HEAD_ROWS[size < _HEAD_CELLS]:
            break
    return lines, rows


def _find_layout(head: Sequence[Sequence[str]], remarks: Remarks) -> Layout:
    if baskets.look_like_transactions(head):
        layout = Layout.TRANSACTIONS
    elif baskets.look_like_lists(head) or baskets.look_like_baskets(head):
        layout = Layout.BASKETS
    else:
        return Layout.TABLE
    remarks.doubt(Message("The rows are read as baskets, with an attribute for each item."))
    return layout


def _columns(
    source: RowSource,
    lines: list[int],
    head: list[list[str]],
    heading: TableStart,
    choices: ReadChoices,
    remarks: Remarks,
) -> tuple[list[str], TableBody]:
    sample = head[heading.start :]
    if heading.header and _has_row_names(source, heading, sample):
        remarks.doubt(Message("The header is one name short, so the first column gets none."))
        heading = replace(heading, names=["", *heading.names])
    width = _width(heading, sample)
    written = [*heading.names, *[""] * width][:width]
    numeric = [
        plain and not (choices.decimal == "," and cells.MULTIPLE_CHOICE.search(name))
        for plain, name in zip(_plainly_numeric(sample, width, choices), written, strict=True)
    ]
    start = lines[heading.start] if sample else lines[-1] + 1 + "".join(head[-1]).count("\n")
    decimal = choices.decimal or "."
    body = source.body(start, numeric, decimal)
    # Under a spare name at the header's end, a rare cell has been pushed out of its place.
    for place in range(width - 1, 0, -1):
        if written[place] or not heading.header or sum(map(bool, written)) < place:
            break
        if 0 < (filled := _filled(body.columns[place])).sum() < len(filled) / 20:
            remarks.doubt(
                Message(
                    "Line {line} has a cell beyond the last named column.",
                    line=int(body.lines[filled.argmax()]),
                )
            )
    used = [at for at in range(width) if written[at] or _filled(body.columns[at]).any()]
    if not used:
        raise PukekoError(Message("It holds no table."))
    names = unique_names([written[place] for place in used])
    chosen = dict(choices.types)
    as_text = [
        place
        for place, name in zip(used, names, strict=True)
        if not isinstance(column := body.columns[place], Texts)
        and (chosen.get(name, Kind.NUMERIC) is not Kind.NUMERIC or _loses_digits(column))
    ]
    if as_text:
        del body
        body = source.body(
            start, [plain and at not in as_text for at, plain in enumerate(numeric)], decimal
        )
    table = TableBody([body.columns[place] for place in used], body.lines)
    table = data_rows(table, [written[place] for place in used], remarks)
    if body.short and used[-1] == width - 1:
        _note_short_rows(np.intersect1d(body.short, table.lines), remarks)
    return names, table


def _note_short_rows(lines: np.ndarray, remarks: Remarks) -> None:
    if len(lines):
        remarks.note(
            counted(
                len(lines),
                N_("Line {line} has too few cells, so its last ones are missing."),
                N_("{count} lines, from line {line}, have too few cells: the last are missing."),
                line=int(lines[0]),
            )
        )


def _has_row_names(source: RowSource, heading: TableStart, sample: list[list[str]]) -> bool:
    """As R's write.table saves them: with quotes or blanks, or in a matrix of numbers."""
    longer = all(len(row) == len(heading.names) + 1 and row[-1] for row in sample)
    if not (
        isinstance(source, Delimited) and longer and len({r[0] for r in sample}) == len(sample) > 2
    ):
        return False
    # Otherwise each row may just hold an unquoted comma.
    matrix = all(not is_number(row[0]) and is_number(row[1]) for row in sample)
    return source.mark in "\t " or source.text.startswith('"') or matrix


def _width(heading: TableStart, sample: list[list[str]]) -> int:
    """The header's width or, without one, that of most rows."""
    if heading.header or not sample:
        return len(heading.names)
    widths = sorted(map(len, sample))
    return max(len(heading.names), widths[len(widths) // 2])


def _likely_decimal(sample: list[list[str]]) -> str:
    """Only a column of numbers has a say."""
    votes = Counter[str]()
    for column in zip_longest(*sample, fillvalue=""):
        known = [text for text in column if not cells.is_gap(text)]
        marks = {match[1] for text in known if (match := _DECIMALS.fullmatch(text))}
        votes.update(mark for mark in marks if plain_numbers(known, mark) is not None)
    return "," if votes[","] > votes["."] else "."


def _plainly_numeric(sample: list[list[str]], width: int, choices: ReadChoices) -> list[bool]:
    """The columns that can be read straight into numbers, if their later rows are as plain."""
    if choices.layout is not Layout.TABLE:
        return [False] * width
    plain = []
    for column in list(zip_longest(*sample, fillvalue=""))[:width]:
        known = [text for text in column if text not in cells.USUAL_GAPS]
        numbers = bool(known) and plain_numbers(known, choices.decimal or ".") is not None
        marked = [text[-4:-3] in (".", ",") for text in known if "." in text or "," in text]
        # The rest of the file has a say in 1,250, and in 1.250 unless commas separate the cells.
        sure = choices.decimal == "." and choices.separator in (",", None)
        maybe_thousands = not sure and marked and all(marked)
        codes = any(map(is_code, known)) or are_codes(known)
        plain.append(numbers and not maybe_thousands and not codes)
    return plain + [False] * (width - len(plain))


def _filled(column: Column) -> np.ndarray:
    if isinstance(column, Texts):
        return column.spread([bool(text.strip()) for text in column.distinct]) > 0
    return ~np.isnan(column)


def _loses_digits(values: np.ndarray) -> bool:
    return bool(len(values)) and bool(np.fmax.reduce(values) >= _EXACT_BELOW)
