"""Removing the rows that meet a condition."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Indices, flagged
from algorithms.core.java_hash import hash_order
from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.data.ranges import format_range
from algorithms.filters.attributes.labels import Relabelling
from algorithms.filters.base import Filter, FilterChain, FittedFilter
from algorithms.filters.columns import ChangedColumns, map_labels
from algorithms.filters.options import (
    AttributeRange,
    KeepRows,
    OneAttribute,
    listed_among,
    listed_in_use,
    position_of_kind,
)
from algorithms.filters.rows.base import ChosenRows, RowFilter
from algorithms.filters.transformation.expressions import Calculator, postfix
from algorithms.schemes.accepts import NOMINAL, NUMERIC
from algorithms.schemes.options import Option
from algorithms.stats.describe import label_weights


@dataclass(frozen=True, kw_only=True)
class RemoveWithValues(RowFilter):
    """Drops rows by the value of one attribute."""

    summary = N_("Remove the rows with certain labels, or with a number below a limit.")
    help = N_(
        "Rows with a missing value stay unless matchMissingValues is set. A test set never "
        "loses rows; the second file in batch mode does."
    )

    attribute: OneAttribute = "last"
    split_point: Annotated[
        float,
        Option("-S", "splitPoint", N_("For a number: remove the rows below this"), common=True),
    ] = 0.0
    labels: Annotated[
        str,
        Option(
            "-L",
            "nominalIndices",
            N_("For labels: those to remove, by position or by name"),
            common=True,
        ),
    ] = "first-last"
    missing: Annotated[
        bool, Option("-M", "matchMissingValues", N_("Remove rows with a missing value too"))
    ] = False
    invert: KeepRows = False
    trim_header: Annotated[
        bool, Option("-H", "modifyHeader", N_("Take the removed labels off the attribute"))
    ] = False
    first_batch_only: Annotated[
        bool, Option("-F", "dontFilterAfterFirstBatch", N_("Leave a second file's rows alone"))
    ] = False

    @property
    def filters_second_batch(self) -> bool:
        return not self.first_batch_only

    def column(self, data: Dataset) -> int:
        return position_of_kind(data, self.attribute, NUMERIC | NOMINAL)

    def rows(self, data: Dataset) -> Indices:
        column = self.column(data)
        values = data.columns[column]
        if data.attributes[column].is_numeric:
            kept = (values < self.split_point) == self.invert
        else:
            stays = np.zeros(len(data.attributes[column].labels))
            stays[self._kept_labels(data, column)] = 1
            kept = map_labels(data, column, stays) == 1
        return flagged(np.where(np.isnan(values), not self.missing, kept))

    def train(self, data: Dataset) -> FittedFilter:
        header, column = data.header, self.column(data)
        attribute = data.attributes[column]
        if not (self.trim_header and attribute.is_nominal):
            return super().train(data)
        kept = {attribute.labels[code] for code in self._kept_labels(data, column)}
        trimmed = Relabelling.of(data, column, lambda label: label if label in kept else None)
        return FilterChain(header, (ChosenRows(header, self), ChangedColumns(header, (trimmed,))))

    def _kept_labels(self, data: Dataset, column: int) -> list[int]:
        return listed_among(data.attributes[column].labels, self.labels, invert=not self.invert)


@dataclass(frozen=True, kw_only=True)
class RemoveFrequentValues(Filter):
    """Keeps the rows of the most or the least frequent labels."""

    summary = N_("Keep only the rows with the commonest labels of one attribute.")
    help = N_(
        "Despite the name, the common labels stay, and so do the rows where the value is missing. "
        "A test set never loses rows."
    )

    attribute: OneAttribute = "last"
    count: Annotated[
        int, Option("-N", "numValues", N_("The number of labels to keep"), at_least=1, common=True)
    ] = 2
    rarest: Annotated[
        bool, Option("-L", "useLeastValues", N_("Keep the rarest labels instead"), common=True)
    ] = False
    trim_header: Annotated[
        bool, Option("-H", "modifyHeader", N_("Remove the other labels from the attribute too"))
    ] = False
    invert: Annotated[
        bool, Option("-V", "invertSelection", N_("Keep the other labels instead"))
    ] = False

    def train(self, data: Dataset) -> FittedFilter:
        column = position_of_kind(data, self.attribute, NOMINAL)
        labels, weights = data.attributes[column].labels, label_weights(data, column)
        ranked = np.argsort(weights if self.rarest else -weights, kind="stable").tolist()
        kept = sorted(ranked[self.count :] if self.invert else ranked[: self.count])
        chooser = RemoveWithValues(
            attribute=str(column + 1), labels=format_range(kept), invert=True, first_batch_only=True
        )
        if not self.trim_header:
            return chooser.train(data)
        names = {labels[code] for code in kept}
        trimmed = Relabelling.of(data, column, lambda x: x if x in names else None, hash_order)
        return FilterChain(
            data.header, (chooser.train(data), ChangedColumns(data.header, (trimmed,)))
        )


@dataclass(frozen=True, kw_only=True)
class RemoveIncompleteRows(RowFilter):
    """Listwise deletion, with an allowance of missing values for each row."""

    summary = N_("Remove the rows that have missing values.")
    help = N_("Choose only the class to drop unlabelled rows. A test set never loses rows.")

    attributes: AttributeRange = "first-last"
    allowed: Annotated[
        int,
        Option(
            "-M", "allowed", N_("The missing values that a row may have"), at_least=0, common=True
        ),
    ] = 0

    def rows(self, data: Dataset) -> Indices:
        gaps = np.zeros(len(data), dtype=np.int32)
        for column in listed_in_use(data, self.attributes):
            gaps += np.isnan(data.columns[column])
        return flagged(gaps <= self.allowed)


@dataclass(frozen=True, kw_only=True)
class SubsetByExpression(RowFilter):
    """Keeps the rows for which an expression is true."""

    summary = N_("Keep the rows that meet a condition, such as age >= 30 and sex = 'Female'.")
    help = N_(
        "Write the condition as in AddExpression; ATT1 and CLASS work too. A comparison with a "
        "missing value is false."
    )

    expression: Annotated[str, Option("-E", "expression", N_("The condition"), common=True)] = (
        "true"
    )
    second_batch_too: Annotated[
        bool, Option("-F", "filterAfterFirstBatch", N_("Filter a second file's rows too"))
    ] = False

    @property
    def filters_second_batch(self) -> bool:
        return self.second_batch_too

    def check_options(self) -> None:
        postfix(self.expression)

    def rows(self, data: Dataset) -> Indices:
        return flagged(np.abs(Calculator(data, unknown_is_false=True).values(self.expression)) > 0)
