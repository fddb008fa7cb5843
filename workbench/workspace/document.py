"""What a workspace holds. Each change makes a new one, so a save in progress is never disturbed."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from algorithms.core.formats import shortened
from algorithms.core.messages import Message
from algorithms.core.stored import Stored
from algorithms.data.dataset import Dataset
from algorithms.data.reading import ReadChoices
from algorithms.evaluation.costs import Costs
from algorithms.evaluation.modes import (
    ClassesToClusters,
    CrossValidation,
    Mode,
    PercentageSplit,
    SuppliedSet,
    TrainingSet,
)
from algorithms.filters.base import Applied
from algorithms.filters.history import with_chosen_class
from algorithms.runs.base import Result
from workbench.workspace.draft import Draft

MODE_KEYS: dict[type[Mode], str] = {
    TrainingSet: "training",
    SuppliedSet: "supplied",
    CrossValidation: "folds",
    PercentageSplit: "split",
    ClassesToClusters: "classes",
}
MAX_FOLDS = 10**6


@dataclass(frozen=True)
class ModeSettings(Stored):
    """The chosen test mode, and the values of the others too."""

    kind: str = ""  # one of MODE_KEYS, or empty for the tab's usual mode
    folds: int = 10
    percent: float = 66.0
    seed: int = 1
    preserve_order: bool = False
    test_set: SuppliedSet | None = None
    test_path: str = ""

    def __post_init__(self) -> None:
        if not (2 <= self.folds <= MAX_FOLDS and 0 < self.percent < 100):
            raise ValueError("the folds or the split are out of range")
        if not -(2**31) <= self.seed < 2**31:
            raise ValueError("the seed must fit in 32 bits")


@dataclass(frozen=True)
class TabSettings(Stored):
    modes: ModeSettings = field(default_factory=ModeSettings)
    ignored: tuple[str, ...] = ()  # attributes of the table in use
    show_predictions: bool = False
    costs: Costs | None = None
    cost_labels: tuple[str, ...] = ()  # the class labels that the costs were given for

    def costs_for(self, labels: tuple[str, ...]) -> Costs | None:
        fits = self.costs and {len(self.costs), *map(len, self.costs)} == {len(labels)}
        return self.costs if fits and labels == self.cost_labels else None


@dataclass(frozen=True, eq=False)
class TableSource(Stored):
    """A table as it was opened. Pasted and typed tables have no path."""

    data: Dataset
    name: str
    path: str = ""
    choices: ReadChoices | None = None  # set where the user changed how the file is read
    notes: tuple[Message, ...] = ()


@dataclass(frozen=True, eq=False)
class DataHistory(Stored):
    """A table and its steps, of which the first `done` are in force and the rest can be redone."""

    source: TableSource
    steps: tuple[Applied, ...] = ()
    done: int = 0
    class_name: str | None = None  # as the user chose it: None for the last column, "" for none

    @property
    def applied(self) -> tuple[Applied, ...]:
        return self.steps[: self.done]

    @cached_property
    def data(self) -> Dataset:
        data = self.applied[-1].after if self.done else self.source.data
        return with_chosen_class(data, self.class_name)

    @property
    def holds_work(self) -> bool:
        """Whether opening the file again would not bring it all back."""
        return bool(self.steps) or not self.source.path

    def with_step(self, step: Applied) -> "DataHistory":
        return replace(self, steps=(*self.applied, step), done=self.done + 1)


@dataclass(frozen=True, eq=False)
class Run(Stored):
    """A result in a tab's list, with where its data came from."""

    number: int
    tab: str
    result: Result
    source: TableSource | None
    finished: str  # ISO date and time
    test_path: str = ""
    note: str = ""

    @property
    def data_name(self) -> str:
        return self.source.name if self.source else self.result.request.data_name

    @property
    def key(self) -> str:
        """A deleted run's number is given out again, so its time is part of this."""
        return f"{self.number}@{self.finished}"


@dataclass(frozen=True, eq=False)
class Workspace(Stored):
    tables: tuple[DataHistory, ...] = ()  # the one in use comes first
    runs: tuple[Run, ...] = ()
    notes: str = ""
    commands: dict[str, str] = field(default_factory=dict)  # each option line, by its name
    # What was typed in practice: for each working, the text of each answer by its place.
    answers: dict[str, dict[str, str]] = field(default_factory=dict)
    settings: dict[str, TabSettings] = field(default_factory=dict)  # by the name of the tab
    paths_key: str = ""  # under which the computer that saved it keeps the folders of its files
    report: Draft = field(default_factory=Draft)

    @property
    def table(self) -> DataHistory | None:
        return self.tables[0] if self.tables else None

    @property
    def holds_work(self) -> bool:
        own = self.runs or self.notes or self.answers or self.report.holds_work
        return bool(own) or any(table.holds_work for table in self.tables)

    def with_table(self, table: DataHistory) -> "Workspace":
        """Put a table in use. Others stay if work was done on them."""
        others = (t for t in self.tables if t.source is not table.source and t.holds_work)
        settings = self.settings
        if not self.table or self.table.source is not table.source:
            settings = {tab: replace(each, ignored=()) for tab, each in settings.items()}
        return replace(self, tables=(table, *others), settings=settings)


def run_name(run: Run) -> str:
    return f"{run.number}. {shortened(str(run.result.request.title), 80)}"


def with_step_count(name: str, steps: int) -> str:
    """How a list tells a filtered table from the one that was opened."""
    return f"{name} +{steps}" if steps else name
