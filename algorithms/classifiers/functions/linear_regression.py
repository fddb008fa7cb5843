"""LinearRegression: predict a number as a weighted sum of the attributes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.functions.encoding import (
    Encoding,
    check_magnitudes,
    check_width,
    encoded,
)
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
from algorithms.classifiers.functions.weighted_sums import (
    MAX_POINTS_DRAWN,
    MAX_TERMS_SHOWN,
    effect_bars,
    encoding_steps,
    input_label,
    largest_effects,
    weighted_sum,
)
from algorithms.core.arrays import Floats
from algorithms.core.formats import aligned, readable, significant
from algorithms.core.messages import N_, Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.filters.attributes.nominal_to_binary import SupervisedNominalToBinary
from algorithms.filters.cleaning.replace_missing import ReplaceMissingValues
from algorithms.schemes.accepts import NUMERIC, Accepts
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.stats.least_squares import (
    COLLINEAR_ABOVE,
    LeastSquares,
    LinearFit,
    Selection,
    Trial,
)
from algorithms.views.base import Alternatives, View
from algorithms.views.plot import Axis, Line, Plot, Points
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

MAX_INPUTS = 3_000
_MAX_TRIALS_SHOWN = 40


@dataclass(frozen=True, eq=False)
class LinearModel(ClassifierModel, tag="linearregression/1"):
    encoding: Encoding
    fit: LinearFit
    analysis: RegressionAnalysis
    prints_analysis: bool

    def distributions(self, data: Dataset) -> Floats:
        return self.fit.predict(self.encoding.columns(data), len(data))[:, None]

    def text(self) -> str:
        terms = zip(self.fit.slopes, self.analysis.names, strict=True)
        return "".join(
            [
                f"\nLinear Regression Model\n\n{self.header.class_attribute.name} =\n\n",
                *(f"{aligned(slope, 12, 4)} * {name} +\n" for slope, name in terms),
                aligned(self.fit.intercept, 12, 4),
                f"\n\n{self.analysis.text()}" if self.prints_analysis else "",
            ]
        )

    def views(self, data: Dataset) -> list[View]:
        return _views(self, data.labelled())


@dataclass(frozen=True, kw_only=True)
class LinearRegression(Classifier):
    """Least squares with a ridge, dropping attributes by Akaike's (1974) criterion."""

    summary = N_("Predict a number as a weighted sum of the attributes, by least squares.")
    help = N_(
        "Labels become 0/1 columns and missing values take the mean. Attributes that add little "
        "are then dropped. To keep them all, as a spreadsheet’s LINEST does, choose "
        "MultipleRegression."
    )
    accepts = Accepts(target=NUMERIC)
    focuses = ("row",)
    ignored_flags = {"-minimal": 0, "-use-qr": 0}

    selection: Annotated[
        Selection,
        Option("-S", "attributeSelectionMethod", N_("How to drop attributes"), common=True),
    ] = Selection.M5
    drop_collinear: Annotated[
        bool, Option("-C", "eliminateColinearAttributes", N_("Drop attributes that repeat others"))
    ] = True
    ridge: Annotated[
        float, Option("-R", "ridge", N_("The penalty on large coefficients"), at_least=0)
    ] = 1e-8
    statistics: Annotated[bool, STATISTICS_OPTION] = False

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_magnitudes(self.name, data, data.inputs)
        check_width(self.name, data, MAX_INPUTS)

    def train(self, data: Dataset) -> LinearModel:
        rows = data.labelled()
        encoding, columns, problem = self._least_squares(rows)
        fit = problem.best(self.selection, self.drop_collinear)
        names = tuple(encoding.names[column] for column in fit.kept)
        residuals = residuals_of(fit, columns, rows.target)
        analysis = analyse(problem, fit, names, residuals, rows.weights)
        return LinearModel(data.header, encoding, fit, analysis, self.statistics)

    def _least_squares(self, rows: Dataset) -> tuple[Encoding, Sequence[Floats], LeastSquares]:
        encoding, columns = encoded(rows, SupervisedNominalToBinary(), ReplaceMissingValues())
        return encoding, columns, LeastSquares(columns, rows.target, rows.weights, self.ridge)

    def working(self, data: Dataset, model: LinearModel, focus: Focus) -> Iterator[Step]:
        if focus.row is None:
            rows = data.labelled()
            encoding, columns, problem = self._least_squares(rows)
            names, target = tuple(map(input_label, encoding.names)), rows.class_attribute.name
            yield from encoding_steps(rows, names, columns)
            if len(columns) == 1 and len(problem.varying):
                pairs = LinearisedRows(names[0], target, columns[0], rows.target, rows.weights)
                yield from line_steps(pairs)
            elif len(problem.varying):
                yield normal_equations_step(problem, names, target)
            yield from islice(_trial_steps(self, problem, names), _MAX_TRIALS_SHOWN)
            fitted = model.fit.predict(columns, len(rows))
            yield from goodness_steps(model.analysis, target, rows.target, fitted)
            yield _fitted_model_step(model.analysis, target)
        for number, row in focus.rows(data):
            values = model.encoding.values(row)[model.fit.kept]
            terms = weighted_sum(model.fit.intercept, model.fit.slopes, values)
            yield prediction_step(number, terms, model.distributions(row)[0, 0])


def _views(model: LinearModel, rows: Dataset) -> list[View]:
    if not len(model.fit.kept):
        return [model.analysis.view()]
    rows = rows.thinned(MAX_POINTS_DRAWN)
    columns, target = model.encoding.columns(rows), rows.class_attribute.name
    residuals = residuals_of(model.fit, columns, rows.target)
    names, slopes = model.analysis.names, model.fit.slopes
    inputs = [columns[column] for column in model.fit.kept]
    effects = slopes * [x.std() for x in inputs] / (rows.target.std() or 1)

    def line_plot(place: int) -> Plot:
        """The other inputs are moved to their means, so the points scatter about this line."""
        x = inputs[place]
        level = float((rows.target - residuals).mean() - slopes[place] * x.mean())
        ends = np.array([x.min(), x.max()])
        label = Message("{name}, with the other attributes at their means", name=target)
        slope = Message("slope {slope}", slope=significant(slopes[place], 4))
        return Plot(
            input_label(names[place]),
            Axis(input_label(names[place])),
            Axis(label if len(names) > 1 else target),
            (
                Points(x, level + slopes[place] * x + residuals, colour=0),
                Line(ends, level + slopes[place] * ends, name=slope, colour=1),
            ),
        )

    lines = tuple(map(line_plot, largest_effects(effects)))
    views: list[View] = [
        Alternatives(Message("Fitted line"), Message("Attribute"), lines),
        model.analysis.view(),
    ]
    if len(names) > 1:
        measure = Message("Standardised coefficient")
        signs = (Message("Raises {name}", name=target), Message("Lowers {name}", name=target))
        views.insert(1, effect_bars(Message("Effects"), measure, names, effects, signs))
    return views


def _trial_steps(
    scheme: LinearRegression, problem: LeastSquares, names: Sequence[str]
) -> Iterator[Step]:
    """Each refit. AIC compares it with `full`, the model that selection starts from."""
    selecting, full = scheme.selection is not Selection.NONE, None
    for trial in problem.trials(scheme.selection, scheme.drop_collinear):
        formulas: tuple[Translatable, ...] = ()
        if selecting and not np.isnan(trial.score):
            full = full or trial
            formulas = (
                f"AIC = (E / E₀)(n − p₀) + 2p = ({readable(trial.error)} / {readable(full.error)})"
                f" × ({problem.rows} − {len(full.fit.kept) + 1}) + 2 × {len(trial.fit.kept) + 1}"
                f" = {readable(trial.score)}",
            )
        title = _trial_sentence(trial, names, collinear=full is None or full is trial)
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


def _fitted_model_step(analysis: RegressionAnalysis, target: str) -> Step:
    *slopes, intercept = analysis.estimates.tolist()
    named = list(zip(map(input_label, analysis.names), slopes, strict=True))
    terms = (f" {'−' if b < 0 else '+'} {significant(abs(b))} × {name}" for name, b in named)
    return Step(
        Message("The fitted model."),
        formulas=(f"{target} = {significant(intercept)}{''.join(terms)}",),
        tables=(analysis.coefficient_table(),),
        figures=(
            *(NamedValue(name, slope) for name, slope in named[:MAX_TERMS_SHOWN]),
            NamedValue(Message("Intercept"), intercept),
        ),
    )
