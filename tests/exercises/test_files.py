"""The lesson's file, the assignment, and marking what a class hands in."""

import json
import os
import re
import zipfile
from dataclasses import replace

import pytest

from algorithms import Ask, Exercise, HandIn, PukekoError, Versions, load_roster, mark_class
from algorithms.core.languages import CHINESE, ENGLISH, use_language
from algorithms.exercises.hand_in import load_hand_in
from tests.exercises.setting import ID3, as_printed, lesson_problem, sheets, written
from workbench.cli.main import main
from workbench.exercises.given import given_blocks
from workbench.exercises.lesson_files import lesson_of, open_exercise, save_assignment, save_lesson
from workbench.workspace.lessons import read_lesson, shipped_lessons


@pytest.fixture
def lesson(tmp_path):
    return written(tmp_path)


@pytest.fixture
def versions(lesson):
    return open_exercise(lesson)[1]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "week 3").mkdir()
    return tmp_path / "week 3"


def handed_in(versions, number, name="张三", answers=None):
    version = versions.of(number)
    return HandIn.of(versions, version, name, version.key() if answers is None else answers)


def test_an_exercise_is_read_from_the_lesson(lesson, versions):
    assert versions.exercise.question == "Find the root.\n\n- Use base 2.\n- Give three decimals."
    assert [question.marks for question in versions.original.questions] == [2, 3, 2, 3]
    use_language(CHINESE)
    try:
        assert read_lesson(lesson).exercise.question == "求根结点。"
    finally:
        use_language(ENGLISH)


@pytest.mark.parametrize("stem", ["id3", "bayes", "em", "apriori"])
def test_an_exercise_made_from_a_working_is_saved_whole(stem, tmp_path):
    problem = lesson_problem(stem)
    exercise = Exercise('One "two".\n\n1. \\three\n2. 四 """', (Ask(2, marks=(1.5,)),), seed=3)
    if stem == "bayes":
        exercise = replace(exercise, asks=(Ask("likelihoods 1", marks=(1, 2)),))
    save_lesson(lesson_of(problem, exercise, "第一周"), tmp_path / "new.toml")
    lesson, versions = open_exercise(tmp_path / "new.toml")
    assert (lesson.title, lesson.exercise) == ("第一周", exercise)
    assert versions.of(9).key() == Versions(problem, exercise).of(9).key()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("marks = 2", 'marks = "two"', "marks has the wrong kind"),
        ("marks = 2", "marks = -1", "from 0 to 1000"),
        ("marks = 2", "marks = nan", "from 0 to 1000"),
        ("marks = 2", "mark = 2", "no setting mark. Try marks"),
        ('step = "impurity 1"', "", "needs a step"),
        ("[exercise]", "[exercise]\nversion = true", "Try versions"),
        ("[exercise]", "[exercise]\nseed = 1.5", "seed has the wrong kind"),
    ],
)
def test_a_fault_in_the_exercise_is_named(old, new, cause, tmp_path):
    with pytest.raises(PukekoError, match=f"roots.toml is not a lesson: .*{cause}"):
        read_lesson(written(tmp_path, ID3.replace(old, new)))


def test_the_assignment_holds_no_answer_and_gives_the_teachers_versions(lesson, versions, folder):
    assert main(["exercise", str(lesson), "--hand-out", str(folder / "out.toml")]) == 0
    text = (folder / "out.toml").read_text(encoding="utf-8")
    assert not re.search(r"0\.\d|root is|根结点是", text)
    assert "求根结点。" in text
    words, students = open_exercise(folder / "out.toml")
    assert words.assignment
    assert handed_in(students, "0042").table == handed_in(versions, "0042").table
    assert (students.name, students.original.marks) == (versions.name, 10)
    with pytest.raises(PukekoError, match="a name of its own"):
        save_assignment(lesson, lesson)


@pytest.mark.parametrize("path", shipped_lessons(), ids=lambda path: path.stem)
def test_every_lesson_can_be_handed_out(path, tmp_path):
    save_assignment(path, tmp_path / "out.toml")
    assert read_lesson(tmp_path / "out.toml").exercise.asks


def test_the_command_lists_what_can_be_asked(lesson, capsys):
    assert main(["exercise", str(lesson)]) == 0
    assert re.search(r"split 1: Split the rows on T1.\n +left +Cond", capsys.readouterr().out)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_handed_in_file_is_small_and_survives_notepad(encoding, versions, tmp_path):
    path, hand_in = tmp_path / "a.answers", handed_in(versions, "7")
    hand_in.save(path)
    assert path.stat().st_size < 1000
    path.write_bytes(path.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding))
    assert load_hand_in(path) == hand_in


def test_three_students_get_the_marks_worked_out_by_hand(lesson, versions, folder, capsys):
    handed_in(versions, "001").save(folder / "a.answers")
    key = versions.of("002").key()
    wrong = float(key["impurity 1/impurity"]) + 0.3
    gains = {f"split {i}/gain": f"{wrong - float(key[f'split {i}/left']):.4f}" for i in (1, 2)}
    slipped = key | gains | {"impurity 1/impurity": f"{wrong:.4f}"}
    handed_in(versions, "002", "=1+1 <script>", slipped).save(folder / "b.answers")
    half = dict(list(versions.of("003").key().items())[:3])
    handed_in(versions, "003", "../CON", half).save(folder / "c.answers")
    assert main(["mark", str(lesson), str(folder)]) == 0
    assert "Students marked: 3. Mean: 7.67 of 10." in capsys.readouterr().out
    out = folder.with_name("week 3-marks")
    marks, questions, _answers, _listed = sheets(out / "marks.xlsx")
    assert marks[1:] == [
        ["001", "张三", 10, 2, 3, 2, 3, "a.answers"],
        ["002", "=1+1 <script>", 8, 0, 3, 2, 3, "b.answers"],
        ["003", "../CON", 5, 2, 3, 0, 0, "c.answers"],
    ]
    assert [row[2:4] for row in questions[1:]] == [[1, 0], [0, 0], [0, 1], [0, 1]]
    assert (out / "mistakes.png").read_bytes().startswith(b"\x89PNG")
    pages = sorted((out / "feedback").iterdir())
    assert [page.name for page in pages] == [
        "001-张三.html",
        "002-_1_1_script_.html",
        "003-_CON.html",
    ]
    page = pages[1].read_text(encoding="utf-8")
    assert "<script>" not in page and "<b>" not in page.partition("</h1>")[0]
    assert page.count("This follows rightly") == 2
    assert "<li>Use base 2.</li>" in page
    assert main(["mark", str(lesson), str(folder), "--out", str(out)]) == 1
    assert "already holds marks" in capsys.readouterr().err


def test_faulty_files_are_listed_and_stop_nothing(versions, folder):
    good = handed_in(versions, "1")
    good.save(folder / "good.answers")
    replace(good, saved=good.saved - 9, answers={}).save(folder / "earlier.answers")
    replace(good, number="2").save(folder / "copied.answers")
    replace(good, number="3", exercise="x").save(folder / "last week.answers")
    handed_in(versions, "4", answers={}).save(folder / "claims.txt")
    text = (folder / "claims.txt").read_text(encoding="utf-8")
    files = {
        "claims.txt": json.dumps(json.loads(text) | {"marks": 10}),
        "cut.answers": text[:90],
        "deep.answers": '{"format": "pukeko-answers", "answers": ' + "[" * 50_000,
        "empty.answers": "",
        "huge.answers": text + " " * 300_000,
        "newer.answers": text.replace('"version": 1', '"version": 2'),
        "photo.jpg": "JFIF",
        "typed.answers": text.replace("{}", '{"a": 1}'),
        "broken.zip": "PK",
        "Thumbs.db": "",
    }
    for name, content in files.items():
        (folder / name).write_text(content, encoding="utf-8")
    marks = mark_class(versions, folder, {"01": "张三", "5": "李四"})
    assert [(each.file, each.marked.marks) for each in marks.students] == [
        ("good.answers", 10),
        ("claims.txt", 0),
    ]
    causes = {
        "broken.zip": "damaged",
        "claims.txt": "not on the class list",
        "copied.answers": "not this number’s",
        "cut.answers": "damaged",
        "deep.answers": "damaged",
        "earlier.answers": "repeated. good.answers",
        "empty.answers": "damaged",
        "huge.answers": "limit of 0.2 MB",
        "last week.answers": "another exercise",
        "newer.answers": "newer Pukeko",
        "photo.jpg": "not a file of answers",
        "typed.answers": "damaged",
    }
    assert [what for what, _cause in marks.listed] == list(causes)
    assert all(causes[what] in str(cause) for what, cause in marks.listed)
    assert marks.missing == {"5": "李四"}


def test_archives_inside_an_archive_with_names_in_gbk(versions, tmp_path):
    handed_in(versions, "1").save(tmp_path / "a")
    with zipfile.ZipFile(tmp_path / "inner.zip", "w") as inner:
        inner.write(tmp_path / "a", "a.answers")
    with zipfile.ZipFile(tmp_path / "class.zip", "w", zipfile.ZIP_DEFLATED) as outer:
        outer.write(tmp_path / "inner.zip", "QQQQ.zip")
        outer.writestr("__MACOSX/._a.answers", "x")
        outer.writestr("big.zip", bytes(20_000_001))
    content = (tmp_path / "class.zip").read_bytes()
    (tmp_path / "class.zip").write_bytes(content.replace(b"QQQQ", "张三".encode("gbk")))
    marks = mark_class(versions, tmp_path / "class.zip")
    assert [each.file for each in marks.students] == ["class.zip/张三.zip/a.answers"]
    assert [str(cause) for _what, cause in marks.listed] == [
        "It holds more than the limit of 20 MB."
    ]


def test_a_class_list_keeps_long_numbers_and_leading_zeros(tmp_path):
    path = tmp_path / "名单.csv"
    path.write_text("序号,学号,姓名\n1,0042,张三\n2,202701040000000001,李四\n", encoding="gbk")
    assert load_roster(path) == {"0042": "张三", "202701040000000001": "李四"}
    path.write_text("Phone number,Class name,Student no.,Name\n555,A,7,Li\n556,A,8,\n557,A,,Wu\n")
    assert load_roster(path) == {"7": "Li", "8": ""}


def test_a_page_shows_baskets_as_lists_of_items():
    _method, table = given_blocks(as_printed("support"))
    assert [list(row) for row in table.rows][:2] == [["1", "A, B, C"], ["2", "A, C"]]


def test_a_folder_that_cannot_be_read_is_listed(versions, folder, monkeypatch):
    def scandir(path, listing=os.scandir):
        if str(path).endswith("late"):
            raise PermissionError(13, "Permission denied", path)
        return listing(path)

    (folder / "late").mkdir()
    monkeypatch.setattr(os, "scandir", scandir)
    assert mark_class(versions, folder).listed == (("late", "Permission denied"),)
