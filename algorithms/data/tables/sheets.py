"""The sheets of xlsx, xls, xlsb and ods files, and the tables of an SQLite file."""

import io
import shutil
import sqlite3
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from algorithms.core.messages import Message, PukekoError
from algorithms.data import limits
from algorithms.data.reading import Remarks
from algorithms.data.tables.source import ListedRows


def read_sheet(
    content: bytes, chosen: str | None, remarks: Remarks
) -> tuple[ListedRows, str, tuple[str, ...]]:
    """The chosen sheet or else the first with a table, its name, and every sheet's name."""
    import python_calamine as calamine

    with _plain_errors():
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                unpacked = sum(member.file_size for member in archive.infolist())
            limits.check_bytes(unpacked, limits.MAX_WORKBOOK_BYTES)
        book = calamine.load_workbook(io.BytesIO(content))
        worksheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in worksheets)
        if chosen is not None:
            name = find_sheet(chosen, names)
            return _rows(_sheet(book, name)), name, names
        shown = [s.name for s in worksheets if s.visible == calamine.SheetVisibleEnum.Visible]
        best, filled = None, 0
        for name in shown or names:
            sheet = _sheet(book, name)
            filled += sheet.height > 0
            if best is None or (not _is_table(best) and _size(sheet) > _size(best)):
                best = sheet
            if filled > 1 and _is_table(best):
                break
        if best is None:
            raise PukekoError(Message("It holds no table."))
        if filled > 1:
            remarks.doubt(Message("Of several sheets, {name} is read.", name=best.name))
        return _rows(best), best.name, names


def find_sheet(chosen: str, names: tuple[str, ...]) -> str:
    """By name, by name in another letter case, or by position from 1."""
    spellings = {str(place): name for place, name in enumerate(names, 1)}
    spellings |= {name.casefold(): name for name in names} | {name: name for name in names}
    if name := spellings.get(chosen) or spellings.get(chosen.casefold()):
        return name
    raise PukekoError(
        Message("It has no sheet {name}, only {names}.", name=chosen, names=", ".join(names))
    )


def _sheet(book: Any, name: str) -> Any:
    from python_calamine import MergedCellsNotSupported

    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _size(sheet: Any) -> int:
    return int(sheet.height * sheet.width)


def _is_table(sheet: Any) -> bool:
    return bool(sheet.height > 2 and sheet.width > 1)


def _rows(sheet: Any) -> ListedRows:
    from python_calamine import MergedCellsNotLoaded, MergedCellsNotSupported

    if not sheet.height:
        return ListedRows([])
    # Rows keep the numbers that they have in the spreadsheet.
    (top, left), rows = sheet.start, sheet.to_python(preserve_errors=True)
    _spell_errors(rows)
    with suppress(MergedCellsNotLoaded, MergedCellsNotSupported):
        for (first, column), (last, last_column) in sheet.merged_cell_ranges:
            # A label merged down several rows belongs to each of them.
            if column == last_column and first >= top and 0 <= column - left < sheet.width:
                for row in rows[first - top + 1 : last - top + 1]:
                    row[column - left] = rows[first - top][column - left]
    return ListedRows([()] * top + rows)


def _spell_errors(rows: list[list[Any]]) -> None:
    """A row of error cells is still a row, which a row of empty cells is not."""
    from python_calamine import CellError

    for row in rows:
        if CellError in map(type, row):
            row[:] = ["?" if type(cell) is CellError else cell for cell in row]


@contextmanager
def _plain_errors() -> Iterator[None]:
    from python_calamine import PasswordError

    try:
        yield
    except (PukekoError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError as error:
        raise PukekoError(Message("The workbook has a password. Save it without one.")) from error
    except BaseException as error:  # A panic in the Rust reader is no Exception.
        raise PukekoError(
            Message(
                "It is damaged, too large or not a workbook ({cause}). Unpack a zip file first.",
                cause=str(error)[:200],
            )
        ) from error


# Views and virtual tables would run the file's own queries.
_TABLES = """
    SELECT name FROM sqlite_master
    WHERE type = 'table' AND rootpage > 0 AND name NOT LIKE 'sqlite!_%' ESCAPE '!'
"""


def read_database(
    path: Path, chosen: str | None, remarks: Remarks
) -> tuple[ListedRows, str, tuple[str, ...]]:
    """The chosen table or else the first, under its header; its name; and every table's name."""
    try:
        with _opened(path.resolve()) as database:
            database.execute("PRAGMA trusted_schema = OFF")
            names = tuple(str(name) for (name,) in database.execute(_TABLES))
            if not names:
                raise PukekoError(Message("It holds no table."))
            name = names[0] if chosen is None else find_sheet(chosen, names)
            if chosen is None and len(names) > 1:
                remarks.doubt(Message("Of several tables, {name} is read.", name=name))
            table = '"' + name.replace('"', '""') + '"'
            (count,) = database.execute(f"SELECT count(*) FROM {table}").fetchone()
            cursor = database.execute(f"SELECT * FROM {table}")
            limits.check_shape(count, len(cursor.description))
            header = [column[0] for column in cursor.description]
            # A row of nulls is still a row.
            rows = [row if row.count(None) < len(row) else ("?",) for row in cursor]
            return ListedRows([header, *rows]), name, names
    except (sqlite3.Error, UnicodeError) as error:
        raise PukekoError(
            Message("The database cannot be read ({cause}).", cause=str(error)[:200])
        ) from error


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    """With every committed row, and no new file beside it.

    To read a database with a write-ahead log, SQLite makes the log and its index if absent.
    """
    log, index = (path.with_name(path.name + ending) for ending in ("-wal", "-shm"))
    with path.open("rb") as file:
        keeps_log = file.read(20)[19:] == b"\x02"
    with ExitStack() as stack:
        options = "mode=ro"
        if keeps_log and not log.exists():
            options += "&immutable=1"  # No program has it open, so the file holds every row.
        elif log.exists() and not index.exists():
            folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            shutil.copyfile(log, Path(folder, "copy-wal"))
            path = shutil.copyfile(path, Path(folder, "copy").resolve())
        yield stack.enter_context(closing(sqlite3.connect(f"{_address(path)}?{options}", uri=True)))


def _address(path: Path) -> str:
    # With an empty host, which a Windows network path would otherwise fill.
    return f"file:///{quote(path.as_posix().removeprefix('/'), safe='/:')}"
