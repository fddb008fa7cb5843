"""The class list, from any table that Pukeko reads."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product, zip_longest
from pathlib import Path

from algorithms.core.files import PathLike
from algorithms.core.messages import Message, PukekoError
from algorithms.data import notes
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.data.loading import load, read
from algorithms.data.reading import Layout, ReadChoices, excerpt
from algorithms.exercises.same_student import bare_number, names_agree
from algorithms.exercises.versions import student_number

# Headings as `_letters` spells them, the surest first.
_NUMBER = (
    "学号|學號",
    ".*(学号|學號|学生编号|students?(id|no|num)).*",
    "id(number|no|号)",
    "number|id|考号",
)
_FULL_NAME = ("(学生|學生)?姓名|(students?|full)name",)
_FAMILY_NAME = ("(students?)?(last|family|sur)name|姓氏?",)
_GIVEN_NAME = ("(students?)?(first|given|fore)names?|名字?", "name")
_ANY_NAME = (
    "name|名字",
    "(?!.*([师師]|家[长長])).*(姓名|名字).*",
    "(?!.*(class|course|group|teacher|tutor|user|file)).*name.*",
)
_SHORTENED = re.compile(r"\d([.,]\d+)?E\+\d+")
_CHINESE = re.compile("[一-鿿]+")


def load_roster(path: PathLike) -> dict[str, str]:
    """Names by student number. A list on which two students cannot be told apart is refused.

    Args:
        path: A table with columns headed Number and Name, or 学号 and 姓名.
    """
    choices = ReadChoices(header=True, layout=Layout.TABLE)
    headings = read(path, choices).data.names
    # As text, since a long number has more digits than a float.
    data = load(path, replace(choices, types=tuple((each, Kind.STRING) for each in headings)))
    rows = list(_students(data)) if len(data) else []
    if not (roster := _by_number(row for row in rows if row[0])):
        raise PukekoError(Message("The class list has no students with a number."))
    if unnumbered := [name for number, name in rows if name and not number]:
        note = Message(
            "These have no number, and are left out: {names}.", names=", ".join(unnumbered)
        )
        notes.tell(Path(path).name, (note,))
    return roster


def _students(data: Dataset) -> Iterator[tuple[str, str]]:
    """Numbers and names, from each of the blocks that stand side by side."""
    if not (blocks := _headed(data, _NUMBER)):
        raise PukekoError(Message("The class list needs a column headed Number or 学号."))
    for numbers, names in zip_longest(blocks, _names(data)[: len(blocks)], fillvalue=()):
        yield from zip_longest(map(student_number, numbers), names, fillvalue="")


def _names(data: Dataset) -> list[list[str]]:
    parts = zip(_headed(data, _GIVEN_NAME), _headed(data, _FAMILY_NAME), strict=False)
    joined = [list(map(_full_name, given, family)) for given, family in parts]
    return _headed(data, _FULL_NAME) or joined or _headed(data, _ANY_NAME)


def _full_name(given: str, family: str) -> str:
    if _CHINESE.fullmatch(family + given):
        return family + given
    # Beside Surname, a column headed Name may hold the whole name.
    is_whole = given != family and f" {family} " in f" {given} "
    return given if is_whole else f"{given} {family}".strip()


def _headed(data: Dataset, patterns: Sequence[str]) -> list[list[str]]:
    """The cells under the surest heading, and under each repeat of it."""
    headings = list(map(_letters, data.names))
    fitting = (each for pattern, each in product(patterns, headings) if re.fullmatch(pattern, each))
    surest = next(fitting, None)
    return [
        [
            "" if math.isnan(x) else data.attributes[column].text(x)
            for x in data.columns[column].tolist()
        ]
        for column, heading in enumerate(headings)
        if heading == surest
    ]


def _letters(heading: str) -> str:
    """Without the spaces that spread 姓 名, or the count that a repeated heading is given."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKC", heading))).casefold()


def _by_number(students: Iterable[tuple[str, str]]) -> dict[str, str]:
    found: dict[str, tuple[str, str]] = {}
    for number, name in students:
        if _SHORTENED.fullmatch(number):
            raise PukekoError(
                Message(
                    "The class list has {n}, a long number that Excel has shortened. "
                    "Use the original list, or save it with the numbers as text.",
                    n=number,
                )
            )
        first_number, first_name = found.get(bare_number(number), (number, name))
        if not names_agree(first_name, name):
            raise PukekoError(
                Message(
                    "The class list gives the number {n} to both {first} and {second}.",
                    n=excerpt(number),
                    first=excerpt(first_name),
                    second=excerpt(name),
                )
            )
        found[bare_number(number)] = first_number, first_name or name
    return dict(found.values())
