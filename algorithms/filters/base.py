"""What every filter is: a `Filter` holds options, and fitting it gives a `FittedFilter`.

A fitted filter treats any later rows (a test set, or rows to predict) as it did the training rows.

A saved model should neither need nor hold columns that it does not use. So each fitted filter is
told which of its outputs are `unused` by what follows it, and answers which of its inputs are then
`unread`: those are the unused outputs of the filter before. `for_later_rows` blanks them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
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
from algorithms.data.sparse import ColumnSource
from algorithms.filters.new_labels import NewLabels
from algorithms.schemes.accepts import ANYTHING, Accepts, Offer
from algorithms.schemes.command_line import format_scheme
from algorithms.schemes.fixes import trained
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Model, Scheme

Names: TypeAlias = frozenset[str]


@dataclass(frozen=True, eq=False)
class FittedFilter(Model, ABC):
    """What a filter learnt from its training rows, such as their means or cut points."""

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
        """The rows in the layout of `header`. Passed identifiers are kept as given, if at all."""
        data, header = as_dataset(rows), self.header
        passed = (
            sorted(map(header.index_of, self.passed_identifiers())) if header.identifiers else []
        )
        if not passed:
            return conform(data, header)
        places = [(column, header.attributes[column]) for column in passed]
        return with_identifiers_from(data, conform(data, header.without(passed)), places)

    def passed_identifiers(self) -> Names:
        """The identifiers that it passes on or drops without reading them."""
        names = frozenset(self.header.names[column] for column in self.header.identifiers)
        return names & self.unread(names)

    def second_batch(self, rows: Dataset) -> Dataset:
        """A second file in batch mode. Unlike a test set, it may lose rows, as in Weka."""
        return self.apply(rows)

    @property
    def reads(self) -> Iterable[int]:
        """The columns from which `transform` computes other cells. By default, all of them."""
        return range(len(self.header.names))

    @property
    def read_as_text(self) -> Names:
        """The columns in which it understands a label that it has not seen."""
        return frozenset()

    @property
    def single_filters(self) -> tuple["FittedFilter", ...]:
        """Itself, or all that a chain holds, however deep."""
        return (self,)

    def unread(self, unused: Names) -> Names:
        """The input columns whose cells cannot affect any output that is used.

        Args:
            unused: the output columns that no later filter or model uses.

        If AddExpression makes c = a + 1 from a table of a and b, and a and b are unused, then b is
        unread, but not a. This default suits a filter that passes columns on under their names.
        """
        return unused.intersection(self.header.without(self.reads).names)

    def for_later_rows(self, unused: Names = frozenset()) -> "FittedFilter":
        """The copy that a saved model keeps, without the labels and cells of unread columns.

        Only its `transform` need work, and that may give anything in the `unused` outputs.
        """
        unread = self.unread(unused)
        if not unread:
            return self
        return rewritten(
            self,
            lambda part: blanked(part, unread) if isinstance(part, Dataset) else part,
            (Dataset, Scheme),
        )


@dataclass(frozen=True, kw_only=True)
class Filter(Scheme, ABC):
    """A scheme that turns a table into another. Subclasses declare options and write `train`."""

    family = "filter"
    accepts = Accepts(inputs=ANYTHING, min_rows=0)
    # True for an edit that names rows by number, and so cannot be refitted on a fold.
    names_rows: ClassVar[bool] = False
    # True for an edit in the grid, which builds the table and is not preparation for a model.
    by_hand: ClassVar[bool] = False
    # True if it adds typed or appended cells. Later rows are expected to have their own.
    adds_cells: ClassVar[bool] = False
    # True if its rows are other things than those it was given. Later rows are of the new kind.
    starts_table: ClassVar[bool] = False

    @property
    def keeps_sparse(self) -> bool:
        """Most filters choose rows, or work on one column at a time."""
        return True

    @property
    def leaks_target(self) -> bool:
        """Whether it reads the class or copies rows, and so biases a later cross-validation."""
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
        return trained(self, table, self.train)

    def apply(self, table: Tabular) -> Dataset:
        """Fit on the table and filter it."""
        return applied(self, table).after


@dataclass(frozen=True, eq=False)
class Applied(Stored, tag="step/1"):
    """One step in a table's history: a filter, its fit, and the table before and after."""

    scheme: Filter
    fitted: FittedFilter
    before: Dataset
    after: Dataset
    unconverged: tuple[Message, ...] = ()  # from the solvers that it ran
    kept_rows: Indices | None = None  # of `before`, if the step only chose among them


def applied(scheme: Filter, table: Tabular) -> Applied:
    """Fit a filter on a table and filter it, keeping the whole step.

    Args:
        scheme: the filter.
        table: a Dataset or a DataFrame.
    """

    def step(before: Dataset) -> Applied:
        with convergence.collecting() as notes:
            fitted = scheme.train(before)
            kept = fitted.kept_rows(before)
            after = fitted.transform_training(before) if kept is None else before.take(kept)
        if before.is_held_sparse and not after.is_held_sparse:
            after = after.compact()
        for note in notes:  # The step may be part of a model, or of a fold.
            convergence.report(note)
        return Applied(scheme, fitted, before, after, tuple(notes), kept)

    return trained(scheme, table, step)


@dataclass(frozen=True, eq=False)
class FilterChain(FittedFilter, tag="multifilter/1"):
    """Fitted filters, applied one after another."""

    filters: tuple[FittedFilter, ...]

    def transform(self, data: Dataset) -> Dataset:
        for fitted in self.filters:
            data = fitted.transform(data.with_class(fitted.header.class_index))
        return data

    def transform_training(self, data: Dataset) -> Dataset:
        for fitted in self.filters:
            data = fitted.transform_training(data.with_class(fitted.header.class_index))
        return data

    @property
    def single_filters(self) -> tuple[FittedFilter, ...]:
        return tuple(part for fitted in self.filters for part in fitted.single_filters) or (self,)

    def apply(self, rows: Tabular) -> Dataset:
        if not any(part.read_as_text for part in self.single_filters):
            return super().apply(rows)
        return self._in_turn(as_dataset(rows), lambda part, data: part.apply(data))

    def second_batch(self, rows: Dataset) -> Dataset:
        if not self.filters:
            return rows
        return self._in_turn(rows, lambda part, data: part.second_batch(data))

    def _in_turn(self, rows: Dataset, use: Callable[[FittedFilter, Dataset], Dataset]) -> Dataset:
        new = NewLabels(self.single_filters, rows)
        rows = new.rest
        for step, part in enumerate(self.single_filters):
            rows = use(part, new.put_back(rows, step))
        return rows

    def unread(self, unused: Names) -> Names:
        for fitted in reversed(self.filters):
            unused = fitted.unread(unused)
        return unused

    def for_later_rows(self, unused: Names = frozenset()) -> FittedFilter:
        filters = []
        for fitted in reversed(self.filters):
            filters.append(fitted.for_later_rows(unused))
            unused = fitted.unread(unused)
        return FilterChain(blanked(self.header, unused), tuple(reversed(filters)))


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
    """A pipeline: each filter is fitted on the output of the one before."""

    summary = N_("Apply several filters, one after another.")
    help = N_("Use it where one filter is asked for, as in FilteredClassifier.")

    filters: Annotated[
        tuple[Filter, ...], Option("-F", "filters", N_("A filter and its options"), common=True)
    ] = ()
    seed: Annotated[
        int | None, Option("-S", "seed", N_("One seed for all the filters, in place of their own"))
    ] = None

    @property
    def leaks_target(self) -> bool:
        return any(scheme.leaks_target for scheme in self.filters)

    def train(self, data: Dataset) -> FittedFilter:
        return chained(map(self._seeded, self.filters), data)[0]

    def _seeded(self, scheme: Filter) -> Filter:
        if self.seed is None or (setting := scheme.seed_setting) is None:
            return scheme
        return replace(scheme, **{setting.field: self.seed})


@dataclass(frozen=True, kw_only=True)
class AllFilter(Filter):
    """The identity filter."""

    summary = N_("Let everything through unchanged.")
    help = N_("Use it where a filter is asked for and none is wanted.")

    def train(self, data: Dataset) -> FittedFilter:
        return FilterChain(data.header, ())


def blanked(data: Dataset, names: Names) -> Dataset:
    """The table with no labels and only missing cells in these columns."""
    if names.isdisjoint(data.names):
        return data
    nothing = np.full(len(data), np.nan)
    attributes, columns = list(data.attributes), list[ColumnSource](range(len(data.columns)))
    for place in map(data.index_of, names.intersection(data.names)):
        if not attributes[place].is_numeric:
            attributes[place] = replace(attributes[place], kind=Kind.STRING, labels=())
        columns[place] = nothing
    return replace(data, attributes=tuple(attributes), columns=data.columns_from(columns))
