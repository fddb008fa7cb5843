"""What a reader decided, collected for the user."""

from dataclasses import dataclass, field, replace
from typing import Any

from algorithms.core.messages import Message
from algorithms.data.dataset import Dataset
from algorithms.data.reading import AUTOMATIC, ReadChoices, Reading


@dataclass
class Remarks:
    """Each question is also a doubt, and each doubt also a note."""

    notes: list[Message] = field(default_factory=list)
    doubts: list[Message] = field(default_factory=list)
    questions: list[Message] = field(default_factory=list)
    guesses: ReadChoices = AUTOMATIC
    declared: bool = False  # whether the file gives its columns their roles

    def note(self, message: Message) -> None:
        self.notes.append(message)

    def doubt(self, message: Message) -> None:
        self.doubts.append(message)
        self.note(message)

    def ask(self, message: Message, **guess: Any) -> None:
        """`guess` is the choice that was assumed meanwhile."""
        self.guesses = replace(self.guesses, **guess)
        self.questions.append(message)
        self.doubt(message)

    def reading(self, data: Dataset, choices: ReadChoices, sheets: tuple[str, ...] = ()) -> Reading:
        said = tuple(self.notes), tuple(self.doubts), tuple(self.questions)
        return Reading(data, choices, *said, sheets, self.guesses, declared=self.declared)


def excerpt(text: str, length: int = 40) -> str:
    line = " ".join(text[: length + 1].split())
    return line if len(text) <= length else f"{line[:length]}…"
