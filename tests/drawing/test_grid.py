import csv
import io
from html.parser import HTMLParser

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.views.base import Groups
from algorithms.views.table import Table
from tests.tables import random_table
from workbench.drawing.grid import Grid, tab_separated, table_html, write_csv

RULES = Table(
    "Rules",
    ("If", "Confidence", "Lift", "Kind"),
    (
        ("milk=t", "Bread=t", "beer=t", "牛奶=t"),
        np.array([0.7 + 0.2, 0.5, np.nan, 1.0]),
        (1.5, 10.0, 2.0, 0.25),
        Groups("", np.array([1, 0, -1, 0], dtype=np.int32), ("weak", "strong")),
    ),
)


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("", [0, 1, 2, 3]),
        ("BREAD", [1]),
        ("milk = t", [0]),
        ("牛奶", [3]),
        ("lift > 1.5", [1, 2]),
        ("conf>=0.9", [0, 3]),
        ("conf<0.9", [1]),
        ("weak lift<1", [3]),
        ("kind=strong", [0]),
        ("?", [2]),
        ("lift>abc", []),
    ],
)
def test_a_filter_finds_words_and_compares_columns(query, rows):
    assert Grid.of_table(RULES).select(query).tolist() == rows


def test_sorting_is_by_value_with_missing_cells_last_both_ways():
    grid = Grid.of_table(RULES)
    assert grid.select("", 0).tolist() == [2, 1, 0, 3]
    assert grid.select("", 2).tolist() == [3, 0, 2, 1]
    assert grid.select("", 1).tolist() == [1, 0, 3, 2]
    assert grid.select("", 1, descending=True).tolist() == [3, 0, 1, 2]


@given(st.integers(0, 1000), st.integers(0, 4))
def test_rows_sort_as_python_sorts_them(seed, column):
    data = random_table(seed, missing=0.2)
    values = np.nan_to_num(data.columns[column], nan=np.inf)
    expected = sorted(range(len(data)), key=values.__getitem__)
    assert Grid.of_data(data).select("", column).tolist() == expected


def test_dates_are_found_by_their_text():
    days = np.array([0, 365, 400]) * 86_400_000.0
    grid = Grid.of_data(Dataset((Attribute("when", Kind.DATE),), (days,)))
    assert grid.select("1971-02").tolist() == [2]


def test_no_exported_cell_runs_as_a_formula():
    cells = ("=1+1", "@SUM(A1)", "-2+3", " +cmd", "-1.5", 'say "a,b"\nagain', "中文")
    grid, file = Grid.of_table(Table("", ("=head",), (cells,))), io.BytesIO()
    write_csv(file, grid, range(len(cells)))
    expected = ["'=head", "'=1+1", "'@SUM(A1)", "'-2+3", "' +cmd", *cells[4:]]
    assert file.getvalue().startswith(b"\xef\xbb\xbf")
    text = file.getvalue().decode("utf-8-sig")
    assert [row[0] for row in csv.reader(io.StringIO(text))] == expected
    pasted = csv.reader(io.StringIO(tab_separated(grid, range(len(cells)))), delimiter="\t")
    assert [row[0] for row in pasted] == expected
    assert ">=1+1" not in table_html(grid, range(len(cells)), for_spreadsheet=True)


def test_markup_in_a_cell_stays_text():
    tags, texts, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), texts.append
    parser.feed(table_html(Grid.of_table(Table("", ("<i>",), (("<img src=x>&amp;",),))), [0]))
    assert tags == {"table", "thead", "tr", "th", "td"}
    assert [text for text in texts if text.strip()] == ["<i>", "<img src=x>&amp;"]


def test_a_saved_table_keeps_every_digit():
    file = io.BytesIO()
    table = Table("", ("a", "b"), (np.array([1 / 3, np.nan, -2]), (2 / 3, np.nan, "x")), decimals=2)
    write_csv(file, Grid.of_table(table), range(3))
    assert file.getvalue().decode().split()[1:] == [f"{1 / 3},{2 / 3}", "?,?", "-2,x"]
