"""Naive Bayes: multiply the prior by one factor for each attribute."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel, FoldRunner
from algorithms.classifiers.bayes.estimators import (
    Estimator,
    KernelCurves,
    LabelCounts,
    NormalCurves,
)
from algorithms.core.arrays import Floats, Indices, frozen
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.parallel import parallel_map
from algorithms.core.stored import Choice
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter, FittedFilter
from algorithms.schemes.command_line import parse_scheme
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.stats.contingency import TableCounter, Tally
from algorithms.views.base import View
from algorithms.views.step import Step

_BLOCK_CELLS = 1 << 16  # classes times rows: small enough to stay in the processor's cache
_RESCALE_BEYOND = 1e30
_FACTORS_UNCHECKED = 3  # so many, each 1e-75 at least, cannot underflow


class Smoothing(Choice):
    WEKA = "weka", N_("Weka’s: add one to every count")
    NONE = "none", N_("None")
    TEXTBOOK = "textbook", N_("The textbook’s: (n + kp) / (d + k)")


@dataclass(frozen=True, eq=False)
class BayesModel(ClassifierModel, tag="naivebayes/1"):
    prior: LabelCounts  # one column, with a row for each class
    estimators: tuple[Estimator, ...]  # for each input
    bins: FittedFilter | None = None

    @property
    def priors(self) -> Floats:
        return frozen(self.prior.factors(np.arange(len(self.prior.seen), dtype=np.float64))[0])

    def inputs_of(self, data: Dataset) -> Dataset:
        """The rows as the estimators read them."""
        return self.bins.transform(data) if self.bins else data

    def distributions(self, data: Dataset) -> Floats:
        return self.posteriors(self.inputs_of(data), np.arange(len(data), dtype=np.int32))

    def posteriors(self, data: Dataset, rows: Indices) -> Floats:
        order = np.argsort(rows)  # memory is read fastest from start to end
        answers = np.empty((len(rows), len(self.prior.seen)))
        size = max(64, _BLOCK_CELLS // answers.shape[1])
        if any(isinstance(estimator, KernelCurves) for estimator in self.estimators):
            size *= 16  # a kernel sum is dear, and is made once for each distinct value in a block

        def fill(start: int) -> None:
            places = order[start : start + size]
            answers[places] = self._block(data, rows[places].astype(np.intp)).T

        parallel_map(fill, range(0, len(rows), size))
        return answers

    def _block(self, data: Dataset, rows: np.ndarray) -> Floats:
        products = np.repeat(self.priors[:, None], len(rows), axis=1)
        exponents, left = np.zeros(products.shape), len(self.estimators)
        for column, estimator in zip(data.inputs, self.estimators, strict=True):
            estimator.multiply(data.columns[column].take(rows), products, exponents)
            if (left := left - 1) % _FACTORS_UNCHECKED:
                continue
            products *= np.exp(exponents, out=exponents)
            exponents.fill(0)
            largest = products.max(axis=0)
            if largest.min() < 1 / _RESCALE_BEYOND or largest.max() > _RESCALE_BEYOND:
                # By a power of two, which changes no digit.
                products = np.ldexp(products, -np.frexp(largest)[1])
        totals = products.sum(axis=0)
        return np.asarray(products / np.where(totals > 0, totals, 1))

    def text(self) -> str:
        from algorithms.classifiers.bayes.showing import bayes_text

        return bayes_text(self)

    def views(self, data: Dataset) -> list[View]:
        from algorithms.classifiers.bayes.showing import likelihood_views

        return likelihood_views(self, self.inputs_of(data))


@dataclass(frozen=True, kw_only=True)
class NaiveBayes(Classifier):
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
            discretizer = parse_scheme("SupervisedDiscretize")
            assert isinstance(discretizer, Filter)
            bins = discretizer.train(data.labelled())
        counted = bins.transform(data) if bins else data
        model = self._from_tallies(counted, TableCounter(counted).tallies(), slice(None))
        return replace(model, header=data.header, bins=bins)

    def fold_runner(self, data: Dataset) -> FoldRunner:
        if self.discretize:
            return super().fold_runner(data)
        counter = TableCounter(data)

        def run(train: Indices, test: Indices) -> Floats:
            return self._from_tallies(data, counter.tallies(train, test), train).posteriors(
                data, test
            )

        return run

    def working(self, data: Dataset, model: BayesModel, focus: Focus) -> Iterator[Step]:
        from algorithms.classifiers.bayes.working import bayes_steps

        return bayes_steps(self, data, model, focus)

    def _from_tallies(
        self, data: Dataset, tallies: list[Tally], rows: Indices | slice
    ) -> BayesModel:
        if tallies:
            classes = frozen(np.bincount(tallies[0].classes, tallies[0].weights, data.class_count))
        else:
            from algorithms.classifiers.baseline import class_weights

            classes = class_weights(data.take(rows))
        prior = LabelCounts(classes[:, None], float(self.smoothing is Smoothing.WEKA))
        attributes = (data.attributes[column] for column in data.inputs)
        return BayesModel(data.header, prior, tuple(map(self._estimator, attributes, tallies)))

    def _estimator(self, attribute: Attribute, tally: Tally) -> Estimator:
        if attribute.is_nominal:
            labels = len(attribute.labels)
            added = {Smoothing.WEKA: 1.0, Smoothing.TEXTBOOK: self.strength / max(labels, 1)}
            return LabelCounts(tally.by_label(labels), added.get(self.smoothing, 0.0))
        if self.use_kernels:
            return KernelCurves.of(tally)
        return NormalCurves.of(tally, textbook=self.plain_normal)
