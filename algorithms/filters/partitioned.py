"""PartitionedMultiFilter: each of several filters on its own attributes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Annotated

from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.filters.base import AllFilter, Filter, FittedFilter, Names, applied, blanked
from algorithms.filters.columns import NewColumn, with_columns
from algorithms.filters.options import listed_in_use
from algorithms.schemes.options import Option


@dataclass(frozen=True, kw_only=True)
class PartitionedMultiFilter(Filter):
    """Filters side by side, where MultiFilter has them one after another."""

    summary = N_("Apply each of several filters to its own attributes.")
    help = N_(
        "Give one range for each filter; inv(1-3) is all but those. The names say which filter "
        "made each attribute, and the class comes last. No filter may change the rows."
    )

    filters: Annotated[
        tuple[Filter, ...], Option("-F", "filters", N_("A filter and its options"), common=True)
    ] = (AllFilter(),)
    ranges: Annotated[
        tuple[str, ...], Option("-R", "ranges", N_("The attributes for a filter"), common=True)
    ] = ("first-last",)
    remove_unused: Annotated[
        bool, Option("-U", "removeUnused", N_("Remove the attributes that no filter has"))
    ] = False

    @property
    def keeps_sparse(self) -> bool:
        return False

    @property
    def leaks_target(self) -> bool:
        return any(scheme.leaks_target for scheme in self.filters)

    def train(self, data: Dataset) -> FittedFilter:
        if len(self.filters) != len(self.ranges):
            raise PukekoError(Message("Give one range of attributes (-R) for each filter (-F)."))
        target = [] if data.class_index is None else [data.class_index]
        parts, taken = [], {*target, *data.identifiers}
        for scheme, text in zip(self.filters, self.ranges, strict=True):
            others = re.fullmatch(r"inv\((.*)\)", text.strip())
            columns = listed_in_use(data, others[1] if others else text, invert=bool(others))
            taken.update(columns)
            step = applied(scheme, data.select([*(i for i in columns if [i] != target), *target]))
            if step.kept_rows is not None or len(step.after) != len(data):
                raise PukekoError(
                    Message(
                        "{name} changes the rows, so it must be applied alone.", name=scheme.name
                    )
                )
            parts.append(step.fitted)
        rest = () if self.remove_unused else (i for i in data.inputs if i not in taken)
        return Partitions(data.header, tuple(parts), tuple(rest), (*data.identifiers, *target))


@dataclass(frozen=True, eq=False)
class Partitions(FittedFilter, tag="partitionedmultifilter/1"):
    parts: tuple[FittedFilter, ...]
    unfiltered: tuple[int, ...]
    passed: tuple[int, ...]  # the identifiers and the class, which keep their names

    def transform(self, data: Dataset) -> Dataset:
        return self._joined(data, (x.transform(data.select(x.header.names)) for x in self.parts))

    def transform_training(self, data: Dataset) -> Dataset:
        made = (x.transform_training(data.select(x.header.names)) for x in self.parts)
        return self._joined(data, made)

    def unread(self, unused: Names) -> Names:
        names = self.header.names
        read = {names[i] for i in self.passed if names[i] not in unused}
        read.update(names[i] for i in self.unfiltered if f"unfiltered-{names[i]}" not in unused)
        for part, own in self._unused_of_each(unused):
            read.update(set(part.header.names) - part.unread(own))
        return frozenset(names) - read

    def for_later_rows(self, unused: Names = frozenset()) -> FittedFilter:
        parts = tuple(part.for_later_rows(own) for part, own in self._unused_of_each(unused))
        return replace(self, header=blanked(self.header, self.unread(unused)), parts=parts)

    def _unused_of_each(self, unused: Names) -> Iterator[tuple[FittedFilter, Names]]:
        for number, part in enumerate(self.parts):
            prefix = f"filtered-{number}-"
            yield part, frozenset(x.removeprefix(prefix) for x in unused if x.startswith(prefix))

    def _joined(self, data: Dataset, made: Iterable[Dataset]) -> Dataset:
        tables = [(f"filtered-{i}-", each.without_class()) for i, each in enumerate(made)]
        tables += [("unfiltered-", data.select(self.unfiltered)), ("", data.select(self.passed))]
        columns: list[NewColumn] = [
            (replace(attribute, name=prefix + attribute.name), values)
            for prefix, table in tables
            for attribute, values in zip(table.attributes, table.columns, strict=True)
        ]
        return with_columns(data, columns, None if data.class_index is None else len(columns) - 1)
