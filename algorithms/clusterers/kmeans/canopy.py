"""Canopy clustering, on its own and as a help to k-means."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, TypeAlias

import numpy as np

from algorithms.clusterers.base import Clusterer
from algorithms.clusterers.kmeans.fit import MAX_CLUSTERS, CentreSeed, Lloyd, centres_of
from algorithms.clusterers.kmeans.model import CentreModel, centre_table, centre_text
from algorithms.clusterers.kmeans.points import EncodedPoints
from algorithms.core.arrays import Flags, Floats, Indices, flagged
from algorithms.core.formats import fixed, rounded
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.distances.minkowski import EuclideanDistance
from algorithms.schemes.options import Option
from algorithms.stats.describe import imputed, typical_values
from algorithms.views.base import View

MostCandidates: TypeAlias = Annotated[
    int,
    Option(
        "-max-candidates",
        "maxNumCandidateCanopiesToHoldInMemory",
        N_("The most canopies to hold at a time"),
        at_least=1,
        at_most=MAX_CLUSTERS,
    ),
]
PruningPeriod: TypeAlias = Annotated[
    int,
    Option(
        "-periodic-pruning",
        "periodicPruningRate",
        N_("Drop the thin canopies after every so many rows"),
        at_least=1,
    ),
]
LeastDensity: TypeAlias = Annotated[
    float, Option("-min-density", "minimumCanopyDensity", N_("The rows that a canopy needs"))
]
LooseRadius: TypeAlias = Annotated[
    float, Option("-t1", "t1", N_("The loose radius of a canopy; if negative, so many times t2"))
]
TightRadius: TypeAlias = Annotated[
    float, Option("-t2", "t2", N_("The tight radius of a canopy; if negative, found from the data"))
]
_NO_CANOPY = -1


@dataclass(frozen=True, eq=False)
class CanopyModel(CentreModel, tag="canopy/1"):
    sizes: Floats  # the rows that joined each canopy
    tight: float
    loose: float

    def covering(self, points: EncodedPoints) -> Flags:
        """Canopies by rows: those within the loose radius, or else the nearest."""
        apart = np.hstack(list(map(self.space.distances, points.distance_blocks(self.centres))))
        within = apart < self.loose
        within[apart.argmin(axis=0), np.arange(apart.shape[1])] = True
        return within

    def covering_centres(self, centres: Floats) -> Flags:
        rows = replace(self.header, columns=tuple(centres), weights=np.ones(centres.shape[1]))
        return self.covering(EncodedPoints(rows, self.space))

    def views(self, data: Dataset) -> list[View]:
        table = centre_table(Message("Centres"), self.header, self.centres)
        return [replace(table, opens_rows=True)]

    def text(self) -> str:
        found = f"Number of canopies (cluster centers) found: {self.cluster_count}"
        return "\n".join(["Canopy clustering", "=" * 17, "", found, *self.lines(), ""])

    def lines(self) -> Iterator[str]:
        yield from (f"T2 radius: {fixed(self.tight)}", f"T1 radius: {fixed(self.loose)}", "")
        for number, near in enumerate(self.covering_centres(self.centres).T):
            size = self.sizes[number]
            centre = centre_text(self.header, self.centres[:, number])
            weight = f",{{{rounded(size)}}}" * bool(size != 1)
            yield f"Cluster {number}: {centre}{weight} <{','.join(map(str, flagged(near)))}>"


@dataclass(frozen=True, kw_only=True)
class Canopy(Clusterer):
    """Canopy clustering (McCallum, Nigam and Ungar, 2000)."""

    summary = N_("Make rough clusters in one pass, each round a row that no earlier one is near.")
    help = N_(
        "A row joins the first canopy whose founding row is nearer than t2, or founds one. Thin "
        "canopies are dropped, and the others move to the mean of their rows."
    )

    clusters: Annotated[
        int,
        Option(
            "-N",
            "numClusters",
            N_("The number of clusters, or -1 for as many as t2 gives"),
            at_least=-1,
            at_most=MAX_CLUSTERS,
            common=True,
        ),
    ] = -1
    most_candidates: MostCandidates = 100
    pruning_period: PruningPeriod = 10_000
    least_density: LeastDensity = 2.0
    tight: TightRadius = -1.0
    loose: LooseRadius = -1.25
    keep_missing: Annotated[
        bool,
        Option(
            "-M",
            "dontReplaceMissingValues",
            N_("Leave missing values as they are, instead of using the mean or mode"),
        ),
    ] = False
    seed: CentreSeed = 1

    def train(self, data: Dataset) -> CanopyModel:
        fills = None if self.keep_missing else typical_values(data)
        rows = imputed(data, fills).take(self._random().permutation(len(data)))
        tight = self.tight if self.tight >= 0 else _usual_radius(rows)
        loose = self.loose if self.loose > 0 else -self.loose * tight
        if loose < tight:
            raise PukekoError(Message("t1 must be at least t2, which is {value}.", value=tight))
        points = EncodedPoints.of(rows.with_weights(np.ones(len(rows))), EuclideanDistance())
        joined, count = self._canopies(points, tight)
        sums, centres = centres_of(points, joined, count, flagged(joined != _NO_CANOPY))
        centres, sizes = self._as_many_as_asked(points, centres, sums[:, -1].copy())
        return CanopyModel(data.header, points.space, fills, centres, sizes, tight, loose)

    def _random(self) -> JavaRandom:
        random = JavaRandom(self.seed)
        for _ in range(10):  # as Weka does, since the first numbers of near seeds are alike
            random.next_int()
        return random

    def _canopies(self, points: EncodedPoints, radius: float) -> tuple[Indices, int]:
        """Each row's canopy, and how many there are."""
        cells, rows = points.by_attribute, len(points.data)
        founder_of, sizes = np.full(rows, _NO_CANOPY), np.zeros(rows)
        founders: list[int] = []
        pruned = True
        for start in range(0, rows, self.pruning_period):
            # Each canopy in turn takes what it can of a period's rows, which is the same as each
            # row trying the canopies in turn.
            waiting = np.arange(start, min(start + self.pruning_period, rows))
            for place in range(self.most_candidates):
                if not len(waiting):
                    break
                is_new = place == len(founders)
                founders += [int(waiting[0])] * is_new
                founder = founders[place]
                near = points.space.table(cells[:, [founder]], cells[:, waiting])[0] < radius
                near[0] |= is_new
                founder_of[waiting[near]] = founder
                sizes[founder] += np.count_nonzero(near)
                waiting = waiting[~near]
            if pruned or len(founders) < self.most_candidates:
                pruned = self._prune(founders, sizes)
        numbers = np.full(rows + 1, _NO_CANOPY, dtype=np.int32)
        numbers[founders] = np.arange(len(founders))
        return numbers[founder_of], len(founders)

    def _prune(self, founders: list[int], sizes: Floats) -> bool:
        """Put the last canopy in the place of each thin one. Returns whether there were any."""
        before = len(founders)
        for place in reversed(range(before)):
            if sizes[founders[place]] < self.least_density:
                founders[place] = founders[-1]
                founders.pop()
        return len(founders) < before

    def _as_many_as_asked(
        self, points: EncodedPoints, centres: Floats, sizes: Floats
    ) -> tuple[Floats, Floats]:
        """Keep the densest, or make up the number with random rows."""
        if 0 < self.clusters < len(sizes):
            kept = np.argsort(sizes, kind="stable")[::-1][: self.clusters]
            return centres[:, kept], sizes[kept]
        wanted = max(self.clusters, 1)
        chosen = {centre.tobytes(): centre for centre in centres.T}
        drawn = self._random().permutation(len(points.data))[::-1]
        for row in drawn.tolist() if len(sizes) < wanted else ():
            centre = points.values([row])[:, 0]
            chosen.setdefault(centre.tobytes(), centre)
            if len(chosen) == wanted:
                break
        if len(chosen) <= len(sizes):
            return centres, sizes
        ones = np.ones(len(chosen) - len(sizes))
        return np.column_stack(list(chosen.values())), np.concatenate([sizes, ones])


def _usual_radius(data: Dataset) -> float:
    total = 0.0
    for attribute, values in zip(data.attributes, data.columns, strict=True):
        known = values[~np.isnan(values)]
        if attribute.is_nominal:
            total += 0.25
        elif len(known) > 2 and np.ptp(known) > 0:
            total += 0.5 * float(known.std(ddof=1) / np.ptp(known))
    return math.sqrt(total)


class CanopyLloyd(Lloyd):
    """k-means in which a row can join only a centre that shares a canopy with it."""

    def __init__(
        self, points: EncodedPoints, centres: Floats, order: Indices, canopies: CanopyModel
    ) -> None:
        super().__init__(points, centres, order)
        self._canopies = canopies
        self._covering = canopies.covering(canopies.points(points.data))

    def _assign(self) -> Indices:
        shares = self._canopies.covering_centres(self.centres).T @ self._covering
        apart = np.hstack(list(self.points.distance_blocks(self.centres)))
        return np.asarray(np.where(shares, apart, np.inf).argmin(axis=0), dtype=np.int32)
