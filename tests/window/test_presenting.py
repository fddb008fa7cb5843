"""A teacher opens a lesson, presents it with a clicker and copies a step."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.exercises.setting import lesson_path
from tests.window.student import until

KEY = Qt.Key


def opened(student, stem):
    student.open(lesson_path(stem))
    steps = student.page.steps
    until(lambda: steps.steps)
    return steps


def test_a_lesson_shows_its_data_and_steps_and_the_options_only_when_asked(student):
    steps = opened(student, "id3")
    tab = student.window.tabs.running("classifier")
    assert steps.data_pane.isVisible() and student.window.lessons.banner.isVisible()
    assert not any(each.isVisible() for each in (tab.bar, tab.modes, tab.start, tab.results))
    student.click(steps.controls_button)
    assert all(each.isVisible() for each in (tab.bar, tab.modes, tab.start, tab.results))
    assert not steps.data_pane.isVisible() and not tab.pane.keep.isVisible()


def test_a_clicker_reveals_one_figure_at_a_time_and_the_window_follows(student):
    steps = opened(student, "id3")
    student.click(steps.present_button)
    shown = steps.presentation

    def after(*keys):
        for key in keys:
            QTest.keyClick(shown, key)
        return shown.accessibleName()

    assert shown.isFullScreen() and after().endswith("log₂(5/14) = ?")
    assert after(KEY.Key_PageDown).endswith("= 0.9403")
    assert "0.6935" not in after(KEY.Key_PageDown)
    assert after(KEY.Key_Right).endswith("Gain = 0.9403 − 0.6935 = ?")
    after(KEY.Key_B)
    assert shown.grab().toImage().pixelColor(5, 5).name() == "#000000"
    assert after(KEY.Key_Space).endswith("?") and after(KEY.Key_Space).endswith("= 0.2467")
    assert after(*[KEY.Key_PageUp] * 3).endswith("= 0.9403")
    after(*[KEY.Key_PageDown] * 10)
    assert shown.stage.lit.rows == (0, 1, 2, 3, 4)  # T1 = A
    until(lambda: not shown.picture.isNull())
    place = shown.place
    QTest.keyClick(shown, KEY.Key_Escape)
    assert steps.place == place and steps.data_pane.lit.rows == (0, 1, 2, 3, 4)


def test_a_filters_step_copies_for_word_as_a_picture_and_as_latex(student):
    steps, clipboard = opened(student, "min-max"), QApplication.clipboard()
    student.click(steps.next_button)
    word, picture, latex = steps.copy_button.menu().actions()
    latex.trigger()
    assert r"\frac{300 - 200}{1000 - 200} = 0.125 \]" in clipboard.text()
    assert r"5 & 400 & 0.25 \\" in clipboard.text()
    word.trigger()
    until(lambda: "<table" in clipboard.mimeData().html())
    picture.trigger()
    until(lambda: clipboard.image().height() > 300)
    clipboard.clear()
    steps.practising.click()
    assert not steps.present_button.isEnabled()
