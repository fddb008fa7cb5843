"""Rows that are in a table twice: exactly, or as two records of one entity."""

from abc import abstractmethod
from dataclasses import dataclass
from itertools import compress
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Indices, flagged
from algorithms.core.formats import abbreviated
from algorithms.core.messages import N_, Message
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.filters.base import FittedFilter
from algorithms.filters.cells import normalized
from algorithms.filters.columns import inserted, map_columns, map_labels
from algorithms.filters.grouping import first_rows, groups_as_met, sort_key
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

_MAX_LISTED = 1_000
_MAX_NAMED = 3


@dataclass(frozen=True, kw_only=True)
class DuplicateFinder(RowFilter):
    @property
    def keeps_sparse(self) -> bool:
        return False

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
        shown = repeats[:_MAX_LISTED]
        later, earlier = (
            data.take(rows).matrix(range(len(data.names))) for rows in (shown, originals[shown])
        )
        unequal = (later != earlier) & ~(np.isnan(later) & np.isnan(earlier))
        differences = tuple(abbreviated(compress(data.names, row), _MAX_NAMED) for row in unequal)
        table = Table(
            Message("Duplicates: {count}", count=len(repeats)),
            (Message("Row"), Message("Repeats row"), Message("Differs in")),
            (shown + 1, originals[shown] + 1, differences),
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


@dataclass(frozen=True, kw_only=True)
class RemoveDuplicates(DuplicateFinder):
    """Keeps the first of each set of equal rows. Missing equals missing."""

    summary = N_("Remove each row that exactly repeats an earlier one.")
    help = N_(
        "Identifiers are not compared unless they are named on their own, as in 1,2-last. To find "
        "records that differ a little, as in spelling, use FindDuplicates."
    )

    attributes: AddedRange = "first-last"

    def originals(self, data: Dataset) -> Indices:
        keys = (sort_key(data, column) for column in listed_in_use(data, self.attributes))
        groups = groups_as_met(keys, len(data))
        return first_rows(groups)[groups]


@dataclass(frozen=True, kw_only=True)
class FindDuplicates(DuplicateFinder):
    """Finds rows that agree on normalized values, in all the attributes or all but one."""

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
        originals = _first_with_key(whole)
        if self.differing and len(columns) > 1:
            for first in map_columns(
                data, lambda i: _first_with_key(whole - _hashes(data, i)), columns
            ):
                np.minimum(originals, first, out=originals)
        return originals


def _hashes(data: Dataset, column: int) -> NDArray[np.uint64]:
    """A hash of each cell that differs from column to column, and 0 for a missing one."""
    import pandas as pd

    attribute, cells = data.attributes[column], data.columns[column] + 0.0  # −0 becomes 0
    if not attribute.is_numeric:
        texts = np.array([normalized(label) for label in attribute.labels], dtype=object)
        cells = map_labels(data, column, pd.factorize(texts)[0].astype(np.float64))
    salt = pd.util.hash_array(np.array([column + 1]))
    hashes = pd.util.hash_array(cells.view(np.uint64) + salt)
    hashes[np.isnan(cells)] = 0
    return hashes


def _first_with_key(keys: NDArray[np.uint64]) -> Indices:
    """The first row with each row's key. The key 0, of a row with nothing known, matches none."""
    import pandas as pd

    first = np.arange(len(keys), dtype=np.int32)
    # Few keys repeat, and a sort finds those several times sooner than a hash table.
    ordered = np.sort(keys)
    repeated = ordered[1:][(ordered[1:] == ordered[:-1]) & (ordered[1:] != 0)]
    if len(repeated):
        rows = flagged(pd.Index(keys).isin(repeated))
        groups = pd.factorize(keys[rows])[0].astype(np.int32)
        first[rows] = rows[first_rows(groups)[groups]]
    return first
