"""Cosine and Jaccard: distances that ignore what both rows lack."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Flags, Floats, Indices, frozen_indices
from algorithms.core.formats import readable, terms_text
from algorithms.core.messages import N_, Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.distances.base import (
    Distance,
    PairWorking,
    Space,
    nominal_flags,
    pair_zeros,
    present_label,
)


@dataclass(frozen=True, eq=False)
class OverlapSpace(Space):
    """A yes-or-no attribute is 1 or 0. Any other label is a coordinate of its own, set to 1."""

    present: Indices  # each attribute's label for “yes”, or -1

    def encode(self, values: Floats) -> Floats:
        amounts = np.where(self.present[:, None] >= 0, values == self.present[:, None], values)
        return np.where(self.nominal[:, None], values, np.nan_to_num(amounts))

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
        similarity = readable(1 - distance)
        first: Translatable = Message("A row with nothing in it is like only another such row.")
        if own * others:
            first = f"{self.similarity_text(products, own, others)} = {similarity}"
        formulas = first, f"d = 1 − {similarity} = {readable(distance)}"
        return PairWorking(formulas, Message("Product"), products)

    @abstractmethod
    def similarity_text(self, products: Floats, own: float, others: float) -> str:
        """The formula, given two rows' products with each other and each with itself."""


@dataclass(frozen=True, eq=False)
class CosineSpace(OverlapSpace, tag="cosinedistance/1"):
    def compared(self, left: Floats, right: Floats) -> Floats:
        own, other = self.products(left, left), self.products(right, right)
        lengths = np.sqrt(own) * np.sqrt(other)
        cosines = self.products(left, right) / np.where(lengths > 0, lengths, np.inf)
        # Rounded, so that rows pointing the same way are at exactly 0.
        return np.where(own + other > 0, np.round(1 - np.clip(cosines, -1, 1), 14), 0.0)

    def similarity_text(self, products: Floats, own: float, others: float) -> str:
        return f"cos = ({terms_text(products)}) / (√{readable(own)} × √{readable(others)})"


@dataclass(frozen=True, eq=False)
class JaccardSpace(OverlapSpace, tag="jaccarddistance/1"):
    def encode(self, values: Floats) -> Floats:
        points = super().encode(values)
        return np.where(self.nominal[:, None], points, points != 0)

    def compared(self, left: Floats, right: Floats) -> Floats:
        shared = self.products(left, right)
        either = self.products(left, left) + self.products(right, right) - shared
        return (either - shared) / np.maximum(either, 1)

    def similarity_text(self, products: Floats, own: float, others: float) -> str:
        shared = float(products.sum())
        q, r, s = map(readable, (shared, own - shared, others - shared))
        return f"J = q / (q + r + s) = {q} / ({q} + {r} + {s})"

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

    def train(self, data: Dataset) -> JaccardSpace:
        return JaccardSpace(data.header, *_layout(data, self.counted_columns(data)))


def _layout(data: Dataset, columns: tuple[int, ...]) -> tuple[tuple[int, ...], Flags, Indices]:
    labels = (present_label(data.attributes[column]) for column in columns)
    present = frozen_indices([-1 if label is None else label for label in labels])
    return columns, nominal_flags(data, columns) & (present < 0), present
