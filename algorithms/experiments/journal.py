"""Each finished repetition goes to disk at once, so that an interrupted experiment can resume.

A cell has a file of JSON lines in the user's cache, named by a hash of all that decides its
figures. The files go when the experiment finishes. Without a cache, it only cannot resume.
"""

import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import numpy as np

from algorithms.core.kernels import cache_folder
from algorithms.core.messages import Message
from algorithms.data.dataset import Dataset
from algorithms.experiments.plan import FIGURES, Experiment, Repetition, Task

_SECONDS_KEPT = 30 * 24 * 3600


class Journal:
    def __init__(self, experiment: Experiment) -> None:
        self._experiment, self._folder = experiment, cache_folder().with_name("experiments")
        self._files: dict[tuple[int, int], Path] = {}
        release = version("pukeko")
        for table, subject in enumerate(experiment.tables):
            data = _digest(subject.data)
            for place, scheme in enumerate(experiment.schemes):
                cell = ascii((release, data, scheme, experiment.mode)).encode()
                self._files[table, place] = (
                    self._folder / f"{hashlib.sha256(cell).hexdigest()}.jsonl"
                )

    def finished(self) -> Iterator[tuple[Task, Repetition]]:
        shape = (self._experiment.folds, FIGURES)
        for cell, file in self._files.items():
            lines = []
            with suppress(OSError):
                lines = file.read_bytes().splitlines()
            for line in lines:
                # A crash can leave half a line.
                with suppress(ValueError, TypeError, RecursionError):
                    repeat, figures, notes = json.loads(line)
                    if isinstance(repeat, int) and 0 <= repeat < self._experiment.repeats:
                        table = np.array(figures, dtype=float).reshape(shape)
                        said = tuple(Message(str(text), **given) for text, given in notes)
                        yield Task(*cell, repeat), Repetition(table, said)

    def record(self, task: Task, done: Repetition) -> None:
        notes = [[note.template, note.arguments] for note in done.unconverged]
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            with self._files[task.table, task.scheme].open("a", encoding="ascii") as file:
                file.write(
                    "\n" + json.dumps([task.repeat, done.figures.tolist(), notes], default=str)
                )

    def discard(self) -> None:
        """Remove this experiment's files, and any that were abandoned long ago."""
        own = set(self._files.values())
        for file in self._folder.glob("*.jsonl"):
            with suppress(OSError):
                if file in own or time.time() - file.stat().st_mtime > _SECONDS_KEPT:
                    file.unlink()


def _digest(data: Dataset) -> str:
    digest = hashlib.sha256(ascii((data.attributes, data.class_index)).encode())
    for values in (*data.columns, data.weights):
        digest.update(values.data)
    return digest.hexdigest()
