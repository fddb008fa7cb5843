"""A request as Python that imports only from `algorithms`."""

from collections.abc import Collection, Sequence
from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path
from typing import Any

from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.data.reading import AUTOMATIC, ReadChoices
from algorithms.evaluation.modes import PercentageSplit
from algorithms.experiments.request import AnalyseRequest
from algorithms.filters.preparing import NO_CLASS, class_name
from algorithms.runs.base import Request
from algorithms.schemes.command_line import format_scheme
from algorithms.schemes.scheme import Scheme
from workbench.cli.flags import DataFiles


def run_script(request: Request, files: DataFiles) -> str:
    writer = _Writer(files.test_path)
    target = class_name(request.data)
    filters = []
    for step in request.history:
        line, own = repr(format_scheme(step.scheme, brief=True)), class_name(step.before)
        filters.append(line if own == target else f"({line}, {writer.target(own)})")
    settings = writer.arguments(request, without=("scheme", "data", "history"))
    arguments = [writer.spell(request.scheme), "data", "history=history", *settings]
    return writer.script(
        f"table = {writer.loading(files.path, files.choices)}",
        f"filters = [{_one_a_line(filters)}]",
        f"data, history = {writer.named('prepare')}(table, filters, {writer.target(target)})",
        "",
        f"request = {writer.named('request_for')}({_one_a_line(arguments)})",
        "print(request.run())",
    )


def experiment_script(
    request: AnalyseRequest, paths: Sequence[str], classes: Sequence[int | None]
) -> str:
    writer, plan = _Writer(), request.outcome.experiment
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


def _one_a_line(items: Sequence[str]) -> str:
    return "".join(f"\n    {item}," for item in items) + "\n" if items else ""


class _Writer:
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
