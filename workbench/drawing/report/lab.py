"""A lab report: aim, data, steps, results and conclusion, with the student's words in each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from algorithms.core import progress
from algorithms.core.formats import abbreviated
from algorithms.core.messages import Message, Translatable, _
from algorithms.runs.base import Result
from algorithms.views.base import View
from workbench.drawing.documents.blocks import (
    Block,
    Document,
    Field,
    Heading,
    Paragraph,
    Tabular,
    prose,
)
from workbench.drawing.labels import one_line
from workbench.drawing.report.chapters import CHAPTERS, RESULTS
from workbench.drawing.report.method import DataUsed, data_blocks, first_uses, steps_blocks
from workbench.drawing.report.results import (
    overview_blocks,
    result_name,
    result_title,
    views_blocks,
    working_blocks,
)
from workbench.drawing.report.views import ADDED, text_block, view_blocks

_TITLE = Message("Lab report")
_MAX_NAMED = 8


@dataclass(frozen=True, eq=False)
class Section:
    """One result in a report, with the writer's note on it."""

    result: Result
    note: str = ""
    source: str = ""  # the file's name, never its folder


@dataclass(frozen=True, eq=False)
class Exhibit:
    """A picture or a table on its own, with the writer's note on it."""

    content: View | Sequence[Block]
    note: str = ""
    chapter: str = RESULTS  # or "aim", "data", "steps" or "conclusion"


@dataclass(frozen=True, eq=False, kw_only=True)
class Report:
    """What `write_report` writes. The `with_` fields choose the parts of each section."""

    sections: Sequence[Section | Exhibit]
    title: Translatable = _TITLE
    author: str = ""
    number: str = ""
    class_name: str = ""
    # The writer's own words: under the title, and in each chapter.
    notes: str = ""
    aim: str = ""
    data: str = ""
    steps: str = ""
    results: str = ""
    conclusion: str = ""
    with_data: bool = True
    with_pictures: bool = True
    with_every_view: bool = False
    with_output: bool = False
    with_working: bool = False
    table: DataUsed | None = None  # described where no section is a result
    template: bytes | None = None  # from `read_template`

    def document(self) -> Document:
        facts = (
            Field(_("Student name"), one_line(self.author), "name"),
            Field(_("Student number"), one_line(self.number), "number"),
            Field(_("Class or group"), one_line(self.class_name), "class"),
            Field(_("Date"), str(date.today()), "date"),
        )
        return Document(one_line(self.title), list(_blocks(self)), facts)


def _blocks(report: Report) -> Iterator[Block]:
    sections = [each for each in report.sections if isinstance(each, Section)]
    requests = [(each.source, each.result.request) for each in sections]
    uses = [DataUsed(name, run.data, run.history, run) for name, run in requests]
    if report.table and not uses:
        uses = [report.table]
    given = {
        "aim": [] if report.aim.strip() else _aim(sections, uses),
        "data": data_blocks(uses, in_full=report.with_data),
        "steps": steps_blocks(uses),
        "conclusion": _summary(sections),
    }
    yield from prose(report.notes)
    for chapter, heading in CHAPTERS.items():
        yield Heading(_(heading))
        yield from prose(getattr(report, chapter))
        yield from given.get(chapter, ())
        for place, part in enumerate(report.sections):
            if isinstance(part, Section) and chapter == RESULTS:
                progress.report(Message("Writing the report"), place / len(report.sections))
                yield from _section(part, sections.index(part) + 1, report)
            elif isinstance(part, Exhibit) and part.chapter == chapter:
                content = part.content
                yield from view_blocks(content, ADDED) if isinstance(content, View) else content
                yield from prose(part.note)


def _aim(sections: Sequence[Section], uses: Sequence[DataUsed]) -> list[Block]:
    """Stands in until the student writes one."""
    data = abbreviated((use.title for use in first_uses(uses)), _MAX_NAMED, _(", "))
    titles = dict.fromkeys(result_title(each.result) for each in sections)
    if schemes := abbreviated(titles, _MAX_NAMED, _(", ")):
        return [Paragraph(_("To analyse {data} with {schemes}.", data=data, schemes=schemes))]
    return [Paragraph(_("To describe {data}.", data=data))] if data else []


def _number(section: int) -> str:
    return f"{list(CHAPTERS).index(RESULTS) + 1}.{section}"


def _section(section: Section, number: int, report: Report) -> Iterator[Block]:
    result = section.result
    words = _("{name}: {title}", name=result_title(result), title=one_line(result.headline))
    yield Heading(f"{_number(number)} {words}", 2)
    yield from overview_blocks(result)
    if report.with_pictures:
        yield from views_blocks(result, every=report.with_every_view)
    yield from prose(section.note)
    # A result whose model could not be read has only its text.
    if report.with_output or (report.with_pictures and not result.views):
        yield Heading(_("Output"), 3)
        yield text_block(result.text)
    if report.with_working:
        yield from working_blocks(result)


def _summary(sections: Sequence[Section]) -> list[Block]:
    rows = [
        (
            _number(number),
            result_name(each.result),
            each.source or one_line(each.result.request.data_name, 40),
            one_line(each.result.headline),
        )
        for number, each in enumerate(sections, 1)
    ]
    headers = ("", _("Scheme"), _("Data"), _("Result"))
    return [Tabular(headers, rows, _("The results in brief"))] if rows else []
