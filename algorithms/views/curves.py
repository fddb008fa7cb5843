"""What happens to one class's hits and false alarms as the threshold moves."""

from dataclasses import dataclass

from algorithms.core.arrays import Floats
from algorithms.core.messages import Translatable
from algorithms.core.stored import Stored
from algorithms.views.base import View


@dataclass(frozen=True, eq=False)
class Curve(Stored, tag="view.curve/1"):
    """The weight called positive at each threshold, descending. The last point has every row."""

    name: Translatable
    thresholds: Floats
    true_positives: Floats
    false_positives: Floats
    roc_area: float
    prc_area: float
    colour: int = 0


@dataclass(frozen=True, eq=False)
class ThresholdCurves(View, tag="view.threshold-curves/1"):
    """ROC and precision-recall curves with a threshold to drag; several when comparing models."""

    curves: tuple[Curve, ...]
