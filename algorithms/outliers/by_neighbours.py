"""Outliers that lie far from their neighbours: the k-th distance, and the local outlier factor."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import readable, terms_text
from algorithms.core.messages import N_, Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.distances.base import Distance, Space
from algorithms.distances.minkowski import EuclideanDistance
from algorithms.distances.neighbours import (
    DistinctRows,
    NeighbourPairs,
    NeighbourSearch,
    check_neighbour_count,
    nearest,
)
from algorithms.distances.views import row_table
from algorithms.outliers.base import OutlierDetector, OutlierScores
from algorithms.outliers.by_attribute import quartile_range
from algorithms.schemes.options import Option
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Cells, Table

_MAX_NEIGHBOURS_LISTED = 50
_FENCE_IQRS = 1.5

NeighbourCount = Annotated[
    int, Option("-K", "KNN", N_("The number of neighbours"), at_least=1, common=True)
]


@dataclass(frozen=True, kw_only=True)
class NeighbourDetector(OutlierDetector):
    distance: Annotated[
        Distance, Option("-A", "distanceFunction", N_("The distance between rows"))
    ] = field(default_factory=EuclideanDistance)

    def check(self, data: Dataset) -> None:
        super().check(data)
        self.distance.check(data)


@dataclass(frozen=True, kw_only=True)
class NeighbourDistance(NeighbourDetector):
    """The distance to the k-th nearest neighbour (Ramaswamy, Rastogi and Shim, 2000)."""

    summary = N_("Mark rows that are far from their k-th nearest neighbour.")
    help = N_("It finds rows that are far from all others, if the clusters are equally dense.")
    measure = N_("Distance to the k-th neighbour")

    k: NeighbourCount = 5
    threshold: Annotated[
        float | None,
        Option(
            "-R",
            "threshold",
            N_("The distance that makes an outlier; if empty, the scores' Q3 + 1.5 IQR"),
            at_least=0,
            common=True,
        ),
    ] = None

    def stated_rule(self) -> Message:
        return Message("Use k = {k}.", k=self.k)

    def train(self, data: Dataset) -> OutlierScores:
        scores = nearest(self.distance.train(data), data, self.k)[1][:, -1].copy()
        quartiles = quartile_range(scores)
        fence = (quartiles.high + _FENCE_IQRS * quartiles.unit) * (
            1 + 1e-12
        )  # equal gaps differ in a last bit
        return OutlierScores(
            data.header, self, scores, fence if self.threshold is None else self.threshold
        )

    def row_steps(self, data: Dataset, model: OutlierScores, row: int) -> Iterator[Step]:
        found = nearest(self.distance.train(data), data, self.k + 1, data.take([row]))
        others = np.flatnonzero(found[0][0] != row)[: self.k]
        rows, distances = (part[0, others] for part in found)
        measure, score = Message(self.measure), float(model.scores[row])
        table = _neighbour_table(data, rows, {Message("Distance"): distances})
        yield Step(
            Message("Find the rows nearest to row {row}.", row=row + 1),
            formulas=(Message("{measure} = {value}", measure=measure, value=score),),
            tables=(table,),
            given=(table,),
            figures=(NamedValue(measure, score),),
        )


@dataclass(frozen=True, eq=False)
class _LocalDensities:
    """LOF's figures, for each distinct point, so that no density is infinite."""

    distinct: DistinctRows
    pairs: NeighbourPairs  # each point with its k nearest others, and all tied with them
    distances: Floats
    k_distances: Floats
    reachabilities: Floats  # of each pair
    densities: Floats
    factors: Floats

    @classmethod
    def of(cls, space: Space, data: Dataset, k: int) -> "_LocalDensities":
        values = space.values(data)
        distinct = DistinctRows.of(values)
        values, count = distinct.pick(values), len(distinct.firsts)
        check_neighbour_count(min(k, count) * count)

        def others(pairs: NeighbourPairs, block: slice) -> tuple[Indices, Indices, Floats]:
            check_neighbour_count(len(pairs.points) * count // (block.stop - block.start))
            pairs = pairs.take(pairs.points != pairs.queries + block.start)
            pairs = pairs.take(pairs.closer(np.ones_like(pairs.points)) < k)
            return pairs.queries + block.start, pairs.points, pairs.compared

        found = NeighbourSearch(space, values, np.ones(count, dtype=np.int32), values).map(
            k + 1, others
        )
        pairs = NeighbourPairs(*map(np.concatenate, zip(*found, strict=True)))
        distances, k_distances = space.distances(pairs.compared), np.zeros(count)
        np.maximum.at(k_distances, pairs.queries, distances)
        reachabilities = np.maximum(distances, k_distances[pairs.points])
        sizes = np.maximum(np.bincount(pairs.queries, minlength=count), 1)
        spreads = np.bincount(pairs.queries, reachabilities, count) / sizes
        # Distinct points can still be at distance 0, as parallel rows are under the cosine.
        densities = 1 / np.maximum(spreads, spreads[spreads > 0].min() if spreads.any() else 1.0)
        around = np.bincount(pairs.queries, densities[pairs.points], count) / sizes
        factors = around / densities if count > 1 else np.ones(1)
        return cls(distinct, pairs, distances, k_distances, reachabilities, densities, factors)


@dataclass(frozen=True, kw_only=True)
class LOF(NeighbourDetector):
    """The local outlier factor (Breunig, Kriegel, Ng and Sander, 2000)."""

    summary = N_("Mark rows that lie in a sparser place than their neighbours do.")
    help = N_(
        "The local outlier factor is the neighbours' density over the row's own: about 1 inside a "
        "cluster, however dense. Identical rows count as one point."
    )
    measure = N_("Local outlier factor")

    k: NeighbourCount = 20
    threshold: Annotated[
        float,
        Option("-F", "threshold", N_("The factor that makes an outlier"), above=0, common=True),
    ] = 1.5

    def stated_rule(self) -> Message:
        return Message("Use k = {k}.", k=self.k)

    def train(self, data: Dataset) -> OutlierScores:
        found = _LocalDensities.of(self.distance.train(data), data, self.k)
        return OutlierScores(
            data.header, self, found.factors[found.distinct.of_row], self.threshold
        )

    def row_steps(self, data: Dataset, model: OutlierScores, row: int) -> Iterator[Step]:
        found = _LocalDensities.of(self.distance.train(data), data, self.k)
        point = found.distinct.of_row[row]
        own = found.pairs.queries == point
        near, reachabilities = found.pairs.points[own], found.reachabilities[own]
        rows, density = found.distinct.firsts[near], float(found.densities[point])
        if not len(near):
            return
        figures: dict[Translatable, Cells] = {
            Message("Distance"): found.distances[own],
            Message("k-distance"): found.k_distances[near],
            Message("Reachability"): reachabilities,
        }
        table = _neighbour_table(data, rows, figures)
        yield Step(
            Message("Find the density around row {row}, from its neighbours.", row=row + 1),
            formulas=(
                Message("Reachability = max(the distance, the neighbour's k-distance)"),
                f"lrd = {len(near)} / ({terms_text(reachabilities)}) = {readable(density)}",
            ),
            tables=(table,),
            given=(table.blanked(-1),),
            figures=(NamedValue(Message("Local reachability density"), density),),
        )
        around, factor = found.densities[near], float(found.factors[point])
        mean = f"({terms_text(around)}) / {len(near)}"
        table = _neighbour_table(data, rows, {"lrd": around})
        yield Step(
            Message("Divide the neighbours' mean density by the row's own."),
            formulas=(f"LOF = {mean} / {readable(density)} = {readable(factor)}",),
            tables=(table,),
            given=(Table("", (Message("Local reachability density"),), ((density,),)), table),
            figures=(NamedValue(Message(self.measure), factor),),
        )


def _neighbour_table(data: Dataset, rows: Indices, figures: dict[Translatable, Cells]) -> Table:
    listed = rows[:_MAX_NEIGHBOURS_LISTED]
    shown = {name: np.asarray(cells)[: len(listed)] for name, cells in figures.items()}
    return row_table(Message("Neighbours"), data.take(listed), listed + 1, shown)
