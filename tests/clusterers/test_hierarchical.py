from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist

from algorithms import DivisiveClusterer, HierarchicalClusterer, load_sample, parse_scheme
from algorithms.clusterers.hierarchical import agglomerate, mutual_pairs
from algorithms.clusterers.hierarchical.scheme import MAX_ROWS
from algorithms.distances.minkowski import EuclideanDistance, ManhattanDistance
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.scheme import Focus
from algorithms.views.printing import working_text
from tests.distances.slow import figures, numbers

RAW = EuclideanDistance(dont_normalize=True)
WEKAS_WEATHER = {
    "SINGLE": "((1.0:1,1.0:1):0,1.0:1)",
    "COMPLETE": "(((1.0:1,1.0:1):0.73205,(1.0:1.41421,1.0:1.41421):0.31784):0.26795,1.0:2)",
    "AVERAGE": "(((1.0:1,1.0:1):0.20711,1.0:1.20711):0.50831,(1.0:1.41421,1.0:1.41421):0.30121)",
    "MEAN": "(((1.0:1,1.0:1):0.13807,1.0:1.13807):0.19104,1.0:1.32912)",
}


def cloud(seed, rows, columns=3):
    return np.random.default_rng(seed).normal(size=(rows, columns))


@pytest.mark.parametrize("link", WEKAS_WEATHER)
def test_ties_fall_as_in_weka(link):
    model = HierarchicalClusterer(link=link, print_newick=True).fit(load_sample("weather.nominal"))
    assert model.text().startswith(f"Cluster 0\n{WEKAS_WEATHER[link]}\n\nCluster 1\n")


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize("link", ["SINGLE", "COMPLETE", "AVERAGE", "CENTROID", "WARD"])
def test_the_tree_is_scipys(link, large, monkeypatch):
    monkeypatch.setattr(agglomerate, "WEKA_TIES_UP_TO", 0 if large else 1000)
    monkeypatch.setattr(mutual_pairs, "_LINKS_FOR_A_THREAD", 100)
    rows = cloud(1, 150 if large else 50)
    model = HierarchicalClusterer(link=link, distance=RAW).fit(numbers(rows))
    expected = linkage(rows, link.lower())
    heights = np.sqrt(2 * model.heights) if link == "WARD" else model.heights
    assert heights == pytest.approx(expected[:, 2])
    assert (np.sort(model.merges) == expected[:, :2]).all()


@given(st.integers(0, 999), st.sampled_from(["SINGLE", "COMPLETE", "AVERAGE"]))
def test_with_many_ties_each_large_table_merge_joins_a_closest_pair(seed, link):
    rows = np.random.default_rng(seed).integers(0, 2 + seed % 5, (60, 2))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(agglomerate, "WEKA_TIES_UP_TO", 0)
        model = HierarchicalClusterer(link=link, distance=RAW).fit(numbers(rows))
    apart, reduce = cdist(rows, rows), {"SINGLE": np.min, "COMPLETE": np.max}.get(link, np.mean)
    members = {row: [row] for row in range(60)}
    for (low, high), height in zip(model.pairs.tolist(), model.heights, strict=True):
        assert reduce(apart[np.ix_(members[low], members[high])]) == pytest.approx(height)
        if len(members) < 10:
            links = (reduce(apart[np.ix_(*pair)]) for pair in combinations(members.values(), 2))
            assert min(links) == pytest.approx(height)
        members[low] += members.pop(high)


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize("link", ["MEAN", "ADJCOMPLETE"])
@pytest.mark.parametrize("seed", range(3))
def test_wekas_own_links_follow_their_definitions(seed, link, large, monkeypatch):
    monkeypatch.setattr(agglomerate, "WEKA_TIES_UP_TO", 0 if large else 1000)
    rows = cloud(seed, 16)
    apart = cdist(rows, rows)

    def value(pair):
        one, other = pair
        if link == "MEAN":
            return np.mean([apart[cell] for cell in combinations(one + other, 2)])
        return apart[np.ix_(one, other)].max() - max(apart[np.ix_(c, c)].max() for c in pair)

    clusters, heights = [[row] for row in range(16)], []
    while len(clusters) > 1:
        pair = min(combinations(clusters, 2), key=value)
        heights.append(value(pair))
        clusters = [cluster for cluster in clusters if cluster not in pair] + [pair[0] + pair[1]]
    model = HierarchicalClusterer(link=link, distance=RAW).fit(numbers(rows))
    assert model.heights == pytest.approx(heights)


def test_neighbour_joining_recovers_a_trees_branches_and_is_cut():
    # Each column is a branch of the tree ((a:2, b:3):3, c:4, (d:2, e:1):2).
    paths = [[2, 0, 3, 0, 0, 0, 0], [0, 3, 3, 0, 0, 0, 0], [0, 0, 0, 4, 0, 0, 0]]
    paths += [[0, 0, 0, 0, 2, 2, 0], [0, 0, 0, 0, 2, 0, 1]]
    distance = ManhattanDistance(dont_normalize=True)
    scheme = HierarchicalClusterer(link="NEIGHBOR_JOINING", distance=distance, branch_length=True)
    model = replace(scheme, clusters=3).fit(numbers(paths))
    assert model.branches.tolist() == [[2, 3], [3, 4], [2, 2], [0.5, 0.5]]
    assert model.training_clusters(model.rows).tolist() == [0, 0, 0, 1, 2]


def test_a_centre_takes_the_commonest_label_whatever_the_order_of_labels():
    data = load_sample("CreditCardPromotion")
    labels = data.attributes[0].labels
    flipped = replace(data.attributes[0], labels=labels[::-1])
    other = data.with_column(0, flipped, len(labels) - 1 - data.columns[0])
    first, second = (HierarchicalClusterer(link="CENTROID").fit(x).heights for x in (data, other))
    assert first[:5] == pytest.approx(second[:5])


def slow_diana(apart):
    clusters, diameters = [list(range(len(apart)))], []

    def mean(row, others):
        others = [other for other in others if other != row]
        return apart[row, others].mean() if others else 0.0

    while len(clusters) < len(apart):
        rest = max(clusters, key=lambda cluster: apart[np.ix_(cluster, cluster)].max())
        diameters.append(apart[np.ix_(rest, rest)].max())
        clusters.append(splinter := [])
        while len(rest) > 1:
            gains = {row: mean(row, rest) - mean(row, splinter) for row in rest}
            if splinter and max(gains.values()) <= 0:
                break
            rest.remove(mover := max(gains, key=gains.get))
            splinter.append(mover)
    return diameters


@given(st.integers(0, 999), st.integers(1, 20))
def test_splitting_matches_the_slow_twin(seed, count):
    rows = cloud(seed, count)
    model = DivisiveClusterer(distance=RAW).fit(numbers(rows))
    assert model.heights[::-1] == pytest.approx(slow_diana(cdist(rows, rows)))


def test_the_textbook_preset_works_through_credit_five():
    data, scheme = load_sample("credit-five"), parse_scheme("TextbookAgglomerative")
    model = scheme.fit(data)
    assert model.pairs[:2].tolist() == [[0, 2], [1, 3]]
    steps = list(scheme.working(data, model, Focus()))
    text = " ".join("".join(working_text(steps)).split())
    assert "2 0.2 3 0.8 0 * 4 0.4 0.8 0.2 5 0.4 0.6 0.2 0.4" in text
    assert "(0.8 + 0.4 + 0.2) / 3 = 7/15 = 0.4667" in text
    assert [value for _, value in figures(steps[:2])] == pytest.approx([0.8, 1 / 3, 7 / 15, 7 / 15])


@pytest.mark.parametrize("link", list(agglomerate.Link)[:-1])
def test_each_step_of_the_working_is_the_models_merge(link):
    data, scheme = numbers(cloud(2, 30)), HierarchicalClusterer(link=link)
    model = scheme.fit(data)
    for merge in (0, 11, 28):
        step = next(scheme.working(data, model, Focus(step=merge + 1)))
        assert step.figures[0].value == model.heights[merge]
        assert len(step.picture.merges) == merge + 1


@given(st.integers(0, 999), st.integers(2, 8))
def test_each_cut_compares_pairs_within_and_between(seed, count):
    data = numbers(cloud(seed, 12, 4))
    model = HierarchicalClusterer(link="COMPLETE", clusters=count).fit(data)
    alike, clusters = 1 - model.space.between(data) / 2, model.cut(count)
    same, others = clusters[:, None] == clusters, ~np.eye(12, dtype=bool)
    by_cut, by_cluster = model.views(data)[1:3]
    expected = [alike[same & others].mean(), alike[~same].mean(), alike[others].mean()]
    assert [by_cut.cell(count - 1, column) for column in (2, 3, 4)] == pytest.approx(expected)
    assert by_cluster.cell(0, 3) == pytest.approx(alike[clusters == 0][:, clusters != 0].mean())


def test_new_rows_join_their_nearest_row_and_k_means_starts_from_the_cut():
    data = numbers([0, 1, 2, 10, 11, 30])
    model = HierarchicalClusterer(clusters=3).fit(data)
    assert model.predict(numbers([5, 7, 99])).tolist() == [0, 1, 2]
    k_means = parse_scheme(model.offers(data)[0].command).fit(data)
    assert k_means.predict(data).tolist() == [0, 0, 0, 1, 1, 2]


@pytest.mark.parametrize("scheme", [HierarchicalClusterer, DivisiveClusterer])
def test_a_tree_over_a_thousand_levels_deep_prints(scheme):
    model = scheme(clusters=1, print_newick=True).fit(numbers(np.zeros(1200)))
    assert model.text().count("(") == 1199


def test_too_many_rows_are_refused_and_a_damaged_tree_is_too():
    with pytest.raises(Refusal, match="up to 25000 rows"):
        HierarchicalClusterer().fit(numbers(range(MAX_ROWS + 1)))
    model = HierarchicalClusterer().fit(numbers([0, 1, 5]))
    with pytest.raises(ValueError, match="one tree"):
        replace(model, pairs=np.array([[0, 1], [1, 2]], dtype=np.int32))
