"""Pearson's correlation between columns of any kind. A label counts as a column of 0 and 1."""

from collections.abc import Sequence

import numpy as np

from algorithms.core.arrays import Floats, Indices, divided
from algorithms.core.messages import Message
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import Offer, Refusal
from algorithms.stats.contingency import cross_table
from algorithms.stats.describe import KnownValues, typical_value


class Correlations:
    """A missing value is taken as the mean or the commonest label, or as a label of its own."""

    def __init__(self, data: Dataset, *, missing_apart: bool = False) -> None:
        self._rows = len(data)
        numbers = [i for i, attribute in enumerate(data.attributes) if attribute.is_numeric]
        self._place = {column: place for place, column in enumerate(numbers)}
        self._scores = np.zeros((len(numbers), len(data)))  # z-scores; all 0 for a constant
        self._codes: dict[int, Indices] = {}
        self.shares: dict[int, Floats] = {}
        self.deviations = np.zeros(len(data.attributes))
        for column, attribute in enumerate(data.attributes):
            if attribute.is_numeric:
                self._standardise(data, column)
                continue
            apart = missing_apart or not attribute.labels
            gap = len(attribute.labels) if apart else typical_value(data, column)
            codes = np.nan_to_num(data.columns[column], nan=gap).astype(np.int32)
            shares = np.bincount(codes, minlength=len(attribute.labels)) / max(len(data), 1)
            self._codes[column], self.shares[column] = codes, shares
            self.deviations[column] = np.sqrt((shares**2 * (1 - shares)).sum())

    def with_column(self, columns: Sequence[int], other: int, *, jointly: bool = False) -> Floats:
        """Signed between two numbers; otherwise the sizes, averaged by the labels' shares.

        `jointly` weighs two labels by how often they meet, and not by their shares' product.
        """
        found = np.zeros(len(columns))
        products = self._scores @ self._scores[self._place[other]] if other in self._place else None
        for place, column in enumerate(columns):
            if products is not None and column in self._place:
                found[place] = products[self._place[column]] / max(self._rows, 1)
            elif column in self._place:
                found[place] = self.by_label(other, column) @ self.shares[other]
            else:
                found[place] = self.by_label(column, other, jointly=jointly) @ self.shares[column]
        return found

    def by_label(self, column: int, other: int, *, jointly: bool = False) -> Floats:
        """The size of the correlation of each label of a nominal column with another column."""
        codes, shares, rows = self._codes[column], self.shares[column], max(self._rows, 1)
        spreads = np.sqrt(shares * (1 - shares))
        if other in self._place:
            sums = np.bincount(codes, self._scores[self._place[other]], len(shares))
            return divided(np.abs(sums) / rows, spreads)
        theirs = self.shares[other]
        joint = cross_table(codes, self._codes[other], (len(shares), len(theirs))) / rows
        sizes = divided(
            np.abs(joint - np.outer(shares, theirs)),
            np.outer(spreads, np.sqrt(theirs * (1 - theirs))),
        )
        return divided((sizes * joint).sum(axis=1), shares) if jointly else sizes @ theirs

    def _standardise(self, data: Dataset, column: int) -> None:
        values = data.columns[column]
        if np.isinf(values).any():
            raise Refusal(
                Message(
                    "{name} has infinite values, so it has no correlation.", name=data.names[column]
                ),
                [Offer.remove(data, column)] if column != data.class_index else [],
            )
        known = KnownValues.of(data, column)
        # Filling the gaps with the mean adds rows and no spread.
        deviation = known.population_deviation * np.sqrt(known.weight / max(len(data), 1))
        if deviation > 0:
            self.deviations[column] = deviation
            self._scores[self._place[column]] = np.nan_to_num(
                (values / 2 - known.mean / 2) / deviation * 2
            )
