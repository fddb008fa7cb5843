"""SMO against the widest margin on paper, and against scikit-learn's own predictions."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.sparse import issparse
from sklearn.svm import SVC

from algorithms import Attribute, Dataset, PukekoError, load, load_sample, parse_scheme
from algorithms.classifiers.functions.svm_sequential import sequential_minimal_optimisation
from algorithms.core.kernels import forced
from algorithms.schemes.scheme import Focus
from tests.tables import held_sparse, random_table

pytestmark = pytest.mark.filterwarnings("error:.*did not converge")


def test_the_widest_margin_between_three_points():
    attributes = (Attribute("x"), Attribute("y"), Attribute.nominal("class", "-+"))
    data = Dataset(attributes, ([3, 4, 1], [3, 3, 1], [1, 1, 0]), class_index=2)
    scheme = parse_scheme("SMO -C 1000 -N 2")
    model = scheme.fit(data)
    assert [*model.machines[0].weights, model.machines[0].bias] == pytest.approx([0.5, 0.5, -2])
    assert "0.5    * x" in model.text() and "-       2" in model.text()
    steps = scheme.working(data, model, Focus(row=1))
    assert [f.value for step in steps for f in step.figures] == pytest.approx([1.5, "+"])


def cosine_squared(left, right):
    return (left @ right.T) ** 2 / np.outer((left**2).sum(axis=1), (right**2).sum(axis=1))


@pytest.mark.parametrize(
    ("kernel", "theirs"),
    [
        ("PolyKernel", {"kernel": "linear"}),
        ("PolyKernel -E 2 -L", {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1}),
        ("RBFKernel -G 0.5", {"kernel": "rbf", "gamma": 0.5}),
        ("NormalizedPolyKernel", {"kernel": cosine_squared}),
    ],
)
def test_the_saved_arrays_give_scikit_learns_outputs(kernel, theirs):
    data = random_table(3, rows=90, nominal=0, numeric=3, weighted=True)
    model = parse_scheme(f'SMO -N 2 -L 1e-7 -K "{kernel}"').fit(data)
    machine = SVC(decision_function_shape="ovo", tol=1e-7, **theirs)
    expected = -machine.fit(data.matrix(), data.target, data.weights).decision_function(
        data.matrix()
    )
    assert pytest.approx(expected, abs=1e-3) == model.outputs(model.points(data)).T


def objective(data, weights, bias):
    margins = (2 * data.target - 1) * (data.matrix() @ weights + bias)
    return weights @ weights / 2 + np.maximum(1 - margins, 0) @ data.weights


def plane(options, data):
    machine = parse_scheme(f"SMO -N 2 {options}").fit(data).machines[0]
    return machine.weights, machine.bias


@pytest.fixture(scope="module")
def unscaled():
    return load(Path(__file__).with_name("unscaled.arff")).with_default_class()


def test_unscaled_data_gets_the_machine_that_a_simplex_search_finds(unscaled):
    weights, bias = plane("", unscaled)
    searched = minimize(
        lambda guess: objective(unscaled, guess[:3], guess[3]),
        [0.1, 0.1, -0.01, -1],
        method="Nelder-Mead",
        options={"xatol": 1e-8, "fatol": 1e-8, "maxfev": 5_000},
    )
    assert [*weights, bias] == pytest.approx(searched.x, rel=0.01)
    assert np.mean((unscaled.matrix() @ weights + bias > 0) == unscaled.target) > 0.8


def test_the_tolerance_is_honoured_on_many_rows():
    data = random_table(1, rows=2_500, nominal=0, classes=2)
    exact = SVC(kernel="linear", tol=1e-8).fit(data.matrix(), data.target)
    least = objective(data, exact.coef_[0], exact.intercept_[0])
    rough, fine = (objective(data, *plane(f"-L {L}", data)) / least - 1 for L in (0.5, 1e-5))
    assert abs(fine) < 1e-7 < 1e-5 < rough < 0.5**2


@given(st.integers(0, 999), st.sampled_from([(12, 30), (150, 3), (2_100, 3)]), st.integers(2, 6))
def test_a_machine_in_large_units_cannot_be_improved(seed, shape, power):
    data = random_table(seed, rows=shape[0], numeric=shape[1], nominal=0, classes=2, weighted=True)
    units = 10.0 ** np.linspace(0, power, shape[1])
    data = replace(data, columns=(*(data.matrix() * units).T, data.target))
    weights, bias = plane("-L 1e-5", data)
    found = objective(data, weights, bias)
    for step in np.random.default_rng(seed).normal(size=(30, shape[1] + 1)) * 0.01:
        assert objective(data, weights + step[1:] / units, bias + step[0]) > found - 2e-3 * max(
            found, 1
        )


def test_a_polynomial_kernel_on_large_numbers_gives_the_machine_of_its_explicit_terms(unscaled):
    rows = unscaled.take(slice(200)).select([0, 1, 3])
    x, y = rows.matrix().T
    terms = (x * x, y * y, 2**0.5 * x * y, rows.target)
    explicit = Dataset((*map(Attribute, "uvw"), rows.class_attribute), terms, class_index=3)
    weights, bias = plane("", explicit)
    model = parse_scheme('SMO -N 2 -K "PolyKernel -E 2"').fit(rows)
    expected = explicit.matrix() @ weights + bias
    assert model.outputs(model.points(rows))[0] == pytest.approx(expected, abs=0.01)
    assert len(model.vectors) == np.count_nonzero((2 * rows.target - 1) * expected < 1.001)


@pytest.mark.parametrize("options", ["-M", '-M -V 3 -K "RBFKernel -G 1"'])
def test_calibrated_probabilities_are_graded_and_do_not_depend_on_other_rows(options):
    iris = load_sample("iris").with_default_class()
    model = parse_scheme(f"SMO {options}").fit(iris)
    shares = model.distributions(iris)
    assert shares.sum(axis=1) == pytest.approx(1) and len(np.unique(shares.round(2))) > 10
    assert np.mean(shares.argmax(axis=1) == iris.target) > 0.9
    assert model.distributions(iris.take([70]))[0] == pytest.approx(shares[70])


@pytest.mark.parametrize(
    ("options", "theirs"),
    [
        ('-C 20 -K "RBFKernel -G 2"', {"C": 20, "gamma": 2}),
        ('-K "PolyKernel -E 3"', {"kernel": "poly", "degree": 3, "gamma": 1}),
    ],
)
def test_many_rows_taken_a_working_set_at_a_time_give_scikit_learns_outputs(options, theirs):
    data = random_table(5, rows=1_500, nominal=0, numeric=4, classes=2, weighted=True)
    with forced("compiled"):
        model = parse_scheme(f"SMO -L 1e-6 {options}").fit(data)
    points = model.points(data)
    machine = SVC(tol=1e-6, **theirs).fit(points, data.target, data.weights)
    assert model.outputs(points)[0] == pytest.approx(machine.decision_function(points), abs=2e-3)


@given(st.integers(0, 999), st.sampled_from(["PolyKernel", "RBFKernel -G 3", "Puk"]))
def test_sequential_optimisation_meets_the_conditions_of_the_optimum(seed, line):
    random, kernel = np.random.default_rng(seed), parse_scheme(line)
    points = random.integers(0, 3, (25, 3)) / 2  # with repeated rows, some of both classes
    signs, costs = np.resize([1.0, -1.0], 25), random.uniform(0.1, 5, 25)
    found = []
    for way in ("plain", "compiled"):
        with forced(way):
            problem = kernel, points, signs, signs, costs
            found.append(sequential_minimal_optimisation(*problem, 1e-4, 10**5))
    alphas, bias, converged, _ = found[0]
    margins = signs * (kernel.table(points, points) @ (alphas * signs) + bias)
    assert converged and alphas.tolist() == found[1].multipliers.tolist()
    assert alphas @ signs == pytest.approx(0, abs=1e-9) and (alphas <= costs).all()
    assert (margins[alphas < costs] > 1 - 1e-4).all() and (margins[alphas > 0] < 1 + 1e-4).all()


@pytest.mark.parametrize("options", ["-N 0", "-N 1 -C 0.05", "-N 2 -M"])
def test_sparse_rows_give_the_machines_of_dense_ones(options):
    data = random_table(2, rows=900, numeric=300, nominal=2, missing=0.02, weighted=True)
    kept = np.random.default_rng(2).random((299, len(data))) < 0.1
    inputs = (data.columns[0] + 50, *np.where(kept, data.stacked(range(1, 300)), 0.0))
    data = replace(data, columns=(*inputs, *data.columns[300:]))
    scheme, sparse = parse_scheme(f"SMO -L 1e-6 {options}"), held_sparse(data)
    with forced("compiled"):
        wanted, model = scheme.fit(data), scheme.fit(sparse)
    points, shift = model.input_rows(sparse)
    assert issparse(points)
    expected = wanted.outputs(wanted.points(data))
    assert model.outputs(points, shift) == pytest.approx(expected, abs=1e-3)
    assert model.distributions(data) == pytest.approx(wanted.distributions(sparse), abs=1e-3)


def test_a_kernel_that_overflows_is_refused(unscaled):
    with pytest.raises(PukekoError, match="SMO found no solution"):
        parse_scheme('SMO -N 2 -K "PolyKernel -E 100"').fit(unscaled)
