"""`pukeko worksheet LESSON...`"""

from collections.abc import Sequence

from algorithms.core.messages import _
from workbench.commands.reading_flags import CommandParser
from workbench.exercises.worksheets import FORMATS, write_worksheets
from workbench.workspace.lessons import lesson_named


def main(arguments: Sequence[str]) -> int:
    parser = CommandParser("worksheet", _("Write a question sheet and a key for each version."))
    add = parser.add_argument
    add("lessons", metavar="LESSON", nargs="+", help=_("a lesson file, or a name such as id3"))
    add("--versions", metavar="N", type=int, default=1, help=_("how many, numbered from 1"))
    add("--roster", metavar="FILE", help=_("a class list, for a sheet with each student’s name"))
    add("--format", choices=FORMATS, default="docx")
    add("--out", metavar="FOLDER", default="worksheets", help=_("where to write"))
    add("--title", metavar="TEXT", default="", help=_("the paper’s title"))
    add("--together", action="store_true", help=_("one file of sheets, and one of keys"))
    add("--replace", action="store_true", help=_("write over earlier files"))
    given = vars(parser.parse_intermixed_args(arguments))
    files = write_worksheets(list(map(lesson_named, given.pop("lessons"))), **given)
    print(_("Files written to {folder}: {count}", folder=given["out"], count=len(files)))
    return 0
