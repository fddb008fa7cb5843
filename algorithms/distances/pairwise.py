"""The distance of every pair of points, held once: (0, 1), (0, 2), ..., (1, 2), ..."""

import math

import numpy as np

from algorithms.core.arrays import Floats, Matrix, frozen
from algorithms.core.kernels import kernel
from algorithms.core.messages import Message, PukekoError
from algorithms.core.parallel import parallel_map
from algorithms.data.dataset import Dataset
from algorithms.distances.base import Space
from algorithms.distances.minkowski import (
    RUN_LENGTH,
    MetricParameters,
    MinkowskiSpace,
    compare_run,
)
from algorithms.schemes.accepts import Offer, Refusal

_PAIRS_IN_A_BLOCK = 500_000
_ROWS_IN_A_BLOCK = 64


@kernel(inline=True)
def row_offset(count: int, row: int) -> int:
    """The pair (row, other), with other > row, is at this offset plus `other`."""
    return (int(row) * (2 * count - int(row) - 3) >> 1) - 1


def condensed(space: Space, points: Floats) -> Floats:
    """The upper triangle, row by row, as SciPy's `pdist` lays it out."""
    count, points = points.shape[1], frozen(points)
    pairs = np.empty(count * (count - 1) // 2)
    metric = None
    if isinstance(space, MinkowskiSpace) and _fill_rows.runs_compiled(pairs):
        metric = space.metric_parameters(points)
    step = max(_ROWS_IN_A_BLOCK, _PAIRS_IN_A_BLOCK // count)

    def fill(first: int) -> None:
        stop = min(first + step, count)
        if metric:
            _fill_rows(metric, points, first, stop, np.empty(RUN_LENGTH), pairs)
            return
        table = space.table(points[:, first:stop], points[:, first:])
        if not np.isfinite(table).all():
            raise PukekoError(Message("The distances are too large to hold. Normalise the data."))
        above = table[np.arange(table.shape[1]) > np.arange(len(table))[:, None]]
        start = first * (2 * count - first - 1) // 2
        pairs[start : start + len(above)] = above

    parallel_map(fill, range(0, count, step), Message("Measuring distances"))
    return pairs


def distance_matrix(space: Space, data: Dataset) -> Floats:
    return square(condensed(space, space.points(data)), len(data))


def square(pairs: Floats, count: int) -> Floats:
    """Both halves of the matrix, with zeros on its diagonal."""
    matrix = np.zeros((count, count))
    above = np.arange(count) > np.arange(count)[:, None]
    matrix[above] = matrix.T[above] = pairs
    return matrix


def check_row_count(scheme: str, rows: int, limit: int) -> None:
    """Refuse more rows than a matrix of all their distances can hold."""
    if rows <= limit:
        return
    percent = max(1, 10_000 * limit // rows) / 100
    raise Refusal(
        Message(
            "{scheme} holds the distance of every pair of rows, and here takes up to {limit} rows. "
            "The data has {rows}.",
            scheme=scheme,
            limit=limit,
            rows=rows,
        ),
        [
            Offer(
                Message("Keep a random {percent}% of the rows", percent=percent),
                f"Resample -no-replacement -Z {percent}",
            )
        ],
    )


@kernel
def _fill_rows(
    metric: MetricParameters,
    points: Matrix[Floats],
    first: int,
    stop: int,
    totals: Floats,
    pairs: Floats,
) -> None:
    count = points.shape[1]
    for run in range(first, count, RUN_LENGTH):
        end = min(run + RUN_LENGTH, count)
        for row in range(first, min(stop, end - 1)):
            start = max(run, row + 1)
            compare_run(metric, points, row, points, start, totals[: end - start])
            target = pairs[row_offset(count, row) + start :]
            for other in range(end - start):
                target[other] = math.sqrt(totals[other]) if metric[0] == 2 else totals[other]
