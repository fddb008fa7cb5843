"""The scheme that the contributor's guide builds gets everything through its entry point."""

import os
import subprocess
import sys
import tomllib

from sklearn.neighbors import NearestCentroid

from algorithms import load_sample
from tests.project.test_manual import ROOT, blocks

FORM = """
from PySide6.QtWidgets import QApplication
from algorithms.schemes.help import search
from workbench.widgets.schemes.bar import SchemeBar
from workbench.widgets.schemes.form import OptionForm

application, bar = QApplication([]), SchemeBar("classifier", tuple)
bar.set_line(search("classifier", "class whose mean")[0].name)
bar.open_form()
print(list(bar.findChild(OptionForm).editors))
"""


def test_an_installed_add_on_has_its_command_line_help_saving_and_form(tmp_path):
    guide = ROOT / "docs/contributing.md"
    (tmp_path / "nearest_mean.py").write_text(blocks(guide, "python")[0])
    ((group, points),) = tomllib.loads(blocks(guide, "toml")[0])["project"]["entry-points"].items()
    (record := tmp_path / "nearest_mean-1.dist-info").mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: nearest-mean\nVersion: 1\n")
    (record / "entry_points.txt").write_text(f"[{group}]\nnearest_mean = {points['nearest_mean']}")
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])}

    def python(*words):
        command = [sys.executable, *words]
        run = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
        assert run.returncode == 0, run.stderr
        return " ".join(run.stdout.split())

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
