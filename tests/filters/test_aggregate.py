import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.core.messages import PukekoError
from algorithms.schemes.command_line import parse_scheme
from tests.filters.making import cells, run, table, with_days
from tests.tables import random_table

DAYS = ["1969-12-31", "2024-01-31T23:59", "2024-02-01", "2024-02-04", "2024-04-01"]
SALES = with_days(table(sold=[1, 2, 4, 8, 16]), "day", DAYS)
CITIES = table(city=["Hangzhou", "Ningbo", "Beijing", "Tokyo", "Atlantis", None])
WORLD = (
    "Asia > China > Zhejiang > Hangzhou, Ningbo; China > Beijing > Beijing; Asia > Japan > Tokyo"
)


@pytest.mark.parametrize(
    ("period", "starts", "sums"),
    [
        ("day", "1969-12-31 2024-01-31 2024-02-01 2024-02-04 2024-04-01", [1, 2, 4, 8, 16]),
        ("week", "1969-12-29 2024-01-29 2024-04-01", [1, 14, 16]),
        ("month", "1969-12-01 2024-01-01 2024-02-01 2024-04-01", [1, 2, 12, 16]),
        ("quarter", "1969-10-01 2024-01-01 2024-04-01", [1, 14, 16]),
        ("year", "1969-01-01 2024-01-01", [1, 30]),
    ],
)
def test_days_add_up_to_periods(period, starts, sums):
    after = run(f"Aggregate -G day -P {period} -F sum", SALES)
    assert (cells(after, "day"), cells(after, "sold")) == (starts.split(), sums)


@given(st.integers(0, 1000))
def test_groups_have_the_figures_that_pandas_finds(seed):
    data = random_table(seed, missing=0.25)
    figures = {"mean": "mean", "median": "median", "min": "min", "max": "max", "deviation": "std"}
    after = run("Aggregate -G 3,4 -F " + " -F ".join(figures), data)
    groups = pd.DataFrame(data.matrix(range(5))).groupby([2, 3], dropna=False)
    assert cells(after, "count") == groups.size().tolist()
    for ours, theirs in figures.items():
        np.testing.assert_allclose(
            after.columns[after.index_of(f"x0_{ours}")], groups[0].agg(theirs), atol=1e-12
        )
    assert after.target.tolist() == groups[4].agg(lambda labels: labels.mode()[0]).tolist()


@given(st.integers(0, 1000))
def test_a_weighted_row_counts_as_so_many_copies(seed):
    data = random_table(seed, missing=0.25)
    copies = np.random.default_rng(seed).integers(1, 4, len(data))
    line = "Aggregate -G 3 -F mean -F sum -F median -F deviation"
    weighted = run(line, data.with_weights(copies.astype(float)))
    repeated = run(line, data.take(np.arange(len(data), dtype=np.int32).repeat(copies)))
    np.testing.assert_allclose(weighted.columns, repeated.columns, atol=1e-12)


def test_each_group_of_a_test_set_counts_once():
    fitted = parse_scheme("Aggregate -G day -P year -F sum").fit(SALES)
    rows = fitted.apply(SALES)
    assert (cells(rows, "sold"), rows.weights.sum()) == ([1, 30, 30, 30, 30], 2)
    assert cells(fitted.second_batch(SALES), "sold") == [1, 30]


@pytest.mark.parametrize(
    ("levels", "concepts"),
    [(1, "Zhejiang Zhejiang Beijing Japan"), (2, "China China China Asia"), (9, "Asia " * 4)],
)
def test_labels_climb_the_hierarchy(levels, concepts):
    after = run(f'Generalize -H "{WORLD}" -L {levels}', CITIES)
    assert cells(after, 0) == [*concepts.split(), "Atlantis", None]


def test_a_hierarchy_can_come_from_a_chinese_spreadsheet(tmp_path):
    path = tmp_path / "地区.csv"
    path.write_bytes(
        "省份,城市\r\n浙江省,杭州市\r\n浙江省,宁波市\r\n江苏省,南京市\r\n".encode("gbk")
    )
    after = run(f'Generalize -F "{path.as_posix()}"', table(city=["宁波市", "南京市"]))
    assert cells(after, 0) == ["浙江省", "江苏省"]


def test_the_hierarchy_is_drawn_with_its_rows():
    tree = parse_scheme(f'Generalize -H "{WORLD}"').fit(CITIES).views(CITIES)[0]
    counts = dict(zip(tree.labels, tree.counts[:, 0], strict=True))
    assert (counts["city"], counts["Asia"], counts["Zhejiang"]) == (5, 4, 2)


@pytest.mark.parametrize(
    "hierarchy", ["Hangzhou > Zhejiang", "A > Tokyo; B > Tokyo", "a > b; b > a"]
)
def test_a_hierarchy_that_is_upside_down_or_unclear_is_refused(hierarchy):
    with pytest.raises(PukekoError):
        run(f'Generalize -H "{hierarchy}"', CITIES)


def test_two_spellings_of_a_concept_are_one():
    after = run('Generalize -H "Zhejiang > Hangzhou; ZHEJIANG > Ningbo"', CITIES)
    assert cells(after, 0)[:2] == ["Zhejiang", "Zhejiang"]
