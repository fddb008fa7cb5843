"""Threshold curves, and the areas under them."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Flags, Floats
from algorithms.core.messages import Translatable
from algorithms.evaluation.predictions import Predictions
from algorithms.views.plot import Curve

_MOST_POINTS = 2_000


def threshold_curve(predictions: Predictions, positive: int, name: Translatable) -> Curve:
    """One class against the rest. The areas are exact; a long curve is then thinned."""
    scores, is_hit = predictions.distributions[:, positive], predictions.actual == positive
    weights = predictions.weights if predictions.data.is_weighted else None
    if not (known := predictions.labelled).all():
        scores, is_hit = scores[known], is_hit[known]
        weights = None if weights is None else weights[known]
    thresholds, hits, alarms = _counts_above(scores, is_hit, weights)
    roc_area, prc_area = _areas(hits, alarms)
    if len(thresholds) > _MOST_POINTS:
        kept = np.linspace(0, len(thresholds) - 1, _MOST_POINTS).round().astype(np.intp)
        thresholds, hits, alarms = thresholds[kept], hits[kept], alarms[kept]
    return Curve(name, thresholds, hits, alarms, roc_area, prc_area, positive)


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
