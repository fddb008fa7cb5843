"""What a working can be asked, and its typeset formulas."""

import re

import pytest
from matplotlib.mathtext import MathTextParser

from algorithms import (
    Ask,
    Exercise,
    Problem,
    PukekoError,
    Versions,
    askable_steps,
    load,
    mark_answers,
    parse_scheme,
)
from algorithms.views.expression import Expression, fraction, log2, number, root, square
from algorithms.views.figure import Equation, Figure
from algorithms.views.latex import latex
from algorithms.views.table import BLANK
from tests.exercises.setting import as_printed, lesson_problem
from tests.lessons import lesson_steps
from workbench.exercises.lesson_files import problem_of
from workbench.workspace.lessons import prepare_lesson, shipped_lessons

EVERY_LESSON = pytest.mark.parametrize("path", shipped_lessons(), ids=lambda path: path.stem)


def test_a_formula_as_text_and_as_latex():
    part = fraction(9, 14)
    worked = number(1) - (part * log2(part) + root(square(-2) + 5)) / 2
    assert str(worked) == "1 − (9/14 × log₂(9/14) + √((-2)² + 5)) / 2"
    assert latex(worked) == (
        r"1 - \frac{\frac{9}{14} \times \log_2\left(\frac{9}{14}\right) + "
        r"\sqrt{{\left(-2\right)}^{2} + 5}}{2}"
    )


def test_a_name_stays_text_in_latex():
    typeset = latex(Figure(r"\input{x} 5%_$", 1, "").equation())
    assert r"\input" not in typeset
    assert not re.search(r"(?<!\\)[%_$]", typeset)


@EVERY_LESSON
def test_an_exercise_has_the_windows_working_and_every_side_of_an_equation_agrees(path):
    steps = list(problem_of(prepare_lesson(path)).steps())
    assert [str(step.title) for step in steps] == [str(step.title) for step in lesson_steps(path)]
    equations = [each for step in steps for each in step.formulas if isinstance(each, Equation)]
    for equation in equations:
        values = [side.value for side in equation.sides if isinstance(side, Expression)]
        values = [value for value in values if value == value]  # letters have none
        assert values == pytest.approx([equation.figure.value] * len(values), abs=1e-9, nan_ok=True)
    for equation in equations[:1]:
        assert MathTextParser("path").parse(f"${latex(equation)}$").width > 0


@EVERY_LESSON
def test_every_figure_and_cell_of_a_lessons_first_steps_can_be_asked(path):
    problem = problem_of(prepare_lesson(path))
    for each in [each for each in askable_steps(problem.steps()) if each.figures][:4]:
        asks = (Ask(each.name, tuple(each.figures)),)
        version = Versions(problem, Exercise(asks=asks, versions=False)).of(1)
        assert mark_answers(version, version.key()).marks == len(each.figures)
        for table in each.blank_tables(each.figures.values()):
            assert {cell for column in table.columns[1:] for cell in column} <= {BLANK, ""}


@pytest.mark.parametrize("line", ["OneR", "Standardize", "LOF -K 3", "InfoGainAttributeEval"])
def test_any_other_working_is_asked_through_its_tables(line):
    problem = Problem(parse_scheme(line), load("weather.numeric"))
    each = next(x for x in askable_steps(problem.steps()) if set(x.figures) - set(x.usual))
    cells = tuple(key for key in each.figures if key not in each.usual)
    version = Versions(problem, Exercise(asks=(Ask(each.number, cells),))).of("7")
    (question,) = version.questions
    for part in question.parts:
        table, row, column = part.figure.cell
        assert part.figure.value == question.asked.step.tables[table].cell(row, column)
    assert mark_answers(version, version.key()).marks == len(cells)


def test_a_step_below_the_root_says_where_it_is_and_the_root_is_then_not_asked():
    version = as_printed("c45", Ask("choice 1"), Ask("split 4"))
    assert "choice 1/attribute" not in version.key()
    assert str(version.questions[1].task).startswith("At T1 = ")
    assert "82.5" not in str(as_printed("c45", Ask("split 2")).questions[0].task)


@pytest.mark.parametrize(
    ("asks", "cause"),
    [
        ([Ask("gain 1")], "no step gain 1. Try impurity 1, split 1"),
        ([Ask(2), Ask("split 1")], "asked twice"),
        ([Ask(2, ("gian",))], "It has: left, gain, "),
        ([Ask(2, marks=(1, 2, 3))], "one for each figure"),
        ([Ask("choice 1"), Ask("impurity 2")], "impurity 2 gives away the figure attribute"),
    ],
)
def test_an_exercise_that_does_not_fit_is_refused_with_the_cause(asks, cause):
    with pytest.raises(PukekoError, match=cause):
        Versions(lesson_problem("id3"), Exercise(asks=tuple(asks)))
