"""LogitBoost: additive logistic regression, with any regression as its learner."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import ClassifierModel
from algorithms.classifiers.ensembles import (
    ANY_NOMINAL_CLASS,
    BaseLearner,
    Rounds,
    Seed,
    resampled,
    takes_weights,
    unweighted,
    with_target,
)
from algorithms.classifiers.functions.logit_boosting import MAX_RESPONSE, LogitStep, fill_responses
from algorithms.classifiers.meta.boosting import (
    SHRINKAGE_HELP,
    Booster,
    Resample,
    StagedModel,
    WeightThreshold,
    heaviest,
    member_outputs,
    trainer,
)
from algorithms.classifiers.rules.zero_r import fit_baseline
from algorithms.classifiers.trees.decision_stump import DecisionStump
from algorithms.core import progress
from algorithms.core.arrays import Floats, ordered_sum
from algorithms.core.formats import rounded
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.filters.options import unused_name
from algorithms.schemes.options import Option
from algorithms.stats.probability import softmax


@dataclass(frozen=True, eq=False)
class LogitBoostModel(StagedModel, tag="logitboost/1"):
    """Its members are a model for each class, round after round; of two classes, the first."""

    initial_scores: Floats
    shrinkage: float

    @property
    def per_round(self) -> int:
        return 1 if self.header.class_count == 2 else self.header.class_count

    @property
    def rounds(self) -> list[tuple[ClassifierModel, ...]]:
        starts = range(0, len(self.members), self.per_round or 1)
        return [self.members[start : start + self.per_round] for start in starts]

    def first_scores(self, data: Dataset) -> Floats:
        """Classes by rows."""
        return np.tile(self.initial_scores[:, None], len(data))

    def gains(self, members: tuple[ClassifierModel, ...], rows: Dataset) -> Floats:
        """What one round adds to the scores of rows that have a numeric class."""
        fits = self.shrinkage * np.array([member_outputs(member, rows) for member in members])
        fits, classes = (
            np.vstack([fits, -fits]) if len(fits) == 1 else fits,
            len(self.initial_scores),
        )
        return np.asarray((fits - fits.mean(axis=0))[:classes] * (classes - 1) / classes)

    def stages(self, data: Dataset) -> Iterator[Floats]:
        scores, rows = self.first_scores(data), _as_responses(data)
        for members in self.rounds:
            scores += self.gains(members, rows)
            yield _shares(scores)

    def distributions(self, data: Dataset) -> Floats:
        rows = _as_responses(data)
        return _shares(
            sum((self.gains(each, rows) for each in self.rounds), self.first_scores(data))
        )

    def text(self) -> str:
        if not self.members:
            return "LogitBoost: No model built yet."
        target, text = self.header.class_attribute, ""
        if self.initial_scores.any():
            text = "Initial Fs:\n"
            for place, (label, score) in enumerate(
                zip(target.labels, self.initial_scores, strict=True), 1
            ):
                text += f"\tClass {place} ({target.name}={label}): {rounded(score, 2)}\n"
        text += "LogitBoost: Base classifiers and their weights: \n"
        for number, members in enumerate(self.rounds, 1):
            text += f"\nIteration {number}"
            for place, (member, label) in enumerate(zip(members, target.labels, strict=False), 1):
                text += f"\n\tClass {place} ({target.name}={label})\n\n{member.text()}\n"
            if len(target.labels) == 2:
                text += (
                    "Two-class case: second classifier predicts additive inverse of first "
                    "classifier and is not explicitly computed.\n"
                )
        return f"{text}Number of performed iterations: {len(self.rounds)}\n"


@dataclass(frozen=True, kw_only=True)
class LogitBoost(Booster):
    """LogitBoost (Friedman, Hastie and Tibshirani, 2000)."""

    summary = N_("Boosting that adds regressions to each class’s score, to raise the likelihood.")
    help = N_(
        "Each round fits a regression to what each class’s probability still gets wrong. It "
        "takes any number of classes, and is less upset by noisy rows than AdaBoostM1."
    )
    accepts = ANY_NOMINAL_CLASS
    ignored_flags = {"-resume": 0, "-O": 1, "-E": 1}

    resample: Resample = False
    use_priors: Annotated[
        bool,
        Option(
            "-use-estimated-priors",
            "useEstimatedPriors",
            N_("Start from the shares of the classes, not from equal ones"),
        ),
    ] = False
    threshold: WeightThreshold = 100
    least_change: Annotated[
        float,
        Option(
            "-L",
            "likelihoodThreshold",
            N_("Stop when a round changes the mean log-likelihood by less"),
        ),
    ] = -sys.float_info.max
    shrinkage: Annotated[
        float, Option("-H", "shrinkage", SHRINKAGE_HELP, above=0, at_most=100, common=True)
    ] = 1.0
    max_response: Annotated[
        float, Option("-Z", "ZMax", N_("The largest response that a row is fitted to"), above=0)
    ] = MAX_RESPONSE
    seed: Seed = 1
    rounds: Rounds = 10
    classifier: BaseLearner = field(default_factory=DecisionStump)

    def like_member_rows(self, data: Dataset) -> Dataset:
        return with_target(unweighted(data), data.target)

    def start(self, data: Dataset) -> LogitBoostModel:
        scores = np.zeros(data.class_count)
        if self.use_priors:
            scores = np.log(fit_baseline(data).prediction)
            scores -= scores.mean()
        return LogitBoostModel(data.header, (), scores, self.shrinkage)

    def train(self, data: Dataset) -> LogitBoostModel:
        labelled, model, random = data.labelled(), self.start(data), JavaRandom(self.seed)
        rows, total = _as_responses(labelled), ordered_sum(labelled.weights)
        step = LogitStep.of(labelled.only_class().codes(0), rows.weights, model.first_scores(rows))
        resamples = self.resample or not takes_weights(self.classifier)
        learn = trainer(self.classifier, rows, not resamples and self.threshold >= 100)

        def member(label: int) -> ClassifierModel:
            weights = step.weights[label] * (total / ordered_sum(step.weights[label]))
            given = with_target(rows, step.responses[label].copy()).with_weights(weights)
            given = heaviest(given, self.threshold)
            return learn(self.classifier, resampled(given, random) if resamples else given)

        members, likelihood = list[ClassifierModel](), self._likelihood(step)
        for place in range(self.rounds):
            progress.report(Message("Training the models"), place / self.rounds)
            fill_responses(step, self.max_response)
            if not (step.weights[: model.per_round].sum(axis=1) > 0).all():
                break  # Every row is as sure as arithmetic allows.
            with progress.listening(None):
                members += (added := tuple(map(member, range(model.per_round))))
            step.scores[:] += model.gains(added, rows)
            likelihood, before = self._likelihood(step), likelihood
            if abs(likelihood - before) < self.least_change:
                break
        return replace(model, members=tuple(members))

    def _likelihood(self, step: LogitStep) -> float:
        """The weighted mean log-likelihood, where it can stop the rounds."""
        if self.least_change <= 0 or not step.row_weights.any():
            return 0.0
        shares = _shares(step.scores)[np.arange(len(step.classes)), step.classes]
        return float(np.average(np.log(np.maximum(shares, 1e-300)), weights=step.row_weights))


def _as_responses(data: Dataset) -> Dataset:
    """With a numeric class, under Weka's name for it."""
    column = data.index_of(data.class_attribute.name)
    name = unused_name("'pseudo class'", set(data.names))
    return data.with_column(column, Attribute(name), data.target)


def _shares(scores: Floats) -> Floats:
    with np.errstate(all="ignore"):
        return np.nan_to_num(softmax(scores.copy()).T.copy())
