"""Figures are Weka 3.9.7's, unless a library or a slow twin gives them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms import Attribute, Dataset, PukekoError, load_sample, parse_scheme
from algorithms.clusterers.em.features import Features
from algorithms.clusterers.em.scheme import EM
from algorithms.clusterers.evaluation.scores import held_out_likelihood
from algorithms.evaluation.modes import CrossValidation
from algorithms.runs.cluster import ClusterRequest
from algorithms.schemes.scheme import Focus
from tests.tables import random_table


def numbers(values):
    return Dataset((Attribute("x"),), (np.array(values, dtype=float),))


def test_iris_has_wekas_four_clusters():
    result = ClusterRequest(scheme=EM(), data=load_sample("iris")).run()
    assert "selected by cross validation: 4\nNumber of iterations performed: 16" in result.text
    assert "Log likelihood: -2.03504" in result.text and f"\n{'=' * 52}\n" in result.text
    assert result.model.mixture.means[:, 0] == pytest.approx(
        [5.897, 5.006, 6.9426, 6.1304], abs=1e-4
    )
    plot = result.views[0]
    assert plot.spreads[:, 0] == pytest.approx([0.5279, 0.3489, 0.498, 0.2943], abs=1e-4)
    assert plot.strengths.min() < 0.7 < plot.strengths.max()


@pytest.mark.parametrize(
    ("mean", "deviation", "rule"), [(5, 0.03, 19), (0.5, 1.2, 19), (0.5, 0.9, 20), (50, 1, 20)]
)
def test_the_rule_under_the_heading_is_as_long_as_wekas(mean, deviation, rule):
    model = EM(clusters=1).fit(numbers([mean - deviation, mean + deviation] * 20))
    assert f"\n{'=' * rule}\n" in model.text()


def test_counts_that_print_as_whole_numbers_do_not_widen_the_table():
    data = load_sample("iris").select([2, 3, 4]).with_class(None)
    assert f"\n{'=' * 36}\n" in EM(clusters=2).fit(data).text()


def test_a_nearly_collapsed_deviation_is_kept_as_weka_keeps_it():
    model = EM(clusters=4).fit(load_sample("diabetes").with_default_class())
    assert model.iterations == 1
    assert model.mixture.deviations[:, 2] == pytest.approx([13.5123, 10.8452, 11.2497, 0], abs=1e-4)


def test_wekas_cross_validated_likelihood():
    found = held_out_likelihood(EM(), load_sample("weather.numeric"), CrossValidation(3))
    assert found == pytest.approx(-10.2014, abs=1e-4)


def test_densities_fitted_to_k_means():
    scheme = parse_scheme("MakeDensityBasedClusterer")
    text = ClusterRequest(scheme=scheme, data=load_sample("weather.numeric")).run().text
    assert "Cluster: 0 Prior probability: 0.625" in text and "Log likelihood: -9.25907" in text
    assert "Counts =  5 3 4  (Total = 12)" in text and "Mean = 75.8889 StdDev = 6.1182" in text


@given(st.integers(0, 10_000), st.sampled_from([3, 20]), st.sampled_from([0, 1e6]))
def test_an_iteration_is_the_textbooks(seed, labels, offset):
    data = EM().prepared(random_table(seed, 30, 1, 1, weighted=True, labels=labels))
    x = data.columns[0] + offset * (np.arange(30) % 2)
    data, codes = data.with_column(0, data.attributes[0], x), data.codes(1)
    scheme = EM(k_means_runs=2, max_iterations=1)
    (before, _), (after, _) = scheme.history(Features(data), 2)
    chances = before.counts / before.counts.sum(axis=1, keepdims=True)
    normals = np.exp(-0.5 * ((x - before.means) / before.deviations) ** 2) / before.deviations
    joints = before.priors[:, None] * normals * chances[:, codes]
    shares = joints / joints.sum(axis=0) * data.weights
    means = shares @ x / shares.sum(axis=1)
    variances = (shares * (x - means[:, None]) ** 2).sum(axis=1) / shares.sum(axis=1)
    assert after.priors == pytest.approx(shares.sum(axis=1) / data.weights.sum())
    assert after.means[:, 0] == pytest.approx(means, abs=1e-6)
    kept = variances > 1e-11
    assert after.deviations[kept, 0] == pytest.approx(np.sqrt(variances[kept]))
    assert after.counts == pytest.approx(1 + shares @ np.eye(labels)[codes])


def test_a_typed_guess_ends_where_scikit_learn_does():
    from sklearn.mixture import GaussianMixture

    data = load_sample("iris").select(["petallength"])
    model = parse_scheme('TextbookEM -guess "2, 1, 0.5; 5, 1, 0.5"').fit(data)
    start = {"weights_init": [0.5, 0.5], "means_init": [[2], [5]], "precisions_init": [[1], [1]]}
    peer = GaussianMixture(2, covariance_type="diag", tol=1e-9, reg_covar=0, **start).fit(
        data.matrix()
    )
    assert model.mixture.means == pytest.approx(peer.means_, abs=1e-4)
    assert model.log_densities(data).mean() == pytest.approx(peer.score(data.matrix()), abs=1e-6)


def test_a_raised_least_deviation_is_a_floor():
    model = EM(clusters=2, min_deviation=0.5).fit(numbers([1, 1.1, 0.9, 9, 9.1, 8.9]))
    assert model.mixture.deviations.ravel().tolist() == [0.5, 0.5]


@pytest.mark.parametrize("guess", ["1; 2", "1, 0; 2, 1", "a, b", "1, 1, 1; 2, 1", "nan, 1"])
def test_a_bad_guess_says_how_to_write_one(guess):
    with pytest.raises(PukekoError, match="mean, deviation, prior"):
        EM(guess=guess)


def test_the_working_of_an_exercise_on_paper():
    scheme, data = EM(guess="0, 1; 2, 1"), numbers([0, 1, 2])
    _first, expecting, maximising, *_ = scheme.working(data, scheme.fit(data), Focus())
    share = 1 / (1 + np.exp(-2))
    assert expecting.figures[0].value == pytest.approx(share)
    assert "P(cluster 0 | row 1) = 0.5 × 0.3989 / 0.2265 = 0.8808" in map(str, expecting.formulas)
    assert maximising.figures[1].value == pytest.approx((0.5 + 2 * (1 - share)) / 1.5)


@given(st.integers(0, 10_000))
def test_the_workings_last_iteration_is_the_model(seed):
    scheme = EM(clusters=2, k_means_runs=seed % 2, max_iterations=15)
    data = scheme.prepared(random_table(seed, 20, missing=0.1))
    model = scheme.train(data)
    *_, last = scheme.working(data, model, Focus(step=model.iterations))
    assert [last.tables[0].cell(0, column) for column in (1, 2)] == model.mixture.priors.tolist()
