"""Splits that suit linear leaves (Künzel, Saarinen, Liu and Sekhon, 2022).

The best cut leaves the least squared error about a ridge regression on each side.
"""

import math

import numpy as np

from algorithms.classifiers.trees.engine.best_gain import GainSettings, m5_min_side, reason_to_stop
from algorithms.classifiers.trees.engine.growth import (
    GO_ON,
    GrowingTree,
    SplitBuffers,
    has_next_node,
    next_node,
    split_node,
)
from algorithms.classifiers.trees.engine.numeric_splits import (
    SortedColumn,
    can_cut,
    midpoint,
    sorted_column,
)
from algorithms.classifiers.trees.engine.sorted_table import ROW_MASK, Columns
from algorithms.classifiers.trees.engine.tree_arrays import AT_MOST
from algorithms.core.arrays import Floats, Matrix
from algorithms.core.kernels import kernel

_RIDGE = 0.01  # on the attributes as they stand

# The settings, and room for the inputs and the class by themselves, with two rows more.
RidgeSettings = tuple[GainSettings, Matrix[Floats]]


def ridge_settings(search: GainSettings, columns: Columns) -> RidgeSettings:
    return search, np.empty((len(columns.inputs) + 3, len(columns.inputs) + 1))


@kernel
def _add_errors(
    columns: Columns, column: SortedColumn, work: Matrix[Floats], errors: Floats, backwards: bool
) -> None:
    """Add one side's error to each cut's. Rotations take each row into a triangular factor."""
    size, count = len(columns.inputs), len(column.entries)
    means, gaps = work[size + 1], work[size + 2]
    for one in range(size + 2):
        for other in range(size + 1):
            work[one, other] = math.sqrt(_RIDGE) * (one == other and one < size)
    for step in range(count):
        index = count - 1 - step if backwards else step
        row = column.entries[index] & ROW_MASK
        for one in range(size + 1):
            value = columns.cells[columns.inputs[one], row] if one < size else columns.targets[row]
            gaps[one] = (value - means[one]) * math.sqrt(step / (step + 1))
            means[one] += (value - means[one]) / (step + 1)
        for one in range(size):
            length = math.sqrt(work[one, one] * work[one, one] + gaps[one] * gaps[one])
            cosine, sine = work[one, one] / length, gaps[one] / length
            for other in range(one, size + 1):
                held = work[one, other]
                work[one, other] = cosine * held + sine * gaps[other]
                gaps[other] = cosine * gaps[other] - sine * held
        error = work[size, size] = work[size, size] + gaps[size] * gaps[size]
        for one in range(size - 1, -1, -1):  # `gaps` takes the slopes, whose penalty is no error
            left = work[one, size]
            for other in range(one + 1, size):
                left -= work[one, other] * gaps[other]
            gaps[one] = left / work[one, one]
            error -= _RIDGE * gaps[one] * gaps[one]
        if backwards:
            errors[index] += error
        else:
            errors[index + 1] = error


@kernel
def grow_by_ridge(
    columns: Columns, growth: GrowingTree, buffers: SplitBuffers, settings: RidgeSettings
) -> bool:
    """Every input is a known number. False means that the tree's arrays are too short."""
    search, work = settings
    errors = buffers.cut_errors
    while has_next_node(growth):
        node, best, cut, least = next_node(growth), -1, 0.0, np.inf
        if reason_to_stop(growth, node, search, columns.logs) != GO_ON:
            continue
        for attribute in columns.inputs:
            column = sorted_column(columns, growth, node, int(attribute), buffers)
            for side in range(2):
                _add_errors(columns, column, work, errors, side == 1)
            side, chosen, lowest = m5_min_side(len(column.entries)), 0, np.inf
            for index in range(side, len(column.entries) - side + 1):
                if errors[index] < lowest and can_cut(column, index):
                    chosen, lowest = index, errors[index]
            if least - lowest > search.tolerance:
                best, cut, least = int(attribute), midpoint(column, chosen, False), lowest
        if best >= 0 and not split_node(columns, growth, node, AT_MOST, best, cut, 2, errors[:0]):
            return False
    return True
