"""Marking a whole class, and listing the files and the students that need the teacher's eye."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from algorithms.core import progress
from algorithms.core.files import PathLike
from algorithms.core.messages import Message, Translatable
from algorithms.exercises.collecting import Collected, collect
from algorithms.exercises.hand_in import HandIn
from algorithms.exercises.marking import Marked, MarkedPart, Verdict, mark_answers
from algorithms.exercises.versions import Versions, student_number
from algorithms.views.base import Groups
from algorithms.views.plot import Axis, Bars, Plot


@dataclass(frozen=True, eq=False)
class Student:
    file: str
    hand_in: HandIn
    marked: Marked


class Listed(NamedTuple):
    """A file that was not marked or is in doubt, or a student who handed nothing in."""

    what: str
    cause: Translatable


@dataclass(frozen=True, eq=False)
class ClassMarks:
    versions: Versions
    students: tuple[Student, ...]  # by number
    listed: tuple[Listed, ...]
    missing: Mapping[str, str]  # the names of those with no marked file, by number

    def faults(self) -> list[tuple[int, int]]:
        """For each question, how many students went wrong there, and how many others left a gap."""
        counts = []
        for place in range(len(self.versions.original.questions)):
            found = Counter(_fault(each.marked.questions[place]) for each in self.students)
            counts.append((found[Verdict.WRONG], found[Verdict.BLANK]))
        return counts

    def chart(self) -> Plot:
        counts = np.array(self.faults(), dtype=np.float64)
        asked = enumerate(self.versions.original.questions, 1)
        names = tuple(f"{i}. {each.task}" for i, each in asked)
        labels = Message("Went wrong"), Message("Left blank")
        layers = tuple(
            Bars(
                np.arange(len(counts), dtype=np.float64),
                counts[:, i].copy(),
                horizontal=True,
                groups=Groups("", np.full(len(counts), i, np.int32), labels),
            )
            for i in range(2)
        )
        students = Axis(Message("Students"), limits=(0, max(1, len(self.students))))
        return Plot(Message("Where the class went wrong"), students, Axis("", names), layers)


def mark_class(
    versions: Versions,
    source: PathLike,
    roster: Mapping[str, str] | None = None,
    skipped: Collection[Path] = (),
) -> ClassMarks:
    """Work out each student's version anew, and mark it. No faulty file stops it.

    Args:
        versions: From the teacher's own lesson.
        source: A folder or a zip archive of handed-in files.
        roster: The names of those who should hand in, by number.
        skipped: Files and folders in `source` that are no student's.
    """
    files = collect(Path(source), skipped)
    listed = [Listed(each.file, each.cause) for each in files if not each.hand_in]
    students: dict[tuple[str, str], Student] = {}
    for done, (file, hand_in) in enumerate(_latest_first(files)):
        progress.report(Message("Marking"), done / len(files))
        who = hand_in.number, student_number(hand_in.name)
        if hand_in.exercise != versions.name:
            listed.append(Listed(file, Message("It answers another exercise.")))
        elif who in students:
            cause = Message("It is repeated. {file} is marked instead.", file=students[who].file)
            listed.append(Listed(file, cause))
        elif (version := versions.of(hand_in.number)).problem.digest != hand_in.table:
            cause = Message("Its table is not this number’s. The number or the lesson was changed.")
            listed.append(Listed(file, cause))
        else:
            students[who] = Student(file, hand_in, mark_answers(version, hand_in.answers))
    marked = tuple(students[who] for who in sorted(students, key=lambda who: (len(who[0]), who)))
    listed += _doubts(marked, roster)
    present = {_on_roster(each.hand_in.number) for each in marked}
    missing = {n: name for n, name in (roster or {}).items() if _on_roster(n) not in present}
    return ClassMarks(versions, marked, tuple(sorted(listed, key=lambda x: x.what)), missing)


def _latest_first(files: Sequence[Collected]) -> list[tuple[str, HandIn]]:
    readable = ((each.file, each.hand_in) for each in files if each.hand_in)
    return sorted(readable, key=lambda each: -each[1].saved)


def _doubts(students: Sequence[Student], roster: Mapping[str, str] | None) -> Iterator[Listed]:
    counts = Counter(each.hand_in.number for each in students)
    known = set(map(_on_roster, roster or ()))
    for each in students:
        number = each.hand_in.number
        if counts[number] > 1:
            cause = Message("It is marked, but another name has the number {n} too.", n=number)
            yield Listed(each.file, cause)
        if roster is not None and _on_roster(number) not in known:
            cause = Message("It is marked, but {n} is not on the class list.", n=number)
            yield Listed(each.file, cause)


def _on_roster(number: str) -> str:
    """A spreadsheet drops leading zeros."""
    return student_number(number).lstrip("0")


def _fault(parts: Sequence[MarkedPart]) -> Verdict | None:
    verdicts = {part.verdict for part in parts} - {Verdict.RIGHT, Verdict.CARRIED}
    return None if not verdicts else Verdict.WRONG if verdicts - {Verdict.BLANK} else Verdict.BLANK
