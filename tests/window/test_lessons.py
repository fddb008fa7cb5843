"""Lessons: one click to the working, and practice that says what is wrong."""

import random
from contextlib import suppress

import pytest

from algorithms import PukekoError
from algorithms.core.languages import CHINESE, ENGLISH, use_language
from algorithms.views.printing import working_text
from tests.lessons import lesson_steps
from tests.window.student import until
from workbench.workspace.lessons import prepare_lesson, read_lesson, shipped_lessons

# From the course's texts, or worked on paper for the tables that the lessons bring.
FIGURES = {
    "id3": "0.9403 0.6935 0.2467 0.8922 0.0481",
    "c45": "1.5774 0.1564 0.0488 82.5 0.838 0.1022 0.1087 0.0477 0.0903",
    "cart": "0.4592 0.3571 0.3937 0.4571 0.4286 0.4048",
    "neighbours": "1.62 1.85 1.59 1.75 Short",
    "bayes": "8/81 9/128 0.0593 0.0281 0.6781 0.6337",
    "bayes-gaps": "0.0735 skipped (0",
    "support": "0.6667 1.3333",
    "apriori": "C2 L3",
    "fp-growth": "I5",
    "cosine": "0.7071",
    "agglomerative": "0.8 0.3333 0.4667",
    "k-means": "1.3333 4.25",
    "cobweb": "1.32 2.1111 0.3733",
    "regression": "71.5",
    "min-max": "0.125 0.25",
    "z-score": "31.6228 1.5811",
    "binning": "22, 29,",
    "jaccard": "0.3333 0.6667 0.75",
    "mixed-distance": "0.8492 0.6508 0.8333 0.1349 0.7143 0.7857",
    "outliers": "13.5 41.5",
    "confusion-matrix": "0.75 0.6667 0.7059 0.4898",
}
EXERCISE = '''
title = "Umbrellas"
scheme = "Id3"
class = "umbrella"
practice = true
data = """
umbrella,sky
yes,rain
yes,rain
no,sun
yes,sun
"""
'''


@pytest.mark.parametrize("path", shipped_lessons(), ids=lambda path: path.stem)
def test_each_lesson_reaches_the_courses_figures_and_has_its_chinese(path):
    steps, english = lesson_steps(path), read_lesson(path).text
    text = "\n".join(working_text(steps))
    assert any(step.figures for step in steps)
    assert [f for f in FIGURES.get(path.stem[3:], "").split() if f not in text] == []
    use_language(CHINESE)
    try:
        assert read_lesson(path).text != english
    finally:
        use_language(ENGLISH)


def test_one_click_opens_a_lesson_and_the_student_walks_to_its_end(any_student):
    student = any_student
    lesson = next(each for each in shipped_lessons().values() if each.scheme == "TextbookBayes")
    student.click_item(student.window.welcome.lessons, lesson.title)
    student.settle()
    assert student.clicks == 1 and lesson.title in student.window.lessons.banner.message.text()
    steps, seen = student.page.steps, ""
    while steps.next_button.isEnabled():
        student.click(steps.next_button)
        seen += steps.page.formulas.text()
    assert steps.place > 5 and "0.6781" in seen

    student.open("iris")  # the lesson's test set and its layout go with it
    assert not student.window.lessons.banner.isVisible()
    assert "10-fold cross-validation" in student.start("ZeroR")
    assert student.button("Overview").isChecked()


def test_a_teachers_exercise_marks_a_wrong_answer_and_then_a_right_one(student, tmp_path):
    (path := tmp_path / "umbrellas.toml").write_text(EXERCISE)
    student.open(path)
    steps = student.page.steps
    page = until(lambda: getattr(steps.page, "answers", None) and steps.page)
    assert "0.8113" not in page.sentence.text() + page.formulas.text()
    student.type(page.answers[0], "0.5")
    student.click(page.check_button)
    assert page.advice[0].isVisible() and "0.8113" not in page.advice[0].text()
    student.type(page.answers[0], "0.811")  # the entropy of three against one
    student.click(page.check_button)
    assert steps.page.praise.isVisible() and "0.8113" in steps.page.formulas.text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("title = ", "line 1|end of document"),
        ('shceme = "J48"', "Try scheme"),
        ('scheme = "J48"', "data and scheme"),
        ('scheme = "J48"\ndata = 7', "data has the wrong"),
        ('scheme = "J48"\ndata = "../private.csv"', "own folder"),
        ('scheme = "J48"\ndata = "iris"\nclass = "kind"', "cannot be kind"),
        ("""data = "iris"\nscheme = 'FilteredClassifier -F "Append -F /a.csv"'""", "own folder"),
        ("data = " + "[" * 100_000, "not a lesson"),
    ],
    ids=range(8),
)
def test_a_faulty_lesson_names_its_fault(tmp_path, text, cause):
    (path := tmp_path / "lesson.toml").write_text(text)
    with pytest.raises(PukekoError, match=cause):
        prepare_lesson(path)


def test_a_mangled_lesson_opens_or_is_refused(tmp_path):
    chance, path, opened = random.Random(1), tmp_path / "lesson.toml", 0
    for _trial in range(300):
        letters = list(EXERCISE)
        for _change in range(chance.randrange(1, 4)):
            letters[chance.randrange(len(letters))] = chance.choice(["", *'"[]=\n,\\中0'])
        path.write_text("".join(letters), encoding=chance.choice(["utf-8", "utf-8-sig", "utf-16"]))
        with suppress(PukekoError):
            opened += bool(prepare_lesson(path).scheme)
    assert 0 < opened < 300
