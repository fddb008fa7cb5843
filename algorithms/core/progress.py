"""How far a long computation has come. Nothing listens unless a caller asks to."""

import functools
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

from algorithms.core.messages import Message

Listener: TypeAlias = Callable[[Message, float | None], None]

_listener: ContextVar[Listener | None] = ContextVar("progress", default=None)
_announcement_listeners: list[Listener] = []


def report(doing: Message, share_done: float | None = None) -> None:
    """Say what is under way; the share is None where the end is not known."""
    if listener := _listener.get():
        listener(doing, share_done)


def announce(doing: Message) -> None:
    """Say what holds everything up, from any thread and however silenced."""
    if not _announcement_listeners:
        _print_once(str(doing))
    for listener in _announcement_listeners:
        listener(doing, None)


@functools.cache
def _print_once(text: str) -> None:
    print(text, file=sys.stderr)


@contextmanager
def listening_to_announcements(listener: Listener) -> Iterator[None]:
    """Send every thread's announcements to `listener`, in place of standard error."""
    _announcement_listeners.append(listener)
    try:
        yield
    finally:
        _announcement_listeners.remove(listener)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Send this thread's reports to `listener`; None silences an inner stage."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
