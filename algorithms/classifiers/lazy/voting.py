"""How the nearest training rows decide a class or a number."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import N_
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.distances.base import Space
from algorithms.distances.neighbours import DistinctRows, NeighbourPairs, NeighbourSearch

INVERSE_OFFSET = 0.001


class Weighting(Choice):
    EQUAL = "equal", N_("No distance weighting")
    INVERSE = "inverse-distance", N_("Weight by 1/distance")
    SIMILARITY = "similarity", N_("Weight by 1 − distance")


@dataclass(frozen=True, eq=False)
class Ballots:
    """One for each pair of a query and a neighbouring point."""

    queries: Indices
    classes: Indices  # 0 for a numeric class
    weights: Floats
    amounts: Floats  # weight times the number, for a numeric class


class Electorate:
    """The training rows, with identical ones gathered into one point."""

    def __init__(self, data: Dataset, space: Space, weighting: Weighting) -> None:
        self.data, self.space, self.weighting = data, space, weighting
        self.nominal = data.class_attribute.is_nominal
        values = space.values(data)
        self.distinct = DistinctRows.of(
            np.vstack([values, data.target]) if self.nominal else values
        )
        self.values = self.distinct.pick(values)
        self._amounts = data.weights * (0 if self.nominal else data.target)
        self._classes = (data.target[self.distinct.firsts] * self.nominal).astype(np.int32)
        self._point_weights = np.bincount(self.distinct.of_row, data.weights)
        self._point_amounts = np.bincount(self.distinct.of_row, self._amounts)

    def predict(self, queries: Dataset, k: int) -> Floats:
        values = self.space.values(queries)

        def vote(pairs: NeighbourPairs, block: slice) -> Floats:
            return self.outcome(self.totals(self.ballots(pairs), block.stop - block.start))

        reach = self.space.widened_by(values)
        search = NeighbourSearch(self.space, self.values, self.distinct.sizes, values, reach)
        return np.concatenate([np.empty((0, self.data.class_count)), *search.map(k, vote)])

    def held_out_errors(self, most: int, *, squared: bool) -> Floats:
        """The error of predicting each row from the others, summed, for each k up to `most`."""
        own, target = self.distinct.of_row, self.data.target

        def errors(pairs: NeighbourPairs, block: slice) -> Floats:
            rows = pairs.queries + block.start
            is_own = pairs.points == own[rows]
            closer = pairs.closer(self.distinct.sizes[pairs.points] - is_own)
            ballots = self.ballots(
                pairs, is_own * self.data.weights[rows], is_own * self._amounts[rows]
            )
            count = block.stop - block.start
            totals, summed = np.zeros((count, self.data.class_count + 1)), np.empty(most)
            for k in range(most):
                among = np.flatnonzero(closer == k).astype(np.int32)
                totals += self.totals(ballots, count, among)
                answers = self.outcome(totals)
                if self.nominal:
                    summed[k] = np.count_nonzero(answers.argmax(axis=1) != target[block])
                else:
                    summed[k] = np.nansum(np.abs(answers[:, 0] - target[block]) ** (1 + squared))
            return summed

        search = NeighbourSearch(self.space, self.values, self.distinct.sizes, self.values[:, own])
        return np.asarray(np.sum(search.map(most + 1, errors), axis=0))

    def closeness(self, compared: Floats) -> Floats:
        """What a neighbour's vote is multiplied by."""
        if self.weighting is Weighting.EQUAL:
            return np.ones(len(compared))
        distances = self.mean_distances(compared)
        return (
            np.maximum(1 - distances, 0.0)
            if self.weighting is Weighting.SIMILARITY
            else 1 / (distances + INVERSE_OFFSET)
        )

    def mean_distances(self, compared: Floats) -> Floats:
        """Weka weighs by the distance over the root of the number of attributes."""
        distances = self.space.distances(compared)
        return np.asarray(np.sqrt(distances * distances / max(1, len(self.data.inputs))))

    def ballots(
        self,
        pairs: NeighbourPairs,
        less_weight: Floats | float = 0.0,
        less_amount: Floats | float = 0.0,
    ) -> Ballots:
        closeness = self.closeness(pairs.compared)
        return Ballots(
            pairs.queries,
            self._classes[pairs.points],
            (self._point_weights[pairs.points] - less_weight) * closeness,
            (self._point_amounts[pairs.points] - less_amount) * closeness,
        )

    def totals(self, ballots: Ballots, count: int, among: Indices | slice = slice(None)) -> Floats:
        """Each query's votes by class, or its weighted sum; and last, its whole weight."""
        queries, weights = ballots.queries[among], ballots.weights[among]
        classes = self.data.class_count
        cells = queries * np.intp(classes) + ballots.classes[among]
        votes = np.bincount(
            cells, weights if self.nominal else ballots.amounts[among], count * classes
        )
        return np.column_stack(
            [votes.reshape(count, -1), np.bincount(queries, weights, count) * 1.0]
        )

    def outcome(self, totals: Floats) -> Floats:
        votes, weights = totals[:, :-1], totals[:, -1:]
        if not self.nominal:
            return votes / np.where(weights > 0, weights, np.nan)
        opening, whole = 1 / len(self.data), votes.shape[1] / len(self.data)
        if self.weighting is Weighting.EQUAL and not self.data.is_weighted:
            return np.asarray(_counted_on(opening, votes) / _counted_on(whole, weights))
        return np.asarray((opening + votes) / (whole + weights))


def _counted_on(start: float, counts: Floats) -> Floats:
    """Add 1 at a time, since that rounding orders Weka's equal probabilities."""
    ladder = np.cumsum(np.append(start, np.ones(int(counts.max(initial=0)))))
    return np.asarray(ladder[counts.astype(np.intp)])
