"""The rows and values that a step lost without being asked to, mostly to missing values.

A step whose figures are not Weka's says so in the same place.
"""

from collections.abc import Iterator

import numpy as np

from algorithms.core.formats import abbreviated
from algorithms.core.messages import Message, counted
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Applied, FilterChain, FittedFilter
from algorithms.filters.cleaning.interquartile_range import Fences
from algorithms.filters.integration.join_append import JoinedColumns, JoinKind
from algorithms.filters.rows.base import ChosenRows
from algorithms.filters.rows.conditions import RemoveWithValues, SubsetByExpression
from algorithms.filters.rows.sampling import SupervisedResample
from algorithms.filters.transformation.derived import CalculatedColumn
from algorithms.filters.transformation.expressions import Calculator

_NAMES_SHOWN = 3


def step_losses(step: Applied) -> list[Message]:
    """One sentence for each kind of loss, with its count.

    Args:
        step: a step of a history, from `applied` or `prepare`.
    """
    # An edit of chosen cells blanks only what the user typed.
    return [] if step.scheme.names_rows else list(_losses(step.fitted, step.before, step.after))


def _losses(fitted: FittedFilter, before: Dataset, after: Dataset) -> Iterator[Message]:
    match fitted:
        case FilterChain(filters=filters):
            for each in filters:
                given = before.with_class(each.header.class_index)
                before = each.transform_training(given)
                yield from _losses(each, given, before)
        case ChosenRows(chooser=SubsetByExpression() as chooser):
            yield from _undecided(chooser, before)
        case ChosenRows(chooser=RemoveWithValues(missing=True) as chooser):
            yield from _removed_for_gaps(before, chooser.column(before))
        case ChosenRows(chooser=SupervisedResample()):
            yield from _removed_for_gaps(before, before.index_of(before.class_attribute.name))
        case JoinedColumns():
            yield from _unmatched(fitted, before)
        case CalculatedColumn(name=name):
            if count := after.missing_counts[after.index_of(name)]:
                yield counted(
                    count,
                    "{name} is missing in one row, where the formula has no answer.",
                    "{name} is missing in {count} rows, where the formula has no answer.",
                    name=name,
                )
        case Fences() if fitted.differs_from_weka(before):
            yield Message("Weka finds a quartile or the median one place higher, so it may differ.")
        case ChosenRows():
            pass  # It changes no cell, and a row drawn twice would count twice.
        case _ if len(before) == len(after):
            yield from _new_gaps(before, after)


def _undecided(chooser: SubsetByExpression, data: Dataset) -> Iterator[Message]:
    unknown = np.isnan(Calculator(data).values(chooser.expression))
    kept = int(np.count_nonzero(unknown[chooser.rows(data)]))
    if removed := int(np.count_nonzero(unknown)) - kept:
        yield counted(
            removed,
            "One row was removed because a missing value left the condition undecided.",
            "{count} rows were removed because a missing value left the condition undecided.",
        )
    if kept:
        yield counted(
            kept,
            "One row was kept although a missing value left the condition undecided.",
            "{count} rows were kept although a missing value left the condition undecided.",
        )


def _removed_for_gaps(data: Dataset, column: int) -> Iterator[Message]:
    if count := data.missing_counts[column]:
        yield counted(
            count,
            "One row was removed because it has no value for {name}.",
            "{count} rows were removed because they have no value for {name}.",
            name=data.names[column],
        )


def _unmatched(join: JoinedColumns, data: Dataset) -> Iterator[Message]:
    count = int(np.count_nonzero(join.partners(data, every=False)[1] < 0))
    if count and join.kind is JoinKind.INNER:
        yield counted(
            count,
            "One row was removed because it found no partner.",
            "{count} rows were removed because they found no partner.",
        )
    elif count:
        yield counted(
            count,
            "One row found no partner, so its new columns are missing.",
            "{count} rows found no partner, so their new columns are missing.",
        )


def _new_gaps(before: Dataset, after: Dataset) -> Iterator[Message]:
    gaps = dict(zip(before.names, before.missing_counts, strict=True))
    more = {
        name: count - gaps[name]
        for name, count in zip(after.names, after.missing_counts, strict=True)
        if count > gaps.get(name, count)
    }
    if more:
        yield counted(
            sum(more.values()),
            "One value became missing, in {names}.",
            "{count} values became missing, in {names}.",
            names=abbreviated(more, _NAMES_SHOWN),
        )
