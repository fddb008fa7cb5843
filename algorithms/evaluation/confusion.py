"""The figures that come from a confusion matrix, with actual classes down."""

import math
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Floats, divided


class Outcomes(NamedTuple):
    """For each class against the rest."""

    true_positives: Floats
    false_positives: Floats
    false_negatives: Floats
    true_negatives: Floats

    @classmethod
    def of(cls, confusion: Floats) -> "Outcomes":
        hits = confusion.diagonal()
        wrong = confusion - np.diag(hits)
        alarms, misses = wrong.sum(axis=0), wrong.sum(axis=1)
        return cls(hits, alarms, misses, np.maximum(confusion.sum() - hits - alarms - misses, 0))

    @property
    def recall(self) -> Floats:
        return _ratio(self.true_positives, self.true_positives + self.false_negatives)

    @property
    def false_positive_rate(self) -> Floats:
        return _ratio(self.false_positives, self.false_positives + self.true_negatives)

    @property
    def precision(self) -> Floats:
        return _ratio(self.true_positives, self.true_positives + self.false_positives)

    @property
    def f_measure(self) -> Floats:
        both = self.precision + self.recall
        return np.where(both == 0, 0.0, _ratio(2 * self.precision * self.recall, both))

    @property
    def matthews(self) -> Floats:
        hits, alarms, misses, rest = self
        margins = (hits + alarms) * (hits + misses) * (rest + alarms) * (rest + misses)
        return _ratio(hits * rest - alarms * misses, np.sqrt(margins))


def agreements(confusion: Floats) -> tuple[float, float]:
    """The share of rows that agree, and the share that chance alone would give."""
    total = float(confusion.sum())
    if not total:
        return math.nan, math.nan
    chance = float(confusion.sum(axis=0) @ confusion.sum(axis=1))
    return float(confusion.trace()) / total, chance / (total * total)


def kappa(confusion: Floats) -> float:
    observed, chance = agreements(confusion)
    return 1.0 if chance >= 1 else (observed - chance) / (1 - chance)


def class_average(figures: Floats, confusion: Floats) -> float:
    """Weighted by each class's rows; classes without rows are left out."""
    sizes = confusion.sum(axis=1)
    present = sizes > 0
    return float(figures[present] @ sizes[present] / sizes.sum()) if present.any() else math.nan


def _ratio(above: Floats, below: Floats) -> Floats:
    return divided(above, below, otherwise=math.nan)
