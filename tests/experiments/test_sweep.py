import numpy as np
import pytest

from algorithms import (
    CrossValidation,
    Measure,
    PercentageSplit,
    PukekoError,
    Sweep,
    SweepRequest,
    TrainingSet,
    evaluate,
    load_sample,
    parse_scheme,
    prepare,
)
from algorithms.core.java_random import JavaRandom
from algorithms.evaluation.modes import cross_validation_folds
from tests.tables import random_table
from workbench.cli.main import main
from workbench.workspace.document import Run
from workbench.workspace.reproduce import script

IRIS = load_sample("iris").with_default_class()


def swept(line, sweep, data=IRIS, **more):
    return SweepRequest(scheme=parse_scheme(line), data=data, sweep=sweep, **more).run()


def figures(result):
    """The training and the test figure of each value."""
    return np.array(result.views[1].columns[2:4])


def test_noise_gives_wekas_figures_for_add_noise_in_filtered_classifier():
    _training, test = figures(swept("IBk", Sweep("K", (1, 3, 5), noise=20)))
    assert test == pytest.approx(np.array([107, 130, 139]) / 1.5)


@pytest.mark.parametrize("order", ["5,1-4", "first-last"])
def test_noise_finds_the_class_behind_an_identifier(order):
    plain = prepare(IRIS, [f"Reorder -R {order}"]).data.with_class("class")
    numbered = prepare(plain, ["AddID"]).data.with_identifiers("ID")
    sweep = Sweep("noise", (0, 30))
    assert figures(swept("IBk", sweep, numbered)) == pytest.approx(
        figures(swept("IBk", sweep, plain))
    )


def test_switches_may_be_listed_with_spaces():
    assert Sweep("unpruned", "false true").listed == ["false", "true"]


@pytest.mark.parametrize("seed", range(3))
def test_a_learning_curve_agrees_with_a_plain_loop(seed):
    data, scheme = random_table(seed, rows=60, missing=0.1), parse_scheme("NaiveBayes")
    expected = np.zeros((2, 2))
    for fold in cross_validation_folds(data, 3, JavaRandom(seed)):
        for place, count in enumerate((10, 40)):
            rows = data.take(fold.train[:count])
            for side, tested in enumerate((rows, data.take(fold.test))):
                expected[side, place] += 100 * evaluate(scheme, rows, test=tested).accuracy / 3
    result = swept("NaiveBayes", Sweep("size", "25 100"), data, mode=CrossValidation(3, seed))
    assert figures(result) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("line", "sweep", "lines"),
    [
        ("J48", Sweep("unpruned", (False, True)), ["J48", "J48 -U"]),
        ("Bagging -W J48", Sweep("M", "1 30"), [f"Bagging -W J48 -- -M {n}" for n in (1, 30)]),
        ("SMO", Sweep("kernel.exponent", "2"), ['SMO -K "PolyKernel -E 2"']),
    ],
)
def test_each_value_gives_the_figure_of_its_own_run(line, sweep, lines):
    expected = [100 * evaluate(parse_scheme(each), IRIS, split=50).accuracy for each in lines]
    assert figures(swept(line, sweep, mode=PercentageSplit(50)))[1] == pytest.approx(expected)


def test_a_number_is_scored_by_its_error_and_the_least_is_marked():
    result = swept("IBk", Sweep("KNN", "40, 1"), load_sample("cpu"))
    assert result.views[1].marked == (1,) and "Root mean squared error" in result.text


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0.1:0.3:0.1", "0.1 0.2 0.3"),
        ("１，３、5", "1 3 5"),
        ("3 : 1 : -1", "3 2 1"),
        ("5%, 5", "5"),
    ],
)
def test_values_as_people_type_them(text, values):
    assert Sweep("K", text).listed == values.split()


def test_a_choice_may_have_a_space_in_it():
    assert Sweep("metric", "TP rate, kappa").listed == ["TP rate", "kappa"]


@pytest.mark.parametrize(
    ("sweep", "more", "cause"),
    [
        (Sweep("depth", "1"), {}, "It can vary: size, noise, KNN"),
        (Sweep("K", ""), {}, "from 1 to 200"),
        (Sweep("K", "1:1e30"), {}, "from 1 to 200"),
        (Sweep("K", "1:5:0"), {}, "not a range"),
        (Sweep("K", "a:b"), {}, "not a range"),
        (Sweep("size", "0"), {}, "above 0"),
        (Sweep("K", "1"), {"mode": TrainingSet()}, "needs Cross-validation"),
        (Sweep("noise", "5"), {"data": load_sample("cpu")}, "nominal class"),
        (Sweep("K", "1", measure=Measure.CORRELATION), {}, "no Correlation"),
        (Sweep("K", "1"), {"history": prepare(IRIS, ["SupervisedDiscretize"]).history}, "flatter"),
    ],
)
def test_a_sweep_that_cannot_run_says_why(sweep, more, cause):
    with pytest.raises(PukekoError, match=cause):
        swept("IBk", sweep, **more)


def test_the_command_saves_its_plot_and_refuses_stray_flags(tmp_path, capsys):
    line, plot = ["run", "IBk", "-t", "iris.arff"], tmp_path / "k.svg"
    assert main([*line, "--sweep", "noise=20", "--plot", str(plot)]) == 0
    assert "71.3333" in capsys.readouterr().out and b"<svg" in plot.read_bytes()
    assert main([*line, "--noise", "20"]) == main([*line, "--sweep", "K=1", "-p", "0"]) == 1
    assert "--noise needs --sweep" in capsys.readouterr().err


def test_the_copied_script_gives_the_table_again(capsys):
    result = swept("IBk", Sweep("K", "3", noise=20, measure=Measure.CORRECT))
    exec(script(Run(1, "classify", result, None, ""), ["iris.arff"]), {})
    assert "86.6667" in capsys.readouterr().out
