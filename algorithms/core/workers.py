"""A spawned process with a pipe to it, and what that process does first."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable


class Worker:
    """Runs `serve(pipe, *arguments)`. It owns no state, so it can be killed at any moment."""

    def __init__(self, serve: Callable[..., None], *arguments: object) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(theirs, *arguments))
        self.process.start()
        theirs.close()
        self.started = time.perf_counter()
        self._killed = False

    @property
    def is_usable(self) -> bool:
        return not self._killed and self.process.is_alive()

    def kill(self) -> None:
        self._killed = True
        self.process.kill()

    def end(self) -> None:
        self.kill()
        self.process.join()


def follow_the_parent() -> None:
    """Leave Ctrl+C to the parent, and end when it does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
