"""Taking out of a saved model what it does not need to predict.

Columns that it never reads are blanked. The labels of dropped columns and deleted rows are found by
comparing the tables before and after each filter, so a new filter needs nothing of its own.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from algorithms.classifiers.base import ClassifierModel
from algorithms.classifiers.meta.filtered_classifier import FilteredModel
from algorithms.core.arrays import Indices
from algorithms.core.messages import PukekoError
from algorithms.core.rewriting import contents, rewritten
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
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
    # The options of a split question, as in town: a.
    options = {name[sign.end() :] for name in idle_made for sign in re.finditer("：|: ", name)}
    for column, attribute in enumerate(before.attributes):
        name = attribute.name
        if name in used_up and options:
            yield name, options.intersection(attribute.labels)
        if name in used_up and attribute.kind is Kind.STRING:
            yield name, set(idle_made)  # its words
        elif name in used_up and len(attribute.labels) > 2:
            columns = {label: (label, f"{name}={label}") for label in attribute.labels}
            yield name, {label for label in columns if not idle_made.isdisjoint(columns[label])}
        elif attribute.labels and name not in used_up:
            place = after.index_of(name)
            if after.columns[place] is not before.columns[column]:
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
