"""Sequential minimal optimisation (Platt, 1998) of a support vector machine's dual.

It stops by the two thresholds of Keerthi and others (2001), and chooses each pair as Fan, Chen and
Lin (2005) do. Many rows are taken a working set at a time (Joachims, 1999), so that no kernel table
is larger than the set's.

A row's coefficient is its multiplier times its sign, and its residual is its target less its output
without the bias. At the optimum, no row whose coefficient can rise has a larger residual than one
whose coefficient can fall, and the bias lies between them.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.classifiers.functions.svm_kernels import InputRows, KernelFunction
from algorithms.core.arrays import Floats, Indices, Matrix, distinct, flagged
from algorithms.core.kernels import kernel

_AT_ONCE = 512  # rows that need no working set
_FRESH, _MOST_KEPT = 256, 1_536  # rows of a working set
_GAP_LEFT = 0.1  # Solving a part more exactly is wasted, as the other rows will move it.
_UPDATES_PER_CALL = 200
_SMALLEST_TOLERANCE = 1e-12
_LEAST_CURVATURE = 1e-12  # stands in where two rows are the same


class Dual(NamedTuple):
    multipliers: Floats
    bias: float
    converged: bool
    rounding: float  # about how much of an output the arithmetic loses


class _Rows(NamedTuple):
    coefficients: Floats
    lower: Floats
    upper: Floats
    residuals: Floats

    def movable(self) -> tuple[Floats, Floats]:
        """The residuals of the rows that can rise, and of those that can fall; else ∓∞."""
        return (
            np.where(self.coefficients < self.upper, self.residuals, -np.inf),
            np.where(self.coefficients > self.lower, self.residuals, np.inf),
        )


def sequential_minimal_optimisation(
    function: KernelFunction,
    points: InputRows,
    signs: Floats,
    targets: Floats,
    costs: Floats,
    tolerance: float,
    max_updates: int,
) -> Dual:
    """Raises ValueError if the kernel overflows."""
    tolerance, bounds = max(tolerance, _SMALLEST_TOLERANCE), signs * costs
    rows = _Rows(np.zeros(len(signs)), np.minimum(bounds, 0), np.maximum(bounds, 0), targets.copy())
    solver = _Solver(function, max_updates)
    solver.narrow(points, rows, tolerance)
    rising, falling = rows.movable()
    top, bottom, multipliers = float(rising.max()), float(falling.min()), np.abs(rows.coefficients)
    rounding = float(np.finfo(float).eps * solver.largest_kernel * multipliers.sum())
    return Dual(multipliers, (top + bottom) / 2, top - bottom <= tolerance, rounding)


@dataclass
class _Solver:
    function: KernelFunction
    updates_left: int
    largest_kernel: float = 0.0

    def narrow(self, points: InputRows, rows: _Rows, gap: float) -> None:
        """Change `rows` until the thresholds are within `gap`, a part of them at a time."""
        if (count := points.shape[0]) <= _AT_ONCE:
            self._narrow_at_once(points, rows, gap)
            return
        chosen = np.empty(0, dtype=np.int32)
        while self.updates_left > 0:
            rising, falling = rows.movable()
            top, bottom = rising.max(), falling.min()
            if top - bottom <= gap:
                break
            # Shrinking: a row at its bound and beyond both thresholds is likely to stay there.
            unsettled = flagged((rising >= bottom) | (falling <= top))
            is_shrunk = len(unsettled) <= count / 2
            chosen = unsettled if is_shrunk else _working_set(rising, falling, chosen)
            vectors, part = points[chosen], _Rows(*(values[chosen] for values in rows))
            narrow = self.narrow if is_shrunk else self._narrow_at_once
            narrow(vectors, part, max(gap, _GAP_LEFT * (top - bottom)))
            changes = part.coefficients - rows.coefficients[chosen]
            if not len(moved := np.flatnonzero(changes)):
                break
            sums = self.function.sums(points, vectors[moved], changes[moved])
            rows.residuals[:] -= np.asarray_chkfinite(sums)
            rows.coefficients[chosen], rows.residuals[chosen] = part.coefficients, part.residuals

    def _narrow_at_once(self, points: InputRows, rows: _Rows, gap: float) -> None:
        table = np.asarray_chkfinite(self.function.gram_matrix(points))
        diagonal = table.diagonal().copy()
        self.largest_kernel = max(self.largest_kernel, diagonal.max())
        while self.updates_left > 0:
            updates = _update_pairs(table, diagonal, rows, gap, _UPDATES_PER_CALL)
            self.updates_left -= updates
            if updates < _UPDATES_PER_CALL:
                break


def _working_set(rising: Floats, falling: Floats, last: Indices) -> Indices:
    """The free rows of the last set, and the rows that are furthest from the optimum.

    Without the first, two sets can undo each other's work for a long time.
    """
    kept = last[rising[last] == falling[last]][:_MOST_KEPT]
    worst = [np.argsort(side, kind="stable")[: _FRESH // 2] for side in (-rising, falling)]
    fresh = np.setdiff1d(distinct(np.concatenate(worst)), kept, assume_unique=True)
    return np.concatenate([fresh, kept], dtype=np.int32)


@kernel
def _update_pairs(
    table: Matrix[Floats], diagonal: Floats, rows: _Rows, gap: float, limit: int
) -> int:
    """Move pairs of coefficients until the thresholds are within `gap`; return how many."""
    coefficients, lower, upper, residuals = rows
    for update in range(limit):
        first, top = 0, -np.inf
        for row in range(len(residuals)):
            residual = residuals[row] if coefficients[row] < upper[row] else -np.inf
            if residual > top:
                first, top = row, residual
        second, best, widest = -1, 0.0, 0.0
        for row in range(len(residuals)):
            slope = max(top - residuals[row], 0.0) * (coefficients[row] > lower[row])
            widest = max(widest, slope)
            curvature = diagonal[first] + diagonal[row] - 2 * table[first, row]
            gain = slope * slope / max(curvature, _LEAST_CURVATURE)
            if gain > best:
                second, best = row, gain
        if widest <= gap or second < 0:
            return update
        curvature = diagonal[first] + diagonal[second] - 2 * table[first, second]
        above, below = upper[first] - coefficients[first], coefficients[second] - lower[second]
        step = min((top - residuals[second]) / max(curvature, _LEAST_CURVATURE), above, below)
        # A bound is set and not reached by adding, which could stop a hair short of it.
        coefficients[first] = upper[first] if step == above else coefficients[first] + step
        coefficients[second] = lower[second] if step == below else coefficients[second] - step
        for row in range(len(residuals)):
            residuals[row] -= step * (table[first, row] - table[second, row])
    return limit
