"""Making an attribute an identifier, or an input again."""

from collections.abc import Sequence
from dataclasses import dataclass

from algorithms.core.messages import N_, Message, counted
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import likely_identifiers
from algorithms.filters.base import Applied, Filter, FittedFilter, Names
from algorithms.filters.options import AttributeRange, listed
from algorithms.schemes.accepts import Offer

_MAX_OFFERS = 3


@dataclass(frozen=True, eq=False)
class ChangedRoles(FittedFilter, tag="makeidentifier/1"):
    columns: tuple[int, ...]
    identifier: bool

    def transform(self, data: Dataset) -> Dataset:
        change = data.with_identifiers if self.identifier else data.with_inputs
        return change(*self.columns)

    def unread(self, unused: Names) -> Names:
        return unused

    def passed_identifiers(self) -> Names:
        return (
            super()
            .passed_identifiers()
            .difference(self.header.names[column] for column in self.columns)
        )


@dataclass(frozen=True, kw_only=True)
class MakeIdentifier(Filter):
    """Gives attributes the identifier role, which learners leave out."""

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
    """Takes the identifier role away from attributes."""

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


def role_offer(data: Dataset, column: int) -> Offer:
    """The step that makes an identifier an input, or an input an identifier."""
    name, place = data.names[column], str(column + 1)
    if data.attributes[column].identifier:
        return MakeInput().offering(Message("Use {name} as an input", name=name), attributes=place)
    label = Message("Make {name} an identifier", name=name)
    return MakeIdentifier().offering(label, attributes=place)


def unmarked_identifiers(data: Dataset, history: Sequence[Applied], used: Dataset) -> list[int]:
    """The inputs that `used` has too and that look like identifiers, unless the user chose them."""
    chosen = {
        step.before.names[column]
        for step in history
        if isinstance(step.fitted, ChangedRoles)
        for column in step.fitted.columns
    }
    open_names = set(used.names) - chosen
    return [i for i in likely_identifiers(data) if data.names[i] in open_names][:_MAX_OFFERS]


def unmarked_note(data: Dataset, columns: Sequence[int]) -> Message:
    return counted(
        len(columns),
        "{names} looks like an identifier, but schemes learn from it.",
        "{names} look like identifiers, but schemes learn from them.",
        names=", ".join(data.names[column] for column in columns),
    )
