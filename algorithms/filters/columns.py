"""Fitted filters that work attribute by attribute: they replace some, or keep some."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, TypeAlias, TypeVar

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.messages import Message, Translatable
from algorithms.core.parallel import parallel_map
from algorithms.core.stored import Stored
from algorithms.data import limits
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.data.sparse import ColumnSource, smaller_form
from algorithms.filters.base import FittedFilter, Names, blanked
from algorithms.filters.options import unused_name
from algorithms.views.base import Alternatives, View
from algorithms.views.table import Cell, Table

NewColumn: TypeAlias = tuple[Attribute, Floats]

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")

_MIN_ROWS_FOR_THREADS = 20_000
_MAX_VIEWS = 20
_CHANGES_SAMPLED = 200


def map_columns(
    data: Dataset, work: Callable[[_Item], _Answer], items: Sequence[_Item]
) -> list[_Answer]:
    """`work` on each item, usually a column of `data`; on threads if the table is long."""
    if len(data) < _MIN_ROWS_FOR_THREADS:
        return [work(item) for item in items]
    return parallel_map(work, items, Message("Filtering"))


def with_columns(
    data: Dataset, columns: Iterable[tuple[Attribute, ColumnSource]], class_index: int | None
) -> Dataset:
    """The rows of `data`, with their weights, under other columns: new ones, or its own."""
    pairs = list(columns)
    sources = [data.held_alike(x) if isinstance(x, np.ndarray) else x for _, x in pairs]
    return replace(
        data,
        attributes=tuple(attribute for attribute, _ in pairs),
        columns=data.columns_from(sources),
        class_index=class_index,
    )


def own_columns(data: Dataset) -> list[tuple[Attribute, ColumnSource]]:
    """For `with_columns`, which then shares them."""
    return [(attribute, column) for column, attribute in enumerate(data.attributes)]


def inserted(data: Dataset, place: int, new: Sequence[NewColumn]) -> Dataset:
    """The table with new columns before position `place`."""
    pairs = own_columns(data)
    class_index = data.class_index
    if class_index is not None and class_index >= place:
        class_index += len(new)
    return with_columns(data, [*pairs[:place], *new, *pairs[place:]], class_index)


def in_place_of_inputs(data: Dataset, names: Iterable[str], columns: Iterable[Floats]) -> Dataset:
    """New numeric attributes, and after them the table's identifiers and class."""
    rest = data.select(
        [*data.identifiers, *([] if data.class_index is None else [data.class_index])]
    )
    attributes = (Attribute(unused_name(name, rest.names)) for name in names)
    return inserted(replace(rest, sparse=False), 0, list(zip(attributes, columns, strict=True)))


def map_labels(data: Dataset, column: int, table: Sequence[float] | Floats) -> Floats:
    """`table[label]` for each cell of a nominal or string column. Missing stays missing."""
    return np.append(np.asarray(table, dtype=np.float64), np.nan).take(data.codes(column))


def as_number(attribute: Attribute) -> Attribute:
    """What an attribute becomes on a new scale, where a date is a date no longer."""
    return Attribute(attribute.name, weight=attribute.weight)


def as_nominal(attribute: Attribute, labels: Iterable[str]) -> Attribute:
    return replace(Attribute.nominal(attribute.name, labels), weight=attribute.weight)


@dataclass(frozen=True, eq=False)
class ColumnChange(Stored, ABC):
    """What was learnt about one attribute."""

    picture_title: ClassVar[Message] = Message("Cut points")
    reads_text: ClassVar[bool] = False  # true if it goes by a label's text, and not by its place

    column: int

    @abstractmethod
    def outputs(self, data: Dataset) -> list[NewColumn]:
        """The attributes that take its place."""

    @property
    def width(self) -> int:
        """How many outputs it has, so that a huge table is refused before it is made."""
        return 1

    def leaves(self, data: Dataset) -> bool:
        """Whether its output would be the column as it is, which then need not be made dense."""
        return False

    def others_read(self, header: Dataset) -> Names:
        """The other attributes from which its outputs are computed."""
        return frozenset()

    def as_needed(self, header: Dataset, unused: Names) -> "ColumnChange":
        """Itself, or if all its outputs are unused, a change that gives only their names."""
        if not unused:
            return self
        made = tuple(new for new, _ in self.outputs(header))
        # A name such as town=Leeds holds a label, which is hashed only while its column is read.
        if any(new.name not in unused or "=" in new.name for new in made):
            return self
        empty = Dataset(made, [np.empty(0)] * len(made))
        return Placeholders(self.column, tuple(blanked(empty, unused).attributes))

    def report_line(self, data: Dataset) -> dict[Translatable, Cell]:
        """Its line in the filter's report, by heading."""
        return {}

    def picture(self, data: Dataset) -> View | None:
        """Its plot or table in the filter's result, titled with the attribute's name."""
        return None


@dataclass(frozen=True, eq=False)
class NewName(ColumnChange, tag="renameattribute/1"):
    name: str

    def outputs(self, data: Dataset) -> list[NewColumn]:
        return [(replace(data.attributes[self.column], name=self.name), data.columns[self.column])]


@dataclass(frozen=True, eq=False)
class Placeholders(ColumnChange, tag="filter.placeholders/1"):
    """In a saved model, it stands for a change whose outputs are all unused."""

    attributes: tuple[Attribute, ...]

    @property
    def width(self) -> int:
        return len(self.attributes)

    def outputs(self, data: Dataset) -> list[NewColumn]:
        return [(attribute, np.full(len(data), np.nan)) for attribute in self.attributes]


@dataclass(frozen=True, eq=False)
class ChangedColumns(FittedFilter, tag="filter.changed-columns/1"):
    """Replaces each of some columns by the outputs of its `ColumnChange`."""

    changes: tuple[ColumnChange, ...]

    @classmethod
    def learnt(
        cls, data: Dataset, learn: Callable[[int], ColumnChange], columns: Sequence[int]
    ) -> "ChangedColumns":
        """With the change that `learn` gives for each of the columns."""
        return cls(data.header, tuple(map_columns(data, learn, columns)))

    def transform(self, data: Dataset) -> Dataset:
        def held_outputs(change: ColumnChange) -> list[tuple[Attribute, ColumnSource]]:
            if data.is_held_sparse and change.leaves(data):
                return [(data.attributes[change.column], change.column)]
            return [(each, data.held_alike(values)) for each, values in change.outputs(data)]

        self._check_size(data)
        made = map_columns(data, held_outputs, self.changes)
        outputs = {change.column: new for change, new in zip(self.changes, made, strict=True)}
        columns: list[tuple[Attribute, ColumnSource]] = []
        class_index = None
        for column, old in enumerate(own_columns(data)):
            new = outputs.get(column, [old])
            if old[0].identifier:
                new = [(replace(each, identifier=True), values) for each, values in new]
            if column == data.class_index and new:
                class_index = len(columns)
            columns += new
        return with_columns(data, columns, class_index)

    @property
    def read_as_text(self) -> Names:
        return frozenset(self.header.names[x.column] for x in self.changes if x.reads_text)

    def _check_size(self, data: Dataset) -> None:
        """Of sparse data, a sample of the changes tells how many of their outputs are dense."""
        width = len(data.columns) + sum(each.width - 1 for each in self.changes)
        if not data.is_held_sparse:
            limits.check_shape(len(data), width)
        limits.check_width(width, limits.MAX_SPARSE_COLUMNS)
        if len(data) * width > limits.MAX_CELLS and self.changes:
            limits.check_dense(len(data), max(each.width for each in self.changes))
            sample = self.changes[:: (step := len(self.changes) // _CHANGES_SAMPLED + 1)]
            made = (smaller_form(values) for each in sample for _, values in each.outputs(data))
            dense = step * sum(isinstance(values, np.ndarray) for values in made)
            limits.check_dense(len(data), min(dense, width))

    def unread(self, unused: Names) -> Names:
        if not unused:
            return unused
        header = self.header
        changed = {change.column for change in self.changes}
        unread = {name for i, name in enumerate(header.names) if i in changed or name in unused}
        for change in self._needed_changes(unused):
            if not isinstance(change, Placeholders):
                unread -= {header.names[change.column], *change.others_read(header)}
        return frozenset(unread)

    def for_later_rows(self, unused: Names = frozenset()) -> FittedFilter:
        """A subclass's own fields serve the training rows or the views, and so they go."""
        return ChangedColumns(
            blanked(self.header, self.unread(unused)), tuple(self._needed_changes(unused))
        )

    def _needed_changes(self, unused: Names) -> Iterator[ColumnChange]:
        """A change to an unused column can go, unless it alters the names of the columns."""
        for change in (each.as_needed(self.header, unused) for each in self.changes):
            made = change.attributes if isinstance(change, Placeholders) else ()
            if [each.name for each in made] != [self.header.names[change.column]]:
                yield change

    def views(self, data: Dataset) -> list[View]:
        views: list[View] = []
        reports = {data.names[change.column]: change.report_line(data) for change in self.changes}
        if headings := list(dict.fromkeys(key for line in reports.values() for key in line)):
            lines = [
                (name, *(line.get(key, "") for key in headings))
                for name, line in reports.items()
                if line
            ]
            views.append(Table.of_rows(Message("Report"), (Message("Attribute"), *headings), lines))
        drawn = (change.picture(data) for change in self.changes[:_MAX_VIEWS])
        if pictures := tuple(picture for picture in drawn if picture is not None):
            views.append(
                Alternatives(self.changes[0].picture_title, Message("Attribute"), pictures)
            )
        return views


@dataclass(frozen=True, eq=False)
class AppendedColumns(FittedFilter, tag="filter.appended-columns/1"):
    """Puts the outputs of each `ColumnChange` at the end, and keeps the columns that they read."""

    changes: tuple[ColumnChange, ...]

    def transform(self, data: Dataset) -> Dataset:
        limits.check_dense(len(data), len(self.changes))
        made = map_columns(data, lambda change: change.outputs(data), self.changes)
        return inserted(data, len(data.names), [new for each in made for new in each])

    def unread(self, unused: Names) -> Names:
        header = self.header
        unread = unused.intersection(header.names)
        for change in self.changes if unread else ():
            if not isinstance(change.as_needed(header, unused), Placeholders):
                unread -= {header.names[change.column], *change.others_read(header)}
        return unread

    def for_later_rows(self, unused: Names = frozenset()) -> FittedFilter:
        changes = tuple(change.as_needed(self.header, unused) for change in self.changes)
        return AppendedColumns(blanked(self.header, self.unread(unused)), changes)


@dataclass(frozen=True, eq=False)
class KeptColumns(FittedFilter, tag="remove/1"):
    """Keeps some columns, in the order given."""

    kept: tuple[int, ...]
    report: tuple[View, ...] = ()  # why the others went

    def transform(self, data: Dataset) -> Dataset:
        return data.select(self.kept)

    def unread(self, unused: Names) -> Names:
        return unused.union(self.header.without(self.kept).names)

    def for_later_rows(self, unused: Names = frozenset()) -> FittedFilter:
        return FittedFilter.for_later_rows(replace(self, report=()), unused)

    def views(self, data: Dataset) -> list[View]:
        return list(self.report)
