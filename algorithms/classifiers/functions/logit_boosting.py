"""LogitBoost's step, and its use with simple regressions (Landwehr, Hall and Frank, 2005).

SimpleLogistic runs it once, and LMT at every node. A model is its `coefficients`: for each
class a slope for each input, and then the intercept.
"""

import math
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from algorithms.core import progress
from algorithms.core.arrays import Floats, Indices, Matrix, ordered_sum
from algorithms.core.formats import aligned
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_, Message
from algorithms.core.tie_order import quicksort
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import cut_folds, stratified
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Scheme
from algorithms.stats.probability import softmax

MAX_RESPONSE = 3.0
MAX_ITERATIONS = 100_000
FOLDS = 5
_CELLS_PER_CALL = 20_000_000


class LogitStep(NamedTuple):
    """The rows of one round. Each class is fitted to its `responses`, with its `weights`."""

    classes: Indices
    row_weights: Floats
    scores: Matrix[Floats]  # classes by rows, as are the next two
    responses: Matrix[Floats]
    weights: Matrix[Floats]

    @classmethod
    def of(cls, classes: Indices, row_weights: Floats, scores: Floats) -> "LogitStep":
        scores = np.ascontiguousarray(scores)
        return cls(classes, row_weights, scores, np.empty(scores.shape), np.empty(scores.shape))


class Examples(NamedTuple):
    """Labelled rows, with their inputs as numbers."""

    points: Floats  # rows by inputs
    labels: Dataset  # only the class

    def take(self, rows: Indices) -> "Examples":
        return Examples(self.points[rows], self.labels.take(rows))


class Lines(NamedTuple):
    """A model while it is boosted on some rows."""

    points: Matrix[Floats]
    step: LogitStep
    coefficients: Matrix[Floats]
    trimming: float
    fits: Matrix[Floats]  # classes by the input, slope and intercept of this iteration's line
    sums: Matrix[Floats]  # by inputs: the mean, the spread, and the product with the response
    order: Indices  # of the rows
    keys: Floats  # these two are for sorting by weight
    pending: Indices

    def boost(self, iterations: int) -> int:
        """Return how many were made: fewer if some class can be fitted no further."""
        done, size = 0, max(1, _CELLS_PER_CALL // max(self.points.size * len(self.fits), 1))
        while done < iterations:
            wanted = min(size, iterations - done)
            done += (made := _boost(self, wanted))
            if made < wanted:
                break
        return done


@dataclass(frozen=True, kw_only=True)
class LineBoosting(Scheme):
    """The options of SimpleLogistic and LMT that choose the number of iterations."""

    on_probabilities: Annotated[
        bool,
        Option(
            "-P",
            "errorOnProbabilities",
            N_("Choose the iterations by the error of the probabilities, not by the mistakes"),
        ),
    ] = False
    trimming: Annotated[
        float,
        Option(
            "-W",
            "weightTrimBeta",
            N_("Leave out the lightest rows that hold this share of the weight"),
            at_least=0,
            below=1,
        ),
    ] = 0.0
    use_aic: Annotated[
        bool, Option("-A", "useAIC", N_("Choose the iterations by AIC, without cross-validation"))
    ] = False

    def lines(self, rows: Examples, start: Floats | None = None) -> Lines:
        (count, inputs), classes = rows.points.shape, rows.labels.class_count
        start = np.zeros((classes, inputs + 1)) if start is None else start.copy()
        scores = linear_scores(start, rows.points)
        step = LogitStep.of(rows.labels.codes(0), rows.labels.weights, scores - scores.mean(axis=0))
        fits, sums = np.zeros((classes, 3)), np.zeros((3, inputs))
        order, pending = np.arange(count, dtype=np.int32), np.empty(2 * count + 4, dtype=np.int32)
        keys = np.empty(count)
        return Lines(rows.points, step, start, self.trimming, fits, sums, order, keys, pending)

    def cross_validated(
        self, rows: Examples, limit: int, patience: int, start: Floats | None = None
    ) -> Floats:
        """The mean error after 0, 1, 2, … iterations. Where one fold stops, the later ones do."""
        totals, order = np.zeros(limit + 1), np.arange(len(rows.points), dtype=np.int32)
        folds = min(FOLDS, len(order))
        parts = cut_folds(stratified(rows.labels, order, folds), folds) if folds > 1 else ()
        for place, (train, test) in enumerate(parts):
            progress.report(Message("Choosing the number of iterations"), place / folds)
            lines, tested = self.lines(rows.take(train), start), rows.take(test)
            limit = add_errors(lines, tested, totals[: limit + 1], patience, self.on_probabilities)
        return totals[: limit + 1] / folds if folds > 1 else totals[:1]

    def aic_curve(
        self, rows: Examples, limit: int, patience: int, start: Floats | None = None
    ) -> Floats:
        """Akaike's criterion after each iteration; NaN before the first."""
        lines, values, best = self.lines(rows, start), [math.nan], 1
        own = lines.step.classes, np.arange(len(rows.points))
        while len(values) <= min(limit, best + (patience or limit) + 2) and lines.boost(1):
            with np.errstate(divide="ignore"):
                likelihood = np.log(softmax(lines.step.scores.copy())[own]).sum()
            values.append(2 * (len(values) - float(likelihood)))
            best = len(values) - 1 if values[-1] < values[best] else best
        return np.array(values)


def best_count(curve: Floats) -> int:
    return int(np.where(np.isnan(curve), np.inf, curve).argmin())


def add_errors(
    lines: Lines, tested: Examples, totals: Floats, patience: int, on_probabilities: bool
) -> int:
    """Boost, adding the error after each iteration to `totals`; return how many were made."""
    classes, weights = tested.labels.codes(0), tested.labels.weights
    own, total = (classes, np.arange(len(classes))), ordered_sum(weights) or 1.0

    def error() -> float:
        scores = linear_scores(lines.coefficients, tested.points)
        if on_probabilities:
            return 2 * float((1 - softmax(scores)[own]) @ weights) / len(scores) / total
        return ordered_sum(weights[scores.argmax(axis=0) != classes]) / total

    totals[0] += error()
    done, best = 0, 1
    while done + 1 < len(totals) and lines.boost(1):
        done += 1
        totals[done] += error()
        best = done if totals[done] < totals[best] else best
        if patience and done >= best + patience + 2:
            break
    return done


def linear_scores(coefficients: Floats, points: Floats) -> Floats:
    """Classes by rows."""
    with np.errstate(all="ignore"):
        return np.asarray(coefficients[:, :-1] @ points.T + coefficients[:, -1:])


def class_shares(coefficients: Floats, points: Floats) -> Floats:
    """Rows by classes."""
    with np.errstate(all="ignore"):
        return np.nan_to_num(softmax(linear_scores(coefficients, points)).T.copy())


def equations_text(coefficients: Floats, names: tuple[str, ...], labels: tuple[str, ...]) -> str:
    parts = []
    for label, (*slopes, intercept) in zip(labels, coefficients.tolist(), strict=True):
        terms = (
            f"[{name}] * {aligned(slope, 4, 2)}"
            for name, slope in zip(names, slopes, strict=True)
            if abs(slope) >= 1e-6
        )
        body = " +\n".join(terms)
        parts.append(f"Class {label} :\n{aligned(intercept, 4, 2)} + \n{body}\n")
    return "\n".join(parts)


@kernel
def fill_responses(step: LogitStep, limit: float) -> None:
    """z = (y − p) / (p (1 − p)), held within ±`limit`, and the weight (y − p) / z."""
    classes, row_weights, scores, responses, weights = step
    for row in range(len(classes)):
        top, total = -np.inf, 0.0
        for label in range(len(scores)):
            top = max(top, scores[label, row])
        for label in range(len(scores)):
            weights[label, row] = math.exp(scores[label, row] - top)
            total += weights[label, row]
        for label in range(len(scores)):
            share = weights[label, row] / total
            if classes[row] == label:
                gap, response = 1 - share, min(1 / share, limit)
            else:
                gap, response = -share, max(-1 / (1 - share), -limit)
            responses[label, row] = response
            weights[label, row] = row_weights[row] * (gap / response)


@kernel
def _boost(lines: Lines, iterations: int) -> int:
    points, fits, scores = lines.points, lines.fits, lines.step.scores
    classes, inputs = len(fits), points.shape[1]
    for done in range(iterations):
        fill_responses(lines.step, MAX_RESPONSE)
        for label in range(classes):
            if not _fit_line(lines, label):
                return done
        factor = (classes - 1) / classes
        for label in range(classes):
            lines.coefficients[label, int(fits[label, 0])] += factor * fits[label, 1]
            lines.coefficients[label, inputs] += factor * fits[label, 2]
        outputs = lines.step.responses  # no longer needed as such
        for row in range(len(points)):
            mean = 0.0
            for label in range(classes):
                value = points[row, int(fits[label, 0])]
                outputs[label, row] = fits[label, 2] + fits[label, 1] * value
                mean += outputs[label, row]
            mean /= classes
            for label in range(classes):
                scores[label, row] += (outputs[label, row] - mean) * (classes - 1) / classes
    return iterations


@kernel
def _rows_to_fit(lines: Lines, weights: Floats) -> int:
    """Scale the weights to add up to the count of rows, and put those to use first in `order`."""
    count, total, order = len(weights), 0.0, lines.order
    for row in range(count):
        total += weights[row]
    if not total > 0:
        return 0
    for row in range(count):
        weights[row] *= count / total
    if not lines.trimming:
        return count
    for row in range(count):
        order[row], lines.keys[row] = row, weights[row]
    quicksort(lines.keys, order, lines.pending)
    for place in range(count // 2):
        order[place], order[count - 1 - place] = order[count - 1 - place], order[place]
    kept, share = 0, 0.0
    while kept < count and share < 1 - lines.trimming:
        share += weights[order[kept]] / count
        kept += 1
    return kept


@kernel
def _fit_line(lines: Lines, label: int) -> bool:
    """The weighted least-squares line on the input that leaves the least squared error."""
    points, order, inputs = lines.points, lines.order, lines.points.shape[1]
    responses, weights = lines.step.responses[label], lines.step.weights[label]
    means, spreads, products = lines.sums[0], lines.sums[1], lines.sums[2]
    count = _rows_to_fit(lines, weights)
    if not count:
        return False
    for column in range(inputs):
        means[column] = spreads[column] = products[column] = 0.0
    total = centre = squares = 0.0
    for place in range(count):
        point, weight = points[order[place]], weights[order[place]]
        total += weight
        centre += weight * responses[order[place]]
        for column in range(inputs):
            means[column] += weight * point[column]
    centre /= total
    for column in range(inputs):
        means[column] /= total
    for place in range(count):
        point, weight = points[order[place]], weights[order[place]]
        offset = responses[order[place]] - centre
        pull = weight * offset
        squares += pull * offset
        for column in range(inputs):
            gap = point[column] - means[column]
            spreads[column] += weight * gap * gap
            products[column] += pull * gap
    least = np.inf
    for column in range(inputs):
        if spreads[column]:
            slope = products[column] / spreads[column]
            if squares - slope * products[column] < least:
                least = squares - slope * products[column]
                lines.fits[label, 0], lines.fits[label, 1] = column, slope
                lines.fits[label, 2] = centre - slope * means[column]
    return bool(least < np.inf)
