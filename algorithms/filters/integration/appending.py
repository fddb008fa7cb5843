"""Append: the rows of a second file, under this table's columns."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular, as_dataset
from algorithms.data.limits import check_shape
from algorithms.filters.base import Filter, FittedFilter, Names, blanked
from algorithms.filters.choosing import unused_name
from algorithms.filters.columns import assembled
from algorithms.filters.integration.matches import (
    ColumnMatch,
    GivenMatches,
    SecondFile,
    idle_in_second,
    match_table,
    pairs_text,
    second_table,
    settled_matches,
    suggested_matches,
)
from algorithms.filters.integration.unifying import in_terms_of
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.options import Option
from algorithms.views.base import View


@dataclass(frozen=True, eq=False)
class AppendedRows(FittedFilter, tag="append/1"):
    reads = ()

    second: Dataset
    matches: tuple[ColumnMatch, ...]

    def transform(self, data: Dataset) -> Dataset:
        """Later rows gain the second file's labels and columns, but not its rows."""
        return self._stacked(data, self.second.header)

    def transform_training(self, data: Dataset) -> Dataset:
        return self._stacked(data, self.second)

    def for_later_rows(self, later: Names = frozenset()) -> FittedFilter:
        header, second = self.header, self.second.header
        made = self.transform(header).names
        idle = idle_in_second(second, self.matches, made, len(header.names), later)
        return replace(self, header=blanked(header, later), second=blanked(second, idle))

    def views(self, data: Dataset) -> list[View]:
        return [match_table(data, self.second, self.matches)]

    def _stacked(self, data: Dataset, second: Dataset) -> Dataset:
        partners = {match.first: match.second for match in self.matches}
        extra = sorted(set(range(len(second.names))) - set(partners.values()))
        check_shape(len(data) + len(second), len(data.names) + len(extra))
        columns, names = [], set(data.names)
        for column, attribute in enumerate(data.attributes):
            below = np.full(len(second), np.nan)
            if column in partners:
                attribute, below = in_terms_of(attribute, second, partners[column])
            columns.append((attribute, np.concatenate([data.columns[column], below])))
        for column in extra:
            names.add(name := unused_name(second.names[column], names))
            values = np.concatenate([np.full(len(data), np.nan), second.columns[column]])
            columns.append((replace(second.attributes[column], name=name), values))
        weights = np.concatenate([data.weights, second.weights])
        rows = replace(data, attributes=(), columns=(), weights=weights, class_index=None)
        return assembled(rows, columns, data.class_index)


@dataclass(frozen=True, kw_only=True)
class Append(Filter):
    summary = N_("Add the rows of a second file below this table's.")
    help = N_(
        "Columns are matched by name, whatever their case, spaces and punctuation. If others look "
        "alike by name or by their values, the filter suggests them and asks. A column that only "
        "one side has is kept, with missing values on the other."
    )
    adds_cells = True

    file: SecondFile = ""
    matches: GivenMatches = ""
    suggested: Annotated[
        bool, Option("-suggested", "useSuggestions", N_("Use the suggested matches without asking"))
    ] = False
    by_name: Annotated[bool, Option("-by-name", "byNameOnly", N_("Do not suggest matches"))] = False

    def train(self, data: Dataset) -> FittedFilter:
        return self.fit_with(data, second_table(self.file))

    def fit_with(self, table: Tabular, second_rows: Tabular) -> AppendedRows:
        """For a script that has the second table already."""
        data, second = as_dataset(table), as_dataset(second_rows)
        matches = settled_matches(data, second, self.matches)
        if self.suggested:
            matches += suggested_matches(data, second, matches)
        elif not (self.by_name or self.matches) and (
            guesses := suggested_matches(data, second, matches)
        ):
            text = pairs_text(data, second, guesses)
            raise Refusal(
                Message(
                    "These columns have different names but look the same: {pairs}. "
                    "Give the right pairs as matches (-M), or choose -suggested or -by-name.",
                    pairs=text,
                ),
                [
                    self.offering(Message("Match them"), matches=text),
                    self.offering(Message("Keep them apart"), by_name=True),
                ],
            )
        return AppendedRows(data.header, second, tuple(matches))
