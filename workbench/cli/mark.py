"""`pukeko mark LESSON FOLDER_OR_ZIP`"""

from collections.abc import Sequence
from statistics import fmean

from algorithms.core.formats import readable
from algorithms.core.messages import _
from workbench.commands.reading_flags import CommandParser
from workbench.workspace.lessons import lesson_named


def main(arguments: Sequence[str]) -> int:
    parser = CommandParser("mark", _("Mark the answers that a class handed in."))
    add = parser.add_argument
    add(
        "lesson",
        metavar="LESSON",
        type=lesson_named,
        help=_("a lesson file, or a name such as id3"),
    )
    add("source", metavar="FOLDER_OR_ZIP", help=_("the handed-in files"))
    add("--out", metavar="FOLDER", help=_("where to write; if not given, beside the files"))
    add("--roster", metavar="FILE", help=_("a class list, to find who handed nothing in"))
    add("--format", choices=("html", "docx", "pdf"), default="html", help=_("of the feedback"))
    given = parser.parse_intermixed_args(arguments)

    from workbench.exercises.marks_folder import mark_lesson

    folder, marks = mark_lesson(
        given.lesson, given.source, given.out, roster=given.roster, feedback=given.format
    )
    lines = [f"{what}: {cause}" for what, cause in marks.listed]
    lines += (f"{n} {name}: {_('No file was marked.')}" for n, name in marks.missing.items())
    if lines:
        print(_("To look at"))
    for line in lines:
        print("".join(sign if sign.isprintable() else " " for sign in line))
    scores = [student.marked.marks for student in marks.students]
    print(
        _(
            "Students marked: {count}. Mean: {mean} of {most}. Written to {folder}",
            count=len(scores),
            mean=readable(fmean(scores), 2) if scores else "–",
            most=float(marks.versions.original.marks),
            folder=folder,
        )
    )
    return 0 if scores else 1
