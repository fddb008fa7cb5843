"""What was guessed or left out in reading a file is on screen, whichever way it was read."""

import pytest
from PySide6.QtWidgets import QApplication

from tests.window.student import shown, until
from workbench.widgets.opening import ReadingPreview

CLEAN = "x,y,c\n" + "".join(f"{n},{n % 3},{'ab'[n % 2]}\n" for n in range(12))
TITLED = "Spring term\n" + CLEAN


@pytest.fixture
def titled(tmp_path):
    (tmp_path / "clean.csv").write_text(CLEAN)
    (path := tmp_path / "titled.csv").write_text(TITLED)
    return path


def sees(notice, words="“Spring term”"):
    return until(lambda: notice.isVisible() and words in notice.message.text(), 20)


def test_opening_and_pasting(student, titled):
    student.open(titled)
    assert sees(student.window.notice)
    QApplication.clipboard().setText(TITLED.replace("Spring", "Autumn"))
    student.menu(None, "Paste a table")
    assert sees(student.window.notice, "“Autumn term”")


def test_a_second_file_for_a_filter_a_test_or_a_prediction(student, titled):
    notice = student.window.reading_notice
    for line in (f'Append -F "{titled.as_posix()}"', f'Join -K x -F "{titled.as_posix()}"'):
        student.open(titled.with_name("clean.csv"))
        assert not notice.isVisible()
        student.apply(line)
        assert sees(notice, "titled.csv: The rows above the table, from “Spring term”")

    student.open(titled.with_name("clean.csv"))
    student.go("Classify")
    student.start("ZeroR")
    student.will_choose(titled)
    student.press("Set…")
    assert sees(notice)
    student.press("✕", notice)
    student.press("Predict")
    student.press("Label a file…")
    assert sees(notice)


def test_an_experiment(student, titled):
    student.open("iris")
    student.go("Experiment")
    student.will_choose(titled)
    student.press("Add a file…")
    student.command("ZeroR")
    student.press("Add the scheme above")
    student.start()
    assert sees(student.window.reading_notice)
    assert any("Spring term" in line for line in student.session.log_lines)


def test_a_lesson_in_gbk(student, tmp_path):
    rows = "".join(f"{150 + n / 10},{40 + n / 20}\n" for n in range(300))
    text = f'scheme = "ZeroR"\ndata = """\nSpring term\n身高,体重\n{rows}"""\n'
    (path := tmp_path / "lesson.toml").write_text(text, "gbk")
    student.open(path)
    assert student.session.data.names == ("身高", "体重")
    assert sees(student.window.reading_notice) and sees(student.window.reading_notice, "gb18030")


def test_student_chooses_to_read_quotes_as_text(student, tmp_path):
    (path := tmp_path / "reviews.csv").write_text('a,b\nx,"Never again\ny,only 12"\nz,fine\n')
    student.open(path)
    preview = shown(ReadingPreview)
    assert "inside a quoted cell" in preview.notes.toPlainText()
    student.pick(preview.form.boxes["quoting"], "Part of the text")
    student.settle()
    student.press("Open", preview)
    assert len(until(lambda: student.session.data)) == 3


def test_the_notes_on_a_test_set_take_the_place_of_those_on_the_data(student, titled):
    student.open(titled)
    student.go("Classify")
    assert sees(student.window.notice)
    student.will_choose(titled)
    student.press("Set…")
    assert sees(student.window.reading_notice) and not student.window.notice.isVisible()
