"""Removing and reordering attributes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.data.ranges import parse_position
from algorithms.filters.base import Filter
from algorithms.filters.columns import KeptColumns, map_columns
from algorithms.filters.options import listed
from algorithms.filters.patterns import compiled
from algorithms.schemes.options import Option, Role
from algorithms.stats.describe import label_weights
from algorithms.views.table import Table

_KeepInstead = Annotated[
    bool, Option("-V", "invertSelection", N_("Keep these attributes and remove the others"))
]


@dataclass(frozen=True, kw_only=True)
class Remove(Filter):
    """Drops a range of attributes, or all the others."""

    summary = N_("Remove some attributes.")
    help = N_("With invertSelection, the listed attributes are kept instead, in the order listed.")

    invert: _KeepInstead = False
    attributes: Annotated[
        str,
        Option(
            "-R",
            "attributeIndices",
            N_("The attributes to remove, such as 1,3-5"),
            role=Role.ATTRIBUTES,
            common=True,
        ),
    ] = ""

    def train(self, data: Dataset) -> KeptColumns:
        kept = listed(data, self.attributes, invert=not self.invert)
        return _keep(data, sorted(kept) if len(kept) == len(data.attributes) else kept)


@dataclass(frozen=True, kw_only=True)
class RemoveByName(Filter):
    """Drops the attributes whose whole names match a regular expression."""

    summary = N_("Remove the attributes whose names match a pattern.")
    help = N_("The pattern is a regular expression for the whole name. The class is kept.")

    pattern: Annotated[
        str, Option("-E", "expression", N_("The pattern, such as Q1_.*"), common=True)
    ] = "^.*id$"
    invert: _KeepInstead = False

    def train(self, data: Dataset) -> KeptColumns:
        matches = map(compiled(self.pattern).fullmatch, data.names)
        return _keep_with_class(data, (bool(match) == self.invert for match in matches))


class RemovedKind(Choice):
    NOMINAL = "nominal", N_("Nominal")
    NUMERIC = "numeric", N_("Numeric")
    STRING = "string", N_("String")
    DATE = "date", N_("Date")
    RELATIONAL = "relational", N_("Relational, which no table here has")


@dataclass(frozen=True, kw_only=True)
class RemoveType(Filter):
    """Drops the attributes of one type."""

    summary = N_("Remove all the attributes of one type.")
    help = N_("The class is kept.")

    kind: Annotated[
        RemovedKind, Option("-T", "attributeType", N_("The type to remove"), common=True)
    ] = RemovedKind.STRING
    invert: _KeepInstead = False

    def train(self, data: Dataset) -> KeptColumns:
        matches = (kind.value == self.kind.value for kind in data.kinds)
        return _keep_with_class(data, (match == self.invert for match in matches))


def _keep_with_class(data: Dataset, stays: Iterable[bool]) -> KeptColumns:
    return _keep(data, [i for i, kept in enumerate(stays) if kept or i == data.class_index])


@dataclass(frozen=True, kw_only=True)
class Reorder(Filter):
    """Keeps the listed attributes, in the order listed."""

    summary = N_("Put the attributes in another order.")
    help = N_(
        "2-last,1 moves the first attribute to the end, and last-first reverses them. "
        "An attribute that is not listed is removed."
    )

    order: Annotated[
        str,
        Option(
            "-R",
            "attributeIndices",
            N_("The attributes in their new order"),
            role=Role.ATTRIBUTES,
            common=True,
        ),
    ] = "first-last"

    def train(self, data: Dataset) -> KeptColumns:
        order: list[int] = []
        for item in filter(None, map(str.strip, self.order.replace("，", ",").split(","))):
            run = listed(data, item)
            backwards = (
                len(run) > 1 and parse_position(item.split("-")[0], len(data.names)) > run[0]
            )
            order += reversed(run) if backwards else run
        return _keep(data, list(dict.fromkeys(order)))


@dataclass(frozen=True, kw_only=True)
class RemoveUseless(Filter):
    """Drops constant attributes, and nominal ones with too many distinct labels."""

    summary = N_("Remove attributes that never vary, or that differ in almost every row.")
    help = N_(
        "A constant attribute tells no rows apart. A nominal attribute with a new label in "
        "nearly every row, such as a name, says nothing about new rows. The class is kept."
    )

    most_variance: Annotated[
        float,
        Option(
            "-M",
            "maximumVariancePercentageAllowed",
            N_("The most distinct labels allowed, as a percentage of the known cells"),
            at_least=0,
            common=True,
        ),
    ] = 99.0

    def train(self, data: Dataset) -> KeptColumns:
        reasons = map_columns(data, lambda column: self._why_useless(data, column), data.inputs)
        removed = {column: why for column, why in zip(data.inputs, reasons, strict=True) if why}
        lines = [(data.names[column], why) for column, why in removed.items()]
        report = Table.of_rows(Message("Removed"), (Message("Attribute"), Message("Why")), lines)
        kept = tuple(column for column in range(len(data.attributes)) if column not in removed)
        return KeptColumns(data.header, kept, (report,))

    def _why_useless(self, data: Dataset, column: int) -> Message | None:
        if is_constant(data, column):
            return Message("It has fewer than two distinct values.")
        if data.attributes[column].is_nominal:
            distinct = int(np.count_nonzero(label_weights(data, column)))
            known = len(data) - data.missing_counts[column]
            if distinct / known * 100 > self.most_variance:
                return Message(
                    "It has {labels} labels in {rows} rows.", labels=distinct, rows=known
                )
        return None


def is_constant(data: Dataset, column: int) -> bool:
    values = data.columns[column]
    return not np.fmin.reduce(values, initial=np.inf) < np.fmax.reduce(values, initial=-np.inf)


def _keep(data: Dataset, kept: list[int]) -> KeptColumns:
    if not kept:
        raise PukekoError(Message("That would leave no attributes."))
    return KeptColumns(data.header, tuple(kept))
