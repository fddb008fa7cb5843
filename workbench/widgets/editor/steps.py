"""The history steps that typing and pasting stand for, and the cells that they are meant for."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import compress, count, islice

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Indices
from algorithms.core.messages import Message, PukekoError
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.decoding import plain_lines
from algorithms.data.reading import Quoting
from algorithms.data.tables.cells import MISSING, tidy
from algorithms.data.tables.separators import find_quoting, find_separator
from algorithms.filters.attributes.labels import RenameNominalValues
from algorithms.filters.base import Applied, Filter, FittedFilter
from algorithms.filters.cells import typed_number
from algorithms.filters.edits import (
    AddAttribute,
    AddRows,
    Block,
    CellEdit,
    ChangeType,
    NewKind,
    RenameAttribute,
    SetCells,
)
from algorithms.filters.rows.base import RowFilter
from workbench.workspace.session import Session

REMOVED = -1
_ROWS_FOR_TYPE = 2_000
_LIST_MARK = re.compile(r"[,，\t、]")


class IndexMap:
    """The table on screen. Maps its row and column numbers through the steps made since."""

    def __init__(self, session: Session) -> None:
        self._session, self._table = session, session.table
        self.data = Dataset((), ()) if session.data is None else session.data
        self._columns = list(range(len(self.data.attributes)))
        self._rows: Indices | None = None  # made when an edit first needs them
        self._rows_at = self._columns_at = session.history

    def columns(self, shown: list[int]) -> list[int]:
        """REMOVED for those that were removed."""
        for step in self._steps_after(self._columns_at):
            if not isinstance(step.scheme, RenameAttribute):
                places, names = {n: i for i, n in enumerate(step.after.names)}, step.before.names
                self._columns = [
                    REMOVED if column == REMOVED else places.get(names[column], REMOVED)
                    for column in self._columns
                ]
        self._columns_at = self._session.history
        return [self._columns[column] for column in shown]

    def column(self, shown: int) -> int:
        if (place := self.columns([shown])[0]) == REMOVED:
            raise out_of_date()
        return place

    def rows(self, shown: ArrayLike, *, adding: bool = False) -> Indices:
        """REMOVED for those that were removed. With `adding`, spare rows get places at the end."""
        rows = np.arange(len(self.data), dtype=np.int32) if self._rows is None else self._rows
        for step in self._steps_after(self._rows_at):
            if (moves := _new_row_places(step)) is not None:
                rows = np.append(moves, np.int32(REMOVED))[rows[rows < len(moves)]]
        length = len(self._session.data or ())
        rows = rows[rows < length]  # less any that an edit failed to add
        wanted = np.asarray(shown, dtype=np.int32)
        new = np.arange(length, length + wanted.max(initial=-1) + 1 - len(rows), dtype=np.int32)
        self._rows = np.append(rows, new) if adding else rows
        self._rows_at = self._session.history
        return np.append(self._rows, np.int32(REMOVED))[np.minimum(wanted, len(self._rows))]

    def _steps_after(self, earlier: tuple[Applied, ...]) -> tuple[Applied, ...]:
        table = self._session.table
        same = table and self._table and table.source is self._table.source
        if not same or self._session.history[: len(earlier)] != earlier:
            raise out_of_date()
        return self._session.history[len(earlier) :]


def out_of_date() -> PukekoError:
    return PukekoError(
        Message("An edit was not made, because an earlier step took away the cells it was for.")
    )


def typing_steps(
    data: Dataset, shown: IndexMap, opened: Dataset, row: int, column: int, text: str
) -> list[Filter]:
    """`opened` is the table before any step."""
    column, row = shown.column(column), int(shown.rows([row], adding=True)[0])
    if row == REMOVED:
        raise out_of_date()
    if _corrects_label(data, opened, row, column, text):
        old = data.attributes[column].text(data.columns[column][row])
        return [RenameNominalValues(attributes=str(column + 1), replacements=f"{old}:{text}")]
    spare = [AddRows.of(row - len(data))] if row > len(data) else []
    return [*spare, *_setting_steps(data, [row], [column], text)]


def filling_steps(
    data: Dataset, shown: IndexMap, rows: Indices, columns: list[int], text: str
) -> list[Filter]:
    rows = shown.rows(rows)
    columns = [place for place in shown.columns(columns) if place != REMOVED]
    if not columns or (rows == REMOVED).all():
        raise out_of_date()
    return _setting_steps(data, rows[rows != REMOVED], columns, text)


def pasting_steps(
    data: Dataset, shown: IndexMap, row: int | None, column: int, block: Block
) -> list[Filter]:
    """Rows and columns are added as needed. A first line that repeats the names is left out."""
    width = max(map(len, block))
    shared = list(shown.data.names[column : column + width])
    names = _spare_names(data)
    if len(block) > 1 and shared and list(block[0][: len(shared)]) == shared:
        given, block = block[0][len(shared) :], block[1:]
        names = iter([*(name or next(names) for name in given), *islice(names, width)])
    places = shown.columns(list(range(column, column + len(shared))))
    places += range(len(data.attributes), len(data.attributes) + width - len(shared))
    lines = np.arange(len(block))
    rows = lines + len(data) if row is None else shown.rows(lines + row, adding=True)
    kept = sorted((place, offset) for offset, place in enumerate(places) if place != REMOVED)
    block = [
        [line[offset] if offset < len(line) else "" for _place, offset in kept]
        for line in compress(block, rows != REMOVED)
    ]
    if not (kept and block):
        raise out_of_date()
    places = [place for place, _offset in kept]
    steps: list[Filter] = []
    for place, texts in zip(places, zip(*block[:_ROWS_FOR_TYPE], strict=True), strict=True):
        if place < len(data.attributes):
            steps += _retyping_steps(data, place, texts)
        else:
            steps.append(AddAttribute.of(next(names), _kind_of(texts)))
    return [*steps, SetCells.of(rows[rows != REMOVED], places, block)]


def column_steps(data: Dataset, names: str) -> list[Filter]:
    """An attribute for each name in a list. Its type follows from what is first typed in it."""
    listed = list(filter(None, map(tidy, _LIST_MARK.split(names)))) or [next(_spare_names(data))]
    return [AddAttribute.of(name, Kind.NUMERIC) for name in listed]


def pasted_block(text: str) -> list[list[str]]:
    text = plain_lines(text).removesuffix("\n")
    separator = "\t" if "\t" in text or "\n" not in text else find_separator(text).strip() or "\t"
    loose = find_quoting(text, separator) is Quoting.NONE
    lines = csv.reader(io.StringIO(text), delimiter=separator, quotechar=None if loose else '"')
    return [list(map(tidy, line)) or [""] for line in lines] or [[""]]


def _new_row_places(step: Applied) -> Indices | None:
    """The place that each row has after the step; None if all stay where they were."""
    scheme, count = step.scheme, len(step.before)
    if isinstance(scheme, RowFilter):
        # Only a plain comparison, or a step from an older file, comes without its rows.
        chosen = scheme.rows(step.before) if step.kept_rows is None else step.kept_rows
        places = np.full(count, REMOVED, dtype=np.int32)
        kept, firsts = np.unique(chosen, return_index=True)
        places[kept] = firsts
        return places
    if isinstance(scheme, AddRows) and scheme.before:
        places = np.arange(count, dtype=np.int32)
        places[scheme.before - 1 :] += len(step.after) - count
        return places
    row_by_row = type(step.fitted).transform_training is FittedFilter.transform_training
    if row_by_row or isinstance(scheme, CellEdit) or _keeps_first_rows(step.before, step.after):
        return None
    raise out_of_date()  # rows were merged or multiplied, as by a join


def _keeps_first_rows(before: Dataset, after: Dataset) -> bool:
    later = {name: column for column, name in enumerate(after.names)}
    alike = [
        np.array_equal(before.columns[i], after.columns[later[name]][: len(before)], equal_nan=True)
        for i, name in enumerate(before.names)
        if name in later
    ]
    return bool(alike) and all(alike)


def _setting_steps(
    data: Dataset, rows: ArrayLike, columns: Sequence[int], text: str
) -> list[Filter]:
    retyped = [step for column in columns for step in _retyping_steps(data, column, [text])]
    return [*retyped, SetCells.of(rows, columns, text)]


def _spare_names(data: Dataset) -> Iterator[str]:
    names = (f"column_{number}" for number in count(len(data.names) + 1))
    return (name for name in names if name not in data.names)


def _kind_of(texts: Sequence[str]) -> NewKind:
    for each in (Attribute(""), Attribute("", Kind.DATE), Attribute.time("")):
        if all(text in MISSING or _is_value(text, each, len(texts) > 1) for text in texts):
            return NewKind.of(each)
    return NewKind.NOMINAL


def _is_value(text: str, attribute: Attribute, among_others: bool) -> bool:
    """Alone, a word such as “none” is a label."""
    value = typed_number(text, attribute)
    return value is not None and (among_others or not np.isnan(value))


def _retyping_steps(data: Dataset, column: int, texts: Sequence[str]) -> list[Filter]:
    if data.attributes[column].kind is not Kind.NUMERIC:
        return []
    kind = _kind_of(texts)
    retyped = kind is not NewKind.NUMERIC and np.isnan(data.columns[column]).all()
    return [ChangeType.of(column, kind)] if retyped else []


def _corrects_label(data: Dataset, opened: Dataset, row: int, column: int, text: str) -> bool:
    """A mistyped label must go with its only cell: left declared, it would change the results."""
    attribute, values = data.attributes[column], data.columns[column]
    if not attribute.is_nominal or row >= len(data) or text in MISSING or np.isnan(values[row]):
        return False
    old = attribute.text(values[row])
    declared = attribute.name in opened.names and (
        old in opened.attributes[opened.index_of(attribute.name)].labels
    )
    spellable = old == old.strip() and not re.search("[,，:：]", old + text)
    return not declared and spellable and np.count_nonzero(values == values[row]) == 1
