"""Reading the files that a class handed in, from a folder or a zip archive."""

import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from algorithms.core.files import cannot_open, cause_of
from algorithms.core.messages import Message, PukekoError, Translatable
from algorithms.exercises.hand_in import MAX_BYTES, SUFFIX, HandIn, parse_hand_in

MAX_FILES = 10_000
_MAX_INNER_BYTES = 20_000_000  # of an archive inside another
_MAX_DEPTH = 3  # of archives inside archives, as a course's website packs them
_UTF_8_NAME = 0x800
_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, OSError)


class Collected(NamedTuple):
    """A file, with its answers or else the reason why it has none."""

    file: str
    hand_in: HandIn | None
    cause: Translatable = ""


def collect(source: Path, skipped: Collection[Path] = ()) -> list[Collected]:
    """Every file in a folder or an archive, at any depth, but for the `skipped` paths."""
    try:
        source.stat()
    except OSError as error:
        raise cannot_open(source, error) from error
    if source.is_dir():
        found = _in_folder(source, {path.resolve() for path in skipped})
    else:
        found = _in_file(source.name, partial(_opened, source), 0)
    files = list(islice(found, MAX_FILES + 1))
    if len(files) > MAX_FILES:
        raise PukekoError(
            Message("{path} holds more than {limit} files.", path=source.name, limit=MAX_FILES)
        )
    return files


def _in_folder(folder: Path, skipped: Collection[Path]) -> Iterator[Collected]:
    top = folder.resolve()
    unread: list[OSError] = []
    for root, folders, files in os.walk(top, onerror=unread.append):
        kept = (x for x in folders if not _is_clutter(x) and Path(root, x) not in skipped)
        folders[:] = sorted(kept)
        for path in (Path(root, name) for name in sorted(files) if not _is_clutter(name)):
            if path not in skipped and path.is_file():
                name = _decoded(os.fsencode(path.relative_to(top).as_posix()))
                yield from _in_file(name, partial(_opened, path), 0)
    for error in unread:
        name = _decoded(os.fsencode(Path(error.filename).relative_to(top).as_posix()))
        yield Collected(name, None, cause_of(error))


def _opened(path: Path) -> IO[bytes]:
    return path.open("rb")


def _in_file(name: str, opened: Callable[[], IO[bytes]], depth: int) -> Iterator[Collected]:
    try:
        with opened() as file:
            if name.lower().endswith(".zip"):
                yield from _in_archive(name, file, depth)
            elif name.lower().endswith((".rar", ".7z")):
                yield Collected(name, None, Message("Only zip archives are opened. Unpack it."))
            elif not (content := file.read(MAX_BYTES + 1)) and name.endswith(SUFFIX):
                yield Collected(name, None, Message("It is damaged."))
            else:
                yield Collected(name, parse_hand_in(content))
    except PukekoError as error:
        yield Collected(name, None, error.message)
    except (RuntimeError, PermissionError):  # zipfile's, for a password or an unknown method
        yield Collected(name, None, Message("It is locked, or packed in an unknown way."))
    except _ZIP_FAULTS:
        yield Collected(name, None, Message("It is damaged."))


def _in_archive(name: str, file: IO[bytes], depth: int) -> Iterator[Collected]:
    if depth >= _MAX_DEPTH:
        raise PukekoError(Message("It is packed more than {limit} deep.", limit=_MAX_DEPTH))
    if depth:
        if len(content := file.read(_MAX_INNER_BYTES + 1)) > _MAX_INNER_BYTES:
            limit = _MAX_INNER_BYTES // 10**6
            raise PukekoError(Message("It holds more than the limit of {limit} MB.", limit=limit))
        file = io.BytesIO(content)
    with zipfile.ZipFile(file) as archive:
        for member in archive.infolist():
            inner = _member_name(member)
            if not (inner.endswith("/") or any(map(_is_clutter, PurePosixPath(inner).parts))):
                yield from _in_file(f"{name}/{inner}", partial(archive.open, member), depth + 1)


def _member_name(member: zipfile.ZipInfo) -> str:
    """Chinese Windows writes names in GBK and macOS in UTF-8, and neither says so."""
    name = member.orig_filename
    name = name if member.flag_bits & _UTF_8_NAME else _decoded(name.encode("cp437"))
    return name.replace("\\", "/")


def _decoded(name: bytes) -> str:
    try:
        return name.decode()
    except UnicodeDecodeError:
        return name.decode("gb18030", "replace")


def _is_clutter(name: str) -> bool:
    return name.startswith(("._", "~$", ".DS_Store")) or name.lower() in _CLUTTER
