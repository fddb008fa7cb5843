"""The figures that judge a classifier's predictions."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.core.arrays import Flags, Floats, Indices, frozen, frozen_indices, ratio
from algorithms.core.kernels import kernel
from algorithms.core.parallel import parallel_map
from algorithms.core.stored import Stored
from algorithms.data.identifiers import left_out_notes
from algorithms.evaluation import confusion
from algorithms.evaluation.costs import Costs
from algorithms.evaluation.curves import threshold_curve
from algorithms.evaluation.predictions import Predictions
from algorithms.stats.contingency import cross_table
from algorithms.stats.correlation import correlation
from algorithms.views.plot import Curve


@dataclass(frozen=True, eq=False)
class Evaluation(Stored, tag="evaluation.scores/1"):
    """Counts are sums of row weights, pooled over the folds. Shares run from 0 to 1."""

    predictions: Predictions
    costs: Costs | None = None

    def __str__(self) -> str:
        from algorithms.evaluation.report import evaluation_text

        notes = left_out_notes(self.predictions.data.without_identifiers())
        return "".join(f"{note}\n" for note in notes) + evaluation_text(self)

    @cached_property
    def total(self) -> float:
        return self._weight_of(self.predictions.labelled)

    @property
    def unknown(self) -> float:
        """Rows with no class to check against."""
        return self._weight_of(~self.predictions.labelled)

    @cached_property
    def unclassified(self) -> float:
        return self._weight_of(self.predictions.labelled & ~self._judged)

    @cached_property
    def confusion(self) -> Floats:
        given, classes = self.predictions, self.predictions.data.class_count
        actual, predicted = given.actual[self._judged], given.predicted[self._judged]
        return cross_table(actual, predicted, (classes, classes), given.weights[self._judged])

    @property
    def correct(self) -> float:
        return float(self.confusion.trace())

    @property
    def incorrect(self) -> float:
        return float((self.confusion - np.diag(self.confusion.diagonal())).sum())

    @property
    def accuracy(self) -> float:
        return ratio(self.correct, self.total)

    @property
    def kappa(self) -> float:
        return confusion.kappa(self.confusion)

    @property
    def total_cost(self) -> float:
        """An unclassified row costs the most that its class can."""
        costs, given = np.array(self.costs), self.predictions
        skipped = given.labelled & ~self._judged
        worst = costs.max(axis=1)[given.actual[skipped].astype(np.intp)]
        return float((self.confusion * costs).sum() + worst @ given.weights[skipped])

    @property
    def correlation(self) -> float:
        given, judged = self.predictions, self._judged
        return correlation(given.actual[judged], given.predicted[judged], given.weights[judged])

    @property
    def mean_absolute_error(self) -> float:
        return ratio(self._errors[0], self.total - self.unclassified)

    @property
    def root_mean_squared_error(self) -> float:
        return math.sqrt(ratio(self._errors[1], self.total - self.unclassified))

    @property
    def relative_absolute_error(self) -> float:
        return ratio(self.mean_absolute_error, ratio(self._errors[2], self.total))

    @property
    def root_relative_squared_error(self) -> float:
        return ratio(self.root_mean_squared_error, math.sqrt(ratio(self._errors[3], self.total)))

    @cached_property
    def curves(self) -> tuple[Curve, ...]:
        labels = self.predictions.data.class_attribute.labels
        return tuple(
            parallel_map(
                lambda index: threshold_curve(self.predictions, index, labels[index]),
                range(len(labels)),
            )
        )

    @cached_property
    def by_class(self) -> Floats:
        """Classes by TP rate, FP rate, precision, recall, F, MCC, ROC area and PRC area."""
        outcomes = confusion.Outcomes.of(self.confusion)
        return np.column_stack(
            [
                outcomes.recall,
                outcomes.false_positive_rate,
                outcomes.precision,
                outcomes.recall,
                outcomes.f_measure,
                outcomes.matthews,
                [curve.roc_area for curve in self.curves],
                [curve.prc_area for curve in self.curves],
            ]
        )

    @property
    def class_averages(self) -> list[float]:
        return [confusion.class_average(column, self.confusion) for column in self.by_class.T]

    @cached_property
    def _judged(self) -> Flags:
        return self.predictions.labelled & ~np.isnan(self.predictions.predicted)

    @cached_property
    def _errors(self) -> list[float]:
        given, sums = self.predictions, np.zeros(4)
        _add_errors(
            frozen(given.distributions),
            frozen(np.where(self._judged, given.actual, np.nan)),
            frozen(given.weights),
            frozen(given.priors),
            frozen_indices(np.repeat(np.arange(len(given.priors)), given.fold_sizes)),
            given.is_nominal,
            sums,
        )
        return [float(total) for total in sums]

    def _weight_of(self, rows: Flags) -> float:
        return float(self.predictions.weights[rows].sum())


@kernel(plain_below=20_000, checked=True)
def _add_errors(
    distributions: Floats,
    actual: Floats,
    weights: Floats,
    priors: Floats,
    folds: Indices,
    nominal: bool,
    sums: Floats,
) -> None:
    """Sum the absolute and squared errors of the predictions, and then those of the priors."""
    classes = distributions.shape[1]
    for row in range(len(actual)):
        if math.isnan(actual[row]):
            continue
        absolute = squared = prior_absolute = prior_squared = 0.0
        for column in range(classes):
            truth = (1.0 if actual[row] == column else 0.0) if nominal else actual[row]
            gap = distributions[row, column] - truth
            absolute += abs(gap)
            squared += gap * gap
            gap = priors[folds[row], column] - truth
            prior_absolute += abs(gap)
            prior_squared += gap * gap
        sums[0] += weights[row] * absolute / classes
        sums[1] += weights[row] * squared / classes
        sums[2] += weights[row] * prior_absolute / classes
        sums[3] += weights[row] * prior_squared / classes
