"""The naive Bayes model, and its estimators of P(value | class): discrete, normal and kernel."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise, zip_longest

import numpy as np

from algorithms.classifiers.base import ClassifierModel
from algorithms.core.arrays import Floats, Indices, Matrix, divided, frozen, frozen_indices
from algorithms.core.formats import rounded, shortest
from algorithms.core.kernels import kernel
from algorithms.core.messages import Message
from algorithms.core.parallel import parallel_map
from algorithms.core.stored import Stored
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.filters.base import FittedFilter
from algorithms.stats.contingency import Tally
from algorithms.views.base import Alternatives, View
from algorithms.views.plot import Axis, Bars, Layer, Line, Plot
from algorithms.views.printing import display_width, pad_left, pad_right

MIN_FACTOR = 1e-75
DEFAULT_PRECISION = 0.01
_MIN_KERNEL_PRECISION = 1e-6
_MAX_CACHED_MASSES = 100_000
_ROOT_TWO_PI = math.sqrt(2 * math.pi)
_ROOT_HALF = math.sqrt(0.5)
_MAX_PLOTS = 100
_MAX_CLASSES_DRAWN = 30
_MAX_LABELS_DRAWN = 40
_MAX_KERNELS_LISTED = 1_000
_CURVE_POINTS = 120
_BLOCK_CELLS = 1 << 16  # classes times rows: small enough to stay in the processor's cache
_RESCALE_BEYOND = 1e30
_FACTORS_PER_RESCALING = 3  # so many, each 1e-75 at least, cannot underflow


@dataclass(frozen=True, eq=False)
class Estimator(Stored, ABC):
    @abstractmethod
    def factors(self, values: Floats) -> Floats:
        """Classes by rows; 1 where the value is missing, which leaves the factor out."""

    def multiply(self, values: Floats, scales: Floats, exponents: Floats) -> None:
        """Multiply the factors into products that are held as scale × e^exponent."""
        scales *= self.factors(values)


@dataclass(frozen=True, eq=False)
class DiscreteEstimator(Estimator, tag="naivebayes.discrete/1"):
    counts: Floats  # labels by classes
    pseudocount: float  # added to each count

    @property
    def smoothed(self) -> Floats:
        return self.counts + self.pseudocount

    def factors(self, values: Floats) -> Floats:
        totals = self.smoothed.sum(axis=0)
        shares = divided(self.smoothed, totals)
        table = np.column_stack([shares.T, np.ones(len(totals))])
        return table.take(np.fmin(values, len(self.counts)).astype(np.intp), axis=1)


@dataclass(frozen=True, eq=False)
class NormalEstimator(Estimator, tag="naivebayes.normal/1"):
    """With a precision, a value is rounded to it and its factor is the density over that step."""

    means: Floats
    deviations: Floats
    weights: Floats
    precision: float

    def __post_init__(self) -> None:
        if not self.means.shape == self.deviations.shape == (len(self.weights),):
            raise ValueError("each class needs a mean and a deviation")

    @classmethod
    def of(cls, tally: Tally, *, textbook: bool = False) -> "NormalEstimator":
        """The textbook takes the values as they are, and the sample deviation."""
        gap = _precision(tally)
        precision = 0.0 if textbook else gap
        sums = np.zeros((3, tally.class_count))
        _moments(*tally.known_part(), precision, sums)
        weights, means, squares = sums
        with np.errstate(all="ignore"):
            spread = np.sqrt(squares / (weights - 1 if textbook else weights))
        usable = np.isfinite(spread) & (spread > 0 if textbook else spread > gap / 6)
        return cls(means, np.where(usable, spread, gap / 6), weights, precision)

    def rounded(self, values: Floats) -> Floats:
        return _round_to(values, self.precision)

    def factors(self, values: Floats) -> Floats:
        scales = np.ones((len(self.means), len(values)))
        self.multiply(values, scales, exponents := np.zeros(scales.shape))
        return np.asarray(scales * np.exp(exponents))

    def multiply(self, values: Floats, scales: Floats, exponents: Floats) -> None:
        if not scales.shape == exponents.shape == (len(self.means), len(values)):
            raise ValueError("each class and row needs a product")
        arguments = frozen(self.means), frozen(self.deviations), float(self.precision)
        _normal_factors(frozen(self.rounded(values)), *arguments, scales, exponents)


@dataclass(frozen=True, eq=False)
class KernelEstimator(Estimator, tag="naivebayes.kernel/1"):
    """Class c has the kernels from `starts[c]` to `starts[c + 1]`, by rising centre."""

    centres: Floats
    weights: Floats
    starts: Indices
    deviations: Floats
    precision: float

    @classmethod
    def of(cls, tally: Tally) -> "KernelEstimator":
        precision = max(_precision(tally), _MIN_KERNEL_PRECISION)
        values, classes, weights = tally.known_part()
        parts, deviations = [], np.full(tally.class_count, precision / 6)
        for label in range(tally.class_count):
            own = (classes == label) & (weights > 0)
            centres, places = np.unique(_round_to(values[own], precision), return_inverse=True)
            parts.append((centres, np.bincount(places, weights[own]).astype(np.float64)))
            if len(centres):
                spread = (centres[-1] - centres[0]) / math.sqrt(weights[own].sum())
                deviations[label] = max(deviations[label], spread)
        starts = frozen_indices(np.cumsum([0, *(len(centres) for centres, _ in parts)]))
        all_centres, all_weights = map(np.concatenate, zip(*parts, strict=True))
        return cls(all_centres, all_weights, starts, deviations, precision)

    def factors(self, values: Floats) -> Floats:
        distinct, places = np.unique(_round_to(values, self.precision), return_inverse=True)
        factors = np.ones((len(self.deviations), len(distinct)))
        known = frozen(distinct[~np.isnan(distinct)])
        for label, deviation in enumerate(self.deviations):
            own = slice(self.starts[label], self.starts[label + 1])
            centres, weights = frozen(self.centres[own]), frozen(self.weights[own])
            next_centres = frozen_indices(np.searchsorted(centres, known))
            arguments = float(weights.sum()), float(deviation), float(self.precision)
            # Values and centres lie on one grid, so many pairs are the same number of steps apart.
            reach = min(_MAX_CACHED_MASSES, 10 * deviation / self.precision)
            worthwhile = len(known) * len(centres) > 2 * _MAX_CACHED_MASSES and reach > 0
            masses = np.full(2 * int(reach) + 1 if worthwhile else 0, np.nan)
            _kernel_factors(
                known, next_centres, centres, weights, *arguments, masses, factors[label]
            )
        return factors.take(places, axis=1)


@dataclass(frozen=True, eq=False)
class BayesModel(ClassifierModel, tag="naivebayes/1"):
    prior: DiscreteEstimator  # one column, with a row for each class
    estimators: tuple[Estimator, ...]  # for each input
    bins: FittedFilter | None = None

    @property
    def priors(self) -> Floats:
        return frozen(self.prior.factors(np.arange(len(self.prior.counts), dtype=np.float64))[0])

    def inputs_of(self, data: Dataset) -> Dataset:
        """The rows as the estimators read them."""
        return self.bins.transform(data) if self.bins else data

    def distributions(self, data: Dataset) -> Floats:
        return self.posteriors(self.inputs_of(data), np.arange(len(data), dtype=np.int32))

    def posteriors(self, data: Dataset, rows: Indices) -> Floats:
        order = np.argsort(rows)  # memory is read fastest from start to end
        answers = np.empty((len(rows), len(self.prior.counts)))
        size = max(64, _BLOCK_CELLS // answers.shape[1])
        if any(isinstance(estimator, KernelEstimator) for estimator in self.estimators):
            size *= 16  # a kernel sum is dear, and is made once for each distinct value in a block

        def fill(start: int) -> None:
            places = order[start : start + size]
            answers[places] = self._block_posteriors(data, rows[places].astype(np.intp)).T

        parallel_map(fill, range(0, len(rows), size))
        return answers

    def _block_posteriors(self, data: Dataset, rows: np.ndarray) -> Floats:
        products = np.repeat(self.priors[:, None], len(rows), axis=1)
        exponents, left = np.zeros(products.shape), len(self.estimators)
        for column, estimator in zip(data.inputs, self.estimators, strict=True):
            estimator.multiply(data.columns[column].take(rows), products, exponents)
            if (left := left - 1) % _FACTORS_PER_RESCALING:
                continue
            products *= np.exp(exponents, out=exponents)
            exponents.fill(0)
            largest = products.max(axis=0)
            if largest.min() < 1 / _RESCALE_BEYOND or largest.max() > _RESCALE_BEYOND:
                # By a power of two, which changes no digit.
                products = np.ldexp(products, -np.frexp(largest)[1])
        totals = products.sum(axis=0)
        return np.asarray(products / np.where(totals > 0, totals, 1))

    def text(self) -> str:
        return _text(self)

    def views(self, data: Dataset) -> list[View]:
        data = self.inputs_of(data)
        pairs = list(zip(data.inputs, self.estimators, strict=True))[:_MAX_PLOTS]
        plots = tuple(likelihood_plot(data, column, estimator) for column, estimator in pairs)
        return [Alternatives(Message("Likelihoods"), Message("Attribute"), plots)] if plots else []


def likelihood_plot(data: Dataset, column: int, estimator: Estimator) -> Plot:
    attribute, classes = data.attributes[column], data.class_attribute.labels[:_MAX_CLASSES_DRAWN]
    layers: list[Layer] = []
    if attribute.is_nominal:
        labels = attribute.labels[:_MAX_LABELS_DRAWN]
        places, width = np.arange(len(labels), dtype=np.float64), 0.8 / len(classes)
        shares = estimator.factors(places)
        for index, name in enumerate(classes):
            beside = places + (index + 0.5) * width - 0.4
            layers.append(Bars(beside, shares[index], width, name=name, colour=index))
        axes = Axis(attribute.name, labels), Axis(Message("P(value | class)"))
    else:
        x, densities = _densities(data.columns[column], estimator)
        for index, name in enumerate(classes):
            layers.append(Line(x, densities[index], filled=True, name=name, colour=index))
        axes = Axis.of(attribute), Axis(Message("Density in each class"))
    return Plot(attribute.name, *axes, tuple(layers))


def _round_to(values: Floats, precision: float) -> Floats:
    with np.errstate(all="ignore"):
        return np.rint(values / precision) * precision if precision else values


def _precision(tally: Tally) -> float:
    values, _, weights = tally.known_part()
    gap = _mean_gap(values, weights)
    return gap if 0 < gap < math.inf else DEFAULT_PRECISION


@kernel
def _mean_gap(values: Floats, weights: Floats) -> float:
    """Summed gap by gap, as the last bit decides which way a half rounds."""
    total, gaps, previous = 0.0, -1, 0.0
    for pair in range(len(values)):
        if weights[pair] > 0 and (gaps < 0 or values[pair] != previous):
            if gaps >= 0:
                total += values[pair] - previous
            gaps += 1
            previous = values[pair]
    return total / gaps if gaps > 0 else 0.0


@kernel
def _moments(
    values: Floats, classes: Indices, weights: Floats, precision: float, sums: Matrix[Floats]
) -> None:
    """Fill `sums`, 3 by classes, with the weight, the mean and the squares about that mean."""
    for stage in range(2):
        for pair in range(len(values)):
            weight, label = weights[pair], classes[pair]
            if weight > 0:
                value = np.rint(values[pair] / precision) * precision if precision else values[pair]
                if stage == 0:
                    sums[0, label] += weight
                    sums[1, label] += weight * value
                else:
                    sums[2, label] += weight * (value - sums[1, label]) * (value - sums[1, label])
        for label in range(sums.shape[1]):
            if stage == 0 and sums[0, label] > 0:
                sums[1, label] /= sums[0, label]


@kernel
def normal_cdf(z: float) -> float:
    x = z * _ROOT_HALF
    if abs(x) < _ROOT_HALF:
        return 0.5 + 0.5 * math.erf(x)
    tail = 0.5 * math.erfc(abs(x))
    return 1 - tail if x > 0 else tail


@kernel
def normal_mass(gap: float, deviation: float, precision: float) -> float:
    """A normal curve's area over one step. As in Weka, it cancels to 0 far above the mean."""
    upper = normal_cdf((gap + precision / 2) / deviation)
    return upper - normal_cdf((gap - precision / 2) / deviation)


@kernel
def _normal_factors(
    values: Floats,
    means: Floats,
    deviations: Floats,
    precision: float,
    scales: Matrix[Floats],
    exponents: Matrix[Floats],
) -> None:
    """Multiply into `scales` and `exponents`, classes by rows; the latter spares exponentials."""
    for label in range(len(means)):
        mean, deviation = means[label], deviations[label]
        inverse = 1 / deviation
        height = inverse / _ROOT_TWO_PI
        curvature = (precision * inverse) * (precision * inverse) / 24
        # Over a narrow step, two terms of a series are truer than the subtraction.
        narrow = curvature < 1e-6 and height > 1e-30
        left = 0
        for row in range(len(values)):
            z = (values[row] - mean) * inverse
            near = narrow & (z > -12) & (z < 5)
            scales[label, row] *= height * (1 + (z * z - 1) * curvature) if near else 1.0
            exponents[label, row] -= 0.5 * z * z if near else 0.0
            left += 0 if near else 1
        for row in range(len(values) if left else 0):
            gap = values[row] - mean
            z = gap * inverse
            if narrow and -12 < z < 5:
                continue
            if math.isnan(values[row]):
                factor = 1.0
            elif precision > 0:
                factor = normal_mass(gap, deviation, precision) / precision
            else:
                factor = height * math.exp(-0.5 * z * z)
            scales[label, row] *= factor if factor > MIN_FACTOR else MIN_FACTOR


@kernel(checked=True)
def _kernel_factors(
    values: Floats,
    next_centres: Indices,
    centres: Floats,
    weights: Floats,
    total: float,
    deviation: float,
    precision: float,
    masses: Floats,
    factors: Floats,
) -> None:
    """Sum outwards from each value, each way until the rest could add under 1%.

    `masses` keeps a kernel's mass by its distance in steps, with 0 in the middle.
    """
    middle, steps_per_unit = len(masses) // 2 + 0.5, 1 / precision
    for row in range(len(values)):
        mass, visited = 0.0, 0.0
        for direction in (1, -1):
            place = int(next_centres[row]) if direction == 1 else int(next_centres[row]) - 1
            while 0 <= place < len(centres):
                gap = centres[place] - values[row]
                slot = gap * steps_per_unit + middle
                kept = 0 <= slot < len(masses)
                own = masses[int(slot)] if kept else np.nan
                if math.isnan(own):
                    own = normal_mass(gap, deviation, precision)
                    if kept:
                        masses[int(slot)] = own
                mass += own * weights[place]
                visited += weights[place]
                if own * (total - visited) < mass * 0.01:
                    break
                if own == 0:  # every kernel beyond is as empty
                    visited += weights[place + 1 :].sum() if direction == 1 else 0.0
                    break
                place += direction
        if len(centres):
            factor = mass / total / precision
        else:
            factor = normal_mass(values[row], deviation, precision)
        factors[row] = factor if factor > MIN_FACTOR else MIN_FACTOR


def _text(model: BayesModel) -> str:
    header = model.inputs_of(model.header)
    classes = list(header.class_attribute.labels)
    priors = [f"({rounded(prior, 2)})" for prior in model.priors]
    blocks = [
        (header.names[column], list(_text_rows(header.attributes[column], estimator)))
        for column, estimator in zip(header.inputs, model.estimators, strict=True)
    ]
    rows = [row for _, block in blocks for row in block]
    # Weka leaves the indent of a kernel's line out of the width.
    names = ["  weight sum", *(name for name, _ in blocks)]
    names += [name.strip() if name.endswith(": mean (weight)") else name for name, _ in rows]
    first = max(map(display_width, names)) + 2
    cells = [*classes, *priors, *(cell for _, row in rows for cell in row)]
    width = max(map(display_width, cells)) + 1

    def line(name: str, cells: list[str]) -> str:
        return pad_right(name, first) + "".join(pad_left(cell, width) for cell in cells)

    lines = ["Naive Bayes Classifier", "", line("", ["Class"]), line("Attribute", classes)]
    lines += [line("", priors), "=" * (first + 1 + width * len(classes))]
    for name, block in blocks:
        lines += [name, *(line(*row) for row in block), ""]
    return "\n".join(lines) + "\n"


def _text_rows(attribute: Attribute, estimator: Estimator) -> Iterator[tuple[str, list[str]]]:
    def spelled(figures: Iterable[float]) -> list[str]:
        return [attribute.figure_text(figure, rounded) for figure in figures]

    match estimator:
        case DiscreteEstimator():
            totals = estimator.smoothed.sum(axis=0)
            labelled = zip(attribute.labels, estimator.smoothed, strict=True)
            for label, counts in (*labelled, ("[total]", totals)):
                yield f"  {label}", [shortest(round(float(count), 10)) for count in counts]
        case NormalEstimator():
            yield "  mean", spelled(estimator.means)
            yield "  std. dev.", spelled(estimator.deviations)
            yield "  weight sum", list(map(rounded, estimator.weights))
            if estimator.precision:
                yield "  precision", spelled([estimator.precision]) * len(estimator.means)
        case KernelEstimator():
            yield "  [# kernels]", [str(count) for count in np.diff(estimator.starts)]
            yield "  [std. dev]", spelled(estimator.deviations)
            yield "  [precision]", spelled([estimator.precision]) * len(estimator.deviations)
            kernels = [
                [
                    f"{attribute.figure_text(estimator.centres[i], rounded)} "
                    f"({rounded(estimator.weights[i])})"
                    for i in range(start, min(end, start + _MAX_KERNELS_LISTED))
                ]
                or ["0"]
                for start, end in pairwise(estimator.starts)
            ]
            for number, cells in enumerate(zip_longest(*kernels, fillvalue="--"), 1):
                yield f"  K{number}: mean (weight)", list(cells)


def _densities(values: Floats, estimator: Estimator) -> tuple[Floats, Floats]:
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 1.0)
    margin = (high / 8 - low / 8) or 1.0
    with np.errstate(all="ignore"):
        x = np.linspace(low - margin, high + margin, _CURVE_POINTS)
    if isinstance(estimator, NormalEstimator):  # the curve itself, without the steps of rounding
        estimator = NormalEstimator(estimator.means, estimator.deviations, estimator.weights, 0.0)
    return x, estimator.factors(x)
