"""ReliefF: an attribute is good if it differs between near rows of different classes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Floats, Indices
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message, Translatable
from algorithms.core.parallel import parallel_map
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts, Offer, Refusal
from algorithms.schemes.command_line import format_scheme
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.selection.base import AttributeEvaluator, Merits
from algorithms.selection.evaluators.relief_rows import ReliefRows
from algorithms.selection.model import ChosenAttributes
from algorithms.views.step import Step
from algorithms.views.table import Table

MAX_COMPARISONS = 10**12  # sampled rows by rows by attributes

_USUAL_SAMPLE = 1_000
_COMPARISONS_IN_A_BLOCK = 200_000_000
_ROWS_SHOWN = 60
_ATTRIBUTES_SHOWN = 12


@dataclass(frozen=True, kw_only=True)
class ReliefFAttributeEval(AttributeEvaluator):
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
        if self._drawn(len(data)) * len(data) * len(data.inputs) > MAX_COMPARISONS:
            sampled = format_scheme(replace(self, sample_size=_USUAL_SAMPLE), brief=True)
            raise Refusal(
                Message("ReliefF would compare too many rows. Draw a sample with sampleSize (-M)."),
                [Offer(Message("Draw {count} rows", count=_USUAL_SAMPLE), sampled)],
            )

    def merits(self, data: Dataset) -> Merits:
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

    def _rows(self, data: Dataset) -> ReliefRows:
        ranks = np.arange(min(self.neighbours, len(data)))
        influence = (
            np.exp(-((ranks / self.sigma) ** 2)) if self.by_distance else np.ones(len(ranks))
        )
        return ReliefRows(data, influence)

    def _drawn(self, rows: int) -> int:
        return self.sample_size if 0 < self.sample_size < rows else rows

    def _sample(self, data: Dataset) -> Indices:
        sample = np.arange(len(data), dtype=np.int32)
        if self._drawn(len(data)) < len(data):
            random = JavaRandom(self.seed)
            sample = sample[[abs(random.next_int()) % len(data) for _ in range(self.sample_size)]]
        return sample[~np.isnan(data.target[sample])]


def _merits(data: Dataset, sums: Floats) -> Floats:
    """See `ReliefRows.sums`. Each side is a weighted mean of the differences."""
    (apart, weight_apart), (alike, weight_alike) = ((row[:-1], row[-1]) for row in sums)
    return np.asarray(apart / (weight_apart or 1.0) - alike / (weight_alike or 1.0))
