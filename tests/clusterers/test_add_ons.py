"""XMeans and OPTICS, which Weka keeps in optional packages."""

import numpy as np
import pandas as pd
import pytest
from sklearn import cluster
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from algorithms import parse_scheme


def blobs(count, seed):
    centres = 12 * np.random.default_rng(seed).permutation(np.indices((3, 3)).reshape(2, -1).T)
    points, groups = make_blobs(60 * count, centers=centres[:count], random_state=seed)
    return pd.DataFrame(points, columns=["x", "y"]), groups


@pytest.mark.parametrize("count", [2, 3, 5, 7])
def test_x_means_finds_how_many_blobs_there_are(count):
    table, groups = blobs(count, count)
    model = parse_scheme('XMeans -H 12 -D "EuclideanDistance -D"').fit(table)
    assert adjusted_rand_score(groups, model.predict(table)) == 1


@pytest.mark.parametrize(("seed", "radius"), [(1, 50), (2, 1.5), (3, 0.7)])
def test_optics_orders_the_rows_as_scikit_learn_does(seed, radius):
    table, _groups = blobs(5, seed)
    theirs = cluster.OPTICS(min_samples=5, max_eps=radius).fit(table.to_numpy())
    model = parse_scheme(f'OPTICS -E {radius} -M 5 -A "EuclideanDistance -D"').fit(table)
    assert np.array_equal(model.order, theirs.ordering_)
    assert np.allclose(model.reachability, theirs.reachability_[theirs.ordering_])


def test_the_cut_that_optics_chooses_parts_the_blobs():
    table, groups = blobs(4, 1)
    found = parse_scheme("OPTICS").fit(table).predict(table)
    held = found >= 0
    assert adjusted_rand_score(groups[held], found[held]) == 1 and held.mean() > 0.8
