"""ZeroR's model, which other schemes fall back on when they have nothing to learn from."""

from dataclasses import dataclass

import numpy as np

from algorithms.classifiers.base import ClassifierModel
from algorithms.core.arrays import Floats, ordered_sum
from algorithms.core.formats import shortest
from algorithms.data.dataset import Dataset
from algorithms.stats.describe import label_weights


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
