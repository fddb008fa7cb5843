"""RandomCommittee and RandomSubSpace: models that differ by chance alone, averaged."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier
from algorithms.classifiers.ensembles import (
    AveragedModel,
    BaseLearner,
    Rounds,
    Seed,
    Wrapper,
    resampled_if_needed,
    reseeded,
)
from algorithms.classifiers.meta.boosting import trainer
from algorithms.classifiers.meta.filtered_classifier import FilteredClassifier
from algorithms.classifiers.seeding import RowSeeds
from algorithms.classifiers.trees.random_tree import RandomTree
from algorithms.classifiers.trees.rep_tree import REPTree
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.parallel import parallel_map
from algorithms.data.dataset import Dataset
from algorithms.filters.attributes.remove import Remove
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.step import Step


@dataclass(frozen=True, kw_only=True)
class Committee(Wrapper):
    focuses = ("row",)

    def working(self, data: Dataset, model: AveragedModel, focus: Focus) -> Iterator[Step]:
        return model.row_steps(data, focus)


@dataclass(frozen=True, kw_only=True)
class RandomCommittee(Committee):
    """An ensemble of one randomised learner under different seeds (Dietterich, 2000)."""

    summary = N_("Train a random learner several times with different seeds, and average.")
    help = N_("Every model gets all the rows, so the learner must draw random numbers of its own.")

    seed: Seed = 1
    rounds: Rounds = 10
    classifier: BaseLearner = field(default_factory=RandomTree)

    def check(self, data: Dataset) -> None:
        super().check(data)
        if not self.classifier.seed_setting:
            raise PukekoError(
                Message(
                    "{name} takes no seed, so every model would be the same. Try Bagging.",
                    name=self.classifier.name,
                )
            )

    def train(self, data: Dataset) -> AveragedModel:
        random = RowSeeds(data).random(self.seed)
        rows = resampled_if_needed(self.classifier, data, random)
        learners = [reseeded(self.classifier, random) for _ in range(self.rounds)]
        learn, doing = trainer(self.classifier, rows), Message("Training the models")
        members = parallel_map(lambda learner: learn(learner, rows), learners, doing)
        return AveragedModel(data.header, tuple(members))


@dataclass(frozen=True, kw_only=True)
class RandomSubSpace(Committee):
    """The random subspace method (Ho, 1998)."""

    summary = N_("Train each model on a random part of the attributes, and average.")
    help = N_("Where Bagging draws rows, this draws attributes. It suits wide tables.")

    size: Annotated[
        float,
        Option(
            "-P",
            "subSpaceSize",
            N_("The attributes for each model: a share if below 1, else a number"),
            above=0,
            common=True,
        ),
    ] = 0.5
    seed: Seed = 1
    rounds: Rounds = 10
    classifier: BaseLearner = field(default_factory=REPTree)

    def train(self, data: Dataset) -> AveragedModel:
        rows, doing = replace(data, left_out=()), Message("Training the models")
        members = parallel_map(lambda each: each.train(rows), list(self._learners(rows)), doing)
        return AveragedModel(data.header, tuple(members))

    def _learners(self, data: Dataset) -> Iterator[Classifier]:
        random, order = RowSeeds(data).random(self.seed), np.array(data.inputs, dtype=np.int32)
        count = max(1, math.floor(self.size * (len(order) if self.size < 1 else 1) + 0.5))
        for _ in range(self.rounds):
            seed, order = random.next_int(), random.shuffled(order)
            kept = [*order[:count].tolist(), data.index_of(data.class_attribute.name)]
            numbers = ",".join(str(column + 1) for column in kept)
            keeping = Remove(invert=True, attributes=numbers)
            yield FilteredClassifier(filter=keeping, seed=seed, classifier=self.classifier)
