"""A workspace keeps every setting of its tabs."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit

from algorithms import ClassesToClusters, CrossValidation, SuppliedSet, TrainingSet, load, save
from algorithms.experiments.plan import Measure
from tests.window.student import shown, until
from tests.window.test_workspaces import save_as
from workbench.tabs.classify import MoreOptions
from workbench.workspace.lessons import shipped_lessons


def enter(student, box, text):
    student.type(box, text)
    box.interpretText()


def set_everything(student, test_file):
    student.open("weather.nominal")
    tab = student.go("Classify")
    enter(student, tab.modes.folds, "7")
    student.will_choose(test_file)
    student.press("Set…")
    student.settle()
    student.press("More options…")
    dialog = shown(MoreOptions)
    student.click(dialog.predictions)
    enter(student, dialog.seed, "42")
    student.click_cell(dialog.costs, 1, 0)
    QTest.keyClicks(dialog.costs, "5")
    QTest.keyClick(dialog.costs.findChild(QLineEdit), Qt.Key.Key_Return)
    until(dialog.use_costs.isChecked)
    student.click(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))
    tab = student.go("Cluster")
    student.click(tab.modes.radios[ClassesToClusters])
    student.click_cell(tab.inputs, 1, tick=True)
    enter(student, student.go("Select attributes").seed, "9")
    tab = student.go("Experiment")
    student.pick(tab.test.measure, "Kappa")
    enter(student, tab.test.significance, "0.01")
    enter(student, tab.design.repeats, "3")


def check_everything(student):
    tab = student.go("Classify")
    assert (tab.modes.kind, tab.modes.folds.value(), tab.modes.seed) == (SuppliedSet, 7, 42)
    tab = student.go("Cluster")
    assert (tab.modes.kind, tab.inputs.ticked) == (ClassesToClusters, [1])
    assert tab.class_box.isVisible()
    tab = student.go("Select attributes")
    assert (tab.modes.mode(), tab.seed.value()) == (CrossValidation(10, 9), 9)
    tab = student.go("Experiment")
    until(lambda: tab.test.test() == (Measure.KAPPA, 0, 0.01), 5)
    assert tab.design.repeats.value() == 3
    assert not student.window.isWindowModified()


def test_a_reopened_workspace_has_its_settings(launch, tmp_path):
    save(load("weather.nominal.arff").take(slice(6)), test_file := tmp_path / "six.arff")
    student = launch()
    set_everything(student, test_file)
    save_as(student, saved := tmp_path / "lab.pukeko")
    test_file.unlink()

    other = launch()
    other.open(saved)
    check_everything(other)
    other.go("Classify")
    text = " ".join(other.start("ZeroR").split())
    assert "Total Cost 15" in text and "Predictions on test" in text  # three "no" rows cost 5 each

    # Into tabs that are built already, and in the middle of a lesson.
    student.open(next(path for path, each in shipped_lessons().items() if "Id3" in each.scheme))
    assert student.go("Classify").modes.kind is TrainingSet
    assert student.go("Cluster").inputs.ticked == []
    save_as(student, tmp_path / "lesson.pukeko")
    student.open(saved)
    check_everything(student)


def test_ignored_attributes_are_not_carried_to_another_file(student):
    student.open("weather.nominal")
    tab = student.go("Cluster")
    student.click_cell(tab.inputs, 0, tick=True)
    assert "Ignored: outlook" in " ".join(student.start().split())

    student.open("weather.numeric")

    student.go("Cluster")
    assert "Ignored" not in student.start()
