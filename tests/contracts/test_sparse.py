"""How a table is held changes no result, and sparse data of any size is not made dense."""

import re
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from algorithms.core.messages import PukekoError
from algorithms.data import limits
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.data.matching import same_table
from algorithms.data.sparse import SparseColumns
from algorithms.filters.base import Applied
from algorithms.schemes.command_line import parse_scheme
from algorithms.views.printing import working_text
from tests.contracts.running import RUNNABLE, every_name, outcome, scheme_named, suitable_table
from tests.tables import held_sparse

BY_PRODUCTS = [
    "IBk -K 3 -I -distance CosineDistance",
    "IBk -K 4 -X -distance JaccardDistance",
    "LOF -A CosineDistance",
]


def mostly_zero(data, seed):
    """With half the cells of each input set to 0, and a few made missing."""
    rng = np.random.default_rng(seed)
    inputs = (
        np.choose(rng.choice(3, len(data), p=[0.45, 0.5, 0.05]), [column, 0.0, np.nan])
        for column in data.columns[:-1]
    )
    return replace(data, columns=(*inputs, data.columns[-1]))


def shown(scheme, data):
    """The text of the result and of its working, and a filter's table; or the refusal."""
    try:
        kept, _views, steps = outcome(scheme, data)
    except PukekoError as error:
        return str(error), None
    working = "\n".join(working_text(steps))
    if isinstance(kept, Applied):
        return working, kept.after
    return re.sub(r"Time taken.*", "", kept.text) + working, None


@pytest.mark.parametrize("name", [*every_name(RUNNABLE), *BY_PRODUCTS])
def test_a_scheme_gives_the_same_on_a_table_held_sparse_and_dense(name, monkeypatch):
    scheme = scheme_named(name)
    table = suitable_table(scheme)
    for dense in (table, mostly_zero(table, len(name))):
        (wanted, filtered), (got, held) = shown(scheme, dense), shown(scheme, held_sparse(dense))
        assert got == wanted
        assert filtered is None or same_table(held, filtered)
    if not scheme.keeps_sparse:
        monkeypatch.setattr(limits, "MAX_CELLS", len(table) * len(table.names) - 1)
        with pytest.raises(PukekoError, match="needs every cell"):
            scheme.check(held_sparse(table))


ROWS, WORDS = 2_000, 1_000


@pytest.fixture
def words(monkeypatch):
    """Word counts that are past the limit on dense cells."""
    monkeypatch.setattr(limits, "MAX_CELLS", ROWS * WORDS // 4)
    monkeypatch.setattr("algorithms.selection.base._BLOCK_CELLS", 10 * ROWS)
    monkeypatch.setattr("algorithms.distances.neighbours._TABLE_CELLS", 10 * ROWS)
    rng = np.random.default_rng(0)
    rows = np.arange(ROWS).repeat(2)
    columns = rng.integers(WORDS // 2, size=2 * ROWS) * 2 + np.arange(2 * ROWS) % 2
    counts = SparseColumns.of_cells(ROWS, WORDS, rows, columns, rng.integers(1, 4, 2 * ROWS) * 1.0)
    data = Dataset(tuple(Attribute(f"w{i}") for i in range(WORDS)), counts, sparse=True)
    return data.with_column(
        WORDS, Attribute.nominal("topic", "ab"), columns[::2] % 4 > 0
    ).with_class(-1)


@pytest.mark.parametrize(
    "line",
    [
        "NaiveBayesMultinomial",
        "SMO -C 0.01",
        "Bagging -I 2 -W NaiveBayesMultinomial",
        'FilteredClassifier -F "Remove -R 1" -W NaiveBayesMultinomial',
        "IBk -distance CosineDistance",
        "InfoGainAttributeEval",
        "ChiSquaredAttributeEval",
        "CorrelationAttributeEval",
        "Remove -R 2-5",
        "RemoveUseless",
        "Resample",
        "RemovePercentage",
        "Normalize",
        "NumericToBinary",
        "ReplaceMissingValues",
        "AddID",
        "AddRows -before 5",
        "SetCells -rows 2 -R 3 -cells 7",
    ],
)
def test_these_run_on_sparse_data_in_a_part_of_its_dense_size(line, words):
    scheme = parse_scheme(line)
    outcome(scheme, words)  # for the imports
    tracemalloc.start()
    try:
        kept, _views, _steps = outcome(scheme, words)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < ROWS * WORDS * 8 / 2
    assert not isinstance(kept, Applied) or kept.after.is_held_sparse


@pytest.mark.parametrize(
    "line", ["J48", "IBk", "Bagging", "SimpleKMeans", "Standardize", "PrincipalComponents", "SMOTE"]
)
def test_what_needs_every_cell_refuses_before_it_starts(line, words):
    with pytest.raises(PukekoError, match="needs every cell of the sparse data"):
        parse_scheme(line).check(words)
