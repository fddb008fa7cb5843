"""A teacher's week in the window: set, answer, hand in, mark and print."""

import math
import re
import tomllib
from collections import Counter
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDoubleSpinBox, QFileDialog, QLabel, QLineEdit, QMessageBox

from algorithms.core.languages import CHINESE
from algorithms.core.messages import _
from algorithms.exercises.hand_in import load_hand_in
from tests.exercises.mixed_up_class import TO_LOOK_AT, mixed_up_class
from tests.exercises.setting import written
from tests.window.clipping import clipped
from tests.window.student import shown, until
from workbench.exercises.lesson_files import open_exercise, save_assignment
from workbench.widgets.exercises.marking import MarkingDialog
from workbench.widgets.exercises.printing import WorksheetDialog
from workbench.widgets.exercises.setting import ExerciseDialog
from workbench.widgets.exercises.step_ticks import ANSWER, MARKS, NAME

QUESTION = "Find the root.\n\n- Use base 2.\n- Give <b>three</b> decimals."


def will_choose(monkeypatch, *paths):
    """Answer the next dialogs for a file or a folder, in turn."""
    waiting = list(map(str, paths))
    for dialog in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, dialog, lambda *_a: (waiting.pop(0), ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_a: waiting.pop(0))


def from_lessons_menu(user, text):
    user.menu(user.window.menus.lessons, text)


def click_in(user, tree, item, column=NAME):
    """In the first column, on the tick."""
    tree.scrollToItem(item)
    cell = tree.visualRect(tree.indexFromItem(item, column))
    user.click(tree.viewport(), QPoint(cell.left() + 9, cell.center().y()))


def give_marks(user, tree, item, marks):
    click_in(user, tree, item, MARKS)
    box = until(
        lambda: next(filter(QDoubleSpinBox.isVisible, tree.findChildren(QDoubleSpinBox)), 0)
    )
    user.type(box, str(marks))
    QTest.keyClick(box, Qt.Key.Key_Return)
    until(lambda: item.data(MARKS, Qt.ItemDataRole.EditRole) == marks)


def begin(student, name, number):
    page = student.window.exercises.assignment
    student.type(page.name, name)
    student.type(page.number, number)
    student.press("Begin", page)
    student.settle()
    return page


def answer(student, page, answers):
    for box, text in zip(page.form.boxes.values(), answers, strict=False):
        student.type(box, text if isinstance(text, str) else f"{text:.3f}")
        QTest.keyClick(box, Qt.Key.Key_Return)


def table_on_screen(page):
    """The rows of the weather table, without their numbers."""
    cells = page.given.toPlainText().partition("play\n")[2].split()
    return [cells[start + 1 : start + 6] for start in range(0, len(cells), 6)]


def entropy(rows, log=math.log2):
    return -sum(n / len(rows) * log(n / len(rows)) for n in Counter(r[4] for r in rows).values())


def on_paper(rows, whole):
    """The entropy `whole`; then, for each attribute, the entropy left and the gain; the root."""
    figures, gains = [whole], {}
    for column, name in enumerate(("outlook", "temperature", "humidity", "windy")):
        subsets = [[r for r in rows if r[column] == x] for x in {r[column] for r in rows}]
        left = sum(len(each) / len(rows) * entropy(each) for each in subsets)
        gains[name] = whole - left
        figures += [left, gains[name]]
    return [*figures, max(gains, key=gains.get)]


def cells(page):
    model = page.model
    columns = range(model.columnCount())
    return [[model.index(r, c).data() for c in columns] for r in range(model.rowCount())]


@pytest.fixture
def assignment(tmp_path):
    save_assignment(written(tmp_path), tmp_path / "week3.toml")
    return tmp_path / "week3.toml"


def test_an_id3_exercise_is_made_answered_by_three_and_marked(launch, monkeypatch, tmp_path):
    teacher, handed_in = launch(), tmp_path / "class"
    teacher.open("weather.nominal")
    teacher.go("Classify")
    teacher.start("Id3")
    teacher.press("Working")
    teacher.settle()
    teacher.press("Make an exercise…")
    dialog = shown(ExerciseDialog)
    teacher.type(dialog.title, "Roots")
    dialog.question.setPlainText(QUESTION)
    tree = dialog.ticks
    for place in range(tree.topLevelItemCount()):
        if (tree.topLevelItem(place).checkState(NAME) == Qt.CheckState.Checked) != (place < 6):
            click_in(teacher, tree, tree.topLevelItem(place))
    assert tree.topLevelItem(0).child(0).text(ANSWER) == "0.9403"
    give_marks(teacher, tree, tree.topLevelItem(0).child(0), 2)
    give_marks(teacher, tree, tree.topLevelItem(5).child(0), 3)
    until(lambda: dialog.is_current)
    assert dialog.total.text() == "13 marks"  # 2, then 4 × (1 + 1), then 3
    will_choose(monkeypatch, tmp_path / "roots.toml", tmp_path / "week3.toml")
    teacher.press("Write the assignment…", dialog)
    until(lambda: "Give week3.toml" in dialog.notice.message.text())
    assert not re.search(r"\d\.\d\d", (tmp_path / "week3.toml").read_text("utf-8"))
    teacher.press("Close", dialog)

    handed_in.mkdir()
    student, tables = launch(), []
    student.open(tmp_path / "week3.toml")
    for name, number in (("李华", "2027001"), ("=Wang", "2027002"), ("Zhao", "2027003")):
        page = begin(student, name, number)
        assert "Give <b>three</b> decimals." in page.given.toPlainText()
        assert page.given.toHtml().count("<li ") == 2
        tables.append(rows := table_on_screen(page))
        figures = on_paper(rows, entropy(rows, math.log if name == "=Wang" else math.log2))
        answer(student, page, figures[:5] if name == "Zhao" else figures)
        student.will_choose(handed_in / f"{number}.answers")
        student.press("Hand in…")
        student.settle()
        assert ("Boxes left empty: 5." in page.notice.message.text()) == (name == "Zhao")
        student.press("Change name or number")
    assert [len(rows) for rows in tables] == [14] * 3 and len(set(map(str, tables))) == 3

    (handed_in / "essay.answers").write_text("I forgot")
    (tmp_path / "class.csv").write_text(
        "学号,姓名\n2027001,李华\n2027002,=Wang\n2027003,Zhao\n2027004,孙\n", "gbk"
    )
    from_lessons_menu(teacher, "Mark a class…")
    dialog = shown(MarkingDialog)
    assert dialog.lesson.path == tmp_path / "roots.toml"
    will_choose(monkeypatch, handed_in)
    teacher.press("Folder…", dialog)
    teacher.type(dialog.roster.line, f'"{tmp_path / "class.csv"}"')
    teacher.press("Mark the class", dialog)
    teacher.settle()
    assert [row[:9] for row in cells(dialog.pages.current)] == [
        ["2027001", "李华", "13", "2", "2", "2", "2", "2", "3"],
        ["2027002", "=Wang", "11", "0", "2", "2", "2", "2", "3"],  # the gains follow from the slip
        ["2027003", "Zhao", "6", "2", "2", "2", "0", "0", "0"],
        ["2027004", "孙", *[""] * 7],
    ]
    assert "Mean: 10 of 13" in dialog.summary.text()
    teacher.press("Questions", dialog)
    faults = cells(dialog.pages.current)
    assert [row[2:4] for row in faults] == [["1", "0"], *[["0", "0"]] * 2, *[["0", "1"]] * 3]
    assert "natural logarithm" in faults[0][4]
    teacher.press("To look at", dialog)
    assert cells(dialog.pages.current) == [["essay.answers", "It is not a file of answers."]]
    teacher.press("Where the class went wrong", dialog)
    assert dialog.pages.current.title == "Where the class went wrong" and not clipped(dialog)
    assert len(list((tmp_path / "class-marks" / "feedback").iterdir())) == 3


def test_the_teacher_sees_a_mistyped_number_and_a_student_who_handed_in_twice(student, tmp_path):
    paths = mixed_up_class(tmp_path)
    from_lessons_menu(student, "Mark a class…")
    dialog = shown(MarkingDialog)
    for field, path in zip((dialog.lesson, dialog.source, dialog.roster), paths, strict=True):
        student.type(field.line, str(path))
    student.press("Mark the class", dialog)
    student.settle()
    assert dialog.summary.text() == (
        "Students marked: 2 · Mean: 10 of 10 · On the class list with no marked file: 1"
        " · Files to look at: 2"
    )
    assert cells(dialog.pages.current)[-1][:3] == ["2027005", "孙七", ""]
    student.press("To look at", dialog)
    assert cells(dialog.pages.current) == TO_LOOK_AT


def test_an_assignment_runs_nothing_and_shows_no_answer(any_student, assignment):
    student = any_student
    student.open(assignment.with_name("roots.toml"))  # the teacher's, which shows its working
    runs = student.session.workspace.runs
    student.open(assignment)
    page = student.window.exercises.assignment
    student.press("Begin")
    assert page.notice.message.text() == _("Give your name and your student number.")
    begin(student, "Li Hua", "7")
    assert student.session.workspace.runs == runs and not student.window.tabs.isVisible()
    # Until then the status bar may still give the seconds that the last run took.
    until(lambda: _("Your answers are kept as you type.") in student.window.status.text.toolTip())
    labels = (*student.window.findChildren(QLabel), *student.window.findChildren(QLineEdit))
    words = [each.text() + each.toolTip() for each in labels if each.isVisible()]
    assert not re.search(r"\d\.\d", " ".join([*words, page.given.toPlainText()]))
    answer(student, page, ["about one", "123"])
    assert [x.text() for x in page.form.remarks.values()][:2] == [_("This is not a number."), ""]
    assert not clipped(student.window)


def test_answers_outlast_a_crash_and_a_change_of_language(launch, assignment):
    student = launch()
    student.open(assignment)
    answer(student, begin(student, "Li Hua", "A 07"), ["0.94", "2/3"])
    typed = {"impurity 1/impurity": "0.94", "split 1/left": "2/3"}
    home = assignment.with_name("home") / "answers"
    until(lambda: [load_hand_in(each).answers for each in home.glob("*.answers")] == [typed])

    again = launch()  # with the first never closed
    again.open(assignment)
    assert begin(again, "Wang", "8").form.answers == {}
    again.press("Change name or number")
    page = begin(again, "李华", "ａ０７")
    assert page.form.answers == typed
    again.type(page.form.boxes["split 1/gain"], "0.2")
    old = again.window
    again.menu(old.menus.languages, "简体中文")
    until(lambda: again.window is not old)
    again.settle()
    page = again.window.exercises.assignment
    assert page.isVisible() and page.form.answers == typed | {"split 1/gain": "0.2"}
    assert page.given.toPlainText().startswith("求根结点。") and "李华 A07" in page.state.text()

    again.press("Delete my answers…")
    again.press("Delete", shown(QMessageBox))
    until(lambda: page.form.answers == {})
    assert list(home.iterdir()) == []


def test_a_student_goes_on_from_a_handed_in_file(student, assignment):
    file = assignment.with_name("li.answers")
    student.open(assignment)
    page = begin(student, "Li Hua", "7")
    answer(student, page, ["0.94"])
    student.will_choose(file)
    student.press("Hand in…")
    student.settle()
    home = assignment.with_name("home") / "answers"
    assert not any(b"0.94" in each.read_bytes() for each in home.iterdir())
    student.press("Change name or number")
    assert begin(student, "Li Hua", "7").form.answers == {"impurity 1/impurity": "0.94"}
    student.press("Hand in…")
    student.settle()
    answer(student, page, ["0.5"])
    assert "Changed since you handed in" in page.state.text()
    student.press("Close")
    student.open(file)
    assert "Open their assignment first" in student.window.notice.message.text()
    student.open(assignment)
    student.open(file)
    student.press("Those in the file", shown(QMessageBox))
    page = student.window.exercises.assignment
    assert until(lambda: page.form).answers == {"impurity 1/impurity": "0.94"}
    assert page.name.text() == "Li Hua"


def test_editing_keeps_the_other_language_and_the_handed_out_exercise(launch, assignment):
    teacher, lesson = launch(CHINESE), assignment.with_name("roots.toml")
    name = open_exercise(assignment)[1].name
    teacher.open(lesson)
    teacher.press("Edit the exercise…")
    dialog = shown(ExerciseDialog)
    assert dialog.question.toPlainText() == "求根结点。"
    teacher.type(dialog.question, "求根。\n1、先求熵")
    give_marks(teacher, dialog.ticks, dialog.ticks.topLevelItem(0).child(0), 0.5)
    teacher.press("Save", dialog)
    teacher.settle()
    saved = tomllib.loads(lesson.read_text("utf-8"))
    assert (
        saved["zh"]["question"] == "求根。\n1、先求熵" and "base 2" in saved["exercise"]["question"]
    )
    assert (saved["data"], saved["filters"]) == ("split-choice", ["Remove -R 2"])
    assert (open_exercise(lesson)[1].name, open_exercise(lesson)[1].original.marks) == (name, 8.5)
    until(lambda: dialog.is_current)
    assert not clipped(dialog)

    # The next node's task names the root's attribute.
    click_in(teacher, dialog.ticks, dialog.ticks.topLevelItem(4))
    assert dialog.ticks.topLevelItem(3).child(0).isDisabled()
    teacher.press("Close", dialog)
    teacher.press("Save", shown(QMessageBox))
    teacher.will_choose(other := lesson.with_name("deeper.toml"))
    teacher.press("Save under another name…", dialog)
    until(other.exists)
    assert open_exercise(lesson)[1].name == name != open_exercise(other)[1].name

    teacher.settle()
    teacher.will_choose(assignment)
    from_lessons_menu(teacher, "Edit an exercise…")
    teacher.settle()
    assert "发给学生的文件" in teacher.window.notice.message.text()


def test_two_exercises_are_printed_as_one_paper_and_for_moodle(student, monkeypatch, tmp_path):
    from_lessons_menu(student, "Print worksheets…")
    dialog, out = shown(WorksheetDialog), tmp_path / "out"
    student.press("Write to a folder…", dialog)
    assert dialog.notice.message.text() == "Add an exercise first."
    will_choose(monkeypatch, written(tmp_path), out, out, out)
    student.press("Add a file…", dialog)
    student.menu(dialog.course, "Entropy and information gain")
    student.press("Move up", dialog)
    student.type(dialog.versions, "3")
    student.pick(dialog.format, "Web page")
    for message in ("Files written", "is already there"):
        student.press("Write to a folder…", dialog)
        student.settle()
        assert message in dialog.notice.message.text()
    titles = re.findall(
        "Entropy and information|Roots &lt;b", (out / "sheets.html").read_text("utf-8")
    )
    assert titles == ["Entropy and information", "Roots &lt;b"] * 3 and not clipped(dialog)
    student.pick(dialog.format, "Moodle")
    student.press("Write to a folder…", dialog)
    student.settle()
    assert len(ElementTree.parse(out / "moodle.xml").findall("question[@type='cloze']")) == 6
