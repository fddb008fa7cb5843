"""Telling whose each handed-in file is."""

import pytest

from algorithms import mark_class
from tests.exercises.mixed_up_class import TO_LOOK_AT, hand_in_by_turns, mixed_up_class
from tests.exercises.setting import sheets, written
from workbench.cli.main import main
from workbench.exercises.lesson_files import open_exercise


@pytest.fixture
def marked(tmp_path):
    def mark(*students, roster=None):
        versions = open_exercise(written(tmp_path))[1]
        files = hand_in_by_turns(versions, tmp_path / "class", *students)
        return mark_class(versions, files, roster)

    return mark


def test_the_command_and_the_sheet_hide_nobody_and_count_nobody_twice(tmp_path, capsys):
    lesson, files, roster = map(str, mixed_up_class(tmp_path))
    assert main(["mark", lesson, files, "--roster", roster]) == 0
    heading, *lines, summary = capsys.readouterr().out.splitlines()
    assert heading == "To look at"
    assert lines == [*map(": ".join, TO_LOOK_AT), "2027005 孙七: No file was marked."]
    assert summary.startswith("Students marked: 2.")
    marks, _questions, _answers, listed = sheets(tmp_path / "class-marks" / "marks.xlsx")
    assert listed[1:] == TO_LOOK_AT
    assert [row[:3] for row in marks[1:]] == [
        ["71", "Ann Lee", 10],
        ["2027005", "赵六", 10],
        ["2027005", "孙七", ""],
    ]


@pytest.mark.parametrize(
    ("typed", "listed"),
    [
        ("ann  LEE", "Ann Lee"),
        ("AnnLee", "Lee, Ann"),
        ("Lee Mary Ann", "Ann Mary Lee"),
        ("Xiao Ming Wang", "WANG Xiaoming"),
        ("李\u3000华", "李华"),
        ("华 李", "李华"),
        ("李华", ""),
    ],
)
def test_case_spacing_and_word_order_make_no_other_name(typed, listed, marked):
    marks = marked(("71", typed), roster={"0071": listed})
    assert (len(marks.students), marks.listed, marks.missing) == (1, (), {})


@pytest.mark.parametrize(("typed", "listed"), [("Amy Lee", "May Lee"), ("王小明", "王明小")])
def test_the_same_letters_can_make_another_name(typed, listed, marked):
    marks = marked(("71", typed), roster={"0071": listed})
    assert [what for what, _cause in marks.listed] == ["0.answers"]
    assert marks.missing == {"0071": listed}


def test_a_student_counts_once_without_a_class_list_too(marked):
    marks = marked(("71", "Ann Lee"), ("0071", "ann lee"), ("0071", "Lee Ann"))
    assert [each.file for each in marks.students] == ["2.answers"]
    assert [what for what, _cause in marks.listed] == ["0.answers", "1.answers"]


def test_the_owner_of_a_number_that_another_typed_is_not_missing(marked):
    marks = marked(("005", "孙七"), ("5", "赵六"), roster={"5": "孙七", "6": "赵六"})
    assert [(what, str(cause)) for what, cause in marks.listed] == [
        ("0.answers", "It is marked, but another name has the number 005 too."),
        ("1.answers", "It is marked, but another name has the number 5 too."),
        ("1.answers", "It is marked as 赵六, but the class list gives 5 to 孙七."),
    ]
    assert marks.missing == {"6": "赵六"}
