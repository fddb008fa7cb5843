import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans

from algorithms.combined.discretize_by_k_means import DiscretizeByKMeans
from algorithms.core import kernels
from algorithms.core.messages import PukekoError
from algorithms.data.samples import load_sample
from algorithms.filters.discretize.bins import bins_of
from algorithms.filters.discretize.supervised import SupervisedDiscretize
from algorithms.schemes.command_line import parse_scheme
from algorithms.stats.describe import KnownValues
from tests.filters.making import cells, run, table, with_days, worked
from tests.tables import random_table


@pytest.mark.parametrize(
    ("line", "sample", "name", "labels"),
    [
        ("Discretize -B 3", "weather.numeric", "temperature", "(-inf-71] (71-78] (78-inf)"),
        ("Discretize -F -B 3", "iris", "sepallength", "(-inf-5.45] (5.45-6.25] (6.25-inf)"),
        ("Discretize -F -B 3", "iris", "sepalwidth", "(-inf-2.85] (2.85-3.15] (3.15-inf)"),
        (
            "Discretize -F -M 5",
            "weather.numeric",
            "temperature",
            "(-inf-70.5] (70.5-77.5] (77.5-inf)",
        ),
        ("Discretize -B 2 -Y", "iris", "petalwidth", "B1of2 B2of2"),
        ("SupervisedDiscretize", "iris", "petallength", "(-inf-2.45] (2.45-4.75] (4.75-inf)"),
        ("SupervisedDiscretize", "diabetes", "pres", "All"),
        ("SupervisedDiscretize -K", "diabetes", "preg", "(-inf-6.5] (6.5-inf)"),
    ],
)
def test_labels_are_wekas(line, sample, name, labels):
    after = run(line, load_sample(sample))
    expected = tuple(f"'{label}'" for label in labels.split())
    assert after.attributes[after.index_of(name)].labels == expected


def test_the_short_name_is_the_unsupervised_filter():
    assert parse_scheme("Discretize").name == "Discretize"
    assert parse_scheme("weka.filters.supervised.attribute.Discretize") == SupervisedDiscretize()


def test_a_test_set_gets_the_training_bins():
    fitted = parse_scheme("Discretize -B 2 -Y").fit(table(x=[0, 10]))
    after = fitted.apply(table(x=[-50, 5, 5.1, 99, None]))
    assert cells(after, 0) == ["'B1of2'", "'B1of2'", "'B2of2'", "'B2of2'", None]


def test_close_cuts_get_more_decimals_and_not_one_label():
    after = run("Discretize -B 4", table(x=[0, 4e-8]))
    assert after.attributes[0].labels[1] == "'(0.00000001-0.00000002]'"


def test_binary_bins_ask_one_question_for_each_cut():
    after = run("Discretize -B 3 -D", table(x=[0, 4, 9]))
    assert after.names == ("x_1", "x_2")
    assert after.matrix().tolist() == [[0, 0], [1, 0], [1, 1]]


def test_the_bins_that_are_found_span_the_whole_range():
    data = table(x=[0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 9.9, 10])
    assert run("Discretize -O", data).attributes[0].labels == ("'(-inf-5]'", "'(5-inf)'")


@given(st.integers(0, 1000), st.sampled_from([0, 3, 150]))
def test_a_bin_is_the_number_of_cuts_below(seed, count):
    random = np.random.default_rng(seed)
    cuts, values = (
        np.sort(random.permutation(200)[:count]) * 1.0,
        random.integers(200, size=50) * 1.0,
    )
    assert bins_of(values, cuts).tolist() == [sum(cuts < value) for value in values]


def _entropy(pairs):
    shares = [count / len(pairs) for count in Counter(label for _, label in pairs).values()]
    return -sum(share * math.log2(share) for share in shares)


def _slow_cuts(pairs):
    def left_after(i):
        return (i * _entropy(pairs[:i]) + (len(pairs) - i) * _entropy(pairs[i:])) / len(pairs)

    places = [i for i in range(1, len(pairs)) if pairs[i - 1][0] < pairs[i][0]]
    if not places:
        return []
    best = min(places, key=lambda i: round(left_after(i), 12))
    parts = pairs, pairs[:best], pairs[best:]
    k, k1, k2 = (len({label for _, label in part}) for part in parts)
    h, h1, h2 = map(_entropy, parts)
    cost = math.log2(len(pairs) - 1) + math.log2(3**k - 2) - k * h + k1 * h1 + k2 * h2
    if h - left_after(best) <= max(cost / len(pairs), 1e-12):
        return []
    cut = (pairs[best - 1][0] + pairs[best][0]) / 2
    return [*_slow_cuts(parts[1]), cut, *_slow_cuts(parts[2])]


@given(st.integers(0, 1000))
def test_mdl_cuts_are_those_of_the_plain_recursion(seed):
    data = random_table(seed, rows=80, missing=0.1)
    pairs = sorted(
        pair for pair in zip(data.columns[0], data.target, strict=True) if pair[0] == pair[0]
    )
    assert SupervisedDiscretize().cuts(data, 0).tolist() == _slow_cuts(pairs)


def test_rows_without_a_class_do_not_count_as_the_first_class():
    data = table(x=range(30), c=["a"] * 10 + ["b"] * 10 + [None] * 10).with_class("c")
    assert SupervisedDiscretize().cuts(data, 0).tolist() == [9.5]


def test_compiled_cuts_equal_plain_ones():
    data, labels = random_table(3, rows=300, weighted=True, missing=0.1), {}
    for way in ("plain", "compiled"):
        with kernels.forced(way):
            labels[way] = [
                run(x, data).attributes for x in ("Discretize -F", "SupervisedDiscretize")
            ]
    assert labels["plain"] == labels["compiled"]


def test_the_working_has_the_courses_gains():
    text = worked("SupervisedDiscretize", load_sample("split-choice"))
    for figure in ("0.9403", "82.5", "0.838", "0.1022", "0.0477", "0.0453", "0.0903", "0.0251"):
        assert figure in text


def test_the_working_has_the_width_and_each_cut():
    text = worked("Discretize -B 3 -R 2", load_sample("weather.numeric"))
    assert "width = (85 − 64)/3 = 7" in text
    assert "cut 2 = 64 + 2 × 7 = 78" in text


def test_typed_cuts_take_names_and_either_side():
    marks = table(mark=[59, 60, 85, None])
    named = "DiscretizeByCuts -P 60，85 -N fail,pass,good"
    assert cells(run(named, marks), 0) == ["fail", "fail", "pass", None]
    assert cells(run(f"{named} -U", marks), 0) == ["fail", "pass", "good", None]
    assert cells(run("DiscretizeByCuts -P 60 -U", marks), 0)[:2] == ["'(-inf-60)'", "'[60-inf)'"]


@pytest.mark.parametrize("options", ["-P 5,3", "-P 1,x", "-P 1 -N a,b,c", "-P 1 -N a,a"])
def test_bad_typed_cuts_are_refused(options):
    with pytest.raises(PukekoError):
        run(f"DiscretizeByCuts {options}", table(x=[1]))


def test_k_means_cuts_in_the_gaps():
    data = table(x=[1, 2, 3, 3, 3, 3, 10, 11, 30, 32])
    assert run("DiscretizeByKMeans", data).columns[0].tolist() == [0] * 6 + [1] * 2 + [2] * 2


def test_k_means_on_many_distinct_values_finds_scikit_learns_centres():
    random = np.random.default_rng(0)
    values = random.normal(size=9_000) + random.choice([0, 5, 12], 9_000)
    expected = KMeans(3, n_init=1, random_state=0, tol=0).fit(values[:, None]).cluster_centers_
    with kernels.forced("plain"):
        centres = DiscretizeByKMeans().centres(KnownValues(values))
    assert centres == pytest.approx(np.sort(expected[:, 0]), abs=0.01)


def test_typed_cuts_find_the_numbers_or_the_dates_that_they_are_for():
    data = with_days(table(mark=[59, 61]), "day", ["2021-12-31", "2022-01-02"])
    by_mark, by_day = (run(f"DiscretizeByCuts -P {cut}", data) for cut in ("60", "2022-01-01"))
    assert by_mark.attributes[0].is_nominal and by_mark.attributes[1] == data.attributes[1]
    assert cells(by_day, "mark") == [59, 61]
    assert cells(by_day, "day") == ["(-inf, 2022-01-01]", "(2022-01-01, inf)"]
