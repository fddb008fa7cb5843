"""Impurity measures. A kernel's figure is a total: the impurity times the rows' weight.

Terms are added in Weka's order, because the last bit settles exact ties.
"""

import math

import numpy as np

from algorithms.classifiers.trees.engine.tree_arrays import SQUARES, SUM, WEIGHT
from algorithms.core.arrays import Floats, Matrix, frozen, read_only
from algorithms.core.kernels import kernel
from algorithms.stats.entropy import LN2

# The measures. Those up to GINI are for a nominal class.
ENTROPY, GINI, SQUARED_ERROR, ABSOLUTE_ERROR, M5_SPREAD = range(5)
WEKA_EPSILON = 1e-6  # Weka counts two figures this close as equal

# x ln x is tabled at whole numbers, and more finely below _FINE_UP_TO, where it bends most.
_FINE_STEPS, _FINE_UP_TO = 32, 32
_WHOLE_OFFSET = (_FINE_STEPS - 1) * _FINE_UP_TO
_MAX_INTERPOLATION_ERROR = 0.012  # of a straight line between two entries: the first step over e


def x_log_x_table(largest: int) -> Floats:
    table = np.zeros(max(largest, _FINE_UP_TO) + _WHOLE_OFFSET + 2)
    _fill_logs(table)
    return read_only(table)


@kernel
def _fill_logs(table: Floats) -> None:
    for index in range(1, len(table)):
        x = max(index / _FINE_STEPS, float(index - _WHOLE_OFFSET))
        table[index] = x * math.log(x)


@kernel(inline=True)
def x_log_x(x: float, logs: Floats) -> float:
    if x <= 0:
        return 0.0
    if x < len(logs) - _WHOLE_OFFSET and int(x) == x:
        return logs[min(int(x) * _FINE_STEPS, int(x) + _WHOLE_OFFSET)]  # type: ignore[no-any-return]
    return x * math.log(x)


@kernel(inline=True)
def approximate_term(count: float, measure: int, logs: Floats) -> float:
    """A class weight's square (Gini) or its x ln x, interpolated and so never too low."""
    if measure == GINI:
        return count * count
    position = min(count * _FINE_STEPS, count + _WHOLE_OFFSET)
    if position >= len(logs) - 1:
        return count * math.log(count)
    index = max(int(position), 0)
    low = logs[index]
    return low + (position - index) * (logs[index + 1] - low)  # type: ignore[no-any-return]


@kernel(inline=True)
def side_lower_bound(weight: float, terms: float, measure: int, logs: Floats) -> float:
    """Just below a side's impurity, from its weight and the sum of its approximate terms."""
    if measure == GINI:
        return weight - max(terms, 0.0) / weight if weight > 0 else 0.0
    return approximate_term(weight, measure, logs) - terms - _MAX_INTERPOLATION_ERROR


@kernel(inline=True)
def min_increase(share: float, measure: int, logs: Floats) -> float:
    """What a row adds to a side's impurity at least, where its class has at most this share."""
    if measure == GINI:
        return (1 - share) * (1 - share)
    return -approximate_term(share, measure, logs) / share


@kernel(inline=True)
def weight_in(sums: Matrix[Floats], index: int, measure: int) -> float:
    if measure > GINI:
        return float(sums[index, WEIGHT])
    weight = 0.0
    for label in range(sums.shape[1]):
        weight += sums[index, label]
    return weight


@kernel(inline=True)
def squared_error(weight: float, total: float, squares: float) -> float:
    return squares - total * total / weight if weight > 0 else 0.0


@kernel
def impurity(sums: Matrix[Floats], start: int, stop: int, measure: int, logs: Floats) -> float:
    """The total over the branches `sums[start:stop]`. Entropy is in nats."""
    total = 0.0
    for branch in range(start, stop):
        if measure > GINI:
            total += squared_error(sums[branch, WEIGHT], sums[branch, SUM], sums[branch, SQUARES])
            continue
        weight, squares = 0.0, 0.0
        for label in range(sums.shape[1]):
            count = sums[branch, label]
            weight += count
            if measure == GINI:
                squares += count * count
            else:
                total -= x_log_x(count, logs)
        if measure == ENTROPY:
            total += x_log_x(weight, logs)
        elif weight > 0:
            total += weight - squares / weight
    return total


@kernel
def conditional_entropy(sums: Matrix[Floats], branches: int, logs: Floats) -> float:
    """In bits a row. The weight is added up branch by branch, which can settle a tie."""
    weight = 0.0
    for branch in range(branches):
        weight += weight_in(sums, branch, ENTROPY)
    return impurity(sums, 0, branches, ENTROPY, logs) / (weight * LN2)


def node_impurity(sums: Floats, measure: int) -> Floats:
    """For each row of sums, its entropy in bits, its Gini index or its variance."""
    values = np.zeros(len(sums))
    _fill_impurities(frozen(sums), measure, frozen(()), values)
    return values


@kernel
def _fill_impurities(sums: Matrix[Floats], measure: int, logs: Floats, values: Floats) -> None:
    for index in range(len(sums)):
        values[index] = mean_impurity(sums, index, measure, logs)


@kernel
def mean_impurity(sums: Matrix[Floats], index: int, measure: int, logs: Floats) -> float:
    weight = weight_in(sums, index, measure) * (LN2 if measure == ENTROPY else 1.0)
    return max(impurity(sums, index, index + 1, measure, logs), 0.0) / weight if weight > 0 else 0.0


@kernel(inline=True)
def majority(sums: Matrix[Floats], index: int) -> int:
    """The first class that no later one clearly outweighs."""
    best, most = 0, 0.0
    for label in range(sums.shape[1]):
        if sums[index, label] - most > WEKA_EPSILON:
            best, most = label, sums[index, label]
    return best


@kernel(inline=True)
def training_errors(sums: Matrix[Floats], node: int) -> float:
    """The weight of a node's rows that are not of its majority class."""
    return weight_in(sums, node, ENTROPY) - float(sums[node, majority(sums, node)])
