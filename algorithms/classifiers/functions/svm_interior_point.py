"""A linear support vector machine by an interior-point method, which large units do not slow."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Floats

_MAX_INTERIOR_STEPS = 200
_TO_BOUNDARY = 0.995
_SMALLEST_GAP = 1e-12  # as a share of the objective; rounding hides any less
_NEWTON_BLOCK_CELLS = 1 << 17


class Hyperplane(NamedTuple):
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


def interior_point(
    points: Floats, signs: Floats, margins: Floats, costs: Floats, tolerance: float
) -> Hyperplane:
    """The linear soft-margin machine by Mehrotra's (1992) predictor-corrector method.

    It minimises ½|w|² + Σ cost·slack, where sign·(w·x + b) + slack − margin = surplus, and slack
    and surplus are not negative. A step costs rows × inputs², and a few dozen are enough whatever
    the units. A gap of `tolerance`² leaves the weights within about `tolerance`.
    """
    centre, spread = points.mean(axis=0), points.std(axis=0)
    # Standardised for the arithmetic only: the penalties keep the problem the same.
    units = np.maximum(spread, 1.0)
    design = np.vstack([((points - centre) / units).T, np.ones(len(points))]) * signs
    design, penalties = np.ascontiguousarray(design), np.append(units**-2.0, 0.0)
    surpluses = 1 + np.maximum(-margins, 0)
    values = np.array([surpluses, surpluses + margins])
    now = _PrimalDual(np.zeros(len(design)), values, np.array([costs / 2] * 2))
    wanted, converged = max(min(tolerance, 1.0) ** 2, _SMALLEST_GAP), False
    residual = 1.0  # the share of the first point's dual residual that is left
    for _ in range(_MAX_INTERIOR_STEPS):
        objective = penalties @ now.plane**2 / 2 + costs @ now.values[1]
        if converged := bool(
            now.gap <= wanted * max(objective, _SMALLEST_GAP) and residual <= wanted
        ):
            break
        newton, products = _newton(design, margins, penalties, now), now.values * now.multipliers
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
    return Hyperplane(weights, float(now.plane[-1] - weights @ centre), multipliers, converged)


def _newton(
    design: Floats, margins: Floats, penalties: Floats, now: _PrimalDual
) -> Callable[[Floats], _PrimalDual]:
    """Gives the move that changes each value times its multiplier by a wanted amount."""
    ratios = now.values / now.multipliers
    row_weights = 1 / ratios.sum(axis=0)
    system, size = np.diag(penalties), max(1024, _NEWTON_BLOCK_CELLS // len(design))
    for start in range(0, design.shape[1], size):
        block = design[:, start : start + size] * np.sqrt(row_weights[start : start + size])
        system += block @ block.T
    system.flat[:: len(system) + 1] *= 1 + 1e-14  # outweighs rounding, where columns repeat
    primal = now.plane @ design + now.values[1] - margins - now.values[0]
    dual = penalties * now.plane - design @ now.multipliers[0]

    def move(wanted: Floats) -> _PrimalDual:
        shifts = wanted / now.multipliers
        aim = shifts[0] - shifts[1] - primal
        plane = np.linalg.solve(system, design @ (row_weights * aim) - dual)
        change = row_weights * (aim - plane @ design)
        multipliers = np.array([change, -change])
        return _PrimalDual(plane, shifts - ratios * multipliers, multipliers)

    return move
