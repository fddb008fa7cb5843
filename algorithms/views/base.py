"""The view itself, and views made of other views."""

from dataclasses import dataclass

from algorithms.core.arrays import Indices
from algorithms.core.messages import Translatable
from algorithms.core.stored import Stored


@dataclass(frozen=True, eq=False)
class View(Stored):
    """Something to show, as plain data. The window and reports know how to draw each kind."""

    title: Translatable


@dataclass(frozen=True, eq=False)
class Text(View, tag="view.text/1"):
    """Shown in a fixed-width font."""

    body: str


@dataclass(frozen=True, eq=False)
class Alternatives(View, tag="view.alternatives/1"):
    """One view at a time, chosen by its title: a curve for each class, a tree before and after."""

    prompt: Translatable
    views: tuple[View, ...]
    first: int = 0


@dataclass(frozen=True, eq=False)
class Panels(View, tag="view.panels/1"):
    """Several views side by side."""

    views: tuple[View, ...]


@dataclass(frozen=True, eq=False)
class Groups(Stored, tag="view.groups/1"):
    """A label for each row. The code picks the palette's colour; -1 is missing or noise."""

    name: Translatable
    codes: Indices
    labels: tuple[Translatable, ...]
    ungrouped: Translatable = "?"

    def label_of(self, row: int) -> Translatable:
        code = int(self.codes[row])
        return self.ungrouped if code < 0 else self.labels[code]
