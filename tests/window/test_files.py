"""A student opens, mends, types and saves tables of their own."""

import pytest
import xlsxwriter
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog, QLineEdit

from algorithms.core.messages import _
from algorithms.data.loading import load
from tests.data.cells import cells_of, kinds_of
from tests.window.student import shown, until
from workbench.widgets.editor.window import DataEditor
from workbench.widgets.opening import ReadingPreview

CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
KEYS = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}


def on_screen(table):
    model = table.model()
    rows, columns = range(model.rowCount()), range(model.columnCount())
    return [[model.index(row, column).data() for column in columns] for row in rows]


def notes_of(preview):
    return preview.notes.toPlainText()


def choose(student, preview, box, text):
    student.pick(box, _(text))
    student.settle()
    until(lambda: preview.open_button.isEnabled() or preview.notice.isVisible())


def edit(student, how="Edit data…"):
    student.menu(None, how)
    editor = shown(DataEditor)
    until(editor.isActiveWindow)
    return editor


def settle(student, editor):
    until(lambda: not editor.commands.queue.is_busy)
    student.settle()


def type_on(text):
    """Into whatever has the focus, without waiting for the steps."""
    for letter in text:
        QTest.keyClick(QApplication.focusWidget(), KEYS.get(letter, letter))


def test_a_gbk_file_is_cleaned_discretised_and_saved(student, tmp_path):
    path = tmp_path / "食堂.csv"
    path.write_bytes("窗口,份数,售罄\r\n面食,120,是\r\n米饭,,否\r\n小炒,90,是\r\n".encode("gbk"))
    student.open(path)
    assert student.session.data.names == ("窗口", "份数", "售罄")
    student.apply("ReplaceMissingValues")
    student.apply("unsupervised.attribute.Discretize -B 2")
    assert kinds_of(student.session.data) == ["nominal"] * 3
    student.menu(None, "Undo")
    student.will_choose(tmp_path / "干净.xlsx")
    student.menu(None, "Save data…")
    student.settle()
    assert cells_of(load(tmp_path / "干净.xlsx"))["份数"] == [120, 105, 90]


def test_a_titled_workbook_is_previewed_and_its_sheet_chosen(student, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for name, last in (("三月", 5), ("四月", 6)):
            sheet = book.add_worksheet(name)
            sheet.merge_range("A1:B1", "用电统计")
            for row, cells in enumerate([["房间", "度数"], [101, 86.5], [102, last]], 2):
                sheet.write_row(row, 0, cells)
    student.open(tmp_path / "a.xlsx")
    preview = shown(ReadingPreview)
    assert on_screen(preview.table) == [["101", "86.5"], ["102", "5"]]
    assert "用电统计" in notes_of(preview)
    assert not preview.form.boxes["separator"].isVisible()
    choose(student, preview, preview.form.boxes["sheet"], "四月")
    choose(student, preview, preview.kind, "Nominal")
    student.press("Open", preview)
    assert cells_of(student.session.data) == {"房间": ["101", "102"], "度数": [86.5, 6]}


def test_doubtful_cells_are_named_and_settled_before_anything_is_opened(student, tmp_path):
    (tmp_path / "a.csv").write_text("sky,mark\nsunny,70\nSunny,<b>8O\nNA,65\nsunny,90\n")
    student.open(tmp_path / "a.csv")
    preview = shown(ReadingPreview)
    assert "“<b>8O” on line 3" in notes_of(preview)
    assert [row[0] for row in on_screen(preview.table)] == ["sunny", "Sunny", "NA", "sunny"]
    choose(student, preview, preview.form.boxes["merge_spellings"], "Merge: Sunny is sunny")
    choose(student, preview, preview.form.boxes["na_missing"], "Read as missing")
    assert student.session.data is None
    student.press("Open", preview)
    assert cells_of(student.session.data)["sky"] == ["sunny", "sunny", None, "sunny"]
    assert cells_of(student.session.data)["mark"] == [70, None, 65, 90]
    source = student.session.table.source
    assert cells_of(load(source.path, source.choices)) == cells_of(source.data)


def test_a_refused_file_opens_with_another_separator(student, tmp_path):
    (tmp_path / "a.txt").write_text("name,x:n\nA,b,c:1\nB:2\nC,d:3\n")
    student.open(tmp_path / "a.txt")
    student.press("Choose how to read it…")
    preview = shown(ReadingPreview)
    until(preview.notice.isVisible)
    assert "Line 2" in preview.notice.message.text()
    QTest.keyClicks(preview.form.boxes["separator"], "Colon")
    student.settle()
    student.press("Open", preview)
    assert cells_of(student.session.data)["n"] == [1, 2, 3]


def test_a_table_is_typed_from_nothing(any_student):
    student = any_student
    editor = edit(student, "Type a new table")
    type_on("outlook, humidity, play\n")
    settle(student, editor)
    type_on("sunny\t85\tno\nsuny\t90\tno\nrainy\t\tyes\n")
    settle(student, editor)
    student.click_cell(editor.sheet, 1, 0)
    type_on("sunny\n")
    settle(student, editor)
    data = student.session.data
    assert cells_of(data) == {
        "outlook": ["sunny", "sunny", "rainy"],
        "humidity": [85, 90, None],
        "play": ["no", "no", "yes"],
    }
    assert data.attributes[0].labels == ("sunny", "rainy")
    assert data.class_attribute.name == "play"
    assert on_screen(editor.sheet)[2:] == [["rainy", "?", "yes"], [None] * 3]


@pytest.fixture
def editor(student):
    student.open("weather.numeric")
    return edit(student)


def test_sorting_deleting_and_renaming_are_steps_that_undo(student, editor):
    student.click_cell(editor.sheet, 0, 1)
    student.press("Sort up", editor)
    settle(student, editor)
    assert on_screen(editor.sheet)[0][1] == "64"
    QTest.keyClick(editor.sheet, Qt.Key.Key_Down, SHIFT)
    student.press("Delete rows", editor)
    student.press("Insert row", editor)
    settle(student, editor)
    assert cells_of(student.session.data)["temperature"][:3] == [68, None, 69]
    student.click_cell(editor.sheet, 0, 2)
    student.press("Rename…", editor)
    field = shown(QInputDialog).findChild(QLineEdit)
    student.type(field, "湿度")
    QTest.keyClick(field, Qt.Key.Key_Return)
    student.click_cell(editor.sheet, 0, 3)
    student.press("Delete columns", editor)
    settle(student, editor)
    assert student.session.data.names == ("outlook", "temperature", "湿度", "play")
    assert editor.history.count() == 6
    for _step in range(5):
        student.press("Undo", editor)
    assert on_screen(editor.sheet)[0] == ["sunny", "85", "85", "FALSE", "no"]
    student.press("Redo", editor)
    assert on_screen(editor.sheet)[0][1] == "64"


def test_a_word_among_numbers_is_refused_and_later_cells_are_kept(student, editor):
    student.click_cell(editor.sheet, 0, 1)
    type_on("hot\n77\n")
    settle(student, editor)
    assert "“hot”" in editor.notice.message.text()
    assert [row[1] for row in on_screen(editor.sheet)[:2]] == ["85", "77"]
    student.press("Make {name} nominal", editor, name="temperature")
    settle(student, editor)
    assert cells_of(student.session.data)["temperature"][:2] == ["hot", "77"]


def test_copy_paste_and_clear(student, editor):
    student.click_cell(editor.sheet, 0, 0)
    QTest.keyClick(editor.sheet, Qt.Key.Key_Right, SHIFT)
    QTest.keyClick(editor.sheet, Qt.Key.Key_C, CONTROL)
    assert QApplication.clipboard().text() == "sunny\t85\n"
    QTest.keyClick(editor.sheet, Qt.Key.Key_Delete)
    QApplication.clipboard().setText("maybe\t2024/3/5\r\nyes\t\r\n")
    student.click_cell(editor.sheet, 13, 4)
    QTest.keyClick(editor.sheet, Qt.Key.Key_V, CONTROL)
    settle(student, editor)
    cells = cells_of(student.session.data)
    assert (cells["outlook"][0], cells["temperature"][0]) == (None, None)
    assert cells["play"][12:] == ["yes", "maybe", "yes"]
    assert cells["column_6"][12:] == [None, "2024-03-05", None]


def test_a_pasted_table_fills_an_empty_editor(student):
    editor = edit(student, "Type a new table")
    QApplication.clipboard().setText("x\ty\n1\ta\n2\tb\n")
    student.press("Paste", editor)
    student.settle()
    assert on_screen(editor.sheet)[:2] == [["1", "a"], ["2", "b"]]
