"""EM's two steps on a mixture with independent attributes, and its first mixture."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, TypeAlias

import numpy as np

from algorithms.clusterers.base import check_label_counts
from algorithms.clusterers.em.features import FeatureBlock, Features, label_widths
from algorithms.clusterers.kmeans.fit import random_rows
from algorithms.clusterers.kmeans.hamerly import is_large, k_means_run
from algorithms.clusterers.kmeans.points import EncodedPoints
from algorithms.core import convergence
from algorithms.core.arrays import Floats, Indices
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.parallel import parallel_map
from algorithms.core.stored import Stored
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.distances.minkowski import EuclideanDistance
from algorithms.schemes.options import Option

DEFAULT_MIN_DEVIATION = 1e-6
MAX_COUNTS = 20_000_000  # clusters times labels

_LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)
# A mean this many deviations from the column's would lose digits if its square were multiplied out.
_FAR_DEVIATIONS = 100.0
_ROUNDING = 1e-14  # of a likelihood: a smaller fall is only noise
_LEAST_EXPONENT = -600.0  # keeps memberships above 0, and clear of slow denormal numbers

MinDeviation: TypeAlias = Annotated[
    float,
    Option("-M", "minStdDev", N_("The least standard deviation"), at_least=1e-100, at_most=1e100),
]

# Yields each block with its memberships, clusters by rows. It may be asked more than once.
Memberships: TypeAlias = Callable[[], Iterator[tuple[FeatureBlock, Floats]]]
_K_MEANS_MAX_ITERATIONS = 500
_DRAWS_SKIPPED = 10


@dataclass(frozen=True, eq=False)
class Mixture(Stored, tag="em.mixture/1"):
    priors: Floats
    means: Floats  # clusters by numeric attributes
    deviations: Floats
    counts: Floats  # clusters by slots, each with 1 added

    def parameters(self, header: Dataset) -> Iterator[tuple[Attribute, Floats]]:
        """For each attribute, clusters by its mean and deviation, or by its labels' counts."""
        normals = zip(self.means.T, self.deviations.T, strict=True)
        counts = iter(np.split(self.counts, np.cumsum(label_widths(header)), axis=1))
        for attribute in header.attributes:
            yield attribute, next(counts) if attribute.is_nominal else np.array(next(normals)).T


def iterations(
    mixture: Mixture, features: Features, limit: int, gain: float, min_deviation: float
) -> Iterator[tuple[Mixture, float]]:
    """The first mixture and each later one that is kept, with its likelihood."""
    before = -math.inf
    for step in range(limit + 1):
        likelihood, sums = expectation(mixture, features)
        # Weka keeps the last step that the limit allows without looking at it.
        if likelihood < before - _ROUNDING * abs(before) and step < limit:
            return
        yield mixture, likelihood
        if not likelihood - before >= gain:
            return
        mixture, before = sums.mixture(min_deviation), likelihood
    convergence.report(
        Message("EM did not converge: the likelihood was still rising. Raise maxIterations (-I).")
    )


class SufficientStatistics:
    """Each cluster's weighted sums of the features."""

    def __init__(self, features: Features, count: int, memberships: Memberships) -> None:
        check_label_counts(count, len(features.slot_attributes), MAX_COUNTS)
        self.features, self._memberships = features, memberships
        self._sums = np.zeros((count, 1 + 2 * len(features.numeric) + len(features.one_hot)))
        self._looked_up = np.zeros((count, len(features.slot_attributes)))
        for block, shares in self._weighted():
            self._sums += shares @ block.matrix.T
            for slots in block.looked_up:
                for counts, weights in zip(self._looked_up, shares, strict=True):
                    np.add.at(counts, slots, weights)

    @classmethod
    def of_clusters(
        cls, features: Features, clusters: Indices, count: int
    ) -> "SufficientStatistics":
        def memberships() -> Iterator[tuple[FeatureBlock, Floats]]:
            for block in features.blocks:
                yield block, (clusters[block.rows] == np.arange(count)[:, None]).astype(np.float64)

        return cls(features, count, memberships)

    def _weighted(self) -> Iterator[tuple[FeatureBlock, Floats]]:
        data = self.features.data
        for block, shares in self._memberships():
            yield block, shares * data.weights[block.rows] if data.is_weighted else shares

    @property
    def weights(self) -> Floats:
        return self._sums[:, 0]

    def counts(self) -> Floats:
        counts = 1 + self._looked_up
        counts[:, self.features.one_hot] += self._sums[:, 1 + 2 * len(self.features.numeric) :]
        return counts

    def moments(self) -> tuple[Floats, Floats]:
        """The means and the variances, by the weight and not by one less."""
        count, weights = len(self.features.numeric), self._sums[:, :1]
        averages = self._sums[:, 1 : 1 + 2 * count] / np.where(weights > 0, weights, 1)
        offsets, squares = averages[:, :count], averages[:, count:]
        variances = squares - offsets * offsets
        clusters, places = np.nonzero(variances * _FAR_DEVIATIONS**4 < squares)
        if len(clusters):
            # The subtraction has left few digits, so measure from these means themselves.
            first, second = np.zeros((2, len(clusters)))
            for block, shares in self._weighted():
                gaps = block.matrix[1 + places] - offsets[clusters, places, None]
                weighted = shares[clusters] * gaps / weights[clusters]
                first += weighted.sum(axis=1)
                second += (weighted * gaps).sum(axis=1)
            variances[clusters, places] = np.maximum(second - first * first, 0)
        return self.features.origins + offsets, variances

    def mixture(self, min_deviation: float) -> Mixture:
        """The M step."""
        means, variances = self.moments()
        deviations = floored_deviations(np.sqrt(variances), self.features, min_deviation)
        return Mixture(self.weights / self.weights.sum(), means, deviations, self.counts())


def floored_deviations(deviations: Floats, features: Features, min_deviation: float) -> Floats:
    """Weka gives a collapsed cluster the whole column's deviation, unless minStdDev is raised."""
    if min_deviation > DEFAULT_MIN_DEVIATION:
        return np.maximum(deviations, min_deviation)
    return np.where(
        deviations > min_deviation, deviations, np.maximum(features.deviations, min_deviation)
    )


def log_joints(mixture: Mixture, features: Features) -> Iterator[tuple[FeatureBlock, Floats]]:
    """ln(prior × density) of each cluster, down, for each row of a block, across."""
    offsets, precisions = mixture.means - features.origins, mixture.deviations**-2
    far = np.argwhere(offsets * offsets * precisions > _FAR_DEVIATIONS**2)
    precisions[far[:, 0], far[:, 1]] = 0
    slopes = offsets * precisions
    terms = 0.5 * offsets * slopes + np.log(mixture.deviations) + _LOG_ROOT_TWO_PI
    constants = np.log(mixture.priors) - terms.sum(axis=1)
    logs = mixture.counts
    if logs.size:
        logs = np.log(
            logs / np.add.reduceat(logs, features.starts, axis=1)[:, features.slot_attributes]
        )
    factors = np.hstack([constants[:, None], slopes, -0.5 * precisions, logs[:, features.one_hot]])
    for block in features.blocks:
        joints = factors @ block.matrix
        for slots in block.looked_up:
            joints += logs[:, slots]
        for cluster, place in far.tolist():
            gaps = block.matrix[1 + place] - offsets[cluster, place]
            joints[cluster] -= 0.5 * (gaps / mixture.deviations[cluster, place]) ** 2
        yield block, joints


def memberships(
    mixture: Mixture, features: Features
) -> Iterator[tuple[FeatureBlock, Floats, Floats]]:
    """The E step: each block's memberships, clusters by rows, and its rows' log densities."""
    for block, joints in log_joints(mixture, features):
        largest = joints.max(axis=0)
        joints -= largest
        np.exp(np.fmax(joints, _LEAST_EXPONENT, out=joints), out=joints)
        totals = joints.sum(axis=0)
        joints /= totals
        yield block, joints, largest + np.log(totals)


def expectation(mixture: Mixture, features: Features) -> tuple[float, SufficientStatistics]:
    """The mean log likelihood, and the sums for the next M step."""
    totals = {}

    def expected() -> Iterator[tuple[FeatureBlock, Floats]]:
        for block, shares, densities in memberships(mixture, features):
            totals[block.rows.start] = float(densities @ features.data.weights[block.rows])
            yield block, shares

    sums = SufficientStatistics(features, len(mixture.priors), expected)
    return sum(totals.values()) / features.total, sums


def from_k_means(
    features: Features, count: int, runs: int, seed: int, min_deviation: float
) -> Mixture:
    """The clusters of the best of several k-means runs."""
    points = EncodedPoints.of(features.data, EuclideanDistance())

    def run(seed: int) -> tuple[float, Indices]:
        rows, order = random_rows(points.data, count, seed)
        finished = k_means_run(points, points.values(rows), order).run(_K_MEANS_MAX_ITERATIONS)
        return finished.error(), finished.clusters

    random = JavaRandom(seed)
    random.doubles(_DRAWS_SKIPPED)
    seeds = [random.next_int() for _ in range(runs)]
    if count == 1:
        found = [(0.0, np.zeros(len(points.data), dtype=np.int32))]
    elif is_large(points):
        _ = points.by_row  # once, before the threads need it
        found = parallel_map(run, seeds, Message("Running k-means"))
    else:
        found = list(map(run, seeds))
    return _of_clusters(features, min(found, key=lambda each: each[0])[1], min_deviation)


def spread_evenly(features: Features, count: int, min_deviation: float) -> Mixture:
    """Equal slices of the rows in the order of the first number, each as wide as the whole."""
    data = features.data
    key = data.columns[(features.numeric or features.nominal)[0]]
    counted = np.flatnonzero(data.weights > 0)
    rows, count = (counted[np.argsort(key[counted], kind="stable")], min(count, len(counted)))
    clusters = np.zeros(len(data), dtype=np.int32)
    clusters[rows] = np.arange(len(rows)) * count // len(rows)
    slices = _of_clusters(features, clusters, min_deviation)
    deviations = np.tile(np.maximum(features.deviations, min_deviation), (count, 1))
    return Mixture(np.full(count, 1 / count), slices.means, deviations, slices.counts)


def typed_guess(text: str) -> Mixture:
    """`mean, deviation, prior; ...` for one attribute. Left out, the priors are equal."""
    items = [item for item in text.replace("；", ";").split(";") if item.strip()]
    try:
        rows = [
            [float(x) for x in item.replace("，", ",").replace(",", " ").split()] for item in items
        ]
    except ValueError:
        rows = []
    if {len(row) for row in rows} not in ({2}, {3}) or not all(
        math.isfinite(mean) and all(1e-100 < x < 1e100 for x in rest) for mean, *rest in rows
    ):
        raise PukekoError(
            Message(
                "Write the first guess as “mean, deviation, prior” for each cluster, such as "
                "“1.6, 0.1, 0.5; 1.9, 0.1, 0.5”. Deviations and priors must be above 0."
            )
        )
    table = np.array([[*row, 1.0][:3] for row in rows])
    priors = table[:, 2] / table[:, 2].sum()
    return Mixture(priors, table[:, :1].copy(), table[:, 1:2].copy(), np.empty((len(table), 0)))


def _of_clusters(features: Features, clusters: Indices, min_deviation: float) -> Mixture:
    sums = SufficientStatistics.of_clusters(features, clusters, int(clusters.max()) + 1)
    means, variances = sums.moments()
    weights = sums.weights[:, None]
    sample = np.sqrt(variances * weights / np.where(weights > 1, weights - 1, 1))
    deviations = np.where(
        weights > 1, floored_deviations(sample, features, min_deviation), min_deviation
    )
    return Mixture(sums.weights / sums.weights.sum(), means, deviations, sums.counts())
