"""Every control is whole on a laptop's screen, in both languages and with large text."""

import re
from itertools import cycle

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QListWidget, QWidget

from algorithms.core.languages import CHINESE, current_language
from algorithms.data.samples import samples
from tests.questionnaires import TAKEAWAY, long_questions
from tests.window.clipping import clipped
from tests.window.shortening import confused, shown_in
from tests.window.student import until
from workbench.widgets.long_names import NameDelegate
from workbench.widgets.views.figure import Canvas

OTHER_TABS = ("Cluster", "Associate", "Select attributes", "Visualize")
# What a maximised window gets, between the title bar and the task bar.
LAPTOP, FULL_HD_AT_150 = (1366, 697), (1280, 641)


@pytest.fixture
def no_plots(monkeypatch):
    """Drawing them is most of the time, and moves no control."""
    monkeypatch.setattr(Canvas, "paintEvent", lambda *_: None)


def open_table(student, source):
    student.open(source)
    if preview := QApplication.activeModalWidget():
        student.press("Open", preview)
        student.settle()


def faults(window):
    return clipped(window) + confused(window)


def faults_on_each_page(student):
    pages, found = student.tab.pane.pages, []
    for title in pages.titles:
        pages.open_titled(title)
        student.settle()
        found += [f"{title}: {each}" for each in faults(student.window)]
    return found


def test_no_table_clips_a_control_or_confuses_two_labels(any_student, no_plots):
    student = any_student
    student.window.resize(*LAPTOP)
    assert not clipped(student.window)
    # In turn, for speed. A table is classified in one language, and meets another tab in the other.
    turns = [t for other in OTHER_TABS for t in (other, "Classify")]
    others = cycle(turns[::-1] if current_language() == CHINESE else turns)
    for path in [*(sample.path for sample in samples()), TAKEAWAY]:
        open_table(student, path)
        for title in ("Preprocess", next(others)):
            student.go(title)
            if title == "Classify":
                student.tab.bar.set_line("DecisionStump")  # it takes any class
                student.click(student.tab.start)
            student.settle()
            assert not faults(student.window), (path.name, title)


def test_no_page_of_a_result_clips_a_control_or_confuses_two_labels(
    any_student, no_plots, tmp_path
):
    student = any_student
    student.window.resize(*FULL_HD_AT_150)
    open_table(student, long_questions(tmp_path))
    for offer in ("Clean up", "Split into columns", "Cross-table"):
        student.press(offer)
        student.settle()
        assert not (found := faults(student.window)), (offer, found)
    for title in ("Classify", "Cluster", "Select attributes", "Associate"):
        student.go(title)
        student.start()
        if title == "Associate":
            assert_rules_keep_their_answers(student.page.table)
        assert not faults_on_each_page(student), title
    for title in ("Visualize", "Experiment"):
        student.go(title)
        student.settle()
        assert not faults(student.window), title


def assert_rules_keep_their_answers(table):
    until(table.isVisible)
    model = table.model()
    cells = [model.index(r, c) for r in range(model.rowCount()) for c in range(model.columnCount())]
    sides = [(cell.data(), shown_in(table, cell)) for cell in cells if "=" in cell.data()]
    assert any("…" in shown for _whole, shown in sides)
    for whole, shown in sides:
        answers = re.findall("=([^,]+)", whole)
        assert all(f"={answer}" in shown for answer in answers if len(answer) < 15)


def test_the_smallest_window_clips_nothing_around_a_tree(any_student):
    student = any_student
    student.window.resize(910, 480)  # a laptop's screen at 150%
    student.open("glass")
    student.go("Classify")
    student.start()
    until(lambda: student.page.surface.item)
    assert not clipped(student.window)


def test_the_check_finds_a_squeezed_button_and_one_out_of_reach(student):
    student.open("iris")
    tab = student.go("Classify")
    tab.start.setFixedWidth(20)
    tab.bar.options.setFixedWidth(2000)
    found = " ".join(clipped(student.window))
    assert "'Start'" in found and "'Options…'" in found


def test_the_check_finds_two_labels_that_are_cut_to_one_text(qtbot):
    qtbot.addWidget(window := QWidget())
    listing = QListWidget(window, horizontalScrollBarPolicy=Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    listing.addItems([f"How satisfied were you with the {part}?" for part in ("seats", "staff")])
    listing.setFixedWidth(120)
    window.show()
    assert confused(window)
    listing.setItemDelegate(NameDelegate(listing))
    assert not confused(window)


def test_larger_text_reaches_labels_tables_output_and_plots(launch):
    student = launch(CHINESE)
    student.window.resize(*LAPTOP)
    student.open("iris")
    tab = student.go("Cluster")
    student.start()
    canvas = student.page.canvas

    def sizes():
        until(lambda: canvas.is_settled)
        texts = (tab.start, tab.pane.output.editor, tab.results, tab.inputs)
        under_axes = canvas.height() - sum(canvas.mapping.box[1::2])
        return [*(w.fontMetrics().height() for w in texts), tab.inputs.rowHeight(0), under_axes]

    before = sizes()
    try:
        for _step in range(3):
            QTest.keyClick(student.window, Qt.Key.Key_Equal, Qt.KeyboardModifier.ControlModifier)
        assert not clipped(student.window)
        assert sizes() == pytest.approx([1.5 * size for size in before], rel=0.1)
    finally:
        student.menu(student.window.menus.text_size, "100%")
    assert tab.start.fontMetrics().height() == before[0]
