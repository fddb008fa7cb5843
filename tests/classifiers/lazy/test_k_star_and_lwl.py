import numpy as np
import pytest

from algorithms import LWL, KStar, LinearRegression, OneR, PukekoError, evaluate
from tests.tables import random_table


def test_a_full_blend_of_labels_weighs_every_row_alike():
    data = random_table(numeric=0, nominal=3)
    shares = np.bincount(data.target.astype(int)) / len(data)
    assert KStar(blend=100).fit(data).probabilities(data) == pytest.approx(np.tile(shares, (40, 1)))


@pytest.mark.parametrize("classes", [0, 2])
def test_a_column_of_milliseconds_counts_as_it_does_in_small_units(classes):
    data = random_table(classes=classes)
    shares = data.columns[0] / np.ptp(data.columns[0][:30])
    tables = (data.with_column(0, data.attributes[0], shares * unit) for unit in (1, 2.0**35))
    small, large = (KStar().fit(x.take(slice(30))).distributions(x.take([35, 36])) for x in tables)
    assert large == pytest.approx(small)


def test_a_row_far_from_all_others_takes_the_class_of_the_nearest():
    data = random_table(numeric=1, nominal=0, classes=0)
    rows = data.with_column(0, data.attributes[0], np.arange(40) * 1000.0)
    far = rows.with_column(0, data.attributes[0], np.full(40, 1e6))
    assert KStar().fit(rows).predict(far)[0] == pytest.approx(data.target[-1], abs=0.01)


def test_the_entropic_blend_is_wide_where_the_class_is_noise():
    data = random_table(rows=150, numeric=4, classes=2)
    noise = data.with_column(6, data.attributes[6], np.random.default_rng(1).random(150) < 0.5)
    chosen, narrow = (evaluate(KStar(blend=5, entropic=e), noise, folds=3) for e in (True, False))
    assert chosen.root_mean_squared_error < narrow.root_mean_squared_error - 0.05


@pytest.mark.parametrize("k", [-1, 12])
def test_lwl_is_least_squares_weighted_by_nearness(k):
    data = random_table(numeric=2, nominal=0, classes=0)
    rows = data.matrix()
    scaled = (rows - rows.min(axis=0)) / np.ptp(rows, axis=0)
    plain = LinearRegression(selection="1", drop_collinear=False)
    predicted = LWL(k=k, classifier=plain).fit(data).predict(data)
    for row in range(len(data)):
        distances = np.linalg.norm(scaled - scaled[row], axis=1)
        width = np.sort(distances)[k - (k > 0)]
        roots = np.sqrt(np.where(distances <= width, 1.0001 - distances / width, 0))
        design = np.column_stack([rows, np.ones(len(rows))])
        terms = np.linalg.lstsq(design * roots[:, None], data.target * roots, rcond=None)[0]
        assert predicted[row] == pytest.approx(design[row] @ terms, abs=1e-5)


def test_lwl_refuses_a_learner_that_takes_no_weights():
    with pytest.raises(PukekoError, match="OneR does not"):
        LWL(classifier=OneR())
