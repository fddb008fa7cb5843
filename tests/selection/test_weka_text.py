"""Merits and choices that Weka 3.9.7 prints for the same options."""

import pytest

from algorithms import load_sample, parse_scheme
from algorithms.evaluation.modes import CrossValidation
from algorithms.runs.select import SelectRequest
from workbench.cli.main import main

PRINTED = {
    ("InfoGainAttributeEval", "Ranker -N 3 -P 1", "iris"): """
        Ignored attributes: 1
        Attribute Evaluator (supervised, Class (nominal): 5 class): Information Gain Ranking Filter
        1.418 3 petallength 1.378 4 petalwidth 0.376 2 sepalwidth Selected attributes: 3,4,2 : 3""",
    ("InfoGainAttributeEval -M -B", "Ranker -T 0.01", "labor"): """
        0.4724 7 pension
        Selected attributes: 7,16,13,14,12,10,5,15,9,11,6,2,1 : 13""",
    ("GainRatioAttributeEval", "Ranker", "iris"): "0.871 4 petalwidth 0.734 3 petallength",
    ("SymmetricalUncertAttributeEval", "Ranker", "iris"): "0.806 3 petallength 0.409 1 sepallength",
    ("CorrelationAttributeEval -D", "Ranker", "weather.nominal"): """
        sunny: 0.377778 overcast: 0.471405 rainy: 0.066667
        0.447 3 humidity 0.293 1 outlook 0.258 4 windy 0.113 2 temperature""",
    ("ReliefFAttributeEval -M 20", "Ranker", "iris"): """
        0.378 4 petalwidth 0.367 3 petallength 0.178 1 sepallength 0.124 2 sepalwidth""",
    ("OneRAttributeEval", "Ranker", "iris"): "95.333 4 petalwidth 92.667 3 petallength 72 1 sepal",
    ("PrincipalComponentsEval", "Ranker", "iris"): """
        1 -0.11 0.87 0.82 -0.72 0.08 0.64
        4.34646 0.62092 0.62092 0.476petallength+0.465petalwidth-0.451class=Iris-setosa
        0.3791 1 0.476petallength
        Selected attributes: 1,2,3 : 3""",
    ("CfsSubsetEval", "BestFirst", "labor"): """
        Merit of best subset found: 0.363
        Selected attributes: 2,3,5,11,12,13,14 : 7""",
    ("CfsSubsetEval -M -L", "BestFirst -D 2 -P 1,3", "labor"): """
        Total number of subsets evaluated: 193 Merit of best subset found: 0.491
        Selected attributes: 2,7,8,11,13 : 5""",
    ("CfsSubsetEval", "BackwardElimination", "iris"): "0.887\nSelected attributes: 3,4 : 2",
    ("CfsSubsetEval", "GreedyStepwise -R", "iris"): """
        0.871 4 petalwidth 0.887 3 petallength 0.83 1 sepallength 0.796 2 sepalwidth""",
    ("CfsSubsetEval", "GreedyStepwise -C -P 2", "cpu.with.vendor"): """
        Merit of best subset found: 0.923
        Selected attributes: 2,3,4,5,6,7 : 6""",
    ("WrapperSubsetEval -B NaiveBayes", "BestFirst -D 0", "iris"): """
        Total number of subsets evaluated: 17 Merit of best subset found: 0.957
        Selected attributes: 3,4 : 2""",
}


def assert_in_order(lines, text):
    rest = " ".join(text.split())
    for line in lines.strip().splitlines():
        wanted = " ".join(line.split())
        assert wanted in rest
        rest = rest.partition(wanted)[2]


@pytest.mark.parametrize(("evaluator", "search", "sample"), PRINTED)
def test_the_text_has_wekas_lines(evaluator, search, sample):
    model = parse_scheme(evaluator).fit(load_sample(sample), parse_scheme(search))
    assert_in_order(PRINTED[evaluator, search, sample], model.text())


def test_a_ranking_in_each_fold():
    scheme, data = parse_scheme("InfoGainAttributeEval"), load_sample("iris")
    result = SelectRequest(scheme=scheme, data=data, mode=CrossValidation(5)).run()
    printed = """
        5 fold cross-validation (stratified), seed: 1
        1.386 +- 0.022 1.2 +- 0.4 4 petalwidth
        0.323 +- 0.059 4 +- 0 2 sepalwidth"""
    assert_in_order(printed, result.text)
    bars = result.views[0].layers[0]
    assert (bars.lengths[0], bars.errors[0]) == pytest.approx((1.386, 0.022), abs=5e-4)


def test_a_subset_in_each_fold_from_the_command_line(capsys):
    line = "run weka.attributeSelection.CfsSubsetEval -s weka.attributeSelection.BestFirst"
    assert main([*line.split(), "-i", "glass.arff", "-x", "5", "-n", "2"]) == 0
    printed = """
        Selected attributes: 1,2,3,4,6,7,8,9 : 8
        3( 60 %) 1 RI 3( 60 %) 2 Na 5(100 %) 3 Mg 5(100 %) 4 Al 0( 0 %) 5 Si"""
    assert_in_order(printed, capsys.readouterr().out)
