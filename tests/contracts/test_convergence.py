"""A solver converges or says that it did not, wherever it runs."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms import (
    Analysis,
    ConvergenceWarning,
    Experiment,
    Measure,
    Predictor,
    applied,
    evaluate,
    load_model,
    load_sample,
    parse_scheme,
    request_for,
    run_experiment,
    save,
    save_model,
)
from algorithms.core import convergence
from algorithms.core.messages import Message
from algorithms.core.parallel import parallel_map
from algorithms.experiments.outcome import Journal
from algorithms.experiments.plan import Task, attempt
from algorithms.runs.reuse import ReuseRequest, predictor_of
from algorithms.schemes.command_line import split_line
from tests.tables import random_table
from workbench.cli.main import main

pytestmark = pytest.mark.filterwarnings("error::algorithms.core.convergence.ConvergenceWarning")

IRIS = load_sample("iris.2D").take(slice(None, None, 3)).with_default_class()
CLUSTERING = 'AddCluster -W "SimpleKMeans -N 3 -I 1"'


def result_of(line, data=IRIS, **more):
    return request_for(parse_scheme(line), data, **more).run()


@pytest.mark.parametrize(
    ("line", "solver"),
    [
        ("Logistic -M 1", "Logistic"),
        ("MultilayerPerceptron -N 2", "MultilayerPerceptron"),
        ('SMO -M -calibrator "Logistic -M 1"', "Logistic"),
        ("SimpleKMeans -N 3 -I 1", "SimpleKMeans"),
        ("EM -N 2 -I 1 -K 0", "EM"),
        ("MakeDensityBasedClusterer -W SimpleKMeans -- -I 1", "SimpleKMeans"),
        ("Bagging -I 2 -W Logistic -- -M 1", "Logistic"),
        ('Vote -B ZeroR -B "Logistic -M 1"', "Logistic"),
        (f"FilteredClassifier -F '{CLUSTERING}' -W ZeroR", "SimpleKMeans"),
        ("WrapperSubsetEval -F 2 -B Logistic -- -M 1", "Logistic"),
    ],
)
def test_a_result_and_the_command_line_name_the_solver_once(line, solver, tmp_path, capsys):
    result = result_of(line)
    [note] = map(str, result.unconverged)
    assert f"{solver} did not converge" in note and result.text.count(note) == 1
    assert str(result.headline).endswith("(not converged)")
    save(IRIS, tmp_path / "iris.arff")
    name, *options = split_line(line)
    flag = "-i" if "Eval" in name else "-t"
    assert main(["run", name, flag, str(tmp_path / "iris.arff"), *options]) == 0
    assert capsys.readouterr().out.count(note) == 1


@pytest.mark.parametrize("line", ["Logistic", "SMO", "SMO -M", "SimpleKMeans -N 3", "EM -N 2"])
def test_the_defaults_converge_on_iris(line):
    result = result_of(line)
    assert not result.unconverged and "converge" not in f"{result.text}{result.headline}"


def test_smo_says_when_its_kernel_is_too_large_for_the_arithmetic():
    data = random_table(1, rows=60, nominal=0, classes=2)
    data = parse_scheme("MathExpression -E A*1e5").apply(data)
    with pytest.warns(ConvergenceWarning, match="SMO did not converge"):
        parse_scheme('SMO -N 2 -K "PolyKernel -E 2"').fit(data)


def test_a_network_converges_given_its_epochs():
    with convergence.collecting() as notes:
        parse_scheme("MultilayerPerceptron -H 0 -N 200").fit(IRIS)
    assert not notes


@given(st.integers(0, 999), st.integers(1, 6))
def test_k_means_is_silent_only_if_more_iterations_would_change_nothing(seed, limit):
    data = random_table(seed, rows=30, nominal=0, classes=0)
    with convergence.collecting() as notes:
        stopped = parse_scheme(f"SimpleKMeans -N 3 -I {limit}").fit(data)
    finished = parse_scheme("SimpleKMeans -N 3").fit(data)
    assert bool(notes) == (finished.iterations > limit)
    assert notes or np.array_equal(stopped.centres, finished.centres)


def test_a_bare_fit_warns_and_a_fold_says_that_it_is_one():
    scheme = parse_scheme("Logistic -M 1")
    with pytest.warns(ConvergenceWarning, match="^Logistic did not converge"):
        scheme.fit(IRIS)
    with pytest.warns(ConvergenceWarning, match="^In testing: Logistic did not converge"):
        evaluate(scheme, IRIS, folds=2)


def test_reports_from_threads_arrive_once_each(monkeypatch):
    monkeypatch.setenv("PUKEKO_THREADS", "3")
    with convergence.collecting() as notes:
        parallel_map(lambda text: convergence.report(Message(text)), "babab")
    assert notes == [Message("a"), Message("b")]


def test_a_result_remembers_a_filter_that_did_not_converge():
    with pytest.warns(ConvergenceWarning):
        step = applied(parse_scheme(CLUSTERING), IRIS)
    result = result_of("ZeroR", step.after, history=(step,))
    assert step.unconverged and result.unconverged == step.unconverged


@pytest.mark.parametrize("line", ["Logistic -M 1", "SimpleKMeans -N 3 -I 1"])
def test_a_saved_model_keeps_the_mark(line, tmp_path, capsys):
    result, words = result_of(line), split_line(line)
    paths = [str(tmp_path / f"{name}.pukeko-model") for name in ("window", "python", "shell")]
    save_model(predictor_of(result), paths[0])
    with pytest.warns(ConvergenceWarning):
        save_model(Predictor.fit(parse_scheme(line), IRIS), paths[1])
    save(IRIS, table := tmp_path / "iris.arff")
    main(["run", *words, "-t", str(table), "-d", paths[2]])
    assert capsys.readouterr().out.count("did not converge") == 1
    for path in paths:
        again = ReuseRequest.of(load_model(path)).run()
        assert again.unconverged == result.unconverged and "not converged" in str(again.headline)
        main(["run", words[0], "-l", path, "-T", str(table)])
        main(["info", path])
        assert capsys.readouterr().out.count(f"{words[0]} did not converge") == 2


def test_a_saved_model_is_not_marked_for_the_folds_that_tested_it():
    with convergence.collecting() as notes, convergence.during(convergence.TESTING):
        convergence.report(Message("short"))
    result = result_of("ZeroR")
    assert notes and not Predictor.of(result.request, result.model, notes).unconverged


@pytest.mark.parametrize("how", ["here", "in a process", "resumed"])
def test_an_experiment_names_the_cell(how, tmp_path, monkeypatch):
    monkeypatch.setenv("PUKEKO_CACHE", str(tmp_path))
    plan = Experiment.of([IRIS], ["ZeroR", "Logistic -M 1"], folds=2, repeats=1)
    if how == "resumed":
        Journal(plan).record(Task(0, 1, 0), attempt(IRIS, plan.schemes[1], plan.mode))
    outcome = run_experiment(plan, processes=int(how == "in a process"))
    assert outcome.resumed == (how == "resumed")
    assert [cell.scheme for cell in outcome.unconverged] == [1]
    assert "Logistic did not converge" in Analysis(outcome, Measure.CORRECT).text()
