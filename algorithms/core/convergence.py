"""How an iterative solver says that it stopped before converging.

The solver calls `report`. Whoever makes a result is `collecting`, however deep the solver lies in
folds, ensembles or filters. Where nobody is, as under a bare `fit`, Python shows a warning.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

from algorithms.core.messages import Message

# Takes the solver's sentence, and the stage of the run if it is not the main fit.
_Listener: TypeAlias = Callable[[Message, Message | None], None]

TESTING = Message("In testing")


class ConvergenceWarning(UserWarning):
    """A solver stopped at its limit, so its model is not the one that the options define."""


def _warn(note: Message, stage: Message | None) -> None:
    warnings.warn(str(_worded(note, stage)), ConvergenceWarning, stacklevel=3)


_listener: ContextVar[_Listener] = ContextVar("convergence", default=_warn)


def report(note: Message) -> None:
    """Name the solver and the remedy, and no figure of this fit: equal notes are shown once."""
    _listener.get()(note, None)


@contextmanager
def collecting(*, passing_on: bool = False) -> Iterator[list[Message]]:
    """Gather the reports into the list, which is complete when the block ends."""
    outer = _listener.get()
    stages: dict[Message, Message | None] = {}
    notes: list[Message] = []

    def keep(note: Message, stage: Message | None) -> None:
        if stage is None or note not in stages:
            stages[note] = stage
        if passing_on:
            outer(note, stage)

    with _listening(keep):
        yield notes
    # Sorted, since threads report in any order.
    notes += sorted((_worded(*pair) for pair in stages.items()), key=str)


@contextmanager
def during(stage: Message) -> Iterator[None]:
    """Mark the reports as those of side fits, such as folds, and not of the model shown."""
    outer = _listener.get()
    with _listening(lambda note, inner: outer(note, inner or stage)):
        yield


def of_model(notes: Iterable[Message]) -> tuple[Message, ...]:
    """Each once, and without those of the folds that tested the model."""
    return tuple(dict.fromkeys(x for x in notes if x.arguments.get("stage") != TESTING))


def marked(headline: Message) -> Message:
    return Message("{headline} (not converged)", headline=headline)


@contextmanager
def _listening(listener: _Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def _worded(note: Message, stage: Message | None) -> Message:
    return Message("{stage}: {note}", stage=stage, note=note) if stage else note
