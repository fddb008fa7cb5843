"""Logistic regression against scikit-learn and the odds of a two-by-two table."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from algorithms import Attribute, Dataset, Logistic, load_sample
from algorithms.classifiers.functions import logistic
from algorithms.schemes.scheme import Focus
from tests.tables import random_table


def test_the_odds_ratio_of_a_two_by_two_table():
    attributes = (Attribute("smokes"), Attribute.nominal("ill", ("yes", "no")))
    data = Dataset(attributes, ([1, 1, 0, 0], [0, 1, 0, 1]), np.array([30.0, 10, 20, 40]), 1)
    model = Logistic().fit(data)
    assert model.odds_ratios[0, 0] == pytest.approx((30 / 10) / (20 / 40))
    steps = Logistic().working(data, model, Focus(row=0))
    found = {str(figure.name): figure.value for step in steps for figure in step.figures}
    assert found == pytest.approx({"z(yes)": np.log(3), "P(yes)": 0.75, "Prediction": "yes"})


@given(st.integers(0, 10_000))
def test_a_ridge_in_raw_units_is_scikit_learns(seed):
    data = random_table(seed, nominal=0, numeric=3, classes=2, weighted=True)
    theirs = LogisticRegression(C=1 / (2 * 0.7), tol=1e-10, solver="newton-cholesky")
    theirs.fit(data.matrix(), data.target, data.weights)
    ours = Logistic(ridge=0.7, raw_penalty=True).fit(data)
    assert ours.distributions(data) == pytest.approx(theirs.predict_proba(data.matrix()), abs=1e-6)


def test_many_coefficients_reach_the_same_optimum_by_gradients(monkeypatch):
    data = random_table(rows=200, classes=4, missing=0.1)
    by_newton = Logistic(ridge=0.1).fit(data).distributions(data)
    monkeypatch.setattr(logistic, "_MAX_NEWTON_COEFFICIENTS", 0)
    assert Logistic(ridge=0.1).fit(data).distributions(data) == pytest.approx(by_newton, abs=1e-3)


def test_separable_and_unused_classes_settle():
    iris = load_sample("iris").with_default_class().take(slice(100))
    shares = Logistic().fit(iris).distributions(iris)
    assert shares == pytest.approx(np.eye(3)[iris.target.astype(int)], abs=1e-4)


def test_no_iterations_leave_the_smoothed_class_shares():
    weather = load_sample("weather.nominal")
    assert Logistic(most_steps=0).fit(weather).probabilities(weather)[0] == pytest.approx(
        [10 / 16, 6 / 16]
    )
