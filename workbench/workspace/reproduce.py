"""A result as a command or a Python script that makes it again, or the reason why none would.

A path proves nothing, since its file may have been changed, moved or replaced. So each file is
read and compared, and the command is read back and its filters applied, before it is handed out.
That is done in a worker. `others` are further files that may hold the result's tables.
"""

import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np

from algorithms.classifiers.leakage import leaking_steps
from algorithms.core.arrays import Floats
from algorithms.core.messages import Message, PukekoError
from algorithms.core.stored import Choice
from algorithms.data import notes
from algorithms.data.dataset import Dataset
from algorithms.data.loading import located, read_surely
from algorithms.data.matching import same_table
from algorithms.data.reading import AUTOMATIC, ReadChoices
from algorithms.data.samples import samples
from algorithms.evaluation.modes import PercentageSplit
from algorithms.experiments.plan import Measure, Repetition, attempt
from algorithms.experiments.request import AnalyseRequest
from algorithms.experiments.sweep_request import SweepRequest
from algorithms.filters.history import NO_CLASS, class_name
from algorithms.runs.base import Request, Result
from algorithms.runs.reuse import ReuseRequest
from algorithms.schemes.command_line import files_of, format_scheme
from algorithms.schemes.scheme import Scheme
from workbench.commands.experiment_flags import experiment_tokens
from workbench.commands.flags import DataFiles
from workbench.commands.quoting import shell_line
from workbench.commands.run_line import parse_run, run_tokens
from workbench.workspace.document import Run

_MAX_COMMAND_ON_WINDOWS = 8_191  # cmd's limit
_MAX_COMMAND_ELSEWHERE = 100_000  # Linux passes 128 kB in one word
_OPTION_FILE_CHANGED = Message(
    "Nothing was copied: a file that an option names has changed since this result."
)


@notes.untold()
def command(
    run: Run, others: Sequence[str] = (), *, windows: bool = sys.platform == "win32"
) -> str:
    request = run.result.request
    if isinstance(request, AnalyseRequest):
        tokens = experiment_tokens(request, *experiment_inputs(request, others))
        line = shell_line(tokens, windows=windows, command="experiment")
    else:
        line = shell_line(run_tokens(*run_inputs(run, others)), windows=windows)
    fits = (
        len(line) <= _MAX_COMMAND_ON_WINDOWS
        if windows
        else len(line.encode()) <= _MAX_COMMAND_ELSEWHERE
    )
    if "\0" in line or not fits:
        raise PukekoError(
            Message("A shell could not take this command. Copy it as a Python script.")
        )
    return line


@notes.untold()
def script(run: Run, others: Sequence[str] = ()) -> str:
    request = run.result.request
    if isinstance(request, AnalyseRequest):
        return experiment_script(request, *experiment_inputs(request, others))
    return run_script(*run_inputs(run, others))


class NotInFile(PukekoError):
    """No file holds `table`. Once it is saved, the result can be copied."""

    def __init__(self, message: Message, table: Dataset | None = None, name: str = "") -> None:
        super().__init__(message)
        self.table, self.name = table, name


def run_inputs(run: Run, others: Sequence[str]) -> tuple[Request, DataFiles]:
    """The run's request, with the steps that its file has yet to go through, and the files."""
    request, source = run.result.request, run.source
    if isinstance(request, ReuseRequest):
        raise PukekoError(Message("This result is of a saved model. Copy the one that trained it."))
    test_path = ""
    if test := request.test_set:
        name = Path(run.test_path).name or test.data.relation
        test_path = _file_of(test.data, name, run.test_path, others)[0]
    start = request.history[0].before if request.history else request.data
    # A filter's own copy of its table may have other roles than the file gives.
    tables = [source.data if source else start, *(step.after for step in request.history)]
    own = (source.path, source.choices or AUTOMATIC) if source else ("", AUTOMATIC)
    failures: dict[int, PukekoError] = {}
    for path, choices, held in _readable_files([own, *((path, AUTOMATIC) for path in others)]):
        files = DataFiles(_portable_path(path, others), choices, test_path)
        # A file that was saved after some steps holds their work already.
        for done in (n for n, table in enumerate(tables) if same_table(held, table)):
            rest = replace(request, history=request.history[done:])
            try:
                _check_command(run.result, run_tokens(rest, files))
            except PukekoError as error:
                failures[done] = error
            else:
                return rest, files
    first, name = _typing_steps(request), run.data_name
    if first not in failures:
        raise _not_in_file(tables[first], name, own[0])
    # The table as it stood after a Join can take the place of a second file that has gone.
    readers = [n for n, step in enumerate(request.history, 1) if files_of(step.scheme)]
    if readers and readers[-1] not in failures and not files_of(request.scheme):
        raise NotInFile(failures[first].message, tables[readers[-1]], Path(name).stem)
    raise failures[first]


def experiment_inputs(
    request: AnalyseRequest, others: Sequence[str]
) -> tuple[list[str], list[int | None]]:
    """Each table's file, and each one's class unless all are the defaults of their files."""
    tables = request.outcome.experiment.tables
    found = [_file_of(each.data, each.name, each.path, others) for each in tables]
    _check_option_files(request)
    classes = [each.data.with_default_class().class_index for each in tables]
    defaults = [held.with_default_class().class_index for _path, held in found]
    return [path for path, _held in found], [] if classes == defaults else classes


def run_script(request: Request, files: DataFiles) -> str:
    writer = _ScriptWriter(files.test_path)
    target = class_name(request.data)
    filters = []
    for step in request.history:
        line, own = repr(format_scheme(step.scheme, brief=True)), class_name(step.before)
        filters.append(line if own == target else f"({line}, {writer.target(own)})")
    settings = writer.arguments(request, without=("scheme", "data", "history"))
    arguments = [writer.spell(request.scheme), "data", "history=history", *settings]
    make = "request_for"
    if isinstance(request, SweepRequest):
        make, arguments[:2] = "SweepRequest", [f"scheme={arguments[0]}", "data=data"]
    return writer.script(
        f"table = {writer.loading(files.path, files.choices)}",
        f"filters = [{_one_a_line(filters)}]",
        f"data, history = {writer.named('prepare')}(table, filters, {writer.target(target)})",
        "",
        f"request = {writer.named(make)}({_one_a_line(arguments)})",
        "print(request.run())",
    )


def experiment_script(
    request: AnalyseRequest, paths: Sequence[str], classes: Sequence[int | None]
) -> str:
    writer, plan = _ScriptWriter(), request.outcome.experiment
    tables = [
        f"{writer.loading(path)}.with_class({class_name(table.data.with_default_class())!r})"
        if classes
        else repr(path)
        for path, table in zip(paths, plan.tables, strict=True)
    ]
    mode = plan.mode
    design = f"split={mode.percent}" if isinstance(mode, PercentageSplit) else f"folds={mode.folds}"
    repeats = f"repeats={plan.repeats}"
    test = f"base={request.base}, significance={request.significance}"
    return writer.script(
        f"tables = [{_one_a_line(tables)}]",
        f"schemes = [{_one_a_line(list(map(repr, plan.scheme_names)))}]",
        f"plan = {writer.named('Experiment')}.of(tables, schemes, {design}, {repeats})",
        f"outcome = {writer.named('run_experiment')}(plan)",
        f"print({writer.named('Analysis')}(outcome, {writer.spell(request.measure)}, {test}))",
    )


class _ScriptWriter:
    """Spells values as Python, and notes the names that they need."""

    def __init__(self, test_path: str = "") -> None:
        self._names: set[str] = set()
        self._test_path = test_path

    def script(self, *lines: str) -> str:
        names = ", ".join(sorted(self._names))
        return "\n".join([f"from algorithms import {names}", "", *lines, ""])

    def named(self, name: str) -> str:
        self._names.add(name)
        return name

    def target(self, name: str) -> str:
        return self.named("NO_CLASS") if name == NO_CLASS else repr(name)

    def loading(self, path: str, choices: ReadChoices = AUTOMATIC) -> str:
        if choices != AUTOMATIC:
            return f"{self.named('load')}({path!r}, {self.spell(choices)})"
        # A bare name is a sample's, which a file in the script's folder must not stand in for.
        return f"{self.named('load_sample' if Path(path).name == path else 'load')}({path!r})"

    def spell(self, value: Any) -> str:
        if isinstance(value, Scheme):
            return f"{self.named('parse_scheme')}({format_scheme(value, brief=True)!r})"
        if isinstance(value, Dataset):
            return self.loading(self._test_path)
        if isinstance(value, Choice):
            return f"{self.named(type(value).__name__)}.{value.name}"
        if isinstance(value, tuple):
            return f"({', '.join(map(self.spell, value))}{',' * (len(value) == 1)})"
        if is_dataclass(value):
            return f"{self.named(type(value).__name__)}({', '.join(self.arguments(value))})"
        return repr(value)

    def arguments(self, value: Any, without: Collection[str] = ()) -> list[str]:
        """The fields of a dataclass that differ from their defaults, as keywords."""
        given = ((each, vars(value)[each.name]) for each in fields(value))
        return [
            f"{each.name}={self.spell(content)}"
            for each, content in given
            if each.name not in without and (each.default is MISSING or content != each.default)
        ]


def _typing_steps(request: Request) -> int:
    """The first steps of a table that was typed in: no file can hold it before them."""
    if not request.history or request.history[0].before.attributes:
        return 0
    typed = len(list(takewhile(lambda step: step.scheme.by_hand, request.history)))
    # A test set may still need the last of them, such as a renaming.
    for done in range(typed, 0, -1):
        with suppress(PukekoError):
            if _same_inputs(request, replace(request, history=request.history[done:])):
                return done
    return typed


def _file_of(table: Dataset, name: str, own: str, others: Sequence[str]) -> tuple[str, Dataset]:
    for path, _choices, held in _readable_files((path, AUTOMATIC) for path in (own, *others)):
        if same_table(held, table):
            return _portable_path(path, others), held
    raise _not_in_file(table, name, own)


def _readable_files(
    candidates: Iterable[tuple[str, ReadChoices]],
) -> Iterator[tuple[Path, ReadChoices, Dataset]]:
    for text, choices in dict.fromkeys(candidates):
        if path := _existing(text):
            try:
                yield path, choices, read_surely(path, choices).data
            except PukekoError:
                continue


def _existing(text: str) -> Path | None:
    try:
        return path.absolute() if text and (path := located(text)).is_file() else None
    except OSError:
        return None


def _portable_path(path: Path, others: Sequence[str]) -> str:
    """A sample is found by its name on any machine, unless the user's own file would hide it."""
    is_sample = any(path == sample.path for sample in samples())
    namesakes = (Path(other) for other in others if Path(other).name.lower() == path.name.lower())
    hidden = located(path.name) != path or any(other != path for other in namesakes)
    return path.name if is_sample and not hidden else str(path)


def _not_in_file(table: Dataset, name: str, path: str) -> NotInFile:
    if not path:
        cause = Message(
            "Nothing was copied: no file holds {name} as this result used it.", name=name
        )
    elif _existing(path):
        cause = Message(
            "Nothing was copied: {name} no longer holds the data that this result used.",
            name=Path(path).name,
        )
    else:
        cause = Message("Nothing was copied: {name} cannot be found.", name=Path(path).name)
    return NotInFile(cause, table, Path(name).stem)


def _check_command(result: Result, tokens: Sequence[str]) -> None:
    """Raise unless the command trains and tests on the rows that the result did."""
    request = result.request
    try:
        family, scheme, flags = parse_run(tokens)
        again: Request = family.read_request(scheme, flags)
        same = _same_inputs(request, again)
        if same and files_of(scheme):
            # Such a file is read while training, so only training shows whether it has changed.
            other = again.run()
            same = (other.model.text(), other.headline) == (result.model.text(), result.headline)
    except PukekoError as error:
        raise PukekoError(Message("Nothing was copied. {cause}", cause=error.message)) from error
    if same:
        return
    if any(map(files_of, [request.scheme, *(step.scheme for step in request.history)])):
        raise PukekoError(_OPTION_FILE_CHANGED)
    raise PukekoError(Message("Nothing was copied: it would not give this result’s figures."))


def _same_inputs(one: Request, other: Request) -> bool:
    if (one.scheme, one.class_used) != (other.scheme, other.class_used):
        return False
    # A fair score fits these steps again in each fold, so their results in a file will not do.
    if len(leaking_steps(one.history)) != len(leaking_steps(other.history)):
        return False
    if not same_table(one.data, other.data):
        return False
    tested, retested = one.supplied_rows, other.supplied_rows
    return tested is None or retested is None or same_table(tested, retested)


def _check_option_files(request: AnalyseRequest) -> None:
    """Do the first repetition again for each scheme that reads a file."""
    outcome, plan = request.outcome, request.outcome.experiment
    for task in plan.tasks():
        if not task.repeat and files_of(plan.schemes[task.scheme]):
            figures = attempt(
                plan.tables[task.table].data, plan.schemes[task.scheme], plan.mode_of(task)
            )
            if not _same_figures(figures, outcome.figures[task]):
                raise PukekoError(_OPTION_FILE_CHANGED)


def _same_figures(again: Repetition | Message, kept: Floats) -> bool:
    if isinstance(again, Message):
        return bool(np.isnan(kept).all())
    found, kept = (np.delete(x, Measure.SECONDS.place, axis=1) for x in (again.figures, kept))
    return bool(np.allclose(found, kept, equal_nan=True))


def _one_a_line(items: Sequence[str]) -> str:
    return "".join(f"\n    {item}," for item in items) + "\n" if items else ""
