"""IterativeClassifierOptimizer: cross-validation chooses a booster's number of rounds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import ClassifierModel
from algorithms.classifiers.ensembles import ANY_TABLE, BaseLearner, OuterModel, Seed, Wrapper
from algorithms.classifiers.meta.boosting import Booster
from algorithms.classifiers.meta.logit_boost import LogitBoost
from algorithms.core.arrays import Floats
from algorithms.core.formats import shortest
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.parallel import parallel_map
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import Fold, PercentageSplit, cut_folds, split_rows, stratified
from algorithms.evaluation.predictions import Predictions, prior_of
from algorithms.evaluation.scores import Evaluation
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.options import Option
from algorithms.views.base import View
from algorithms.views.plot import Axis, Guide, Line, Plot


class Metric(Choice):
    RMSE = "RMSE", N_("Root mean squared error")
    MAE = "MAE", N_("Mean absolute error")
    RAE = "RAE"
    RRSE = "RRSE"
    CORRELATION = "correlation", N_("Correlation")
    CORRECT = "correct", N_("Correct")
    INCORRECT = "incorrect", N_("Wrong")
    KAPPA = "kappa", "Kappa"
    # These are in the order of `Evaluation.by_class`.
    TP_RATE = "TP rate"
    FP_RATE = "FP rate"
    PRECISION = "precision", N_("Precision")
    RECALL = "recall", N_("Recall")
    F_MEASURE = "F-measure"
    MCC = "MCC"
    ROC_AREA = "ROC area"
    PRC_AREA = "PRC area"


_ERRORS = (Metric.RMSE, Metric.MAE, Metric.RAE, Metric.RRSE)
_LOWER_IS_BETTER = (*_ERRORS, Metric.INCORRECT, Metric.FP_RATE)
_BY_CLASS = tuple(Metric)[-8:]


@dataclass(frozen=True, eq=False)
class OptimizedModel(OuterModel, tag="iterativeclassifieroptimizer/1"):
    metric: Metric
    counts: Floats  # the numbers of rounds that were scored
    values: Floats
    best: int  # a place in those

    def text(self) -> str:
        return (
            f"Best value found: {shortest(self.values[self.best])}\n"
            f"Best number of iterations found: {int(self.counts[self.best])}\n\n{self.inner.text()}"
        )

    def views(self, data: Dataset) -> list[View]:
        line = Line(self.counts, self.values, colour=0, dots=len(self.counts) <= 50)
        axes = Axis(Message("Iterations")), Axis(Message(self.metric.label))
        layers = line, Guide(x=float(self.counts[self.best]))
        return [Plot(Message("Choice of iterations"), *axes, layers), *super().views(data)]


@dataclass(frozen=True, kw_only=True)
class IterativeClassifierOptimizer(Wrapper):
    """Early stopping of a booster by cross-validation."""

    summary = N_("Choose a booster’s number of rounds by cross-validation.")
    help = N_(
        "The learner is LogitBoost, AdaBoostM1 or AdditiveRegression. Its own number of rounds "
        "is the most that can be chosen, so raise that first."
    )
    accepts = replace(ANY_TABLE, weights=False)
    ignored_flags = {"-P": 1, "-E": 1}

    average: Annotated[
        bool, Option("-A", "useAverage", N_("Average the folds’ figures, in place of pooling them"))
    ] = False
    look_ahead: Annotated[
        int,
        Option("-L", "lookAheadIterations", N_("How far to look beyond the best"), at_least=1),
    ] = 50
    step: Annotated[
        int, Option("-I", "stepSize", N_("The rounds from one test to the next"), at_least=1)
    ] = 1
    folds: Annotated[
        int, Option("-F", "numFolds", N_("The folds of its own cross-validation"), at_least=2)
    ] = 10
    runs: Annotated[
        int, Option("-R", "numRuns", N_("How often to repeat the test"), at_least=1, at_most=1_000)
    ] = 1
    percentage: Annotated[
        float,
        Option(
            "-percentage",
            "splitPercentage",
            N_("Train on this percentage and test on the rest; 0 uses folds"),
            at_least=0,
            below=100,
        ),
    ] = 0.0
    keep_order: Annotated[
        bool,
        Option(
            "-order",
            "preserveOrderInPercentageSplitEvaluation",
            N_("Do not shuffle before that split"),
        ),
    ] = False
    metric: Annotated[
        Metric, Option("-metric", "evaluationMetric", N_("The figure to make best"), common=True)
    ] = Metric.RMSE
    label: Annotated[
        int,
        Option(
            "-class-value-index",
            "classValueIndex",
            N_("The class that the figure is for, from 0; −1 averages them"),
        ),
    ] = -1
    seed: Seed = 1
    classifier: BaseLearner = field(default_factory=LogitBoost)

    @property
    def may_differ_from_weka(self) -> bool:
        return self.percentage > 0

    def check(self, data: Dataset) -> None:
        super().check(data)
        nominal = self._booster and data.class_attribute.is_nominal
        if self.metric not in _ERRORS and nominal == (self.metric is Metric.CORRELATION):
            raise Refusal(Message("That figure (-metric) does not suit this kind of class."))
        if self.metric in _BY_CLASS and self.label >= data.class_count:
            raise Refusal(Message("The class has no label number {number}.", number=self.label))

    def train(self, data: Dataset) -> OptimizedModel:
        rows, booster = data.labelled(), self._booster
        folds = list(self._folds(rows))

        def stages(fold: Fold) -> Iterator[Floats]:
            given, tested = rows.take(fold.train), rows.take(fold.test)
            first = booster.start(given).distributions(tested)
            return chain([first], booster.train(given).stages(tested))

        answers = parallel_map(stages, folds, Message("Choosing the number of iterations"))
        priors = np.array([prior_of(rows, fold.train) for fold in folds])
        sign = 1 if self.metric in _LOWER_IS_BETTER else -1
        counts, values, best, least = list[int](), list[float](), 0, math.inf if sign > 0 else 0.0
        for count, stage in enumerate(zip(*answers, strict=False)):
            if count % self.step == 0:
                counts.append(count)
                values.append(self._value(rows, folds, stage, priors))
                if sign * values[-1] < least:
                    best, least = len(values) - 1, sign * values[-1]
            if count >= counts[best] + self.look_ahead:
                break
        inner: ClassifierModel = booster.start(rows)
        if counts[best]:
            inner = replace(booster, rounds=counts[best]).train(rows)
        curve = np.array(counts, dtype=np.float64), np.array(values)
        return OptimizedModel(data.header, inner, self.metric, *curve, best)

    @property
    def _booster(self) -> Booster:
        if not isinstance(self.classifier, Booster):
            raise PukekoError(
                Message("The learner (-W) must be LogitBoost, AdaBoostM1 or AdditiveRegression.")
            )
        return self.classifier

    def _folds(self, rows: Dataset) -> Iterator[Fold]:
        random, order = JavaRandom(self.seed), np.arange(len(rows), dtype=np.int32)
        for _ in range(self.runs):
            if self.percentage:
                order = order if self.keep_order else random.shuffled(order)
                split = split_rows(len(rows), PercentageSplit(self.percentage, preserve_order=True))
                yield Fold(order[split.train], order[split.test])
                continue
            order = stratified(rows, random.shuffled(order), self.folds)
            for fold in cut_folds(order, self.folds):
                yield Fold(random.shuffled(fold.train), fold.test)

    def _value(
        self, rows: Dataset, folds: list[Fold], answers: Sequence[Floats], priors: Floats
    ) -> float:
        def figure(part: slice) -> float:
            tested = [fold.test for fold in folds[part]]
            pooled = np.concatenate(tested), np.concatenate(answers[part])
            given = Predictions(rows, *pooled, tuple(map(len, tested)), priors[part])
            return self._figure(Evaluation(given))

        if not self.average:
            return figure(slice(None))
        return sum(figure(slice(i, i + 1)) for i in range(len(folds))) / len(folds)

    def _figure(self, scores: Evaluation) -> float:
        if self.metric in _BY_CLASS:
            figures = scores.class_averages if self.label < 0 else scores.by_class[self.label]
            return float(figures[_BY_CLASS.index(self.metric)])
        return {
            Metric.RMSE: lambda: scores.root_mean_squared_error,
            Metric.MAE: lambda: scores.mean_absolute_error,
            Metric.RAE: lambda: 100 * scores.relative_absolute_error,
            Metric.RRSE: lambda: 100 * scores.root_relative_squared_error,
            Metric.CORRELATION: lambda: scores.correlation,
            Metric.CORRECT: lambda: scores.correct,
            Metric.INCORRECT: lambda: scores.incorrect,
            Metric.KAPPA: lambda: scores.kappa,
        }[self.metric]()
