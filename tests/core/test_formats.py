import math
from decimal import ROUND_HALF_UP, Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.core.formats import (
    abbreviated,
    aligned,
    bracketed,
    fixed,
    hundredths,
    readable,
    rounded,
    shortened,
    shortest,
)


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.125, "0.13"), (2.675, "2.67"), (-0.00001, "-0"), (100, "100"), (math.inf, "Infinity")],
)
def test_figures_round_as_in_weka(value, text):
    assert rounded(value, 2) == text


def test_points_line_up():
    assert aligned(64.28571, 12, 4) == "     64.2857"
    assert aligned(9, 12, 4) == "      9     "


@pytest.mark.parametrize(
    ("value", "text"), [(2, "2.0"), (1e-4, "1.0E-4"), (-12345678.0, "-1.2345678E7"), (1e7, "1.0E7")]
)
def test_full_precision_is_spelled_as_in_java(value, text):
    assert shortest(value) == text


def test_rates_and_leaf_weights_round_half_up():
    assert fixed(0.1235) == "0.124"
    assert hundredths(47.125) == "47.13"


@pytest.mark.parametrize(
    ("items", "total", "text"),
    [
        ("", 0, ""),
        ("ab", 0, "a, b"),
        ("abc", 0, "a, b, …"),
        ("ab", 2, "a, b"),
        ("ab", 9, "a, b, …"),
    ],
)
def test_a_list_ends_in_dots_only_if_some_are_left_out(items, total, text):
    assert abbreviated(iter(items), 2, total=total) == text


def test_a_shortened_text_fits_with_its_dots():
    assert [shortened(text, 4) for text in ("rain", "rainy")] == ["rain", "rai…"]


def test_only_a_negative_number_goes_in_brackets():
    assert [bracketed(value) for value in (-1.5, 0, 2)] == ["(-1.5)", "0", "2"]


@given(st.floats(-1e20, 1e20) | st.integers(-9999, 9999).map(lambda n: n / 64), st.integers(1, 6))
def test_rounding_is_that_of_exact_decimals(value, decimals):
    place = Decimal(1).scaleb(-decimals)
    assert Decimal(rounded(value, decimals)) == Decimal(value).quantize(place, ROUND_HALF_UP)


def test_a_small_figure_keeps_its_digits_unless_other_decimals_are_named():
    figures = 0.00014992, -0.00085034, 0.0099, 0.012345, 0.000063512, 0.0
    texts = ["0.0001499", "-0.0008503", "0.0099", "0.0123", "6.351e-05", "0"]
    assert list(map(readable, figures)) == texts
    assert (readable(0.0085, 2), readable(0.00001234, 6)) == ("0.01", "0.000012")
