"""Filters of the table as a whole: its name, its class, its form, and which way up it is."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.stored import Choice
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.limits import check_shape
from algorithms.filters.base import Filter, FilterChain, FittedFilter
from algorithms.filters.cleaning.replace_missing import ValueFill
from algorithms.filters.columns import ChangedColumns, ColumnChange, NewColumn
from algorithms.filters.direct import DirectChange, DirectFilter
from algorithms.filters.options import of_kind, position
from algorithms.filters.patterns import replaced
from algorithms.schemes.accepts import NUMERIC
from algorithms.schemes.options import Option


class Modification(Choice):
    REPLACE = "REPLACE", N_("Replace the name")
    PREPEND = "PREPEND", N_("Put it before the name")
    APPEND = "APPEND", N_("Put it after the name")
    REGEX = "REGEX", N_("Replace a pattern in the name")


@dataclass(frozen=True, kw_only=True)
class RenameRelation(DirectFilter):
    """Changes the table's name."""

    summary = N_("Rename the table.")
    help = N_("The name heads every result, and follows @relation in an ARFF file.")

    how: Annotated[Modification, Option("-mod-type", "modType", N_("What to do with the text"))] = (
        Modification.REPLACE
    )
    text: Annotated[str, Option("-modify", "modificationText", N_("The new text"), common=True)] = (
        "change me"
    )
    find: Annotated[str, Option("-find", "regexMatch", N_("The pattern to replace"))] = r"([\s\S]+)"
    everywhere: Annotated[
        bool, Option("-replace-all", "replaceAll", N_("Replace every match, not only the first"))
    ] = False

    def changed(self, data: Dataset) -> Dataset:
        old = data.relation
        if self.how is Modification.REGEX:
            new = replaced(old, self.find, self.text, everywhere=self.everywhere)
        else:
            before, after = self.how is Modification.APPEND, self.how is Modification.PREPEND
            new = old * before + self.text + old * after
        return replace(data, relation=new or old)


@dataclass(frozen=True, kw_only=True)
class ClassAssigner(DirectFilter):
    """Sets or unsets the class."""

    summary = N_("Choose the class, or none, for the filters that follow.")
    help = N_("Use it inside MultiFilter. Elsewhere, choose the class in the usual box.")

    attribute: Annotated[
        str, Option("-C", "classIndex", N_("The class's position, or 0 for none"), common=True)
    ] = "last"

    def changed(self, data: Dataset) -> Dataset:
        return data.with_class(None if self.attribute == "0" else position(data, self.attribute))


@dataclass(frozen=True, kw_only=True)
class SparseToNonSparse(DirectFilter):
    """Marks the table to be written with every cell."""

    summary = N_("Write ARFF rows with every value, zeros too.")
    help = N_("It changes only how the table is saved.")

    def changed(self, data: Dataset) -> Dataset:
        return replace(data, sparse=False)


@dataclass(frozen=True, kw_only=True)
class NonSparseToSparse(DirectFilter):
    """Marks the table to be written in sparse rows."""

    summary = N_("Write ARFF rows in the sparse form, which leaves out zeros.")
    help = N_("A nominal attribute's first label counts as its zero.")

    gaps_as_zero: Annotated[
        bool, Option("-M", "treatMissingValuesAsZero", N_("Make missing values zero"), common=True)
    ] = False

    def changed(self, data: Dataset) -> Dataset:
        return replace(data, sparse=True)

    def train(self, data: Dataset) -> FittedFilter:
        if not self.gaps_as_zero:
            return super().train(data)
        fills = tuple(
            ValueFill(column, 0.0)
            for column, each in enumerate(data.attributes)
            if column not in data.identifiers
            and (each.is_numeric or (each.is_nominal and each.labels))
        )
        return FilterChain(data.header, (ChangedColumns(data.header, fills), super().train(data)))


@dataclass(frozen=True, eq=False)
class Anonymous(ColumnChange, tag="obfuscate/1"):
    def outputs(self, data: Dataset) -> list[NewColumn]:
        old = data.attributes[self.column]
        labels = tuple(f"V{number}" for number in range(1, len(old.labels) + 1))
        return [
            (replace(old, name=f"A{self.column + 1}", labels=labels), data.columns[self.column])
        ]


@dataclass(frozen=True, kw_only=True)
class Obfuscate(Filter):
    """Numbers the attributes and their labels."""

    summary = N_("Replace the names of attributes and labels by A1, A2 and V1, V2.")
    help = N_(
        "Numbers, dates and strings stay as they are, and may still show who a row is about. "
        "An identifier's texts are replaced too."
    )

    def train(self, data: Dataset) -> FittedFilter:
        columns = [
            column
            for column, each in enumerate(data.attributes)
            if each.kind is not Kind.STRING or each.identifier
        ]
        hidden = ChangedColumns.learnt(data, Anonymous, columns)
        renamed = DirectChange(hidden.transform(data.header), RenameRelation(text="R"))
        return FilterChain(data.header, (hidden, renamed))


@dataclass(frozen=True, kw_only=True)
class Transpose(Filter):
    """Exchanges rows and columns."""

    summary = N_("Turn the rows into attributes, and the attributes into rows.")
    help = N_(
        "If the first attribute is nominal or a string, it names the new attributes. All the "
        "others must be numbers. The old names go into an attribute called Identifier."
    )
    starts_table = True

    @property
    def keeps_sparse(self) -> bool:
        return False

    def train(self, data: Dataset) -> FittedFilter:
        return Transposed(data.header)


@dataclass(frozen=True, eq=False)
class Transposed(FittedFilter, tag="transpose/1"):
    def transform(self, data: Dataset) -> Dataset:
        raise PukekoError(
            Message(
                "New rows cannot go through Transpose. Save the transposed table, and open that."
            )
        )

    def second_batch(self, rows: Dataset) -> Dataset:
        return self.transform_training(self.matched(rows))

    def transform_training(self, data: Dataset) -> Dataset:
        named = bool(data.names) and (0 in data.identifiers or not data.attributes[0].is_numeric)
        columns = [of_kind(data, column, NUMERIC) for column in range(named, len(data.names))]
        check_shape(len(columns), len(data) + 1)
        names = [str(row + 1) for row in range(len(data))]
        if named:
            names = list(map(data.attributes[0].text, data.columns[0].tolist()))
        old_names = tuple(data.names[column] for column in columns)
        first = Attribute("Identifier", Kind.STRING, old_names)
        cells = (np.arange(float(len(columns))), *data.matrix(columns))
        return Dataset((first, *map(Attribute, names)), cells, relation=data.relation)
