"""Running an experiment to its figures, or resuming one that was interrupted."""

import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np

from algorithms.core import progress
from algorithms.core.arrays import Floats
from algorithms.core.kernel_store import cache_folder
from algorithms.core.messages import Message
from algorithms.core.stored import Stored
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.experiments import executors
from algorithms.experiments.plan import FIGURES, Experiment, Measure, Repetition, Task


@dataclass(frozen=True)
class Failure(Stored):
    table: int
    scheme: int
    cause: Message


@dataclass(frozen=True, eq=False)
class Outcome(Stored):
    """The figures of every fold of an experiment. `Analysis` compares them."""

    experiment: Experiment
    figures: Floats  # tables, schemes, repetitions, folds, figures; NaN where there is none
    failures: tuple[Failure, ...] = ()
    resumed: int = 0  # the repetitions that an earlier start had finished
    unconverged: tuple[Failure, ...] = ()  # cells that have figures, from unfinished models

    def __post_init__(self) -> None:
        if self.figures.shape != _shape(self.experiment):
            raise ValueError("each fold needs its figures")

    @property
    def measures(self) -> list[Measure]:
        """Those that have any figure, the most usual first."""
        found = [each for each in Measure if np.isfinite(self.figures[..., each.place]).any()]
        return found or [Measure.CORRECT]

    def scores(self, table: int, scheme: int, column: int) -> Floats:
        """One figure of every fold of a cell."""
        return self.figures[table, scheme, :, :, column].ravel()

    def folds(self) -> Dataset:
        """A row for each fold, under Weka's column names."""
        plan, keys = self.experiment, np.indices(self.figures.shape[:-1]).reshape(4, -1)
        tables = _numbered([subject.name for subject in plan.tables])
        names = [each.value for each in Measure]
        names += ["Number_of_training_instances", "Number_of_testing_instances"]
        attributes = (
            Attribute.nominal("Key_Dataset", tables),
            Attribute.nominal("Key_Scheme", _numbered(plan.scheme_titles)),
            *map(Attribute, ("Key_Run", "Key_Fold", *names)),
        )
        columns = (keys[0], keys[1], keys[2] + 1, keys[3] + 1, *self.figures.reshape(-1, FIGURES).T)
        return Dataset(attributes, columns, relation="experiment")


def _numbered(names: list[str]) -> list[str]:
    return [
        name if names.count(name) == 1 else f"{name} ({place + 1})"
        for place, name in enumerate(names)
    ]


def _shape(plan: Experiment) -> tuple[int, ...]:
    return len(plan.tables), len(plan.schemes), plan.repeats, plan.folds, plan.figure_count


def run_experiment(experiment: Experiment, *, processes: int = 0, scheduler: str = "") -> Outcome:
    """Train and score every scheme on every table. What an earlier start finished is kept.

    Args:
        experiment: The tables, schemes, test mode and repetitions.
        processes: How many new processes to use. With 0 it runs here, on threads.
        scheduler: The address of a dask scheduler, to use its workers instead.
    """
    figures, journal = np.full(_shape(experiment), np.nan), Journal(experiment)
    earlier = dict(journal.finished())
    finished = dict(earlier)
    tasks = [task for task in experiment.tasks() if task not in earlier]
    if scheduler and tasks:
        answers = executors.on_scheduler(experiment, tasks, scheduler)
    elif processes:
        answers = executors.in_processes(experiment, tasks, processes)
    else:
        answers = executors.in_this_process(experiment, tasks)
    causes, total = {}, len(earlier) + len(tasks)
    _report(len(earlier), total)
    with closing(answers):
        for done, (task, answer) in enumerate(answers, len(earlier) + 1):
            if isinstance(answer, Message):
                causes[task] = answer
            else:
                finished[task] = answer
                journal.record(task, answer)
            _report(done, total)
    journal.discard()
    unconverged: dict[Failure, None] = {}
    for task, repetition in sorted(finished.items()):
        figures[task] = repetition.figures
        unconverged |= {Failure(*task[:2], note): None for note in repetition.unconverged}
    failures = {task[:2]: causes[task] for task in sorted(causes, reverse=True)}
    for cell in failures:
        figures[cell] = np.nan  # The repetitions that happened to succeed are no fair sample.
    listed = tuple(Failure(*cell, failures[cell]) for cell in sorted(failures))
    return Outcome(experiment, figures, listed, len(earlier), tuple(unconverged))


def _report(done: int, total: int) -> None:
    doing = Message("{done} of {total} repetitions done", done=done, total=total)
    progress.report(doing, done / total)


_SECONDS_KEPT = 30 * 24 * 3600


class Journal:
    """Each finished repetition goes to disk at once, so that an experiment can resume.

    A cell has a file of JSON lines in the user's cache, named by a hash of all that decides its
    figures. The files go when the experiment finishes. Without a cache, it only cannot resume.
    """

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
        shape = (self._experiment.folds, self._experiment.figure_count)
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
    for values in (*data.arrays(), data.weights):
        digest.update(values.data)
    return digest.hexdigest()
