"""What data a scheme takes, and how it says no."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import abbreviated
from algorithms.core.messages import Message, PukekoError, counted
from algorithms.core.stored import Stored
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.ranges import format_range

NOMINAL = frozenset({Kind.NOMINAL})
NUMERIC = frozenset({Kind.NUMERIC, Kind.DATE})
STRING = frozenset({Kind.STRING})
ANYTHING = NOMINAL | NUMERIC | STRING

_NAMES_SHOWN, _NAMES_IN_A_LABEL = 3, 2
_SHORTEST_TEXT = 12  # letters, on average
_MOST_CLASS_CODES = 30
_MOST_INPUT_CODES = 12
_MOST_LABELS_OFFERED = 100


@dataclass(frozen=True)
class Offer(Stored, tag="offer/1"):
    """A next step that the window shows as a button: a scheme to run, or a class to choose."""

    label: Message
    command: str = ""
    class_index: int | None = None
    then: tuple["Offer", ...] = ()  # further steps, where one is not enough
    # The attributes that it counts, since a scheme within another may see a different table.
    among: tuple[str, ...] = field(default=(), compare=False, repr=False)

    @classmethod
    def acting_on(cls, data: Dataset, label: Message, command: str) -> "Offer":
        """A filter whose options name columns of this table."""
        return cls(label, command, among=data.names)

    @classmethod
    def remove(cls, data: Dataset, *columns: int) -> "Offer":
        label = Message("Remove {name}", name=_some_names(data, columns))
        if len(columns) > _NAMES_IN_A_LABEL:
            label = Message("Remove these {count} attributes", count=len(columns))
        return cls.acting_on(data, label, f"Remove -R {format_range(columns)}")

    @property
    def steps(self) -> tuple["Offer", ...]:
        return (replace(self, then=()), *self.then)


@dataclass(frozen=True)
class Advice(Stored, tag="advice/1"):
    """Why a run found nothing of use, and what is known to find more."""

    obstacle: Message
    fixes: tuple[Offer, ...] = ()


class Refusal(PukekoError):
    """The scheme cannot take this data. Each of its `fixes` gets it running.

    `ideas` are the filters, classes and options that might help. Whoever ran the scheme leaves
    a `trial` of them, which costs nothing until the fixes are asked for.
    """

    def __init__(self, message: Message, ideas: Sequence[Offer] = ()) -> None:
        super().__init__(message)
        self.ideas = tuple(ideas)
        self.data: Dataset | None = None  # whose columns the fixes count
        self.trial: Callable[[Refusal], tuple[Offer, ...]] | None = None

    @cached_property
    def fixes(self) -> tuple[Offer, ...]:
        return self.trial(self) if self.trial else self.ideas

    def __reduce__(self) -> tuple[type["Refusal"], tuple[Message, tuple[Offer, ...]]]:
        # So the trial runs in the worker that refused, and never in the window.
        return Refusal, (self.message, self.fixes)


@dataclass(frozen=True, kw_only=True)
class Accepts:
    """The data that a scheme takes: the kinds of its inputs and class, gaps, weights and size."""

    inputs: frozenset[Kind] = NOMINAL | NUMERIC
    target: frozenset[Kind] = frozenset()  # empty where no class is needed
    missing: bool = True
    weights: bool = True
    min_rows: int = 1  # with a known class, where a class is needed
    min_inputs: int = 0

    def check(self, scheme: str, data: Dataset) -> None:
        if self.target:
            self._check_class(scheme, data)
        self._check_inputs(scheme, data)
        unlabelled = 0 if data.class_index is None else data.missing_counts[data.class_index]
        if len(data) - (unlabelled if self.target else 0) < self.min_rows:
            raise Refusal(
                counted(
                    self.min_rows,
                    "{scheme} needs at least one row with a known class.",
                    "{scheme} needs at least {count} rows with a known class.",
                    scheme=scheme,
                )
                if self.target
                else counted(
                    self.min_rows,
                    "{scheme} needs at least one row.",
                    "{scheme} needs at least {count} rows.",
                    scheme=scheme,
                ),
                other_classes(data, self.target) if self.target and unlabelled else [],
            )
        if not self.weights and data.is_weighted:
            raise Refusal(
                Message("{scheme} cannot take weighted rows.", scheme=scheme),
                [Offer(Message("Count every row once"), "RemoveWeights")],
            )

    def _check_class(self, scheme: str, data: Dataset) -> None:
        target = data.class_attribute
        if target.kind in self.target:
            return
        fixes = other_classes(data, self.target)
        if Kind.NOMINAL in self.target:
            column = data.index_of(target.name)
            making = class_labelling(data, column)
            # Codes and repeated texts are classes already, so they come before another column.
            meant = target.kind is not Kind.DATE and _few_whole(data.target, _MOST_CLASS_CODES)
            fixes = [making, *fixes] if meant and not _is_text(target) else [*fixes, making]
        raise Refusal(
            Message(
                "{scheme} cannot predict {name}, because its type is {kind}.",
                scheme=scheme,
                name=target.name,
                kind=Message(target.kind.label),
            ),
            fixes,
        )

    def _check_inputs(self, scheme: str, data: Dataset) -> None:
        kinds = data.kinds
        for kind in Kind:
            if kind in self.inputs or kind not in kinds:
                continue
            if unfit := [i for i in data.inputs if kinds[i] is kind]:
                raise Refusal(
                    Message(
                        "{scheme} cannot take attributes of type {kind}: {names}.",
                        scheme=scheme,
                        kind=Message(kind.label),
                        names=_some_names(data, unfit),
                    ),
                    self._conversions(data, unfit),
                )
        if len(data.inputs) < self.min_inputs:
            raise Refusal(
                counted(
                    self.min_inputs,
                    "{scheme} needs at least one attribute besides the class.",
                    "{scheme} needs at least {count} attributes besides the class.",
                    scheme=scheme,
                )
            )
        if not self.missing and (gappy := [i for i in data.inputs if data.missing_counts[i]]):
            raise Refusal(
                Message(
                    "{scheme} cannot take missing values, which are in: {names}.",
                    scheme=scheme,
                    names=_some_names(data, gappy),
                ),
                [
                    Offer(Message("Replace missing values"), "ReplaceMissingValues"),
                    Offer.remove(data, *gappy),
                ],
            )

    def _conversions(self, data: Dataset, columns: Sequence[int]) -> list[Offer]:
        kind, positions = data.attributes[columns[0]].kind, format_range(columns)
        fixes = []
        if kind in NUMERIC and Kind.NOMINAL in self.inputs:
            fixes += labelling_offers(data, columns)
        if kind is Kind.STRING and Kind.NOMINAL in self.inputs:
            fixes.append(
                Offer.acting_on(
                    data, Message("Make them nominal"), f"StringToNominal -R {positions}"
                )
            )
        if kind is Kind.STRING and any(_is_text(data.attributes[i]) for i in columns):
            fixes.insert(
                0,
                Offer.acting_on(
                    data, Message("Count the words"), f"StringToWordVector -R {positions}"
                ),
            )
        if kind is Kind.NOMINAL and Kind.NUMERIC in self.inputs:
            fixes.append(
                Offer.acting_on(
                    data, Message("Make them 0 and 1"), f"NominalToBinary -R {positions}"
                )
            )
        return [*fixes, Offer.remove(data, *columns)]


def holds_codes(data: Dataset, column: int, most: int = _MOST_INPUT_CODES) -> bool:
    """Whether a numeric column has only a few whole values, which recur: 0 and 1, or 1 to 7."""
    return data.attributes[column].kind is Kind.NUMERIC and _few_whole(data.columns[column], most)


def labelling_offers(data: Dataset, columns: Sequence[int]) -> list[Offer]:
    """Ways to make numeric columns nominal. Codes keep a label each, since bins may merge them."""
    codes = [column for column in columns if holds_codes(data, column)]
    command = f"Discretize -R {format_range(columns)} -unset-class-temporarily"
    binning = Offer.acting_on(data, Message("Discretize them"), command)
    if not codes:
        return [binning]
    label = Message("Make {name} nominal", name=_some_names(data, codes))
    if len(codes) > _NAMES_IN_A_LABEL:
        label = Message("Make the {count} with few values nominal", count=len(codes))
    return [Offer.acting_on(data, label, f"NumericToNominal -R {format_range(codes)}"), binning]


def class_labelling(data: Dataset, column: int) -> Offer:
    """The way to make a class of numbers or strings nominal."""
    attribute = data.attributes[column]
    if attribute.is_numeric and not holds_codes(data, column, _MOST_CLASS_CODES):
        command = f"Discretize -B 3 -R {column + 1} -unset-class-temporarily"
        return Offer.acting_on(data, Message("Discretize {name}", name=attribute.name), command)
    scheme = "NumericToNominal" if attribute.is_numeric else "StringToNominal"
    return Offer.acting_on(
        data, Message("Make {name} nominal", name=attribute.name), f"{scheme} -R {column + 1}"
    )


def other_classes(data: Dataset, kinds: frozenset[Kind]) -> list[Offer]:
    """The last two inputs that could be the class."""
    suitable = (
        i
        for i in reversed(data.inputs)
        if data.attributes[i].kind in kinds
        and len(data.attributes[i].labels) <= _MOST_LABELS_OFFERED
        and data.missing_counts[i] < len(data)
        and not np.isinf(data.columns[i]).any()
    )
    return [
        Offer(
            Message("Use {name} as the class", name=data.names[i]), class_index=i, among=data.names
        )
        for i in islice(suitable, 2)
    ]


def too_many_classes(target: Attribute, limit: int) -> Message:
    return Message(
        "The class {name} has {count} labels, and the limit is {limit}. "
        "Is it an identifier? Choose another class.",
        name=target.name,
        count=len(target.labels),
        limit=limit,
    )


def _few_whole(cells: Floats, most: int) -> bool:
    known = cells[~np.isnan(cells)]
    return bool((known == known.round()).all() and np.isfinite(known).all()) and (
        0 < len(np.unique(known)) <= min(most, max(2, len(known) // 2))
    )


def _is_text(attribute: Attribute) -> bool:
    """Strings long enough to be sentences, and not labels."""
    letters = sum(map(len, attribute.labels))
    return attribute.kind is Kind.STRING and (
        attribute.free_text or letters > _SHORTEST_TEXT * len(attribute.labels)
    )


def _some_names(data: Dataset, columns: Sequence[int]) -> str:
    return abbreviated((data.names[column] for column in columns), _NAMES_SHOWN)
