"""How far a fitted regression can be trusted: the figures of a spreadsheet's LINEST."""

import math
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats, ratio
from algorithms.core.formats import aligned, rounded
from algorithms.core.messages import N_, Message, Translatable
from algorithms.core.stored import Stored
from algorithms.stats.least_squares import Columns, LeastSquares, LinearFit
from algorithms.views.printing import display_width, pad_right
from algorithms.views.table import Table


@dataclass(frozen=True, eq=False)
class Analysis(Stored, tag="linearregression.analysis/1"):
    """A row's weight counts as that many copies of it."""

    names: tuple[str, ...]
    estimates: Floats  # one for each name, then the intercept
    standard_errors: Floats
    total_squares: float
    residual_squares: float
    freedom: float

    @property
    def explained_squares(self) -> float:
        return max(self.total_squares - self.residual_squares, 0.0)

    @property
    def r_squared(self) -> float:
        return ratio(self.explained_squares, self.total_squares)

    @property
    def adjusted_r_squared(self) -> float:
        return 1 - (1 - self.r_squared) * ratio(self.freedom + len(self.names), self.freedom)

    @property
    def residual_variance(self) -> float:
        return self.residual_squares / self.freedom if self.freedom > 0 else math.nan

    @property
    def f_statistic(self) -> float:
        explained = self.explained_squares / len(self.names) if self.names else math.nan
        return ratio(explained, self.residual_variance)

    @property
    def t_statistics(self) -> Floats:
        with np.errstate(all="ignore"):
            return self.estimates / self.standard_errors

    def text(self, decimals: int = 4) -> str:
        """Weka prints five decimals for a simple regression, except in the first column."""
        names = (*self.names, "const")
        width = max(map(display_width, (*names, "Variable")))
        figures = zip(names, self.estimates, self.standard_errors, self.t_statistics, strict=True)
        return "\n".join(
            [
                "Regression Analysis:\n",
                f"{'Variable':<{width}}     Coefficient     SE of Coef        t-Stat",
                *(
                    f"{pad_right(name, width)}   {aligned(estimate, 12, 4)}   "
                    f"{aligned(error, 12, decimals)}   {aligned(t, 12, decimals)}"
                    for name, estimate, error, t in figures
                ),
                f"\nDegrees of freedom = {rounded(self.freedom)}",
                f"R^2 value = {rounded(self.r_squared, decimals)}",
                f"Adjusted R^2 = {rounded(self.adjusted_r_squared, 5)}",
                f"F-statistic = {rounded(self.f_statistic, decimals)}\n",
            ]
        )

    def coefficient_table(self, title: Translatable = "") -> Table:
        return Table(
            title,
            (Message("Term"), Message("Coefficient"), Message("Standard error"), "t"),
            (
                (*self.names, Message("Intercept")),
                self.estimates,
                self.standard_errors,
                self.t_statistics,
            ),
        )

    def fit_table(self, title: Translatable = "") -> Table:
        figures = {
            N_("R squared"): self.r_squared,
            N_("Adjusted R squared"): self.adjusted_r_squared,
            N_("Standard error of the estimate"): math.sqrt(self.residual_variance),
            N_("F statistic"): self.f_statistic,
            N_("Degrees of freedom"): self.freedom,
            N_("Regression sum of squares"): self.explained_squares,
            N_("Residual sum of squares"): self.residual_squares,
        }
        rows = [(Message(name), value) for name, value in figures.items()]
        return Table.of_rows(title, (Message("Statistic"), Message("Value")), rows)


def analyse(
    problem: LeastSquares,
    fit: LinearFit,
    names: tuple[str, ...],
    residuals: Floats,
    weights: Floats,
    recast: Floats | None = None,
) -> Analysis:
    """`recast` is a matrix that turns the fitted coefficients into the ones to report."""
    inverse, means = problem.inverse(fit.kept), problem.means[fit.kept]
    cross = -inverse @ means
    corner = ratio(1, problem.weight) - means @ cross
    spread = np.block([[inverse, cross[:, None]], [cross, corner]])
    estimates = np.append(fit.slopes, fit.intercept)
    if recast is not None:
        estimates, spread = recast @ estimates, recast @ spread @ recast.T
    squares, freedom = float(np.square(residuals) @ weights), problem.weight - len(estimates)
    variance = squares / freedom if freedom > 0 else math.nan
    with np.errstate(all="ignore"):
        errors = np.sqrt(spread.diagonal() * variance)
    return Analysis(names, estimates, errors, float(problem.products[-1, -1]), squares, freedom)


def residuals_of(fit: LinearFit, columns: Columns, target: Floats) -> Floats:
    return target - fit.predict(columns, len(target))
