"""EM."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.clusterers.base import Clusterer, check_total_weight, extremes
from algorithms.clusterers.em.features import Features
from algorithms.clusterers.em.fit import (
    DEFAULT_MIN_DEVIATION,
    MinDeviation,
    Mixture,
    expectation,
    from_k_means,
    iterations,
    spread_evenly,
    typed_guess,
)
from algorithms.clusterers.em.model import EMModel
from algorithms.clusterers.em.working import em_steps
from algorithms.core import convergence, progress
from algorithms.core.arrays import Floats
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.parallel import parallel_map
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import Fold, cut_folds
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.options import Option, Role
from algorithms.schemes.scheme import Focus
from algorithms.stats.describe import imputed, typical_values
from algorithms.views.step import Step

MAX_CLUSTERS = 1_000
_FEWEST_ROWS_TO_CHOOSE = 10
_THREADS_FROM = 100_000  # cells; on fewer, threads only wait for one another


@dataclass(frozen=True, kw_only=True)
class EM(Clusterer):
    """Expectation maximisation of a mixture (Dempster, Laird and Rubin, 1977)."""

    summary = N_(
        "Fit a mixture of distributions, in which each row belongs partly to each cluster."
    )
    help = N_(
        "Within a cluster, each number is normal and the attributes are independent. The E step "
        "finds each row's memberships and the M step refits the clusters to them, until the "
        "likelihood stops rising. Cross-validation can choose the number of clusters."
    )
    focuses = ("step",)
    ignored_flags = {"-V": 0}

    max_iterations: Annotated[
        int, Option("-I", "maxIterations", N_("The most iterations"), at_least=1)
    ] = 100
    clusters: Annotated[
        int,
        Option(
            "-N",
            "numClusters",
            N_("The number of clusters, or -1 to choose it by cross-validation"),
            at_least=-1,
            at_most=MAX_CLUSTERS,
            common=True,
        ),
    ] = -1
    folds: Annotated[
        int,
        Option("-X", "numFolds", N_("The folds for choosing the number of clusters"), at_least=2),
    ] = 10
    max_clusters: Annotated[
        int,
        Option(
            "-max",
            "maximumNumberOfClusters",
            N_("The most clusters to try, or -1 for no limit"),
            at_least=-1,
        ),
    ] = -1
    cluster_gain: Annotated[
        float,
        Option(
            "-ll-cv",
            "minLogLikelihoodImprovementCV",
            N_("The gain in log likelihood that one more cluster must bring"),
            at_least=0,
        ),
    ] = 1e-6
    iteration_gain: Annotated[
        float,
        Option(
            "-ll-iter",
            "minLogLikelihoodImprovementIterating",
            N_("Stop when an iteration gains less log likelihood than this"),
            at_least=0,
        ),
    ] = 1e-6
    min_deviation: MinDeviation = DEFAULT_MIN_DEVIATION
    k_means_runs: Annotated[
        int,
        Option(
            "-K",
            "numKMeansRuns",
            N_("Start from the best of this many k-means runs; 0 spreads the clusters evenly"),
            at_least=0,
            at_most=1_000,
        ),
    ] = 10
    by_cluster: Annotated[
        bool, Option("-O", "displayModelInOldFormat", N_("Print one cluster after another"))
    ] = False
    seed: Annotated[
        int, Option("-S", "seed", N_("The seed for the k-means runs and the folds"), common=True)
    ] = 100
    guess: Annotated[
        str,
        Option(
            "-guess",
            "firstGuess",
            N_("For one numeric attribute, start from these clusters: mean, deviation, prior; …"),
            role=Role.LINES,
            own=True,
        ),
    ] = ""

    @property
    def has_given_start(self) -> bool:
        return bool(self.guess)

    def check_options(self) -> None:
        if self.clusters == 0:
            raise PukekoError(Message("numClusters (-N) must be at least 1, or -1 to choose it."))
        if self.guess:
            typed_guess(self.guess)

    def check(self, data: Dataset) -> None:
        super().check(data)
        if self.guess and [data.attributes[i].is_numeric for i in data.inputs] != [True]:
            raise Refusal(
                Message("A first guess is for one numeric attribute. Ignore all the others.")
            )

    def train(self, data: Dataset) -> EMModel:
        extremes(data)
        check_total_weight(data)
        fills, cv_likelihoods, count = typical_values(data), None, self.clusters
        filled = imputed(data, fills)
        if count < 0 and not self.guess:
            with convergence.during(Message("While choosing the number of clusters")):
                count, cv_likelihoods = self._choose_count(filled)
        likelihoods: list[float] = []
        for step, (mixture, likelihood) in enumerate(self.history(Features(filled), count)):
            progress.report(Message("Iteration {number}", number=step))
            last = mixture
            likelihoods.append(likelihood)
        return EMModel(
            data.header, fills, last, np.array(likelihoods), cv_likelihoods, count, self.by_cluster
        )

    def history(self, features: Features, count: int) -> Iterator[tuple[Mixture, float]]:
        """The first guess and then each iteration's mixture, with its log likelihood."""
        floor = self.min_deviation
        if self.guess:
            first = typed_guess(self.guess)
        elif self.k_means_runs:
            first = from_k_means(features, count, self.k_means_runs, self.seed, floor)
        else:
            first = spread_evenly(features, count, floor)
        with np.errstate(all="ignore"):
            yield from iterations(first, features, self.max_iterations, self.iteration_gain, floor)

    def working(self, data: Dataset, model: EMModel, focus: Focus) -> Iterator[Step]:
        features = Features(imputed(data, model.fills))
        return em_steps(self.history(features, model.requested_count), features, model, focus)

    def _choose_count(self, data: Dataset) -> tuple[int, Floats]:
        """The last number of clusters that improved the held-out likelihood, and every score."""
        data = data.take(data.weights > 0) if data.is_weighted else data
        if len(data) < _FEWEST_ROWS_TO_CHOOSE:
            return 1, np.empty(0)
        random = JavaRandom(self.seed)
        cut = cut_folds(random.permutation(len(data)), min(self.folds, len(data)))
        folds = [Fold(random.shuffled(train), test) for train, test in cut]
        most = min(
            len(folds[0].train), self.max_clusters if self.max_clusters > 0 else MAX_CLUSTERS
        )
        scores, best = [], -math.inf
        for count in range(1, most + 1):
            scores.append(self._held_out(data, folds, count))
            if not scores[-1] - best > self.cluster_gain:
                return max(count - 1, 1), np.array(scores)
            best = scores[-1]
        return most, np.array(scores)

    def _held_out(self, data: Dataset, folds: list[Fold], count: int) -> float:
        def score(fold: Fold) -> float:
            training = Features(data.take(fold.train))
            *_, (mixture, _likelihood) = self.history(training, count)
            with np.errstate(all="ignore"):
                return expectation(mixture, Features(data.take(fold.test), training.origins))[0]

        doing = Message("Trying {count} clusters", count=count)
        if len(data) * len(data.columns) >= _THREADS_FROM:
            return sum(parallel_map(score, folds, doing)) / len(folds)
        progress.report(doing)
        return sum(map(score, folds)) / len(folds)
