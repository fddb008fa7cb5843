"""A tab's controls, apart from its option line, as the workspace keeps them."""

from dataclasses import dataclass, field

from algorithms.core.stored import Stored
from algorithms.evaluation.costs import Costs
from algorithms.evaluation.modes import (
    ClassesToClusters,
    CrossValidation,
    Mode,
    PercentageSplit,
    SuppliedSet,
    TrainingSet,
)

MODE_KEYS: dict[type[Mode], str] = {
    TrainingSet: "training",
    SuppliedSet: "supplied",
    CrossValidation: "folds",
    PercentageSplit: "split",
    ClassesToClusters: "classes",
}
MOST_FOLDS = 10**6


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
        if not (2 <= self.folds <= MOST_FOLDS and 0 < self.percent < 100):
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
