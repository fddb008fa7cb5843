"""Maximum likelihood for logistic regression, on bare arrays.

The design has a row for each input and a last row of ones. Coefficients have a row for each
class but the last, whose score is always 0.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from algorithms.core import convergence, progress
from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import Message
from algorithms.stats.probability import softmax

_NEWTON_UP_TO = 400  # coefficients; beyond that a Hessian costs more than the steps that it saves
_NEWTON_STEPS = 1_000  # classes that can almost be parted take a few hundred
_GRADIENT_STEPS = 10_000
_BLOCK_CELLS = 1 << 17
_SMALLEST_STEP = 1e-9
_SETTLED = 1e-13  # what another step may still gain, as a share of the loss
_ROUNDING = 1e-8  # a gain this small may be lost in the sum of the rows' losses
_REUSE_BELOW = 1e-4  # once steps gain this little, the Hessian hardly changes

_UNCONVERGED = Message("Logistic did not converge. Raise maxIts (-M) or the ridge (-R).")


class Guess(NamedTuple):
    coefficients: Floats
    loss: float  # minus the log-likelihood, plus the penalty
    gradient: Floats


def class_shares(scores: Floats) -> Floats:
    """Classes by rows, from the scores of all classes but the last."""
    return softmax(np.vstack([scores, np.zeros(scores.shape[1])]))


class Likelihood:
    def __init__(
        self, design: Floats, classes: Indices, class_count: int, weights: Floats, ridges: Floats
    ) -> None:
        self._design, self._classes, self._weights = design, classes, weights
        self._class_count = class_count
        self._ridges = np.append(ridges, 0.0)
        size = max(512, _BLOCK_CELLS // (len(design) * class_count))
        self._blocks = [slice(start, start + size) for start in range(0, len(classes), size)]

    def guesses(self, most_steps: int | None = None) -> Iterator[Guess]:
        """From Weka's starting point to the optimum."""
        counts = np.bincount(self._classes, minlength=self._class_count) + 1.0
        start = np.zeros((self._class_count - 1, len(self._design)))
        start[:, -1] = np.log(counts[:-1] / counts[-1])
        guess = self._guess(start)
        yield guess
        if start.size > _NEWTON_UP_TO:
            yield self._by_gradients(guess, _GRADIENT_STEPS if most_steps is None else most_steps)
        elif start.size:
            yield from self._by_newton(guess, _NEWTON_STEPS if most_steps is None else most_steps)

    def _by_newton(self, guess: Guess, most_steps: int) -> Iterator[Guess]:
        gain = np.inf
        for step in range(most_steps):
            progress.report(Message("Iteration {number}", number=step + 1))
            if step < 2 or gain > _REUSE_BELOW * guess.loss or step % 4 == 0:
                hessian = self._hessian(guess.coefficients)
            move = np.linalg.solve(hessian, guess.gradient.ravel()).reshape(guess.gradient.shape)
            gain, length = float((move * guess.gradient).sum()), 1.0
            while not (tried := self._guess(guess.coefficients - length * move)).loss <= (
                guess.loss * (1 + _SETTLED) - 1e-4 * length * gain
            ):
                length /= 2
                if length < _SMALLEST_STEP:
                    if gain > _ROUNDING * max(guess.loss, 1.0):
                        convergence.report(_UNCONVERGED)
                    return
            guess = tried
            yield guess
            if gain <= _SETTLED * max(guess.loss, 1e-2):
                return
        convergence.report(_UNCONVERGED)

    def _by_gradients(self, start: Guess, most_steps: int) -> Guess:
        from scipy.optimize import minimize

        shape = start.coefficients.shape

        def loss(flat: Floats) -> tuple[float, Floats]:
            guess = self._guess(flat.reshape(shape))
            return guess.loss, guess.gradient.ravel()

        if not most_steps:
            convergence.report(_UNCONVERGED)
            return start
        limits: dict[str, Any] = {"maxiter": most_steps, "ftol": 1e-10, "gtol": 1e-4}
        found = minimize(
            loss, start.coefficients.ravel(), jac=True, method="L-BFGS-B", options=limits
        )
        if not found.success:
            convergence.report(_UNCONVERGED)
        return self._guess(found.x.reshape(shape))

    def _guess(self, coefficients: Floats) -> Guess:
        gradient = 2 * self._ridges * coefficients
        loss = float((gradient * coefficients).sum()) / 2
        for rows in self._blocks:
            design, weights = self._design[:, rows], self._weights[rows]
            shares = class_shares(coefficients @ design)
            actual = self._classes[rows], np.arange(len(weights))
            loss -= float(np.log(np.maximum(shares[actual], 1e-300)) @ weights)
            shares[actual] -= 1
            gradient += (shares[:-1] * weights) @ design.T
        return Guess(coefficients, loss, gradient)

    def _hessian(self, coefficients: Floats) -> Floats:
        classes, width = coefficients.shape
        hessian = np.zeros((coefficients.size,) * 2)
        own = np.zeros((coefficients.size, width))
        for rows in self._blocks:
            shares = class_shares(coefficients @ self._design[:, rows])[:-1]
            design = self._design[:, rows] * np.sqrt(self._weights[rows])
            spread = (shares[:, None, :] * design).reshape(coefficients.size, -1)
            hessian -= spread @ spread.T
            own += spread @ design.T
        for label in range(classes):
            block = slice(label * width, (label + 1) * width)
            hessian[block, block] += own[block]
        # The last term outweighs rounding, where repeated columns leave nothing else.
        floor = 2 * np.tile(self._ridges, classes) + 1e-14 * (own.max() + 1)
        hessian.flat[:: coefficients.size + 1] += floor
        return hessian
