"""Merging labels: those that the user names, the rare ones, or those alike in their classes."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Floats, divided
from algorithms.core.java_hash import java_hash
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.filters.attributes.labels import Relabelling, TwoLabelFilter
from algorithms.filters.base import Filter
from algorithms.filters.columns import ChangedColumns, NewColumn
from algorithms.filters.options import (
    AttributeRange,
    Inverted,
    OneAttribute,
    chosen_columns,
    listed_among,
    position_of_kind,
)
from algorithms.schemes.accepts import ANYTHING, NOMINAL, Accepts
from algorithms.schemes.options import Option
from algorithms.stats.contingency import cross_table

_MAX_LABELS_PAIRED = 2_000
_SHORT_NAMES = N_("Name a merged label with a number, not with all its parts")


@dataclass(frozen=True, kw_only=True)
class MergeManyValues(Filter):
    """Merges labels of one attribute into a new last label."""

    summary = N_("Merge several labels of one attribute into one.")
    help = N_("The merged label comes last.")
    ignored_flags = {"-unset-class-temporarily": 0}

    attribute: OneAttribute = "last"
    label: Annotated[str, Option("-L", "label", N_("The new label"), common=True)] = "merged"
    merged: Annotated[
        str,
        Option(
            "-R", "mergeValueRange", N_("The labels to merge, by position or by name"), common=True
        ),
    ] = "1,2"

    def train(self, data: Dataset) -> ChangedColumns:
        column = position_of_kind(data, self.attribute, NOMINAL)
        labels = data.attributes[column].labels
        merged = {labels[code] for code in listed_among(labels, self.merged)}
        change = Relabelling.of(
            data,
            column,
            lambda old: self.label if old in merged else old,
            lambda new: sorted(new, key=self.label.__eq__),
        )
        return ChangedColumns(data.header, (change,))


@dataclass(frozen=True, kw_only=True)
class MergeTwoValues(TwoLabelFilter):
    """Merges two labels of one attribute, in the place of the earlier."""

    summary = N_("Merge two labels of one attribute.")
    help = N_("The labels a and b become a_b.")

    def train(self, data: Dataset) -> ChangedColumns:
        column, one, other = self.chosen(data)
        change = Relabelling.of(
            data, column, lambda x: f"{one}_{other}" if x in (one, other) else x
        )
        return ChangedColumns(data.header, (change,))


@dataclass(frozen=True, eq=False)
class MergedLabels(Relabelling, tag="mergenominalvalues/1"):
    suffix: str  # of the attribute's name

    @classmethod
    def named(
        cls, data: Dataset, column: int, names: Mapping[str, str], suffix: str, first: str = ""
    ) -> "MergedLabels":
        merged = Relabelling.of(
            data, column, lambda old: names.get(old, old), lambda new: sorted(new, key=first.__ne__)
        )
        return cls(column, merged.labels, merged.codes, suffix)

    def outputs(self, data: Dataset) -> list[NewColumn]:
        [(attribute, values)] = super().outputs(data)
        return [(replace(attribute, name=attribute.name + self.suffix), values)]


@dataclass(frozen=True, kw_only=True)
class MergeInfrequentNominalValues(Filter):
    """Merges the labels that few rows have into a new first label."""

    summary = N_("Merge the rare labels of nominal attributes into one.")
    help = N_("Choose the attributes first. One with a single rare label stays as it is.")

    least_count: Annotated[
        int,
        Option(
            "-N",
            "minimumFrequency",
            N_("The fewest rows that a label needs to stay"),
            at_least=0,
            common=True,
        ),
    ] = 2
    attributes: AttributeRange = ""
    invert: Inverted = False
    short_names: Annotated[bool, Option("-S", "useShortIDs", _SHORT_NAMES)] = False

    def train(self, data: Dataset) -> ChangedColumns:
        changes = []
        for column in chosen_columns(data, self.attributes, NOMINAL, invert=self.invert):
            labels = data.attributes[column].labels
            counts = np.bincount(data.codes(column) + 1, minlength=len(labels) + 1)[1:]
            counted = zip(labels, counts, strict=True)
            if len(rare := [label for label, count in counted if count < self.least_count]) > 1:
                name = "_or_".join(rare)
                name = str(java_hash(name)) if self.short_names else name
                names, suffix = dict.fromkeys(rare, name), "_merged_infrequent_values"
                changes.append(MergedLabels.named(data, column, names, suffix, first=name))
        return ChangedColumns(data.header, tuple(changes))


@dataclass(frozen=True, kw_only=True)
class MergeNominalValues(Filter):
    """The merging step of CHAID (Kass, 1980), without splitting again."""

    summary = N_("Merge labels whose classes do not differ, by a chi-squared test.")
    help = N_(
        "The most alike pair is merged until every pair differs significantly. If the attribute "
        "then says nothing significant about the class, all its labels become one."
    )
    accepts = Accepts(inputs=ANYTHING, target=NOMINAL)

    level: Annotated[
        float,
        Option(
            "-L", "significanceLevel", N_("The significance level"), above=0, at_most=1, common=True
        ),
    ] = 0.05
    attributes: AttributeRange = "first-last"
    invert: Inverted = False
    short_names: Annotated[bool, Option("-O", "useShortIdentifiers", _SHORT_NAMES)] = False

    def train(self, data: Dataset) -> ChangedColumns:
        changes = []
        for column in chosen_columns(data, self.attributes, NOMINAL, invert=self.invert):
            labels, names = data.attributes[column].labels, dict[str, str]()
            if len(labels) > _MAX_LABELS_PAIRED:
                raise PukekoError(
                    Message(
                        "Attribute {name} has more than the limit of {limit} labels.",
                        name=data.names[column],
                        limit=f"{_MAX_LABELS_PAIRED:,}",
                    )
                )
            known = data.select([column, data.class_attribute.name])
            known = known.take(~np.isnan(known.columns[0] + known.target))
            shape = len(labels), data.class_count
            groups = self._groups(cross_table(known.codes(0), known.target, shape, known.weights))
            for number, group in enumerate(groups, 1):
                parts = [labels[code] for code in sorted(group)]
                names |= dict.fromkeys(
                    parts, str(number) if self.short_names else "_or_".join(parts)
                )
            if len(groups) < len(labels):
                changes.append(MergedLabels.named(data, column, names, "_merged_values"))
        return ChangedColumns(data.header, tuple(changes))

    def _groups(self, table: Floats) -> list[list[int]]:
        """Of the table's rows, which are labels; its columns are classes."""
        from scipy.special import chdtrc, stirling2

        count, freedom = len(table), table.shape[1] - 1
        groups = {label: [label] for label in range(count)}
        gaps = np.full((count, count), np.inf)  # χ² of each pair of groups

        def measure(label: int) -> None:
            others = [other for other in groups if other != label]
            pairs = np.stack(np.broadcast_arrays(table[label], table[others]), axis=1)
            gaps[label, others] = gaps[others, label] = _chi_squared(pairs)

        for label in groups:
            measure(label)
        while len(groups) > 1:
            earlier, later = divmod(int(np.argmax(gaps <= gaps.min() * (1 + 1e-12))), count)
            if chdtrc(freedom, gaps[earlier, later]) <= self.level:
                break
            groups[earlier] += groups.pop(later)
            table[earlier] += table[later]
            gaps[later] = gaps[:, later] = np.inf
            measure(earlier)
        if len(groups) > 1:
            chance = chdtrc(freedom * (len(groups) - 1), _chi_squared(table[None, list(groups)])[0])
            # Bonferroni's correction, by the number of ways to make so many groups.
            ways = math.log(int(stirling2(count, len(groups), exact=True)))
            if chance > 0 and math.log(chance) + ways > math.log(self.level):
                return [list(range(count))]
        return list(groups.values())


def _chi_squared(tables: Floats) -> Floats:
    """Of each table in a stack, with Yates's correction if they are 2 by 2."""
    down, across = tables.sum(axis=2, keepdims=True), tables.sum(axis=1, keepdims=True)
    expected = down * across / np.maximum(down.sum(axis=1, keepdims=True), 1e-300)
    gaps = np.maximum(np.abs(tables - expected) - 0.5 * (tables.shape[1:] == (2, 2)), 0)
    return np.asarray(divided(gaps * gaps, expected).sum(axis=(1, 2)))
