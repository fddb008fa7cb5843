"""A spawned process with a pipe to it, and what that process does first."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any


class Worker:
    """Runs `serve(pipe, *arguments)`. It owns no state, so it can be killed at any moment."""

    def __init__(self, serve: Callable[..., None], *arguments: object) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_begin, args=(serve, theirs, *arguments))
        self.process.start()
        theirs.close()
        self.started = time.perf_counter()
        self._killed = self._has_pipe = False

    def send(self, message: object) -> None:
        """The first message waits for the process to start, and raises EOFError if it never does.

        Windows keeps the far end of the pipe open here until the process takes it. If it dies
        sooner, reading or writing would wait for ever.
        """
        if not self._has_pipe:
            if self.pipe not in wait([self.pipe, self.process.sentinel]):
                raise EOFError
            self._has_pipe = self.pipe.recv()
        self.pipe.send(message)

    @property
    def is_usable(self) -> bool:
        return not self._killed and self.process.is_alive()

    def kill(self) -> None:
        self._killed = True
        self.process.kill()

    def end(self) -> None:
        self.kill()
        self.process.join()


def _begin(serve: Callable[..., None], pipe: Any, *arguments: object) -> None:
    """Leave Ctrl+C to the parent, and end when it does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    with suppress(EOFError, OSError):  # The parent has closed the pipe.
        pipe.send(True)
        serve(pipe, *arguments)


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
