"""Each student's own version of an exercise."""

import hashlib
import json
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from algorithms.core.files import file_name
from algorithms.core.messages import Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.evaluation.working import STEP_KEYS
from algorithms.exercises.exercise import Exercise
from algorithms.exercises.problem import Problem
from algorithms.exercises.questions import Question, Questions, questions_of
from algorithms.exercises.variants import Draws, varied, varying_columns
from algorithms.schemes.command_line import format_scheme, with_files
from algorithms.views.step import Step

MAX_CELLS = 5_000
# For each attempt, the share of the most cells that it changes: fewer keep the course more often.
_SHARES = (1, 1, 0.75, 0.75, *[0.5] * 8, *[0.25] * 28)
_FIRST_ATTEMPTS = 600


@dataclass(frozen=True, eq=False)
class Version:
    """`problem` has the table to show. Each question's figures hold the answers."""

    number: str
    problem: Problem
    found: Questions

    @property
    def questions(self) -> tuple[Question, ...]:
        return self.found.asked

    @property
    def marks(self) -> float:
        return sum(question.marks for question in self.questions)

    @property
    def stated(self) -> list[Step]:
        """What the data does not give, such as the first centres. It precedes the questions."""
        asked = {question.asked for question in self.questions}
        stated = {
            (str(each.task), each.step.stated): each.task  # once, for all the rows to predict
            for each in self.found.steps
            if each.step.stated is not None and each not in asked
        }
        return [Step(task, tables=tables) for (_words, tables), task in stated.items()]

    @property
    def rows_to_predict(self) -> Dataset | None:
        """Their class would hint at each prediction, so only a question on the scores shows it."""
        test, data = self.problem.test, self.problem.data.with_default_class()
        if test is None or any(question.asked.kind in STEP_KEYS for question in self.questions):
            return test
        return test.without([name for name in test.names if name == data.class_attribute.name])

    def key(self) -> dict[str, str]:
        """The answers, under the keys of a handed-in file."""
        return {part.key: part.answer for part in self.found.parts}


class Versions:
    """An exercise on a problem. `versions.of(number)` is what that student gets.

    Raises a PukekoError if the exercise does not fit the working, or no version can be found.
    """

    def __init__(self, problem: Problem, exercise: Exercise) -> None:
        self.problem, self.exercise = problem, exercise
        data = problem.data
        if exercise.versions and (exercise.rows or len(data)) * len(data.attributes) > MAX_CELLS:
            raise PukekoError(
                Message(
                    "A version may have {limit} cells at most. Give fewer rows, or no versions.",
                    limit=MAX_CELLS,
                )
            )
        self.original = Version("", problem, questions_of(problem.steps(), exercise.asks))
        self._first = self._first_version() if exercise.versions else self.original

    @cached_property
    def name(self) -> str:
        """Tells exercises apart. Their words and marks can change without changing it."""
        scheme = format_scheme(with_files(self.problem.scheme, file_name), brief=True)
        facts = [scheme, self.problem.digest, self.exercise.seed, *self.original.key()]
        return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]

    def of(self, number: str | int) -> Version:
        """For a student's number, or any seed."""
        number, first = student_number(str(number)), self._first
        if self.exercise.versions:
            for version in self._fitting(number, self._candidates(number)):
                if version.key() != first.key():
                    return version
        return Version(number, first.problem, first.found)

    def _first_version(self) -> Version:
        """What all others are varied from. With it, no student can be left without a version."""
        if not (self._is_sampled or self.original.found.is_tied):
            return self.original
        for version in self._fitting("", self._first_candidates()):
            return version
        raise PukekoError(
            Message(
                "No version was found that takes the same course without a tie. Ask for fewer or "
                "earlier steps, change the table, or give no versions."
            )
        )

    @property
    def _is_sampled(self) -> bool:
        return 0 < self.exercise.rows < len(self.problem.data)

    def _first_candidates(self) -> Iterator[Problem]:
        draws = Draws(self.exercise.seed)
        for attempt in range(_FIRST_ATTEMPTS):
            data = self.problem.data
            if self._is_sampled:
                data = data.take(sorted(draws.some(self.exercise.rows, len(data))))
            columns = varying_columns(data, self.problem.ignored)
            yield self.problem.on(varied(data, columns, 1 + attempt // 20, draws))

    def _candidates(self, number: str) -> Iterator[Problem]:
        draws, data = Draws(self.exercise.seed, number), self._first.problem.data
        columns = varying_columns(data, self.problem.ignored)
        most = max(4, len(data) * len(columns) // 10)
        for share in _SHARES:
            yield self.problem.on(varied(data, columns, int(most * share), draws))

    def _fitting(self, number: str, candidates: Iterable[Problem]) -> Iterator[Version]:
        for problem in candidates:
            with suppress(PukekoError):  # the scheme refuses this table
                if found := self.original.found.counterparts(problem.steps()):
                    yield Version(number, problem, found)


def student_number(typed: str) -> str:
    """The same however it is typed: in full-width signs, with spaces, in either case."""
    return "".join(unicodedata.normalize("NFKC", typed).split()).upper()
