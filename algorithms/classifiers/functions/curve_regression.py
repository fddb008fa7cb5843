"""Regression on one attribute: a line, or a curve that a change of variable makes linear."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.functions.encoding import Scaling, check_magnitudes
from algorithms.classifiers.functions.regression_analysis import (
    STATISTICS_OPTION,
    LinearisedRows,
    RegressionAnalysis,
    analyse,
    goodness_steps,
    line_steps,
    normal_equations_step,
    prediction_step,
    residuals_of,
)
from algorithms.classifiers.functions.weighted_sums import MAX_POINTS_DRAWN, row_table
from algorithms.core.arrays import Floats, first_least
from algorithms.core.formats import bracketed, readable, rounded, significant
from algorithms.core.messages import N_, Message
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.data.ranges import parse_position
from algorithms.schemes.accepts import ANYTHING, NUMERIC, Accepts, Refusal
from algorithms.schemes.options import Option, Role
from algorithms.schemes.scheme import Focus
from algorithms.stats.least_squares import TIE, LeastSquares, LinearFit
from algorithms.views.base import View
from algorithms.views.plot import Axis, Line, Plot, Points
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_POWERS = ("", "²", "³", "⁴", "⁵", "⁶")
_CURVE_POINTS = 200
_ATTRIBUTE_OPTION = Option(
    "-attribute",
    "attribute",
    N_("The attribute to predict from; left empty, the one that fits best"),
    role=Role.ATTRIBUTE,
    common=True,
    own=True,
)


class CurveShape(Choice):
    POLYNOMIAL = "polynomial", N_("Polynomial: y = a + b₁x + b₂x² + …")
    EXPONENTIAL = "exponential", N_("Exponential: y = a·e^(bx)")
    LOGARITHMIC = "logarithmic", N_("Logarithmic: y = a + b·ln x")
    POWER = "power", N_("Power: y = a·x^b")

    @property
    def logs_x(self) -> bool:
        return self in (CurveShape.LOGARITHMIC, CurveShape.POWER)

    @property
    def logs_y(self) -> bool:
        return self in (CurveShape.EXPONENTIAL, CurveShape.POWER)


@dataclass(frozen=True, eq=False)
class CurveModel(ClassifierModel, tag="curveregression/1"):
    """A polynomial in one attribute, or in its logarithm, for the class or its logarithm."""

    column: int
    shape: CurveShape
    scaling: Scaling  # raw powers of years or prices would lose most of their digits
    fit: LinearFit  # on the powers of the scaled value
    analysis: RegressionAnalysis  # in the attribute's own units
    when_missing: float
    prints_analysis: bool

    @property
    def degree(self) -> int:
        return len(self.fit.kept)

    def at(self, values: Floats) -> Floats:
        """NaN where the curve has no value."""
        with np.errstate(all="ignore"):
            x = np.log(np.where(values > 0, values, np.nan)) if self.shape.logs_x else values
            y = self.fit.predict(_powers(self.scaling, x, self.degree), len(x))
            return np.exp(y) if self.shape.logs_y else y

    def distributions(self, data: Dataset) -> Floats:
        values = data.columns[self.column]
        return np.where(np.isnan(values), self.when_missing, self.at(values))[:, None]

    def formula(self, x: str) -> str:
        *slopes, intercept = self.analysis.estimates
        if self.shape.logs_y:
            with np.errstate(over="ignore"):
                factor = significant(np.exp(intercept))
            rate = significant(slopes[0] if slopes else 0.0)
            return f"{factor} * {x}^{rate}" if self.shape.logs_x else f"{factor} * e^({rate} * {x})"
        base = f"ln({x})" if self.shape.logs_x else x
        terms = [f"{significant(b)} * {base}{_POWERS[i]}" for i, b in enumerate(slopes)]
        return " ".join(
            [
                significant(intercept),
                *(f"- {term[1:]}" if term.startswith("-") else f"+ {term}" for term in terms),
            ]
        )

    def text(self) -> str:
        name, target = self.header.names[self.column], self.header.class_attribute.name
        scale = f" (of ln {target})" if self.shape.logs_y else ""
        return (
            f"{self.shape.value.capitalize()} regression on {name}\n\n"
            f"{target} = {self.formula(name)}\n\n"
            f"R^2{scale} = {rounded(self.analysis.r_squared)}\n{self._ending()}"
        )

    def views(self, data: Dataset) -> list[View]:
        return [_curve_plot(self, data.labelled()), self.analysis.view()]

    def _ending(self) -> str:
        missing = f"\nPredicting {rounded(self.when_missing, 2)} if attribute value is missing.\n"
        return missing + (f"\n{self.analysis.text(5)}" if self.prints_analysis else "")


@dataclass(frozen=True, eq=False)
class SimpleLine(CurveModel, tag="simplelinearregression/1"):
    def text(self) -> str:
        *slopes, intercept = self.analysis.estimates
        if not slopes:
            return f"Predicting constant {rounded(intercept, 2)}\n"
        name, sign = self.header.names[self.column], "+" if intercept > 0 else "-"
        return (
            f"Linear regression on {name}\n\n"
            f"{rounded(slopes[0], 2)} * {name} {sign} {rounded(abs(intercept), 2)}\n"
            f"{self._ending()}"
        )


@dataclass(frozen=True, kw_only=True)
class OneAttributeRegression(Classifier):
    """Tries each candidate attribute, and keeps the one with the least squared error."""

    accepts = Accepts(inputs=ANYTHING, target=NUMERIC, min_inputs=1)
    focuses = ("row",)

    attribute: Annotated[str, _ATTRIBUTE_OPTION] = ""
    statistics: Annotated[bool, STATISTICS_OPTION] = False

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_magnitudes(self.name, data, self._candidates(data))

    def train(self, data: Dataset) -> CurveModel:
        rows = data.labelled()
        models, errors = zip(*self.candidate_fits(rows), strict=True)
        total = np.square(rows.target - _class_mean(rows, np.ones(len(rows)), 0.0)) @ rows.weights
        best: CurveModel = models[first_least(np.array(errors), TIE * float(total))]
        return best

    def candidate_fits(self, rows: Dataset) -> Iterator[tuple[CurveModel, float]]:
        """Each candidate's model and its squared error in the class's own units."""
        header, candidates = rows.header, self._candidates(rows)
        for column in candidates:
            model = self._model(header, rows, column)
            with np.errstate(all="ignore"):
                error = np.square(model.distributions(rows)[:, 0] - rows.target) @ rows.weights
            yield model, float(error)

    def working(self, data: Dataset, model: CurveModel, focus: Focus) -> Iterator[Step]:
        if focus.row is None:
            yield from _fitting_steps(self, data.labelled(), model)
        for number, row in focus.rows(data):
            value = row.columns[model.column][0]
            formula = (
                readable(model.when_missing) if np.isnan(value) else model.formula(bracketed(value))
            )
            yield prediction_step(number, formula, model.distributions(row)[0, 0])

    def _model(self, header: Dataset, rows: Dataset, column: int) -> CurveModel:
        raise NotImplementedError

    def _candidates(self, data: Dataset) -> list[int]:
        numeric = data.numeric_inputs
        if self.attribute:
            names, given = data.all_names, self.attribute
            at = names.index(given) if given in names else parse_position(given, len(names))
            numeric = [column for column in data.columns_at([at]) if column in numeric]
        if not numeric:
            raise Refusal(
                Message("{scheme} needs a numeric attribute besides the class.", scheme=self.name)
            )
        return numeric


@dataclass(frozen=True, kw_only=True)
class SimpleLinearRegression(OneAttributeRegression):
    """The least-squares line on one attribute."""

    summary = N_("Fit a straight line on the one attribute that predicts best.")
    help = N_(
        "The slope is Σ(x − x̄)(y − ȳ) / Σ(x − x̄)², and the line passes through the two means."
    )

    def _model(self, header: Dataset, rows: Dataset, column: int) -> CurveModel:
        shape = CurveShape.POLYNOMIAL
        scaling, fit, analysis = _fit_curve(_linearised(rows, column, shape), 1)
        missing = _class_mean(rows, np.isnan(rows.columns[column]), 0.0 if len(fit.kept) else None)
        return SimpleLine(header, column, shape, scaling, fit, analysis, missing, self.statistics)


@dataclass(frozen=True, kw_only=True)
class CurveRegression(OneAttributeRegression):
    """Least squares on the powers or logarithms of one attribute."""

    summary = N_("Fit a polynomial, exponential, logarithmic or power curve on one attribute.")
    help = N_(
        "Taking logarithms or powers makes the curve a straight line, which least squares then "
        "fits, as a spreadsheet’s trend line does."
    )

    shape: Annotated[
        CurveShape, Option("-shape", "shape", N_("The kind of curve"), common=True)
    ] = CurveShape.POLYNOMIAL
    degree: Annotated[
        int,
        Option(
            "-degree",
            "degree",
            N_("The highest power of a polynomial"),
            at_least=1,
            at_most=len(_POWERS),
            common=True,
        ),
    ] = 2

    def _model(self, header: Dataset, rows: Dataset, column: int) -> CurveModel:
        degree = self.degree if self.shape is CurveShape.POLYNOMIAL else 1
        parts = _fit_curve(_linearised(rows, column, self.shape), degree)
        missing = _class_mean(rows, np.isnan(rows.columns[column]), None)
        return CurveModel(header, column, self.shape, *parts, missing, self.statistics)

    def _candidates(self, data: Dataset) -> list[int]:
        numeric = super()._candidates(data)
        positive = [i for i in numeric if not (self.shape.logs_x and (data.columns[i] <= 0).any())]
        if not positive or (self.shape.logs_y and (data.target <= 0).any()):
            raise Refusal(
                Message(
                    "This curve takes the logarithm of {name}, which has values of 0 or less.",
                    name=data.class_attribute.name if positive else data.names[numeric[0]],
                )
            )
        return positive


def _linearised(rows: Dataset, column: int, shape: CurveShape) -> LinearisedRows:
    x, y, weights = rows.columns[column], rows.target, rows.weights
    if (unknown := np.isnan(x)).any():
        x, y, weights = x[~unknown], y[~unknown], weights[~unknown]
    x_name, y_name = rows.names[column], rows.class_attribute.name
    if shape.logs_x:
        x_name, x = f"ln({x_name})", np.log(x)
    if shape.logs_y:
        y_name, y = f"ln({y_name})", np.log(y)
    return LinearisedRows(x_name, y_name, x, y, weights)


def _fit_curve(pairs: LinearisedRows, degree: int) -> tuple[Scaling, LinearFit, RegressionAnalysis]:
    scaling = Scaling.to_range([pairs.x], centred=True)
    if degree > 1:  # k distinct values settle k coefficients at most
        degree = min(degree, len(np.unique(pairs.x[pairs.weights > 0])) - 1)
    powers = _powers(scaling, pairs.x, degree)
    problem = LeastSquares(powers, pairs.y, pairs.weights)
    fit = problem.fit(np.arange(len(problem.varying), dtype=np.int32))
    names = tuple(pairs.x_name + power for power in _POWERS[: len(fit.kept)])
    residuals = residuals_of(fit, powers, pairs.y)
    with np.errstate(all="ignore"):
        unscaling = _unscaling(scaling, len(fit.kept))
        return scaling, fit, analyse(problem, fit, names, residuals, pairs.weights, unscaling)


def _powers(scaling: Scaling, x: Floats, degree: int) -> list[Floats]:
    powers = list(scaling.stacked([x], len(x)))
    while len(powers) < degree:
        powers.append(powers[-1] * powers[0])
    return powers


def _unscaling(scaling: Scaling, degree: int) -> Floats:
    """The binomial theorem as a matrix: from powers of (x − offset) / scale to powers of x."""
    shift, scale = -scaling.offsets[0] / scaling.scales[0], scaling.scales[0]
    order = [*range(1, degree + 1), 0]
    return np.array(
        [[math.comb(k, j) * shift ** max(k - j, 0) / scale**j for k in order] for j in order]
    )


def _class_mean(rows: Dataset, among: np.ndarray, otherwise: float | None) -> float:
    """The class's mean among some rows; without any, `otherwise` or the mean of all rows."""
    weights = rows.weights * among
    if not weights.any():
        if otherwise is not None:
            return otherwise
        weights = rows.weights
    return float(rows.target @ weights / (weights.sum() or 1))


def _fitting_steps(
    scheme: OneAttributeRegression, rows: Dataset, model: CurveModel
) -> Iterator[Step]:
    name, target = rows.names[model.column], rows.class_attribute.name
    errors = [(rows.names[tried.column], error) for tried, error in scheme.candidate_fits(rows)]
    if len(errors) > 1:
        headers = (Message("Attribute"), Message("Squared error"))
        marked = tuple(i for i, (tried, _) in enumerate(errors) if tried == name)
        table = Table.of_rows("", headers, errors, marked=marked)
        yield Step(
            Message("Fit each attribute in turn. {name} leaves the least error.", name=name),
            tables=(table,),
            given=(table.blanked(),),
            figures=(NamedValue(Message("Attribute"), name),),
            question=Message("Which attribute leaves the least squared error?"),
        )
    pairs = _linearised(rows, model.column, model.shape)
    if model.shape.logs_x or model.shape.logs_y:
        yield Step(
            Message("Take logarithms, so that the curve becomes a straight line."),
            formulas=(f"{pairs.y_name} = a + b × {pairs.x_name}",),
            tables=(row_table((pairs.x_name, pairs.y_name), (pairs.x, pairs.y)),),
        )
    if model.degree == 1:
        yield from line_steps(pairs)
    elif model.degree:
        with np.errstate(all="ignore"):
            powers = [pairs.x**power for power in range(1, model.degree + 1)]
        if max(np.abs(powers[-1])) < 1e140:
            problem = LeastSquares(powers, pairs.y, pairs.weights)
            yield normal_equations_step(problem, model.analysis.names, target)
    values = rows.columns[model.column]
    fitted = model.at(values[~np.isnan(values)])
    with np.errstate(all="ignore"):
        fitted = np.log(fitted) if model.shape.logs_y else fitted
    yield from goodness_steps(model.analysis, pairs.y_name, pairs.y, fitted)
    yield Step(
        Message("The fitted model."),
        formulas=(f"{target} = {model.formula(name)}",),
        tables=(model.analysis.coefficient_table(),),
        picture=_curve_plot(model, rows),
    )


def _curve_plot(model: CurveModel, rows: Dataset) -> Plot:
    rows = rows.take(~np.isnan(rows.columns[model.column])).thinned(MAX_POINTS_DRAWN)
    x = rows.columns[model.column]
    along = np.linspace(x.min(), x.max(), _CURVE_POINTS) if len(x) else x
    return Plot(
        Message("Fitted curve"),
        Axis(rows.names[model.column]),
        Axis(rows.class_attribute.name),
        (
            Points(x, rows.target, colour=0),
            Line(along, model.at(along), name=f"y = {model.formula('x')}", colour=1),
        ),
    )
