"""Writing a file so that a failure leaves the old one whole."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TypeAlias

from algorithms.core.messages import Message, PukekoError, _

PathLike: TypeAlias = str | os.PathLike[str]


@contextmanager
def replacing(path: PathLike) -> Iterator[IO[bytes]]:
    """Yield a temporary file beside `path`, which takes its place once it is complete."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".pukeko-{os.getpid()}-{secrets.token_hex(6)}.tmp"
    try:
        # Renaming over a file asks only the folder's permission.
        if target.is_file() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
            raise PermissionError(errno.EACCES, _("the file is read-only"))
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise PukekoError(
            Message("Cannot save {path}: {cause}.", path=str(path), cause=cause_of(error))
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def remove_abandoned_drafts(folder: Path) -> None:
    """Clear up after a process that was killed inside `replacing`."""
    for draft in abandoned(folder, ".pukeko", ".tmp"):
        with suppress(OSError):
            draft.unlink()


def abandoned(folder: Path, prefix: str, suffix: str = "") -> Iterator[Path]:
    """What is named `PREFIX-PID-…SUFFIX` there, for a process that has ended."""
    import psutil

    for path in folder.glob(f"{prefix}-*-*{suffix}"):
        owner = path.name.removeprefix(prefix).split("-")[1]
        if owner.isdecimal() and not psutil.pid_exists(int(owner)):
            yield path


def cannot_open(path: PathLike, error: OSError | ValueError) -> PukekoError:
    cause = cause_of(error) if isinstance(error, OSError) else str(error)
    return PukekoError(Message("Cannot open {path}: {cause}.", path=str(path), cause=cause))


def cause_of(error: OSError) -> str:
    return error.strerror or str(error)
