"""JSON records: an array of objects, one object a line, or a table as pandas saves it."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from algorithms.core.messages import Message, PukekoError
from algorithms.data import limits
from algorithms.data.attribute import Kind
from algorithms.data.columns import Column, Texts
from algorithms.data.dataset import Dataset
from algorithms.data.formats.declared import listed
from algorithms.data.reading import LineFault, ReadChoices, Remarks
from algorithms.data.tables.header import unique_names
from algorithms.data.tables.source import TableBody
from algorithms.data.tables.type_inference import converted

_Record: TypeAlias = dict[str, Any]
_Path: TypeAlias = tuple[str, ...]

_START = re.compile(
    r"""(?:\s|//.*)*+(\[\s*+)?(?:\{\s*+\}[\s,]*+)*+\{\s*+("[^"\n]*+"|'[^'\n]*+')\s*+:"""
)
_ARRAYS = re.compile(r"\s*+\[\s*+\[")
_BETWEEN = re.compile(r"(?:[\s,]++|//.*)*+")
_EXACT_BELOW = 2**53


def looks_like_json(text: str) -> bool:
    return _START.match(text) is not None


def read_json(text: str, choices: ReadChoices, remarks: Remarks) -> tuple[Dataset, ReadChoices]:
    """The table, and the choices as they were settled."""
    try:
        lines, records = _records(text, remarks)
        found = dict(_cells(records, ()))
    except json.JSONDecodeError as error:
        fault = Message(
            "The JSON is damaged or incomplete at column {column} ({cause}).",
            column=error.colno,
            cause=error.msg,
        )
        raise LineFault(error.lineno, fault) from None
    except (RecursionError, ValueError):
        raise PukekoError(
            Message("The JSON is nested too deeply, or has a number of thousands of digits.")
        ) from None
    if not found:
        raise PukekoError(Message("It holds no table."))
    names = unique_names([_whole(".".join(path)).strip() for path in found])
    if nested := [name for name, path in zip(names, found, strict=True) if len(path) > 1]:
        remarks.note(Message("Nested fields become the columns {names}.", names=listed(nested)))
    chosen = dict(choices.types)
    columns = [
        _column(name, cells, chosen.get(name), remarks)
        for name, cells in zip(names, found.values(), strict=True)
    ]
    body = TableBody(columns, np.array(lines, dtype=np.int64))
    data, settled = converted(names, body, replace(choices, decimal="."), ".", remarks)
    return data, replace(settled, decimal=None)


def json_rows(text: str) -> list[list[str]] | None:
    """The cells of an array of arrays, which may be a table or baskets."""
    if not _ARRAYS.match(text):
        return None
    try:
        rows = json.loads(text)
    except (RecursionError, ValueError):
        return None
    return [[_whole(_text(cell)) for cell in row] for row in rows] if _all_are(list, rows) else None


def _records(text: str, remarks: Remarks) -> tuple[list[int], list[_Record]]:
    """The records, and the line that each starts on; or its number, inside a larger object."""
    start = _START.match(text)
    in_array = bool(start and start[1])
    lines, records = [], []
    for line, value in _values(text):
        if not isinstance(value, dict):
            raise LineFault(line, Message("A record must be an object, in braces."))
        lines.append(line)
        records.append(value)
    if len(records) == 1 and not in_array and (inner := _unwrapped(records[0], remarks)):
        return list(range(1, len(inner) + 1)), inner
    return lines, records


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """One value at a time, so that its line is known, and commas and comments do no harm."""
    decoder, line, counted_to = json.JSONDecoder(object_pairs_hook=_object, strict=False), 1, 0
    place, in_array = 0, False
    while (place := _next_value(text, place)) < len(text) or in_array:
        # Pages of results are often appended as one array after another.
        if text.startswith("]" if in_array else "[", place):
            place, in_array = place + 1, not in_array
            continue
        line, counted_to = line + text.count("\n", counted_to, place), place
        value, place = decoder.raw_decode(text, place)
        yield line, value


def _next_value(text: str, place: int) -> int:
    return between.end() if (between := _BETWEEN.match(text, place)) else place


def _object(pairs: list[tuple[str, Any]]) -> _Record:
    """A repeated key is numbered, where json would keep only its last value."""
    record = dict(pairs)
    if len(record) == len(pairs):
        return record
    keys, values = zip(*pairs, strict=True)
    return dict(zip(unique_names(keys), values, strict=True))


def _unwrapped(whole: _Record, remarks: Remarks) -> list[_Record]:
    """The records inside a file's only object. Empty, if it is a record itself."""
    names, rows, values = whole.get("columns"), whole.get("data"), list(whole.values())
    if isinstance(names, list) and _all_are(list, rows) and rows:
        if any(len(row) != len(names) for row in rows):
            raise PukekoError(Message("Its rows do not all have one value for each column."))
        keys = unique_names(list(map(str, names)))
        return [dict(zip(keys, row, strict=True)) for row in rows]
    if lists := dict(_record_lists(whole, ())):
        # Beside its rows, pandas may save a list that describes the columns.
        path = max(lists, key=lambda path: (path != ("schema", "fields"), len(lists[path])))
        say = remarks.doubt if len(lists.keys() - {("schema", "fields")}) > 1 else remarks.note
        say(Message("The records under “{name}” are read.", name=_whole(".".join(path))))
        return lists[path]
    if _all_are(list, values):
        if len(set(map(len, values))) > 1:
            raise PukekoError(Message("Its rows do not all have one value for each column."))
        return [dict(zip(whole, row, strict=True)) for row in zip(*values, strict=True)]
    return _keyed(whole, remarks) if _all_are(dict, values) else []


def _keyed(whole: dict[str, _Record], remarks: Remarks) -> list[_Record]:
    """Objects of objects: columns that number their rows, or else records under their keys."""
    inner = list(dict.fromkeys(key for each in whole.values() for key in each))
    if all(map(str.isdecimal, inner)) and not all(map(str.isdecimal, whole)):
        limits.check_shape(len(inner), len(whole))
        remarks.note(Message("Each outer key is read as a column."))
        return [{name: column.get(row) for name, column in whole.items()} for row in inner]
    remarks.doubt(Message("Each outer key is read as a row."))
    name = unique_names([*inner, "id"])[-1]
    return [{name: key, **record} for key, record in whole.items()]


def _record_lists(record: _Record, path: _Path) -> Iterator[tuple[_Path, list[_Record]]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _record_lists(value, (*path, key))
        elif _all_are(dict, value):
            yield (*path, key), value


def _all_are(kind: type, values: Any) -> bool:
    return isinstance(values, list) and set(map(type, values)) == {kind}


def _cells(
    records: list[_Record], path: _Path, before: int = 0
) -> Iterator[tuple[_Path, list[Any]]]:
    """A column for each key that any record has, with inner objects spread out."""
    keys = dict.fromkeys(key for record in records for key in record)
    width = before + len(keys)
    limits.check_shape(len(records), width)
    for key in keys:
        cells = [record.get(key) for record in records]
        if dict not in map(type, cells):
            yield (*path, key), cells
            continue
        plain = [None if type(cell) is dict else cell for cell in cells]
        if plain.count(None) < len(plain):
            yield (*path, key), plain
        inner = [cell if type(cell) is dict else {} for cell in cells]
        for column in _cells(inner, (*path, key), width):
            width += 1
            yield column


def _column(name: str, cells: list[Any], chosen: Kind | None, remarks: Remarks) -> Column:
    types = set(map(type, cells)) - {type(None)}
    numeric = types <= {int, float} and chosen in (None, Kind.NUMERIC)
    # A longer whole number goes as text, which keeps its digits.
    if numeric and all(abs(cell) < _EXACT_BELOW for cell in cells if type(cell) is int):
        return np.array(cells, dtype=np.float64)
    if list in types:
        remarks.note(Message("The lists in {name} are kept as text.", name=name))
    column = Texts.of(list(map(_text, cells)))
    return Texts(list(map(_whole, column.distinct)), column.codes)


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    return "" if cell is None or cell != cell else json.dumps(cell, ensure_ascii=False)


def _whole(text: str) -> str:
    """An escape can spell half of a character, which no file could hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()
