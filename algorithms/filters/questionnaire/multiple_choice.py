"""Questions with several answers in one cell, and a column for each of their options."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Annotated

import numpy as np

from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.tables.cells import MULTIPLE_CHOICE
from algorithms.filters.base import Filter, blanked
from algorithms.filters.columns import ChangedColumns, ColumnChange, NewColumn, map_labels
from algorithms.filters.options import AttributeRange, chosen_columns, unused_name
from algorithms.filters.questionnaire.answers import without_fill_in
from algorithms.schemes.options import Option
from algorithms.views.base import View
from algorithms.views.plot import Axis, Bars, Plot

TEXTS = frozenset({Kind.NOMINAL, Kind.STRING})
_NO_AND_YES = ("no", "yes"), ("否", "是")

_SURE_SEPARATOR = "┋"
_SEPARATORS = (_SURE_SEPARATOR, "|", ";", "；", "\n", ",", "，", "、", "+", "/")
_TYPED_SEPARATORS = ",，、;；"  # people who type a list mix these
_MAX_OPTIONS = 200
_MAX_OPTIONS_GUESSED, _LABELS_SAMPLED = 40, 500
_MIN_ROWS_FOR_OTHER = 30
_BRACKETS = re.compile(r"〖[^〖〗]*〗|\([^()]*\)|（[^（）]*）")
_RANKING = r"排序|(?i:\brank)"
_CHINESE = re.compile("[一-鿿]")


def separator_of(attribute: Attribute) -> str | None:
    """What joins the answers, if the labels are combinations of a few options."""
    if re.search(_RANKING, attribute.name):
        return None
    labels = [label[:2000] for label in attribute.labels[:_LABELS_SAMPLED]]
    is_declared, text = bool(MULTIPLE_CHOICE.search(attribute.name)), "".join(labels)
    # Chinese options have no spaces of their own.
    spaces = " " * (is_declared and bool(_CHINESE.search(text)))
    for separator in (each for each in (*_SEPARATORS, *spaces) if each in text):
        answers = [parts for label in labels if (parts := _parts(label, separator))]
        combined = [parts for parts in answers if len(parts) > 1]
        if len(combined) == len(answers) > 1 and len(set(map(frozenset, answers))) == 1:
            return None  # a ranking: the order is the answer
        if combined and (is_declared or separator == _SURE_SEPARATOR):
            return separator
        counts = Counter(part for parts in answers for part in set(parts))
        recurring = {part for part, count in counts.items() if count > 1}
        # Options recur in any company, unlike the parts of "Yes, often" or of an address.
        mixed = [parts for parts in combined if len(recurring.intersection(parts)) > 1]
        first, later = {parts[0] for parts in answers}, {x for each in mixed for x in each[1:]}
        if (
            len(recurring) <= _MAX_OPTIONS_GUESSED
            and len(mixed) >= max(2, len(combined) / 2)
            and first & later
            and len(set(map(len, answers))) > 1
            and not all(re.fullmatch(r"\d{3}\D*", part) for part in later)
        ):
            return separator
    return None


def _parts(label: str, separator: str) -> list[str]:
    """A separator in brackets belongs to its option."""
    masked = _BRACKETS.sub(lambda match: "\0" * len(match[0]), label)
    parts, start = [], 0
    for piece in masked.split(separator):
        parts.append(without_fill_in(label[start : start + len(piece)].strip()))
        start += len(piece) + len(separator)
    return [part for part in parts if part]


def _split_further(parts: list[str], separator: str, options: Container[str]) -> list[str]:
    """A part that joins options with another mark stands for those options."""
    if separator not in _TYPED_SEPARATORS:
        return parts
    found = []
    for part in parts:
        pieces = [part]
        for mark in filter(part.__contains__, _TYPED_SEPARATORS):
            pieces = [each for piece in pieces for each in _parts(piece, mark)]
        is_list = 2 * sum(piece in options for piece in pieces) > len(pieces)
        found += pieces if is_list else [part]
    return found


def _option_attribute(name: str, labels: tuple[str, ...]) -> Attribute:
    return Attribute(name, Kind.NOMINAL, labels, multiple_response=True)


@dataclass(frozen=True, eq=False)
class OptionColumns(ColumnChange, tag="splitanswers/1"):
    picture_title = Message("Options chosen")
    reads_text = True

    separator: str
    names: tuple[str, ...]
    options: tuple[str, ...]
    labels: tuple[str, ...]  # for not chosen, and for chosen
    # Each text that names options, and their places. A saved model may hold only a hash of one.
    texts: tuple[str, ...]
    named: tuple[tuple[int, ...], ...]
    other: int | None  # the option that takes every other answer

    def __post_init__(self) -> None:
        places = {place for each in self.named for place in each} | {self.other or 0}
        if len(self.texts) != len(self.named) or not places <= {*range(len(self.names))}:
            raise ValueError("an option is out of range")

    @property
    def width(self) -> int:
        return len(self.names)

    @cached_property
    def _known(self) -> dict[str, tuple[int, ...]]:
        return dict(zip(self.texts, self.named, strict=True))

    def chosen_in(self, answer: str) -> tuple[int, ...]:
        if answer in self._known:
            return self._known[answer]
        rest = () if self.other is None else (self.other,)
        parts = _split_further(_parts(answer, self.separator), self.separator, self._known)
        return tuple(place for part in parts for place in self._known.get(part, rest))

    def outputs(self, data: Dataset) -> list[NewColumn]:
        answers = data.attributes[self.column].labels
        chosen = np.zeros((len(self.names), len(answers)), dtype=bool)
        for code, answer in enumerate(answers):
            chosen[list(self.chosen_in(answer)), code] = True
        return [
            (_option_attribute(name, self.labels), map_labels(data, self.column, flags * 1.0))
            for name, flags in zip(self.names, chosen, strict=True)
        ]

    def picture(self, data: Dataset) -> View:
        answered = data.weights[~np.isnan(data.columns[self.column])].sum() or 1.0
        counts = np.array([np.nansum(cells * data.weights) for _, cells in self.outputs(data)])
        places = np.arange(len(counts), dtype=np.float64)
        bars = Bars(places, 100 * counts / answered, horizontal=True)
        shares = Axis(Message("Share of those who answered (%)"))
        return Plot(data.names[self.column], shares, Axis("", self.options), (bars,))


@dataclass(frozen=True, eq=False)
class SplitColumns(ChangedColumns, tag="splitanswers.columns/1"):
    def transform(self, data: Dataset) -> Dataset:
        """An option's column is an input, even where the combinations looked like identifiers."""
        return super().transform(data.with_inputs(*(change.column for change in self.changes)))


@dataclass(frozen=True, kw_only=True)
class SplitAnswers(Filter):
    """Multiple-response questions as one dichotomy for each option."""

    summary = N_("Split a multiple-choice question into a yes/no column for each option.")
    help = N_(
        "The commonest option comes first. A row with no answer is missing in every column. "
        "Answers that only one person gave go under Other. Rules are mined from what was chosen, "
        "and not from what was not. Unless a separator is given, only the attributes that hold "
        "several answers are split."
    )

    attributes: AttributeRange = "first-last"
    separator: Annotated[
        str,
        Option("-D", "separator", N_("What joins the answers; if empty, it is found"), common=True),
    ] = ""

    def train(self, data: Dataset) -> ChangedColumns:
        changes, taken = [], set(data.names)
        for column in chosen_columns(data, self.attributes, TEXTS, class_too=True):
            separator = self.separator or separator_of(data.attributes[column])
            if separator and data.missing_counts[column] < len(data):
                changes.append(_option_columns(data, column, separator, taken))
        if not (changes or self.separator):
            raise PukekoError(
                Message("None of these attributes holds several answers. Give the separator.")
            )
        # New rows may combine the options in new ways, which would not be among the labels.
        header = blanked(data.header, frozenset(data.names[change.column] for change in changes))
        return SplitColumns(header, tuple(changes))


@dataclass(frozen=True, eq=False)
class FilledOrNot(ColumnChange, tag="makeyesno/1"):
    reads_text = True

    labels: tuple[str, ...]

    def outputs(self, data: Dataset) -> list[NewColumn]:
        filled = ~np.isnan(data.columns[self.column])
        return [(_option_attribute(data.names[self.column], self.labels), filled * 1.0)]


@dataclass(frozen=True, kw_only=True)
class MakeYesNo(Filter):
    """For an export that has a column for each option already, empty where it was not chosen."""

    summary = N_("Make each filled cell a yes, and each empty one a no.")
    help = N_(
        "Use it on the options of a multiple-choice question, where schemes would otherwise "
        "take an option that was not chosen for a missing answer."
    )

    attributes: AttributeRange = "last"

    def train(self, data: Dataset) -> ChangedColumns:
        columns = chosen_columns(data, self.attributes, class_too=True)
        changes = (
            FilledOrNot(i, _NO_AND_YES[bool(_CHINESE.search(data.names[i]))]) for i in columns
        )
        # What a new row typed after Other is a yes too.
        texts = frozenset(data.names[i] for i in columns if data.attributes[i].is_nominal)
        return ChangedColumns(blanked(data.header, texts), tuple(changes))


def _option_columns(data: Dataset, column: int, separator: str, taken: set[str]) -> OptionColumns:
    attribute = data.attributes[column]
    rows = np.bincount(data.codes(column) + 1, minlength=len(attribute.labels) + 1)[1:].tolist()
    answers = [_parts(label, separator) for label in attribute.labels]
    alone = {part for parts in answers for part in parts}
    answers = [_split_further(parts, separator, alone) for parts in answers]
    counts: Counter[str] = Counter()
    for parts, count in zip(answers, rows, strict=True):
        counts.update(dict.fromkeys(parts, count))
    groups = _options(answers, +counts, separator)
    is_chinese = bool(_CHINESE.search(attribute.name + "".join(counts)))
    options = [(separator + " " * (separator == "," and not is_chinese)).join(g) for g in groups]
    owners = {part: place for place, group in enumerate(groups) for part in group}
    once, other = sum(counts[group[0]] == 1 for group in groups), None
    # Google Forms and Microsoft Forms put a typed answer among the options, unmarked.
    may_be_typed = separator != _SURE_SEPARATOR and sum(rows) >= _MIN_ROWS_FOR_OTHER
    if may_be_typed and 1 < once < len(groups):
        options, word = options[:-once], "其他" if is_chinese else "Other"
        owners = {part: place for part, place in owners.items() if place < len(options)}
        options += [word] * (word not in options)
        other = options.index(word)
    if not 0 < len(options) <= _MAX_OPTIONS:
        raise PukekoError(
            Message(
                "{name} would give {count} columns. A question may have from 1 to {limit} options.",
                name=attribute.name,
                count=len(options),
                limit=_MAX_OPTIONS,
            )
        )
    question = MULTIPLE_CHOICE.sub("", attribute.name).rstrip(" ?？:：") + (
        "：" if is_chinese else ": "
    )
    names = []
    for option in options:
        names.append(unused_name(question + option, taken))
        taken.add(names[-1])
    named = tuple((place,) for place in owners.values())
    labels = _NO_AND_YES[is_chinese]
    by_part = OptionColumns(
        column, separator, tuple(names), tuple(options), labels, tuple(owners), named, other
    )
    # Only a nominal column's labels can come back as hashes.
    whole = attribute.labels if attribute.is_nominal else ()
    return replace(by_part, texts=(*owners, *whole), named=(*named, *map(by_part.chosen_in, whole)))


def _options(answers: Sequence[list[str]], counts: Counter[str], separator: str) -> list[list[str]]:
    """The parts of each option, commonest first. Parts that never come apart are one option."""
    after: dict[str, set[str | None]] = {}
    before: dict[str, set[str | None]] = {}
    for parts in answers if separator in ",，、/" else ():
        for left, right in pairwise([None, *parts, None]):
            after.setdefault(left or "", set()).add(right)
            before.setdefault(right or "", set()).add(left)
    follower = {
        part: right
        for part in counts
        for right in after.get(part, ())
        if right and after[part] == {right} and before[right] == {part}
    }
    groups, followers = [], set(follower.values())
    for part, _count in counts.most_common():
        if part not in followers:
            groups.append([part])
            while groups[-1][-1] in follower:
                groups[-1].append(follower[groups[-1][-1]])
    return groups
