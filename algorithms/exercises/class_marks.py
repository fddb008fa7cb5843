"""Marking a whole class, and listing the files and the students that need the teacher's eye."""

from collections import Counter, defaultdict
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
from algorithms.exercises.same_student import bare_number, names_agree, spellings
from algorithms.exercises.versions import Versions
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
    missing: Mapping[str, str]  # the names of those with no marked file of their own, by number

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
    students: list[Student] = []
    seen: dict[tuple[str, str], Student] = {}  # by number and each spelling of the name
    for done, (file, hand_in) in enumerate(_latest_first(files)):
        progress.report(Message("Marking"), done / len(files))
        keys = [(bare_number(hand_in.number), name) for name in sorted(spellings(hand_in.name))]
        if hand_in.exercise != versions.name:
            listed.append(Listed(file, Message("It answers another exercise.")))
        elif later := next(filter(None, map(seen.get, keys)), None):
            listed.append(Listed(file, _repeated(hand_in, later)))
        elif (version := versions.of(hand_in.number)).problem.digest != hand_in.table:
            cause = Message("Its table is not this number’s. The number or the lesson was changed.")
            listed.append(Listed(file, cause))
        else:
            students.append(Student(file, hand_in, mark_answers(version, hand_in.answers)))
            seen |= dict.fromkeys(keys, students[-1])
    students.sort(key=lambda x: (len(x.hand_in.number), x.hand_in.number, x.hand_in.name))
    listed += _shared_numbers(students)
    if roster is not None:
        listed += _unlike_roster(students, roster)
    listed.sort(key=lambda each: each.what)
    return ClassMarks(versions, tuple(students), tuple(listed), _missing(students, roster or {}))


def _latest_first(files: Sequence[Collected]) -> list[tuple[str, HandIn]]:
    readable = ((each.file, each.hand_in) for each in files if each.hand_in)
    return sorted(readable, key=lambda each: -each[1].saved)


def _repeated(hand_in: HandIn, later: Student) -> Message:
    if hand_in.number == later.hand_in.number:
        return Message("It is repeated. {file} is marked instead.", file=later.file)
    return Message(
        "It is repeated, under the number {n}. {file}, under {other}, is marked instead.",
        n=hand_in.number,
        file=later.file,
        other=later.hand_in.number,
    )


def _shared_numbers(students: Sequence[Student]) -> Iterator[Listed]:
    counts = Counter(bare_number(each.hand_in.number) for each in students)
    for each in students:
        if counts[bare_number(number := each.hand_in.number)] > 1:
            cause = Message("It is marked, but another name has the number {n} too.", n=number)
            yield Listed(each.file, cause)


def _unlike_roster(students: Sequence[Student], roster: Mapping[str, str]) -> Iterator[Listed]:
    names = {bare_number(number): name for number, name in roster.items()}
    for each in students:
        number, name = each.hand_in.number, each.hand_in.name
        if (listed := names.get(bare_number(number))) is None:
            cause = Message("It is marked, but {n} is not on the class list.", n=number)
            yield Listed(each.file, cause)
        elif not names_agree(name, listed):
            cause = Message(
                "It is marked as {name}, but the class list gives {n} to {listed}.",
                name=name,
                n=number,
                listed=listed,
            )
            yield Listed(each.file, cause)


def _missing(students: Sequence[Student], roster: Mapping[str, str]) -> dict[str, str]:
    """A file under another name may have a mistyped number, so it stands for nobody else."""
    typed = defaultdict[str, list[str]](list)
    for each in students:
        typed[bare_number(each.hand_in.number)].append(each.hand_in.name)
    return {
        number: name
        for number, name in roster.items()
        if not any(names_agree(name, each) for each in typed[bare_number(number)])
    }


def _fault(parts: Sequence[MarkedPart]) -> Verdict | None:
    verdicts = {part.verdict for part in parts} - {Verdict.RIGHT, Verdict.CARRIED}
    return None if not verdicts else Verdict.WRONG if verdicts - {Verdict.BLANK} else Verdict.BLANK
