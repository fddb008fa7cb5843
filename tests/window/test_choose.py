"""The list behind Choose."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.window.student import shown
from workbench.widgets.controls import VALUE
from workbench.widgets.schemes.chooser import Chooser


def items(chooser):
    return [chooser.schemes.item(place) for place in range(chooser.schemes.count())]


def opened(student, tab):
    student.open("iris")
    student.click(student.go(tab).bar.choose)
    return shown(Chooser)


def test_student_follows_a_handouts_path_to_a_filter(student):
    chooser = opened(student, "Preprocess")
    student.click(chooser.order, chooser.order.tabRect(1).center())

    texts = [item.text() for item in items(chooser)]
    below = items(chooser)[texts.index("filters › supervised › attribute") :]
    item = next(item for item in below if "Discretize" in item.text())
    chooser.schemes.scrollToItem(item)
    student.click(chooser.schemes.viewport(), chooser.schemes.visualItemRect(item).center())

    assert type(student.tab.bar.value()).__name__ == "SupervisedDiscretize"


def test_rare_filters_are_listed_on_request(student):
    chooser = opened(student, "Preprocess")
    assert "AllFilter" not in [item.data(VALUE) for item in items(chooser)]
    student.click(chooser.with_rare)
    assert "AllFilter" in [item.data(VALUE) for item in items(chooser)]
    chooser.close()


def test_a_search_for_an_absent_scheme_says_so_and_offers_the_nearest(student):
    chooser = opened(student, "Classify")
    student.type(chooser.query, "LibSVM")
    assert chooser.note.isVisible() and "no LibSVM" in chooser.note.text()
    assert [item.data(VALUE) for item in items(chooser)] == ["SMO"]
    chooser.close()


@pytest.mark.parametrize(
    "line",
    [
        "Discretize -B 3",
        "Discretize –B 3",
        "java weka.filters.unsupervised.attribute.Discretize -B 3 -i iris.arff",
    ],
)
def test_a_command_pasted_after_a_click_on_the_empty_line_keeps_its_options(student, line):
    student.open("iris")
    bar = student.go("Preprocess").bar
    student.click(bar.command)
    query = shown(Chooser).query
    query.insert(line)
    QTest.keyClick(query, Qt.Key.Key_Return)
    assert bar.value().bins == 3


def test_a_pasted_command_with_a_wrong_option_names_it_and_offers_nothing(student):
    chooser = opened(student, "Classify")
    student.type(chooser.query, "J48 -bogus 3")
    assert "-bogus" in chooser.note.text() and not items(chooser)
    chooser.close()
