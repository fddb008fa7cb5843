"""ReliefF's neighbours. Its differences and its ties are its own, and not a distance's."""

import numpy as np

from algorithms.core.arrays import Floats, Indices, frozen, frozen_indices
from algorithms.core.kernels import kernel
from algorithms.core.messages import Message
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import Offer, Refusal
from algorithms.stats.describe import KnownValues

# The rows whose distances stay in the processor's cache while every attribute is added.
_STRETCH = 1024


class ReliefRows:
    """`influence` has a weight for each rank of neighbour."""

    def __init__(self, data: Dataset, influence: Floats) -> None:
        self._influence = frozen(influence)
        self._values = frozen([_scaled(data, column) for column in data.inputs])
        self._labels = frozen_indices([len(data.attributes[i].labels) for i in data.inputs])
        target = data.index_of(data.class_attribute.name)
        self._target = frozen(_scaled(data, target))
        self._nominal = data.class_attribute.is_nominal
        known = ~np.isnan(self._target)
        self._groups = data.codes(target) if self._nominal else frozen_indices(known - 1)
        self._shares = frozen(np.bincount(self._groups[known], minlength=1) / max(known.sum(), 1))

    def sums(self, sample: Indices) -> Floats:
        """Two rows of weighted differences, each with its total weight at the end.

        The first is from neighbours of another class, and the second from those of the same.
        A numeric class is partly both.
        """
        sums = np.zeros((2, len(self._values) + 1))
        table = self._values, self._labels, self._groups
        classes = self._target, self._shares, self._nominal
        given = (*table, frozen_indices(sample), *self._room(), *classes, self._influence, sums)
        _add_rows(*given)
        return sums

    def neighbours_of(self, row: int) -> tuple[Indices, Floats]:
        """Class by class, the nearest first."""
        totals, near, distances, held = self._room()
        table = self._values, self._labels, self._groups
        _find(*table, row, totals, near, distances, held)
        used = np.arange(near.shape[1]) < held[:, None]
        return near[used], distances[used]

    def differences(self, row: int, other: int) -> Floats:
        pairs = zip(self._values[:, row], self._values[:, other], self._labels, strict=True)
        return np.array([_difference(one, two, int(labels)) for one, two, labels in pairs])

    def _room(self) -> tuple[Floats, Indices, Floats, Indices]:
        shape = len(self._shares), len(self._influence)
        return (
            np.empty(_STRETCH),
            np.zeros(shape, np.int32),
            np.zeros(shape),
            np.zeros(shape[0], np.int32),
        )


def _scaled(data: Dataset, column: int) -> Floats:
    values = data.columns[column]
    if data.attributes[column].is_nominal:
        return values
    if np.isinf(values).any():
        raise Refusal(
            Message("{name} has infinite values, so it has no scale.", name=data.names[column]),
            [Offer.remove(data, column)],
        )
    low, high = KnownValues.of(data, column).extent
    return (values / 2 - low / 2) / (high / 2 - low / 2) if high / 2 > low / 2 else values * 0


@kernel(inline=True)
def _difference(one: float, other: float, labels: int) -> float:
    """A missing label is a guess among the labels. A missing number lies at the farther end."""
    if one != one or other != other:
        if labels:
            return 1.0 - 1.0 / labels
        known = other if one != one else one
        return 1.0 if known != known else max(known, 1.0 - known)
    return min(abs(one - other), 1.0)


@kernel(plain_below=1_000)
def _find(
    values: Floats,
    labels: Indices,
    groups: Indices,
    row: int,
    totals: Floats,
    near: Indices,
    distances: Floats,
    held: Indices,
) -> None:
    """A closer row takes the first place that holds the farthest, as in Weka."""
    for group in range(len(held)):
        held[group] = 0
    worst = np.zeros(len(held), dtype=np.int32)
    for start in range(0, values.shape[1], len(totals)):
        stop = min(start + len(totals), values.shape[1])
        for place in range(stop - start):
            totals[place] = 0.0
        for attribute in range(len(values)):
            own, others = values[attribute, row], values[attribute, start:stop]
            if own != own:
                for place in range(len(others)):
                    totals[place] += _difference(own, others[place], labels[attribute])
                continue
            # The same differences without a branch, so that the loop is vectorised.
            unknown = _difference(own, np.nan, labels[attribute])
            for place in range(len(others)):
                gap = abs(own - others[place])
                totals[place] += unknown if gap != gap else min(gap, 1.0)
        for other in range(start, stop):
            group, distance = groups[other], totals[other - start]
            if group < 0 or other == row:
                continue
            if held[group] < near.shape[1]:
                slot = held[group]
                held[group] += 1
            elif distance < distances[group, worst[group]]:
                slot = worst[group]
            else:
                continue
            near[group, slot], distances[group, slot] = other, distance
            worst[group] = np.argmax(distances[group, : held[group]])
    for group in range(len(held)):
        for place in range(1, held[group]):
            slot = place
            while slot and distances[group, slot] < distances[group, slot - 1]:
                near[group, slot], near[group, slot - 1] = near[group, slot - 1], near[group, slot]
                moved = distances[group, slot]
                distances[group, slot] = distances[group, slot - 1]
                distances[group, slot - 1] = moved
                slot -= 1


@kernel(plain_below=1_000)
def _add_rows(
    values: Floats,
    labels: Indices,
    groups: Indices,
    sample: Indices,
    totals: Floats,
    near: Indices,
    distances: Floats,
    held: Indices,
    target: Floats,
    shares: Floats,
    nominal: bool,
    influence: Floats,
    sums: Floats,
) -> None:
    last = len(values)
    for row in sample:
        _find(values, labels, groups, row, totals, near, distances, held)
        for group in range(len(held)):
            whole = 0.0
            for rank in range(held[group]):
                whole += influence[rank]
            for rank in range(held[group]):
                other, weight = near[group, rank], influence[rank] / whole
                unlike = min(abs(target[row] - target[other]), 1.0)
                apart, alike = weight * unlike, weight * (1.0 - unlike)
                if nominal and unlike:
                    apart *= shares[group] / (1.0 - shares[groups[row]])
                for attribute in range(last):
                    gap = _difference(
                        values[attribute, row], values[attribute, other], labels[attribute]
                    )
                    sums[0, attribute] += apart * gap
                    sums[1, attribute] += alike * gap
                if not nominal:
                    sums[0, last] += apart
                    sums[1, last] += alike
        if nominal:
            sums[0, last] += 1.0
            sums[1, last] += 1.0
