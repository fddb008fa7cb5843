"""RegressionByDiscretization: cut a numeric class into bins, and classify."""

from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from algorithms.classifiers.ensembles import BaseLearner, OuterModel, Wrapper, with_target
from algorithms.classifiers.functions.encoding import check_magnitudes
from algorithms.classifiers.trees.j48 import J48
from algorithms.core.arrays import Floats, distinct, divided
from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.filters.discretize.bins import BinCount, bins_of
from algorithms.filters.discretize.unsupervised import Discretize
from algorithms.schemes.accepts import ANYTHING, NUMERIC, Accepts
from algorithms.schemes.command_line import describe_scheme
from algorithms.schemes.options import Option
from algorithms.stats.describe import KnownValues


@dataclass(frozen=True, eq=False)
class BinnedRegression(OuterModel, tag="regressionbydiscretization/1"):
    learner: str
    cuts: Floats
    means: Floats  # of the class in each bin
    targets: Floats  # the training values, ascending, if it predicts their median; else none

    def seen(self, data: Dataset) -> Dataset:
        return with_target(
            data, bins_of(data.target, self.cuts), self.inner.header.class_attribute.labels
        )

    def distributions(self, data: Dataset) -> Floats:
        shares = super().distributions(data)
        answers = self._medians(shares) if len(self.targets) else shares @ self.means
        totals = 1.0 if len(self.targets) else shares.sum(axis=1)
        return divided(answers, np.where(shares.any(axis=1), totals, 0), np.nan)[:, None]

    def text(self) -> str:
        return (
            "Regression by discretization\n\n"
            f"Class attribute discretized into {len(self.means)} values\n\n"
            f"Classifier spec: {self.learner}\n{self.inner.text()}"
        )

    def _medians(self, shares: Floats) -> Floats:
        """Of the training values, where each bin's share is divided among those in it."""
        sizes = np.bincount(
            bins_of(self.targets, self.cuts).astype(np.intp), minlength=len(self.means)
        )
        shares, rows = shares * (sizes > 0), np.arange(len(shares))
        below = shares.cumsum(axis=1)
        halves = below[:, -1] / 2
        bins = (below >= halves[:, None]).argmax(axis=1)
        beyond = divided(below[rows, bins] - halves, shares[rows, bins]) * sizes[bins]
        places = sizes.cumsum()[bins] - 1 - np.minimum(beyond.astype(np.intp), sizes[bins] - 1)
        return np.asarray(self.targets[places.clip(0, len(self.targets) - 1)])


@dataclass(frozen=True, kw_only=True)
class RegressionByDiscretization(Wrapper):
    """Regression by classifying a discretized class (Frank and Bouckaert, 2009)."""

    summary = N_("Predict a number with a classifier, by cutting the class into bins.")
    help = N_("The prediction is the mean class of each bin, weighted by the bin’s probability.")
    accepts = Accepts(inputs=ANYTHING, target=NUMERIC, weights=False)
    ignored_flags = {"-K": 1}

    bins: BinCount = 10
    drop_empty: Annotated[
        bool, Option("-E", "deleteEmptyBins", N_("Drop the bins that have no rows"))
    ] = False
    absolute: Annotated[
        bool, Option("-A", "minimizeAbsoluteError", N_("Predict the median, not the mean"))
    ] = False
    equal_frequency: Annotated[
        bool,
        Option(
            "-F",
            "useEqualFrequency",
            N_("Give the bins about as many rows each, not the same width"),
        ),
    ] = False
    classifier: BaseLearner = field(default_factory=J48)

    @property
    def may_differ_from_weka(self) -> bool:
        """Weka counts an empty bin's mean as 0. J48, the default, gives such a bin no share."""
        return self.absolute or not (self.drop_empty or self.classifier == J48())

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_magnitudes(self.name, data, ())

    def like_member_rows(self, data: Dataset) -> Dataset:
        labels = [str(place) for place in range(self.bins)]
        return with_target(data, np.where(np.isnan(data.target), np.nan, 0), labels)

    def train(self, data: Dataset) -> BinnedRegression:
        rows, column = data.labelled(), data.index_of(data.class_attribute.name)
        cutter = Discretize(bins=self.bins, equal_frequency=self.equal_frequency)
        binning = cutter.binning(rows, column, cutter.cuts(KnownValues.of(rows, column)))
        cuts, labels = binning.cuts, binning.labels
        if self.drop_empty and len(rows):
            used = distinct(bins_of(rows.target, cuts).astype(np.intp))
            cuts, labels = cuts[used[:-1]], tuple(labels[place] for place in used)
        codes = bins_of(rows.target, cuts)
        bins = codes.astype(np.intp)
        totals = [np.bincount(bins, each, len(labels)) for each in (rows.target, rows.weights)]
        sums, sizes = np.array(totals, dtype=np.float64)
        # A learner that smooths gives an empty bin a share, so its mean is the middle of the bin.
        ends = np.concatenate([cuts[:1], cuts, cuts[-1:]]) if len(cuts) else np.zeros(2)
        means = np.where(sizes > 0, divided(sums, sizes), ends[:-1] / 2 + ends[1:] / 2)
        inner = self.classifier.train(with_target(rows, codes, labels))
        targets = np.sort(rows.target) if self.absolute else np.empty(0)
        learner = describe_scheme(self.classifier)
        return BinnedRegression(data.header, inner, learner, cuts, means, targets)
