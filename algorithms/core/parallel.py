"""Threads for folds and for blocks of rows. Compiled kernels and NumPy release the GIL."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from typing import Any, TypeVar

from algorithms.core import progress
from algorithms.core.messages import Message

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")

_POOL_THREAD = "pukeko-pool"
_AHEAD = 3  # items queued for each thread


def thread_count() -> int:
    """The threads that this caller may use: one inside a pool, which already fills the cores."""
    if threading.current_thread().name.startswith(_POOL_THREAD):
        return 1
    if (limit := os.environ.get("PUKEKO_THREADS", "")).isdecimal():
        return max(1, int(limit))
    return os.cpu_count() or 1


def parallel_map(
    work: Callable[[_Item], _Answer], items: Sequence[_Item], doing: Message | None = None
) -> list[_Answer]:
    """Return `work(item)` for each item, in order, reporting progress under `doing`."""
    return parallel_stream(work, items, len(items), doing)


def parallel_stream(
    work: Callable[[_Item], _Answer],
    items: Iterable[_Item],
    count: int,
    doing: Message | None = None,
) -> list[_Answer]:
    """`parallel_map` for `count` items that are large, and so are made only just ahead of use."""
    answers: list[_Answer] = []

    def quietly(item: _Item) -> _Answer:
        with progress.listening(None):
            return work(item)

    def keep(answer: _Answer) -> None:
        answers.append(answer)
        if doing:
            progress.report(doing, len(answers) / count)

    if doing:
        progress.report(doing, 0.0)
    threads = min(thread_count(), count)
    if threads <= 1:
        for item in items:
            keep(quietly(item))
        return answers
    pool = ThreadPoolExecutor(threads, _POOL_THREAD)
    pending: deque[Future[_Answer]] = deque()
    try:
        with _libraries().limit(limits=1, user_api="blas"):  # The pool already fills the cores.
            for item in items:
                pending.append(pool.submit(copy_context().run, quietly, item))
                if len(pending) > _AHEAD * threads:
                    keep(pending.popleft().result())
            while pending:
                keep(pending.popleft().result())
    finally:
        pool.shutdown(cancel_futures=True)
    return answers


@cache
def _libraries() -> Any:
    """The loaded libraries that start threads of their own."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def row_blocks(rows: int, at_least: int = 10_000) -> list[slice]:
    """Cut rows into a block for each thread, or fewer where a thread would not pay."""
    blocks = max(1, min(thread_count(), rows // at_least))
    return [slice(rows * i // blocks, rows * (i + 1) // blocks) for i in range(blocks)]
