"""AttributeSelectedClassifier: choose attributes on the training rows alone, then learn."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from algorithms.classifiers.base import Classifier
from algorithms.classifiers.ensembles import (
    ANY_TABLE,
    BaseLearner,
    inner_steps,
    resampled_if_needed,
    unweighted,
)
from algorithms.classifiers.meta.filtered_classifier import FilteredModel
from algorithms.classifiers.trees.j48 import J48
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.schemes.scheme import Focus
from algorithms.selection.attribute_selection import (
    AttributeSelection,
    EvaluatorOption,
    FittedSelection,
    SearchOption,
)
from algorithms.selection.cfs import CfsSubsetEval
from algorithms.selection.searches import BestFirst
from algorithms.views.step import Step


@dataclass(frozen=True, kw_only=True)
class AttributeSelectedClassifier(Classifier):
    """AttributeSelection followed by `classifier`, both trained on the same rows."""

    summary = N_("Select attributes on the training rows alone, then train a learner on them.")
    help = N_(
        "Selecting on all the data before a cross-validation flatters the score. Here each fold "
        "makes its own selection."
    )
    accepts = ANY_TABLE
    focuses = ("node", "row")

    evaluator: EvaluatorOption = field(default_factory=CfsSubsetEval)
    search: SearchOption = field(default_factory=BestFirst)
    classifier: BaseLearner = field(default_factory=J48)

    @property
    def keeps_sparse(self) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        super().check(data)
        self._selector.check(unweighted(data))

    def train(self, data: Dataset) -> FilteredModel:
        selection = self._selector.train(resampled_if_needed(self.evaluator, data, JavaRandom(1)))
        heading = f"AttributeSelectedClassifier:\n\n{selection.text()}\n\nHeader of reduced data:"
        inner = self.classifier.fit(self._rows(selection.transform(data)))
        return FilteredModel(data.header, inner, selection, heading)

    def working(self, data: Dataset, model: FilteredModel, focus: Focus) -> Iterator[Step]:
        if focus.node is None and focus.row is None and isinstance(model.filter, FittedSelection):
            rows = resampled_if_needed(self.evaluator, data, JavaRandom(1))
            yield from self._selector.working(rows, model.filter, Focus())
        yield from inner_steps(self.classifier, self._rows(model.seen(data)), model, data, focus)

    @property
    def _selector(self) -> AttributeSelection:
        return AttributeSelection(evaluator=self.evaluator, search=self.search)

    def _rows(self, reduced: Dataset) -> Dataset:
        return resampled_if_needed(self.classifier, reduced, JavaRandom(1))
