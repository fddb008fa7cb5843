"""Files: which may be read, how they are named to others, and writing one safely."""

import errno
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import IO, Any, TypeAlias

from algorithms.core.messages import Message, PukekoError, _
from algorithms.core.rewriting import rewritten

PathLike: TypeAlias = str | os.PathLike[str]

_PAUSES = (0.02, 0.05, 0.1, 0.3, 0.5)  # seconds between tries at a file that is held


@contextmanager
def replacing(path: PathLike) -> Iterator[IO[bytes]]:
    """Yield a temporary file beside `path`, which takes its place once it is complete."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".pukeko-{os.getpid()}-{os.urandom(6).hex()}.tmp"
    try:
        if target.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        # Renaming over a file asks only the folder's permission.
        if target.is_file() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
            raise PermissionError(errno.EACCES, _("the file is read-only"))
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace_when_free(draft, target)
    except OSError as error:
        raise cannot_save(path, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _replace_when_free(draft: Path, target: Path) -> None:
    """Windows replaces no file that is open. An antivirus soon lets go, and Excel does not."""
    for pause in _PAUSES:
        try:
            draft.replace(target)
            return
        except PermissionError:
            time.sleep(pause)
    cause = _("another program may have it open. Close it there, or choose another name")
    raise PermissionError(errno.EACCES, cause)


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


def read_at_most(path: PathLike, size: int) -> bytes:
    """The start of a file that a user names. A byte beyond a limit tells that it is too large."""
    try:
        with permitted_path(path).open("rb") as file:
            return file.read(size)
    except (OSError, ValueError) as error:
        raise cannot_open(path, error) from error


def cannot_open(path: PathLike, error: OSError | ValueError) -> PukekoError:
    cause = cause_of(error) if isinstance(error, OSError) else str(error)
    # Python on Windows gives this one error for a folder, a held file and a forbidden one.
    if sys.platform == "win32" and isinstance(error, PermissionError):
        held = _("another program has it open, or you may not read it")
        cause = _("Is a directory") if Path(path).is_dir() else held
    return PukekoError(Message("Cannot open {path}: {cause}.", path=str(path), cause=cause))


def cannot_save(path: PathLike, error: OSError) -> PukekoError:
    return PukekoError(
        Message("Cannot save {path}: {cause}.", path=str(path), cause=cause_of(error))
    )


def cause_of(error: OSError) -> str:
    # Python gives these two in English, whatever the system's language.
    if error.errno == errno.ENOENT:
        return _("No such file or directory")
    if error.errno == errno.EISDIR:
        return _("Is a directory")
    return (error.strerror or str(error)).removesuffix("。")  # as a Chinese Windows ends them


class ForbiddenFileError(PukekoError):
    def __init__(self, path: PathLike) -> None:
        super().__init__(
            Message(
                "A lesson can read only the files in its own folder, and {name} is not there.",
                name=file_name(path),
            )
        )


@dataclass
class _Limit:
    folders: list[Path]
    refused: list[Path] = field(default_factory=list)


# For the whole process, since a job's threads must obey it too.
_limits: list[_Limit] = []


@contextmanager
def reading_only_in(*folders: Path) -> Iterator[None]:
    """Let `permitted_path` pass only the files directly in these folders."""
    _limits.append(limit := _Limit([folder.absolute() for folder in folders]))
    try:
        yield
    finally:
        _limits.pop()
        if limit.refused:  # even if the refusal was caught, or reworded, on its way here
            raise ForbiddenFileError(limit.refused[0])


def permitted_path(path: PathLike) -> Path:
    """The path to open, or an error where it may not be read, as outside a lesson's folder.

    Args:
        path: Any file that a user or an option names.
    """
    file = Path(path)
    for limit in _limits:
        # The name is judged first: on Windows, following it could reach out to a network.
        folder = file.absolute().parent
        if folder not in limit.folders or Path(os.path.realpath(file)).parent != folder.resolve():
            limit.refused.append(file)
            raise ForbiddenFileError(file)
    return file


def file_name(path: PathLike) -> str:
    """Without its folders, whichever system wrote them."""
    return PureWindowsPath(path).name


def with_file_names(message: Message) -> Message:
    """The message with only the name of each `path` that it gives."""

    def shortened(value: Any) -> Any:
        if isinstance(value, Message) and "path" in value.arguments:
            name = file_name(str(value.arguments["path"]))
            return Message(value.template, **{**value.arguments, "path": name})
        return value

    return rewritten(message, shortened)
