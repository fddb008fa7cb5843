"""The working of least squares: sums, normal equations, dropped attributes, R squared and F."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from algorithms.classifiers.functions.analysis import Analysis
from algorithms.classifiers.functions.curves import (
    CurveModel,
    OneAttributeRegression,
    Straightened,
    straightened,
)
from algorithms.classifiers.functions.linear import LinearModel, LinearRegression
from algorithms.classifiers.functions.regression_views import curve_plot, input_label
from algorithms.core.arrays import Floats
from algorithms.core.formats import bracketed, readable, significant
from algorithms.core.messages import Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.schemes.scheme import Focus
from algorithms.stats.least_squares import COLLINEAR_ABOVE, LeastSquares, Selection, Trial
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_MOST_ROWS = 30
_MOST_EQUATIONS = 15
_MOST_TRIALS = 40


def linear_steps(
    scheme: LinearRegression, data: Dataset, model: LinearModel, focus: Focus
) -> Iterator[Step]:
    if focus.row is None:
        rows = data.labelled()
        encoding, columns, problem = scheme.problem(rows)
        names, target = tuple(map(input_label, encoding.names)), rows.class_attribute.name
        if any(rows.attributes[i].is_nominal or rows.missing_counts[i] for i in rows.inputs):
            yield encoding_step(names, columns)
        if len(columns) == 1 and len(problem.varying):
            pairs = Straightened(names[0], target, columns[0], rows.target, rows.weights)
            yield from _line_steps(pairs)
        elif len(problem.varying):
            yield _normal_equations(problem, names, target)
        yield from islice(_trial_steps(scheme, problem, names), _MOST_TRIALS)
        fitted = model.fit.predict(columns, len(rows))
        yield from _goodness_steps(model.analysis, target, rows.target, fitted)
        yield _result(model.analysis, target)
    for number, row in focus.rows(data):
        values = [column[0] for column in model.encoding.columns(row)]
        terms = weighted_sum(model.fit.intercept, model.fit.slopes, np.take(values, model.fit.kept))
        yield _prediction(number, terms, model.distributions(row)[0, 0])


def curve_steps(
    scheme: OneAttributeRegression, data: Dataset, model: CurveModel, focus: Focus
) -> Iterator[Step]:
    if focus.row is None:
        yield from _curve_fitting(scheme, data.labelled(), model)
    for number, row in focus.rows(data):
        value = row.columns[model.column][0]
        formula = (
            readable(model.when_missing) if np.isnan(value) else model.formula(bracketed(value))
        )
        yield _prediction(number, formula, model.distributions(row)[0, 0])


def encoding_step(names: Sequence[str], columns: Sequence[Floats]) -> Step:
    shown = slice(_MOST_EQUATIONS)
    return Step(
        Message("Turn labels into 0/1 columns, and fill in missing values."),
        tables=(_row_table(names[shown], columns[shown]),),
    )


def weighted_sum(intercept: float, slopes: Floats, values: Floats) -> str:
    """Terms whose value is 0 are left out."""
    terms = [
        f" {'−' if slope < 0 else '+'} {significant(abs(slope))} × {bracketed(value)}"
        for slope, value in zip(slopes, values, strict=True)
        if value
    ]
    return significant(intercept) + "".join(terms[:_MOST_ROWS]) + " + …" * (len(terms) > _MOST_ROWS)


def _curve_fitting(
    scheme: OneAttributeRegression, rows: Dataset, model: CurveModel
) -> Iterator[Step]:
    name, target = rows.names[model.column], rows.class_attribute.name
    errors = [(rows.names[tried.column], error) for tried, error in scheme.tried(rows)]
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
    pairs = straightened(rows, model.column, model.shape)
    if model.shape.logs_x or model.shape.logs_y:
        yield Step(
            Message("Take logarithms, so that the curve becomes a straight line."),
            formulas=(f"{pairs.y_name} = a + b × {pairs.x_name}",),
            tables=(_row_table((pairs.x_name, pairs.y_name), (pairs.x, pairs.y)),),
        )
    if model.degree == 1:
        yield from _line_steps(pairs)
    elif model.degree:
        with np.errstate(all="ignore"):
            powers = [pairs.x**power for power in range(1, model.degree + 1)]
        if max(np.abs(powers[-1])) < 1e140:
            problem = LeastSquares(powers, pairs.y, pairs.weights)
            yield _normal_equations(problem, model.analysis.names, target)
    values = rows.columns[model.column]
    fitted = model.at(values[~np.isnan(values)])
    with np.errstate(all="ignore"):
        fitted = np.log(fitted) if model.shape.logs_y else fitted
    yield from _goodness_steps(model.analysis, pairs.y_name, pairs.y, fitted)
    yield Step(
        Message("The fitted model."),
        formulas=(f"{target} = {model.formula(name)}",),
        tables=(model.analysis.coefficient_table(),),
        picture=curve_plot(model, rows),
    )


def _line_steps(pairs: Straightened) -> Iterator[Step]:
    problem = LeastSquares([pairs.x], pairs.y, pairs.weights)
    (x_mean, y_mean), weight = problem.means.tolist(), problem.weight
    yield Step(
        Message("Find the means of x = {x} and y = {y}.", x=pairs.x_name, y=pairs.y_name),
        formulas=tuple(
            f"{symbol} = {readable(mean * weight)} / {readable(weight)} = {readable(mean)}"
            for symbol, mean in (("x̄", x_mean), ("ȳ", y_mean))
        ),
        figures=(NamedValue("x̄", x_mean), NamedValue("ȳ", y_mean)),
    )
    x, y = pairs.x - x_mean, pairs.y - y_mean
    headers: list[Translatable] = ["x", "y", "x − x̄", "y − ȳ", "(x − x̄)(y − ȳ)", "(x − x̄)²"]
    columns = [pairs.x, pairs.y, x, y, x * y, x * x]
    if (pairs.weights != 1).any():
        headers.append(Message("Weight"))
        columns.append(pairs.weights)
    squares, products = problem.products[0].tolist()
    table = _row_table(headers, columns)
    yield Step(
        Message("Add up the products and the squares of the deviations from the means."),
        formulas=(
            f"Sxy = Σ(x − x̄)(y − ȳ) = {readable(products)}",
            f"Sxx = Σ(x − x̄)² = {readable(squares)}",
        ),
        tables=(table,),
        given=(table.blanked(4, 5),),
        figures=(NamedValue("Sxy", products), NamedValue("Sxx", squares)),
    )
    fit = problem.fit(problem.varying)
    for slope in fit.slopes.tolist():
        yield Step(
            Message("The slope is their ratio, and the line passes through the means."),
            formulas=(
                f"b = Sxy / Sxx = {readable(products)} / {readable(squares)} = {readable(slope)}",
                f"a = ȳ − b x̄ = {weighted_sum(y_mean, -fit.slopes, problem.means[:1])} "
                f"= {readable(fit.intercept)}",
            ),
            figures=(
                NamedValue(Message("Slope"), slope),
                NamedValue(Message("Intercept"), fit.intercept),
            ),
        )


def _normal_equations(problem: LeastSquares, names: Sequence[str], target: str) -> Step:
    shown = problem.varying[:_MOST_EQUATIONS]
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


def _trial_steps(
    scheme: LinearRegression, problem: LeastSquares, names: Sequence[str]
) -> Iterator[Step]:
    selecting, held = scheme.selection is not Selection.NONE, None
    for trial in problem.trials(scheme.selection, scheme.drop_collinear):
        formulas: tuple[Translatable, ...] = ()
        if selecting and not np.isnan(trial.score):
            held = held or trial
            formulas = (
                f"AIC = (E / E₀)(n − p₀) + 2p = ({readable(trial.error)} / {readable(held.error)})"
                f" × ({problem.rows} − {len(held.fit.kept) + 1}) + 2 × {len(trial.fit.kept) + 1}"
                f" = {readable(trial.score)}",
            )
        title = _trial_sentence(trial, names, collinear=held is None or held is trial)
        yield Step(title, formulas=formulas, tables=(_trial_table(trial, names),))


def _trial_sentence(trial: Trial, names: Sequence[str], *, collinear: bool) -> Message:
    if trial.dropped is None:
        return Message("Solve for the coefficients of all the attributes.")
    name = names[trial.dropped]
    if collinear:
        return Message(
            "Drop {name} and refit: a standardised coefficient above {limit} means that it "
            "repeats other attributes.",
            name=name,
            limit=COLLINEAR_ABOVE,
        )
    if trial.accepted:
        return Message("Without {name} the score falls, so drop it.", name=name)
    return Message("Without {name} the score does not fall, so keep it and stop.", name=name)


def _trial_table(trial: Trial, names: Sequence[str]) -> Table:
    return Table(
        "",
        (Message("Term"), Message("Coefficient"), Message("Standardised coefficient")),
        (
            (*(names[column] for column in trial.fit.kept), Message("Intercept")),
            np.append(trial.fit.slopes, trial.fit.intercept),
            (*(np.sign(trial.fit.slopes) * trial.strengths).tolist(), ""),
        ),
    )


def _goodness_steps(analysis: Analysis, name: str, y: Floats, fitted: Floats) -> Iterator[Step]:
    total, residual = readable(analysis.total_squares), readable(analysis.residual_squares)
    explained = readable(analysis.explained_squares)
    with np.errstate(all="ignore"):
        columns = (y, fitted, y - fitted, np.square(y - fitted))
    table = _row_table((f"y = {name}", "ŷ", "y − ŷ", "(y − ŷ)²"), columns)
    yield Step(
        Message("R squared is the share of the variation that the model explains."),
        formulas=(
            f"SST = Σ(y − ȳ)² = {total}",
            f"SSE = Σ(y − ŷ)² = {residual}",
            f"R² = 1 − SSE / SST = 1 − {residual} / {total} = {readable(analysis.r_squared)}",
        ),
        tables=(table,),
        given=(table.blanked(3),),
        figures=(
            NamedValue("SSE", analysis.residual_squares),
            NamedValue("R²", analysis.r_squared),
        ),
    )
    if np.isfinite(analysis.f_statistic):
        yield Step(
            Message("F compares the explained variation with the rest, per degree of freedom."),
            formulas=(
                f"SSR = SST − SSE = {explained}",
                f"F = (SSR / k) / (SSE / (n − k − 1)) = ({explained} / {len(analysis.names)}) / "
                f"({residual} / {readable(analysis.freedom)}) = {readable(analysis.f_statistic)}",
            ),
            figures=(NamedValue("F", analysis.f_statistic),),
        )


def _result(analysis: Analysis, target: str) -> Step:
    *slopes, intercept = analysis.estimates.tolist()
    named = list(zip(map(input_label, analysis.names), slopes, strict=True))
    terms = (f" {'−' if b < 0 else '+'} {significant(abs(b))} × {name}" for name, b in named)
    return Step(
        Message("The fitted model."),
        formulas=(f"{target} = {significant(intercept)}{''.join(terms)}",),
        tables=(analysis.coefficient_table(),),
        figures=(
            *(NamedValue(name, slope) for name, slope in named[:_MOST_EQUATIONS]),
            NamedValue(Message("Intercept"), intercept),
        ),
    )


def _prediction(number: int, formula: str, answer: float) -> Step:
    return Step(
        Message("Put the values of row {number} into the model.", number=number + 1),
        formulas=(f"ŷ = {formula} = {readable(answer)}",),
        figures=(NamedValue(Message("Prediction"), float(answer)),),
    )


def _row_table(headers: Sequence[Translatable], columns: Sequence[Floats]) -> Table:
    rows = len(columns[0]) if columns else 0
    cut = Message("The first {count} of {total} rows", count=_MOST_ROWS, total=rows)
    cells = tuple(column[:_MOST_ROWS].copy() for column in columns)
    return Table(cut if rows > _MOST_ROWS else "", tuple(headers), cells)
