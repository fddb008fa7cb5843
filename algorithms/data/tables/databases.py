"""The tables of an SQLite file, opened read-only."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from urllib.parse import quote

from algorithms.core.messages import Message, PukekoError
from algorithms.data import limits
from algorithms.data.tables.remarks import Remarks
from algorithms.data.tables.source import Listed
from algorithms.data.tables.workbooks import find_sheet

# Views and virtual tables would run the file's own queries.
_TABLES = """
    SELECT name FROM sqlite_master
    WHERE type = 'table' AND rootpage > 0 AND name NOT LIKE 'sqlite!_%' ESCAPE '!'
"""


def read_database(
    path: Path, chosen: str | None, remarks: Remarks
) -> tuple[Listed, str, tuple[str, ...]]:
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
            return Listed([header, *rows]), name, names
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
    address = f"file:///{quote(path.as_posix().removeprefix('/'), safe='/:')}"
    return address.replace("///", "////", 1) if path.drive.startswith("\\\\") else address
