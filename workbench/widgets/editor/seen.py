"""Where the rows and columns that were on screen are, after the steps that came since."""

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Indices
from algorithms.core.messages import Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Applied, FittedFilter
from algorithms.filters.edits import AddRows, CellEdit, RenameAttribute
from algorithms.filters.rows.base import RowFilter
from workbench.workspace.session import Session

GONE = -1


class Seen:
    """The session's table as it stands. Its methods turn its numbers into those of a later one."""

    def __init__(self, session: Session) -> None:
        self._session, self._table = session, session.table
        self.data = Dataset((), ()) if session.data is None else session.data
        self._columns = list(range(len(self.data.attributes)))
        self._rows: Indices | None = None  # made when an edit first needs them
        self._rows_at = self._columns_at = session.history

    def columns(self, seen: list[int]) -> list[int]:
        """GONE for those that were removed."""
        for step in self._steps_after(self._columns_at):
            if not isinstance(step.scheme, RenameAttribute):
                places, names = {n: i for i, n in enumerate(step.after.names)}, step.before.names
                self._columns = [
                    GONE if column == GONE else places.get(names[column], GONE)
                    for column in self._columns
                ]
        self._columns_at = self._session.history
        return [self._columns[column] for column in seen]

    def column(self, seen: int) -> int:
        if (place := self.columns([seen])[0]) == GONE:
            raise out_of_date()
        return place

    def rows(self, seen: ArrayLike, *, adding: bool = False) -> Indices:
        """GONE for those that were removed. With `adding`, spare rows get places at the end."""
        rows = np.arange(len(self.data), dtype=np.int32) if self._rows is None else self._rows
        for step in self._steps_after(self._rows_at):
            if (moves := _moves(step)) is not None:
                rows = np.append(moves, np.int32(GONE))[rows[rows < len(moves)]]
        length = len(self._session.data or ())
        rows = rows[rows < length]  # less any that an edit failed to add
        wanted = np.asarray(seen, dtype=np.int32)
        new = np.arange(length, length + wanted.max(initial=-1) + 1 - len(rows), dtype=np.int32)
        self._rows = np.append(rows, new) if adding else rows
        self._rows_at = self._session.history
        return np.append(self._rows, np.int32(GONE))[np.minimum(wanted, len(self._rows))]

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


def _moves(step: Applied) -> Indices | None:
    """The place that each row has after the step; None if all stay where they were."""
    scheme, count = step.scheme, len(step.before)
    if isinstance(scheme, RowFilter):
        # Only a plain comparison, or a step from an older file, comes without its rows.
        chosen = scheme.rows(step.before) if step.kept_rows is None else step.kept_rows
        places = np.full(count, GONE, dtype=np.int32)
        kept, firsts = np.unique(chosen, return_index=True)
        places[kept] = firsts
        return places
    if isinstance(scheme, AddRows) and scheme.before:
        places = np.arange(count, dtype=np.int32)
        places[scheme.before - 1 :] += len(step.after) - count
        return places
    row_by_row = type(step.fitted).transform_training is FittedFilter.transform_training
    if row_by_row or isinstance(scheme, CellEdit) or _begins_alike(step.before, step.after):
        return None
    raise out_of_date()  # rows were merged or multiplied, as by a join


def _begins_alike(before: Dataset, after: Dataset) -> bool:
    later = dict(zip(after.names, after.columns, strict=True))
    pairs = zip(before.names, before.columns, strict=True)
    alike = [
        np.array_equal(cells, later[name][: len(before)], equal_nan=True)
        for name, cells in pairs
        if name in later
    ]
    return bool(alike) and all(alike)
