"""What holds a saved file's named entries: a zip to hand on, or a database to update in place."""

import sqlite3
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple, TypeAlias

from algorithms.core import progress
from algorithms.core.files import PathLike, replacing
from algorithms.core.messages import Message, PukekoError

DOCUMENT = "document.json"
MAX_JSON_BYTES = 1 << 30
MAX_UNPACKED_BYTES = 1 << 35
# Our JSON never shrinks this much. Arrays do: a column of word counts is nearly all zeros.
_MAX_JSON_SWELLING, _ANY_SWELLING_BELOW = 200, 1 << 26
# Deflate packs measured values at about 30 MB a second, and saves little on them.
_ALL_COMPRESSED_BELOW, _SAMPLE_BYTES, _LEAST_SHRINKING = 1 << 24, 1 << 14, 5
_DATABASE = b"SQLite format 3\0"
_ROW_BYTES = 1 << 26  # SQLite holds 1 GB a row at most

# An entry's bytes in pieces, so that an array is written from its own memory.
Content: TypeAlias = Sequence[bytes | memoryview]
ReadEntry: TypeAlias = Callable[[str], bytes]


class _Size(NamedTuple):
    name: str
    unpacked: int
    packed: int


def write_zip(entries: Mapping[str, Content], path: PathLike) -> None:
    _check_total(entries)
    with replacing(path) as file, zipfile.ZipFile(file, "w", compresslevel=1) as archive:
        for name, content, compress in _to_write(entries):
            archive.compression = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
            with archive.open(name, "w", force_zip64=_length(content) > 1 << 30) as entry:
                for piece in content:
                    entry.write(piece)


def update_database(entries: Mapping[str, Content], path: Path) -> None:
    """Make the file hold these entries, in one transaction that writes only the new ones.

    Every entry but the document is named by a hash of its content, so a known name is unchanged.
    """
    _check_total(entries)
    try:
        if path.exists() and _is_database(path):
            _update(entries, path)
        else:
            with replacing(path) as draft:
                _update(entries, Path(draft.name))
    except (OSError, sqlite3.Error) as error:
        message = Message("Cannot save {path}: {cause}.", path=str(path), cause=str(error))
        raise PukekoError(message) from error


@contextmanager
def opened(path: PathLike) -> Iterator[ReadEntry]:
    """Either kind of container, once it is known to be within the limits."""
    if not _is_database(Path(path)):
        with zipfile.ZipFile(path) as archive:
            sizes = [_Size(e.filename, e.file_size, e.compress_size) for e in archive.infolist()]
            _check_sizes(sizes, path)
            yield archive.read
        return
    with closing(sqlite3.connect(path)) as database:
        # A view or a computed column in place of our table would run the file's own query.
        if database.execute("SELECT sql FROM sqlite_master").fetchall() != [(_TABLE,), (None,)]:
            raise ValueError("another program's database")
        rows = database.execute("SELECT name, size, length(content) FROM entries")
        _check_sizes([_Size(*row) for row in rows], path)

        def read(name: str) -> bytes:
            query = "SELECT size, content FROM entries WHERE name = ? ORDER BY piece"
            pieces = [_inflated(*row) for row in database.execute(query, (name,))]
            if not pieces:
                raise KeyError(name)
            return b"".join(pieces)

        yield read


_TABLE = "CREATE TABLE entries (name, piece, size, content, PRIMARY KEY (name, piece))"


def _update(entries: Mapping[str, Content], path: Path) -> None:
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        # What the user has deleted leaves the file too.
        database.execute("PRAGMA auto_vacuum = FULL")
        database.execute("PRAGMA secure_delete = ON")
        database.execute("PRAGMA temp_store = MEMORY")  # the temporary folder may be full
        database.execute("BEGIN IMMEDIATE")
        database.execute(_TABLE.replace("TABLE", "TABLE IF NOT EXISTS"))
        held = {name for (name,) in database.execute("SELECT name FROM entries")}
        kept = (held & entries.keys()) - {DOCUMENT}
        database.executemany("DELETE FROM entries WHERE name = ?", zip(held - kept))
        new = {name: content for name, content in entries.items() if name not in kept}
        for name, content, compress in _to_write(new):
            rows = (
                (name, number, len(piece), zlib.compress(piece, int(compress)))
                for number, piece in enumerate(_row_sized(content))
            )
            database.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", rows)
        database.execute("COMMIT")


def _row_sized(content: Content) -> Iterator[bytes | memoryview]:
    for piece in content:
        yield from (piece[at : at + _ROW_BYTES] for at in range(0, len(piece), _ROW_BYTES))


def _inflated(size: int, packed: bytes) -> bytes:
    inflater = zlib.decompressobj()
    content = inflater.decompress(packed, size + 1)
    if len(content) != size or not inflater.eof:
        raise ValueError("an entry is not of its stated size")
    return content


def _is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_DATABASE)) == _DATABASE


def _to_write(entries: Mapping[str, Content]) -> Iterator[tuple[str, Content, bool]]:
    """Each entry, and whether compressing it pays."""
    is_small = sum(map(_length, entries.values())) < _ALL_COMPRESSED_BELOW
    for number, (name, content) in enumerate(entries.items()):
        progress.report(Message("Saving"), number / len(entries))
        yield name, content, is_small or name.endswith(".json") or _shrinks_well(content[-1])


def _shrinks_well(piece: bytes | memoryview) -> bool:
    sample = piece[len(piece) // 2 :][:_SAMPLE_BYTES]
    return len(zlib.compress(sample, 1)) * _LEAST_SHRINKING <= len(sample)


def _length(content: Content) -> int:
    return sum(map(len, content))


def _check_total(entries: Mapping[str, Content]) -> None:
    sizes = [_Size(name, _length(content), _length(content)) for name, content in entries.items()]
    if _is_too_large(sizes, MAX_UNPACKED_BYTES):
        raise PukekoError(Message("This is too large to save in one file."))


def _check_sizes(sizes: Sequence[_Size], path: PathLike) -> None:
    most = MAX_UNPACKED_BYTES
    if sum(size.unpacked for size in sizes) > MAX_JSON_BYTES:
        import psutil

        most = min(most, psutil.virtual_memory().total + psutil.swap_memory().total)
    if _is_too_large(sizes, most):
        raise PukekoError(
            Message("{path} would unpack to more than Pukeko can hold.", path=str(path))
        )


def _is_too_large(sizes: Sequence[_Size], most: int) -> bool:
    texts = [size for size in sizes if size.name.endswith(".json")]
    swollen = _MAX_JSON_SWELLING * sum(size.packed for size in texts) + _ANY_SWELLING_BELOW
    return (
        any(size.unpacked < 0 for size in sizes)
        or sum(size.unpacked for size in sizes) > most
        or sum(size.unpacked for size in texts) > min(MAX_JSON_BYTES, swollen)
    )
