"""Sparse columns against the dense array that they stand for, and through files."""

from dataclasses import replace

import numpy as np
import pytest

from algorithms.core.messages import PukekoError
from algorithms.data import limits
from algorithms.data.arff import reader
from algorithms.data.arff.writer import arff_bytes
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.loading import load
from algorithms.data.matching import conform, same_table
from algorithms.data.saving import csv_bytes, save
from algorithms.data.sparse import SparseColumns, changed_columns
from tests.tables import held_sparse

same = np.testing.assert_array_equal


def drawn(seed, rows=30, width=9):
    """Mostly zeros, with gaps, an empty column, a full one, and every kind of attribute."""
    rng = np.random.default_rng(seed)
    cells = rng.integers(1, 3, (width, rows)) * (rng.random((width, rows)) < 0.25) * 1.0
    cells[rng.random(cells.shape) < 0.03] = np.nan
    cells[3], cells[4] = 0, rng.normal(size=rows)
    cells[2] *= 1000
    attributes = [
        Attribute.nominal("colour", "rgb"),
        Attribute("text", Kind.STRING, ("one", "", "a b")),
        Attribute("day", Kind.DATE),
        *(Attribute(f"x{i}") for i in range(3, width)),
    ]
    return Dataset(tuple(attributes), tuple(cells), rng.integers(1, 3, rows) * 1.0, sparse=True)


def cells(data):
    return data.stacked(range(len(data.columns)))


@pytest.mark.parametrize("seed", range(20))
def test_every_operation_gives_the_dense_answer(seed):
    dense, rng = drawn(seed), np.random.default_rng(seed)
    sparse = held_sparse(dense)
    rows, kept = rng.integers(-30, 30, seed * 3), rng.permutation(9)[: seed % 9 + 1]
    changes = [
        lambda data: data,
        lambda data: data.header,
        lambda data: data.take(rows),
        lambda data: data.take(np.unique(rows % 30)),
        lambda data: data.take(dense.weights > 1),
        lambda data: data.take(slice(seed, None, -2)),
        lambda data: data.select(kept),
        lambda data: data.with_column(seed % 10, Attribute("new"), np.arange(30)),
        lambda data: conform(data, dense.select(kept).header),
    ]
    for change in changes:
        got, wanted = change(sparse), change(dense)
        assert got.is_held_sparse
        got.columns.check()
        same(cells(got), cells(wanted))
        same(list(got.columns), list(wanted.columns))
        same(got.matrix(), wanted.matrix())
        same(got.csr().toarray(), wanted.matrix())
        same(wanted.csr().toarray(), wanted.matrix())
        same(got.weights, wanted.weights)
        assert got.missing_counts == wanted.missing_counts
        assert same_table(got, wanted)


@pytest.mark.parametrize("seed", range(10))
def test_changed_columns_are_those_with_a_different_cell(seed):
    one, rng = drawn(seed), np.random.default_rng(seed)
    after = cells(one).copy()
    after[rng.integers(9, size=4), rng.integers(30, size=4)] = rng.choice([0, 1, np.nan], 4)
    other = replace(one, columns=tuple(after))
    wanted = [
        not np.array_equal(*pair, equal_nan=True) for pair in zip(cells(one), after, strict=True)
    ]
    same(changed_columns(held_sparse(one).columns, held_sparse(other).columns), wanted)


def test_a_change_to_a_dense_column_shares_the_listed_cells():
    data = held_sparse(drawn(0))
    for changed in (data.without(["x4"]), data.with_column(9, Attribute("y"), np.ones(30))):
        assert changed.columns.values is data.columns.values


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("sparse_rows", [True, False])
def test_files_do_not_depend_on_how_the_table_is_held(seed, sparse_rows):
    dense = replace(drawn(seed), sparse=sparse_rows)
    assert b"".join(arff_bytes(held_sparse(dense))) == b"".join(arff_bytes(dense))
    assert b"".join(csv_bytes(held_sparse(dense), ",")) == b"".join(csv_bytes(dense, ","))


@pytest.mark.parametrize("arrow_from", [0, 10**9])
@pytest.mark.parametrize("plain", [True, False])
def test_a_large_sparse_arff_is_held_sparse(tmp_path, monkeypatch, arrow_from, plain):
    monkeypatch.setattr(reader, "ARROW_PAYS", arrow_from)
    dense = drawn(1, 500, 500)
    if plain:
        dense = dense.without(["text"]).with_weights(np.ones(500))
    save(dense, tmp_path / "words.arff")
    read = load(tmp_path / "words.arff")
    assert read.is_held_sparse and same_table(read, dense)


def test_dense_rows_may_stand_among_sparse_ones():
    header = "".join(f"@attribute x{i} real\n" for i in range(1_000))
    rows = "{5 2}\n" * 150 + ",".join(["1"] * 1_000) + "\n" + "{0 ?, 999 3}\n" * 150
    wanted = np.zeros((301, 1_000))
    wanted[:150, 5], wanted[150], wanted[151:, 0], wanted[151:, 999] = 2, 1, np.nan, 3
    data = reader.read_arff(f"@relation r\n{header}@data\n{rows}")
    assert data.is_held_sparse
    same(data.matrix(), wanted)


def test_libsvm_past_the_limit_on_dense_cells_opens_and_saves_but_is_not_made_dense(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(limits, "MAX_CELLS", 100_000)
    (tmp_path / "rows.svm").write_text("".join(f"{i % 2} {i + 1}:{i + 1}\n" for i in range(600)))
    data = load(tmp_path / "rows.svm").with_default_class()
    same(data.csr().toarray(), np.diag(np.arange(1, 601)))
    save(data, tmp_path / "rows.arff")
    assert same_table(load(tmp_path / "rows.arff"), data)
    for dense in (data.matrix, lambda: list(data.columns), lambda: save(data, tmp_path / "a.csv")):
        with pytest.raises(PukekoError, match="needs every cell"):
            dense()


@pytest.mark.parametrize(
    "fault",
    [
        {"starts": [0, 3, 2]},
        {"starts": [1, 1, 2]},
        {"starts": [0, 2, 2], "rows": [1, 1]},
        {"rows": [0, 4]},
        {"rows": [-1, 0]},
        {"values": [1]},
        {"dense": {0: np.ones(4)}},
        {"dense": {2: np.ones(4)}},
    ],
)
def test_arrays_that_do_not_hold_together_are_found(fault):
    sound = SparseColumns(4, [0, 1, 2], [3, 0], [1, 2])
    sound.check()
    with pytest.raises(ValueError, match="hold together"):
        replace(sound, **fault).check()
