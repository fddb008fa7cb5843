"""Marks for the course's worked examples. The wrong figures are worked out here by hand."""

import math
import pickle
from dataclasses import replace

import pytest

from algorithms import Ask, mark_answers, parse_scheme
from algorithms.exercises.marking import Verdict, typing_advice
from algorithms.views.expression import Slip
from tests.exercises.setting import as_printed, lesson_problem, set_on, typed_table

RIGHT, CARRIED, ROUGH, WRONG, UNREADABLE, BLANK = Verdict
ROOT = Ask("impurity 1"), Ask("split 1"), Ask("split 2"), Ask("choice 1")


def outcomes(version, *typed):
    marked = mark_answers(version, dict(zip(version.key(), typed, strict=True)))
    return [part.slip or part.verdict for part in marked.parts], marked.marks


def test_the_courses_figures_earn_full_marks():
    typed = "0.9403", "0.6935", "0.2467", "0.8922", "0.0481", "T1"
    assert outcomes(as_printed("id3", *ROOT), *typed) == ([RIGHT] * 6, 6)


def test_rounding_to_two_decimals_all_the_way_is_right():
    typed = "0.94", "0.69", "0.25", "0.89", "0.05", " ｔ１ "
    assert outcomes(as_printed("id3", *ROOT), *typed) == ([RIGHT] * 6, 6)


@pytest.mark.parametrize(
    ("typed", "outcome", "marks"),
    [
        *((x, RIGHT, 1) for x in ("2/3", "0.667", ".67", "66.7%", "６６．７％", "0。667", "0,667")),
        ("0.7", ROUGH, 0.5),
        ("66.7", Slip.PERCENT, 0.5),
        ("1", Slip.REVERSED, 0),
        ("50%", Slip.SUPPORT, 0),
        ("-2/3", Slip.SIGN, 0),
        *((x, WRONG, 0) for x in ("0.68", "0", "1e300")),
        *((x, UNREADABLE, 0) for x in ("two thirds", "2/0", "1e999", "=2/3", "nan")),
        (" ", BLANK, 0),
    ],
)
def test_ways_of_typing_the_confidence_of_a_rule(typed, outcome, marks):
    version = as_printed("support", Ask("rules 1"))
    key = next(
        p.key for p in version.found.parts if "A ⇒ C" in str(p.figure.name).replace("=>", "⇒")
    )
    marked = mark_answers(version, {key: typed})
    part = next(each for each in marked.parts if each.part.key == key)
    assert (part.slip or part.verdict, marked.marks) == (outcome, marks)


def test_a_natural_logarithm_is_named_and_carried_into_the_gains():
    entropy = -(9 / 14 * math.log(9 / 14) + 5 / 14 * math.log(5 / 14))
    gains = f"{entropy - 0.6935:.3f}", f"{entropy - 0.8922:.3f}"
    typed = f"{entropy:.3f}", "0.6935", gains[0], "0.8922", gains[1], "T1"
    expected = [Slip.NATURAL_LOG, RIGHT, CARRIED, RIGHT, CARRIED, RIGHT]
    assert outcomes(as_printed("id3", *ROOT), *typed) == (expected, 5)


def test_an_unweighted_mean_is_named():
    typed = "0.940", f"{(0.971 + 0 + 0.971) / 3:.3f}", "0.293", "", "", ""
    expected = [RIGHT, Slip.UNWEIGHTED, CARRIED, BLANK, BLANK, BLANK]
    assert outcomes(as_printed("id3", *ROOT), *typed) == (expected, 2)


def test_a_choice_that_follows_from_wrong_gains_earns_its_mark():
    version = as_printed("id3", *ROOT)
    typed = "0.940", "0.93", "0.01", "0.892", "0.048"
    assert outcomes(version, *typed, "T3") == ([RIGHT, WRONG, CARRIED, RIGHT, RIGHT, CARRIED], 5)
    assert outcomes(version, *[""] * 5, "T3")[1] == 0


def test_a_figure_is_carried_through_those_that_are_not_asked():
    version = as_printed("c45", Ask("impurity 1"), Ask("split 1", ("ratio",)))
    assert outcomes(version, "0.9", f"{(0.9 - 0.6935) / 1.5774:.4f}")[0] == [ROUGH, RIGHT]
    assert outcomes(version, "0.85", f"{(0.85 - 0.6935) / 1.5774:.4f}")[0] == [WRONG, CARRIED]


def test_a_wrong_threshold_is_carried_into_its_split():
    version = as_printed("c45", Ask("threshold 1"), Ask("split 2"))
    # T2 <= 72.5 parts the classes 3:1 and 6:4, whose entropies are 0.8113 and 0.9710.
    figures = "0.9253", "0.0150", "0.8631", "0.0174"
    for cut in ("72.5", "70"):
        assert outcomes(version, cut, *figures) == ([WRONG, *[CARRIED] * 4], 4)
    for cut in ("82.5", "77", "500", ""):  # the right one, a third, and two that part nothing
        left, _gain, information, _ratio = outcomes(version, cut, *figures)[0][1:]
        assert (left, information) == (WRONG, WRONG)
    assert outcomes(version, "72.5", "0.8911", "", "", "")[0][1] is Slip.UNWEIGHTED


def test_a_wrong_threshold_is_carried_into_gini_values_and_squared_errors(tmp_path):
    asks = Ask("threshold 1"), Ask("split 1", ("branch 1", "branch 2", "left"))
    labels = typed_table(tmp_path, "x,c 1,a 2,a 3,a 4,b 6,b 7,b")
    # a a against a b b b
    typed = "2.5", "0", "3/8", "1/4"
    expected = [WRONG, RIGHT, CARRIED, CARRIED]
    assert outcomes(set_on(labels, "SimpleCart -U", *asks), *typed)[0] == expected
    numbers = typed_table(tmp_path, "x,y 1,1 2,3 3,2 4,10 6,12 7,12")
    # 1 3 2 10 about 4, against 12 12
    typed = "5", "50", "0", "50"
    version = pickle.loads(pickle.dumps(set_on(numbers, "SimpleCart -U", *asks)))  # from a worker
    assert outcomes(version, *typed)[0] == [WRONG, *[CARRIED] * 3]


def test_zeros_all_the_way_earn_nothing():
    assert outcomes(as_printed("id3", *ROOT), *"000000")[1] == 0


def test_no_smoothing_is_named_and_carried_into_the_posteriors():
    version = as_printed(
        "bayes",
        Ask("likelihoods 1"),
        Ask("posteriors 1"),
        scheme=parse_scheme("NaiveBayes"),
    )
    male, female = 8 / 81 * 7 / 12, 9 / 128 * 5 / 12
    shares = (f"{each / (male + female):.3f}" for each in (male, female))
    expected = [Slip.NO_SMOOTHING, Slip.NO_SMOOTHING, CARRIED, CARRIED, RIGHT]
    assert outcomes(version, "8/81", "9/128", *shares, "male") == (expected, 3)


def test_products_that_are_not_scaled_are_named():
    version = as_printed("bayes", Ask("posteriors 1"))
    assert outcomes(version, "0.0593", "0.0281", "Male")[0] == [*[Slip.NOT_SCALED] * 2, RIGHT]


def test_a_miscount_is_carried_into_a_confidence():
    version = as_printed("support", Ask("count 1", ("count 1",)), Ask("rules 1"))
    counted, *rules = version.found.parts
    assert "{A}" in str(counted.figure.name)
    rule = next(part for part in rules if part.figure.value == 2 / 3)
    marked = mark_answers(version, {counted.key: "5", rule.key: "2/5"})
    assert [part.verdict for part in marked.parts if part.typed] == [WRONG, CARRIED]


def test_a_row_in_the_wrong_cluster_is_carried_into_the_centres():
    asks = Ask("assign 1", ("cluster 4",)), Ask("centres 1"), Ask("assign 2", ("distance 1.0",))
    # Rows 1, 3 and 4 against the rest; row 1 is (1, 1).
    typed = "0", "2", "2", "18/4", "15/4", "1.414"
    assert outcomes(as_printed("k-means", *asks), *typed) == ([WRONG, *[CARRIED] * 5], 5)


def test_a_wrong_similarity_is_carried_into_the_links():
    version = as_printed("agglomerative", Ask("merge 1", ("pair 2.1",)), Ask("links 1"))
    typed = "0.5", f"{(0.5 + 0.8 + 0) / 3:.3f}", "7/15", "0.467"
    assert outcomes(version, *typed)[0] == [WRONG, CARRIED, RIGHT, RIGHT]


def test_the_cosine_in_place_of_the_distance_is_named():
    assert outcomes(as_printed("cosine", Ask("pair 1")), "0.7071")[0] == [Slip.SIMILARITY]


def test_a_wrong_mean_is_carried_into_the_line():
    x, y = [2, 3, 5, 7, 8, 10], [52, 58, 66, 79, 81, 93]
    slope = sum((a - 6) * (b - 71.5) for a, b in zip(x, y, strict=True)) / sum(
        (a - 6) ** 2 for a in x
    )
    version = as_printed("regression", Ask("means 1"), Ask("line 1"))
    typed = "6.0", "71.5", f"{slope:.3f}", f"{71.5 - 6 * slope:.2f}"
    assert outcomes(version, *typed)[0] == [WRONG, RIGHT, CARRIED, CARRIED]


def test_two_decimals_are_enough_for_a_small_figure_and_one_is_not():
    version = as_printed("bayes", Ask("likelihoods 1", ("likelihood 2",)))  # 9/128 = 0.0703
    assert [outcomes(version, x)[1] for x in ("0.07", "7%", "0.1")] == [1, 1, 0.5]


def test_a_small_figure_has_its_digits_in_the_key_and_needs_two_of_them(tmp_path):
    data = typed_table(tmp_path, "x,c 2700,a 0,a 5400,a 1000,b 9000,b")
    version = set_on(data, "TextbookBayes", Ask("likelihoods 1", ("likelihood 1",)))
    # Class a has mean and deviation 2700, so its density there is 1 / (2700 √(2π)) = 0.00014776.
    assert list(version.key().values()) == ["0.0001478"]
    assert str(version.questions[0].asked.step.formulas[0]).endswith("= 0.0001478")
    typed = "0.000148", "0.00015", "0.0001", "0.0002"
    assert [outcomes(version, x)[1] for x in typed] == [1, 1, 0.5, 0]


def test_three_digits_are_enough_for_a_large_figure():
    data = lesson_problem("z-score").data
    columns = zip(data.attributes, data.columns, strict=True)
    scaled = replace(data, columns=tuple(x * 100 if each.is_numeric else x for each, x in columns))
    version = as_printed("z-score", Ask("statistics 1", ("deviation",)), data=scaled)
    # The prices deviate by √1000, so these by 3162.3.
    assert [outcomes(version, x)[1] for x in ("3160", "3162", "3170", "3000")] == [1, 1, 0, 0]


def test_figures_that_are_not_asked_may_be_rounded_on_the_way():
    version = as_printed("c45", Ask("split 3", ("ratio",)))  # 0.0481 / 0.9852 = 0.0488
    assert outcomes(version, f"{(0.94 - 0.89) / 0.99:.4f}")[0] == [RIGHT]
    assert outcomes(version, "0.0520")[0] == [WRONG]


@pytest.mark.parametrize("stem", ["c45", "bayes", "agglomerative", "multilevel", "jaccard"])
def test_nothing_is_carried_from_one_number_typed_in_every_box(stem):
    version = as_printed(stem)
    for guess in ("0.1", "0.5", "1", "2"):
        assert CARRIED not in outcomes(version, *[guess] * len(version.key()))[0]


def test_one_less_one_shows_no_method():
    assert outcomes(as_printed("id3", *ROOT), "1", "1", "0", "0", "1", "")[1] == 0


@pytest.mark.parametrize("typed", ["T1。", "“T1”", "'t1'."])
def test_a_label_may_be_quoted_or_end_a_sentence(typed):
    assert outcomes(as_printed("id3", Ask("choice 1")), typed)[0] == [RIGHT]


def test_a_student_is_told_what_cannot_be_read_and_never_what_is_wrong():
    def advice(stem, ask, *texts):
        version = as_printed(stem, ask)
        figure = version.found.parts[0].figure
        return [bool(typing_advice(version.problem, figure, text)) for text in texts]

    expected = [False, False, False, True]
    assert advice("id3", Ask("choice 1"), "T1", "t3", "", "attribute T1") == expected
    assert advice("id3", Ask("impurity 1"), "0.94", "7", " ", "0.94 bits") == expected
    assert advice("k-means", Ask("assign 1", ("cluster 4",)), "0", "1", "", "簇1") == expected
