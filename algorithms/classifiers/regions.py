"""Decision regions: what a classifier predicts all over the plane of two attributes."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from algorithms.classifiers.base import ClassifierModel
from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import Message, PukekoError
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.stats.describe import typical_value
from algorithms.stats.informative_axes import informative_axes
from algorithms.stats.probability import likeliest
from algorithms.views.base import Groups
from algorithms.views.plot import Axis, Plot, Points, Regions

_INITIAL_CELLS = 32  # cells along a numeric axis, at first
_REFINEMENTS = 4  # each halves the cells along the boundaries
_SECONDS = 1.5  # a slow model gets a coarser picture
_MAX_AXIS_LABELS = 200
_MAX_POINTS_DRAWN = 5_000
_BATCH_CELLS = 4_000_000
_MAX_AXES_TRIED, _AXES_PAIRED, _ROWS_TRIED = 50, 4, 150
_MARGIN = 0.05
_JITTER = 0.3


def decision_regions(model: ClassifierModel, data: Dataset, x: int, y: int) -> Plot:
    """`data` is in the training layout. Other attributes stay at their mean or commonest label.

    A cell is strongest where its class is certain, and palest where all classes are as likely.
    """
    _check(data, x, y)
    across, up = _extent(data, x), _extent(data, y)
    typical = [_typical(data, column) for column in range(len(data.attributes))]
    growth = [1 if data.attributes[column].is_nominal else 2 for column in (y, x)]

    def predicted(wanted: np.ndarray) -> tuple[Indices, Floats]:
        rows, columns = np.nonzero(wanted)
        values = {
            y: up[0] + (rows + 0.5) / wanted.shape[0] * (up[1] - up[0]),
            x: across[0] + (columns + 0.5) / wanted.shape[1] * (across[1] - across[0]),
        }
        return _answers(model, data, typical, values)

    started = time.perf_counter()
    shape = [len(data.attributes[column].labels) or _INITIAL_CELLS for column in (y, x)]
    answers = predicted(np.ones(shape, dtype=bool))
    codes, chances = answers[0].reshape(shape), answers[1].reshape(shape)
    for level in range(_REFINEMENTS if max(growth) > 1 else 0):
        spent = time.perf_counter() - started
        # Where it is cheap, look everywhere again, so as to find regions narrower than a cell.
        everywhere = level < 2 and spent < _SECONDS / 30
        if spent > _SECONDS / 2:
            break
        codes = codes.repeat(growth[0], axis=0).repeat(growth[1], axis=1)
        chances = chances.repeat(growth[0], axis=0).repeat(growth[1], axis=1)
        wanted = np.ones(codes.shape, dtype=bool) if everywhere else _near_boundaries(codes)
        codes[wanted], chances[wanted] = predicted(wanted)
    even = 1 / max(data.class_count, 2)
    strengths = ((chances - even) / (1 - even)).clip(0, 1)
    return Plot(
        Message("Decision regions"),
        Axis.of(data.attributes[x]),
        Axis.of(data.attributes[y]),
        (Regions(codes, (*across, *up), strengths), _points(data, x, y)),
    )


def faithful_axes(model: ClassifierModel, data: Dataset) -> tuple[int, int]:
    """The pair on which the regions agree best with what the model says of the rows themselves."""
    informative = informative_axes(data, data.codes(data.index_of(data.class_attribute.name)))
    usable = [column for column in data.inputs if _is_drawable(data.attributes[column])]
    if not 2 < len(usable) <= _MAX_AXES_TRIED:
        return informative
    typical = [_typical(data, column) for column in range(len(data.attributes))]
    rows = data.thinned(_ROWS_TRIED)
    predicted = likeliest(model.distributions(rows))

    def agreement(kept: Sequence[int]) -> int:
        values = {column: rows.columns[column] for column in kept}
        return int((_answers(model, rows, typical, values)[0] == predicted).sum())

    def agreement_without(column: int) -> int:
        return agreement([other for other in usable if other != column])

    needed = sorted(usable, key=agreement_without)[:_AXES_PAIRED]
    x, y = max([informative, *combinations(needed, 2)], key=agreement)
    return x, y


def _is_drawable(attribute: Attribute) -> bool:
    return attribute.is_numeric or (
        attribute.is_nominal and 0 < len(attribute.labels) <= _MAX_AXIS_LABELS
    )


def _check(data: Dataset, x: int, y: int) -> None:
    if not data.class_attribute.is_nominal:
        raise PukekoError(Message("Decision regions need a nominal class."))
    if x == y or not {x, y} <= set(data.inputs):
        raise PukekoError(Message("Choose two different attributes, other than the class."))
    for attribute in (data.attributes[x], data.attributes[y]):
        if not _is_drawable(attribute):
            raise PukekoError(
                Message(
                    "{name} cannot be an axis: choose a number, or at most {limit} labels.",
                    name=attribute.name,
                    limit=_MAX_AXIS_LABELS,
                )
            )


def _extent(data: Dataset, column: int) -> tuple[float, float]:
    if data.attributes[column].is_nominal:
        return -0.5, len(data.attributes[column].labels) - 0.5
    values = data.columns[column]
    values = values[np.abs(values) < 1e300]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    margin = _MARGIN * ((high - low) or abs(high) or 1)
    return low - margin, high + margin


def _typical(data: Dataset, column: int) -> float:
    if column == data.class_index or data.attributes[column].kind is Kind.STRING:
        return math.nan
    value = typical_value(data, column)
    return value if math.isfinite(value) else math.nan


def _answers(
    model: ClassifierModel, data: Dataset, typical: list[float], values: dict[int, Floats]
) -> tuple[Indices, Floats]:
    """The likeliest class of each point, and its probability."""
    count, size = len(next(iter(values.values()))), max(1, _BATCH_CELLS // len(typical))
    classes, chances = np.empty(count, dtype=np.int32), np.empty(count)
    for start in range(0, count, size):
        rows = slice(start, start + size)
        columns = [np.full(len(classes[rows]), value) for value in typical]
        for column, cells in values.items():
            columns[column] = cells[rows].round() if data.attributes[column].labels else cells[rows]
        grid = replace(data, columns=tuple(columns), weights=np.empty(0))
        shares = model.distributions(grid)
        classes[rows], chances[rows] = likeliest(shares), shares.max(axis=1)
    return classes, chances


def _near_boundaries(codes: Indices) -> np.ndarray:
    """The cells with another class within two cells."""
    padded, (height, width) = np.pad(codes, 2, mode="edge"), codes.shape
    shifted = (padded[i : i + height, j : j + width] for i in (0, 2, 4) for j in (0, 2, 4))
    return np.asarray(np.logical_or.reduce([other != codes for other in shifted]))


def _points(data: Dataset, x: int, y: int) -> Points:
    data, random = data.thinned(_MAX_POINTS_DRAWN), np.random.default_rng(0)
    across, up = (
        data.columns[column]
        + random.uniform(-_JITTER, _JITTER, len(data)) * data.attributes[column].is_nominal
        for column in (x, y)
    )
    target = data.class_attribute
    classes = data.codes(data.index_of(target.name))
    return Points(across, up, Groups(target.name, classes, target.labels))
