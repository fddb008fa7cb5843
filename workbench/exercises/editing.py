"""An exercise while a teacher edits it: from a working or a lesson's file, and back to a file."""

import copy
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from algorithms.core.languages import current_language
from algorithms.core.messages import Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.exercises.askable import AskableStep, askable_steps
from algorithms.exercises.exercise import Exercise
from algorithms.exercises.problem import Problem
from algorithms.exercises.questions import MAX_STEPS, questions_of
from algorithms.exercises.versions import Version, Versions
from algorithms.filters.base import Applied
from algorithms.runs.base import IgnoringRequest, Result
from algorithms.runs.classify import ClassifyRequest
from algorithms.runs.cluster import ClusterRequest
from algorithms.runs.reuse import ReuseRequest
from workbench.exercises.lesson_files import (
    as_arff,
    check_is_own,
    exercise_of,
    lesson_of,
    opened_alone,
    problem_of,
    save_settings,
    settings_of,
)
from workbench.workspace.exercise_table import exercise_settings
from workbench.workspace.lessons import (
    PreparedLesson,
    lesson_settings,
    prepare_lesson,
    written_tables,
)

MAX_CELLS = 50_000  # a lesson's file holds the table, and is at most 1 MB
_WHOLE_ROWS, _SOME_ROWS = 30, 12  # a version of a longer table begins with only some of its rows


@dataclass(frozen=True, eq=False)
class ExerciseDraft:
    title: str
    exercise: Exercise  # it names each figure and its marks
    problem: Problem
    steps: tuple[AskableStep, ...]  # those that have something to ask
    settings: dict[str, Any]  # of the lesson, whose other keys and languages are kept


def draft_of_working(subject: Result | Applied, queries: Dataset | None = None) -> ExerciseDraft:
    """Of a result or a filter's step. `queries` are rows to predict, as the model reads them."""
    problem = _problem(subject, queries)
    tables = (table for table in (problem.data, problem.test) if table is not None)
    if sum(len(table) * len(table.attributes) for table in tables) > MAX_CELLS:
        raise PukekoError(
            Message(
                "An exercise’s table may have {limit} cells at most. Take a sample of it first.",
                limit=MAX_CELLS,
            )
        )
    exercise = Exercise(rows=_SOME_ROWS * (len(problem.data) > _WHOLE_ROWS))
    settings = settings_of(lesson_of(problem, exercise, problem.scheme.name))
    return _draft(opened_alone(settings), settings)


def draft_of_lesson(path: Path) -> ExerciseDraft:
    """A table from a file beside the lesson moves into it, so that it can be saved anywhere."""
    ready, settings = prepare_lesson(path), lesson_settings(path)
    check_is_own(ready.lesson, path)
    for key, table in written_tables(ready.lesson, path).items():
        name = getattr(ready.lesson, key)
        if "\n" not in name and (path.parent / name).is_file():
            settings[key] = as_arff(table)
    return _draft(ready, settings)


def version_of(problem: Problem, exercise: Exercise, number: str) -> Version:
    return Versions(problem, exercise).of(number)


def save_draft(draft: ExerciseDraft, title: str, exercise: Exercise, path: Path) -> None:
    """Changed words replace those that were shown: the reader's language's, if it has its own."""
    if not exercise.question and draft.settings.get("text"):  # which may quote the answers
        raise PukekoError(Message("Write a question, or students get the lesson’s own text."))
    settings = copy.deepcopy(draft.settings)
    earlier = {key.lower(): value for key, value in settings.get("exercise", {}).items()}
    asked = exercise_settings(replace(exercise, question=earlier.get("question", "")))
    settings["exercise"] = asked
    own = settings.get(current_language().partition("_")[0], {})
    if title != draft.title or "title" not in settings:
        (own if "title" in own else settings)["title"] = title
    if exercise.question != draft.exercise.question:
        (own if "question" in own else asked)["question"] = exercise.question
    save_settings(settings, path)


def _problem(subject: Result | Applied, queries: Dataset | None) -> Problem:
    if isinstance(subject, Applied):
        return Problem(subject.scheme, subject.before)
    request = subject.request
    if isinstance(request, ReuseRequest) or not len(request.data):
        raise PukekoError(Message("An exercise needs the table that the model was built from."))
    problem = Problem(request.scheme, request.data)
    if isinstance(request, ClassifyRequest):
        return replace(problem, test=request.supplied_rows if queries is None else queries)
    if isinstance(request, ClusterRequest):
        return replace(problem, ignored=tuple(request.left_out))
    if isinstance(request, IgnoringRequest):
        return replace(problem, ignored=request.ignored)
    return problem


def _draft(ready: PreparedLesson, settings: dict[str, Any]) -> ExerciseDraft:
    lesson, problem = ready.lesson, problem_of(ready)
    exercise, working = exercise_of(lesson), list(islice(problem.steps(), MAX_STEPS))
    exercise = replace(exercise, asks=questions_of(working, exercise.asks).asks)
    steps = tuple(each for each in askable_steps(working) if each.usual or each.figures)
    return ExerciseDraft(lesson.title, exercise, problem, steps, settings)
