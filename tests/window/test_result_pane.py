"""The overview, Weka's output, and the options beside Start. The figures are Weka's."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.window.student import until
from tests.window.test_report import open_report, save
from workbench.widgets.views.tree_painting import SMALLEST_TEXT


def step(student, option, up=True):
    """Click an arrow of a number beside Start, and wait for its trial."""
    box, before = student.tab.options.editors[option].box, student.tab.pane.runs
    student.click(box, QPoint(box.width() - 6, 5 if up else box.height() - 5))
    until(lambda: student.tab.pane.runs is not before)


def listed(student):
    return [student.tab.results.item(row).text() for row in range(student.tab.results.count())]


def test_j48_shows_its_figures_and_its_tree_in_three_clicks(any_student):
    student = any_student
    student.open("iris")
    student.go("Classify")
    student.start()
    assert student.clicks == 3 and student.page.isVisible()
    assert len(until(lambda: student.page.surface.item).diagram.nodes) == 9
    accuracy = student.tab.pane.pages.current.cards[0]
    assert accuracy.isVisible() and all(x in accuracy.accessibleName() for x in ("96%", "33.33%"))
    assert student.button("Working") and student.button("Predict")


def test_k_means_with_three_clusters_and_its_plot_take_three_clicks(any_student):
    student = any_student
    student.open("iris")
    tab = student.go("Cluster")
    step(student, "numClusters")
    until(lambda: student.page.canvas.is_settled)
    assert student.clicks == 3 and student.page.isVisible()
    assert "-N 3" in tab.bar.command.text() and "squared errors: 7.8174568" in student.output


def test_trials_replace_one_another_until_one_is_kept(student):
    student.open("iris")
    student.go("Cluster")
    student.start()
    for _click in range(3):
        step(student, "numClusters")
    assert listed(student) == ["1. SimpleKMeans", "2. SimpleKMeans -N 5"]
    student.press("Keep")
    step(student, "numClusters", up=False)
    student.click(student.tab.start)  # the trial becomes a result, and is not listed twice
    student.settle()
    assert not student.tab.pane.keep.isVisible()
    step(student, "numClusters", up=False)
    assert [name[-1] for name in listed(student)] == ["s", "5", "4", "3"]


def test_a_trial_with_a_note_is_kept(student):
    student.open("iris")
    student.go("Classify")
    step(student, "minNumObj")
    student.press("Notes")
    QTest.keyClicks(student.page, "Worth keeping")
    step(student, "minNumObj")
    assert [run.note for run in student.session.workspace.runs] == ["Worth keeping", ""]


def test_a_trial_chosen_for_the_report_or_saved_in_it_is_kept(student, tmp_path):
    student.open("iris")
    tab = student.go("Classify")
    step(student, "minNumObj")
    student.menu(tab.menu, "Lab report…")
    until(QApplication.activeModalWidget).reject()
    step(student, "minNumObj")
    assert len(listed(student)) == 2
    dialog = open_report(student)
    save(student, dialog, dialog.html_button, tmp_path / "lab.html")
    student.press("Close", dialog)
    step(student, "minNumObj")
    assert len(listed(student)) == 3


def test_the_options_follow_the_line_and_a_bad_one_stops_the_run(student):
    student.open("weather.nominal")
    tab = student.go("Associate")
    step(student, "minMetric", up=False)  # from Weka's 0.9, which the line leaves out
    assert "-C 0.85" in tab.bar.command.text()
    student.command("Apriori -N 4")
    rules = tab.options.editors["numRules"].line
    assert rules.text() == "4"
    student.type(rules, "many")
    student.click(tab.start)
    student.settle()
    assert "numRules" in tab.notice.message.text() and len(listed(student)) == 1


def test_a_large_table_waits_for_start(student, tmp_path):
    (path := tmp_path / "large.csv").write_text("x,y\n" + "1.5,2\n3.5,1\n" * 3000)
    student.open(path)
    tab = student.go("Cluster")
    QTest.keyClick(tab.options.editors["numClusters"].box, Qt.Key.Key_Up)
    student.settle()
    assert "-N 3" in tab.bar.command.text() and not listed(student)


def test_a_tab_stays_on_wekas_output_through_runs_and_restarts(launch):
    student = launch()
    student.open("iris")
    student.go("Classify")
    student.start()
    student.press("Confusion matrix")
    student.start("ZeroR")
    assert student.page.title == "Confusion matrix"
    student.press("Weka output")
    again = launch()
    again.open("iris")
    for title, on_output in (("Classify", True), ("Cluster", False)):
        again.go(title)
        again.start()
        assert again.tab.pane.output.isVisible() is on_output


def test_glass_shows_its_whole_tree_and_its_class_names_without_scrolling(any_student):
    student = any_student
    student.window.resize(1366, 697)
    student.open("glass")
    student.go("Classify")
    student.start()
    surface = student.page.surface
    until(lambda: surface.item and len(surface.item.diagram.nodes) == 59, 10)
    assert all(surface.rect().contains(surface.place_of(node)) for node in range(59))
    assert surface.magnification > SMALLEST_TEXT

    student.press("Weka output")
    editor = student.page.editor
    until(lambda: editor.verticalScrollBar().value())
    line = editor.document().find("PRC Area  Class").block().next().next()
    assert line.text().endswith("build wind non-float") and line.layout().lineCount() == 1
    assert editor.firstVisibleBlock().blockNumber() < line.blockNumber()
    assert not editor.horizontalScrollBar().maximum()

    student.press("Figures by class")
    table = student.page.table
    assert table.model().index(1, 0).data() == "build wind non-float"
    assert table.columnWidth(0) > table.fontMetrics().horizontalAdvance("build wind non-float")
    assert not table.horizontalScrollBar().maximum()


def test_long_lines_of_the_output_wrap_unless_that_is_turned_off(student):
    student.open("soybean")
    student.go("Cluster")
    student.start("SimpleKMeans -N 12")
    student.press("Weka output")
    bar = student.page.editor.horizontalScrollBar()
    assert not bar.maximum()
    student.press("Wrap lines")
    assert until(bar.maximum, 5)


def test_the_tab_key_goes_from_start_through_the_options(student):
    student.open("iris")
    tab = student.go("Classify")
    student.command("IBk")
    student.settle()
    tab.start.setFocus()
    for name in list(tab.options.editors)[:3]:
        QTest.keyClick(student.window.focusWidget(), Qt.Key.Key_Tab)
        assert student.window.focusWidget().accessibleName() == name
