"""Wrappers that fit a learner to its data: to weighted rows, or to another file's columns."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated

from algorithms.classifiers.base import Classifier
from algorithms.classifiers.ensembles import (
    BaseLearner,
    OuterModel,
    Seed,
    Wrapper,
    inner_steps,
    resampled,
    resampled_if_needed,
    takes_weights,
)
from algorithms.classifiers.rules.zero_r import ZeroR
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.schemes.command_line import describe_scheme
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.step import Step


@dataclass(frozen=True, eq=False)
class AdaptedModel(OuterModel, tag="inputmappedclassifier/1"):
    heading: str

    def text(self) -> str:
        return f"{self.heading}\n\n{self.inner.text()}"


@dataclass(frozen=True, kw_only=True)
class Adapter(Wrapper):
    focuses = ("node", "row")

    @property
    def heading(self) -> str:
        return f"{self.name}:"

    def member_rows(self, data: Dataset) -> Dataset:
        return data

    def train(self, data: Dataset) -> AdaptedModel:
        return AdaptedModel(
            data.header, self.classifier.train(self.member_rows(data)), self.heading
        )

    def working(self, data: Dataset, model: AdaptedModel, focus: Focus) -> Iterator[Step]:
        return inner_steps(self.classifier, self.member_rows(data), model, data, focus)


@dataclass(frozen=True, kw_only=True)
class WeightedInstancesHandlerWrapper(Adapter):
    """Resampling by weight, for a learner that takes no weights."""

    summary = N_("Let any learner take weighted rows, by drawing the rows by weight.")
    help = N_("A learner that takes weights itself gets the rows as they are.")

    force: Annotated[
        bool,
        Option(
            "-force-resample-with-weights",
            "forceResampleWithWeights",
            N_("Draw the rows even for a learner that takes weights"),
        ),
    ] = False
    seed: Seed = 1
    classifier: BaseLearner = field(default_factory=ZeroR)

    @property
    def heading(self) -> str:
        return (
            f"{self.name}\n{'=' * len(self.name)}\n\n"
            f"Force resample with weights: {str(self.force).lower()}\nBase classifier:\n"
            f"- command-line: {describe_scheme(self.classifier)}\n"
            f"- handles instance weights: {str(takes_weights(self.classifier)).lower()}"
        )

    def member_rows(self, data: Dataset) -> Dataset:
        random = JavaRandom(self.seed)
        if self.force:
            return resampled(data, random)
        return resampled_if_needed(self.classifier, data, random)


@dataclass(frozen=True, kw_only=True)
class InputMappedClassifier(Adapter):
    """Weka's wrapper for a test file with other columns. Pukeko matches them for every learner."""

    summary = N_("Match a test file’s columns and labels by name, as Pukeko does anyway.")
    help = N_(
        "It is here for handouts that name it. Letter case and spacing never matter, and the "
        "result lists whatever could not be matched."
    )
    ignored_flags = {"-I": 0, "-M": 0, "-trim": 0}

    classifier: BaseLearner = field(default_factory=ZeroR)

    @property
    def passes_rows_to(self) -> tuple[Classifier, ...]:
        return (self.classifier,)
