"""The overview's figures are Weka's, and its baselines are counted by hand."""

import pytest

from algorithms import load, overview, request_for
from algorithms.data.samples import sample_path
from algorithms.evaluation.modes import ClassesToClusters, TrainingSet
from algorithms.schemes.command_line import parse_scheme
from workbench.cli import run


def overview_of(line, sample, **settings):
    data = load(sample_path(sample)).with_default_class()
    return overview(request_for(parse_scheme(line), data, **settings).run())


def test_accuracy_stands_beside_the_commonest_class():
    made = overview_of("J48", "iris")
    assert list(map(str, made.figures[:2])) == [
        "Accuracy: 96%  (Commonest class: 33.33%)",
        "Kappa: 0.94  (Chance: 0)",
    ]
    assert all(figure.beats for figure in made.figures) and not made.cautions
    assert "144 of 150" in str(made.sentence) and str(made.picture.title) == "Tree"


@pytest.mark.parametrize("line", ["ZeroR", "J48"])
def test_a_model_that_does_not_beat_guessing_says_so(line):
    made = overview_of(line, "weather.nominal")
    assert made.figures[0].beats is False and "64.29%" in str(made.figures[0].baseline)
    assert "no better than always saying “yes”" in str(made.sentence)


def test_a_small_lead_may_be_luck():
    assert "luck" in str(overview_of("Logistic", "weather.nominal").sentence)  # 10 of 14


def test_a_score_on_the_training_set_is_called_flattering():
    [caution] = overview_of("J48", "iris", mode=TrainingSet()).cautions
    assert "learnt from" in str(caution)


def test_the_baseline_of_a_number_is_zero_r():
    zero_r, linear = (overview_of(line, "cpu") for line in ("ZeroR", "LinearRegression"))
    for mean, error in zip(zero_r.figures[:2], linear.figures, strict=False):
        assert str(error.baseline).endswith(mean.text) and error.beats and not mean.beats


def test_clusters_are_compared_with_one_cluster():
    made = overview_of("SimpleKMeans -N 3", "iris", mode=ClassesToClusters(4))
    assert str(made.figures[1]).endswith("11.33%  (One cluster for all: 66.67%)")
    assert "133 of 150" in str(made.sentence)


def test_a_rule_is_compared_with_all_rows():
    made = overview_of("Apriori", "weather.nominal")
    assert str(made.sentence) == "Of the rows with “outlook=overcast”, 100% also have “play=yes”."
    assert "64.29%" in str(made.figures[2].baseline)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("CfsSubsetEval", "chose petallength, petalwidth"),
        ("ZScore", "Row 16 is the most unusual, for its sepalwidth"),  # 4.4 cm
        ("PrincipalComponentsEval", "Variance covered: 95.8%"),
        ("EuclideanDistance", "Smallest distance: 0\n"),
    ],
)
def test_every_family_has_one(line, words):
    assert words in str(overview_of(line, "iris"))


def test_it_is_quiet_when_there_is_nothing_to_say():
    assert overview_of("SimpleKMeans -N 1", "iris").sentence is None


def test_the_command_line_prints_it(capsys):
    assert run.main(["J48", "-t", str(sample_path("iris")), "--overview"]) == 0
    assert capsys.readouterr().out == f"{overview_of('J48', 'iris')}\n"
