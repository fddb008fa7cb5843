"""Cost matrices: what each kind of mistake costs, with actual classes down."""

import math
import re
from typing import TypeAlias

from algorithms.core.files import cannot_open, permitted_path
from algorithms.core.formats import exact
from algorithms.core.messages import Message, PukekoError

Costs: TypeAlias = tuple[tuple[float, ...], ...]


def parse_costs(text: str) -> Costs:
    """Read `[0 1; 5 0]`, or the text of one of Weka's cost files, whose first line is its size."""
    lines = re.split(r"[;\n]", re.sub(r"%.*|[\[\]]", "", text))
    try:
        rows = [tuple(map(float, line.replace(",", " ").split())) for line in lines if line.strip()]
    except ValueError:
        rows = []
    if rows and rows[0] == (len(rows) - 1,) * 2:
        del rows[0]
    if not rows or any(len(row) != len(rows) or not all(map(math.isfinite, row)) for row in rows):
        raise PukekoError(Message("A cost matrix is a square of numbers, such as [0 1; 5 0]."))
    return tuple(rows)


def read_costs(source: str) -> Costs:
    """The matrix itself if `source` is in brackets, or else the file of that name."""
    if source.lstrip().startswith("["):
        return parse_costs(source)
    try:
        return parse_costs(permitted_path(source).read_text(encoding="utf-8-sig", errors="replace"))
    except OSError as error:
        raise cannot_open(source, error) from error


def format_costs(costs: Costs) -> str:
    return "[" + "; ".join(" ".join(map(exact, row)) for row in costs) + "]"


def check_costs(costs: Costs, classes: int) -> None:
    if len(costs) != classes:
        raise PukekoError(
            Message(
                "The cost matrix has {rows} rows, but the class has {classes} labels.",
                rows=len(costs),
                classes=classes,
            )
        )
