"""A sheet says all that its key depends on."""

import math
from statistics import NormalDist

import pytest

from algorithms import Ask, askable_steps, load, mark_answers
from tests.exercises.setting import lesson_path, set_on, typed_table
from workbench.drawing.documents.blocks import Paragraph, Tabular
from workbench.exercises.lesson_files import open_exercise
from workbench.exercises.sheets import SetExercise, sheet

# The mean gap is 9/3 = 3, so Weka counts 0 3 as 0 3, and 7 9 as 6 9.
NUMBERS = "x,c 0,a 3,a 7,b 9,b"


def blocks_of(version, kind):
    return [x for x in sheet("", [SetExercise("", "", version)]).blocks if isinstance(x, kind)]


def words_of(version):
    return " ".join(each.text for each in blocks_of(version, Paragraph))


def rows_of(version):
    return [list(row) for table in blocks_of(version, Tabular) for row in table.rows]


@pytest.mark.parametrize("step", ["likelihoods 1", "posteriors 1"])
def test_wekas_normal_factor_can_be_worked_from_the_sheet(tmp_path, step):
    data = typed_table(tmp_path, NUMBERS)
    version = set_on(data, "NaiveBayes", Ask(step), test=typed_table(tmp_path, "x,c 4,a"))
    for row in (["Mean", "1.5", "7.5"], ["Standard deviation", "1.5", "1.5"], ["x", "3", "3"]):
        assert row in rows_of(version)
    assert ["Rows", "2", "2"] not in rows_of(version)
    assert "Φ((x + h/2 − μ)/σ)" in words_of(version) and "Add 1 to every" in words_of(version)
    phi = NormalDist().cdf
    a, b = (phi(2) - phi(0)) / 3, (phi(-2) - phi(-4)) / 3
    worked = (a, b) if step == "likelihoods 1" else (a / (a + b), b / (a + b), "a")
    typed = [each if isinstance(each, str) else f"{each:.3g}" for each in worked]
    answers = dict(zip(version.key(), typed, strict=True))
    assert mark_answers(version, answers).marks == len(worked)


@pytest.mark.parametrize(
    ("scheme", "figure"), [("NaiveBayes", 1.5), ("TextbookBayes", math.sqrt(4.5))]
)
def test_a_deviation_that_is_stated_cannot_be_asked(tmp_path, scheme, figure):
    steps = list(askable_steps(set_on(typed_table(tmp_path, NUMBERS), scheme).problem.steps()))
    values = [each.value for each in steps[1].figures.values()]
    assert (pytest.approx(figure) in values) == (scheme == "TextbookBayes")


def test_a_kernels_factor_is_stated_and_cannot_be_asked(tmp_path):
    version = set_on(typed_table(tmp_path, NUMBERS), "NaiveBayes -K", Ask("likelihoods 1"))
    (question,) = version.questions
    assert [table.headers[1:] for table in question.tables] == [("a", "b")]
    assert list(question.asked.figures) == ["likelihood 1", "likelihood 2"]


def test_the_cut_points_are_stated(tmp_path):
    data = typed_table(tmp_path, "x,c 1,a 2,a 3,a 4,a 7,b 8,b 9,b 10,b")
    assert ["x", "(-inf-5.5], (5.5-inf)"] in rows_of(set_on(data, "NaiveBayes -D"))
    assert "(-inf-5.5], (5.5-inf)" in words_of(set_on(data, "InfoGainAttributeEval"))


def test_what_stands_for_a_missing_value_in_k_means_is_stated(tmp_path):
    data = typed_table(tmp_path, "x,y 1,p 2,p ?,q 9,?")
    rows = rows_of(set_on(data, "SimpleKMeans"))
    assert ["x", "4"] in rows and ["y", "p"] in rows


@pytest.mark.parametrize(
    ("scheme", "said"),
    [
        ("InfoGainAttributeEval", "Find the information gain of outlook"),
        ("InfoGainAttributeEval -B", "into zero and not zero"),
        ("GainRatioAttributeEval", "Find the gain ratio of outlook"),
        ("SymmetricalUncertAttributeEval", "symmetric uncertainty of outlook"),
        ("ChiSquaredAttributeEval", "Find χ² for outlook"),
        ("CorrelationAttributeEval", "each label of play as 1 and the rest as 0"),
        ("Normalize", "to run from 0 to 1"),
        ("Normalize -S 2 -T -1", "to run from -1 to 1"),
        ("Standardize", "z-score. The variance is divided by n − 1."),
        ("Standardize -population", "z-score. The variance is divided by n."),
        ("Center", "Subtract the mean"),
        ("DecimalScaling", "by decimal scaling"),
        ("SmoothByBins -W -B 4", "4 bins of equal width"),
        ("IBk -K 3 -I", "Vote = 1 / (d / √4 + 0.001)"),
        ("IBk -K 3 -F", "Vote = max(0, 1 − d / √4)"),
        ("IBk -A 'LinearNNSearch -A ManhattanDistance'", "compared by ManhattanDistance"),
        ("MinkowskiDistance -P 3", "(p = 3)"),
        ("TextbookBayes", "normal density in the class. The variance is divided by n − 1."),
        ("J48 -M 3", "Leave at least 3 rows on each side"),
        ("J48", "log₂(thresholds tried)/rows"),
        ("OneR -B 3", "takes 3 rows of one class"),
        ("SimpleKMeans -A ManhattanDistance", "take the median. Of labels, take the commonest"),
        ("FarthestFirst", "as the first centre"),
        ("ZScore -Z 2", "score above 2."),
        ("QuartileFences -O 3", "fences 3 IQR"),
        ("LOF -K 4", "Use k = 4."),
        ("REPTree -S 2 -P", "The method is REPTree (seed = 2; noPruning = True)."),
    ],
)
def test_a_sheet_names_the_measure_and_its_settings(scheme, said):
    assert said in words_of(set_on(load("weather.numeric"), scheme))


def test_the_neighbours_lesson_asks_for_every_distance():
    versions = open_exercise(lesson_path("neighbours"))[1]
    heights = [1.6, 2, 1.9, 1.88, 1.7, 1.85, 1.59, 1.7, 2.2, 2.1, 1.8, 1.95, 1.9, 1.8, 1.75]
    asked = [part.figure.value for part in versions.original.questions[0].parts]
    assert asked == pytest.approx([abs(height - 1.62) for height in heights])
