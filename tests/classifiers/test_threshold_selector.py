import numpy as np
import pytest
from sklearn.metrics import f1_score, precision_recall_curve

from algorithms import NaiveBayes, PukekoError, load, parse_scheme


def test_the_threshold_has_the_best_f_measure_that_scikit_learn_finds():
    data = load("diabetes").with_default_class()
    scores = NaiveBayes().fit(data).probabilities(data)[:, 1]
    precision, recall, _thresholds = precision_recall_curve(data.target, scores)
    best = (2 * precision * recall / np.maximum(precision + recall, 1e-12)).max()

    model = parse_scheme("ThresholdSelector -E 2 -W NaiveBayes").fit(data)

    assert f1_score(data.target, model.predict(data) == "tested_positive") == pytest.approx(best)


def test_a_threshold_that_is_given_is_used():
    data = load("credit-g")
    scores = NaiveBayes().fit(data).probabilities(data)[:, 0]
    model = parse_scheme("ThresholdSelector -C 1 -manual 0.8 -W NaiveBayes").fit(data)
    assert np.array_equal(model.predict(data) == "good", scores >= 0.8)


def test_three_classes_are_refused():
    with pytest.raises(PukekoError, match="two labels"):
        parse_scheme("ThresholdSelector").fit(load("iris"))
