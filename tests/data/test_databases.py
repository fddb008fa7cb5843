"""SQLite files that keep a write-ahead log, or lie on a network share."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from algorithms.data.loading import load
from algorithms.data.tables.sheets import _address
from tests.data.cells import cells_of


def check(path):
    def files():
        return {file.name: file.stat().st_size for file in path.parent.iterdir()}

    before = files()
    assert cells_of(load(path)) == {"price": [2.5, 4]}
    assert files() == before


def test_every_committed_row_is_read_and_no_file_is_left(tmp_path):
    path, copied = tmp_path / "open" / "shop.db", tmp_path / "copied"
    path.parent.mkdir()
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.executescript(
            """
            PRAGMA journal_mode = WAL;
            CREATE TABLE sales (price REAL);
            INSERT INTO sales VALUES (2.5), (4);
            """
        )
        shutil.copytree(path.parent, copied, ignore=shutil.ignore_patterns("*-shm"))
        database.execute("BEGIN")
        database.execute("INSERT INTO sales VALUES (99)")
        check(path)
    check(path)
    check(copied / "shop.db")


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (r"\\lab\data\a #1.db", "file:////lab/data/a%20%231.db"),
        (r"C:\张\a.db", "file:///C:/%E5%BC%A0/a.db"),
    ],
)
def test_a_windows_path_becomes_an_address_with_no_host(path, address):
    assert _address(PureWindowsPath(path)) == address
