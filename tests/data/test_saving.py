import csv
from dataclasses import replace

import arff
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import load_workbook

from algorithms.core.messages import PukekoError
from algorithms.data import row_writer
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.loading import load
from algorithms.data.reading import Layout, Quoting, ReadChoices
from algorithms.data.samples import load_sample
from algorithms.data.saving import save
from algorithms.data.tables.cells import MISSING
from tests.data.cells import cells_of, kinds_of

AWKWARD = "ab ,;|'\"\\%{}?=+-@#\t\n<>&中，1."
ANY_TEXT = st.text(AWKWARD + "\r\0\x1f\xa0\u3000\ufeff", max_size=6) | st.text(max_size=4)
# Blanks at the ends, and the marks for a missing value, are not a cell's own.
CELL_TEXT = st.text(AWKWARD, max_size=6).filter(lambda t: t == t.strip() and t not in MISSING)
DATES = st.integers(-30_000_000_000_000, 250_000_000_000_000) | st.sampled_from([0, 86_400_000])


@st.composite
def datasets(draw, texts, kinds=tuple(Kind), weighted=False):
    rows = draw(st.integers(0, 5))
    attributes, columns = [], []
    for name in draw(st.lists(texts, min_size=1, max_size=4, unique=True)):
        kind, labels = draw(st.sampled_from(kinds)), ()
        cells = DATES if kind is Kind.DATE else st.floats(allow_nan=False)
        if kind in (Kind.NOMINAL, Kind.STRING):
            labels = tuple(draw(st.lists(texts, min_size=1, max_size=3, unique=True)))
            cells = st.integers(0, len(labels) - 1)
        attributes.append(Attribute(name, kind, labels))
        columns.append(draw(st.lists(cells | st.just(np.nan), min_size=rows, max_size=rows)))
    weights = st.sampled_from([1, 1, 0, 0.1, 1e-9] if weighted else [1])
    weights = draw(st.lists(weights, min_size=rows, max_size=rows))
    return Dataset(attributes, columns, np.array(weights, dtype=float), sparse=draw(st.booleans()))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("saved")


@pytest.mark.parametrize("suffix", [".arff", ".arff.gz"])
@given(data=datasets(ANY_TEXT, weighted=True), relation=ANY_TEXT)
def test_arff_holds_everything(folder, suffix, data, relation):
    save(replace(data, relation=relation), folder / f"a{suffix}")
    again = load(folder / f"a{suffix}")
    assert (cells_of(again), kinds_of(again)) == (cells_of(data), kinds_of(data))
    assert (again.relation, again.weights.tolist()) == (relation, data.weights.tolist())
    assert [a for a in again.attributes if a.is_nominal] == [
        a for a in data.attributes if a.is_nominal
    ]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
@given(data=datasets(CELL_TEXT))
def test_a_plain_table_holds_every_cell(folder, suffix, data):
    save(data, folder / f"a{suffix}")
    types = tuple((attribute.name, attribute.kind) for attribute in data.attributes)
    separator = {".csv": ",", ".tsv": "\t"}.get(suffix)
    told = ReadChoices(separator=separator, skip=0, header=True, layout=Layout.TABLE, types=types)
    told = replace(told, quoting=Quoting.DOUBLE)
    assert cells_of(load(folder / f"a{suffix}", told)) == cells_of(data)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("name", ["labor", "vote", "weather.numeric", "baskets-nine", "glass"])
def test_samples_come_back_without_being_told_how(folder, name, suffix):
    save(load_sample(name), folder / f"a{suffix}")
    assert cells_of(load(folder / f"a{suffix}")) == cells_of(load_sample(name))


@given(
    data=datasets(st.text("ab ,'\"\\%{}?中", min_size=1, max_size=5), (Kind.NUMERIC, Kind.NOMINAL))
)
def test_liac_arff_reads_our_cells(folder, data):
    # It misreads some quoted names.
    named = [replace(each, name=f"a{at}") for at, each in enumerate(data.attributes)]
    save(replace(data, attributes=named), folder / "a.arff")
    rows = arff.loads((folder / "a.arff").read_text("utf-8"))["data"]
    assert rows == [list(row) for row in zip(*cells_of(data).values(), strict=True)]


def test_pandas_reads_every_digit_across_blocks(folder, monkeypatch):
    monkeypatch.setattr(row_writer, "_BLOCK_CELLS", 1)
    dice = np.random.default_rng(0)
    values = dice.normal(size=1_000) * 10.0 ** dice.integers(-20, 20, size=1_000)
    save(Dataset((Attribute("x"),), (values,)), folder / "a.csv")
    assert pd.read_csv(folder / "a.csv")["x"].tolist() == list(values)


def test_no_cell_runs_as_a_formula_and_excel_is_told_the_encoding(folder):
    labels = ["=1+1", "@SUM(A1)", "-2+3", "+", "-5", "中文", "<r><t>x</t></r>"]
    data = Dataset((Attribute.nominal("=name", labels),), (np.arange(7.0),))
    save(data, folder / "a.csv")
    text = (folder / "a.csv").read_text("utf-8")
    assert text[0] == "\ufeff"
    written = [cell for [cell] in csv.reader(text[1:].splitlines())]
    assert written == ["'=name", "'=1+1", "'@SUM(A1)", "'-2+3", *labels[3:]]
    save(data, folder / "a.xlsx")
    sheet = load_workbook(folder / "a.xlsx").get_sheet_by_index(0, load_merged_cells=False)
    assert [cell for [cell] in sheet.to_python()] == ["=name", *labels]


def test_lost_weights_are_reported(folder):
    data = load_sample("weather.numeric").with_weights(np.full(14, 2.0))
    assert "weights" in str(save(data, folder / "a.csv")[0])
    assert save(data, folder / "a.arff") == ()


@pytest.mark.parametrize("name", ["a.arff", "a.csv", "a.xlsx", "a.doc"])
def test_a_failed_save_leaves_the_old_file(tmp_path, name):
    (tmp_path / name).write_text("old")
    with pytest.raises(PukekoError):
        save(Dataset((Attribute("d", Kind.DATE),), (np.array([1e18]),)), tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
