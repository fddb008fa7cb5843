import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.core.formats import readable
from algorithms.views.practice import Mark, Practice, hint, mark
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

RIGHT, ROUGH, WRONG, UNREADABLE = Mark


@pytest.mark.parametrize(
    ("value", "answers", "expected"),
    [
        (9 / 14, ["9/14", "18 / 28", "0.643", ".64", "64.3%", "64%", "0,643", "０．６４３"], RIGHT),
        (9 / 14, ["0.6"], ROUGH),
        (9 / 14, ["5/14", "0.65", "0.640", "64.3", "0", "2/3", "-0.643"], WRONG),
        (9 / 14, ["nine", "1/0", "1e99999", "0.6.4", "__import__('os')"], UNREADABLE),
        (0.24675, ["0.246", "0.247", "0.25"], RIGHT),  # textbooks print both 0.246 and 0.247
        (0.019973, ["0.02"], RIGHT),  # four decimals, less the zeros
        (0.005291, ["5.29e-3", "0.0053", "1/189"], RIGHT),
        (0.005291, ["0", "0.00"], WRONG),
        (0.00014992, ["0.00015", "0.000150", "0.0001499"], RIGHT),
        (0.00014992, ["0.0001"], ROUGH),
        (1e-15, ["2e-15"], WRONG),
        (1000.0, ["1000", "1,000", "1000.0"], RIGHT),
        (1000.0, ["1001", "999", "1000.5"], WRONG),
        (1.0, ["1", "100%", "4/4"], RIGHT),
        (1.0, ["0.99", "0.999"], WRONG),
        (0.0, ["0", "0.0", "0/5"], RIGHT),
        (-1.5, ["−1.5", "-3/2"], RIGHT),
        (float("inf"), ["∞", "inf"], RIGHT),
        ("Iris-setosa", [" iris-SETOSA "], RIGHT),
        ("{I1, I2}", ["I2,I1", "{i1，i2}"], RIGHT),
        ("yes", ["no", "y"], WRONG),
    ],
)
def test_answers_are_marked_as_a_teacher_would(value, answers, expected):
    assert {text: mark(NamedValue("x", value), text) for text in answers} == dict.fromkeys(
        answers, expected
    )


def test_a_figure_in_percent_takes_the_sign_or_not():
    assert {mark(NamedValue("Correct (%)", 96.0), text) for text in ("96", "96%")} == {RIGHT}


@given(st.floats(1e-9, 1e6), st.sampled_from([-1, 1]))
def test_the_figure_that_the_working_shows_is_right_and_a_tenth_more_is_wrong(size, sign):
    figure = NamedValue("x", size * sign)
    assert mark(figure, readable(figure.value)) is RIGHT
    assert mark(figure, f"{figure.value * 1.1:.6g}") is WRONG


STEPS = [
    Step("Count.", figures=(NamedValue("P(yes)", 9 / 14), NamedValue("P(no)", 5 / 14))),
    Step("So yes has 0.6429."),
    Step("It is 0.9403.", figures=(NamedValue("Entropy", 0.9403),), question="How mixed?"),
]


def test_a_mistake_is_named_and_later_steps_wait_for_it():
    practice = Practice(STEPS)
    assert "the value of P(no)" in str(practice.check(0, ["5/14", "5/14"])[0].advice)
    assert str(practice.score()) == "0 of 2 steps right; step 1 went wrong"
    assert [step.title for step in practice.shown()] == ["Count. Work out: P(yes), P(no)"]
    practice.check(0, ["9/14", "5/14"])
    assert [step.title for step in practice.shown()][1:] == ["So yes has 0.6429.", "How mixed?"]
    practice.check(2, ["0.94"])
    assert str(practice.score()) == "2 of 2 steps right" and practice.shown() == STEPS


@given(st.lists(st.tuples(*[st.sampled_from(["9/14", "5/14", "0.94", "零", "", None])] * 2)))
def test_kept_answers_resume_where_the_student_was(attempts):
    practice, later = Practice(STEPS), Practice(STEPS)
    for attempt in attempts:
        if (place := practice.open_step) < len(STEPS) and None in attempt:
            practice.reveal([place])
        elif place < len(STEPS):
            practice.check(place, attempt[: len(STEPS[place].figures)])
    later.resume(practice.answers())
    assert later.answers() == practice.answers() and later.open_step == practice.open_step


def test_a_tick_in_a_file_counts_only_with_the_right_answers():
    practice = Practice(STEPS)
    practice.resume({"1": "right", "1.1": "1", "1.2": "2", "9.9": "x", "2": "right"})
    assert not practice.solved and practice.open_step == 0


def test_a_hint_stops_short_of_the_figures_still_to_find():
    formulas = ("Gain = 0.9403 − 0.6935 = 0.2467", "Ratio = 0.2467 / 1.5774 = 0.1564", "Keep it.")
    step = Step(
        "", formulas=formulas, figures=(NamedValue("Gain", 0.24675), NamedValue("Ratio", 0.15643))
    )
    assert hint(step) == ["Gain = 0.9403 − 0.6935 = …"]
    assert hint(step, [0]) == [formulas[0], "Ratio = 0.2467 / 1.5774 = …"]
    exact = Step("", formulas=("P = 2/3 × 1/3 = 2/9 = 0.2222",), figures=(NamedValue("P", 2 / 9),))
    assert hint(exact) == ["P = 2/3 × 1/3 = …"]


def test_a_table_is_blanked_by_cell():
    table = Table.of_rows("", ("Row", "Count"), [(1, 2), (2, 1)], marked=(0,))
    assert (table.blanked(1).columns, table.blanked().marked) == (((1, 2), ("…", "…")), ())
    assert table.blanked(1, rows=[1]).columns == ((1, 2), (2, "…"))


def test_a_small_figure_that_was_saved_with_four_decimals_stays_solved():
    steps = [Step("Multiply.", figures=(NamedValue("P", 0.00014992),))]
    assert Practice(steps).name == hashlib.sha256(b'[["0.0001"]]').hexdigest()[:16]
    for typed, solved in (("0.0001", {0}), ("0.00015", {0}), ("0.0002", set())):
        practice = Practice(steps)
        practice.resume({"1.1": typed, "1": "right"})
        assert practice.solved == solved
