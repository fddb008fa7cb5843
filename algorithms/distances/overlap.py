"""Cosine and Jaccard: distances that ignore what both rows lack."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arrays import Flags, Floats, Indices, frozen_indices
from algorithms.core.messages import N_, Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.distances.base import (
    LARGEST_VALUE,
    Distance,
    PairWorking,
    Space,
    nominal_flags,
    pair_zeros,
    present_label,
    refuse_huge,
)
from algorithms.distances.sparse_points import SparsePoints
from algorithms.views.expression import (
    Expression,
    Slip,
    number,
    root,
    summed,
    symbol,
)
from algorithms.views.figure import Figure


@dataclass(frozen=True, eq=False)
class OverlapSpace(Space):
    """A yes-or-no attribute is 1 or 0. Any other label is a coordinate of its own, set to 1."""

    present: Indices  # each attribute's label for “yes”, or -1

    def searched(self, data: Dataset, among: Dataset) -> Floats | SparsePoints:
        return self._sparse_points(data) if among.is_held_sparse else self.values(data)

    def encode(self, values: Any) -> Any:
        if isinstance(values, SparsePoints):
            return values
        return np.where(self.nominal[:, None], values, self.amounts(values, self.present[:, None]))

    def amounts(self, values: Floats, present: Indices) -> Floats:
        """The coordinates of numbers and of yes-or-no attributes."""
        return np.nan_to_num(np.where(present >= 0, values == present, values))

    def compared(self, left: Floats, right: Floats) -> Floats:
        own, other = self.products(left, left), self.products(right, right)
        return self.of_products(self.products(left, right), own, other)

    def compared_table(self, left: Any, right: Any) -> Floats:
        if isinstance(left, SparsePoints):
            return self.of_products(left.products(right), left.squares[:, None], right.squares)
        return super().compared_table(left, right)

    @abstractmethod
    def of_products(self, shared: Floats, own: Floats, other: Floats) -> Floats:
        """The distance, given two rows' products with each other and each with itself."""

    def _sparse_points(self, data: Dataset) -> SparsePoints:
        cells = data.listed(self.columns)
        refuse_huge(data, self.columns, cells.counts(np.abs(cells.values) > LARGEST_VALUE) > 0)
        # The first label is held as 0, and here it counts.
        cells = cells.with_zeros_listed(self.nominal | (self.present == 0))
        cells = cells.only(~np.isnan(cells.values))
        places, attributes = cells.cell_columns(), self.header.attributes
        widths = np.where(self.nominal, [len(attributes[i].labels) for i in self.columns], 1)
        is_label = self.nominal[places]
        coordinates = (np.cumsum(widths) - widths)[places] + np.where(is_label, cells.values, 0)
        amounts = np.where(is_label, 1.0, self.amounts(cells.values, self.present[places]))
        shape = len(data), int(widths.sum())
        return SparsePoints.of_cells(shape, cells.rows, coordinates.astype(np.int32), amounts)

    def terms(self, left: Floats, right: Floats) -> Iterator[Floats | Flags]:
        for is_label, one, other in zip(self.nominal, left, right, strict=True):
            yield one == other if is_label else one * other

    def products(self, left: Floats, right: Floats) -> Floats:
        total = pair_zeros(left, right)
        for term in self.terms(left, right):
            total += term
        return total

    def pair_terms(self, one: Floats, other: Floats, distance: float) -> PairWorking:
        products = np.array([term[0] for term in self.terms(one, other)], dtype=np.float64)
        own, others = (float(self.products(x, x)[0]) for x in (one, other))
        *sides, worked = self.similarity_formula(products, own, others)
        similarity = Figure(Message("Similarity"), 1 - distance, "similarity", worked)
        first: Translatable = Message("A row with nothing in it is like only another such row.")
        if own * others:
            first = similarity.written(*sides, worked)
        rest = (number(1) - similarity.term).unless(Slip.SIMILARITY, similarity.term)
        formulas = first, Figure("d", distance, "distance").written("d", rest)
        return PairWorking(formulas, Message("Product"), products, rest, (similarity,))

    @abstractmethod
    def similarity_formula(self, products: Floats, own: float, others: float) -> list[Expression]:
        """Its sides, given two rows' products with each other and each with itself."""


@dataclass(frozen=True, eq=False)
class CosineSpace(OverlapSpace, tag="cosinedistance/1"):
    def of_products(self, shared: Floats, own: Floats, other: Floats) -> Floats:
        lengths = np.sqrt(own) * np.sqrt(other)
        cosines = shared / np.where(lengths > 0, lengths, np.inf)
        # Rounded, so that rows pointing the same way are at exactly 0.
        return np.where(own + other > 0, np.round(1 - np.clip(cosines, -1, 1), 14), 0.0)

    def similarity_formula(self, products: Floats, own: float, others: float) -> list[Expression]:
        shared = summed(products, products.sum())
        cosine = shared / (root(own) * root(others))
        return [symbol("cos"), cosine.unless(Slip.NO_ROOT, shared / (own * others))]


@dataclass(frozen=True, eq=False)
class JaccardSpace(OverlapSpace, tag="jaccarddistance/1"):
    def amounts(self, values: Floats, present: Indices) -> Floats:
        return np.asarray(super().amounts(values, present) != 0, dtype=np.float64)

    def of_products(self, shared: Floats, own: Floats, other: Floats) -> Floats:
        either = own + other - shared
        return (either - shared) / np.maximum(either, 1)

    def similarity_formula(self, products: Floats, own: float, others: float) -> list[Expression]:
        shared = float(products.sum())
        forms = (
            list(map(symbol, "qrs")),
            list(map(number, (shared, own - shared, others - shared))),
        )
        return [symbol("J"), *(q / (q + r + s) for q, r, s in forms)]

    def yes_labels(self) -> dict[int, int]:
        pairs = zip(self.columns, self.present.tolist(), strict=True)
        return {column: yes for column, yes in pairs if yes >= 0}


@dataclass(frozen=True, kw_only=True)
class CosineDistance(Distance):
    """One minus the cosine similarity."""

    summary = N_("One minus the cosine of the angle between two rows.")
    help = N_(
        "Numbers are used unscaled. Yes is 1, and no or a missing value is 0. "
        "Any other label is a coordinate of its own."
    )

    @property
    def keeps_sparse(self) -> bool:
        return True

    def train(self, data: Dataset) -> CosineSpace:
        return CosineSpace(data.header, *_layout(data, self.counted_columns(data)))


@dataclass(frozen=True, kw_only=True)
class JaccardDistance(Distance):
    """One minus the Jaccard coefficient."""

    summary = N_("One minus the share of the items in either row that are in both.")
    help = N_(
        "A yes, a number other than 0, and any other label are items. "
        "A no, a 0 and a missing value are not."
    )

    @property
    def keeps_sparse(self) -> bool:
        return True

    def train(self, data: Dataset) -> JaccardSpace:
        return JaccardSpace(data.header, *_layout(data, self.counted_columns(data)))


def _layout(data: Dataset, columns: tuple[int, ...]) -> tuple[tuple[int, ...], Flags, Indices]:
    labels = (present_label(data.attributes[column]) for column in columns)
    present = frozen_indices([-1 if label is None else label for label in labels])
    return columns, nominal_flags(data, columns) & (present < 0), present
