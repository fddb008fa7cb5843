"""Aggregate and MakeBaskets: one row for each group of rows."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.stored import Choice
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.row_writer import check_dates
from algorithms.data.tables.baskets import filled_down, marked
from algorithms.data.timestamps import DAY
from algorithms.filters.attributes.conversions import number_texts
from algorithms.filters.base import Filter, FittedFilter, Names
from algorithms.filters.columns import NewColumn, as_number, map_columns, with_columns
from algorithms.filters.grouping import (
    GroupedValues,
    Statistic,
    first_rows,
    groups_as_met,
    sort_key,
    sorted_groups,
)
from algorithms.filters.history import with_class_named
from algorithms.filters.options import chosen_columns, listed, listed_in_use, position, unused_name
from algorithms.schemes.accepts import NOMINAL, NUMERIC
from algorithms.schemes.options import Option, Role


@dataclass(frozen=True, eq=False)
class GroupedRows(FittedFilter):
    """A fitted filter that makes one row of each group, and drops the columns it does not read."""

    @abstractmethod
    def _grouped(self, data: Dataset) -> tuple[Dataset, Indices]:
        """A row for each group, and the group of each row of `data`."""

    def transform(self, data: Dataset) -> Dataset:
        """Each row becomes its group's, and the rows of a group together weigh 1."""
        table, groups = self._grouped(data)
        return table.take(groups).with_weights(1 / np.bincount(groups)[groups])

    def transform_training(self, data: Dataset) -> Dataset:
        return self._grouped(data)[0]

    def second_batch(self, rows: Dataset) -> Dataset:
        return self.transform_training(self.matched(rows))

    def unread(self, unused: Names) -> Names:
        return frozenset(self.header.without(self.reads).names)


class Period(Choice):
    DAY = "day", N_("Day")
    WEEK = "week", N_("Week, from Monday")
    MONTH = "month", N_("Month")
    QUARTER = "quarter", N_("Quarter")
    YEAR = "year", N_("Year")


@dataclass(frozen=True, kw_only=True)
class Aggregate(Filter):
    """Group-by aggregation, with dates rolled up to a period."""

    summary = N_("Sum up the rows of each group, or of each day, month or year, in one row.")
    help = N_(
        "Numbers are summed up by the chosen figures, and labels by the commonest. A column "
        "counts each group's rows. A date among the grouping attributes is first rounded down to "
        "its period. Missing values are left out of the figures, and form a group of their own."
    )

    by: Annotated[
        str,
        Option(
            "-G", "groupBy", N_("The attributes to group by"), role=Role.ATTRIBUTES, common=True
        ),
    ] = "first"
    period: Annotated[Period, Option("-P", "period", N_("The period for dates"), common=True)] = (
        Period.MONTH
    )
    figures: Annotated[
        tuple[Statistic, ...],
        Option(
            "-F",
            "figures",
            N_("What to calculate from each number; if empty, the mean"),
            common=True,
        ),
    ] = ()
    attributes: Annotated[
        str, Option("-R", "attributeIndices", N_("The attributes to sum up"), role=Role.ATTRIBUTES)
    ] = "first-last"

    @property
    def keeps_sparse(self) -> bool:
        return False

    def train(self, data: Dataset) -> FittedFilter:
        keys = listed(data, self.by)
        summable = chosen_columns(data, self.attributes, NUMERIC | NOMINAL, class_too=True)
        others = tuple(column for column in summable if column not in keys)
        figures = tuple(dict.fromkeys(self.figures)) or (Statistic.MEAN,)
        return FittedAggregate(data.header, tuple(keys), others, self.period, figures)


@dataclass(frozen=True, eq=False)
class FittedAggregate(GroupedRows, tag="aggregate/1"):
    keys: tuple[int, ...]
    others: tuple[int, ...]
    period: Period
    figures: tuple[Statistic, ...]

    @property
    def reads(self) -> tuple[int, ...]:
        return (*self.keys, *self.others)

    def _grouped(self, data: Dataset) -> tuple[Dataset, Indices]:
        for key in self.keys:
            attribute = data.attributes[key]
            if attribute.kind is Kind.DATE and not attribute.is_time:
                check_dates(attribute, data.columns[key])
                data = data.with_column(
                    key, attribute, period_starts(data.columns[key], self.period)
                )
        groups = sorted_groups([sort_key(data, key) for key in self.keys], len(data))
        first = data.select(self.keys).take(first_rows(groups))
        count = len(first)
        columns = list(zip(first.attributes, first.columns, strict=True))
        for new in map_columns(
            data, lambda i: self._summaries(data, i, groups, count), self.others
        ):
            columns += new
        counter = Attribute(unused_name("count", [attribute.name for attribute, _ in columns]))
        columns.insert(len(self.keys), (counter, np.bincount(groups, data.weights).astype(float)))
        table = with_columns(first.with_weights(np.ones(count)), columns, None)
        name = None if data.class_index is None else data.class_attribute.name
        return with_class_named(table, name), groups

    def _summaries(
        self, data: Dataset, column: int, groups: Indices, count: int
    ) -> list[NewColumn]:
        attribute, cells = data.attributes[column], GroupedValues.known(data, column, groups, count)
        if attribute.is_nominal:
            return [(attribute, cells.modes())]
        if attribute.kind is Kind.DATE:
            return [(attribute, cells.figure(Statistic.MIN))]
        number = as_number(attribute)
        if len(self.figures) == 1:
            return [(number, cells.figure(self.figures[0]))]
        return [
            (replace(number, name=f"{attribute.name}_{figure.value}"), cells.figure(figure))
            for figure in self.figures
        ]


def period_starts(moments: Floats, period: Period) -> Floats:
    days = np.floor(moments / DAY)
    if period is Period.DAY:
        return days * DAY
    if period is Period.WEEK:
        return np.asarray((days - (days + 3) % 7) * DAY)  # day 0 was a Thursday
    months = np.nan_to_num(days).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    months -= months % {Period.MONTH: 1, Period.QUARTER: 3, Period.YEAR: 12}[period]
    starts = months.astype("datetime64[M]").astype("datetime64[ms]").astype(np.int64)
    return np.where(np.isnan(days), np.nan, starts)


@dataclass(frozen=True, eq=False)
class FittedBaskets(GroupedRows, tag="baskets/1"):
    transaction: int | None
    columns: tuple[int, ...]
    items: tuple[str, ...]

    @property
    def reads(self) -> tuple[int, ...]:
        return self.columns if self.transaction is None else (self.transaction, *self.columns)

    def _grouped(self, data: Dataset) -> tuple[Dataset, Indices]:
        baskets, count = np.arange(len(data), dtype=np.int32), len(data)
        if self.transaction is not None and count:
            baskets = groups_as_met([filled_down(data.columns[self.transaction])], count)
            count = int(baskets.max()) + 1
        codes = item_codes(data, self.columns, self.items).ravel()
        table = marked(self.items, codes, np.tile(baskets, len(self.columns)), count)
        return Dataset(table.attributes, table.columns, relation=data.relation), baskets


@dataclass(frozen=True, kw_only=True)
class MakeBaskets(Filter):
    """Turns cells that name items into a table of transactions by items."""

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
    names = (name for column in columns for name in _distinct_values(data, column)[1])
    return tuple(dict.fromkeys(filter(None, names)))


def item_codes(data: Dataset, columns: Sequence[int], items: Sequence[str]) -> Floats:
    """A row for each column: each cell's place among the items, or NaN."""
    places = {name: place for place, name in enumerate(items)}
    codes = np.empty((len(columns), len(data)))
    for row, column in enumerate(columns):
        values, names = _distinct_values(data, column)
        table = np.array([*(places.get(name, np.nan) for name in names), np.nan])
        codes[row] = table[np.searchsorted(values, data.columns[column])]  # NaN sorts last
    return codes


def _distinct_values(data: Dataset, column: int) -> tuple[Floats, list[str]]:
    cells = data.columns[column]
    values = np.unique(cells[~np.isnan(cells)])
    return values, number_texts(data.attributes[column], values)
