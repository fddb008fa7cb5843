import numpy as np
import pytest

from algorithms import PukekoError, load_sample, parse_scheme
from algorithms.clusterers.compare_clusterers import adjusted_rand
from algorithms.runs.cluster import ClusterRequest


def run(line, sample):
    return ClusterRequest(scheme=parse_scheme(line), data=load_sample(sample), ignored=(-1,)).run()


def offered(result, label):
    return parse_scheme(next(each.command for each in result.offers if str(each.label) == label))


def test_the_elbow_has_wekas_errors():
    model = run("ChooseK -max 4", "iris").model
    assert model.errors[1:3] == pytest.approx([12.143688281579722, 6.998114004826762])
    assert model.cluster_count == model.chosen == 2


@pytest.mark.parametrize("inner", ["HierarchicalClusterer -- -L WARD", "FarthestFirst"])
def test_the_first_error_is_the_whole_spread(inner):
    table = load_sample("iris").with_default_class().matrix()
    scaled = table / np.ptp(table, axis=0)
    model = run(f"ChooseK -max 3 -W {inner}", "iris").model
    assert model.errors[0] == pytest.approx(150 * scaled.var(axis=0).sum())


def test_a_scheme_without_a_count_is_refused():
    with pytest.raises(PukekoError, match="number of clusters"):
        parse_scheme("ChooseK -W DBSCAN")


@pytest.mark.parametrize(
    ("sample", "right"), [("rings", [0, 1, 1]), ("blobs-with-noise", [1, 0, 1])]
)
def test_the_samples_show_where_each_scheme_fails(sample, right):
    data, panels = load_sample(sample), run("CompareClusterers", sample).views[0]
    agreement = [adjusted_rand(plot.colours.codes, data.codes(2)) for plot in panels.views]
    assert [int(each > 0.7) for each in agreement] == right


def test_agreement_is_scikit_learns():
    from sklearn.metrics import adjusted_rand_score

    first, second = np.random.default_rng(1).integers(-1, 3, (2, 50))
    assert adjusted_rand(first, second) == pytest.approx(adjusted_rand_score(first, second))


def test_rules_describe_the_clusters_on_offer():
    scheme = offered(run("SimpleKMeans", "iris"), "Describe by rules")
    result = ClusterRequest(scheme=scheme, data=load_sample("iris"), ignored=(4,)).run()
    assert "petalwidth > 0.6: cluster0 (100.0)" in result.text and "150 of the 150" in result.text


@pytest.mark.parametrize("ignored", [(), (4,), (0, 4)])
def test_the_added_column_is_the_results_clusters(ignored):
    data = load_sample("iris").with_default_class()
    result = ClusterRequest(
        scheme=parse_scheme("SimpleKMeans -N 3"), data=data, ignored=ignored
    ).run()
    added = offered(result, "Add the cluster as a column").apply(data)
    assert added.codes(5).tolist() == result.clusters.tolist() and added.class_index == 4
    assert added.attributes[5].labels[0] == "cluster0"


def test_add_cluster_labels_as_weka_does():
    added = parse_scheme("AddCluster -I 5").apply(load_sample("weather.numeric"))
    assert added.attributes[5].labels == ("cluster1", "cluster2")
    assert added.codes(5)[:9].tolist() == [0, 0, 0, 0, 0, 1, 1, 0, 0]
