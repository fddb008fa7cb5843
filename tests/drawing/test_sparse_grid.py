"""The grid reads a sparse table as it reads its dense twin."""

import io

import numpy as np
import pytest

from tests.data.test_sparse import drawn
from tests.tables import held_sparse
from workbench.drawing.grid import Grid, write_csv


@pytest.mark.parametrize("seed", range(5))
def test_searching_sorting_and_exporting(seed):
    data = drawn(seed, rows=70, width=5 + seed).without(["x3"] * (seed % 2))
    dense, sparse = Grid.of_data(data), Grid.of_data(held_sparse(data))
    for query in ("", "0", "2", "?", "g", "one 1", "x4>0", "colour=r", "0.0"):
        rows = dense.select(query, seed % 4, descending=True)
        np.testing.assert_array_equal(sparse.select(query, seed % 4, descending=True), rows)
        got, wanted = io.BytesIO(), io.BytesIO()
        write_csv(got, sparse, rows)
        write_csv(wanted, dense, rows)
        assert got.getvalue() == wanted.getvalue()
