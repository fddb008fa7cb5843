"""`pukeko report WORKSPACE OUT`"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from algorithms.core.languages import LANGUAGES, use_language
from algorithms.core.messages import Message, PukekoError, _
from workbench.commands.reading_flags import CommandParser
from workbench.drawing.documents.writing import FORMATS, document_suffix


def main(arguments: Sequence[str]) -> int:
    parser = CommandParser("report", _("Write the lab report of a workspace."))
    add = parser.add_argument
    add("workspace", metavar="WORKSPACE", type=Path)
    add("target", metavar="OUT", help=", ".join(FORMATS))
    add("--ticked", action="store_true", help=_("only the results that are ticked in the window"))
    add("--template", metavar="FILE", help=_("a .docx that gives the styles and the cover"))
    add("--language", choices=list(LANGUAGES))
    add("--title", metavar="TEXT")
    add("--name", dest="author", metavar="TEXT")
    add("--number", metavar="TEXT")
    add("--class", dest="class_name", metavar="TEXT")
    for flag, field, purpose in (
        ("--all-views", "with_every_view", _("every picture and table of each result")),
        ("--output", "with_output", _("Weka’s text of each result")),
        ("--working", "with_working", _("the working of each result")),
    ):
        add(flag, dest=field, action="store_true", default=None, help=purpose)
    given = parser.parse_intermixed_args(arguments)
    is_word = document_suffix(given.target) == ".docx"

    from workbench.widgets.report_file import write_report
    from workbench.workspace.report import FACTS, OPTIONS, report_of
    from workbench.workspace.saving import load_workspace

    chosen = {name: vars(given).get(name) for name in (*FACTS, *OPTIONS)}
    if given.template:
        from workbench.drawing.documents.word_template import read_template

        if not is_word:
            raise PukekoError(Message("Only a Word report (.docx) can follow a template."))
        chosen["template"] = read_template(given.template)
        if Path(given.target).exists() and Path(given.target).samefile(given.template):
            raise PukekoError(Message("Give the report another name than the template’s."))
    report = report_of(load_workspace(given.workspace)[0], all_results=not given.ticked)
    if not report.sections and not report.table:
        raise PukekoError(Message("The workspace has no data and no results to report."))
    if given.language:
        use_language(given.language)
    changes = {name: value for name, value in chosen.items() if value is not None}
    write_report(replace(report, **changes), given.target)
    return 0
