import re

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QTableView

from algorithms.data.samples import load_sample
from algorithms.views.histogram import histogram
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table
from tests.widgets.pointer import click
from tests.window.student import until
from workbench.widgets.views import steps as steps_module
from workbench.widgets.views.formulas import FormulasWidget
from workbench.widgets.views.steps import StepsWidget

WEATHER = load_sample("weather.nominal")
STEPS = (
    Step("Count the <b>classes</b>.", picture=histogram(WEATHER, 4, 4)),
    Step(
        "The prior of yes is 0.6429.",
        question="What is the prior of yes?",
        formulas=("P(yes) = 9/(9 + 5) = 9/14 = 0.6429",),
        given=(Table.of_rows("", ("Class", "Rows", "P"), [("yes", 9, "…")]),),
        tables=(Table.of_rows("Priors", ("Class", "Rows", "P"), [("yes", 9, 9 / 14)]),),
        figures=(NamedValue("P(yes)", 9 / 14),),
        picture=histogram(WEATHER, 0, 4),
    ),
    Step("So yes, at 0.6429, is likelier."),
)


@pytest.fixture
def working(show, monkeypatch):
    monkeypatch.setattr(steps_module, "PLAY_MILLISECONDS", 10)
    widget = show(StepsWidget())
    widget.show_steps(STEPS)
    return widget


def on_screen(widget):
    QApplication.processEvents()
    labels = [*widget.findChildren(QLabel), *widget.findChildren(FormulasWidget)]
    texts = [label.text() for label in labels if label.isVisible()]
    for table in (table for table in widget.findChildren(QTableView) if table.isVisible()):
        texts += [table.model().index(0, column).data() for column in range(3)]
    return " ".join([*texts, *map(widget.choice.itemText, range(widget.choice.count()))])


def test_the_picture_follows_the_steps_forward_back_and_in_play(working):
    assert not working.back_button.isEnabled() and working.picture.title == "play"
    click(working.next_button)
    assert "9/14 = 0.6429" in on_screen(working)
    assert working.picture.title == "outlook" and working.picture.isVisible()
    click(working.back_button)
    assert working.page.sentence.text() == "Count the <b>classes</b>."
    click(working.play_button)
    until(lambda: not working.play_button.isChecked())
    assert (working.hint.text(), working.picture) == ("Step 3 of 3", None)


def test_a_student_answers_wrongly_takes_a_hint_and_answers_rightly(working):
    click(working.practising, QPoint(7, working.practising.height() // 2))
    click(working.next_button)
    assert "What is the prior of yes?" in on_screen(working) and "0.64" not in on_screen(working)
    assert working.picture.title == "play"
    page = working.page
    QTest.keyClicks(page.answers[0], "5/14")
    click(page.check_button)
    assert page.advice[0].text().startswith("✗ Wrong")
    assert "step 2 went wrong" in working.hint.text()
    click(page.hint_button)
    assert "P(yes) = 9/(9 + 5) = …" in on_screen(working) and "9/14" not in on_screen(working)
    page.answers[0].selectAll()
    QTest.keyClicks(page.answers[0], "64.3%")
    QTest.keyClick(page.answers[0], Qt.Key.Key_Return)
    assert "✓ Right." in on_screen(working) and "9/14 = 0.6429" in on_screen(working)
    assert working.hint.text().endswith("1 of 1 steps right")


def test_a_shown_answer_earns_nothing(working):
    working.practising.setChecked(True)
    click(working.next_button)
    until(working.page.reveal_button.isVisible)
    click(working.page.reveal_button)
    assert "9/14 = 0.6429" in on_screen(working)
    assert working.hint.text().endswith("0 of 1 steps right")


def test_a_step_is_copied_and_all_are_saved(working, tmp_path):
    click(working.next_button)
    click(working.copy_button)
    until(lambda: "9/14" in QApplication.clipboard().text())
    assert "<table" in QApplication.clipboard().mimeData().html()
    working.save_to(path := tmp_path / "working.html")
    until(path.exists)
    html = path.read_text("utf-8")
    assert "1. Count the &lt;b&gt;classes" in html and html.count("<img") == 2


def test_a_later_step_is_locked_until_the_student_skips_to_it(working):
    working.practising.setChecked(True)
    click(working.next_button)
    click(working.next_button)
    assert "Answer step 2 first" in on_screen(working) and "0.64" not in on_screen(working)
    assert not working.copy_button.isEnabled()
    click(working.page.skip_button)
    assert "So yes, at 0.6429" in on_screen(working)
    assert working.hint.text().endswith("0 of 1 steps right")
    click(working.again_button)
    assert working.place == 1 and "0.64" not in on_screen(working)


@pytest.mark.parametrize("form", ["html", "txt"])
def test_what_is_copied_or_saved_in_practice_has_the_question_alone(working, tmp_path, form):
    working.practising.setChecked(True)
    click(working.next_button)
    QTest.keyClicks(working.page.answers[0], "0.5")
    QApplication.clipboard().clear()
    click(working.copy_button)
    working.save_to(path := tmp_path / f"working.{form}")
    until(lambda: path.exists() and QApplication.clipboard().text())
    copied = QApplication.clipboard().mimeData()
    for text in (re.sub("<img.*?>", "", path.read_text("utf-8")), copied.text(), copied.html()):
        assert "What is the prior of yes?" in text and "P(yes): 0.5" in text
        assert "0.64" not in text and "9/14" not in text
