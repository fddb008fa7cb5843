"""The working of k-means: distances, assignments and moving centres."""

from collections.abc import Iterator, Sequence

import numpy as np

from algorithms.clusterers.base import cluster_groups
from algorithms.clusterers.kmeans.fit import Lloyd
from algorithms.clusterers.kmeans.model import KMeansModel, centre_table, error_name
from algorithms.clusterers.kmeans.points import EncodedPoints
from algorithms.clusterers.text import equation
from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import abbreviated, readable
from algorithms.core.messages import Message, Translatable, counted
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.schemes.scheme import Focus
from algorithms.stats.informative_axes import informative_axes
from algorithms.views.plot import Scatter
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

MAX_ITERATIONS_SHOWN = 12
_ROWS_LISTED = 30
_ROWS_DRAWN = 3_000
_MAX_LISTED = 12  # attributes, and clusters
_MAX_TERMS = 8
_MAX_FIGURES_ASKED = 4


def k_means_steps(run: Lloyd, model: KMeansModel, focus: Focus) -> Iterator[Step]:
    points, centres = run.points, run.centres
    plotter = StepPlotter(points, model.centres)
    rows = list(range(min(len(points.data), _ROWS_LISTED)))
    if focus.row is not None and 0 <= focus.row < len(points.data):
        rows = [focus.row]
    if not focus.step:
        yield from scaling_steps(points)
        yield Step(
            Message("Start from these centres."),
            tables=(centre_table("", points.data, centres, _MAX_LISTED),),
            picture=plotter.plot(centres, None),
        )
    wanted = range(1, MAX_ITERATIONS_SHOWN + 1) if focus.step is None else [focus.step]
    limit = min(model.iterations, max(wanted))
    for moved in run.steps(limit):
        if run.iterations in wanted:
            yield _assignment_step(run, centres, rows, moved, plotter.plot(centres, centres))
            if moved or run.iterations == 1:
                lost = run.centres.shape != centres.shape
                yield _centre_step(run, plotter.plot(run.centres, run.centres if lost else centres))
        if run.iterations + 1 in wanted:
            centres = run.centres
    if focus.step is None:
        yield _last_step(model, plotter.plot(model.centres, model.centres))


class StepPlotter:
    """Draws every step on the same axes."""

    def __init__(self, points: EncodedPoints, final: Floats) -> None:
        rows = slice(None, None, len(points.data) // _ROWS_DRAWN + 1)
        self._points = EncodedPoints(points.data.take(rows), points.space)
        self._axes = informative_axes(self._points.data, self._points.nearest(final))

    def plot(self, centres: Floats, coloured_by: Floats | None) -> Scatter:
        """These centres, and each row in the colour of its nearest in `coloured_by`."""
        data = self._points.data
        codes = np.full(len(data), -1, np.int32)
        if coloured_by is not None:
            codes = self._points.nearest(coloured_by)
        groups = cluster_groups(codes, centres.shape[1], Message("Not yet assigned"))
        return Scatter(Message("Clusters"), data, *self._axes, groups, centres=centres.T.copy())


def listed_centres(header: Dataset, centres: Floats) -> Table:
    return centre_table(Message("Centres"), header, centres, _MAX_LISTED)


def scaling_steps(points: EncodedPoints) -> Iterator[Step]:
    space = points.space
    numbers = np.flatnonzero(~space.nominal)[:_MAX_LISTED]
    if space.normalise and len(numbers):
        rows = []
        for place in numbers:
            attribute = points.data.attributes[space.columns[place]]
            ends = space.lows[place, 0], space.highs[place, 0]
            rows.append((attribute.name, *map(attribute.figure, ends)))
        headers = (Message("Attribute"), Message("Minimum"), Message("Maximum"))
        yield Step(
            Message("Distances use each number scaled from 0 to 1. dontNormalize turns that off."),
            formulas=("x′ = (x − min) / (max − min)",),
            tables=(Table.of_rows("", headers, rows),),
        )


def _assignment_step(
    run: Lloyd, centres: Floats, rows: list[int], moved: int, picture: Scatter
) -> Step:
    points, space, shown = run.points, run.points.space, min(centres.shape[1], _MAX_LISTED)
    listed, encoded = points.encode(points.values(rows)), points.encode(centres)
    compared = space.compared_table(listed, encoded)
    lengths, nearest = space.distances(compared), compared.argmin(axis=1).astype(np.int32)
    gaps = np.abs(list(space.differences(listed[:, :1], encoded))).reshape(-1, centres.shape[1])
    names = [
        Message("d(row {row}, centre {centre})", row=rows[0] + 1, centre=i) for i in range(shown)
    ]
    formulas = [
        equation(name, _distance_formula(gaps[:, i], space.order, lengths[0, i]))
        for i, name in enumerate(names)
    ]
    headers = [Message("To centre {number}", number=number) for number in range(shown)]
    columns = (np.array(rows, np.int32) + 1, *map(np.ascontiguousarray, lengths.T[:shown]), nearest)
    table = Table(Message("Distances"), (Message("Row"), *headers, Message("Cluster")), columns)
    joining = Message(
        "Iteration {number}: each row joins its nearest centre.", number=run.iterations
    )
    outcome = counted(moved, "{step} One row moves.", "{step} {count} rows move.", step=joining)
    figures = [
        NamedValue(name, float(length)) for name, length in zip(names, lengths[0], strict=False)
    ]
    cluster = NamedValue(Message("Cluster of row {row}", row=rows[0] + 1), str(nearest[0]))
    return Step(
        joining if run.iterations == 1 else outcome,
        formulas=tuple(formulas),
        tables=(table,),
        picture=picture,
        given=(listed_centres(points.data, centres),),
        figures=(*figures[:_MAX_FIGURES_ASKED], cluster),
        question=joining,
    )


def _distance_formula(gaps: Floats, order: float, length: float) -> str:
    if order == 1:
        return f"{_sum_of([readable(gap) for gap in gaps[: _MAX_TERMS + 1]])} = {readable(length)}"
    squares = [f"{readable(gap)}²" for gap in gaps[: _MAX_TERMS + 1]]
    return f"√({_sum_of(squares)}) = {readable(length)}"


def _sum_of(terms: Sequence[str], between: str = " + ") -> str:
    return abbreviated(terms, _MAX_TERMS, between) or "0"


def _centre_step(run: Lloyd, picture: Scatter) -> Step:
    data, centres = run.points.data, run.centres
    formulas: list[Translatable] = []
    figures = []
    for cluster in range(min(centres.shape[1], _MAX_FIGURES_ASKED)):
        members = np.flatnonzero(run.clusters == cluster)
        for column, attribute in enumerate(data.attributes[:2]):
            name = Message("{name} of centre {number}", name=attribute.name, number=cluster)
            value = centres[column, cluster]
            rows = members[~np.isnan(data.columns[column][members])]
            values, weights = data.columns[column][rows], data.weights[rows]
            if attribute.is_nominal:
                texts = [attribute.text(each) for each in values[: _MAX_TERMS + 1]]
                worked = f"mode({_sum_of(texts, ', ')}) = {attribute.text(value)}"
            else:
                middle = _centre_formula(attribute, values, weights, run.uses_medians)
                worked = f"{middle} = {attribute.figure_text(value)}"
            formulas.append(equation(name, worked))
            answer = attribute.figure(value) if attribute.is_numeric else attribute.text(value)
            figures.append(NamedValue(name, answer))
    return Step(
        Message(
            "Iteration {number}: each centre moves to the middle of its rows.",
            number=run.iterations,
        ),
        formulas=tuple(formulas),
        tables=(listed_centres(data, centres),),
        picture=picture,
        given=(_membership_table(run.clusters),),
        figures=tuple(figures),
    )


def _centre_formula(attribute: Attribute, values: Floats, weights: Floats, median: bool) -> str:
    spell = attribute.figure_text
    if median:
        return f"median({_sum_of([spell(x) for x in np.sort(values)[: _MAX_TERMS + 1]], ', ')})"
    terms = [
        spell(value) if weight == 1 else f"{readable(weight)} × {spell(value)}"
        for value, weight in zip(values[: _MAX_TERMS + 1], weights, strict=False)
    ]
    return f"({_sum_of(terms)}) / {readable(weights.sum())}"


def _membership_table(clusters: Indices) -> Table:
    listed = clusters[:_ROWS_LISTED].copy()
    title = Message("The first rows") if len(listed) < len(clusters) else ""
    numbers = np.arange(1, len(listed) + 1, dtype=np.int32)
    return Table(title, (Message("Row"), Message("Cluster")), (numbers, listed))


def _last_step(model: KMeansModel, picture: Scatter) -> Step:
    title = counted(
        model.iterations,
        "After one iteration, no row moves.",
        "After {count} iterations, no row moves.",
    )
    if model.moves[-1]:
        title = Message("maxIterations stops the run while rows are still moving.")
    table = listed_centres(model.header, model.centres)
    if model.errors is None:
        return Step(title, tables=(table,), picture=picture)
    name = error_name(model.space)
    total = f"{_sum_of([readable(error) for error in model.errors])} = {readable(model.error)}"
    return Step(
        title,
        formulas=(equation(name, total),),
        tables=(table,),
        picture=picture,
        given=(table,),
        figures=(NamedValue(name, model.error),),
    )
