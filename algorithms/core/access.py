"""Which files may be read, and how a file is named in what is handed on."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any

from algorithms.core.files import PathLike
from algorithms.core.messages import Message, PukekoError
from algorithms.core.rewriting import rewritten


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
    """Let `readable` pass only the files directly in these folders."""
    _limits.append(limit := _Limit([folder.absolute() for folder in folders]))
    try:
        yield
    finally:
        _limits.pop()
        if limit.refused:  # even if the refusal was caught, or reworded, on its way here
            raise ForbiddenFileError(limit.refused[0])


def readable(path: PathLike) -> Path:
    """The path to open. Every file that a user or an option names is opened through this."""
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
