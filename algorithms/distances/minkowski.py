"""Weka's four distances: Euclidean, Manhattan, Chebyshev and Minkowski."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, TypeAlias

import numpy as np

from algorithms.core.arrays import Flags, Floats, Indices, Matrix, frozen, frozen_indices
from algorithms.core.formats import readable, terms_text
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_, Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.distances.base import (
    MAX_ATTRIBUTES_WORKED,
    Distance,
    PairWorking,
    Space,
    known_ranges,
    measurable,
    nominal_flags,
    pair_zeros,
)
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.expression import (
    Expression,
    Slip,
    greatest,
    root,
    square,
    summed,
)
from algorithms.views.figure import Figure
from algorithms.views.step import Step
from algorithms.views.table import Table

NUMBER, NUMBER_OR_MISSING, LABEL = range(3)  # the kinds of attribute
RUN_LENGTH = 512  # points compared at once, so that their sums stay in the nearest cache
# The order; and each attribute's kind, lower end and upper end.
MetricParameters: TypeAlias = tuple[float, Indices, Floats, Floats]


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
        any_missing = has_missing(left) | has_missing(right)
        for place, (one, other, low, high) in enumerate(zip(left, right, *self.ends, strict=True)):
            if self.nominal[place]:
                yield (one != other).astype(np.float64)
            elif any_missing[place]:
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

    def pair_terms(self, one: Floats, other: Floats, distance: float) -> PairWorking:
        gaps = np.abs([gap[0] for gap in self.differences(one, other)])
        worked = minkowski_expression(self.order, gaps.tolist(), distance)
        figure = Figure("d", distance, "distance", worked)
        formula: Translatable = figure.equation()
        if worked is None:
            power = readable(self.order)
            formula = f"d = ({terms_text(gaps, f'^{power}')})^(1/{power}) = {readable(distance)}"
        return PairWorking((formula,), Message("Difference"), gaps, worked)

    def metric_parameters(self, *points: Floats) -> MetricParameters | None:
        """What `compare_run` needs to compare these points, if it knows the order."""
        if self.order not in (1, 2, math.inf):
            return None
        kinds = np.full(len(self.nominal), NUMBER, dtype=np.int32)
        for some in points:
            kinds[has_missing(some)] = NUMBER_OR_MISSING
        kinds[self.nominal] = LABEL
        lows, highs = (frozen(end[:, 0]) for end in self.ends)
        return float(self.order), kinds, lows, highs

    def compared_table(self, left: Floats, right: Floats) -> Floats:
        if _fill_table.runs_compiled(left, right) and (
            metric := self.metric_parameters(left, right)
        ):
            return _compiled_table(metric, left, right)
        return super().compared_table(left, right)


@dataclass(frozen=True, kw_only=True)
class NormalizableDistance(Distance):
    """A Minkowski distance, with Weka's scaling and its rule for missing values."""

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

    def working(self, data: Dataset, model: Space, focus: Focus) -> Iterator[Step]:
        assert isinstance(model, MinkowskiSpace)
        row = focus.row or 0
        if 0 <= row < len(data) and (scaling := scaling_step(model, data.take([row]))):
            yield scaling
        yield from super().working(data, model, focus)


@dataclass(frozen=True, kw_only=True)
class EuclideanDistance(NormalizableDistance):
    """The Minkowski distance of order 2."""

    summary = N_("The straight line: the root of the sum of squared differences.")

    @property
    def power(self) -> float:
        return 2.0


@dataclass(frozen=True, kw_only=True)
class ManhattanDistance(NormalizableDistance):
    """The Minkowski distance of order 1."""

    summary = N_("City blocks: the sum of the differences.")

    @property
    def power(self) -> float:
        return 1.0


@dataclass(frozen=True, kw_only=True)
class ChebyshevDistance(NormalizableDistance):
    """The Minkowski distance of infinite order."""

    summary = N_("The largest difference in any one attribute.")

    @property
    def power(self) -> float:
        return math.inf


@dataclass(frozen=True, kw_only=True)
class MinkowskiDistance(NormalizableDistance):
    """The Minkowski distance of any order."""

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


def scaling_step(space: MinkowskiSpace, row: Dataset) -> Step | None:
    numbers = np.flatnonzero(~space.nominal & (space.widths[:, 0] > 0))[:MAX_ATTRIBUTES_WORKED]
    if not space.normalise or not len(numbers):
        return None
    figures = (space.lows, space.highs, space.values(row), space.points(row))
    return Step(
        Message("Scale each number so that its attribute runs from 0 to 1."),
        formulas=("u = (x − min) / (max − min)",),
        tables=(
            Table(
                "",
                (Message("Attribute"), "min", "max", "x", "u"),
                (tuple(space.names[i] for i in numbers), *(x[numbers, 0] for x in figures)),
            ),
        ),
    )


@kernel
def compare_run(
    metric: MetricParameters,
    left: Matrix[Floats],
    row: int,
    right: Matrix[Floats],
    start: int,
    totals: Floats,
) -> None:
    """`MinkowskiSpace.compared` of point `row` of `left` and those of `right` from `start` on.

    Points are attributes by rows; `totals` gets a figure for each right point. The inner loops run
    along those, so they vectorise while each sum keeps its attribute order.
    """
    # A copy of the loops for each order. One for all would compute all three and then choose.
    if metric[0] == 2:
        _compare_run(2.0, metric, left, row, right, start, totals)
    elif metric[0] == 1:
        _compare_run(1.0, metric, left, row, right, start, totals)
    else:
        _compare_run(math.inf, metric, left, row, right, start, totals)


@kernel(inline=True)
def _compare_run(
    order: float,
    metric: MetricParameters,
    left: Matrix[Floats],
    row: int,
    right: Matrix[Floats],
    start: int,
    totals: Floats,
) -> None:
    _, kinds, lows, highs = metric
    count = len(totals)
    for other in range(count):
        totals[other] = 0.0
    place = 0
    while place < len(kinds):
        value, others = left[place, row], right[place, start:]
        if place + 3 < len(kinds) and _four_numbers(kinds, place):
            _add_four_differences(order, left, row, right, start, place, totals)
            place += 3
        elif kinds[place] == NUMBER:
            for other in range(count):
                totals[other] = _add_difference(order, totals[other], value - others[other])
        elif kinds[place] == LABEL:
            for other in range(count):
                totals[other] = _add_difference(
                    order, totals[other], 1.0 * (value != others[other])
                )
        else:
            low, high = lows[place], highs[place]
            for other in range(count):
                gap = value - others[other]
                known = others[other] if math.isnan(value) else value
                farthest = high - low if math.isnan(known) else max(high - known, known - low)
                totals[other] = _add_difference(
                    order, totals[other], farthest if math.isnan(gap) else gap
                )
        place += 1


def minkowski_expression(
    order: float, gaps: Iterable[Expression | float], distance: float
) -> Expression | None:
    """Manhattan, Euclidean or Chebyshev."""
    if order == 2:
        squares = summed(map(square, gaps), distance * distance)
        return root(squares).unless(Slip.NO_ROOT, squares)
    return summed(gaps, distance) if order == 1 else greatest(gaps) if order == math.inf else None


def _compiled_table(metric: MetricParameters, left: Floats, right: Floats) -> Floats:
    table = np.empty((left.shape[1], right.shape[1]))
    _fill_table(metric, frozen(left), frozen(right), table)
    return table


@kernel
def _fill_table(
    metric: MetricParameters, left: Matrix[Floats], right: Matrix[Floats], table: Matrix[Floats]
) -> None:
    for start in range(0, right.shape[1], RUN_LENGTH):
        for row in range(left.shape[1]):
            compare_run(metric, left, row, right, start, table[row, start : start + RUN_LENGTH])


@kernel(inline=True)
def _add_difference(order: float, total: float, gap: float) -> float:
    if order == 2:
        return total + gap * gap
    return total + abs(gap) if order == 1 else max(total, abs(gap))


@kernel(inline=True)
def _four_numbers(kinds: Indices, place: int) -> bool:
    return bool(kinds[place] + kinds[place + 1] + kinds[place + 2] + kinds[place + 3] == NUMBER)


@kernel(inline=True)
def _add_four_differences(
    order: float,
    left: Matrix[Floats],
    row: int,
    right: Matrix[Floats],
    start: int,
    place: int,
    totals: Floats,
) -> None:
    """The commonest case, with a quarter of the loads and stores of the sums."""
    a, b, c, d = left[place, row], left[place + 1, row], left[place + 2, row], left[place + 3, row]
    first, second = right[place, start:], right[place + 1, start:]
    third, fourth = right[place + 2, start:], right[place + 3, start:]
    for other in range(len(totals)):
        w, x, y, z = a - first[other], b - second[other], c - third[other], d - fourth[other]
        total = _add_difference(order, _add_difference(order, totals[other], w), x)
        totals[other] = _add_difference(order, _add_difference(order, total, y), z)
