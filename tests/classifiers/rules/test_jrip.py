import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms import JRip, evaluate, load_sample
from algorithms.classifiers.rules.jrip.growing import RuleGrower
from algorithms.classifiers.rules.rule_list import Condition, covered
from algorithms.classifiers.trees.engine.sorted_table import SortedTable
from algorithms.data.attribute import Attribute
from tests.tables import random_table


def planted(rows=400):
    data = random_table(rows=rows, numeric=3, classes=2)
    rare = (data.columns[0] >= 0.5) & (data.columns[3] == 1) | (data.columns[1] <= -1.5)
    return data.with_column(5, Attribute.nominal("class", ["rare", "usual"]), ~rare)


def test_planted_rules_are_found_and_printed_in_wekas_layout():
    model = JRip().fit(data := planted())
    lines = model.text().splitlines()
    assert lines[:3] == ["JRIP rules:", "===========", ""] and lines[-1] == "Number of Rules : 3"
    tests = {frozenset(re.findall(r"\((\w+ \S+ \S+)\)", line)) for line in lines[3:5]}
    assert tests == {frozenset({"x0 >= 0.5", "n0 = v1"}), frozenset({"x1 <= -1.5"})}
    assert lines[5] == f" => class=usual ({data.target.sum():.1f}/0.0)"


@given(st.integers(0, 999), st.booleans())
def test_the_first_test_has_the_most_gain_of_all(seed, weighted):
    data = random_table(seed, missing=0.15, weighted=weighted)
    table, hits = SortedTable(data), data.weights * (data.target == 0)
    base = math.log2((hits.sum() + 1) / (data.weights.sum() + 1))

    def gain(condition):
        rows = covered([condition], data.columns, table.all_rows)
        positive, total = hits[rows].sum(), data.weights[rows].sum()
        return positive * (math.log2((positive + 1) / (total + 1)) - base)

    every = [
        Condition(column, test, value)
        for column in data.inputs
        for test in ([0] if data.attributes[column].is_nominal else [1, 2])
        for value in data.columns[column]
    ]
    rule = RuleGrower(table).grow(table.all_rows, 0, 0.0)
    assert gain(rule[0]) == pytest.approx(max(map(gain, every)))


@given(st.integers(0, 999), st.booleans(), st.booleans())
def test_each_row_is_counted_once_under_the_rule_that_predicts_it(seed, prune, check):
    data = random_table(seed, rows=60, missing=0.1, weighted=True)
    model = JRip(seed=seed, prune=prune, check_error_rate=check).fit(data)
    table, predicted = model.views(data)[0], model.predict(data)
    for rule in range(len(table)):
        rows = model.rows_behind(data, rule)
        assert data.weights[rows].sum() == table.cell(rule, 3)
        votes = np.bincount(data.target[rows].astype(int), data.weights[rows], 1)
        assert set(predicted[rows]) <= {data.class_attribute.labels[votes.argmax()]}
    assert table.columns[3].sum() == data.weights.sum()


def test_noise_earns_no_rules_unless_pruning_is_off():
    data = random_table(rows=300, classes=2)
    data = data.with_column(4, data.attributes[4], np.random.default_rng(1).random(300) < 0.3)
    assert len(JRip().fit(data).rules) <= 2 < len(JRip(prune=False).fit(data).rules)


@pytest.mark.parametrize(
    ("name", "wekas"),
    [("diabetes", 76.04), ("glass", 68.69), ("ionosphere", 89.74), ("vote", 95.40)],
)
def test_accuracy_is_wekas(name, wekas):
    assert 100 * evaluate(JRip(), load_sample(name)).accuracy == pytest.approx(wekas, abs=0.005)
