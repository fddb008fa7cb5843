"""A table's history: making it with `prepare`, and putting later rows through it exactly once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain, count
from typing import NamedTuple, TypeAlias

import numpy as np

from algorithms.core.messages import Message, PukekoError
from algorithms.core.stored import Stored
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular, as_dataset
from algorithms.data.matching import conform, mismatches
from algorithms.filters.base import Applied, Filter, FittedFilter, applied, blanked
from algorithms.filters.new_labels import NewLabels, text_readings
from algorithms.schemes.command_line import parse_scheme
from algorithms.schemes.scheme import Scheme

NO_CLASS = ""

# A name, a position from 0 (-1 is the last), NO_CLASS, or None for the table's own or its default.
ClassChoice: TypeAlias = str | int | None
FilterStep: TypeAlias = Scheme | str | tuple[Scheme | str, ClassChoice]


class Prepared(NamedTuple):
    data: Dataset  # after the last filter, with its class
    history: tuple[Applied, ...]


def prepare(
    table: Tabular, filters: Iterable[FilterStep] = (), target: ClassChoice = None
) -> Prepared:
    """Apply filters, or their command lines, in turn, with `target` as the class throughout.

    Args:
        table: a Dataset or a DataFrame.
        filters: filters or command lines. A pair of one and a class gives it alone that class.
        target: a name, a position from 0 (-1 is the last), NO_CLASS, or None for the default.
            A position counts in the table that first needs it, and a class that a filter adds
            is taken once it is there.
    """
    data, history, chosen = as_dataset(table), [], target
    for each in filters:
        given, own = each if isinstance(each, tuple) else (each, None)
        scheme = parse_scheme(given, "filter") if isinstance(given, str) else given
        if not isinstance(scheme, Filter):
            raise PukekoError(Message("{scheme} is not a filter.", scheme=scheme.name))
        if own is None:
            chosen = _as_name(data, chosen)
            step = applied(scheme, with_chosen_class(data, chosen))
            data = step.after
        else:
            step = applied(scheme, _with_required_class(data, own))
            data = with_class_named(step.after, class_name(data))
        history.append(step)
        if isinstance(chosen, str) and chosen in step.before.names and chosen not in data.names:
            # It was renamed, or else removed, and then only "the last" still means something.
            renamed = class_name(step.after) if class_name(step.before) == chosen else None
            chosen = renamed or (target if target == -1 else chosen)
    return Prepared(_with_required_class(data, chosen), tuple(history))


def with_chosen_class(data: Dataset, chosen: ClassChoice) -> Dataset:
    """The class that was chosen, or the usual one while the table has no such attribute."""
    if chosen == NO_CLASS:
        return data.with_class(None)
    return data.with_class(chosen) if chosen in data.names else data.with_default_class()


def class_name(data: Dataset) -> str:
    return NO_CLASS if data.class_index is None else data.class_attribute.name


_ROWS_COMPARED = 200


class FilterStage(Enum):
    """Which side of the filters some new rows come from, as far as their columns show."""

    RAW = auto()
    FILTERED = auto()
    UNSURE = auto()


@dataclass(frozen=True, eq=False)
class Preparation(Stored, tag="preparation/1"):
    """The fitted filters of a history, without its data."""

    filters: tuple[FittedFilter, ...] = ()
    optional: tuple[str, ...] = ()  # raw columns that are only dropped, so new rows may lack them
    changes_values: bool = False  # false where the filters only drop columns or choose rows
    # For each filter, the columns and labels that it took from outside, by typing or appending.
    brought: tuple[tuple[Attribute, ...], ...] = ()
    unread: tuple[str, ...] = ()  # raw columns that cannot affect the model; see `FittedFilter`

    @classmethod
    def of(cls, history: Sequence[Applied], header: Dataset | None = None) -> "Preparation":
        """Given a model's `header`, the filters keep only what its columns depend on."""
        history = history[_building_steps(history) :]
        optional: list[str] = []
        for step in history:
            if not set(step.after.names) <= set(step.before.names):
                break
            optional += [name for name in step.before.names if name not in step.after.names]
        filters, brought, unread = [], [], frozenset[str]()
        if history and header is not None:
            unread = frozenset(history[-1].after.names).difference(header.names)
        for step, attributes in zip(history[::-1], _added_attributes(history)[::-1], strict=True):
            brought.append(tuple(each for each in attributes if each.name not in unread))
            filters.append(step.fitted.for_later_rows(unread))
            unread = step.fitted.unread(unread)
        changes = any(map(_changes_values, history))
        raw_unread = (
            tuple(name for name in history[0].before.names if name in unread) if history else ()
        )
        return cls(tuple(filters[::-1]), tuple(optional), changes, tuple(brought[::-1]), raw_unread)

    def raw_header(self, header: Dataset) -> Dataset:
        """The columns that new rows need, for a model trained on `header`."""
        if not self.filters:
            return header
        raw = self._single_filters[0].header
        for attribute in chain.from_iterable(self.brought):
            place = (*raw.names, attribute.name).index(attribute.name)
            raw = raw.with_column(place, attribute, ())
        raw = raw.without((*self.optional, *self.unread))
        return with_class_named(raw, _class_name(header))

    def apply(self, rows: Dataset, class_name: str | None = None) -> Dataset:
        """Filter raw rows, which may lack the class."""
        if not self.filters:
            return rows
        raw, given = self.filters[0].header, rows
        rows = rows.without(set(self.unread).intersection(rows.names))
        may_lack = {*self.optional, *self.unread, class_name}
        for attribute in raw.attributes:
            if attribute.name in may_lack and attribute.name not in rows.names:
                rows = rows.with_column(len(rows.columns), attribute, np.full(len(rows), np.nan))
        new, steps = NewLabels(self._single_filters, rows), count()
        rows = new.rest
        for fitted, attributes in zip(self.filters, self.brought, strict=True):
            for part in fitted.single_filters:
                rows = part.apply(new.put_back(rows, next(steps)))
            for attribute in attributes:
                rows = _with_own_cells(rows, attribute, given, attribute.name == class_name)
        return rows

    @property
    def _single_filters(self) -> list[FittedFilter]:
        return [part for fitted in self.filters for part in fitted.single_filters]

    def _raw_layout(self, header: Dataset) -> Dataset:
        """`raw_header`, taking any text in the columns where a later filter will read it."""
        texts = frozenset(each.raw.name for each in text_readings(self._single_filters))
        return blanked(self.raw_header(header), texts)

    def stage_of(self, rows: Dataset, header: Dataset) -> FilterStage:
        """Whether rows for a model trained on `header` have been filtered already."""
        if not self.filters or not _has_layout(rows, header):
            return FilterStage.RAW
        if not _has_layout(rows, self._raw_layout(header)):
            return FilterStage.FILTERED
        if not self.changes_values or any(name in rows.names for name in self.optional):
            return FilterStage.RAW
        return FilterStage.UNSURE

    def ready(self, rows: Dataset, header: Dataset, filtered: bool | None = None) -> Dataset:
        """Rows in the layout of `header`. If `filtered` is None, doubtful rows count as raw."""
        if filtered is None:
            filtered = self.stage_of(rows, header) is FilterStage.FILTERED
        return conform(rows if filtered else self.apply(rows, _class_name(header)), header)

    def mismatches(
        self, rows: Dataset, header: Dataset, filtered: bool | None = None
    ) -> tuple[Message, ...]:
        """The labels in `rows` that the training data lacks, which `ready` takes as missing."""
        if filtered is None:
            filtered = self.stage_of(rows, header) is FilterStage.FILTERED
        return mismatches(rows, header if filtered else self._raw_layout(header))


def replay(history: Sequence[Applied], rows: Dataset) -> Dataset:
    """Put later rows through the fitted filters of a history."""
    return Preparation.of(history).apply(rows)


def with_class_named(data: Dataset, name: str | None) -> Dataset:
    return data.with_class(name if name in data.names else None)


def _added_attributes(history: Sequence[Applied]) -> list[list[Attribute]]:
    """For each step, the attributes that it added, or whose raw labels it added to."""
    raw = set(history[0].before.header.attributes if history else ())
    brought: list[list[Attribute]] = []
    for step in history:
        before = {each.name: each for each in step.before.header.attributes}
        after = step.after.header.attributes if step.scheme.adds_cells else ()
        changed = (x for x in after if x != before.get(x.name) and _has_cells(history, x.name))
        brought.append([x for x in changed if x.name not in before or before[x.name] in raw])
        raw.update(brought[-1])
    return brought


def _has_cells(history: Sequence[Applied], name: str) -> bool:
    tables = (step.after for step in history if name in step.after.names)
    return any(not np.isnan(table.columns[table.index_of(name)]).all() for table in tables)


def _with_own_cells(rows: Dataset, attribute: Attribute, given: Dataset, is_class: bool) -> Dataset:
    """Put back the cells that the earlier filters had no column or no label for."""
    own = conform(given, Dataset((attribute,), (np.empty(0),), class_index=0 if is_class else None))
    place, cells = rows.index_of(attribute.name), own.columns[0]
    cells = np.where(np.isnan(cells), rows.columns[place], cells)
    return rows.with_column(place, own.attributes[0], cells)


def _building_steps(history: Sequence[Applied]) -> int:
    """How many first steps gave the raw table columns or labels, by typing or by appending.

    New rows come with those already, and would lose them on the way through these steps.
    All the steps up to one that starts another table count too.
    """
    steps = max((i for i, step in enumerate(history, 1) if step.scheme.starts_table), default=0)
    for number, step in enumerate(history[steps:], steps + 1):
        if not (step.scheme.by_hand or step.scheme.adds_cells):
            break
        if step.scheme.adds_cells and _layout(step.after) != _layout(step.before):
            steps = number
    return steps


def _layout(data: Dataset) -> list[int]:
    return [len(attribute.labels) * attribute.is_nominal for attribute in data.attributes]


def _class_name(header: Dataset) -> str | None:
    return None if header.class_index is None else header.class_attribute.name


def _has_layout(rows: Dataset, header: Dataset) -> bool:
    """Whether every needed column is there, and none loses all its values in the matching."""
    sample = rows.take(slice(_ROWS_COMPARED))
    try:
        matched = conform(sample, header)
    except PukekoError:
        return False
    given = dict(zip(sample.names, sample.missing_counts, strict=True))
    return not any(
        given.get(name, len(sample)) < len(sample) == missing
        for name, missing in zip(matched.names, matched.missing_counts, strict=True)
    )


def _changes_values(step: Applied) -> bool:
    """Whether applying the filter a second time could differ from applying it once."""
    sample = step.before.take(slice(_ROWS_COMPARED))
    after = step.fitted.transform(sample)
    # A role is no value.
    sample, after = (each.with_inputs(*range(len(each.names))) for each in (sample, after))
    before = {attribute: column for column, attribute in enumerate(sample.attributes)}
    return not all(
        attribute in before
        and np.array_equal(after.columns[column], sample.columns[before[attribute]], equal_nan=True)
        for column, attribute in enumerate(after.attributes)
    )


def _as_name(data: Dataset, chosen: ClassChoice) -> ClassChoice:
    if chosen is None or isinstance(chosen, str):
        return chosen
    return data.names[chosen] if -len(data.names) <= chosen < len(data.names) else int(chosen)


def _with_required_class(data: Dataset, chosen: ClassChoice) -> Dataset:
    chosen = _as_name(data, chosen)
    if isinstance(chosen, int):
        raise PukekoError(
            Message(
                "The class cannot be attribute {position}: the table has only {count}.",
                position=chosen + 1 if chosen >= 0 else chosen,
                count=len(data.attributes),
            )
        )
    if chosen and chosen not in data.names:
        raise PukekoError(
            Message(
                "The class cannot be {name}: the table has no such attribute, "
                "or a filter removed it.",
                name=chosen,
            )
        )
    return with_chosen_class(data, chosen)
