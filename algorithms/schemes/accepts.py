"""What data a scheme takes, and how it says no."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core.messages import Message, PukekoError, counted
from algorithms.core.stored import Stored
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.ranges import format_range

NOMINAL = frozenset({Kind.NOMINAL})
NUMERIC = frozenset({Kind.NUMERIC, Kind.DATE})
STRING = frozenset({Kind.STRING})
ANYTHING = NOMINAL | NUMERIC | STRING

_NAMES_SHOWN = 3
_MOST_CLASS_CODES = 30
_MOST_INPUT_CODES = 12


@dataclass(frozen=True)
class Offer(Stored):
    """A next step that the window shows as a button: a scheme to run, or a class to choose."""

    label: Message
    command: str = ""
    class_index: int | None = None


class Refusal(PukekoError):
    """The scheme cannot take this data. Each fix is a filter or a class that would help."""

    def __init__(self, message: Message, fixes: Sequence[Offer] = ()) -> None:
        super().__init__(message)
        self.fixes = tuple(fixes)


@dataclass(frozen=True, kw_only=True)
class Accepts:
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
                )
            )
        if not self.weights and data.is_weighted:
            raise Refusal(Message("{scheme} cannot take weighted rows.", scheme=scheme))

    def _check_class(self, scheme: str, data: Dataset) -> None:
        target = data.class_attribute
        if target.kind in self.target:
            return
        suitable = [i for i in reversed(data.inputs) if data.attributes[i].kind in self.target]
        fixes = [
            Offer(Message("Use {name} as the class", name=data.names[i]), class_index=i)
            for i in suitable[:2]
        ]
        if target.is_numeric and Kind.NOMINAL in self.target:
            column = data.index_of(target.name)
            if holds_codes(data, column, _MOST_CLASS_CODES):  # bins would merge its classes
                label = Message("Make {name} nominal", name=target.name)
                fixes.insert(0, Offer(label, f"NumericToNominal -R {column + 1}"))
            else:
                command = f"Discretize -B 3 -R {column + 1} -unset-class-temporarily"
                fixes.append(Offer(Message("Discretize {name}", name=target.name), command))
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
        for kind in Kind:
            unfit = [i for i in data.inputs if data.attributes[i].kind is kind]
            if unfit and kind not in self.inputs:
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
                [Offer(Message("Replace missing values"), "ReplaceMissingValues")],
            )

    def _conversions(self, data: Dataset, columns: Sequence[int]) -> list[Offer]:
        kind, positions = data.attributes[columns[0]].kind, format_range(columns)
        fixes = []
        if kind in NUMERIC and Kind.NOMINAL in self.inputs:
            fixes += labelling_offers(data, columns)
        if kind is Kind.STRING and Kind.NOMINAL in self.inputs:
            fixes.append(Offer(Message("Make them nominal"), f"StringToNominal -R {positions}"))
        if kind is Kind.NOMINAL and Kind.NUMERIC in self.inputs:
            fixes.append(Offer(Message("Make them 0 and 1"), f"NominalToBinary -R {positions}"))
        return [*fixes, Offer(Message("Remove them"), f"Remove -R {positions}")]


def holds_codes(data: Dataset, column: int, most: int = _MOST_INPUT_CODES) -> bool:
    """Whether a numeric column has only a few whole values, which recur: 0 and 1, or 1 to 7."""
    cells = data.columns[column]
    if data.attributes[column].kind is not Kind.NUMERIC or (cells % 1 > 0).any():
        return False
    known = cells[~np.isnan(cells)]
    return 0 < len(np.unique(known)) <= min(most, max(2, len(known) // 2))


def labelling_offers(data: Dataset, columns: Sequence[int]) -> list[Offer]:
    """Ways to make numeric columns nominal. Codes keep a label each, since bins may merge them."""
    codes = [column for column in columns if holds_codes(data, column)]
    command = f"Discretize -R {format_range(columns)} -unset-class-temporarily"
    binning = Offer(Message("Discretize them"), command)
    if not codes:
        return [binning]
    label = Message("Make {name} nominal", name=_some_names(data, codes))
    return [Offer(label, f"NumericToNominal -R {format_range(codes)}"), binning]


def too_many_classes(target: Attribute, limit: int) -> Message:
    return Message(
        "The class {name} has {count} labels, and the limit is {limit}. "
        "Is it an identifier? Choose another class.",
        name=target.name,
        count=len(target.labels),
        limit=limit,
    )


def _some_names(data: Dataset, columns: Sequence[int]) -> str:
    names = ", ".join(data.names[column] for column in columns[:_NAMES_SHOWN])
    return names + (", …" if len(columns) > _NAMES_SHOWN else "")
