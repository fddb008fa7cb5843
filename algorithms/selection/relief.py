"""ReliefF: an attribute is good if it differs between near rows of different classes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Floats, Indices, Matrix, frozen, frozen_indices
from algorithms.core.java_random import JavaRandom
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_, Message, Translatable
from algorithms.core.parallel import parallel_map
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts, Offer, Refusal
from algorithms.schemes.command_line import format_scheme
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.selection.base import AttributeEvaluator, class_column
from algorithms.selection.model import ChosenAttributes
from algorithms.selection.searches import Merits
from algorithms.stats.describe import KnownValues
from algorithms.views.step import Step
from algorithms.views.table import Table

MAX_COMPARISONS = 10**12  # sampled rows by rows by attributes
_USUAL_SAMPLE = 1_000
_COMPARISONS_IN_A_BLOCK = 200_000_000
_ROWS_SHOWN = 60
_ATTRIBUTES_SHOWN = 12
# The rows whose distances stay in the processor's cache while every attribute is added.
_CACHED_ROWS = 1024


class _ReliefNeighbours:
    """ReliefF's nearest hits and misses. `influence` has a weight for each rank of neighbour.

    Its differences and its ties are its own, so it does not use a Distance.
    """

    def __init__(self, data: Dataset, influence: Floats) -> None:
        self._influence = frozen(influence)
        self._values = frozen([_scaled(data, column) for column in data.inputs])
        self._labels = frozen_indices([len(data.attributes[i].labels) for i in data.inputs])
        target = class_column(data)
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
        sample, buffers = frozen_indices(sample), self._buffers()
        # In short calls, so that a run that began plain changes over once the kernel is built.
        for start in range(0, len(sample), 16):
            given = (*table, sample[start : start + 16], *buffers, *classes, self._influence, sums)
            _add_differences(*given)
        return sums

    def neighbours_of(self, row: int) -> tuple[Indices, Floats]:
        """Class by class, the nearest first."""
        totals, near, distances, counts, worst = self._buffers()
        table = self._values, self._labels, self._groups
        _find_neighbours(*table, row, totals, near, distances, counts, worst)
        used = np.arange(near.shape[1]) < counts[:, None]
        return near[used], distances[used]

    def differences(self, row: int, other: int) -> Floats:
        pairs = zip(self._values[:, row], self._values[:, other], self._labels, strict=True)
        return np.array([_difference(one, two, int(labels)) for one, two, labels in pairs])

    def _buffers(self) -> tuple[Floats, Indices, Floats, Indices, Indices]:
        shape = len(self._shares), len(self._influence)
        return (
            np.empty(_CACHED_ROWS),
            np.zeros(shape, np.int32),
            np.zeros(shape),
            np.zeros(shape[0], np.int32),
            np.zeros(shape[0], np.int32),
        )


@dataclass(frozen=True, kw_only=True)
class ReliefFAttributeEval(AttributeEvaluator):
    """ReliefF (Kononenko, 1994), and for a numeric class RReliefF."""

    summary = N_("Judge each attribute by how well it tells a row from near rows of other classes.")
    help = N_(
        "For each row it finds the nearest rows of each class. A difference from a row of another "
        "class raises an attribute's merit, and one from a row of the same class lowers it. So it "
        "notices attributes that matter only together."
    )
    accepts = Accepts(target=NOMINAL | NUMERIC, weights=False, min_inputs=1)
    heading = "ReliefF Ranking Filter"
    focuses = ("row",)

    sample_size: Annotated[
        int,
        Option("-M", "sampleSize", N_("How many rows to draw; -1 takes each once"), at_least=-1),
    ] = -1
    seed: Annotated[int, Option("-D", "seed", N_("The seed for drawing the rows"))] = 1
    neighbours: Annotated[
        int,
        Option(
            "-K",
            "numNeighbours",
            N_("The nearest rows to take from each class"),
            at_least=1,
            common=True,
        ),
    ] = 10
    by_distance: Annotated[
        bool, Option("-W", "weightByDistance", N_("Let the nearer neighbours count for more"))
    ] = False
    sigma: Annotated[
        int,
        Option("-A", "sigma", N_("With -W, the rank at which a neighbour counts 1/e"), at_least=1),
    ] = 2

    def check(self, data: Dataset) -> None:
        super().check(data)
        if self._sample_count(len(data)) * len(data) * len(data.inputs) > MAX_COMPARISONS:
            sampled = format_scheme(replace(self, sample_size=_USUAL_SAMPLE), brief=True)
            raise Refusal(
                Message("ReliefF would compare too many rows. Draw a sample with sampleSize (-M)."),
                [Offer(Message("Draw {count} rows", count=_USUAL_SAMPLE), sampled)],
            )

    def scoring(self, data: Dataset) -> Merits:
        rows, sample = self._rows(data), self._sample(data)
        step = 1 + _COMPARISONS_IN_A_BLOCK // (len(data) * len(data.inputs))
        blocks = [sample[start : start + step] for start in range(0, len(sample), step)]
        sums = parallel_map(rows.sums, blocks, Message("Finding neighbours"))
        return Merits(
            data.inputs, _merits(data, np.sum(sums, axis=0) if sums else rows.sums(sample))
        )

    def lines(self, data: Dataset) -> list[str]:
        influence = ["Equal influence nearest neighbours"]
        if self.by_distance:
            influence = [
                "Exponentially decreasing (with distance) influence for",
                f"nearest neighbours. Sigma: {self.sigma}",
            ]
        return [
            f"Instances sampled: {self.sample_size if self.sample_size > 0 else 'all'}",
            f"Number of nearest neighbours (k): {self.neighbours}",
            *influence,
        ]

    def working(self, data: Dataset, model: ChosenAttributes, focus: Focus) -> Iterator[Step]:
        rows, sample, target = self._rows(data), self._sample(data), data.class_attribute
        names = [data.names[column] for column in data.inputs]
        row = focus.row if focus.row is not None else int(sample[0]) if len(sample) else -1
        if not 0 <= row < len(data) or np.isnan(data.target[row]):
            return
        near, distances = rows.neighbours_of(row)
        lines = (
            (
                other + 1,
                target.text(data.target[other]),
                distance,
                *rows.differences(row, other)[:_ATTRIBUTES_SHOWN].tolist(),
            )
            for other, distance in zip(
                near[:_ROWS_SHOWN].tolist(), distances.tolist(), strict=False
            )
        )
        headers: list[Translatable] = [Message("Row"), target.name, Message("Distance")]
        headers += names[:_ATTRIBUTES_SHOWN]
        yield Step(
            Message(
                "Find the neighbours of row {row} ({label}), and how far each attribute differs, "
                "on a scale from 0 to 1.",
                row=row + 1,
                label=target.text(data.target[row]),
            ),
            tables=(Table.of_rows("", headers, lines),),
        )
        own = _merits(data, rows.sums(np.array([row], dtype=np.int32))).tolist()
        scores = model.scores
        yield Step(
            Message("Do the same for all {count} rows drawn, and average.", count=len(sample)),
            formulas=(
                Message(
                    "Merit = mean difference from other classes, weighed by their shares, − mean "
                    "difference from the same class"
                )
                if target.is_nominal
                else Message(
                    "Merit = mean difference weighed by how far the class differs − mean "
                    "difference weighed by how far it agrees"
                ),
            ),
            tables=(
                Table.of_rows(
                    "",
                    (
                        Message("Attribute"),
                        Message("Row {row} alone", row=row + 1),
                        Message("Merit"),
                    ),
                    [(k, v, scores[k]) for k, v in zip(names, own, strict=True) if k in scores][
                        :_ROWS_SHOWN
                    ],
                ),
            ),
        )

    def _rows(self, data: Dataset) -> _ReliefNeighbours:
        ranks = np.arange(min(self.neighbours, len(data)))
        influence = (
            np.exp(-((ranks / self.sigma) ** 2)) if self.by_distance else np.ones(len(ranks))
        )
        return _ReliefNeighbours(data, influence)

    def _sample_count(self, rows: int) -> int:
        return self.sample_size if 0 < self.sample_size < rows else rows

    def _sample(self, data: Dataset) -> Indices:
        sample = np.arange(len(data), dtype=np.int32)
        if self._sample_count(len(data)) < len(data):
            random = JavaRandom(self.seed)
            sample = sample[[abs(random.next_int()) % len(data) for _ in range(self.sample_size)]]
        return sample[~np.isnan(data.target[sample])]


def _merits(data: Dataset, sums: Floats) -> Floats:
    """See `_ReliefNeighbours.sums`. Each side is a weighted mean of the differences."""
    (misses, miss_weight), (hits, hit_weight) = ((row[:-1], row[-1]) for row in sums)
    return np.asarray(misses / (miss_weight or 1.0) - hits / (hit_weight or 1.0))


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


@kernel
def _find_neighbours(
    values: Matrix[Floats],
    labels: Indices,
    groups: Indices,
    row: int,
    totals: Floats,
    near: Matrix[Indices],
    distances: Matrix[Floats],
    counts: Indices,
    worst: Indices,
) -> None:
    """Fill `near` and `distances` (classes by k), with `counts` of them for each class.

    `values` is attributes by rows, `labels` each attribute's label count, and `groups` each row's
    class or -1. A closer row takes the first place that holds the farthest, as in Weka.
    """
    for group in range(len(counts)):
        counts[group], worst[group] = 0, 0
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
            if counts[group] < near.shape[1]:
                slot = counts[group]
                counts[group] += 1
            elif distance < distances[group, worst[group]]:
                slot = worst[group]
            else:
                continue
            near[group, slot], distances[group, slot] = other, distance
            worst[group] = np.argmax(distances[group, : counts[group]])
    for group in range(len(counts)):
        for place in range(1, counts[group]):
            slot = place
            while slot and distances[group, slot] < distances[group, slot - 1]:
                near[group, slot], near[group, slot - 1] = near[group, slot - 1], near[group, slot]
                moved = distances[group, slot]
                distances[group, slot] = distances[group, slot - 1]
                distances[group, slot - 1] = moved
                slot -= 1


@kernel
def _add_differences(
    values: Matrix[Floats],
    labels: Indices,
    groups: Indices,
    sample: Indices,
    totals: Floats,
    near: Matrix[Indices],
    distances: Matrix[Floats],
    counts: Indices,
    worst: Indices,
    target: Floats,
    shares: Floats,
    nominal: bool,
    influence: Floats,
    sums: Matrix[Floats],
) -> None:
    last = len(values)
    for row in sample:
        _find_neighbours(values, labels, groups, row, totals, near, distances, counts, worst)
        for group in range(len(counts)):
            whole = 0.0
            for rank in range(counts[group]):
                whole += influence[rank]
            for rank in range(counts[group]):
                other, weight = near[group, rank], influence[rank] / whole
                unlike = min(abs(target[row] - target[other]), 1.0)
                misses, hits = weight * unlike, weight * (1.0 - unlike)
                if nominal and unlike:
                    misses *= shares[group] / (1.0 - shares[groups[row]])
                for attribute in range(last):
                    gap = _difference(
                        values[attribute, row], values[attribute, other], labels[attribute]
                    )
                    sums[0, attribute] += misses * gap
                    sums[1, attribute] += hits * gap
                if not nominal:
                    sums[0, last] += misses
                    sums[1, last] += hits
        if nominal:
            sums[0, last] += 1.0
            sums[1, last] += 1.0
