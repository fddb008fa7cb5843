from PySide6.QtWidgets import QScrollArea

from algorithms.data.saving import save
from tests.filters.making import cells, table
from tests.window.student import until
from workbench.widgets.views.factory import PanelsWidget
from workbench.widgets.views.figure import PlotWidget


def test_a_second_file_is_appended_by_accepting_the_suggested_match(student, tmp_path):
    save(table(sex=["F", "M"], pay=[5, 7]), first := tmp_path / "first.arff")
    save(table(性别=["M", "F"], pay=[6, 8]), second := tmp_path / "第二.csv")
    student.open(first)
    student.command(f'Append -F "{second.as_posix()}"')
    student.click(student.tab.apply)

    student.press("Match them")

    until(lambda: student.session.history)
    assert cells(student.session.data, "sex") == ["F", "M", "M", "F"]


def test_principal_components_open_on_their_scree_plot(student):
    student.open("iris")

    student.apply("TextbookPCA")

    assert student.session.data.names == ("PC1", "PC2", "class")
    canvas = until(lambda: getattr(student.page, "canvas", None))
    until(lambda: canvas.is_settled)
    assert student.page.title == "Scree plot"


def test_before_and_after_fit_in_view_and_only_for_a_changed_attribute(student):
    student.open("iris")
    student.window.resize(1366, 700)
    student.apply("Remove -R 2")
    until(lambda: student.page.picture.findChild(PlotWidget))
    assert not student.page.picture.findChild(PanelsWidget)
    student.apply("Discretize -B 3")
    student.press("Data")
    panels = until(lambda: student.page.picture.findChild(PanelsWidget))
    until(lambda: all(panel.canvas.is_settled for panel in panels.panels))
    assert [panel.title for panel in panels.panels] == ["Before", "After"]
    assert not panels.findChild(QScrollArea).verticalScrollBar().maximum()
    student.window.resize(900, 700)
    student.click_cell(student.tab.attributes, 1)
    student.settle()
    assert student.page.picture.content.choice.currentText() == "After"


def test_a_step_says_how_many_rows_a_missing_value_cost(student):
    student.open("labor")

    student.apply('SubsetByExpression -E "ATT4 < 3"')

    notice = student.tab.notice
    until(notice.isVisible)
    assert notice.message.text().startswith("42 rows were removed because a missing value")


def test_student_flags_outliers_and_removes_them(student):
    student.open("iris")

    student.apply("InterquartileRange -O 1.5")
    student.apply("RemoveWithValues -C Outlier -L yes")

    # A box plot of the sepal widths has four points beyond its whiskers.
    assert len(student.session.data) == 146
    assert student.session.data.class_attribute.name == "class"


def test_student_clusters_a_transposed_table(student, tmp_path):
    save(table(gene=["g1", "g2"], ann=[1, 5], bob=[2, 6], cy=[9, 0]), path := tmp_path / "g.arff")
    student.open(path)
    student.apply("Transpose")
    student.apply("Remove -R 1")
    student.go("Cluster")

    student.start("SimpleKMeans")

    assert student.session.data.names == ("g1", "g2")
    assert "2 ( 67%)" in student.output
