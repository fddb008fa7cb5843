"""The ways to keep a tree small."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms.core.messages import PukekoError
from tests.classifiers.trees.making import fit, sample, table_of
from tests.tables import random_table

seeds = st.integers(0, 10_000)


def test_the_limits_stop_growth_where_the_course_says():
    labels = sample("split-choice").without(["T2"])
    assert fit("Id3 -max-depth 0", labels).size == 1
    assert fit("Id3 -max-depth 1", labels).size == 4
    # The root has 14 rows and gains 0.2467; its children have 5, 4 and 5.
    assert [fit(f"Id3 -min-rows {rows}", labels).size for rows in (15, 14, 6)] == [1, 4, 4]
    assert fit("Id3 -min-gain 0.25", labels).size == 1 < fit("Id3 -min-gain 0.24", labels).size
    assert fit("C4.5 -min-gain 0.25", "split-choice").size == 1
    assert fit("CART -min-gain 0.11", "split-choice").size == 1


def test_post_pruning_keeps_a_test_that_only_pays_further_down():
    # The class is x0 xor x1, so the first test alone wins no validation row.
    data = table_of("aaabbb" + "aabb", "ccdccd" + "cdcd", "ppqqqp" + "pqqp")
    grown = data.take([0, 1, 2, 3, 4, 5, 0, 6, 7, 8, 9])
    pre, post = (
        fit(f"Id3 -validation {when} -validation-last 4", grown) for when in ("pre", "post")
    )
    assert (pre.before.size, pre.size, post.size) == (7, 1, 7)
    assert [str(view.title) for view in pre.views(grown)] == ["Tree", "Rules", "Before pruning"]


def fewest_errors(tree, data, node=0):
    """The least validation errors, then nodes, of any pruning of the subtree."""
    rows = tree.rows_behind(data, node)
    alone = int((data.target[rows] != tree.majorities[node]).sum()), 1
    below = [fewest_errors(tree, data, child) for child in tree.arrays.children(node)]
    return min(alone, (sum(e for e, _ in below), 1 + sum(n for _, n in below))) if below else alone


@pytest.mark.parametrize("scheme", ["C4.5", "CART"])
@settings(max_examples=8)
@given(seed=seeds)
def test_post_pruning_finds_the_smallest_best_tree_for_the_validation_rows(scheme, seed):
    data = random_table(seed, 50)
    model = fit(f"{scheme} -validation post -validation-last 15", data)
    held_out = data.take(slice(35, None))
    errors = int((model.distributions(held_out).argmax(axis=1) != held_out.target).sum())
    assert model.weights[0] == 35
    assert (errors, model.size) == fewest_errors(model.before, held_out)


@pytest.mark.parametrize("scheme", ["J48", "PART"])
def test_reduced_error_pruning_grows_on_two_folds_of_three(scheme):
    iris = sample("iris")
    model = fit(f"{scheme} -R", iris)
    assert (model.weights[0] if scheme == "J48" else model.counts.sum()) == 100
    assert (model.distributions(iris).argmax(axis=1) == iris.target).mean() > 0.93


def test_the_prices_and_trees_of_cost_complexity_are_scikit_learns():
    from sklearn.tree import DecisionTreeRegressor

    random = np.random.default_rng(2)
    x = random.normal(size=(60, 1)).astype(np.float32)
    y = np.sin(3 * x[:, 0]) + random.normal(size=60) / 4
    data = table_of(x[:, 0], y)
    path = DecisionTreeRegressor(min_samples_leaf=2).cost_complexity_pruning_path(x, y)
    model = fit("SimpleCart -alpha 0.01", data)
    assert model.curve.prices == pytest.approx(path.ccp_alphas)
    assert model.curve.training == pytest.approx(path.impurities)
    theirs = DecisionTreeRegressor(min_samples_leaf=2, ccp_alpha=0.01).fit(x, y)
    assert model.predict(data) == pytest.approx(theirs.predict(x))


def test_the_curve_marks_the_best_tree_and_one_standard_error_takes_a_smaller():
    data = random_table(5, 90)
    best, small = fit("SimpleCart", data), fit("SimpleCart -A", data)
    curve = best.curve
    assert curve.tested[curve.chosen] == pytest.approx(curve.tested.min())
    assert (
        curve.tested[small.curve.chosen] <= curve.tested.min() + curve.standard_errors[curve.chosen]
    )
    assert best.leaf_count == curve.leaves[curve.chosen] >= small.leaf_count
    assert str(best.views(data)[-1].title) == "Error against size"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("J48 -validation post -validation-last 14", "leaves none"),
        ("J48 -validation-last 4", "need -validation"),
        ("J48 -R -validation pre", "not both"),
        ("CART -alpha 0.1", "no effect"),
    ],
)
def test_pruning_options_that_cannot_work_say_why(command, cause):
    with pytest.raises(PukekoError, match=cause):
        fit(command, "split-choice")
