"""What was guessed or left out in reading a file, on its way to the user.

A note is a warning in the log `pukeko.reading`, which Python prints unless told otherwise. The
command line and each worker listen to it, so a file read at any depth of a run is reported.
"""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from algorithms.core.messages import Message

_log = logging.getLogger("pukeko.reading")


def about(name: str, notes: Iterable[Message]) -> list[Message]:
    return [Message("{name}: {note}", name=name, note=note) for note in notes]


def tell(name: str, notes: Iterable[Message]) -> None:
    for note in about(name, notes):
        _log.warning(note)


@contextmanager
def listening(listener: Callable[[Message], object]) -> Iterator[None]:
    """Each note goes to `listener` once, though every fold may read the file again."""
    handler = _Once(listener)
    _log.addHandler(handler)
    try:
        yield
    finally:
        _log.removeHandler(handler)


@contextmanager
def untold() -> Iterator[None]:
    """For a file that is only read again to compare it: its notes were told when it was used."""
    was, _log.disabled = _log.disabled, True
    try:
        yield
    finally:
        _log.disabled = was


class _Once(logging.Handler):
    def __init__(self, listener: Callable[[Message], object]) -> None:
        super().__init__()
        self._listener = listener
        self._told: set[Message] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if isinstance(note := record.msg, Message) and note not in self._told:
            self._told.add(note)
            self._listener(note)
