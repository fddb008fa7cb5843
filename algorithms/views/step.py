"""One step of the working: what a student would write down."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Indices
from algorithms.core.messages import Message, Translatable
from algorithms.core.stored import Stored
from algorithms.data.dataset import Dataset
from algorithms.views.base import View
from algorithms.views.table import Table

MAX_CELLS_IN_PLAY = 50_000


@dataclass(frozen=True, eq=False)
class NamedValue(Stored, tag="view.named-value/1"):
    """A number or a label that the step arrives at. Practice mode asks for it."""

    name: Translatable
    value: float | str


@dataclass(frozen=True, eq=False)
class InPlay(Stored, tag="view.in-play/1"):
    """What a step reads. It holds its table, since an ensemble's member has rows of its own."""

    data: Dataset
    rows: tuple[int, ...]
    columns: tuple[int, ...]
    is_answer: bool = False  # whether finding these rows is the step's task


def in_play(
    data: Dataset,
    rows: Iterable[int] | Indices = (),
    columns: Iterable[int] = (),
    *,
    is_answer: bool = False,
) -> InPlay | None:
    """None for a table that is too large to follow by eye."""
    if len(data) * len(data.attributes) > MAX_CELLS_IN_PLAY:
        return None
    listed = rows.tolist() if isinstance(rows, np.ndarray) else map(int, rows)
    return InPlay(data, tuple(listed), tuple(map(int, columns)), is_answer)


def with_rules(task: Translatable, *rules: Translatable) -> Translatable:
    """For `Step.task`: a student who sees no formula must be told each convention."""
    for rule in filter(None, rules):
        task = Message("{task} {rule}", task=task, rule=rule)
    return task


@dataclass(frozen=True, eq=False, kw_only=True)
class Step(View, tag="view.step/1"):
    """One step of the working. The title is its sentence, and `figures` are what it arrives at."""

    formulas: tuple[Translatable, ...] = ()  # with their numbers: "Gain = 0.94 − 0.69 = 0.25"
    tables: tuple[Table, ...] = ()
    picture: View | None = None
    figures: tuple[NamedValue, ...] = ()
    question: Translatable = ""  # asked in place of a sentence that tells an answer
    given: tuple[Table, ...] = ()  # the only tables that come with the question: see `blanked`
    lit: InPlay | None = None

    # The rest serves exercises, whose students see the data and no earlier answer.
    key: str = ""  # this kind of step in an exercise's file, so it never changes
    cells: tuple[NamedValue, ...] = ()  # lesser figures, which come first and practice does not ask
    task: Translatable = ""  # for a question that tells an earlier answer, or lacks a rule
    stated: tuple[Table, ...] | None = None  # the data does not give it, so it is always shown
    tells: tuple[
        str, ...
    ] = ()  # the earlier figures that asking it gives away, by keys: "step/figure"
    tied: bool = False  # whether the working could as well go on in another way
    case: str = ""  # what every version must share to be as hard, such as a zero count
