"""ZeroR: the baseline that ignores every attribute."""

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
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table


@dataclass(frozen=True, eq=False)
class Baseline(ClassifierModel, tag="zeror/1"):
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


@dataclass(frozen=True, kw_only=True)
class ZeroR(Classifier):
    summary = N_("Always predict the commonest class, or the mean.")
    help = N_("The baseline: a model that cannot beat ZeroR has learned nothing from the inputs.")
    accepts = Accepts(inputs=ANYTHING, target=NOMINAL | NUMERIC)

    def train(self, data: Dataset) -> Baseline:
        if data.class_attribute.is_nominal:
            smoothed = class_weights(data) + 1
            return Baseline(data.header, smoothed / smoothed.sum())
        total, weight = _sums(data)
        return Baseline(data.header, np.array([total / weight if weight else 0.0]))

    def working(self, data: Dataset, model: Baseline, focus: Focus) -> Iterator[Step]:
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
            total, weight = map(readable, _sums(data))
            yield Step(
                Message("Predict the mean of {name}.", name=data.class_attribute.name),
                formulas=(f"{total} / {weight} = {readable(model.prediction[0])}",),
                figures=figures,
            )


def class_weights(data: Dataset) -> Floats:
    known = ~np.isnan(data.target)
    classes = data.target[known].astype(np.intp)
    return np.bincount(classes, data.weights[known], data.class_count).astype(np.float64)


def _sums(data: Dataset) -> tuple[float, float]:
    known = ~np.isnan(data.target)
    return ordered_sum(data.target[known] * data.weights[known]), ordered_sum(data.weights[known])
