import contextlib
import math
import random

import pytest

from algorithms.core.messages import PukekoError
from algorithms.filters.transformation.derived import AddExpression
from algorithms.filters.transformation.expressions import Calculator
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.command_line import parse_scheme
from tests.filters.making import cells, run, table, with_days

PEOPLE = with_days(
    table(
        **{
            "x": [4, 0, None],
            "体重": [60, 80, 70],
            "height (m)": [2, 2, 1],
            "sex": ["F", "M", None],
        }
    ),
    "born",
    ["1999-05-01", "2003-01-01", "2000-01-01"],
)


@pytest.mark.parametrize(
    ("expression", "values"),
    [
        ("体重 / [height (m)]^2", [15, 20, 70]),
        ("（a2－ATT3）×2", [116, 156, 138]),
        ("-2^2 + 2^3^2", [508] * 3),
        ("10 - 3 - 2 + 7 % 4", [8] * 3),
        ("8 / x", [2, None, None]),
        ("log(x)", [math.log(4), None, None]),
        ("x^0", [1, 1, None]),
        ("ifelse(x > 1, 1, 2)", [1, 2, None]),
        ("ifelse(ismissing(x), 0, x)", [4, 0, 0]),
        ("sex = 'F' or 体重 == 70", [1, 0, 1]),
        ("not sex is “M”", [1, 0, None]),
        ("born >= '2000-01-01'", [0, 1, 1]),
        ("MAX(round(2.5), 1e0)", [3] * 3),
    ],
)
def test_expressions_give_what_they_say(expression, values):
    scheme = AddExpression(expression=expression, new_name="new")
    assert cells(scheme.apply(PEOPLE), "new") == values


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("x +", "ends too soon"),
        ("(x", "ends too soon"),
        ("x x", "unexpected “x” at character 3"),
        ("weight", "no attribute weight"),
        ("sex + 1", "sex is not numeric"),
        ("sex = 'f'", "no label “f”"),
        ("sqrt(1, 2)", "sqrt is 1"),
        ("__import__('os')", "no function __import__"),
        ("x.real", "unexpected “.”"),
        ("(" * 200 + "x" + ")" * 200, "nested"),
        ("-" * 5_000 + "x", "nested"),
        ("x+" * 6_000 + "x", "characters at most"),
    ],
    ids=lambda text: text[:12],
)
def test_a_bad_expression_names_its_fault(expression, cause):
    with pytest.raises(PukekoError, match=cause):
        Calculator(PEOPLE).values(expression)


def test_a_name_that_is_also_a_position_is_not_guessed():
    data = table(a2=[1], b=[2])
    with pytest.raises(PukekoError, match="both a name and a position"):
        Calculator(data).values("a2")
    assert Calculator(data).values("[a2] * 10 + ATT2").tolist() == [12]


def test_arithmetic_agrees_with_pythons():
    chance, data = random.Random(1), table(x=[3.0])

    def expression(depth):
        if not depth:
            return chance.choice(["x", "2.", "0.5", "7.", "-x", "x**2.", "2.**-x"])
        joined = expression(depth - 1) + chance.choice("+-*/") + expression(chance.randrange(depth))
        return chance.choice(["{}", "({})", "abs({})", "-({})"]).format(joined)

    for _ in range(300):
        text = expression(3)
        with contextlib.suppress(ZeroDivisionError):
            expected = eval(text, {"x": 3.0})
            assert Calculator(data).values(text)[0] == pytest.approx(expected), text


def test_any_text_gives_a_column_or_a_message():
    pieces = [*"()()+-*/^%<>=!&|,.[]'\" \0²½٣（“", "x", "sex", "born", "CLASS", "a9", "a1", "'F'"]
    pieces += [
        "1e999",
        "0",
        "2",
        "and",
        "not",
        "is",
        "ifelse(",
        "log(",
        "ismissing(",
        "true",
        "[x]",
    ]
    chance, answered = random.Random(2), 0
    for _ in range(8_000):
        text = chance.choice(["", " "]).join(chance.choices(pieces, k=chance.randrange(8)))
        with contextlib.suppress(PukekoError):
            assert Calculator(PEOPLE).values(text).shape == (3,)
            answered += 1
    assert answered > 100


def test_a_formula_in_place_keeps_the_training_figures():
    fitted = parse_scheme('MathExpression -E "(A - MEAN) / MAX"').fit(table(x=[2, 4]))
    assert cells(fitted.apply(table(x=[11, None])), 0) == [2, None]
    assert cells(run("NumericTransform -R 1 -M sqrt", table(x=[9])), 0) == [3]


def test_logarithms_take_any_base():
    data = table(x=[1, 1000])
    assert cells(run("Logarithm -B 10", data), 0) == [0, 3]
    assert cells(run("Logarithm -B 3 -offset 8", data), 0)[0] == pytest.approx(2)


def test_a_zero_is_not_lost_to_a_logarithm_in_silence():
    data = table(count=[0, 9], pay=[1, 100])
    with pytest.raises(Refusal, match="count goes down to 0") as refusal:
        run("Logarithm -B 10", data)
    shifted, narrowed = (run(fix.command, data) for fix in refusal.value.fixes)
    assert cells(shifted, "count") == [0, 1]
    assert (cells(narrowed, "count"), cells(narrowed, "pay")) == ([0, 9], [0, 2])
