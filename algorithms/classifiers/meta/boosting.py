"""What the boosters share: a model that grows in rounds, and training on the same rows again."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.ensembles import (
    Wrapper,
    error_of,
    error_plot,
    members_view,
    numbered,
    scored_rows,
)
from algorithms.classifiers.trees.decision_stump import DecisionStump
from algorithms.classifiers.trees.engine.sorted_table import SortedTable
from algorithms.classifiers.trees.learner import TreeLearner
from algorithms.core.arrays import Floats, ordered_sum
from algorithms.core.messages import N_, Message
from algorithms.core.tie_order import weka_order
from algorithms.data.dataset import Dataset
from algorithms.schemes.options import Option
from algorithms.views.base import View

Trainer: TypeAlias = Callable[[Any, Dataset], ClassifierModel]
WeightThreshold: TypeAlias = Annotated[
    int,
    Option(
        "-P",
        "weightThreshold",
        N_("Train on the heaviest rows that hold this percentage of the weight"),
        at_least=1,
    ),
]
Resample: TypeAlias = Annotated[
    bool, Option("-Q", "useResampling", N_("Draw rows by weight, in place of weighting them"))
]
SHRINKAGE_HELP = N_("The share of each model’s answer that is added")


@dataclass(frozen=True, eq=False)
class StagedModel(ClassifierModel, ABC):
    members: tuple[ClassifierModel, ...]

    @abstractmethod
    def stages(self, data: Dataset) -> Iterator[Floats]:
        """The `distributions` after each round."""

    def views(self, data: Dataset) -> list[View]:
        if not self.members:
            return []
        rows = scored_rows(data)
        errors = [error_of(answers, rows) for answers in self.stages(rows)]
        return [
            error_plot(data, {Message("Training rows"): errors}),
            members_view(self.members, numbered(len(self.members))),
        ]


@dataclass(frozen=True, kw_only=True)
class Booster(Wrapper, ABC):
    """A subclass declares the option `rounds`."""

    ignored_flags = {"-resume": 0}
    if TYPE_CHECKING:
        rounds: int = 10

    @property
    def may_differ_from_weka(self) -> bool:
        """In a tree's small nodes, rounding chooses among tests that are equally good."""
        return not isinstance(self.classifier, DecisionStump)

    @abstractmethod
    def start(self, data: Dataset) -> ClassifierModel:
        """The model before the first round."""

    @abstractmethod
    def train(self, data: Dataset) -> StagedModel: ...


def trainer(learner: Classifier, rows: Dataset, same_rows: bool = True) -> Trainer:
    """Where only the weights or a numeric class change between rounds, a tree sorts just once."""
    if not isinstance(learner, TreeLearner) or not same_rows:
        return lambda scheme, given: scheme.train(given)
    table = learner.sorted_table(rows)
    return lambda scheme, given: scheme.learn(_sorted_alike(table, given), table.all_rows)


def heaviest(rows: Dataset, percent: int) -> Dataset:
    """The heaviest rows that hold more than this share of the weight, with any that tie."""
    if percent >= 100:
        return rows
    order = weka_order(rows.weights)[::-1]
    weights = rows.weights[order]
    enough = np.cumsum(weights)[:-1] > ordered_sum(rows.weights) * (percent / 100)
    ends = np.flatnonzero(enough & (weights[:-1] != weights[1:]))
    return rows.take(order[: ends[0] + 1] if len(ends) else order)


def member_outputs(member: ClassifierModel, data: Dataset) -> Floats:
    """A regression's answers, with 0 where it has none."""
    outputs = member.distributions(data)[:, 0]
    return np.where(np.isnan(outputs), 0.0, outputs)


def _sorted_alike(table: SortedTable, rows: Dataset) -> SortedTable:
    if table.is_nominal:
        return table.weighted(rows.weights)
    changed, targets = copy(table), SortedTable(rows.only_class())
    changed.data, changed.usable, changed.variance = rows, targets.usable, targets.variance
    changed.origin, changed.unit = targets.origin, targets.unit
    changed.columns = table.columns._replace(targets=targets.columns.targets)
    return changed
