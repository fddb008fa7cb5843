"""Handing jobs to workers, and their answers back to the window's thread."""

import itertools
import os
import secrets
import shutil
import tempfile
import threading
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from algorithms.core.files import abandoned, remove_abandoned_drafts
from algorithms.core.languages import current_language
from algorithms.core.messages import Message, PukekoError
from algorithms.core.workers import Worker
from workbench.jobs import worker
from workbench.jobs.errors import as_user_error
from workbench.jobs.store import Payload, ScratchLostError, ScratchStore

_SCRATCH = "pukeko-scratch"
_SAVING = Message("Saving")
_MAX_IDLE_WORKERS = 2  # one for the user's jobs, and one for whatever goes on beside them
# Jobs that nobody started by hand, such as statistics, queue beyond this many.
_MAX_UNTITLED_JOBS = 2


@dataclass(eq=False)
class Job:
    """Once it is stopped, none of its callbacks is called."""

    number: int
    call: tuple[Callable[..., Any], tuple[Any, ...]]
    done: Callable[[Any], object] | None
    failed: Callable[[PukekoError], object] | None
    title: Message | None  # a job with a title shows in the status bar
    changed: Callable[[], object]
    background: bool = False  # nobody waits for it
    doing: Message | None = None
    share: float | None = None
    active: bool = True
    notes: list[Message] = field(default_factory=list)  # on the files that it read
    worker: Worker | None = field(default=None, repr=False)

    @property
    def process_id(self) -> int | None:
        return self.worker.process.pid if self.worker else None

    def discard(self) -> None:
        """Ignore its answer but let it end, which spares a short job's worker."""
        self.active = False
        self.changed()

    def stop(self) -> None:
        self.active = False
        if running := self.worker:
            running.kill()
        self.changed()


class JobPool(QObject):
    """Runs each job in a worker process, which a thread waits for. Callbacks run on Qt's thread."""

    changed = Signal()  # a job began, moved on or ended
    unhandled = Signal(object)  # the PukekoError of a job that has no `failed`
    notes_read = Signal(object)  # what was guessed or left out in reading files: a list of Messages
    _arrived = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        name = f"{_SCRATCH}-{os.getpid()}-{secrets.token_hex(6)}"
        self._store = ScratchStore(_temporary_folder() / name)
        self._numbers = itertools.count()
        self._running: dict[int, tuple[Job, threading.Thread]] = {}
        self._waiting: deque[Job] = deque()
        self._idle: list[Worker] = []
        self._lock = threading.Lock()
        self._closed = False
        self._arrived.connect(self._dispatch, Qt.ConnectionType.QueuedConnection)

    @property
    def active(self) -> list[Job]:
        jobs = (*(job for job, _ in self._running.values()), *self._waiting)
        return [job for job in jobs if job.active]

    @property
    def is_saving(self) -> bool:
        return any(job.title is _SAVING for job in self.active)

    def submit(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        done: Callable[[Any], object] | None = None,
        failed: Callable[[PukekoError], object] | None = None,
        title: Message | None = None,
        background: bool = False,
    ) -> Job:
        """Run a module-level function in a worker, then `done(answer)` or `failed(error)` here."""
        call = function, arguments
        job = Job(next(self._numbers), call, done, failed, title, self.changed.emit, background)
        job.active = not self._closed
        self._waiting.append(job)
        self._start_waiting()
        return job

    def save(
        self,
        function: Callable[[Any, Path], Any],
        content: object,
        path: Path,
        done: Callable[[Any], object] | None = None,
    ) -> None:
        """Run `function(content, path)`. The window does not close until it is done."""
        self.submit(function, content, path, done=done, title=_SAVING)

    def prepare(self) -> None:
        """Start a worker ahead of need, and clear up after any window that crashed."""
        threading.Thread(target=self._keep_spare, daemon=True).start()
        threading.Thread(target=_remove_abandoned_scratch, daemon=True).start()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            idle, self._idle = self._idle, []
        self._waiting.clear()
        running = list(self._running.values())
        for job, _ in running:
            job.stop()
        for _, thread in running:
            thread.join()
        for each in idle:
            each.end()
        self._running.clear()
        self._store.delete()

    def _start_waiting(self) -> None:
        for job in list(self._waiting):
            untitled = sum(not other.title for other, _ in self._running.values())
            if job.active and not job.title and untitled >= _MAX_UNTITLED_JOBS:
                continue
            self._waiting.remove(job)
            if job.active:
                self._start(job)
        self.changed.emit()

    def _start(self, job: Job) -> None:
        thread = threading.Thread(target=self._run_job, args=(job,), daemon=True)
        self._running[job.number] = job, thread
        thread.start()

    def _run_job(self, job: Job) -> None:
        """Runs on a thread of its own."""
        try:
            answer, error = self._result_of(job), None
        except Exception as fault:
            answer, error = None, as_user_error(fault)
        self._arrived.emit(partial(self._finish, job, answer, error))
        self._store.delete_unused(self._running.keys)

    def _result_of(self, job: Job) -> Any:
        try:
            return self._exchange(job, f"{job.number}-question", f"{job.number}-answer")
        except ScratchLostError:
            job.notes.clear()
            return self._exchange(job, None, None)

    def _exchange(self, job: Job, call_file: str | None, answer_file: str | None) -> Any:
        payload, known = self._store.pack(job.call, call_file)
        assigned = job.worker = self._take_worker(job.background)
        # Starting a process slows the job, and a short one beside it will soon free a worker.
        if job.title and all(other.title for other, _ in list(self._running.values())):
            threading.Thread(target=self._keep_spare, daemon=True).start()
        kind = None
        try:
            if job.active:
                assigned.send((answer_file, current_language()))
                payload.send(assigned.pipe)
                kind, content = assigned.pipe.recv()
                while kind in (worker.PROGRESS, worker.NOTE):
                    if kind == worker.NOTE:
                        job.notes.append(content)
                    else:
                        job.doing, job.share = content
                        self._arrived.emit(self.changed.emit)
                    kind, content = assigned.pipe.recv()
                if kind == worker.DONE:
                    content = Payload.receive(assigned.pipe)
        except MemoryError:
            assigned.kill()  # half a message is left in its pipe
            raise
        except (EOFError, OSError) as broken:
            assigned.kill()
            # On Windows its frames hold a buffer in use. Python before 3.12.7 crashes if the
            # collector frees that (CPython issue 77894).
            traceback.clear_frames(broken.__traceback__)
            raise PukekoError(
                Message(
                    "The computation ended unexpectedly, perhaps for lack of memory. "
                    "Your work is kept."
                )
            ) from None
        finally:
            job.worker = None
            self._return_worker(assigned)
            if job.title is _SAVING and kind not in (worker.DONE, worker.FAILED):
                remove_abandoned_drafts(job.call[1][-1].parent)
        if kind == worker.LOST:
            raise ScratchLostError
        if kind == worker.FAILED:
            raise content
        return self._store.unpack(content, known)[0] if job.active else None

    def _new_worker(self) -> Worker:
        return Worker(worker.serve, self._store.folder)

    def _take_worker(self, background: bool = False) -> Worker:
        """The oldest, so that one worker gathers the schemes and kernels and stays free to run."""
        with self._lock:
            while self._idle:
                if (found := self._idle.pop(-1 if background else 0)).is_usable:
                    return found
        return self._new_worker()

    def _return_worker(self, assigned: Worker) -> None:
        with self._lock:
            surplus = [assigned]
            if assigned.is_usable and not self._closed:
                idle = sorted([*self._idle, assigned], key=lambda each: each.started)
                self._idle, surplus = idle[:_MAX_IDLE_WORKERS], idle[_MAX_IDLE_WORKERS:]
        for each in surplus:
            each.end()

    def _keep_spare(self) -> None:
        with self._lock, suppress(OSError):
            if not self._idle and not self._closed:
                self._idle.append(self._new_worker())

    def _finish(self, job: Job, answer: Any, error: PukekoError | None) -> None:
        self._running.pop(job.number, None)
        wanted, job.active = job.active, False
        done, failed = job.done, job.failed or self.unhandled.emit
        job.call, job.done, job.failed = (print, ()), None, None  # let go of the data
        self._start_waiting()
        if wanted and error:
            failed(error)
        elif wanted and done:
            done(answer)
        if wanted and job.notes:
            self.notes_read.emit(job.notes)

    def _dispatch(self, action: Callable[[], None]) -> None:
        if not self._closed:
            action()


class LatestJob:
    """A job of which only the newest matters, such as the statistics of the chosen attribute."""

    def __init__(self, jobs: JobPool, owner: QObject | None = None) -> None:
        self._jobs = jobs
        self.job: Job | None = None
        if owner:
            owner.destroyed.connect(lambda: self._deactivate())

    @property
    def busy(self) -> bool:
        return bool(self.job and self.job.active)

    def submit(self, function: Callable[..., Any], *arguments: Any, **callbacks: Any) -> None:
        self.cancel()
        self.job = self._jobs.submit(function, *arguments, **callbacks)

    def cancel(self) -> None:
        if self.job and self.job.active:
            (self.job.stop if self.job.title else self.job.discard)()

    def _deactivate(self) -> None:
        if self.job:
            self.job.active = False


def _temporary_folder() -> Path:
    try:
        return Path(tempfile.gettempdir())
    except FileNotFoundError:  # every one is full; nothing can be made in this, so all is piped
        return Path(os.devnull).absolute()


def _remove_abandoned_scratch() -> None:
    for folder in abandoned(_temporary_folder(), _SCRATCH):
        shutil.rmtree(folder, ignore_errors=True)
