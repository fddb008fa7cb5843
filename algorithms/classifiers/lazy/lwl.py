"""LWL: a model of its own for each row to predict, in which nearer rows weigh more."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.ensembles import BaseLearner, takes_weights
from algorithms.classifiers.lazy.neighbour_search import LinearNNSearch, NearestNeighbourSearch
from algorithms.classifiers.rules.zero_r import fit_baseline
from algorithms.classifiers.trees.decision_stump import DecisionStump
from algorithms.classifiers.trees.engine.sorted_table import SortedTable
from algorithms.classifiers.trees.learner import TreeLearner
from algorithms.core.arrays import Floats, Indices, ordered_sum
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.parallel import parallel_map
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.distances.base import Space
from algorithms.distances.neighbours import NeighbourPairs, NeighbourSearch
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts
from algorithms.schemes.command_line import full_name
from algorithms.schemes.options import Option

_BLOCK_PAIRS = 200_000
_JUST_OVER_ONE = 1.0001  # so that the farthest neighbour keeps some weight


class WeightingKernel(Choice):
    LINEAR = "0", N_("Linear")
    EPANECHNIKOV = "1", N_("Epanechnikov")
    TRICUBE = "2", N_("Tricube")
    INVERSE = "3", N_("Inverse")
    GAUSSIAN = "4", N_("Gaussian")
    CONSTANT = "5", N_("Constant")


# Weka's name for each, and the weight at a distance u, where the farthest neighbour's is 1.
_KERNELS: dict[WeightingKernel, tuple[str, Callable[[Floats], Floats]]] = {
    WeightingKernel.LINEAR: ("linear", lambda u: _JUST_OVER_ONE - u),
    WeightingKernel.EPANECHNIKOV: ("epanechnikov", lambda u: 0.75 * (_JUST_OVER_ONE - u * u)),
    WeightingKernel.TRICUBE: ("tricube", lambda u: (_JUST_OVER_ONE - u**3) ** 3),
    WeightingKernel.INVERSE: ("inverse-distance", lambda u: 1 / (1 + u)),
    WeightingKernel.GAUSSIAN: ("gaussian", lambda u: np.exp(-u * u)),
    WeightingKernel.CONSTANT: ("constant", np.ones_like),
}


@dataclass(frozen=True, eq=False)
class LocalModels(ClassifierModel, tag="lwl/1"):
    rows: Dataset
    space: Space
    learner: Classifier
    k: int  # all the rows, unless it is above 0
    kernel: WeightingKernel

    def __post_init__(self) -> None:
        if not len(self.rows) or self.rows.attributes != self.header.attributes:
            raise ValueError("local models need rows of their own table")

    def distributions(self, data: Dataset) -> Floats:
        space, rows = self.space, self.rows
        known, queries = space.searched(rows, rows), space.searched(data, rows)
        widened, sizes = space.widened_by(queries), np.ones(len(rows), dtype=np.int32)
        k = self.k if 0 < self.k < len(rows) else len(rows)
        step = max(1, _BLOCK_PAIRS // k)

        def predict(start: int) -> list[Floats]:
            places = np.arange(start, min(start + step, len(data)), dtype=np.int32)

            def use(pairs: NeighbourPairs, block: slice) -> Floats:
                bounds = np.searchsorted(pairs.queries, range(block.stop - block.start + 1))
                distances, answers = space.distances(pairs.compared), []
                for place, (first, end) in zip(places[block], pairwise(bounds), strict=True):
                    model = self._model(pairs.points[first:end], distances[first:end])
                    answers.append(model.distributions(data.take(slice(place, place + 1))))
                return np.concatenate(answers)

            asking = queries.take(places, axis=1)
            return NeighbourSearch(space, known, sizes, asking, widened.at(places)).map(k, use)

        blocks = parallel_map(predict, range(0, len(data), step), Message("Training the models"))
        none = np.empty((0, rows.class_count))
        return np.concatenate([none, *(answers for block in blocks for answers in block)])

    def text(self) -> str:
        return (
            f"Locally weighted learning\n{'=' * 27}\n"
            f"Using classifier: {full_name(self.learner)}\n"
            f"Using {_KERNELS[self.kernel][0]} weighting kernels\n"
            f"Using {self.k if self.k > 0 else 'all'} neighbours"
        )

    def _model(self, nearest: Indices, distances: Floats) -> ClassifierModel:
        """Train on these rows, nearest first, with weights that keep their sum."""
        width, own = distances[-1], self.rows.weights[nearest]
        relative = distances / width if 0 < width < np.inf else np.ones(len(distances))
        weights = own * _KERNELS[self.kernel][1](relative)
        weights = weights * ordered_sum(own) / (ordered_sum(weights) or 1)
        if isinstance(self.learner, TreeLearner) and len(nearest) == len(self.rows):
            by_row = np.empty(len(weights))
            by_row[nearest] = weights
            return self.learner.learn(self._table.weighted(by_row), nearest)
        return self.learner.train(self.rows.take(nearest).with_weights(weights))

    @cached_property
    def _table(self) -> SortedTable:
        assert isinstance(self.learner, TreeLearner)
        return self.learner.sorted_table(self.rows)


@dataclass(frozen=True, kw_only=True)
class LWL(Classifier):
    """Locally weighted learning (Atkeson, Moore and Schaal, 1997)."""

    summary = N_("Train a model for each row to predict, on rows weighted by their nearness.")
    help = N_(
        "With LinearRegression inside, it is locally weighted regression, which can follow a "
        "curve. Every prediction trains a model, so on a large table limit the neighbours."
    )
    accepts = Accepts(target=NOMINAL | NUMERIC, min_inputs=1)

    kernel: Annotated[
        WeightingKernel,
        Option("-U", "weightingKernel", N_("How a row’s weight falls with its distance")),
    ] = WeightingKernel.LINEAR
    k: Annotated[
        int, Option("-K", "KNN", N_("The number of neighbours; -1 takes every row"), common=True)
    ] = -1
    search: Annotated[
        NearestNeighbourSearch,
        Option("-A", "nearestNeighbourSearchAlgorithm", N_("Weka's place for naming the distance")),
    ] = field(default_factory=LinearNNSearch)
    classifier: BaseLearner = field(default_factory=DecisionStump)

    @property
    def may_differ_from_weka(self) -> bool:
        return isinstance(self.classifier, TreeLearner)  # rounding settles a tie between tests

    def check_options(self) -> None:
        if not takes_weights(self.classifier):
            raise PukekoError(
                Message(
                    "LWL needs a learner that takes weights, and {name} does not.",
                    name=self.classifier.name,
                )
            )

    def check(self, data: Dataset) -> None:
        super().check(data)
        self.classifier.check(data)

    def train(self, data: Dataset) -> ClassifierModel:
        rows = data.labelled()
        if not len(rows):
            return fit_baseline(data)
        space = self.search.distance.train(rows)
        return LocalModels(data.header, rows, space, self.classifier, self.k, self.kernel)
