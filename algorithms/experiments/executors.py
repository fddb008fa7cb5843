"""Where tasks run: here, in processes of their own, or on a dask scheduler.

Each function yields every task with its answer, in any order.
"""

import os
from collections import deque
from collections.abc import Generator, Sequence
from multiprocessing.connection import wait
from typing import Any, TypeAlias

from algorithms.core.messages import Message, PukekoError
from algorithms.core.parallel import thread_count
from algorithms.core.workers import Worker
from algorithms.experiments.plan import Experiment, Repetition, Task, attempt

Answers: TypeAlias = Generator[tuple[Task, Repetition | Message], None, None]

_LOST = Message("The computation ended unexpectedly, perhaps for lack of memory.")
_SECONDS_TO_CONNECT = 10
_MOST_PROCESSES = 60  # Windows can wait on few more


def in_this_process(experiment: Experiment, tasks: Sequence[Task]) -> Answers:
    for task in tasks:
        data, scheme = experiment.tables[task.table].data, experiment.schemes[task.scheme]
        yield task, attempt(data, scheme, experiment.mode_of(task))


class _TaskProcess(Worker):
    """One process with one task at a time, so that a crash is known to be that task's.

    In a shared pool, one dead worker would fail every pending task.
    """

    def __init__(self, threads: int) -> None:
        super().__init__(_serve, threads)
        self._table: int | None = None

    def give(self, experiment: Experiment, task: Task) -> bool:
        """False if the process has gone."""
        data = None if task.table == self._table else experiment.tables[task.table].data
        self._table = task.table
        try:
            self.send((data, experiment.schemes[task.scheme], experiment.mode_of(task)))
        except (EOFError, OSError):
            return False
        return True

    def end(self) -> None:
        super().end()
        self.pipe.close()


def in_processes(experiment: Experiment, tasks: Sequence[Task], count: int) -> Answers:
    count, waiting = min(count, len(tasks), _MOST_PROCESSES), deque(tasks)
    threads = max(1, thread_count() // max(count, 1))
    idle = [_TaskProcess(threads) for _ in range(count)]
    busy: dict[Any, tuple[_TaskProcess, Task]] = {}
    try:
        while waiting or busy:
            while waiting and len(busy) < count:
                worker, task = idle.pop() if idle else _TaskProcess(threads), waiting.popleft()
                busy[worker.pipe] = worker, task
                if not worker.give(experiment, task):
                    del busy[worker.pipe]
                    worker.end()
                    yield task, _LOST
            for pipe in wait(list(busy)) if busy else ():
                worker, task = busy.pop(pipe)
                try:
                    answer = worker.pipe.recv()
                    idle.append(worker)
                except (EOFError, OSError):
                    answer = _LOST
                    worker.end()
                yield task, answer
    finally:
        for worker in (*idle, *(worker for worker, _task in busy.values())):
            worker.end()


def _serve(pipe: Any, threads: int) -> None:
    os.environ["PUKEKO_THREADS"] = str(threads)
    kept = None
    while True:
        data, scheme, mode = pipe.recv()
        kept = kept if data is None else data
        assert kept is not None
        pipe.send(attempt(kept, scheme, mode))


def on_scheduler(experiment: Experiment, tasks: Sequence[Task], address: str) -> Answers:
    """The scheduler's workers need the same version of Pukeko."""
    try:
        import distributed
    except ImportError:
        raise PukekoError(
            Message("A scheduler needs the dask extra: pip install distributed")
        ) from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PukekoError(
            Message(
                "Cannot reach the scheduler at {address}: {cause}",
                address=address,
                cause=str(error),
            )
        ) from error
    with client:
        if not client.nthreads():
            raise PukekoError(
                Message("The scheduler at {address} has no workers.", address=address)
            )
        tables = client.scatter([subject.data for subject in experiment.tables], hash=False)
        # Dask would take a bare dataclass apart, to look for futures in it.
        schemes = client.scatter(list(experiment.schemes), hash=False)
        futures = {
            client.submit(
                attempt,
                tables[task.table],
                schemes[task.scheme],
                experiment.mode_of(task),
                pure=False,
            ): task
            for task in tasks
        }
        for future in dask.as_completed(futures, loop=client.loop):
            try:
                answer = future.result()
            except Exception as error:
                answer = Message("The scheduler could not run it: {cause}", cause=repr(error))
            yield futures[future], answer
