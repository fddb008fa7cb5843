"""Bagging: train a model on each of several bootstrap samples, and average them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import ClassifierModel
from algorithms.classifiers.ensembles import (
    MAX_MEMBERS_SHOWN,
    AveragedModel,
    BagPercent,
    BaseLearner,
    Rounds,
    RunningMean,
    Seed,
    Wrapper,
    error_of,
    numbered,
    reseeded,
    unweighted,
)
from algorithms.classifiers.trees.rep_tree import REPTree
from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import abbreviated
from algorithms.core.java_random import JavaRandom, WeightedDraws
from algorithms.core.messages import N_, Message
from algorithms.core.parallel import parallel_map
from algorithms.data.dataset import Dataset
from algorithms.evaluation.scores import out_of_bag_summary
from algorithms.schemes.command_line import describe_scheme
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.step import Step
from algorithms.views.table import Table

_MAX_ROWS_LISTED = 20


@dataclass(frozen=True, eq=False)
class BaggedModel(AveragedModel, tag="bagging/1"):
    learner: str
    prints_members: bool
    out_of_bag_summary: str = ""
    out_of_bag_errors: Floats = field(default_factory=lambda: np.empty(0))  # after each member

    def text(self) -> str:
        parts = [f"Bagging with {len(self.members)} iterations and base learner", self.learner]
        if self.prints_members:
            parts[-1] += "All the base classifiers: "
            parts += [member.text() for member in self.members]
        if self.out_of_bag_summary:
            parts += ["*** Out-of-bag estimates ***", self.out_of_bag_summary]
        return "\n\n".join(parts)

    def error_curves(self, rows: Dataset) -> dict[Message, Sequence[float] | Floats]:
        return super().error_curves(rows) | {Message("Out of bag"): self.out_of_bag_errors}


@dataclass(frozen=True, kw_only=True)
class Bagging(Wrapper):
    """Bootstrap aggregating (Breiman, 1996)."""

    summary = N_("Train a learner on several bootstrap samples, and average the models.")
    help = N_(
        "Each bag is drawn with replacement, so about a third of the rows stay out of it. "
        "Averaging steadies a learner that changes much with its data, such as a tree."
    )
    focuses = ("row",)
    ignored_flags = {
        "-store-out-of-bag-predictions": 0,
        "-output-out-of-bag-complexity-statistics": 0,
    }

    percent: BagPercent = 100
    out_of_bag: Annotated[
        bool, Option("-O", "calcOutOfBag", N_("Test each row on the models that never saw it"))
    ] = False
    copies_as_weights: Annotated[
        bool,
        Option(
            "-represent-copies-using-weights",
            "representCopiesUsingWeights",
            N_("Give a row that is drawn several times a weight, in place of copies"),
        ),
    ] = False
    print_members: Annotated[
        bool, Option("-print", "printClassifiers", N_("Print every model"))
    ] = False
    seed: Seed = 1
    rounds: Rounds = 10
    classifier: BaseLearner = field(default_factory=REPTree)

    def train(self, data: Dataset) -> BaggedModel:
        seeds, draws, plain = JavaRandom(self.seed), WeightedDraws(data.weights), unweighted(data)
        learners = [reseeded(self.classifier, seeds) for _ in range(self.rounds)]

        def member(place: int) -> ClassifierModel:
            rows = self._bootstrap_sample(draws, len(data), place)
            if not (self.copies_as_weights and self.classifier.accepts.weights):
                return learners[place].train(plain.take(rows))
            copies = np.bincount(rows, minlength=len(data))
            return learners[place].train(plain.with_weights(copies).take(copies > 0))

        members = parallel_map(member, range(self.rounds), Message("Training the models"))
        learner = describe_scheme(self.classifier)
        model = BaggedModel(data.header, tuple(members), learner, self.print_members)
        return self._tested_out_of_bag(model, data, draws) if self.out_of_bag else model

    def working(self, data: Dataset, model: BaggedModel, focus: Focus) -> Iterator[Step]:
        names = numbered(len(model.members))
        if focus.row is None:
            draws, lines = WeightedDraws(data.weights), []
            for place, name in enumerate(names[:MAX_MEMBERS_SHOWN]):
                rows = self._bootstrap_sample(draws, len(data), place)
                left_out = len(_out_of_bag_rows(rows, len(data)))
                listed = abbreviated(map(str, rows + 1), _MAX_ROWS_LISTED, " ")
                lines.append((name, len(data) - left_out, left_out, listed))
            headers = (N_("Model"), N_("Distinct rows"), N_("Out of bag"), N_("Rows drawn"))
            yield Step(
                Message("Draw a bag of rows with replacement, and train a model on it. Repeat."),
                tables=(Table.of_rows("", tuple(map(Message, headers)), lines),),
            )
        yield from model.row_steps(data, focus)

    def _bootstrap_sample(self, draws: WeightedDraws, rows: int, place: int) -> Indices:
        return draws.draw(max(1, int(rows * (self.percent / 100))), JavaRandom(self.seed + place))

    def _tested_out_of_bag(
        self, model: BaggedModel, data: Dataset, draws: WeightedDraws
    ) -> BaggedModel:
        mean, errors = RunningMean(data), []
        for place, member in enumerate(model.members):
            rows = _out_of_bag_rows(self._bootstrap_sample(draws, len(data), place), len(data))
            mean.add(member.distributions(data.take(rows)), rows)
            errors.append(error_of(mean.value(), data))
        summary = out_of_bag_summary(data, mean.value())
        return replace(model, out_of_bag_summary=summary, out_of_bag_errors=np.array(errors))


def _out_of_bag_rows(bag: Indices, rows: int) -> Indices:
    return np.flatnonzero(np.bincount(bag, minlength=rows) == 0).astype(np.int32)
