"""A lesson is a plain TOML file: some data, a scheme, and words to go with its working."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import resources
from algorithms.core.convergence import collecting
from algorithms.core.files import ForbiddenFileError, cannot_open, permitted_path, reading_only_in
from algorithms.core.languages import current_language
from algorithms.core.messages import Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.data.decoding import text_of
from algorithms.data.loading import load, load_pasted
from algorithms.data.samples import sample_path, samples
from algorithms.exercises.exercise import Exercise
from algorithms.filters.base import Filter
from algorithms.filters.history import class_name, prepare
from algorithms.runs.classify import ClassifyRequest
from algorithms.runs.requests import request_for
from algorithms.schemes.command_line import parse_scheme, with_files
from algorithms.schemes.scheme import Scheme
from workbench.workspace.document import DataHistory, TableSource
from workbench.workspace.exercise_table import parse_exercise, setting_values
from workbench.workspace.lesson_names import renamed, synonyms, translated_names

SUFFIX = ".toml"
MAX_BYTES = 1_000_000
MAX_FILTERS = 20

_ROWS_TRIED = 50
_TRANSLATED = ("title", "summary", "text")


@dataclass(frozen=True, kw_only=True)
class Lesson:
    title: str = ""
    summary: str = ""
    text: str = ""
    data: str = ""  # a sample's name, a file beside the lesson, or the table itself
    scheme: str = ""
    target: str = ""  # the key `class`
    test: str = ""  # rows to predict, given like `data`
    filters: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    practice: bool = False
    assignment: bool = False  # whether the window must show no working and no answer
    exercise: Exercise | None = None


@dataclass(frozen=True, eq=False)
class PreparedLesson:
    lesson: Lesson
    table: DataHistory
    scheme: Scheme
    test: Dataset | None
    synonyms: tuple[tuple[str, ...], ...] = ()  # a name or a label in each of its languages


def shipped_lessons() -> dict[Path, Lesson]:
    paths = sorted((resources.FOLDER / "lessons").glob(f"*{SUFFIX}"))
    # Guessing their encoding would load 27 MB of language models into the window.
    return {path: read_lesson(path, "utf-8") for path in paths}


def lesson_named(name: str) -> Path:
    """A name that no file has is a lesson of the course, with or without its number."""
    if Path(name).is_file():
        return Path(name)
    wanted = name.lower().removesuffix(SUFFIX)
    shipped = (x for x in shipped_lessons() if wanted in (x.stem, x.stem.partition("-")[2]))
    return next(shipped, Path(name))


def read_lesson(path: Path, encoding: str | None = None) -> Lesson:
    given = lesson_settings(path, encoding)
    with _naming_faults(path):
        return _parse_lesson(given, path.stem)


def lesson_settings(path: Path, encoding: str | None = None) -> dict[str, Any]:
    """The file's keys and values, in all its languages."""
    with _naming_faults(path), path.open("rb") as file:
        if len(content := file.read(MAX_BYTES + 1)) > MAX_BYTES:
            raise PukekoError(Message("It holds more than the limit of {limit} MB.", limit=1))
        given = tomllib.loads(text_of(content, path.name, encoding))
    return {key.lower(): value for key, value in given.items()}


@contextmanager
def _naming_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise cannot_open(path, error) from error
    except (ValueError, RecursionError, PukekoError) as error:
        raise PukekoError(
            Message("{path} is not a lesson: {cause}", path=path.name, cause=str(error))
        ) from error


def prepare_lesson(path: Path) -> PreparedLesson:
    """Load a lesson's data and put it through its filters. This runs in a worker.

    Its tables take the names that it gives for the reader's language.
    """
    given = lesson_settings(path)
    with _naming_faults(path):
        names, lesson = translated_names(given), _parse_lesson(given, path.stem)
    with _reading_beside(path):
        ready = _prepared(lesson, path, names.get(_language(), {}))
        _try_scheme(ready)
    return replace(ready, synonyms=synonyms(names))


def written_tables(lesson: Lesson, path: Path) -> dict[str, Dataset]:
    """Its `data`, and its `test` if it has one, neither translated nor filtered."""
    texts = {"data": lesson.data, "test": lesson.test}
    with _reading_beside(path):
        return {key: _load_table(text, path, lesson.title) for key, text in texts.items() if text}


def _reading_beside(path: Path) -> AbstractContextManager[None]:
    return reading_only_in(path.parent, *{sample.path.parent for sample in samples()})


def _prepared(lesson: Lesson, path: Path, names: Mapping[str, str]) -> PreparedLesson:
    def placed(scheme: Scheme) -> Scheme:
        return with_files(scheme, lambda name: str(_file_beside(name, path)))

    scheme = placed(parse_scheme(lesson.scheme))
    data = renamed(_load_table(lesson.data, path, lesson.title), names)
    source = TableSource(data, lesson.title, "")
    if not (names or _is_typed(lesson.data)):
        source = TableSource(data, lesson.data, str(_file_beside(lesson.data, path)))
    ignored = tuple(names.get(name, name) for name in lesson.ignore)
    lesson = replace(lesson, target=names.get(lesson.target, lesson.target), ignore=ignored)
    filters = [placed(parse_scheme(line, "filter")) for line in lesson.filters]
    ready, steps = prepare(data, filters, lesson.target or None)
    table = DataHistory(source, steps, len(steps), class_name(ready) if lesson.target else None)
    for column in lesson.ignore:
        table.data.index_of(column)
    test = renamed(_load_table(lesson.test, path, lesson.title), names) if lesson.test else None
    return PreparedLesson(lesson, table, scheme, test)


def _parse_lesson(given: dict[str, Any], default_title: str) -> Lesson:
    asked = given.pop("exercise", None)
    languages = {key: given.pop(key) for key in list(given) if isinstance(given[key], dict)}
    own = languages.get(_language(), {})
    given |= {key: own[key] for key in _TRANSLATED if key in own}
    keys = {"class" if field.name == "target" else field.name: field for field in fields(Lesson)}
    lesson = Lesson(**setting_values({"title": default_title} | given, keys))
    if asked is not None or lesson.assignment:
        lesson = replace(lesson, exercise=parse_exercise({} if asked is None else asked, own))
    if not (lesson.data and lesson.scheme):
        raise PukekoError(Message("It needs both data and scheme."))
    if len(lesson.filters) > MAX_FILTERS:
        raise PukekoError(Message("It has more than {limit} filters.", limit=MAX_FILTERS))
    return lesson


def _language() -> str:
    return current_language().partition("_")[0]


def _try_scheme(ready: PreparedLesson) -> None:
    """Run it on a few rows while its reading is still limited, as it is not in the window."""
    scheme, data = ready.scheme, ready.table.data.thinned(_ROWS_TRIED)
    with suppress(PukekoError), collecting():  # the real run tells other faults
        if isinstance(scheme, Filter):
            scheme.fit(data)
        else:
            request = request_for(scheme, data.without(ready.lesson.ignore))
            if isinstance(request, ClassifyRequest):
                request.train()
            else:
                request.run()


def _is_typed(text: str) -> bool:
    return "\n" in text


def _load_table(text: str, lesson: Path, title: str) -> Dataset:
    if _is_typed(text):
        return load_pasted(text, title)
    return load(_file_beside(text, lesson))


def _file_beside(text: str, lesson: Path) -> Path:
    if any(mark in text for mark in "/\\:\0") or len(text) > 200:
        raise ForbiddenFileError(text)
    beside = permitted_path(lesson.parent.absolute() / text)
    return beside if beside.is_file() else sample_path(text)
