from dataclasses import replace

import numpy as np
import pytest

from algorithms import CostBenefit, NaiveBayes, PukekoError, evaluate, load_sample
from algorithms.schemes.choosing import search
from tests.tables import random_table
from workbench.cli.main import main
from workbench.drawing.curves import CurveKind, curve_points


def test_the_command_marks_the_cheapest_line_of_wekas_threshold_file(capsys):
    flags = ["--cost-benefit", "Iris-versicolor", "--target-costs", "[0 5; 1 0]"]
    assert main(["run", "NaiveBayes", "-t", "iris.arff", *flags]) == 0
    [line] = [each for each in capsys.readouterr().out.splitlines() if each.endswith("*")]
    assert line.split()[:5] == ["38.6667", "100", "0.0467", "2.5862", "8"]


@pytest.mark.parametrize("seed", range(4))
def test_every_threshold_agrees_with_counting_the_rows(seed):
    costs = np.random.default_rng(seed).integers(-3, 9, (2, 2)).astype(float)
    data = random_table(seed, classes=2, weighted=seed > 1)
    scores = evaluate(NaiveBayes(), data, costs=tuple(map(tuple, costs)))
    given, analysis = scores.predictions, CostBenefit.of(scores, "c1")
    actual, weights = given.actual.astype(int), given.weights
    calls = [(given.distributions[:, 1] >= each).astype(int) for each in analysis.thresholds]
    expected = np.array([costs[actual, called] @ weights for called in calls])

    assert analysis.cost == pytest.approx(expected)
    for place, called in list(enumerate(calls))[1:]:
        stated = float(analysis.threshold_text(place))
        assert np.array_equal(given.distributions[:, 1] >= stated, called)
    assert expected[analysis.best] == pytest.approx(expected.min())
    benefit = replace(analysis, is_benefit=True, total=2 * weights.sum())
    assert benefit.cost[benefit.best] == pytest.approx(2 * expected.max())

    hits = np.array([np.average(called, weights=weights * actual) for called in calls])
    alarms = np.array([np.average(called, weights=weights * (1 - actual)) for called in calls])
    chosen = np.array([np.average(called, weights=weights) for called in calls])
    assert curve_points(analysis.curve, CurveKind.LIFT)[1] == pytest.approx(hits[1:] / chosen[1:])
    shares, lowest, _thresholds = curve_points(analysis.curve, CurveKind.COST)
    assert lowest == pytest.approx([min((1 - hits) * p + alarms * (1 - p)) for p in shares])


def test_a_long_curve_keeps_every_threshold():
    scores = evaluate(NaiveBayes(), random_table(rows=3000, numeric=6), folds=2)
    distinct = len(set(scores.predictions.distributions[:, 0]))
    assert len(CostBenefit.of(scores).thresholds) == distinct + 1 > 2001


def test_an_unknown_label_and_a_wrong_matrix_are_named():
    scores = evaluate(NaiveBayes(), load_sample("weather.nominal"))
    with pytest.raises(PukekoError, match="It has: yes, no"):
        CostBenefit.of(scores, "maybe")
    with pytest.raises(PukekoError, match="two rows"):
        CostBenefit.of(scores, "no", ((1.0,),))


@pytest.mark.parametrize(
    ("query", "place"),
    [
        ("learning curves", "Sweep…"),
        ("学习曲线", "Sweep…"),
        ("CostBenefitAnalysis", "> Cost/Benefit analysis"),
        ("weka.gui.boundaryvisualizer.BoundaryVisualizer", "Decision regions"),
        ("lift", "Threshold curve"),
        ("提升图", "Threshold curve"),
    ],
)
def test_choose_says_where_each_tool_is(query, place):
    assert place in str(search("classifier", query).note)


def test_a_search_for_lift_still_finds_the_rule_miners():
    assert "Apriori" in [each.name for each in search("associator", "lift").schemes]
