"""The schemes that the contributor's guide builds get everything through an entry point."""

import os
import subprocess
import sys
import tomllib

import numpy as np
from sklearn.neighbors import NearestCentroid

from algorithms import load_sample
from algorithms.schemes.scheme import Unread
from tests.project.test_manual import ROOT, blocks
from workbench.workspace.saving import load_workspace

FORM = """
from PySide6.QtWidgets import QApplication
from algorithms.schemes.choosing import search
from workbench.widgets.schemes.bar import SchemeBar
from workbench.widgets.schemes.form import OptionForm

application, bar = QApplication([]), SchemeBar("classifier", tuple)
bar.set_line(search("classifier", "class whose mean").schemes[0].name)
bar.open_form()
print(list(bar.findChild(OptionForm).editors))
"""

MATHS = [np.nan if i == 5 else 40 + i * 17 % 60 for i in range(24)]
MESSY = "Marks, term 1\n\nID;姓名;maths;art;passed\n" + "".join(
    f"{2400 + i};Student {i};{MATHS[i]};{i},5;{'yes' if i % 3 else 'no'}\n" for i in range(24)
).replace("nan", "N/A")

SAVE = """
from pathlib import Path
from algorithms import ByTotal, load, prepare, request_for
from workbench.workspace.document import DataHistory, Run, TableSource, Workspace
from workbench.workspace.saving import save_workspace

source = TableSource(load("marks.csv"), "marks")
data, steps = prepare(source.data, ["Cap", "ReplaceMissingValues"])
result = request_for(ByTotal(), data, history=steps, ignored=(4,)).run()
run = Run(1, "cluster", result, source, "2025-01-01T09:00:00", note="two halves")
save_workspace(Workspace((DataHistory(source, steps, 2),), (run,)), Path("lab.pukeko"))
"""


def python_with(module, block, folder):
    """Install a block of the guide in a folder, and return a way to run Python there."""
    guide = ROOT / "docs/contributing.md"
    (folder / f"{module}.py").write_text(blocks(guide, "python")[block], "utf-8")
    ((group, points),) = tomllib.loads(blocks(guide, "toml")[0])["project"]["entry-points"].items()
    point = f"nearest_mean = {points['nearest_mean']}".replace("nearest_mean", module)
    (record := folder / f"{module}-1.dist-info").mkdir()
    (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1\n")
    (record / "entry_points.txt").write_text(f"[{group}]\n{point}")
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(folder), str(ROOT)])}

    def python(*words):
        command = [sys.executable, "-X", "utf8", *words]
        run = subprocess.run(
            command, env=environment, cwd=folder, capture_output=True, encoding="utf-8"
        )
        assert run.returncode == 0, run.stderr
        return " ".join(run.stdout.split())

    return python


def test_a_workspace_opens_where_its_add_on_is_not_installed(tmp_path):
    (tmp_path / "marks.csv").write_text(MESSY, encoding="utf-8")
    python_with("extras", 1, tmp_path)("-c", SAVE)

    workspace, _stamp = load_workspace(tmp_path / "lab.pukeko")
    capped = np.minimum(MATHS, np.nanpercentile(MATHS, 90))
    assert [step.scheme.name for step in workspace.table.steps] == ["Cap", "ReplaceMissingValues"]
    np.testing.assert_allclose(
        workspace.table.data.columns[2], np.nan_to_num(capped, nan=np.nanmean(capped))
    )
    (run,) = workspace.runs
    assert isinstance(run.result.model, Unread) and run.note == "two halves"
    assert "Cluster 1 has the totals above" in run.result.text


def test_an_installed_add_on_has_its_command_line_help_saving_and_form(tmp_path):
    python = python_with("nearest_mean", 0, tmp_path)

    def pukeko(line):
        return python(ROOT / "main.py", "run", "NearestMean", *line.split())

    iris = load_sample("iris").with_default_class()
    right = round(
        150 * NearestCentroid().fit(iris.matrix(), iris.target).score(iris.matrix(), iris.target)
    )
    assert "-P NUMBER (power)" in pukeko("-h")
    assert "Stratified cross-validation" in pukeko("-t iris.arff -d model")
    assert f"Correctly Classified Instances {right} " in pukeko("-l model -T iris.arff")
    assert python("-c", FORM) == "['power']"
