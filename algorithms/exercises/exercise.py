"""What a teacher sets: a question, and the figures of a working that it asks for."""

from dataclasses import dataclass

from algorithms.core.messages import Message, PukekoError

MAX_MARKS = 1_000


@dataclass(frozen=True)
class Ask:
    """One step of the working.

    Args:
        step: Its name, such as "split 2", or its number in the working, from 1.
        figures: Their keys. Left empty, those that practice mode asks for.
        marks: One for each figure, or one for all alike.
    """

    step: str | int
    figures: tuple[str, ...] = ()
    marks: tuple[float, ...] = (1.0,)

    def __post_init__(self) -> None:
        if not all(0 <= each <= MAX_MARKS for each in self.marks):
            raise PukekoError(Message("Marks must be from 0 to {limit}.", limit=MAX_MARKS))


@dataclass(frozen=True)
class Exercise:
    """It names figures and never holds their values.

    Args:
        question: Each line is a paragraph; lines that begin with "-" or "1." are a list.
        asks: Left empty, the first steps of the working.
        versions: Whether each student gets a variant of the table.
        seed: Another seed gives every student another version.
        rows: How many of the table's rows a version has; 0 for all.
    """

    question: str = ""
    asks: tuple[Ask, ...] = ()
    versions: bool = True
    seed: int = 1
    rows: int = 0

    def __post_init__(self) -> None:
        if self.rows < 0 or (self.rows and not self.versions):
            raise PukekoError(Message("rows must be above 0, and needs versions."))
