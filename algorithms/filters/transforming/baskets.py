"""Turning a table that names its items in cells into one with an attribute for each item."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.data.tables.baskets import filled_down, marked
from algorithms.filters.attributes.converting import number_texts
from algorithms.filters.base import Filter, FittedFilter, Names
from algorithms.filters.choosing import listed_in_use, position
from algorithms.filters.grouping import first_rows, group_numbers
from algorithms.schemes.options import Option, Role


@dataclass(frozen=True, eq=False)
class FittedBaskets(FittedFilter, tag="baskets/1"):
    transaction: int | None
    columns: tuple[int, ...]
    items: tuple[str, ...]

    def transform(self, data: Dataset) -> Dataset:
        """Each row becomes its basket, and the rows of a basket together weigh 1."""
        table, owners = self._baskets(data)
        return table.take(owners).with_weights(1 / np.bincount(owners)[owners])

    def transform_training(self, data: Dataset) -> Dataset:
        return self._baskets(data)[0]

    def second_batch(self, rows: Dataset) -> Dataset:
        return self.transform_training(self.matched(rows))

    @property
    def reads(self) -> tuple[int, ...]:
        return self.columns if self.transaction is None else (self.transaction, *self.columns)

    def unread(self, later: Names) -> Names:
        """It drops every column that it does not read."""
        return frozenset(self.header.without(self.reads).names)

    def _baskets(self, data: Dataset) -> tuple[Dataset, Indices]:
        owners, count = np.arange(len(data), dtype=np.int32), len(data)
        if self.transaction is not None and count:
            groups, count = group_numbers([filled_down(data.columns[self.transaction])], count)
            owners = first_rows(groups, count).argsort().argsort()[groups].astype(np.int32)
        codes = item_codes(data, self.columns, self.items).ravel()
        table = marked(self.items, codes, np.tile(owners, len(self.columns)), count)
        return Dataset(table.attributes, table.columns, relation=data.relation), owners


@dataclass(frozen=True, kw_only=True)
class MakeBaskets(Filter):
    summary = N_("Make market baskets: a row for each transaction, an attribute for each item.")
    help = N_(
        "Use it before mining rules, on a table of transaction and item, or on one whose rows "
        "list their items across several columns. The other attributes are dropped."
    )

    transaction: Annotated[
        str,
        Option(
            "-T",
            "transaction",
            N_("The attribute that rows of one basket share. Left empty, each row is a basket"),
            role=Role.ATTRIBUTE,
            common=True,
        ),
    ] = ""
    attributes: Annotated[
        str,
        Option(
            "-R", "items", N_("The attributes that name items"), role=Role.ATTRIBUTES, common=True
        ),
    ] = "first-last"

    def train(self, data: Dataset) -> FittedFilter:
        key = position(data, self.transaction) if self.transaction else None
        columns = tuple(column for column in listed_in_use(data, self.attributes) if column != key)
        if not (items := items_in(data, columns)):
            raise PukekoError(Message("The chosen attributes name no items."))
        return FittedBaskets(data.header, key, columns, items)


def items_in(data: Dataset, columns: Sequence[int]) -> tuple[str, ...]:
    names = (name for column in columns for name in _named(data, column)[1])
    return tuple(dict.fromkeys(filter(None, names)))


def item_codes(data: Dataset, columns: Sequence[int], items: Sequence[str]) -> Floats:
    """A row for each column: each cell's place among the items, or NaN."""
    places = {name: place for place, name in enumerate(items)}
    codes = np.empty((len(columns), len(data)))
    for row, column in enumerate(columns):
        values, names = _named(data, column)
        table = np.array([*(places.get(name, np.nan) for name in names), np.nan])
        codes[row] = table[np.searchsorted(values, data.columns[column])]  # NaN sorts last
    return codes


def _named(data: Dataset, column: int) -> tuple[Floats, list[str]]:
    cells = data.columns[column]
    values = np.unique(cells[~np.isnan(cells)])
    return values, number_texts(data.attributes[column], values)
