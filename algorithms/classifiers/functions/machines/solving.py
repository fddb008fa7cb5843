"""One two-class machine: by the quickest solver for its shape, and by a surer one if that fails."""

import warnings
from typing import NamedTuple

import numpy as np

from algorithms.classifiers.functions.machines.interior_point import widest_margin
from algorithms.classifiers.functions.machines.similarities import SupportKernel
from algorithms.core import convergence
from algorithms.core.arrays import Flags, Floats, Indices, flagged
from algorithms.core.messages import Message, PukekoError

MAX_TABLE_ROWS = 8_000  # of two classes, for a kernel that LIBSVM lacks
_MANY_ROWS = 2_000  # LIBSVM's time grows with their square
_MOST_FACTORED_ROWS = 4_000  # with a curved kernel; an interior-point step costs their cube
_UPDATES_A_ROW = 500  # of LIBSVM, where the interior-point method can take over
_MOST_UPDATES = 10_000_000
_SINGLE_PRECISION = 1e-3  # what LIBSVM's float32 kernels may add to an output that is still sound
_BLOCK_CELLS = 1 << 20

_NO_SUPPORT = np.empty(0, dtype=np.int32)


class Solution(NamedTuple):
    """The output is `bias` plus the weighted kernels with the `support` rows.

    A linear machine has a weight for each input instead. A positive output is the second class.
    """

    weights: Floats
    support: Indices
    bias: float
    converged: bool = True

    def outputs(self, kernel: SupportKernel, trained: Floats, points: Floats) -> Floats:
        if kernel.is_linear:
            return points @ self.weights + self.bias
        vectors = trained[self.support]
        batches = row_batches(len(points), len(vectors))
        sums = [kernel.table(points[rows], vectors) @ self.weights for rows in batches]
        return np.asarray(np.concatenate(sums) + self.bias)


class _Problem(NamedTuple):
    kernel: SupportKernel
    points: Floats
    signs: Floats  # 1 for the second class, −1 for the first
    costs: Floats
    tolerance: float

    @property
    def suits_interior_point(self) -> bool:
        return self.kernel.is_linear or len(self.points) <= _MOST_FACTORED_ROWS


def solve(
    kernel: SupportKernel, points: Floats, second: Flags, costs: Floats, tolerance: float
) -> Solution:
    if second.all() or not second.any():
        weights = np.zeros(points.shape[1] if kernel.is_linear else 0)
        return Solution(weights, _NO_SUPPORT, 1.0 if second.any() else -1.0)
    problem = _Problem(kernel, points, np.where(second, 1.0, -1.0), costs, tolerance)
    solvers = [] if kernel.is_linear and len(points) >= _MANY_ROWS else [_by_libsvm]
    if problem.suits_interior_point:
        solvers.append(_by_interior_point)
    for solver in solvers:
        try:
            with np.errstate(all="ignore"):
                found = solver(problem)
        except ValueError as error:  # The kernel overflowed, or is no kernel.
            raise PukekoError(
                Message(
                    "SMO found no solution. Normalise the data (-N 0), or lower C or the exponent."
                )
            ) from error
        if found.converged:
            return found
    convergence.report(
        Message("SMO did not converge. Normalise the data (-N 0), or lower C or the exponent.")
    )
    return found


def row_batches(rows: int, width: int) -> list[slice]:
    """Blocks of rows whose kernel tables stay small."""
    size = max(16, _BLOCK_CELLS // max(width, 1))
    return [slice(start, start + size) for start in range(0, rows, size)]


def _by_libsvm(problem: _Problem) -> Solution:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import SVC

    # Its status is read instead, since a warning cannot be caught for one thread alone.
    warnings.filterwarnings("ignore", category=ConvergenceWarning, module="sklearn.svm")
    kernel, points, signs, costs, tolerance = problem
    settings, given = kernel.libsvm_settings(), points
    if settings is None:
        settings, given = {"kernel": "precomputed"}, _whole_table(kernel, points)
    updates = _UPDATES_A_ROW * max(len(points), 100)
    updates = updates if problem.suits_interior_point else max(updates, _MOST_UPDATES)
    machine = SVC(tol=tolerance, max_iter=updates, random_state=0, **settings)
    machine.fit(given, signs, sample_weight=costs)
    multipliers = np.zeros(len(points))
    multipliers[machine.support_] = np.abs(machine.dual_coef_[0])
    found = _of_multipliers(problem, multipliers, float(machine.intercept_[0]))
    if machine.fit_status_:
        return found._replace(converged=False)
    # On large numbers it can settle on a wrong answer, which the rows on the margin betray.
    free = (multipliers > 0) & (multipliers < costs * (1 - 1e-9))
    margins = signs[free] * found.outputs(kernel, points, points[free]) if free.any() else 1.0
    return found._replace(converged=np.abs(margins - 1).max() <= tolerance + _SINGLE_PRECISION)


def _by_interior_point(problem: _Problem) -> Solution:
    kernel, points, signs, costs, tolerance = problem
    if kernel.is_linear:
        if points.shape[1] <= len(points):
            best = widest_margin(points, signs, costs, tolerance)
            return Solution(best.weights, _NO_SUPPORT, best.bias, best.converged)
        basis, coordinates = np.linalg.qr(points.T)  # The weights lie in the span of the rows.
        best = widest_margin(coordinates.T, signs, costs, tolerance)
        return Solution(basis @ best.weights, _NO_SUPPORT, best.bias, best.converged)
    from scipy.linalg.lapack import dpstrf

    # Pivoted Cholesky gives points whose dot products are the kernel's.
    table = np.asarray_chkfinite(_whole_table(kernel, points))
    factor, pivots, rank, _status = dpstrf(table, lower=True)
    images = np.tril(factor[:, :rank])[np.argsort(pivots)]
    best = widest_margin(images, signs, costs, tolerance)
    found = _of_multipliers(problem, best.multipliers, best.bias)
    # Large kernels magnify what the multipliers still lack, so it is made up.
    vectors = images[found.support].T
    lacking = np.linalg.lstsq(vectors, best.weights - vectors @ found.weights)[0]
    found = found._replace(weights=found.weights + lacking)
    drift = found.outputs(kernel, points, points) - images @ best.weights - best.bias
    sound = np.abs(drift).max() <= tolerance + _SINGLE_PRECISION
    return found._replace(converged=best.converged and sound)


def _of_multipliers(problem: _Problem, multipliers: Floats, bias: float) -> Solution:
    support = flagged(multipliers > 0)
    weights = (multipliers * problem.signs)[support]
    if problem.kernel.is_linear:
        return Solution(weights @ problem.points[support], _NO_SUPPORT, bias)
    return Solution(weights, support, bias)


def _whole_table(kernel: SupportKernel, points: Floats) -> Floats:
    if len(points) > MAX_TABLE_ROWS:
        raise PukekoError(
            Message(
                "{name} takes {limit} rows of two classes at most. Use RBFKernel, or a sample.",
                name=kernel.name,
                limit=MAX_TABLE_ROWS,
            )
        )
    table = np.empty((len(points),) * 2)
    for rows in row_batches(len(points), len(points)):
        table[rows] = kernel.table(points[rows], points)
    return table
