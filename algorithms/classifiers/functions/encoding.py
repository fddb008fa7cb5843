"""Turning a table into the plain numbers that a formula needs: 0/1 columns, and scaling."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from algorithms.classifiers.base import Classifier
from algorithms.core.arrays import Floats
from algorithms.core.messages import N_, Message
from algorithms.core.stored import Choice, Stored
from algorithms.data.dataset import Dataset
from algorithms.data.sparse import SparseColumns
from algorithms.filters.base import Filter, FittedFilter, chained
from algorithms.schemes.accepts import Offer, Refusal
from algorithms.schemes.command_line import format_scheme, join_line
from algorithms.stats.least_squares import Columns

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_CELLS = 500_000_000  # rows times inputs, once each label has a column
MAX_INPUTS = 100_000
_LARGEST_NUMBER = 1e140  # the sum of the squares of many such is still finite


@dataclass(frozen=True, eq=False)
class Encoding(Stored, tag="linearregression.encoding/1"):
    """Fitted filters that leave only numeric inputs."""

    filters: FittedFilter
    names: tuple[str, ...]  # of the inputs that come out

    def columns(self, data: Dataset, *, sparse: bool = False) -> Sequence[Floats]:
        """With `sparse`, those of a large table that is mostly 0 are `SparseColumns`."""
        return _input_columns(self.filters.transform(data), sparse)

    def points(self, data: Dataset) -> Floats:
        """Rows by inputs, with 0 for a missing value."""
        return as_points(self.columns(data), len(data))

    def values(self, row: Dataset) -> Floats:
        """The encoded inputs of a table of one row."""
        return np.array([column[0] for column in self.columns(row)])


@dataclass(frozen=True, eq=False)
class Scaling(Stored, tag="linearregression.scaling/1"):
    """Each input less its offset, over its scale."""

    offsets: Floats
    scales: Floats

    @classmethod
    def none(cls, columns: Columns) -> "Scaling":
        return cls(np.zeros(len(columns)), np.ones(len(columns)))

    @classmethod
    def to_range(cls, columns: Columns, *, centred: bool = False) -> "Scaling":
        """From 0 to 1, or from −1 to 1 if `centred`."""
        low, high = (np.nan_to_num(_ends(end, columns)) for end in (np.fmin, np.fmax))
        offsets, scales = ((high + low) / 2, (high - low) / 2) if centred else (low, high - low)
        return cls(offsets.copy(), np.where(scales > 0, scales, 1.0))

    @classmethod
    def standard(cls, columns: Columns, weights: Floats) -> "Scaling":
        total = weights.sum() or 1.0
        means = _sums(columns, weights, np.zeros(len(columns)), power=1) / total
        squares = _sums(columns, weights, means, power=2)
        deviations = np.sqrt(squares / (total - 1 if total > 1 else total))
        return cls(means, np.where(deviations > 1e-14 * np.abs(means), deviations, 1.0))

    def stacked(self, columns: Columns, rows: int) -> Floats:
        """Inputs by rows."""
        table = np.array(columns, dtype=np.float64).reshape(len(self.scales), rows)
        with np.errstate(all="ignore"):
            table -= self.offsets[:, None]
            table /= self.scales[:, None]
        return table

    def matrix(self, columns: Columns, rows: int) -> Floats:
        """Rows by inputs."""
        return np.ascontiguousarray(self.stacked(columns, rows).T)

    def points(self, columns: Columns, rows: int) -> Floats:
        """`matrix`, with 0 for a missing value."""
        points = self.matrix(columns, rows)
        points[np.isnan(points)] = 0
        return points

    def sparse_points(self, columns: SparseColumns) -> tuple["csr_array", Floats]:
        """`points` as sparse rows, and what is still to be taken from each row.

        An offset would fill its column, so it is taken off only where the column is full.
        """
        taken = np.where(columns.sizes == columns.height, self.offsets, 0.0)
        places, offsets = columns.cell_columns(), self.offsets - taken
        with np.errstate(all="ignore"):
            values = np.where(np.isnan(columns.values), self.offsets[places], columns.values)
            values = (values - taken[places]) / self.scales[places]
            return replace(columns, values=values).csr(), offsets / self.scales


class InputScaling(Choice):
    NORMALIZE = "0", N_("Normalise")
    STANDARDIZE = "1", N_("Standardise")
    NONE = "2", N_("None")

    @property
    def prefix(self) -> str:
        """What Weka prints before an input's name."""
        return {"0": "(normalized) ", "1": "(standardized) "}.get(self.value, "")

    def fitted(self, columns: Columns, weights: Floats) -> Scaling:
        if self is InputScaling.NORMALIZE:
            return Scaling.to_range(columns)
        if self is InputScaling.STANDARDIZE:
            return Scaling.standard(columns, weights)
        return Scaling.none(columns)


def _ends(end: np.ufunc, columns: Columns) -> Floats:
    """The least or the greatest value of each column."""
    if not isinstance(columns, SparseColumns):
        return np.array([end.reduce(column, initial=np.nan) for column in columns])
    ends, used = np.where(columns.sizes < columns.height, 0.0, np.nan), columns.sizes > 0
    ends[used] = end(ends[used], end.reduceat(columns.values, columns.starts[:-1][used]))
    return ends


def _sums(columns: Columns, weights: Floats, centres: Floats, power: int) -> Floats:
    """For each column, the weighted sum of a power of the differences from its centre."""
    if not isinstance(columns, SparseColumns):
        pairs = zip(columns, centres, strict=True)
        return np.array([(column - centre) ** power @ weights for column, centre in pairs])
    places, listed = columns.cell_columns(), weights[columns.rows]
    sums = np.bincount(places, (columns.values - centres[places]) ** power * listed, len(columns))
    zeros = np.maximum(weights.sum() - np.bincount(places, listed, len(columns)), 0)
    return sums + np.where(columns.sizes < columns.height, zeros, 0) * (-centres) ** power


def encoded(
    data: Dataset, *filters: Filter, sparse: bool = False
) -> tuple[Encoding, Sequence[Floats]]:
    """Fit the filters in turn; return them, and the input columns that they leave."""
    chain, data = chained(filters, data)
    return Encoding(chain, tuple(data.names[i] for i in data.inputs)), _input_columns(data, sparse)


def as_points(columns: Columns, rows: int) -> Floats:
    return Scaling.none(columns).points(columns, rows)


def check_two_classes(scheme: Classifier, data: Dataset) -> None:
    if data.class_count > 2:
        wrapped = f"MultiClassClassifier -W {join_line([format_scheme(scheme, brief=True)])}"
        raise Refusal(
            Message(
                "{scheme} parts two classes, and {name} has {count}. Put it inside "
                "MultiClassClassifier.",
                scheme=scheme.name,
                name=data.class_attribute.name,
                count=data.class_count,
            ),
            [Offer(Message("Train one for each class"), wrapped)],
        )


def check_width(scheme: str, data: Dataset, max_inputs: int, rows: int | None = None) -> None:
    """Refuse a table that has too many inputs once each label has a column.

    `rows` is how many dense rows of them are needed, if not the table's own.
    """
    counts = (len(data.attributes[i].labels) for i in data.inputs)
    width = sum(count if count > 2 else 1 for count in counts)
    limit = min(max_inputs, MAX_CELLS // max(len(data) if rows is None else rows, 1))
    if width <= limit:
        return
    widest = max(data.inputs, key=lambda i: len(data.attributes[i].labels))
    raise Refusal(
        Message(
            "With a column for each label the data has {count} inputs, and {scheme} takes "
            "{limit} at most on this many rows. Remove identifiers, or select attributes first.",
            count=width,
            scheme=scheme,
            limit=limit,
        ),
        [Offer.remove(data, widest)] if len(data.attributes[widest].labels) > 2 else [],
    )


def check_numbers(scheme: str, data: Dataset) -> None:
    """For a scheme that makes a dense table of its encoded inputs."""
    check_magnitudes(scheme, data, data.inputs)
    check_width(scheme, data, MAX_INPUTS)


def check_magnitudes(
    scheme: str, data: Dataset, inputs: Sequence[int], largest: float = _LARGEST_NUMBER
) -> None:
    """Refuse numbers beyond `largest` in these inputs or the class of the labelled rows."""
    rows, target = data.labelled(), data.index_of(data.class_attribute.name)
    numeric = [column for column in (*inputs, target) if rows.attributes[column].is_numeric]
    columns = rows.listed(numeric) if rows.is_held_sparse else [rows.columns[i] for i in numeric]
    beyond = (_ends(np.fmax, columns) > largest) | (_ends(np.fmin, columns) < -largest)
    huge = [numeric[place] for place in np.flatnonzero(beyond)]
    if huge:
        raise Refusal(
            Message(
                "{scheme} cannot take the infinite or huge numbers in {name}.",
                scheme=scheme,
                name=data.names[huge[0]],
            ),
            [] if target in huge else [Offer.remove(data, *huge)],
        )


def _input_columns(data: Dataset, sparse: bool) -> Sequence[Floats]:
    if sparse and data.is_held_sparse:
        return data.listed().compact()
    return [data.columns[column] for column in data.inputs]
