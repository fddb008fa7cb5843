"""A threshold curve of any kind as a Plot, and the counts at one threshold."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arrays import ratio
from algorithms.core.messages import N_, Message
from algorithms.core.stored import Choice
from algorithms.views.plot import Axis, Curve, Layer, Line, Plot, Points, ThresholdCurves

_MAX_CURVE_POINTS = 3000
_UNIT, _PERCENT = (-0.02, 1.02), (-2.0, 102.0)
_COST_PLACES = np.linspace(0, 1, 201)


class CurveKind(Choice):
    ROC = "roc", "ROC"
    PRECISION_RECALL = "precision-recall", N_("Precision-recall")
    GAINS = "gains", N_("Gains chart")
    LIFT = "lift", N_("Lift chart")
    COST = "cost", N_("Cost curve")


_POPULATION = Axis(Message("% of population"), limits=_PERCENT)
# The axes of each, and the corners of the line that needs no model.
_FRAMES: dict[CurveKind, tuple[Axis, Axis, list[tuple[float, float]]]] = {
    CurveKind.ROC: (
        Axis(Message("False positive rate"), limits=_UNIT),
        Axis(Message("True positive rate"), limits=_UNIT),
        [(0.0, 0.0), (1.0, 1.0)],
    ),
    CurveKind.PRECISION_RECALL: (
        Axis(Message("Recall"), limits=_UNIT),
        Axis(Message("Precision"), limits=_UNIT),
        [],
    ),
    CurveKind.GAINS: (
        _POPULATION,
        Axis(Message("% of target"), limits=_PERCENT),
        [(0.0, 0.0), (100.0, 100.0)],
    ),
    CurveKind.LIFT: (_POPULATION, Axis(Message("Lift")), [(0.0, 1.0), (100.0, 1.0)]),
    CurveKind.COST: (
        Axis(Message("Probability cost function"), limits=_UNIT),
        Axis(Message("Normalized expected cost"), limits=(-0.01, 0.51)),
        [(0.0, 0.0), (0.5, 0.5), (1.0, 0.0)],
    ),
}


@dataclass(frozen=True)
class OperatingPoint:
    """The weight in each cell when rows that reach a threshold are called positive."""

    true_positives: float
    false_positives: float
    false_negatives: float
    true_negatives: float

    @classmethod
    def at(cls, curve: Curve, threshold: float) -> "OperatingPoint":
        reached = np.count_nonzero(curve.thresholds >= threshold)
        counts = curve.true_positives, curve.false_positives
        tp, fp = (float(running[:reached][-1:].sum()) for running in counts)
        positives, negatives = (float(running[-1:].sum()) for running in counts)
        return cls(tp, fp, positives - tp, negatives - fp)

    @property
    def recall(self) -> float:
        return ratio(self.true_positives, self.true_positives + self.false_negatives)

    @property
    def precision(self) -> float:
        return ratio(self.true_positives, self.true_positives + self.false_positives)


def spread_places(count: int) -> Any:
    """As many of the places of a curve as a screen can show, with both ends."""
    evenly = np.linspace(0, count - 1, min(count, _MAX_CURVE_POINTS))
    return np.unique(evenly.round().astype(np.intp))


def curve_points(curve: Curve, kind: CurveKind) -> tuple[Any, Any, Any]:
    """x, y and threshold, thinned to what a screen can show."""
    kept = spread_places(len(curve.thresholds))
    thresholds = curve.thresholds[kept]
    tp, fp = curve.true_positives[kept], curve.false_positives[kept]
    if kind is not CurveKind.COST:
        return *_coordinates(kind, tp, fp, tp[-1:], fp[-1:]), thresholds
    costs = _expected_costs(curve, np.append(0, tp), np.append(0, fp))
    return _COST_PLACES, costs.min(axis=0), np.append(1.0, thresholds)[costs.argmin(axis=0)]


def place_at(curve: Curve, kind: CurveKind, threshold: float) -> tuple[float, float]:
    """Among cost curves a threshold is a straight line. Its place is nearest the lowest curve."""
    point = OperatingPoint.at(curve, threshold)
    tp, fp = np.array([[point.true_positives], [point.false_positives]])
    if kind is not CurveKind.COST:
        x, y = _coordinates(kind, tp, fp, tp + point.false_negatives, fp + point.true_negatives)
        return float(x[0]), float(y[0])
    line = _expected_costs(curve, tp, fp)[0]
    gaps = np.nan_to_num(line - curve_points(curve, kind)[1])
    nearest = np.flatnonzero(gaps <= gaps.min() + 1e-12)
    middle = nearest[len(nearest) // 2]
    return float(_COST_PLACES[middle]), float(line[middle])


def _coordinates(kind: CurveKind, tp: Any, fp: Any, positives: Any, negatives: Any) -> Any:
    with np.errstate(all="ignore"):
        recall, chosen = tp / positives, (tp + fp) / (positives + negatives)
        return {
            CurveKind.ROC: (fp / negatives, recall),
            CurveKind.PRECISION_RECALL: (recall, tp / (tp + fp)),
            CurveKind.GAINS: (100 * chosen, 100 * recall),
            CurveKind.LIFT: (100 * chosen, recall / chosen),
        }[kind]


def _expected_costs(curve: Curve, tp: Any, fp: Any) -> Any:
    """Thresholds by probability costs (Drummond and Holte, 2006)."""
    with np.errstate(all="ignore"):
        misses = 1 - tp / curve.true_positives[-1:].sum()
        alarms = fp / curve.false_positives[-1:].sum()
    return np.outer(misses, _COST_PLACES) + np.outer(alarms, 1 - _COST_PLACES)


def curves_plot(
    view: ThresholdCurves, kind: CurveKind = CurveKind.ROC, threshold: float | None = None
) -> Plot:
    across, up, chance = _FRAMES[kind]
    x, y = np.array(chance).reshape(-1, 2).T
    layers: list[Layer] = [Line(x, y, dashed=True, colour=-1)] if chance else []
    for curve in view.curves:
        x, y, _thresholds = curve_points(curve, kind)
        if kind in (CurveKind.ROC, CurveKind.GAINS):
            x, y = np.append(0, x), np.append(0, y)
        area = {CurveKind.ROC: curve.roc_area, CurveKind.PRECISION_RECALL: curve.prc_area}.get(kind)
        name = curve.name
        if area is not None:
            name = Message("{name} (area {area})", name=name, area=area)
        filled = len(view.curves) == 1 and area is not None
        layers.append(Line(x, y, filled=filled, name=name, colour=curve.colour))
        if threshold is not None:
            x, y = np.array([place_at(curve, kind, threshold)]).T
            layers.append(Points(x, y, texts=(f"{threshold:.4g}",), colour=curve.colour))
    return Plot(view.title, across, up, tuple(layers))
