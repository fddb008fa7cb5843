"""The immutable table that every scheme reads."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import filterfalse
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.core.arrays import Flags, Floats, Indices, frozen, frozen_indices, read_only
from algorithms.core.messages import Message, PukekoError
from algorithms.core.stored import Stored
from algorithms.data.attribute import Attribute, Attributes, Kind
from algorithms.data.sparse import (
    NEW_CELLS,
    ColumnSource,
    HeldColumn,
    SparseColumn,
    SparseColumns,
    smaller_form,
)

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MATRIX_BLOCK = 4096


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(Stored):
    """One read-only float64 column for each attribute, with NaN for a missing value.

    A change returns a new Dataset that shares the untouched columns. Without `weights`,
    every row weighs 1. Sparse data has `SparseColumns`, which make a column when it is asked for.
    """

    attributes: tuple[Attribute, ...]
    columns: Sequence[Floats]
    weights: Floats = field(default_factory=lambda: np.empty(0))
    class_index: int | None = None
    relation: str = "data"
    sparse: bool = False  # whether ARFF is written in sparse rows
    default_class: str = ""  # by name, where it is not the last attribute
    # Each attribute that `without_identifiers` took out, with its place but not its labels.
    left_out: tuple[tuple[int, Attribute], ...] = ()

    def __post_init__(self) -> None:
        columns: Sequence[Floats]
        if isinstance(self.columns, SparseColumns):
            columns, rows, dense = self.columns, self.columns.height, tuple[Floats, ...]()
        else:
            columns = dense = tuple(map(frozen, self.columns))
            rows = len(columns[0]) if columns else len(self.weights)
        weights = frozen(self.weights if len(self.weights) else np.ones(rows))
        if not isinstance(self.attributes, Attributes):
            object.__setattr__(self, "attributes", Attributes(self.attributes))
        object.__setattr__(self, "columns", columns)
        object.__setattr__(self, "weights", weights)
        if len(columns) != len(self.attributes):
            raise ValueError("each attribute needs one column")
        if any(column.shape != (rows,) for column in (*dense, weights)):
            raise ValueError("the columns and the weights need the same length")
        if self.class_index is not None and not 0 <= self.class_index < len(columns):
            raise ValueError("the class must be one of the columns")
        if not self._attributes.are_distinct:
            name = Counter(self.names).most_common(1)[0][0]
            raise PukekoError(Message("Two attributes would be named {name}.", name=name))

    def __len__(self) -> int:
        return len(self.weights)

    def __repr__(self) -> str:
        return f"<Dataset {self.relation!r}: {len(self)} rows, {len(self.columns)} attributes>"

    @property
    def names(self) -> tuple[str, ...]:
        return self._attributes.names

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return self._attributes.kinds

    @cached_property
    def inputs(self) -> tuple[int, ...]:
        """The positions of every attribute but the class and the identifiers."""
        others = {self.class_index, *self.identifiers}
        return tuple(filterfalse(others.__contains__, range(len(self.attributes))))

    @property
    def numeric_columns(self) -> list[int]:
        """The positions of the numbers and the dates, whatever their role."""
        return [i for i, attribute in enumerate(self.attributes) if attribute.is_numeric]

    @property
    def numeric_inputs(self) -> list[int]:
        return [i for i in self.inputs if self.attributes[i].is_numeric]

    @cached_property
    def identifiers(self) -> tuple[int, ...]:
        """Their positions. One that is chosen as the class is the class."""
        return tuple(i for i in self._attributes.identifiers if i != self.class_index)

    @cached_property
    def all_names(self) -> tuple[str, ...]:
        """With those left out, which the positions in an option still count."""
        names = list(self.names)
        for place, attribute in self.left_out:
            names.insert(place, attribute.name)
        return tuple(names)

    @property
    def class_attribute(self) -> Attribute:
        return self.attributes[self._class_position()]

    @property
    def target(self) -> Floats:
        """The class column."""
        return self.columns[self._class_position()]

    @property
    def class_count(self) -> int:
        """The declared classes, or 1 where the class is a number."""
        return len(self.class_attribute.labels) if self.class_attribute.is_nominal else 1

    @cached_property
    def is_weighted(self) -> bool:
        return bool((self.weights != 1).any())

    @property
    def is_held_sparse(self) -> bool:
        return isinstance(self.columns, SparseColumns)

    @property
    def cells_in_a_row(self) -> int:
        """How many it holds, on average: every column, or of sparse data those that it lists."""
        if not isinstance(self.columns, SparseColumns):
            return len(self.columns)
        return len(self.columns.dense) + len(self.columns.values) // max(len(self), 1) + 1

    @cached_property
    def missing_counts(self) -> tuple[int, ...]:
        if isinstance(self.columns, SparseColumns):
            return tuple(self.columns.missing_counts().tolist())
        return tuple(int(np.count_nonzero(np.isnan(column))) for column in self.columns)

    @property
    def header(self) -> "Dataset":
        """The attributes and the class, without rows, and so without a string attribute's texts."""
        attributes = self.attributes
        if Kind.STRING in self.kinds:
            attributes = tuple(
                replace(each, labels=()) if each.kind is Kind.STRING else each
                for each in attributes
            )
        nothing = frozen(np.empty(0))
        width = len(attributes)
        columns = SparseColumns.zeros(0, width) if self.is_held_sparse else (nothing,) * width
        return replace(self, attributes=attributes, columns=columns, weights=nothing)

    def index_of(self, column: int | str) -> int:
        """The position of an attribute, given by name or by position (-1 is the last)."""
        if isinstance(column, str):
            if column in self._positions:
                return self._positions[column]
        elif -len(self.attributes) <= column < len(self.attributes):
            return int(column) % len(self.attributes)
        raise PukekoError(Message("The data has no attribute {name}.", name=column))

    def columns_at(self, places: Iterable[int]) -> list[int]:
        """The columns at these places of `all_names`, but for those left out."""
        found = (self._positions.get(self.all_names[place]) for place in places)
        return [column for column in found if column is not None]

    def number_of(self, column: int) -> int:
        """A column's position as the user counts: from 1, with those left out."""
        for place, _attribute in self.left_out:
            column += place <= column
        return column + 1

    def codes(self, column: int) -> Indices:
        """A nominal column's label indices, with -1 for missing."""
        return frozen_indices(np.fmax(self.columns[column], -1))

    def occurring(self, column: int) -> Floats:
        """Every value that a column has, though not as often as it has it: enough for its range."""
        held = self.columns.held(column) if isinstance(self.columns, SparseColumns) else None
        if not isinstance(held, SparseColumn):
            return self.columns[column]
        return np.append(held.values, [0.0] * (len(held.rows) < len(self)))

    def matrix(self, columns: Sequence[int] | None = None) -> Floats:
        """A read-only copy with a row for each row; the inputs, unless `columns` are given."""
        chosen = self.inputs if columns is None else columns
        if isinstance(self.columns, SparseColumns):
            return read_only(self.columns.select(chosen).transposed().stacked())
        table = np.empty((len(self), len(chosen)))
        # In blocks, so that the strided writes stay in the processor's cache.
        for start in range(0, len(self), _MATRIX_BLOCK):
            block = slice(start, start + _MATRIX_BLOCK)
            for place, column in enumerate(chosen):
                table[block, place] = self.columns[column][block]
        return read_only(table)

    def stacked(self, columns: Sequence[int] | None = None) -> Floats:
        """Like `matrix`, with a row for each column."""
        chosen = self.inputs if columns is None else columns
        if isinstance(self.columns, SparseColumns):
            return read_only(self.columns.select(chosen).stacked())
        table = np.array([self.columns[column] for column in chosen])
        return frozen(table.reshape(len(chosen), len(self)))

    def listed(self, columns: Sequence[int] | None = None) -> SparseColumns:
        """The cells that are not 0, column by column; of the inputs, unless `columns` are given."""
        chosen = self.inputs if columns is None else columns
        if isinstance(self.columns, SparseColumns):
            return self.columns.select(chosen).all_listed()
        return SparseColumns.of(len(self), (SparseColumn.of(self.columns[i]) for i in chosen))

    def csr(self, columns: Sequence[int] | None = None) -> "csr_array":
        """`matrix` as a SciPy array of compressed sparse rows. A missing cell is a stored NaN."""
        return self.listed(columns).csr()

    def arrays(self) -> Sequence[NDArray[Any]]:
        """The arrays that hold its cells: where they are equal, so are the cells."""
        held = self.columns
        if not isinstance(held, SparseColumns):
            return held
        return held.starts, held.rows, held.values, np.array([*held.dense]), *held.dense.values()

    def compact(self) -> "Dataset":
        """The same table, held sparse if it is large and mostly 0, and otherwise dense."""
        held = self.columns
        if not isinstance(held, SparseColumns):
            held = SparseColumns.of(len(self), map(smaller_form, held))
        columns = held.compact()
        if isinstance(columns, SparseColumns) == self.is_held_sparse:
            return self
        return replace(self, columns=columns)

    def take(self, rows: Indices | Flags | Sequence[int] | slice) -> "Dataset":
        """The given rows, in the given order."""
        columns: Sequence[Floats]
        if isinstance(rows, slice) and not self.is_held_sparse:
            columns = tuple(column[rows] for column in self.columns)
            return replace(self, columns=columns, weights=self.weights[rows])
        picked = np.arange(len(self))[rows] if isinstance(rows, slice) else np.asarray(rows)
        places = np.flatnonzero(picked) if picked.dtype == bool else picked.astype(np.intp)
        if isinstance(self.columns, SparseColumns):
            if np.array_equal(places, np.arange(len(self))):
                return self
            columns = self.columns.take(places)
        else:
            columns = tuple(column.take(places) for column in self.columns)
        return replace(self, columns=columns, weights=self.weights.take(places))

    def thinned(self, most: int) -> "Dataset":
        """At most this many rows, drawn at random but always the same: enough for a picture."""
        if len(self) <= most:
            return self
        drawn = np.random.default_rng(0).choice(len(self), most, replace=False)
        return self.take(np.sort(drawn).astype(np.int32))

    def labelled(self) -> "Dataset":
        """The rows whose class is known."""
        unknown = np.isnan(self.target)
        return self.take(~unknown) if unknown.any() else self

    def select(self, columns: Iterable[int | str]) -> "Dataset":
        """The given attributes, in the given order. The class follows, if it is among them."""
        kept = [self.index_of(column) for column in columns]
        return replace(
            self,
            attributes=tuple(self.attributes[i] for i in kept),
            columns=self.columns_from(kept),
            class_index=kept.index(self.class_index) if self.class_index in kept else None,
            left_out=self.left_out if self.left_out and kept == [*range(len(self.names))] else (),
        )

    def columns_from(self, sources: Sequence[ColumnSource]) -> Sequence[Floats]:
        """The columns for a changed table. Its own are shared, and sparse ones stay sparse."""
        own = self.columns
        if isinstance(own, SparseColumns):
            return own.rearranged(sources)
        columns: list[Any] = [x if isinstance(x, NEW_CELLS) else own[x] for x in sources]
        if any(isinstance(column, SparseColumn) for column in columns):
            return SparseColumns.of(len(self), columns).compact()
        return tuple(columns)

    def held_alike(self, values: Floats) -> HeldColumn:
        """A new column for `columns_from`, which in a sparse table is sparse too if it can be."""
        return smaller_form(values) if self.is_held_sparse else values

    def without(self, columns: Iterable[int | str]) -> "Dataset":
        dropped = {self.index_of(column) for column in columns}
        return self.select(i for i in range(len(self.attributes)) if i not in dropped)

    def only_class(self) -> "Dataset":
        return self.select([self._class_position()])

    def without_class(self) -> "Dataset":
        return self if self.class_index is None else self.without([self.class_index])

    def without_identifiers(self) -> "Dataset":
        """What a scheme learns from."""
        if not self.identifiers:
            return self
        left_out = tuple((i, replace(self.attributes[i], labels=())) for i in self.identifiers)
        return replace(self.without(self.identifiers), left_out=left_out)

    def with_identifiers(self, *columns: int | str) -> "Dataset":
        """Make these attributes identifiers. If one was the class, there is none."""
        marked = {self.index_of(column) for column in columns}
        unset = self.with_class(None) if self.class_index in marked else self
        return unset._with_role(marked, identifier=True)

    def with_inputs(self, *columns: int | str) -> "Dataset":
        """Let schemes learn from these identifiers."""
        return self._with_role({self.index_of(column) for column in columns}, identifier=False)

    def with_class(self, column: int | str | None) -> "Dataset":
        index = None if column is None else self.index_of(column)
        return self if index == self.class_index else replace(self, class_index=index)

    def with_default_class(self) -> "Dataset":
        """If no class is set, take `default_class`, or the last attribute as Weka does.

        An identifier or a free text is passed over.
        """
        if self.class_index is not None or not self.attributes:
            return self
        fit = [self.names[i] for i in self.inputs if not self.attributes[i].is_free_text]
        if self.default_class and self.default_class in fit:
            return self.with_class(self.default_class)
        return self.with_class(fit[-1] if fit else -1)

    def with_weights(self, weights: ArrayLike) -> "Dataset":
        return replace(self, weights=frozen(weights))

    def with_column(self, position: int, attribute: Attribute, values: ArrayLike) -> "Dataset":
        """Replace one attribute and its cells; the position after the last appends."""
        before, after = slice(position), slice(position + 1, None)
        own = range(len(self.attributes))
        return replace(
            self,
            attributes=(*self.attributes[before], attribute, *self.attributes[after]),
            columns=self.columns_from([*own[before], frozen(values), *own[after]]),
        )

    def _with_role(self, columns: set[int], *, identifier: bool) -> "Dataset":
        attributes = (
            replace(attribute, identifier=identifier) if i in columns else attribute
            for i, attribute in enumerate(self.attributes)
        )
        return replace(self, attributes=tuple(attributes))

    @property
    def _attributes(self) -> Attributes:
        return cast(Attributes, self.attributes)

    @property
    def _positions(self) -> dict[str, int]:
        return self._attributes.positions

    def _class_position(self) -> int:
        if self.class_index is None:
            raise PukekoError(Message("No attribute is chosen as the class."))
        return self.class_index
