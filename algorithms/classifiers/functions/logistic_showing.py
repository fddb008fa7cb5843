"""The pictures and the working of logistic regression."""

from collections.abc import Iterator

import numpy as np

from algorithms.classifiers.functions.likelihood import class_shares
from algorithms.classifiers.functions.logistic import Logistic, LogisticModel
from algorithms.classifiers.functions.regression_views import MOST_POINTS, effect_bars
from algorithms.classifiers.functions.regression_working import encoding_step, weighted_sum
from algorithms.core.formats import readable
from algorithms.core.messages import Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.schemes.scheme import Focus
from algorithms.views.base import Alternatives, Groups, View
from algorithms.views.plot import Axis, Guide, Line, Plot, Points
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Cells, Table

_MOST_CLASSES = 30
_CURVE_POINTS = 200


def logistic_views(model: LogisticModel, rows: Dataset) -> list[View]:
    if not model.slopes.size:
        return []
    rows = rows.thinned(MOST_POINTS)
    labels = rows.class_attribute.labels
    deviations = np.array([column.std() for column in model.encoding.columns(rows)])
    shown = range(min(len(labels) - 1, _MOST_CLASSES))
    measure = Message("Change in log-odds for one standard deviation")
    effects = tuple(
        effect_bars(
            labels[label],
            measure,
            model.encoding.names,
            model.slopes[label] * deviations,
            labels,
            (label, len(labels) - 1),
        )
        for label in shown
    )
    scores = model.scores(rows)
    curves = tuple(_s_curve(rows, label, scores[label]) for label in shown)
    return [
        Alternatives(Message("Logistic curve"), Message("Class"), curves),
        Alternatives(Message("Effects"), Message("Class"), effects),
        _coefficients(model, Message("Coefficients")),
    ]


def logistic_steps(
    scheme: Logistic, data: Dataset, model: LogisticModel, focus: Focus
) -> Iterator[Step]:
    labels = data.class_attribute.labels
    if focus.row is None:
        if any(data.attributes[i].is_nominal or data.missing_counts[i] for i in data.inputs):
            first = data.labelled()
            yield encoding_step(model.encoding.names, model.encoding.columns(first))
        losses = np.array([guess.loss for _, guess in scheme.iterations(data)])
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
        yield Step(
            Message("Each sum is the log-odds of a class against {name}.", name=labels[-1]),
            formulas=(f"z = ln(P / P({labels[-1]})) = a + Σ b x", Message("Odds ratio = e^b")),
            tables=(_coefficients(model, ""),),
        )
    for number, row in focus.rows(data):
        yield from _prediction(model, number, row)


def _prediction(model: LogisticModel, number: int, row: Dataset) -> Iterator[Step]:
    labels = row.class_attribute.labels
    values = np.array([column[0] for column in model.encoding.columns(row)])
    scores, shares = np.append(model.scores(row)[:, 0], 0.0), model.distributions(row)[0]
    shown = range(min(len(labels) - 1, _MOST_CLASSES))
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


def _s_curve(rows: Dataset, label: int, scores: np.ndarray) -> Plot:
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
            Line(along, class_shares(along[None, :])[0]),
            Points(x, (classes == label) * 1.0, Groups(rows.class_attribute.name, classes, labels)),
        ),
    )


def _coefficients(model: LogisticModel, title: Translatable) -> Table:
    headers: list[Translatable] = [Message("Term")]
    columns: list[Cells] = []
    parts = zip(model.slopes, model.intercepts, model.odds_ratios, strict=True)
    for label, (slopes, intercept, odds) in zip(
        model.header.class_attribute.labels[:_MOST_CLASSES], parts, strict=False
    ):
        headers += [f"b ({label})", Message("Odds ratio ({name})", name=label)]
        columns += [np.append(slopes, intercept), (*odds.tolist(), "")]
    return Table(title, tuple(headers), ((*model.encoding.names, Message("Intercept")), *columns))
