"""Logistic regression: the log-odds of each class as a weighted sum of the attributes."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.functions.encoding import (
    DROP_USELESS,
    FILL_MISSING,
    INDICATORS,
    Encoding,
    Scaling,
    check_magnitudes,
    check_width,
    encoded,
)
from algorithms.classifiers.functions.likelihood import Guess, Likelihood, class_shares
from algorithms.core.arrays import Floats
from algorithms.core.formats import rounded, shortest
from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.printing import display_width, pad_left, pad_right
from algorithms.views.step import Step

MAX_COEFFICIENTS = 1_000_000
_ZERO = 1e-12  # a standardised coefficient this small owes its sign to rounding


@dataclass(frozen=True, eq=False)
class LogisticModel(ClassifierModel, tag="logistic/1"):
    encoding: Encoding
    slopes: Floats  # classes but the last, by inputs, in the attributes' own units
    intercepts: Floats
    ridge: float

    @property
    def odds_ratios(self) -> Floats:
        with np.errstate(over="ignore"):
            return np.exp(self.slopes)

    def scores(self, data: Dataset) -> Floats:
        """The log-odds against the last class: classes but the last, by rows."""
        inputs = np.array(self.encoding.columns(data)).reshape(self.slopes.shape[1], len(data))
        with np.errstate(all="ignore"):
            return self.slopes @ inputs + self.intercepts[:, None]

    def distributions(self, data: Dataset) -> Floats:
        with np.errstate(all="ignore"):
            return np.nan_to_num(class_shares(self.scores(data)).T.copy())

    def text(self) -> str:
        labels, names = self.header.class_attribute.labels[:-1], self.encoding.names
        coefficients = [list(map(rounded, row)) for row in (*self.slopes.T, self.intercepts)]
        odds = [
            [shortest(x) if x > 1e10 else rounded(x) for x in row] for row in self.odds_ratios.T
        ]
        first = max(map(display_width, (*names, "Intercept"))) + 2
        cells = (cell for row in (labels, ["Class"], *coefficients, *odds) for cell in row)
        width = max(map(display_width, cells)) + 2

        def line(name: str, row: list[str]) -> str:
            return pad_right(name, first) + "".join(pad_left(cell, width) for cell in row) + "\n"

        rule = "=" * (first + width * len(labels))
        heading = f"{line('', ['Class'])}{line('Variable', list(labels))}{rule}\n"
        return (
            f"Logistic Regression with ridge parameter of {shortest(self.ridge)}\n"
            f"Coefficients...\n{heading}{''.join(map(line, (*names, 'Intercept'), coefficients))}"
            f"\n\nOdds Ratios...\n{heading}{''.join(map(line, names, odds))}"
        )

    def views(self, data: Dataset) -> list[View]:
        from algorithms.classifiers.functions.logistic_showing import logistic_views

        return logistic_views(self, data.labelled())


@dataclass(frozen=True, kw_only=True)
class Logistic(Classifier):
    summary = N_("Logistic regression: the log-odds of a class are a weighted sum.")
    help = N_(
        "Each class is compared with the last one. A coefficient’s odds ratio is what one more "
        "unit of its attribute multiplies the odds by."
    )
    focuses = ("row",)
    ignored_flags = {"-C": 0}

    ridge: Annotated[
        float,
        Option("-R", "ridge", N_("The penalty on large coefficients"), at_least=0, common=True),
    ] = 1e-8
    most_steps: Annotated[
        int,
        Option("-M", "maxIts", N_("The most iterations; −1 runs until it settles"), at_least=-1),
    ] = -1
    raw_penalty: Annotated[
        bool,
        Option(
            "-S",
            "doNotStandardizeAttributes",
            N_("Penalise the coefficients in the attributes’ own units"),
        ),
    ] = False

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_magnitudes(self.name, data, data.inputs)
        check_width(self.name, data, MAX_COEFFICIENTS // max(data.class_count, 1))

    def train(self, data: Dataset) -> LogisticModel:
        return deque(self.iterations(data), maxlen=1)[0][0]

    def iterations(self, data: Dataset) -> Iterator[tuple[LogisticModel, Guess]]:
        rows, header = data.labelled(), data.header
        encoding, columns = encoded(rows, FILL_MISSING, DROP_USELESS, INDICATORS)
        scaling = Scaling.standard(columns, rows.weights)
        with_ones = Scaling(np.append(scaling.offsets, 0), np.append(scaling.scales, 1))
        design = with_ones.stacked([*columns, np.ones(len(rows))], len(rows))
        units = np.maximum(scaling.scales, 1e-100) if self.raw_penalty else np.ones(len(columns))
        classes = rows.target.astype(np.int32)
        problem = Likelihood(design, classes, data.class_count, rows.weights, self.ridge / units**2)
        for guess in problem.guesses(None if self.most_steps < 0 else self.most_steps):
            found = np.where(np.abs(guess.coefficients) < _ZERO, 0.0, guess.coefficients)
            slopes = found[:, :-1] / scaling.scales
            intercepts = found[:, -1] - slopes @ scaling.offsets
            yield LogisticModel(header, encoding, slopes, intercepts, self.ridge), guess

    def working(self, data: Dataset, model: LogisticModel, focus: Focus) -> Iterator[Step]:
        from algorithms.classifiers.functions.logistic_showing import logistic_steps

        return logistic_steps(self, data, model, focus)
