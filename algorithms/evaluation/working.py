"""The working of an evaluation: from the confusion matrix, or the errors, to the figures."""

from collections.abc import Iterator

import numpy as np

from algorithms.core.formats import abbreviated, readable
from algorithms.core.messages import Message, Translatable
from algorithms.evaluation.metrics import Outcomes, agreements
from algorithms.evaluation.scores import Evaluation
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_MOST_CLASSES = 20
_MOST_ROWS = 30


def evaluation_steps(evaluation: Evaluation) -> Iterator[Step]:
    if evaluation.total <= evaluation.unclassified:
        return
    if not evaluation.predictions.is_nominal:
        yield _error_step(evaluation)
        return
    matrix = _matrix(evaluation)
    yield _accuracy_step(evaluation, matrix)
    labels = evaluation.predictions.data.class_attribute.labels
    outcomes = Outcomes.of(evaluation.confusion)
    for index, label in enumerate(labels[:_MOST_CLASSES]):
        yield _class_step(outcomes, index, label, matrix)
    yield _kappa_step(evaluation, matrix)


def _matrix(evaluation: Evaluation) -> tuple[Table, ...]:
    labels, counts = evaluation.predictions.data.class_attribute.labels, evaluation.confusion
    if len(labels) > _MOST_CLASSES:
        return ()
    total = Message("Total")
    rows = [[label, *row, sum(row)] for label, row in zip(labels, counts.tolist(), strict=True)]
    last = [total, *counts.sum(axis=0).tolist(), float(counts.sum())]
    headers: tuple[Translatable, ...] = (Message("Actual \\ predicted"), *labels, total)
    return (Table.of_rows(Message("Confusion matrix"), headers, [*rows, last]),)


def _accuracy_step(evaluation: Evaluation, matrix: tuple[Table, ...]) -> Step:
    diagonal = evaluation.confusion.diagonal() if matrix else [evaluation.correct]
    formula = Message(
        "Accuracy = ({diagonal}) / {total} = {value}",
        diagonal=" + ".join(map(readable, diagonal)),
        total=evaluation.total,
        value=evaluation.accuracy,
    )
    return Step(
        Message("Accuracy is the share of the test rows on the confusion matrix’s diagonal."),
        formulas=(formula,),
        tables=matrix,
        given=matrix,
        figures=(NamedValue(Message("Accuracy"), evaluation.accuracy),),
    )


def _class_step(outcomes: Outcomes, index: int, label: str, matrix: tuple[Table, ...]) -> Step:
    tp, fp, fn, _ = (float(counts[index]) for counts in outcomes)
    precision, recall = float(outcomes.precision[index]), float(outcomes.recall[index])
    f_measure = float(outcomes.f_measure[index])
    figures = {
        Message("Precision"): precision,
        Message("Recall"): recall,
        Message("F-measure"): f_measure,
    }
    return Step(
        Message("Take {name} as the positive class, and all others as negative.", name=label),
        formulas=(
            Message(
                "Precision = TP / (TP + FP) = {tp} / ({tp} + {fp}) = {value}",
                tp=tp,
                fp=fp,
                value=precision,
            ),
            Message(
                "Recall = TP / (TP + FN) = {tp} / ({tp} + {fn}) = {value}",
                tp=tp,
                fn=fn,
                value=recall,
            ),
            Message(
                "F = 2 × {p} × {r} / ({p} + {r}) = {value}", p=precision, r=recall, value=f_measure
            ),
        ),
        tables=matrix,
        given=matrix,
        figures=tuple(NamedValue(*pair) for pair in figures.items() if not np.isnan(pair[1])),
    )


def _kappa_step(evaluation: Evaluation, matrix: tuple[Table, ...]) -> Step:
    counts = evaluation.confusion
    observed, chance = agreements(counts)
    margins = list(zip(counts.sum(axis=1), counts.sum(axis=0), strict=True))
    terms = [f"{readable(down)} × {readable(across)}" for down, across in margins[:_MOST_CLASSES]]
    return Step(
        Message("Kappa is the agreement beyond what the row and column totals give by chance."),
        formulas=(
            Message(
                "Chance agreement = ({terms}) / {total}² = {value}",
                terms=abbreviated(terms, _MOST_CLASSES, " + ", total=len(margins)),
                total=float(counts.sum()),
                value=chance,
            ),
            Message(
                "Kappa = ({observed} − {chance}) / (1 − {chance}) = {value}",
                observed=observed,
                chance=chance,
                value=evaluation.kappa,
            ),
        ),
        tables=matrix,
        given=matrix,
        figures=(
            NamedValue(Message("Chance agreement"), chance),
            NamedValue(Message("Kappa"), evaluation.kappa),
        ),
    )


def _error_step(evaluation: Evaluation) -> Step:
    given, count = evaluation.predictions, evaluation.total - evaluation.unclassified
    actual, predicted = given.actual[:_MOST_ROWS], given.predicted[:_MOST_ROWS]
    errors = predicted - actual
    absolute, squared = evaluation.mean_absolute_error, evaluation.root_mean_squared_error
    table = Table(
        Message("The first test rows") if len(given.rows) > _MOST_ROWS else "",
        (Message("Row"), Message("Actual"), Message("Predicted"), "e", "|e|", "e²"),
        (given.rows[:_MOST_ROWS] + 1, actual, predicted, errors, abs(errors), errors**2),
    )
    return Step(
        Message("Average the errors e on the test rows: as they are, and squared."),
        formulas=(
            f"MAE = Σ|e| / n = {readable(absolute * count)} / {readable(count)}"
            f" = {readable(absolute)}",
            f"RMSE = √(Σe² / n) = √({readable(squared * squared * count)} / {readable(count)})"
            f" = {readable(squared)}",
        ),
        tables=(table,),
        given=(table.blanked(3, 4, 5),),
        figures=(
            NamedValue(Message("Mean absolute error"), absolute),
            NamedValue(Message("Root mean squared error"), squared),
        ),
    )
