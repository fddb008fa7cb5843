"""The working of an evaluation: from the confusion matrix, or the errors, to the figures."""

from collections.abc import Iterator

import numpy as np

from algorithms.core.messages import Message, Translatable
from algorithms.evaluation.metrics import Outcomes, agreements
from algorithms.evaluation.scores import Evaluation
from algorithms.views.expression import (
    Slip,
    number,
    product,
    root,
    square,
    summed,
    symbol,
    total,
)
from algorithms.views.figure import Figure
from algorithms.views.step import Step
from algorithms.views.table import Table

_MOST_CLASSES = 20
_MOST_ROWS = 30
STEP_KEYS = ("accuracy", "class", "kappa", "errors")


def evaluation_steps(evaluation: Evaluation) -> Iterator[Step]:
    if evaluation.total <= evaluation.unclassified:
        return
    if not evaluation.predictions.is_nominal:
        yield _error_step(evaluation)
        return
    matrix = _matrix(evaluation)
    step, accuracy = _accuracy_step(evaluation, matrix)
    yield step
    labels = evaluation.predictions.data.class_attribute.labels
    outcomes = Outcomes.of(evaluation.confusion)
    for index, label in enumerate(labels[:_MOST_CLASSES]):
        yield _class_step(outcomes, index, label, matrix)
    yield _kappa_step(evaluation, matrix, accuracy)


def _matrix(evaluation: Evaluation) -> tuple[Table, ...]:
    labels, counts = evaluation.predictions.data.class_attribute.labels, evaluation.confusion
    if len(labels) > _MOST_CLASSES:
        return ()
    total = Message("Total")
    rows = [[label, *row, sum(row)] for label, row in zip(labels, counts.tolist(), strict=True)]
    last = [total, *counts.sum(axis=0).tolist(), float(counts.sum())]
    headers: tuple[Translatable, ...] = (Message("Actual \\ predicted"), *labels, total)
    return (Table.of_rows(Message("Confusion matrix"), headers, [*rows, last]),)


def _accuracy_step(evaluation: Evaluation, matrix: tuple[Table, ...]) -> tuple[Step, Figure]:
    diagonal = evaluation.confusion.diagonal() if matrix else [evaluation.correct]
    share = total(map(float, diagonal)) / evaluation.total
    accuracy = Figure(Message("Accuracy"), evaluation.accuracy, "accuracy", share)
    counts = evaluation.confusion
    step = Step(
        Message("Accuracy is the share of the test rows on the confusion matrix’s diagonal."),
        formulas=(accuracy.equation(),),
        tables=matrix,
        given=matrix,
        figures=(accuracy,),
        key="accuracy",
        case="mostly right" * bool((2 * counts.diagonal() > counts.sum(axis=0)).all()),
    )
    return step, accuracy


def _class_step(outcomes: Outcomes, index: int, label: str, matrix: tuple[Table, ...]) -> Step:
    counts = tuple(
        Figure(name, float(each[index]), name.lower())
        for name, each in zip(("TP", "FP", "FN"), outcomes, strict=False)
    )
    tp, fp, fn = (count.term for count in counts)
    of_predicted, of_actual, swap = tp / (tp + fp), tp / (tp + fn), Slip.PRECISION_RECALL
    precision = Figure(
        Message("Precision"),
        outcomes.precision[index],
        "precision",
        of_predicted.unless(swap, of_actual),
    )
    recall = Figure(
        Message("Recall"), outcomes.recall[index], "recall", of_actual.unless(swap, of_predicted)
    )
    p, r = precision.term, recall.term
    harmonic = product([2, p, r]) / (p + r)
    f_measure = Figure(Message("F-measure"), outcomes.f_measure[index], "f", harmonic)
    right = symbol("TP")
    return Step(
        Message("Take {name} as the positive class, and all others as negative.", name=label),
        formulas=(
            precision.written(precision.name, right / (right + symbol("FP")), of_predicted),
            recall.written(recall.name, right / (right + symbol("FN")), of_actual),
            f_measure.written("F", harmonic),
        ),
        tables=matrix,
        given=matrix,
        figures=tuple(each for each in (precision, recall, f_measure) if not np.isnan(each.value)),
        key="class",
        cells=counts,
    )


def _kappa_step(evaluation: Evaluation, matrix: tuple[Table, ...], accuracy: Figure) -> Step:
    counts = evaluation.confusion
    observed, expected = agreements(counts)
    down, across = counts.sum(axis=1), counts.sum(axis=0)
    margins = summed(map(product, zip(down, across, strict=True)), down @ across)
    chance = Figure(Message("Chance agreement"), expected, "chance", margins / square(counts.sum()))
    agreement = number(observed) if evaluation.unclassified else accuracy.term
    beyond = (agreement - chance.term) / (number(1) - chance.term)
    kappa = Figure(Message("Kappa"), evaluation.kappa, "kappa", beyond)
    return Step(
        Message("Kappa is the agreement beyond what the row and column totals give by chance."),
        formulas=(chance.equation(), kappa.written(kappa.name, beyond)),
        tables=matrix,
        given=matrix,
        figures=(chance, kappa),
        key="kappa",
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
    sizes, squares = number(absolute * count) / count, number(squared * squared * count) / count
    mae = Figure(Message("Mean absolute error"), absolute, "mae", sizes)
    rooted = root(squares).unless(Slip.NO_ROOT, squares)
    rmse = Figure(Message("Root mean squared error"), squared, "rmse", rooted)
    return Step(
        Message("Average the errors e on the test rows: as they are, and squared."),
        formulas=(
            mae.equation("MAE", symbol("Σ|e|") / symbol("n")),
            rmse.equation("RMSE", root(symbol("Σe²") / symbol("n"))),
        ),
        tables=(table,),
        given=(table.blanked(3, 4, 5),),
        figures=(mae, rmse),
        key="errors",
    )
