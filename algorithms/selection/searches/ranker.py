"""Ranker: order the attributes by their own merits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, TypeAlias

import numpy as np

from algorithms.core.formats import aligned
from algorithms.core.messages import N_
from algorithms.core.tie_order import weka_order
from algorithms.data.dataset import Dataset
from algorithms.filters.options import listed_for_learner
from algorithms.schemes.options import Option, Role
from algorithms.schemes.scheme import Focus
from algorithms.selection.base import AttributeEvaluator, Evaluator, SearchMethod
from algorithms.selection.model import ChosenAttributes
from algorithms.views.step import Step

MeritThreshold: TypeAlias = Annotated[
    float | None,
    Option("-T", "threshold", N_("Keep only the ranked attributes whose merit is above this")),
]
HowMany: TypeAlias = Annotated[
    int,
    Option(
        "-N",
        "numToSelect",
        N_("How many of the ranked attributes to keep; -1 for all"),
        at_least=-1,
        common=True,
    ),
]

# Weka spells "no threshold" as the lowest number that it has.
_NO_THRESHOLD = -1e308


@dataclass(frozen=True, kw_only=True)
class Ranker(SearchMethod):
    summary = N_("Order the attributes by their own merits, and keep the best.")

    ignored: Annotated[
        str, Option("-P", "startSet", N_("Attributes to leave out"), role=Role.ATTRIBUTES)
    ] = ""
    threshold: MeritThreshold = None
    count: HowMany = -1

    def search(self, evaluator: Evaluator, data: Dataset) -> ChosenAttributes:
        assert isinstance(evaluator, AttributeEvaluator)
        found, ignored = evaluator.merits(data), listed_for_learner(data, self.ignored)
        ranked = ~np.isin(found.columns, ignored)
        columns, values = np.array(found.columns, dtype=int)[ranked], found.values[ranked]
        order = weka_order(values)[::-1]
        ranking, merits = tuple(columns[order].tolist()), tuple(values[order].tolist())
        lines = ["Attribute ranking."]
        if ignored:
            lines.append(f"Ignored attributes: {positions(data, ignored)}")
        return ChosenAttributes(
            data.header,
            chosen=ranking[: how_many(merits, self.threshold, self.count)],
            ranking=ranking,
            merits=merits,
            search_lines=(*lines, *threshold_lines(self.threshold)),
            evaluator_lines=found.details,
            transformer=found.transformer,
        )

    def steps(self, model: ChosenAttributes, focus: Focus) -> Iterator[Step]:
        from algorithms.selection.working import ranking_step

        yield ranking_step(model)


def how_many(merits: Sequence[float], threshold: float | None, count: int) -> int:
    """A count takes the place of the threshold."""
    if count > 0:
        return min(count, len(merits))
    return sum(threshold is None or merit > threshold for merit in merits)


def threshold_lines(threshold: float | None) -> list[str]:
    if threshold is None or threshold < _NO_THRESHOLD:
        return []
    return [f"Threshold for discarding attributes: {aligned(threshold, 8, 4)}"]


def positions(data: Dataset, columns: Sequence[int]) -> str:
    return ",".join(str(data.number_of(column)) for column in sorted(columns))
