"""OPTICS: the rows in order of density, the reachability plot, and the clusters under a cut."""

from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from algorithms.clusterers.base import Clusterer, WrappingModel, cluster_groups
from algorithms.clusterers.dbscan import DBSCAN, DBSCANModel, MinPoints, RowDistance
from algorithms.core import progress
from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import rounded, shortest
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.distances.base import Space
from algorithms.distances.minkowski import EuclideanDistance
from algorithms.schemes.accepts import Offer, Refusal
from algorithms.schemes.options import Option
from algorithms.views.base import View
from algorithms.views.plot import Axis, Bars, Guide, Plot
from algorithms.views.table import Table

MAX_ROWS = 50_000  # every row is compared with every other
_MAX_ROWS_PRINTED = 1_000
_MAX_BARS = 2_000
_REPORT_EVERY = 256  # rows


@dataclass(frozen=True, eq=False)
class OPTICSModel(WrappingModel, tag="optics/1"):
    """The clusters under the cut are those of DBSCAN with the cut as its epsilon."""

    inner: DBSCANModel
    epsilon: float
    order: Indices
    reachability: Floats  # of the rows in `order`; infinite where it is undefined

    def __post_init__(self) -> None:
        rows = np.arange(len(self.inner.clusters))
        if not np.array_equal(np.sort(self.order), rows) or self.reachability.shape != rows.shape:
            raise ValueError("the order must hold each training row once")

    @property
    def core_distances(self) -> Floats:
        distances = self.inner.k_distances[self.order]
        return np.where(distances < self.epsilon, distances, np.inf)

    def views(self, data: Dataset) -> list[View]:
        groups = cluster_groups(self.inner.clusters[self.order], self.cluster_count)
        headers = (Message("Row"), Message("Core distance"), Message("Reachability"), groups.name)
        figures = (self.core_distances, self.reachability)
        known = (np.where(np.isinf(each), np.nan, each) for each in figures)
        return [
            self._plot(),
            Table(Message("Order of the rows"), headers, (self.order + 1, *known, groups)),
        ]

    def _plot(self) -> Plot:
        cut, heights = self.inner.scheme.epsilon, self.reachability
        top = 1.1 * max(cut, heights.max(where=np.isfinite(heights), initial=0))
        # Where one bar stands for several rows it is the tallest, so that no ridge is lost.
        starts = np.unique(np.linspace(0, len(heights), _MAX_BARS, endpoint=False).astype(np.intp))
        groups = cluster_groups(self.inner.clusters[self.order[starts]], self.cluster_count)
        lengths = np.minimum(np.maximum.reduceat(heights, starts), top)
        bars = Bars(
            (starts + 1).astype(np.float64), lengths, len(heights) / len(starts), groups=groups
        )
        return Plot(
            Message("Reachability plot"),
            Axis(Message("Rows, in the order reached")),
            Axis(Message("Reachability")),
            (bars, Guide(y=cut, name=Message("The cut, {value}", value=cut))),
        )

    def text(self) -> str:
        scheme = self.inner.scheme
        lines = [
            "OPTICS clustering results",
            "=" * 88,
            "",
            f"Clustered DataObjects: {len(self.order)}",
            f"Number of attributes: {len(self.header.attributes)}",
            f"Epsilon: {shortest(self.epsilon)}; minPoints: {scheme.min_points}",
            f"Number of clusters under the cut at {shortest(scheme.epsilon)}: {self.cluster_count}",
            "",
        ]
        if len(self.order) <= _MAX_ROWS_PRINTED:
            width = len(str(len(self.order)))
            for row, *figures in zip(
                self.order, self.core_distances, self.reachability, strict=True
            ):
                core, reach = ("UNDEFINED" if np.isinf(x) else rounded(x, 3) for x in figures)
                lines.append(f"({row:>{width}}.)  -->  c_dist: {core:<12} r_dist: {reach}")
        return "\n".join(lines) + "\n"


@dataclass(frozen=True, kw_only=True)
class OPTICS(Clusterer):
    """Ordering points to identify the clustering structure (Ankerst and others, 1999)."""

    summary = N_("Order the rows so that clusters of any density show as valleys in one plot.")
    help = N_(
        "Each next row is the one most easily reached from those before it, and its bar is that "
        "distance. A level cut across the plot gives the clusters that DBSCAN finds with that "
        "epsilon."
    )
    accepts = DBSCAN.accepts
    ignored_flags = {"-I": 1, "-D": 1, "-db-output": 1, "-F": 0, "-no-gui": 0}

    epsilon: Annotated[
        float,
        Option("-E", "epsilon", N_("The widest neighbourhood to look at"), above=0, common=True),
    ] = 0.9
    min_points: MinPoints = 6
    distance: RowDistance = field(default_factory=EuclideanDistance)
    cut: Annotated[
        float | None,
        Option(
            "-cut",
            "cut",
            N_("The height at which to cut the plot. Left out: the bend of the core distances"),
            above=0,
            own=True,
            common=True,
        ),
    ] = None

    def check(self, data: Dataset) -> None:
        super().check(data)
        self.distance.check(data)
        if len(data) > MAX_ROWS:
            cause = Message("{name} takes {limit} rows at most.", name=self.name, limit=MAX_ROWS)
            sample = f"Resample -no-replacement -Z {100 * MAX_ROWS // len(data) or 0.1}"
            raise Refusal(cause, [Offer(Message("Take a sample"), sample)])

    def train(self, data: Dataset) -> OPTICSModel:
        def dense(radius: float) -> DBSCANModel:
            epsilon = min(radius, self.epsilon)
            return DBSCAN(
                epsilon=epsilon, min_points=self.min_points, distance=self.distance
            ).train(data)

        found = dense(self.cut or self.epsilon)
        if self.cut is None and found.bend:
            found = dense(found.bend)
        points = found.space.encode(found.values)
        order = reachability_order(found.space, points, found.k_distances, self.epsilon)
        return OPTICSModel(data.header, found, self.epsilon, *order)


def reachability_order(
    space: Space, points: Floats, core_distances: Floats, radius: float
) -> tuple[Indices, Floats]:
    """The rows in the order reached, and the reachability of each. The earlier row wins a tie."""
    count = points.shape[1]
    order, heights = np.empty(count, dtype=np.int32), np.empty(count)
    rows, reach, left = np.arange(count), np.full(count, np.inf), np.ones(count, dtype=bool)
    for step in range(count):
        if step % _REPORT_EVERY == 0:
            progress.report(Message("Ordering the rows"), step / count)
            rows, reach, left, points = rows[left], reach[left], left[left], points[:, left].copy()
        place = reach.argmin()
        place = left.argmax() if np.isinf(reach[place]) else place
        order[step], heights[step] = rows[place], reach[place]
        left[place], reach[place] = False, np.inf
        if (core := core_distances[rows[place]]) < radius:
            apart = space.table(points[:, [place]], points)[0]
            np.minimum(reach, np.maximum(apart, core), out=reach, where=left & (apart < radius))
    return order, heights
