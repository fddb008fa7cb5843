"""Any step copies as LaTeX that pdfLaTeX can set, while the user's own text is English."""

import pytest

from algorithms.views.latex import latex, step_latex
from tests.contracts.running import RUNNABLE, every_name, workings
from tests.lessons import lesson_steps
from workbench.workspace.lessons import shipped_lessons

# Beyond ASCII, those of the working's signs that LaTeX's own UTF-8 input defines.
KNOWN = set("–’“”·é")


def unknown_signs(steps):
    return {sign for step in steps for sign in step_latex(step) if not sign.isascii()} - KNOWN


@pytest.mark.parametrize("name", every_name(RUNNABLE))
def test_a_scheme(name):
    assert not unknown_signs(next(workings(name), ()))


@pytest.mark.parametrize("path", shipped_lessons(), ids=lambda path: path.stem)
def test_a_lesson(path):
    assert not unknown_signs(lesson_steps(path))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("m s⁻²", r"\text{m s} {}^{-} {}^{2}"),
        ("NO₃ μg", r"\text{NO} {}_{3} \text{ } \mu \text{g}"),
        ("β≠Ω", r"\beta \neq \Omega"),
    ],
)
def test_a_name_with_units(name, expected):
    assert latex(name) == expected
