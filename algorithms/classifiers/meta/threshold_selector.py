"""ThresholdSelector: move the probability at which a learner says yes."""

from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier
from algorithms.classifiers.ensembles import ANY_NOMINAL_CLASS, BaseLearner, Folds, OuterModel, Seed
from algorithms.classifiers.functions.logistic import Logistic
from algorithms.core.arrays import Floats, divided
from algorithms.core.formats import rounded
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message
from algorithms.core.parallel import parallel_map
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.evaluation.metrics import threshold_curve
from algorithms.evaluation.modes import Fold, cross_validation_folds
from algorithms.evaluation.predictions import Predictions
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.command_line import full_name
from algorithms.schemes.options import Option
from algorithms.stats.describe import label_weights
from algorithms.views.base import View
from algorithms.views.plot import Axis, Curve, Guide, Line, Plot


class DesignatedClass(Choice):
    FIRST = "1", N_("The first class")
    SECOND = "2", N_("The second class")
    RARER = "3", N_("The rarer class")
    COMMONER = "4", N_("The commoner class")
    NAMED_YES = "5", N_("The class called yes, pos or 1; or else the rarer")


class TuningRows(Choice):
    EVERY_FOLD = "0", N_("Cross-validation")
    ONE_FOLD = "1", N_("One fold held out")
    TRAINING = "2", N_("The training rows")


class RangeCorrection(Choice):
    NONE = "0", N_("None")
    STRETCH = "1", N_("Stretch the probabilities seen to run from 0 to 1")


class ThresholdMeasure(Choice):
    F_MEASURE = "FMEASURE", N_("F-measure")
    ACCURACY = "ACCURACY", N_("Accuracy")
    TRUE_POSITIVES = "TRUE_POS", N_("True positives")
    TRUE_NEGATIVES = "TRUE_NEG", N_("True negatives")
    TP_RATE = "TP_RATE", N_("True positive rate")
    PRECISION = "PRECISION", N_("Precision")
    RECALL = "RECALL", N_("Recall")

    def along(self, curve: Curve) -> Floats:
        hits, alarms = curve.true_positives, curve.false_positives
        positives, negatives = np.full_like(hits, hits[-1]), alarms[-1]
        match self:
            case self.F_MEASURE:
                return divided(2 * hits, hits + alarms + positives, 0)
            case self.ACCURACY:
                return divided(hits + negatives - alarms, positives + negatives, 0)
            case self.TRUE_POSITIVES:
                return hits
            case self.TRUE_NEGATIVES:
                return np.asarray(negatives - alarms)
            case self.PRECISION:
                return divided(hits, hits + alarms, 0)
        return divided(hits, positives, 0)


@dataclass(frozen=True, eq=False)
class ThresholdModel(OuterModel, tag="thresholdselector/1"):
    learner_name: str
    positive: int
    threshold: float
    ends: tuple[float, float]  # the probabilities that become 0 and 1
    measure: ThresholdMeasure
    thresholds: Floats  # those tried
    scores: Floats

    def distributions(self, data: Dataset) -> Floats:
        """Rescaled so that the threshold lies at a half. A row at the threshold is positive."""
        answers = self.inner.distributions(data)
        given, (low, high) = answers[:, self.positive], self.ends
        above = np.interp(given, [self.threshold, high], [0.5 + 1e-9, 1])
        below = np.interp(given, [low, self.threshold], [0, 0.5 - 1e-9])
        scaled = np.where(given >= self.threshold, above, below)
        pair = (1 - scaled, scaled) if self.positive else (scaled, 1 - scaled)
        return np.where(answers.any(axis=1, keepdims=True), np.column_stack(pair), 0.0)

    def views(self, data: Dataset) -> list[View]:
        if not len(self.scores):
            return super().views(data)
        title, measure = Message("Threshold"), Message(self.measure.label)
        layers = Line(self.thresholds, self.scores, colour=0), Guide(x=self.threshold)
        return [Plot(title, Axis(title), Axis(measure), layers), *super().views(data)]

    def text(self) -> str:
        label = self.header.class_attribute.labels[self.positive]
        lines = [
            "Threshold Selector.",
            f"Classifier: {self.learner_name}",
            f"Index of designated class: {self.positive} ({label})",
            f"Threshold: {rounded(self.threshold)}",
        ]
        if len(self.scores):
            lines += [f"Best value: {rounded(self.scores.max())}", f"Measure: {self.measure.value}"]
        return "\n".join([*lines, "", self.inner.text()])


@dataclass(frozen=True, kw_only=True)
class ThresholdSelector(Classifier):
    """Chooses the threshold on a two-class learner's probability that is best by a measure."""

    summary = N_("Choose the probability at which to say yes, for the best F-measure or the like.")
    help = N_(
        "Where one of two classes is rare, a half is seldom the best threshold. Every threshold "
        "is scored on rows that the learner was not trained on, and the best is kept."
    )
    accepts = ANY_NOMINAL_CLASS

    positive: Annotated[
        DesignatedClass, Option("-C", "designatedClass", N_("The positive class"), common=True)
    ] = DesignatedClass.NAMED_YES
    folds: Folds = 3
    tuning: Annotated[
        TuningRows, Option("-E", "evaluationMode", N_("The rows on which to score the thresholds"))
    ] = TuningRows.ONE_FOLD
    correction: Annotated[
        RangeCorrection, Option("-R", "rangeCorrection", N_("How to correct the probabilities"))
    ] = RangeCorrection.NONE
    measure: Annotated[
        ThresholdMeasure, Option("-M", "measure", N_("What to score"), common=True)
    ] = ThresholdMeasure.F_MEASURE
    manual: Annotated[
        float,
        Option(
            "-manual",
            "manualThresholdValue",
            N_("A threshold to use without a search, or -1"),
            at_most=1,
            common=True,
        ),
    ] = -1.0
    seed: Seed = 1
    classifier: BaseLearner = field(default_factory=Logistic)

    @property
    def may_differ_from_weka(self) -> bool:
        return True

    @property
    def passes_rows_to(self) -> tuple[Classifier, ...]:
        return (self.classifier,)

    def check(self, data: Dataset) -> None:
        super().check(data)
        if data.class_count != 2:
            raise Refusal(Message("{name} needs a class with two labels.", name=self.name))
        self.classifier.check(data)

    def train(self, data: Dataset) -> ThresholdModel:
        data, threshold, ends = data.labelled(), self.manual, (0.0, 1.0)
        positive, tried, scores = self._positive(data), np.empty(0), np.empty(0)
        if threshold < 0:
            threshold = 0.5
            # A fold needs a row of each class on either side.
            if (folds := min(self.folds, *np.bincount(data.target.astype(int), minlength=2))) > 1:
                curve = threshold_curve(self._predictions(data, int(folds)), positive, "")
                tried, scores = curve.thresholds, self.measure.along(curve)
                threshold = float(tried[scores.argmax()])
                if self.correction is RangeCorrection.STRETCH:
                    ends = float(tried[-1]), float(tried[0])
        inner, name = self.classifier.train(data), full_name(self.classifier)
        return ThresholdModel(
            data.header, inner, name, positive, threshold, ends, self.measure, tried, scores
        )

    def _positive(self, data: Dataset) -> int:
        weights = label_weights(data, data.index_of(data.class_attribute.name))
        rarer = int(weights[1] < weights[0])
        match self.positive:
            case DesignatedClass.FIRST | DesignatedClass.SECOND:
                return int(self.positive.value) - 1
            case DesignatedClass.COMMONER:
                return 1 - rarer
            case DesignatedClass.NAMED_YES:
                for place, label in enumerate(data.class_attribute.labels):
                    if label.lower().startswith(("yes", "pos")) or label in ("1", "是"):
                        return place
        return rarer

    def _predictions(self, data: Dataset, count: int) -> Predictions:
        every = np.arange(len(data), dtype=np.int32)
        folds = [Fold(every, every)]
        if self.tuning is not TuningRows.TRAINING:
            folds = list(cross_validation_folds(data, count, JavaRandom(self.seed)))
            folds = folds[:1] if self.tuning is TuningRows.ONE_FOLD else folds
        answers = parallel_map(
            lambda fold: self.classifier.train(data.take(fold.train)).distributions(
                data.take(fold.test)
            ),
            folds,
        )
        rows = np.concatenate([fold.test for fold in folds])
        return Predictions(data, rows, np.concatenate(answers), (len(rows),), np.full((1, 2), 0.5))
