"""XMeans: k-means that splits its clusters while the Bayesian information criterion rises."""

import math
from dataclasses import dataclass, field, replace
from typing import Annotated

import numpy as np

from algorithms.clusterers.base import Clusterer
from algorithms.clusterers.kmeans.fit import CentreSeed, Lloyd, plus_plus_rows
from algorithms.clusterers.kmeans.hamerly import k_means_run
from algorithms.clusterers.kmeans.model import CentreModel, centre_table
from algorithms.clusterers.kmeans.points import EncodedPoints
from algorithms.core import progress
from algorithms.core.arrays import Floats, flagged
from algorithms.core.formats import rounded
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.distances.base import Distance, measurable
from algorithms.distances.minkowski import EuclideanDistance
from algorithms.schemes.accepts import NUMERIC, Accepts
from algorithms.schemes.options import Option
from algorithms.stats.describe import imputed, typical_values
from algorithms.views.base import View
from algorithms.views.plot import Axis, Guide, Line, Plot
from algorithms.views.step import NamedValue

_MOST_CLUSTERS = 1_000
_LEAST_VARIANCE = 1e-12  # so that clusters of copies have a finite score


@dataclass(frozen=True, eq=False)
class XMeansModel(CentreModel, tag="xmeans/1"):
    distortion: float  # the sum of squared distances to the centres
    counts: Floats  # of clusters, at the start and after each round
    scores: Floats  # the BIC of each of those

    def figures(self) -> list[NamedValue]:
        return [
            NamedValue(Message("Sum of squared errors"), self.distortion),
            NamedValue("BIC", float(self.scores.max())),
        ]

    def views(self, data: Dataset) -> list[View]:
        layers = Line(self.counts, self.scores, dots=True, colour=0), Guide(x=self.cluster_count)
        return [
            replace(centre_table(Message("Centres"), self.header, self.centres), opens_rows=True),
            Plot("BIC", Axis(Message("Clusters")), Axis("BIC"), layers),
        ]

    def text(self) -> str:
        lines = ["XMeans", "======", f"Iterations performed: {len(self.counts) - 1}", ""]
        lines += [f"Cluster centers: {self.cluster_count} centers", ""]
        for number, centre in enumerate(self.centres.T):
            lines += [f"Cluster {number}", "\t" + " ".join(rounded(value, 6) for value in centre)]
        lines += ["", f"Distortion: {rounded(self.distortion, 6)}"]
        lines += [f"BIC-Value : {rounded(self.scores.max(), 6)}", ""]
        differs = Message("The figures of {names} may differ from Weka’s.", names="XMeans")
        return "\n".join([*lines, str(differs), ""])


@dataclass(frozen=True, kw_only=True)
class XMeans(Clusterer):
    """X-means (Pelleg and Moore, 2000)."""

    summary = N_("k-means that chooses k, by splitting clusters while that fits the data better.")
    help = N_(
        "Each round tries every cluster as two, and keeps the splits that raise the Bayesian "
        "information criterion (BIC): the likelihood, less a price for each parameter. The "
        "round with the highest BIC is the answer."
    )
    accepts = Accepts(inputs=NUMERIC, min_inputs=1, weights=False)
    ignored_flags = {"-B": 1, "-K": 1, "-U": 1, "-use-kdtree": 0}

    fewest: Annotated[
        int,
        Option("-L", "minNumClusters", N_("The fewest clusters"), at_least=1, common=True),
    ] = 2
    most: Annotated[
        int,
        Option(
            "-H",
            "maxNumClusters",
            N_("The most clusters"),
            at_least=1,
            at_most=_MOST_CLUSTERS,
            common=True,
        ),
    ] = 4
    rounds: Annotated[
        int, Option("-I", "maxIterations", N_("The most rounds of splitting"), at_least=1)
    ] = 20
    iterations: Annotated[
        int, Option("-M", "maxKMeans", N_("The most iterations of k-means on all rows"), at_least=1)
    ] = 1_000
    split_iterations: Annotated[
        int,
        Option(
            "-J", "maxKMeansForChildren", N_("The most iterations in trying a split"), at_least=1
        ),
    ] = 1_000
    forced_share: Annotated[
        float,
        Option(
            "-C",
            "cutOffFactor",
            N_("The share of the clusters to split in a round where no split pays"),
            at_least=0,
            at_most=1,
        ),
    ] = 0.5
    distance: Annotated[Distance, Option("-D", "distanceF", N_("The distance between rows"))] = (
        field(default_factory=EuclideanDistance)
    )
    seed: CentreSeed = 10

    def check_options(self) -> None:
        if self.fewest > self.most:
            raise PukekoError(Message("minNumClusters cannot be above maxNumClusters."))
        if not isinstance(self.distance, EuclideanDistance):
            raise PukekoError(Message("XMeans needs Euclidean distance, on which its BIC rests."))

    def check(self, data: Dataset) -> None:
        super().check(data)
        measurable(data, data.inputs)

    def train(self, data: Dataset) -> XMeansModel:
        assert isinstance(self.distance, EuclideanDistance)
        fills = typical_values(data)
        points = EncodedPoints.of(imputed(data, fills), self.distance)
        centres = points.values(plus_plus_rows(points, self.fewest, self.seed))
        tried = []
        for number in range(self.rounds + 1):
            progress.report(Message("Iteration {number}", number=number + 1))
            run = _k_means(points, centres, self.iterations)
            tried.append((bic(run), run.centres, run.error()))
            if number == self.rounds or (centres := self._split(run)).shape == run.centres.shape:
                break
        _score, best, distortion = max(tried, key=lambda each: each[0])
        counts = np.array([each[1].shape[1] for each in tried], dtype=np.float64)
        scores = np.array([each[0] for each in tried])
        return XMeansModel(data.header, points.space, fills, best, distortion, counts, scores)

    def _split(self, run: Lloyd) -> Floats:
        """The centres, with two in the place of each whose split is among the best."""
        centres = [run.centres[:, [cluster]] for cluster in range(len(run.sizes))]
        splits = []
        for cluster in range(len(centres) if len(centres) < self.most else 0):
            rows = run.points.data.take(flagged(run.clusters == cluster))
            part = EncodedPoints(rows, run.points.space)
            if len(rows) > 2 and len(seeds := plus_plus_rows(part, 2, self.seed)) == 2:
                halves = _k_means(part, part.values(seeds), self.split_iterations)
                gain = bic(halves) - bic(_k_means(part, centres[cluster], 1))
                splits.append((gain, cluster, halves.centres))
        splits.sort(key=lambda split: -split[0])
        wanted = sum(split[0] > 0 for split in splits) or int(self.forced_share * len(centres))
        for _gain, cluster, halves_centres in splits[: min(wanted, self.most - len(centres))]:
            centres[cluster] = halves_centres
        return np.hstack(centres)


def _k_means(points: EncodedPoints, centres: Floats, iterations: int) -> Lloyd:
    return k_means_run(points, centres, np.arange(len(points.data), dtype=np.int32)).run(iterations)


def bic(run: Lloyd) -> float:
    """Of round normal clusters that share one variance. Higher is better."""
    sizes, dimensions = run.sizes, max(len(run.points.columns), 1)
    rows, clusters = float(sizes.sum()), len(sizes)
    freedom = dimensions * max(rows - clusters, 1)
    variance = max(run.error() / freedom, _LEAST_VARIANCE)
    likelihood = float(sizes @ np.log(sizes / rows)) - freedom / 2
    likelihood -= rows * dimensions / 2 * math.log(2 * math.pi * variance)
    return likelihood - clusters * (dimensions + 1) / 2 * math.log(rows)
