"""A concept's rows in groups, with the sums behind their category utility."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.clusterers.concepts.showing import ValueRows, guessable, members_text
from algorithms.clusterers.concepts.utility import add_row, describe, pool, slots_of
from algorithms.core.arrays import Floats, frozen
from algorithms.core.formats import abbreviated, readable
from algorithms.core.messages import Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.views.table import Cell, Table

_MOST_TERMS = 8
_MOST_GROUPS = 30
_MOST_VALUES = 60


@dataclass(frozen=True)
class Group:
    rows: tuple[int, ...]
    counts: Floats


class Grouper:
    def __init__(self, data: Dataset, acuity: float) -> None:
        self.data, self.acuity, self.slots = data, acuity, slots_of(data)

    def of_rows(self, rows: Sequence[int]) -> Group:
        counts, chosen = np.zeros(self.slots.starts[-1]), self.data.take(rows)
        for values, weight in zip(chosen.matrix(), chosen.weights.tolist(), strict=True):
            add_row(self.slots, counts, frozen(values), weight)
        return Group(tuple(rows), counts)

    def joined(self, first: Group, *others: Group) -> Group:
        for other in others:
            both = np.empty_like(first.counts)
            pool(self.slots, first.counts, other.counts, both)
            first = Group(first.rows + other.rows, both)
        return first


@dataclass(frozen=True)
class Partition:
    grouper: Grouper
    groups: Sequence[Group]

    @cached_property
    def whole(self) -> Group:
        return self.grouper.joined(*self.groups)

    @cached_property
    def sums(self) -> Floats:
        """Of squared probabilities: the whole's, then each group's."""
        counts = np.array([group.counts for group in (self.whole, *self.groups)])
        return guessable(self.grouper.slots, counts, self.grouper.acuity)

    @cached_property
    def shares(self) -> Floats:
        return np.array([group.counts[0] / self.whole.counts[0] for group in self.groups])

    @property
    def utility(self) -> float:
        return float(self.shares @ (self.sums[1:] - self.sums[0])) / len(self.groups)

    @property
    def names(self) -> list[str]:
        return [members_text(sorted(group.rows)) for group in self.groups[:_MOST_GROUPS]]

    def formula(self) -> str:
        gains = self.sums[1:] - self.sums[0]
        terms = [f"{readable(p)} × {readable(g)}" for p, g in zip(self.shares, gains, strict=True)]
        written = abbreviated(terms, _MOST_TERMS, " + ")
        return f"({written}) / {len(terms)} = {readable(self.utility)}"

    def table(self, title: Translatable) -> Table:
        whole = float(self.sums[0])
        rows: list[tuple[Cell, ...]] = [(Message("All"), 1.0, whole, "")]
        for name, share, total in zip(self.names, self.shares, self.sums[1:], strict=False):
            rows.append((name, float(share), float(total), float(total) - whole))
        return Table.of_rows(title, (Message("Rows"), "P(C)", "Σ P²", Message("Improvement")), rows)

    def probabilities(self) -> Table:
        grouper = self.grouper
        values, columns = ValueRows(grouper.data, grouper.slots), []
        for group in (self.whole, *self.groups[:_MOST_GROUPS]):
            shares = np.zeros_like(group.counts)
            describe(grouper.slots, group.counts, grouper.acuity, shares)
            columns.append(shares[values.places[:_MOST_VALUES]])
        names = tuple(
            f"1 / (2√π σ({name}))" if numeric else f"P({name})"
            for name, numeric in zip(values.names[:_MOST_VALUES], values.numeric, strict=False)
        )
        headers: tuple[Translatable, ...] = (Message("Value"), Message("All"), *self.names)
        return Table(Message("Probabilities"), headers, (names, *columns))
