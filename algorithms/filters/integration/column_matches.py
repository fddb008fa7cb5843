"""Which columns of two tables hold the same thing, and reading one in the type of the other."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import Annotated, TypeAlias
from urllib.parse import unquote

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.messages import N_, Message, PukekoError, Translatable
from algorithms.core.stored import Stored
from algorithms.data import notes
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.loading import read_surely
from algorithms.filters.attributes.conversions import CellsAsStrings, TextsAsNumbers
from algorithms.filters.base import Names
from algorithms.filters.cells import normalized
from algorithms.filters.columns import NewColumn, map_labels
from algorithms.filters.working import spaced_rows
from algorithms.schemes.options import Option, Role
from algorithms.views.table import Cell, Table

SecondFile: TypeAlias = Annotated[
    str, Option("-F", "file", N_("The second file"), role=Role.FILE, common=True)
]
GivenMatches: TypeAlias = Annotated[
    str,
    Option(
        "-M",
        "matches",
        N_("Columns that are the same under other names, as in id=cust_no; sex=gender"),
        role=Role.LINES,
        common=True,
    ),
]

_MIN_SCORE = 0.6

_MAX_ROWS_COMPARED = 20_000
_MAX_COLUMNS_COMPARED = 100
_QUANTILES = np.linspace(0.05, 0.95, 10)


@dataclass(frozen=True)
class ColumnMatch(Stored, tag="join.column-match/1"):
    first: int  # in the open table
    second: int  # in the second file
    reason: Message
    score: float = 1.0


def second_table(path: str) -> Dataset:
    if not path:
        raise PukekoError(Message("Name the second file."))
    reading = read_surely(path)
    # The second file has no class, so the note that names its default would mislead.
    untrue = {Message("The default class is {name}.", name=name) for name in reading.data.names}
    notes.tell(Path(path).name, (note for note in reading.notes if note not in untrue))
    return reading.data.with_class(None)


def unused_in_second(
    second: Dataset, matches: Sequence[ColumnMatch], made: Sequence[str], width: int, unused: Names
) -> Names:
    """The second file's columns that end up in `unused` ones.

    `made` names the result: the open table's `width` columns, then those that match none.
    """
    targets = {match.second: made[match.first] for match in matches}
    unmatched = (column for column in range(len(second.names)) if column not in targets)
    targets |= dict(zip(unmatched, made[width:], strict=True))
    return frozenset(second.names[column] for column, name in targets.items() if name in unused)


def known_matches(first: Dataset, second: Dataset, given: str) -> list[ColumnMatch]:
    """The matches that the user gave, then those between names that are the same."""
    matches = [
        ColumnMatch(_column(first, left), _column(second, right), Message("Given"))
        for left, right in read_pairs(given)
    ]
    if len(_one_to_one(matches)) < len(matches):
        raise PukekoError(Message("A column can be matched only once."))
    for spelling in (str, normalized):
        places = {spelling(name): place for place, name in enumerate(second.names)}
        matches += [
            ColumnMatch(place, places[spelling(name)], Message("Same name"))
            for place, name in enumerate(first.names)
            if spelling(name) in places
        ]
    return _one_to_one(matches)


def suggested_matches(
    first: Dataset, second: Dataset, known: list[ColumnMatch]
) -> list[ColumnMatch]:
    """Likely pairs among the other columns, the likeliest first, by their names and values."""
    lefts = _profiles(first, {match.first for match in known})
    rights = _profiles(second, {match.second for match in known})
    guesses = [left.match(right) for left in lefts for right in rights]
    return _one_to_one(
        sorted((g for g in guesses if g.score >= _MIN_SCORE), key=lambda g: -g.score)
    )


def read_pairs(text: str) -> list[tuple[str, str]]:
    """`a=b; c=d`. A name alone stands for both sides."""
    items = (re.split("[=＝]", item, maxsplit=1) for item in re.split("[;；\n]", text))
    return [(unquote(x[0].strip()), unquote(x[-1].strip())) for x in items if "".join(x).strip()]


def pairs_text(first: Dataset, second: Dataset, matches: Iterable[ColumnMatch]) -> str:
    def escaped(name: str) -> str:
        def code(match: re.Match[str]) -> str:
            return "".join(f"%{byte:02X}" for byte in match[0].encode())

        return re.sub(r"[%=;＝；\n]|^\s|\s$", code, name)

    pairs = (f"{escaped(first.names[m.first])}={escaped(second.names[m.second])}" for m in matches)
    return "; ".join(pairs)


def match_table(first: Dataset, second: Dataset, matches: Iterable[ColumnMatch]) -> Table:
    """Every column of both tables, beside its partner if it has one."""
    lines: list[tuple[Cell, Cell, Translatable]] = []
    lefts, rights = dict(enumerate(first.names)), dict(enumerate(second.names))
    for match in matches:
        lines.append((lefts.pop(match.first), rights.pop(match.second), match.reason))
    lines += [(name, "", Message("Only in this table")) for name in lefts.values()]
    lines += [("", name, Message("Only in the second file")) for name in rights.values()]
    headers = (Message("This table"), Message("Second file"), Message("Why"))
    return Table.of_rows(Message("Columns"), headers, lines)


def convert_column(
    attribute: Attribute, data: Dataset, column: int, *, lenient: bool = False
) -> NewColumn:
    """`attribute`, with the labels that it lacks at its end, and the column's cells under it.

    A text where a number is wanted is a fault, or if lenient a missing value.
    """
    source, values = data.attributes[column], data.columns[column]
    if attribute.is_numeric and source.is_numeric:
        if attribute.kind_label != source.kind_label and not np.isnan(values).all():
            raise PukekoError(
                Message(
                    "{first} and {second} cannot be matched: only one of them holds dates.",
                    first=attribute.name,
                    second=source.name,
                )
            )
        return attribute, values
    if attribute.is_numeric:
        change = TextsAsNumbers(column, attribute.kind, lenient, attribute.is_time)
        return attribute, change.outputs(data)[0][1]
    if source.is_numeric:
        [(source, values)] = CellsAsStrings(column).outputs(data)
    codes = {label: code for code, label in enumerate(attribute.labels)}
    new = [label for label in dict.fromkeys(source.labels) if label not in codes]
    codes |= {label: code for code, label in enumerate(new, len(attribute.labels))}
    renumbered = map_labels(Dataset((source,), (values,)), 0, [codes[x] for x in source.labels])
    return replace(attribute, labels=(*attribute.labels, *new)), renumbered


@dataclass(frozen=True)
class _ColumnProfile:
    column: int
    name: str
    kind: Kind
    distinct: frozenset[str | float]
    quantiles: Floats | None  # for numbers
    is_key: bool  # no value repeats

    def match(self, other: "_ColumnProfile") -> ColumnMatch:
        names = SequenceMatcher(None, self.name, other.name).ratio()
        if min(len(self.name), len(other.name)) > 1 and (
            self.name in other.name or other.name in self.name
        ):
            names = max(names, 0.8)
        values = self._value_similarity(other)
        reason = Message(
            "Names {names}% alike, values {values}% alike",
            names=round(names * 100),
            values=round(values * 100),
        )
        # The values alone can carry a match, as the names may be in two languages.
        return ColumnMatch(self.column, other.column, reason, 0.7 * values + 0.45 * names)

    def _value_similarity(self, other: "_ColumnProfile") -> float:
        if not (self.distinct and other.distinct):
            return 0.0
        shared = len(self.distinct & other.distinct) / min(len(self.distinct), len(other.distinct))
        if self.quantiles is None or other.quantiles is None:
            return shared
        if self.kind is not other.kind:
            return 0.0
        both = np.append(self.quantiles, other.quantiles)
        with np.errstate(all="ignore"):
            apart = np.abs(self.quantiles - other.quantiles).mean() / np.ptp(both)
        # Keys can be spread very differently and still name the same rows.
        return max(1 - 2 * float(np.nan_to_num(apart)), shared * (self.is_key or other.is_key))


def _profiles(data: Dataset, known: set[int]) -> list[_ColumnProfile]:
    rows, profiles = spaced_rows(len(data), _MAX_ROWS_COMPARED), []
    for column in [i for i in range(len(data.names)) if i not in known][:_MAX_COLUMNS_COMPARED]:
        attribute, values = data.attributes[column], data.columns[column][rows]
        values = values[np.isfinite(values)]
        distinct: list[str | float] = np.unique(values).tolist()
        quantiles = None
        if not attribute.is_numeric:
            distinct = [normalized(attribute.labels[int(code)]) for code in distinct]
        elif len(values):
            quantiles = np.quantile(values, _QUANTILES, method="nearest")
        name = normalized(attribute.name)[:100]
        is_key = len(distinct) == len(values)
        profiles.append(
            _ColumnProfile(column, name, attribute.kind, frozenset(distinct), quantiles, is_key)
        )
    return profiles


def _column(data: Dataset, name: str) -> int:
    """By its name as written, or else by the one name that differs only in spelling."""
    alike = [other for other in data.names if normalized(other) == normalized(name)]
    return data.index_of(alike[0] if len(alike) == 1 else name)


def _one_to_one(matches: list[ColumnMatch]) -> list[ColumnMatch]:
    """The earlier of two matches that share a column."""
    kept: list[ColumnMatch] = []
    lefts, rights = set(), set()
    for match in matches:
        if match.first not in lefts and match.second not in rights:
            kept.append(match)
            lefts.add(match.first)
            rights.add(match.second)
    return kept
