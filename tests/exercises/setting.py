"""Exercises for the tests."""

from dataclasses import replace
from functools import cache

from python_calamine import CalamineWorkbook

from algorithms import Exercise, Problem, Versions, load, parse_scheme
from workbench.exercises.lesson_files import problem_of
from workbench.workspace.lessons import prepare_lesson, shipped_lessons

ID3 = """
title = "Roots <b>"
text = "The root is T1, with a gain of 0.2467."
data = "split-choice"
filters = ["Remove -R 2"]
scheme = "Id3"

[exercise]
question = '''
Find the root.

- Use base 2.
- Give three decimals.
'''

[[exercise.ask]]
step = "impurity 1"
marks = 2

[[exercise.ask]]
step = "split 1"
figures = ["left", "gain"]
marks = [2, 1]

[[exercise.ask]]
step = 3

[[exercise.ask]]
step = "choice 1"
marks = 3

[zh]
text = "根结点是 T1。"
question = "求根结点。"
"""


def lesson_path(stem):
    return next(path for path in shipped_lessons() if path.stem.partition("-")[2] == stem)


@cache
def lesson_problem(stem):
    return problem_of(prepare_lesson(lesson_path(stem)))


def as_printed(stem, *asks, **changes):
    """The course's own table, with no variation."""
    problem = replace(lesson_problem(stem), **changes)
    return Versions(problem, Exercise(asks=asks, versions=False)).of(1)


def sheets(path):
    book = CalamineWorkbook.from_path(path)
    return [
        book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    ]


def written(folder, text=ID3, name="roots.toml"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def typed_table(folder, text):
    return load(written(folder, text.replace(" ", "\n"), "table.csv"))


def set_on(data, scheme, *asks, test=None):
    problem = Problem(parse_scheme(scheme), data, test)
    return Versions(problem, Exercise(asks=asks, versions=False)).of(1)
