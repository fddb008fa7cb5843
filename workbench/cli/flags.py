"""The general flags of `pukeko run`, which belong to a family and not to one scheme."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.data.loading import load
from algorithms.data.reading import AUTOMATIC
from algorithms.filters.base import Filter
from algorithms.filters.preparing import NO_CLASS, ClassChoice, FilterStep, Prepared, prepare
from algorithms.schemes.command_line import parse_tokens, split_line
from algorithms.schemes.options import Option, Setting

_Number = TypeVar("_Number", int, float)
_LONGEST_POSITION = 12


@dataclass(frozen=True)
class Flag:
    flag: str
    value: str  # what follows it in the help, or "" for a switch
    help: str


WORKING = Flag("--working", "", N_("Show the calculation, step by step"))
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


class Given(dict[str, str]):
    """The general flags on one command line, with their values."""

    def __init__(self, values: Mapping[str, list[str]]) -> None:
        super().__init__({flag: given[-1] for flag, given in values.items()})
        self._all = values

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
            from workbench.cli.reading_flags import ReadingParser, choices_of

            choices = choices_of(
                ReadingParser("convert", "").parse_args(split_line(self[READ.flag]))
            )
        data = load(self[flag], choices)
        filters: list[FilterStep] = []
        for line in self._all.get(FILTER.flag, []):
            scheme, own = parse_tokens(split_line(line), "filter", {"-c": 1})
            assert isinstance(scheme, Filter)
            filters.append((scheme, Given(own).class_choice(data)))
        return prepare(data, filters, self.class_choice(data))

    def class_choice(self, opened: Dataset) -> ClassChoice:
        """What `-c` says: a name, a position, or 0 for no class."""
        text = self.get("-c")
        if text is None or (text in opened.names and not text.isdecimal()):
            return text
        word = text.strip().lower()
        if word.isdecimal() and len(word) < _LONGEST_POSITION:
            return int(word) - 1 if int(word) else NO_CLASS
        return {"first": 0, "last": -1}.get(word, text)

    def chosen_class(self, data: Dataset) -> int | None:
        """The class of prepared data, for a scheme that has none unless `-c` gives one."""
        return data.class_index if "-c" in self else None
