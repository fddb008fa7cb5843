"""ZeroR: the baseline that ignores every attribute. Schemes with nothing to learn from use it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.core.arrays import Floats, ordered_sum
from algorithms.core.formats import readable, shortest
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import ANYTHING, NOMINAL, NUMERIC, Accepts
from algorithms.schemes.scheme import Focus
from algorithms.stats.describe import label_weights
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table


@dataclass(frozen=True, eq=False)
class ZeroRModel(ClassifierModel, tag="zeror/1"):
    prediction: Floats  # the smoothed class shares, or the mean alone

    def distributions(self, data: Dataset) -> Floats:
        return np.tile(self.prediction, (len(data), 1))

    @property
    def answer(self) -> str | float:
        target = self.header.class_attribute
        return target.labels[self.prediction.argmax()] if target.is_nominal else self.prediction[0]

    def text(self) -> str:
        answer = self.answer if isinstance(self.answer, str) else shortest(self.answer)
        return f"ZeroR predicts class value: {answer}"


def fit_baseline(data: Dataset) -> ZeroRModel:
    if data.class_attribute.is_nominal:
        smoothed = class_weights(data) + 1
        return ZeroRModel(data.header, smoothed / smoothed.sum())
    total, weight = target_sums(data)
    return ZeroRModel(data.header, np.array([total / weight if weight else 0.0]))


def class_weights(data: Dataset) -> Floats:
    return label_weights(data, data.index_of(data.class_attribute.name))


def target_sums(data: Dataset) -> tuple[float, float]:
    """Σ wy and Σ w, over the rows whose class is known."""
    known = ~np.isnan(data.target)
    return ordered_sum(data.target[known] * data.weights[known]), ordered_sum(data.weights[known])


@dataclass(frozen=True, kw_only=True)
class ZeroR(Classifier):
    """Predicts the commonest class, or the mean of a numeric one."""

    summary = N_("Always predict the commonest class, or the mean.")
    help = N_("The baseline: a model that cannot beat ZeroR has learned nothing from the inputs.")
    accepts = Accepts(inputs=ANYTHING, target=NOMINAL | NUMERIC)

    @property
    def keeps_sparse(self) -> bool:
        return True

    def train(self, data: Dataset) -> ZeroRModel:
        return fit_baseline(data)

    def working(self, data: Dataset, model: ZeroRModel, focus: Focus) -> Iterator[Step]:
        figures = (NamedValue(Message("Prediction"), model.answer),)
        if data.class_attribute.is_nominal:
            columns = (data.class_attribute.labels, class_weights(data))
            table = Table("", (Message("Class"), Message("Rows")), columns)
            yield Step(
                Message("The commonest class is {name}.", name=model.answer),
                tables=(table,),
                given=(table,),
                figures=figures,
                question=Message("Which class is the commonest?"),
            )
        else:
            total, weight = map(readable, target_sums(data))
            yield Step(
                Message("Predict the mean of {name}.", name=data.class_attribute.name),
                formulas=(f"{total} / {weight} = {readable(model.prediction[0])}",),
                figures=figures,
            )
