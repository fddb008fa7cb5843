"""Filters that train a classifier: to add what it predicts, or to drop the rows it gets wrong."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.rules.zero_r import ZeroR
from algorithms.core import progress
from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import N_, Message
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import Fold, cut_folds, stratified
from algorithms.filters.base import Filter, FittedFilter
from algorithms.filters.columns import NewColumn, inserted
from algorithms.filters.options import position, unused_name
from algorithms.filters.rows.base import RowFilter
from algorithms.schemes.accepts import ANYTHING, NOMINAL, NUMERIC, Accepts
from algorithms.schemes.options import Option
from algorithms.stats.probability import likeliest

_Learner = Annotated[
    Classifier, Option("-W", "classifier", N_("The scheme that makes the predictions"), common=True)
]
_WITH_A_CLASS = Accepts(inputs=ANYTHING, target=NOMINAL | NUMERIC)


def _predicted(target: Attribute, distributions: Floats) -> Floats:
    """As cells of the class: missing where a row is left unclassified."""
    if not target.is_nominal:
        return distributions[:, 0]
    best = likeliest(distributions)
    return np.where(best < 0, np.nan, best)


@dataclass(frozen=True, kw_only=True)
class AddClassification(Filter):
    """Appends a classifier's predictions, probabilities or errors as attributes."""

    summary = N_("Train a classifier, and add its predictions as attributes.")
    help = N_(
        "Set at least one of the outputs. The predictions are for the rows that it learnt from, "
        "so they look better than they would on new rows."
    )
    accepts = _WITH_A_CLASS

    classifier: _Learner = field(default_factory=ZeroR)
    classification: Annotated[
        bool,
        Option("-classification", "outputClassification", N_("Add the prediction"), common=True),
    ] = False
    remove_class: Annotated[
        bool, Option("-remove-old-class", "removeOldClass", N_("Remove the actual class"))
    ] = False
    distribution: Annotated[
        bool,
        Option(
            "-distribution", "outputDistribution", N_("Add each class's probability"), common=True
        ),
    ] = False
    error: Annotated[
        bool,
        Option(
            "-error",
            "outputErrorFlag",
            N_("Add whether the prediction is wrong, or for a number, by how much"),
            common=True,
        ),
    ] = False

    def check(self, data: Dataset) -> None:
        super().check(data)
        self.classifier.checked(data)

    def train(self, data: Dataset) -> FittedFilter:
        outputs = self.classification, self.distribution, self.error, self.remove_class
        return Predictions(data.header, self.classifier.fit(data), *outputs)


@dataclass(frozen=True, eq=False)
class Predictions(FittedFilter, tag="addclassification/1"):
    model: ClassifierModel
    classification: bool
    distribution: bool
    error: bool
    remove_class: bool

    @property
    def reads(self) -> Iterable[int]:
        return map(self.header.index_of, self.model.header.names)

    def transform(self, data: Dataset) -> Dataset:
        data = data.with_class(self.header.class_index)
        rest = data.without_class() if self.remove_class else data
        new = [(replace(x, name=unused_name(x.name, rest.names)), y) for x, y in self._new(data)]
        made = inserted(rest, len(rest.names), new)
        return (
            made.with_class(len(rest.names)) if self.remove_class and self.classification else made
        )

    def text(self) -> str:
        return self.model.text()

    def _new(self, data: Dataset) -> Iterable[NewColumn]:
        target, rows = data.class_attribute, data.select(self.model.header.names)
        # So that no model can see the answer of the row that it predicts.
        hidden = rows.with_column(rows.index_of(target.name), target, np.full(len(rows), np.nan))
        distributions = self.model.distributions(hidden)
        predicted = _predicted(target, distributions)
        if self.classification:
            yield replace(target, name="classification", identifier=False), predicted
        if self.distribution:
            names = [f"distribution_{label}" for label in target.labels] or ["distribution"]
            yield from zip(map(Attribute, names), distributions.T, strict=True)
        if self.error and target.is_nominal:
            wrong = np.where(np.isnan(data.target), np.nan, predicted != data.target)
            yield Attribute.nominal("error", ("no", "yes")), wrong
        elif self.error:
            yield Attribute("error"), predicted - data.target


@dataclass(frozen=True, kw_only=True)
class RemoveMisclassified(RowFilter):
    """Removes the rows that a classifier gets wrong, and trains again (John, 1995)."""

    summary = N_("Remove the rows that a classifier gets wrong.")
    help = N_(
        "It trains again on the rest until nothing more is wrong. The hard rows are then gone, "
        "which flatters any later test: for a fair one, put it inside FilteredClassifier."
    )
    accepts = _WITH_A_CLASS

    classifier: _Learner = field(default_factory=ZeroR)
    class_index: Annotated[
        int,
        Option("-C", "classIndex", N_("The attribute to predict, from 0, or -1 for the class")),
    ] = -1
    folds: Annotated[
        int,
        Option("-F", "numFolds", N_("The folds to predict by, or 0 to test on the training rows")),
    ] = 0
    threshold: Annotated[
        float,
        Option("-T", "threshold", N_("The largest error in a number that is right"), at_least=0),
    ] = 0.1
    most_rounds: Annotated[
        int, Option("-I", "maxIterations", N_("The most rounds, or 0 for no limit"), common=True)
    ] = 0
    invert: Annotated[bool, Option("-V", "invert", N_("Keep only the rows that are wrong"))] = False

    def check(self, data: Dataset) -> None:
        super().check(data)
        self.classifier.checked(self._with_target(data))

    def rows(self, data: Dataset) -> Indices:
        data = self.classifier.prepared(self._with_target(data))
        run = self.classifier.fold_runner(data)
        kept = np.arange(len(data), dtype=np.int32)
        removed = [kept[:0]]
        for number in count(1):
            if len(kept) < max(self.folds, self.classifier.accepts.min_rows, 1):
                break
            progress.report(Message("Round {number}", number=number), None)
            if self.folds > 1:
                kept = stratified(data, kept, self.folds)
            folds = cut_folds(kept, self.folds) if self.folds > 1 else [Fold(kept, kept)]
            spread = np.concatenate([run(*fold) for fold in folds])
            gaps = np.abs(_predicted(data.class_attribute, spread) - data.target[kept])
            right = gaps <= (0 if data.class_attribute.is_nominal else self.threshold)
            removed.append(kept[~right])
            kept = kept[right]
            if right.all() or number == self.most_rounds:
                break
        return np.concatenate(removed) if self.invert else kept

    def _with_target(self, data: Dataset) -> Dataset:
        if self.class_index < 0:
            return data
        return data.with_class(position(data, str(self.class_index + 1)))
