"""SimpleLogistic: a logistic model built one attribute at a time, by boosting."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.functions.encoding import Encoding, as_points, check_numbers, encoded
from algorithms.classifiers.functions.logit_boosting import (
    MAX_ITERATIONS,
    Examples,
    LineBoosting,
    add_errors,
    best_count,
    class_shares,
    equations_text,
)
from algorithms.core.arrays import Floats
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.filters.attributes.nominal_to_binary import NominalToBinary
from algorithms.filters.cleaning.replace_missing import ReplaceMissingValues
from algorithms.schemes.accepts import NOMINAL, Accepts
from algorithms.schemes.options import Option
from algorithms.views.base import View
from algorithms.views.plot import Axis, Guide, Line, Plot
from algorithms.views.table import Table


@dataclass(frozen=True, eq=False)
class SimpleLogisticModel(ClassifierModel, tag="simplelogistic/1"):
    encoding: Encoding
    coefficients: Floats  # classes by inputs, and then the intercept
    curve: Floats  # what chose the number of iterations, after 0, 1, 2, … of them
    measure: Message

    def distributions(self, data: Dataset) -> Floats:
        return class_shares(self.coefficients, self.encoding.points(data))

    def text(self) -> str:
        labels = self.header.class_attribute.labels
        return (
            f"SimpleLogistic:\n\n{equations_text(self.coefficients, self.encoding.names, labels)}"
        )

    def views(self, data: Dataset) -> list[View]:
        used = np.flatnonzero(self.coefficients[:, :-1].any(axis=0)).tolist()
        table = Table(
            Message("Coefficients"),
            (Message("Attribute"), *self.header.class_attribute.labels),
            (
                (Message("Intercept"), *(self.encoding.names[place] for place in used)),
                *self.coefficients[:, [-1, *used]],
            ),
        )
        if len(self.curve) < 2:
            return [table]
        line = Line(np.arange(float(len(self.curve))), self.curve, colour=0)
        layers = line, Guide(x=float(best_count(self.curve)))
        axes = Axis(Message("Iterations")), Axis(self.measure)
        return [Plot(Message("Error curve"), *axes, layers), table]


@dataclass(frozen=True, kw_only=True)
class SimpleLogistic(Classifier, LineBoosting):
    """Logistic regression by LogitBoost with simple regressions (Landwehr and others, 2005)."""

    summary = N_("Logistic regression that takes in only the attributes that help.")
    help = N_(
        "Each iteration adds, for each class, a line on one attribute. Cross-validation chooses "
        "when to stop, so an attribute that adds nothing never enters the model."
    )
    accepts = Accepts(target=NOMINAL, min_inputs=1)

    iterations: Annotated[
        int,
        Option(
            "-I",
            "numBoostingIterations",
            N_("A fixed number of iterations; 0 or less has it chosen"),
            at_most=MAX_ITERATIONS,
            common=True,
        ),
    ] = 0
    cross_validate: Annotated[
        bool,
        Option(
            "-S",
            "useCrossValidation",
            N_("Choose the iterations by cross-validation, not on the training rows"),
        ),
    ] = True
    limit: Annotated[
        int,
        Option(
            "-M",
            "maxBoostingIterations",
            N_("The most iterations"),
            at_least=0,
            at_most=MAX_ITERATIONS,
        ),
    ] = 500
    patience: Annotated[
        int,
        Option(
            "-H",
            "heuristicStop",
            N_("Stop looking after this many iterations without a gain; 0 never does"),
            at_least=0,
        ),
    ] = 50

    @property
    def may_differ_from_weka(self) -> bool:
        return self.trimming > 0

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_numbers(self.name, data)

    def train(self, data: Dataset) -> SimpleLogisticModel:
        rows = data.labelled()
        encoding, columns = encoded(rows, ReplaceMissingValues(), NominalToBinary())
        examples = Examples(as_points(columns, len(rows)), rows.only_class())
        curve, measure = self._curve(examples)
        lines = self.lines(examples)
        lines.boost(self.iterations if self.iterations > 0 else best_count(curve))
        return SimpleLogisticModel(data.header, encoding, lines.coefficients, curve, measure)

    def _curve(self, rows: Examples) -> tuple[Floats, Message]:
        if self.iterations > 0:
            return np.empty(0), Message("Error rate")
        if self.use_aic:
            return self.aic_curve(rows, self.limit, self.patience), Message("AIC")
        if self.cross_validate:
            curve = self.cross_validated(rows, self.limit, self.patience)
            return curve, Message("Cross-validated error")
        errors = np.zeros(self.limit + 1)
        done = add_errors(self.lines(rows), rows, errors, self.patience, on_probabilities=False)
        return errors[: done + 1], Message("Training error")
