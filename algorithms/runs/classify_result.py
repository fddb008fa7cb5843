"""A classifier's scores as a result: its headline, the Explorer's text and its views."""

from collections.abc import Iterator

from algorithms.classifiers.base import ClassifierModel
from algorithms.core import progress
from algorithms.core.formats import rounded, shortest
from algorithms.core.messages import Message, counted
from algorithms.data.identifiers import naming_columns
from algorithms.evaluation.modes import CrossValidation, Mode, PercentageSplit, SuppliedSet
from algorithms.evaluation.pictures import evaluation_figures, evaluation_views
from algorithms.evaluation.report import costs_text, evaluation_text, prediction_lines
from algorithms.evaluation.scores import Evaluation
from algorithms.runs.classify import ClassifyRequest, ClassifyResult, Scores

_PREDICTIONS_IN_TEXT = 10_000


def classify_result(
    request: ClassifyRequest, model: ClassifierModel, scores: Scores, model_text: str
) -> ClassifyResult:
    progress.report(Message("Drawing"))
    data, evaluation = request.training_data(), scores.best
    own, judging = model.views(data), evaluation_views(evaluation)
    return ClassifyResult(
        request=request,
        model=model,
        evaluation=evaluation,
        headline=scores_headline(scores),
        text="\n".join(_explorer_text(request, scores, model_text)),
        # A student who supplies rows without a class wants their predictions.
        views=(*own, *judging) if evaluation.total else (*judging, *own),
        figures=evaluation_figures(evaluation),
        offers=tuple(model.offers(data)),
    )


def headline(evaluation: Evaluation) -> Message:
    if not evaluation.total:
        rows = len(evaluation.predictions.rows)
        return counted(rows, "{count} row predicted", "{count} rows predicted")
    if evaluation.predictions.is_nominal:
        return Message("{percent}% correct", percent=rounded(100 * evaluation.accuracy, 2))
    return Message(
        "correlation {r}, RMSE {error}",
        r=evaluation.correlation,
        error=evaluation.root_mean_squared_error,
    )


def scores_headline(scores: Scores) -> Message:
    usual = headline(scores.usual)
    if scores.fair:
        return Message("{fair} (Weka’s way: {usual})", fair=headline(scores.fair), usual=usual)
    if scores.unfair_because:
        return Message("{usual} (flattered by a filter)", usual=usual)
    return usual


def scores_text(scores: Scores, heading: str, *, by_class: bool = True, gap: str = "\n") -> str:
    """Weka's figures under `heading`, after the fair ones if a filter flatters them."""
    usual = evaluation_text(scores.usual, heading, by_class=by_class, gap=gap)
    if scores.fair:
        fair = evaluation_text(scores.fair, "Fair score", by_class=by_class, gap=gap)
        why = Message(
            "A filter read the class or copied rows before the test rows were set aside. The fair "
            "score fits the filters on each training part alone. Weka’s figures follow it."
        )
        return f"{why}\n\n{fair}\n=== As Weka scores it ===\n\n{usual}"
    if scores.unfair_because:
        why = Message(
            "A filter read the class or copied rows, so this score is too good. "
            "No fair score could be made: {cause}",
            cause=scores.unfair_because,
        )
        return f"{why}\n\n{usual}"
    return usual


def predictions_text(evaluation: Evaluation, tested: str) -> str:
    names = naming_columns(evaluation.predictions.data)
    lines = prediction_lines(evaluation.predictions, names, limit=_PREDICTIONS_IN_TEXT)
    return "\n".join([f"=== Predictions on {tested} ===", "", *lines, ""])


def _explorer_text(request: ClassifyRequest, scores: Scores, model_text: str) -> Iterator[str]:
    mode, evaluation = request.mode, scores.best
    described, tested = _described(mode)
    yield request.run_information(f"Test mode:    {described}")
    if notes := request.test_notes():
        yield "\n".join(map(str, notes)) + "\n"
    if evaluation.costs:
        yield f"Evaluation cost matrix:\n{costs_text(evaluation.costs)}"
    predictions = ""
    if request.show_predictions or not evaluation.total:
        predictions = predictions_text(evaluation, tested)
    if not evaluation.total:
        yield from (predictions, model_text)
        return
    yield from filter(None, (model_text, predictions))
    if isinstance(mode, CrossValidation):
        nominal = evaluation.predictions.is_nominal
        yield "=== Stratified cross-validation ===" if nominal else "=== Cross-validation ==="
    else:
        yield f"=== Evaluation on {tested} ===\n"
    yield scores_text(scores, "Summary")


def _described(mode: Mode) -> tuple[str, str]:
    """Weka's words for the mode, and for the rows that it tests."""
    match mode:
        case CrossValidation(folds):
            return f"{folds}-fold cross-validation", "test data"
        case PercentageSplit(percent):
            return f"split {shortest(percent)}% train, remainder test", "test split"
        case SuppliedSet(rows):
            return f"user supplied test set: {len(rows)} instances", "test set"
    return "evaluate on training data", "training set"
