"""IBk: the k nearest training rows vote."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.baseline import fit_baseline
from algorithms.classifiers.lazy.searches import LinearNNSearch, NeighbourSearch
from algorithms.classifiers.lazy.voting import Electorate, Weighting
from algorithms.core.arrays import Floats
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.distances.base import Distance, Space
from algorithms.distances.minkowski import EuclideanDistance
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.plot import Axis, Guide, Line, Plot
from algorithms.views.step import Step


@dataclass(frozen=True, eq=False)
class NearestNeighbours(ClassifierModel, tag="ibk/1"):
    """Each call of `distributions` starts from the training ranges, which its rows widen."""

    rows: Dataset
    space: Space
    k: int
    weighting: Weighting
    window: int
    errors: Floats  # the mean leave-one-out error of each k tried, if k was chosen that way

    def __post_init__(self) -> None:
        if self.k < 1 or not len(self.rows) or np.isnan(self.rows.target).any():
            raise ValueError("nearest neighbours need labelled rows to vote")

    @cached_property
    def electorate(self) -> Electorate:
        return Electorate(self.rows, self.space, self.weighting)

    def distributions(self, data: Dataset) -> Floats:
        return self.electorate.predict(data, self.k)

    def text(self) -> str:
        weighted = "" if self.weighting is Weighting.EQUAL else f"{self.weighting.value}-weighted "
        window = f"using a maximum of {self.window} (windowed) training instances\n"
        return (
            "IB1 instance-based classifier\n"
            f"using {self.k} {weighted}nearest neighbour(s) for classification\n"
            f"{window if self.window else ''}"
        )

    def views(self, data: Dataset) -> list[View]:
        return [self.error_plot()] if len(self.errors) else []

    def error_plot(self) -> Plot:
        tried = np.arange(1.0, len(self.errors) + 1)
        return Plot(
            Message("Choosing k"),
            Axis("k"),
            Axis(Message("Leave-one-out error")),
            (Line(tried, self.errors, dots=True, colour=0), Guide(x=self.k, name=f"k = {self.k}")),
        )


@dataclass(frozen=True, kw_only=True)
class IBk(Classifier):
    summary = N_("Let the k nearest training rows vote, or average their numbers.")
    help = N_(
        "All rows that tie with the k-th nearest vote too. By default numbers are scaled to run "
        "from 0 to 1; the distance's dontNormalize turns that off."
    )
    accepts = Accepts(target=NOMINAL | NUMERIC)
    focuses = ("row", "queries")

    k: Annotated[
        int, Option("-K", "KNN", N_("The number of neighbours"), at_least=1, common=True)
    ] = 1
    window: Annotated[
        int,
        Option(
            "-W", "windowSize", N_("Keep only this many of the last rows; 0 keeps all"), at_least=0
        ),
    ] = 0
    choose_k: Annotated[
        bool,
        Option(
            "-X", "crossValidate", N_("Choose the best k up to KNN by leave-one-out"), common=True
        ),
    ] = False
    mean_squared: Annotated[
        bool,
        Option(
            "-E", "meanSquared", N_("Choose k for a numeric class by squared, not absolute, error")
        ),
    ] = False
    inverse_weighting: Annotated[
        bool,
        Option("-I", "weightByInverseDistance", N_("Weight each vote by 1/distance"), common=True),
    ] = False
    similarity_weighting: Annotated[
        bool, Option("-F", "weightBySimilarity", N_("Weight each vote by 1 − distance"))
    ] = False
    distance: Annotated[
        Distance,
        Option(
            "-distance", "distanceFunction", N_("The distance between rows"), common=True, own=True
        ),
    ] = field(default_factory=EuclideanDistance)
    search: Annotated[
        NeighbourSearch,
        Option("-A", "nearestNeighbourSearchAlgorithm", N_("Weka's place for naming the distance")),
    ] = field(default_factory=LinearNNSearch)

    def check_options(self) -> None:
        if len(self._named_distances) > 1:
            raise PukekoError(
                Message("Name the distance with -distance or with -A, not with both.")
            )

    @property
    def _named_distances(self) -> set[Distance]:
        return {self.distance, self.search.distance} - {EuclideanDistance()}

    @property
    def measure(self) -> Distance:
        return next(iter(self._named_distances), self.distance)

    @property
    def weighting(self) -> Weighting:
        if self.inverse_weighting:
            return Weighting.INVERSE
        return Weighting.SIMILARITY if self.similarity_weighting else Weighting.EQUAL

    def train(self, data: Dataset) -> ClassifierModel:
        rows = data.labelled().take(slice(-self.window, None))
        if not len(rows):
            return fit_baseline(data)
        space, k, errors = self.measure.train(rows), self.k, np.empty(0)
        if self.choose_k and len(rows) > 1:
            electorate = Electorate(rows, space, self.weighting)
            tried = min(k, len(rows) - 1)
            errors = electorate.held_out_errors(tried, squared=self.mean_squared) / len(rows)
            k = int(errors.argmin()) + 1
        return NearestNeighbours(data.header, rows, space, k, self.weighting, self.window, errors)

    def working(self, data: Dataset, model: ClassifierModel, focus: Focus) -> Iterator[Step]:
        from algorithms.classifiers.lazy.working import neighbour_steps

        if isinstance(model, NearestNeighbours):
            yield from neighbour_steps(data, model, focus)
