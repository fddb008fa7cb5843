"""The options that filters share, and the attributes that a range such as 1,3-last names."""

import math
import re
from collections.abc import Collection, Sequence
from itertools import count
from typing import Annotated, TypeAlias

from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.arff.dates import DatePattern, date_pattern
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.data.ranges import parse_position, parse_range
from algorithms.schemes.accepts import ANYTHING
from algorithms.schemes.options import Option, Role

_POSITIONS = re.compile(r"(first|last|[-\d\s.])*", re.IGNORECASE)
RANGE_HELP = N_("The attributes to act on, such as 1,3-last")
DATE_FORMAT = Option("-F", "dateFormat", N_("How dates are written, such as yyyy-MM-dd HH:mm"))

AttributeRange: TypeAlias = Annotated[
    str, Option("-R", "attributeIndices", RANGE_HELP, role=Role.ATTRIBUTES, common=True)
]
# For a filter that in Weka always takes every attribute.
AddedRange: TypeAlias = Annotated[
    str, Option("-R", "attributeIndices", RANGE_HELP, role=Role.ATTRIBUTES, own=True)
]
IgnoredRange: TypeAlias = Annotated[
    str,
    Option(
        "-I",
        "ignoredAttributeIndices",
        N_("Leave these attributes out"),
        role=Role.ATTRIBUTES,
        common=True,
    ),
]
OneAttribute: TypeAlias = Annotated[
    str,
    Option("-C", "attributeIndex", N_("The attribute to act on"), role=Role.ATTRIBUTE, common=True),
]
Inverted: TypeAlias = Annotated[
    bool, Option("-V", "invertSelection", N_("Act on the other attributes instead"))
]
ClassToo: TypeAlias = Annotated[
    bool,
    Option("-unset-class-temporarily", "ignoreClass", N_("Treat the class as any other attribute")),
]
SpreadWeight: TypeAlias = Annotated[
    bool,
    Option(
        "-spread-attribute-weight",
        "spreadAttributeWeight",
        N_("Share an attribute's weight among the attributes made from it"),
    ),
]
KeepRows: TypeAlias = Annotated[
    bool, Option("-V", "invertSelection", N_("Keep these rows and remove the others"))
]
Seed: TypeAlias = Annotated[int, Option("-S", "randomSeed", N_("The seed for the random numbers"))]


def listed(data: Dataset, text: str, *, invert: bool = False) -> list[int]:
    """The attributes in a range, in the order given."""
    return listed_among(data.names, text, invert=invert)


def listed_in_use(data: Dataset, text: str, *, invert: bool = False) -> list[int]:
    """`listed`, but an identifier counts only if it is named on its own, and not in a span."""
    columns = listed(data, text, invert=invert)
    if not data.identifiers:
        return columns
    items = [text] if text in data.names else re.split("[,，]", text)
    runs = (listed(data, item.strip()) for item in items)
    skipped = set(data.identifiers).difference(run[0] for run in runs if len(run) == 1)
    return [column for column in columns if column not in skipped]


def listed_for_learner(data: Dataset, text: str) -> list[int]:
    """`listed`, in data whose identifiers were left out: the range still counts them."""
    return data.columns_at(listed_among(data.all_names, text))


def listed_among(names: Sequence[str], text: str, *, invert: bool = False) -> list[int]:
    """The positions in a range. What is no range is read as a list of names."""
    if not names:
        return []
    try:
        return parse_range(text, len(names), invert=invert)
    except PukekoError:
        given = [text] if text in names else [name.strip() for name in re.split("[,，]", text)]
        if unknown := [name for name in given if name not in names]:
            _refuse_name(unknown[0])
            raise
    positions = ",".join(str(names.index(name) + 1) for name in given)
    return parse_range(positions, len(names), invert=invert)


def position(data: Dataset, text: str) -> int:
    """One attribute, by its position or else by its name."""
    try:
        return parse_position(text, len(data.attributes))
    except PukekoError:
        if text not in data.names:
            _refuse_name(text)
            raise
    return data.index_of(text)


def past_identifiers(data: Dataset, text: str) -> str:
    """An attribute option whose default is "first": that means the first that is no identifier."""
    if text != "first":
        return text
    return str(next(place for place in count() if place not in data.identifiers) + 1)


def _refuse_name(text: str) -> None:
    """A misspelt name is not reported as a bad position."""
    if not _POSITIONS.fullmatch(text):
        raise PukekoError(Message("The data has no attribute {name}.", name=text))


def chosen_columns(
    data: Dataset,
    text: str,
    kinds: Collection[Kind] = ANYTHING,
    *,
    invert: bool = False,
    class_too: bool = False,
) -> list[int]:
    """The positions, from 0 and from left to right, of the attributes that a filter acts on.

    An identifier is among them only if the range names it on its own.

    Args:
        data: The table.
        text: A range such as `1,3-last`, or a list of names.
        kinds: Attributes of other kinds are passed over.
        invert: Take those outside the range.
        class_too: Do not pass over the class.
    """
    return [
        column
        for column in sorted(listed_in_use(data, text, invert=invert))
        if data.attributes[column].kind in kinds and (class_too or column != data.class_index)
    ]


def position_of_kind(data: Dataset, text: str, kinds: Collection[Kind]) -> int:
    """`position`, refusing an attribute of any other kind."""
    return of_kind(data, position(data, text), kinds)


def of_kind(data: Dataset, column: int, kinds: Collection[Kind]) -> int:
    attribute = data.attributes[column]
    if attribute.kind not in kinds:
        raise PukekoError(
            Message(
                "This filter cannot use {name}, because its type is {kind}.",
                name=attribute.name,
                kind=Message(attribute.kind.label),
            )
        )
    return column


def checked_pattern(date_format: str) -> DatePattern:
    if (pattern := date_pattern(date_format)) is None:
        raise PukekoError(
            Message("“{text}” is not a date format, such as yyyy-MM-dd HH:mm.", text=date_format)
        )
    return pattern


def parsed_date(text: str, date_format: str) -> float:
    if math.isnan(moment := float(checked_pattern(date_format).parse([text])[0])):
        raise PukekoError(
            Message("“{text}” is not a date in the format {format}.", text=text, format=date_format)
        )
    return moment


def unused_name(wanted: str, taken: Collection[str]) -> str:
    """`wanted`, or the first of wanted_2, wanted_3 and so on that is not taken."""
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted}_{number}"
    return name
