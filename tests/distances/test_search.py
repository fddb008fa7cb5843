"""Every way of searching finds what comparing all pairs finds."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms import PukekoError, parse_scheme
from algorithms.distances import float32_prefilter, neighbours
from algorithms.distances.neighbours import nearest
from tests.distances.slow import numbers
from tests.tables import random_table

DISTANCES = ["EuclideanDistance", "ChebyshevDistance -D", "CosineDistance", "MixedDissimilarity"]
MINKOWSKI = ["EuclideanDistance", "ManhattanDistance", "ChebyshevDistance"]


@given(st.integers(0, 999), st.sampled_from(DISTANCES), st.integers(1, 35))
def test_the_nearest_rows_are_the_first_of_a_stable_sort(seed, line, k):
    data = random_table(seed, rows=30, numeric=seed % 3, missing=0.1)
    space = parse_scheme(line).fit(data)
    points = space.points(data)
    table = space.compared_table(points, points)
    assert (nearest(space, data, k, data)[0] == table.argsort(kind="stable")[:, :k]).all()
    np.fill_diagonal(table, np.inf)
    rows, distances = nearest(space, data, k)
    assert (rows == table.argsort(kind="stable")[:, : min(k, 29)]).all()
    assert (distances == space.distances(np.sort(table)[:, : min(k, 29)])).all()


def awkward(seed, **shape):
    """Ties, a constant column, a far offset, and test rows beyond the training ranges."""
    data = random_table(seed, rows=1400, **shape)
    columns = [np.array(column) for column in data.columns]
    columns[0] += 1e6 * (seed % 2)
    columns[1][1300::25] *= np.arange(2, 6)
    columns[2][: 1200 + 50 * seed] *= seed % 3 != 0
    data = replace(data, columns=tuple(columns))
    return data.take(slice(1200)), data.take(slice(1200, None))


def found(line, training, test, k):
    space = parse_scheme(line).fit(training)
    values, queries = space.values(training), space.values(test)
    sizes = np.ones(len(training), dtype=np.int32)
    blocks = neighbours.NeighbourSearch(
        space, values, sizes, queries, space.widened_by(queries)
    ).map(k, lambda pairs, block: [pairs.queries + block.start, pairs.points, pairs.compared])
    return np.hstack(blocks)


def count_shortlisted(monkeypatch):
    counts, measure = [], neighbours.NeighbourSearch._measure

    def counting(self, queries, points):
        counts.append(len(np.unique(queries)))
        return measure(self, queries, points)

    monkeypatch.setattr(neighbours, "_SHORTLIST_FROM", 0)
    monkeypatch.setattr(neighbours.NeighbourSearch, "_measure", counting)
    return counts


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("line", ["EuclideanDistance", "EuclideanDistance -D"])
@pytest.mark.parametrize(
    "shape", [{"nominal": 0}, {"nominal": 3}, {"nominal": 2, "missing": 0.1}, {"nominal": 130}]
)
def test_the_prefilter_misses_no_neighbour(seed, line, shape, monkeypatch):
    tables = awkward(seed, numeric=6, **shape)
    expected = found(line, *tables, 1 + 2 * seed)
    counts = count_shortlisted(monkeypatch)
    assert np.array_equal(found(line, *tables, 1 + 2 * seed), expected)
    assert sum(counts) > 100


@pytest.mark.parametrize("fitted_rows", [20, 1200])
def test_rows_outside_the_fitted_ranges_are_still_exact(fitted_rows, monkeypatch):
    training, test = awkward(1, numeric=6, nominal=1, missing=0.05)
    space = parse_scheme("EuclideanDistance").fit(training.take(slice(fitted_rows)))
    expected = space.table(space.points(test), space.points(training)).argsort(kind="stable")
    count_shortlisted(monkeypatch)
    assert np.array_equal(nearest(space, training, 3, test)[0], expected[:, :3])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("line", ["EuclideanDistance", "ManhattanDistance -D", "ChebyshevDistance"])
def test_the_tree_misses_no_neighbour(seed, line, monkeypatch):
    tables = awkward(seed, numeric=3, nominal=0)
    expected = found(line, *tables, 1 + 2 * seed)
    counts = count_shortlisted(monkeypatch)
    monkeypatch.setattr(float32_prefilter, "suits", lambda *_: False)
    assert np.array_equal(found(line, *tables, 1 + 2 * seed), expected)
    assert sum(counts) >= 200


@pytest.mark.parametrize("name", MINKOWSKI)
@pytest.mark.parametrize("scale", [1e-120, 1e-30, 1e18, 1e100])
def test_numbers_beyond_single_precision_are_still_exact(name, scale, monkeypatch):
    rows = np.random.default_rng(0).normal(size=(1300, 5)) * scale
    tables = numbers(rows[:1200]), numbers(rows[1200:])
    expected = found(f"{name} -D", *tables, 3)
    count_shortlisted(monkeypatch)
    assert np.array_equal(found(f"{name} -D", *tables, 3), expected)


def test_work_past_the_limit_is_refused_at_once():
    space = parse_scheme("ManhattanDistance").fit(numbers(np.eye(30)))
    values = np.broadcast_to(np.zeros((30, 1)), (30, 2_000_000))
    with pytest.raises(PukekoError, match="too long"):
        neighbours.NeighbourSearch(space, values, np.ones(2_000_000), values).map(1, print)
