"""ChooseK: the elbow and the silhouette for each number of clusters."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Annotated

import numpy as np

from algorithms.clusterers.base import BaseClusterer, Clusterer, ClusterModel, WrappingModel
from algorithms.clusterers.evaluation.silhouette import Silhouettes, distance_of
from algorithms.clusterers.hierarchical.model import Hierarchy
from algorithms.clusterers.kmeans.fit import centres_of
from algorithms.clusterers.kmeans.model import KMeansModel
from algorithms.clusterers.kmeans.points import EncodedPoints
from algorithms.clusterers.kmeans.scheme import SimpleKMeans
from algorithms.core.arrays import Floats, Indices, flagged
from algorithms.core.messages import N_, Message, PukekoError, Translatable
from algorithms.core.parallel import parallel_map
from algorithms.data.dataset import Dataset
from algorithms.distances.minkowski import EuclideanDistance
from algorithms.schemes.accepts import ANYTHING, Accepts
from algorithms.schemes.options import Option, settings_of
from algorithms.schemes.scheme import Focus
from algorithms.stats.describe import imputed, typical_values
from algorithms.views.base import Panels, View
from algorithms.views.plot import Axis, Guide, Line, Plot
from algorithms.views.printing import table_text
from algorithms.views.step import Step
from algorithms.views.table import Table


@dataclass(frozen=True, eq=False)
class ChosenK(WrappingModel, tag="choosek/1"):
    """Place k - 1 of each array is for k clusters."""

    errors: Floats
    silhouettes: Floats
    chosen: int

    @property
    def _error_name(self) -> Translatable:
        own = self.inner.figures()
        return own[0].name if own else Message("Sum of squared errors")

    def table(self) -> Table:
        counts = np.arange(1, len(self.errors) + 1, dtype=np.int32)
        return Table(
            Message("Each number of clusters"),
            (Message("Clusters"), self._error_name, Message("Silhouette")),
            (counts, self.errors, self.silhouettes),
            marked=(self.chosen - 1,),
        )

    def views(self, data: Dataset) -> list[View]:
        counts, across = np.arange(1.0, len(self.errors) + 1), Axis(Message("Clusters"))
        guide = Guide(x=float(self.chosen), name=Message("Best silhouette"))
        elbow = Line(counts, self.errors, dots=True, colour=0)
        widths = Line(counts[1:], self.silhouettes[1:], dots=True, colour=1)
        plots = (
            Plot(Message("Elbow"), across, Axis(self._error_name), (guide, elbow)),
            Plot(Message("Silhouette"), across, Axis(Message("Mean silhouette")), (guide, widths)),
        )
        panels = Panels(Message("Choosing k"), plots)
        return [panels, self.table(), *self.inner.views(data)]

    def text(self) -> str:
        chosen = Message("The silhouette is best with {count} clusters.", count=self.chosen)
        return f"{table_text(self.table())}\n\n{chosen}\n\n{self.inner.text()}"


def count_field(scheme: Clusterer) -> str | None:
    """The option that sets the number of clusters, if the scheme has one that decides it."""
    for each in () if scheme.has_given_start else settings_of(type(scheme)):
        if each.option.name == "numClusters" and not each.optional:
            return each.field
    return None


@dataclass(frozen=True, kw_only=True)
class ChooseK(Clusterer):
    """Keeps the number of clusters with the best mean silhouette (Rousseeuw, 1987)."""

    summary = N_("Try each number of clusters, and show the elbow and the silhouette.")
    help = N_(
        "The error always falls as clusters are added: look for the elbow, where it stops falling "
        "fast. The silhouette is highest where clusters are tight and far apart, and the number "
        "with the best one is kept."
    )
    accepts = Accepts(inputs=ANYTHING, min_inputs=1)
    focuses = ("step",)

    most: Annotated[
        int,
        Option(
            "-max",
            "maximumNumberOfClusters",
            N_("The most clusters to try"),
            at_least=2,
            at_most=100,
            common=True,
        ),
    ] = 10
    clusterer: BaseClusterer = field(default_factory=SimpleKMeans)

    def check_options(self) -> None:
        if count_field(self.clusterer) is None:
            raise PukekoError(
                Message(
                    "With these options, {scheme} cannot be asked for a number of clusters.",
                    scheme=self.clusterer.name,
                )
            )

    def check(self, data: Dataset) -> None:
        super().check(data)
        self.clusterer.check(data)

    def train(self, data: Dataset) -> ChosenK:
        first = self._with_count(1).train(data)
        silhouettes = Silhouettes(data, distance_of(self.clusterer))

        def attempt(count: int) -> tuple[ClusterModel, float, float]:
            if isinstance(first, Hierarchy):
                model: ClusterModel = replace(first, scheme=replace(first.scheme, clusters=count))
            else:
                model = first if count == 1 else self._with_count(count).train(data)
            clusters = model.training_clusters(data)
            return model, _squared_error(model, data, clusters), silhouettes.score(clusters)

        counts = range(1, min(self.most, len(data)) + 1)
        tried = parallel_map(attempt, counts, Message("Trying each number of clusters"))
        errors, widths = (np.array([each[place] for each in tried]) for place in (1, 2))
        best = int(np.nan_to_num(widths, nan=-2).argmax())
        return ChosenK(data.header, tried[best][0], errors, widths, best + 1)

    def working(self, data: Dataset, model: ChosenK, focus: Focus) -> Iterator[Step]:
        return self._with_count(model.chosen).working(data, model.inner, focus)

    def _with_count(self, count: int) -> Clusterer:
        return replace(self.clusterer, **{str(count_field(self.clusterer)): count})


def _squared_error(model: ClusterModel, data: Dataset, clusters: Indices) -> float:
    if isinstance(model, KMeansModel) and model.errors is not None:
        return model.error
    points = EncodedPoints.of(imputed(data, typical_values(data)), EuclideanDistance())
    rows = flagged((clusters >= 0) & (data.weights > 0))
    centres = points.encode(centres_of(points, clusters, model.cluster_count, rows)[1])
    squares = points.space.compared(points.by_attribute[:, rows], centres[:, clusters[rows]])
    return float(squares @ data.weights[rows])
