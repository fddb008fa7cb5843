from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from algorithms import PukekoError, load, load_sample, parse_scheme
from algorithms.clusterers.evaluation.scores import best_classes, match_classes
from algorithms.core.java_random import JavaRandom
from algorithms.evaluation.modes import ClassesToClusters, PercentageSplit, SuppliedSet
from algorithms.runs.cluster import ClusterRequest
from workbench.cli.main import main


def run(line="SimpleKMeans -N 3", sample="iris", **more):
    return ClusterRequest(scheme=parse_scheme(line), data=load_sample(sample), **more).run()


def view(result, title):
    return next(each for each in result.views if str(each.title) == title)


@given(
    arrays(np.int64, array_shapes(min_dims=2, max_dims=2, max_side=4), elements=st.integers(0, 2))
)
def test_classes_go_to_clusters_as_an_exhaustive_search_gives_them(counts):
    def score(classes):
        taken = [(cluster, label) for cluster, label in enumerate(classes) if label >= 0]
        allowed = len({label for _, label in taken}) == len(taken) and all(counts[p] for p in taken)
        return sum(counts[pair] for pair in taken) if allowed else -1

    every = product(range(-1, counts.shape[1]), repeat=len(counts))
    assert tuple(best_classes(counts)) == max(every, key=score)


def test_many_classes_are_matched_as_well_as_scipy_does():
    from scipy.optimize import linear_sum_assignment

    counts = np.random.default_rng(0).integers(1, 50, (60, 25))
    chosen = best_classes(counts)
    best = counts[linear_sum_assignment(counts, maximize=True)].sum()
    assert counts[chosen >= 0, chosen[chosen >= 0]].sum() == best


def test_classes_to_clusters_in_wekas_words():
    result = run("SimpleKMeans -N 3", "weather.numeric", mode=ClassesToClusters(4))
    assert " 0 1 2  <-- assigned to cluster\n 4 3 2 | yes\n 3 0 2 | no\n" in result.text
    assert "Cluster 1 <-- No class" in result.text and "Ignored:\n              play" in result.text
    assert "Incorrectly clustered instances :\t8.0\t 57.1429 %" in result.text


def test_noise_is_wrong_and_a_missing_class_is_left_out():
    data = load_sample("weather.nominal").take([0, 1, 2, 3])
    data = data.with_column(4, data.attributes[4], [0, 0, 1, np.nan])
    match = match_classes(np.array([0, -1, 1, 1]), 2, data, 4)
    assert (match.errors, match.total) == (1, 3)


def test_a_numeric_class_is_refused():
    with pytest.raises(PukekoError, match="nominal class"):
        run(mode=ClassesToClusters(0))


def test_a_split_tests_the_rest_with_a_model_of_its_own():
    data, order = load_sample("iris"), JavaRandom(1).permutation(150)
    model = parse_scheme("SimpleKMeans -N 3").fit(data.take(order[:99]))
    result = run(mode=PercentageSplit(66))
    assert (
        result.evaluation.clusters.tolist() == model.assign(data.take(np.sort(order[99:]))).tolist()
    )
    assert len(result.clusters) == 150 and len(result.views[0].data) == 51


def test_a_supplied_set_is_matched_by_name():
    rows = load_sample("iris").take([0, 149]).select([3, 2, 1, 0])
    result = run(mode=SuppliedSet(rows), ignored=(4,))
    assert result.evaluation.clusters.tolist() == result.clusters[[0, 149]].tolist()


def test_the_silhouette_is_scikit_learns():
    from sklearn.metrics import silhouette_samples

    result = run("SimpleKMeans -N 12 -A ManhattanDistance", "glass", ignored=(9,))
    table = load_sample("glass").with_default_class().matrix()
    widths = silhouette_samples(table / np.ptp(table, axis=0), result.clusters, metric="manhattan")
    assert np.sort(view(result, "Silhouette").layers[0].lengths) == pytest.approx(np.sort(widths))


def test_profiles_have_wekas_centres():
    profiles = view(run(ignored=(4,)), "Profiles")
    assert [profiles.cell_text(1, i) for i in range(5)] == [
        "sepallength",
        "5.8433",
        "5.8885",
        "5.006",
        "6.8462",
    ]
    assert profiles.cell(5, 3) == "Iris-setosa (100%)"


def test_a_saved_model_labels_new_rows_from_the_command_line(tmp_path, capsys):
    model, labelled = str(tmp_path / "k.pukeko-model"), tmp_path / "rows.csv"
    training = ["-t", "iris.arff", "--filter", "Standardize", "-c", "last", "-d", model]
    assert main(["run", "SimpleKMeans", "-N", "3", *training]) == 0
    assert "Incorrectly clustered instances :\t17.0" in capsys.readouterr().out
    assert (
        main(["run", "SimpleKMeans", "-l", model, "-T", "iris.arff", "--labelled", str(labelled)])
        == 0
    )
    assert sorted(np.bincount(load(labelled).codes(5))) == [39, 50, 61]
