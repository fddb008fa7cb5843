"""Making an attribute an identifier, or an input again."""

from dataclasses import dataclass

from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter, FittedFilter, Names
from algorithms.filters.choosing import AttributeRange, listed


@dataclass(frozen=True, eq=False)
class ChangedRoles(FittedFilter):
    columns: tuple[int, ...]
    identifier: bool

    def transform(self, data: Dataset) -> Dataset:
        change = data.with_identifiers if self.identifier else data.with_inputs
        return change(*self.columns)

    def unread(self, later: Names) -> Names:
        return later

    def handed_on(self) -> Names:
        return super().handed_on().difference(self.header.names[column] for column in self.columns)


@dataclass(frozen=True, kw_only=True)
class MakeIdentifier(Filter):
    summary = N_("Keep attributes only to label the rows, so that no scheme learns from them.")
    help = N_(
        "An identifier, such as a row number or a name, stays in the table with its type. "
        "Filters leave it alone unless it is named on its own."
    )
    by_hand = True

    attributes: AttributeRange = "first"

    def train(self, data: Dataset) -> ChangedRoles:
        return ChangedRoles(data.header, tuple(listed(data, self.attributes)), identifier=True)


@dataclass(frozen=True, kw_only=True)
class MakeInput(Filter):
    summary = N_("Let schemes learn from attributes that are identifiers.")
    help = N_(
        "Use it where a real input was taken for an identifier, or to see how a row number "
        "misleads a learner."
    )
    by_hand = True

    attributes: AttributeRange = "first-last"

    def train(self, data: Dataset) -> ChangedRoles:
        named = set(listed(data, self.attributes))
        columns = (i for i, each in enumerate(data.attributes) if each.identifier and i in named)
        return ChangedRoles(data.header, tuple(columns), identifier=False)
