"""AdditiveRegression: each model is fitted to what the ones before it left over."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier
from algorithms.classifiers.ensembles import MAX_MEMBERS_SHOWN, BaseLearner, Rounds, with_target
from algorithms.classifiers.functions.encoding import check_magnitudes
from algorithms.classifiers.functions.weighted_sums import row_table
from algorithms.classifiers.meta.boosting import (
    SHRINKAGE_HELP,
    Booster,
    StagedModel,
    member_outputs,
    trainer,
)
from algorithms.classifiers.rules.zero_r import fit_baseline
from algorithms.classifiers.trees.decision_stump import DecisionStump
from algorithms.core import progress
from algorithms.core.arrays import Floats, ordered_sum
from algorithms.core.formats import shortest
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import ANYTHING, NUMERIC, Accepts
from algorithms.schemes.command_line import full_name
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.step import NamedValue, Step

_LEAST_GAIN = 1e-6


@dataclass(frozen=True, eq=False)
class AdditiveModel(StagedModel, tag="additiveregression/1"):
    initial: float
    shrinkage: float
    learner: str

    def stages(self, data: Dataset) -> Iterator[Floats]:
        sums, rows = np.full(len(data), self.initial), with_target(data, data.target)
        for member in self.members:
            sums = sums + self.shrinkage * member_outputs(member, rows)
            yield sums[:, None]

    def distributions(self, data: Dataset) -> Floats:
        answers = np.full((len(data), 1), self.initial)
        for stage in self.stages(data):
            answers = stage
        return answers

    def text(self) -> str:
        members = (f"\nModel number {i}\n\n{each.text()}\n" for i, each in enumerate(self.members))
        return (
            f"Additive Regression\n\nInitial prediction: {shortest(self.initial)}\n\n"
            f"Base classifier {self.learner}\n\n{len(self.members)} models generated.\n"
        ) + "".join(members)


@dataclass(frozen=True, kw_only=True)
class AdditiveRegression(Booster):
    """Gradient boosting of the squared error (Friedman, 2001)."""

    summary = N_("Boosting for a number: fit each model to the residuals of those before it.")
    help = N_(
        "It starts from the mean, and adds each model’s answer. With trees as the learner this is "
        "gradient-boosted trees. A shrinkage below 1 needs more models, and overfits less."
    )
    accepts = Accepts(inputs=ANYTHING, target=NUMERIC)
    focuses = ("step",)

    shrinkage: Annotated[
        float, Option("-S", "shrinkage", SHRINKAGE_HELP, above=0, at_most=2, common=True)
    ] = 1.0
    absolute: Annotated[
        bool,
        Option(
            "-A", "minimizeAbsoluteError", N_("Start from the median, and judge by absolute errors")
        ),
    ] = False
    rounds: Rounds = 10
    classifier: BaseLearner = field(default_factory=DecisionStump)

    @property
    def passes_rows_to(self) -> tuple[Classifier, ...]:
        return (self.classifier,)

    @property
    def may_differ_from_weka(self) -> bool:
        return self.absolute or super().may_differ_from_weka

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_magnitudes(self.name, data, ())

    def start(self, data: Dataset) -> AdditiveModel:
        initial, known = float(fit_baseline(data).prediction[0]), np.sort(data.labelled().target)
        if self.absolute and len(known):
            initial = float(known[(len(known) - 1) // 2])
        return AdditiveModel(data.header, (), initial, self.shrinkage, full_name(self.classifier))

    def train(self, data: Dataset) -> AdditiveModel:
        model, rows, members = self.start(data), data.labelled(), []
        rows = with_target(rows, rows.target - model.initial)
        learn, error = trainer(self.classifier, rows), self._error(rows.target, rows)
        for place in range(self.rounds):
            progress.report(Message("Training the models"), place / self.rounds)
            with progress.listening(None):
                members.append(learn(self.classifier, rows))
            rows = with_target(
                rows, rows.target - self.shrinkage * member_outputs(members[-1], rows)
            )
            error, before = self._error(rows.target, rows), error
            if not before - error > _LEAST_GAIN:
                break
        return replace(model, members=tuple(members))

    def working(self, data: Dataset, model: AdditiveModel, focus: Focus) -> Iterator[Step]:
        rows, last = data.labelled(), MAX_MEMBERS_SHOWN if focus.step is None else focus.step
        before = np.full(len(rows), model.initial)
        headers = (N_("Actual"), N_("Residual"), N_("Added"), N_("Predicted"), N_("Next residual"))
        name = Message("Absolute error") if self.absolute else Message("Squared error")
        for place, stage in zip(range(last + 1), model.stages(rows), strict=False):
            after, target = stage[:, 0], rows.target
            columns = target, target - before, after - before, after, target - after
            table, before = row_table(tuple(map(Message, headers)), columns), after
            if focus.step in (None, place):
                yield Step(
                    Message(
                        "Round {number}: fit a model to the residuals, and add its answers.",
                        number=place + 1,
                    ),
                    tables=(table,),
                    picture=model.members[place].diagram(),
                    given=(table.blanked(3, 4),),
                    figures=(NamedValue(name, self._error(columns[-1], rows)),),
                )

    def _error(self, residuals: Floats, rows: Dataset) -> float:
        return ordered_sum(rows.weights * np.abs(residuals) ** (1 if self.absolute else 2))
