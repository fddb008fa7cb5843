import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.data.attribute import Kind
from algorithms.data.samples import load_sample
from algorithms.filters.transformation.scaling import Normalize
from algorithms.stats.describe import KnownValues
from tests.filters.making import cells, run, table, with_days, worked
from tests.tables import random_table


def test_min_max_gives_han_and_kambers_income():
    data = table(income=[12_000, 73_600, 98_000, None])
    assert cells(run("Normalize", data), 0) == pytest.approx([0, 0.716, 1, None], abs=5e-4)
    assert cells(run("Normalize -S 2 -T -1", data), 0)[::2] == [-1, 1]
    assert "(73600 − 12000) / (98000 − 12000) = 0.7163" in worked("Normalize", data)


def test_new_rows_use_the_training_range_unclipped():
    fitted = Normalize().fit(table(x=[10, 20], y=[5, 5]))
    after = fitted.apply(table(y=[7], x=[30]))
    assert (cells(after, "x"), cells(after, "y")) == ([2], [0])


def test_the_class_is_left_alone_unless_asked_for():
    data = table(x=[1, 3], y=[10, 20]).with_class("y")
    assert cells(run("Normalize", data), "y") == [10, 20]
    assert cells(run("Normalize -unset-class-temporarily", data), "y") == [0, 1]


def test_z_scores_by_either_divisor():
    data = table(x=[2, 4, 4, 4, 5, 5, 7, 9])
    assert cells(run("Standardize -population", data), 0)[-1] == 2
    assert cells(run("Standardize", data), 0)[-1] == pytest.approx(4 / (32 / 7) ** 0.5)
    assert cells(run("Center", data), 0)[-1] == 4
    assert "/ (8 − 1)) = 2.1381" in worked("Standardize", data)
    assert "/ 8) = 2\n" in worked("Standardize -population", data)


def test_decimal_scaling_gives_han_and_kambers_example():
    assert cells(run("DecimalScaling", table(x=[-986, 917])), 0) == [-0.986, 0.917]
    assert cells(run("DecimalScaling", table(x=[1000])), 0) == [0.1]


@given(st.integers(0, 1000))
def test_a_weight_counts_as_that_many_rows(seed):
    data = random_table(seed, missing=0.2)
    copies = np.random.default_rng(seed).integers(1, 4, len(data))
    known = KnownValues.of(data.with_weights(copies), 0)
    repeated = data.columns[0].repeat(copies)
    expected = np.nanmean(repeated), np.nanstd(repeated, ddof=1), np.nanmedian(repeated)
    assert (known.mean, known.deviation, known.median) == pytest.approx(expected)


@pytest.mark.parametrize("size", [1e-300, 1e300])
def test_extreme_sizes_neither_overflow_nor_vanish(size):
    data = table(x=[-size, 0, size])
    assert cells(run("Standardize", data), 0) == pytest.approx([-1, 0, 1])
    assert cells(run("Normalize", table(x=[-1.5e308, 0, 1.5e308])), 0) == [0, 0.5, 1]


def test_an_infinite_cell_spoils_no_other():
    assert cells(run("Normalize", table(x=[1, 3, np.inf])), 0) == [0, 1, np.inf]


def test_a_constant_centres_on_exactly_zero():
    assert cells(run("Standardize", table(x=[0.1] * 7)), 0) == [0] * 7


def test_a_rescaled_date_is_a_number():
    data = with_days(table(x=[1, 2, 3]), "day", ["2024-01-01", "2024-01-02", "2024-01-05"])
    after = run("Normalize", data)
    assert after.attributes[1].kind is Kind.NUMERIC
    assert cells(after, "day") == [0, 0.25, 1]


def test_a_range_can_name_its_attributes():
    iris = load_sample("iris")
    after = run("Normalize -R petalwidth,sepalwidth", iris)
    assert [float(column.max()) for column in after.columns[:4]] == [7.9, 1, 6.9, 1]
