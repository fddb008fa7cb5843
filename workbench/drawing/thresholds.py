"""A curve's points, and what happens at one threshold."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.messages import Message
from algorithms.views.plot import Axis, Curve, Layer, Line, Plot, Points, ThresholdCurves

_MOST_POINTS = 3000
_UNIT = (-0.02, 1.02)


@dataclass(frozen=True)
class Outcome:
    """The weight in each cell when rows that reach a threshold are called positive."""

    true_positives: float
    false_positives: float
    false_negatives: float
    true_negatives: float

    @classmethod
    def at(cls, curve: Curve, threshold: float) -> "Outcome":
        reached = np.count_nonzero(curve.thresholds >= threshold)
        hits, alarms = curve.true_positives, curve.false_positives
        hit, alarm = (float(counts[:reached][-1:].sum()) for counts in (hits, alarms))
        return cls(hit, alarm, float(hits[-1:].sum()) - hit, float(alarms[-1:].sum()) - alarm)

    @property
    def recall(self) -> float:
        return _share(self.true_positives, self.false_negatives)

    @property
    def precision(self) -> float:
        return _share(self.true_positives, self.false_positives)

    @property
    def false_positive_rate(self) -> float:
        return _share(self.false_positives, self.true_negatives)

    def place(self, is_roc: bool) -> tuple[float, float]:
        return (self.false_positive_rate, self.recall) if is_roc else (self.recall, self.precision)


def curve_points(curve: Curve, is_roc: bool) -> tuple[Any, Any, Any]:
    """x, y and threshold, thinned to what a screen can show."""
    count = len(curve.thresholds)
    kept = np.unique(np.linspace(0, count - 1, min(count, _MOST_POINTS)).round().astype(np.intp))
    hits, alarms = curve.true_positives[kept], curve.false_positives[kept]
    with np.errstate(all="ignore"):
        recall = hits / hits[-1:]
        x, y = (alarms / alarms[-1:], recall) if is_roc else (recall, hits / (hits + alarms))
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
            x, y = np.array([Outcome.at(curve, threshold).place(is_roc)]).T
            layers.append(Points(x, y, texts=(f"{threshold:.4g}",), colour=curve.colour))
    names = (Message("False positive rate"), Message("True positive rate"))
    across, up = names if is_roc else (Message("Recall"), Message("Precision"))
    return Plot(view.title, Axis(across, limits=_UNIT), Axis(up, limits=_UNIT), tuple(layers))


def _share(part: float, rest: float) -> float:
    return part / (part + rest) if part + rest else float("nan")
