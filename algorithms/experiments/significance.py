"""The corrected resampled t-test (Nadeau and Bengio, 2003)."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.experiments.outcome import Outcome
from algorithms.experiments.plan import TESTED, TRAINED, Measure
from algorithms.stats.describe import KnownValues


@dataclass(frozen=True)
class PairedTest:
    """Folds share training rows, so the plain t-test would find differences too readily."""

    differences: Floats  # for each fold that both schemes scored
    ratio: float  # of test rows to training rows

    @classmethod
    def of(
        cls, outcome: Outcome, table: int, scheme: int, base: int, measure: Measure
    ) -> "PairedTest":
        one, other = (outcome.scores(table, each, measure.place) for each in (scheme, base))
        both = np.isfinite(one) & np.isfinite(other)
        tested, trained = (outcome.scores(table, base, i)[both].sum() for i in (TESTED, TRAINED))
        return cls(one[both] - other[both], float(tested / trained) if both.any() else math.nan)

    @cached_property
    def mean(self) -> float:
        return mean_and_deviation(self.differences)[0]

    @cached_property
    def variance(self) -> float:
        return mean_and_deviation(self.differences)[1] ** 2

    @cached_property
    def t(self) -> float:
        if len(self.differences) < 2:
            return math.nan
        error = math.sqrt((1 / len(self.differences) + self.ratio) * self.variance)
        if not error:
            return math.copysign(math.inf, self.mean) if self.mean else 0.0
        return self.mean / error

    @cached_property
    def p(self) -> float:
        """Two-sided."""
        from scipy.special import stdtr

        return float(2 * stdtr(len(self.differences) - 1, -abs(self.t)))

    def direction(self, significance: float) -> int:
        """1 if the scheme's figure is significantly higher than the base's, -1 if lower, else 0."""
        return int(math.copysign(1, self.mean)) if self.p < significance else 0


def mean_and_deviation(scores: Floats) -> tuple[float, float]:
    known = KnownValues(scores[np.isfinite(scores)])
    mean = known.mean if known.weight else math.nan
    return mean, known.deviation if known.weight > 1 else math.nan
