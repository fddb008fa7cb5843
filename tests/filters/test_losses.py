"""A step says how many rows or values it lost without being asked to."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms import applied, load_sample, parse_scheme, save, step_losses
from tests.filters.making import table
from tests.tables import random_table
from workbench.cli.main import main

GAPPY = table(x=[1, np.nan, 0, -4, np.nan, 20], y=[1, 2, 3, 4, 5, 6])
UNDECIDED = "a missing value left the condition undecided."


def said(line, data=GAPPY):
    return " ".join(map(str, step_losses(applied(parse_scheme(line), data))))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('SubsetByExpression -E "x < 10"', f"2 rows were removed because {UNDECIDED}"),
        ('SubsetByExpression -E "x < 10 and y < 3"', f"One row was removed because {UNDECIDED}"),
        ('SubsetByExpression -E "not (x < 10)"', f"2 rows were kept although {UNDECIDED}"),
        ('SubsetByExpression -E "x < 10 or ismissing(x)"', ""),
        ("RemoveWithValues -C 1 -M", "2 rows were removed because they have no value for x."),
        ("RemoveWithValues -C 1", ""),
        ("NumericTransform -R 1 -M log", "2 values became missing, in x."),
        (
            "AddExpression -E 1/(y-2) -N z",
            "z is missing in one row, where the formula has no answer.",
        ),
        (
            'MultiFilter -F "MathExpression -R 2 -E 1/A" -F Randomize',
            "One value became missing, in x.",
        ),
        ("Normalize", ""),
        ("Resample -Z 300", ""),
    ],
)
def test_the_count_is_that_of_the_rows_concerned(line, expected):
    assert said(line) == expected


def test_a_sample_by_class_says_that_rows_without_one_are_gone():
    weather = load_sample("weather.nominal").with_default_class()
    target = np.where(np.arange(14) < 3, np.nan, weather.target)
    data = weather.with_column(4, weather.class_attribute, target)
    assert said("SupervisedResample", data).startswith("3 rows were removed")


@pytest.mark.parametrize(
    ("kind", "words"), [("inner", "4 rows were removed"), ("left", "4 rows found no partner")]
)
def test_a_join_counts_the_rows_without_a_partner(kind, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(table(y=[1, 2], z=[7, 8]), "more.arff")
    assert said(f"Join -F more.arff -K y -T {kind}").startswith(words)


@given(st.integers(0, 999))
def test_every_row_is_kept_fails_the_condition_or_is_counted(seed):
    data = random_table(seed, rows=40, nominal=0, missing=0.3)
    step = applied(parse_scheme('SubsetByExpression -E "a1 < 0.5"'), data)
    counted = sum(note.arguments["count"] for note in step_losses(step))
    assert len(step.after) + np.count_nonzero(data.columns[0] >= 0.5) + counted == 40


@pytest.mark.parametrize(
    "words",
    [
        ["SubsetByExpression", "-E", "ATT4 < 3", "-i"],
        ["ZeroR", "-no-cv", "--filter", 'SubsetByExpression -E "ATT4 < 3"', "-t"],
    ],
)
def test_the_command_line_says_it_beside_the_output(words, tmp_path, capsys):
    save(load_sample("labor"), tmp_path / "labor.arff")
    assert main(["run", *words, str(tmp_path / "labor.arff")]) == 0
    printed = capsys.readouterr()
    # Weka's summary of labor.arff has 42 missing values in its fourth attribute.
    assert "42 rows were removed" in printed.err and "removed" not in printed.out
