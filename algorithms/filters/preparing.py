"""Putting a table through filters as the Preprocess tab does: there is a class all the way."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from algorithms.core.messages import Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular, as_dataset
from algorithms.filters.base import Applied, Filter, applied
from algorithms.filters.history import with_class_named
from algorithms.schemes.command_line import parse_scheme
from algorithms.schemes.scheme import Scheme

NO_CLASS = ""

# A name, a position from 0 (-1 is the last), NO_CLASS, or None for the table's own or its default.
ClassChoice: TypeAlias = str | int | None
FilterStep: TypeAlias = Scheme | str | tuple[Scheme | str, ClassChoice]


class Prepared(NamedTuple):
    data: Dataset  # after the last filter, with its class
    history: tuple[Applied, ...]


def prepare(
    table: Tabular, filters: Iterable[FilterStep] = (), target: ClassChoice = None
) -> Prepared:
    """Apply filters, or their command lines, in turn, with `target` as the class throughout.

    A pair of a filter and a class gives that filter alone another class. A position counts in
    the table that first needs it, and a class that a filter adds is taken once it is there.
    """
    data, history, chosen = as_dataset(table), [], target
    for each in filters:
        given, own = each if isinstance(each, tuple) else (each, None)
        scheme = parse_scheme(given, "filter") if isinstance(given, str) else given
        if not isinstance(scheme, Filter):
            raise PukekoError(Message("{scheme} is not a filter.", scheme=scheme.name))
        if own is None:
            chosen = _as_name(data, chosen)
            step = applied(scheme, with_chosen_class(data, chosen))
            data = step.after
        else:
            step = applied(scheme, _with_required_class(data, own))
            data = with_class_named(step.after, class_name(data))
        history.append(step)
        if isinstance(chosen, str) and chosen in step.before.names and chosen not in data.names:
            # It was renamed, or else removed, and then only "the last" still means something.
            renamed = class_name(step.after) if class_name(step.before) == chosen else None
            chosen = renamed or (target if target == -1 else chosen)
    return Prepared(_with_required_class(data, chosen), tuple(history))


def with_chosen_class(data: Dataset, chosen: ClassChoice) -> Dataset:
    """The class that was chosen, or the usual one while the table has no such attribute."""
    if chosen == NO_CLASS:
        return data.with_class(None)
    return data.with_class(chosen) if chosen in data.names else data.with_default_class()


def class_name(data: Dataset) -> str:
    return NO_CLASS if data.class_index is None else data.class_attribute.name


def _as_name(data: Dataset, chosen: ClassChoice) -> ClassChoice:
    if chosen is None or isinstance(chosen, str):
        return chosen
    return data.names[chosen] if -len(data.names) <= chosen < len(data.names) else int(chosen)


def _with_required_class(data: Dataset, chosen: ClassChoice) -> Dataset:
    chosen = _as_name(data, chosen)
    if isinstance(chosen, int):
        raise PukekoError(
            Message(
                "The class cannot be attribute {position}: the table has only {count}.",
                position=chosen + 1 if chosen >= 0 else chosen,
                count=len(data.attributes),
            )
        )
    if chosen and chosen not in data.names:
        raise PukekoError(
            Message(
                "The class cannot be {name}: the table has no such attribute, "
                "or a filter removed it.",
                name=chosen,
            )
        )
    return with_chosen_class(data, chosen)
