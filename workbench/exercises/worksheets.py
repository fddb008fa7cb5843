"""Writing each version's sheet and key into a folder, or all the versions for Moodle."""

import re
from collections.abc import Sequence
from pathlib import Path

from algorithms.core import progress
from algorithms.core.files import PathLike, cannot_save, replacing
from algorithms.core.messages import Message, PukekoError, _
from algorithms.exercises.roster import load_roster
from workbench.drawing.documents.blocks import Block, Document, Heading, PageBreak, Paragraph
from workbench.drawing.documents.writing import document_suffix, write_document
from workbench.exercises.lesson_files import open_own_exercise
from workbench.exercises.moodle import moodle_xml
from workbench.exercises.sheets import SetExercise, key, sheet

FORMATS = ("docx", "pdf", "html", "moodle")
MAX_VERSIONS = 2_000
MAX_EXERCISES = 30
_LONGEST_NUMBER = 40


def write_worksheets(
    lessons: Sequence[PathLike],
    out: PathLike,
    *,
    versions: int = 1,
    roster: PathLike | None = None,
    format: str = "docx",
    title: str = "",
    together: bool = False,
    replace: bool = False,
) -> list[Path]:
    """What `pukeko worksheet` does. Returns the files that it wrote.

    Args:
        lessons: The exercises of one paper, in order.
        out: The folder to write to.
        versions: How many, numbered from 1.
        roster: A class list. Each student then gets the version of their number.
        format: docx, pdf or html; or moodle, for one file of Moodle XML.
        title: The paper's. Left out, that of its only exercise.
        together: Put all the sheets in one file to print, and all the keys in another.
        replace: Write over earlier files, which may have been edited.
    """
    if roster is None:
        names = dict.fromkeys(map(str, range(1, min(versions, MAX_VERSIONS + 1) + 1)), "")
    else:
        names = {number: name or " " for number, name in load_roster(roster).items()}
    if not 0 < len(names) <= MAX_VERSIONS:
        raise PukekoError(Message("Ask for 1 to {limit} versions.", limit=MAX_VERSIONS))
    if not 0 < len(lessons) <= MAX_EXERCISES:
        raise PukekoError(Message("A paper has 1 to {limit} exercises.", limit=MAX_EXERCISES))
    opened = [open_own_exercise(lesson) for lesson in lessons]
    files = _files(Path(out), list(names), format, together, replace)
    papers = []
    for done, number in enumerate(names):
        progress.report(Message("Making the versions"), done / len(names))
        papers.append([SetExercise(x.title, y.exercise.question, y.of(number)) for x, y in opened])
    if format == "moodle":
        with replacing(files[0]) as file:
            file.write(moodle_xml(zip(*papers, strict=True)))
        return files
    title = title or (opened[0][0].title if len(opened) == 1 else _("Exercises"))
    named = list(zip(papers, names.values(), strict=True))
    documents = [[make(title, *each) for each in named] for make in (sheet, key)]
    written = list(map(_joined, documents)) if together else [*documents[0], *documents[1]]
    for done, (document, path) in enumerate(zip(written, files, strict=True)):
        progress.report(Message("Writing the sheets"), done / len(files))
        write_document(document, path)
    return files


def _files(
    folder: Path, numbers: list[str], format: str, together: bool, replace: bool
) -> list[Path]:
    """The sheets and then the keys, in a folder that is made ready for them."""
    if format == "moodle":
        files = [folder / "moodle.xml"]
    else:
        suffix = document_suffix(f"sheet.{format}")
        endings = ["s"] if together else [f"-{stem}" for stem in _stems(numbers)]
        files = [folder / f"{kind}{end}{suffix}" for kind in ("sheet", "key") for end in endings]
    if not replace and (earlier := next(filter(Path.exists, files), None)):
        raise PukekoError(
            Message("{path} is already there. Name another folder.", path=str(earlier))
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_save(folder, error) from error
    return files


def _stems(numbers: list[str]) -> list[str]:
    """The numbers themselves where any system allows them as names, and else their places."""
    places = [str(place) for place in range(1, len(numbers) + 1)]
    is_plain = all(re.fullmatch(rf"[\w-]{{1,{_LONGEST_NUMBER}}}", each) for each in numbers)
    if is_plain and numbers != places:
        return numbers
    return [place.zfill(len(places[-1])) for place in places]


def _joined(documents: Sequence[Document]) -> Document:
    """Each starts on a new page."""
    first, *others = documents
    blocks: list[Block] = list(first.blocks)
    for each in others:
        facts = (f"{field.label} {field.value or '_' * 12}" for field in each.fields)
        blocks += [PageBreak(), Heading(each.title), Paragraph("\u2003\u2003".join(facts))]
        blocks += each.blocks
    return Document(first.title, blocks, first.fields)
