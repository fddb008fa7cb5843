"""Neighbour joining (Saitou and Nei, 1987), which gives each side of a join its own length."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats, Indices

MAX_JOINING_ROWS = 2_000  # every join scans the whole matrix


@dataclass(frozen=True, eq=False)
class NeighbourJoin:
    live: Indices  # the clusters before it, by their lowest rows
    distances: Floats
    separations: Floats
    places: tuple[int, int]  # of the joined pair, in `live`
    lengths: tuple[float, float]


def neighbour_joins(distances: Floats) -> Iterator[NeighbourJoin]:
    """`distances` is square, with zeros on its diagonal."""
    live = np.arange(len(distances), dtype=np.int32)
    sums = np.cumsum(distances, axis=1)[:, -1]
    on_or_below = np.tri(len(live), dtype=np.bool_)
    while (count := len(live)) > 1:
        separations = sums / (count - 2) if count > 2 else np.zeros(2)
        scores = distances - separations[:, None]
        scores -= separations
        np.copyto(scores, np.inf, where=on_or_below[:count, :count])
        low, high = divmod(int(scores.argmin()), count)
        apart, lean = distances[low, high], separations[low] - separations[high]
        lengths = float(apart / 2 + lean / 2), float(apart / 2 - lean / 2)
        yield NeighbourJoin(live, distances, separations, (low, high), lengths)
        joined = (distances[low] + distances[high] - apart) / 2
        joined[[low, high]] = 0.0
        sums = sums + (joined - distances[low] - distances[high])
        sums[low] = np.cumsum(joined)[-1]
        live, sums, joined = (np.delete(values, high) for values in (live, sums, joined))
        distances = np.delete(np.delete(distances, high, axis=0), high, axis=1)
        distances[low] = distances[:, low] = joined
