"""MultiClassClassifier: many classes from a learner that parts two."""

from dataclasses import dataclass, field
from itertools import combinations
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import ClassifierModel
from algorithms.classifiers.ensembles import (
    ANY_NOMINAL_CLASS,
    BaseLearner,
    OuterModel,
    Seed,
    Wrapper,
    members_view,
    normalised,
    resampled_if_needed,
    unweighted,
    with_target,
)
from algorithms.classifiers.functions.logistic import Logistic
from algorithms.classifiers.functions.sgd import SGD
from algorithms.classifiers.rules.zero_r import class_weights, fit_baseline
from algorithms.classifiers.seeding import RowSeeds
from algorithms.core.arrays import Floats, distinct
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message
from algorithms.core.parallel import parallel_map
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.options import Option
from algorithms.stats.probability import pairwise_coupling, softmax
from algorithms.views.base import View
from algorithms.views.table import Table

MAX_MODELS = 20_000
_CODE_ATTEMPTS = 101
_FLOOR = 1e-6
_MAX_MODELS_IN_TABLE = 100


class Method(Choice):
    ONE_AGAINST_ALL = "0", N_("One against all")
    RANDOM_CODE = "1", N_("Random code")
    EXHAUSTIVE_CODE = "2", N_("Exhaustive code")
    ONE_AGAINST_ONE = "3", N_("One against one")


@dataclass(frozen=True, eq=False)
class TwoClassModel(OuterModel, tag="multiclassclassifier.two/1"):
    def text(self) -> str:
        return f"MultiClassClassifier\n\nClassifier 1\n{self.inner.text()}\n"


@dataclass(frozen=True, eq=False)
class CodedModel(ClassifierModel, tag="multiclassclassifier/1"):
    method: Method
    code: Floats  # members by classes: 1 on the positive side, −1 on the negative, or 0
    members: tuple[ClassifierModel, ...]
    sizes: Floats  # the weight that each was trained on
    refined: bool  # by coupling the pairs, or by decoding with the log loss
    prior: Floats  # for a row that no member claims

    def distributions(self, data: Dataset) -> Floats:
        shares = np.zeros((len(self.members), len(data), 2))
        for member, own in zip(self.members, shares, strict=True):
            labels = member.header.class_attribute.labels
            own[:] = member.distributions(with_target(data, np.full(len(data), np.nan), labels))
        scores = self._scores(shares[:, :, 0], shares[:, :, 1]).T
        return np.where(scores.sum(axis=1, keepdims=True) > _FLOOR, normalised(scores), self.prior)

    def text(self) -> str:
        parts = ["MultiClassClassifier\n"]
        for number, (member, sides) in enumerate(zip(self.members, self.code, strict=True), 1):
            if self.method is Method.ONE_AGAINST_ONE:
                heading = " vs ".join(str(place + 1) for place in np.flatnonzero(sides))
            else:
                listed = [str(place + 1) for place in np.flatnonzero(sides > 0)]
                heading = (
                    f"using indicator values: Strings: {' '.join(listed)} \nInvert: false\n"
                    f"Cols: {','.join(listed)}\n"
                )
            parts.append(f"Classifier {number}, {heading}\n{member.text()}\n")
        return "\n".join(parts)

    def views(self, data: Dataset) -> list[View]:
        labels, shown = self.header.class_attribute.labels, self.code[:_MAX_MODELS_IN_TABLE]
        names = (f"f{place + 1}" for place in range(len(shown)))
        table = Table(Message("Code matrix"), (Message("Class"), *names), (labels, *shown))
        titles = [
            " | ".join(", ".join(np.array(labels)[sides == side]) for side in (1, -1))
            for sides in shown
        ]
        return [table, members_view(self.members, titles)] if self.members else []

    def _scores(self, negative: Floats, positive: Floats) -> Floats:
        """Classes by rows, from each side's probabilities as members by rows."""
        above, below = (self.code > 0).T.astype(float), (self.code < 0).T.astype(float)
        if self.method is Method.ONE_AGAINST_ONE:
            if self.refined and len(self.code):
                pairs = [(int(sides.argmin()), int(sides.argmax())) for sides in self.code]
                return pairwise_coupling(pairs, negative, self.sizes, len(above))
            return np.asarray(below @ (negative > positive) + above @ (negative <= positive))
        if self.method is Method.ONE_AGAINST_ALL:
            return positive
        if self.refined:
            negative, positive = (
                np.log(_FLOOR + (1 - 2 * _FLOOR) * p) for p in (negative, positive)
            )
        scores = np.zeros((len(above), positive.shape[1]))
        for sides, against, in_favour in zip(self.code, negative, positive, strict=True):
            scores += np.where(sides[:, None] > 0, in_favour, against)
        return softmax(scores) if self.refined else scores


@dataclass(frozen=True, kw_only=True)
class MultiClassClassifier(Wrapper):
    """One against all, one against one, and output codes (Dietterich and Bakiri, 1995)."""

    summary = N_("Split a problem of many classes into problems of two.")
    help = N_(
        "One against all trains a model for each class, and one against one for each pair. An "
        "error-correcting code gives each model its own split of the classes."
    )
    accepts = ANY_NOMINAL_CLASS

    method: Annotated[
        Method, Option("-M", "method", N_("How to split the classes"), common=True)
    ] = Method.ONE_AGAINST_ALL
    width: Annotated[
        float,
        Option(
            "-R",
            "randomWidthFactor",
            N_("The models of a random code, for each class"),
            above=0,
            at_most=MAX_MODELS,
        ),
    ] = 2.0
    coupling: Annotated[
        bool,
        Option(
            "-P", "usePairwiseCoupling", N_("Couple the pairs’ probabilities, in place of votes")
        ),
    ] = False
    log_loss: Annotated[
        bool, Option("-L", "logLossDecoding", N_("Multiply a code’s probabilities, not add them"))
    ] = False
    seed: Seed = 1
    classifier: BaseLearner = field(default_factory=Logistic)

    @property
    def may_differ_from_weka(self) -> bool:
        return self.coupling and self.method is Method.ONE_AGAINST_ONE

    def check(self, data: Dataset) -> None:
        super().check(data)
        if self._member_count(data.class_count) > MAX_MODELS:
            raise Refusal(
                Message(
                    "That would train more than {limit} models. Choose another method (-M).",
                    limit=MAX_MODELS,
                )
            )

    def like_member_rows(self, data: Dataset) -> Dataset:
        return with_target(unweighted(data), np.minimum(data.target, 1), ("0", "1"))

    def train(self, data: Dataset) -> ClassifierModel:
        rows = data.labelled()
        random = RowSeeds(rows).random(self.seed)
        rows = resampled_if_needed(self.classifier, rows, random)
        if data.class_count <= 2:
            return TwoClassModel(data.header, self.classifier.train(rows))
        code, classes = self._code(rows), rows.target.astype(np.intp)
        code = code[(code[:, distinct(classes)] != 0).any(axis=1)]
        sizes = np.abs(code) @ class_weights(rows)
        members = parallel_map(
            lambda sides: self.classifier.train(self._two_sided(rows, sides)),
            list(code),
            Message("Training the models"),
        )
        refined = self.coupling if self.method is Method.ONE_AGAINST_ONE else self.log_loss
        prior = fit_baseline(rows).prediction
        return CodedModel(data.header, self.method, code, tuple(members), sizes, refined, prior)

    def _member_count(self, classes: int) -> int:
        return {
            Method.ONE_AGAINST_ALL: classes,
            Method.RANDOM_CODE: max(2, int(classes * self.width)),
            Method.EXHAUSTIVE_CODE: (1 << max(classes - 1, 0)) - 1,
            Method.ONE_AGAINST_ONE: classes * (classes - 1) // 2,
        }[self.method]

    def _code(self, rows: Dataset) -> Floats:
        classes = rows.class_count
        count, own = self._member_count(classes), np.eye(classes)
        if self.method is Method.ONE_AGAINST_ONE:
            return np.array([own[j] - own[i] for i, j in combinations(range(classes), 2)])
        if self.method is Method.EXHAUSTIVE_CODE:
            bits = (np.arange(count) + count + 1)[:, None] >> np.arange(classes)[::-1] & 1
            return np.where(bits, 1.0, -1.0)
        if self.method is Method.RANDOM_CODE:
            return _random_code(count, classes, RowSeeds(rows).random(self.seed))
        return 2 * own - 1

    def _two_sided(self, rows: Dataset, sides: Floats) -> Dataset:
        labels, positive = rows.class_attribute.labels, np.flatnonzero(sides > 0)
        if self.method is Method.ONE_AGAINST_ONE:
            names = [labels[place] for place in np.flatnonzero(sides)]
        else:
            name = labels[positive[0]] if len(positive) == 1 else "_".join(map(str, positive + 1))
            names = [f"neg_{name}", f"pos_{name}"]
        own = sides[rows.target.astype(np.intp)]
        relabelled = with_target(rows, (own > 0).astype(np.float64), names)
        return relabelled if own.all() else relabelled.take(own != 0)


@dataclass(frozen=True, kw_only=True)
class MultiClassClassifierUpdateable(MultiClassClassifier):
    """Weka's twin for streams of rows. Pukeko always trains in one batch."""

    summary = N_("MultiClassClassifier, with SGD as its learner.")

    classifier: BaseLearner = field(default_factory=SGD)


def _random_code(members: int, classes: int, random: JavaRandom) -> Floats:
    """Drawn again while a member or a class has only one side."""
    for _ in range(_CODE_ATTEMPTS):
        code = np.where(random.doubles(members * classes) >= 0.5, 1.0, -1.0).reshape(-1, classes)
        if np.ptp(code, axis=0).all() and np.ptp(code, axis=1).all():
            break
    return code
