"""Multinomial naive Bayes against scikit-learn and a calculation on paper."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.naive_bayes import MultinomialNB

from algorithms import Attribute, Dataset, Kind, NaiveBayesMultinomial
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.scheme import Focus
from algorithms.views.printing import working_text


def documents(counts, classes, weights=()):
    words = [Attribute(f"w{i}") for i in range(len(counts[0]))]
    attributes = (*words, Attribute.nominal("topic", "ab"))
    return Dataset(attributes, (*np.array(counts, float).T, classes), np.array(weights), len(words))


def test_the_working_shows_each_smoothed_fraction():
    data = documents([[2, 0], [1, 1], [0, 3]], [0, 0, 1])
    model = NaiveBayesMultinomial().fit(data)
    products = np.array([3 / 5 * (4 / 6) ** 2, 2 / 5 * (1 / 5) ** 2])
    assert model.distributions(data)[0] == pytest.approx(products / products.sum())
    text = "".join(working_text(NaiveBayesMultinomial().working(data, model, Focus())))
    assert "4/6" in text and "1/5" in text and "a is likeliest" in text


@given(st.integers(0, 10_000))
def test_the_model_and_its_folds_are_scikit_learns(seed):
    random = np.random.default_rng(seed)
    counts, classes = random.poisson(0.7, (30, 8)), np.arange(30) % 2
    weights, order = random.choice([0.5, 2], 30), random.permutation(30).astype(np.int32)
    data, train, test = documents(counts, classes, weights), order[:20], order[20:]
    priors = np.bincount(classes[train], weights[train]) + 1
    theirs = MultinomialNB(class_prior=priors / priors.sum())
    expected = theirs.fit(counts[train], classes[train], weights[train]).predict_proba(counts[test])
    scheme = NaiveBayesMultinomial()
    assert scheme.fit(data.take(train)).distributions(data.take(test)) == pytest.approx(expected)
    assert scheme.fold_runner(data)(train, test) == pytest.approx(expected)


def test_it_asks_for_counts():
    with pytest.raises(Refusal, match="w1 has negative"):
        NaiveBayesMultinomial().fit(documents([[1, -1]], [0]))
    text = documents([[0]], [0]).with_column(0, Attribute("body", Kind.STRING, ("hi",)), [0])
    with pytest.raises(Refusal) as refused:
        NaiveBayesMultinomial().fit(text)
    assert refused.value.fixes[0].command == "StringToWordVector -C"
