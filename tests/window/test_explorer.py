"""Opening, preparing, choosing and looking at results."""

import re

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QInputDialog,
    QLineEdit,
)

from algorithms import load
from algorithms.data.samples import sample_path
from algorithms.schemes import catalogue
from algorithms.schemes.command_line import parse_scheme
from tests.window.student import LEFT, shown, until
from workbench.tabs.classify import MoreOptions
from workbench.widgets.schemes.bar import SchemeBar
from workbench.widgets.schemes.form import OptionForm
from workbench.widgets.views.table import RowsWidget

OK = QDialogButtonBox.StandardButton.Ok
CONTROL = Qt.KeyboardModifier.ControlModifier


def cells(view):
    model = view.findChild(QAbstractItemView).model()
    rows, columns = range(model.rowCount()), range(model.columnCount())
    return [[model.index(i, j).data() for j in columns] for i in rows]


def test_remove_discretize_undo_redo_and_save(student, tmp_path):
    student.open("iris")
    tab = student.tab
    assert ["Mean", "5.843"] in cells(student.page.statistics)
    assert "Distinct: 35" in student.page.figures.text()

    student.press("Pattern")
    dialog = shown(QInputDialog)
    student.type(dialog.findChild(QLineEdit), "sepal.*")
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    student.click(tab.remove)
    student.settle()
    student.apply("weka.filters.unsupervised.attribute.Discretize -B 3")
    student.click_cell(tab.attributes, 1)
    student.settle()
    assert [(row[0], row[2], row[4]) for row in cells(student.page.statistics)] == [
        ("1", "50", "33.3"),
        ("2", "54", "36"),
        ("3", "46", "30.7"),
    ]
    assert student.page.picture.content.title == "petalwidth"

    student.press("Undo")
    student.settle()
    assert ["Maximum", "2.5"] in cells(student.page.statistics)
    student.press("Redo")
    student.will_choose(tmp_path / "花 1")
    student.press("Save data…")
    student.settle()
    saved = load(tmp_path / "花 1.arff")
    assert saved.names == ("petallength", "petalwidth", "class")
    assert len(saved.attributes[0].labels) == 3

    student.click_item(tab.history, "Open iris")
    assert len(student.session.data.attributes) == 5


def test_a_dropped_file_opens_and_is_listed_as_recent(launch, tmp_path):
    student, path = launch(), tmp_path / "天气 data.arff"
    path.write_bytes(sample_path("weather.nominal").read_bytes())
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path)])
    how = Qt.DropAction.CopyAction, mime, LEFT, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(student.window, QDragEnterEvent(QPoint(9, 9), *how))
    QApplication.sendEvent(student.window, QDropEvent(QPointF(9, 9), *how))
    student.settle()
    assert "Instances: 14" in student.tab.relation.text()

    student.menu(None, "New workspace")
    student.click_item(student.window.welcome.recent, "天气 data.arff")
    student.settle()
    assert len(student.session.data) == 14


def test_a_bad_file_names_its_fault_and_the_data_stays(student, tmp_path):
    student.open("iris")
    path = tmp_path / "bad.arff"
    path.write_text("@relation r\n@attribute colour {red}\n@data\nred\nmauve\n")
    student.open(path)
    said = student.window.notice.message.text()
    assert "5" in said and "colour" in said and "mauve" in said
    assert len(student.session.data) == 150


def test_edited_data_is_kept_when_another_file_opens(student):
    student.open("iris")
    student.apply("Remove -R 1")
    student.open("weather.nominal")
    student.pick(student.window.table_box, "iris")
    assert student.session.data.names[0] == "sepalwidth"


def test_the_form_takes_a_pasted_line_and_explains_a_bad_value(student):
    student.open("iris")
    tab = student.go("Classify")
    student.click(tab.bar.command)
    form = shown(OptionForm)
    assert list(form.editors)[:3] == ["confidenceFactor", "minNumObj", "unpruned"]
    student.type(form.command, "java -cp weka.jar weka.classifiers.trees.J48 –M 15 -t iris.arff")
    assert form.editors["minNumObj"].line.text() == "15"
    student.type(form.editors["confidenceFactor"].line, "7")
    student.click(form.buttons.button(OK))
    assert "confidenceFactor" in form.notice.message.text()
    student.type(form.editors["confidenceFactor"].line, "0.1")
    student.click(form.buttons.button(OK))
    assert "J48 -C 0.1 -M 15" in student.start()


def test_a_nested_scheme_is_set_in_a_form_of_its_own(student):
    student.open("iris")
    tab = student.go("Classify")
    student.choose("adaboost")
    student.press("Options…")
    outer = shown(OptionForm)
    inner_bar = outer.editors["classifier"]
    student.choose("oner", inner_bar)
    student.click(inner_bar.command)
    inner = until(lambda: inner_bar.findChild(OptionForm))
    student.type(inner.editors["minBucketSize"].line, "3")
    student.click(inner.buttons.button(OK))
    student.click(outer.buttons.button(OK))
    assert tab.bar.value() == parse_scheme("AdaBoostM1 -W OneR -- -B 3")
    assert "Weight:" in student.start()


def test_every_scheme_has_a_form_that_gives_back_what_it_was_given(qtbot):
    for entry in catalogue.entries():
        bar = SchemeBar(entry.family, lambda: ("a", "b"))
        qtbot.addWidget(bar)
        bar.set_scheme(scheme := entry.load()())
        bar.open_form()
        form = bar.findChild(OptionForm)
        for editor in list(form.editors.values())[:1]:
            editor.edited.emit()
        QTest.mouseClick(form.buttons.button(OK), LEFT)
        assert not form.isVisible() and bar.value() == scheme, entry.name


@pytest.mark.parametrize(
    ("mode", "expected"),
    [("Use training set", r"147 +98 "), ("Percentage split", r"49 +96\.0784")],
)
def test_wekas_other_test_modes(student, mode, expected):
    student.open("iris")
    student.go("Classify")
    student.press(mode)
    assert re.search(f"Correctly Classified Instances +{expected}", student.start())


def test_more_options_give_costs_predictions_and_a_seed(student):
    student.open("weather.nominal")
    student.go("Classify")
    student.press("More options…")
    dialog = shown(MoreOptions)
    student.click(dialog.predictions)
    student.click_cell(dialog.costs, 1, 0)
    QTest.keyClicks(dialog.costs, "5")
    QTest.keyClick(dialog.costs.findChild(QLineEdit), Qt.Key.Key_Return)
    until(dialog.use_costs.isChecked)
    student.click(dialog.buttons.button(OK))
    text = student.start("ZeroR")
    assert re.search(r"Total Cost +25 ", text)  # all five days of "no" are called "yes"
    assert "=== Predictions on test data ===" in text


def test_results_are_compared_deleted_restored_and_reapplied(student):
    student.open("iris")
    tab = student.go("Classify")
    student.start("J48")
    student.start("OneR")
    student.click_item(tab.results, "1. J48", CONTROL)
    assert [row[2] for row in cells(student.page)] == ["96", "92"]
    student.press("Threshold curves")

    student.click_item(tab.results, "1. J48")
    student.menu(tab.menu, "Re-apply this model’s configuration")
    assert tab.bar.command.text().startswith("J48")
    student.menu(tab.menu, "Delete")
    assert tab.results.count() == 1 and "OneR" in student.output
    student.press("Undo", tab.notice)
    assert tab.results.count() == 2


def test_a_tree_node_opens_its_rows_and_its_working(student):
    student.open("weather.nominal")
    student.go("Classify")
    student.start()
    tree = student.page
    until(lambda: tree.surface.item)
    student.click(tree.surface.viewport(), tree.surface.place_of(1))
    student.press("Show rows")
    student.settle()
    rows = cells(shown(QDialog).findChild(RowsWidget))
    assert len(rows) == 5 and all("sunny" in row for row in rows)
    student.click(tree.working_button)
    student.settle()
    assert student.page.parts["node"].value() == 1
    student.press("Decision regions")
    student.settle()
    assert student.page.picture.content.isVisible()


def test_a_whole_lab_works_from_the_keyboard(student):
    samples = student.window.welcome.samples
    until(student.window.isActiveWindow)
    assert samples.hasFocus()
    QTest.keyClick(samples, Qt.Key.Key_Return)
    student.settle()
    QTest.keyClick(student.window, Qt.Key.Key_2, CONTROL)
    QTest.keyClick(student.window, Qt.Key.Key_Return, CONTROL)
    student.settle()
    assert "petalwidth <= 0.6" in student.output


def test_every_control_has_a_name_for_a_screen_reader(student):
    student.open("iris")
    for place in range(student.window.tabs.count()):
        student.window.tabs.open(place)
        student.settle()
        kinds = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit)
        for control in (each for kind in kinds for each in student.window.findChildren(kind)):
            inner = isinstance(control.parent(), QAbstractSpinBox | QComboBox | QLineEdit)
            own = not (
                inner or isinstance(control, QHeaderView) or control.inherits("QTableCornerButton")
            )
            if control.isVisible() and own:
                text = control.text() if isinstance(control, QAbstractButton) else ""
                assert control.accessibleName() or text, (place, control)


def test_the_language_changes_in_a_menu_and_the_work_stays(student):
    student.open("iris")
    student.go("Classify")
    student.type(student.tab.modes.percent, "50")
    student.start("OneR -B 3")
    student.press("Predict")
    student.go("Cluster")
    student.press("Leave the class out")
    student.go("Classify")
    old = student.window
    student.menu(old.menus.languages, "简体中文")
    until(lambda: student.window is not old)
    assert student.window.tabs.tabText(1) == "分类 Classify"
    until(lambda: student.tab.pane.runs)
    assert student.tab.bar.command.text() == "OneR -B 3"
    assert "Correctly Classified Instances" in student.output
    assert student.button("Predict").isChecked()
    student.choose("决策树")
    assert "J48 pruned tree" in student.start() and "split 50.0% train" in student.output
    assert student.go("Cluster").inputs.ticked == [4]
    qts_own = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    assert qts_own.buttons()[0].text() == "取消"
