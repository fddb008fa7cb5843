import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.core import kernels
from algorithms.core.messages import PukekoError
from algorithms.data.samples import load_sample
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.command_line import parse_scheme
from tests.filters.making import cells, lines_of, run, table
from tests.tables import random_table

GAPPY = table(x=[1, 5, None, 9], n=["a", "b", "a", None])


@pytest.mark.parametrize(
    ("line", "temperatures"),
    [
        ("Randomize -S 3", "75 72 68 75 65 80 70 72 85 69 83 64 71 81"),
        ("Resample -S 3 -Z 60", "81 81 64 72 85 69 65 75"),
        ("Resample -Z 50 -no-replacement", "83 75 68 69 72 85 72"),
        ("Resample -Z 50 -no-replacement -V", "81 80 71 70 75 65 64"),
        ("SupervisedResample -B 1 -S 3", "75 68 75 72 75 83 64 71 71 80 85 65 65 71"),
        ("RemovePercentage -P 30", "68 65 64 72 69 75 75 72 81 71"),
    ],
)
def test_the_rows_are_wekas_and_a_test_set_keeps_all_of_its_own(line, temperatures):
    weather = load_sample("weather.numeric")
    assert cells(run(line, weather), "temperature") == list(map(float, temperatures.split()))
    assert cells(parse_scheme(line).fit(weather).apply(weather), 1) == cells(weather, 1)


def test_a_compiled_draw_equals_a_plain_one():
    scheme, data = parse_scheme("Resample -Z 40 -no-replacement"), table(x=range(100))
    with kernels.forced("plain"):
        plain = scheme.rows(data)
    with kernels.forced("compiled"):
        assert scheme.rows(data).tolist() == plain.tolist()


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("RemoveWithValues -C 1 -S 5", [5, None, 9]),
        ("RemoveWithValues -C 1 -S 5 -V", [1, None]),
        ("RemoveWithValues -C 1 -S 5 -V -M", [1]),
        ("RemoveWithValues -L 1", [5, 9]),
        ("RemoveWithValues -L a -H -M", [5]),
        ("RemoveIncompleteRows", [1, 5]),
        ("RemoveIncompleteRows -R 2", [1, 5, None]),
        ("RemoveIncompleteRows -M 1", [1, 5, None, 9]),
        ("SubsetByExpression -E \"x > 2 and n = 'b'\"", [5]),
        ('SubsetByExpression -E "not (ATT1 > 2)"', [1, None]),
    ],
)
def test_rows_are_chosen_by_a_condition(line, kept):
    assert cells(run(line, GAPPY), "x") == kept


def test_removed_labels_can_leave_the_header():
    assert run("RemoveWithValues -L 1 -H", GAPPY).attributes[1].labels == ("b",)


def test_the_report_counts_each_class_and_lists_what_went():
    data = GAPPY.with_class("n")
    counts, removed = parse_scheme("RemoveIncompleteRows").fit(data).views(data)
    assert [line[1:] for line in lines_of(counts)] == [[2, 1], [1, 1], [4, 2]]
    assert cells(removed.data, "x") == [None, 9]


def test_filters_that_copy_rows_or_read_the_class_say_so():
    flattering = ["Resample", "SupervisedResample", "SMOTE", "SupervisedDiscretize", "TFIDF"]
    assert all(parse_scheme(line).leaks_target for line in [*flattering, "MultiFilter -F SMOTE"])
    assert not any(parse_scheme(x).leaks_target for x in ("Resample -no-replacement", "Normalize"))


def test_an_enormous_sample_is_refused_before_it_is_drawn():
    with pytest.raises(PukekoError, match="limit"):
        run("Resample -Z 1000000", table(x=range(100_000)))


@given(st.integers(0, 1000), st.sampled_from([50, 100, 250]))
def test_smote_rows_lie_between_a_rare_row_and_its_nearest_neighbour(seed, percent):
    random = np.random.default_rng(seed)
    data = table(x=random.random(30), y=random.random(30), c=["common"] * 22 + ["rare"] * 8)
    after = run(f"SMOTE -K 1 -P {percent} -S {seed}", data)
    assert cells(after, "c")[30:] == ["rare"] * (8 * percent // 100)
    assert np.array_equal(after.matrix()[:30], data.matrix([0, 1]))
    rare = data.matrix([0, 1])[22:]
    scaled = rare / np.ptp(rare, axis=0)
    partners = rare[np.linalg.norm(scaled[:, None] - scaled, axis=2).argsort()[:, 1]]
    for point in after.matrix()[30:]:
        legs = np.linalg.norm(rare - point, axis=1) + np.linalg.norm(partners - point, axis=1)
        assert np.isclose(legs, np.linalg.norm(rare - partners, axis=1)).any()


def test_smote_votes_on_labels_and_adds_nothing_to_a_test_set():
    data = table(x=range(9), n=list("qqqqqppqp"), c=list("aaaaabbbb"))
    assert cells(run("SMOTE", data), "n")[9:] == ["p"] * 4
    assert len(parse_scheme("SMOTE").fit(data).apply(data)) == 9


def test_smote_needs_two_rows_of_the_class():
    with pytest.raises(Refusal, match="b has 1"):
        run("SMOTE", table(x=[1, 2, 3], c=["a", "a", "b"]))


@given(st.integers(0, 1000))
def test_duplicates_go_as_from_a_set(seed):
    data = random_table(seed, numeric=0, missing=0.2, labels=2)
    rows = list(zip(*(cells(data, name) for name in data.names), strict=True))
    after = run("RemoveDuplicates", data)
    assert list(zip(*(cells(after, x) for x in data.names), strict=True)) == list(
        dict.fromkeys(rows)
    )
