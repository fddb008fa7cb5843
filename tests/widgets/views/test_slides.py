import random

import pytest
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QFont

from algorithms.views.expression import fraction, log2, number, product, root, square, total
from algorithms.views.figure import Figure
from algorithms.views.latex import step_latex
from algorithms.views.reveal import stages
from algorithms.views.step import Step
from algorithms.views.table import Table
from tests.exercises.setting import lesson_problem
from workbench.drawing.palette import LIGHT
from workbench.widgets.views.boxes import Lettering
from workbench.widgets.views.formulas import formulas_box
from workbench.widgets.views.slide import Slide
from workbench.workspace.lessons import shipped_lessons


@pytest.mark.parametrize("stem", [path.stem[3:] for path in shipped_lessons()])
def test_each_figure_of_a_lesson_is_asked_before_it_is_told_and_fits_the_screen(qapp, stem):
    problem = lesson_problem(stem)
    asking = [step for step in problem.steps() if step.figures]
    for step in asking:
        *opened, last = stages(step)
        assert len(opened) >= len(step.figures) and last.tables == step.tables
        assert all(str(each.formulas[-1]).endswith("?") for each in opened)
    slide = Slide.of(stages(asking[-1]), problem.data, QFont(), QSizeF(1024, 768))
    content = slide.content(asking[-1])
    assert content.width <= 1024 and content.below <= 768


def test_aprioris_counts_fill_their_table_one_at_a_time():
    first = next(step for step in lesson_problem("apriori").steps() if step.key == "count")
    [table] = stages(first)[2].tables
    assert [table.cell_text(row, 1) for row in range(5)] == ["6", "7", "…", "…", "…"]


def any_expression(chance, depth):
    if not depth:
        return number(chance.choice([-3.5, 0, 1e-9, 14, 123456.789]))
    one, other, third = (any_expression(chance, chance.randrange(depth)) for _ in range(3))
    many = total([one, -other, third] * chance.randrange(1, 6))
    return chance.choice(
        [many, product([one, other]), fraction(one, other), root(one), square(one), log2(one)]
    )


def test_any_formula_keeps_to_any_width(qapp):
    chance, lettering = random.Random(1), Lettering(QFont(), 20, LIGHT)
    for _trial in range(60):
        name, width = (
            chance.choice(["$x^{", "条件熵" * 30, "W" * 300]),
            chance.choice([40, 300, 900]),
        )
        line = Figure(name, 1.0, "").written(name, any_expression(chance, 3))
        assert 0 < formulas_box([line], lettering, width).width <= width + 0.1


def test_a_fraction_takes_two_lines_height_and_a_label_with_a_slash_one(qapp):
    lettering, share = Lettering(QFont(), 20, LIGHT), Figure.of("P", "", fraction(9, 14))
    assert formulas_box([share.equation()], lettering, 900).height > 40
    assert formulas_box(["P = 9/14"], lettering, 900).height < 30


def test_a_users_text_stays_text_in_latex():
    table = Table.of_rows("", ("a_b", "是"), [(r"[\input{x}", "5% & $")])
    text = step_latex(Step("#1", tables=(table,)))
    assert r"\textbf{\#1}" in text and r"a\_b & 是 \\" in text
    assert r"{[}$\backslash$input\{x\} & 5\% \& \$ \\" in text
