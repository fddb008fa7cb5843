"""LinearRegression: predict a number as a weighted sum of the attributes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.functions.analysis import Analysis, analyse, residuals_of
from algorithms.classifiers.functions.encoding import (
    FILL_MISSING,
    ORDERED_INDICATORS,
    Encoding,
    check_magnitudes,
    check_width,
    encoded,
)
from algorithms.core.arrays import Floats
from algorithms.core.formats import aligned
from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import NUMERIC, Accepts
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.stats.least_squares import LeastSquares, LinearFit, Selection
from algorithms.views.base import View
from algorithms.views.step import Step

MAX_INPUTS = 3_000

STATISTICS_OPTION = Option(
    "-additional-stats",
    "outputAdditionalStats",
    N_("Print standard errors, t, R squared and F"),
    common=True,
)


@dataclass(frozen=True, eq=False)
class LinearModel(ClassifierModel, tag="linearregression/1"):
    encoding: Encoding
    fit: LinearFit
    analysis: Analysis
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
        from algorithms.classifiers.functions.regression_views import linear_views

        return linear_views(self, data.labelled())


@dataclass(frozen=True, kw_only=True)
class LinearRegression(Classifier):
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
        bool,
        Option("-C", "eliminateColinearAttributes", N_("Drop attributes that repeat others")),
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
        encoding, columns, problem = self.problem(rows)
        fit = problem.best(self.selection, self.drop_collinear)
        names = tuple(encoding.names[column] for column in fit.kept)
        residuals = residuals_of(fit, columns, rows.target)
        analysis = analyse(problem, fit, names, residuals, rows.weights)
        return LinearModel(data.header, encoding, fit, analysis, self.statistics)

    def problem(self, rows: Dataset) -> tuple[Encoding, list[Floats], LeastSquares]:
        encoding, columns = encoded(rows, ORDERED_INDICATORS, FILL_MISSING)
        return encoding, columns, LeastSquares(columns, rows.target, rows.weights, self.ridge)

    def working(self, data: Dataset, model: LinearModel, focus: Focus) -> Iterator[Step]:
        from algorithms.classifiers.functions.regression_working import linear_steps

        return linear_steps(self, data, model, focus)
