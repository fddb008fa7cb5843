"""AdaBoostM1: each model concentrates on the rows that the one before it got wrong."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from algorithms.classifiers.base import ClassifierModel
from algorithms.classifiers.ensembles import (
    ANY_NOMINAL_CLASS,
    MAX_MEMBERS_SHOWN,
    BaseLearner,
    Rounds,
    Seed,
    answer_of,
    error_of,
    error_plot,
    members_view,
    numbered,
    resampled,
    reseeded,
    scored_rows,
    takes_weights,
)
from algorithms.classifiers.meta.adapters import AdaptedModel
from algorithms.classifiers.meta.boosting import (
    Booster,
    Resample,
    StagedModel,
    Trainer,
    WeightThreshold,
    heaviest,
    trainer,
)
from algorithms.classifiers.rules.zero_r import fit_baseline
from algorithms.classifiers.trees.decision_stump import DecisionStump
from algorithms.core import progress
from algorithms.core.arrays import Floats, Indices, ordered_sum
from algorithms.core.formats import hundredths, readable
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.schemes.scheme import Focus
from algorithms.stats.probability import likeliest, softmax
from algorithms.views.base import Groups, View
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_MIN_ERROR = 1e-6
_RESAMPLING_ATTEMPTS = 10
_MAX_ROWS_SHOWN = 30


@dataclass(frozen=True, eq=False)
class BoostedModel(StagedModel, tag="adaboostm1/1"):
    errors: Floats  # each member's, on the weights of its round

    @property
    def alphas(self) -> list[float]:
        return [_alpha(error) for error in self.errors.tolist()]

    def running_votes(self, data: Dataset) -> Iterator[Floats]:
        """Rows by classes, after each member; the same array each time."""
        votes, rows = np.zeros((len(data), data.class_count + 1)), np.arange(len(data))
        for member, alpha in zip(self.members, self.alphas, strict=True):
            # An unclassified row's vote lands in the spare last column.
            votes[rows, likeliest(member.distributions(data))] += alpha
            yield votes[:, :-1]

    def distributions(self, data: Dataset) -> Floats:
        if len(self.members) == 1:
            return self.members[0].distributions(data)
        *_, votes = self.running_votes(data)
        return softmax(votes.T.copy()).T.copy()

    def stages(self, data: Dataset) -> Iterator[Floats]:
        yield self.members[0].distributions(data)
        for votes in islice(self.running_votes(data), 1, None):
            yield softmax(votes.T.copy()).T

    def text(self) -> str:
        if len(self.members) == 1:
            alone = self.members[0].text()
            return f"AdaBoostM1: No boosting possible, one classifier used!\n{alone}\n"
        pairs = zip(self.members, self.alphas, strict=True)
        return (
            "AdaBoostM1: Base classifiers and their weights: \n\n"
            + "".join(
                f"{member.text()}\n\nWeight: {hundredths(alpha)}\n\n" for member, alpha in pairs
            )
            + f"Number of performed Iterations: {len(self.members)}\n"
        )

    def views(self, data: Dataset) -> list[View]:
        names = numbered(len(self.members))
        members = members_view(self.members, names)
        if len(self.members) == 1:
            return [members]
        rows = scored_rows(data)
        curves = {
            Message("All so far, on training rows"): np.array(
                [error_of(votes, rows) for votes in self.running_votes(rows)]
            ),
            Message("Each, on its weighted rows"): self.errors,
        }
        headers = (Message("Model"), Message("Weighted error"), Message("Weight of its vote"))
        rounds = Table(Message("Rounds"), headers, (tuple(names), self.errors, tuple(self.alphas)))
        return [error_plot(data, {**curves}), members, rounds]


@dataclass(frozen=True, kw_only=True)
class AdaBoostM1(Booster):
    """AdaBoost.M1 (Freund and Schapire, 1996)."""

    summary = N_("Boosting: train models in turn, each on the mistakes of the last.")
    help = N_(
        "After each round the misclassified rows gain weight. The models then vote, and an "
        "accurate one counts for more. Boosting stops at an error of 0, or of a half or more."
    )
    accepts = ANY_NOMINAL_CLASS
    focuses = ("row", "step")

    threshold: WeightThreshold = 100
    resample: Resample = False
    seed: Seed = 1
    rounds: Rounds = 10
    classifier: BaseLearner = field(default_factory=DecisionStump)

    @property
    def may_differ_from_weka(self) -> bool:
        return self.classifier.name == "REPTree"

    def start(self, data: Dataset) -> ClassifierModel:
        heading = (
            "AdaBoostM1\n==========\n\nWarning: No model could be built, hence ZeroR model is used:"
        )
        return AdaptedModel(data.header, fit_baseline(data), heading)

    def train(self, data: Dataset) -> BoostedModel:
        rows, random = self._initial_rows(data), JavaRandom(self.seed)
        members, errors = [], []
        learn = trainer(self.classifier, rows, not self._resamples and self.threshold >= 100)
        for place in range(self.rounds):
            progress.report(Message("Training the models"), place / self.rounds)
            with progress.listening(None):
                member, predicted, error = self._round(learn, rows, random)
            if not place or _is_useful(error):
                members.append(member)
                errors.append(error)
            if not _is_useful(error):
                break
            rows = _reweighted(rows, predicted, error)
        return BoostedModel(data.header, tuple(members), np.array(errors))

    def working(self, data: Dataset, model: BoostedModel, focus: Focus) -> Iterator[Step]:
        if focus.row is None:
            rows, last = self._initial_rows(data), focus.step
            for place, member in enumerate(model.members):
                if place > (MAX_MEMBERS_SHOWN if last is None else last):
                    break
                predicted = likeliest(member.distributions(rows))
                error = _weighted_error(rows, predicted)
                after = _reweighted(rows, predicted, error) if _is_useful(error) else rows
                if last in (None, place):
                    yield _round_step(place, member, rows, predicted, after)
                rows = after
        for number, row in focus.rows(data) if len(model.members) > 1 else ():
            yield _vote_step(model, number, row)

    @property
    def _resamples(self) -> bool:
        return self.resample or not takes_weights(self.classifier)

    def _initial_rows(self, data: Dataset) -> Dataset:
        rows = data.labelled()
        total = ordered_sum(rows.weights)
        return rows.with_weights(rows.weights / total) if self._resamples and total else rows

    def _round(
        self, learn: Trainer, rows: Dataset, random: JavaRandom
    ) -> tuple[ClassifierModel, Indices, float]:
        heavy = heaviest(rows, self.threshold)
        for _ in range(_RESAMPLING_ATTEMPTS):
            if self._resamples:
                member = learn(self.classifier, resampled(heavy, random))
            else:
                member = learn(reseeded(self.classifier, random), heavy)
            predicted = likeliest(member.distributions(rows))
            error = _weighted_error(rows, predicted)
            if not self._resamples or error >= _MIN_ERROR:
                break
        return member, predicted, error


def _weighted_error(rows: Dataset, predicted: Indices) -> float:
    wrong = (predicted != rows.target) & (predicted >= 0)
    return ordered_sum(rows.weights[wrong]) / (ordered_sum(rows.weights) or 1)


def _is_useful(error: float) -> bool:
    return error >= _MIN_ERROR and 0.5 - error >= _MIN_ERROR


def _alpha(error: float) -> float:
    """The weight of a member's vote."""
    return math.log((1 - error) / error) if _is_useful(error) else 0.0


def _reweighted(rows: Dataset, predicted: Indices, error: float) -> Dataset:
    raised = np.where(predicted != rows.target, rows.weights * ((1 - error) / error), rows.weights)
    return rows.with_weights(raised * ordered_sum(rows.weights) / ordered_sum(raised))


def _round_step(
    place: int, member: ClassifierModel, rows: Dataset, predicted: Indices, after: Dataset
) -> Step:
    error, labels = _weighted_error(rows, predicted), rows.class_attribute.labels
    spelled, total, shown = readable(error), rows.weights.sum() or 1, slice(_MAX_ROWS_SHOWN)
    wrong = np.flatnonzero(predicted[shown] != rows.target[shown])
    cut = Message("The first {count} of {total} rows", count=_MAX_ROWS_SHOWN, total=len(rows))
    table = Table(
        cut if len(rows) > _MAX_ROWS_SHOWN else "",
        tuple(map(Message, (N_("Actual"), N_("Predicted"), N_("Weight"), N_("Next weight")))),
        (
            Groups("", rows.target[shown].astype(np.int32), labels),
            Groups("", predicted[shown].copy(), labels),
            rows.weights[shown] / total,
            after.weights[shown] / total,
        ),
        marked=tuple(wrong.tolist()),
    )
    measured = Message("ε = the weight of the wrong rows = {error}", error=error)
    if not _is_useful(error):
        sentence = Message("The first model’s error is 0, or a half or more, so it is used alone.")
        return Step(
            sentence,
            formulas=(measured,),
            tables=(table,),
            given=(table.blanked(3),),
            figures=(NamedValue("ε", error),),
        )
    return Step(
        Message(
            "Round {number}: train a model, multiply the wrong rows’ weights by (1 − ε) / ε, "
            "and rescale.",
            number=place + 1,
        ),
        formulas=(
            measured,
            f"α = ln((1 − ε) / ε) = ln((1 − {spelled}) / {spelled}) = {readable(_alpha(error))}",
        ),
        tables=(table,),
        picture=member.diagram(),
        given=(table.blanked(3),),
        figures=(NamedValue("ε", error), NamedValue("α", _alpha(error))),
    )


def _vote_step(model: BoostedModel, number: int, row: Dataset) -> Step:
    members = model.members[:MAX_MEMBERS_SHOWN]
    answers = [answer_of(row, member.distributions(row)[0]) for member in members]
    lines = zip(numbered(len(members)), answers, model.alphas, strict=False)
    *_, votes = model.running_votes(row)
    shares = model.distributions(row)[0]
    votes_cast = Table.of_rows("", (Message("Model"), Message("Prediction"), "α"), lines)
    return Step(
        Message("Each model votes on row {number} with its weight α.", number=number + 1),
        formulas=("P = e^Σα / Σ e^Σα",),
        tables=(
            votes_cast,
            Table(
                "",
                (Message("Class"), "Σα", Message("Probability")),
                (row.class_attribute.labels, votes[0].copy(), shares),
                marked=(int(shares.argmax()),),
            ),
        ),
        given=(votes_cast,),
        figures=(NamedValue(Message("Prediction"), answer_of(row, shares)),),
    )
