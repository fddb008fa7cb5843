"""Mining baskets by clicking."""

from tests.window.student import shown, until
from workbench.widgets.opening import ReadingPreview
from workbench.widgets.views.table import RowsWidget


def cells(student, column):
    model = student.page.model
    return [model.data(model.index(row, column)) for row in range(model.rowCount())]


def rules_shown(student):
    return list(map("{} ⇒ {}".format, cells(student, 3), cells(student, 4)))


def test_the_textbooks_four_baskets_and_the_rows_behind_a_rule(any_student):
    student = any_student
    student.open("baskets-four")
    student.go("Associate")
    student.start("TextbookApriori -M 1 -C 0.5")
    student.press("Use support {support}", support="0.5")
    until(lambda: "Best rules found:\n\n1." in student.output)
    assert rules_shown(student) == ["C ⇒ A", "A ⇒ C"]
    assert cells(student, 1) == ["1", "0.6667"] and cells(student, 2) == ["1.3333"] * 2
    student.click_cell(student.page.table, 1)
    student.press("Show rows")
    assert until(lambda: student.window.findChild(RowsWidget)).model.rowCount() == 2


def test_a_file_of_baskets_one_a_line(student, tmp_path):
    lines = ["面包,milk", "面包,milk,eggs", "tea", "面包,milk,tea,jam", "milk,eggs"]
    (path := tmp_path / "baskets.csv").write_text("\n".join(lines), encoding="utf-8")
    student.open(path)
    student.press("Open", shown(ReadingPreview))
    student.settle()
    student.go("Associate")
    student.start("TextbookFPGrowth -M 3 -C 0.9")
    assert rules_shown(student) == ["面包 ⇒ milk"]


def test_one_rule_of_each_extended_kind(student):
    for sample, line, rule in (
        ("baskets-shoppers", "MultidimensionalRules", "age=young, sex=male ⇒ cola, crisps"),
        ("baskets-incomes", "QuantitativeRules -method kmeans", "age=37..46 ⇒ laptop"),
        ("baskets-levels", 'MultilevelRules -taxonomy "pc > Moa Tower; ink > Laser 5"', "ink ⇒ pc"),
    ):
        student.open(sample)
        student.go("Associate")
        student.start(line)
        assert rule in rules_shown(student)


def test_a_refusal_offers_the_way_on(student):
    student.open("weather.nominal")
    tab = student.go("Associate")
    student.choose("fpgrowth")
    student.press("Make each label an item")
    until(lambda: student.session.workspace.runs)
    assert "-absence ignore" in tab.bar.command.text()
    assert "outlook=overcast ⇒ play=yes" in rules_shown(student)
