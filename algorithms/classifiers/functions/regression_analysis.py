"""What the least-squares schemes share: the figures of a spreadsheet's LINEST, and the working."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.classifiers.functions.weighted_sums import MAX_TERMS_SHOWN, row_table
from algorithms.core.arrays import Floats, ratio
from algorithms.core.formats import aligned, readable, rounded
from algorithms.core.messages import N_, Message, Translatable
from algorithms.core.stored import Stored
from algorithms.schemes.options import Option
from algorithms.stats.least_squares import Columns, LeastSquares, LinearFit
from algorithms.views import expression
from algorithms.views.base import Panels
from algorithms.views.expression import (
    Expression,
    product,
    square,
    summed,
    symbol,
)
from algorithms.views.figure import Figure
from algorithms.views.printing import display_width, pad_right
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

STATISTICS_OPTION = Option(
    "-additional-stats",
    "outputAdditionalStats",
    N_("Print standard errors, t, R squared and F"),
    common=True,
)


@dataclass(frozen=True, eq=False)
class RegressionAnalysis(Stored, tag="linearregression.analysis/1"):
    """Standard errors, R squared and F. A row's weight counts as that many copies of it."""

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

    def view(self) -> Panels:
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
        headers = (Message("Statistic"), Message("Value"))
        goodness = Table.of_rows(Message("Goodness of fit"), headers, rows)
        coefficients = self.coefficient_table(Message("Coefficients"))
        return Panels(Message("Regression analysis"), (coefficients, goodness))


class LinearisedRows(NamedTuple):
    """The rows that have both x and y, after any logarithm."""

    x_name: str
    y_name: str
    x: Floats
    y: Floats
    weights: Floats


def analyse(
    problem: LeastSquares,
    fit: LinearFit,
    names: tuple[str, ...],
    residuals: Floats,
    weights: Floats,
    transform: Floats | None = None,
) -> RegressionAnalysis:
    """`transform` is a matrix that turns the fitted coefficients into the ones to report."""
    inverse, means = problem.inverse(fit.kept), problem.means[fit.kept]
    cross = -inverse @ means
    corner = ratio(1, problem.weight) - means @ cross
    covariance = np.block([[inverse, cross[:, None]], [cross, corner]])
    estimates = np.append(fit.slopes, fit.intercept)
    if transform is not None:
        estimates, covariance = transform @ estimates, transform @ covariance @ transform.T
    squares, freedom = float(np.square(residuals) @ weights), problem.weight - len(estimates)
    variance = squares / freedom if freedom > 0 else math.nan
    with np.errstate(all="ignore"):
        errors = np.sqrt(covariance.diagonal() * variance)
    return RegressionAnalysis(
        names, estimates, errors, float(problem.products[-1, -1]), squares, freedom
    )


def residuals_of(fit: LinearFit, columns: Columns, target: Floats) -> Floats:
    return target - fit.predict(columns, len(target))


def line_steps(pairs: LinearisedRows) -> Iterator[Step]:
    problem = LeastSquares([pairs.x], pairs.y, pairs.weights)
    (x_mean, y_mean), weight = problem.means.tolist(), problem.weight
    x_bar, y_bar = (
        Figure(name, mean, key, expression.number(mean * weight) / weight)
        for name, key, mean in (("x̄", "x", x_mean), ("ȳ", "y", y_mean))
    )
    yield Step(
        Message("Find the means of x = {x} and y = {y}.", x=pairs.x_name, y=pairs.y_name),
        formulas=(x_bar.equation(), y_bar.equation()),
        figures=(x_bar, y_bar),
        key="means",
    )
    x, y = pairs.x - x_mean, pairs.y - y_mean
    headers: list[Translatable] = ["x", "y", "x − x̄", "y − ȳ", "(x − x̄)(y − ȳ)", "(x − x̄)²"]
    columns = [pairs.x, pairs.y, x, y, x * y, x * x]
    if (pairs.weights != 1).any():
        headers.append(Message("Weight"))
        columns.append(pairs.weights)
    squares, products = problem.products[0].tolist()
    table = row_table(headers, columns)

    def deviations(values: Floats, mean: Figure) -> Iterator[Expression]:
        return (expression.number(value) - mean.term for value in values)

    crossed = zip(deviations(pairs.x, x_bar), deviations(pairs.y, y_bar), strict=True)
    sxy = Figure("Sxy", products, "sxy", summed(map(product, crossed), products))
    sxx = Figure("Sxx", squares, "sxx", summed(map(square, deviations(pairs.x, x_bar)), squares))
    yield Step(
        Message("Add up the products and the squares of the deviations from the means."),
        formulas=(sxy.written("Sxy", "Σ(x − x̄)(y − ȳ)"), sxx.written("Sxx", "Σ(x − x̄)²")),
        tables=(table,),
        given=(table.blanked(4, 5),),
        figures=(sxy, sxx),
        key="deviations",
    )
    fit = problem.fit(problem.varying)
    for value in fit.slopes.tolist():
        slope = Figure(Message("Slope"), value, "slope", sxy.term / sxx.term)
        rest = y_bar.term - slope.term * x_bar.term
        intercept = Figure(Message("Intercept"), fit.intercept, "intercept", rest)
        yield Step(
            Message("The slope is their ratio, and the line passes through the means."),
            formulas=(
                slope.equation("b", symbol("Sxy") / symbol("Sxx")),
                intercept.written("a", "ȳ − b x̄", rest),
            ),
            figures=(slope, intercept),
            key="line",
            task=Message("Find the slope and the intercept of the least-squares line."),
        )


def normal_equations_step(problem: LeastSquares, names: Sequence[str], target: str) -> Step:
    shown = problem.varying[:MAX_TERMS_SHOWN]
    terms = (Message("Intercept"), *(names[column] for column in shown))
    places = [*shown, -1]
    means = np.append(1.0, problem.means[places])
    sums = problem.weight * np.outer(means, means)
    sums[1:, 1:] += problem.products[places][:, places]
    cut = Message("The first {count} inputs", count=len(shown))
    return Step(
        Message("Add up the products of each pair of columns: the normal equations."),
        formulas=("XᵀX b = Xᵀy", "b = (XᵀX)⁻¹ Xᵀy"),
        tables=(
            Table(
                cut if len(shown) < len(problem.varying) else "",
                ("XᵀX", *terms, f"Xᵀy ({target})"),
                (terms, *(column[:-1].copy() for column in sums)),
            ),
        ),
    )


def goodness_steps(
    analysis: RegressionAnalysis, name: str, y: Floats, fitted: Floats
) -> Iterator[Step]:
    with np.errstate(all="ignore"):
        columns = (y, fitted, y - fitted, np.square(y - fitted))
    table = row_table((f"y = {name}", "ŷ", "y − ŷ", "(y − ŷ)²"), columns)
    sst, sse = (
        Figure("SST", analysis.total_squares, "sst"),
        Figure("SSE", analysis.residual_squares, "sse"),
    )
    one = expression.number(1)
    share = Figure("R²", analysis.r_squared, "r2", one - sse.term / sst.term)
    yield Step(
        Message("R squared is the share of the variation that the model explains."),
        formulas=(
            sst.written("SST", "Σ(y − ȳ)²"),
            sse.written("SSE", "Σ(y − ŷ)²"),
            share.equation("R²", one - symbol("SSE") / symbol("SST")),
        ),
        tables=(table,),
        given=(table.blanked(3),),
        figures=(sse, share),
        key="fit",
        cells=(sst,),
    )
    if np.isfinite(analysis.f_statistic):
        ssr = Figure("SSR", analysis.explained_squares, "ssr", sst.term - sse.term)
        worked = (ssr.term / len(analysis.names)) / (sse.term / analysis.freedom)
        f = Figure("F", analysis.f_statistic, "f", worked)
        letters = (symbol("SSR") / symbol("k")) / (symbol("SSE") / (symbol("n") - symbol("k") - 1))
        yield Step(
            Message("F compares the explained variation with the rest, per degree of freedom."),
            formulas=(ssr.written("SSR", "SST − SSE"), f.equation("F", letters)),
            figures=(f,),
            key="f",
            cells=(ssr,),
        )


def prediction_step(number: int, formula: str, answer: float) -> Step:
    return Step(
        Message("Put the values of row {number} into the model.", number=number + 1),
        formulas=(f"ŷ = {formula} = {readable(answer)}",),
        figures=(NamedValue(Message("Prediction"), float(answer)),),
    )
