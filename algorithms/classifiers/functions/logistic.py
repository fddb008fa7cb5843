"""Logistic regression: the log-odds of each class as a weighted sum of the attributes."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.functions.encoding import (
    Encoding,
    Scaling,
    check_magnitudes,
    check_width,
    encoded,
)
from algorithms.classifiers.functions.weighted_sums import (
    MAX_POINTS_DRAWN,
    effect_bars,
    encoding_steps,
    weighted_sum,
)
from algorithms.core import convergence, progress
from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import readable, rounded, shortest
from algorithms.core.messages import N_, Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.filters.attributes.nominal_to_binary import NominalToBinary
from algorithms.filters.attributes.remove import RemoveUseless
from algorithms.filters.cleaning.replace_missing import ReplaceMissingValues
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.stats.probability import softmax
from algorithms.views.base import Alternatives, Groups, View
from algorithms.views.plot import Axis, Guide, Line, Plot, Points
from algorithms.views.printing import display_width, pad_left, pad_right
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Cells, Table

MAX_COEFFICIENTS = 1_000_000
_ZERO = 1e-12  # a standardised coefficient this small owes its sign to rounding
_MAX_NEWTON_COEFFICIENTS = 400  # beyond that, a Hessian costs more than the steps that it saves
_MAX_NEWTON_STEPS = 1_000  # classes that can almost be parted take a few hundred
_MAX_LBFGS_STEPS = 10_000
_BLOCK_CELLS = 1 << 17
_SMALLEST_STEP = 1e-9
_TOLERANCE = 1e-13  # what another step may still gain, as a share of the loss
_ROUNDING = 1e-8  # a gain this small may be lost in the sum of the rows' losses
_REUSE_HESSIAN_BELOW = 1e-4  # once steps gain this little, the Hessian hardly changes
_UNCONVERGED = Message("Logistic did not converge. Raise maxIts (-M) or the ridge (-R).")
_MAX_CLASSES_SHOWN = 30
_CURVE_POINTS = 200


class Iterate(NamedTuple):
    coefficients: Floats
    loss: float  # minus the log-likelihood, plus the penalty
    gradient: Floats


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
            return np.nan_to_num(_probabilities(self.scores(data)).T.copy())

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

        return _views(self, data.labelled())


@dataclass(frozen=True, kw_only=True)
class Logistic(Classifier):
    """Multinomial logistic regression with a ridge (le Cessie and van Houwelingen, 1992)."""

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

    @property
    def may_differ_from_weka(self) -> bool:
        return True  # Weka stops short of the optimum

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_magnitudes(self.name, data, data.inputs)
        check_width(self.name, data, MAX_COEFFICIENTS // max(data.class_count, 1))

    def train(self, data: Dataset) -> LogisticModel:
        return deque(self.iterations(data), maxlen=1)[0][0]

    def iterations(self, data: Dataset) -> Iterator[tuple[LogisticModel, Iterate]]:
        rows, header = data.labelled(), data.header
        encoding, columns = encoded(
            rows, ReplaceMissingValues(), RemoveUseless(), NominalToBinary()
        )
        scaling = Scaling.standard(columns, rows.weights)
        with_ones = Scaling(np.append(scaling.offsets, 0), np.append(scaling.scales, 1))
        design = with_ones.stacked([*columns, np.ones(len(rows))], len(rows))
        units = np.maximum(scaling.scales, 1e-100) if self.raw_penalty else np.ones(len(columns))
        classes = rows.target.astype(np.int32)
        problem = Likelihood(design, classes, data.class_count, rows.weights, self.ridge / units**2)
        for iterate in problem.iterates(None if self.most_steps < 0 else self.most_steps):
            found = np.where(np.abs(iterate.coefficients) < _ZERO, 0.0, iterate.coefficients)
            slopes = found[:, :-1] / scaling.scales
            intercepts = found[:, -1] - slopes @ scaling.offsets
            yield LogisticModel(header, encoding, slopes, intercepts, self.ridge), iterate

    def working(self, data: Dataset, model: LogisticModel, focus: Focus) -> Iterator[Step]:

        return _steps(self, data, model, focus)


class Likelihood:
    """The penalised likelihood, maximised by Newton's method or, when wide, by L-BFGS.

    `design` is inputs by rows, with a last row of ones. Coefficients are classes by inputs,
    without the last class, whose score is always 0.
    """

    def __init__(
        self, design: Floats, classes: Indices, class_count: int, weights: Floats, ridges: Floats
    ) -> None:
        self._design, self._classes, self._weights = design, classes, weights
        self._class_count = class_count
        self._ridges = np.append(ridges, 0.0)
        size = max(512, _BLOCK_CELLS // (len(design) * class_count))
        self._blocks = [slice(start, start + size) for start in range(0, len(classes), size)]

    def iterates(self, max_steps: int | None = None) -> Iterator[Iterate]:
        """From Weka's starting point to the optimum."""
        counts = np.bincount(self._classes, minlength=self._class_count) + 1.0
        start = np.zeros((self._class_count - 1, len(self._design)))
        start[:, -1] = np.log(counts[:-1] / counts[-1])
        iterate = self._evaluated(start)
        yield iterate
        if start.size > _MAX_NEWTON_COEFFICIENTS:
            yield self._lbfgs(iterate, _MAX_LBFGS_STEPS if max_steps is None else max_steps)
        elif start.size:
            yield from self._newton(iterate, _MAX_NEWTON_STEPS if max_steps is None else max_steps)

    def _newton(self, iterate: Iterate, max_steps: int) -> Iterator[Iterate]:
        gain = np.inf
        for step in range(max_steps):
            progress.report(Message("Iteration {number}", number=step + 1))
            if step < 2 or gain > _REUSE_HESSIAN_BELOW * iterate.loss or step % 4 == 0:
                hessian = self._hessian(iterate.coefficients)
            move = np.linalg.solve(hessian, iterate.gradient.ravel()).reshape(
                iterate.gradient.shape
            )
            gain, length = float((move * iterate.gradient).sum()), 1.0
            while not (tried := self._evaluated(iterate.coefficients - length * move)).loss <= (
                iterate.loss * (1 + _TOLERANCE) - 1e-4 * length * gain
            ):
                length /= 2
                if length < _SMALLEST_STEP:
                    if gain > _ROUNDING * max(iterate.loss, 1.0):
                        convergence.report(_UNCONVERGED)
                    return
            iterate = tried
            yield iterate
            if gain <= _TOLERANCE * max(iterate.loss, 1e-2):
                return
        convergence.report(_UNCONVERGED)

    def _lbfgs(self, start: Iterate, max_steps: int) -> Iterate:
        from scipy.optimize import minimize

        shape = start.coefficients.shape

        def loss(flat: Floats) -> tuple[float, Floats]:
            iterate = self._evaluated(flat.reshape(shape))
            return iterate.loss, iterate.gradient.ravel()

        if not max_steps:
            convergence.report(_UNCONVERGED)
            return start
        limits: dict[str, Any] = {"maxiter": max_steps, "ftol": 1e-10, "gtol": 1e-4}
        found = minimize(
            loss, start.coefficients.ravel(), jac=True, method="L-BFGS-B", options=limits
        )
        if not found.success:
            convergence.report(_UNCONVERGED)
        return self._evaluated(found.x.reshape(shape))

    def _evaluated(self, coefficients: Floats) -> Iterate:
        gradient = 2 * self._ridges * coefficients
        loss = float((gradient * coefficients).sum()) / 2
        for rows in self._blocks:
            design, weights = self._design[:, rows], self._weights[rows]
            shares = _probabilities(coefficients @ design)
            actual = self._classes[rows], np.arange(len(weights))
            loss -= float(np.log(np.maximum(shares[actual], 1e-300)) @ weights)
            shares[actual] -= 1
            gradient += (shares[:-1] * weights) @ design.T
        return Iterate(coefficients, loss, gradient)

    def _hessian(self, coefficients: Floats) -> Floats:
        classes, width = coefficients.shape
        hessian = np.zeros((coefficients.size,) * 2)
        own = np.zeros((coefficients.size, width))
        for rows in self._blocks:
            shares = _probabilities(coefficients @ self._design[:, rows])[:-1]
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


def _probabilities(scores: Floats) -> Floats:
    """Classes by rows, from the scores of all classes but the last."""
    return softmax(np.vstack([scores, np.zeros(scores.shape[1])]))


def _views(model: LogisticModel, rows: Dataset) -> list[View]:
    if not model.slopes.size:
        return []
    rows = rows.thinned(MAX_POINTS_DRAWN)
    labels = rows.class_attribute.labels
    deviations = np.array([column.std() for column in model.encoding.columns(rows)])
    shown = range(min(len(labels) - 1, _MAX_CLASSES_SHOWN))
    measure = Message("Change in log-odds for one standard deviation")
    names, slopes = model.encoding.names, model.slopes * deviations
    effects = tuple(
        effect_bars(labels[label], measure, names, slopes[label], labels, (label, len(labels) - 1))
        for label in shown
    )
    scores = model.scores(rows)
    curves = tuple(_logistic_curve(rows, label, scores[label]) for label in shown)
    return [
        Alternatives(Message("Logistic curve"), Message("Class"), curves),
        Alternatives(Message("Effects"), Message("Class"), effects),
        _coefficient_table(model, Message("Coefficients")),
    ]


def _steps(scheme: Logistic, data: Dataset, model: LogisticModel, focus: Focus) -> Iterator[Step]:
    labels = data.class_attribute.labels
    if focus.row is None:
        yield from encoding_steps(
            data, model.encoding.names, model.encoding.columns(data.labelled())
        )
        losses = np.array([iterate.loss for _, iterate in scheme.iterations(data)])
        steps = np.arange(len(losses), dtype=np.int32)
        headers = (Message("Iteration"), Message("Log-likelihood"))
        yield Step(
            Message("Start from the class shares, and step towards the greatest likelihood."),
            formulas=("ln L = Σ ln P(y | x) − λ Σ b²", f"λ = {readable(scheme.ridge)}"),
            tables=(Table("", headers, (steps, -losses)),),
            picture=Plot(
                headers[1],
                Axis(headers[0]),
                Axis(headers[1]),
                (Line(steps.astype(np.float64), -losses, dots=True, colour=0),),
            ),
        )
        coefficients = (_coefficient_table(model, ""),)
        yield Step(
            Message("Each sum is the log-odds of a class against {name}.", name=labels[-1]),
            formulas=(f"z = ln(P / P({labels[-1]})) = a + Σ b x", Message("Odds ratio = e^b")),
            tables=coefficients,
            stated=coefficients,
        )
    for number, row in focus.rows(data):
        yield from _prediction_steps(model, number, row)


def _prediction_steps(model: LogisticModel, number: int, row: Dataset) -> Iterator[Step]:
    labels = row.class_attribute.labels
    values = model.encoding.values(row)
    scores, shares = np.append(model.scores(row)[:, 0], 0.0), model.distributions(row)[0]
    shown = range(min(len(labels) - 1, _MAX_CLASSES_SHOWN))
    yield Step(
        Message("Put the values of row {number} into the model.", number=number + 1),
        formulas=tuple(
            f"z({labels[i]}) = {weighted_sum(model.intercepts[i], model.slopes[i], values)}"
            f" = {readable(scores[i])}"
            for i in shown
        ),
        figures=tuple(NamedValue(f"z({labels[i]})", float(scores[i])) for i in shown),
    )
    formula = "P = e^z / Σ e^z"
    if len(labels) == 2:
        formula = (
            f"P({labels[0]}) = 1 / (1 + e^−z) = 1 / (1 + e^{readable(-scores[0])})"
            f" = {readable(shares[0])}"
        )
    best = int(shares.argmax())
    with np.errstate(over="ignore"):
        columns = (labels, scores, np.exp(scores), shares)
    headers = (Message("Class"), "z", "e^z", Message("Probability"))
    table = Table("", headers, columns, marked=(best,))
    yield Step(
        Message("Turn the log-odds into probabilities. {name} is likeliest.", name=labels[best]),
        formulas=(formula,),
        tables=(table,),
        given=(table.blanked(2, 3),),
        figures=(
            NamedValue(f"P({labels[0]})", float(shares[0])),
            NamedValue(Message("Prediction"), labels[best]),
        ),
        question=Message("Turn the log-odds into probabilities. Which class is likeliest?"),
    )


def _logistic_curve(rows: Dataset, label: int, scores: np.ndarray) -> Plot:
    """Among the rows of this class and of the last one, the two-class formula is exact."""
    labels = rows.class_attribute.labels
    among = np.isin(rows.target, (label, len(labels) - 1))
    x, classes = scores[among], rows.target[among].astype(np.int32)
    along = np.linspace(x.min(initial=-4), x.max(initial=4), _CURVE_POINTS)
    along = np.union1d(along, np.linspace(-4, 4, _CURVE_POINTS // 2))
    return Plot(
        labels[label],
        Axis(Message("Log-odds of {name} against {other}", name=labels[label], other=labels[-1])),
        Axis(f"P({labels[label]})"),
        (
            Guide(x=0.0),
            Line(along, _probabilities(along[None, :])[0]),
            Points(x, (classes == label) * 1.0, Groups(rows.class_attribute.name, classes, labels)),
        ),
    )


def _coefficient_table(model: LogisticModel, title: Translatable) -> Table:
    headers: list[Translatable] = [Message("Term")]
    columns: list[Cells] = []
    parts = zip(model.slopes, model.intercepts, model.odds_ratios, strict=True)
    for label, (slopes, intercept, odds) in zip(
        model.header.class_attribute.labels[:_MAX_CLASSES_SHOWN], parts, strict=False
    ):
        headers += [f"b ({label})", Message("Odds ratio ({name})", name=label)]
        columns += [np.append(slopes, intercept), (*odds.tolist(), "")]
    return Table(title, tuple(headers), ((*model.encoding.names, Message("Intercept")), *columns))
