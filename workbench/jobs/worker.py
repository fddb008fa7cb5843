"""The worker process. It keeps nothing between jobs, so it can be killed at any moment."""

import gc
import threading
import time
from pathlib import Path
from typing import Any

from algorithms.core import progress
from algorithms.core.languages import use_language
from algorithms.core.messages import Message
from algorithms.data import notes
from workbench.jobs.errors import as_user_error
from workbench.jobs.store import Payload, ScratchLostError, ScratchStore

PROGRESS, NOTE, DONE, FAILED, LOST = range(5)

_SECONDS_BETWEEN_REPORTS = 0.05


def serve(pipe: Any, folder: Path) -> None:
    # What nearly every first job needs, loaded while the worker has nothing to do.
    import numpy.ma
    import numpy.random  # noqa: F401

    import algorithms.runs.classify  # noqa: F401
    import workbench.jobs.tasks  # noqa: F401

    gc.freeze()
    store = ScratchStore(folder)
    while True:
        name, language = pipe.recv()
        _reply(pipe, *_run_call(pipe, store, name, language, Payload.receive(pipe)))
        gc.collect(0)


def _reply(pipe: Any, kind: int, content: Any) -> None:
    pipe.send((kind, None if kind == DONE else content))
    if kind == DONE:
        content.send(pipe)


def _run_call(
    pipe: Any, store: ScratchStore, name: str | None, language: str, payload: Payload
) -> Any:
    """`name` is that of the answer's scratch file, if it may have one."""
    last_report = 0.0
    sending = threading.Lock()

    def send(doing: Message, share: float | None) -> None:
        with sending:
            pipe.send((PROGRESS, (doing, share)))

    def note(message: Message) -> None:
        with sending:
            pipe.send((NOTE, message))

    def report(doing: Message, share: float | None) -> None:
        nonlocal last_report
        if (now := time.monotonic()) - last_report > _SECONDS_BETWEEN_REPORTS:
            last_report = now
            send(doing, share)

    try:
        use_language(language)
        (function, arguments), known = store.unpack(payload)
        with (
            progress.listening(report),
            progress.listening_to_announcements(send),
            notes.listening(note),
        ):
            answer = function(*arguments)
        return DONE, store.pack(answer, name, known)[0]
    except ScratchLostError:
        return LOST, None
    except Exception as error:
        return FAILED, as_user_error(error)
