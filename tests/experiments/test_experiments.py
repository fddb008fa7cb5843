"""Means, deviations and marks are those of Weka 3.9.7's Experimenter and its corrected tester."""

import ctypes
import os
import sys
from dataclasses import dataclass, replace
from multiprocessing.context import SpawnProcess

import numpy as np
import pytest

from algorithms import Analysis, Experiment, Measure, PukekoError, load, run_experiment
from algorithms.classifiers.rules.zero_r import ZeroR
from algorithms.core import progress
from algorithms.experiments.analysis import PairedTest
from algorithms.experiments.request import AnalyseRequest
from algorithms.storage.results import RESULT
from tests.storage.files import saved_and_opened
from workbench.cli.main import main
from workbench.workspace import reproduce
from workbench.workspace.document import Run


@dataclass(frozen=True, kw_only=True)
class Faulty(ZeroR):
    def fold_runner(self, data):
        raise RuntimeError("a bug")


class Fatal:
    """Stands for a scheme, and ends the process that receives it."""

    def __reduce__(self):
        return os._exit, (1,)


@pytest.fixture(autouse=True)
def journals(monkeypatch, tmp_path):
    monkeypatch.setattr("algorithms.experiments.outcome.cache_folder", lambda: tmp_path / "kernels")
    return tmp_path / "experiments"


@pytest.fixture(scope="module")
def small():
    files = ["weather.numeric.arff", "contact-lenses.arff"]
    return Experiment.of(files, ["ZeroR", "OneR -B 2"], folds=3, repeats=3)


def table(outcome):
    return Analysis(outcome).text(), outcome.figures[..., : Measure.SECONDS.place].tobytes()


def test_wekas_table():
    outcome = run_experiment(Experiment.of(["labor.arff"], ["OneR", "NaiveBayes"]))
    analysis = Analysis(outcome)
    assert [analysis.cell(0, 0), analysis.cell(0, 1)] == ["72.07(13.81)  ", "93.57(10.27) v"]
    assert analysis.tally(1) == "(1/0/0)" and analysis.wins.tolist() == [[0, 0], [1, 0]]
    errors = Analysis(outcome, Measure.RMSE)
    assert errors.cell(0, 1).endswith("*") and errors.wins[1, 0] == 1


def test_with_no_correction_it_is_scipys_paired_test():
    from scipy.stats import ttest_rel

    one, other = np.random.default_rng(0).normal(size=(2, 30))
    plain, corrected = PairedTest(one - other, 0.0), PairedTest(one - other, 1 / 9)
    assert (plain.t, plain.p) == pytest.approx(tuple(ttest_rel(one, other)))
    assert corrected.t == pytest.approx(plain.t / np.sqrt(1 + 30 / 9))


def test_one_process_and_two_give_the_same_table(small):
    assert len({table(run_experiment(small, processes=count)) for count in (0, 1, 2)}) == 1


@pytest.mark.skipif(
    sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version"),
    reason="dask waits for ever for the coarse ticks of Windows' clock, which Wine lacks",
)
def test_dask_gives_the_same_table(small):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=2, processes=False, **local) as cluster:
        outcome = run_experiment(small, scheduler=cluster.scheduler_address)
    assert table(outcome) == table(run_experiment(small))


def test_a_resumed_experiment_gives_the_same_table(small, journals):
    def interrupt(_doing, share):
        if share >= 5 / 12:
            raise KeyboardInterrupt

    whole = run_experiment(small)
    with pytest.raises(KeyboardInterrupt), progress.listening(interrupt):
        run_experiment(small)
    for file in journals.iterdir():
        file.write_text(file.read_text() + "\n[2, [[5")  # as a crash leaves it
    changed = replace(small.tables[0], data=small.tables[0].data.take(slice(1, None)))
    assert run_experiment(replace(small, tables=(changed,))).resumed == 0

    resumed = run_experiment(small)

    assert resumed.resumed == 5 and table(resumed) == table(whole)
    assert not list(journals.iterdir())


def test_a_failing_cell_stops_nothing_else():
    plan = Experiment.of(
        ["cpu.arff", "shapes.arff"], ["ZeroR", "OneR", Faulty()], folds=2, repeats=1
    )
    outcome = run_experiment(plan)
    assert [(each.table, each.scheme) for each in outcome.failures] == [(0, 1), (0, 2), (1, 2)]
    text = Analysis(outcome, Measure.RMSE).text()
    assert "OneR cannot predict class" in text and "a bug" in text


def test_a_process_that_dies_fails_only_its_cell(small):
    plan = replace(small, tables=small.tables[:1], schemes=(Fatal(), ZeroR()), repeats=1)
    outcome = run_experiment(plan, processes=1)
    assert [each.scheme for each in outcome.failures] == [0]
    assert np.isfinite(outcome.scores(0, 1, Measure.CORRECT.place)).all()


def test_a_process_killed_as_it_starts_fails_only_its_cell(small, monkeypatch):
    start, started = SpawnProcess.start, []

    def kill_the_first(process):
        start(process)
        if not started:
            process.kill()
        started.append(process)

    monkeypatch.setattr(SpawnProcess, "start", kill_the_first)
    outcome = run_experiment(replace(small, tables=small.tables[:1], repeats=1), processes=1)
    assert [each.scheme for each in outcome.failures] == [0]
    assert np.isfinite(outcome.scores(0, 1, Measure.CORRECT.place)).all()


def test_a_result_is_saved_whole_and_its_script_makes_it_again(small, tmp_path, capsys):
    result = AnalyseRequest.of(run_experiment(small), Measure.KAPPA, 1, 0.1).run()
    read = saved_and_opened(result, RESULT, tmp_path / "saved")
    exec(reproduce.script(Run(1, "experiment", read, None, "")), {})
    assert read.request.run().text == result.text and result.text in capsys.readouterr().out


def test_the_command_saves_every_fold_and_a_plot(tmp_path, capsys):
    files = ["--csv", str(tmp_path / "folds.csv"), "--plot", str(tmp_path / "means.svg")]
    design = ["--split", "66", "-r", "4", "--processes", "0", "--working"]
    assert (
        main(["experiment", "cpu.arff", "-W", "ZeroR", "-W", "LinearRegression", *design, *files])
        == 0
    )
    assert "With 3 degrees of freedom" in capsys.readouterr().out
    folds = load(tmp_path / "folds.csv")
    assert folds.columns[folds.index_of("Number_of_training_instances")].tolist() == [138] * 8
    assert "<svg" in (tmp_path / "means.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("--base 2", "from 1 to 1"),
        ("-r 0", "one repetition"),
        ("-r 999999", "at most"),
        ("--plot a.bmp", ".png"),
        ("--csv nowhere/a.csv", "no folder"),
        ("-W EM", "EM is another kind"),
    ],
)
def test_a_mistake_is_named_before_any_work(more, cause, capsys):
    assert main(["experiment", "iris.arff", "-W", "ZeroR", *more.split()]) == 1
    assert cause in capsys.readouterr().err


def test_an_address_that_is_none_is_named(small):
    pytest.importorskip("distributed")
    with pytest.raises(PukekoError, match="Cannot reach"):
        run_experiment(small, scheduler="nonsense://")
