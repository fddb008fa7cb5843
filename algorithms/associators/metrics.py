"""How good a rule is. Each formula keeps Weka's shape, since its last bit orders tied rules."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from algorithms.core.arrays import Flags, Floats, Indices
from algorithms.core.messages import N_
from algorithms.core.stored import Choice, Stored


class RuleMetric(Choice):
    CONFIDENCE = "0", N_("Confidence")
    LIFT = "1", N_("Lift")
    LEVERAGE = "2", N_("Leverage")
    CONVICTION = "3", N_("Conviction")


@dataclass(frozen=True, eq=False)
class RuleCounts(Stored, tag="apriori.rule-counts/1"):
    """For each rule, how many rows hold its premise, its consequence, and both."""

    premise: Indices
    consequence: Indices
    both: Indices
    rows: int

    def take(self, rules: Indices | Flags | slice) -> "RuleCounts":
        return RuleCounts(self.premise[rules], self.consequence[rules], self.both[rules], self.rows)

    def metric(self, metric: RuleMetric) -> Floats:
        values: Floats = getattr(self, metric.name.lower())
        return values

    @property
    def support(self) -> Floats:
        return np.divide(self.both, self.rows)

    @property
    def confidence(self) -> Floats:
        return np.divide(self.both, self.premise)

    @property
    def lift(self) -> Floats:
        return np.divide(self.confidence, self.consequence / self.rows)

    @property
    def leverage(self) -> Floats:
        return self.support - (self.premise / self.rows) * (self.consequence / self.rows)

    @property
    def conviction(self) -> Floats:
        """Weka's, which adds one to the misses and so is always finite."""
        return np.divide(self._expected_misses, self.premise - self.both + 1)

    @property
    def textbook_conviction(self) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.asarray(np.divide(self._expected_misses, self.premise - self.both))

    def significant(self, level: float) -> Flags:
        """Whether the chi-squared test of premise against consequence has p at most `level`."""
        rows, premise, consequence = self.rows, self.premise * 1.0, self.consequence * 1.0
        margins = premise * (rows - premise) * consequence * (rows - consequence)
        excess = self.both * float(rows) - premise * consequence
        chi_squared = rows * excess**2 / np.maximum(margins, 1)
        critical = NormalDist().inv_cdf(min(level, 1) / 2) ** 2 if level / 2 > 0 else np.inf
        return np.asarray(np.greater_equal(chi_squared, critical))

    @property
    def _expected_misses(self) -> Floats:
        return np.divide(self.premise * (float(self.rows) - self.consequence), self.rows)
