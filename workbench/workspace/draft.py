"""The lab report as a workspace keeps it: the student's words, choices and added pictures."""

from dataclasses import dataclass, field

from algorithms.core.stored import Stored
from workbench.drawing.documents.blocks import Block


@dataclass(frozen=True, eq=False)
class Added(Stored):
    """A picture or a table as it looked when it was added. It outlives its result."""

    key: str
    title: str  # the caption that it came with
    blocks: tuple[Block, ...]
    caption: str = ""  # the student's own, in place of the title
    note: str = ""


@dataclass(frozen=True, eq=False)
class Draft(Stored):
    """Chapters, runs and added parts are told by their keys."""

    # By the name of the field of `Report`: "title", "author", "aim" and so on.
    words: dict[str, str] = field(default_factory=dict)
    options: dict[str, bool] = field(default_factory=dict)  # likewise: "with_working"
    added: tuple[Added, ...] = ()
    order: tuple[str, ...] = ()  # a part that it lacks goes at the end of the results
    ticks: dict[str, bool] = field(default_factory=dict)  # only those that the student changed
    template: bytes | None = None
    template_name: str = ""

    @property
    def holds_work(self) -> bool:
        return bool(self.added) or any(self.words.values())
