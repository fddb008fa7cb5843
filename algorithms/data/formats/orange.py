"""Orange's tables: rows of names, types and flags, or one row of names such as cD#sail."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, pairwise, zip_longest

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.messages import Message, PukekoError
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.columns import Column, Texts
from algorithms.data.dataset import Dataset
from algorithms.data.formats.declared import listed, with_declared_roles
from algorithms.data.reading import LineFault, ReadChoices, Remarks, excerpt
from algorithms.data.tables import cells
from algorithms.data.tables.cells import is_number
from algorithms.data.tables.header import note_rows_above, unique_names
from algorithms.data.tables.source import RowSource, TableBody, tidy_row
from algorithms.data.tables.type_inference import converted

HEADER_ROWS = 8  # with any titles above

# A word may be cut to its first letter. A column of times, or of no type, is judged by its cells.
_KINDS = {"c": Kind.NUMERIC, "d": Kind.NOMINAL, "s": Kind.STRING}
_TYPE = re.compile(r"c(?:ontinuous)?|d(?:iscrete)?|s(?:tring)?|t(?:ime)?")
_FLAG = re.compile(r"c(?:lass)?|m(?:eta)?|w(?:eight)?|i(?:gnore)?")
_PREFIXED = re.compile(r"(?=[^#])([cmwi]?)([CDST]?)([cmwi]?)#(\w.*)")
_WORD = re.compile(r"(?:\\ |[^ ])+")  # a backslash keeps a space inside a word


@dataclass(frozen=True)
class _Declared:
    name: str
    kind: Kind | None = None
    role: str = ""  # the first letter of its flag
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class _OrangeHeader:
    columns: list[_Declared]
    start: int  # the line of the first row
    titles: list[list[str]]


def read_orange(
    source: RowSource, choices: ReadChoices, remarks: Remarks
) -> tuple[Dataset, ReadChoices] | None:
    """The table and the settled choices. None under another header, or one that the user chose."""
    if (choices.skip, choices.header, choices.layout) != (None, None, None):
        return None
    if not (header := _find_header(source)):
        return None
    remarks.note(Message("The header is read as Orange's, with a type and a role for each column."))
    note_rows_above(header.titles, remarks)
    chosen, names = dict(choices.types), unique_names([each.name for each in header.columns])
    numeric = [
        each.kind is Kind.NUMERIC and name not in chosen
        for name, each in zip(names, header.columns, strict=True)
    ]
    body = source.body(header.start, numeric, choices.decimal or ".")
    kept: dict[str, _Declared] = {}
    columns, ignored = [], []
    for name, each, column, plain in zip(names, header.columns, body.columns, numeric, strict=True):
        if each.role == "i":
            ignored.append(name)
        elif each.name or not _is_empty(column):
            kept[name] = each
            columns.append(_checked(name, column, plain, body))
    if ignored:
        remarks.note(Message("The file says to ignore {names}.", names=listed(ignored)))
    if all(each.role == "w" for each in kept.values()):
        raise PukekoError(Message("It holds no table."))
    types = {name: each.kind for name, each in kept.items() if each.kind} | chosen
    typed = replace(choices, types=tuple(types.items()))
    data, settled = converted(list(kept), TableBody(columns, body.lines), typed, ".", remarks)
    for place, each in enumerate(kept.values()):
        if each.labels and data.attributes[place].is_nominal:
            data = data.with_column(place, *_in_declared_order(data, place, each.labels, remarks))
    roles = {role: [name for name in kept if kept[name].role == role] for role in "cmw"}
    if roles["w"]:
        data = _weighted(data, roles["w"][0], remarks)
    data = with_declared_roles(data, roles["c"], roles["m"] + roles["w"][1:], remarks)
    return data, replace(settled, types=choices.types)


def _find_header(source: RowSource) -> _OrangeHeader | None:
    lines, rows = [], []
    with suppress(LineFault):  # it is met again when the rows are read
        for line, row in islice(source.rows(), HEADER_ROWS):
            lines.append(line)
            rows.append(tidy_row(row))
    for top, (names, types) in enumerate(pairwise(rows)):
        flags = rows[top + 2] if top + 2 < len(rows) else []
        # The row of flags may be empty, or absent. After an empty one, c and m are data.
        if lines[top + 2 : top + 3] != [lines[top + 1] + 1] and not _has_whole_word(flags):
            flags = []
        columns = _three_rows(names, types, flags)
        if columns and (not top or _has_whole_word(types + flags)):
            last = top + 1 + (bool(flags) and _are_flags(flags))
            return _OrangeHeader(columns, lines[last] + 1, rows[:top])
        if all(map(bool, names)) and len(names) >= max(map(len, rows)):
            break  # No title fills its row.
    untyped = len(rows) > 1 and lines[1] == lines[0] + 2  # the row of types is empty
    if untyped and _are_flags(rows[1]) and _has_whole_word(rows[1]):
        return _OrangeHeader(_three_rows(rows[0], [], rows[1]), lines[1] + 1, [])
    columns = _one_row(rows[0]) if rows else []
    return _OrangeHeader(columns, lines[0] + 1, []) if columns else None


def _has_whole_word(row: list[str]) -> bool:
    words = (word for text in row for word in _flags(text) if len(word) > 1)
    return any(_TYPE.fullmatch(word) or _FLAG.fullmatch(word) for word in words)


def _three_rows(names: list[str], types: list[str], flags: list[str]) -> list[_Declared]:
    if not all(not text or " " in text or _TYPE.fullmatch(text) for text in types):
        return []
    keywords = [text for text in types if _TYPE.fullmatch(text)]
    if not _are_flags(flags):
        sure, flags = len(keywords) == len(names) and all(len(word) > 1 for word in keywords), []
    else:
        # Single letters in every cell of both rows are more likely to be data.
        words = keywords + [word for text in flags for word in _flags(text)]
        gaps = sum(map(bool, flags)) < len(names)
        sure = any(len(word) > 1 for word in words) or (gaps and 2 * len(keywords) >= len(names))
    if not sure:
        return []
    columns = []
    for name, kind, flag in zip_longest(names, types, flags, fillvalue=""):
        role = "".join(_flags(flag))[:1]
        if " " in kind:
            labels = dict.fromkeys(word.replace("\\ ", " ") for word in _WORD.findall(kind))
            columns.append(_Declared(name, Kind.NOMINAL, role, tuple(labels)))
        else:
            columns.append(_Declared(name, _KINDS.get(kind[:1]), role))
    return columns


def _flags(text: str) -> list[str]:
    """Without the notes, such as unit=cm, that may stand beside them."""
    return [word for word in _WORD.findall(text) if "=" not in word]


def _are_flags(row: list[str]) -> bool:
    return all(_FLAG.fullmatch(word) for text in row for word in _flags(text))


def _one_row(names: list[str]) -> list[_Declared]:
    """One name such as C#score may be no more than a name."""
    matches = [_PREFIXED.fullmatch(name) for name in names]
    marks = [match[1] + match[2] + match[3] for match in matches if match]
    if len(marks) < 2 and all(mark.isupper() for mark in marks):
        return []
    return [
        _Declared(match[4], _KINDS.get(match[2].lower()), match[1] or match[3])
        if match
        else _Declared(name)
        for name, match in zip(names, matches, strict=True)
    ]


def _is_empty(column: Column) -> bool:
    return isinstance(column, Texts) and not "".join(column.distinct).strip()


def _checked(name: str, column: Column, numeric: bool, body: TableBody) -> Column:
    """With Orange's ~ as missing. A word in a continuous column is a fault."""
    if not isinstance(column, Texts):
        return column
    texts = ["?" if text == "~" else text for text in map(cells.tidy, column.distinct)]
    if numeric and any(odd := [not (cells.is_gap(x) or is_number(x)) for x in texts]):
        row = column.first_row(odd)
        text = excerpt(texts[column.codes[row]])
        fault = Message("“{text}” is not a number, but {name} is numeric.", text=text, name=name)
        raise LineFault(int(body.lines[row]), fault)
    return Texts(["?" if text.strip() == "~" else text for text in column.distinct], column.codes)


def _in_declared_order(
    data: Dataset, column: int, declared: tuple[str, ...], remarks: Remarks
) -> tuple[Attribute, Floats]:
    attribute = data.attributes[column]
    places = {label: at for at, label in enumerate(dict.fromkeys(declared + attribute.labels))}
    if extra := list(places)[len(declared) :]:
        remarks.doubt(
            Message(
                "{name} also has {labels}, which its header does not list.",
                name=attribute.name,
                labels=listed(extra),
            )
        )
    codes = np.array([*map(places.get, attribute.labels), np.nan])
    return replace(attribute, labels=tuple(places)), codes[data.codes(column)]


def _weighted(data: Dataset, name: str, remarks: Remarks) -> Dataset:
    column = data.index_of(name)
    weights = np.where(np.isnan(data.columns[column]), 1, data.columns[column])
    usable = np.isfinite(weights) & (weights >= 0)
    if data.attributes[column].kind is not Kind.NUMERIC or not usable.all():
        raise PukekoError(Message("The weights in {name} must be numbers from 0 up.", name=name))
    remarks.note(Message("{name} gives the weights of the rows.", name=name))
    return data.without([column]).with_weights(weights)
