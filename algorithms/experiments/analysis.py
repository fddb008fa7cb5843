"""Comparing schemes by the corrected resampled t-test (Nadeau and Bengio, 2003)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import fixed, to_decimals
from algorithms.core.messages import Message, PukekoError
from algorithms.data.identifiers import left_out_notes
from algorithms.data.notes import about
from algorithms.experiments.outcome import Outcome
from algorithms.experiments.plan import TESTED, TRAINED, Measure
from algorithms.stats.describe import KnownValues
from algorithms.views.printing import grid_lines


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


MARKS = {1: "v", 0: " ", -1: "*"}
_LONGEST_HEADING = 16


@dataclass(frozen=True, eq=False)
class Analysis:
    """Each scheme tested against the one numbered `base`, on one measure of an outcome."""

    outcome: Outcome
    measure: Measure = Measure.CORRECT
    base: int = 0
    significance: float = 0.05

    def __post_init__(self) -> None:
        check_test(len(self.outcome.experiment.schemes), self.base, self.significance)

    @property
    def tables(self) -> list[str]:
        return [subject.name for subject in self.outcome.experiment.tables]

    @cached_property
    def schemes(self) -> list[str]:
        names = self.outcome.experiment.scheme_titles
        return [f"({number}) {name}" for number, name in enumerate(names, 1)]

    @property
    def order(self) -> list[int]:
        """The schemes, with the base first."""
        return sorted(range(len(self.schemes)), key=lambda scheme: scheme != self.base)

    @cached_property
    def moments(self) -> Floats:
        """Tables by schemes by the mean and the deviation."""
        cells = self.outcome.figures[..., self.measure.place]
        return np.array([[mean_and_deviation(cell.ravel()) for cell in row] for row in cells])

    def test(self, table: int, scheme: int, base: int | None = None) -> PairedTest:
        against = self.base if base is None else base
        return PairedTest.of(self.outcome, table, scheme, against, self.measure)

    @cached_property
    def wins(self) -> Indices:
        """For each scheme, down, the tables on which it is significantly better than another."""
        wins = np.zeros((len(self.schemes),) * 2, dtype=np.int32)
        for one, other in combinations(range(len(wins)), 2):
            for table in range(len(self.tables)):
                if direction := self.test(table, one, other).direction(self.significance):
                    better = (direction < 0) == self.measure.lower_is_better
                    wins[(one, other) if better else (other, one)] += 1
        return wins

    def cell(self, table: int, scheme: int) -> str:
        """The mean, its deviation and Weka's mark."""
        mean, deviation = self.moments[table, scheme]
        if math.isnan(mean):
            return "?  "
        small = self.measure not in (Measure.CORRECT, Measure.RAE) and abs(mean) < 1e3
        decimals = 4 if small else 2
        spread = "" if math.isnan(deviation) else f"({fixed(deviation, decimals)})"
        mark = MARKS[self.test(table, scheme).direction(self.significance)]
        return f"{fixed(mean, decimals)}{spread} {mark}"

    def tally(self, scheme: int) -> str:
        """The tables on which its figure is higher than the base's, no different, and lower."""
        tests = [self.test(table, scheme) for table in range(len(self.tables))]
        found = [test.direction(self.significance) for test in tests if len(test.differences)]
        return "({}/{}/{})".format(*map(found.count, MARKS))

    def text(self) -> str:
        return "\n".join(self._lines()) + "\n"

    __str__ = text

    def _lines(self) -> Iterator[str]:
        yield "Tester:     corrected resampled t-test"
        yield f"Analysing:  {self.measure.value}"
        yield f"Datasets:   {len(self.tables)}\nResultsets: {len(self.schemes)}"
        yield f"Confidence: {to_decimals(self.significance)} (two tailed)\n"
        rows = [["Dataset", "", *(self.schemes[each][:_LONGEST_HEADING] for each in self.order)]]
        for table, name in enumerate(self.tables):
            count = np.isfinite(self.outcome.scores(table, self.base, self.measure.place)).sum()
            rows.append([name, f"({count})", *(self.cell(table, each) for each in self.order)])
        rows.append(["", "", "(v/ /*)", *map(self.tally, self.order[1:])])
        for row in rows:
            row.insert(3, "|")
        heading, *body, foot = grid_lines(rows, 1)
        rule = "-" * len(foot)
        yield from (heading, rule, *body, rule, foot, "", "Key:", *self.schemes, "")
        yield str(Message("v is significantly higher than the first column, and * is lower."))
        for subject in self.outcome.experiment.tables:
            notes = left_out_notes(subject.data.without_identifiers())
            yield from map(str, about(subject.name, notes))
        for failure in self.outcome.failures:
            scheme, name = self.schemes[failure.scheme], self.tables[failure.table]
            yield "\n" + str(
                Message(
                    "{scheme} failed on {table}: {cause}",
                    scheme=scheme,
                    table=name,
                    cause=failure.cause,
                )
            )
        for cell in self.outcome.unconverged:
            names = {"scheme": self.schemes[cell.scheme], "table": self.tables[cell.table]}
            yield "\n" + str(Message("{scheme} on {table}: {note}", note=cell.cause, **names))


def check_test(schemes: int, base: int, significance: float) -> None:
    if not 0 <= base < schemes:
        raise PukekoError(Message("The test base must be from 1 to {count}.", count=schemes))
    if not 0 < significance < 1:
        raise PukekoError(Message("The significance must be above 0 and below 1."))
