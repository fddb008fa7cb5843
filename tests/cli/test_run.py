"""`pukeko run`, as a handout's command line would have it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from algorithms.data.samples import sample_path
from workbench import system
from workbench.cli.main import main

ROOT = Path(__file__).parents[2]


@pytest.fixture
def pukeko(capsys):
    def run(line):
        assert main(["run", *line.split()]) == 0
        return " ".join(capsys.readouterr().out.split())

    return run


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", "=== Stratified cross-validation === Correctly Classified Instances 144 96 %"),
        ("-split-percentage 66", "split === Correctly Classified Instances 49 96.0784 %"),
        ("-no-cv", "training data === Correctly Classified Instances 147 98 %"),
        ("-T iris.arff", "test data === Correctly Classified Instances 147 98 %"),
        ("-T iris.arff -p 0", "1 1:Iris-setosa 1:Iris-setosa 1 "),
    ],
)
def test_wekas_general_flags(pukeko, flags, expected):
    assert expected in pukeko(f"J48 -t iris.arff {flags}")


def test_parts_of_the_output_can_be_left_out(pukeko):
    text = pukeko("J48 -t iris.arff -v -o")
    assert "pruned tree" not in text and "training data" not in text and "144" in text


def test_a_model_is_saved_and_used_again(pukeko, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pukeko("J48 -t iris.arff --filter Normalize -d model")
    assert "Correctly Classified Instances 147" in pukeko("J48 -l model -T iris.arff")


def test_help_lists_a_schemes_options(pukeko):
    text = pukeko("J48 -h")
    assert "-C NUMBER (confidenceFactor)" in text and "-split-percentage" in text


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run J48", "-t FILE"),
        ("run J48 -t nowhere.arff", "nowhere.arff"),
        ("run J48 -t cpu.arff", "Numeric"),
        ("run J48 -t iris.arff -x 1000", "1000 folds"),
        ("run Apriori -t iris.arff", "sepallength"),
        ("--frobnicate", "not a command"),
    ],
)
def test_a_failure_is_one_clear_message(capsys, line, cause):
    assert main(line.split()) == 1
    printed = capsys.readouterr()
    message, *fixes = printed.err.splitlines()
    assert printed.out == "" and cause in message and all(fix.startswith("  ") for fix in fixes)


def test_chinese_paths_and_a_narrow_console_work_without_qt(tmp_path):
    path = tmp_path / "实验 一" / "天气 数据.arff"
    path.parent.mkdir()
    text = sample_path("weather.nominal").read_text(encoding="utf-8").replace("outlook", "天气")
    path.write_text(text, encoding="utf-8")
    (path.parent / "algorithms.py").write_text("raise SystemExit('the student has one too')")
    command = [sys.executable, "-X", "importtime", ROOT / "main.py", "run", "J48", "-t", path.name]
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    run = subprocess.run(command, cwd=path.parent, env=environment, capture_output=True)
    assert run.returncode == 0 and "天气 = sunny" in run.stdout.decode()
    assert b"PySide6" not in run.stderr


LAB_SCHEMES = (
    "J48 RandomForest NaiveBayes IBk JRip PART SMO AdaBoostM1 Bagging SimpleKMeans EM Cobweb"
)
LAB = """
import sys
from workbench.cli.main import main
for scheme in sys.argv[1].split():
    for file in sys.argv[2:]:
        assert main(["run", scheme, "-t", file, *["-N", "3"] * (scheme == "EM")]) == 0
print(*sys.modules)
"""


def test_a_labs_commands_import_no_large_library():
    files = [sample_path(name) for name in ("iris", "weather.numeric")]
    command = [sys.executable, "-c", LAB, LAB_SCHEMES, *files]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, check=True)
    imported = set(run.stdout.decode().splitlines()[-1].split())
    large = {"pandas", "scipy", "sklearn", "pyarrow", "numba", "matplotlib", "PySide6"}
    assert "numpy" in imported and not imported & large


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks Qt's libraries")
def test_a_missing_system_library_is_named_with_its_package(monkeypatch, capsys):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr(system, "_loads", lambda name: "cursor" not in name)
    assert main([]) == 1
    said = capsys.readouterr().err
    assert "libxcb-cursor.so.0" in said and "sudo " in said


def test_a_loaded_model_takes_its_own_class_and_refuses_another_or_a_filter(capsys, tmp_path):
    model = str(tmp_path / "model")
    assert main(["run", "ZeroR", "-t", "weather.nominal.arff", "-c", "1", "-d", model]) == 0
    loading = ["run", "ZeroR", "-l", model, "-T", "weather.nominal.arff"]
    for own in ("1", "first", "outlook"):
        assert main([*loading, "-c", own]) == 0
    capsys.readouterr()
    for flag, value, cause in (
        ("-c", "last", "predicts outlook"),
        ("-c", "nothing", "predicts outlook"),
        ("--filter", "Normalize", "its own filters"),
    ):
        assert main([*loading, flag, value]) == 1
        printed = capsys.readouterr()
        assert printed.out == "" and cause in printed.err
