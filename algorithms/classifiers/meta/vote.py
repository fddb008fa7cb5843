"""Vote: train different learners on the same rows, and combine their answers by a fixed rule."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.ensembles import (
    ANY_TABLE,
    BaseLearners,
    RunningMean,
    check_members,
    combining_step,
    comparison_views,
    learner_names,
    normalised,
)
from algorithms.classifiers.rules.zero_r import ZeroR
from algorithms.core.arrays import Floats
from algorithms.core.messages import N_, Message
from algorithms.core.parallel import parallel_map
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.command_line import describe_scheme
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.step import Step


class Combination(Choice):
    AVERAGE = "AVG", N_("Average")
    PRODUCT = "PROD", N_("Product")
    MAJORITY = "MAJ", N_("Majority vote")
    MINIMUM = "MIN", N_("Minimum")
    MAXIMUM = "MAX", N_("Maximum")
    MEDIAN = "MED", N_("Median")


_PRINTED = {Combination.MAJORITY: "Majority Voting"}
_FOR_LABELS_ONLY = (Combination.PRODUCT, Combination.MAJORITY)


@dataclass(frozen=True, eq=False)
class VotingModel(ClassifierModel, tag="vote/1"):
    learners: tuple[Classifier, ...]
    members: tuple[ClassifierModel, ...]
    rule: Combination
    prints_members: bool

    def distributions(self, data: Dataset) -> Floats:
        answers = np.array([member.distributions(data) for member in self.members])
        if self.rule in (Combination.AVERAGE, Combination.MAJORITY):
            mean = RunningMean(data)
            for answer in answers:
                mean.add(answer)
            average = mean.value()
            return average if self.rule is Combination.AVERAGE else _majority(answers, average)
        if not data.class_attribute.is_nominal:
            return self._reduced(answers)
        abstains = ~answers.any(axis=2, keepdims=True)
        combined = self._reduced(np.where(abstains, np.nan, answers))
        return normalised(np.where(abstains.all(axis=0), 0, combined))

    def text(self) -> str:
        rule = _PRINTED.get(self.rule, self.rule.name.capitalize())
        return "".join(
            [
                "Vote combines the probability distributions of these base learners:\n",
                *(f"\t{describe_scheme(learner)}\n" for learner in self.learners),
                f"using the '{rule}' combination rule \n",
                "\nAll the models:\n\n" * self.prints_members,
                *(f"{member.text()}\n" for member in self.members if self.prints_members),
            ]
        )

    def views(self, data: Dataset) -> list[View]:
        return comparison_views(self, self.learners, self.members, data)

    def _reduced(self, answers: Floats) -> Floats:
        """NaN marks a member that gave no answer."""
        if self.rule is Combination.PRODUCT:
            return np.asarray(np.nanprod(answers, axis=0))
        if self.rule is Combination.MEDIAN:
            # Weka's median of an even number is the lower of the middle two.
            middle = np.maximum((~np.isnan(answers)).sum(axis=0, keepdims=True) - 1, 0) // 2
            return np.asarray(np.take_along_axis(np.sort(answers, axis=0), middle, axis=0)[0])
        return np.asarray(
            (np.fmin if self.rule is Combination.MINIMUM else np.fmax).reduce(answers)
        )


@dataclass(frozen=True, kw_only=True)
class Vote(Classifier):
    """Combines classifiers by a fixed rule (Kittler, Hatef, Duin and Matas, 1998)."""

    summary = N_("Train several learners, and combine their answers by a fixed rule.")
    help = N_("It gains most where the learners are each good but make different mistakes.")
    accepts = ANY_TABLE
    focuses = ("row",)
    ignored_flags = {"-S": 1}

    classifiers: BaseLearners = field(default_factory=lambda: (ZeroR(),))
    rule: Annotated[
        Combination, Option("-R", "combinationRule", N_("How to combine them"), common=True)
    ] = Combination.AVERAGE
    print_members: Annotated[
        bool, Option("-do-not-print", "printModels", N_("Print every model"))
    ] = True

    @property
    def passes_rows_to(self) -> tuple[Classifier, ...]:
        return self.classifiers

    @property
    def keeps_sparse(self) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_members(self.name, self.classifiers)
        if self.rule in _FOR_LABELS_ONLY and not data.class_attribute.is_nominal:
            raise Refusal(Message("The rule {rule} needs a nominal class.", rule=self.rule.value))
        for learner in self.classifiers:
            learner.check(data)

    def train(self, data: Dataset) -> VotingModel:
        rows, doing = data.labelled(), Message("Training the models")
        members = parallel_map(lambda learner: learner.train(rows), self.classifiers, doing)
        return VotingModel(
            data.header, self.classifiers, tuple(members), self.rule, self.print_members
        )

    def working(self, data: Dataset, model: VotingModel, focus: Focus) -> Iterator[Step]:
        names = learner_names(self.classifiers)
        for number, row in focus.rows(data):
            sentence = Message(
                "Combine the answers for row {number} by the rule “{rule}”.",
                number=number + 1,
                rule=Message(self.rule.label),
            )
            yield combining_step(sentence, row, model.members, names, model)


def _majority(answers: Floats, average: Floats) -> Floats:
    """A member votes for each of its likeliest classes. The average settles a tied vote."""
    votes = ((answers == answers.max(axis=2, keepdims=True)) & (answers > 0)).sum(axis=0)
    leading = votes == votes.max(axis=1, keepdims=True)
    tied = leading.sum(axis=1) > 1
    winners = np.where(tied, average.argmax(axis=1), votes.argmax(axis=1))
    return np.asarray(
        (winners[:, None] == np.arange(votes.shape[1])) & (votes.any(axis=1))[:, None], float
    )
