"""Building a tree by hand, sweeps and cost/benefit analysis, as handouts set them."""

import shlex

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from algorithms.core.messages import _
from tests.window.student import LEFT, shown, until
from workbench.cli.main import main
from workbench.widgets.results.tree_builder import TreeBuilder
from workbench.widgets.sweep import SweepDialog


def builder(student, splits):
    """The page, once it shows the tree with this many splits."""

    def ready():
        page, runs = student.page, student.tab.pane.runs
        is_due = len(runs[0].result.request.scheme.splits) == splits
        return is_due and isinstance(page, TreeBuilder) and page.split.isEnabled() and page

    return until(ready)


def start_tree(student, sample):
    student.open(sample)
    student.go("Classify")
    student.choose("UserClassifier")
    student.start()
    return builder(student, 0)


def draw(page, start, end):
    canvas = page.plot.content.canvas
    mapping = until(lambda: canvas.is_settled and canvas.mapping)
    first, last = (QPoint(*map(round, mapping.to_pixels(*place))) for place in (start, end))
    QTest.mousePress(canvas, LEFT, pos=first)
    QTest.mouseMove(canvas, last)
    QTest.mouseRelease(canvas, LEFT, pos=last)


def enter(student, box, text):
    student.type(box, text)
    QTest.keyClick(box, Qt.Key.Key_Return)


def test_student_builds_the_weather_tree_and_undoes_a_poor_split(any_student):
    student = any_student
    page = start_tree(student, "weather.nominal")
    student.pick(page.attribute, "temperature")
    assert "0.029" in page.gain.text() and "0.247" in page.gain.text()  # Witten and Frank's gains
    student.click(page.split)
    student.click(builder(student, 1).undo)

    for count in range(3):
        student.click(builder(student, count).split)

    page = builder(student, 3)
    until(lambda: "J48" in page.score.text())
    assert "100%" in page.score.text() and "50%" in page.score.text()  # Weka's J48 gets 7 of 14
    assert "|   windy = TRUE: no (2)" in student.output
    assert '-split "1: humidity"' in student.tab.bar.command.text()

    view = page.tree.content
    student.click(view.viewport(), until(lambda: view.item and view.place_of(0)))
    student.click(until(lambda: page.remove.isEnabled() and page.remove))
    student.click(builder(student, 0).undo)
    assert builder(student, 3).choices.tree.leaf_count == 5


def test_student_draws_a_line_and_a_box_with_the_test_rows_hidden(student):
    page = start_tree(student, "iris")
    assert len(page.choices.rows) == 99
    student.pick(page.plot.content.axes[0], "petallength")
    student.pick(page.plot.content.axes[1], "petalwidth")

    draw(page, (1.5, 0.8), (6, 0.8))
    assert page.attribute.currentText() == "petalwidth" and abs(float(page.cut.text()) - 0.8) < 0.02
    enter(student, page.cut, "0.75")
    page = builder(student, 1)
    student.pick(page.plot.content.axes[0], "petallength")
    student.pick(page.plot.content.axes[1], "petalwidth")
    draw(page, (2.9, 1.65), (4.95, 0.95))
    student.click(page.split)

    page = builder(student, 3)
    until(lambda: "J48: 96.08%" in page.score.text())  # Weka's, on a 66% split
    assert "petalwidth <= 0.75: Iris-setosa (50)" in student.output
    assert "Iris-versicolor (47)" in student.output

    student.click_item(student.tab.results, "1.")
    student.click(builder(student, 0).split)
    builder(student, 1)
    assert [len(run.result.request.scheme.splits) for run in student.session.workspace.runs] == [
        0,
        3,
        1,
    ]


def test_student_sweeps_k_under_noise_and_keeps_it(launch, capsys, tmp_path):
    student = launch()
    student.open("iris")
    tab = student.go("Classify")
    student.command("IBk")
    student.press("Sweep…")
    dialog = shown(SweepDialog)
    assert "KNN" in dialog.vary.currentText()
    student.type(dialog.values, "0")
    student.click(dialog.buttons.buttons()[0])
    assert "-K" in dialog.notice.message.text()
    student.type(dialog.values, "1:5:2")
    student.type(dialog.noise, "20")
    student.click(dialog.buttons.buttons()[0])

    until(lambda: tab.pane.runs)
    wekas = ("71.3333", "86.6667", "92.6667")  # AddNoise -P 20 in FilteredClassifier
    assert all(figure in student.output for figure in wekas)
    student.press("Add to report", student.page)
    until(lambda: student.session.workspace.report.added)
    student.menu(tab.menu, "Copy as a command")
    student.settle()
    assert main(shlex.split(QApplication.clipboard().text())[1:]) == 0
    assert all(figure in capsys.readouterr().out for figure in wekas[-1:])
    student.will_choose(tmp_path / "lab.pukeko")
    student.menu(None, "Save workspace")
    student.settle()

    later = launch()
    later.open(tmp_path / "lab.pukeko")
    later.go("Classify")
    assert until(lambda: later.tab.pane.runs)[0].result.views[1].marked == (2,)
    later.press("Sweep…")
    dialog = shown(SweepDialog)
    assert (dialog.values.text(), dialog.noise.value()) == ("1:5:2", 20)
    dialog.reject()


def test_typed_costs_serve_the_next_result(student):
    student.open("iris")
    student.go("Classify")
    student.start("NaiveBayes")
    student.press("Cost/Benefit analysis")
    until(lambda: student.page.analysis)
    enter(student, student.page.costs[1], "5")
    student.press("Minimize Cost/Benefit")
    shown = student.page.score.text()
    for typed in ("0.5", shown):
        enter(student, student.page.score, typed)
    assert [each.text() for each in student.page.counts] == ["50", "0", "0", "100"]

    student.start("J48")
    student.press("Cost/Benefit analysis")
    assert until(lambda: student.page.analysis).costs == ((0, 5), (1, 0))


def test_student_reads_the_cheapest_threshold(student):
    student.open("iris")
    student.go("Classify")
    student.start("NaiveBayes")
    student.press("Cost/Benefit analysis")
    page = student.page
    student.pick(page.target, "versicolor")
    until(lambda: page.analysis and page.analysis.curve.name == "Iris-versicolor")

    enter(student, page.costs[1], "5")
    student.press("Minimize Cost/Benefit")

    # The cheapest line of Weka's -threshold-file has 0.046762, which 0.0468 would leave out.
    assert (page.score.value(), page.population.value()) == (0.0467, 38.67)
    assert [each.text() for each in page.counts] == ["50", "0", "8", "92"]
    enter(student, page.recall, "76")
    assert [each.text() for each in page.counts] == ["38", "12", "2", "98"]
    student.press("Add to report", page.charts[1])
    [added] = until(lambda: student.session.workspace.report.added)
    assert "0.9784" in added.blocks[-1].text and "[0 5; 1 0]" in added.blocks[-1].text

    student.press("Threshold curve")
    curves = student.page.pages.currentWidget()
    for kind in ("Gains chart", "Lift chart", "Cost curve"):
        student.pick(curves.kind, _(kind))
        until(lambda: curves.canvas.is_settled)
    assert curves.canvas.marks[0][0][1] == 0  # Setosa is told apart at no cost.
