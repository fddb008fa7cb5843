"""A copied command or script gives the figures on the screen, or nothing is copied."""

import re
import shlex

import pytest
from PySide6.QtWidgets import QApplication, QMessageBox

from algorithms import load, save
from algorithms.core.messages import _
from tests.window.student import shown
from workbench.cli.main import main

IRIS = load("iris.arff")


def correct(text):
    return re.findall(r"Correctly Classified Instances +(\d+)", text)[-1]


def copy(student, form):
    QApplication.clipboard().clear()
    student.menu(student.tab.menu, f"Copy as a {form}")
    student.settle()
    return QApplication.clipboard().text()


def output_of(copied, capsys):
    if copied.startswith("pukeko"):
        assert main(shlex.split(copied)[1:]) == 0
    else:
        exec(copied, {})
    return capsys.readouterr().out


def test_a_pasted_table_is_saved_as_it_was_before_its_filters(any_student, tmp_path, capsys):
    student = any_student
    save(IRIS, raw := tmp_path / "raw.csv")
    QApplication.clipboard().setText(raw.read_text("utf-8-sig"))
    student.menu(None, "Paste a table")
    student.settle()
    student.apply("Normalize")
    tab = student.go("Classify")
    student.will_choose(raw)
    student.press("Set…")
    student.settle()
    student.command("NaiveBayes")
    student.click(tab.start)
    student.press("No, filter it now", shown(QMessageBox))
    student.settle()

    assert not copy(student, "command") and _("Pasted table") in tab.notice.message.text()
    student.will_choose(tmp_path / "pasted.arff")
    student.press("Save the data and copy…")
    student.settle()

    for copied in (QApplication.clipboard().text(), copy(student, "Python script")):
        assert correct(output_of(copied, capsys)) == correct(student.output) == "143"  # as Weka


def test_copying_does_not_tell_a_file_s_notes_again(student, tmp_path):
    (path := tmp_path / "marks.csv").write_text(
        "成绩,是否通过\n" + "80,通过\n40,不及格\n" * 9, "gbk"
    )
    student.open(path)
    student.go("Classify")
    student.start("ZeroR")
    assert copy(student, "command") and copy(student, "Python script")
    assert student.window.reading_notice.isHidden()


@pytest.mark.parametrize("form", ["command", "Python script"])
def test_data_saved_over_its_own_file_is_not_filtered_twice(form, student, tmp_path, capsys):
    save(IRIS, path := tmp_path / "flowers.arff")
    student.open(path)
    student.apply("Remove -R 3")
    student.will_choose(path)
    student.menu(None, "Save data…")
    student.settle()
    tab = student.go("Classify")
    text = student.start("J48")

    copied = copy(student, form)
    assert "Remove" not in copied and correct(output_of(copied, capsys)) == correct(text)

    save(IRIS.take(slice(100)), path)
    assert not copy(student, form)
    assert "flowers.arff no longer holds the data" in tab.notice.message.text()
