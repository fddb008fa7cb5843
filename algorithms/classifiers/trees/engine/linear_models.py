"""M5's linear model at each node of a grown tree, and the pruning that compares them.

The models are those of `least_squares.fit_linear`. A tree has thousands of tiny ones, for which
a call from Python would cost a hundred times the arithmetic.
"""

import math
from typing import NamedTuple

import numpy as np

from algorithms.classifiers.trees.engine.routing import Router
from algorithms.classifiers.trees.engine.sorted_table import SortedTable
from algorithms.classifiers.trees.engine.tree_arrays import LEAF, Nodes, TreeArrays
from algorithms.core import progress
from algorithms.core.arrays import Flags, Floats, Indices, Matrix, frozen
from algorithms.core.kernels import kernel
from algorithms.core.messages import Message, PukekoError
from algorithms.stats.least_squares import COLLINEAR_ABOVE, TIE

_RIDGE = 1e-8
_SAME_STRENGTH = 1e-6  # rounding over the ridge parts the slopes of equal columns by less
_NOISE = 1e-26  # of the total sum of squares
_ZERO = 1e-13  # of the class's deviation: a smaller standardised slope is rounding
_NODES_AT_ONCE = 256


class NodeModels(NamedTuple):
    """An item for each node."""

    terms: Matrix[Floats]  # by attributes; the class's place holds the constant
    errors: Floats  # root mean squared
    cut: Flags  # whether the model does as well as the subtree
    tested: Matrix[Flags]  # by attributes: those tested at or below it
    squares: Floats  # the squared error of the pruned subtree
    sizes: Floats  # its parameters


class _Rows(NamedTuple):
    cells: Matrix[Floats]  # attributes by rows, the class in table units; a node's are together
    starts: Indices
    counts: Indices
    target: int


class _Regression(NamedTuple):
    """One node's regression. Each array is by attribute, but for the last three."""

    means: Floats
    deviations: Floats
    products: Matrix[Floats]  # centred, in the lower triangle
    kept: Indices  # the attributes in the model, ascending
    slopes: Floats  # standardised, beside `kept`
    factor: Matrix[Floats]  # Cholesky's


def fit_node_models(
    table: SortedTable, rows: Indices, arrays: TreeArrays, linear: bool, exact: float | None
) -> NodeModels:
    """Prune unless `exact` is None. A node whose error is below it needs no subtree."""
    width, count = len(table.columns.cells), len(arrays)
    models = NodeModels(
        np.zeros((count, width)),
        np.zeros(count),
        np.zeros(count, dtype=np.bool_),
        np.zeros((count, width), dtype=np.bool_),
        np.zeros(count),
        np.ones(count),
    )
    square, kept = (width, width), np.zeros(width, dtype=np.int32)
    work = _Regression(
        np.zeros(width), np.zeros(width), np.zeros(square), kept, np.zeros(width), np.zeros(square)
    )
    grouped, nodes = _rows_by_node(table, rows, arrays), arrays.nodes()
    residuals = np.empty(len(rows))
    for stop in range(count if len(rows) else 0, 0, -_NODES_AT_ONCE):
        progress.report(Message("Fitting the linear models"), 1 - stop / count)
        start, bar = max(0, stop - _NODES_AT_ONCE), -1.0 if exact is None else exact
        _fit_nodes(nodes, grouped, models, work, residuals, start, stop, linear, bar)
    if not np.isfinite(models.errors).all():
        raise PukekoError(Message("The data has infinite or huge numbers. Remove those rows."))
    return models


def _rows_by_node(table: SortedTable, rows: Indices, arrays: TreeArrays) -> _Rows:
    cells, target = table.columns.cells, table.data.index_of(table.data.class_attribute.name)
    leaves = Router.of(arrays, frozen(cells.take(rows, axis=1))).leaves()
    counts, starts = arrays.sums[:, 0].astype(np.int32), np.zeros(len(arrays), dtype=np.int32)
    for level in arrays.levels[1:]:
        starts[level] = starts[arrays.parents[level]]
        starts[level][1::2] += counts[level][::2]
    rows = rows[np.argsort(starts[leaves], kind="stable")]
    cells = cells.take(rows, axis=1)
    cells[target] = table.columns.targets[rows]
    return _Rows(cells, starts, counts, target)


@kernel
def _centred_product(one: Floats, mean: float, other: Floats, other_mean: float) -> float:
    total = 0.0
    for row in range(len(one)):
        total += (one[row] - mean) * (other[row] - other_mean)
    return total


@kernel
def _add_up(rows: _Rows, node: int, tested: Flags, work: _Regression) -> int:
    """Fill in the sums of the class and of the tested attributes that vary, and count these."""
    start, count = rows.starts[node], rows.counts[node]
    size, means = 0, work.means
    for column in range(len(tested)):
        if tested[column] or column == rows.target:
            values, total, varies = rows.cells[column][start : start + count], 0.0, False
            for value in values:
                total, varies = total + value, varies | (value != values[0])
            means[column] = total / count if varies else values[0]
            squares = _centred_product(values, means[column], values, means[column])
            work.deviations[column] = math.sqrt(squares / max(count - 1, 1))
            if column != rows.target and squares > 0:
                work.kept[size], size = column, size + 1
    for place in range(size):
        column = work.kept[place]
        values = rows.cells[column][start : start + count]
        for earlier in range(-1, place + 1):
            other = work.kept[earlier] if earlier >= 0 else rows.target
            others = rows.cells[other][start : start + count]
            product = _centred_product(values, means[column], others, means[other])
            scale = work.deviations[other] if earlier >= 0 else 1.0
            work.products[column, other] = product / work.deviations[column] / scale
    return size


@kernel
def _solve(work: _Regression, size: int, target: int) -> None:
    kept, slopes, factor = work.kept, work.slopes, work.factor
    for row in range(size):
        for column in range(row + 1):
            left = work.products[kept[row], kept[column]]
            for inner in range(column):
                left -= factor[row, inner] * factor[column, inner]
            if column < row:
                factor[row, column] = left / factor[column, column]
            else:
                factor[row, row] = math.sqrt(max(left, 0.0) + _RIDGE)
        left = work.products[kept[row], target]
        for inner in range(row):
            left -= factor[row, inner] * slopes[inner]
        slopes[row] = left / factor[row, row]
    for row in range(size - 1, -1, -1):
        for inner in range(row + 1, size):
            slopes[row] -= factor[inner, row] * slopes[inner]
        slopes[row] /= factor[row, row]


@kernel
def _drop(work: _Regression, size: int, target: int, sign: float) -> int:
    """Solve without the weakest attribute, or the strongest if `sign` is -1."""
    least, largest, place = np.inf, 0.0, 0
    for slope in work.slopes[:size]:
        least, largest = min(least, sign * abs(slope)), max(largest, abs(slope))
    while place < size - 1 and sign * abs(work.slopes[place]) > least + _SAME_STRENGTH * largest:
        place += 1
    for later in range(place + 1, size):
        work.kept[later - 1] = work.kept[later]
    _solve(work, size - 1, target)
    return size - 1


@kernel
def _squared_error(rows: _Rows, node: int, work: _Regression, size: int, left: Floats) -> float:
    start, count = rows.starts[node], rows.counts[node]
    values, mean = rows.cells[rows.target][start : start + count], work.means[rows.target]
    for row in range(count):
        left[row] = values[row] - mean
    for place in range(size):
        column = work.kept[place]
        values, mean = rows.cells[column][start : start + count], work.means[column]
        slope = work.slopes[place] / work.deviations[column]
        for row in range(count):
            left[row] -= slope * (values[row] - mean)
    return _centred_product(left[:count], 0.0, left, 0.0)


@kernel
def _fit_node(
    rows: _Rows, node: int, models: NodeModels, work: _Regression, residuals: Floats
) -> float:
    """Drop collinear attributes, and then the weakest while Akaike's score falls."""
    target, terms = rows.target, models.terms[node]
    size = _add_up(rows, node, models.tested[node], work)
    deviation = work.deviations[target]
    _solve(work, size, target)
    while size:
        largest = 0.0
        for slope in work.slopes[:size]:
            largest = max(largest, abs(slope))
        if largest <= (COLLINEAR_ABOVE + TIE) * deviation:
            break
        size = _drop(work, size, target, -1.0)
    floor = _NOISE * deviation * deviation * (rows.counts[node] - 1)
    error = _squared_error(rows, node, work, size, residuals)
    full, freedom = max(error, floor), rows.counts[node] - size - 1
    score = freedom + 2.0 * (size + 1)
    while True:
        for column in range(len(terms)):
            terms[column] = 0.0
        terms[target], models.sizes[node] = work.means[target], size + 1
        for place in range(size):
            if abs(work.slopes[place]) > _ZERO * deviation:
                column = work.kept[place]
                terms[column] = work.slopes[place] / work.deviations[column]
                terms[target] -= terms[column] * work.means[column]
        if not size:
            return error
        size = _drop(work, size, target, 1.0)
        smaller = _squared_error(rows, node, work, size, residuals)
        its_score = (max(smaller, floor) / full if full else 1.0) * freedom + 2.0 * (size + 1)
        if not its_score < score - TIE * abs(score):
            return error
        error, score = smaller, its_score


@kernel(inline=True)
def _adjusted_error(squares: float, rows: int, parameters: float) -> float:
    """A training error, raised towards what new rows would give."""
    penalty = (rows + 2 * parameters) / (rows - parameters) if rows > parameters else 10.0
    return math.sqrt(squares / rows) * penalty


@kernel
def _fit_nodes(
    nodes: Nodes,
    rows: _Rows,
    models: NodeModels,
    work: _Regression,
    residuals: Floats,
    start: int,
    stop: int,
    linear: bool,
    exact: float,
) -> None:
    """Children first. A negative `exact` turns pruning off."""
    _, errors, cut, tested, squares, sizes = models
    for node in range(stop - 1, start - 1, -1):
        inner, left, count = nodes.tests[node] != LEAF, nodes.first_child[node], rows.counts[node]
        if inner and linear:
            for column in range(tested.shape[1]):
                tested[node, column] = tested[left, column] | tested[left + 1, column]
            tested[node, nodes.attributes[node]] = True
        squares[node] = _fit_node(rows, node, models, work, residuals)
        errors[node] = math.sqrt(squares[node] / count)
        if inner:
            below, size = squares[left] + squares[left + 1], sizes[left] + sizes[left + 1] + 1
            own = _adjusted_error(squares[node], count, sizes[node])
            worth = own <= _adjusted_error(below, count, size) * (1 + TIE)
            cut[node] = exact >= 0 and (worth or own < exact)
            if not cut[node]:
                squares[node], sizes[node] = below, size
