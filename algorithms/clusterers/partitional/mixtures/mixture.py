"""A mixture of clusters with independent attributes, and EM's two steps on it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, TypeAlias

import numpy as np

from algorithms.clusterers.partitional.mixtures.features import Block, Features
from algorithms.core import convergence
from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.stored import Stored
from algorithms.schemes.options import Option

DEFAULT_FLOOR = 1e-6
MAX_COUNTS = 20_000_000  # clusters times labels

_LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)
# A mean this many deviations from the column's would lose digits if its square were multiplied out.
_FAR = 100.0
_ROUNDING = 1e-14  # of a likelihood: a smaller fall is only noise
_LEAST_EXPONENT = -600.0  # keeps memberships above 0, and clear of slow denormal numbers

LeastDeviation: TypeAlias = Annotated[
    float,
    Option("-M", "minStdDev", N_("The least standard deviation"), at_least=1e-100, at_most=1e100),
]

# Yields each block with its memberships, clusters by rows. It may be asked more than once.
Memberships: TypeAlias = Callable[[], Iterator[tuple[Block, Floats]]]


@dataclass(frozen=True, eq=False)
class Mixture(Stored, tag="em.mixture/1"):
    priors: Floats
    means: Floats  # clusters by numeric attributes
    deviations: Floats
    counts: Floats  # clusters by slots, each with 1 added


class Sums:
    """Each cluster's weighted sums of the features."""

    def __init__(self, features: Features, count: int, memberships: Memberships) -> None:
        if count * len(features.owners) > MAX_COUNTS:
            raise PukekoError(
                Message(
                    "There are too many labels to count for {count} clusters. "
                    "Ignore any attribute that names each row.",
                    count=count,
                )
            )
        self.features, self._memberships = features, memberships
        self._sums = np.zeros((count, 1 + 2 * len(features.numeric) + len(features.spread)))
        self._looked_up = np.zeros((count, len(features.owners)))
        for block, shares in self._weighted():
            self._sums += shares @ block.matrix.T
            for slots in block.looked_up:
                for counts, weights in zip(self._looked_up, shares, strict=True):
                    np.add.at(counts, slots, weights)

    @classmethod
    def of_clusters(cls, features: Features, clusters: Indices, count: int) -> "Sums":
        def memberships() -> Iterator[tuple[Block, Floats]]:
            for block in features.blocks:
                yield block, (clusters[block.rows] == np.arange(count)[:, None]).astype(np.float64)

        return cls(features, count, memberships)

    def _weighted(self) -> Iterator[tuple[Block, Floats]]:
        data = self.features.data
        for block, shares in self._memberships():
            yield block, shares * data.weights[block.rows] if data.is_weighted else shares

    @property
    def weights(self) -> Floats:
        return self._sums[:, 0]

    def counts(self) -> Floats:
        counts = 1 + self._looked_up
        counts[:, self.features.spread] += self._sums[:, 1 + 2 * len(self.features.numeric) :]
        return counts

    def moments(self) -> tuple[Floats, Floats]:
        """The means and the variances, by the weight and not by one less."""
        count, weights = len(self.features.numeric), self._sums[:, :1]
        averages = self._sums[:, 1 : 1 + 2 * count] / np.where(weights > 0, weights, 1)
        offsets, squares = averages[:, :count], averages[:, count:]
        variances = squares - offsets * offsets
        clusters, places = np.nonzero(variances * _FAR**4 < squares)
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

    def mixture(self, floor: float) -> Mixture:
        """The M step."""
        means, variances = self.moments()
        deviations = guarded(np.sqrt(variances), self.features, floor)
        return Mixture(self.weights / self.weights.sum(), means, deviations, self.counts())


def guarded(deviations: Floats, features: Features, floor: float) -> Floats:
    """Weka gives a collapsed cluster the whole column's deviation. A raised floor is a floor."""
    if floor > DEFAULT_FLOOR:
        return np.maximum(deviations, floor)
    return np.where(deviations > floor, deviations, np.maximum(features.deviations, floor))


def log_joints(mixture: Mixture, features: Features) -> Iterator[tuple[Block, Floats]]:
    """ln(prior × density) of each cluster, down, for each row of a block, across."""
    offsets, precisions = mixture.means - features.origins, mixture.deviations**-2
    far = np.argwhere(offsets * offsets * precisions > _FAR**2)
    precisions[far[:, 0], far[:, 1]] = 0
    slopes = offsets * precisions
    terms = 0.5 * offsets * slopes + np.log(mixture.deviations) + _LOG_ROOT_TWO_PI
    constants = np.log(mixture.priors) - terms.sum(axis=1)
    logs = mixture.counts
    if logs.size:
        logs = np.log(logs / np.add.reduceat(logs, features.starts, axis=1)[:, features.owners])
    factors = np.hstack([constants[:, None], slopes, -0.5 * precisions, logs[:, features.spread]])
    for block in features.blocks:
        joints = factors @ block.matrix
        for slots in block.looked_up:
            joints += logs[:, slots]
        for cluster, place in far.tolist():
            gaps = block.matrix[1 + place] - offsets[cluster, place]
            joints[cluster] -= 0.5 * (gaps / mixture.deviations[cluster, place]) ** 2
        yield block, joints


def memberships(mixture: Mixture, features: Features) -> Iterator[tuple[Block, Floats, Floats]]:
    """The E step: each block's memberships, clusters by rows, and its rows' log densities."""
    for block, joints in log_joints(mixture, features):
        largest = joints.max(axis=0)
        joints -= largest
        np.exp(np.fmax(joints, _LEAST_EXPONENT, out=joints), out=joints)
        totals = joints.sum(axis=0)
        joints /= totals
        yield block, joints, largest + np.log(totals)


def expectation(mixture: Mixture, features: Features) -> tuple[float, Sums]:
    """The mean log likelihood, and the sums for the next M step."""
    totals = {}

    def expected() -> Iterator[tuple[Block, Floats]]:
        for block, shares, densities in memberships(mixture, features):
            totals[block.rows.start] = float(densities @ features.data.weights[block.rows])
            yield block, shares

    sums = Sums(features, len(mixture.priors), expected)
    return sum(totals.values()) / features.total, sums


def iterations(
    mixture: Mixture, features: Features, limit: int, gain: float, floor: float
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
        mixture, before = sums.mixture(floor), likelihood
    convergence.report(
        Message("EM did not converge: the likelihood was still rising. Raise maxIterations (-I).")
    )
