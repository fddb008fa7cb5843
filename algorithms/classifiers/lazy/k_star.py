"""KStar: every training row votes, by the chance that it could turn into the row to predict."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.ensembles import normalised
from algorithms.classifiers.rules.zero_r import fit_baseline
from algorithms.core.arrays import (
    Flags,
    Floats,
    Indices,
    Matrix,
    distinct,
    divided,
    frozen,
    frozen_indices,
)
from algorithms.core.java_random import JavaRandom
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_, Message
from algorithms.core.parallel import parallel_map
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.distances.base import known_ranges, measurable
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts
from algorithms.schemes.options import Option

_LEAST_SCALE, _MOST_STOP = 0.005, 0.995
_CLOSE_ENOUGH = 0.01  # rows, of the effective count
_SAME_DISTANCE = 1e-5
_PROBES = 40
_NEGLIGIBLE = 37.0  # e to minus this is lost in a sum that holds 1
# At the least scale, a factor underflows beyond this distance, and its square beyond half of it.
_WIDEST = 70_000
_BLOCK_PAIRS = 2_000_000
_TINY = -700.0  # the logarithm of a number near the smallest
_BLENDS = (20, 5, 10, 35, 50, 75)
_MAX_ROWS_TRIED = 600

# For one test value, the logarithm of a training value's factor is PEAK less SLOPE times their
# distance, which for labels is 0 or 1; or MISSING if the training value is.
PEAK, SLOPE, MISSING = range(3)


class MissingMode(Choice):
    AVERAGE = "a", N_("As near as the average value")
    DELETE = "d", N_("Leave the training row out")
    FARTHEST = "m", N_("As near as the farthest value")
    NORMAL = "n", N_("Leave the attribute out")


@dataclass(frozen=True, eq=False)
class KStarModel(ClassifierModel, tag="kstar/1"):
    rows: Dataset
    blend: int
    missing: MissingMode
    options: str

    def __post_init__(self) -> None:
        if self.rows.attributes != self.header.attributes or np.isnan(self.rows.target).any():
            raise ValueError("K* needs labelled rows of its own table")

    def distributions(self, data: Dataset) -> Floats:
        rows, nominal = self.rows, self.header.class_attribute.is_nominal
        queries, known = frozen(measurable(data, rows.inputs) / self._units), self._values
        factors = np.zeros((len(data), len(queries), 3))
        places = range(len(queries))
        for place, some in enumerate(parallel_map(lambda i: self._factors(i, queries[i]), places)):
            factors[:, place] = some
        # Weka raises the running product after each known value, for those missed so far.
        absent, count = np.isnan(queries.T), len(queries) + 1
        powers = np.where(absent, 1, count / (count - absent.cumsum(axis=1)))
        factors *= powers[:, ::-1].cumprod(axis=1)[:, ::-1, None]
        labels = np.array([rows.attributes[i].is_nominal for i in rows.inputs], dtype=np.bool_)
        votes = np.column_stack([rows.target, np.ones(len(rows))])
        if nominal:
            votes = 1.0 * (rows.target[:, None] == np.arange(rows.class_count))
        step = max(1, _BLOCK_PAIRS // len(rows) // max(1, len(queries)))

        def vote(start: int) -> Floats:
            logs = np.zeros((min(step, len(data) - start), len(rows)))
            for row, line in enumerate(logs, start):
                _add_logs(known, labels, frozen(queries[:, row]), factors[row], line)
            with np.errstate(all="ignore"):
                # Products of many small factors would all underflow to 0.
                likeliest = logs.max(axis=1, keepdims=True)
                logs -= np.where(np.isfinite(likeliest) & (likeliest < _TINY), likeliest, 0)
                return np.asarray(np.exp(logs, out=logs) / len(rows) @ votes)

        blocks = parallel_map(vote, range(0, len(data), step), Message("Finding neighbours"))
        sums = np.concatenate([votes[:0], *blocks])
        if not nominal:
            return divided(sums[:, :1], sums[:, 1:], np.nan)
        return normalised(np.where(sums.any(axis=1, keepdims=True), sums, 1.0))

    def text(self) -> str:
        return f"KStar (Cleary and Trigg, 1995)\n\nKStar options : {self.options} "

    @cached_property
    def _values(self) -> Floats:
        return frozen(measurable(self.rows, self.rows.inputs) / self._units)

    @cached_property
    def _units(self) -> Floats:
        """A column of values far apart, such as dates, is measured in its range; any other in 1."""
        units = np.ones((len(self.rows.inputs), 1))
        for unit, values in zip(units, measurable(self.rows, self.rows.inputs), strict=True):
            known = distinct(values[~np.isnan(values)])
            if len(known) > 1 and np.diff(known).mean() > _WIDEST / 2:
                unit[:] = np.ptp(known)
        return units

    def _factors(self, place: int, queries: Floats) -> Floats:
        """Queries by PEAK, SLOPE and MISSING, for one attribute."""
        labels = len(self.rows.attributes[self.rows.inputs[place]].labels)
        values = self._values[place]
        values, counts = np.unique(values[~np.isnan(values)], return_counts=True)
        asked, asking = np.unique(queries, return_inverse=True)
        found = np.zeros((len(asked), 4))  # the peak and slope, and the mean and least factor
        training = frozen(values), frozen(counts), frozen_indices(np.searchsorted(values, asked))
        _fill_factors(*training, frozen(asked), labels, self.blend / 100, found)
        modes = {MissingMode.AVERAGE: found[:, 2], MissingMode.FARTHEST: np.fmin(found[:, 3], 1)}
        missing = modes.get(self.missing, float(self.missing is MissingMode.NORMAL))
        with np.errstate(divide="ignore"):
            found[:, MISSING] = np.where(np.isnan(found[:, 2]), 0, np.log(missing))
        return found[asking, :3]


@dataclass(frozen=True, kw_only=True)
class KStar(Classifier):
    """K* (Cleary and Trigg, 1995)."""

    summary = N_("Let all training rows vote, weighted by an entropic measure of likeness (K*).")
    help = N_(
        "A row’s weight is the chance that small random changes turn it into the row to predict. "
        "The blend sets how many rows count: from only the nearest at 0, to all alike at 100."
    )
    accepts = Accepts(target=NOMINAL | NUMERIC, weights=False)

    blend: Annotated[
        int,
        Option(
            "-B",
            "globalBlend",
            N_("The percentage of the rows that count, for each attribute"),
            at_least=0,
            at_most=100,
            common=True,
        ),
    ] = 20
    entropic: Annotated[
        bool,
        Option(
            "-E",
            "entropicAutoBlend",
            N_("For a nominal class, choose the blend that best codes the class of held-out rows"),
        ),
    ] = False
    missing: Annotated[
        MissingMode, Option("-M", "missingMode", N_("How to treat a missing training value"))
    ] = MissingMode.AVERAGE

    @property
    def may_differ_from_weka(self) -> bool:
        return self.entropic

    def may_differ_on(self, data: Dataset) -> bool:
        lows, highs = known_ranges(data.stacked(data.numeric_inputs))
        spans = np.fmax(highs - lows, 0)
        return self.entropic or bool(spans.max(initial=0) > _WIDEST)

    def train(self, data: Dataset) -> ClassifierModel:
        rows = data.labelled()
        if not len(rows):
            return fit_baseline(data)
        options = f"-B {self.blend}{' -E' * self.entropic} -M {self.missing.value}"
        model = KStarModel(data.header, rows, self.blend, self.missing, options)
        if self.entropic and data.class_attribute.is_nominal and len(rows) > 2:
            return replace(model, blend=min(_BLENDS, key=lambda blend: _entropy(model, blend)))
        return model


def _entropy(model: KStarModel, blend: int) -> float:
    """Of the classes of a third of the rows, as the others predict them."""
    order = JavaRandom(1).permutation(len(model.rows))
    count = min(len(order) // 3, _MAX_ROWS_TRIED)
    test = model.rows.take(order[:count])
    shares = replace(model, rows=model.rows.take(order[count:]), blend=blend).distributions(test)
    return float(-np.log(shares[np.arange(count), test.target.astype(np.intp)] + 1e-6).sum())


@kernel
def _add_logs(
    known: Matrix[Floats], labels: Flags, query: Floats, factors: Matrix[Floats], logs: Floats
) -> None:
    for place in range(len(known)):
        values, asked = known[place], query[place]
        peak, slope, missing = factors[place, PEAK], factors[place, SLOPE], factors[place, MISSING]
        farthest = 1.0 if labels[place] else np.inf
        for row in range(len(logs) if asked == asked else 0):
            gap = abs(values[row] - asked)
            logs[row] += peak - slope * min(gap, farthest) if gap == gap else missing


@kernel
def _fill_factors(
    values: Floats,
    counts: Floats,
    places: Indices,
    queries: Floats,
    labels: int,
    blend: float,
    found: Matrix[Floats],
) -> None:
    """`values` rise, and each query lies just before its place among them."""
    total = 0.0
    for count in counts:
        total += count
    for row in range(len(queries)):
        query, place = queries[row], int(places[row])
        if query != query or not total:
            found[row, 2] = np.nan
        elif labels:
            equal = counts[place] if place < len(values) and values[place] == query else 0.0
            stop = _stop_chance(equal, total, labels, blend)
            other = (1 - stop) / labels
            same = other + stop
            found[row, PEAK], found[row, SLOPE] = (
                math.log(same),
                math.log(same / max(other, 1e-300)),
            )
            found[row, 2] = other + stop * equal / total
            found[row, 3] = other if equal < total else same
        else:
            _fill_scale(values, counts, total, place, query, blend, found[row])


@kernel
def _label_count(stop: float, equal: float, total: float, labels: int) -> float:
    """The effective number of rows: (Σp)² / Σp²."""
    other = (1 - stop) / labels
    same = other + stop
    sums = equal * same + (total - equal) * other
    squares = equal * same * same + (total - equal) * other * other
    return sums * sums / squares if squares else 0.0


@kernel
def _stop_chance(equal: float, total: float, labels: int, blend: float) -> float:
    """The chance that a label stays as it is, found by bisection."""
    target = equal + (total - equal) * blend
    low, high, stop = _LEAST_SCALE, _MOST_STOP, 1 - blend
    if _label_count(high, equal, total, labels) > target:
        return high
    for _ in range(_PROBES - 1):
        excess = _label_count(stop, equal, total, labels) - target
        if abs(excess) <= _CLOSE_ENOUGH:
            break
        low, high = (stop, high) if excess > 0 else (low, stop)
        stop = (low + high) / 2
    return stop


@kernel
def _number_count(
    values: Floats, counts: Floats, place: int, query: float, least: float, scale: float
) -> tuple[float, float]:
    """The effective number of rows, and Σp. It sums outwards until the terms are lost."""
    sums, squares = 0.0, 0.0
    for step in (-1, 1):
        index = place - (step < 0)
        while 0 <= index < len(values):
            exponent = 2 * scale * (abs(values[index] - query) - least)
            if exponent > _NEGLIGIBLE:
                break
            term = math.exp(-exponent)
            sums, squares = sums + counts[index] * term, squares + counts[index] * term * term
            index += step
    nearest = scale * math.exp(-2 * scale * least)
    return (sums * sums / squares if nearest * nearest else 0.0), sums * nearest


@kernel
def _fill_scale(
    values: Floats,
    counts: Floats,
    total: float,
    place: int,
    query: float,
    blend: float,
    found: Floats,
) -> None:
    """Find by bisection the scale s at which the factors s·exp(-2sd) count enough rows."""
    least, second, nearest = np.inf, np.inf, 0.0
    for index in range(max(place - 1, 0), min(place + 1, len(values))):
        least = min(least, abs(values[index] - query))
    for step in (-1, 1):
        index = place - (step < 0)
        while 0 <= index < len(values) and abs(values[index] - query) - least < _SAME_DISTANCE:
            nearest, index = nearest + counts[index], index + step
        if 0 <= index < len(values):
            second = min(second, abs(values[index] - query))
    best, mean = 1.0, np.nan
    if second < np.inf:
        target = nearest + (total - nearest) * blend + (blend == 0)
        low, high, scale = _LEAST_SCALE, 16 / (second - least), 1 / (second - least)
        at_low, low_sum = _number_count(values, counts, place, query, least, low)
        at_high, high_sum = _number_count(values, counts, place, query, least, high)
        best, mean, closest = (low, low_sum, 0.0) if at_low < target else (high, high_sum, 0.0)
        for probe in range(_PROBES + 1 if at_high <= target <= at_low else 0):
            count, summed = _number_count(values, counts, place, query, least, scale)
            if not probe or abs(count - target) < closest:
                best, mean, closest = scale, summed, abs(count - target)
            if closest <= _CLOSE_ENOUGH:
                break
            low, high = (scale, high) if count > target else (low, scale)
            scale = (low + high) / 2
    farthest = max(query - values[0], values[len(values) - 1] - query)
    found[PEAK], found[SLOPE] = math.log(best), 2 * best
    found[2], found[3] = mean / total, best * math.exp(-2 * best * farthest)
