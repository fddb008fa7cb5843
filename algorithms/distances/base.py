"""A distance is a choice of formula; its Space is that formula fitted to one table.

Points are held with a row for each attribute, so that every formula is a loop over attributes
on whole arrays. That adds in attribute order, as Weka does, and needs no compiling.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from algorithms.core.arrays import Flags, Floats, Indices
from algorithms.core.messages import N_, Message, Translatable
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular, as_dataset
from algorithms.data.matching import conform
from algorithms.data.ranges import parse_range
from algorithms.distances.views import row_names, triangle_table
from algorithms.schemes.accepts import ANYTHING, Accepts, Offer, Refusal
from algorithms.schemes.fixes import trained
from algorithms.schemes.options import Option, Role
from algorithms.schemes.scheme import Focus, Model, Scheme
from algorithms.views.expression import (
    Expression,
)
from algorithms.views.figure import Figure
from algorithms.views.step import Step, in_play
from algorithms.views.table import Cell, Table

LARGEST_VALUE = 1e150  # its square still fits a double
_CACHED_CELLS = 32_768
_PRESENT = frozenset(
    {"1", "t", "true", "y", "yes", "p", "pos", "positive", "present", "是", "有", "真", "阳性"}
)
_ABSENT = frozenset(
    {"0", "f", "false", "n", "no", "neg", "negative", "absent", "否", "无", "假", "阴性"}
)
_MAX_ROWS_WORKED = 6
MAX_ATTRIBUTES_WORKED = 50


@dataclass(frozen=True, eq=False)
class PairWorking:
    """One distance, worked out."""

    formulas: tuple[Translatable, ...]  # with the numbers put in
    heading: Translatable
    terms: Floats | tuple[Cell, ...]  # each attribute's part
    worked: Expression | None = None  # the distance
    lesser: tuple[Figure, ...] = ()  # on the way to it


@dataclass(frozen=True, eq=False)
class Space(Model, ABC):
    """A distance fitted to one table: it turns rows into points, and compares points."""

    columns: tuple[int, ...]  # the attributes that count
    nominal: Flags  # for each of them: whether its values are only equal or different

    def __post_init__(self) -> None:
        known = range(len(self.header.attributes))
        if self.nominal.shape != (len(self.columns),) or any(c not in known for c in self.columns):
            raise ValueError("a distance needs attributes of its own table")

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.header.names[column] for column in self.columns)

    @property
    def ceiling(self) -> float:
        """The distance at which two rows have a similarity of 0."""
        return 1.0

    def values(self, data: Dataset) -> Floats:
        """The attributes that count, as they stand: attributes by rows."""
        return measurable(data, self.columns)

    def points(self, data: Dataset) -> Floats:
        """Rows in the training layout, ready to compare: attributes by rows."""
        return self.encode(self.values(data))

    def searched(self, data: Dataset, among: Dataset) -> Any:
        """`values`, for a search among the rows of `among`; or `SparsePoints`, where they serve."""
        return self.values(data)

    def compared_rows(self, left: Dataset, right: Dataset) -> Floats:
        """`compared_table` for rows in the training layout."""
        across = self.encode(self.searched(right, right))
        down = across if left is right else self.encode(self.searched(left, right))
        return self.compared_table(down, across)

    @abstractmethod
    def encode(self, values: Floats) -> Floats:
        """Turn `values` into points."""

    @abstractmethod
    def compared(self, left: Floats, right: Floats) -> Floats:
        """A figure that orders pairs as the distance does, such as its square.

        Both arrays are points; their axes after the first are broadcast together.
        """

    @abstractmethod
    def pair_terms(self, one: Floats, other: Floats, distance: float) -> PairWorking:
        """How two single points come to be at this distance."""

    def yes_labels(self) -> dict[int, int]:
        """The label for “yes” of each column that the working counts as binary."""
        return {}

    def distances(self, compared: Floats) -> Floats:
        return compared

    def widened_by(self, values: Floats) -> "Space":
        """The space in which IBk measures these test values. Most do not depend on them."""
        return self

    def at(self, points: Indices | slice) -> "Space":
        """A widened space, for some of the points that widened it."""
        return self

    def range_changes(self) -> Indices:
        """The points of a widened space whose ranges differ from those of the point before."""
        return np.empty(0, dtype=np.int32)

    def compared_table(self, left: Floats, right: Floats) -> Floats:
        """`compared` for every left point, down, and every right point, across."""
        table = np.empty((left.shape[1], right.shape[1]))
        step = max(1, _CACHED_CELLS // max(1, right.shape[1]))
        for start in range(0, len(table), step):
            block = slice(start, start + step)
            table[block] = self.compared(left[:, block, None], right[:, None, :])
        return table

    def table(self, left: Floats, right: Floats) -> Floats:
        """The distance from every left point, down, to every right point, across."""
        return self.distances(self.compared_table(left, right))

    def between(self, rows: Tabular, others: "Tabular | None" = None) -> Floats:
        """`table` for any tables that have the training columns, matched by name."""
        left = conform(as_dataset(rows), self.header)
        right = left if others is None else conform(as_dataset(others), self.header)
        return self.distances(self.compared_rows(left, right))


@dataclass(frozen=True, kw_only=True)
class Distance(Scheme, ABC):
    """A way to measure how unlike two rows are."""

    family = "distance"
    accepts = Accepts(inputs=ANYTHING, min_inputs=1)
    focuses = ("row",)

    attributes: Annotated[
        str,
        Option("-R", "attributeIndices", N_("The attributes that count"), role=Role.ATTRIBUTES),
    ] = "first-last"
    invert: Annotated[
        bool, Option("-V", "invertSelection", N_("Count the other attributes instead"))
    ] = False

    def check(self, data: Dataset) -> None:
        super().check(data)
        if not self.counted_columns(data):
            raise Refusal(Message("The distance has no numeric or nominal attribute to measure."))

    def fit(self, table: Tabular) -> Space:
        """Learn the ranges of every attribute but the class, if one is set."""
        return trained(self, table, self.train)

    @abstractmethod
    def train(self, data: Dataset) -> Space:
        """Learn from checked data."""

    def working(self, data: Dataset, model: Space, focus: Focus) -> Iterator[Step]:
        """Every pair of the first few rows; or a chosen row with each of those."""
        first, names = range(min(len(data), _MAX_ROWS_WORKED)), row_names(data)
        if focus.row is not None and not 0 <= focus.row < len(data):
            return
        for row in first if focus.row is None else [focus.row]:
            for other in range(row) if focus.row is None else (i for i in first if i != row):
                left, right = data.take([row]), data.take([other])
                pair = (names[row], names[other])
                found, table = pair_working(model, left, right, pair)
                name, distance = f"d({pair[0]}, {pair[1]})", _distance(model, left, right)
                yield Step(
                    Message("Compare row {one} with row {other}.", one=pair[0], other=pair[1]),
                    formulas=found.formulas,
                    tables=(table, *_binary_counts(model, left, right, pair)),
                    given=(table.blanked(3),),
                    figures=(Figure(name, distance, "distance", found.worked),),
                    lit=in_play(data, (row, other)),
                    key="pair",
                    cells=found.lesser,
                )
        if focus.row is None and len(first) > 1:
            points = model.points(data.take(first))
            table = triangle_table("", names[: len(first)], model.table(points, points))
            yield Step(Message("Write the distances in a matrix."), tables=(table,))

    def counted_columns(self, data: Dataset) -> tuple[int, ...]:
        """As in Weka, strings, dates and the class never count."""
        chosen = columns_in(data, self.attributes, invert=self.invert)
        kinds = (Kind.NUMERIC, Kind.NOMINAL)
        return tuple(i for i in data.inputs if i in chosen and data.attributes[i].kind in kinds)


def columns_in(data: Dataset, text: str, *, invert: bool = False) -> set[int]:
    return set(data.columns_at(parse_range(text, len(data.all_names), invert=invert)))


def nominal_flags(data: Dataset, columns: Sequence[int]) -> Flags:
    return np.array([data.attributes[column].is_nominal for column in columns], dtype=np.bool_)


def measurable(data: Dataset, columns: Sequence[int]) -> Floats:
    """The columns, stacked; refused where a value would overflow a distance."""
    values = data.stacked(columns)
    lows, highs = known_ranges(values)
    refuse_huge(data, columns, np.maximum(-lows, highs) > LARGEST_VALUE)
    return values


def refuse_huge(data: Dataset, columns: Sequence[int], too_large: Flags) -> None:
    if huge := [column for column, flag in zip(columns, too_large, strict=True) if flag]:
        raise Refusal(
            Message(
                "{name} has a value that is infinite or beyond 1e150, so its distances "
                "cannot be measured.",
                name=data.names[huge[0]],
            ),
            [Offer.remove(data, *huge)],
        )


def known_ranges(values: Floats) -> tuple[Floats, Floats]:
    """Each attribute's least and greatest value; +inf and -inf where none is known."""
    return (
        np.fmin.reduce(values, axis=1, initial=np.inf),
        np.fmax.reduce(values, axis=1, initial=-np.inf),
    )


def pair_zeros(left: Floats, right: Floats) -> Floats:
    """A zero for each pair that `Space.compared` makes of these points."""
    return np.zeros(np.broadcast_shapes(left.shape[1:], right.shape[1:]))


def present_label(attribute: Attribute) -> int | None:
    """The index of the label for “yes”, if the labels are a yes and at most a no."""
    words = [label.strip().lower() for label in attribute.labels]
    present = [place for place, word in enumerate(words) if word in _PRESENT]
    if len(present) == 1 and all(word in _PRESENT or word in _ABSENT for word in words):
        return present[0]
    return None


def pair_working(
    space: Space, left: Dataset, right: Dataset, names: Sequence[Translatable] = ("x", "y")
) -> tuple[PairWorking, Table]:
    """The formulas and the table for two single rows."""
    found = space.pair_terms(space.points(left), space.points(right), _distance(space, left, right))
    texts = (
        tuple(row.attributes[i].text(row.columns[i][0]) for i in space.columns)
        for row in (left, right)
    )
    listed = tuple(cells[:MAX_ATTRIBUTES_WORKED] for cells in (space.names, *texts, found.terms))
    return found, Table("", (Message("Attribute"), *names, found.heading), listed)


def _distance(space: Space, left: Dataset, right: Dataset) -> float:
    return float(space.table(space.points(left), space.points(right))[0, 0])


def _binary_counts(
    space: Space, left: Dataset, right: Dataset, names: Sequence[str]
) -> Iterator[Table]:
    """The textbook's q, r, s and t, over the yes-or-no attributes known in both rows."""
    counts = np.zeros((2, 2), dtype=np.int32)
    for column, label in space.yes_labels().items():
        one, other = left.columns[column][0], right.columns[column][0]
        if not np.isnan(one + other):
            counts[int(one != label), int(other != label)] += 1
    if counts.any():
        (q, r), (s, t) = counts.tolist()
        rows = [
            (f"{names[0]}: 1", f"q = {q}", f"r = {r}"),
            (f"{names[0]}: 0", f"s = {s}", f"t = {t}"),
        ]
        headers = ("", f"{names[1]}: 1", f"{names[1]}: 0")
        yield Table.of_rows(Message("Binary attributes"), headers, rows)
