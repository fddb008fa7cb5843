"""What every classifier and its model can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Floats, Indices
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular, as_dataset
from algorithms.data.matching import conform
from algorithms.schemes.accepts import NOMINAL, Accepts
from algorithms.schemes.fixes import inner_schemes, trained
from algorithms.schemes.scheme import Model, Scheme
from algorithms.stats.probability import likeliest
from algorithms.views.hierarchy import Tree

# Takes a fold's training rows, in order, and its test rows; returns the test rows' distributions.
FoldRunner: TypeAlias = Callable[[Indices, Indices], Floats]


@dataclass(frozen=True, eq=False)
class ClassifierModel(Model, ABC):
    """What a classifier learns. A subclass defines `distributions`, and usually `text`."""

    @abstractmethod
    def distributions(self, data: Dataset) -> Floats:
        """Rows by classes, for rows in the training layout; one column for a numeric class.

        All zeros, or NaN for a number, leaves a row unclassified.
        """

    def diagram(self) -> Tree | None:
        """Its Tree view, if it is a tree. This needs no training rows."""
        return None

    def path(self, row: Dataset) -> tuple[int, ...]:
        """The nodes of its Tree view that one row passes through."""
        return ()

    def probabilities(self, rows: Tabular) -> Floats:
        """`distributions` for any table that has the training columns, matched by name."""
        return self.distributions(conform(as_dataset(rows), self.header))

    def predict(self, rows: Tabular) -> NDArray[Any]:
        """The predicted label (None if unclassified) or number of each row."""
        target, spread = self.header.class_attribute, self.probabilities(rows)
        if not target.is_nominal:
            return spread[:, 0]
        return np.array([*target.labels, None], dtype=object)[likeliest(spread)]


@dataclass(frozen=True, kw_only=True)
class Classifier(Scheme, ABC):
    """A scheme that predicts a label or a number. A subclass defines `train`."""

    family = "classifier"
    accepts = Accepts(target=NOMINAL)

    @property
    def may_differ_from_weka(self) -> bool:
        """Whether its figures can differ from Weka's with these options. A result then says so."""
        return False

    def may_differ_on(self, data: Dataset) -> bool:
        """The same, for a learner that follows Weka on some tables only."""
        return self.may_differ_from_weka

    def differing_from_weka(self, data: Dataset) -> list[str]:
        """The names of the learners that may: this one, and those inside it."""
        inner = (each for *_, each in inner_schemes(self) if isinstance(each, Classifier))
        names = [name for each in inner for name in each.differing_from_weka(data)]
        return list(dict.fromkeys([self.name] * self.may_differ_on(data) + names))

    @property
    def passes_rows_to(self) -> tuple["Classifier", ...]:
        """The learners inside it that get its rows with their weights."""
        return ()

    def fit(self, table: Tabular) -> ClassifierModel:
        """Learn to predict the table's class, or its last column if none is set."""
        return trained(self, table, self.train)

    @abstractmethod
    def train(self, data: Dataset) -> ClassifierModel:
        """Learn from checked data. Some rows, or in a fold all, may have an unknown class."""

    def fold_runner(self, data: Dataset) -> FoldRunner:
        """Override this to share work between folds, such as sorting. Threads call the runner."""
        return lambda train, test: self.train(data.take(train)).distributions(data.take(test))
