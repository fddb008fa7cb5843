"""FarthestFirst."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from algorithms.clusterers.base import Clusterer
from algorithms.clusterers.kmeans.fit import CentreCount, CentreSeed, farthest_rows
from algorithms.clusterers.kmeans.model import CentreModel, centre_table
from algorithms.clusterers.kmeans.points import EncodedPoints
from algorithms.clusterers.kmeans.working import (
    MAX_ITERATIONS_SHOWN,
    StepPlotter,
    listed_centres,
    scaling_steps,
)
from algorithms.core.formats import shortest
from algorithms.core.messages import N_, Message
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.distances.minkowski import EuclideanDistance
from algorithms.schemes.scheme import Focus
from algorithms.stats.describe import imputed, typical_values
from algorithms.views.base import View
from algorithms.views.step import NamedValue, Step


@dataclass(frozen=True, eq=False)
class FarthestFirstModel(CentreModel, tag="farthestfirst/1"):
    rows: tuple[int, ...]  # that became the centres
    distances: tuple[float, ...]  # each one's distance from the centres before it

    def views(self, data: Dataset) -> list[View]:
        return [
            replace(centre_table(Message("Centres"), self.header, self.centres), opens_rows=True)
        ]

    def text(self) -> str:
        lines = ["FarthestFirst", "==============", "", "Cluster centroids:", ""]
        for number, centre in enumerate(self.centres.T):
            values = (
                shortest(value) if attribute.kind is Kind.NUMERIC else attribute.text(value)
                for attribute, value in zip(self.header.attributes, centre, strict=True)
            )
            lines += [f"Cluster {number}", "\t " + " ".join(values)]
        return "\n".join([*lines, ""])


@dataclass(frozen=True, kw_only=True)
class FarthestFirst(Clusterer):
    """The farthest-first traversal (Hochbaum and Shmoys, 1985)."""

    summary = N_("Take as centres the rows that lie farthest from one another.")
    help = N_(
        "The first centre is a random row, and each next one is the row farthest from all the "
        "centres so far. The centres never move, so it is quick, and outliers attract it."
    )

    clusters: CentreCount = 2
    seed: CentreSeed = 1

    def train(self, data: Dataset) -> FarthestFirstModel:
        fills = typical_values(data)
        points = EncodedPoints.of(imputed(data, fills), EuclideanDistance())
        rows, distances = farthest_rows(points, self.clusters, self.seed)
        centres = points.values(rows)
        return FarthestFirstModel(
            data.header, points.space, fills, centres, (*rows,), (*distances,)
        )

    def working(self, data: Dataset, model: FarthestFirstModel, focus: Focus) -> Iterator[Step]:
        points = model.points(data)
        plotter = StepPlotter(points, model.centres)
        yield from scaling_steps(points)
        for number, row in enumerate(model.rows[:MAX_ITERATIONS_SHOWN]):
            chosen, gap = model.centres[:, : number + 1], model.distances[number]
            tables, picture = (listed_centres(data, chosen),), plotter.plot(chosen, chosen)
            if not number:
                title = Message("The seed picks row {row} as the first centre.", row=row + 1)
                yield Step(title, tables=tables, picture=picture, stated=())
                continue
            title = Message(
                "Row {row} is the farthest from its nearest centre, at {gap}.", row=row + 1, gap=gap
            )
            yield Step(
                title,
                tables=tables,
                picture=picture,
                given=(listed_centres(data, chosen[:, :-1]),),
                figures=(
                    NamedValue(Message("Row"), str(row + 1)),
                    NamedValue(Message("Distance"), gap),
                ),
                question=Message("Which row is the farthest from its nearest centre, and how far?"),
            )
