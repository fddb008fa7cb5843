"""Naive Bayes: multiply the prior by one factor for each attribute."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, FoldRunner
from algorithms.classifiers.bayes.naive_bayes.model import (
    BayesModel,
    DiscreteEstimator,
    Estimator,
    KernelEstimator,
    NormalEstimator,
)
from algorithms.classifiers.bayes.naive_bayes.working import (
    comparison_step,
    prediction_steps,
    prior_figures,
    training_steps,
)
from algorithms.classifiers.rules.zero_r import class_weights
from algorithms.core.arrays import Floats, Indices, frozen
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.stored import Choice
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.stats.contingency import TableCounter, Tally
from algorithms.views.step import Step


class Smoothing(Choice):
    WEKA = "weka", N_("Weka’s: add one to every count")
    NONE = "none", N_("None")
    TEXTBOOK = "textbook", N_("The textbook’s: (n + kp) / (d + k)")


@dataclass(frozen=True, kw_only=True)
class NaiveBayes(Classifier):
    """Naive Bayes, with a normal or a kernel density for numbers (John and Langley, 1995)."""

    summary = N_("Naive Bayes: weigh the evidence of each attribute on its own.")
    help = N_(
        "The probability of a class is its prior times, for each attribute, the probability of "
        "the row’s value in that class. Numbers follow a normal curve. A missing value is skipped."
    )
    focuses = ("row",)
    ignored_flags = {"-O": 0}

    use_kernels: Annotated[
        bool,
        Option("-K", "useKernelEstimator", N_("Model numbers by kernels, not one normal curve")),
    ] = False
    discretize: Annotated[
        bool,
        Option("-D", "useSupervisedDiscretization", N_("Cut numbers into intervals by the class")),
    ] = False
    smoothing: Annotated[
        Smoothing,
        Option(
            "-smoothing",
            "smoothing",
            N_("How to keep a zero count from ruling a class out"),
            common=True,
            own=True,
        ),
    ] = Smoothing.WEKA
    strength: Annotated[
        float,
        Option(
            "-smoothing-k",
            "smoothingK",
            N_("The k of the textbook’s smoothing; p is 1 over the number of values"),
            at_least=0,
            own=True,
        ),
    ] = 1.0
    plain_normal: Annotated[
        bool,
        Option(
            "-plain-normal",
            "plainNormal",
            N_("Use the textbook’s normal density: sample deviation, and no rounding"),
            own=True,
        ),
    ] = False

    def check_options(self) -> None:
        if self.use_kernels + self.discretize + self.plain_normal > 1:
            raise PukekoError(Message("Choose one way to treat numbers: -K, -D or -plain-normal."))

    def train(self, data: Dataset) -> BayesModel:
        bins = None
        if self.discretize:
            from algorithms.filters.discretize.supervised import SupervisedDiscretize

            bins = SupervisedDiscretize().train(data.labelled())
        counted = bins.transform(data) if bins else data
        model = self._from_tallies(counted, TableCounter.of(counted).tallies(), slice(None))
        return replace(model, header=data.header, bins=bins)

    def fold_runner(self, data: Dataset) -> FoldRunner:
        if self.discretize:
            return super().fold_runner(data)
        counter = TableCounter.of(data)

        def run(train: Indices, test: Indices) -> Floats:
            model = self._from_tallies(data, counter.tallies(train, test), train)
            return model.posteriors(data, test)

        return run

    def working(self, data: Dataset, model: BayesModel, focus: Focus) -> Iterator[Step]:
        priors = prior_figures(model)
        if focus.row is None:
            yield from training_steps(model, data, priors)
        # The textbook's settings are shown beside Weka's, or Weka's beside any other.
        if self.smoothing is Smoothing.WEKA:
            plain = not (self.use_kernels or self.discretize)
            textbook = replace(self, smoothing=Smoothing.NONE, plain_normal=plain).train(data)
            weka = model
        else:
            textbook = model
            weka = replace(self, smoothing=Smoothing.WEKA, plain_normal=False).train(data)
        k = self.strength if self.smoothing is Smoothing.TEXTBOOK else None
        for number, row in focus.rows(data):
            yield from prediction_steps(model, priors, k, number, row)
            yield comparison_step(textbook, weka, row)

    def _from_tallies(
        self, data: Dataset, tallies: list[Tally], rows: Indices | slice
    ) -> BayesModel:
        if tallies:
            classes = frozen(np.bincount(tallies[0].classes, tallies[0].weights, data.class_count))
        else:
            classes = class_weights(data.take(rows))
        prior = DiscreteEstimator(classes[:, None], float(self.smoothing is Smoothing.WEKA))
        attributes = (data.attributes[column] for column in data.inputs)
        return BayesModel(data.header, prior, tuple(map(self._estimator, attributes, tallies)))

    def _estimator(self, attribute: Attribute, tally: Tally) -> Estimator:
        if attribute.is_nominal:
            labels = len(attribute.labels)
            added = {Smoothing.WEKA: 1.0, Smoothing.TEXTBOOK: self.strength / max(labels, 1)}
            return DiscreteEstimator(tally.by_label(labels), added.get(self.smoothing, 0.0))
        if self.use_kernels:
            return KernelEstimator.of(tally)
        return NormalEstimator.of(tally, textbook=self.plain_normal)
