"""ROC and precision-recall curves as a Plot, and the counts at one threshold."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arrays import ratio
from algorithms.core.messages import Message
from algorithms.views.plot import Axis, Curve, Layer, Line, Plot, Points, ThresholdCurves

_MAX_CURVE_POINTS = 3000
_UNIT = (-0.02, 1.02)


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

    @property
    def false_positive_rate(self) -> float:
        return ratio(self.false_positives, self.false_positives + self.true_negatives)

    def place(self, is_roc: bool) -> tuple[float, float]:
        return (self.false_positive_rate, self.recall) if is_roc else (self.recall, self.precision)


def curve_points(curve: Curve, is_roc: bool) -> tuple[Any, Any, Any]:
    """x, y and threshold, thinned to what a screen can show."""
    count = len(curve.thresholds)
    evenly = np.linspace(0, count - 1, min(count, _MAX_CURVE_POINTS))
    kept = np.unique(evenly.round().astype(np.intp))
    tp, fp = curve.true_positives[kept], curve.false_positives[kept]
    with np.errstate(all="ignore"):
        recall = tp / tp[-1:]
        x, y = (fp / fp[-1:], recall) if is_roc else (recall, tp / (tp + fp))
    return x, y, curve.thresholds[kept]


def curves_plot(view: ThresholdCurves, is_roc: bool, threshold: float | None = None) -> Plot:
    layers: list[Layer] = [Line(np.arange(2.0), np.arange(2.0), dashed=True, colour=-1)] * is_roc
    for curve in view.curves:
        x, y, _thresholds = curve_points(curve, is_roc)
        if is_roc:
            x, y = np.append(0, x), np.append(0, y)
        area = curve.roc_area if is_roc else curve.prc_area
        name = Message("{name} (area {area})", name=curve.name, area=area)
        layers.append(Line(x, y, filled=len(view.curves) == 1, name=name, colour=curve.colour))
        if threshold is not None:
            x, y = np.array([OperatingPoint.at(curve, threshold).place(is_roc)]).T
            layers.append(Points(x, y, texts=(f"{threshold:.4g}",), colour=curve.colour))
    names = (Message("False positive rate"), Message("True positive rate"))
    across, up = names if is_roc else (Message("Recall"), Message("Precision"))
    return Plot(view.title, Axis(across, limits=_UNIT), Axis(up, limits=_UNIT), tuple(layers))
