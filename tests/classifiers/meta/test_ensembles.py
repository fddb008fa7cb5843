"""The learners built on other learners, against Weka and against calculations on paper."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms import Attribute, Dataset, PukekoError, evaluate, load_sample, parse_scheme
from algorithms.core.java_random import JavaRandom, WeightedDraws
from algorithms.schemes.scheme import Focus
from algorithms.views.hierarchy import Tree
from tests.tables import random_table


def figures(line, data, **focus):
    scheme, data = parse_scheme(line), data.with_default_class()
    steps = scheme.working(data, scheme.fit(data), Focus(**focus))
    return [(str(figure.name), figure.value) for step in steps for figure in step.figures]


def test_rows_are_drawn_in_proportion_to_their_weights():
    weights = np.array([0.0, 1, 2, 5, 0, 2])
    drawn = WeightedDraws(weights).draw(10_000, JavaRandom(1))
    assert np.bincount(drawn) / 10_000 == pytest.approx(weights / 10, abs=0.015)
    assert not np.isin(drawn, (0, 4)).any()


def test_boosting_rounds_are_those_on_paper():
    attributes = (Attribute("x"), Attribute.nominal("y", "+-"))
    data = Dataset(attributes, (np.arange(10), [0, 0, 0, 1, 1, 1, 0, 0, 0, 1]))
    # The first stump cuts at 2.5 and misses 6, 7 and 8, which then hold half of the weight.
    first = dict(figures("AdaBoostM1", data, step=0))
    assert (first["ε"], first["α"]) == pytest.approx((0.3, math.log(7 / 3)))
    assert dict(figures("AdaBoostM1", data, step=1))["ε"] == pytest.approx(3 / 14)


@settings(max_examples=6)
@given(st.integers(0, 10_000), st.sampled_from(["DecisionStump", "REPTree", "J48 -- -M 6"]))
def test_sorting_once_boosts_the_same_trees(seed, learner):
    data = random_table(seed, classes=2, missing=0.1)
    scheme = parse_scheme(f"AdaBoostM1 -I 3 -W {learner}")
    quick = scheme.fit(data).text()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("algorithms.classifiers.meta.boosting.TreeLearner", type(None))
        assert scheme.fit(data).text() == quick


@settings(max_examples=4)
@given(seed=st.integers(0, 10_000))
@pytest.mark.parametrize(
    "line",
    [
        "Bagging -I 3 -W NaiveBayes",
        "AdaBoostM1 -I 3 -W NaiveBayes",
        "Vote -B OneR -B NaiveBayes -R MED",
        "Stacking -X 2 -B NaiveBayes -M Logistic",
        "FilteredClassifier -F Randomize -W NaiveBayes",
        "AttributeSelectedClassifier -W Logistic",
        'CostSensitiveClassifier -M -cost-matrix "[0 3; 1 0]" -W NaiveBayes',
        'CVParameterSelection -X 2 -P "R 1 9 2" -W Logistic',
    ],
)
def test_the_working_of_a_row_ends_in_its_prediction(line, seed):
    data = random_table(seed, classes=2)
    assert figures(line, data, row=5)[-1][1] == parse_scheme(line).fit(data).predict(data)[5]


def test_the_least_expected_cost_overrules_the_likeliest_class():
    line = 'CostSensitiveClassifier -M -cost-matrix "[0 1; 5 0]"'
    found = dict(figures(line, load_sample("weather.nominal"), row=0))
    assert (found["Expected cost of no"], found["Prediction"]) == (10 / 16, "no")


def test_costs_can_come_from_a_file(tmp_path):
    (tmp_path / "代价.cost").write_text("2 2\n0 1\n5 0\n", encoding="utf-8")
    scheme = type(parse_scheme("CostSensitiveClassifier"))(file=str(tmp_path / "代价.cost"))
    assert "predicts class value: no" in scheme.fit(load_sample("weather.nominal")).text()


def test_selecting_inside_the_folds_finds_nothing_in_noise():
    random = np.random.default_rng(0)
    attributes = [Attribute.nominal(f"a{i}", "01") for i in range(201)]
    noise = Dataset(tuple(attributes), tuple(random.integers(2, size=(201, 40))), class_index=200)
    selecting = '-E InfoGainAttributeEval -S "Ranker -N 8"'
    leaked = parse_scheme(f"AttributeSelection {selecting}").apply(noise)
    assert evaluate(parse_scheme("NaiveBayes"), leaked, folds=4).accuracy > 0.75
    fair = parse_scheme(f"AttributeSelectedClassifier {selecting} -W NaiveBayes")
    assert evaluate(fair, noise, folds=4).accuracy < 0.65


def test_a_wrapped_tree_is_drawn_and_opens_its_raw_rows():
    iris = load_sample("iris").with_default_class()
    model = parse_scheme("FilteredClassifier").fit(iris)
    assert isinstance(model.views(iris)[0], Tree)
    leaf = model.path(iris.take([0]))[-1]
    assert model.diagram().labels[leaf] == "Iris-setosa"
    assert model.rows_behind(iris, leaf).tolist() == list(range(50))


def test_boosting_draws_rows_for_a_vote_whose_member_takes_no_weights():
    labor = load_sample("labor")
    nested = parse_scheme("AdaBoostM1 -I 3 -W Vote -- -B OneR").fit(labor)
    assert nested.errors == pytest.approx(parse_scheme("AdaBoostM1 -I 3 -W OneR").fit(labor).errors)


def test_bagging_gives_the_same_models_on_any_number_of_threads(monkeypatch):
    texts = set()
    for threads in "13":
        monkeypatch.setenv("PUKEKO_THREADS", threads)
        texts.add(parse_scheme("Bagging -I 4 -print").fit(random_table()).text())
    assert len(texts) == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('CostSensitiveClassifier -cost-matrix "[0 1; 5 0]"', "2 rows, but the class has 3"),
        ('CostSensitiveClassifier -cost-matrix "[0 0 0; 0 0 0; 0 0 0]"', "must cost more"),
        ("CostSensitiveClassifier -C nowhere.cost", "Cannot open"),
        ('CVParameterSelection -P "C 1" -W J48', "Write a range"),
        ('CVParameterSelection -P "Z 1 2 2" -W J48', "no numeric option -Z"),
        ('CVParameterSelection -P "M 1 2 99999" -W J48', "combinations at most"),
        ('FilteredClassifier -F "Remove -R last"', "removes or changes the class"),
        ("Bagging -W LinearRegression", "LinearRegression cannot predict"),
    ],
)
def test_a_bad_setting_names_its_cause(line, cause):
    with pytest.raises(PukekoError, match=cause):
        parse_scheme(line).fit(load_sample("iris"))
