"""The rows, their headings and menus, the check of the data and the cross-table."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog, QLineEdit, QMenu
from scipy.stats import chi2_contingency

from algorithms.core.messages import _
from tests.questionnaires import TAKEAWAY, export
from tests.window.student import shown, until
from tests.window.test_explorer import cells
from workbench.tabs.preprocess.labels import LabelsDialog


def heading_of(student, name):
    """The headings, and a point in that of the attribute."""
    rows, column = student.tab.rows, student.session.data.index_of(name)
    until(rows.isVisible)
    rows.scrollTo(rows.model().index(0, column))
    return rows.headings.viewport(), QPoint(rows.columnViewportPosition(column) + 20, 9)


def right_click(student, name, *entries, typed=None):
    headings, place = heading_of(student, name)
    mouse = QContextMenuEvent.Reason.Mouse
    QApplication.sendEvent(headings, QContextMenuEvent(mouse, place, headings.mapToGlobal(place)))
    top = menu = shown(QMenu)
    for entry in entries[:-1]:
        menu = next(each for each in menu.findChildren(QMenu) if each.title() == _(entry))
    student.menu(menu, entries[-1])
    top.close()
    if typed is not None:
        answer(student, typed)
    student.settle()


def answer(student, text):
    dialog = shown(QInputDialog)
    student.type(dialog.findChild(QLineEdit), text)
    QTest.keyClick(dialog, Qt.Key.Key_Return)


def column(student, name):
    data = student.session.data
    return data.attributes[data.index_of(name)], data.columns[data.index_of(name)]


def test_a_questionnaire_is_cleaned_split_and_crossed_in_a_few_clicks(any_student):
    student = any_student
    student.open(TAKEAWAY)
    tab = student.tab
    student.press("Clean up")
    student.settle()
    student.press("Split into columns")
    student.settle()
    assert not tab.check.isVisible() and tab.rows.isVisible()
    headings, names = tab.rows.headings, student.session.data.names
    assert len({tuple(headings.name_shown(i)) for i in range(len(names))}) == len(names)
    student.click(*heading_of(student, "4、您平时主要使用哪些外卖或网购平台：饿了么"))
    student.press("Cross-table")
    student.settle()

    assert student.clicks <= 6
    page = student.page
    assert page.rows.currentText().endswith("饿了么") and page.columns.currentText().startswith(
        "9、"
    )
    counts = [[int(text.split()[0]) for text in row[1:-1]] for row in cells(page.table)[:-1]]
    assert np.sum(counts) == 300
    assert f"= {chi2_contingency(counts).statistic:.3f}," in page.figures.text()
    student.press("Swap")
    student.settle()
    assert [row[0] for row in cells(page.table)] == ["不愿意", "不确定", "愿意", _("Total")]

    student.click_item(tab.history, _("Open {name}", name="questionnaire.xlsx"))
    student.button("Clean up")
    assert len(student.session.data.names) == 19


def test_headings_show_the_missing_share_and_the_classes(student):
    student.open("labor")
    rows = student.tab.rows
    sketch = until(lambda: rows.headings.sketches.get(3))
    assert sketch.missing == 42 / 57 and sketch.colours == (0, 1)
    assert rows.model().rowCount() == 57 and not student.tab.check.isVisible()
    student.click_cell(rows, 2, 1)
    student.settle()
    assert student.page.name.text() == "wage-increase-first-year"
    student.click_cell(student.tab.attributes, 16)
    until(lambda: 16 in rows.headings.sketches)


def test_the_headings_of_a_table_without_rows_are_drawn(student, tmp_path):
    path = tmp_path / "empty.arff"
    path.write_text("@relation r\n@attribute x numeric\n@attribute c {}\n@data\n")
    student.open(path)
    headings = student.tab.rows.headings
    until(lambda: len(headings.sketches) == 2)
    headings.grab()
    assert not any(sketch.bars.any() for sketch in headings.sketches.values())


def test_each_column_action_is_a_step_in_the_history(student):
    student.open("labor")
    right_click(student, "duration", "Rename…", typed="years")
    right_click(student, "years", "Missing values", "Fill with the median")
    right_click(student, "years", "Type", "Nominal")
    right_click(student, "working-hours", "Missing values", "Fill with a value…", typed="99")
    right_click(student, "working-hours", "Discretize", "At cut points…", typed="50")
    right_click(student, "standby-pay", "Discretize", "Equal width…", typed="2")
    right_click(student, "pension", "Role", "Identifier")
    right_click(student, "vacation", "Remove")
    right_click(student, "years", "Role", "Class")

    data = student.session.data
    assert len(student.session.history) == 8 and "vacation" not in data.names
    assert data.class_attribute.labels == ("1", "2", "3") and not data.missing_counts[0]
    assert column(student, "working-hours")[1].sum() == 6
    assert len(column(student, "standby-pay")[0].labels) == 2
    assert column(student, "pension")[0].identifier


def test_a_column_action_that_cannot_be_done_says_why(student):
    student.open("weather.numeric")
    for name, entries, typed, fault in (
        ("temperature", ("Discretize", "Equal width…"), "many", "whole number"),
        ("temperature", ("Missing values", "Fill with a value…"), "hot", "“hot” is not one"),
        ("temperature", ("Rename…",), "humidity", "Two attributes"),
        ("outlook", ("Type", "Numeric"), None, "“sunny” is not one"),
    ):
        right_click(student, name, *entries, typed=typed)
        assert fault in student.tab.notice.message.text() and not student.session.history
    student.press("Make such cells missing")
    student.settle()
    assert student.session.data.missing_counts[0] == 14


def test_labels_are_merged_and_ordered_in_their_dialog(student):
    student.open("weather.nominal")
    right_click(student, "outlook", "Recode, merge or order labels…")
    dialog = shown(LabelsDialog)
    student.click_cell(dialog.table, 2, 0)
    student.press("Move up", dialog)
    place = dialog.table.visualRect(dialog.table.model().index(2, 0)).center()
    student.click(dialog.table.viewport(), place, Qt.KeyboardModifier.ControlModifier)
    student.press("Merge…", dialog)
    answer(student, "not sunny")
    student.press("Reverse", dialog)
    student.press("OK", dialog)
    student.settle()
    assert [row[1:3] for row in cells(student.page.statistics)] == [
        ["not sunny", "9"],
        ["sunny", "5"],
    ]


def test_the_check_can_be_closed_and_leaves_a_chosen_class_alone(student, tmp_path):
    student.open(export("google", tmp_path))
    student.press("✕", student.tab.check)
    right_click(student, "What do you use the library for?", "Split into columns")
    student.pick(student.tab.class_box.box, "What year")
    student.settle()
    assert not student.tab.check.isVisible()
    student.click(student.tab.check.toggle)
    student.press("Clean up")
    student.settle()
    assert student.session.data.class_attribute.labels[:2] == ("Freshman", "Sophomore")


def test_the_rows_go_into_the_report(student):
    student.open("weather.nominal")
    student.press("Add rows to report")
    [added] = until(lambda: student.session.workspace.report.added)
    assert len(added.blocks[0].rows) == 14
    assert added.blocks[0].rows[0][-5:] == ("sunny", "hot", "high", "FALSE", "no")
