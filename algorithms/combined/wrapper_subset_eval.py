"""Merits from a learner: cross-validate it on just the attributes in question."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean, pstdev
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier
from algorithms.classifiers.evaluate import check_evaluation, evaluate
from algorithms.classifiers.rules.one_r import OneR
from algorithms.classifiers.rules.zero_r import ZeroR
from algorithms.core.arrays import Floats
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.parallel import parallel_map
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import Fold, cross_validation_folds
from algorithms.evaluation.predictions import Predictions, prior_of
from algorithms.evaluation.scores import Evaluation
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts, Refusal
from algorithms.schemes.command_line import full_name, scheme_tokens, without_folders
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.selection.base import AttributeEvaluator, Evaluator, SubsetEvaluator, class_column
from algorithms.selection.model import ChosenAttributes
from algorithms.selection.searches import Merits, Subset, SubsetScorer
from algorithms.selection.working import subset_name
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

MAX_FOLD_ROWS = 50_000_000  # folds by rows; the folds are kept for every subset

_MAX_REPEATS = 5


class WrapperMeasure(Choice):
    DEFAULT = "DEFAULT", N_("Accuracy, or RMSE for a numeric class")
    ACCURACY = "ACC", N_("Accuracy")
    RMSE = "RMSE", N_("Root mean squared error")
    MAE = "MAE", N_("Mean absolute error")
    F_MEASURE = "F-MEAS", N_("F-measure")
    AUC = "AUC", N_("ROC area")
    AUPRC = "AUPRC", N_("PRC area")
    CORRELATION = "CORR-COEFF", N_("Correlation")


_MEASURE_NAMES = {
    WrapperMeasure.ACCURACY: "classification accuracy",
    WrapperMeasure.RMSE: "RMSE",
    WrapperMeasure.MAE: "MAE",
    WrapperMeasure.F_MEASURE: "F-measure",
    WrapperMeasure.AUC: "area under the ROC curve",
    WrapperMeasure.AUPRC: "area under the precision-recall curve",
    WrapperMeasure.CORRELATION: "correlation coefficient",
}
# Their columns in `Evaluation.by_class`.
_BY_CLASS = {WrapperMeasure.F_MEASURE: 4, WrapperMeasure.AUC: 6, WrapperMeasure.AUPRC: 7}


class _RepeatedCrossValidation:
    """Cross-validations of one table. Every subset meets the same folds."""

    def __init__(self, data: Dataset, folds: int, seed: int, repeats: int) -> None:
        if len(data) * min(folds, len(data)) > MAX_FOLD_ROWS:
            raise Refusal(Message("{folds} folds are too many for this many rows.", folds=folds))
        self._data, random = data, JavaRandom(seed)
        self._folds = [list(cross_validation_folds(data, folds, random)) for _ in range(repeats)]
        self._priors = [np.array([prior_of(data, f.train) for f in fs]) for fs in self._folds]

    def evaluations(self, learner: Classifier, subset: Sequence[int]) -> Iterator[Evaluation]:
        data = self._data.select(sorted([*subset, class_column(self._data)]))
        runner = (learner if subset else ZeroR()).fold_runner(data)
        for folds, priors in zip(self._folds, self._priors, strict=True):
            yield _pooled(data, folds, [runner(*fold) for fold in folds], priors)


def _pooled(data: Dataset, folds: list[Fold], answers: list[Floats], priors: Floats) -> Evaluation:
    rows = np.concatenate([fold.test for fold in folds])
    return Evaluation(
        Predictions(data, rows, np.concatenate(answers), tuple(map(len, answers)), priors)
    )


class LearnerScorer(SubsetScorer):
    """Merits from a learner's scores. A subclass says how the learner is tested."""

    def __init__(self, scheme: "LearnerEvaluator", data: Dataset) -> None:
        self._inputs = data.inputs
        self._measure, self._label = scheme.measure_for(data), scheme.label_in(data)
        self._known: dict[Subset, float] = {}

    @abstractmethod
    def scores(self, subset: Subset) -> list[float]:
        """One for each test. Their mean is the merit."""

    def merit(self, subset: Subset) -> float:
        if subset not in self._known:
            # Rounded, so that scores which are equal on paper tie and the smaller subset wins.
            self._known[subset] = float(f"{fmean(self.scores(subset)):.13g}")
        return self._known[subset]

    def changed_merits(self, subset: Subset, columns: Sequence[int]) -> Floats:
        return np.array(parallel_map(self.merit, [subset ^ {column} for column in columns]))

    def merits_alone(self) -> Floats:
        merits = [self._known.get(Subset([column])) for column in self._inputs]
        return np.empty(0) if None in merits else np.array(merits)

    def _score(self, evaluation: Evaluation) -> float:
        """Higher is better, so an error has its sign turned."""
        match self._measure:
            case WrapperMeasure.RMSE:
                return float(np.nan_to_num(-evaluation.root_mean_squared_error, nan=-math.inf))
            case WrapperMeasure.MAE:
                return float(np.nan_to_num(-evaluation.mean_absolute_error, nan=-math.inf))
            case WrapperMeasure.ACCURACY:
                score = evaluation.accuracy
            case WrapperMeasure.CORRELATION:
                score = evaluation.correlation
            case _:
                figures = np.nan_to_num(evaluation.by_class[:, _BY_CLASS[self._measure]])
                sizes = evaluation.confusion.sum(axis=1)
                overall = figures @ sizes / (sizes.sum() or 1)
                score = overall if self._label is None else figures[self._label]
        return float(np.nan_to_num(score))


class WrapperScorer(LearnerScorer):
    def __init__(self, scheme: "CrossValidatingEvaluator", data: Dataset) -> None:
        super().__init__(scheme, data)
        self._scheme = scheme
        self._validation = _RepeatedCrossValidation(data, scheme.folds, scheme.seed, _MAX_REPEATS)

    def scores(self, subset: Subset) -> list[float]:
        """One for each repeat: they go on while they scatter by more than the threshold."""
        scores: list[float] = []
        for evaluation in self._validation.evaluations(self._scheme.learner, list(subset)):
            scores.append(self._score(evaluation))
            scale = 1 - fmean(scores) if self._measure is WrapperMeasure.ACCURACY else fmean(scores)
            if self._scheme.threshold < 0 or not math.isfinite(scale):
                break
            if len(scores) > 1 and pstdev(scores) <= self._scheme.threshold * abs(scale):
                break
        return scores


@dataclass(frozen=True, kw_only=True)
class LearnerEvaluator(Evaluator):
    """Judges attributes by how well a learner does with them."""

    accepts = Accepts(target=NOMINAL | NUMERIC, min_inputs=1, min_rows=2)

    measure: Annotated[
        WrapperMeasure, Option("-E", "evaluationMeasure", N_("What to score"), common=True)
    ] = WrapperMeasure.DEFAULT
    label: Annotated[
        str,
        Option(
            "-IRclass",
            "IRClassValue",
            N_("The class, by label or number, for F-measure and the areas; empty to average"),
        ),
    ] = ""
    learner: Annotated[
        Classifier, Option("-B", "classifier", N_("The learner"), common=True, trailing=True)
    ] = field(default_factory=ZeroR)

    def check(self, data: Dataset) -> None:
        super().check(data)
        self.learner.check(data)
        check_evaluation(data, None)
        measure = self.measure_for(data)
        needs_labels = measure is WrapperMeasure.ACCURACY or measure in _BY_CLASS
        if (
            measure is WrapperMeasure.CORRELATION
            if data.class_attribute.is_nominal
            else needs_labels
        ):
            raise Refusal(
                Message(
                    "{measure} does not apply to this kind of class.",
                    measure=Message(measure.label),
                )
            )

    def measure_for(self, data: Dataset) -> WrapperMeasure:
        usual = WrapperMeasure.ACCURACY if data.class_attribute.is_nominal else WrapperMeasure.RMSE
        return usual if self.measure is WrapperMeasure.DEFAULT else self.measure

    def label_in(self, data: Dataset) -> int | None:
        labels = data.class_attribute.labels
        if not self.label or self.measure not in _BY_CLASS:
            return None
        numbers = [str(number + 1) for number in range(len(labels))]
        if self.label not in (*labels, *numbers):
            raise PukekoError(Message("The class has no label {label}.", label=self.label))
        return (*labels, *numbers).index(self.label) % len(labels)

    def lines(self, data: Dataset) -> list[str]:
        return [
            f"Learning scheme: {full_name(self.learner)}",
            f"Scheme options: {' '.join(scheme_tokens(without_folders(self.learner))[1:])}",
            f"Subset evaluation: {_MEASURE_NAMES[self.measure_for(data)]}",
        ]


@dataclass(frozen=True, kw_only=True)
class CrossValidatingEvaluator(LearnerEvaluator):
    folds: Annotated[
        int, Option("-F", "folds", N_("The folds of each cross-validation"), at_least=2)
    ] = 5
    threshold: Annotated[
        float,
        Option(
            "-T",
            "threshold",
            N_("Repeat, up to five times, while the scores scatter by more than this share"),
        ),
    ] = 0.01
    seed: Annotated[int, Option("-R", "seed", N_("The seed for the folds"))] = 1

    def lines(self, data: Dataset) -> list[str]:
        return [*super().lines(data), f"Number of folds for accuracy estimation: {self.folds}"]


@dataclass(frozen=True, kw_only=True)
class WrapperSubsetEval(CrossValidatingEvaluator, SubsetEvaluator):
    """The wrapper method (Kohavi and John, 1997)."""

    summary = N_("Judge a set of attributes by cross-validating a learner on it.")
    help = N_(
        "Choose the learner that you mean to use: ZeroR, the default as in Weka, ignores every "
        "attribute. The best merit flatters the subset, since it was chosen on these rows."
    )
    heading = "Wrapper Subset Evaluator"

    def scoring(self, data: Dataset) -> WrapperScorer:
        return WrapperScorer(self, data)

    def working(self, data: Dataset, model: ChosenAttributes, focus: Focus) -> Iterator[Step]:

        subset = model.chosen if model.searched is None else model.searched
        scores = self.scoring(data).scores(Subset(subset))
        measure = Message(self.measure_for(data).label)
        table = Table.of_rows("", (Message("Repeat"), measure), enumerate(scores, 1))
        yield Step(
            Message(
                "A subset's merit is the mean score of {learner} over up to five {folds}-fold "
                "cross-validations, with a minus sign for an error. For example, take {names}.",
                learner=self.learner.name,
                folds=self.folds,
                names=subset_name(model, subset),
            ),
            formulas=(Message("Merit = {merit}", merit=fmean(scores)),),
            tables=(table,),
            given=(table,),
            figures=(NamedValue(Message("Merit"), fmean(scores)),),
        )


@dataclass(frozen=True, kw_only=True)
class OneRAttributeEval(AttributeEvaluator):
    """Ranks attributes by the accuracy of OneR (Holte, 1993) on each alone."""

    summary = N_("Judge each attribute by the percentage that OneR gets right with it alone.")
    heading = "OneR feature evaluator."

    seed: Annotated[int, Option("-S", "seed", N_("The seed for the folds"))] = 1
    folds: Annotated[
        int, Option("-F", "folds", N_("The folds of each cross-validation"), at_least=2)
    ] = 10
    on_training: Annotated[
        bool, Option("-D", "evalUsingTrainingData", N_("Score on the training rows instead"))
    ] = False
    min_bucket: Annotated[
        int,
        Option(
            "-B",
            "minimumBucketSize",
            N_("The fewest rows of its commonest class that an interval needs"),
            at_least=1,
        ),
    ] = 6

    def scoring(self, data: Dataset) -> Merits:
        learner, target = OneR(min_bucket=self.min_bucket), data.class_attribute.name
        validation = (
            None if self.on_training else _RepeatedCrossValidation(data, self.folds, self.seed, 1)
        )

        def percent_correct(column: int) -> float:
            if validation:
                scores = next(validation.evaluations(learner, [column]))
            else:
                alone = data.select([column, target])
                scores = evaluate(learner, alone, test=alone)
            return 100 * scores.correct / (scores.total or 1)

        check_evaluation(data, None)
        merits = parallel_map(percent_correct, data.inputs, Message("Testing"))
        return Merits(data.inputs, np.array(merits))

    def lines(self, data: Dataset) -> list[str]:
        how = f"{self.folds} fold cross validation for evaluating"
        return [
            "",
            f"Using {'training data for evaluation of' if self.on_training else how} attributes.",
            f"Minimum bucket size for OneR: {self.min_bucket}",
        ]
