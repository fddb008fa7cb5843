"""Cost/benefit analysis: what it costs to call the rows above each score threshold the target."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.core.arrays import Floats, divided
from algorithms.core.formats import abbreviated, exact
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.evaluation.costs import Costs
from algorithms.evaluation.metrics import threshold_curve
from algorithms.evaluation.scores import Evaluation
from algorithms.views.plot import Curve
from algorithms.views.table import Table

TITLE = Message("Cost/Benefit analysis")
EQUAL_COSTS: Costs = ((0.0, 1.0), (1.0, 0.0))
_ROUNDING = 1e-12
MAX_DECIMALS = 15
_COLUMNS = (
    N_("% of population"),
    N_("% of target"),
    N_("Score threshold"),
    N_("Lift"),
    N_("Cost/Benefit"),
    N_("Random"),
    N_("Correct (%)"),
)


@dataclass(frozen=True, eq=False)
class CostBenefit:
    """Each array has an item for each threshold, descending. The first chooses no row.

    `costs` has the actual class down and the predicted across, with the target first.
    """

    curve: Curve
    costs: Costs = EQUAL_COSTS
    is_benefit: bool = False  # whether the matrix holds gains, so that more is better
    total: float | None = None  # the size of the population to scale the sums to

    def __post_init__(self) -> None:
        if [len(row) for row in self.costs] != [2, 2]:
            raise PukekoError(
                Message("Give two rows of two costs, with the target first: [0 1; 5 0].")
            )

    @classmethod
    def of(
        cls, evaluation: Evaluation, target: str | int = 0, costs: Costs | None = None
    ) -> "CostBenefit":
        """For one class against the rest.

        Args:
            evaluation: Of a nominal class.
            target: A label, or its position from 0.
            costs: By default the evaluation's own if there are two classes, or else 1 a mistake.
        """
        predictions = evaluation.predictions
        if not (predictions.is_nominal and evaluation.total):
            raise PukekoError(Message("Cost/Benefit analysis needs test rows of a nominal class."))
        labels = predictions.data.class_attribute.labels
        if target not in (labels if isinstance(target, str) else range(len(labels))):
            raise PukekoError(
                Message(
                    "The class has no label “{label}”. It has: {labels}.",
                    label=str(target),
                    labels=abbreviated(labels, 10),
                )
            )
        code = labels.index(target) if isinstance(target, str) else target
        if costs is None and evaluation.costs and len(labels) == 2:
            order = (code, 1 - code)
            costs = tuple(tuple(evaluation.costs[i][j] for j in order) for i in order)
        curve = threshold_curve(predictions, code, labels[code], thinned=False)
        return cls(curve, costs or EQUAL_COSTS)

    @cached_property
    def thresholds(self) -> Floats:
        return np.append(np.inf, self.curve.thresholds)

    @cached_property
    def _chosen(self) -> tuple[Floats, Floats]:
        """The weight of the targets that are chosen, and of the others."""
        return np.append(0.0, self.curve.true_positives), np.append(0.0, self.curve.false_positives)

    @property
    def tested(self) -> float:
        return float(sum(each[-1] for each in self._chosen))

    @cached_property
    def population(self) -> Floats:
        """The percentage of all rows that is chosen."""
        return np.asarray(100 * np.add(*self._chosen) / self.tested)

    @cached_property
    def target(self) -> Floats:
        """The percentage of the target's rows that is chosen: the recall."""
        hits = self._chosen[0]
        return divided(100 * hits, np.full(len(hits), hits[-1]), otherwise=np.nan)

    @cached_property
    def lift(self) -> Floats:
        return divided(self.target, self.population, otherwise=np.nan)

    @cached_property
    def cost(self) -> Floats:
        (hit, miss), (alarm, rejection) = self.costs
        hits, alarms = self._chosen
        sums = hit * hits + miss * (hits[-1] - hits) + alarm * alarms
        return np.asarray((sums + rejection * (alarms[-1] - alarms)) * self._scale)

    @cached_property
    def random(self) -> Floats:
        """The cost of choosing as many rows at random."""
        return np.asarray(self.cost[0] + (self.cost[-1] - self.cost[0]) * self.population / 100)

    @property
    def best(self) -> int:
        """The place of the least cost, or the greatest benefit. Of equals, the fewest rows."""
        losses = -self.cost if self.is_benefit else self.cost
        return int(np.argmax(losses <= losses.min() + _ROUNDING * np.abs(losses).max()))

    def at_threshold(self, score: float) -> int:
        return int(np.count_nonzero(self.curve.thresholds >= score))

    def stated_threshold(self, place: int) -> float:
        """With four decimals, or as many more as it takes to choose the same rows."""
        score = float(self.thresholds[place])
        for decimals in range(4, MAX_DECIMALS + 1) if place else ():
            for stated in (round(score, decimals), math.floor(score * 10**decimals) / 10**decimals):
                if self.at_threshold(stated) == place:
                    return stated
        return score

    def threshold_text(self, place: int) -> str:
        return exact(self.stated_threshold(place)) if place else "> 1"

    def at_population(self, percent: float) -> int:
        """The nearest place: rows with the same score are chosen together."""
        return int(np.abs(self.population - percent).argmin())

    def at_target(self, percent: float) -> int:
        """The fewest rows that come nearest to this share of the target."""
        return int(np.abs(np.nan_to_num(self.target) - percent).argmin())

    def confusion(self, place: int) -> Floats:
        """Actual down and predicted across, with the target first."""
        return np.multiply([[x[place], x[-1] - x[place]] for x in self._chosen], self._scale)

    def accuracy(self, place: int) -> float:
        counts = self.confusion(place)
        return float(100 * counts.trace() / counts.sum())

    def gain(self, place: int) -> float:
        """How much better than choosing at random."""
        saved = float(self.random[place] - self.cost[place])
        return round(-saved if self.is_benefit else saved, 9)

    def table(self) -> Table:
        """Each tenth of the population, and the best threshold, which is marked."""
        places = sorted({self.best, *map(self.at_population, range(0, 101, 10))})
        shares = self.population[places], self.target[places]
        sums = (each[places] for each in (self.lift, self.cost, self.random))
        accuracies = np.array(list(map(self.accuracy, places)))
        return Table(
            Message("{title}: {name}", title=TITLE, name=self.curve.name),
            tuple(map(Message, _COLUMNS)),
            (*shares, tuple(map(self.threshold_text, places)), *sums, accuracies),
            marked=(places.index(self.best),),
        )

    @property
    def _scale(self) -> float:
        return self.total / self.tested if self.total else 1.0
