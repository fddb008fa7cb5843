"""The figures that judge a classifier, against Weka's and scikit-learn's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from algorithms import NaiveBayes, OneR, ZeroR, evaluate, load_sample, parse_scheme, to_frame
from algorithms.core.java_random import JavaRandom
from algorithms.evaluation.modes import cross_validation_folds
from algorithms.runs.requests import request_for
from algorithms.schemes.scheme import Focus
from algorithms.views.printing import working_text
from tests.tables import random_table

WEKAS_FIGURES = """
Correctly Classified Instances         144               96      %
Incorrectly Classified Instances         6                4      %
Kappa statistic                          0.94  
Mean absolute error                      0.0342
Root mean squared error                  0.155 
Relative absolute error                  7.6997 %
Root relative squared error             32.8794 %
Total Number of Instances              150     
"""  # noqa: W291 - Weka pads its figures


def test_naive_bayes_on_iris_prints_wekas_summary_and_matrix():
    text = str(evaluate(NaiveBayes(), load_sample("iris")))
    assert WEKAS_FIGURES in text
    assert "  0 48  2 |  b = Iris-versicolor\n  0  4 46 |  c = Iris-virginica" in text


def test_the_baselines_score_as_in_weka():
    assert evaluate(OneR(), load_sample("weather.nominal")).correct == 6
    assert evaluate(ZeroR(), load_sample("diabetes")).correct == 500
    assert evaluate(ZeroR(), load_sample("cpu")).correlation == pytest.approx(-0.1469, abs=5e-5)


@given(st.integers(0, 999), st.booleans())
def test_the_figures_agree_with_scikit_learn(seed, weighted):
    scores = evaluate(NaiveBayes(), random_table(seed, rows=60, weighted=weighted), folds=3)
    tested = scores.predictions
    pair, weights = (tested.actual, tested.predicted), {"sample_weight": tested.weights}
    assert scores.accuracy == pytest.approx(metrics.accuracy_score(*pair, **weights))
    assert scores.kappa == pytest.approx(metrics.cohen_kappa_score(*pair, **weights))
    assert scores.confusion == pytest.approx(metrics.confusion_matrix(*pair, **weights))
    for label, curve in enumerate(scores.curves):
        hits = tested.actual == label, tested.distributions[:, label]
        assert curve.roc_area == pytest.approx(metrics.roc_auc_score(*hits, **weights))
        assert curve.prc_area == pytest.approx(metrics.average_precision_score(*hits, **weights))


@given(st.integers(0, 999), st.integers(2, 10))
def test_folds_test_each_row_once_and_share_out_the_classes(seed, count):
    data = random_table(seed)
    folds = list(cross_validation_folds(data, count, JavaRandom(seed)))
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(len(data)))
    assert all(sorted([*fold.train, *fold.test]) == list(range(len(data))) for fold in folds)
    shares = [np.bincount(data.target[fold.test].astype(int), minlength=3) for fold in folds]
    assert np.ptp(shares, axis=0).max() <= 1


def test_a_data_frame_goes_in_and_labels_come_out():
    frame = to_frame(load_sample("iris"))
    model = NaiveBayes().fit(frame)
    shuffled_columns = frame.iloc[[0, 60, 149], [3, 1, 2, 0]]
    assert list(model.predict(shuffled_columns)) == list(frame["class"].iloc[[0, 60, 149]])


def working_of(line, data, queries=None):
    result = request_for(parse_scheme(line), load_sample(data)).run()
    return "\n".join(working_text(result.request.working(result, Focus(queries=queries))))


def test_the_working_gives_the_textbooks_bayes_figures_beside_wekas():
    customer = load_sample("credit-bayes-new")
    text = working_of("TextbookBayes", "credit-bayes", customer)
    for figure in ("4/6", "2/6", "3/4", "8/81", "9/128", "0.0593", "0.0281", "0.6781", "0.6337"):
        assert figure in text
    gap = customer.with_column(1, customer.attributes[1], [np.nan] * len(customer))
    text = working_of("TextbookBayes", "credit-bayes", gap)
    assert "0.1778" in text and "0.0563" in text
    assert "0.0735" in working_of("NaiveBayes -smoothing textbook", "credit-bayes", customer)


def test_the_working_derives_the_scores_from_the_matrix():
    text = working_of("NaiveBayes", "iris")
    assert "48 / (48 + 4) = 0.9231" in text and "(1 − 0.3333) = 0.94" in text


def test_kernel_bayes_gives_a_large_batch_the_answers_of_its_rows_one_by_one():
    data = random_table(rows=3000, numeric=1, nominal=0, classes=2)
    fine = data.columns[0] + np.random.default_rng(0).random(len(data)).round(3)
    data = data.with_column(0, data.attributes[0], fine)
    model = NaiveBayes(use_kernels=True).fit(data)
    alone = np.vstack([model.probabilities(data.take([row])) for row in range(20)])
    assert model.probabilities(data)[:20] == pytest.approx(alone, rel=1e-9)
