"""The working of DBSCAN: neighbourhoods, and clusters growing through their core rows."""

from collections.abc import Iterator

import numpy as np

from algorithms.clusterers.base import NOISE, cluster_groups
from algorithms.clusterers.density.connecting import visiting_order
from algorithms.clusterers.density.dbscan import DenseClusters
from algorithms.core.arrays import Floats, Indices, flagged, frozen_indices
from algorithms.core.messages import Message
from algorithms.data.dataset import Dataset
from algorithms.distances.views import row_table
from algorithms.schemes.scheme import Focus
from algorithms.stats.informative_axes import informative_axes
from algorithms.views.base import Groups
from algorithms.views.plot import Scatter
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_MOST_ROWS_GROWN = 2_000
_MOST_ROWS_LISTED = 30
_MOST_NUMBERS_SPELLED = 12
_MOST_CLUSTERS_GROWN = 5
_MOST_WAVES_SHOWN = 20


def density_steps(data: Dataset, model: DenseClusters, focus: Focus) -> Iterator[Step]:
    working = _Working(data, model)
    if (row := focus.row or 0) in range(len(data)):
        yield working.row_step(row)
    if focus.row is not None:
        return
    yield working.neighbourhood_step()
    if len(data) <= _MOST_ROWS_GROWN:
        for cluster in range(min(model.cluster_count, _MOST_CLUSTERS_GROWN)):
            yield from working.growth_steps(cluster)
    yield working.last_step()


class _Working:
    def __init__(self, data: Dataset, model: DenseClusters) -> None:
        self._data, self._model, self._scheme = data, model, model.scheme
        self._points, self._kinds = model.space.encode(model.values), model.kinds
        self._axes = informative_axes(data, model.clusters)

    def row_step(self, row: int) -> Step:
        distances = self._distances(frozen_indices([row]))[0]
        count = int(np.count_nonzero(distances < self._scheme.epsilon))
        nearest = frozen_indices(np.argsort(distances, kind="stable"))
        listed = nearest[: min(count + 3, _MOST_ROWS_LISTED)]
        kind = self._kinds.labels[self._kinds.codes[row]]
        sign = "≥" if count >= self._scheme.min_points else "<"
        inside = np.where(distances < self._scheme.epsilon, 0, -1).astype(np.int32)
        inside[row] = 1
        names = (Message("Neighbours"), Message("Row {row}", row=row + 1))
        table = row_table(
            Message("The nearest rows"),
            self._data.take(listed),
            listed + 1,
            {Message("Distance"): distances[listed]},
            marked=tuple(range(min(count, len(listed)))),
        )
        return Step(
            Message(
                "Count the rows nearer than {epsilon} to row {row}, itself included.",
                epsilon=self._scheme.epsilon,
                row=row + 1,
            ),
            formulas=(f"{count} {sign} minPoints = {self._scheme.min_points}", kind),
            tables=(table,),
            picture=self._scatter(Groups("", inside, names, Message("Other rows"))),
            given=(table.blanked(),),
            figures=(NamedValue(Message("Rows in the neighbourhood"), float(count)),),
        )

    def neighbourhood_step(self) -> Step:
        rows = np.arange(min(len(self._data), _MOST_ROWS_LISTED), dtype=np.int32)
        near = [flagged(self._distances(rows[[row]])[0] < self._scheme.epsilon) for row in rows]
        kinds = Groups("", self._kinds.codes[rows], self._kinds.labels)
        cores = int(self._model.core.sum())
        table = Table(
            "" if len(rows) == len(self._data) else Message("The first rows"),
            (Message("Row"), Message("Neighbourhood"), Message("Rows"), Message("Point")),
            (rows + 1, tuple(map(_numbers, near)), tuple(map(len, near)), kinds),
        )
        return Step(
            Message(
                "Do so for every row. Those with at least {count} are core rows.",
                count=self._scheme.min_points,
            ),
            formulas=(Message("Core rows = {count}", count=cores),),
            tables=(table,),
            picture=self._scatter(self._kinds),
            given=(table.blanked(3),),
            figures=(NamedValue(Message("Core rows"), float(cores)),),
        )

    def growth_steps(self, cluster: int) -> Iterator[Step]:
        clusters, core = self._model.clusters, self._model.core
        waiting = clusters == cluster
        frontier = visiting_order(flagged(waiting & core))[:1]
        waiting[frontier] = False
        for wave in range(_MOST_WAVES_SHOWN):
            reached = (self._distances(frontier) < self._scheme.epsilon).any(axis=0) & waiting
            if wave and not reached.any():
                break
            waiting &= ~reached
            added = flagged(reached)
            yield Step(
                Message(
                    "Cluster {number} takes in the neighbours of its new core rows.", number=cluster
                )
                if wave
                else Message(
                    "Core row {row} founds cluster {number}, with its neighbours.",
                    row=int(frontier[0]) + 1,
                    number=cluster,
                ),
                formulas=(
                    Message("New core rows: {rows}", rows=_numbers(added[core[added]])),
                    Message("New border rows: {rows}", rows=_numbers(added[~core[added]])),
                ),
                picture=self._so_far(np.where((clusters > cluster) | waiting, NOISE, clusters)),
                figures=(NamedValue(Message("Rows added"), float(len(added))),),
            )
            frontier = added[core[added]]
        size = int(np.count_nonzero(clusters == cluster))
        yield Step(
            Message(
                "Cluster {number} grows until no core row has a new neighbour.", number=cluster
            ),
            formulas=(Message("Rows = {count}", count=size),),
            picture=self._so_far(np.where(clusters > cluster, NOISE, clusters)),
            figures=(NamedValue(Message("Rows"), float(size)),),
        )

    def last_step(self) -> Step:
        model = self._model
        noise = flagged(model.clusters == NOISE)
        return Step(
            Message("The rows that no cluster reached are noise."),
            formulas=(
                Message("Clusters = {count}", count=model.cluster_count),
                Message("Noise: {rows}", rows=_numbers(noise)),
            ),
            picture=self._scatter(cluster_groups(model.clusters, model.cluster_count), self._kinds),
            figures=(
                NamedValue(Message("Clusters"), float(model.cluster_count)),
                NamedValue(Message("Noise"), float(len(noise))),
            ),
        )

    def _distances(self, rows: Indices) -> Floats:
        return self._model.space.table(self._points[:, rows], self._points)

    def _so_far(self, clusters: Indices) -> Scatter:
        named = cluster_groups(clusters, self._model.cluster_count)
        groups = Groups(named.name, frozen_indices(clusters), named.labels, Message("Not reached"))
        return self._scatter(groups, self._kinds)

    def _scatter(self, colours: Groups, shapes: Groups | None = None) -> Scatter:
        return Scatter(Message("Cluster assignments"), self._data, *self._axes, colours, shapes)


def _numbers(rows: Indices) -> str:
    listed = ", ".join(str(row + 1) for row in rows[:_MOST_NUMBERS_SPELLED].tolist())
    more = len(rows) - _MOST_NUMBERS_SPELLED
    return f"{listed}, … +{more}" if more > 0 else listed or "–"
