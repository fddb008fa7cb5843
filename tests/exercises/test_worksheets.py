"""`pukeko worksheet`: sheets, keys and Moodle XML."""

import html
import re
from xml.etree import ElementTree

import docx
import pytest

from algorithms import Ask, Exercise, Problem, Versions, load, parse_scheme
from tests.exercises.setting import ID3, written
from workbench.cli.main import main
from workbench.drawing.documents.blocks import Tabular
from workbench.exercises.given import given_blocks
from workbench.exercises.lesson_files import open_exercise, save_assignment
from workbench.exercises.sheets import SetExercise, sheet
from workbench.workspace.lessons import shipped_lessons

# From Moodle's manual, "Embedded Answers (Cloze) question type".
GAP = re.compile(r"\{(\d+):(NUMERICAL|SHORTANSWER):((?:\\.|[^}])+)\}")
NUMERICAL = re.compile(r"=(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?):(\d+(?:\.\d+)?(?:e[-+]?\d+)?)")


def worksheet(*arguments):
    return main(["worksheet", *map(str, arguments)])


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("path", shipped_lessons(), ids=lambda path: path.stem)
def test_every_lesson_has_a_sheet_and_a_key_with_its_answers(path, tmp_path):
    assert worksheet(path.stem, "--format", "html", "--out", tmp_path) == 0
    assert names_in(tmp_path) == ["key-1.html", "sheet-1.html"]
    key = html.unescape((tmp_path / "key-1.html").read_text("utf-8"))
    assert all(f">{answer}<" in key for answer in open_exercise(path)[1].of(1).key().values())


def test_two_exercises_make_one_paper_in_word_for_each_student_of_a_list(tmp_path):
    (tmp_path / "class.csv").write_text("学号,姓名\n0071,李华\n0072,=Mickey\n", "utf-8")
    lesson, out = written(tmp_path), tmp_path / "out"
    assert worksheet(lesson, "k-means", "--roster", tmp_path / "class.csv", "--out", out) == 0

    assert names_in(out) == [f"{kind}-007{n}.docx" for kind in ("key", "sheet") for n in (1, 2)]
    word = docx.Document(out / "sheet-0071.docx")
    text = "\n".join(each.text for each in word.paragraphs)
    assert all(words in text for words in ("李华", "Roots <b>", "Use base 2.", "Question 5"))
    data = open_exercise(lesson)[1].of("0071").problem.data
    labels = [row.cells[1].text for row in word.tables[0].rows[1:]]
    assert labels == [data.attributes[0].text(value) for value in data.columns[0]]


def test_earlier_sheets_are_replaced_only_on_request(tmp_path, capsys):
    arguments = ["id3", "--versions", 3, "--together", "--format", "pdf", "--out", tmp_path]
    assert worksheet(*arguments) == 0
    assert names_in(tmp_path) == ["keys.pdf", "sheets.pdf"]
    (tmp_path / "keys.pdf").write_text("edited")
    assert worksheet(*arguments) == 1 and "already there" in capsys.readouterr().err
    assert (tmp_path / "keys.pdf").read_text() == "edited"
    assert worksheet(*arguments, "--replace") == 0
    assert (tmp_path / "keys.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("count", [0, 10**12])
def test_an_impossible_number_of_versions_is_refused(count, tmp_path, capsys):
    assert worksheet("id3", "--versions", count, "--out", tmp_path / "out") == 1
    assert "versions" in capsys.readouterr().err and not names_in(tmp_path)


def test_the_moodle_file_has_a_cloze_question_for_each_version_in_the_documented_form(tmp_path):
    text = ID3.replace("Find the root.", "Find {1:SHORTANSWER:=x} & <i>.").replace(
        "[2, 1]", "[0.5, 0]"
    )
    text = text.replace(
        '"Remove -R 2"', """"Remove -R 2", 'RenameAttribute -find T -replace a}*~T'"""
    )
    lesson = written(tmp_path, text)
    assert worksheet(lesson, "--versions", 4, "--format", "moodle", "--out", tmp_path / "out") == 0

    quiz = ElementTree.parse(tmp_path / "out" / "moodle.xml").getroot()
    assert quiz.tag == "quiz" and [each.get("type") for each in quiz] == [
        "category",
        *["cloze"] * 4,
    ]
    assert quiz[0].findtext("category/text") == "$course$/Pukeko/1. Roots <b>"
    versions = open_exercise(lesson)[1]
    for number, question in enumerate(quiz[1:], 1):
        assert (
            question.findtext("name/text") and question.find("questiontext").get("format") == "html"
        )
        body = question.findtext("questiontext/text")
        gaps, parts = GAP.findall(body), [p for p in versions.of(number).found.parts if p.marks]
        assert not set(GAP.sub("", body)) & set("{}") and "<i>" not in body
        for (weight, kind, answer), part in zip(gaps, parts, strict=True):
            assert int(weight) == 2 * part.marks
            if kind == "NUMERICAL":
                value, slack = map(float, NUMERICAL.fullmatch(answer).groups())
                assert abs(float(f"{part.figure.value:.3g}") - value) <= slack <= 0.05 * value
            else:
                assert "~" not in answer and not re.search(r"(?<!\\)\*", answer)
                assert html.unescape(answer).replace(r"\*", "*") == f"={part.answer}"


def test_the_students_file_gives_no_key_and_no_marks(tmp_path, capsys):
    save_assignment(written(tmp_path), path := tmp_path / "week3.toml")
    assert worksheet(path, "--out", tmp_path / "out") == 1
    assert main(["mark", str(path), str(tmp_path), "--out", str(tmp_path / "out")]) == 1
    assert capsys.readouterr().err.count("students’ file") == 2
    assert not (tmp_path / "out").exists()


def test_the_class_of_a_row_to_predict_is_shown_only_with_a_question_on_the_scores():
    data = load("weather.nominal").with_class("windy")
    problem = Problem(parse_scheme("NaiveBayes"), data, data.take([0, 1]))
    for step, is_shown in (("posteriors 1", False), ("accuracy 1", True)):
        version = Versions(problem, Exercise(asks=(Ask(step),), versions=False)).of(1)
        words, *others = given_blocks(version)
        rows = [each for each in others if isinstance(each, Tabular)][1]
        assert "windy" in words.text and ("windy" in rows.headers) == is_shown


@pytest.mark.parametrize(
    ("scheme", "said", "unsaid"),
    [
        ("NaiveBayes", ["are the priors. Add 1 to every count"], ["Accuracy"]),
        ("TextbookBayes", [], ["to every count"]),
        ("HierarchicalClusterer -L COMPLETE", ["EuclideanDistance", "scaled", "Complete"], []),
        ("ManhattanDistance -D", ["ManhattanDistance"], ["scaled"]),
    ],
)
def test_a_sheet_states_the_conventions_that_its_answers_depend_on(scheme, said, unsaid):
    data = load("weather.numeric")
    problem = Problem(parse_scheme(scheme), data, data.take([0]) if "Bayes" in scheme else None)
    version = Versions(problem, Exercise(versions=False)).of(1)
    text = str(sheet("", [SetExercise("", "", version)]).blocks)
    assert [words for words in (*said, *unsaid) if words in text] == said


def test_a_lesson_of_the_course_is_handed_out_by_its_name(tmp_path):
    assert main(["exercise", "id3", "--hand-out", str(tmp_path / "out.toml")]) == 0
    assert open_exercise(tmp_path / "out.toml")[0].assignment


@pytest.mark.parametrize(
    ("scheme", "table"),
    [("Prism", "contact-lenses"), ("Discretize", "iris"), ("SupervisedDiscretize", "iris")],
)
def test_no_task_tells_an_earlier_answer(scheme, table):
    data = load(table)
    problem = Problem(parse_scheme(scheme), data.with_class(data.names[-1]))
    version = Versions(problem, Exercise(versions=False)).of(1)
    tasks = " ".join(str(question.task) for question in version.questions)
    assert not [answer for answer in version.key().values() if len(answer) > 3 and answer in tasks]


def test_a_long_table_is_on_the_sheet_whole(tmp_path):
    lesson = written(tmp_path, 'data = "vote"\nscheme = "OneR"\n[exercise]\nversions = false')
    assert worksheet(lesson, "--format", "html", "--out", tmp_path / "out") == 0
    assert ">435</td>" in (tmp_path / "out" / "sheet-1.html").read_text("utf-8")
