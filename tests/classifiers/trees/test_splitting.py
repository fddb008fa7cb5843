"""The quick searches against plain slow ones, and against scikit-learn."""

import math
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms.schemes.command_line import parse_scheme
from tests.classifiers.trees.making import fit, table_of
from tests.tables import random_table

seeds = st.integers(0, 10_000)


def entropy(data, rows):
    counts = np.bincount(data.target[rows].astype(int), data.weights[rows])
    return -sum(count * math.log2(count / counts.sum()) for count in counts if count)


def gini(data, rows):
    counts = np.bincount(data.target[rows].astype(int), data.weights[rows])
    return counts.sum() - (counts**2).sum() / counts.sum()


def squared(data, rows):
    values, weights = data.target[rows], data.weights[rows]
    return weights @ (values - np.average(values, weights=weights)) ** 2


def absolute(data, rows):
    values, weights = data.target[rows], data.weights[rows]
    return min(weights @ abs(values - centre) for centre in values)


def every_side(data):
    for column in data.inputs:
        values = data.columns[column]
        distinct = np.unique(values)
        if data.attributes[column].is_numeric:
            yield from (values < cut for cut in distinct[1:])
        else:
            for size in range(1, len(distinct)):
                yield from (np.isin(values, side) for side in combinations(distinct, size))


@pytest.mark.parametrize(
    ("options", "impurity", "classes", "nominal"),
    [("", gini, 2, 2), ("", gini, 4, 2), ("", squared, 0, 2), ("-loss absolute", absolute, 0, 0)],
)
@settings(max_examples=8)
@given(seed=seeds)
def test_carts_root_is_the_best_of_all_two_way_tests(options, impurity, classes, nominal, seed):
    data = random_table(seed, 40, 1, nominal, classes, weighted=True, labels=5)
    model = fit(f"SimpleCart -U -M 0 -max-depth 1 {options}", data)
    left = np.isin(np.arange(len(data)), model.rows_behind(data, 1))
    best = min(impurity(data, side) + impurity(data, ~side) for side in every_side(data))
    assert impurity(data, left) + impurity(data, ~left) == pytest.approx(best)


@pytest.mark.parametrize(("command", "impurity"), [("C4.5", entropy), ("CART", gini)])
@settings(max_examples=10)
@given(seed=seeds, weighted=st.booleans(), classes=st.sampled_from([2, 3, 9]))
def test_skipping_stretches_of_a_long_column_never_misses_the_best_cut(
    command, impurity, seed, weighted, classes
):
    data = random_table(seed, 400, 1, 0, classes, weighted=weighted)
    data = data.with_column(0, data.attributes[0], data.columns[0] + np.arange(400) % 7 / 100)
    values, model = data.columns[0], fit(f"{command} -M 0 -max-depth 1", data)
    cuts = [(low + high) / 2 for low, high in pairwise(np.unique(values))]
    left = [impurity(data, values <= cut) + impurity(data, values > cut) for cut in cuts]
    assert model.arrays.cuts[0] == cuts[int(np.argmin(left))]


def test_many_labels_are_split_by_their_order_of_class_share():
    labels = [f"v{number:02}" for number in range(30)] * 4
    classes = ["abc"[int(label[1:]) % 3] for label in labels]
    model = fit("SimpleCart -U", table_of(labels, classes))
    assert (model.leaf_count, model.errors[model.arrays.leaves].sum()) == (3, 0)


def test_absolute_error_splits_labels_and_predicts_medians():
    data = table_of("aaabbbccc", [1, 2, 90, 50, 51, 52, 2, 3, 4])
    model = fit("SimpleCart -U -loss absolute -max-depth 1", data)
    assert model.rules() == ["IF x0 = b THEN y = 51", "IF x0 != b THEN y = 2.5"]


@pytest.mark.parametrize("loss", ["squared", "absolute"])
def test_regression_trees_agree_with_scikit_learn(loss):
    from sklearn.tree import DecisionTreeRegressor

    random = np.random.default_rng(1)
    inputs = random.normal(size=(80, 2)).astype(np.float32)
    target = np.sin(2 * inputs[:, 0]) + inputs[:, 1] + random.normal(size=80) / 5
    theirs = DecisionTreeRegressor(criterion=f"{loss}_error", max_depth=2, min_samples_leaf=5)
    data = table_of(*inputs.T, target)
    ours = fit(f"SimpleCart -U -M 5 -max-depth 2 -loss {loss}", data)
    assert ours.predict(data) == pytest.approx(theirs.fit(inputs, target).predict(inputs))


@pytest.mark.parametrize(("offset", "scale"), [(1e12, 1), (0, 1e200), (0, 1e-200), (0, 1e-9)])
@pytest.mark.parametrize("command", ["SimpleCart", "REPTree", "RandomTree", "M5P -U"])
def test_huge_tiny_and_distant_classes_are_still_told_apart(command, offset, scale):
    step = np.arange(30) >= 15
    data = table_of(np.arange(30) + 100 * step, offset + scale * step)
    predicted = (fit(command, data).predict(data) - offset) / scale
    assert predicted == pytest.approx(step * 1.0, abs=1e-3)


@pytest.mark.parametrize("command", ["J48", "CART", "PART", "DecisionStump"])
@pytest.mark.parametrize("ends", [(-np.inf, np.inf), (1e308, 1.7e308), (1e300, np.inf)])
def test_a_cut_falls_between_extreme_values(command, ends):
    data = table_of(np.repeat(ends, 4), "aaaabbbb")
    assert "".join(fit(command, data).predict(data)) == "aaaabbbb"


@pytest.mark.parametrize("command", ["J48", "J48 -R", "PART", "REPTree", "CART", "RandomTree"])
def test_a_fold_learns_what_a_table_of_its_rows_alone_would(command):
    data, scheme = random_table(3, 60, missing=0.1), parse_scheme(command)
    train, test = np.arange(45, dtype=np.int32), np.arange(45, 60, dtype=np.int32)
    alone = scheme.train(data.take(train)).distributions(data.take(test))
    assert scheme.fold_runner(data)(train, test) == pytest.approx(alone)


@pytest.mark.parametrize("seed", range(3))
def test_a_large_forest_sends_each_row_with_a_gap_down_one_branch(seed):
    data = random_table(seed, 10_100, 1, 1, missing=0.3)
    arrays = fit("RandomForest -I 1 -depth 2", data).trees[0].arrays
    weights = arrays.sums.sum(axis=1)
    assert (arrays.sums % 1 == 0).all() and weights[arrays.leaves].sum() == len(data)
    children = list(arrays.children(0))
    assert weights[children] / len(data) == pytest.approx(arrays.shares[children], abs=0.04)
