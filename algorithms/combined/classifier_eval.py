"""More merits from a learner: of single attributes, and of subsets by one test."""

from dataclasses import dataclass
from typing import Annotated

from algorithms.classifiers.evaluate import evaluate
from algorithms.classifiers.rules.zero_r import ZeroR
from algorithms.combined.wrapper_subset_eval import (
    CrossValidatingEvaluator,
    LearnerEvaluator,
    LearnerScorer,
    WrapperScorer,
)
from algorithms.core.files import file_name
from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.data.loading import load
from algorithms.data.matching import conform
from algorithms.evaluation.modes import PercentageSplit, split_rows
from algorithms.schemes.options import Option, Role
from algorithms.selection.base import AttributeEvaluator, SubsetEvaluator, class_column
from algorithms.selection.searches import Merits, Subset


@dataclass(frozen=True, kw_only=True)
class ClassifierAttributeEval(CrossValidatingEvaluator, AttributeEvaluator):
    """The wrapper method, for one attribute at a time."""

    summary = N_("Judge each attribute by how much it helps a learner in cross-validation.")
    help = N_(
        "The merit is the gain over using no attribute, or with leaveOneAttributeOut the loss "
        "without it. Choose a learner: with ZeroR, the default as in Weka, every merit is 0."
    )
    ignored_flags = {"-execution-slots": 1}

    leave_out: Annotated[
        bool,
        Option("-L", "leaveOneAttributeOut", N_("Score all the others without it"), common=True),
    ] = False

    @property
    def heading(self) -> str:  # type: ignore[override]
        return "Classifier feature evaluator " + "(leave one out)" * self.leave_out

    def scoring(self, data: Dataset) -> Merits:
        scorer, start = WrapperScorer(self, data), Subset(data.inputs if self.leave_out else ())
        changes = scorer.changed_merits(start, data.inputs) - scorer.merit(start)
        return Merits(data.inputs, (-changes if self.leave_out else changes).round(12) + 0.0)

    def lines(self, data: Dataset) -> list[str]:
        return ["", "Using \tWrapper Subset Evaluator", *super().lines(data)]


class _HoldOutScorer(LearnerScorer):
    def __init__(self, scheme: "ClassifierSubsetEval", data: Dataset) -> None:
        super().__init__(scheme, data)
        self._learner, self._train, self._test = scheme.learner, data, data
        if scheme.splits:
            split = PercentageSplit(scheme.percent, scheme.seed)
            self._train, self._test = map(data.take, split_rows(len(data), split, round_down=True))
        elif scheme.tests_on_file:
            self._test = conform(load(scheme.hold_out), data.header)

    def scores(self, subset: Subset) -> list[float]:
        columns = sorted([*subset, class_column(self._train)])
        train, test = self._train.select(columns), self._test.select(columns)
        return [self._score(evaluate(self._learner if subset else ZeroR(), train, test=test))]


@dataclass(frozen=True, kw_only=True)
class ClassifierSubsetEval(LearnerEvaluator, SubsetEvaluator):
    """The wrapper method, with one test in place of a cross-validation."""

    summary = N_("Judge a set of attributes by training a learner on it once.")
    help = N_(
        "The learner is tested on its training rows, unless a split or a file is given. That "
        "is quicker than WrapperSubsetEval, and flatters large subsets more."
    )
    heading = "Classifier Subset Evaluator"

    on_training: Annotated[
        bool, Option("-T", "useTraining", N_("Test on the training rows, even if a file is given"))
    ] = False
    hold_out: Annotated[
        str, Option("-H", "holdOutFile", N_("A file of rows to test on"), role=Role.FILE)
    ] = ""
    splits: Annotated[
        bool,
        Option(
            "-percentage-split",
            "usePercentageSplit",
            N_("Train on a share of the rows, and test on the rest"),
            common=True,
        ),
    ] = False
    percent: Annotated[
        float, Option("-P", "splitPercent", N_("The percentage to train on"), above=0, at_most=100)
    ] = 90.0
    seed: Annotated[int, Option("-S", "seed", N_("The seed for the split"))] = 1

    @property
    def tests_on_file(self) -> bool:
        # Weka's form puts its prompt in the command line, where no file was chosen.
        is_given = self.hold_out and not self.hold_out.startswith("Click to set")
        return bool(is_given) and not self.on_training

    def scoring(self, data: Dataset) -> LearnerScorer:
        return _HoldOutScorer(self, data)

    def lines(self, data: Dataset) -> list[str]:
        *learner, measure = super().lines(data)
        rows = "Training data"
        if self.splits:
            rows = f"Percentage split: {self.percent:g}" if self.on_training else "none"
        elif self.tests_on_file:
            rows = file_name(self.hold_out)
        measure = measure.replace("accuracy", "error")
        return [*learner, f"Hold out/test set: {rows}", measure]
