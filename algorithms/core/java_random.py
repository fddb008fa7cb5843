"""The generator of java.util.Random, so that a seed gives Weka's folds, centres and samples."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.core.arrays import Floats, Indices, ordered_sum
from algorithms.core.kernels import kernel

_MULTIPLIER = 0x5DEECE66D
_MASK = (1 << 48) - 1

State = NDArray[np.int64]


class JavaRandom:
    """A kernel can draw from the same stream: pass it `state`, and call `next_below` there."""

    def __init__(self, seed: int) -> None:
        self.state: State = np.array([(int(seed) ^ _MULTIPLIER) & _MASK], dtype=np.int64)

    def next_int(self, bound: int | None = None) -> int:
        """A number below `bound`, or any signed 32-bit number."""
        if bound is None:
            bits = next_bits(self.state, 32)
            return bits - (1 << 32) if bits >= 1 << 31 else bits
        if bound < 1:
            raise ValueError("the bound must be positive")
        return next_below(self.state, int(bound))

    def next_double(self) -> float:
        return next_double(self.state)

    def integers(self, bound: int, count: int) -> Indices:
        """`count` draws of `next_int(bound)`."""
        if count and bound < 1:
            raise ValueError("the bound must be positive")
        drawn = np.empty(count, dtype=np.int32)
        _fill_below(self.state, int(bound), drawn)
        return drawn

    def doubles(self, count: int) -> Floats:
        drawn = np.empty(count)
        _fill_shares(self.state, drawn)
        return drawn

    def gaussians(self, count: int) -> Floats:
        """Successive `nextGaussian()` values, by the polar method. Draw nothing after them."""
        drawn = np.empty(0)
        while len(drawn) < count:
            points = 2 * self.doubles(2 * count).reshape(-1, 2) - 1
            squares = np.square(points).sum(axis=1, keepdims=True)
            inside = (squares[:, 0] > 0) & (squares[:, 0] < 1)
            points, squares = points[inside], squares[inside]
            drawn = np.append(drawn, points * np.sqrt(-2 * np.log(squares) / squares))
        return drawn[:count]

    def shuffled(self, rows: ArrayLike) -> Indices:
        """A copy of the row numbers in Weka's shuffled order."""
        order = np.array(rows, dtype=np.int32)
        _shuffle(self.state, order)
        return order

    def permutation(self, count: int) -> Indices:
        return self.shuffled(np.arange(count, dtype=np.int32))


@kernel(inline=True)
def next_bits(state: State, bits: int) -> int:
    advanced = (int(state[0]) * _MULTIPLIER + 11) & _MASK
    state[0] = advanced
    return advanced >> (48 - bits)


@kernel(inline=True)
def next_below(state: State, bound: int) -> int:
    drawn = next_bits(state, 31)
    if bound & (bound - 1) == 0:
        return (bound * drawn) >> 31
    value = drawn % bound
    while drawn - value + bound - 1 >= 1 << 31:
        drawn = next_bits(state, 31)
        value = drawn % bound
    return value


@kernel(inline=True)
def next_double(state: State) -> float:
    return ((next_bits(state, 26) << 27) + next_bits(state, 27)) / (1 << 53)


@kernel
def _shuffle(state: State, order: Indices) -> None:
    for last in range(len(order) - 1, 0, -1):
        other = next_below(state, last + 1)
        order[last], order[other] = order[other], order[last]


@kernel
def _fill_below(state: State, bound: int, drawn: Indices) -> None:
    for place in range(len(drawn)):
        drawn[place] = next_below(state, bound)


@kernel
def _fill_shares(state: State, drawn: Floats) -> None:
    for place in range(len(drawn)):
        drawn[place] = next_double(state)


class WeightedDraws:
    """Draws rows in proportion to their weights, by Walker's alias method, as Weka does.

    Set up once, for any number of samples. With no weight at all, every row is as likely.
    """

    def __init__(self, weights: Floats) -> None:
        total = ordered_sum(weights)
        self._shares = len(weights) * (weights / total) if total > 0 else np.ones(len(weights))
        self._aliases = np.zeros(len(weights), dtype=np.int32)
        light = self._shares < 1
        if light.any() and not light.all():
            listed = np.concatenate([np.flatnonzero(light), np.flatnonzero(~light)[::-1]])
            _fill_aliases(listed.astype(np.int32), int(light.sum()), self._shares, self._aliases)

    def draw(self, count: int, random: JavaRandom) -> Indices:
        places = len(self._shares) * random.doubles(count if len(self._shares) else 0)
        rows = places.astype(np.int32)
        return np.where(places < self._shares[rows] + rows, rows, self._aliases[rows])


@kernel
def _fill_aliases(listed: Indices, donor: int, shares: Floats, aliases: Indices) -> None:
    for place in range(len(listed) - 1):
        row, heavy = listed[place], listed[donor]
        aliases[row] = heavy
        shares[heavy] += shares[row] - 1
        if shares[heavy] < 1:
            donor += 1
            if donor == len(listed):
                break
