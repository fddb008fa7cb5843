"""Merits as bars and tables."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.messages import Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.selection.model import ChosenAttributes
from algorithms.views.base import Groups, View
from algorithms.views.plot import Axis, Bars, Line, Plot
from algorithms.views.table import Cells, Table

if TYPE_CHECKING:
    from algorithms.selection.stability import FoldChoices

_MOST_BARS = 30


def merit_bars(
    title: Translatable,
    names: Sequence[str],
    lengths: Sequence[float],
    kept: Sequence[bool],
    errors: Floats | None = None,
    measure: Translatable = "",
) -> Plot:
    """The first bar is at the top."""
    count = min(len(names), _MOST_BARS)
    codes = np.logical_not(kept[:count]).astype(np.int32)
    groups = Groups("", codes, (Message("Chosen"), Message("Not chosen")))
    bars = Bars(
        np.arange(count, dtype=np.float64),
        np.array(lengths[:count], dtype=np.float64),
        horizontal=True,
        colour=0,
        groups=groups if codes.any() else None,
        errors=None if errors is None else errors[:count],
    )
    label = Message("The first {count} of {total}", count=count, total=len(names))
    up = Axis(label if count < len(names) else "", ticks=tuple(names[:count]))
    return Plot(title, Axis(measure or title), up, (bars,))


def selection_views(model: ChosenAttributes, data: Dataset) -> list[View]:
    if model.transformer:
        return model.transformer.views(data)
    names, chosen = model.all_names, set(model.chosen)
    title, merits = Message("Merit"), dict(zip(model.ranking or (), model.merits, strict=True))
    if model.ranking is None:
        title = Message("Merit alone")
        alone = zip(data.inputs, model.alone, strict=False)
        merits = dict(sorted(alone, key=lambda pair: (pair[0] not in chosen, -pair[1])))
    order = list(merits) or list(data.inputs)
    columns: dict[Translatable, Cells] = {
        Message("Attribute"): tuple(names[column] for column in order),
        Message("Position"): np.array(order, dtype=np.int32) + 1,
        **({title: np.array(list(merits.values()))} if merits else {}),
        Message("Chosen"): tuple(Message("yes") if i in chosen else Message("no") for i in order),
    }
    views: list[View] = []
    if merits:
        labels, kept = [names[column] for column in order], [column in chosen for column in order]
        views.append(merit_bars(title, labels, list(merits.values()), kept))
    if model.best_merits:
        steps = np.arange(len(model.best_merits), dtype=np.float64)
        line = Line(steps, np.array(model.best_merits), dots=True, colour=0)
        views.append(
            Plot(Message("Search"), Axis(Message("Step")), Axis(Message("Merit")), (line,))
        )
    return [*views, Table(Message("Attributes"), tuple(columns), tuple(columns.values()))]


def fold_views(folds: "FoldChoices", model: ChosenAttributes) -> list[View]:
    times, chosen = folds.chosen.sum(axis=0), set(model.chosen)
    ranked = folds.by_rank
    order = ranked or sorted(folds.header.inputs, key=lambda column: -times[column])
    names, kept = [folds.header.names[i] for i in order], [column in chosen for column in order]
    columns: dict[Translatable, Cells] = {
        Message("Attribute"): tuple(names),
        Message("Folds that chose it"): times[order],
    }
    title = Message("Cross-validation")
    bars = merit_bars(
        title, names, times[order].tolist(), kept, None, Message("Folds that chose it")
    )
    if ranked:
        merits, ranks = folds.merits[:, order], folds.ranks[:, order]
        means, spreads = merits.mean(axis=0), merits.std(axis=0)
        bars = merit_bars(title, names, means.tolist(), kept, spreads, Message("Average merit"))
        columns |= {
            Message("Average merit"): means,
            Message("Deviation of merit"): spreads,
            Message("Average rank"): ranks.mean(axis=0),
            Message("Deviation of rank"): ranks.std(axis=0),
        }
    return [bars, Table(Message("Folds"), tuple(columns), tuple(columns.values()))]
