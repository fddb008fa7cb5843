"""SMOreg, GaussianProcesses, VotedPerceptron, LMT and the text learners, beside other methods."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms import PukekoError, evaluate, load_sample, parse_scheme, request_for
from algorithms.core.java_random import JavaRandom
from tests.tables import random_table

SEEDS = st.integers(0, 10_000)


@settings(max_examples=5, deadline=None)
@given(SEEDS, st.sampled_from([(40, "linear"), (40, "rbf"), (300, "linear")]))
def test_smoreg_agrees_with_libsvm(seed, shape):
    from sklearn.svm import SVR

    rows, kernel = shape
    data = random_table(seed, rows, nominal=0, classes=0, weighted=True)
    ours = "PolyKernel" if kernel == "linear" else "RBFKernel -G 0.5"
    model = parse_scheme(f'SMOreg -N 2 -C 2 -K "{ours}" -I "RegSMOImproved -L 0.1 -T 1e-6"').fit(
        data
    )
    theirs = SVR(kernel=kernel, gamma=0.5, C=2, epsilon=0.1, tol=1e-8)
    theirs.fit(data.matrix(), data.target, np.array(data.weights))
    assert model.predict(data) == pytest.approx(theirs.predict(data.matrix()), abs=0.01)


@settings(max_examples=5, deadline=None)
@given(SEEDS)
def test_a_gaussian_process_is_kernel_ridge_regression_about_the_mean(seed):
    from sklearn.kernel_ridge import KernelRidge

    data = random_table(seed, nominal=0, classes=0, weighted=True)
    model = parse_scheme('GaussianProcesses -N 2 -L 0.5 -K "RBFKernel -G 0.3"').fit(data)
    mean, ridge = (
        np.average(data.target, weights=data.weights),
        KernelRidge(0.25, kernel="rbf", gamma=0.3),
    )
    ridge.fit(data.matrix(), data.target - mean, np.array(data.weights))
    assert model.predict(data) == pytest.approx(ridge.predict(data.matrix()) + mean)


@settings(max_examples=4, deadline=None)
@given(SEEDS, st.sampled_from([1, 2]))
def test_the_voted_perceptron_is_that_of_the_paper_row_by_row(seed, exponent):
    data = random_table(seed, 150, nominal=0, classes=2)
    for column in (0, 1):  # Whole numbers, so that no order of addition changes a sign.
        data = data.with_column(column, data.attributes[column], np.rint(10 * data.columns[column]))
    kernels, signs = (data.matrix() @ data.matrix().T + 1) ** exponent, 2 * data.target - 1
    outputs, votes = np.zeros(len(data)), np.zeros(len(data))
    for row in [*JavaRandom(1).permutation(len(data))] * 2:
        if (outputs[row] < 0) != (signs[row] < 0):
            outputs += signs[row] * kernels[row]
        votes += np.where(outputs < 0, -1, 1)
    model = parse_scheme(f"VotedPerceptron -I 2 -E {exponent}").fit(data)
    assert model.probabilities(data)[:, 1] == pytest.approx(1 / (1 + np.exp(-votes)))


def test_a_logistic_model_tree_that_cannot_split_is_simple_logistic():
    data = random_table(missing=0.1)
    tree, alone = (
        parse_scheme(line).fit(data) for line in ("LMT -I 3 -M 99", "SimpleLogistic -I 3")
    )
    assert tree.probabilities(data) == pytest.approx(alone.probabilities(data))


def test_binary_splits_are_those_of_the_binarised_table():
    data = random_table(3, 60)
    binarised = parse_scheme("NominalToBinary").apply(data)
    assert (
        parse_scheme("LMT -I 1 -B").fit(data).text()
        == parse_scheme("LMT -I 1").fit(binarised).text()
    )


@pytest.mark.parametrize("line", ["NaiveBayesMultinomialText -M 1", "SGDText -M 1 -E 20"])
def test_chinese_texts_are_cut_into_words_and_learnt(line):
    data = load_sample("reviews-zh")
    assert evaluate(parse_scheme(line), data, folds=3).accuracy > 0.65


@pytest.mark.parametrize(
    ("line", "sample", "cause", "fix"),
    [
        ("SGD -E 2", "iris", "parts two classes", 'MultiClassClassifier -W "SGD -E 2"'),
        ("SGD -E 2", "cpu", "another loss", "SGD -F 2 -E 2"),
    ],
)
def test_the_wrong_kind_of_class_is_refused_with_a_fix(line, sample, cause, fix):
    with pytest.raises(PukekoError, match=cause) as refusal:
        parse_scheme(line).fit(load_sample(sample))
    assert parse_scheme(fix) in [parse_scheme(x.command) for x in refusal.value.fixes if x.command]


@pytest.mark.parametrize(
    ("line", "says"), [("Bagging -I 2 -W SMOreg", True), ("GaussianProcesses", False)]
)
def test_a_result_says_when_its_figures_may_differ_from_wekas(line, says):
    text = request_for(parse_scheme(line), random_table(rows=20, classes=0)).run().text
    assert ("The figures of SMOreg may differ from Weka’s." in text) == says
