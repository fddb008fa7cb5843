"""Marking what a class handed in, into a folder: the sheet, the chart and the feedback."""

import re
from itertools import count
from pathlib import Path
from typing import NamedTuple

from algorithms.core import progress
from algorithms.core.files import PathLike, cannot_save, replacing
from algorithms.core.messages import Message, PukekoError
from algorithms.exercises.class_marks import ClassMarks, mark_class
from algorithms.exercises.hand_in import HandIn
from algorithms.exercises.roster import load_roster
from workbench.drawing.documents.writing import document_suffix, write_document
from workbench.drawing.report.pictures import save_picture
from workbench.exercises.feedback import feedback_page
from workbench.exercises.lesson_files import open_own_exercise
from workbench.exercises.marks_sheet import marks_workbook

SHEET, CHART, FEEDBACK = "marks.xlsx", "mistakes.png", "feedback"
_LONGEST_NAME = 60


class MarksFolder(NamedTuple):
    folder: Path
    marks: ClassMarks


def mark_lesson(
    lesson: PathLike,
    source: PathLike,
    out: PathLike | None = None,
    *,
    roster: PathLike | None = None,
    feedback: str = "html",
) -> MarksFolder:
    """What `pukeko mark` does. Earlier marks, which may have been edited, are never replaced.

    Args:
        lesson: The teacher's own file.
        source: A folder or a zip archive of handed-in files.
        out: The folder to write to. Left out, a new one beside `source`.
        roster: A class list, to find who handed nothing in.
        feedback: The pages' format: html, docx or pdf.
    """
    suffix = document_suffix(f"page.{feedback}")
    folder = _new_folder(Path(source)) if out is None else Path(out)
    if (folder / SHEET).exists():
        raise PukekoError(
            Message("{path} already holds marks. Name another folder.", path=str(folder))
        )
    words, versions = open_own_exercise(lesson)
    own = [Path(each) for each in (lesson, roster) if each is not None]
    marks = mark_class(versions, source, None if roster is None else load_roster(roster), own)
    if not (marks.students or marks.listed):
        raise PukekoError(Message("{path} holds no files.", path=str(source)))
    try:
        (folder / FEEDBACK).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_save(folder, error) from error
    taken: set[str] = set()
    for done, student in enumerate(marks.students):
        progress.report(Message("Writing the feedback"), done / len(marks.students))
        page = feedback_page(words.title, versions.exercise.question, student)
        write_document(page, folder / FEEDBACK / f"{file_stem(student.hand_in, taken)}{suffix}")
    save_picture(marks.chart(), folder / CHART)
    with replacing(folder / SHEET) as file:
        file.write(marks_workbook(marks))
    return MarksFolder(folder, marks)


def file_stem(hand_in: HandIn, taken: set[str]) -> str:
    """The number and the name, as any system allows them, and unlike those already `taken`."""
    number, name = (re.sub(r"[\W_]+", "_", each) for each in (hand_in.number, hand_in.name))
    stem = f"{number}-{name}"[:_LONGEST_NAME]
    stems = (f"{stem}-{i}" if i > 1 else stem for i in count(1))
    free = next(each for each in stems if each.casefold() not in taken)
    taken.add(free.casefold())
    return free


def _new_folder(source: Path) -> Path:
    source = source.resolve()
    stem = source.name if source.is_dir() else source.stem
    folders = (source.parent / f"{stem}-marks{f'-{i}' * (i > 1)}" for i in count(1))
    return next(each for each in folders if not each.exists())
