"""Weka's four distances: Euclidean, Manhattan, Chebyshev and Minkowski."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Flags, Floats, Indices, frozen, frozen_indices
from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.distances import sweep
from algorithms.distances.base import (
    Distance,
    Space,
    known_ranges,
    measurable,
    nominal_flags,
    pair_zeros,
)
from algorithms.schemes.options import Option


@dataclass(frozen=True, eq=False)
class MinkowskiSpace(Space, tag="minkowskidistance/1"):
    """`compared` is the sum of the differences' powers, before the root is taken."""

    order: float  # infinite for Chebyshev
    normalise: bool
    # Attributes by 1; or by points, to give each point ranges of its own.
    lows: Floats
    highs: Floats

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.lows.shape != self.highs.shape or self.lows.shape[:-1] != self.nominal.shape:
            raise ValueError("each attribute needs a range")

    @cached_property
    def widths(self) -> Floats:
        return np.maximum(self.highs - self.lows, 0.0)

    @cached_property
    def ends(self) -> tuple[Floats, Floats]:
        """The ranges in the units of points. A missing number lies at the farther end."""
        if self.normalise:
            return np.zeros_like(self.lows), np.ones_like(self.lows)
        unknown = self.lows > self.highs
        return np.where(unknown, 0.0, self.lows), np.where(unknown, 0.0, self.highs)

    @property
    def ceiling(self) -> float:
        unknown = np.full((len(self.columns), 1), np.nan)
        return float(self.table(unknown, unknown)[0, 0]) or 1.0

    def widened_by(self, values: Floats) -> "MinkowskiSpace":
        """Give each point ranges that take in that point and all before it, as IBk does."""
        numbers = np.where(self.nominal[:, None], np.nan, values)
        lows = np.fmin(self.lows, np.fmin.accumulate(numbers, axis=1))
        highs = np.fmax(self.highs, np.fmax.accumulate(numbers, axis=1))
        return replace(self, lows=lows, highs=highs)

    def shrinks(self, widened: "MinkowskiSpace") -> Floats:
        """The factor by which widening has shrunk each attribute's differences."""
        scaled = (self.widths > 0) & self.normalise
        return np.where(scaled, self.widths / np.where(scaled, widened.widths, 1.0), 1.0)

    def at(self, points: Indices | slice) -> "MinkowskiSpace":
        if self.lows.shape[1] == 1:
            return self
        return replace(self, lows=self.lows[:, points], highs=self.highs[:, points])

    def range_changes(self) -> Indices:
        moved = (self.lows[:, 1:] != self.lows[:, :-1]) | (self.highs[:, 1:] != self.highs[:, :-1])
        return frozen_indices(np.flatnonzero(moved.any(axis=0)) + 1)

    def encode(self, values: Floats) -> Floats:
        if not self.normalise:
            return values
        labels, widths = self.nominal[:, None], self.widths
        points = values - np.where(labels | (widths == 0), 0.0, self.lows)
        points /= np.where(labels, 1.0, np.where(widths == 0, np.inf, widths))
        return points

    def differences(self, left: Floats, right: Floats) -> Iterator[Floats]:
        """Each attribute's difference in turn, with its sign."""
        gappy = has_missing(left) | has_missing(right)
        for place, (one, other, low, high) in enumerate(zip(left, right, *self.ends, strict=True)):
            if self.nominal[place]:
                yield (one != other).astype(np.float64)
            elif gappy[place]:
                known, gaps = np.fmax(one, other), one - other
                farthest = np.where(
                    np.isnan(known), high - low, np.maximum(high - known, known - low)
                )
                yield np.where(np.isnan(gaps), farthest, gaps)
            else:
                yield one - other

    def compared(self, left: Floats, right: Floats) -> Floats:
        total = pair_zeros(left, right)
        with np.errstate(over="ignore"):
            for gaps in self.differences(left, right):
                if self.order == 2:
                    total += np.square(gaps, out=gaps)
                elif self.order == math.inf:
                    np.maximum(total, np.abs(gaps, out=gaps), out=total)
                else:
                    total += np.abs(gaps, out=gaps) ** self.order
        return total

    def distances(self, compared: Floats) -> Floats:
        if self.order in (1, math.inf):
            return compared
        return np.sqrt(compared) if self.order == 2 else compared ** (1 / self.order)

    def ruler(self, *points: Floats) -> sweep.Ruler | None:
        """What the compiled sweep needs to compare these points, if it knows the order."""
        if self.order not in (1, 2, math.inf):
            return None
        gappy = np.any([has_missing(some) for some in points], axis=0)
        kinds = np.where(self.nominal, sweep.LABEL, np.where(gappy, sweep.GAPPY, sweep.NUMBER))
        lows, highs = (frozen(end[:, 0]) for end in self.ends)
        return float(self.order), frozen_indices(kinds), lows, highs

    def compared_table(self, left: Floats, right: Floats, *, large: bool = False) -> Floats:
        large = large or sweep.pays(left.size * right.shape[1])
        if large and (ruler := self.ruler(left, right)):
            return sweep.compared_table(ruler, left, right)
        return super().compared_table(left, right)


@dataclass(frozen=True, kw_only=True)
class NormalizableDistance(Distance):
    help = N_(
        "Numbers are scaled to run from 0 to 1. Two labels differ by 0 or 1. "
        "A missing value is as far away as it could be."
    )

    dont_normalize: Annotated[
        bool,
        Option("-D", "dontNormalize", N_("Use the numbers as they are, unscaled"), common=True),
    ] = False

    @property
    @abstractmethod
    def power(self) -> float: ...

    def train(self, data: Dataset) -> MinkowskiSpace:
        columns = self.counted_columns(data)
        lows, highs = known_ranges(measurable(data, columns))
        return MinkowskiSpace(
            data.header,
            columns,
            nominal_flags(data, columns),
            self.power,
            not self.dont_normalize,
            lows[:, None],
            highs[:, None],
        )


@dataclass(frozen=True, kw_only=True)
class EuclideanDistance(NormalizableDistance):
    summary = N_("The straight line: the root of the sum of squared differences.")

    @property
    def power(self) -> float:
        return 2.0


@dataclass(frozen=True, kw_only=True)
class ManhattanDistance(NormalizableDistance):
    summary = N_("City blocks: the sum of the differences.")

    @property
    def power(self) -> float:
        return 1.0


@dataclass(frozen=True, kw_only=True)
class ChebyshevDistance(NormalizableDistance):
    summary = N_("The largest difference in any one attribute.")

    @property
    def power(self) -> float:
        return math.inf


@dataclass(frozen=True, kw_only=True)
class MinkowskiDistance(NormalizableDistance):
    summary = N_("The p-th root of the sum of the differences' p-th powers.")

    order: Annotated[
        float,
        Option(
            "-P",
            "order",
            N_("The power p: 1 is Manhattan and 2 is Euclidean"),
            at_least=0.1,
            at_most=50,
            common=True,
        ),
    ] = 2.0

    @property
    def power(self) -> float:
        return self.order


def has_missing(points: Floats) -> Flags:
    return np.asarray(np.isnan(points.min(axis=tuple(range(1, points.ndim)), initial=0.0)))
