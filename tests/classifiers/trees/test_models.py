"""Reading, drawing, saving and averaging trees."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms.classifiers.evaluate import evaluate
from algorithms.core.messages import PukekoError
from algorithms.schemes.command_line import parse_scheme
from tests.classifiers.trees.making import fit, sample, table_of
from tests.tables import random_table


def test_rules_keep_only_the_tightest_bounds():
    assert fit("J48", "iris").rules()[1:3] == [
        "IF petalwidth > 0.6 AND petalwidth <= 1.7 AND petallength <= 4.9 "
        "THEN class = Iris-versicolor",
        "IF petalwidth > 0.6 AND petalwidth <= 1.5 AND petallength > 4.9 "
        "THEN class = Iris-virginica",
    ]


def test_the_picture_shows_wekas_weather_tree():
    picture = fit("J48", "weather.numeric").diagram()
    assert picture.labels == ("outlook", "humidity", "yes", "windy", "yes", "no", "no", "yes")
    assert picture.branches[1:6] == ("= sunny", "= overcast", "= rainy", "<= 75", "> 75")
    assert picture.counts[:4].tolist() == [[9, 5], [2, 3], [4, 0], [3, 2]]


def test_a_row_without_the_tested_value_goes_down_every_branch():
    weather = sample("weather.numeric")
    row = weather.take([0]).with_column(0, weather.attributes[0], [np.nan])
    model = fit("J48", weather)
    assert model.path(row) == (0, 1, 2, 3, 5, 7)
    assert model.distributions(row)[0] == pytest.approx([9 / 14, 5 / 14])


@pytest.mark.parametrize("command", ["J48", "J48 -B", "CART", "RandomTree", "DecisionStump"])
@settings(max_examples=4)
@given(seed=st.integers(0, 10_000))
def test_the_rows_behind_a_node_are_those_whose_path_has_it(command, seed):
    data = random_table(seed, 30, missing=0.15, weighted=True)
    model = fit(command, data)
    paths = [model.path(data.take([row])) for row in range(len(data))]
    for node in range(model.size):
        expected = [row for row, path in enumerate(paths) if node in path]
        assert model.rows_behind(data, node).tolist() == expected
    assert model.weights[model.arrays.leaves].sum() == pytest.approx(data.weights.sum())
    assert model.distributions(data).sum(axis=1) == pytest.approx(1)


def test_each_rule_of_part_opens_the_rows_that_it_covers():
    iris = sample("iris")
    model = fit("PART", iris)
    assert [len(model.rows_behind(iris, rule)) for rule in range(3)] == [50, 48, 52]
    assert model.rules()[0] == "IF petalwidth <= 0.6 THEN class = Iris-setosa"


def test_m5p_finds_the_two_lines_of_a_bent_one():
    x = np.arange(60.0)
    model = fit("M5P -U", table_of(x, np.where(x < 30, 2 * x, 500 - 3 * x)))
    assert model.predict(table_of([10.0, 50.0], [0.0, 0.0])) == pytest.approx([20, 350])
    assert model.rules()[1] == "IF x0 > 29.5 THEN y = -3 * x0 + 500"
    assert model.diagram().labels == ("x0", "LM1", "LM2")


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("attributes", 99),
        ("attributes", 4),
        ("tests", 0),
        ("tests", 1),
        ("tests", 5),
        ("parents", 0),
    ],
)
def test_a_damaged_tree_is_refused_before_a_kernel_follows_it(field, value):
    model = fit("J48", "weather.numeric")
    damaged = getattr(model.arrays, field).copy()
    damaged[0] = value
    with pytest.raises(ValueError):
        replace(model, arrays=replace(model.arrays, **{field: damaged}))


def test_a_node_that_the_tree_lacks_gets_a_message():
    weather = sample("weather.numeric")
    with pytest.raises(PukekoError, match="no node 8"):
        fit("J48", weather).rows_behind(weather, 8)


def test_a_forest_ranks_the_telling_attribute_first_and_estimates_its_own_error():
    random = np.random.default_rng(0)
    x = random.normal(size=(3, 80))
    data = table_of(*x, np.where(x[1] > 0, "p", "q"))
    forest = fit("RandomForest -I 15 -O -attribute-importance", data)
    importances = forest.importances()
    assert next(iter(importances)) == "x1" and sum(importances.values()) == pytest.approx(1)
    assert forest.out_of_bag_error < 0.1 and "*** Out-of-bag estimates ***" in forest.text()
    members = np.mean([tree.distributions(data) for tree in forest.trees], axis=0)
    assert forest.distributions(data) == pytest.approx(members)


def test_out_of_bag_rows_do_not_flatter_a_forest_on_noise():
    random = np.random.default_rng(0)
    data = table_of(*random.normal(size=(2, 80)), random.choice(["p", "q"], 80))
    forest = fit("RandomForest -I 10", data)
    assert (forest.distributions(data).argmax(axis=1) != data.target).mean() < 0.1
    assert forest.out_of_bag_error > 0.35


def test_a_forest_follows_its_seed_and_is_as_accurate_as_wekas_on_iris():
    iris = sample("iris.2D")
    texts = [fit(f"RandomForest -I 2 -print -S {seed}", iris).trees[0].text() for seed in (1, 1, 2)]
    assert texts[0] == texts[1] != texts[2]
    assert evaluate(parse_scheme("RandomForest -I 8"), iris, folds=3).accuracy >= 0.93
