"""Training one support vector machine, by the method that suits its shape."""

import math
from typing import NamedTuple

import numpy as np

from algorithms.classifiers.functions.svm_interior_point import interior_point
from algorithms.classifiers.functions.svm_kernels import InputRows, KernelFunction
from algorithms.classifiers.functions.svm_sequential import sequential_minimal_optimisation
from algorithms.core import convergence
from algorithms.core.arrays import Flags, Floats, Indices, flagged
from algorithms.core.messages import Message, PukekoError

_MANY_ROWS, _FEW_INPUTS = 500, 200
_MAX_CELLS_MADE_DENSE = 25_000_000
_MAX_CHOLESKY_ROWS = 4_000  # with a non-linear kernel; an interior-point step costs their cube
_UPDATES_PER_ROW = 200  # of SMO, where the interior-point method can take over
_MAX_UPDATES = 10_000_000
_ROUNDING = 1e-3  # what the arithmetic may add to an output that is still sound
_NO_SUPPORT = np.empty(0, dtype=np.int32)


class SvmSolution(NamedTuple):
    """The output is `bias` plus the weighted kernels with the `support` rows.

    A linear machine has a weight for each input instead. A positive output is the second class.
    """

    weights: Floats
    support: Indices
    bias: float
    converged: bool = True

    def outputs(self, kernel: KernelFunction, trained: InputRows, points: InputRows) -> Floats:
        if kernel.is_linear:
            return np.asarray(points @ self.weights + self.bias)
        return kernel.sums(points, trained[self.support], self.weights) + self.bias


class _SvmProblem(NamedTuple):
    kernel: KernelFunction
    points: InputRows
    signs: Floats  # 1 where a row's output should be at least its target, −1 where at most
    targets: Floats
    costs: Floats
    tolerance: float

    @property
    def suits_interior_point(self) -> bool:
        if not isinstance(self.points, np.ndarray):
            return math.prod(self.points.shape) <= _MAX_CELLS_MADE_DENSE
        return self.kernel.is_linear or len(self.points) <= _MAX_CHOLESKY_ROWS

    @property
    def is_tall(self) -> bool:
        """Whether interior-point steps, at rows × inputs² each, cost less than SMO's updates."""
        rows, inputs = self.points.shape
        is_dense = isinstance(self.points, np.ndarray) or inputs <= _FEW_INPUTS
        return self.kernel.is_linear and is_dense and rows >= max(_MANY_ROWS, 8 * inputs)


def solve(
    kernel: KernelFunction, points: InputRows, second: Flags, costs: Floats, tolerance: float
) -> SvmSolution:
    """Try the quickest solver for the shape of the data, and a surer one if that fails.

    `points` is rows by inputs, `second` flags the rows of the second class, and `costs` is C
    times each row's weight.
    """
    if second.all() or not second.any():
        weights = np.zeros(points.shape[1] if kernel.is_linear else 0)
        return SvmSolution(weights, _NO_SUPPORT, 1.0 if second.any() else -1.0)
    signs = np.where(second, 1.0, -1.0)
    return _solved(_SvmProblem(kernel, points, signs, signs, costs, tolerance))


def solve_regression(
    kernel: KernelFunction,
    points: Floats,
    targets: Floats,
    costs: Floats,
    epsilon: float,
    tolerance: float,
) -> SvmSolution:
    """Each row is given twice: its output should be above y − ε, and below y + ε."""
    if not (rows := len(targets)):
        return SvmSolution(np.zeros(points.shape[1] if kernel.is_linear else 0), _NO_SUPPORT, 0.0)
    signs, twice = np.repeat([1.0, -1.0], rows), np.tile(points, (2, 1))
    edges = np.tile(targets, 2) - signs * epsilon
    found = _solved(_SvmProblem(kernel, twice, signs, edges, np.tile(costs, 2), tolerance))
    if kernel.is_linear:
        return found
    weights = np.bincount(found.support % rows, found.weights, rows).astype(np.float64)
    return found._replace(weights=weights[weights != 0], support=flagged(weights != 0))


def _solved(problem: _SvmProblem) -> SvmSolution:
    solvers = [] if problem.is_tall and problem.suits_interior_point else [_by_smo]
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


def _by_smo(problem: _SvmProblem) -> SvmSolution:
    kernel, points, signs, targets, costs, tolerance = problem
    limit = _UPDATES_PER_ROW * max(len(signs), 100)
    limit = limit if problem.suits_interior_point else max(limit, _MAX_UPDATES)
    best = sequential_minimal_optimisation(kernel, points, signs, targets, costs, tolerance, limit)
    found = _from_multipliers(problem, best.multipliers, best.bias)
    return found._replace(converged=best.converged and best.rounding <= tolerance + _ROUNDING)


def _by_interior_point(problem: _SvmProblem) -> SvmSolution:
    kernel, points, signs, targets, costs, tolerance = problem
    points = points if isinstance(points, np.ndarray) else points.toarray()
    if kernel.is_linear:
        if points.shape[1] <= len(points):
            best = interior_point(points, signs, signs * targets, costs, tolerance)
            return SvmSolution(best.weights, _NO_SUPPORT, best.bias, best.converged)
        basis, coordinates = np.linalg.qr(points.T)  # The weights lie in the span of the rows.
        best = interior_point(coordinates.T, signs, signs * targets, costs, tolerance)
        return SvmSolution(basis @ best.weights, _NO_SUPPORT, best.bias, best.converged)
    from scipy.linalg.lapack import dpstrf

    # Pivoted Cholesky gives points whose dot products are the kernel's.
    table = np.asarray_chkfinite(kernel.gram_matrix(points))
    factor, pivots, rank, _status = dpstrf(table, lower=True)
    images = np.tril(factor[:, :rank])[np.argsort(pivots)]
    best = interior_point(images, signs, signs * targets, costs, tolerance)
    found = _from_multipliers(problem, best.multipliers, best.bias)
    # Large kernels magnify what the multipliers still lack, so it is made up.
    vectors = images[found.support].T
    correction = np.linalg.lstsq(vectors, best.weights - vectors @ found.weights)[0]
    found = found._replace(weights=found.weights + correction)
    drift = found.outputs(kernel, points, points) - images @ best.weights - best.bias
    sound = np.abs(drift).max() <= tolerance + _ROUNDING
    return found._replace(converged=best.converged and sound)


def _from_multipliers(problem: _SvmProblem, multipliers: Floats, bias: float) -> SvmSolution:
    support = flagged(multipliers > 0)
    weights = (multipliers * problem.signs)[support]
    if problem.kernel.is_linear:
        return SvmSolution(weights @ problem.points[support], _NO_SUPPORT, bias)
    return SvmSolution(weights, support, bias)
