"""A filter is fitted once; the fitted filter then treats any rows in the same way."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, TypeAlias

import numpy as np

from algorithms.core import convergence
from algorithms.core.arrays import Indices
from algorithms.core.messages import N_, Message
from algorithms.core.rewriting import rewritten
from algorithms.core.stored import Stored
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular, as_dataset
from algorithms.data.identifiers import with_identifiers_from
from algorithms.data.matching import conform
from algorithms.schemes.accepts import ANYTHING, Accepts, Offer
from algorithms.schemes.command_line import format_scheme
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Model, Scheme

Names: TypeAlias = frozenset[str]


@dataclass(frozen=True, eq=False)
class FittedFilter(Model, ABC):
    @abstractmethod
    def transform(self, data: Dataset) -> Dataset:
        """Filter later rows, given in the layout of `header`: one row out for each row in."""

    def kept_rows(self, data: Dataset) -> Indices | None:
        """The training rows that stay, in their new order, if it does no more than choose them."""
        return None

    def transform_training(self, data: Dataset) -> Dataset:
        """Filter the rows that it was fitted on. Only here may rows go, come or move."""
        return self.transform(data)

    def apply(self, rows: Tabular) -> Dataset:
        """`transform` for any table that has the training columns, matched by name."""
        return self.transform(self.matched(rows))

    def matched(self, rows: Tabular) -> Dataset:
        """An identifier that is only handed on keeps its new values, and may be absent."""
        data, header = as_dataset(rows), self.header
        passed = sorted(map(header.index_of, self.handed_on())) if header.identifiers else []
        if not passed:
            return conform(data, header)
        places = [(column, header.attributes[column]) for column in passed]
        return with_identifiers_from(data, conform(data, header.without(passed)), places)

    def handed_on(self) -> Names:
        """The identifiers that it does not read."""
        names = frozenset(self.header.names[column] for column in self.header.identifiers)
        return names & self.unread(names)

    def second_batch(self, rows: Dataset) -> Dataset:
        """A second file in batch mode. Unlike a test set, it may lose rows, as in Weka."""
        return self.apply(rows)

    @property
    def reads(self) -> Iterable[int]:
        """The columns that bear on others in `transform`. Any, unless the filter says."""
        return range(len(self.header.names))

    def unread(self, later: Names) -> Names:
        """The inputs that count for nothing, if the outputs named in `later` count for nothing."""
        return later.intersection(self.header.without(self.reads).names)

    def for_later_rows(self, later: Names = frozenset()) -> "FittedFilter":
        """What a saved model keeps: only `transform` need work, and not for the `later` outputs."""
        unread = self.unread(later)
        if not unread:
            return self
        return rewritten(
            self,
            lambda part: blanked(part, unread) if isinstance(part, Dataset) else part,
            (Dataset, Scheme),
        )


def blanked(data: Dataset, names: Names) -> Dataset:
    """Without the labels and the cells of these columns, which stay in their places."""
    if names.isdisjoint(data.names):
        return data
    nothing = np.full(len(data), np.nan)
    attributes, columns = list(data.attributes), list(data.columns)
    for place in map(data.index_of, names.intersection(data.names)):
        if not attributes[place].is_numeric:
            attributes[place] = replace(attributes[place], kind=Kind.STRING, labels=())
        columns[place] = nothing
    return replace(data, attributes=tuple(attributes), columns=tuple(columns))


@dataclass(frozen=True, kw_only=True)
class Filter(Scheme, ABC):
    family = "filter"
    accepts = Accepts(inputs=ANYTHING, min_rows=0)
    # True for an edit that names rows by number, and so cannot be refitted on a fold.
    names_rows: ClassVar[bool] = False
    # True for what the grid does: it makes the table, and is not preparation for a model.
    by_hand: ClassVar[bool] = False
    # True where it brings cells from outside the table, which new rows bring for themselves.
    adds_cells: ClassVar[bool] = False

    @property
    def leaks_target(self) -> bool:
        """Whether it reads the class or copies rows, and so flatters a later cross-validation."""
        return bool(self.accepts.target)

    def offering(self, label: Message, **changes: Any) -> Offer:
        """A button that applies this filter with some options changed."""
        return Offer(label, format_scheme(replace(self, **changes), brief=True))

    def prepared(self, table: Tabular) -> Dataset:
        """Identifiers stay, to be handed on with their rows."""
        return self.checked(table)

    @abstractmethod
    def train(self, data: Dataset) -> FittedFilter:
        """Learn bins, ranges or means from checked data."""

    def fit(self, table: Tabular) -> FittedFilter:
        return self.trained(table, self.train)

    def apply(self, table: Tabular) -> Dataset:
        """Fit on the table and filter it."""
        return applied(self, table).after


@dataclass(frozen=True, eq=False)
class Applied(Stored, tag="step/1"):
    """One step in a table's history."""

    scheme: Filter
    fitted: FittedFilter
    before: Dataset
    after: Dataset
    unconverged: tuple[Message, ...] = ()  # from the solvers that it ran
    kept_rows: Indices | None = None  # of `before`, if the step only chose among them


def applied(scheme: Filter, table: Tabular) -> Applied:
    def step(before: Dataset) -> Applied:
        with convergence.collecting() as notes:
            fitted = scheme.train(before)
            kept = fitted.kept_rows(before)
            after = fitted.transform_training(before) if kept is None else before.take(kept)
        for note in notes:  # The step may be part of a model, or of a fold.
            convergence.report(note)
        return Applied(scheme, fitted, before, after, tuple(notes), kept)

    return scheme.trained(table, step)


@dataclass(frozen=True, eq=False)
class FilterChain(FittedFilter, tag="multifilter/1"):
    filters: tuple[FittedFilter, ...]

    def transform(self, data: Dataset) -> Dataset:
        for fitted in self.filters:
            data = fitted.transform(data.with_class(fitted.header.class_index))
        return data

    def transform_training(self, data: Dataset) -> Dataset:
        for fitted in self.filters:
            data = fitted.transform_training(data.with_class(fitted.header.class_index))
        return data

    def second_batch(self, rows: Dataset) -> Dataset:
        for fitted in self.filters:
            rows = fitted.second_batch(rows)
        return rows

    def unread(self, later: Names) -> Names:
        for fitted in reversed(self.filters):
            later = fitted.unread(later)
        return later

    def for_later_rows(self, later: Names = frozenset()) -> FittedFilter:
        filters = []
        for fitted in reversed(self.filters):
            filters.append(fitted.for_later_rows(later))
            later = fitted.unread(later)
        return FilterChain(blanked(self.header, later), tuple(reversed(filters)))


def chained(schemes: Iterable[Filter], data: Dataset) -> tuple[FilterChain, Dataset]:
    """Fit each filter on what the one before gives. Returns the last one's rows too."""
    header, filters = data.header, []
    for scheme in schemes:
        step = applied(scheme, data)
        filters.append(step.fitted)
        data = step.after
    return FilterChain(header, tuple(filters)), data


@dataclass(frozen=True, kw_only=True)
class MultiFilter(Filter):
    summary = N_("Apply several filters, one after another.")
    help = N_("Use it where one filter is asked for, as in FilteredClassifier.")

    filters: Annotated[
        tuple[Filter, ...], Option("-F", "filters", N_("A filter and its options"), common=True)
    ] = ()

    @property
    def leaks_target(self) -> bool:
        return any(scheme.leaks_target for scheme in self.filters)

    def train(self, data: Dataset) -> FittedFilter:
        return chained(self.filters, data)[0]


@dataclass(frozen=True, kw_only=True)
class AllFilter(Filter):
    summary = N_("Let everything through unchanged.")
    help = N_("Use it where a filter is asked for and none is wanted.")

    def train(self, data: Dataset) -> FittedFilter:
        return FilterChain(data.header, ())
