"""A result never passes for one of the open data, and the Class box shows the class in use."""

from PySide6.QtCore import Qt

from tests.window.student import until

RUNS = {
    "Classify": "ZeroR",
    "Cluster": "SimpleKMeans",
    "Associate": "Apriori",
    "Select attributes": "InfoGainAttributeEval",
}


def said(student, title):
    note = student.go(title).pane.other_data
    return note.text() if note.isVisible() else ""


def test_every_tab_says_when_its_result_is_of_other_steps_or_another_file(student):
    student.open("weather.nominal")
    for title, line in RUNS.items():
        student.go(title)
        student.start(line)
    tab = student.go("Experiment")
    student.press("Add the open data")
    student.press("Add the scheme above")
    student.type(tab.design.repeats, "1")
    tab.design.repeats.interpretText()
    student.start()
    titles = [*RUNS, "Experiment"]
    assert not any(said(student, title) for title in titles)

    student.go("Preprocess")
    student.apply("Remove -R 1")
    assert all("before any step" in said(student, title) for title in RUNS)
    assert "not the data that is open" in said(student, "Experiment")
    student.menu(None, "Undo")
    assert not any(said(student, title) for title in titles)

    student.pick(student.go("Classify").class_box.box, "windy")
    assert "has play as its class" in said(student, "Classify")
    assert [bool(said(student, title)) for title in titles] == [True, False, False, True, True]

    student.open("cpu")
    assert all("weather.nominal" in said(student, title) for title in titles)
    student.go("Classify")
    student.start()
    assert not said(student, "Classify")
    student.click_item(student.tab.results, "1.", Qt.KeyboardModifier.ControlModifier)
    assert said(student, "Classify").startswith("1: This result is of weather.nominal")


def test_after_no_class_each_box_shows_the_class_that_a_run_takes(student):
    student.open("iris")
    student.pick(student.tab.class_box.box, "No class")

    assert student.go("Classify").class_box.box.currentText() == "(Nom) class"
    assert "Iris-setosa" in student.start("ZeroR") and not said(student, "Classify")
    box = student.go("Select attributes").class_box.box
    assert box.currentText() == "(Nom) class"
    student.command("PrincipalComponents")
    until(lambda: box.currentText() == "No class")
    assert "class=Iris-setosa" in student.start()
