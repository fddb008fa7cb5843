"""The shared statistics against SciPy, NumPy and plain loops."""

import statistics

import numpy as np
import pytest
from scipy import special, stats

from algorithms.core.arrays import divided, stable_argsort
from algorithms.stats.contingency import chi_squared, cross_table
from algorithms.stats.correlation import correlation
from algorithms.stats.describe import KnownValues, quartiles
from algorithms.stats.entropy import entropy
from algorithms.stats.probability import softmax


@pytest.fixture(params=range(5))
def random(request):
    return np.random.default_rng(request.param)


def test_entropy_is_in_bits_and_ignores_empty_classes(random):
    counts = np.append(random.random(4) * 20, 0)
    assert entropy(counts) == pytest.approx(stats.entropy(counts, base=2))


def test_a_cross_table_adds_each_rows_weight_to_its_cell(random):
    down, across, weights = (
        random.integers(3, size=40),
        random.integers(4, size=40),
        random.random(40),
    )
    expected = np.zeros((3, 5))
    for row, column, weight in zip(down, across, weights, strict=True):
        expected[row, column] += weight
    assert np.array_equal(cross_table(down, across.astype(float), (3, 5), weights), expected)


def test_chi_squared_leaves_out_an_empty_row(random):
    table = random.integers(1, 30, (3, 4)).astype(float)
    expected = stats.chi2_contingency(table, correction=False).statistic
    assert chi_squared(np.vstack([table, np.zeros(4)])) == pytest.approx(expected)


@pytest.mark.parametrize("size", [1, 1e200])
def test_whole_weights_count_as_repeated_rows_at_any_size(random, size):
    (x, y), repeats = random.normal(size=(2, 30)), random.integers(1, 4, 30)
    weights, xs, ys = repeats.astype(float), x.repeat(repeats), y.repeat(repeats)
    known = KnownValues(x * size, weights)
    assert known.mean / size == pytest.approx(xs.mean())
    assert known.deviation / size == pytest.approx(xs.std(ddof=1))
    assert known.median / size == pytest.approx(np.median(xs))
    assert correlation(x * size, y, weights) == pytest.approx(np.corrcoef(xs, ys)[0, 1])


def test_quartiles_interpolate_between_the_values(random):
    values = random.normal(size=10)
    assert quartiles(values) == pytest.approx(statistics.quantiles(values, method="inclusive"))


def test_softmax_takes_scores_too_large_to_raise(random):
    scores = random.normal(1000, 3, (4, 6))
    assert softmax(scores.copy()) == pytest.approx(special.softmax(scores, axis=0))


def test_equal_keys_keep_their_order(random):
    keys = random.integers(-3, 4, 200).astype(np.int32)
    assert np.array_equal(stable_argsort(keys), np.argsort(keys, kind="stable"))


def test_division_by_nothing_gives_the_chosen_value():
    assert divided(np.array([1.0, 3.0]), np.array([0.0, 2.0]), otherwise=7).tolist() == [7, 1.5]
