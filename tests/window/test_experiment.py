import shlex

import psutil
from PySide6.QtWidgets import QApplication

from algorithms.data.loading import load
from algorithms.data.samples import sample_path
from tests.window.student import has_ended, until
from workbench.cli.main import main


def set_up(student, lines, repeats):
    student.open("iris")
    tab = student.go("Experiment")
    student.press("Add the open data")
    for line in lines:
        student.command(line)
        student.press("Add the scheme above")
    student.type(tab.design.repeats, str(repeats))
    tab.design.repeats.interpretText()
    return tab


def test_student_compares_schemes_and_tests_again(student, tmp_path):
    tab = set_up(student, ["OneR", "ZeroR"], 10)
    student.will_choose(sample_path("cpu"))
    student.press("Add a file…")

    text = student.start()

    assert "92.53(5.47)" in text and "33.33(0.00) *" in text  # as Weka's Experimenter has them
    assert "(1) OneR failed on cpu" in text
    assert tab.results.item(0).text().startswith("1. OneR against ZeroR")
    student.pick(tab.test.base, "ZeroR")
    student.press("Perform test")
    until(lambda: "92.53(5.47) v" in student.output)
    student.will_choose(tmp_path / "folds.csv")
    student.press("Save every fold as CSV…")
    student.settle()
    assert len(load(tmp_path / "folds.csv")) == 2 * 2 * 10 * 10


def test_stop_leaves_no_process_and_start_carries_on(student, capsys):
    tab = set_up(student, ["ZeroR"], 150)
    student.click_item(tab.tables.listing, "The open data")
    student.click(tab.tables.remove)
    student.menu(tab.tables.samples, "weather.nominal")
    student.click(tab.start)
    job = until(lambda: next((job for job in student.session.jobs.active if job.share), None))
    children = psutil.Process(job.process_id).children
    lanes = until(lambda: [each for each in children() if "spawn" in str(each.cmdline())])
    student.click(tab.stop)
    until(lambda: all(map(has_ended, lanes)))

    text = student.start()

    assert lanes and "Resumed after" in student.session.log_lines[-1]
    student.menu(tab.menu, "Copy as a command")
    student.settle()
    assert main([*shlex.split(QApplication.clipboard().text())[1:], "--processes", "0"]) == 0
    assert text in capsys.readouterr().out


def test_a_filter_that_saw_the_class_is_refused(student):
    student.open("iris")
    student.apply("weka.filters.supervised.attribute.Discretize")
    tab = student.go("Experiment")
    student.press("Add the open data")
    student.press("Add the scheme above")

    student.click(tab.start)

    assert "FilteredClassifier" in tab.notice.message.text() and not tab.is_running
    student.menu(None, "Undo")
    student.settle()
    assert not tab.notice.isVisible()
