"""A class in which one student typed another's number, and one handed in twice."""

from dataclasses import replace

from algorithms import HandIn
from tests.exercises.setting import written
from workbench.exercises.lesson_files import open_exercise

TO_LOOK_AT = [
    ["0.answers", "It is marked as 赵六, but the class list gives 2027005 to 孙七."],
    ["1.answers", "It is repeated, under the number 0071. 2.answers, under 71, is marked instead."],
]


def hand_in_by_turns(versions, folder, *students):
    """Each is a number and a name. They get full marks, in files numbered from 0."""
    folder.mkdir(exist_ok=True)
    for turn, (number, name) in enumerate(students):
        version = versions.of(number)
        hand_in = HandIn.of(versions, version, name, version.key())
        replace(hand_in, saved=turn).save(folder / f"{turn}.answers")
    return folder


def mixed_up_class(folder):
    """The lesson, the handed-in files and the class list."""
    lesson = written(folder)
    students = ("2027005", "赵六"), ("0071", "Ann Lee"), ("71", "Ann Lee")
    files = hand_in_by_turns(open_exercise(lesson)[1], folder / "class", *students)
    return lesson, files, written(folder, "学号,姓名\n2027005,孙七\n0071,Ann Lee\n", "class.csv")
