"""The figures that judge a classifier's predictions, and Weka's text of them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from string import ascii_lowercase

import numpy as np

from algorithms.core.arrays import (
    Flags,
    Floats,
    Indices,
    Matrix,
    distinct,
    frozen,
    frozen_indices,
    ratio,
)
from algorithms.core.formats import aligned, fixed, rounded
from algorithms.core.kernels import kernel
from algorithms.core.parallel import parallel_map
from algorithms.core.stored import Stored
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import left_out_notes
from algorithms.evaluation.costs import Costs
from algorithms.evaluation.metrics import Outcomes, class_average, kappa, threshold_curve
from algorithms.evaluation.predictions import Predictions, prior_of
from algorithms.stats.contingency import cross_table
from algorithms.stats.correlation import correlation
from algorithms.views.plot import Curve
from algorithms.views.printing import pad_left


@dataclass(frozen=True, eq=False)
class Evaluation(Stored, tag="evaluation.scores/1"):
    """Counts are sums of row weights, pooled over the folds. Shares run from 0 to 1."""

    predictions: Predictions
    costs: Costs | None = None

    def __str__(self) -> str:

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
        return kappa(self.confusion)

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
        outcomes = Outcomes.of(self.confusion)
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
        return [class_average(column, self.confusion) for column in self.by_class.T]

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


@kernel(checked=True)
def _add_errors(
    distributions: Matrix[Floats],
    actual: Floats,
    weights: Floats,
    priors: Matrix[Floats],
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


CLASS_COLUMNS = {
    "TP Rate": 9,
    "FP Rate": 9,
    "Precision": 11,
    "Recall": 9,
    "F-Measure": 11,
    "MCC": 9,
    "ROC Area": 10,
    "PRC Area": 10,
}


def evaluation_text(
    evaluation: Evaluation, heading: str = "Summary", *, by_class: bool = True, gap: str = "\n"
) -> str:
    parts = [f"=== {heading} ===\n\n" + "".join(f"{line}\n" for line in summary_lines(evaluation))]
    if evaluation.predictions.is_nominal:
        labels = evaluation.predictions.data.class_attribute.labels
        if by_class:
            parts.append("=== Detailed Accuracy By Class ===\n\n" + _class_table(evaluation))
        parts.append("=== Confusion Matrix ===\n\n" + confusion_text(evaluation.confusion, labels))
    return gap.join(parts)


def summary_lines(scores: Evaluation) -> Iterator[str]:
    def line(label: str, value: float, unit: str = "") -> str:
        return f"{label:<35}{aligned(value, 12, 4)}{unit}"

    def count(label: str, value: float) -> str:
        return line(label, value, f"     {aligned(100 * value / scores.total, 12, 4)} %")

    if scores.total > 0:
        if scores.predictions.is_nominal:
            yield count("Correctly Classified Instances", scores.correct)
            yield count("Incorrectly Classified Instances", scores.incorrect)
            yield line("Kappa statistic", scores.kappa)
            if scores.costs:
                yield line("Total Cost", scores.total_cost)
                yield line("Average Cost", scores.total_cost / scores.total)
        else:
            yield line("Correlation coefficient", scores.correlation)
        yield line("Mean absolute error", scores.mean_absolute_error)
        yield line("Root mean squared error", scores.root_mean_squared_error)
        yield line("Relative absolute error", 100 * scores.relative_absolute_error, " %")
        yield line("Root relative squared error", 100 * scores.root_relative_squared_error, " %")
    if scores.unclassified > 0:
        yield count("UnClassified Instances", scores.unclassified)
    yield line("Total Number of Instances", scores.total)
    if scores.unknown > 0:
        yield line("Ignored Class Unknown Instances".ljust(43), scores.unknown)


def _class_table(scores: Evaluation) -> str:
    def line(start: str, cells: Sequence[str], end: str) -> str:
        return f"{start:<17}{''.join(map(str.ljust, cells, CLASS_COLUMNS.values()))}{end}\n"

    def spelled(figures: Floats | list[float]) -> list[str]:
        return ["?" if math.isnan(figure) else fixed(figure) for figure in figures]

    labels = scores.predictions.data.class_attribute.labels
    rows = (
        line("", spelled(row), label) for row, label in zip(scores.by_class, labels, strict=True)
    )
    average = line("Weighted Avg.", spelled(scores.class_averages), "")
    return "".join([line("", list(CLASS_COLUMNS), "Class"), *rows, average])


def confusion_text(counts: Floats, labels: Sequence[str]) -> str:
    fractional = bool((counts - np.rint(counts) >= 0.01).any())
    digits = math.log(max(counts.max(initial=0), 1)) / math.log(10) + 3 * fractional
    width = 1 + max(int(digits), int(math.log(max(len(labels), 1)) / math.log(26)))
    letters = [_letters(index).rjust(width) for index in range(len(labels))]
    spellings = {count: aligned(count, width, 2 * fractional) for count in distinct(counts)}
    if fractional:
        heading = "".join(f" {name.strip():>{width - 3}}   " for name in letters)
    else:
        heading = "".join(f" {name}" for name in letters)
    lines = [f"{heading}   <-- classified as\n"]
    for row, name, label in zip(counts.tolist(), letters, labels, strict=True):
        lines.append(f" {' '.join(spellings[count] for count in row)} | {name} = {label}\n")
    return "".join(lines)


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + ascii_lowercase[index % 26]


def costs_text(costs: Costs) -> str:
    width = max(len(rounded(cost, 2)) for row in costs for cost in row)
    return "".join("".join(f" {rounded(cost, 2):>{width}}" for cost in row) + "\n" for row in costs)


def prediction_lines(
    predictions: Predictions,
    attributes: Sequence[int] = (),
    *,
    distribution: bool = False,
    limit: int | None = None,
) -> Iterator[str]:
    """A line for each tested row, numbered within its fold, with the chosen attributes' values."""
    data = predictions.data
    shown = [column for column in attributes if column != data.class_index]

    def bracketed(texts: Iterator[str]) -> str:
        return f"({','.join(texts)})" if shown else ""

    last = "distribution" if distribution else "prediction"
    heading = f"error {last}" if predictions.is_nominal else "     error"
    names = bracketed(data.names[column] for column in shown)
    yield f"    inst#     actual  predicted {heading} {names}".rstrip()
    numbers = chain.from_iterable(range(1, size + 1) for size in predictions.fold_sizes)
    for place, number in enumerate(islice(numbers, limit)):
        row = predictions.rows[place]
        values = bracketed(data.attributes[i].text(data.columns[i][row]) for i in shown)
        if predictions.is_nominal:
            yield f"{number:>9} {_class_cells(predictions, place, distribution)} {values}"
        else:
            yield f"{number:>9} {_number_cells(predictions, place)} {values}"
    if limit is not None and len(predictions.rows) > limit:
        yield f"... and {len(predictions.rows) - limit} more, in the Predictions table"


def _class_cells(predictions: Predictions, place: int, distribution: bool) -> str:
    labels = predictions.data.class_attribute.labels
    actual, predicted = predictions.actual[place], predictions.predicted[place]
    shares = predictions.distributions[place]

    def named(value: float, unknown: str) -> str:
        text = unknown if math.isnan(value) else f"{int(value) + 1}:{labels[int(value)]}"
        return pad_left(text, 10)

    if math.isnan(predicted):
        certainty = "?"
    elif distribution:
        best = int(predicted)
        certainty = ",".join("*" * (i == best) + rounded(p, 3) for i, p in enumerate(shares))
    else:
        certainty = rounded(shares[int(predicted)], 3)
    mark = "+" if abs(actual - predicted) > 0 else " "
    return f"{named(actual, '1:?')} {named(predicted, '?')}   {mark}   {certainty}"


def _number_cells(predictions: Predictions, place: int) -> str:
    actual, predicted = predictions.actual[place], predictions.predicted[place]
    values = (actual, predicted, predicted - actual)
    return " ".join("?".rjust(10) if math.isnan(x) else aligned(x, 10, 3) for x in values)


def out_of_bag_summary(data: Dataset, answers: Floats) -> str:
    """Weka's summary, over the rows that some bag left out."""
    answered = answers.any(axis=1) if data.class_attribute.is_nominal else ~np.isnan(answers[:, 0])
    rows = np.flatnonzero(answered).astype(np.int32)
    tested = Predictions(data, rows, answers[rows], (len(rows),), prior_of(data)[None, :])
    return "".join(f"{line}\n" for line in summary_lines(Evaluation(tested)))
