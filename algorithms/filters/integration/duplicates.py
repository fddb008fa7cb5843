"""Rows that are in a table twice: exactly, or as two records of one entity."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Floats, Indices, flagged
from algorithms.core.formats import abbreviated
from algorithms.core.messages import N_, Message
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.filters.base import FittedFilter
from algorithms.filters.columns import for_each, inserted, looked_up
from algorithms.filters.grouping import first_rows, groups_of
from algorithms.filters.integration.column_matches import plain_text
from algorithms.filters.options import (
    AddedRange,
    AttributeRange,
    listed,
    listed_in_use,
    unused_name,
)
from algorithms.filters.rows.base import ChosenRows, RowFilter
from algorithms.schemes.accepts import Offer
from algorithms.schemes.options import Option
from algorithms.views.base import View
from algorithms.views.table import Rows, Table

_MOST_LISTED = 1_000
_MOST_NAMED = 3


@dataclass(frozen=True, kw_only=True)
class DuplicateFinder(RowFilter):
    @abstractmethod
    def originals(self, data: Dataset) -> Indices:
        """For each row, the first row that it repeats, or itself."""

    def rows(self, data: Dataset) -> Indices:
        return flagged(self.originals(data) == np.arange(len(data)))

    def train(self, data: Dataset) -> FittedFilter:
        return FoundDuplicates(data.header, self)


@dataclass(frozen=True, eq=False)
class FoundDuplicates(ChosenRows, tag="findduplicates/1"):
    chooser: DuplicateFinder

    def views(self, data: Dataset) -> list[View]:
        originals = self.chooser.originals(data)
        repeats = flagged(originals != np.arange(len(data)))
        shown = repeats[:_MOST_LISTED]
        later, earlier = (
            data.take(rows).matrix(range(len(data.names))) for rows in (shown, originals[shown])
        )
        unequal = (later != earlier) & ~(np.isnan(later) & np.isnan(earlier))
        table = Table(
            Message("Duplicates: {count}", count=len(repeats)),
            (Message("Row"), Message("Repeats row"), Message("Differs in")),
            (shown + 1, originals[shown] + 1, tuple(_named(data, flags) for flags in unequal)),
        )
        if not len(shown):
            return [table]
        together = np.unique(np.append(shown, originals[shown]))
        together = together[np.argsort(originals[together], kind="stable")]
        numbers = (Attribute(unused_name("#", data.names)), (together + 1).astype(np.float64))
        return [table, Rows(Message("Side by side"), inserted(data.take(together), 0, [numbers]))]

    def offers(self, data: Dataset) -> list[Offer]:
        if isinstance(self.chooser, FindDuplicates) and not self.chooser.remove:
            return [self.chooser.offering(Message("Remove the duplicates"), remove=True)]
        return []


def _named(data: Dataset, flags: NDArray[np.bool_]) -> str:
    return abbreviated((data.names[i] for i in np.flatnonzero(flags)), _MOST_NAMED)


@dataclass(frozen=True, kw_only=True)
class RemoveDuplicates(DuplicateFinder):
    summary = N_("Remove each row that exactly repeats an earlier one.")
    help = N_(
        "Identifiers are not compared unless they are named on their own, as in 1,2-last. To find "
        "records that differ a little, as in spelling, use FindDuplicates."
    )

    attributes: AddedRange = "first-last"

    def originals(self, data: Dataset) -> Indices:
        groups, count = groups_of(data, listed_in_use(data, self.attributes))
        return first_rows(groups, count)[groups]


@dataclass(frozen=True, kw_only=True)
class FindDuplicates(DuplicateFinder):
    summary = N_("Report rows that seem to be the same entity, and remove them if asked.")
    help = N_(
        "Two rows match if they agree on the chosen attributes, or on all but one, such as an ID. "
        "Case, spaces, punctuation and full-width letters are ignored. Rows that have no known "
        "value in common never match. Read the report before removing any."
    )

    attributes: AttributeRange = "first-last"
    differing: Annotated[
        int,
        Option(
            "-D",
            "differing",
            N_("How many of the attributes may differ: 0 or 1"),
            at_least=0,
            at_most=1,
            common=True,
        ),
    ] = 1
    remove: Annotated[
        bool, Option("-remove", "remove", N_("Remove the later row of each match"), common=True)
    ] = False

    def rows(self, data: Dataset) -> Indices:
        return super().rows(data) if self.remove else np.arange(len(data), dtype=np.int32)

    def originals(self, data: Dataset) -> Indices:
        columns = listed(data, self.attributes)
        # Sums of 64-bit hashes, so that leaving an attribute out is one subtraction.
        whole = np.zeros(len(data), dtype=np.uint64)
        for column in columns:
            whole += _hashes(data, column)
        originals = _first_alike(whole)
        if self.differing and len(columns) > 1:
            for first in for_each(data, lambda i: _first_alike(whole - _hashes(data, i)), columns):
                np.minimum(originals, first, out=originals)
        return originals


def _plain_cells(data: Dataset, column: int) -> Floats:
    attribute = data.attributes[column]
    if attribute.is_numeric:
        return data.columns[column] + 0.0
    codes: dict[str, int] = {}
    table = [codes.setdefault(plain_text(label), len(codes)) for label in attribute.labels]
    return looked_up(data, column, table)


def _hashes(data: Dataset, column: int) -> NDArray[np.uint64]:
    """SplitMix64 of each cell, and 0 for a missing one."""
    cells = _plain_cells(data, column)
    mixed = cells.view(np.uint64) + np.uint64((column + 1) * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    mixed[np.isnan(cells)] = 0
    return mixed


def _first_alike(keys: NDArray[np.uint64]) -> Indices:
    """The first row with each row's key. The key 0, of a row with nothing known, matches none."""
    first = np.arange(len(keys), dtype=np.int32)
    # Few keys repeat, and a plain sort finds those several times sooner than an index sort.
    ordered = np.sort(keys)
    repeated = np.unique(ordered[1:][(ordered[1:] == ordered[:-1]) & (ordered[1:] != 0)])
    if len(repeated):
        maybe = np.zeros(1 << 20, dtype=bool)
        maybe[repeated >> np.uint64(44)] = True
        rows = flagged(maybe[keys >> np.uint64(44)] & (keys != 0))
        distinct, groups = np.unique(keys[rows], return_inverse=True)
        first[rows] = rows[first_rows(groups.astype(np.int32), len(distinct))[groups]]
    return first
