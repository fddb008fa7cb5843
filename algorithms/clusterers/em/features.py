"""A table laid out so that both of EM's steps are matrix products.

The features are 1, each number's distance from the column mean, that distance squared, and a 0
or 1 for each label. Sums of them make the parameters, and log densities are linear in them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Floats
from algorithms.data.dataset import Dataset

_MAX_ONE_HOT_LABELS = 16  # an attribute with more is looked up, not made into 0s and 1s
_BLOCK_CELLS = 65_536


@dataclass(frozen=True)
class FeatureBlock:
    rows: slice
    matrix: Floats  # features by rows
    looked_up: NDArray[np.intp]  # the slots of the attributes with many labels, by rows


class Features:
    """The table in blocks of rows. `origins` are the means that the numbers are measured from.

    A slot is one label of one nominal attribute, counted through all the attributes. `one_hot`
    lists the slots that are features.
    """

    def __init__(self, data: Dataset, origins: Floats | None = None) -> None:
        self.data = data
        self.numeric, self.nominal = data.numeric_columns, nominal_columns(data)
        self.widths = label_widths(data)
        self.starts = np.cumsum(self.widths) - self.widths
        self.slot_attributes = np.repeat(np.arange(len(self.widths)), self.widths)
        self.one_hot = np.flatnonzero(self.widths[self.slot_attributes] <= _MAX_ONE_HOT_LABELS)
        self.total = float(data.weights.sum())
        if origins is None:
            origins = np.array([self._mean(data.columns[column]) for column in self.numeric])
        self.origins = origins

    @cached_property
    def blocks(self) -> list[FeatureBlock]:
        size = max(256, _BLOCK_CELLS // (1 + 2 * len(self.numeric) + len(self.one_hot)))
        return [self._block(slice(at, at + size)) for at in range(0, len(self.data), size)]

    @cached_property
    def deviations(self) -> Floats:
        """Each numeric column's sample deviation; 0 where it has none."""
        count, weights = len(self.numeric), self.data.weights
        squares = sum(b.matrix[1 + count : 1 + 2 * count] @ weights[b.rows] for b in self.blocks)
        return np.asarray(np.sqrt(squares / (self.total - 1 if self.total > 1 else np.inf)))

    def _mean(self, values: Floats) -> float:
        # Measured from a value of its own, so that a constant column's mean is exact.
        return float(
            values[0] + np.einsum("i,i", values - values[0], self.data.weights) / self.total
        )

    def _block(self, rows: slice) -> FeatureBlock:
        columns, count = self.data.columns, len(self.numeric)
        size = len(self.data.weights[rows])
        matrix = np.zeros((1 + 2 * count + len(self.one_hot), size))
        matrix[0] = 1
        for place, column in enumerate(self.numeric):
            np.subtract(columns[column][rows], self.origins[place], out=matrix[1 + place])
        np.square(matrix[1 : 1 + count], out=matrix[1 + count : 1 + 2 * count])
        codes = np.array([np.fmax(columns[column][rows], 0) for column in self.nominal])
        slots = codes.reshape(len(self.nominal), size).astype(np.intp) + self.starts[:, None]
        few = self.widths <= _MAX_ONE_HOT_LABELS
        matrix[1 + 2 * count + np.searchsorted(self.one_hot, slots[few]), np.arange(size)] = 1
        return FeatureBlock(rows, matrix, slots[~few])


def nominal_columns(data: Dataset) -> list[int]:
    return [place for place, each in enumerate(data.attributes) if each.is_nominal]


def label_widths(data: Dataset) -> NDArray[np.intp]:
    widths = [max(len(data.attributes[column].labels), 1) for column in nominal_columns(data)]
    return np.array(widths, dtype=np.intp)
