"""Weka's linear regression on bare columns: ridge least squares, then dropping attributes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Flags, Floats, Indices, first_least
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.stored import Choice, Stored

# One array for each input, with nothing missing. A matrix with a row for each input will do.
Columns: TypeAlias = Sequence[Floats] | Floats

COLLINEAR_ABOVE = 1.5  # a standardised coefficient
_BLOCK_CELLS = 1 << 17
_LEAST_BLOCK = 1024
_NOISE = 1e-14  # of the total sum of squares, where errors are found from sums and not from rows
_NOISE_IN_ROWS = 1e-26  # the same, where they are found from rows
_COLLINEAR = 1e-13  # an eigenvalue below this share of the largest is rounding
_ZERO = 1e-13  # likewise a coefficient below this share of the figures that it came from
TIE = 1e-9  # figures this close, for their size, are equal on paper


class Selection(Choice):
    M5 = "0", N_("M5: drop the weakest while the model improves")
    NONE = "1", N_("Keep every attribute")
    GREEDY = "2", N_("Greedy: try dropping each attribute")


@dataclass(frozen=True, eq=False)
class LinearFit(Stored, tag="linearregression.fit/1"):
    kept: Indices  # the inputs that it uses, ascending
    slopes: Floats  # one for each of them
    intercept: float

    def predict(self, columns: Columns, rows: int) -> Floats:
        total = np.zeros(rows)
        with np.errstate(all="ignore"):
            for column, slope in zip(self.kept, self.slopes, strict=True):
                total += slope * columns[column]
            return total + self.intercept


class Trial(NamedTuple):
    """One model on the way to the final one, which is the last that is `accepted`."""

    fit: LinearFit
    strengths: Floats  # standardised coefficients
    error: float = math.nan  # squared and unweighted
    score: float = math.nan  # Akaike's; NaN until the collinear inputs are gone
    dropped: int | None = None
    accepted: bool = True


class LeastSquares:
    """Sums of products, taken in one pass, from which any subset of the inputs can be fitted."""

    def __init__(
        self, columns: Columns, target: Floats, weights: Floats | None = None, ridge: float = 0.0
    ) -> None:
        self._columns = [*columns, target]
        self._ridge = ridge
        self._weights = None if weights is None or (weights == 1).all() else weights
        self.rows = len(target)
        self.weight = float(self.rows if self._weights is None else self._weights.sum())
        self._block = max(_LEAST_BLOCK, _BLOCK_CELLS // len(self._columns))
        with np.errstate(all="ignore"):
            self.means = np.array([self._mean(column) for column in self._columns])
            # Centred sums of squares and products; the target comes last.
            self.products = self._products(self._weights)
        if not np.isfinite(self.products).all():
            raise PukekoError(Message("The data has infinite or huge numbers. Remove those rows."))
        divisor = self.weight - 1 if self.weight > 1 else self.weight or 1
        self.deviations = np.sqrt(self.products.diagonal() / divisor)
        self.varying = np.flatnonzero(self.deviations[:-1] > 0).astype(np.int32)
        self._scales = np.where(self.deviations > 0, self.deviations, 1.0)[:-1]
        self._system = self.products[:-1, :-1] / self._scales / self._scales[:, None]
        self._right = self.products[:-1, -1] / self._scales
        # No subset of independent columns is collinear, so most fits need no eigenvectors.
        varying = self._system.take(self.varying, 0).take(self.varying, 1)
        self._collinear = not _beyond_rounding(np.linalg.eigvalsh(varying)).all()
        # A near-perfect fit, usual on few rows, leaves an error that only the rows can measure.
        self._centred = next(self._blocks())[1] if 0 < self.rows <= self._block else None
        plain = self._weights is None or self._centred is not None
        self._unweighted = self.products if plain else self._products(None)

    def fit(self, kept: Indices) -> LinearFit:
        # `take` is several times quicker than indexing, which tells on a model tree's small nodes.
        slopes = self._standard_slopes(kept)
        slopes[np.abs(slopes) <= _ZERO * self.deviations[-1]] = 0
        slopes /= self._scales.take(kept)
        terms = slopes * self.means.take(kept)
        intercept = float(self.means[-1] - terms.sum())
        is_zero = abs(intercept) <= _ZERO * np.abs(terms).sum()
        return LinearFit(kept, slopes, 0.0 if is_zero else intercept)

    def inverse(self, kept: Indices) -> Floats:
        """The inverse of the centred products of these inputs, ridge included."""
        scales = self._scales[kept]
        values, vectors = self._spectrum(kept)
        values += self._ridge
        reciprocals = np.divide(1, values, out=np.zeros_like(values), where=values > 0)
        return np.asarray((vectors * reciprocals) @ vectors.T / scales / scales[:, None])

    def trials(self, selection: Selection, drop_collinear: bool = True) -> Iterator[Trial]:
        trial = self._trial(self.varying)
        while drop_collinear and trial.strengths.max(initial=0) > COLLINEAR_ABOVE + TIE:
            yield trial
            trial = self._without(trial, _weakest(-trial.strengths))
        full_error = self._error(trial.fit)
        freedom = self.rows - len(trial.fit.kept) - 1

        def scored(candidate: Trial, error: float) -> Trial:
            ratio = error / full_error if full_error else math.inf if error else 1.0
            score = ratio * freedom + 2 * (len(candidate.fit.kept) + 1)
            return Trial(candidate.fit, candidate.strengths, error, score, candidate.dropped)

        trial = scored(trial, full_error)
        yield trial
        while selection is not Selection.NONE and len(trial.fit.kept):
            if selection is Selection.M5:
                place = _weakest(trial.strengths)
            else:
                place = self._least_needed(trial.fit, freedom)
            smaller = self._without(trial, place)
            smaller = scored(smaller, self._error(smaller.fit))
            if not smaller.score < trial.score - TIE * abs(trial.score):
                yield smaller._replace(accepted=False)
                return
            yield (trial := smaller)

    def best(self, selection: Selection, drop_collinear: bool = True) -> LinearFit:
        for trial in self.trials(selection, drop_collinear):
            if trial.accepted:
                fit = trial.fit
        return fit

    def _mean(self, column: Floats) -> float:
        if not self.weight:
            return 0.0
        if column[0] == column[-1] and (column == column[0]).all():
            return float(column[0])  # exactly, so that a constant has no deviation
        total = column.sum() if self._weights is None else column @ self._weights
        return float(total / self.weight)

    def _blocks(self) -> Iterator[tuple[slice, Floats]]:
        for start in range(0, self.rows, self._block):
            rows = slice(start, start + self._block)
            block = np.array([column[rows] for column in self._columns], dtype=np.float64)
            block -= self.means[:, None]
            yield rows, block

    def _products(self, weights: Floats | None) -> Floats:
        products = np.zeros((len(self._columns),) * 2)
        for rows, block in self._blocks():
            products += (block if weights is None else block * weights[rows]) @ block.T
        return products

    def _standard_slopes(self, kept: Indices) -> Floats:
        right = self._right.take(kept)
        if self._collinear:
            # On paper the target has no part along an eigenvalue of 0. Dividing what rounding
            # leaves there by the ridge would share out repeated columns' slopes at random.
            values, vectors = self._spectrum(kept)
            vectors, values = vectors[:, values > 0], values[values > 0]
            return np.asarray(vectors @ (right @ vectors / (values + self._ridge)))
        system = self._system.take(kept, 0).take(kept, 1)
        system.flat[:: len(kept) + 1] += self._ridge
        return np.asarray(np.linalg.solve(system, right))

    def _spectrum(self, kept: Indices) -> tuple[Floats, Floats]:
        """The eigenvalues and eigenvectors of these inputs' standardised products."""
        values, vectors = np.linalg.eigh(self._system.take(kept, 0).take(kept, 1))
        return np.where(_beyond_rounding(values), values, 0.0), vectors

    def _trial(self, kept: Indices, dropped: int | None = None) -> Trial:
        fit = self.fit(kept)
        strengths = np.abs(fit.slopes * self.deviations.take(kept) / (self.deviations[-1] or 1))
        return Trial(fit, strengths, dropped=dropped)

    def _without(self, trial: Trial, place: int) -> Trial:
        kept = trial.fit.kept
        return self._trial(kept[kept != kept[place]], int(kept[place]))

    def _error(self, fit: LinearFit) -> float:
        return float(self._errors(fit.kept, fit.slopes[None, :])[0])

    def _least_needed(self, fit: LinearFit, freedom: int) -> int:
        """The place of the input whose removal scores best. One inverse tries them all."""
        inverse = self.inverse(fit.kept)
        slopes = fit.slopes - inverse * (fit.slopes / inverse.diagonal())[:, None]
        np.fill_diagonal(slopes, 0)
        scores = self._errors(fit.kept, slopes) * np.sign(freedom)
        return first_least(scores, TIE * abs(scores.min()) + _NOISE * self._unweighted[-1, -1])

    def _errors(self, kept: Indices, slopes: Floats) -> Floats:
        terms = np.zeros((len(slopes), len(self._columns)))
        terms[:, kept], terms[:, -1] = slopes, -1
        if self._centred is not None:
            errors, noise = np.square(terms @ self._centred).sum(axis=1), _NOISE_IN_ROWS
        else:
            errors, noise = ((terms @ self._unweighted) * terms).sum(axis=1), _NOISE
        return np.asarray(np.maximum(errors, noise * self._unweighted[-1, -1]))


def _beyond_rounding(eigenvalues: ArrayLike) -> Flags:
    return np.asarray(np.greater(eigenvalues, _COLLINEAR * np.max(eigenvalues, initial=0)))


def _weakest(figures: Floats) -> int:
    return first_least(figures, TIE * np.abs(figures).max())


def fit_linear(
    columns: Columns,
    target: Floats,
    weights: Floats | None = None,
    *,
    selection: Selection = Selection.M5,
    ridge: float = 1e-8,
    drop_collinear: bool = True,
) -> LinearFit:
    """The defaults are those of Weka's LinearRegression."""
    return LeastSquares(columns, target, weights, ridge).best(selection, drop_collinear)
