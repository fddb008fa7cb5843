"""The class list, from any table that Pukeko reads."""

import math
import re
from dataclasses import replace
from itertools import product

from algorithms.core.files import PathLike
from algorithms.core.messages import Message, PukekoError
from algorithms.data.attribute import Kind
from algorithms.data.loading import load, read
from algorithms.data.reading import Layout, ReadChoices
from algorithms.exercises.versions import student_number

# Headings, the surest first.
_NUMBER = (r"学号|學號|学生编号|student.?(id|no|num)", r"^(number|id|考号)$")
_NAME = (r"姓名|名字|^((student|full).{0,3})?name$", r"name")


def load_roster(path: PathLike) -> dict[str, str]:
    """Names by student number.

    Args:
        path: A table with columns headed Number and Name, or 学号 and 姓名.
    """
    choices = ReadChoices(header=True, layout=Layout.TABLE)
    names = read(path, choices).data.names
    # As text, since a long number has more digits than a float.
    data = load(path, replace(choices, types=tuple((name, Kind.STRING) for name in names)))

    def cells(headings: tuple[str, ...]) -> list[str]:
        for heading, (column, name) in product(headings, enumerate(data.names)):
            if re.search(heading, name.strip(), re.IGNORECASE):
                text = data.attributes[column].text
                return ["" if math.isnan(x) else text(x) for x in data.columns[column].tolist()]
        return []

    if not len(data):
        raise PukekoError(Message("The class list has no students."))
    if not (numbers := cells(_NUMBER)):
        raise PukekoError(Message("The class list needs a column headed Number or 学号."))
    pairs = zip(numbers, cells(_NAME) or [""] * len(numbers), strict=True)
    return {student_number(number): name for number, name in pairs if number}
