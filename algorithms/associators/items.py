"""What a basket can hold. An item is a test that each row passes or fails."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Flags
from algorithms.core.stored import Stored
from algorithms.data.dataset import Dataset


@dataclass(frozen=True)
class Item(Stored, ABC):
    name: str
    column: int  # items of one column never share an itemset; -1 for an item of no column

    @abstractmethod
    def holds(self, data: Dataset) -> Flags: ...


@dataclass(frozen=True)
class ValueItem(Item, tag="apriori.value-item/1"):
    value: float
    absence: bool = False  # the value says that something was not bought

    def holds(self, data: Dataset) -> Flags:
        return np.equal(data.columns[self.column], self.value)


@dataclass(frozen=True)
class GapItem(Item, tag="apriori.missing-item/1"):
    """The empty cell of a column that only ever marks presence."""

    def holds(self, data: Dataset) -> Flags:
        return np.isnan(data.columns[self.column])


@dataclass(frozen=True)
class IntervalItem(Item, tag="apriori.interval-item/1"):
    """Both ends are inside."""

    low: float
    high: float

    def holds(self, data: Dataset) -> Flags:
        values = data.columns[self.column]
        return (values >= self.low) & (values <= self.high)


@dataclass(frozen=True)
class CompoundItem(Item, tag="apriori.compound-item/1"):
    """Any of its parts, as a category of goods; or all of them, as a box of intervals."""

    parts: tuple[Item, ...]
    needs_all: bool

    def holds(self, data: Dataset) -> Flags:
        combine = np.logical_and if self.needs_all else np.logical_or
        held = np.full(len(data), self.needs_all)
        for part in self.parts:
            combine(held, part.holds(data), out=held)
        return held
