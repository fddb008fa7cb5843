"""Files saved in each released format still open, whole. Never remake the ones in `saved`."""

import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

from algorithms import Focus, load, load_model, load_sample, save_model, to_frame
from algorithms.schemes.scheme import UnknownScheme, Unread
from algorithms.storage.archive import VERSION
from workbench.workspace.saving import load_workspace

SAVED = Path(__file__).parent / "saved"
every_version = pytest.mark.parametrize("version", range(1, VERSION + 1))


def opened(version, name):
    workspace = load_workspace(SAVED / f"version-{version}" / f"{name}.pukeko")[0]
    steps = [step for table in workspace.tables for step in table.steps]
    results = [run.result for run in workspace.runs]
    parts = [(s.scheme, s.fitted) for s in steps] + [(r.request.scheme, r.model) for r in results]
    assert [p for p in parts if isinstance(p[0], UnknownScheme) or isinstance(p[1], Unread)] == []
    return workspace


@every_version
def test_a_model_still_labels_raw_rows(version):
    model = load_model(SAVED / f"version-{version}/iris.pukeko-model")  # Normalize, then J48
    assert model.evaluate(load_sample("iris")).correct == 147


@every_version
def test_a_model_of_every_scheme_labels_its_table_as_it_did(version, tmp_path):
    shutil.unpack_archive(SAVED / f"version-{version}/models.zip", tmp_path)
    paths = sorted(tmp_path.glob("*.pukeko-model"))
    assert len(paths) >= 98
    for path in paths:
        got = to_frame(load_model(path).label(load(path.with_suffix(".arff"))))
        wanted = to_frame(load(path.with_suffix(".labelled.arff")))
        pd.testing.assert_frame_equal(got, wanted, check_categorical=False, obj=path.stem)


@every_version
def test_a_workspace_keeps_its_history_results_and_notes(version):
    workspace = opened(version, "lab")
    table = workspace.table
    assert [step.scheme.name for step in table.steps] == ["Discretize", "Remove"]
    assert (table.done, len(table.data), workspace.notes) == (1, 14, "实验一")
    assert {run.tab for run in workspace.runs} == {"classify", "cluster", "associate", "select"}
    for run in workspace.runs:
        result = run.result
        assert str(result.request.run().headline)[:8] == str(result.headline)[:8]
        assert list(result.request.working(result, Focus()))


@pytest.mark.parametrize("name", ["everything", "other-modes"])
@every_version
def test_every_saved_model_and_filter_still_does_its_work(version, name):
    workspace = opened(version, name)
    for step in (step for table in workspace.tables for step in table.steps):
        again = step.fitted.transform_training(step.before)
        pd.testing.assert_frame_equal(to_frame(again), to_frame(step.after), obj=step.scheme.name)
        step.fitted.views(step.before)
    for result in (run.result for run in workspace.runs):
        figures = set(re.findall(r"\d+\.\d+", result.model.text()))
        assert figures <= set(re.findall(r"\d+\.\d+", result.text)), result.request.title
        list(result.request.working(result, Focus()))


@every_version
def test_the_workspace_of_every_scheme_is_whole(version):
    workspace = opened(version, "everything")
    wanted = json.loads((SAVED / "version-1/everything.json").read_text("utf-8"))
    tables = [(t.source.name, len(t.data), len(t.steps)) for t in workspace.tables]
    assert tables == [(t["name"], t["rows"], t["steps"]) for t in wanted["tables"]]
    results = [(str(run.result.headline), run.note) for run in workspace.runs]
    assert results == [(r["headline"], r["note"]) for r in wanted["results"]]


@every_version
def test_a_model_of_dates_without_a_year_still_labels_its_table(version, tmp_path):
    # Normalize, then J48, which fits every row. Version 1 counted such dates from 1900.
    model = load_model(SAVED / f"version-{version}/yearless.pukeko-model")
    save_model(model, tmp_path / "again")
    data = load(SAVED / "version-1/yearless.arff")
    for each in (model, load_model(tmp_path / "again")):
        assert list(each.predict(data)) == ["no"] * 4 + ["yes"] * 6


def test_sparse_tables_identifiers_answers_and_settings_are_kept():
    workspace = opened(2, "sparse")  # version 1 had none of them
    data, result = workspace.table.data, workspace.runs[0].result
    assert not isinstance(data.columns, tuple)
    assert [data.names[column] for column in data.identifiers] == ["序号"]
    assert result.request.run().headline == result.headline
    assert workspace.answers == {"k": {"0": "9/14"}}
    assert workspace.settings["classify"].show_predictions
