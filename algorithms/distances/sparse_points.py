"""Rows of sparse data as points, for the distances that need only their dot products."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from algorithms.core.arrays import Floats, Indices

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class SparsePoints:
    """Stands in for a dense array of points, coordinates by rows, in a search for neighbours."""

    by_row: "csr_array"

    @classmethod
    def of_cells(
        cls, shape: tuple[int, int], rows: Indices, coordinates: Indices, amounts: Floats
    ) -> "SparsePoints":
        from scipy.sparse import csr_array

        return cls(csr_array((amounts, (rows, coordinates)), shape))

    @property
    def shape(self) -> tuple[int, int]:
        return self.by_row.shape[1], self.by_row.shape[0]

    @property
    def size(self) -> int:
        """The coordinates that a comparison goes through."""
        return int(self.by_row.nnz)

    def take(self, rows: Indices, axis: int = 1) -> "SparsePoints":
        return SparsePoints(self.by_row[rows])

    @cached_property
    def squares(self) -> Floats:
        """Each point's product with itself."""
        return np.asarray(self.by_row.power(2) @ np.ones(self.shape[0]))

    def products(self, others: "SparsePoints") -> Floats:
        """With these points down and the others across. Each sum is in coordinate order."""
        return np.asarray((self.by_row @ others._by_coordinate).toarray())

    @cached_property
    def _by_coordinate(self) -> "csr_array":
        return self.by_row.T.tocsr()
