from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms import M5P, M5Rules, PukekoError
from algorithms.stats.least_squares import fit_linear
from tests.tables import random_table


@settings(max_examples=15)
@given(st.integers(0, 999))
def test_a_tree_pruned_to_its_root_is_the_regression_on_the_tested_attributes(seed):
    data = random_table(seed, rows=60, numeric=3, nominal=0, classes=0)
    noise = np.random.default_rng(seed).normal(0, 0.01, len(data))
    data = data.with_column(3, data.attributes[3], data.matrix() @ [3, -2, 1] + noise)
    grown = M5P(unpruned=True).fit(data).tree.arrays
    tested = np.unique(grown.attributes[~grown.leaves]).tolist()
    fit = fit_linear(data.stacked(tested), data.target)
    root = M5P(unsmoothed=True).fit(data).terms[0]
    assert root[tested][fit.kept] == pytest.approx(fit.slopes)
    assert root[3] == pytest.approx(fit.intercept) and np.count_nonzero(root[:3]) == len(fit.kept)


@pytest.mark.parametrize("seed", range(4))
def test_kuenzels_test_leaves_the_least_error_about_two_ridge_regressions(seed):
    data = random_table(seed, rows=25, numeric=2, nominal=0, classes=0)
    rows, target = data.matrix(), data.target

    def error(side):
        x, y = rows[side] - rows[side].mean(axis=0), target[side] - target[side].mean()
        return np.square(y - x @ np.linalg.solve(x.T @ x + 0.01 * np.eye(2), x.T @ y)).sum()

    sides = [rows[:, column] <= rows[row, column] for row, column in product(range(25), range(2))]
    least = min(error(side) + error(~side) for side in sides if 5 < side.sum() < 20)
    arrays = M5P(unpruned=True, ridge_splits=True).fit(data).tree.arrays
    left = rows[:, arrays.attributes[0]] <= arrays.cuts[0]
    assert error(left) + error(~left) == pytest.approx(least)


@settings(max_examples=10)
@given(st.integers(0, 999))
def test_each_row_falls_under_one_rule_whose_constant_is_its_rows_mean(seed):
    data = random_table(seed, rows=50, classes=0, missing=0.1).labelled()
    model = M5Rules(constant_leaves=True, unsmoothed=True).fit(data)
    table, predicted = model.views(data)[0], model.predict(data)
    for rule in range(len(table)):
        rows = model.rows_behind(data, rule)
        assert len(rows) == table.cell(rule, 3)
        assert predicted[rows] == pytest.approx(data.target[rows].mean())
    assert table.columns[3].sum() == len(data)


@pytest.mark.parametrize("value", [np.inf, 1e200])
def test_numbers_whose_squares_overflow_are_refused(value):
    data = random_table(numeric=1, nominal=0, classes=0)
    column = np.append(data.columns[0][:-1], value)
    with pytest.raises(PukekoError, match="infinite or huge"):
        M5P().fit(data.with_column(0, data.attributes[0], column))
