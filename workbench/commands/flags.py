"""The general flags of `pukeko run`, which belong to a family and not to one scheme."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from algorithms.core.formats import exact
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.data.loading import load
from algorithms.data.ranges import format_range, parse_range
from algorithms.data.reading import AUTOMATIC, ReadChoices
from algorithms.evaluation.modes import CrossValidation, Mode, PercentageSplit, SuppliedSet
from algorithms.filters.base import Applied, Filter
from algorithms.filters.history import NO_CLASS, ClassChoice, FilterStep, Prepared, prepare
from algorithms.runs.base import Request
from algorithms.schemes.command_line import join_line, parse_tokens, scheme_tokens, split_line
from algorithms.schemes.options import Option, Setting

_Number = TypeVar("_Number", int, float)
_MAX_POSITION_DIGITS = 12


@dataclass(frozen=True)
class Flag:
    flag: str
    value: str  # what follows it in the help, or "" for a switch
    help: str


WORKING = Flag("--working", "", N_("Show the calculation, step by step"))

OVERVIEW = Flag(
    "--overview", "", N_("Print only the main figures, their baselines and what they mean")
)

FILTER = Flag(
    "--filter",
    '"FILTER OPTIONS"',
    N_("Filter the data first, as on Preprocess; can be given several times"),
)

READ = Flag(
    "--read",
    '"FLAGS"',
    N_("How to read the data file, in the flags of pukeko convert, such as --sheet 2"),
)


class FlagValues(dict[str, str]):
    """The general flags on one command line, with their values."""

    def __init__(self, values: Mapping[str, list[str]]) -> None:
        super().__init__({flag: given[-1] for flag, given in values.items()})
        self.all_values = values  # also those of a flag that is given several times
        self.filters_done = 0
        self.shows_working = WORKING.flag in values
        self.already_filtered = True if "--already-filtered" in values else None

    def number(self, flag: str, name: str, default: _Number, **limits: float) -> _Number:
        """The flag's value in the type of `default`, within `Option`'s limits."""
        option = Option(flag, name, "", **limits)  # type: ignore[arg-type]
        setting = Setting(name, option, type(default), default, optional=False, repeated=False)
        value: _Number = setting.accept(self.get(flag, default))
        return value

    def prepared(self, flag: str) -> Prepared:
        """Load the file that `flag` names, and put it through each `--filter`."""
        if flag not in self:
            raise PukekoError(Message("Name a data file with {flag} FILE.", flag=flag))
        choices = AUTOMATIC
        if READ.flag in self:
            from workbench.commands.reading_flags import ReadingParser, read_choices

            choices = read_choices(
                ReadingParser("convert", "").parse_args(split_line(self[READ.flag]))
            )
        data = load(self[flag], choices)
        filters: list[FilterStep] = []
        for line in self.all_values.get(FILTER.flag, []):
            scheme, own = parse_tokens(split_line(line), "filter", {"-c": 1})
            assert isinstance(scheme, Filter)
            filters.append((scheme, class_choice(FlagValues(own).get("-c"), data)))
        prepared = prepare(data, self._counted(filters), class_choice(self.get("-c"), data))
        for step in prepared.history:
            print_losses(step)
        return prepared

    def _counted(self, filters: list[FilterStep]) -> Iterator[FilterStep]:
        """So that the fix of a refusal can be put before the filter that refused."""
        for step in filters:
            yield step
            self.filters_done += 1

    def chosen_class(self, data: Dataset) -> int | None:
        """The class of prepared data, for a scheme that has none unless `-c` gives one."""
        return data.class_index if "-c" in self else None

    def ignored_columns(self, data: Dataset) -> tuple[int, ...]:
        listed = parse_range(self.get("--ignore", ""), len(data.attributes))
        target = self.chosen_class(data)
        return tuple(listed) if target is None else (*listed, target)

    def supplied_set(self) -> SuppliedSet:
        return SuppliedSet(load(self["-T"]), self.already_filtered)

    def split(self) -> PercentageSplit:
        percent = self.number("-split-percentage", "percentage", 66.0)
        return PercentageSplit(percent, self.number("-s", "seed", 1), "-preserve-order" in self)

    def cross_validation(self, seed_flag: str = "-s") -> CrossValidation:
        return CrossValidation(self.number("-x", "folds", 10), self.number(seed_flag, "seed", 1))


@dataclass(frozen=True)
class DataFiles:
    """The files that hold a request's tables: the one before its filters, and its test set."""

    path: str
    choices: ReadChoices = AUTOMATIC
    test_path: str = ""

    def tokens(self, flag: str, request: Request) -> list[str]:
        """The flags that `FlagValues.prepared` reads back, but for the last choice of class."""
        tokens = [flag, self.path]
        if self.choices != AUTOMATIC:
            from workbench.commands.reading_flags import reading_tokens

            tokens += [READ.flag, join_line(reading_tokens(self.choices))]
        for step in request.history:
            name, *options = scheme_tokens(step.scheme, brief=True)
            tokens += [
                FILTER.flag,
                join_line([name, *class_tokens(step.before.class_index), *options]),
            ]
        return tokens

    def mode_tokens(self, mode: Mode, seed_flag: str = "-s") -> list[str]:
        """Empty for a mode that has no flag of its own."""
        match mode:
            case SuppliedSet():
                return ["-T", self.test_path, *(["--already-filtered"] if mode.filtered else [])]
            case PercentageSplit():
                order = ["-preserve-order"] if mode.preserve_order else []
                return ["-split-percentage", exact(mode.percent), "-s", str(mode.seed), *order]
            case CrossValidation():
                return ["-x", str(mode.folds), seed_flag, str(mode.seed)]
        return []


def class_choice(text: str | None, opened: Dataset) -> ClassChoice:
    """What a `-c` says: a name, a position, or 0 for no class."""
    if text is None or (text in opened.names and not text.isdecimal()):
        return text
    word = text.strip().lower()
    if word.isdecimal() and len(word) < _MAX_POSITION_DIGITS:
        return int(word) - 1 if int(word) else NO_CLASS
    return {"first": 0, "last": -1}.get(word, text)


def class_tokens(index: int | None) -> list[str]:
    return ["-c", str(0 if index is None else index + 1)]


def print_losses(step: Applied) -> None:
    from algorithms.filters.losses import step_losses

    for note in step_losses(step):
        print(f"pukeko: {step.scheme.name}: {note}", file=sys.stderr)


COMMON_FLAGS = (FILTER, WORKING, OVERVIEW, READ)  # of every family
IGNORING_FLAGS = (
    Flag("-t", "FILE", N_("The data")),
    Flag("-c", "POSITION", N_("Leave this class out")),
    Flag("--ignore", "RANGE", N_("Leave these attributes out")),
)


def ignoring_tokens(request: Request) -> list[str]:
    return ["--ignore", format_range(request.ignored)] if request.ignored else []
