"""SimpleKMeans: its options, and a run from the first centres to the model.

`train` fills the missing values, encodes the rows (points.py), chooses the first centres and
iterates (fit.py, or hamerly.py on a large table). model.py prints and draws the centres; the plot
of the rows is every clusterer's, from `clusterers.evaluation.views`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Annotated

import numpy as np

from algorithms.clusterers.base import Clusterer, check_total_weight
from algorithms.clusterers.kmeans.canopy import (
    Canopy,
    CanopyLloyd,
    CanopyModel,
    LeastDensity,
    LooseRadius,
    MostCandidates,
    PruningPeriod,
    TightRadius,
)
from algorithms.clusterers.kmeans.fit import (
    MAX_CLUSTERS,
    CentreCount,
    CentreSeed,
    Lloyd,
    centres_of,
    farthest_rows,
    plus_plus_rows,
    random_rows,
)
from algorithms.clusterers.kmeans.hamerly import k_means_run
from algorithms.clusterers.kmeans.model import ColumnSpread, KMeansModel
from algorithms.clusterers.kmeans.points import EncodedPoints
from algorithms.clusterers.kmeans.working import k_means_steps
from algorithms.core import convergence, progress
from algorithms.core.arrays import Floats, Indices, flagged
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.data.ranges import parse_range
from algorithms.distances.base import Distance
from algorithms.distances.minkowski import EuclideanDistance, NormalizableDistance
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.stats.describe import imputed, typical_values
from algorithms.views.step import Step


class KMeansStart(Choice):
    RANDOM = "0", N_("Random")
    PLUS_PLUS = "1", N_("k-means++")
    CANOPY = "2", N_("Canopy")
    FARTHEST_FIRST = "3", N_("Farthest first")


@dataclass(frozen=True, kw_only=True)
class SimpleKMeans(Clusterer):
    """k-means by Lloyd's algorithm (1982); k-medians under Manhattan distance."""

    summary = N_("k-means: move k centres until each is the mean of the rows nearest to it.")
    help = N_(
        "Each row joins its nearest centre, each centre moves to the mean of its rows, and this "
        "repeats until no row moves. It finds round clusters of similar size, and another seed "
        "can give other clusters. With Manhattan distance a centre is a median."
    )
    focuses = ("step", "row")

    start: Annotated[
        KMeansStart,
        Option("-init", "initializationMethod", N_("How to choose the first centres"), common=True),
    ] = KMeansStart.RANDOM
    within_canopies: Annotated[
        bool,
        Option(
            "-C",
            "reduceNumberOfDistanceCalcsViaCanopies",
            N_("Compare a row only with the centres that share a canopy with it"),
        ),
    ] = False
    most_candidates: MostCandidates = 100
    pruning_period: PruningPeriod = 10_000
    least_density: LeastDensity = 2.0
    loose: LooseRadius = -1.25
    tight: TightRadius = -1.0
    show_deviations: Annotated[
        bool, Option("-V", "displayStdDevs", N_("Show deviations and the counts of labels"))
    ] = False
    keep_missing: Annotated[
        bool,
        Option(
            "-M",
            "dontReplaceMissingValues",
            N_("Leave missing values as they are, instead of using the mean or mode"),
        ),
    ] = False
    clusters: CentreCount = 2
    distance: Annotated[
        Distance,
        Option("-A", "distanceFunction", N_("Euclidean or Manhattan distance"), common=True),
    ] = field(default_factory=EuclideanDistance)
    max_iterations: Annotated[
        int, Option("-I", "maxIterations", N_("The most iterations"), at_least=1)
    ] = 500
    preserve_order: Annotated[
        bool, Option("-O", "preserveInstancesOrder", N_("Add the rows up in the file's order"))
    ] = False
    skip_error: Annotated[
        bool, Option("-fast", "fastDistanceCalc", N_("Leave out the sum of errors"))
    ] = False
    slots: Annotated[
        int, Option("-num-slots", "numExecutionSlots", N_("No effect: every core is used"))
    ] = 1
    seed: CentreSeed = 10
    start_rows: Annotated[
        str,
        Option(
            "-start-rows",
            "startingRows",
            N_("Put the first centres on these rows, such as 1,51,101, whatever numClusters is"),
            own=True,
        ),
    ] = ""
    start_from: Annotated[
        Clusterer | None,
        Option(
            "-start-from",
            "startingClusterer",
            N_("Start from the clusters that this scheme finds, whatever numClusters is"),
            own=True,
        ),
    ] = None

    @property
    def has_given_start(self) -> bool:
        return bool(self.start_rows or self.start_from)

    def check_options(self) -> None:
        distance = self.distance
        if not isinstance(distance, NormalizableDistance) or distance.power not in (1, 2):
            raise PukekoError(
                Message(
                    "SimpleKMeans needs Euclidean or Manhattan distance: "
                    "under any other, the mean or median is not the best centre."
                )
            )
        if self.start_rows and self.start_from:
            raise PukekoError(Message("Give startingRows or startingClusterer, and not both."))

    def check(self, data: Dataset) -> None:
        super().check(data)
        if self.start_from:
            self.start_from.check(data)

    def train(self, data: Dataset) -> KMeansModel:
        check_total_weight(data)
        fills = None if self.keep_missing else typical_values(data)
        assert isinstance(self.distance, NormalizableDistance)
        points = EncodedPoints.of(imputed(data, fills), self.distance)
        canopies = self._canopies(points)
        start, run = self._started(data, points, canopies)
        first, moves = run.centres, []
        for moved in run.steps(self.max_iterations):
            moves.append(moved)
            progress.report(Message("Iteration {number}", number=len(moves)))
        if moves[-1]:  # The last iteration allowed still moved rows.
            convergence.report(
                Message(
                    "SimpleKMeans did not converge: rows were still changing cluster. "
                    "Raise maxIterations (-I)."
                )
            )
        return KMeansModel(
            header=data.header,
            space=points.space,
            fills=fills,
            centres=run.centres,
            start=start,
            first_centres=first,
            overall_centre=_overall_centre(run),
            sizes=run.sizes.copy(),
            moves=np.array(moves, dtype=np.int32),
            errors=None if self.skip_error else run.errors(),
            spreads=tuple(_spreads(run)) if self.show_deviations else (),
            canopy_lines=tuple(self._canopy_lines(canopies, start)) if canopies else (),
        )

    def _canopies(self, points: EncodedPoints) -> CanopyModel | None:
        if not self.within_canopies and self.start is not KMeansStart.CANOPY:
            return None
        shared = (
            "clusters",
            "most_candidates",
            "pruning_period",
            "least_density",
            "loose",
            "tight",
        )
        options = {name: getattr(self, name) for name in (*shared, "seed")}
        return Canopy(**options).train(points.data)

    def _canopy_lines(self, canopies: CanopyModel, start: str) -> Iterator[str]:
        if start == "canopy":
            yield from canopies.lines()
        if self.within_canopies:
            yield "\nReduced number of distance calculations by using canopies."
            yield from (f"Canopy {line}" for line in islice(canopies.lines(), 2))

    def _started(
        self, data: Dataset, points: EncodedPoints, canopies: CanopyModel | None
    ) -> tuple[str, Lloyd]:
        start, first, order = self._first_centres(data, points, canopies)
        if canopies and self.within_canopies:
            return start, CanopyLloyd(points, first, order, canopies)
        return start, k_means_run(points, first, order)

    def _first_centres(
        self, data: Dataset, points: EncodedPoints, canopies: CanopyModel | None
    ) -> tuple[str, Floats, Indices]:
        """Weka's name for the method, the centres, and the order for adding the rows up."""
        order = np.arange(len(data), dtype=np.int32)
        if self.start_from:
            groups = self.start_from.train(data).training_clusters(data)
            return f"from {self.start_from.name}", _group_centres(points, groups), order
        if self.start_rows.strip(" ,，"):
            name, rows = "chosen rows", parse_range(self.start_rows, len(data))[:MAX_CLUSTERS]
        elif canopies and self.start is KMeansStart.CANOPY:
            return "canopy", canopies.centres, order
        elif self.start is KMeansStart.PLUS_PLUS:
            name, rows = "k-means++", plus_plus_rows(points, self.clusters, self.seed)
        elif self.start is KMeansStart.FARTHEST_FIRST:
            name, rows = "farthest first", farthest_rows(points, self.clusters, self.seed)[0]
        else:
            name, (rows, drawn) = "random", random_rows(points.data, self.clusters, self.seed)
            order = order if self.preserve_order else drawn
        return name, points.values(rows), order

    def working(self, data: Dataset, model: KMeansModel, focus: Focus) -> Iterator[Step]:
        points = model.points(data)
        return k_means_steps(
            data, self._started(data, points, self._canopies(points))[1], model, focus
        )


def _group_centres(points: EncodedPoints, groups: Indices) -> Floats:
    members = flagged((groups >= 0) & (points.data.weights > 0))
    if not len(members):
        raise PukekoError(Message("The starting clusterer found no clusters."))
    used = np.unique(groups[members])
    return centres_of(points, np.searchsorted(used, groups).astype(np.int32), len(used), members)[1]


def _overall_centre(run: Lloyd) -> Floats:
    if run.uses_medians:
        return centres_of(run.points, np.zeros_like(run.clusters), 1, run.order)[1][:, 0]
    return run.points.centroid_sums.centres(run.sums.sum(axis=0, keepdims=True))[:, 0]


def _spreads(run: Lloyd) -> Iterator[ColumnSpread]:
    """What -V prints for each attribute."""
    data, centroid_sums = run.points.data, run.points.centroid_sums
    for column, values in enumerate(data.columns):
        if centroid_sums.numeric[column]:
            whole = _deviations(values, data.weights, np.zeros_like(run.clusters), 1)
            each = _deviations(values, data.weights, run.clusters, len(run.sums))
            yield ColumnSpread(np.concatenate([whole, each]), None)
        else:
            counts = centroid_sums.label_counts(run.sums, column)
            yield ColumnSpread(None, np.vstack([counts.sum(axis=0), counts]))


def _deviations(values: Floats, weights: Floats, clusters: Indices, count: int) -> Floats:
    known = ~np.isnan(values)
    values, weights, clusters = values[known], weights[known], clusters[known]
    totals = np.bincount(clusters, weights, count)
    with np.errstate(all="ignore"):
        means = np.bincount(clusters, values * weights, count) / totals
        squares = np.bincount(clusters, (values - means[clusters]) ** 2 * weights, count)
        return np.where(totals > 1, np.sqrt(squares / (totals - 1)), np.nan)
