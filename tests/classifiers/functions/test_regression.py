"""Regression against Weka, NumPy, SciPy and a calculation on paper."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from algorithms import Attribute, Dataset, PukekoError, load_sample, parse_scheme
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.scheme import Focus
from algorithms.stats.least_squares import Selection, fit_linear
from algorithms.views.printing import working_text
from tests.tables import random_table

seeds = st.integers(0, 10_000)


def table(**columns):
    attributes = tuple(map(Attribute, columns))
    return Dataset(attributes, tuple(columns.values()), class_index=len(columns) - 1)


def figures(scheme, data, **focus):
    steps = scheme.working(data, scheme.fit(data), Focus(**focus))
    return {str(figure.name): figure.value for step in steps for figure in step.figures}


def test_the_figures_are_those_of_the_textbook_formulas():
    data = load_sample("cpu").with_default_class()
    design = np.column_stack([data.matrix(), np.ones(len(data))])
    estimates, (residual,), *_ = np.linalg.lstsq(design, data.target)
    variance, total = residual / (209 - 7), data.target.var() * 209
    analysis = parse_scheme("MultipleRegression").fit(data).analysis
    assert analysis.estimates == pytest.approx(estimates)
    errors = np.sqrt(np.linalg.inv(design.T @ design).diagonal() * variance)
    assert analysis.standard_errors == pytest.approx(errors)
    assert analysis.r_squared == pytest.approx(1 - residual / total)
    assert analysis.f_statistic == pytest.approx((total - residual) / 6 / variance)


def test_the_working_of_a_line_is_the_calculation_on_paper():
    data = table(x=[1, 2, 3, 4, 5], y=[2, 4, 5, 4, 5])
    on_paper = {"x̄": 3, "ȳ": 4, "Sxy": 6, "Sxx": 10, "Slope": 0.6, "Intercept": 2.2}
    on_paper |= {"SSE": 2.4, "R²": 0.6, "F": 4.5, "Prediction": 2.8}
    for name in ("SimpleLinearRegression", "MultipleRegression"):
        found = figures(parse_scheme(name), data)
        assert {key: found[key] for key in on_paper} == pytest.approx(on_paper)


def test_the_working_says_why_an_attribute_went():
    scheme, data = parse_scheme("LinearRegression"), load_sample("cpu").with_default_class()
    text = "".join(working_text(scheme.working(data, scheme.fit(data), Focus())))
    assert "Without CHMIN the score falls" in text and "Without MYCT the score does not" in text


@given(seeds, st.sampled_from("012"))
def test_the_working_ends_in_the_fitted_model(seed, selection):
    data = random_table(seed, classes=0, missing=0.1, weighted=True)
    scheme = parse_scheme(f"LinearRegression -S {selection}")
    model, found = scheme.fit(data), figures(scheme, data)
    assert [found[name] for name in model.analysis.names] == pytest.approx(model.fit.slopes)
    assert found["Prediction"] == pytest.approx(model.predict(data)[0])


@given(seeds)
def test_a_weight_counts_as_copies(seed):
    data = random_table(seed, classes=0, nominal=0)
    copies = np.random.default_rng(seed).integers(1, 4, len(data))
    scheme = parse_scheme("MultipleRegression")
    weighted = scheme.fit(data.with_weights(copies)).analysis
    copied = scheme.fit(data.take(np.arange(len(data)).repeat(copies))).analysis
    assert weighted.estimates == pytest.approx(copied.estimates)
    assert weighted.standard_errors == pytest.approx(copied.standard_errors)


def slow_greedy(columns, target):
    def error(kept):
        design = np.column_stack([*columns[kept], np.ones(len(target))])
        return np.square(design @ np.linalg.lstsq(design, target)[0] - target).sum()

    kept = list(range(len(columns)))
    unit = error(kept) / (len(target) - len(kept) - 1)
    while kept:
        fewer = min(([j for j in kept if j != i] for i in kept), key=error)
        if error(fewer) / unit - 2 >= error(kept) / unit:
            break
        kept = fewer
    return kept


@pytest.mark.parametrize("rows", [30, 30_000])  # errors from the rows, and from their sums
@pytest.mark.parametrize("seed", range(3))
def test_greedy_selection_agrees_with_refitting_every_subset(rows, seed):
    random = np.random.default_rng(seed)
    columns = random.normal(size=(6, rows))
    target = columns[0] + 0.2 * columns[3] + random.normal(size=rows)
    fit = fit_linear(columns, target, selection=Selection.GREEDY)
    assert fit.kept.tolist() == slow_greedy(columns, target)


def test_a_repeated_column_without_a_ridge_shares_its_slope():
    x = np.arange(6.0)
    fit = fit_linear([x, x], 4 * x + 1, selection=Selection.NONE, ridge=0)
    assert [*fit.slopes, fit.intercept] == pytest.approx([2, 2, 1])


@given(seeds)
def test_a_simple_line_is_scipys(seed):
    data = random_table(seed, classes=0, numeric=1, nominal=0)
    line = stats.linregress(*data.columns)
    analysis = parse_scheme("SimpleLinearRegression").fit(data).analysis
    assert analysis.estimates == pytest.approx([line.slope, line.intercept])
    assert analysis.standard_errors == pytest.approx([line.stderr, line.intercept_stderr])


@given(seeds, st.integers(1, 4))
def test_a_polynomial_is_numpys(seed, degree):
    data = random_table(seed, classes=0, numeric=1, nominal=0)
    highest_first, covariance = np.polyfit(*data.columns, degree, cov=True)
    order = [*range(degree - 1, -1, -1), degree]
    analysis = parse_scheme(f"PolynomialRegression -degree {degree}").fit(data).analysis
    assert analysis.estimates == pytest.approx(highest_first[order], abs=1e-7)
    assert analysis.standard_errors == pytest.approx(np.sqrt(covariance.diagonal())[order])


def test_a_polynomial_in_years_keeps_its_digits():
    years = np.arange(2000.0, 2026)
    sales = (years - 2010) ** 5 / 100 + 7
    model = parse_scheme("PolynomialRegression -degree 5").fit(table(year=years, sales=sales))
    assert model.predict(table(year=[2030.0], sales=[np.nan])) == pytest.approx([32_007])


@pytest.mark.parametrize(
    ("name", "curve", "printed"),
    [
        ("ExponentialRegression", lambda x: 3 * np.exp(0.5 * x), "y = 3 * e^(0.5 * x)"),
        ("LogarithmicRegression", lambda x: 1 - 2 * np.log(x), "y = 1 - 2 * ln(x)"),
        ("PowerRegression", lambda x: 4 * x**1.5, "y = 4 * x^1.5"),
        ("PolynomialRegression", lambda x: 1 + 2 * x - 3 * x * x, "y = 1 + 2 * x - 3 * x²"),
    ],
)
def test_each_curve_is_recovered_from_the_attribute_that_follows_it(name, curve, printed):
    x = np.arange(1.0, 9)
    model = parse_scheme(name).fit(table(noise=x % 3 + 1, x=x, y=curve(x)))
    assert printed in model.text()
    assert model.predict(table(noise=[1], x=[12], y=[np.nan])) == pytest.approx([curve(12.0)])


def test_a_logarithm_names_the_values_that_it_cannot_take():
    with pytest.raises(Refusal, match="logarithm of x"):
        parse_scheme("PowerRegression").fit(table(x=[0, 1, 2], y=[1, 2, 3]))
    with pytest.raises(Refusal, match="logarithm of y"):
        parse_scheme("ExponentialRegression").fit(table(x=[0, 1, 2], y=[1, -2, 3]))
    model = parse_scheme("LogarithmicRegression").fit(table(x=[1, 2, 3], y=[1, 2, 3]))
    assert np.isnan(model.predict(table(x=[0, -1], y=[0, 0]))).all()


def test_infinite_numbers_and_identifiers_are_refused_by_name():
    with pytest.raises(PukekoError, match="numbers in x"):
        parse_scheme("LinearRegression").fit(table(x=[1, np.inf], y=[1, 2]))
    rows = np.arange(4_000.0)
    named = table(id=rows, x=rows, y=rows)
    named = named.with_column(0, Attribute.nominal("id", map(str, rows)), rows)
    with pytest.raises(Refusal) as refused:
        parse_scheme("LinearRegression").fit(named)
    assert [fix.command for fix in refused.value.fixes] == ["Remove -R 1"]
