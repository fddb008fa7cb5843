"""Training one two-class support vector machine, by LIBSVM or an interior-point method."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from algorithms.classifiers.functions.svm_kernels import KernelFunction
from algorithms.core import convergence
from algorithms.core.arrays import Flags, Floats, Indices, flagged
from algorithms.core.messages import Message, PukekoError

_MAX_GRAM_ROWS = 8_000  # of two classes, for a kernel that LIBSVM lacks
_MAX_LINEAR_LIBSVM_ROWS = 2_000  # LIBSVM's time grows with their square
_MAX_CHOLESKY_ROWS = 4_000  # with a non-linear kernel; an interior-point step costs their cube
_UPDATES_PER_ROW = 500  # of LIBSVM, where the interior-point method can take over
_MAX_UPDATES = 10_000_000
_SINGLE_PRECISION = 1e-3  # what LIBSVM's float32 kernels may add to an output that is still sound
_KERNEL_BLOCK_CELLS = 1 << 20
_NO_SUPPORT = np.empty(0, dtype=np.int32)
_MAX_INTERIOR_STEPS = 200
_TO_BOUNDARY = 0.995
_SMALLEST_GAP = 1e-12  # as a share of the objective; rounding hides any less
_NEWTON_BLOCK_CELLS = 1 << 17


class SvmSolution(NamedTuple):
    """The output is `bias` plus the weighted kernels with the `support` rows.

    A linear machine has a weight for each input instead. A positive output is the second class.
    """

    weights: Floats
    support: Indices
    bias: float
    converged: bool = True

    def outputs(self, kernel: KernelFunction, trained: Floats, points: Floats) -> Floats:
        if kernel.is_linear:
            return points @ self.weights + self.bias
        vectors = trained[self.support]
        batches = row_batches(len(points), len(vectors))
        sums = [kernel.table(points[rows], vectors) @ self.weights for rows in batches]
        return np.asarray(np.concatenate(sums) + self.bias)


class _SvmProblem(NamedTuple):
    kernel: KernelFunction
    points: Floats
    signs: Floats  # 1 for the second class, −1 for the first
    costs: Floats
    tolerance: float

    @property
    def suits_interior_point(self) -> bool:
        return self.kernel.is_linear or len(self.points) <= _MAX_CHOLESKY_ROWS


class _Hyperplane(NamedTuple):
    weights: Floats
    bias: float
    multipliers: Floats  # of each row: 0 beyond the margin, and its cost inside
    converged: bool


class _PrimalDual(NamedTuple):
    """A point on the way, or a move from one. Each multiplier pairs with the value above it."""

    plane: Floats  # the weights, then the bias
    values: Floats  # 2 by rows: surpluses, slacks
    multipliers: Floats  # 2 by rows; a row's two add up to its cost

    @property
    def gap(self) -> float:
        """The duality gap: at most how far the objective is from its least."""
        return float(np.vdot(self.values, self.multipliers))

    def moved(self, move: "_PrimalDual", length: float) -> "_PrimalDual":
        return _PrimalDual(*(old + length * change for old, change in zip(self, move, strict=True)))

    def max_step(self, move: "_PrimalDual") -> float:
        """The longest step, up to 1, that leaves nothing negative."""
        steepest = min(
            (move.values / self.values).min(), (move.multipliers / self.multipliers).min()
        )
        return 1 / max(-float(steepest), 1.0)


def solve(
    kernel: KernelFunction, points: Floats, second: Flags, costs: Floats, tolerance: float
) -> SvmSolution:
    """Try the quickest solver for the shape of the data, and a surer one if that fails.

    `points` is rows by inputs, `second` flags the rows of the second class, and `costs` is C
    times each row's weight.
    """
    if second.all() or not second.any():
        weights = np.zeros(points.shape[1] if kernel.is_linear else 0)
        return SvmSolution(weights, _NO_SUPPORT, 1.0 if second.any() else -1.0)
    problem = _SvmProblem(kernel, points, np.where(second, 1.0, -1.0), costs, tolerance)
    solvers = [] if kernel.is_linear and len(points) >= _MAX_LINEAR_LIBSVM_ROWS else [_by_libsvm]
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
    size = max(16, _KERNEL_BLOCK_CELLS // max(width, 1))
    return [slice(start, start + size) for start in range(0, rows, size)]


def _by_libsvm(problem: _SvmProblem) -> SvmSolution:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import SVC

    # Its status is read instead, since a warning cannot be caught for one thread alone.
    warnings.filterwarnings("ignore", category=ConvergenceWarning, module="sklearn.svm")
    kernel, points, signs, costs, tolerance = problem
    settings, given = kernel.libsvm_settings(), points
    if settings is None:
        settings, given = {"kernel": "precomputed"}, _gram_matrix(kernel, points)
    updates = _UPDATES_PER_ROW * max(len(points), 100)
    updates = updates if problem.suits_interior_point else max(updates, _MAX_UPDATES)
    machine = SVC(tol=tolerance, max_iter=updates, random_state=0, **settings)
    machine.fit(given, signs, sample_weight=costs)
    multipliers = np.zeros(len(points))
    multipliers[machine.support_] = np.abs(machine.dual_coef_[0])
    found = _from_multipliers(problem, multipliers, float(machine.intercept_[0]))
    if machine.fit_status_:
        return found._replace(converged=False)
    # On large numbers it can settle on a wrong answer, which the rows on the margin betray.
    free = (multipliers > 0) & (multipliers < costs * (1 - 1e-9))
    margins = signs[free] * found.outputs(kernel, points, points[free]) if free.any() else 1.0
    return found._replace(converged=np.abs(margins - 1).max() <= tolerance + _SINGLE_PRECISION)


def _by_interior_point(problem: _SvmProblem) -> SvmSolution:
    kernel, points, signs, costs, tolerance = problem
    if kernel.is_linear:
        if points.shape[1] <= len(points):
            best = _interior_point(points, signs, costs, tolerance)
            return SvmSolution(best.weights, _NO_SUPPORT, best.bias, best.converged)
        basis, coordinates = np.linalg.qr(points.T)  # The weights lie in the span of the rows.
        best = _interior_point(coordinates.T, signs, costs, tolerance)
        return SvmSolution(basis @ best.weights, _NO_SUPPORT, best.bias, best.converged)
    from scipy.linalg.lapack import dpstrf

    # Pivoted Cholesky gives points whose dot products are the kernel's.
    table = np.asarray_chkfinite(_gram_matrix(kernel, points))
    factor, pivots, rank, _status = dpstrf(table, lower=True)
    images = np.tril(factor[:, :rank])[np.argsort(pivots)]
    best = _interior_point(images, signs, costs, tolerance)
    found = _from_multipliers(problem, best.multipliers, best.bias)
    # Large kernels magnify what the multipliers still lack, so it is made up.
    vectors = images[found.support].T
    correction = np.linalg.lstsq(vectors, best.weights - vectors @ found.weights)[0]
    found = found._replace(weights=found.weights + correction)
    drift = found.outputs(kernel, points, points) - images @ best.weights - best.bias
    sound = np.abs(drift).max() <= tolerance + _SINGLE_PRECISION
    return found._replace(converged=best.converged and sound)


def _from_multipliers(problem: _SvmProblem, multipliers: Floats, bias: float) -> SvmSolution:
    support = flagged(multipliers > 0)
    weights = (multipliers * problem.signs)[support]
    if problem.kernel.is_linear:
        return SvmSolution(weights @ problem.points[support], _NO_SUPPORT, bias)
    return SvmSolution(weights, support, bias)


def _gram_matrix(kernel: KernelFunction, points: Floats) -> Floats:
    if len(points) > _MAX_GRAM_ROWS:
        raise PukekoError(
            Message(
                "{name} takes {limit} rows of two classes at most. Use RBFKernel, or a sample.",
                name=kernel.name,
                limit=_MAX_GRAM_ROWS,
            )
        )
    table = np.empty((len(points),) * 2)
    for rows in row_batches(len(points), len(points)):
        table[rows] = kernel.table(points[rows], points)
    return table


def _interior_point(points: Floats, signs: Floats, costs: Floats, tolerance: float) -> _Hyperplane:
    """The linear soft-margin machine by Mehrotra's (1992) predictor-corrector method.

    It minimises ½|w|² + Σ cost·slack, where sign·(w·x + b) + slack − 1 = surplus, and slack and
    surplus are not negative. A step costs rows × inputs², and a few dozen are enough whatever the
    units of the inputs. A gap of `tolerance`² leaves the weights within about `tolerance`.
    """
    centre, spread = points.mean(axis=0), points.std(axis=0)
    # Standardised for the arithmetic only: the penalties keep the problem the same.
    units = np.maximum(spread, 1.0)
    design = np.vstack([((points - centre) / units).T, np.ones(len(points))]) * signs
    design, penalties = np.ascontiguousarray(design), np.append(units**-2.0, 0.0)
    ones = np.ones(len(points))
    now = _PrimalDual(np.zeros(len(design)), np.array([ones, 2 * ones]), np.array([costs / 2] * 2))
    wanted, converged = max(min(tolerance, 1.0) ** 2, _SMALLEST_GAP), False
    residual = 1.0  # the share of the first point's dual residual that is left
    for _ in range(_MAX_INTERIOR_STEPS):
        objective = penalties @ now.plane**2 / 2 + costs @ now.values[1]
        if converged := bool(now.gap <= wanted * objective and residual <= wanted):
            break
        newton, products = _newton(design, penalties, now), now.values * now.multipliers
        trial = newton(-products)
        centring = (now.moved(trial, now.max_step(trial)).gap / now.gap) ** 3
        move = newton(centring * products.mean() - products - trial.values * trial.multipliers)
        if not np.isfinite(move.plane).all():
            break
        length = _TO_BOUNDARY * now.max_step(move)
        now, residual = now.moved(move, length), residual * (1 - length)
    weights = now.plane[:-1] / units
    multipliers = now.multipliers[0]
    multipliers = np.where(multipliers / multipliers.max() > now.values[0], multipliers, 0.0)
    return _Hyperplane(weights, float(now.plane[-1] - weights @ centre), multipliers, converged)


def _newton(design: Floats, penalties: Floats, now: _PrimalDual) -> Callable[[Floats], _PrimalDual]:
    """Gives the move that changes each value times its multiplier by a wanted amount."""
    ratios = now.values / now.multipliers
    row_weights = 1 / ratios.sum(axis=0)
    system, size = np.diag(penalties), max(1024, _NEWTON_BLOCK_CELLS // len(design))
    for start in range(0, design.shape[1], size):
        block = design[:, start : start + size] * np.sqrt(row_weights[start : start + size])
        system += block @ block.T
    system.flat[:: len(system) + 1] *= 1 + 1e-14  # outweighs rounding, where columns repeat
    primal = now.plane @ design + now.values[1] - 1 - now.values[0]
    dual = penalties * now.plane - design @ now.multipliers[0]

    def move(wanted: Floats) -> _PrimalDual:
        shifts = wanted / now.multipliers
        aim = shifts[0] - shifts[1] - primal
        plane = np.linalg.solve(system, design @ (row_weights * aim) - dual)
        change = row_weights * (aim - plane @ design)
        multipliers = np.array([change, -change])
        return _PrimalDual(plane, shifts - ratios * multipliers, multipliers)

    return move
