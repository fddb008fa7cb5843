"""Join and Append: the columns of a second file beside this table, or its rows below it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated

import numpy as np

from algorithms.core.arrays import Floats, Indices, flagged
from algorithms.core.messages import N_, Message
from algorithms.core.stored import Choice
from algorithms.data import notes
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular, as_dataset
from algorithms.data.limits import check_shape
from algorithms.filters.base import Filter, FittedFilter, Names, blanked
from algorithms.filters.columns import NewColumn, map_columns, with_columns
from algorithms.filters.grouping import groups_as_met, sort_key
from algorithms.filters.integration.column_matches import (
    ColumnMatch,
    GivenMatches,
    SecondFile,
    convert_column,
    known_matches,
    match_table,
    pairs_text,
    read_pairs,
    second_table,
    suggested_matches,
    unused_in_second,
)
from algorithms.filters.options import unused_name
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.options import Option, Role
from algorithms.views.base import View
from algorithms.views.table import Cell, Table

if TYPE_CHECKING:
    import pandas as pd

_MAX_OFFERS = 3
_MAX_CONFLICTS_LISTED = 200


class JoinKind(Choice):
    LEFT = "left", N_("Keep every row of this table")
    INNER = "inner", N_("Keep only the rows that find a partner")
    OUTER = "outer", N_("Keep every row of both")


class RepeatedKeys(Choice):
    ASK = "ask", N_("Stop and ask")
    FIRST = "first", N_("Use the first partner")
    ALL = "all", N_("Copy the row for each partner")


@dataclass(frozen=True, eq=False)
class JoinedColumns(FittedFilter, tag="join/1"):
    """`data` is the left table, and `second` the right. A partner is a row with the same key."""

    second: Dataset
    keys: tuple[ColumnMatch, ...]
    shared: tuple[ColumnMatch, ...]  # other columns that both have
    kind: JoinKind
    every_partner: bool

    def transform(self, data: Dataset) -> Dataset:
        """Every later row stays, once, with its first partner."""
        return self._joined(data, self.partners(data, every=False)[1])

    def apply(self, rows: Tabular) -> Dataset:
        """Also tells the user if some of the rows have no partner."""
        data = self.matched(rows)
        partners = self.partners(data, every=False)[1]
        # A saved model that uses no joined column has blanked the keys.
        has_keys = self.second.missing_counts[self.keys[0].second] < len(self.second)
        if has_keys and (partners < 0).any():
            note = Message(
                "Some rows have no partner in this file, so the columns joined from it are missing."
            )
            notes.tell(self.second.relation, [note])
        return self._joined(data, partners)

    def transform_training(self, data: Dataset) -> Dataset:
        rows, partners = self.partners(data, every=self.every_partner)
        if self.kind is JoinKind.INNER:
            rows, partners = rows[partners >= 0], partners[partners >= 0]
        elif self.kind is JoinKind.OUTER:
            unmatched = self._unmatched_rows(data, partners)
            rows = np.append(rows, np.full(len(unmatched), -1, dtype=np.int32))
            partners = np.append(partners, unmatched)
        if not np.array_equal(rows, np.arange(len(data))):
            columns = tuple(_picked(values, rows) for values in data.columns)
            data = replace(data, columns=columns, weights=np.append(data.weights, 1.0)[rows])
        return self._joined(data, partners)

    def unread(self, unused: Names) -> Names:
        names, made = self.header.names, self.transform(self.header).names
        filled = {names[match.first] for match in (*self.keys, *self.shared)}
        if unused.issuperset(filled.union(made[len(names) :])):
            return unused.intersection(names)
        return unused.intersection(names).difference(names[key.first] for key in self.keys)

    def for_later_rows(self, unused: Names = frozenset()) -> FittedFilter:
        unread, made = self.unread(unused), self.transform(self.header).names
        matches, width = (*self.keys, *self.shared), len(self.header.names)
        unused_second = unused_in_second(
            self.second, matches, made, width, unread.union(unused & set(made[width:]))
        )
        return replace(
            self, header=blanked(self.header, unread), second=blanked(self.second, unused_second)
        )

    def partners(self, data: Dataset, *, every: bool) -> tuple[Indices, Indices]:
        """Pairs of a row and a row of the second file; -1 where it has none."""
        own, others = self.key_frames(data)
        keys, width = list(own), len(data.names) + len(self.second.names)
        copies = len(data)
        if not every:
            others = others.drop_duplicates()
        elif others.duplicated().any():
            counts = own.merge(others.value_counts(sort=False).reset_index(), how="left", on=keys)
            copies = int(counts["count"].fillna(1).sum())
        check_shape(copies, width)
        pairs = own.reset_index(names="row").merge(
            others.reset_index(names="partner"), how="left", on=keys
        )
        return pairs["row"].to_numpy(np.int32), pairs["partner"].fillna(-1).to_numpy(np.int32)

    def key_frames(self, data: Dataset) -> tuple["pd.DataFrame", "pd.DataFrame"]:
        """The keys of `data` and of the second file, as comparable numbers indexed by row.

        A missing key matches nothing, so the second file's rows that have one are left out.
        """
        import pandas as pd

        own, others = {}, {}
        for number, key in enumerate(self.keys):
            # Where one side has numbers, the other is read as numbers, so that 007 finds 7.
            attribute = data.attributes[key.first]
            if self.second.attributes[key.second].is_numeric and not attribute.is_numeric:
                attribute = self.second.attributes[key.second]
            attribute, own[number] = convert_column(attribute, data, key.first, lenient=True)
            others[number] = convert_column(attribute, self.second, key.second, lenient=True)[1]
        return pd.DataFrame(own), pd.DataFrame(others).dropna()

    def _unmatched_rows(self, data: Dataset, partners: Indices) -> Indices:
        """The rows of the second file that share their key with none of the `partners`."""
        keys = self.key_frames(data)[1].reindex(range(len(self.second)))
        groups = groups_as_met(keys.to_numpy().T, len(keys))
        return flagged(~np.isin(groups, groups[partners[partners >= 0]]))

    def _joined(self, data: Dataset, partners: Indices) -> Dataset:
        matches, second = (*self.keys, *self.shared), self.second
        columns = list(zip(data.attributes, data.columns, strict=True))
        for match in matches:
            attribute, others = self._other_side(data, match)
            own = data.columns[match.first]
            columns[match.first] = (
                attribute,
                np.where(np.isnan(own), _picked(others, partners), own),
            )
        extra = _extra_attributes(data, second, matches)
        picked = map_columns(data, lambda i: _picked(second.columns[i], partners), list(extra))
        columns += zip(extra.values(), picked, strict=True)
        return with_columns(data, columns, data.class_index)

    def _other_side(self, data: Dataset, match: ColumnMatch) -> NewColumn:
        attribute = data.attributes[match.first]
        # A label that only the second file has is of no use to a key, unless its rows come too.
        is_key = match in self.keys
        extended, values = convert_column(attribute, self.second, match.second, lenient=is_key)
        if is_key and self.kind is not JoinKind.OUTER:
            return attribute, np.full(len(values), np.nan)
        return extended, values

    def views(self, data: Dataset) -> list[View]:
        partners = self.partners(data, every=False)[1]
        conflicts, count = self._conflicts(data, partners)
        counts = [
            (Message("Rows that found a partner"), int(np.count_nonzero(partners >= 0))),
            (Message("Rows that found none"), int(np.count_nonzero(partners < 0))),
            (Message("Unused rows of the second file"), len(self._unmatched_rows(data, partners))),
            (Message("Cells that disagree; this table's are kept"), count),
        ]
        keys = [replace(key, reason=Message("Key")) for key in self.keys]
        views: list[View] = [
            Table.of_rows(Message("Report"), ("", Message("Count")), counts),
            match_table(data, self.second, [*keys, *self.shared]),
        ]
        return [*views, conflicts] if count else views

    def _conflicts(self, data: Dataset, partners: Indices) -> tuple[Table, int]:
        lines: list[tuple[Cell, ...]] = []
        count = 0
        for match in self.shared:
            attribute, values = self._other_side(data, match)
            own, others = data.columns[match.first], _picked(values, partners)
            rows = np.flatnonzero((own < others) | (own > others))
            count += len(rows)
            lines += [
                (row + 1, attribute.name, attribute.text(own[row]), attribute.text(others[row]))
                for row in rows[: _MAX_CONFLICTS_LISTED - len(lines)].tolist()
            ]
        headers = (
            Message("Row"),
            Message("Attribute"),
            Message("This table"),
            Message("Second file"),
        )
        return Table.of_rows(Message("Conflicts"), headers, lines), count


@dataclass(frozen=True, kw_only=True)
class Join(Filter):
    """A left, inner or full outer equi-join with a second table."""

    summary = N_("Add the columns of a second file, matching rows by a key.")
    help = N_(
        "Without a key, the filter suggests one and asks. Where both tables have a column, this "
        "table's values are kept, its gaps are filled, and the conflicts are listed. New rows are "
        "looked up in the same second file, which a saved model therefore holds."
    )

    file: SecondFile = ""
    keys: Annotated[
        str,
        Option(
            "-K",
            "keys",
            N_("The columns that identify a row, as in id, or id=cust_no; year"),
            role=Role.LINES,
            common=True,
        ),
    ] = ""
    kind: Annotated[JoinKind, Option("-T", "joinType", N_("Which rows to keep"), common=True)] = (
        JoinKind.LEFT
    )
    matches: GivenMatches = ""
    repeated: Annotated[
        RepeatedKeys,
        Option("-D", "repeatedKeys", N_("What to do if a key is in the second file twice")),
    ] = RepeatedKeys.ASK

    @property
    def keeps_sparse(self) -> bool:
        return False

    @property
    def leaks_target(self) -> bool:
        return self.repeated is RepeatedKeys.ALL

    def train(self, data: Dataset) -> FittedFilter:
        return self.fit_with(data, second_table(self.file))

    def fit_with(self, table: Tabular, second_rows: Tabular) -> JoinedColumns:
        """For a script that has the second table already."""
        data, second = as_dataset(table), as_dataset(second_rows)
        matches = known_matches(data, second, f"{self.keys};{self.matches}")
        if not (count := len(read_pairs(self.keys))):
            raise self._key_refusal(data, second, matches)
        keys, shared = tuple(matches[:count]), tuple(matches[count:])
        every = self.repeated is RepeatedKeys.ALL
        fitted = JoinedColumns(data.header, second, keys, shared, self.kind, every)
        if self.repeated is RepeatedKeys.ASK:
            self._check_repeats(fitted)
        return fitted

    def _key_refusal(self, data: Dataset, second: Dataset, known: list[ColumnMatch]) -> Refusal:
        candidates = [*known, *suggested_matches(data, second, known)][:100]
        candidates.sort(key=lambda match: -len(np.unique(sort_key(second, match.second))))
        texts = [pairs_text(data, second, [match]) for match in candidates[:_MAX_OFFERS]]
        fixes = [self.offering(Message("Join on {key}", key=text), keys=text) for text in texts]
        if not texts:
            return Refusal(Message("Give the key (-K): the columns that identify a row in both."))
        return Refusal(Message("Give the key (-K). The likeliest is {key}.", key=texts[0]), fixes)

    def _check_repeats(self, fitted: JoinedColumns) -> None:
        keys = fitted.key_frames(fitted.header)[1]
        if not len(again := keys.index[keys.duplicated()]):
            return
        second = fitted.second
        cells = (
            second.attributes[k.second].text(second.columns[k.second][again[0]])
            for k in fitted.keys
        )
        raise Refusal(
            Message(
                "The key {key} is in the second file more than once. Aggregate that file first, "
                "or set repeatedKeys (-D).",
                key=", ".join(cells),
            ),
            [
                self.offering(Message(choice.label), repeated=choice)
                for choice in (RepeatedKeys.FIRST, RepeatedKeys.ALL)
            ],
        )


@dataclass(frozen=True, eq=False)
class AppendedRows(FittedFilter, tag="append/1"):
    reads = ()

    second: Dataset
    matches: tuple[ColumnMatch, ...]

    def transform(self, data: Dataset) -> Dataset:
        """Later rows gain the second file's labels and columns, but not its rows."""
        return self._stacked(data, self.second.header)

    def transform_training(self, data: Dataset) -> Dataset:
        return self._stacked(data, self.second)

    def for_later_rows(self, unused: Names = frozenset()) -> FittedFilter:
        header, second = self.header, self.second.header
        made = self.transform(header).names
        unused_second = unused_in_second(second, self.matches, made, len(header.names), unused)
        return replace(self, header=blanked(header, unused), second=blanked(second, unused_second))

    def views(self, data: Dataset) -> list[View]:
        return [match_table(data, self.second, self.matches)]

    def _stacked(self, data: Dataset, second: Dataset) -> Dataset:
        partners = {match.first: match.second for match in self.matches}
        extra = _extra_attributes(data, second, self.matches)
        check_shape(len(data) + len(second), len(data.names) + len(extra))
        columns = []
        for column, attribute in enumerate(data.attributes):
            below = np.full(len(second), np.nan)
            if column in partners:
                attribute, below = convert_column(attribute, second, partners[column])
            columns.append((attribute, np.concatenate([data.columns[column], below])))
        for column, attribute in extra.items():
            above = np.full(len(data), np.nan)
            columns.append((attribute, np.concatenate([above, second.columns[column]])))
        weights = np.concatenate([data.weights, second.weights])
        rows = replace(data, attributes=(), columns=(), weights=weights, class_index=None)
        return with_columns(rows, columns, data.class_index)


@dataclass(frozen=True, kw_only=True)
class Append(Filter):
    """The union of two tables' rows, with their columns matched by name."""

    summary = N_("Add the rows of a second file below this table's.")
    help = N_(
        "Columns are matched by name, whatever their case, spaces and punctuation. If others look "
        "alike by name or by their values, the filter suggests them and asks. A column that only "
        "one side has is kept, with missing values on the other."
    )
    adds_cells = True

    file: SecondFile = ""
    matches: GivenMatches = ""
    suggested: Annotated[
        bool, Option("-suggested", "useSuggestions", N_("Use the suggested matches without asking"))
    ] = False
    by_name: Annotated[bool, Option("-by-name", "byNameOnly", N_("Do not suggest matches"))] = False

    @property
    def keeps_sparse(self) -> bool:
        return False

    def train(self, data: Dataset) -> FittedFilter:
        return self.fit_with(data, second_table(self.file))

    def fit_with(self, table: Tabular, second_rows: Tabular) -> AppendedRows:
        """For a script that has the second table already."""
        data, second = as_dataset(table), as_dataset(second_rows)
        matches = known_matches(data, second, self.matches)
        if self.suggested:
            matches += suggested_matches(data, second, matches)
        elif not (self.by_name or self.matches) and (
            guesses := suggested_matches(data, second, matches)
        ):
            text = pairs_text(data, second, guesses)
            raise Refusal(
                Message(
                    "These columns have different names but look the same: {pairs}. "
                    "Give the right pairs as matches (-M), or choose -suggested or -by-name.",
                    pairs=text,
                ),
                [
                    self.offering(Message("Match them"), matches=text),
                    self.offering(Message("Keep them apart"), by_name=True),
                ],
            )
        return AppendedRows(data.header, second, tuple(matches))


def _picked(values: Floats, rows: Indices) -> Floats:
    """The values of these rows, and NaN for row -1."""
    return np.append(values, np.nan).take(rows)


def _extra_attributes(
    data: Dataset, second: Dataset, matches: Iterable[ColumnMatch]
) -> dict[int, Attribute]:
    """The second file's unmatched attributes by position, under names that `data` lacks."""
    matched, names, extra = {match.second for match in matches}, set(data.names), {}
    for column, attribute in enumerate(second.attributes):
        if column not in matched:
            names.add(name := unused_name(attribute.name, names))
            extra[column] = replace(attribute, name=name)
    return extra
