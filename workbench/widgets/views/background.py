"""Drawing and sorting off the window's thread, on data that the window already holds."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

# matplotlib is safe on one thread only.
RENDER_POOL = ThreadPoolExecutor(1, "render")
WORK_POOL = ThreadPoolExecutor(2, "work")

# The window waits this long for the interpreter after every call into Qt, not the usual 5 ms.
_SWITCH_INTERVAL = 0.0002


class _Dispatcher(QObject):
    """Makes on the window's thread the calls that other threads send it."""

    arrived = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        sys.setswitchinterval(_SWITCH_INTERVAL)
        self.arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, call: Callable[[], None]) -> None:
        call()


_dispatcher = cache(_Dispatcher)


class BackgroundTask(QObject):
    """Runs one piece of work at a time. A newer request replaces one that is still waiting."""

    done = Signal(object)
    failed = Signal(object)

    def __init__(
        self, parent: QObject, pool: ThreadPoolExecutor = WORK_POOL, *, outlives: bool = False
    ) -> None:
        """Work that has not begun when `parent` goes is dropped, unless it `outlives` it."""
        super().__init__(parent)
        self.is_busy = False
        self._pool, self._outlives = pool, outlives
        self._waiting: Callable[[], Any] | None = None

    def start(self, work: Callable[[], Any]) -> None:
        self._waiting = work
        if not self.is_busy:
            self._next()

    def _next(self) -> None:
        work, self._waiting = self._waiting, None
        self.is_busy = work is not None
        if work:
            send = _dispatcher().arrived.emit
            future = self._pool.submit(lambda: work() if self._outlives or isValid(self) else None)
            future.add_done_callback(lambda ended: send(partial(self._finish, ended)))

    def _finish(self, future: Future[Any]) -> None:
        if not isValid(self):
            return
        try:
            if error := future.exception():
                self.failed.emit(error)
            else:
                self.done.emit(future.result())
        finally:
            self._next()
