"""Answers typed in practice are work, and are kept like the rest."""

from tests.window.student import until
from tests.window.test_workspaces import save_as
from workbench.widgets.views.step_pages import QuestionPage
from workbench.workspace.lessons import shipped_lessons
from workbench.workspace.saving import load_workspace


def question(student):
    student.press("Working")
    return until(lambda: isinstance(page := student.page.steps.page, QuestionPage) and page)


def assert_resumed(student):
    page, steps = question(student), student.page.steps
    assert [box.text() for box in page.answers] == ["0.5", "0.2"]
    assert (steps.place, steps.practice.solved) == (1, {0}) and steps.practising.isChecked()
    assert page.advice[0].text().startswith("✗") and not student.tab.pane.output.isVisible()
    assert "85.71" not in student.tab.results.item(0).toolTip()  # the accuracy is asked for


def test_answers_outlast_another_result_another_language_and_the_window(launch, tmp_path):
    student = launch()
    student.open(next(path for path in shipped_lessons() if path.stem.endswith("id3")))
    student.click(student.page.steps.controls_button)
    student.click(student.page.steps.practising)
    student.type((page := question(student)).answers[0], "0.94")
    student.click(page.check_button)
    student.click(student.page.steps.next_button)
    student.type((page := question(student)).answers[0], "0.5")
    student.click(page.check_button)
    student.type(page.answers[1], "0.2")

    student.start("ZeroR")
    assert "85.71" in student.tab.results.item(0).toolTip()
    student.click_item(student.tab.results, "1.")
    assert_resumed(student)

    english = student.window
    student.menu(english.menus.languages, "简体中文")
    until(lambda: student.window is not english)
    student.settle()
    student.click_item(student.tab.results, "1.")
    assert_resumed(student)

    autosave = student.bench.file.autosave
    until(lambda: not autosave.is_unsaved)
    [answers] = load_workspace(autosave.path)[0].answers.values()
    assert (answers["1.1"], answers["2.2"]) == ("0.94", "0.2")

    save_as(student, tmp_path / "homework.pukeko")
    teacher = launch()
    teacher.open(tmp_path / "homework.pukeko")
    teacher.click_item(teacher.tab.results, "1.")
    assert_resumed(teacher)
    assert not teacher.window.isWindowModified()


def test_answers_about_a_filter_are_kept_too(student):
    student.open("iris")
    student.apply("Normalize")
    student.press("Working")
    student.settle()
    student.click(student.page.steps.practising)
    student.type(question(student).answers[0], "4.3")
    student.menu(None, "Undo")
    student.menu(None, "Redo")
    student.settle()
    assert question(student).answers[0].text() == "4.3"
