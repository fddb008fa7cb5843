"""`pukeko run` prints what Weka printed, for every scheme that Weka has."""

import re

import pytest

from algorithms.core.kernels import forced
from algorithms.schemes import catalogue
from tests.weka.recordings import DATA, Run, every_run, lacking
from workbench.cli.main import main

RUNS = every_run()

_IN_A_PACKAGE = "It is in an optional package of Weka's, which was not at hand to record."
_FAILS_IN_WEKA = "IBk with it ends in an exception in Weka 3.9.7."
UNRECORDED = {
    "weka.classifiers.bayes.net.search.fixed.FromFile": "It needs a file: see test_bayes_net.py.",
    "weka.classifiers.bayes.net.search.local.SimulatedAnnealing": "It draws other random numbers.",
    "weka.classifiers.functions.supportVector.RegSMO": "Weka's stops far short of the optimum.",
    "weka.attributeSelection.ChiSquaredAttributeEval": _IN_A_PACKAGE,
    "weka.classifiers.trees.Id3": _IN_A_PACKAGE,
    "weka.classifiers.trees.UserClassifier": _IN_A_PACKAGE,
    "weka.classifiers.trees.SimpleCart": _IN_A_PACKAGE,
    "weka.classifiers.meta.ThresholdSelector": _IN_A_PACKAGE,
    "weka.classifiers.rules.Prism": _IN_A_PACKAGE,
    "weka.clusterers.DBSCAN": _IN_A_PACKAGE,
    "weka.clusterers.OPTICS": _IN_A_PACKAGE,
    "weka.clusterers.XMeans": _IN_A_PACKAGE,
    "weka.core.neighboursearch.BallTree": _FAILS_IN_WEKA,
    "weka.core.neighboursearch.CoverTree": _FAILS_IN_WEKA,
    "weka.filters.supervised.instance.SMOTE": _IN_A_PACKAGE,
}


@pytest.mark.parametrize("run", RUNS, ids=lambda run: re.sub(r"weka\.(\w+\.)+", "", run.command))
@pytest.mark.parametrize("kernels", ["plain", "compiled"])
def test_the_output_has_wekas_lines(kernels, run, monkeypatch, capsys):
    monkeypatch.chdir(DATA)
    with forced(kernels):
        status = main(["run", *run.arguments])
    printed = capsys.readouterr()
    assert status == 0, printed.err
    assert run.lines and not lacking(run, printed.out), printed.out


def test_every_scheme_of_wekas_has_a_run_or_a_reason():
    named = {name for run in RUNS for name in re.findall(r"weka\.[\w.]+", run.command)}
    wekas = {each.full_name for each in catalogue.entries() if each.full_name.startswith("weka.")}
    assert wekas - named == set(UNRECORDED)


@pytest.mark.parametrize(
    ("output", "agrees"),
    [
        ("mean   5.006\nmore\ncount 50", True),
        ("mean 5.007\ncount 50", True),
        ("mean 5.008\ncount 50", False),
        ("mean -5.006\ncount 50", False),
        ("mean 5.006\ncount 51", False),
        ("count 50\nmean 5.006", False),
        ("", False),
    ],
)
def test_only_spacing_added_lines_and_a_last_decimal_are_free(output, agrees):
    assert (not lacking(Run("weka.classifiers.X", ["mean 5.006", "count 50"]), output)) == agrees
