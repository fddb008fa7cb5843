"""A copied command or script makes the result again."""

import re
import shlex
import shutil
import subprocess
import sys
import typing
from enum import EnumType
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import algorithms
from algorithms import Experiment, PukekoError, applied, load, parse_scheme, run_experiment
from algorithms.data.reading import ReadChoices
from algorithms.data.samples import sample_path
from algorithms.evaluation.modes import (
    ClassesToClusters,
    CrossValidation,
    PercentageSplit,
    SuppliedSet,
)
from algorithms.experiments.request import AnalyseRequest
from algorithms.filters.edits import AddRows
from algorithms.runs.requests import request_for
from algorithms.schemes.command_line import join_line
from workbench.cli.main import main
from workbench.commands.quoting import shell_line, unescaped
from workbench.workspace import reproduce
from workbench.workspace.document import DataHistory, Run, TableSource

IRIS = sample_path("iris")
ODD_NAME = """$HOME `x` "y" 'z' %PATH% & <b>"""
CASES = {
    "J48 -M 5": (["Remove -R 1", "Normalize"], {"mode": CrossValidation(5, 7)}, "Kappa.*"),
    "NaiveBayes": (["Resample -Z 150"], {"mode": PercentageSplit(70, 3)}, "Mean absolute.*"),
    "Bagging -I 3 -W J48 -- -U": ([], {"mode": SuppliedSet(load(IRIS))}, "Root mean.*"),
    "OneR": ([], {"costs": ((0, 1, 2), (5, 0, 1), (1, 3, 0))}, "Total Cost.*"),
    "SimpleKMeans -N 3": ([], {"mode": ClassesToClusters(4), "ignored": (0,)}, "Incorrectly.*"),
    "EM -N 2": ([], {"mode": PercentageSplit(50)}, "Log likelihood.*"),
    "Apriori -N 3": (["Discretize -B 3"], {}, r"3\. .*==>.*"),
    "InfoGainAttributeEval": ([], {"mode": CrossValidation(3, 2)}, ".*petalwidth.*"),
    "LOF": ([], {"ignored": (4,)}, r".*\d\.\d+.*"),
}


def run_of(line, path, filters, settings, choices=None):
    table = DataHistory(
        TableSource(load(path, choices or ReadChoices()), path.name, str(path), choices)
    )
    for step in filters:
        scheme = parse_scheme(step) if isinstance(step, str) else step
        table = table.with_step(applied(scheme, table.data))
    result = request_for(parse_scheme(line), table.data, history=table.applied, **settings).run()
    return Run(1, "", result, table.source, "", str(IRIS))


def timeless(text):
    return re.sub("Time taken.*", "", text).strip()


@pytest.mark.parametrize("line", CASES)
def test_the_command_and_the_script_give_the_results_figures(line, capsys):
    filters, settings, pattern = CASES[line]
    run = run_of(line, IRIS, filters, settings)
    exec(reproduce.script(run), {})
    assert timeless(capsys.readouterr().out) == timeless(run.result.text)
    assert main(shlex.split(reproduce.command(run, windows=False))[1:]) == 0
    assert re.findall(pattern, run.result.text)[-1] in capsys.readouterr().out


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
def test_odd_names_stay_text_in_a_real_shell(tmp_path, capsys):
    (path := tmp_path / "a $b 'c'.csv").write_text("1,1\n2,1\n3,2\n4,2\n")
    rename = type(parse_scheme("RenameAttribute")).of(0, ODD_NAME)
    choices = ReadChoices(header=False, separator=",")
    run = run_of(
        "OneR -B 1", path, [rename, "NumericToNominal -R 2"], {"mode": CrossValidation(2)}, choices
    )
    program = shlex.join([sys.executable, str(Path(__file__).parents[2] / "main.py")])
    line = reproduce.command(run, windows=False).replace("pukeko", program, 1)
    printed = subprocess.run(["sh", "-c", line], capture_output=True, encoding="utf-8").stdout
    assert f"{ODD_NAME}:\n" in printed
    exec(reproduce.script(run), {})
    assert f"{ODD_NAME}:\n" in capsys.readouterr().out


def test_a_changed_cost_file_is_refused(tmp_path):
    (costs := tmp_path / "costs.txt").write_text("0 1 1\n1 0 1\n1 9 0\n")
    line = join_line(["CostSensitiveClassifier", "-C", str(costs), "-W", "OneR"])
    plan = Experiment.of([IRIS], [line], folds=2, repeats=1)
    experiment = Run(2, "", AnalyseRequest.of(run_experiment(plan)).run(), None, "")
    runs = [run_of(line, IRIS, [], {}), experiment]
    assert all("costs.txt" in reproduce.script(run) for run in runs)

    costs.write_text("0 1 1\n1 0 90\n1 1 0\n")

    for run in runs:
        with pytest.raises(PukekoError, match="an option names has changed"):
            reproduce.script(run)


def test_a_command_too_long_for_cmd_is_refused():
    run = run_of("ZeroR", IRIS, [AddRows.of([["5", "3", "1", "0.2", "Iris-setosa"]] * 500)], {})
    assert "AddRows" in reproduce.command(run, windows=False)
    with pytest.raises(PukekoError, match="Python script"):
        reproduce.command(run, windows=True)


def test_a_sample_is_named_in_full_once_a_saved_file_has_its_name(tmp_path):
    run = run_of("ZeroR", IRIS, ["Remove -R 1"], {})
    assert "iris.arff" in shlex.split(reproduce.command(run, windows=False))
    saved = [str(tmp_path / "iris.arff")]
    assert str(IRIS) in shlex.split(reproduce.command(run, saved, windows=False))


def test_a_script_can_import_every_choice_of_reading():
    hints = typing.get_type_hints(ReadChoices).values()
    kinds = {kind for hint in hints for kind in typing.get_args(hint) if isinstance(kind, EnumType)}
    assert kinds and all(getattr(algorithms, kind.__name__) is kind for kind in kinds)


@given(st.lists(st.text("""ab ~;1"$%\\\n&中-"""), min_size=1))
def test_a_windows_command_holds_nothing_that_cmd_or_powershell_would_act_on(words):
    line = shell_line(["J48", *words], windows=True)
    assert not set(line) & set("$%\n&") and '\\"' not in line
    passed = [bare or quoted for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', line)]
    assert list(unescaped(passed[2:])) == ["J48", *words]
