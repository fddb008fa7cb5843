"""Rounding differs between processors, and must not choose between columns that say the same."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms import Attribute, Dataset, load_sample, parse_scheme

LEARNERS = [
    "LinearRegression",
    "LinearRegression -S 2",
    "LinearRegression -S 1 -C",
    "LinearRegression -R 0",
    "SimpleLinearRegression",
    "CurveRegression",
]
COMPONENTS = "filters.unsupervised.attribute.PrincipalComponents -R 1 -A -1"


def collinear_table(seed, rows=30):
    """A copy, a change of units, a sum and a pair of opposite indicators."""
    random = np.random.default_rng(seed)
    a, b, other = random.normal(size=(3, rows)).round(1)
    flag = np.arange(rows) % 2.0
    inputs = [a, a, b, 1.8 * b + 32, a + b, flag, 1 - flag, other]
    target = 2 * a - b + 3 * flag + random.normal(size=rows)
    columns = (*(inputs[i] for i in random.permutation(len(inputs))), target)
    return Dataset(tuple(map(Attribute, "abcdefghy")), columns, class_index=8)


def shuffled(data, seed):
    """The same sums in another order, as another processor would add them."""
    return data.take(np.random.default_rng(seed).permutation(len(data)))


@given(st.integers(0, 999), st.sampled_from(LEARNERS))
def test_the_order_of_addition_does_not_change_a_regression(seed, line):
    data, scheme = collinear_table(seed), parse_scheme(line)
    assert scheme.fit(shuffled(data, seed)).text() == scheme.fit(data).text()


@given(st.integers(0, 999), st.sampled_from([COMPONENTS, "RemoveCorrelated", "SmoothByRegression"]))
def test_the_order_of_addition_does_not_change_a_filter(seed, line):
    data, scheme = collinear_table(seed), parse_scheme(line)
    one, other = (scheme.fit(rows).apply(data) for rows in (data, shuffled(data, seed)))
    assert one.names == other.names
    assert one.matrix() == pytest.approx(other.matrix(), abs=1e-9)


def test_identical_columns_share_their_slope_equally():
    x = np.random.default_rng(1).normal(size=5_000)
    data = Dataset(tuple(map(Attribute, "aby")), (x, x, 3e6 * x), class_index=2)
    assert parse_scheme("LinearRegression -S 1 -C").fit(data).text().count("1500000      * ") == 2


def test_uncorrelated_attributes_are_their_own_components():
    corners = [(np.arange(16) >> bit & 1) * 0.1 + 0.7 for bit in range(3)]
    data = shuffled(Dataset(tuple(map(Attribute, "abc")), tuple(corners)), 1)
    assert parse_scheme(COMPONENTS).fit(data).vectors == pytest.approx(np.eye(3))


def models():
    tables = [load_sample("cpu.with.vendor").with_default_class(), *map(collinear_table, range(4))]
    texts = [parse_scheme(line).fit(data).text() for line in [*LEARNERS, "M5P"] for data in tables]
    return ascii([texts, [parse_scheme(COMPONENTS).apply(data).names for data in tables]])


def test_an_older_processors_arithmetic_gives_the_same_models():
    # Where NumPy does not use OpenBLAS on x86, this only shows that a second process agrees.
    older = {**os.environ, "OPENBLAS_CORETYPE": "Sandybridge", "PUKEKO_KERNELS": "plain"}
    script = "from tests.contracts.test_processors import models; print(models())"
    run = subprocess.run([sys.executable, "-c", script], env=older, capture_output=True, check=True)
    assert run.stdout.decode().strip() == models()
