"""Class lists as people save them."""

import pytest
import xlsxwriter

from algorithms import PukekoError, load_roster
from tests.exercises.setting import written
from workbench.cli.main import main


def saved(folder, text, suffix=".csv"):
    """In a workbook, a cell of digits is a number unless it begins with 0."""
    if suffix == ".csv":
        return written(folder, text, "class.csv")
    with xlsxwriter.Workbook(folder / "class.xlsx") as book:
        sheet = book.add_worksheet()
        for row, line in enumerate(text.splitlines()):
            cells = [int(x) if x.isdigit() and x[0] != "0" else x for x in line.split(",")]
            sheet.write_row(row, 0, cells)
    return folder / "class.xlsx"


either_format = pytest.mark.parametrize("suffix", [".csv", ".xlsx"])


@either_format
@pytest.mark.parametrize(
    "headings",
    [
        "序号,学\u3000号,姓\u3000名",
        "序号,学号,姓  名",
        "序号,学号（必填）,姓名/Name",
        "导师姓名,学号,学生姓名",
        "ID,ID number,Full name",
        "Username,Student’s No.,Preferred name",
    ],
)
def test_headings_as_people_type_them(headings, suffix, tmp_path):
    path = saved(tmp_path, f"{headings}\n1,2027042,李华\n2,0071,Ann Lee\n", suffix)
    assert load_roster(path) == {"2027042": "李华", "0071": "Ann Lee"}


@pytest.mark.parametrize(
    "headings",
    [
        "First name,Last name,ID number,Email address",
        "Given name,Family name,Student ID,Username",
        "Name,Surname,Number,Group",
        "名,姓,学号,邮箱",
    ],
)
def test_a_name_in_two_columns_is_joined(headings, tmp_path):
    rows = "Ann,Lee,0071,a\n华,李,72,b\nNa,Li,73,c\nLi,Li,74,d\n,Sukarno,75,e\nNan,Wu,76,f\n"
    names = list(load_roster(saved(tmp_path, f"{headings}\n{rows}")).values())
    assert names == ["Ann Lee", "李华", "Na Li", "Li Li", "Sukarno", "Nan Wu"]


def test_a_whole_name_does_not_get_its_surname_again(tmp_path):
    path = saved(tmp_path, "Number,Name,Surname\n1,Ann Lee,Lee\n2,Li Bo,Li\n")
    assert load_roster(path) == {"1": "Ann Lee", "2": "Li Bo"}


def test_the_name_of_a_course_is_no_students_name(tmp_path):
    path = saved(tmp_path, "Number,Course name,教师姓名\n1,Mining,王\n2,Mining,王\n")
    assert load_roster(path) == {"1": "", "2": ""}


@either_format
@pytest.mark.parametrize(
    "text",
    [
        "序号,学号,姓名,序号,学号,姓名\n1,{0},甲,3,{2},丙\n2,{1},乙,,,\n",
        "姓名,学号,,姓 名,学 号\n甲,{0},,丙,{2}\n乙,{1},,,\n",
        "学号,姓名,学号,姓名,学号,姓名\n{0},甲,{1},乙,{2},丙\n",
    ],
)
def test_blocks_side_by_side_are_all_read(text, suffix, tmp_path):
    numbers = ["202701010001", "202701010002", "202701010003"]
    roster = load_roster(saved(tmp_path, text.format(*numbers), suffix))
    assert list(roster.items()) == list(zip(numbers, "甲乙丙", strict=True))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("学号,姓名\n2.02701E+11,甲\n2.02701E+11,乙\n2.02702E+11,丙\n", r"2.02701E\+11, .* Excel"),
        ("学号\n2027001\n2E+11\n", r"2E\+11, .* Excel"),
        ("Number;Name\n2,02701E+11;Ann\n2,02702E+11;Bo\n", r"2,02701E\+11, .* Excel"),
        ("学号,姓名\n1001,甲\n1001,乙\n1002,丙\n", "1001 to both 甲 and 乙"),
        ("学号,姓名\n0071,甲\n71,\n71,乙\n", "71 to both 甲 and 乙"),
        ("学号,姓名,学号,姓名\n1,甲,3,丙\n2,乙,1,丁\n", "1 to both 甲 and 丁"),
        ("First name,Last name,ID number\nAnn,Lee,\nBo,Li,\n", "no students with a number"),
    ],
)
def test_a_list_that_would_lose_students_is_refused(text, cause, tmp_path):
    with pytest.raises(PukekoError, match=cause):
        load_roster(saved(tmp_path, text))


def test_a_student_who_is_entered_twice_is_one_student(tmp_path):
    path = saved(tmp_path, "Number,Name\n0071,Ann Lee\n72,\n71,LEE Ann\n72,Bo Li\n")
    assert load_roster(path) == {"0071": "Ann Lee", "72": "Bo Li"}


def test_the_teacher_is_told_of_a_name_with_no_number(tmp_path, capsys):
    path = saved(tmp_path, "学号,姓名\n1,甲\n,乙\n3,丙\n")
    words = ["worksheet", written(tmp_path), "--roster", path, "--out", tmp_path / "out"]
    assert main([*map(str, words), "--format", "html"]) == 0
    assert "These have no number, and are left out: 乙." in capsys.readouterr().err
