"""P(value | class) for one attribute: by counts, by a normal curve, or by a sum of kernels."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats, Indices, divided, frozen, frozen_indices
from algorithms.core.kernels import kernel
from algorithms.core.stored import Stored
from algorithms.stats.contingency import Tally

SMALLEST_FACTOR = 1e-75
_DEFAULT_PRECISION = 0.01
_SMALLEST_KERNEL_PRECISION = 1e-6
_MOST_STEPS_KEPT = 100_000
_ROOT_TWO_PI = math.sqrt(2 * math.pi)
_ROOT_HALF = math.sqrt(0.5)


@dataclass(frozen=True, eq=False)
class Estimator(Stored, ABC):
    @abstractmethod
    def factors(self, values: Floats) -> Floats:
        """Classes by rows; 1 where the value is missing, which leaves the factor out."""

    def multiply(self, values: Floats, scales: Floats, exponents: Floats) -> None:
        """Multiply the factors into products that are held as scale × e^exponent."""
        scales *= self.factors(values)


@dataclass(frozen=True, eq=False)
class LabelCounts(Estimator, tag="naivebayes.discrete/1"):
    seen: Floats  # labels by classes
    added: float  # to each count, for smoothing

    @property
    def smoothed(self) -> Floats:
        return self.seen + self.added

    def factors(self, values: Floats) -> Floats:
        totals = self.smoothed.sum(axis=0)
        shares = divided(self.smoothed, totals)
        table = np.column_stack([shares.T, np.ones(len(totals))])
        return table.take(np.fmin(values, len(self.seen)).astype(np.intp), axis=1)


@dataclass(frozen=True, eq=False)
class NormalCurves(Estimator, tag="naivebayes.normal/1"):
    """With a precision, a value is rounded to it and its factor is the density over that step."""

    means: Floats
    deviations: Floats
    weights: Floats
    precision: float

    def __post_init__(self) -> None:
        if not self.means.shape == self.deviations.shape == (len(self.weights),):
            raise ValueError("each class needs a mean and a deviation")

    @classmethod
    def of(cls, tally: Tally, *, textbook: bool = False) -> "NormalCurves":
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

    def factors(self, values: Floats) -> Floats:
        scales = np.ones((len(self.means), len(values)))
        self.multiply(values, scales, exponents := np.zeros(scales.shape))
        return np.asarray(scales * np.exp(exponents))

    def multiply(self, values: Floats, scales: Floats, exponents: Floats) -> None:
        if not scales.shape == exponents.shape == (len(self.means), len(values)):
            raise ValueError("each class and row needs a product")
        arguments = frozen(self.means), frozen(self.deviations), float(self.precision)
        _normal_factors(frozen(_round_to(values, self.precision)), *arguments, scales, exponents)


@dataclass(frozen=True, eq=False)
class KernelCurves(Estimator, tag="naivebayes.kernel/1"):
    """Class c has the kernels from `starts[c]` to `starts[c + 1]`, by rising centre."""

    centres: Floats
    weights: Floats
    starts: Indices
    deviations: Floats
    precision: float

    @classmethod
    def of(cls, tally: Tally) -> "KernelCurves":
        precision = max(_precision(tally), _SMALLEST_KERNEL_PRECISION)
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
            nexts = frozen_indices(np.searchsorted(centres, known))
            arguments = float(weights.sum()), float(deviation), float(self.precision)
            # Values and centres lie on one grid, so many pairs are the same number of steps apart.
            reach = min(_MOST_STEPS_KEPT, 10 * deviation / self.precision)
            worthwhile = len(known) * len(centres) > 2 * _MOST_STEPS_KEPT and reach > 0
            masses = np.full(2 * int(reach) + 1 if worthwhile else 0, np.nan)
            _kernel_factors(known, nexts, centres, weights, *arguments, masses, factors[label])
        return factors.take(places, axis=1)


def _round_to(values: Floats, precision: float) -> Floats:
    with np.errstate(all="ignore"):
        return np.rint(values / precision) * precision if precision else values


def _precision(tally: Tally) -> float:
    values, _, weights = tally.known_part()
    gap = _mean_gap(values, weights)
    return gap if 0 < gap < math.inf else _DEFAULT_PRECISION


@kernel(plain_below=10_000)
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


@kernel(plain_below=10_000)
def _moments(
    values: Floats, classes: Indices, weights: Floats, precision: float, sums: Floats
) -> None:
    """Fill `sums` with each class's weight, mean, and sum of squares about that mean."""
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
def _normal_below(z: float) -> float:
    x = z * _ROOT_HALF
    if abs(x) < _ROOT_HALF:
        return 0.5 + 0.5 * math.erf(x)
    tail = 0.5 * math.erfc(abs(x))
    return 1 - tail if x > 0 else tail


@kernel
def _mass(gap: float, deviation: float, precision: float) -> float:
    """A normal curve's area over one step. As in Weka, it cancels to 0 far above the mean."""
    upper = _normal_below((gap + precision / 2) / deviation)
    return upper - _normal_below((gap - precision / 2) / deviation)


@kernel(plain_below=10_000)
def _normal_factors(
    values: Floats,
    means: Floats,
    deviations: Floats,
    precision: float,
    scales: Floats,
    exponents: Floats,
) -> None:
    """Adding up exponents spares an exponential for each attribute."""
    for label in range(len(means)):
        mean, deviation = means[label], deviations[label]
        inverse = 1 / deviation
        height = inverse / _ROOT_TWO_PI
        bend = (precision * inverse) * (precision * inverse) / 24
        # Over a narrow step, two terms of a series are truer than the subtraction.
        narrow = bend < 1e-6 and height > 1e-30
        left = 0
        for row in range(len(values)):
            z = (values[row] - mean) * inverse
            near = narrow & (z > -12) & (z < 5)
            scales[label, row] *= height * (1 + (z * z - 1) * bend) if near else 1.0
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
                factor = _mass(gap, deviation, precision) / precision
            else:
                factor = height * math.exp(-0.5 * z * z)
            scales[label, row] *= factor if factor > SMALLEST_FACTOR else SMALLEST_FACTOR


@kernel(plain_below=300, checked=True)
def _kernel_factors(
    values: Floats,
    nexts: Indices,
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
    middle, steps_a_unit = len(masses) // 2 + 0.5, 1 / precision
    for row in range(len(values)):
        mass, visited = 0.0, 0.0
        for direction in (1, -1):
            place = int(nexts[row]) if direction == 1 else int(nexts[row]) - 1
            while 0 <= place < len(centres):
                gap = centres[place] - values[row]
                slot = gap * steps_a_unit + middle
                kept = 0 <= slot < len(masses)
                own = masses[int(slot)] if kept else np.nan
                if math.isnan(own):
                    own = _mass(gap, deviation, precision)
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
            factor = _mass(values[row], deviation, precision)
        factors[row] = factor if factor > SMALLEST_FACTOR else SMALLEST_FACTOR
