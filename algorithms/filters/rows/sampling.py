"""Shuffles and random samples, with Weka's random numbers; and resetting the rows' weights."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Indices, stable_argsort
from algorithms.core.java_random import JavaRandom, State, next_below, next_double
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.data.limits import check_shape
from algorithms.filters.base import Filter, FittedFilter
from algorithms.filters.options import KeepRows, Seed
from algorithms.filters.rows.base import RowFilter
from algorithms.schemes.accepts import ANYTHING, NOMINAL, Accepts
from algorithms.schemes.options import Option


@dataclass(frozen=True, kw_only=True)
class Randomize(RowFilter):
    """A random permutation of the rows, the same as Weka's for each seed."""

    summary = N_("Shuffle the rows.")
    help = N_("The same seed always gives the same order, which is Weka's.")

    seed: Seed = 42

    def rows(self, data: Dataset) -> Indices:
        return JavaRandom(self.seed).permutation(len(data))


@dataclass(frozen=True, kw_only=True)
class RemovePercentage(RowFilter):
    """Drops a leading share of the rows, or keeps only that share."""

    summary = N_("Remove the first part of the rows.")
    help = N_(
        "To split a table in two, shuffle it with Randomize, and apply this filter once with "
        "invertSelection and once without."
    )

    percentage: Annotated[
        float,
        Option(
            "-P",
            "percentage",
            N_("The percentage of the rows to remove"),
            at_least=0,
            at_most=100,
            common=True,
        ),
    ] = 50.0
    invert: KeepRows = False

    def rows(self, data: Dataset) -> Indices:
        count = math.floor(len(data) * self.percentage / 100 + 0.5)
        every = np.arange(len(data), dtype=np.int32)
        return every[:count] if self.invert else every[count:]


@dataclass(frozen=True, kw_only=True)
class Sampler(RowFilter):
    seed: Seed = 1
    percent: Annotated[
        float,
        Option(
            "-Z",
            "sampleSizePercent",
            N_("The size of the sample, as a percentage of the rows"),
            at_least=0,
            at_most=1e6,
            common=True,
        ),
    ] = 100.0
    no_replacement: Annotated[
        bool, Option("-no-replacement", "noReplacement", N_("Never draw a row twice"), common=True)
    ] = False
    invert: Annotated[
        bool,
        Option(
            "-V", "invertSelection", N_("Without replacement, keep the rows that are not drawn")
        ),
    ] = False

    def check(self, data: Dataset) -> None:
        super().check(data)
        if not self.no_replacement:
            check_shape(int(len(data) * self.percent / 100), data.cells_in_a_row)

    def draw(self, random: JavaRandom, rows: Indices, count: int) -> Indices:
        if not self.no_replacement:
            return rows[random.integers(len(rows), count)]
        rows, left = rows.copy(), max(len(rows) - count, 0)
        _partial_shuffle(random.state, rows, left)
        return rows[:left] if self.invert else rows[left:]


@dataclass(frozen=True, kw_only=True)
class Resample(Sampler):
    """Simple random sampling, with or without replacement."""

    summary = N_("Draw a random sample of the rows.")
    help = N_(
        "With replacement a row can be drawn several times. Its copies then land on both sides "
        "of a later cross-validation and flatter it."
    )

    @property
    def leaks_target(self) -> bool:
        return not self.no_replacement

    def rows(self, data: Dataset) -> Indices:
        every = np.arange(len(data), dtype=np.int32)
        return self.draw(JavaRandom(self.seed), every, int(len(data) * self.percent / 100))


@dataclass(frozen=True, kw_only=True)
class SupervisedResample(Sampler):
    """Stratified sampling, optionally biased towards equal classes."""

    summary = N_("Draw a random sample from each class, in proportion or evened out.")
    help = N_(
        "A bias of 0 keeps the classes' shares, and a bias of 1 makes them equal. The sample "
        "comes grouped by class. For a fair test, put it inside FilteredClassifier."
    )
    accepts = Accepts(inputs=ANYTHING, target=NOMINAL, min_rows=0)

    bias: Annotated[
        float,
        Option(
            "-B",
            "biasToUniformClass",
            N_("How far to even out the classes, from 0 to 1"),
            at_least=0,
            at_most=1,
            common=True,
        ),
    ] = 0.0

    def rows(self, data: Dataset) -> Indices:
        random, groups = JavaRandom(self.seed), [rows for rows in rows_by_class(data) if len(rows)]
        drawn = [np.empty(0, dtype=np.int32)]
        for rows in groups:
            size = (1 - self.bias) * len(rows) + self.bias * len(data) / len(groups)
            drawn.append(self.draw(random, rows, int(self.percent / 100 * size)))
        return np.concatenate(drawn)


def rows_by_class(data: Dataset) -> Iterator[Indices]:
    """The rows of each declared class."""
    codes = data.codes(data.index_of(data.class_attribute.name))
    ends = np.cumsum(np.bincount(codes + 1, minlength=data.class_count + 1))
    yield from np.split(stable_argsort(codes + 1), ends[:-1])[1:]


@kernel
def _partial_shuffle(state: State, rows: Indices, left: int) -> None:
    """Fisher-Yates, stopped early: the sample ends up after the first `left` rows."""
    for last in range(len(rows) - 1, left - 1, -1):
        other = next_below(state, last + 1)
        rows[last], rows[other] = rows[other], rows[last]


@dataclass(frozen=True, eq=False)
class EqualWeights(FittedFilter, tag="equal-weights/1"):
    reads = ()

    def transform(self, data: Dataset) -> Dataset:
        return data.with_weights(np.ones(len(data)))


@dataclass(frozen=True, kw_only=True)
class RemoveWeights(Filter):
    """Resets the weight of every row to 1."""

    summary = N_("Give every row a weight of 1.")
    help = N_("Use it before a scheme that cannot take weighted rows.")

    def train(self, data: Dataset) -> FittedFilter:
        return EqualWeights(data.header)


@dataclass(frozen=True, kw_only=True)
class ReservoirSample(RowFilter):
    """Algorithm R (Vitter, 1985), with Weka's draws."""

    summary = N_("Keep a given number of rows, chosen at random in one pass.")
    help = N_("No row is taken twice. A table with fewer rows stays as it is.")

    seed: Seed = 1
    size: Annotated[
        int, Option("-Z", "sampleSize", N_("The number of rows to keep"), at_least=1, common=True)
    ] = 100

    def rows(self, data: Dataset) -> Indices:
        kept = np.arange(min(self.size, len(data)), dtype=np.int32)
        _fill_reservoir(JavaRandom(self.seed).state, len(data), kept)
        return kept


@kernel
def _fill_reservoir(state: State, rows: int, kept: Indices) -> None:
    for row in range(len(kept), rows):
        if next_double(state) < len(kept) / row:
            kept[int(len(kept) * next_double(state))] = row
