"""The figures of a confusion matrix, and the ROC and precision-recall curves of one class."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Flags, Floats, divided
from algorithms.core.messages import Translatable
from algorithms.evaluation.predictions import Predictions
from algorithms.views.plot import Curve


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


_MOST_POINTS = 2_000


def threshold_curve(
    predictions: Predictions, positive: int, name: Translatable, *, thinned: bool = True
) -> Curve:
    """One class against the rest. The areas are exact; a long curve is then thinned."""
    scores, is_hit = predictions.distributions[:, positive], predictions.actual == positive
    weights = predictions.weights if predictions.data.is_weighted else None
    if not (known := predictions.labelled).all():
        scores, is_hit = scores[known], is_hit[known]
        weights = None if weights is None else weights[known]
    thresholds, hits, alarms = _counts_above(scores, is_hit, weights)
    areas = _areas(hits, alarms)
    if thinned and len(thresholds) > _MOST_POINTS:
        kept = np.linspace(0, len(thresholds) - 1, _MOST_POINTS).round().astype(np.intp)
        thresholds, hits, alarms = thresholds[kept], hits[kept], alarms[kept]
    return Curve(name, thresholds, hits, alarms, *areas, positive)


def roc_area(scores: Floats, is_hit: Flags, weights: Floats | None) -> float:
    return _areas(*_counts_above(scores, is_hit, weights)[1:])[0]


def _counts_above(
    scores: Floats, is_hit: Flags, weights: Floats | None
) -> tuple[Floats, Floats, Floats]:
    """Each distinct score, descending, with the hits and false alarms at or above it."""
    if weights is None:
        # Probabilities order as their bits do, so one plain sort carries the flag in the last bit.
        packed = (scores + 0.0).view(np.uint64) << np.uint64(1) | is_hit
        packed.sort()
        scores = (packed >> np.uint64(1)).view(np.float64)[::-1]
        hit_weights: NDArray[Any] = (packed & np.uint64(1))[::-1]
    else:
        order = np.argsort(scores)[::-1]
        scores, weights = scores[order], weights[order]
        hit_weights = weights * is_hit[order]
    ends = np.flatnonzero(np.append(scores[1:] != scores[:-1], True)[: len(scores)])
    hits = np.cumsum(hit_weights)[ends].astype(np.float64)
    alarms = ends + 1 - hits if weights is None else np.cumsum(weights - hit_weights)[ends]
    return scores[ends], hits, alarms


def _areas(hits: Floats, alarms: Floats) -> tuple[float, float]:
    if not len(hits) or not hits[-1]:
        return math.nan, math.nan
    new_hits = np.diff(hits, prepend=0.0)
    rising = np.flatnonzero(new_hits)
    new_hits, hits_there, alarms_there = new_hits[rising], hits[rising], alarms[rising]
    prc_area = (new_hits * hits_there / (hits_there + alarms_there)).sum() / hits[-1]
    if not alarms[-1]:
        return math.nan, float(prc_area)
    alarms_before = np.where(rising > 0, alarms[rising - 1], 0.0)
    beaten = alarms[-1] - (alarms_there + alarms_before) / 2
    return float((new_hits * beaten).sum() / (hits[-1] * alarms[-1])), float(prc_area)
