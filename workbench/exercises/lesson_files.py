"""From a lesson's file to its versions, and from a working to a lesson's file."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomli_w

from algorithms.core.files import PathLike, replacing
from algorithms.core.messages import Message, PukekoError
from algorithms.data.arff.writer import arff_chunks
from algorithms.data.dataset import Dataset
from algorithms.exercises.exercise import Exercise
from algorithms.exercises.problem import Problem
from algorithms.exercises.versions import Versions
from algorithms.filters.history import class_name, replay
from algorithms.schemes.command_line import format_scheme
from workbench.workspace.exercise_table import changed_settings, exercise_settings
from workbench.workspace.lessons import (
    SUFFIX,
    Lesson,
    PreparedLesson,
    lesson_settings,
    prepare_lesson,
    written_tables,
)


def problem_of(ready: PreparedLesson) -> Problem:
    data = ready.table.data
    ignored = tuple(map(data.index_of, ready.lesson.ignore))
    return Problem(ready.scheme, data, ready.test, ready.table.applied, ignored, ready.synonyms)


def open_exercise(path: PathLike) -> tuple[Lesson, Versions]:
    """A lesson that sets no exercise asks for its first steps, with its text as the question."""
    ready = prepare_lesson(Path(path))
    return ready.lesson, Versions(problem_of(ready), exercise_of(ready.lesson))


def open_own_exercise(path: PathLike) -> tuple[Lesson, Versions]:
    """For what shows the answers."""
    lesson, versions = open_exercise(path)
    check_is_own(lesson, Path(path))
    return lesson, versions


def check_is_own(lesson: Lesson, path: Path) -> None:
    if lesson.assignment:
        raise PukekoError(
            Message("{name} is the students’ file. Use your own lesson.", name=path.name)
        )


def exercise_of(lesson: Lesson) -> Exercise:
    exercise = lesson.exercise or Exercise()
    # A lesson's text is one paragraph, however its lines are broken.
    return replace(exercise, question=exercise.question or " ".join(lesson.text.split()))


def lesson_of(problem: Problem, exercise: Exercise, title: str) -> Lesson:
    """One that holds its own tables, as they are after any filters."""
    data, test = problem.data, problem.test
    return Lesson(
        title=title,
        data=as_arff(data),
        scheme=format_scheme(problem.scheme, brief=True),
        target="" if data.class_index is None else class_name(data),
        test="" if test is None else as_arff(replay(problem.history, test)),
        ignore=tuple(data.names[column] for column in problem.ignored),
        exercise=exercise,
    )


def settings_of(lesson: Lesson) -> dict[str, Any]:
    settings = {
        "class" if key == "target" else key: x for key, x in changed_settings(lesson).items()
    }
    if lesson.exercise:
        settings["exercise"] = exercise_settings(lesson.exercise)
    return settings


def save_lesson(lesson: Lesson, path: PathLike) -> Versions:
    """Write it, unless it would not open or its exercise does not fit. Return what it then sets."""
    return save_settings(settings_of(lesson), Path(path))


def save_assignment(lesson: PathLike, path: PathLike) -> None:
    """Write the file to hand out: the question and the tables, without the lesson's explanation."""
    source, target = Path(lesson), Path(path)
    if target.exists() and source.exists() and target.samefile(source):
        raise PukekoError(Message("Give the assignment a name of its own."))
    settings, ready = lesson_settings(source), prepare_lesson(source)
    exercise = ready.lesson.exercise or Exercise()
    versions = Versions(problem_of(ready), exercise)
    asked = {key.lower(): value for key, value in settings.pop("exercise", {}).items()}
    for words in (settings, *(each for each in settings.values() if isinstance(each, dict))):
        for key in ("summary", "text") if exercise.question else ("summary",):
            words.pop(key, None)
    settings |= {"title": settings.get("title", source.stem), "assignment": True}
    settings |= {key: as_arff(table) for key, table in written_tables(ready.lesson, source).items()}
    settings["exercise"] = asked | exercise_settings(Exercise(asks=versions.original.found.asks))
    save_settings(settings, target, versions)


def as_arff(data: Dataset) -> str:
    return "".join(arff_chunks(data))


def _as_toml(settings: dict[str, Any]) -> bytes:
    return tomli_w.dumps(settings, multiline_strings=True).encode(errors="replace")


def opened_alone(settings: dict[str, Any], name: str = f"lesson{SUFFIX}") -> PreparedLesson:
    """As a student will have it: in a folder with no other file."""
    with tempfile.TemporaryDirectory() as folder:
        (trial := Path(folder, name)).write_bytes(_as_toml(settings))
        return prepare_lesson(trial)


def save_settings(
    settings: dict[str, Any], path: Path, same_as: Versions | None = None
) -> Versions:
    """It is first opened alone, and its versions are made."""
    if path.suffix.lower() != SUFFIX:
        raise PukekoError(Message("A lesson’s file name ends in .toml."))
    ready = opened_alone(settings, path.name)
    versions = Versions(problem_of(ready), exercise_of(ready.lesson))
    if same_as and (same_as.name, same_as.of(1).key()) != (versions.name, versions.of(1).key()):
        raise PukekoError(
            Message("The table changes when it is copied. Save it as ARFF, and name that file.")
        )
    with replacing(path) as file:
        file.write(_as_toml(settings))
    return versions
