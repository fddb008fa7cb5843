import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import cluster

from algorithms import DBSCAN, EuclideanDistance, load_sample, parse_scheme
from algorithms.distances import float32_prefilter
from algorithms.runs.cluster import ClusterRequest
from algorithms.schemes.scheme import Focus
from tests.distances.slow import figures, numbers

RAW = EuclideanDistance(dont_normalize=True)


def slow_dbscan(apart, epsilon, min_points):
    """Rows in text order. A founder takes all its neighbours; later rows only the unclaimed."""
    near = [np.flatnonzero(row < epsilon) for row in apart]
    clusters, count = np.full(len(near), -1), 0
    for founder in sorted(range(len(near)), key=str):
        if clusters[founder] < 0 and len(near[founder]) >= min_points:
            clusters[near[founder]], pending = count, list(near[founder])
            while pending:
                if len(found := near[pending.pop()]) >= min_points:
                    pending += list(new := found[clusters[found] < 0])
                    clusters[new] = count
            count += 1
    return clusters


def clumps(seed, count, size):
    """Tight clumps, whose rows' nearest neighbours never show the links between clumps."""
    random = np.random.default_rng(seed)
    centres = random.uniform(0, np.sqrt(count), (count, 2)).repeat(size, axis=0)
    return random.permutation(centres + random.normal(0, 0.02, centres.shape))


@given(st.integers(0, 999), st.sampled_from([0.5, 1, 1.5, 3]), st.integers(1, 14), st.booleans())
def test_clusters_and_their_working_match_the_slow_twin(seed, epsilon, min_points, clumped):
    grid = np.random.default_rng(seed).integers(0, 24, (150, 2)) / 2
    data = numbers(clumps(seed, 12, 13) if clumped else grid)
    scheme = DBSCAN(epsilon=epsilon, min_points=min_points, distance=RAW)
    model = scheme.fit(data)
    expected = slow_dbscan(model.space.between(data), epsilon, min_points)
    assert model.clusters.tolist() == expected.tolist()
    steps = list(scheme.working(data, model, Focus()))
    assert figures(steps[-1:]) == [("Clusters", expected.max() + 1), ("Noise", sum(expected < 0))]


def test_the_spatial_tree_finds_scikit_learns_clusters(monkeypatch):
    monkeypatch.setattr("algorithms.distances.neighbours._SHORTLIST_FROM", 0)
    monkeypatch.setattr(float32_prefilter, "suits", lambda *_: False)
    rows = clumps(0, 200, 15)
    ours = DBSCAN(epsilon=0.8, min_points=4, distance=RAW).fit(numbers(rows)).clusters
    theirs = cluster.DBSCAN(eps=0.8, min_samples=4).fit_predict(rows)
    assert len(set(zip(ours, theirs, strict=True))) == len(set(ours)) == len(set(theirs)) > 5


def test_core_border_and_noise_are_told_apart_and_new_rows_go_by_their_values():
    data = numbers([0, 1, 2, 3, 9, np.nan])
    result = ClusterRequest(scheme=DBSCAN(epsilon=1.5, min_points=3, distance=RAW), data=data).run()
    assert result.views[0].shapes.codes.tolist() == [1, 0, 0, 0, 2, 0]  # the gap is the mean, 3
    assert result.model.predict(numbers([20, 4.4, 4.5, -1])).tolist() == [-1, 0, -1, -1]


@pytest.mark.parametrize(("sample", "count"), [("rings", 2), ("blobs-with-noise", 3)])
def test_the_offered_epsilon_separates_the_samples(sample, count):
    data = load_sample(sample).with_default_class()
    model = parse_scheme(DBSCAN().fit(data).offers(data)[0].command).fit(data)
    held = (data.target < count) & (model.clusters >= 0)
    assert len(set(zip(model.clusters[held], data.target[held], strict=True))) == count
    assert model.cluster_count == count and held.sum() > 0.85 * len(data)
