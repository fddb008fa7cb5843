import numpy as np
import pytest

from algorithms import HoeffdingTree
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset


def colours(labels, classes):
    attributes = Attribute.nominal("colour", ["red", "green", "blue"]), Attribute.nominal("c", "ab")
    return Dataset(attributes, (np.array(labels, float), np.array(classes, float)))


def test_a_branch_keeps_its_own_label_when_an_earlier_one_was_never_seen():
    model = HoeffdingTree(leaf_prediction="0").fit(colours([1, 2] * 150, [0, 1] * 150))
    assert model.text() == "\ncolour = green: a (151.000)\ncolour = blue: b (151.000)"
    assert list(model.predict(colours([1, 2], [0, 0]))) == ["a", "b"]


def test_a_missing_or_unseen_label_is_answered_by_the_counts_at_the_split():
    model = HoeffdingTree(grace=101).fit(colours([1, 1, 1, 2] * 50, [0, 0, 0, 1] * 50))
    shares = model.probabilities(colours([np.nan, 0], [0, 0]))
    assert shares == pytest.approx(np.array([[76, 26]] * 2) / 102)  # 100 rows, and 1 a class
