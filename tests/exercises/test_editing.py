"""From a working or a file to an exercise that can be edited, and back to a file."""

from dataclasses import replace

import pytest

from algorithms import PukekoError, load
from algorithms.evaluation.modes import ClassesToClusters, SuppliedSet
from algorithms.filters.base import applied
from algorithms.filters.history import prepare
from algorithms.runs.requests import request_for
from algorithms.schemes.command_line import parse_scheme
from tests.exercises.setting import written
from workbench.exercises import editing
from workbench.exercises.editing import draft_of_lesson, draft_of_working, save_draft, version_of
from workbench.exercises.lesson_files import open_exercise
from workbench.workspace.lessons import shipped_lessons


def result_of(line, data, **settings):
    return request_for(parse_scheme(line), data, **settings).run()


def saved(draft, path, **changes):
    save_draft(draft, draft.title, replace(draft.exercise, **changes), path)
    return open_exercise(path)[1]


@pytest.mark.parametrize("path", shipped_lessons(), ids=lambda path: path.stem)
def test_a_lesson_that_is_edited_and_saved_sets_the_same_exercise(path, tmp_path):
    draft, before = draft_of_lesson(path), open_exercise(path)[1]
    after = saved(draft, tmp_path / "mine.toml")
    assert (after.name, after.exercise.question) == (before.name, before.exercise.question)
    assert after.of("7").key() == version_of(draft.problem, draft.exercise, "7").key()


def test_rows_to_predict_go_through_the_filters_of_the_working(tmp_path):
    (tmp_path / "train.csv").write_text("x,kind\n10,a\n12,a\n26,b\n30,b\n")
    (tmp_path / "test.csv").write_text("x,kind\n15,a\n")
    data, history = prepare(load(tmp_path / "train.csv"), [parse_scheme("Normalize")])
    mode = SuppliedSet(load(tmp_path / "test.csv"), False)
    draft = draft_of_working(result_of("IBk", data, history=history, mode=mode))
    problem = saved(draft, tmp_path / "near.toml", versions=False).problem
    assert problem.test.columns[0].tolist() == [0.25]  # (15 − 10) / (30 − 10)


def test_the_class_that_clusters_are_compared_with_is_left_out():
    result = result_of("SimpleKMeans", load("iris"), mode=ClassesToClusters(4))
    draft = draft_of_working(result)
    assert draft.problem.ignored == (4,)
    assert len(version_of(draft.problem, draft.exercise, "1").problem.data) == 12


def test_a_filters_working_makes_an_exercise_unless_its_table_is_too_large(monkeypatch):
    step = applied(parse_scheme("Normalize"), load("weather.numeric"))
    assert draft_of_working(step).exercise.asks
    monkeypatch.setattr(editing, "MAX_CELLS", 69)
    with pytest.raises(PukekoError, match="69 cells at most"):
        draft_of_working(step)


def test_a_table_beside_the_lesson_moves_into_it(tmp_path):
    (tmp_path / "sky.csv").write_text("sky,play\nrain,no\nrain,no\nsun,yes\nsun,no\n")
    lesson = written(tmp_path, 'data = "sky.csv"\nscheme = "Id3"')
    (tmp_path / "elsewhere").mkdir()
    after = saved(draft_of_lesson(lesson), tmp_path / "elsewhere" / "sky.toml")
    assert after.name == open_exercise(lesson)[1].name


def test_an_emptied_question_does_not_let_the_lessons_text_through(tmp_path):
    with pytest.raises(PukekoError, match="Write a question"):
        saved(draft_of_lesson(written(tmp_path)), tmp_path / "bare.toml", question="")
