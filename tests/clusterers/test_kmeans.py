"""Figures are Weka 3.9.7's, unless a library or a slow twin gives them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms import Attribute, Dataset, PukekoError, load_sample, parse_scheme
from algorithms.clusterers.kmeans.fit import Lloyd, random_rows
from algorithms.clusterers.kmeans.hamerly import HamerlyLloyd
from algorithms.clusterers.kmeans.scheme import SimpleKMeans
from algorithms.core.java_random import JavaRandom
from algorithms.core.kernels import forced
from algorithms.schemes.scheme import Focus
from tests.tables import random_table

RAW = '-A "EuclideanDistance -D"'
SKEWED = [0.4, 0.4, 0.1, 0.04, 0.03, 0.03]


def fit(line, data):
    return parse_scheme(line).fit(load_sample(data) if isinstance(data, str) else data)


def numbers(values, weights=()):
    return Dataset(
        (Attribute("x"),), (np.array(values, dtype=float),), np.array(weights, dtype=float)
    )


@pytest.mark.parametrize(
    ("options", "sample", "iterations", "error", "sizes"),
    [
        ("", "weather.numeric", 3, 16.237456311387238, [9, 5]),
        ("-N 3 -A ManhattanDistance", "iris", 3, 49.87499999999999, [50, 50, 50]),
    ],
)
def test_wekas_runs_to_the_last_digit(options, sample, iterations, error, sizes):
    model = fit(f"SimpleKMeans {options}", sample)
    assert (model.iterations, model.error, model.sizes.tolist()) == (iterations, error, sizes)


def test_wekas_table_with_deviations():
    text = fit(
        "SimpleKMeans -V -M -N 3", load_sample("weather.numeric").with_default_class()
    ).text()
    assert "Within cluster sum of squared errors: 8.928485612238717" in text
    assert "Cluster 1: overcast,64,65,TRUE\n" in text and f"\n{'=' * 57}\n" in text
    assert " 4.0 ( 28%) 2.0 ( 28%) 2.0 ( 66%) 0.0 (  0%)" in text
    assert "              +/-10.2852   +/-8.641 +/-13.2288 +/-11.6154" in text


def test_farthest_first_takes_wekas_rows():
    text = fit("FarthestFirst", "weather.numeric").text()
    assert (
        "Cluster 0\n\t overcast 72.0 90.0 TRUE yes\nCluster 1\n\t sunny 85.0 85.0 FALSE no" in text
    )


def test_chosen_rows_give_scikit_learns_clusters():
    from sklearn.cluster import KMeans

    data = load_sample("glass").with_default_class()
    model, table = fit(f"SimpleKMeans -start-rows 1,80,200 {RAW}", data), data.matrix()
    peer = KMeans(3, init=table[[0, 79, 199]], n_init=1, tol=0).fit(table)
    assert model.predict(data).tolist() == peer.labels_.tolist()
    assert model.error == pytest.approx(peer.inertia_)


@given(
    st.integers(0, 10_000),
    st.sampled_from(["", "-M", "-A ManhattanDistance", "-M -A ManhattanDistance", RAW]),
    st.sampled_from([(3, 0), (0, 3), (2, 2), (1, 0)]),
    st.booleans(),
)
def test_skipping_distances_changes_no_bit(seed, options, columns, weighted):
    scheme = parse_scheme(f"SimpleKMeans {options}")
    data = scheme.prepared(
        random_table(seed, 50, *columns, missing=0.1 * (seed % 2), weighted=weighted)
    )
    points = scheme.train(data).points(data)
    rows, order = random_rows(points.data, 2 + seed % 7, seed)
    first = points.values([*rows, *rows[: seed % 3 == 0]][::-1])  # A twin centre is lost at once.
    with forced("plain"):
        plain, quick = (kind(points, first, order).run(20) for kind in (Lloyd, HamerlyLloyd))
        assert (quick.iterations, quick.error()) == (plain.iterations, plain.error())
        np.testing.assert_array_equal(quick.centres, plain.centres)
        np.testing.assert_array_equal(quick.clusters, plain.clusters)


@given(st.integers(0, 10_000), st.integers(1, 12))
def test_first_centres_are_drawn_one_by_one_until_enough_differ(seed, count):
    values = np.random.default_rng(seed).choice([0.0, -0.0, np.nan, 1, 2, 3], 70, p=SKEWED)
    random, order, chosen = JavaRandom(seed), list(range(70)), {}
    for last in reversed(range(70)):
        place = random.next_int(last + 1)
        order[place], order[last] = order[last], order[place]
        chosen.setdefault(str(abs(values[order[last]])), order[last])
        if len(chosen) == count:
            break
    rows, drawn = random_rows(numbers(values), count, seed)
    assert (rows, drawn.tolist()) == (list(chosen.values()), order)


@pytest.mark.parametrize("distance", ["EuclideanDistance", "ManhattanDistance"])
def test_a_large_table_runs_compiled_to_the_same_bits(monkeypatch, distance):
    data = SimpleKMeans().prepared(random_table(3, 26_000, 4, 2, missing=0.01))
    model = parse_scheme(f"SimpleKMeans -N 5 -A {distance}").train(data)
    monkeypatch.setattr("algorithms.clusterers.kmeans.points._KERNEL_FROM_CELLS", 10**9)
    points = model.points(data)
    plain = Lloyd(points, model.first_centres, random_rows(points.data, 5, 10)[1]).run(500)
    assert (model.iterations, model.error) == (plain.iterations, plain.error())


def test_wekas_faults_are_not_copied():
    far = numbers([0, 1e5, 1e7, 1.01e7])
    assert fit(f"SimpleKMeans -start-rows 1,3 {RAW}", far).predict(far).tolist() == [0, 0, 1, 1]
    gappy = numbers([1, 2, 3, np.nan, np.nan, np.nan])
    assert fit("SimpleKMeans -N 1 -M -A ManhattanDistance", gappy).centres.tolist() == [[2]]
    starts = {
        fit(f"SimpleKMeans -init 3 -S {seed}", "iris").first_centres[0, 0] for seed in range(5)
    }
    assert len(starts) > 1


def test_plus_plus_draws_by_squared_distance():
    data = numbers([0, 1, 3])
    drawn = [SimpleKMeans(start="1", seed=7919 * i).fit(data).first_centres[0] for i in range(600)]
    after_zero = [second for first, second in drawn if first == 0]
    assert after_zero.count(3) / len(after_zero) == pytest.approx(0.9, abs=0.06)


def test_a_weight_counts_as_copies():
    weighted = fit("SimpleKMeans -start-rows 1,4", numbers([1, 2, 8, 9], [3, 1, 1, 2]))
    copied = fit("SimpleKMeans -start-rows 1,7", numbers([1, 1, 1, 2, 8, 9, 9]))
    assert weighted.centres == pytest.approx(copied.centres)
    assert weighted.error == pytest.approx(copied.error)


def test_a_cut_of_a_hierarchy_starts_it():
    model = fit(
        'SimpleKMeans -start-from "HierarchicalClusterer -N 3"', numbers([1, 2, 10, 12, 30])
    )
    assert model.first_centres.tolist() == [[1.5, 11, 30]]


@pytest.mark.parametrize(
    ("line", "values", "cause"),
    [
        ("SimpleKMeans -A ChebyshevDistance", [1, 2], "Euclidean or Manhattan"),
        ("SimpleKMeans -start-rows 9", [1, 2], "from 1 to 2"),
        ("SimpleKMeans", [1, np.inf], "infinite"),
    ],
)
def test_what_cannot_run_says_why(line, values, cause):
    with pytest.raises(PukekoError, match=cause):
        fit(line, numbers(values))


def test_the_working_of_an_exercise_on_paper():
    scheme, data = parse_scheme(f"SimpleKMeans -start-rows 1,2 {RAW}"), numbers([2, 4, 3, 10, 12])
    steps = list(scheme.working(data, scheme.fit(data), Focus()))
    formulas = [str(formula) for step in steps for formula in step.formulas]
    assert "d(row 1, centre 1) = √(2²) = 2" in formulas
    assert "x of centre 1 = (4 + 10 + 12) / 3 = 8.6667" in formulas
    assert formulas[-1] == "Sum of squared errors = 2 + 2 = 4"


@given(st.integers(0, 10_000))
def test_the_workings_last_move_is_the_model(seed):
    scheme = SimpleKMeans(clusters=3, seed=seed)
    data = scheme.prepared(random_table(seed, 20, missing=0.1))
    model = scheme.train(data)
    *_, last = scheme.working(data, model, Focus(step=model.iterations))
    np.testing.assert_array_equal(last.picture.centres.T, model.centres)
    np.testing.assert_array_equal(last.picture.colours.codes, model.assign(data))
