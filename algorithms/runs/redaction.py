"""Taking out of a saved model what it does not need to predict.

Columns that it never reads are blanked. The labels of dropped columns and deleted rows are found by
comparing the tables before and after each filter, so a new filter needs nothing of its own. Each is
replaced by a salted hash, in the model and in new rows alike, so no prediction changes.
"""

import hashlib
import re
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import numpy as np

from algorithms.classifiers.base import ClassifierModel
from algorithms.classifiers.meta.filtered_classifier import FilteredModel
from algorithms.core.arrays import Indices
from algorithms.core.messages import PukekoError
from algorithms.core.rewriting import contents, rewritten
from algorithms.core.stored import Stored
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.filters.attributes.conversions import CellsAsStrings
from algorithms.filters.base import Applied, FilterChain, FittedFilter, Names, blanked
from algorithms.filters.rows.base import ChosenRows
from algorithms.schemes.scheme import Model, Scheme

_Model = TypeVar("_Model", bound=Model)


def trimmed(model: _Model) -> _Model:
    """The model with its filters, however deep, reduced to what new rows need."""

    def trim(value: Any) -> Any:
        if isinstance(value, FilteredModel):
            value = replace(value, filter=value.filter.for_later_rows(_unread_after(value)))
        if isinstance(value, ClassifierModel) and (unread := unread_by(value)):
            value = replace(value, header=blanked(value.header, unread))
        return value

    return rewritten(model, trim, (Dataset, Scheme, FittedFilter))


def unread_by(model: Model) -> Names:
    """The attributes of its header that count for nothing."""
    if isinstance(model, FilteredModel):
        return model.filter.unread(_unread_after(model))
    unread = [unread_by(member) for member in members_of(model)]
    return frozenset.intersection(*unread) if unread else frozenset()


def _unread_after(model: FilteredModel) -> Names:
    """The outputs of its filter that count for nothing."""
    return unread_by(model.inner).union(each.name for _place, each in model.inner.header.left_out)


def members_of(model: Model) -> list[ClassifierModel]:
    """The models to which it hands its rows as they are."""
    parts = [getattr(model, field.name) for field in fields(model)]
    return [
        each
        for each in contents(parts, (Model, Dataset, Scheme))
        if isinstance(each, ClassifierModel) and each.header.names == model.header.names
    ]


_ByColumn = defaultdict[str, set[str]]


class _FilterStep(NamedTuple):
    fitted: FittedFilter
    before: Dataset
    after: Dataset


def private_labels(history: Sequence[Applied], model: Model, data: Dataset) -> list[set[str]]:
    """A set for each column. `model` was trained on `data`, which `history` made."""
    start = [step for each in history for step in _steps(each.fitted, each.before, each.after)]
    idle, needed = _ByColumn(set), set[str]()
    for inner, rows in _paths_to_learners(model, data):
        route_idle, route_needed = _labels_by_need([*start, *inner], rows)
        needed |= route_needed
        for name, labels in route_idle.items():
            idle[name] |= labels
    if data.class_index is not None:
        needed.update(data.class_attribute.labels)
    needed.update(history[0].before.names if history else (), data.names, [""])
    return [labels for each in idle.values() if (labels := each - needed)]


def _steps(
    fitted: FittedFilter, before: Dataset, after: Dataset | None = None
) -> Iterator[_FilterStep]:
    if not isinstance(fitted, FilterChain):
        yield _FilterStep(
            fitted, before, fitted.transform_training(before) if after is None else after
        )
        return
    for inner in fitted.filters:
        for step in _steps(inner, before.with_class(inner.header.class_index)):
            yield step
            before = step.after


def _paths_to_learners(model: Model, data: Dataset) -> Iterator[tuple[list[_FilterStep], Dataset]]:
    """For each learner inside the model, the steps that lead to it and the rows that it sees."""
    if isinstance(model, FilteredModel):
        steps: list[_FilterStep] = []
        with suppress(PukekoError):  # a member of an ensemble was fitted on other rows
            steps = list(_steps(model.filter, model.unfiltered(data)))
        seen = steps[-1].after.select(model.inner.header.names) if steps else model.seen(data)
        for inner, rows in _paths_to_learners(model.inner, seen):
            yield [*steps, *inner], rows
        return
    routes = [route for member in members_of(model) for route in _paths_to_learners(member, data)]
    yield from (route for route in routes if route[0])
    if not routes or not all(steps for steps, _rows in routes):
        yield [], data


def _labels_by_need(steps: list[_FilterStep], last: Dataset) -> tuple[_ByColumn, set[str]]:
    """Work back from a learner's rows. Return the idle labels, and the texts that it needs."""
    idle = frozenset(each.name for each in last.attributes if each.kind is Kind.STRING)
    following, kept = last, np.arange(len(last), dtype=np.int32)
    found, deleted, needed, learnt = _ByColumn(set), _ByColumn(set), set[str](), set(last.names)

    def judge(table: Dataset, ending: Names) -> None:
        for attribute in table.attributes:
            if attribute.name in idle:
                found[attribute.name].update(attribute.labels)
            elif attribute.labels:
                present = _labels_in(table, attribute.name, kept)
                deleted[attribute.name] |= _labels_in(table, attribute.name) - present
                needed.update(attribute.labels)
                if attribute.name in ending:
                    learnt.update(present - deleted[attribute.name])

    judge(last, frozenset(last.names))
    for fitted, before, after in reversed(steps):
        if left_out := frozenset(after.names).difference(following.names):
            idle |= left_out
            judge(after.select(left_out), left_out)
        following = before
        used_up = frozenset(before.names).difference(after.names)
        for name, labels in _lost_in(_FilterStep(fitted, before, after), idle, used_up):
            deleted[name] |= labels
        if isinstance(fitted, ChosenRows):
            kept = fitted.chooser.rows(before)[kept]
        elif len(before) != len(after):
            kept = np.arange(len(before), dtype=np.int32)
        made = frozenset(after.names).difference(before.names)
        unread = fitted.unread(idle).union(
            fitted.header.without(fitted.reads).names,
            (before.names[column] for column in before.identifiers),
        )
        idle = (idle - made) | (used_up & unread if made - idle else used_up)
        judge(before, used_up)
        # Bins and the like are made from numbers, and name nobody.
        for name in (each.name for each in before.attributes if each.is_numeric):
            deleted.pop(name, None)
    gone = set[str]().union(*deleted.values()) - learnt
    for name, labels in deleted.items():
        found[name] |= labels & gone
    return found, (needed | learnt) - gone


def _lost_in(step: _FilterStep, idle: Names, used_up: Names) -> Iterator[tuple[str, set[str]]]:
    """The labels that a step takes out of the rows, or holds for columns that are not used."""
    fitted, before, after = step
    idle_made = idle.difference(before.names)
    for attribute, cells in zip(before.attributes, before.columns, strict=True):
        name = attribute.name
        if name in used_up and attribute.kind is Kind.STRING:
            yield name, set(idle_made)  # its words
        elif name in used_up and len(attribute.labels) > 2:
            columns = {label: (label, f"{name}={label}") for label in attribute.labels}
            yield name, {label for label in columns if not idle_made.isdisjoint(columns[label])}
        elif attribute.labels and name not in used_up:
            place = after.index_of(name)
            if after.columns[place] is not cells:
                lost = _labels_in(before, name) - _labels_in(after, name)
                yield name, lost.intersection(after.attributes[place].labels)
    used = set(after.names) - idle
    for table in contents(fitted, (Dataset, Attribute)):
        if isinstance(table, Dataset) and len(table):
            others = (each for each in table.attributes if each.name not in used)
            yield from ((f"{each.name} of {table.relation}", set(each.labels)) for each in others)


def _labels_in(table: Dataset, name: str, rows: Indices | slice = slice(None)) -> set[str]:
    column = table.index_of(name)
    if not (labels := table.attributes[column].labels):
        return set()
    codes = np.flatnonzero(np.bincount(table.codes(column)[rows] + 1)[1:])
    return {labels[code] for code in codes.tolist()}


_Root = TypeVar("_Root")

# Where a label may lie in a name that a filter made: town=a, town=a,b or 0.7town=a+0.3age...
_LABEL_START = re.compile("[=,]")
_LABEL_END = re.compile(r"(?=[-+=,]|\.\.\.|\Z)")
_MOST_SIGNS_IN_LABEL = 10


@dataclass(frozen=True, eq=False)
class WithheldLabels(Stored, tag="predictor.withheld-labels/1"):
    salt: str
    hashes: tuple[str, ...]

    def applied_to(self, rows: Dataset, header: Dataset) -> Dataset:
        """New rows with these labels spelled as in the model, whose raw columns are `header`."""
        for each in header.attributes:
            if each.name in rows.names and not self._known.isdisjoint(each.labels):
                place = rows.index_of(each.name)
                if rows.attributes[place].is_numeric:  # codes, read as numbers in this file
                    rows = rows.with_column(place, *CellsAsStrings(place).outputs(rows)[0])
        attributes = (
            replace(
                each,
                name=each.name if each.name in header.names else _renamed(each.name, self._spelled),
                labels=tuple(map(self._spelled, each.labels)),
            )
            for each in rows.attributes
        )
        return replace(rows, attributes=tuple(attributes))

    def left_out_of(self, header: Dataset) -> Dataset:
        """The header without them. A column that has no other labels takes any text."""

        def shown(attribute: Attribute) -> Attribute:
            if self._known.isdisjoint(attribute.labels):
                return attribute
            labels = tuple(label for label in attribute.labels if label not in self._known)
            return replace(attribute, labels=labels, kind=attribute.kind if labels else Kind.STRING)

        return replace(header, attributes=tuple(map(shown, header.attributes)))

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self.hashes)

    def _spelled(self, text: str) -> str:
        return hashed if (hashed := _hashed(text, self.salt)) in self._known else text


def withhold(root: _Root, labels: set[str]) -> tuple[_Root, WithheldLabels | None]:
    """Replace the labels wherever `root` holds them: alone, in names, and in option lines."""
    salt, hashes = secrets.token_hex(16), dict[str, str]()

    def spelled(text: str) -> str:
        if text in labels and text not in hashes:
            hashes[text] = _hashed(text, salt)
        return hashes.get(text, text)

    everything = list(contents(root))
    attributes = [each for each in everything if isinstance(each, Attribute)]
    names = {each.name for each in attributes}
    other_labels = {label for each in attributes for label in each.labels} - labels
    texts = {each for each in everything if isinstance(each, str)} - names - other_labels - labels
    mention = _mention(labels, "\n".join(texts))

    def change(value: Any) -> Any:
        if not isinstance(value, str) or value in other_labels:
            return value
        new = _renamed(value, spelled)
        if mention and value in texts:
            new = mention.sub(lambda match: spelled(match[0]), new)
        return value if new == value else new

    changed = rewritten(root, change)
    return changed, WithheldLabels(salt, tuple(sorted(hashes.values()))) if hashes else None


def _mention(labels: set[str], text: str) -> re.Pattern[str] | None:
    """Finds the labels as whole words. A number in an option line is seldom a label."""
    found = [label for label in labels if not label.isdecimal() and label in text]
    words = "|".join(map(re.escape, sorted(found, key=len, reverse=True)))
    return re.compile(rf"(?<![\w.-])(?:{words})(?![\w.-])") if found else None


def _renamed(name: str, spelled: Callable[[str], str]) -> str:
    """A name that is a label, or that a filter made from a column and its labels."""
    if (whole := spelled(name)) != name:
        return whole
    parts, done = [], 0
    for start in (sign.end() for sign in _LABEL_START.finditer(name) if "=" in name):
        ends = islice(_LABEL_END.finditer(name, start), _MOST_SIGNS_IN_LABEL + 1)
        texts = [name[start : end.start()] for end in ends if start >= done]
        if label := next((text for text in reversed(texts) if spelled(text) != text), ""):
            parts += [name[done:start], spelled(label)]
            done = start + len(label)
    return "".join([*parts, name[done:]])


def _hashed(text: str, salt: str) -> str:
    digest = hashlib.blake2b(f"{salt}{text}".encode(errors="surrogatepass"), digest_size=8)
    return f"withheld_{digest.hexdigest()}"
