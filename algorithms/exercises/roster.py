"""The class list, from any table that Pukeko reads."""

import re
from dataclasses import replace

from algorithms.core.files import PathLike
from algorithms.core.messages import Message, PukekoError
from algorithms.data.attribute import Kind
from algorithms.data.loading import load, read
from algorithms.data.reading import Layout, ReadChoices
from algorithms.exercises.versions import student_number

_NUMBER = re.compile(r"学号|學號|学生编号|考号|number|\bid\b|student.?(id|no)", re.IGNORECASE)
_NAME = re.compile(r"姓名|名字|name", re.IGNORECASE)


def load_roster(path: PathLike) -> dict[str, str]:
    """Names by student number. The columns are found by their headings, such as 学号 and 姓名."""
    choices = ReadChoices(header=True, layout=Layout.TABLE)
    names = read(path, choices).data.names
    # As text, since a long number has more digits than a float.
    data = load(path, replace(choices, types=tuple((name, Kind.STRING) for name in names)))

    def cells(heading: re.Pattern[str]) -> list[str]:
        for attribute, column in zip(data.attributes, data.columns, strict=True):
            if heading.search(attribute.name):
                return [attribute.text(each) for each in column.tolist()]
        return []

    if not (numbers := cells(_NUMBER)):
        raise PukekoError(Message("The class list needs a column headed Number or 学号."))
    pairs = zip(numbers, cells(_NAME) or [""] * len(numbers), strict=True)
    return {student_number(number): name for number, name in pairs if number != "?"}
