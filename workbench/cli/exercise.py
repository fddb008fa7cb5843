"""`pukeko exercise LESSON`"""

from collections.abc import Sequence
from itertools import islice

from algorithms.core.messages import _
from algorithms.exercises.askable import askable_steps
from algorithms.exercises.questions import MAX_STEPS
from workbench.commands.reading_flags import CommandParser
from workbench.exercises.lesson_files import problem_of, save_assignment
from workbench.workspace.lessons import lesson_named, prepare_lesson


def main(arguments: Sequence[str]) -> int:
    parser = CommandParser("exercise", _("List what a lesson can ask, or write its assignment."))
    add = parser.add_argument
    add(
        "lesson",
        metavar="LESSON",
        type=lesson_named,
        help=_("a lesson file, or a name such as id3"),
    )
    add("--cells", action="store_true", help=_("list the cells of the working’s tables too"))
    add("--hand-out", metavar="FILE", help=_("write the assignment for the students"))
    given = parser.parse_intermixed_args(arguments)
    if given.hand_out:
        save_assignment(given.lesson, given.hand_out)
        return 0
    problem = problem_of(prepare_lesson(given.lesson))
    for each in islice(askable_steps(problem.steps()), MAX_STEPS):
        if figures := each.figures if given.cells else each.usual:
            print(f"{each.name}: {each.task}")
            for key, figure in figures.items():
                print(f"    {key:<16}{figure.name}")
    return 0
