"""The working gives the course's figures, and ends in the fitted tree."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms.schemes.command_line import parse_scheme
from algorithms.schemes.scheme import Focus
from algorithms.views.printing import working_text
from tests.classifiers.trees.making import sample
from tests.tables import random_table

MIDPOINTS = ("67.5", "72.5", "76.5", "79", "82.5", "87.5", "92.5", "95.5")


def steps_of(command, data, **focus):
    scheme = parse_scheme(command)
    return list(scheme.working(data, scheme.fit(data), Focus(**focus)))


def figures(step):
    return {
        str(figure.name): round(figure.value, 4)
        if isinstance(figure.value, float)
        else figure.value
        for figure in step.figures
    }


def test_c45_works_the_root_of_split_choice_as_the_course_does():
    root, t1, cuts, t2, t3, choice, parting = steps_of("C4.5", sample("split-choice"), node=0)
    assert str(root.formulas[0]) == "Entropy = −9/14 × log₂(9/14) − 5/14 × log₂(5/14) = 0.9403"
    names = "Conditional entropy", "Gain", "Split information", "Gain ratio"
    assert figures(t1) == dict(zip(names, (0.6935, 0.2467, 1.5774, 0.1564), strict=True))
    assert figures(t2) == dict(zip(names, (0.8380, 0.1022, 0.9403, 0.1087), strict=True))
    assert figures(t3) == dict(zip(names, (0.8922, 0.0481, 0.9852, 0.0488), strict=True))
    midpoints, _, _, gains = cuts.tables[0].columns
    assert midpoints == MIDPOINTS and cuts.tables[0].marked == (4,)
    expected = [0.0477, 0.0150, 0.0453, 0.0903, 0.1022, 0.0251, 0.0103, 0.0477]
    assert gains.round(4).tolist() == expected
    assert figures(choice)["Attribute"] == "T1"
    assert parting.tables[0].cell(0, 0) == "T2"


def test_id3_splits_the_root_on_t1():
    _, t1, t3, choice = steps_of("Id3", sample("split-choice").without(["T2"]), node=0)
    assert (figures(t1)["Gain"], figures(t3)["Gain"]) == (0.2467, 0.0481)
    assert figures(choice) == {"Attribute": "T1"}


def test_cart_works_the_root_of_split_choice_as_the_course_does():
    root, t1, cuts, _, t3, choice = steps_of("SimpleCart -U", sample("split-choice"), node=0)
    assert figures(root) == {"Gini value": 0.4592}
    sides, indices = t1.tables[0].columns
    assert sides == ("T1 = A", "T1 = B", "T1 = C")
    assert indices == pytest.approx((0.3937, 0.3571, 0.4571), abs=5e-5)
    expected = [0.4396, 0.4500, 0.4317, 0.4048, 0.3937, 0.4429, 0.4524, 0.4396]
    assert cuts.tables[0].columns[3].round(4).tolist() == expected
    assert figures(t3)["Gini index"] == 0.4286
    assert choice.picture.branches[1:] == ("= B", "!= B")


@pytest.mark.parametrize("command", ["J48", "C4.5"])
def test_the_working_says_where_j48_and_the_textbook_part(command):
    text = "".join(working_text(steps_of(command, sample("split-choice"), node=1)))
    assert "Here J48 chooses T2 <= 75, and the textbook T2 <= 77.5." in text


def test_the_working_gives_only_the_reasons_that_made_a_difference():
    *_, corrected, _, _, parting, _ = steps_of("J48", sample("split-choice"), node=0)
    assert str(corrected.formulas[-1]) == "That is no gain, so T2 is not a candidate."
    assert str(parting.title) == "J48 and the textbook both choose T1, but from different gains."
    assert list(map(str, parting.formulas)) == [
        "J48 lowers a numeric gain by log₂(thresholds tried)/rows."
    ]


def test_a_pruning_step_puts_its_numbers_into_the_formula():
    # Witten and Frank's formula for 5 errors in 14 rows, with Weka's half an error added.
    rate, z = 5.5 / 14, 0.6745
    limit = (rate + z**2 / 28 + z * (rate * (1 - rate) / 14 + z**2 / 784) ** 0.5) / (1 + z**2 / 14)
    verdict = steps_of("J48", sample("split-choice"), node=0)[-1]
    assert figures(verdict)["Upper limit of the error rate"] == round(limit, 4)
    assert f"= 14 × {limit:.4f} =" in str(verdict.formulas[2])
    assert str(verdict.formulas[3]).count(" + ") == 2


def test_carts_verdict_weighs_the_subtree_that_weaker_links_have_left():
    # Five errors as a leaf, and two in the four leaves that remain, out of 14 rows.
    verdict = steps_of("SimpleCart", sample("split-choice"), node=0)[-1]
    assert str(verdict.formulas[0]).endswith("(0.3571 − 0.1429) / (4 − 1) = 0.0714")
    assert "α = 0.0714" in str(verdict.formulas[1])


def test_a_pruning_step_has_the_upper_limit_that_quinlan_gives():
    # Six rows without an error are estimated at 6 × 0.206 (C4.5: Programs for Machine Learning).
    data = sample("contact-lenses").take([0, 2, 4, 6, 8, 10, 1, 3, 5, 7, 9, 11])
    verdict = steps_of("J48", data, node=0)[-1]
    assert str(verdict.title) == "At the root, keep the subtree."
    assert verdict.tables[0].cell(1, 3) == pytest.approx(6 * 0.206, abs=0.003)


def test_a_new_row_is_followed_to_its_leaf():
    iris = sample("iris")
    (step,) = steps_of("J48", iris, row=0, queries=iris.take([120]))
    assert step.tables[0].columns[0] == ("petalwidth > 0.6", "petalwidth > 1.7")
    assert figures(step) == {"Prediction": "Iris-virginica"} and len(step.picture.lit) == 3


@pytest.mark.parametrize(
    ("command", "shape"),
    [
        ("J48", {"missing": 0.1, "weighted": True}),
        ("J48 -B -R", {"missing": 0.1}),
        ("C4.5 -validation pre", {}),
        ("Id3 -validation post", {"numeric": 0, "nominal": 3}),
        ("SimpleCart -N 2", {"missing": 0.1, "labels": 4}),
        ("SimpleCart -alpha 0.05", {"classes": 0, "weighted": True}),
        ("SimpleCart -U -loss absolute", {"classes": 0, "missing": 0.1}),
    ],
)
@settings(max_examples=3)
@given(seed=st.integers(0, 10_000))
def test_the_working_chooses_every_test_of_the_fitted_tree(command, shape, seed):
    data, scheme = random_table(seed, 24, **shape), parse_scheme(command)
    model = scheme.fit(data)
    steps = list(scheme.working(data, model, Focus()))
    chosen = [figures(step)["Attribute"] for step in steps if "Attribute" in figures(step)]
    grown = model.before.arrays
    assert chosen == [
        data.names[grown.attributes[i]] for i in grown.top_down() if not grown.leaves[i]
    ]
    assert steps[-1].picture.labels == model.diagram().labels
    for node in (0, model.size - 1):
        assert list(scheme.working(data, model, Focus(node=node)))
