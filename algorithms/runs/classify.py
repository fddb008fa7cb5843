"""Train a classifier on all the data, score it in one test mode, and lay out the result."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Self

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.evaluate import (
    HeldOut,
    check_evaluation,
    held_out_predictions,
    model_predictions,
)
from algorithms.classifiers.leakage import fair_predictions, leaking_steps
from algorithms.core import progress
from algorithms.core.files import with_file_names
from algorithms.core.formats import rounded, shortest
from algorithms.core.messages import Message, PukekoError, counted
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import naming_columns
from algorithms.data.matching import conform
from algorithms.evaluation.costs import Costs
from algorithms.evaluation.modes import (
    CrossValidation,
    Mode,
    PercentageSplit,
    SuppliedSet,
)
from algorithms.evaluation.predictions import Predictions, prior_of
from algorithms.evaluation.scores import Evaluation, costs_text, evaluation_text, prediction_lines
from algorithms.evaluation.views import evaluation_figures, evaluation_views
from algorithms.runs.base import Request, Result, checking_convergence, with_fixes
from algorithms.schemes.scheme import Focus
from algorithms.views.step import Step


@dataclass(frozen=True, eq=False)
class Scores:
    """`usual` is Weka's figure. `fair` is there only where a filter leaks the class into it."""

    usual: Evaluation
    fair: Evaluation | None = None
    unfair_because: Message | None = None  # why a needed fair score could not be had

    @property
    def best(self) -> Evaluation:
        return self.fair or self.usual


@dataclass(frozen=True, eq=False, kw_only=True)
class ClassifyResult(Result, tag="result.classify/1"):
    model: ClassifierModel
    evaluation: Evaluation  # the fair one, where there are two


@dataclass(frozen=True, eq=False, kw_only=True)
class ClassifyRequest(Request):
    scheme: Classifier
    mode: Mode = field(default_factory=CrossValidation)
    costs: Costs | None = None
    show_predictions: bool = False

    @property
    def test_mode(self) -> Mode:
        return self.mode

    def tested_on(self, test_set: SuppliedSet) -> Self:
        return replace(self, mode=test_set)

    @with_fixes
    def training_data(self) -> Dataset:
        data = super().training_data()
        check_evaluation(data, self.costs)
        return data

    @with_fixes
    def train(self) -> ClassifierModel:
        data = self.training_data()
        progress.report(Message("Building the model"))
        return self.scheme.train(data)

    def test(self, model: ClassifierModel, rows: Dataset | None = None) -> Evaluation:
        """Score the model on `rows`, or on its own training data."""
        data = self.training_data()
        progress.report(Message("Testing"))
        tested = data if rows is None else rows
        predictions = model_predictions(model, prior_of(data), tested)
        source = self.test_set.data if self.test_set and rows is self.supplied_rows else rows
        return self._scored(predictions.named_by(self.data if source is None else source, data))

    @with_fixes
    def hold_out(self, mode: HeldOut) -> Scores:
        data = self.training_data()
        usual = self._scored(
            held_out_predictions(self.scheme, data, mode).named_by(self.data, data)
        )
        if not (steps := leaking_steps(self.history)):
            return Scores(usual)
        try:
            return Scores(usual, self._scored(fair_predictions(self.scheme, data, steps, mode)))
        except PukekoError as error:
            return Scores(usual, unfair_because=with_file_names(error.message))

    @checking_convergence
    def run(self) -> ClassifyResult:
        rows = self.supplied_rows
        started = time.perf_counter()
        model = self.train()
        seconds = time.perf_counter() - started
        if isinstance(self.mode, CrossValidation | PercentageSplit):
            scores = self.hold_out(self.mode)
        else:
            scores = Scores(self.test(model, rows))
        return classify_result(self, model, scores, model_text(model, seconds))

    def working(self, result: Result, focus: Focus) -> Iterator[Step]:
        assert isinstance(result, ClassifyResult)
        return self.steps(result.model, result.evaluation, focus)

    def steps(
        self, model: ClassifierModel, evaluation: Evaluation | None, focus: Focus
    ) -> Iterator[Step]:
        from algorithms.evaluation.working import evaluation_steps

        queries = (
            self.supplied_rows if focus.queries is None else conform(focus.queries, model.header)
        )
        aimed = Focus(node=focus.node, row=focus.row, step=focus.step, queries=queries)
        yield from self.scheme.working(self.training_data(), model, aimed)
        if evaluation and (focus.node, focus.row, focus.step, focus.queries) == (None,) * 4:
            yield from evaluation_steps(evaluation)

    def weka_notes(self) -> list[str]:
        """One line, if Weka's figures for this scheme may be others."""
        data = self.scheme.with_class(self.data)
        if not (names := ", ".join(self.scheme.differing_from_weka(data))):
            return []
        return [str(Message("The figures of {names} may differ from Weka’s.", names=names))]

    def _scored(self, predictions: Predictions) -> Evaluation:
        return Evaluation(predictions, self.costs if predictions.is_nominal else None)


def model_text(model: ClassifierModel, seconds: float) -> str:
    return (
        f"=== Classifier model (full training set) ===\n\n{model.text()}\n\n"
        f"Time taken to build model: {rounded(seconds, 2)} seconds\n"
    )


def held_out_heading(mode: HeldOut, data: Dataset) -> str:
    if isinstance(mode, PercentageSplit):
        return "Error on test split"
    return "Stratified cross-validation" if data.class_attribute.is_nominal else "Cross-validation"


_PREDICTIONS_IN_TEXT = 10_000


def classify_result(
    request: ClassifyRequest, model: ClassifierModel, scores: Scores, model_text: str
) -> ClassifyResult:
    """Lay out a trained and tested model: the text, the model's own views, then the scores'."""
    progress.report(Message("Drawing"))
    data, evaluation = request.training_data(), scores.best
    own, of_scores = model.views(data), evaluation_views(evaluation)
    return ClassifyResult(
        request=request,
        model=model,
        evaluation=evaluation,
        headline=scores_headline(scores),
        text="\n".join(_explorer_text(request, scores, model_text)),
        # A student who supplies rows without a class wants their predictions.
        views=(*own, *of_scores) if evaluation.total else (*of_scores, *own),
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
    """Weka's figures under `heading`, after the fair ones if a filter leaks the class."""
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
    described, tested = mode_words(mode)
    yield request.run_information(f"Test mode:    {described}", *request.weka_notes())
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


def mode_words(mode: Mode) -> tuple[str, str]:
    """Weka's words for the mode, and for the rows that it tests."""
    match mode:
        case CrossValidation(folds):
            return f"{folds}-fold cross-validation", "test data"
        case PercentageSplit(percent):
            return f"split {shortest(percent)}% train, remainder test", "test split"
        case SuppliedSet(rows):
            return f"user supplied test set: {len(rows)} instances", "test set"
    return "evaluate on training data", "training set"
